//! The float operations of 3.12, each a call of the soft-float library at one of the two widths.

use std::cmp::Ordering;

use binade_softfloat::{Behavior, F32, F64, HostFloat, Rounding, ToInt};

use super::Trap;
use crate::code::instruction::FloatOp;
use crate::typed::{BinaryOp, IntTy};

/// `f32` or `f64`, as a holder of bits: the evaluator applies no Rust operator to one.
pub trait Width: HostFloat {
    /// 3.12:48
    const POSITIVE_NAN: u64;

    fn from_word(word: u64) -> Self;
    fn to_word(self) -> u64;
    fn is_nan(self) -> bool;
    /// 3.12:24
    fn negated(self) -> Self;
    /// 3.12:21
    fn sum(self, other: Self, behavior: impl Behavior) -> Self;
    fn difference(self, other: Self, behavior: impl Behavior) -> Self;
    fn product(self, other: Self, behavior: impl Behavior) -> Self;
    fn quotient(self, other: Self, behavior: impl Behavior) -> Self;
    /// 3.12:35
    fn square_root(self, behavior: impl Behavior) -> Self;
    /// 3.12:27
    fn compare(self, other: Self) -> Option<Ordering>;
    /// 3.12:16
    fn of_int(word: u64, ty: IntTy, behavior: impl Behavior) -> Self;
    /// Applies `op` to words. `with` gives the target's behaviour in a rounding direction.
    fn apply<B: Behavior>(
        op: FloatOp,
        left: u64,
        right: u64,
        with: impl Fn(Rounding) -> B,
    ) -> Result<u64, Trap>;
}

macro_rules! width {
    ($host:ty, $soft:ty, $other:ty, $nan:literal) => {
        impl Width for $host {
            const POSITIVE_NAN: u64 = $nan;

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                Self::from_bits(word as _)
            }

            #[inline(always)]
            fn to_word(self) -> u64 {
                self.to_bits().into()
            }

            fn is_nan(self) -> bool {
                <$soft>::from(self).is_nan()
            }

            #[inline(always)]
            fn negated(self) -> Self {
                (-<$soft>::from(self)).into()
            }

            width!(@binary $soft: sum add_with, difference sub_with, product mul_with, quotient div_with);

            #[inline(always)]
            fn square_root(self, behavior: impl Behavior) -> Self {
                <$soft>::from(self).sqrt_with(behavior).0.into()
            }

            #[inline(always)]
            fn compare(self, other: Self) -> Option<Ordering> {
                <$soft>::from(self).compare_quiet(other.into())
            }

            #[inline(always)]
            fn of_int(word: u64, ty: IntTy, behavior: impl Behavior) -> Self {
                match ty {
                    IntTy::U64 => <$soft>::from_int_with(word, behavior).0.into(),
                    _ => <$soft>::from_int_with(word as i64, behavior).0.into(),
                }
            }

            #[inline(never)]
            fn apply<B: Behavior>(op: FloatOp, left: u64, right: u64, with: impl Fn(Rounding) -> B) -> Result<u64, Trap> {
                let [left, right] = [left, right].map(|word| <$soft>::from_bits(word as _));
                let integral = |direction| left.round_to_integral_with(with(direction)).0.to_bits().into();
                Ok(match op {
                    // 3.12:36
                    FloatOp::Floor => integral(Rounding::TowardNegative),
                    FloatOp::Ceil => integral(Rounding::TowardPositive),
                    FloatOp::Trunc => integral(Rounding::TowardZero),
                    FloatOp::Round => integral(Rounding::TiesToAway),
                    // 3.12:32, 3.12:32a
                    FloatOp::TotalCmp => left.total_cmp(right) as i64 as u64,
                    FloatOp::Compare(op) => satisfies(op, left.compare_quiet(right)).into(),
                    // 3.12:25a
                    FloatOp::Remainder => left.truncated_remainder_with(right, with(Rounding::TiesToEven)).0.to_bits().into(),
                    // 3.12:19
                    FloatOp::Cast => left.convert_with::<$other>(with(Rounding::TiesToEven)).0.to_bits().into(),
                    // 3.12:17, 3.12:18
                    FloatOp::ToInt(IntTy::U64) => converted(left.to_int_with::<u64>(with(Rounding::TowardZero)).0, IntTy::U64)?,
                    FloatOp::ToInt(ty) => converted(left.to_int_with::<i64>(with(Rounding::TowardZero)).0, ty)?,
                })
            }
        }
    };
    (@binary $soft:ty: $($name:ident $method:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self, behavior: impl Behavior) -> Self {
            <$soft>::from(self).$method(other.into(), behavior).0.into()
        }
    )*};
}

width!(f32, F32, F64, 0x7FC0_0000);
width!(f64, F64, F32, 0x7FF8_0000_0000_0000);

fn converted(integer: ToInt<impl Into<i128>>, ty: IntTy) -> Result<u64, Trap> {
    match integer {
        ToInt::Value(value) => ty.word(value.into()),
        _ => None,
    }
    .ok_or(Trap::ConversionOverflow)
}

/// Whether the comparison `op` holds of two floats that are so ordered (3.12:27).
pub fn satisfies(op: BinaryOp, ordering: Option<Ordering>) -> bool {
    use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    match ordering {
        Some(Ordering::Less) => matches!(op, Less | LessEqual | NotEqual),
        Some(Ordering::Equal) => matches!(op, Equal | LessEqual | GreaterEqual),
        Some(Ordering::Greater) => matches!(op, Greater | GreaterEqual | NotEqual),
        None => op == NotEqual,
    }
}
