//! Scaling, neighbours, payloads and the augmented operations.

use core::borrow::Borrow;

use crate::binary::Arithmetic;
use crate::engine::Scalar;
use crate::{Behavior, BinaryStandard, Env, Flags, Float, Mode, Standard};

/// The result of an augmented operation: the rounded value, and what it lacks of the exact one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Augmented<T> {
    /// The exact value, rounded to nearest with ties toward zero.
    pub head: T,
    /// The exact value less the head.
    pub tail: T,
}

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Returns `self` × `RADIX`^`scale`, rounded once (14.7:1). A limit on precision is ignored, as
    /// FSCALE ignores it.
    #[must_use]
    #[inline]
    pub fn scale_b_with(self, scale: impl Into<i64>, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::ENGINE.scale_b(
            self.word(),
            scale.into(),
            behavior.resolve::<M>().borrow(),
        ))
    }

    /// As [`scale_b_with`](Self::scale_b_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn scale_b(self, scale: impl Into<i64>) -> Self {
        self.scale_b_with(scale, M::default()).0
    }

    /// Returns the exponent of the leading bit, that of a subnormal too, as a float (14.7:2).
    ///
    /// The integer converts as by [`from_int_with`](Self::from_int_with), so a small format may
    /// round it. A zero gives -∞ with `DIVIDE_BY_ZERO`, and an infinity gives +∞. A limit on
    /// precision is ignored.
    #[must_use]
    pub fn log_b_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::ENGINE.log_b(self.word(), behavior.resolve::<M>().borrow()))
    }

    /// Returns the least value above this one (14.7:3).
    ///
    /// The greatest negative value gives -0. The largest finite value and +∞ give an exact +∞, or
    /// what stands for it in the format and behaviour. The result is never flushed, a limit on
    /// precision is ignored, and the only flags are those of reading the operand.
    #[must_use]
    pub fn next_up_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::ENGINE.next(self.word(), false, behavior.resolve::<M>().borrow()))
    }

    /// The mirror image of [`next_up_with`](Self::next_up_with) (14.7:3). A NaN keeps its sign.
    #[must_use]
    pub fn next_down_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::ENGINE.next(self.word(), true, behavior.resolve::<M>().borrow()))
    }

    /// Returns the payload of a NaN as a float, or -1 for any other encoding (14.7:5).
    ///
    /// There are no flags, and the mode is ignored: an integer that the format lacks is rounded as
    /// [`Env::IEEE`] rounds it.
    #[must_use]
    pub fn payload(self) -> Self {
        Self::from_word(Self::ENGINE.payload(self.word()))
    }

    /// Returns the positive quiet NaN with this payload, or +0 if there is none (14.7:6).
    ///
    /// A payload is +0 or a positive integer below 2^(`PRECISION` - 2); a format without infinities
    /// has only +0. There are no flags, and the mode is ignored.
    #[must_use]
    pub fn from_payload(payload: Self) -> Self {
        Self::from_word(Self::ENGINE.nan_with_payload(payload.word(), false))
    }

    /// As [`from_payload`](Self::from_payload), for a signaling NaN, whose payload cannot be zero
    /// (14.7:6).
    #[must_use]
    pub fn from_payload_signaling(payload: Self) -> Self {
        Self::from_word(Self::ENGINE.nan_with_payload(payload.word(), true))
    }

    in_own_mode! {
        log_b = log_b_with(self) -> Self;
        next_up = next_up_with(self) -> Self;
        next_down = next_down_with(self) -> Self;
    }
}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    fn augmented(self, operation: Arithmetic, other: Self, env: &Env) -> (Augmented<Self>, Flags) {
        let ([head, tail], flags) =
            Self::BINARY.augmented(operation, self.word(), other.word(), env);
        (Augmented { head: Self::from_word(head), tail: Self::from_word(tail) }, flags)
    }

    /// Returns the sum, rounded to nearest with ties toward zero, and its exact error (14.8:1).
    ///
    /// The direction, flushing, saturation and limit on precision of the behaviour are ignored. If
    /// the head overflows, or is a zero, an infinity or a NaN, the tail is the same encoding.
    /// Otherwise an error of zero has the sign of the head. An overflow raises its usual flags.
    /// Apart from that and the flags of reading the operands and of an invalid operation, there are
    /// none: the pair is exact.
    ///
    /// ```
    /// use binade_softfloat::F32;
    ///
    /// let sum = F32::from(1e9).augmented_add(F32::from(3.0));
    /// assert_eq!((sum.head, sum.tail), (F32::from(1e9), F32::from(3.0)));
    /// ```
    #[must_use]
    pub fn augmented_add_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> (Augmented<Self>, Flags) {
        self.augmented(Arithmetic::Add, other, behavior.resolve::<M>().borrow())
    }

    /// As [`augmented_add_with`](Self::augmented_add_with), for the difference (14.8:1).
    #[must_use]
    pub fn augmented_sub_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> (Augmented<Self>, Flags) {
        self.augmented(Arithmetic::Sub, other, behavior.resolve::<M>().borrow())
    }

    /// As [`augmented_add_with`](Self::augmented_add_with), for the product (14.8:2).
    ///
    /// The error may be too small to be exact. It is then rounded as the head is, keeping its own
    /// sign, and the flags are `UNDERFLOW` and `INEXACT`, without `TINY` or `ROUNDED_UP`.
    #[must_use]
    pub fn augmented_mul_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> (Augmented<Self>, Flags) {
        self.augmented(Arithmetic::Mul, other, behavior.resolve::<M>().borrow())
    }

    in_own_mode! {
        augmented_add = augmented_add_with(self, other: Self) -> Augmented<Self>;
        augmented_sub = augmented_sub_with(self, other: Self) -> Augmented<Self>;
        augmented_mul = augmented_mul_with(self, other: Self) -> Augmented<Self>;
    }
}
