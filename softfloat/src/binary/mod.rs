//! The integer engine for binary formats.
//!
//! An operation takes encodings in a [`Word`] and has one shape. When its operands are normal, it
//! unpacks them, runs an integer core and rounds, all inline and with selects in place of branches.
//! Otherwise a function out of line settles the special cases and calls the same core.

mod arithmetic;
mod augmented;
mod compare;
mod convert;
mod encoding;
mod fused;
mod integral;
mod neighbours;
mod operands;
mod reduce;
mod remainder;
mod round;
mod scalar;
mod sqrt;

use core::marker::PhantomData;

use crate::word::{Uint, Word};
use crate::{BinaryFormat, BinaryStandard, Flags};

pub(crate) use arithmetic::Arithmetic;
pub(crate) use compare::MinMax;
pub(crate) use operands::{Nan, Number, Screening};
pub(crate) use reduce::{Pairs, Term};

/// A format, and the word in which it is computed.
pub trait Layout: Copy {
    type Word: Word;
    /// Whether the format is a constant.
    const IS_FIXED: bool;

    fn format(&self) -> &BinaryFormat;
}

/// The layout of a type, whose every field is a constant.
pub struct Fixed<S, const W: usize>(pub PhantomData<S>);

impl<S, const W: usize> Clone for Fixed<S, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, const W: usize> Copy for Fixed<S, W> {}

impl<S: BinaryStandard<W>, const W: usize> Layout for Fixed<S, W> {
    type Word = S::Word;
    const IS_FIXED: bool = true;

    #[inline]
    fn format(&self) -> &BinaryFormat {
        const { &S::FORMAT }
    }
}

/// The operations of one layout.
#[derive(Clone, Copy)]
pub struct Engine<L>(pub L);

/// An encoding, with the flags of the operation that gave it.
pub(crate) type Outcome<L> = (<L as Layout>::Word, Flags);

impl<L: Layout> Engine<L> {
    #[inline]
    pub fn format(&self) -> &BinaryFormat {
        self.0.format()
    }

    #[inline]
    pub fn precision(self) -> u32 {
        self.format().precision
    }
}

/// Copies the outcome of a call a limb at a time. Where the inline path and a call meet, the
/// compiler would otherwise send both through the memory of the call's result.
#[inline(always)]
pub(crate) fn from_call<W: Uint>((word, flags): (W, Flags)) -> (W, Flags) {
    (word.resize(), flags)
}

/// A finite value other than zero.
///
/// On its way to rounding, the lowest bits of the significand may be *sticky*: set to stand for a
/// value that lies strictly between two rounding boundaries, in the same gap as the exact one.
#[derive(Clone, Copy, Debug)]
pub struct Unpacked<U> {
    pub negative: bool,
    /// The exponent of the top bit of the significand.
    pub exponent: i32,
    /// Has its top bit set, except from [`Engine::unpack_plain`].
    pub significand: U,
}

/// An exponent so far outside every format that all beyond it round alike.
pub(crate) const FAR: i32 = 1 << 29;

impl<U: Uint> Unpacked<U> {
    /// Returns `integer` × 2^`scale`, for an `integer` other than zero.
    #[inline]
    pub fn normalize(negative: bool, integer: U, scale: i32) -> Self {
        let (significand, zeros) = integer.normalized();
        Self { negative, exponent: scale + (U::BITS - 1 - zeros) as i32, significand }
    }

    /// Moves the value to a word of another length, keeping a sticky bit.
    #[inline]
    pub fn resize<T: Uint>(self) -> Unpacked<T> {
        Unpacked {
            negative: self.negative,
            exponent: self.exponent,
            significand: self.significand.top_sticky(),
        }
    }

    #[inline]
    pub fn negated(self) -> Self {
        Self { negative: !self.negative, ..self }
    }

    /// Multiplies by 2^`scale`, as far as that can matter to rounding.
    #[inline]
    pub fn scaled(self, scale: i64) -> Self {
        Self {
            exponent: scale.saturating_add(self.exponent.into()).clamp((-FAR).into(), FAR.into())
                as i32,
            ..self
        }
    }

    /// Returns a value that every format underflows on, or with `huge`, overflows on.
    pub fn extreme(negative: bool, huge: bool) -> Self {
        Self { negative, exponent: if huge { FAR } else { -FAR }, significand: U::bit(U::BITS - 1) }
    }

    #[inline]
    fn select(condition: bool, yes: Self, no: Self) -> Self {
        use core::hint::select_unpredictable;
        Self {
            negative: select_unpredictable(condition, yes.negative, no.negative),
            exponent: select_unpredictable(condition, yes.exponent, no.exponent),
            significand: U::select(condition, yes.significand, no.significand),
        }
    }
}
