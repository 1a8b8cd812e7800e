//! The three ways in which the evaluator has the library compute: by its integer engine, by its host
//! paths, and at compile time.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Sub};

use binade_softfloat::{EngineOnly, HostToken, Mode, Unchecked, mode};

use super::Trap;
use super::float::Width;
use crate::code::instruction::FloatOp;
use crate::typed::IntTy;

/// A float partway through a formula. Each operator is the library's, and rounds.
pub trait Pending:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>> Pending
    for T
{
}

/// The float operations of the instruction set. One that gives `None` is left to the integer engine.
pub trait Arithmetic: Copy {
    type Pending<F: Width>: Pending;

    fn with(token: Option<HostToken>) -> Option<Self>;
    fn operand<F: Width>(self, value: F) -> Self::Pending<F>;
    fn sqrt<F: Width>(operand: Self::Pending<F>) -> Self::Pending<F>;
    fn settle<F: Width>(result: Self::Pending<F>) -> Option<F>;
    fn negate<F: Width>(operand: F) -> F;
    fn of_int<F: Width>(self, word: u64, ty: IntTy) -> Option<F>;
    fn apply<F: Width>(self, op: FloatOp, left: u64, right: u64) -> Result<u64, Trap>;
    fn equal<F: Width>(self, left: F, right: F) -> bool;
    fn less<F: Width>(self, left: F, right: F) -> bool;
    fn at_most<F: Width>(self, left: F, right: F) -> bool;
}

/// The integer engine, with the NaNs of the mode `M`. If `CANONICAL`, each NaN is then made the
/// positive one (3.12:48, 3.12:48a).
#[derive(Clone, Copy)]
pub struct Soft<M, const CANONICAL: bool = false>(PhantomData<M>);

pub type CompileTime = Soft<mode::Ieee, true>;

/// A float whose operators go to the integer engine, in the mode `M`.
#[derive(Clone, Copy)]
pub struct InEngine<F, M>(F, M);

macro_rules! operators {
    ($($trait:ident $method:ident $operation:ident),*) => {$(
        impl<F: Width, M: Mode> $trait for InEngine<F, M> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                InEngine(self.0.$operation(other.0, EngineOnly(self.1)), self.1)
            }
        }
    )*};
}
operators!(Add add sum, Sub sub difference, Mul mul product, Div div quotient);

impl<M, const CANONICAL: bool> Soft<M, CANONICAL> {
    #[inline(always)]
    fn deliver<F: Width>(result: F) -> F {
        if CANONICAL && result.is_nan() { F::from_word(F::POSITIVE_NAN) } else { result }
    }
}

impl<M: Mode, const CANONICAL: bool> Arithmetic for Soft<M, CANONICAL> {
    type Pending<F: Width> = InEngine<F, M>;

    #[inline(always)]
    fn with(_: Option<HostToken>) -> Option<Self> {
        Some(Soft(PhantomData))
    }

    #[inline(always)]
    fn operand<F: Width>(self, value: F) -> InEngine<F, M> {
        InEngine(value, M::default())
    }

    #[inline(always)]
    fn sqrt<F: Width>(InEngine(value, mode): InEngine<F, M>) -> InEngine<F, M> {
        InEngine(value.square_root(EngineOnly(mode)), mode)
    }

    #[inline(always)]
    fn settle<F: Width>(result: InEngine<F, M>) -> Option<F> {
        Some(Self::deliver(result.0))
    }

    #[inline(always)]
    fn negate<F: Width>(operand: F) -> F {
        Self::deliver(operand.negated())
    }

    #[inline(always)]
    fn of_int<F: Width>(self, word: u64, ty: IntTy) -> Option<F> {
        Some(F::of_int(word, ty, EngineOnly(M::default())))
    }

    #[inline(always)]
    fn apply<F: Width>(self, op: FloatOp, left: u64, right: u64) -> Result<u64, Trap> {
        F::apply(op, left, right, |direction| EngineOnly(M::ENV.with_rounding(direction)))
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
}

/// The host paths, with the NaNs of the mode `M`.
#[derive(Clone, Copy)]
pub struct Host<M>(HostToken, PhantomData<M>);

impl<M: Mode> Arithmetic for Host<M> {
    type Pending<F: Width> = Unchecked<F>;

    #[inline(always)]
    fn with(token: Option<HostToken>) -> Option<Self> {
        token.map(|token| Host(token, PhantomData))
    }

    #[inline(always)]
    fn operand<F: Width>(self, value: F) -> Unchecked<F> {
        self.0.operand(value)
    }

    #[inline(always)]
    fn sqrt<F: Width>(operand: Unchecked<F>) -> Unchecked<F> {
        operand.sqrt()
    }

    /// The NaN that the host gives need not be the target's.
    #[inline(always)]
    fn settle<F: Width>(result: Unchecked<F>) -> Option<F> {
        result.check()
    }

    #[inline(always)]
    fn negate<F: Width>(operand: F) -> F {
        operand.negated()
    }

    #[inline(always)]
    fn of_int<F: Width>(self, word: u64, ty: IntTy) -> Option<F> {
        (word as i64 >= 0 || ty.is_signed()).then(|| self.0.from_i64(word as i64))
    }

    #[inline(always)]
    fn apply<F: Width>(self, op: FloatOp, left: u64, right: u64) -> Result<u64, Trap> {
        F::apply(op, left, right, |direction| M::ENV.with_rounding(direction))
    }

    #[inline(always)]
    fn equal<F: Width>(self, left: F, right: F) -> bool {
        self.0.eq(left, right)
    }

    #[inline(always)]
    fn less<F: Width>(self, left: F, right: F) -> bool {
        self.0.lt(left, right)
    }

    #[inline(always)]
    fn at_most<F: Width>(self, left: F, right: F) -> bool {
        self.0.le(left, right)
    }
}
