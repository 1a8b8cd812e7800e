//! The operands for which IEEE 754-2019, section 9.2.1, gives the result outright.

use core::cmp::Ordering;

use super::Function::*;
use super::ladder::{Exact, Operand, Problem};

/// The exponent of the least magnitude that `sin`, `cos` and `tan` refuse (18.4:1).
const RADIAN_LIMIT: i32 = 1 << 22;

/// A result that needs no evaluation. The flags in the variants are signs.
#[derive(Clone, Copy)]
pub enum Special {
    /// A NaN operand gives the result.
    Propagate,
    Invalid,
    Zero(bool),
    Infinite(bool),
    /// An infinity that raises `DIVIDE_BY_ZERO`.
    Pole(bool),
    /// One to four quarters.
    Quarters(bool, u8),
    /// One to four times π/4.
    Angle(bool, u8),
}

const ONE: Special = Special::Quarters(false, 4);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Nil,
    BelowOne,
    One,
    AboveOne,
    Endless,
    Nan,
}

use Size::*;
use Special::*;

impl<V: Exact> Operand<V> {
    /// Returns the sign, and the class of the magnitude.
    #[inline(always)]
    fn shape(&self) -> (bool, Size) {
        match *self {
            Self::Zero(negative) => (negative, Nil),
            Self::Finite(value) => {
                let size = match value.cmp_one() {
                    Ordering::Less => BelowOne,
                    Ordering::Equal => One,
                    Ordering::Greater => AboveOne,
                };
                (value.is_negative(), size)
            }
            Self::Infinite(negative) => (negative, Endless),
            Self::Absent => (false, Nan),
        }
    }

    /// As [`Exact::halves`]. An infinity counts as an even integer.
    #[inline(always)]
    fn halves(&self) -> Option<u8> {
        if let Self::Finite(value) = self { value.halves() } else { Some(0) }
    }
}

impl<V: Exact> Problem<V> {
    /// Tells whether the function is a power of a negative base, and is negative.
    #[inline(always)]
    pub fn is_negative_power(&self) -> bool {
        match self.function {
            Pow => self.x.shape().0 && self.y.halves() == Some(2),
            Pown | Rootn => self.x.shape().0 && self.count % 2 != 0,
            _ => false,
        }
    }

    /// Returns the result, unless it takes evaluation.
    #[inline(always)]
    pub fn special(&self) -> Option<Special> {
        let (function, (negative, size)) = (self.function, self.x.shape());
        // A result of so many quarters of a half turn.
        let angle = |negative, quarters| match function {
            _ if quarters == 0 => Zero(negative),
            AsinPi | AcosPi | AtanPi | Atan2Pi => Quarters(negative, quarters),
            _ => Angle(negative, quarters),
        };
        Some(match (function, size) {
            (Pow | Powr | Pown | Rootn | Compound, _) => return self.special_power(),
            (Hypot, _) => match (size, self.y.shape().1) {
                (Endless, _) | (_, Endless) => Infinite(false),
                (Nan, _) | (_, Nan) => Propagate,
                (Nil, Nil) => Zero(false),
                _ => return None,
            },
            (_, Nan) => Propagate,
            (Atan2 | Atan2Pi, _) => match (size, self.y.shape()) {
                (_, (_, Nan)) => Propagate,
                (Endless, (left, Endless)) => angle(negative, if left { 3 } else { 1 }),
                (Nil, (left, _)) | (_, (left, Endless)) => angle(negative, 4 * u8::from(left)),
                (Endless, _) | (_, (_, Nil)) => angle(negative, 2),
                _ => return None,
            },

            (Exp | Exp2 | Exp10 | Cosh | Cos | CosPi, Nil) => ONE,
            (Log | Log2 | Log10, Nil) => Pole(true),
            (Acosh, Nil) => Invalid,
            (Acos | AcosPi, Nil) => angle(false, 2),
            (ReciprocalSqrt, Nil) => Pole(negative),
            (_, Nil) => Zero(negative),

            (Log | Log2 | Log10 | Acosh | ReciprocalSqrt, _) if negative => Invalid,
            (LogP1 | Log2P1 | Log10P1, One) if negative => Pole(true),
            (LogP1 | Log2P1 | Log10P1, AboveOne | Endless) if negative => Invalid,
            (Acosh, BelowOne) => Invalid,
            (Atanh | Asin | Acos | AsinPi | AcosPi, AboveOne | Endless) => Invalid,

            (Log | Log2 | Log10 | Acosh, One) => Zero(false),
            (Atanh, One) => Pole(negative),
            (Asin | AsinPi, One) => angle(negative, 2),
            (Acos | AcosPi, One) => angle(false, 4 * u8::from(negative)),
            (AtanPi, One) => angle(negative, 1),

            (Exp | Exp2 | Exp10, Endless) if negative => Zero(false),
            (ExpM1 | Exp2M1 | Exp10M1, Endless) if negative => Quarters(true, 4),
            (Cosh, Endless) => Infinite(false),
            (Tanh, Endless) => Quarters(negative, 4),
            (Sin | Cos | Tan | SinPi | CosPi | TanPi, Endless) => Invalid,
            (Atan | AtanPi, Endless) => angle(negative, 2),
            (ReciprocalSqrt, Endless) => Zero(false),
            (_, Endless) => Infinite(negative),

            (Sin | Cos | Tan, _) => match self.x {
                Operand::Finite(value) if value.reaches_power_of_two(RADIAN_LIMIT) => Invalid,
                _ => return None,
            },
            (SinPi | CosPi | TanPi, _) => match (function, self.x.halves()?) {
                (SinPi, 0 | 2) => Zero(negative),
                (SinPi, halves) => Quarters(negative != (halves == 3), 4),
                (CosPi, 1 | 3) => Zero(false),
                (CosPi, halves) => Quarters(halves == 2, 4),
                (_, halves @ (0 | 2)) => Zero(negative != (halves == 2)),
                (_, halves) => Pole(negative != (halves == 3)),
            },
            _ => return None,
        })
    }

    #[inline(always)]
    fn special_power(&self) -> Option<Special> {
        let (function, (negative, size), count) = (self.function, self.x.shape(), self.count);
        let (inverse, exponent) = match function {
            Pow | Powr => self.y.shape(),
            _ => (count < 0, if count == 0 { Nil } else { AboveOne }),
        };
        let sign = self.is_negative_power();
        // The power of a base of zero, and that of an infinite one.
        let of_zero = || if inverse { Pole(sign) } else { Zero(sign) };
        let endless = |grows: bool| if grows != inverse { Infinite(sign) } else { Zero(sign) };
        let below_zero = negative && size != Nil;
        Some(match (function, size, exponent) {
            (Powr, ..) if below_zero => Invalid,
            (Powr | Rootn, Nan, _) | (Powr, _, Nan) => Propagate,
            (Powr, Nil | Endless, Nil) | (Powr, One, Endless) | (Rootn, _, Nil) => Invalid,
            (Rootn, ..) if below_zero && !sign => Invalid,
            (Compound, AboveOne | Endless, _) if negative => Invalid,
            (_, _, Nil) | (Compound, Nil, _) => ONE,
            (Compound, One, _) if negative => of_zero(),
            (Compound, BelowOne | One | AboveOne, _) => return None,
            (_, One, _) if !negative => ONE,
            (_, Nan, _) | (_, _, Nan) => Propagate,
            (_, One, Endless) => ONE,
            (_, _, Endless) => endless(size > One),
            (_, Nil, _) => of_zero(),
            (_, Endless, _) => endless(true),
            (Pow, ..) if negative && !matches!(self.y.halves(), Some(0 | 2)) => Invalid,
            (_, One, _) => Quarters(sign, 4),
            _ => return None,
        })
    }
}
