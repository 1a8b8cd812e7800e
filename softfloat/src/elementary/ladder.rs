//! Raising the working precision until the rounding is certain.

use core::cmp::Ordering;

use super::Function;
use super::ball::{Ball, Place};
use super::boundary::{Factored, side};
use super::fixed::{Longest, Rung};
use super::formulas::{Argument, evaluate};
use super::special::Special;
use super::tables::BitStream;
use crate::word::{HEADROOM, Limbs, Uint, Word};

/// A finite value other than zero, in the radix of a format.
pub trait Exact: Copy {
    type Word: Word;
    /// The limbs of the shortest rung that any format of this kind can use.
    const LEAST_LIMBS: usize;

    /// Returns one to four quarters.
    fn quarters(negative: bool, count: u8) -> Self;
    fn is_negative(self) -> bool;
    /// Compares the magnitude with 1.
    fn cmp_one(self) -> Ordering;
    /// Tells whether the magnitude is at least 2^`exponent`, which is beyond every decimal format.
    fn reaches_power_of_two(self, exponent: i32) -> bool;
    /// Returns twice the magnitude, modulo 4, if that is an integer.
    fn halves(self) -> Option<u8>;
    fn factored(self) -> Factored<Self::Word>;
    fn argument<U: Rung>(self) -> Argument<U>;

    /// Returns the bits that the boundaries of rounding to `precision` digits take.
    fn bits(precision: u32) -> u32;
    /// Places a ball among those boundaries, and perhaps among some more numbers.
    fn place<U: Rung>(ball: Ball<U>, precision: u32) -> Option<Place<Self>>;
}

#[derive(Clone, Copy)]
pub enum Operand<V> {
    Zero(bool),
    Finite(V),
    Infinite(bool),
    /// A quiet NaN, or an operand that the function does not take.
    Absent,
}

/// A function with its operands, for a format of `precision` digits.
#[derive(Clone, Copy)]
pub struct Problem<V> {
    pub function: Function,
    pub x: Operand<V>,
    pub y: Operand<V>,
    pub count: i64,
    pub precision: u32,
    pub inverse_two_pi: BitStream,
}

/// What an engine is to deliver.
pub enum Solution<V> {
    /// A NaN operand gives the result.
    Propagate,
    Invalid,
    Zero(bool),
    /// With the second flag, it raises `DIVIDE_BY_ZERO`.
    Infinite(bool, bool),
    /// The result rounds as a magnitude that is equal to this one, or just on that side of it.
    Near(V, Ordering),
}

impl<V: Exact> Operand<V> {
    /// A zero reaches a formula only where anything tiny gives the same result.
    #[inline(always)]
    fn argument<U: Rung>(&self) -> Argument<U> {
        match *self {
            Self::Finite(value) => value.argument(),
            Self::Zero(true) => Argument { ball: -Ball::extreme(false), decimal: None },
            _ => Argument { ball: Ball::extreme(false), decimal: None },
        }
    }
}

impl<V: Exact> Problem<V> {
    /// May replace the problem by one that has the same result.
    #[inline(always)]
    pub fn solve(&mut self) -> Solution<V> {
        match self.special() {
            None => {}
            Some(Special::Angle(negative, quarters)) => self.become_angle(negative, quarters),
            Some(Special::Propagate) => return Solution::Propagate,
            Some(Special::Invalid) => return Solution::Invalid,
            Some(Special::Zero(negative)) => return Solution::Zero(negative),
            Some(Special::Infinite(negative)) => return Solution::Infinite(negative, false),
            Some(Special::Pole(negative)) => return Solution::Infinite(negative, true),
            Some(Special::Quarters(negative, count)) => {
                return Solution::Near(V::quarters(negative, count), Ordering::Equal);
            }
        }
        self.climb()
    }

    /// States a multiple of π/4 as the angle of a point on an axis or a diagonal.
    #[inline(never)]
    fn become_angle(&mut self, negative: bool, quarters: u8) {
        let coordinate = |on_axis, negative| match on_axis {
            true => Operand::Zero(negative),
            false => Operand::Finite(V::quarters(negative, 4)),
        };
        let (x, y) = (coordinate(quarters == 4, negative), coordinate(quarters == 2, quarters > 2));
        *self = Self { function: Function::Atan2, x, y, ..*self };
    }

    /// Tries each rung that is long enough. What the last cannot decide is invalid (18.1:3).
    #[inline(always)]
    fn climb(&self) -> Solution<V> {
        macro_rules! rungs {
            ($($rung:ty),*) => {$(
                if const { <$rung>::LIMBS >= V::LEAST_LIMBS }
                    && V::bits(self.precision) + HEADROOM <= <$rung>::BITS + 1
                    && let Some((value, side)) = self.attempt::<$rung>()
                {
                    return Solution::Near(value, side);
                }
            )*};
        }
        rungs!(u64, u128, Limbs<4>, Limbs<8>, Longest);
        Solution::Invalid
    }

    /// Encloses a result that is not special.
    #[inline(always)]
    pub fn enclose<U: Rung>(&self) -> Ball<U> {
        let y = if self.count == 0 { self.y.argument().ball } else { Ball::integer(self.count) };
        evaluate(self.function, &self.x.argument(), &y, self.count, self.inverse_two_pi)
            .negate_if(self.is_negative_power())
    }

    #[inline(never)]
    fn attempt<U: Rung>(&self) -> Option<(V, Ordering)> {
        match V::place(self.enclose::<U>(), self.precision)? {
            Place::Between(value) => Some((value, Ordering::Greater)),
            Place::Around(boundary) => Some((boundary, side(self, boundary)?)),
        }
    }

    /// Returns what the rung of `limbs` limbs makes of a result that is not special, if there is
    /// such a rung and it holds the operands.
    pub fn enclosure(&self, limbs: usize) -> Option<Enclosure> {
        macro_rules! rungs {
            ($($rung:ty),*) => {$(
                if limbs == <$rung>::LIMBS && V::bits(self.precision) < <$rung>::BITS {
                    return Some(self.enclose::<$rung>().into());
                }
            )*};
        }
        if self.special().is_none() {
            rungs!(u64, u128, Limbs<4>, Limbs<8>, Longest);
        }
        None
    }
}

/// An approximation with the error that it claims, for the tests of those claims.
#[doc(hidden)]
pub struct Enclosure {
    pub negative: bool,
    pub exponent: i32,
    /// A fraction in [1/2, 1), least significant limb first.
    pub significand: [u64; 40],
    /// The relative error, in units of the rung, if it is bounded. For the first try, which is
    /// asked for as 0 limbs, it is the error of the significand, in units of one limb.
    pub radius: Option<u64>,
}

impl<U: Rung> From<Ball<U>> for Enclosure {
    fn from(Ball { negative, exponent, radius, significand }: Ball<U>) -> Self {
        let radius = (radius < Ball::<U>::UNBOUNDED).then_some(radius);
        Self { negative, exponent, significand: significand.top::<Longest>().0, radius }
    }
}
