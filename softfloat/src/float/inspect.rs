//! Signs, classes and decoding. Nothing here has flags or depends on a behaviour.

use core::ops::Neg;

use crate::engine::Scalar;
use crate::{Class, Decoded, Float, Mode, Standard};

macro_rules! predicates {
    ($($name:ident = $classes:pat, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[must_use]
        #[inline]
        pub fn $name(self) -> bool {
            matches!(self.classify(), $classes)
        }
    )*};
}

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Returns the largest finite value.
    #[must_use]
    #[inline]
    pub fn largest() -> Self {
        Self::from_word(Self::ENGINE.largest())
    }

    /// Returns the class of the encoding (14.7:7).
    #[must_use]
    #[inline]
    pub fn classify(self) -> Class {
        Self::ENGINE.classify(self.word())
    }

    predicates! {
        is_nan = Class::QuietNan | Class::SignalingNan,
            "Tells whether this is a NaN. An unsupported encoding is not.";
        is_signaling = Class::SignalingNan, "Tells whether this is a signaling NaN.";
        is_infinite = Class::Infinite, "Tells whether this is an infinity.";
        is_finite = Class::Zero | Class::Subnormal | Class::Normal,
            "Tells whether this is zero, subnormal or normal.";
        is_normal = Class::Normal, "Tells whether this is normal.";
        is_subnormal = Class::Subnormal,
            "Tells whether this is subnormal, as an x87 pseudo-denormal is.";
        is_zero = Class::Zero, "Tells whether this is a zero.";
    }

    /// Tells whether this is neither an unsupported encoding nor an x87 pseudo-denormal.
    #[must_use]
    #[inline]
    pub fn is_canonical(self) -> bool {
        Self::ENGINE.is_canonical(self.word())
    }

    /// Tells whether the sign bit is set. The one NaN of a format without -0 counts as positive.
    #[must_use]
    #[inline]
    pub fn is_sign_negative(self) -> bool {
        Self::ENGINE.is_negative(self.word())
    }

    /// Returns the opposite of [`is_sign_negative`](Self::is_sign_negative).
    #[must_use]
    #[inline]
    pub fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }

    /// Clears the sign, as [`copy_sign`](Self::copy_sign) would (14.7:4).
    #[must_use]
    #[inline]
    pub fn abs(self) -> Self {
        Self::from_word(Self::ENGINE.with_sign(self.word(), false))
    }

    /// Gives `self` the sign of `other`, and changes no other bit, even of a signaling NaN
    /// (14.7:4). The zero and the NaN of a format without -0 stay as they are.
    #[must_use]
    #[inline]
    pub fn copy_sign(self, other: Self) -> Self {
        Self::from_word(Self::ENGINE.with_sign(self.word(), other.is_sign_negative()))
    }

    /// Returns what the encoding means (14.7:8). It fails to compile if `N` limbs cannot hold the
    /// precision.
    ///
    /// ```
    /// use binade_softfloat::{Decoded, F16};
    ///
    /// let expected = Decoded::Finite { negative: true, exponent: -8, significand: [1280] };
    /// assert_eq!(F16::from_int(-5).decode::<1>(), expected);
    /// ```
    #[must_use]
    #[inline]
    pub fn decode<const N: usize>(self) -> Decoded<N> {
        const {
            assert!(
                64 * N >= S::RANGE.significand_bits as usize,
                "too few limbs for the significand"
            )
        };
        Self::ENGINE.decode(self.word())
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> Neg for Float<S, W, M> {
    type Output = Self;

    /// Reverses the sign, as [`copy_sign`](Self::copy_sign) would (14.7:4).
    #[inline]
    fn neg(self) -> Self {
        Self::from_word(Self::ENGINE.negate(self.word()))
    }
}
