//! Reductions of slices.

use core::borrow::Borrow;

use crate::binary::{Pairs, Term};
use crate::{Behavior, BinaryStandard, Env, Flags, Float, Mode};

/// A product as `value` × 2^`scale`, which needs none of the format's range.
///
/// Only in a format whose largest value is below 1 does `value` overflow, as any result does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaled<T> {
    /// At least 1 and below 2 in magnitude, unless the product is a zero, an infinity or a NaN.
    pub value: T,
    /// The power of two, which is 0 for a zero, an infinity or a NaN.
    pub scale: i64,
}

/// # Reductions
///
/// NaN operands propagate in the order of the slice, and for two slices in the order `left[0]`,
/// `right[0]`, `left[1]` and so on. Beside a NaN operand, an invalid term raises no flag. The
/// methods that take two slices panic if their lengths differ.
impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    #[track_caller]
    fn over_pairs<R>(
        left: &[Self],
        right: &[Self],
        reduce: impl FnOnce(&Pairs<'_, S::Word>) -> R,
    ) -> R {
        assert_eq!(left.len(), right.len(), "the slices of a reduction differ in length");
        reduce(&Pairs {
            count: left.len(),
            get: &|index| [left[index].word(), right[index].word()],
        })
    }

    #[track_caller]
    fn add_terms(term: Term, left: &[Self], right: &[Self], env: &Env) -> (Self, Flags) {
        Self::from_outcome(Self::over_pairs(left, right, |pairs| {
            Self::BINARY.sum(term, pairs, env)
        }))
    }

    #[track_caller]
    fn multiply_terms(
        term: Term,
        left: &[Self],
        right: &[Self],
        env: &Env,
    ) -> (Scaled<Self>, Flags) {
        let ((word, scale), flags) =
            Self::over_pairs(left, right, |pairs| Self::BINARY.scaled_product(term, pairs, env));
        (Scaled { value: Self::from_word(word), scale }, flags)
    }

    /// Returns the exact sum, rounded once (14.9:1).
    ///
    /// Infinities of both signs are invalid. No terms give +0, and zeros of one sign give that
    /// zero. Any other sum that is exactly zero is +0, or -0 when rounding toward negative.
    ///
    /// ```
    /// use binade_softfloat::F64;
    ///
    /// let terms = [1e308, 1e308, 1e-300, -1e308, -1e308].map(F64::from);
    /// assert_eq!(F64::sum(&terms), F64::from(1e-300));
    /// ```
    #[must_use]
    pub fn sum_with(values: &[Self], behavior: impl Behavior) -> (Self, Flags) {
        Self::add_terms(Term::Value, values, values, behavior.resolve::<M>().borrow())
    }

    /// As [`sum_with`](Self::sum_with), over the exact products of pairs (14.9:2). A zero times an
    /// infinity is invalid.
    #[must_use]
    #[track_caller]
    pub fn dot_with(left: &[Self], right: &[Self], behavior: impl Behavior) -> (Self, Flags) {
        Self::add_terms(Term::Product, left, right, behavior.resolve::<M>().borrow())
    }

    /// As [`sum_with`](Self::sum_with), over the exact squares (14.9:3). An infinity gives +∞ even
    /// beside quiet NaNs, though not beside a signaling NaN or an unsupported encoding.
    #[must_use]
    pub fn sum_square_with(values: &[Self], behavior: impl Behavior) -> (Self, Flags) {
        Self::add_terms(Term::Square, values, values, behavior.resolve::<M>().borrow())
    }

    /// As [`sum_square_with`](Self::sum_square_with), over the magnitudes (14.9:3). A NaN keeps its
    /// sign.
    #[must_use]
    pub fn sum_abs_with(values: &[Self], behavior: impl Behavior) -> (Self, Flags) {
        Self::add_terms(Term::Magnitude, values, values, behavior.resolve::<M>().borrow())
    }

    /// Multiplies from the left, starting at 1 and rounding each step with no bound on the exponent
    /// (14.9:4).
    ///
    /// A zero and an infinity among the factors are invalid. A finite product other than zero
    /// raises `INEXACT` if any step was inexact, and never `ROUNDED_UP`. A limit on precision is
    /// ignored.
    #[must_use]
    pub fn scaled_product_with(values: &[Self], behavior: impl Behavior) -> (Scaled<Self>, Flags) {
        Self::multiply_terms(Term::Value, values, values, behavior.resolve::<M>().borrow())
    }

    /// As [`scaled_product_with`](Self::scaled_product_with), over the sums of pairs, each rounded
    /// as a step is (14.9:5). A sum is invalid, or a signed zero, as in
    /// [`add_with`](Self::add_with).
    #[must_use]
    #[track_caller]
    pub fn scaled_product_sum_with(
        left: &[Self],
        right: &[Self],
        behavior: impl Behavior,
    ) -> (Scaled<Self>, Flags) {
        Self::multiply_terms(Term::Sum, left, right, behavior.resolve::<M>().borrow())
    }

    /// As [`scaled_product_sum_with`](Self::scaled_product_sum_with), over the differences
    /// (14.9:5).
    #[must_use]
    #[track_caller]
    pub fn scaled_product_difference_with(
        left: &[Self],
        right: &[Self],
        behavior: impl Behavior,
    ) -> (Scaled<Self>, Flags) {
        Self::multiply_terms(Term::Difference, left, right, behavior.resolve::<M>().borrow())
    }

    in_own_mode! {
        sum = sum_with(values: &[Self]) -> Self;
        dot = dot_with(left: &[Self], right: &[Self]) -> Self;
        sum_square = sum_square_with(values: &[Self]) -> Self;
        sum_abs = sum_abs_with(values: &[Self]) -> Self;
        scaled_product = scaled_product_with(values: &[Self]) -> Scaled<Self>;
        scaled_product_sum = scaled_product_sum_with(left: &[Self], right: &[Self]) -> Scaled<Self>;
        scaled_product_difference = scaled_product_difference_with(left: &[Self], right: &[Self]) -> Scaled<Self>;
    }
}
