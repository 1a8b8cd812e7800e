//! What the loops read: a [`Vector`](super::Vector) whose lengths have been checked.
//!
//! Every method is inlined, so a nest of windows becomes the body of one loop.

use super::lane::Stepper;
use crate::Rounding;
use crate::binary::{Arithmetic, MinMax};

/// A sequence of binary32 values, computed on demand.
pub trait Window: Copy {
    /// Whether a value takes a step that can round.
    const ROUNDS: bool = false;

    fn count(&self) -> usize;

    /// Returns `count` values from `start`. A loop up to that count needs no check of bounds.
    fn part(self, start: usize, count: usize) -> Self;

    fn at(&self, stepper: &mut impl Stepper<f32>, index: usize) -> f32;

    /// Tells whether `test` holds for the address and the size of element of any slice that is read.
    fn reads(&self, _test: &impl Fn(usize, usize) -> bool) -> bool {
        false
    }

    /// As [`at`](Self::at), for a step that could hide an overflow.
    #[inline(always)]
    fn settled_at(&self, stepper: &mut impl Stepper<f32>, index: usize) -> f32 {
        let value = self.at(stepper, index);
        if Self::ROUNDS { stepper.settle(value) } else { value }
    }
}

/// One value, repeated.
#[derive(Clone, Copy, Debug)]
pub struct Repeated(pub f32, pub usize);

impl Window for Repeated {
    #[inline(always)]
    fn count(&self) -> usize {
        self.1
    }

    #[inline(always)]
    fn part(self, _: usize, count: usize) -> Self {
        Self(self.0, count)
    }

    #[inline(always)]
    fn at(&self, stepper: &mut impl Stepper<f32>, _: usize) -> f32 {
        stepper.read(self.0)
    }
}

/// An operation on the values of one window.
pub trait Unary: Copy {
    const ROUNDS: bool;
    fn apply(self, stepper: &mut impl Stepper<f32>, value: f32) -> f32;
}

#[derive(Clone, Copy)]
pub struct Mapped<X, U>(pub X, pub U);

impl<X: Window, U: Unary> Window for Mapped<X, U> {
    const ROUNDS: bool = X::ROUNDS || U::ROUNDS;

    #[inline(always)]
    fn count(&self) -> usize {
        self.0.count()
    }

    #[inline(always)]
    fn part(self, start: usize, count: usize) -> Self {
        Self(self.0.part(start, count), self.1)
    }

    #[inline(always)]
    fn at(&self, stepper: &mut impl Stepper<f32>, index: usize) -> f32 {
        let value = self.0.at(stepper, index);
        self.1.apply(stepper, value)
    }

    fn reads(&self, test: &impl Fn(usize, usize) -> bool) -> bool {
        self.0.reads(test)
    }
}

#[derive(Clone, Copy)]
pub struct Magnitude;

impl Unary for Magnitude {
    const ROUNDS: bool = false;

    #[inline(always)]
    fn apply(self, _: &mut impl Stepper<f32>, value: f32) -> f32 {
        value.abs()
    }
}

#[derive(Clone, Copy)]
pub struct Square;

impl Unary for Square {
    const ROUNDS: bool = true;

    #[inline(always)]
    fn apply(self, stepper: &mut impl Stepper<f32>, value: f32) -> f32 {
        stepper.arithmetic(Arithmetic::Mul, [value; 3])
    }
}

/// Rounds to an integral value.
impl Unary for Rounding {
    const ROUNDS: bool = true;

    #[inline(always)]
    fn apply(self, stepper: &mut impl Stepper<f32>, value: f32) -> f32 {
        stepper.integral(value, self)
    }
}

/// An operation on the values of two windows.
#[derive(Clone, Copy)]
pub enum Combination {
    Arithmetic(Arithmetic),
    MinMax(MinMax),
}

/// A [`Combination`], as a type.
pub trait Combines: Copy + Default {
    const COMBINATION: Combination;
}

macro_rules! combinations {
    ($($name:ident = $kind:ident($operation:expr);)*) => {$(
        #[derive(Clone, Copy, Default)]
        pub struct $name;

        impl Combines for $name {
            const COMBINATION: Combination = Combination::$kind($operation);
        }
    )*};
}
combinations! {
    Plus = Arithmetic(Arithmetic::Add);
    Minus = Arithmetic(Arithmetic::Sub);
    Times = Arithmetic(Arithmetic::Mul);
    Over = Arithmetic(Arithmetic::Div);
    Least = MinMax(MinMax::MINIMUM);
    Greatest = MinMax(MinMax::MINIMUM.reversed());
    LeastNumber = MinMax(MinMax::MINIMUM_NUMBER);
    GreatestNumber = MinMax(MinMax::MINIMUM_NUMBER.reversed());
}

impl Combination {
    #[inline(always)]
    pub const fn rounds(self) -> bool {
        matches!(self, Self::Arithmetic(_))
    }

    #[inline(always)]
    pub fn apply(self, stepper: &mut impl Stepper<f32>, left: f32, right: f32) -> f32 {
        match self {
            Self::Arithmetic(operation) => stepper.arithmetic(operation, [left, right, right]),
            Self::MinMax(operation) => stepper.min_max(operation, left, right),
        }
    }

    /// Returns a value of a window, as an operand of this.
    #[inline(always)]
    pub fn operand(
        self,
        window: &impl Window,
        stepper: &mut impl Stepper<f32>,
        index: usize,
    ) -> f32 {
        if self.rounds() { window.at(stepper, index) } else { window.settled_at(stepper, index) }
    }
}

/// Two windows of one length, combined.
#[derive(Clone, Copy)]
pub struct Pairs<X, Y, C>(pub X, pub Y, C);

impl<X: Window, Y: Window, C: Combines> Pairs<X, Y, C> {
    /// Panics with `subject` if the lengths differ.
    #[inline(always)]
    #[track_caller]
    pub fn new(subject: &str, left: X, right: Y) -> Self {
        super::assert_same_length(subject, left.count(), right.count());
        Self(left, right, C::default())
    }
}

impl<X: Window, Y: Window, C: Combines> Window for Pairs<X, Y, C> {
    const ROUNDS: bool = X::ROUNDS || Y::ROUNDS || C::COMBINATION.rounds();

    #[inline(always)]
    fn count(&self) -> usize {
        self.0.count()
    }

    #[inline(always)]
    fn part(self, start: usize, count: usize) -> Self {
        Self(self.0.part(start, count), self.1.part(start, count), self.2)
    }

    #[inline(always)]
    fn at(&self, stepper: &mut impl Stepper<f32>, index: usize) -> f32 {
        let left = C::COMBINATION.operand(&self.0, stepper, index);
        let right = C::COMBINATION.operand(&self.1, stepper, index);
        C::COMBINATION.apply(stepper, left, right)
    }

    fn reads(&self, test: &impl Fn(usize, usize) -> bool) -> bool {
        self.0.reads(test) || self.1.reads(test)
    }
}

pub type Products<X, Y> = Pairs<X, Y, Times>;
pub type Differences<X, Y> = Pairs<X, Y, Minus>;
pub type Squares<X> = Mapped<X, Square>;
