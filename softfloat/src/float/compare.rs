//! Comparison, order, minimum and maximum.

use core::borrow::Borrow;
use core::cmp::Ordering;

use crate::binary::MinMax;
use crate::engine::Scalar;
use crate::{Behavior, Flags, Float, Mode, Standard, TotalOrder};

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Compares by value, with -0 equal to +0 (14.3:1).
    ///
    /// The result is `None`, unordered, if an operand is a NaN or is unsupported. A signaling NaN
    /// or an unsupported operand raises `INVALID`. Every quiet predicate of IEEE 754 is a test of
    /// this result.
    #[must_use]
    #[inline(always)]
    pub fn compare_quiet_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> (Option<Ordering>, Flags) {
        Self::ENGINE.compare(self.word(), other.word(), false, behavior.resolve::<M>().borrow())
    }

    /// As [`compare_quiet_with`](Self::compare_quiet_with), in the mode of the type.
    #[must_use]
    #[inline(always)]
    pub fn compare_quiet(self, other: Self) -> Option<Ordering> {
        self.compare_quiet_with(other, M::default()).0
    }

    /// As [`compare_quiet_with`](Self::compare_quiet_with), but any unordered result raises
    /// `INVALID` (14.3:2).
    #[must_use]
    #[inline(always)]
    pub fn compare_signaling_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> (Option<Ordering>, Flags) {
        Self::ENGINE.compare(self.word(), other.word(), true, behavior.resolve::<M>().borrow())
    }

    /// Orders any two encodings as the `totalOrder` of IEEE 754 does (14.3:4).
    ///
    /// Negative encodings come before positive ones. Of two positive ones the smaller bits come
    /// first, so the signaling NaNs follow infinity and the quiet ones follow those; negative ones
    /// are in the reverse order. Unsupported encodings take their place by their bits too. An x87
    /// pseudo-denormal takes the place of the normal encoding of its value, and `twins` orders
    /// those two. The one NaN of a format without -0 comes last. There are no flags, and subnormals
    /// are never read as zeros.
    #[must_use]
    #[inline]
    pub fn total_cmp_with(self, other: Self, twins: TotalOrder) -> Ordering {
        Self::ENGINE.total_cmp(self.word(), other.word(), false, twins)
    }

    /// As [`total_cmp_with`](Self::total_cmp_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn total_cmp(self, other: Self) -> Ordering {
        self.total_cmp_with(other, M::ENV.total_order)
    }

    /// As [`total_cmp`](Self::total_cmp), on the absolute values (14.3:5).
    #[must_use]
    #[inline]
    pub fn total_cmp_magnitude(self, other: Self) -> Ordering {
        Self::ENGINE.total_cmp(self.word(), other.word(), true, M::ENV.total_order)
    }
}

macro_rules! predicates {
    ($($name:ident $relation:literal $compare:literal = $signaling:literal, $accepts:expr;)*) => {
        impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {$(
            #[doc = concat!("Tells whether `self` is ", $relation, " `other` (14.3:3), with the")]
            #[doc = concat!("flags of [`", $compare, "`](Self::", $compare, ").")]
            #[must_use]
            #[inline(always)]
            pub fn $name(self, other: Self, behavior: impl Behavior) -> (bool, Flags) {
                let env = behavior.resolve::<M>();
                Self::ENGINE.test(self.word(), other.word(), $signaling, $accepts, env.borrow())
            }
        )*}
    };
}
predicates! {
    equal_quiet_with "equal to" "compare_quiet_with" = false, [false, true];
    less_quiet_with "less than" "compare_quiet_with" = false, [true, false];
    less_equal_quiet_with "less than or equal to" "compare_quiet_with" = false, [true, true];
    equal_signaling_with "equal to" "compare_signaling_with" = true, [false, true];
    less_signaling_with "less than" "compare_signaling_with" = true, [true, false];
    less_equal_signaling_with "less than or equal to" "compare_signaling_with" = true, [true, true];
}

macro_rules! min_max {
    ($($(#[$doc:meta])* $plain:ident $with:ident = $operation:expr;)*) => {
        /// # Minimum and maximum
        ///
        /// In all of these -0 is below +0. A number that is chosen is returned as it was read: in
        /// its canonical encoding, and as a zero if it is subnormal under denormals-are-zero. It is
        /// not rounded, flushed or saturated. A signaling NaN always raises `INVALID`, and an
        /// unsupported operand gives the default NaN with `INVALID`.
        impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {$(
            $(#[$doc])*
            #[must_use]
            #[inline]
            pub fn $with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
                let (left, right, env) = (self.word(), other.word(), behavior.resolve::<M>());
                Self::from_outcome(Self::ENGINE.min_max(left, right, $operation, env.borrow()))
            }

            in_own_mode!($plain = $with(self, other: Self) -> Self;);
        )*}
    };
}
min_max! {
    /// Returns the lesser operand. Any NaN propagates (14.4:1).
    minimum minimum_with = MinMax::MINIMUM;
    /// Returns the greater operand. Any NaN propagates (14.4:1).
    maximum maximum_with = MinMax::MINIMUM.reversed();
    /// Returns the lesser operand, or the number beside any NaN. Two NaNs propagate (14.4:2).
    minimum_number minimum_number_with = MinMax::MINIMUM_NUMBER;
    /// Returns the greater operand, or the number beside any NaN. Two NaNs propagate (14.4:2).
    maximum_number maximum_number_with = MinMax::MINIMUM_NUMBER.reversed();
    /// Returns the operand of lesser magnitude, or else [`minimum`](Self::minimum) (14.4:3).
    minimum_magnitude minimum_magnitude_with = MinMax::MINIMUM.by_magnitude();
    /// Returns the operand of greater magnitude, or else [`maximum`](Self::maximum) (14.4:3).
    maximum_magnitude maximum_magnitude_with = MinMax::MINIMUM.reversed().by_magnitude();
    /// Returns the operand of lesser magnitude, or else [`minimum_number`](Self::minimum_number)
    /// (14.4:4).
    minimum_magnitude_number minimum_magnitude_number_with = MinMax::MINIMUM_NUMBER.by_magnitude();
    /// Returns the operand of greater magnitude, or else [`maximum_number`](Self::maximum_number)
    /// (14.4:4).
    maximum_magnitude_number maximum_magnitude_number_with = MinMax::MINIMUM_NUMBER.reversed().by_magnitude();
    /// The `minNum` of 2008: the lesser operand, or the number beside a quiet NaN. Otherwise a NaN
    /// propagates (14.4:5).
    min_num min_num_with = MinMax::MIN_NUM;
    /// The `maxNum` of 2008: the greater operand, or the number beside a quiet NaN. Otherwise a NaN
    /// propagates (14.4:5).
    max_num max_num_with = MinMax::MIN_NUM.reversed();
    /// Returns the operand of lesser magnitude, or else [`min_num`](Self::min_num) (14.4:6).
    min_num_magnitude min_num_magnitude_with = MinMax::MIN_NUM.by_magnitude();
    /// Returns the operand of greater magnitude, or else [`max_num`](Self::max_num) (14.4:6).
    max_num_magnitude max_num_magnitude_with = MinMax::MIN_NUM.reversed().by_magnitude();
}

impl<S: Standard<W>, const W: usize, M: Mode> PartialEq for Float<S, W, M> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.equal_quiet_with(*other, M::default()).0
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> PartialOrd for Float<S, W, M> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.compare_quiet(*other)
    }
}
