//! The two host types in which lanes are computed.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use crate::host::vector::Unit;
use crate::{BinaryFormat, F32, F64};

/// The encoding of a [`Real`].
pub trait Unsigned:
    Copy
    + Ord
    + From<bool>
    + Into<u64>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const ONE: Self;

    /// Returns the low bits of a number.
    fn of(number: u64) -> Self;
    /// Adds, and wraps.
    fn plus(self, other: Self) -> Self;
    /// Subtracts, and wraps.
    fn minus(self, other: Self) -> Self;

    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::ZERO }
    }

    /// Returns every bit or none. A loop holds its settings so: on x86, conditions that met one as
    /// a `bool` would be packed and unpacked.
    #[inline(always)]
    fn mask(condition: bool) -> Self {
        (!Self::ZERO).when(condition)
    }
}

/// `f32` or `f64`.
pub trait Real:
    Copy
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + From<f32>
{
    type Bits: Unsigned;
    const FORMAT: BinaryFormat;
    const SIGN: Self::Bits;
    const ZERO: Self;
    const ONE: Self;
    const INFINITY: Self;

    fn bits(self) -> Self::Bits;
    fn of(bits: Self::Bits) -> Self;
    fn from_i32(integer: i32) -> Self;
    fn to_f32(self) -> f32;
    fn abs(self) -> Self;
    fn is_nan(self) -> bool;
    fn sqrt(self, unit: Unit) -> Self;
    /// Returns `self` × `factor` + `addend`, rounded once, if the unit has a way.
    fn fused(self, factor: Self, addend: Self, unit: Unit) -> Option<Self>;
    /// As [`fused`](Self::fused), for a result that is exact.
    fn residual(self, factor: Self, addend: Self, unit: Unit) -> Option<Self>;

    /// Returns 2^`exponent`, which must be normal.
    #[inline(always)]
    fn power(exponent: i32) -> Self {
        Self::of(
            Self::Bits::of((exponent + Self::FORMAT.bias()) as u64) << (Self::FORMAT.precision - 1),
        )
    }

    #[inline(always)]
    fn sign(self) -> Self::Bits {
        self.bits() & Self::SIGN
    }

    /// Reverses the sign if `other` is negative.
    #[inline(always)]
    fn times_sign(self, other: Self) -> Self {
        Self::of(self.bits() ^ other.sign())
    }

    /// Returns the lesser, or else `other`, as x86 does in one instruction.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// Returns the greater, or else `other`.
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    /// Tells whether the value is a NaN, or lies strictly between zero and `floor` in magnitude.
    #[inline(always)]
    fn is_under(self, floor: Self) -> bool {
        !self.abs().ge(&floor) & (self != Self::ZERO)
    }

    /// Tells whether the value is a NaN, or at least `ceiling` in magnitude.
    #[inline(always)]
    fn reaches(self, ceiling: Self) -> bool {
        !self.abs().lt(&ceiling)
    }

    /// Returns the exact error of `sum`, which is `self` + `other` to nearest, by Knuth's two-sum.
    #[inline(always)]
    fn sum_error(self, other: Self, sum: Self) -> Self {
        let part = sum - self;
        (self - (sum - part)) + (other - part)
    }
}

macro_rules! reals {
    ($($real:ident $bits:ident $soft:ident $sqrt:ident $fused:ident, $rounded:expr, $exact:expr;)*) => {$(
        impl Unsigned for $bits {
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn of(number: u64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }

        impl Real for $real {
            type Bits = $bits;
            const FORMAT: BinaryFormat = $soft::FORMAT;
            const SIGN: $bits = 1 << ($bits::BITS - 1);
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $real::INFINITY;

            #[inline(always)]
            fn bits(self) -> $bits {
                self.to_bits()
            }

            #[inline(always)]
            fn of(bits: $bits) -> Self {
                Self::from_bits(bits)
            }

            #[inline(always)]
            fn from_i32(integer: i32) -> Self {
                integer as Self
            }

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn abs(self) -> Self {
                $real::abs(self)
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                $real::is_nan(self)
            }

            #[inline(always)]
            fn sqrt(self, unit: Unit) -> Self {
                unit.$sqrt(self)
            }

            #[inline(always)]
            fn fused(self, factor: Self, addend: Self, unit: Unit) -> Option<Self> {
                match unit.$fused(self, factor, addend) {
                    None => $rounded(self, factor, addend),
                    result => result,
                }
            }

            #[inline(always)]
            fn residual(self, factor: Self, addend: Self, unit: Unit) -> Option<Self> {
                match unit.$fused(self, factor, addend) {
                    None => $exact(self, factor, addend),
                    result => result,
                }
            }
        }
    )*};
}
reals! {
    f32 u32 F32 sqrt_f32 fused_f32, fused_by_odd, exact_in_f64;
    f64 u64 F64 sqrt_f64 fused_f64, no_way, no_way;
}

/// Binary64 holds the product. The sum is rounded to odd, so that the second rounding is harmless.
#[inline(always)]
fn fused_by_odd(left: f32, right: f32, addend: f32) -> Option<f32> {
    let (product, addend) = (f64::from(left) * f64::from(right), f64::from(addend));
    let sum = product + addend;
    let excess = product.sum_error(addend, sum).times_sign(sum);
    let odd = sum.to_bits().wrapping_sub((excess < 0.0).into()) | u64::from(excess.abs() > 0.0);
    Some(f64::from_bits(odd) as f32)
}

#[inline(always)]
fn exact_in_f64(left: f32, right: f32, addend: f32) -> Option<f32> {
    Some((f64::from(left) * f64::from(right) + f64::from(addend)) as f32)
}

#[inline(always)]
fn no_way(_: f64, _: f64, _: f64) -> Option<f64> {
    None
}
