//! The three ways in which the evaluator has the library compute: by its integer engine, by its host
//! paths, and at compile time.

use std::cmp::Ordering;

use binade_softfloat::{Behavior, EngineOnly, Env, HostToken, Mode, Rounding, mode};

use super::Trap;
use super::float::Width;
use crate::code::instruction::FloatOp;
use crate::typed::IntTy;

/// The float operations of the instruction set. By default each goes through `behavior`.
pub trait Arithmetic: Copy {
    fn behavior(self) -> impl Behavior;
    fn directed(self, direction: Rounding) -> impl Behavior;

    /// What becomes of the result of an operator.
    #[inline(always)]
    fn deliver<F: Width>(self, result: F) -> F {
        result
    }

    #[inline(always)]
    fn add<F: Width>(self, left: F, right: F) -> F {
        self.deliver(left.sum(right, self.behavior()))
    }

    #[inline(always)]
    fn sub<F: Width>(self, left: F, right: F) -> F {
        self.deliver(left.difference(right, self.behavior()))
    }

    #[inline(always)]
    fn mul<F: Width>(self, left: F, right: F) -> F {
        self.deliver(left.product(right, self.behavior()))
    }

    #[inline(always)]
    fn div<F: Width>(self, left: F, right: F) -> F {
        self.deliver(left.quotient(right, self.behavior()))
    }

    #[inline(always)]
    fn negate<F: Width>(self, operand: F) -> F {
        self.deliver(operand.negated())
    }

    #[inline(always)]
    fn sqrt<F: Width>(self, operand: F) -> F {
        operand.square_root(self.behavior())
    }

    #[inline(always)]
    fn equal<F: Width>(self, left: F, right: F) -> bool {
        left.compare(right) == Some(Ordering::Equal)
    }

    #[inline(always)]
    fn less<F: Width>(self, left: F, right: F) -> bool {
        left.compare(right) == Some(Ordering::Less)
    }

    #[inline(always)]
    fn at_most<F: Width>(self, left: F, right: F) -> bool {
        left.compare(right).is_some_and(Ordering::is_le)
    }

    #[inline(always)]
    fn of_int<F: Width>(self, word: u64, ty: IntTy) -> F {
        F::of_int(word, ty, self.behavior())
    }

    #[inline(always)]
    fn apply<F: Width>(self, op: FloatOp, left: u64, right: u64) -> Result<u64, Trap> {
        F::apply(op, left, right, |direction| self.directed(direction))
    }
}

/// The integer engine, with the NaNs of the mode `M`.
#[derive(Clone, Copy, Default)]
pub struct Soft<M>(M);

impl<M: Mode> Arithmetic for Soft<M> {
    #[inline(always)]
    fn behavior(self) -> impl Behavior {
        EngineOnly(self.0)
    }

    #[inline(always)]
    fn directed(self, direction: Rounding) -> impl Behavior {
        EngineOnly(M::ENV.with_rounding(direction))
    }
}

/// The integer engine, with every NaN made positive (3.12:48, 3.12:48a).
#[derive(Clone, Copy)]
pub struct CompileTime;

impl Arithmetic for CompileTime {
    fn behavior(self) -> impl Behavior {
        EngineOnly(mode::Ieee)
    }

    fn directed(self, direction: Rounding) -> impl Behavior {
        EngineOnly(direction)
    }

    fn deliver<F: Width>(self, result: F) -> F {
        if result.is_nan() { F::from_word(F::POSITIVE_NAN) } else { result }
    }
}

/// The host paths, with the NaNs of `env`.
#[derive(Clone, Copy)]
pub struct Host {
    pub token: HostToken,
    pub env: &'static Env,
}

impl Arithmetic for Host {
    #[inline(always)]
    fn behavior(self) -> impl Behavior {
        self.env
    }

    #[inline(always)]
    fn directed(self, direction: Rounding) -> impl Behavior {
        self.env.with_rounding(direction)
    }

    #[inline(always)]
    fn add<F: Width>(self, left: F, right: F) -> F {
        self.token.add(left, right, self.env)
    }

    #[inline(always)]
    fn sub<F: Width>(self, left: F, right: F) -> F {
        self.token.sub(left, right, self.env)
    }

    #[inline(always)]
    fn mul<F: Width>(self, left: F, right: F) -> F {
        self.token.mul(left, right, self.env)
    }

    #[inline(always)]
    fn div<F: Width>(self, left: F, right: F) -> F {
        self.token.div(left, right, self.env)
    }

    #[inline(always)]
    fn sqrt<F: Width>(self, operand: F) -> F {
        self.token.sqrt(operand, self.env)
    }

    #[inline(always)]
    fn equal<F: Width>(self, left: F, right: F) -> bool {
        self.token.eq(left, right)
    }

    #[inline(always)]
    fn less<F: Width>(self, left: F, right: F) -> bool {
        self.token.lt(left, right)
    }

    #[inline(always)]
    fn at_most<F: Width>(self, left: F, right: F) -> bool {
        self.token.le(left, right)
    }
}
