//! The form in which a value passes from one family of formats to another (§14.6).

use crate::binary::{Nan, Number};
use crate::decimal::Finite;
use crate::text::to_binary;
use crate::word::{Uint, Widest, Word};

/// A value apart from any format.
#[derive(Clone, Copy, Debug)]
pub enum Datum {
    /// An infinity, or a number in radix 2. It is exact, but for a sticky bit where a double-double
    /// is longer.
    Binary(Number<Widest>),
    /// A finite number in radix 10.
    Decimal(Finite<u128>),
    /// The NaN that a conversion from radix 2 is to give.
    Nan(Nan<Widest>),
    /// The NaN that a conversion from radix 10 is to give. In radix 2 its payload counts as
    /// `length` bits (16:22).
    DecimalNan { negative: bool, payload: u128, length: u32 },
}

impl Datum {
    /// Returns the value in radix 2, cut to a word with a sticky bit. It rounds as the exact value
    /// does in any format that fits the word.
    #[inline]
    pub fn in_binary<W: Word>(&self) -> Result<Number<W>, Nan<W>> {
        match *self {
            Self::Binary(number) => Ok(number.resize()),
            Self::Decimal(value) if value.is_zero() => Ok(Number::Zero(value.negative)),
            Self::Decimal(value) => Ok(Number::Finite(to_binary(value))),
            Self::Nan(Nan { negative, fraction }) => {
                Err(Nan { negative, fraction: fraction.top() })
            }
            Self::DecimalNan { negative, payload, length } => {
                Err(Nan { negative, fraction: (payload << (127 - length)).top() })
            }
        }
    }
}
