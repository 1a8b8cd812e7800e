//! The traits of `num-traits` that every format has.

use num_traits::{Bounded, FromPrimitive, Num, NumCast, One, Signed, ToPrimitive, Zero};

use crate::{F32, F64, Float, Mode, ParseError, Rounding, Standard};

impl<S: Standard<W>, const W: usize, M: Mode> Zero for Float<S, W, M> {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        Float::is_zero(*self)
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> One for Float<S, W, M> {
    fn one() -> Self {
        Self::from_int(1)
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> Bounded for Float<S, W, M> {
    fn min_value() -> Self {
        -Self::largest()
    }

    fn max_value() -> Self {
        Self::largest()
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> Num for Float<S, W, M> {
    type FromStrRadixErr = ParseError;

    /// Only a radix of 10 is read.
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, ParseError> {
        if radix == 10 { text.parse() } else { Err(ParseError::Radix) }
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> Signed for Float<S, W, M> {
    fn abs(&self) -> Self {
        Float::abs(*self)
    }

    fn abs_sub(&self, other: &Self) -> Self {
        if self <= other { Self::zero() } else { *self - *other }
    }

    fn signum(&self) -> Self {
        if self.is_nan() { *self } else { Self::one().copy_sign(*self) }
    }

    fn is_positive(&self) -> bool {
        self.is_sign_positive()
    }

    fn is_negative(&self) -> bool {
        self.is_sign_negative()
    }
}

macro_rules! primitives {
    ($($type:ident $to:ident $from:ident),*) => {
        /// A conversion to an integer rounds toward zero, as it does for Rust's own floats.
        impl<S: Standard<W>, const W: usize, M: Mode> ToPrimitive for Float<S, W, M> {
            $(fn $to(&self) -> Option<$type> {
                self.to_int_with(Rounding::TowardZero).0.value()
            })*

            fn to_f32(&self) -> Option<f32> {
                Some(self.convert::<F32>().into())
            }

            fn to_f64(&self) -> Option<f64> {
                Some(self.convert::<F64>().into())
            }
        }

        impl<S: Standard<W>, const W: usize, M: Mode> FromPrimitive for Float<S, W, M> {
            $(fn $from(integer: $type) -> Option<Self> {
                Some(Self::from_int(integer))
            })*

            fn from_f32(value: f32) -> Option<Self> {
                Some(F32::from_bits(value.to_bits()).convert())
            }

            fn from_f64(value: f64) -> Option<Self> {
                Some(F64::from_bits(value.to_bits()).convert())
            }
        }
    };
}
primitives!(i64 to_i64 from_i64, u64 to_u64 from_u64, i128 to_i128 from_i128, u128 to_u128 from_u128);

/// An integer is rounded once. Any other value passes through `f64`.
impl<S: Standard<W>, const W: usize, M: Mode> NumCast for Float<S, W, M> {
    fn from<T: ToPrimitive>(value: T) -> Option<Self> {
        let double = F64::from_bits(value.to_f64()?.to_bits());
        let whole = !double.is_zero() && double.round_to_integral() == double;
        let integer =
            value.to_i128().map(Self::from_int).or_else(|| value.to_u128().map(Self::from_int));
        Some(integer.filter(|_| whole).unwrap_or_else(|| double.convert()))
    }
}
