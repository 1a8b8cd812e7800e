//! The steps of a chain, on the vector unit.

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::steps::{Sealed, Steps, by_shape};
use crate::binary::{Arithmetic, MinMax};
use crate::elementary::for_each_function;
use crate::host::vector::Unit;
use crate::vector::Element;
use crate::vector::lane::{
    Coder, Lane, Real, Step, Unsigned, carried, decode, decode_quickly, is_bare_in, is_native,
    nearest_in,
};
use crate::{BinaryFormat, Env, Mode, Rounding};

/// A value of `T`, whose format has infinities, held in `R`. If it is a NaN, its bits are void.
#[derive(Clone, Copy)]
pub struct Quick<T, R, U> {
    value: R,
    /// A step could not be taken here. In most chains it is a constant, and costs nothing.
    exceptional: bool,
    unit: U,
    format: PhantomData<T>,
}

impl<T: Element, R: Real, U: Into<Unit> + Copy> Quick<T, R, U> {
    const FORMAT: &BinaryFormat = &T::BINARY_FORMAT;
    const ENV: &Env = &<T::Own as Mode>::ENV;
    const IS_BARE: bool = is_bare_in::<R>(Self::FORMAT, Self::ENV);

    #[inline(always)]
    pub fn load(unit: U, encoding: u64) -> Self {
        let value = decode_quickly(Self::FORMAT, encoding, Some(unit.into()));
        Self { value, exceptional: false, unit, format: PhantomData }
    }

    /// Returns the encoding, and whether the engine must compute the lane.
    #[inline(always)]
    pub fn finish(self) -> (u64, bool) {
        (self.encoding(), self.exceptional | self.value.is_nan())
    }

    #[inline(always)]
    fn encoding(self) -> u64 {
        if is_native::<R>(Self::FORMAT) {
            return self.value.bits().into();
        }
        Coder::<R, false>::new(Self::FORMAT, &Env::IEEE).encode(Self::FORMAT, self.value).0
    }

    #[inline(always)]
    fn holding(self, value: R) -> Self {
        Self { value, ..self }
    }

    #[inline(always)]
    fn unless(self, exceptional: bool) -> Self {
        Self { exceptional: self.exceptional | exceptional, ..self }
    }

    #[inline(always)]
    fn step(self, step: Step, second: Self, third: Self) -> Self {
        let (format, unit, operands) =
            (Self::FORMAT, self.unit.into(), [self.value, second.value, third.value]);
        let Lane { value, exceptional, .. } = match Self::IS_BARE {
            true => carried::<R, true>(format, unit, Rounding::TiesToEven, step, operands),
            false => carried::<R, false>(format, unit, Self::ENV.rounding, step, operands),
        };
        let value = if is_native::<R>(format) || !matches!(step, Step::Arithmetic(_)) {
            value
        } else if Self::IS_BARE {
            nearest_in(format, value)
        } else {
            decode(format, Coder::<R, true>::new(format, Self::ENV).encode(format, value).0)
        };
        self.holding(value).unless(exceptional | second.exceptional | third.exceptional)
    }

    #[inline(always)]
    fn arithmetic(self, operation: Arithmetic, other: Self) -> Self {
        self.step(Step::Arithmetic(operation), other, other)
    }

    /// Tells whether the value is a NaN, or is subnormal in a mode that may not read it as it is.
    #[inline(always)]
    fn is_unreadable(self) -> bool {
        self.value.is_nan() | (!Self::IS_BARE & self.value.is_under(R::power(Self::FORMAT.emin)))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Element, R: Real, U: Into<Unit> + Copy> $operator for Quick<T, R, U> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.arithmetic(Arithmetic::$operator, other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<T: Element, R: Real, U: Into<Unit> + Copy> Rem for Quick<T, R, U> {
    type Output = Self;

    #[inline(always)]
    fn rem(self, other: Self) -> Self {
        self.truncated_remainder(other)
    }
}

impl<T: Element, R: Real, U: Into<Unit> + Copy> Neg for Quick<T, R, U> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.holding(-self.value)
    }
}

macro_rules! choices {
    ($($name:ident = $operation:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            self.step(Step::MinMax($operation), other, other)
        }
    )*};
}

/// Defines steps that only the engine takes.
macro_rules! declined {
    (@ $name:ident($($operand:ident: $type:ty),*)) => {
        #[inline(always)]
        fn $name(self $(, _: $type)*) -> Self {
            self.unless(true)
        }
    };
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
        $(by_shape!(declined $shape $plain);)*
    };
}

impl<T, R, U> Sealed for Quick<T, R, U> {}

impl<T: Element, R: Real, U: Into<Unit> + Copy> Steps for Quick<T, R, U> {
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.step(Step::Arithmetic(Arithmetic::MulAdd), factor, addend)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.arithmetic(Arithmetic::Sqrt, self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.holding(self.value.abs())
    }

    #[inline(always)]
    fn copy_sign(self, other: Self) -> Self {
        self.holding(self.value.abs().times_sign(other.value))
            .unless(other.exceptional | other.value.is_nan())
    }

    #[inline(always)]
    fn next_up(self) -> Self {
        let (bits, one) = (R::Bits::of(self.encoding()), R::Bits::ONE);
        let next = if self.value < R::ZERO { bits.minus(one) } else { bits.plus(one) };
        let next: R = decode(Self::FORMAT, if self.value == R::ZERO { one } else { next }.into());
        // An infinity may saturate.
        self.holding(next).unless(self.is_unreadable() | next.reaches(R::INFINITY))
    }

    #[inline(always)]
    fn next_down(self) -> Self {
        -(-self).next_up()
    }

    #[inline(always)]
    fn round_to_integral(self) -> Self {
        self.round_to_integral_by(Self::ENV.rounding)
    }

    #[inline(always)]
    fn round_to_integral_by(self, rounding: Rounding) -> Self {
        self.step(Step::Integral(rounding), self, self)
    }

    #[inline(always)]
    fn scale_b(self, scale: impl Into<i64>) -> Self {
        // A mode that measures takes only factors that are normal in the format.
        let (scale, range) = (scale.into(), if Self::IS_BARE { &R::FORMAT } else { Self::FORMAT });
        let exponent = scale.clamp(range.emin.into(), range.emax.into());
        (self * self.holding(R::power(exponent as i32))).unless(exponent != scale)
    }

    #[inline(always)]
    fn log_b(self) -> Self {
        let size = self.value.abs();
        let field: u64 = (size.bits() >> (R::FORMAT.precision - 1)).into();
        let exponent = field as i32 - R::FORMAT.bias();
        let is_normal = (size >= R::power(Self::FORMAT.emin)) & (size < R::INFINITY);
        let is_exact = exponent.unsigned_abs() <= 1 << Self::FORMAT.precision.min(30);
        self.holding(R::from_i32(exponent)).unless(!is_normal | !is_exact)
    }

    choices! {
        minimum = MinMax::MINIMUM;
        maximum = MinMax::MINIMUM.reversed();
        minimum_number = MinMax::MINIMUM_NUMBER;
        maximum_number = MinMax::MINIMUM_NUMBER.reversed();
        minimum_magnitude = MinMax::MINIMUM.by_magnitude();
        maximum_magnitude = MinMax::MINIMUM.reversed().by_magnitude();
        minimum_magnitude_number = MinMax::MINIMUM_NUMBER.by_magnitude();
        maximum_magnitude_number = MinMax::MINIMUM_NUMBER.reversed().by_magnitude();
        min_num = MinMax::MIN_NUM;
        max_num = MinMax::MIN_NUM.reversed();
        min_num_magnitude = MinMax::MIN_NUM.by_magnitude();
        max_num_magnitude = MinMax::MIN_NUM.reversed().by_magnitude();
    }

    declined!(@ remainder(other: Self));
    declined!(@ truncated_remainder(other: Self));
    for_each_function!(declined);
}
