//! The fields of an encoding, and what each says.

use binade_softfloat::catalogue::Format;
use binade_softfloat::{Class, DecimalFormat, Packed, Specials};
use num_bigint::BigUint;

use super::grid::Grid;
use super::number::{Number, natural};

/// What a field is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The sign.
    Sign,
    /// The exponent, or the combination field of a decimal format.
    Exponent,
    /// The significand, or a part of it.
    Significand,
}

/// A run of bits in an encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name, such as `exponent`.
    pub name: &'static str,
    /// What it is for.
    pub role: Role,
    /// The position of its lowest bit.
    pub low: u32,
    /// How many bits it has.
    pub width: u32,
    /// Its bits, the highest first.
    pub digits: String,
    /// What they say.
    pub meaning: String,
}

/// Cuts fields off an encoding, from the top.
struct Cutter {
    bits: BigUint,
    left: u32,
    fields: Vec<Field>,
}

impl Cutter {
    fn cut(
        &mut self,
        name: &'static str,
        role: Role,
        width: u32,
        says: impl Fn(&BigUint) -> String,
    ) {
        self.left -= width;
        let value = &self.bits >> self.left;
        self.bits -= &value << self.left;
        let digits = format!("{value:00$b}", width as usize);
        self.fields.push(Field {
            name,
            role,
            low: self.left,
            width,
            digits,
            meaning: says(&value),
        });
    }

    fn sign(&mut self) {
        self.cut("sign", Role::Sign, 1, |bit| if bit.bit(0) { "-" } else { "+" }.to_owned());
    }

    /// The exponent and the significand of a binary format, with a sign or without.
    fn binary(&mut self, number: Number, exponent_bits: u32, bias: i64, stores_integer_bit: bool) {
        let (class, emin) = (number.class(), Grid::of(number.format).emin);
        self.cut("exponent", Role::Exponent, exponent_bits, |field| {
            let field = i64::try_from(field).unwrap_or_default();
            match class {
                Class::Zero => "all zeros, as for a subnormal".to_owned(),
                Class::Subnormal => format!("all zeros: subnormal, so the exponent is {emin}"),
                Class::Infinite => "all ones, as in an infinity".to_owned(),
                Class::QuietNan | Class::SignalingNan if field > 0 => {
                    "all ones, as in a NaN".to_owned()
                }
                Class::QuietNan | Class::SignalingNan => {
                    "all zeros, as in this format's NaN".to_owned()
                }
                _ => format!("{field} - {bias} = {}", field - bias),
            }
        });
        if stores_integer_bit {
            self.cut("integer bit", Role::Significand, 1, |bit| match class {
                Class::Unsupported => "0, though the exponent calls for 1".to_owned(),
                _ => bit.to_string(),
            });
        }
        let meaning = match (class, number.value()) {
            (Class::Zero, _) => "all zeros, so the value is zero".to_owned(),
            (_, Some(value)) => {
                let significand = value.abs().scaled(2, -value.binary_exponent().max(emin));
                let leading = match class {
                    _ if stores_integer_bit => "with the integer bit",
                    Class::Subnormal => "after a hidden 0",
                    _ => "after a hidden 1",
                };
                format!("{leading}, makes {}", significand.digits(20))
            }
            _ => not_finite(number),
        };
        if self.left > 0 {
            self.cut("fraction", Role::Significand, self.left, |_| meaning.clone());
        }
    }

    fn decimal(&mut self, number: Number, format: DecimalFormat) {
        let (combination, trailing) = match number.decoded() {
            Some((Class::Zero | Class::Subnormal | Class::Normal, parts)) => {
                let bias = i64::from(format.emax()) + i64::from(format.precision()) - 2;
                let exponent =
                    format!("exponent {} - {bias} = {}", parts.exponent + bias, parts.exponent);
                let digits = format!("{:01$}", parts.significand, format.precision() as usize);
                let declets: Vec<&str> =
                    (1..digits.len()).step_by(3).map(|at| &digits[at..at + 3]).collect();
                if format.is_dpd() {
                    let first = format!("{exponent}, and the first digit, {}", &digits[..1]);
                    (first, format!("digits {}", declets.join(" ")))
                } else {
                    let first = format!("{exponent}, and the coefficient's top bits");
                    (first, format!("the rest of {}, in binary", parts.significand))
                }
            }
            Some((Class::Infinite, _)) => ("11110: an infinity".to_owned(), "ignored".to_owned()),
            _ => ("11111: a NaN".to_owned(), not_finite(number)),
        };
        self.cut("combination", Role::Exponent, format.width() / 16 + 9, |_| combination.clone());
        self.cut("trailing", Role::Significand, self.left, |_| trailing.clone());
    }
}

/// What the low bits of an infinity or a NaN say.
fn not_finite(number: Number) -> String {
    let has_payload = match number.format {
        Format::Binary(format) => format.has_infinity(),
        format => format.is_float(),
    };
    match number.decoded() {
        Some((Class::Infinite, _)) => "all zeros, so an infinity".to_owned(),
        Some((Class::QuietNan, parts)) if has_payload => {
            format!("a quiet NaN, with payload {}", parts.significand)
        }
        Some((Class::SignalingNan, parts)) => {
            format!("a signaling NaN, with payload {}", parts.significand)
        }
        Some((Class::QuietNan, _)) => "a NaN".to_owned(),
        _ => "no value".to_owned(),
    }
}

/// The fields, from the top.
pub fn fields(number: Number) -> Vec<Field> {
    let width = number.format.width();
    let mut cutter = Cutter { bits: natural(number.bits), left: width, fields: Vec::new() };
    match number.format {
        Format::Binary(format) => {
            cutter.sign();
            let stores_integer_bit = format.specials() == Specials::X87;
            cutter.binary(number, format.exponent_bits(), format.bias().into(), stores_integer_bit);
            if !format.has_negative_zero() && number.class() == Class::QuietNan {
                cutter.fields[0].meaning = "the pattern of -0 is this format's NaN".to_owned();
            }
        }
        Format::Decimal(format) => {
            cutter.sign();
            cutter.decimal(number, format);
        }
        Format::DoubleDouble(_) => {
            const NAMES: [[&str; 3]; 2] = [
                ["high sign", "high exponent", "high fraction"],
                ["low sign", "low exponent", "low fraction"],
            ];
            let halves = number.halves().into_iter().flatten().zip(NAMES).zip([64, 0]);
            for ((half, names), offset) in halves {
                let named =
                    |(field, name): (Field, _)| Field { name, low: field.low + offset, ..field };
                cutter.fields.extend(fields(half).into_iter().zip(names).map(named));
            }
        }
        Format::Packed(Packed::E8M0) => cutter.binary(number, 8, 127, false),
        Format::Packed(_) => cutter.binary(number, 5, 15, false),
        Format::Integer(_) => {
            cutter.cut("integer", Role::Significand, width, |_| number.to_string())
        }
    }
    cutter.fields
}
