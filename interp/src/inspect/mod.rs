//! A close look at one value, in any format of the catalogue: as data, and as the text of `:bits`
//! and `:formats`.
//!
//! ```
//! use binade_interp::inspect::read;
//! use binade_softfloat::Env;
//!
//! let tenth = read("f16".parse()?, "0.1", &Env::IEEE)?;
//! assert_eq!(tenth.error.unwrap().ulps.unwrap(), "-0.4");
//! let inspection = tenth.number.inspect();
//! assert_eq!(inspection.exact.unwrap(), "0.0999755859375");
//! assert_eq!(inspection.fields[1].meaning, "11 - 15 = -4");
//! # Ok::<(), binade_softfloat::catalogue::Error>(())
//! ```

mod fields;
mod grid;
mod number;
mod text;

use binade_softfloat::catalogue::{Error, Family, Format};
use binade_softfloat::{Class, Env, Flags};
pub use fields::{Field, Role};
pub use grid::Deviation;
pub(crate) use grid::Grid;
pub use number::Number;
pub(crate) use number::{BINARY32, BINARY64, WIDEST};
use serde_json::{Value, json};
pub(crate) use text::{Original, described, flag_names, in_every_format};

use crate::layout::grouped;
use crate::real::Real;

/// An exact value with more digits than this is abbreviated.
const DIGITS_IN_FULL: usize = 160;
/// The digits that an abbreviation keeps.
const DIGITS_KEPT: usize = 40;

/// Every format that has a name, but for the integer types: family by family, the narrowest first.
pub fn formats() -> impl Iterator<Item = (&'static str, Format)> {
    let mut formats: Vec<_> =
        Format::named().filter(|(_, format)| format.family() != Family::Integer).collect();
    formats.sort_by_key(|&(_, format)| {
        (format.family() as u8, format.width(), Grid::of(format).precision)
    });
    formats.into_iter()
}

/// All that there is to say of an encoding.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// The encoding.
    pub number: Number,
    /// Its fields, from the top.
    pub fields: Vec<Field>,
    /// Its class, in words.
    pub class: String,
    /// A finite value as a significand and a power, or as the sum of two halves.
    pub formula: Option<String>,
    /// A finite binary value in hexadecimal (15:7).
    pub hex_float: Option<String>,
    /// A finite value in decimal. A very long one has its first digits and their number.
    pub exact: Option<String>,
    /// The unit in the last place, at the format's full precision.
    pub ulp: Option<String>,
    /// The unit of a decimal value's last digit.
    pub quantum: Option<String>,
    /// The next value below.
    pub below: Option<Number>,
    /// The next value above.
    pub above: Option<Number>,
}

impl Number {
    /// Takes it apart.
    pub fn inspect(self) -> Inspection {
        let (value, grid) = (self.value(), Grid::of(self.format));
        let class = match self.class() {
            Class::Zero => "zero",
            Class::Subnormal => "subnormal",
            Class::Normal => "normal",
            Class::Infinite => "infinite",
            Class::QuietNan => "quiet NaN",
            Class::SignalingNan => "signaling NaN",
            Class::Unsupported => "unsupported encoding",
        };
        let decimal = value.as_ref().filter(|_| grid.radix == 10).and(self.decoded());
        let formula = |value: &Real| match (self.halves(), &decimal) {
            (Some(halves), _) => {
                let [high, low] = halves.map(|half| Some(half.value()?.digits(20)));
                Some(format!("{} + {}", high?, low?).replace("+ -", "- "))
            }
            (_, Some((_, parts))) => {
                let sign = if parts.negative { "-" } else { "" };
                Some(format!("{sign}{} × 10^{}", parts.significand, parts.exponent))
            }
            _ if value.is_zero() => None,
            _ => {
                let exponent = value.binary_exponent().max(grid.emin);
                Some(format!("{} × 2^{exponent}", value.scaled(2, -exponent).digits(20)))
            }
        };
        let ulp = |value: &Real| match (grid.radix, grid.unit_exponent(value)) {
            (2, exponent @ -8..20) => format!("2^{exponent} = {}", grid.ulp(value).digits(6)),
            (2, exponent) => format!("2^{exponent} ≈ {}", grid.ulp(value).rounded(3)),
            (_, exponent) => format!("10^{exponent}"),
        };
        let exact = |value: &Real| match value.length() {
            _ if grid.radix == 10 || value.is_zero() => self.to_string(),
            Some(length) if length > DIGITS_IN_FULL as i64 => {
                format!("{} ({} digits)", value.digits(DIGITS_KEPT), grouped(length as u64))
            }
            _ => value.digits(DIGITS_IN_FULL),
        };
        Inspection {
            number: self,
            fields: fields::fields(self),
            class: format!("{class}{}", if self.is_canonical() { "" } else { ", not canonical" }),
            formula: value.as_ref().and_then(formula),
            hex_float: value.as_ref().filter(|_| grid.radix == 2).and(self.printed("print_hex")),
            exact: value.as_ref().map(exact),
            ulp: value.as_ref().map(ulp),
            quantum: decimal.as_ref().map(|(_, parts)| format!("10^{}", parts.exponent)),
            below: self.neighbour(false),
            above: self.neighbour(true),
        }
    }

    /// Its `format`, its encoding in `hex`, and its `text`.
    pub fn to_json(self) -> Value {
        json!({ "format": self.format.to_string(), "hex": self.hex(), "text": self.to_string() })
    }
}

impl Inspection {
    /// What is known besides the fields and the neighbours, each fact with a label.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        [
            ("class", Some(self.class.clone())),
            ("encoding", Some(format!("0x{}", self.number.hex()))),
            ("value", self.formula.clone()),
            ("in hex", self.hex_float.clone()),
            ("exactly", self.exact.clone()),
            ("quantum", self.quantum.clone()),
            ("ulp", self.ulp.clone()),
        ]
        .into_iter()
        .filter_map(|(label, text)| Some((label, text?)))
        .collect()
    }

    /// Its `number`, `width`, `fields` and [`rows`](Self::rows), and the numbers `below` and `above`.
    pub fn to_json(&self) -> Value {
        let field = |Field { name, role, low, width, digits, meaning }: &Field| {
            let role = format!("{role:?}").to_lowercase();
            json!({
                "name": name, "role": role, "low": low, "width": width, "digits": digits,
                "meaning": meaning,
            })
        };
        json!({
            "number": self.number.to_json(),
            "width": self.number.format.width(),
            "fields": self.fields.iter().map(field).collect::<Value>(),
            "rows": self.rows().into_iter().map(|(label, text)| json!([label, text])).collect::<Value>(),
            "below": self.below.map(Number::to_json),
            "above": self.above.map(Number::to_json),
        })
    }
}

/// What a number became in a format.
#[derive(Clone, Debug)]
pub struct Reading {
    /// What it became.
    pub number: Number,
    /// The flags of the rounding.
    pub flags: Flags,
    /// How far that is from the number, if both are finite.
    pub error: Option<Deviation>,
}

impl Reading {
    fn new((number, flags): (Number, Flags), truth: Option<&Real>) -> Reading {
        let deviation = |(value, truth): (Real, &Real)| {
            // A text that is too long to be exact here may still have been read exactly.
            let is_exact = !truth.is_exact() && !flags.intersects(Flags::IEEE);
            let one = Real::from(1);
            let (value, truth) = if is_exact { (&one, &one) } else { (&value, truth) };
            Deviation::new(number.format, value, truth)
        };
        Reading { number, flags, error: number.value().zip(truth).map(deviation) }
    }

    /// Its `number`, the names of its `flags`, and its `error`: `absolute`, `relative` and `ulps`.
    pub fn to_json(&self) -> Value {
        let error = |Deviation { absolute, relative, ulps }: &Deviation| json!({ "absolute": absolute, "relative": relative, "ulps": ulps });
        json!({
            "number": self.number.to_json(),
            "flags": flag_names(self.flags),
            "error": self.error.as_ref().map(error),
        })
    }
}

/// Rounds `text` to a format, and measures the error against the text as it is written.
///
/// # Errors
///
/// If the text is not a number (15:2).
pub fn read(format: Format, text: &str, env: &Env) -> Result<Reading, Error> {
    Ok(Reading::new(Number::parse(format, text, env)?, Real::parse(text).as_ref()))
}
