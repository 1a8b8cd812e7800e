//! The formats, and their names.

use core::fmt;
use core::str::FromStr;

use super::{Error, decimal, double_double};
use crate::aliases::NAMED_FORMATS;
use crate::{BinaryFormat, DecimalFormat, DoubleDoubleFormat, IntegerFormat, Packed, Specials};

/// Any format that an operation takes or gives.
///
/// It parses from and displays as a name: an alias in lower case (`f32`, `d64bid`); `ddgcc` or
/// `ddqd`; `e8m0`,
/// `uf11` or `uf10`; `i` or `u` and a width up to 512; or `b`, a width, `e` and the exponent bits,
/// then nothing for the specials of IEEE 754, or `_noinf`, `_fnuz`, `_b11fnuz`, `_finite` or `_x87`
/// (`b24e7`, `b12e3_noinf`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// A binary floating-point format.
    Binary(BinaryFormat),
    /// A decimal floating-point format.
    Decimal(DecimalFormat),
    /// A pair of binary64 values.
    DoubleDouble(DoubleDoubleFormat),
    /// An integer type.
    Integer(IntegerFormat),
    /// A format without a sign.
    Packed(Packed),
}

/// The formats that share their operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The binary floating-point formats.
    Binary,
    /// The decimal floating-point formats.
    Decimal,
    /// The double-double formats.
    DoubleDouble,
    /// The integer types.
    Integer,
    /// E8M0.
    Scale,
    /// The channels of R11G11B10.
    Channel,
}

const SUFFIXES: [(&str, Specials); 6] = [
    ("", Specials::Ieee),
    ("_noinf", Specials::NoInf),
    ("_fnuz", Specials::Fnuz),
    ("_b11fnuz", Specials::B11Fnuz),
    ("_finite", Specials::Finite),
    ("_x87", Specials::X87),
];

const PACKED: [(&str, Packed); 3] =
    [("e8m0", Packed::E8M0), ("uf11", Packed::Unsigned11), ("uf10", Packed::Unsigned10)];

/// The names of the unsigned and the signed integers of 8 × 2^index bits.
const INTEGERS: [[&str; 2]; 7] = [
    ["u8", "i8"],
    ["u16", "i16"],
    ["u32", "i32"],
    ["u64", "i64"],
    ["u128", "i128"],
    ["u256", "i256"],
    ["u512", "i512"],
];

impl Format {
    /// Lists the formats that have names: the binary, decimal, double-double and packed ones, and
    /// integers of 8 to 512 bits.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> + Clone {
        let integers = INTEGERS.into_iter().enumerate().flat_map(|(index, names)| {
            [false, true].map(|signed| {
                (
                    names[usize::from(signed)],
                    Self::Integer(IntegerFormat { width: 8 << index, signed }),
                )
            })
        });
        let binary = NAMED_FORMATS.iter().map(|&(name, format)| (name, Self::Binary(format)));
        let others = decimal::FORMATS.iter().chain(double_double::FORMATS).copied();
        binary
            .chain(others)
            .chain(PACKED.map(|(name, packed)| (name, Self::Packed(packed))))
            .chain(integers)
    }

    /// Returns the bits of an encoding.
    #[must_use]
    pub fn width(self) -> u32 {
        match self {
            Self::Binary(format) => format.width(),
            Self::Decimal(format) => format.width(),
            Self::DoubleDouble(_) => 128,
            Self::Integer(format) => format.width(),
            Self::Packed(format) => format.width(),
        }
    }

    /// Tells whether the format has arithmetic: it is binary, decimal or double-double.
    #[must_use]
    pub fn is_float(self) -> bool {
        matches!(self, Self::Binary(_) | Self::Decimal(_) | Self::DoubleDouble(_))
    }

    /// Returns the family of the format.
    #[must_use]
    pub fn family(self) -> Family {
        match self {
            Self::Binary(_) => Family::Binary,
            Self::Decimal(_) => Family::Decimal,
            Self::DoubleDouble(_) => Family::DoubleDouble,
            Self::Integer(_) => Family::Integer,
            Self::Packed(Packed::E8M0) => Family::Scale,
            Self::Packed(Packed::Unsigned11 | Packed::Unsigned10) => Family::Channel,
        }
    }
}

macro_rules! variants {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Format {
            fn from(format: $type) -> Self {
                Self::$variant(format)
            }
        }
    )*};
}
variants!(Binary(BinaryFormat), Decimal(DecimalFormat), DoubleDouble(DoubleDoubleFormat));

/// Reads decimal digits, without the sign that `parse` allows.
pub(super) fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn spelled_out(name: &str) -> Option<Result<Format, Error>> {
    if let Some(width) = name.strip_prefix(['i', 'u']) {
        return Some(Ok(Format::Integer(IntegerFormat::new(
            number(width)?,
            name.starts_with('i'),
        )?)));
    }
    let (layout, suffix) = name.split_at(name.find('_').unwrap_or(name.len()));
    let (width, exponent_bits) = layout.strip_prefix('b')?.split_once('e')?;
    let &(_, specials) = SUFFIXES.iter().find(|(known, _)| *known == suffix)?;
    Some(
        BinaryFormat::new(number(width)?, number(exponent_bits)?, specials)
            .map(Format::Binary)
            .map_err(Error::Layout),
    )
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match Self::named().find(|(known, _)| *known == name) {
            Some((_, format)) => Ok(format),
            None => spelled_out(name).unwrap_or(Err(Error::UnknownFormat)),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (Self::named().find(|(_, format)| format == self), self) {
            (Some((name, _)), _) => formatter.pad(name),
            (None, Self::Binary(format)) => {
                let suffix = SUFFIXES
                    .iter()
                    .find(|(_, specials)| *specials == format.specials)
                    .map_or("", |(suffix, _)| suffix);
                write!(formatter, "b{}e{}{suffix}", format.width, format.exponent_bits)
            }
            (None, format) => {
                let signed = matches!(format, Self::Integer(integer) if integer.signed);
                write!(formatter, "{}{}", if signed { 'i' } else { 'u' }, format.width())
            }
        }
    }
}
