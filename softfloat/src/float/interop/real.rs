//! `FloatCore` and `Float` of `num-traits`, for the binary formats. That crate has the second only
//! with `std`.

use core::num::FpCategory;

use num_traits::Signed;
use num_traits::float::FloatCore;

use crate::word::Uint;
use crate::{BinaryStandard, Class, Env, Float, Mode, Rounding};

/// Defines methods of a trait by our own, which take precedence over those of the same name.
macro_rules! forward {
    ($($theirs:ident($($operand:ident),*) -> $result:ty = $ours:ident($($argument:expr),*);)*) => {$(
        #[inline]
        fn $theirs(self $(, $operand: Self)*) -> $result {
            self.$ours($($argument),*)
        }
    )*};
}

/// Defines the methods that both traits have.
macro_rules! common_methods {
    () => {
        forward! {
            is_nan() -> bool = is_nan();
            is_infinite() -> bool = is_infinite();
            is_finite() -> bool = is_finite();
            is_normal() -> bool = is_normal();
            is_sign_positive() -> bool = is_sign_positive();
            is_sign_negative() -> bool = is_sign_negative();
            abs() -> Self = abs();
            floor() -> Self = round_to_integral_by(Rounding::TowardNegative);
            ceil() -> Self = round_to_integral_by(Rounding::TowardPositive);
            round() -> Self = round_to_integral_by(Rounding::TiesToAway);
            trunc() -> Self = round_to_integral_by(Rounding::TowardZero);
            min(other) -> Self = minimum_number(other);
            max(other) -> Self = maximum_number(other);
        }

        fn nan() -> Self {
            Self::default().div_with(Self::default(), Env::IEEE).0
        }

        fn infinity() -> Self {
            Self::power_of_two(0).div_with(Self::default(), Env::IEEE).0
        }

        fn neg_infinity() -> Self {
            -<Self as FloatCore>::infinity()
        }

        fn neg_zero() -> Self {
            -Self::default()
        }

        fn min_value() -> Self {
            -Self::largest()
        }

        fn max_value() -> Self {
            Self::largest()
        }

        fn min_positive_value() -> Self {
            Self::power_of_two(Self::EMIN)
        }

        fn epsilon() -> Self {
            Self::power_of_two(1 - Self::PRECISION as i32)
        }

        fn classify(self) -> FpCategory {
            match self.classify() {
                Class::Zero => FpCategory::Zero,
                Class::Subnormal => FpCategory::Subnormal,
                Class::Normal => FpCategory::Normal,
                Class::Infinite => FpCategory::Infinite,
                _ => FpCategory::Nan,
            }
        }

        fn fract(self) -> Self {
            self - self.round_to_integral_by(Rounding::TowardZero)
        }

        fn signum(self) -> Self {
            Signed::signum(&self)
        }

        fn recip(self) -> Self {
            Self::power_of_two(0) / self
        }

        fn powi(self, n: i32) -> Self {
            self.pown(n.into())
        }

        fn to_degrees(self) -> Self {
            self * (Self::from_int(180) / Self::from_int(-1).acos())
        }

        fn to_radians(self) -> Self {
            self * (Self::from_int(-1).acos() / Self::from_int(180))
        }

        fn integer_decode(self) -> (u64, i16, i8) {
            let (significand, exponent) = Self::BINARY.integer_form(self.word());
            let dropped = (<S::Word>::BITS - significand.leading_zeros()).saturating_sub(64);
            let exponent = (exponent + dropped as i32).clamp(i16::MIN.into(), i16::MAX.into());
            let sign = if self.is_sign_negative() { -1 } else { 1 };
            (significand.window(dropped), exponent as i16, sign)
        }
    };
}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    fn power_of_two(exponent: i32) -> Self {
        Self::from_int_with(1, Env::IEEE).0.scale_b_with(exponent, Env::IEEE).0
    }
}

/// A format that lacks an infinity or a NaN has for it what 1/0 or 0/0 gives. `integer_decode`
/// keeps the leading 64 bits of a longer significand, and saturates its exponent.
impl<S: BinaryStandard<W>, const W: usize, M: Mode> FloatCore for Float<S, W, M> {
    common_methods!();
}

/// As [`FloatCore`]. Every function is correctly rounded in the mode of the type, apart from `log`
/// to a base, `to_degrees` and `to_radians`, which round each step.
#[cfg(feature = "std")]
impl<S: BinaryStandard<W>, const W: usize, M: Mode> num_traits::Float for Float<S, W, M> {
    common_methods!();

    forward! {
        mul_add(factor, addend) -> Self = mul_add(factor, addend);
        copysign(sign) -> Self = copy_sign(sign);
        sqrt() -> Self = sqrt();
        cbrt() -> Self = rootn(3);
        hypot(other) -> Self = hypot(other);
        powf(exponent) -> Self = pow(exponent);
        exp() -> Self = exp();
        exp2() -> Self = exp2();
        exp_m1() -> Self = expm1();
        ln() -> Self = log();
        log2() -> Self = log2();
        log10() -> Self = log10();
        ln_1p() -> Self = logp1();
        sin() -> Self = sin();
        cos() -> Self = cos();
        tan() -> Self = tan();
        asin() -> Self = asin();
        acos() -> Self = acos();
        atan() -> Self = atan();
        atan2(other) -> Self = atan2(other);
        sinh() -> Self = sinh();
        cosh() -> Self = cosh();
        tanh() -> Self = tanh();
        asinh() -> Self = asinh();
        acosh() -> Self = acosh();
        atanh() -> Self = atanh();
    }

    fn log(self, base: Self) -> Self {
        self.log() / base.log()
    }

    fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    fn abs_sub(self, other: Self) -> Self {
        Signed::abs_sub(&self, &other)
    }
}
