//! Rounding to integral values, and conversions.

use core::borrow::Borrow;

use crate::engine::Scalar;
use crate::{
    AnyFloat, Behavior, Binary, Exact, Flags, Float, Integer, Mode, Rounding, Standard, ToInt,
};

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Rounds to an integral value in the direction of the behaviour (14.5:1).
    ///
    /// The sign is kept, that of a zero too. A result that differs from the operand raises
    /// `INEXACT`, and `ROUNDED_UP` if it is larger; an instruction that does not report this should
    /// drop them. A limit on precision is ignored. In the few formats whose largest value is not an
    /// integer, an integer beyond it overflows as any result does.
    #[must_use]
    #[inline(always)]
    pub fn round_to_integral_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(
            Self::ENGINE.round_to_integral(self.word(), behavior.resolve::<M>().borrow()),
        )
    }

    /// As [`round_to_integral_with`](Self::round_to_integral_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn round_to_integral(self) -> Self {
        self.round_to_integral_with(M::default()).0
    }

    /// As [`round_to_integral`](Self::round_to_integral), in another direction.
    #[must_use]
    #[inline]
    pub fn round_to_integral_by(self, rounding: Rounding) -> Self {
        self.round_to_integral_with(rounding).0
    }

    /// Converts to any format, the same one included, with one rounding (14.6:1).
    ///
    /// A NaN is made quiet, and keeps its sign and as many leading bits of its payload as fit,
    /// unless the behaviour asks for the default NaN. A NaN into a format that has none gives +0
    /// with `INVALID`. An infinity into a format that has none raises `INVALID`, saturating or not.
    /// A [`Rounding`] changes the mode of the target type.
    ///
    /// ```
    /// use binade_softfloat::{Env, F8E4M3Fn, F32};
    ///
    /// let thousand = F32::from(1000.0);
    /// assert!(thousand.convert::<F8E4M3Fn>().is_nan());
    /// let (clamped, _) = thousand.convert_with::<F8E4M3Fn>(Env::IEEE.with_saturate(true));
    /// assert_eq!(clamped.convert::<F32>(), F32::from(448.0));
    /// ```
    #[must_use]
    #[inline(always)]
    pub fn convert_with<T: AnyFloat>(self, behavior: impl Behavior) -> (T, Flags) {
        T::convert_from(self, behavior.resolve::<T::Mode>().borrow())
    }

    /// As [`convert_with`](Self::convert_with), in the mode of the target type.
    #[must_use]
    #[inline]
    pub fn convert<T: AnyFloat>(self) -> T {
        self.convert_with(T::Mode::default()).0
    }

    /// Rounds to an integer in the direction of the behaviour, and converts that (14.6:2).
    ///
    /// A valid conversion raises `INEXACT` and `ROUNDED_UP` as rounding to an integral value does.
    /// A negative value that rounds to zero is valid for an unsigned type. Any other outcome raises
    /// `INVALID` and neither of those.
    #[must_use]
    #[inline(always)]
    pub fn to_int_with<I: Integer>(self, behavior: impl Behavior) -> (ToInt<I>, Flags) {
        let (outcome, flags) =
            Self::ENGINE.to_int(self.word(), I::FORMAT, behavior.resolve::<M>().borrow());
        (outcome.map(I::from_word), flags)
    }

    /// As [`to_int_with`](Self::to_int_with), in the mode of the type, so by default to nearest.
    #[must_use]
    #[inline]
    pub fn to_int<I: Integer>(self) -> ToInt<I> {
        self.to_int_with(M::default()).0
    }

    /// Converts an integer, with one rounding (14.6:3). Zero gives +0. A limit on precision is
    /// ignored, as FILD ignores it.
    #[must_use]
    #[inline(always)]
    pub fn from_int_with<I: Integer>(integer: I, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::ENGINE.convert_integer(
            integer.to_word(),
            I::FORMAT,
            behavior.resolve::<M>().borrow(),
        ))
    }

    /// As [`from_int_with`](Self::from_int_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn from_int<I: Integer>(integer: I) -> Self {
        Self::from_int_with(integer, M::default()).0
    }

    /// Rounds an exact value to the format, as every operation rounds its result (14.6:4).
    ///
    /// ```
    /// use binade_softfloat::{Env, Exact, F16};
    ///
    /// // 2049 is a tie in binary16, and a sticky bit breaks it.
    /// let tie = Exact { negative: false, exponent: 0, significand: [2049], sticky: false };
    /// assert_eq!(F16::round(tie, Env::IEEE).0, F16::from_int(2048));
    /// assert_eq!(F16::round(Exact { sticky: true, ..tie }, Env::IEEE).0, F16::from_int(2050));
    /// ```
    #[must_use]
    pub fn round<const N: usize>(exact: Exact<N>, behavior: impl Behavior) -> (Self, Flags) {
        let Exact { negative, exponent, significand, sticky } = exact;
        let env = behavior.resolve::<M>();
        Self::from_outcome(Self::ENGINE.round_exact(
            negative,
            &mut { significand },
            exponent.into(),
            sticky,
            env.borrow(),
        ))
    }
}

macro_rules! host_floats {
    ($($host:ident $exponent_bits:literal $width:literal),*) => {$(
        impl From<$host> for Float<Binary<$exponent_bits>, $width> {
            /// Keeps every bit, those of a signaling NaN too.
            #[inline(always)]
            fn from(value: $host) -> Self {
                Self::from_bits(value.to_bits())
            }
        }

        impl<M: Mode> From<Float<Binary<$exponent_bits>, $width, M>> for $host {
            /// Keeps every bit, those of a signaling NaN too.
            #[inline(always)]
            fn from(value: Float<Binary<$exponent_bits>, $width, M>) -> Self {
                Self::from_bits(value.to_bits())
            }
        }
    )*};
}
host_floats!(f32 8 32, f64 11 64);
