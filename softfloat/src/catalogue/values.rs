//! Operands and results.

use core::cmp::Ordering;
use core::fmt;

use super::run::with_engine;
use super::{Error, Format};
use crate::engine::Scalar;
use crate::word::{Limbs, Uint};
use crate::{Class, Flags, Notation, Rounding};

/// An encoding of any format, in limbs from the least significant, with zeros above its width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encoded(pub [u64; 8]);

impl Encoded {
    /// Reads hexadecimal digits in either case.
    ///
    /// # Errors
    ///
    /// Fails unless there are 1 to 128 digits and nothing else.
    pub fn from_hex(text: &str) -> Result<Self, Error> {
        if text.is_empty() || text.len() > 128 {
            return Err(Error::Encoding);
        }
        let mut limbs = [0; 8];
        for (limb, digits) in limbs.iter_mut().zip(text.as_bytes().rchunks(16)) {
            for &digit in digits {
                *limb =
                    *limb << 4 | u64::from(char::from(digit).to_digit(16).ok_or(Error::Encoding)?);
            }
        }
        Ok(Self(limbs))
    }

    /// Displays a quarter of `width` hexadecimal digits, rounded up, in lower case.
    #[must_use]
    pub fn hex(self, width: u32) -> impl fmt::Display {
        fmt::from_fn(move |formatter| {
            let mut text = [0; 128];
            let text = &mut text[..width.div_ceil(4).min(128) as usize];
            for (place, digit) in text.iter_mut().rev().enumerate() {
                *digit =
                    b"0123456789abcdef"[(self.0[place / 16] >> (place % 16 * 4)) as usize % 16];
            }
            formatter.pad(str::from_utf8(text).map_err(|_| fmt::Error)?)
        })
    }

    /// Tells whether no bit beyond `width` is set.
    #[must_use]
    pub fn fits(&self, width: u32) -> bool {
        512 - Limbs(self.0).leading_zeros() <= width
    }

    pub(super) fn word<W: Uint>(&self) -> W {
        W::from_slice(&self.0)
    }

    pub(super) fn from_word(word: impl Uint) -> Self {
        Self(word.resize::<Limbs<8>>().0)
    }
}

impl From<u64> for Encoded {
    fn from(bits: u64) -> Self {
        Self::from_word(bits)
    }
}

impl From<u128> for Encoded {
    fn from(bits: u128) -> Self {
        Self::from_word(bits)
    }
}

/// The kind of an operand or a result. Each goes with the [`Value`] of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An encoding: in the format of the call for an operand, and in its target for a result.
    Bits,
    /// Any number of encodings.
    Slice,
    /// A natural number of up to 512 bits, not tied to a format.
    Natural,
    /// A count or an exponent.
    Count,
    /// A truth value.
    Truth,
    /// An ordering, or the lack of one.
    Ordering,
    /// A class.
    Class,
    /// Text that is read.
    Text,
    /// Text that is written.
    Printed,
}

/// The word for each outcome of a comparison.
pub const ORDERINGS: [(&str, Option<Ordering>); 4] = [
    ("less", Some(Ordering::Less)),
    ("equal", Some(Ordering::Equal)),
    ("greater", Some(Ordering::Greater)),
    ("unordered", None),
];

/// The word for each class.
pub const CLASSES: [(&str, Class); 7] = [
    ("zero", Class::Zero),
    ("subnormal", Class::Subnormal),
    ("normal", Class::Normal),
    ("infinite", Class::Infinite),
    ("quiet_nan", Class::QuietNan),
    ("signaling_nan", Class::SignalingNan),
    ("unsupported_encoding", Class::Unsupported),
];

/// A value that is yet to be written. It displays as [`Float::display`](crate::Float::display)
/// does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Printed {
    /// The format of `bits`. Displaying fails unless it [is a float](Format::is_float).
    pub format: Format,
    /// The value.
    pub bits: Encoded,
    /// How it is written.
    pub notation: Notation,
    /// The direction of any rounding to a number of places.
    pub rounding: Rounding,
}

impl fmt::Display for Printed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = Encoded((Limbs(self.bits.0) & Limbs::ones(self.format.width())).0);
        with_engine!(&self.format, engine => {
            Ok(Scalar::display(engine, bits.word(), self.notation, self.rounding, "e", formatter))
        })
        .unwrap_or(Err(fmt::Error))
    }
}

/// An operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// An encoding.
    Bits(Encoded),
    /// Encodings.
    Slice(&'a [Encoded]),
    /// A significand, a payload or the low bits of a quotient.
    Natural(Encoded),
    /// A count or an exponent.
    Count(i64),
    /// A truth value.
    Truth(bool),
    /// An ordering, or `None` for unordered.
    Ordering(Option<Ordering>),
    /// A class.
    Class(Class),
    /// Text that is read.
    Text(&'a str),
    /// Text that is written.
    Printed(Printed),
}

impl Value<'_> {
    /// Returns the kind of the value.
    #[must_use]
    pub fn kind(&self) -> Kind {
        match self {
            Self::Bits(_) => Kind::Bits,
            Self::Slice(_) => Kind::Slice,
            Self::Natural(_) => Kind::Natural,
            Self::Count(_) => Kind::Count,
            Self::Truth(_) => Kind::Truth,
            Self::Ordering(_) => Kind::Ordering,
            Self::Class(_) => Kind::Class,
            Self::Text(_) => Kind::Text,
            Self::Printed(_) => Kind::Printed,
        }
    }

    /// Displays the value as the protocol spells it, with encodings of `width` bits. A natural
    /// number has no leading zeros, and a slice is joined by commas, or is `-` if it is empty.
    #[must_use]
    pub fn spelled(&self, width: u32) -> impl fmt::Display {
        fn word<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
            table.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word)
        }
        fmt::from_fn(move |formatter| match self {
            Self::Bits(bits) => write!(formatter, "{}", bits.hex(width)),
            Self::Slice([]) => formatter.write_str("-"),
            Self::Slice([first, rest @ ..]) => {
                write!(formatter, "{}", first.hex(width))?;
                rest.iter().try_for_each(|bits| write!(formatter, ",{}", bits.hex(width)))
            }
            Self::Natural(bits) => {
                write!(formatter, "{}", bits.hex((512 - Limbs(bits.0).leading_zeros()).max(1)))
            }
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Truth(truth) => write!(formatter, "{truth}"),
            Self::Ordering(ordering) => formatter.write_str(word(&ORDERINGS, ordering)),
            Self::Class(class) => formatter.write_str(word(&CLASSES, class)),
            Self::Text(text) => formatter.write_str(text),
            Self::Printed(printed) => write!(formatter, "{printed}"),
        })
    }
}

/// The results of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    values: [Value<'static>; 4],
    count: usize,
    /// The flags that were raised. They are empty if the operation has none.
    pub flags: Flags,
}

impl Outcome {
    /// An outcome is some 400 bytes, most of them unused. In line, only the rest is written.
    #[inline(always)]
    pub(super) fn new<const N: usize>(results: [Value<'static>; N], flags: Flags) -> Self {
        const { assert!(N <= 4) };
        let value = |index| results.get(index).copied().unwrap_or(Value::Truth(false));
        let values = [value(0), value(1), value(2), value(3)];
        Self { values, count: N, flags }
    }

    /// Returns the results, of the kinds that the operation lists.
    #[must_use]
    pub fn values(&self) -> &[Value<'static>] {
        &self.values[..self.count]
    }
}
