//! What the typed interface and the catalogue hand to a format.

use super::for_each_function;
use super::ladder::{Enclosure, Operand, Problem};
use super::tables;
use crate::word::{Widest, Word};
use crate::{Env, Flags};

/// A kind of format that has the functions. Users cannot name it.
pub trait ElementaryFormat {
    /// Computes in a word that the format fits. A second operand is read only if it is taken.
    fn elementary<W: Word>(&self, request: &Request, operands: [W; 2], env: &Env) -> (W, Flags);

    /// As [`Problem::enclosure`].
    fn enclosure(
        &self,
        request: &Request,
        operands: [Widest; 2],
        limbs: usize,
    ) -> Option<Enclosure>;
}

macro_rules! functions {
    (@is_binary binary) => { true };
    (@is_binary $shape:ident) => { false };
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Function {
            $($variant,)*
        }

        impl Function {
            #[inline]
            pub const fn takes_two_values(self) -> bool {
                match self {
                    $(Self::$variant => functions!(@is_binary $shape),)*
                }
            }
        }
    };
}
for_each_function!(functions);

impl Function {
    #[inline]
    pub const fn takes_radians(self) -> bool {
        matches!(self, Self::Sin | Self::Cos | Self::Tan)
    }
}

/// A call, apart from its encodings and its behaviour.
#[derive(Clone, Copy)]
pub struct Request {
    pub function: Function,
    /// The integer operand, or 0 for a function that has none.
    pub count: i64,
    inverse_two_pi: tables::BitStream,
}

impl Request {
    /// Prepares for a format with this largest exponent. As a constant it names the long table
    /// only if it needs it, so that the linker can leave that out.
    pub const fn new(function: Function, radix: u32, emax: i32) -> Self {
        let exponent = if radix == 2 && function.takes_radians() { emax } else { 0 };
        Self { function, count: 0, inverse_two_pi: tables::inverse_two_pi(exponent) }
    }

    #[inline(always)]
    pub fn with_count(self, count: i64) -> Self {
        Self { count, ..self }
    }

    #[inline(always)]
    pub fn problem<V>(&self, x: Operand<V>, y: Operand<V>, precision: u32) -> Problem<V> {
        let Self { function, count, inverse_two_pi } = *self;
        Problem { function, x, y, count, precision, inverse_two_pi }
    }
}
