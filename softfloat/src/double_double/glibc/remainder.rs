//! `fmodl` and `remainderl` (17:12, 17:13).
//!
//! The first moves each pair into a significand of 113 bits. It takes the pair to be canonical, and
//! what it makes of any other follows from its shifts, which are repeated here.

use super::super::steps::{Unit, is_nan};
use super::super::{INFINITY, SIGN, halves, join, power_of_two};
use super::{FRACTION, Long, abs, exponent_field};
use crate::word::{Divisor, LONGEST_STEP};

/// The position of the leading bit of a significand.
const TOP: u32 = 112;

/// The bits of a significand below those of the high half.
const LOW_BITS: u32 = 60;

/// Shifts as PowerPC does, by the low seven bits of the distance.
fn shift_left(limb: u64, distance: i32) -> u64 {
    limb.unbounded_shl(distance as u32 % 128)
}

/// Returns the significand of a finite pair whose high half is not zero, and its biased exponent.
/// Bits of the low half below the last place are dropped.
fn unpack([high, low]: [u64; 2]) -> (u128, i32) {
    let integer = |bits: u64| match exponent_field(bits) {
        0 => (bits & FRACTION) << 1,
        _ => bits & FRACTION | 1 << 52,
    };
    let (mut upper, mut lower, mut field) = (integer(high), low & FRACTION, exponent_field(high));
    if field != 0 {
        lower = match field - exponent_field(low) - 53 {
            gap @ 0.. => (integer(low) << 7).unbounded_shr(gap as u32),
            overlap => shift_left(integer(low) << 7, -overlap),
        };
        if (high ^ low) & SIGN != 0 && lower != 0 {
            (upper, lower) = (upper - 1, (1_u64 << LOW_BITS).wrapping_sub(lower));
            if upper <= FRACTION {
                upper = upper << 1 | lower >> (LOW_BITS - 1);
                (lower, field) = (lower << 1 & ((1 << LOW_BITS) - 1), field - 1);
            }
        }
    }
    normalize(u128::from(upper) << LOW_BITS | u128::from(lower), field)
}

fn normalize(significand: u128, field: i32) -> (u128, i32) {
    let distance = TOP - significand.ilog2();
    (significand << distance, field - distance as i32)
}

/// Returns the pair of the leading 106 bits of a significand.
fn pack(sign: u64, mut significand: u128, mut field: i32) -> [u64; 2] {
    if field < 1 {
        let ([upper, lower], distance) = (halves(significand), 1 - field);
        let shift_right = |limb: u64| limb.unbounded_shr(distance as u32 % 128);
        let lower = shift_right(lower) | shift_left(upper, 64 - distance);
        (significand, field) = (join([shift_right(upper), lower]), 0);
    }
    let mut upper = (significand >> LOW_BITS) as u64;
    let mut lower = (significand >> 7) as u64 & (FRACTION | 1 << 52);
    let (mut low_sign, low_field) = (sign, field - 53);
    if lower | upper & 1 > 1 << 52 {
        (upper, lower, low_sign) = (upper + 1, (1 << 53) - lower, sign ^ SIGN);
        field += (upper >> 53) as i32;
    }
    let high = sign | (field as u64) << 52 | upper & FRACTION;
    if lower == 0 {
        return [high, 0];
    }
    let zeros = lower.leading_zeros() - 11;
    let low = match low_field - zeros as i32 {
        field @ 1.. => (field as u64) << 52 | (lower << zeros) & FRACTION,
        field => (lower << zeros).unbounded_shr((1 - field) as u32),
    };
    [high, low_sign | low]
}

/// Returns the NaN of operands that have no remainder.
fn undefined<'a>(dividend: Long<'a>, divisor: Long<'a>) -> Option<Long<'a>> {
    let high = divisor.0.bits();
    // glibc compares in order to set `errno`, and so signals for a low half that no step reads.
    let _ = divisor == divisor.0.unit.pair(0);
    (high << 1 == 0 || is_nan(high) || !dividend.0.is_finite()).then(|| {
        let product = dividend * divisor;
        product / product
    })
}

/// Returns the halves of the magnitude, with the sign of the high half taken off both.
fn unsigned(value: Long<'_>) -> [u64; 2] {
    halves(value.to_bits()).map(|half| half ^ value.0.bits() & SIGN)
}

pub fn truncated_remainder<'a>(dividend: Long<'a>, divisor: Long<'a>) -> Long<'a> {
    if let Some(nan) = undefined(dividend, divisor) {
        return nan;
    }
    let (unit, sign) = (dividend.0.unit, dividend.0.bits() & SIGN);
    let (left, right, zero) = (unsigned(dividend), unsigned(divisor), unit.half(sign).alone());
    let order = |[high, low]: [u64; 2]| (high, if low & SIGN == 0 { low | SIGN } else { !low });
    if left[0] == right[0] && (left[1] == right[1] || (left[1] | right[1]) << 1 == 0) {
        return zero;
    } else if order(left) < order(right) {
        return dividend;
    }
    let ((significand, field), (modulus, modulus_field)) = (unpack(left), unpack(right));
    // The divisor is the larger only if it has lost its low half and is a power of two. glibc's
    // count of steps then wraps, and they leave nothing.
    let Ok(mut distance) = u32::try_from(field - modulus_field) else { return zero };
    let spare = u128::BITS - 1 - TOP;
    let (mut rest, modulus) = ((significand % modulus) << spare, Divisor::new(modulus << spare));
    while distance > 0 {
        let step = distance.min(LONGEST_STEP);
        (rest, distance) = (modulus.divide(rest, step).1, distance - step);
    }
    if rest == 0 {
        return zero;
    }
    let (significand, field) = normalize(rest >> spare, modulus_field);
    unit.pair(join(pack(sign, significand, field)))
}

pub fn remainder<'a>(dividend: Long<'a>, divisor: Long<'a>) -> Long<'a> {
    if let Some(nan) = undefined(dividend, divisor) {
        return nan;
    }
    let (unit, size) = (dividend.0.unit, divisor.0.bits() & !SIGN);
    let can_double = size < INFINITY - (1 << 52);
    let rest = if can_double { truncated_remainder(dividend, divisor + divisor) } else { dividend };
    let [left, right] = [dividend, divisor].map(|value| match unsigned(value) {
        [high, SIGN] => [high, 0],
        halves => halves,
    });
    if left == right {
        return rest * unit.pair(0);
    }
    let (mut rest, divisor) = (abs(rest), abs(divisor));
    // Half of a small divisor could be inexact, so the rest is doubled instead.
    let half = (size >= power_of_two(-1021)).then(|| divisor * unit.number(0.5).alone());
    let past_half = |rest: Long<'a>| match half {
        Some(half) => rest.partial_cmp(&half),
        None => (rest + rest).partial_cmp(&divisor),
    };
    if past_half(rest).is_some_and(|ordering| ordering.is_gt()) {
        rest = rest - divisor;
        if past_half(rest).is_some_and(|ordering| ordering.is_ge()) {
            rest = rest - divisor;
        }
    }
    if dividend.0.bits() & SIGN == 0 { rest } else { -rest }
}
