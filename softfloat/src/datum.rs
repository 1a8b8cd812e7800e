//! The form in which a value passes from one family of formats to another (§14.6).

use crate::binary::{Nan, Number};
use crate::word::{Uint, Widest};

/// A value apart from any format.
#[derive(Clone, Copy, Debug)]
pub enum Datum {
    /// A number in radix 2. It is exact, but for a sticky bit where a double-double is longer.
    Binary(Number<Widest>),
    /// The NaN that the conversion is to give.
    Nan(Nan<Widest>),
}

impl Datum {
    /// Returns the value in radix 2, cut to a word with a sticky bit.
    pub fn in_binary<W: Uint>(&self) -> Result<Number<W>, Nan<W>> {
        match *self {
            Self::Binary(number) => Ok(number.resize()),
            Self::Nan(Nan { negative, fraction }) => {
                Err(Nan { negative, fraction: fraction.top() })
            }
        }
    }
}
