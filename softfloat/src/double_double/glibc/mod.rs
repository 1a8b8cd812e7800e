//! The functions of IBM's `long double`, in the steps of glibc 2.36 (17:11 to 17:15).
#![expect(clippy::eq_op, reason = "glibc makes a NaN as x / x, and a signed zero as x - x")]

mod fused;
mod remainder;

pub use fused::mul_add;
pub use remainder::{remainder, truncated_remainder};

use core::hint::cold_path;

use super::steps::{Emulated, Half, Pair, Unit, is_nan};
use super::{EMIN, INFINITY, SIGN, join, libgcc, power_of_two};

const FRACTION: u64 = (1 << 52) - 1;

/// `LDBL_MAX`, the largest value of 106 bits.
const LARGEST: u128 = join([INFINITY - 1, power_of_two(970) - 2]);

/// A pair of a function that never runs on the host. Its operators are those of libgcc.
type Long<'a> = Pair<&'a Emulated>;

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl core::ops::$operator for Long<'_> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                libgcc::$method(self, other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

fn exponent_field(bits: u64) -> i32 {
    super::HALF.exponent_field(bits) as i32
}

fn abs(value: Long<'_>) -> Long<'_> {
    let high = value.0.abs();
    Pair(high, if value.0 == high { value.1 } else { -value.1 })
}

/// Multiplies by 2^`scale` by changing the exponent field, whatever that holds.
#[inline(always)]
fn rescale<U: Unit>(half: Half<U>, scale: i32) -> Half<U> {
    let (unit, mut bits) = (half.unit, half.bits());
    let mut field = exponent_field(bits);
    if bits << 1 == 0 {
        return half;
    } else if field == 0 {
        cold_path();
        bits = (half * unit.half(power_of_two(54))).bits();
        field = exponent_field(bits) - 54;
    }
    let with_field = |field: i32| unit.half(bits & (SIGN | FRACTION) | (field as u64) << 52);
    match field + scale {
        field @ 1.. => with_field(field),
        field @ -53.. => with_field(field + 54) * unit.half(power_of_two(-54)),
        _ => unit.half(bits & SIGN),
    }
}

#[inline(always)]
pub fn sqrt<U: Unit>(value: Pair<U>) -> Pair<U> {
    // The limit is a little below the least normal value, so the largest subnormals are misread.
    const LIMIT: u64 = 0x000F_FFFF_0000_0000;
    let (unit, bits) = (value.0.unit, value.0.bits());
    if !(LIMIT + 1..INFINITY).contains(&bits) {
        return sqrt_at_edge(value);
    }
    // An even power of two brings the high half into [1/2, 2).
    let scale = 1022 - (exponent_field(bits) & !1);
    let high = unit.half(bits & (FRACTION | 1 << 52) | power_of_two(-1));
    let reduced = Pair(high, rescale(value.1, scale));
    let mut root = high.sqrt().alone();
    for _ in 0..2 {
        let twice = libgcc::add(libgcc::div(reduced, root), root);
        root = libgcc::mul(twice, unit.number(0.5).alone());
    }
    libgcc::mul(root, unit.half(power_of_two(-scale / 2)).alone())
}

#[cold]
#[inline(never)]
fn sqrt_at_edge<U: Unit>(value: Pair<U>) -> Pair<U> {
    let (unit, zero) = (value.0.unit, value.0.unit.pair(0));
    let power = |exponent| unit.half(power_of_two(exponent)).alone();
    if !value.0.is_finite() {
        libgcc::add(libgcc::mul(value, value), value)
    } else if value == zero {
        value
    } else if value < zero {
        (zero.0 / zero.0).alone()
    } else {
        libgcc::mul(sqrt(libgcc::mul(value, power(512))), power(-256))
    }
}

/// Adds a unit in the 106th place.
pub fn next_up(value: Long<'_>) -> Long<'_> {
    let (unit, high, low) = (value.0.unit, value.0.bits(), value.1.bits());
    let (least, size) = (unit.half(1).alone(), high & !SIGN);
    if is_nan(high) {
        return value + value;
    } else if size == 0 {
        return least;
    } else if value.to_bits() == LARGEST {
        return unit.half(INFINITY).alone();
    } else if high == SIGN | INFINITY {
        return -unit.pair(LARGEST);
    } else if size <= power_of_two(EMIN) {
        let sum = value + least;
        return if sum == unit.pair(0) { unit.half(SIGN).alone() } else { sum };
    }
    // The value, or the next one, may lie in the binade below that of the high half.
    let below = high & FRACTION == 0 && (if low << 1 == 0 { high } else { high ^ low }) & SIGN != 0;
    let exponent = exponent_field(high) - 1023 - i32::from(below);
    let place = if exponent - 105 < -1022 {
        unit.half(power_of_two(exponent)) * unit.half(power_of_two(-105))
    } else {
        unit.half(power_of_two(exponent - 105))
    };
    place.alone() + value
}
