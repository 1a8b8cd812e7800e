//! The arithmetic of `dd_real`, in the steps that g++ 12.2 makes of QD 2.3.23 (17:16 to 17:22).
//!
//! The compiler exchanges the operands of some sums and products, which decides between two NaNs,
//! and drops the steps of a low half that nothing reads, with their flags. Both are repeated here.
//! The operands are (`a`, `b`) and (`c`, `d`).

use core::cmp::Ordering::{Equal, Greater, Less};
use core::hint::cold_path;

use super::steps::{Emulated, Half, Pair, Unit};
use super::{HALF, INFINITY, SIGN, power_of_two};
use crate::{F64, Flags, Rounding};

/// Returns what QD gives for an argument outside the domain.
#[inline(always)]
fn refusal<U: Unit>(unit: U) -> Pair<U> {
    let nan = unit.half(INFINITY | 1 << 51);
    Pair(nan, nan)
}

/// Pairs the rounded sum of two values with its error, by Dekker's quick two-sum.
#[inline(always)]
fn with_quick_error<U: Unit>(sum: Half<U>, larger: Half<U>, smaller: Half<U>) -> Pair<U> {
    Pair(sum, smaller - (sum - larger))
}

/// Pairs the rounded sum of any two values with its error, by Knuth's two-sum.
#[inline(always)]
fn with_error<U: Unit>(sum: Half<U>, left: Half<U>, right: Half<U>) -> Pair<U> {
    let part = sum - left;
    Pair(sum, (left - (sum - part)) + (right - part))
}

#[inline(always)]
fn quick_two_sum<U: Unit>(larger: Half<U>, smaller: Half<U>) -> Pair<U> {
    with_quick_error(larger + smaller, larger, smaller)
}

#[inline(always)]
fn two_difference<U: Unit>(left: Half<U>, right: Half<U>) -> Pair<U> {
    let difference = left - right;
    let part = difference - left;
    Pair(difference, (left - (difference - part)) - (right + part))
}

/// The C library's `fma` hands its factors to the instruction in the other order.
#[inline(always)]
fn two_product<U: Unit>(left: Half<U>, right: Half<U>) -> Pair<U> {
    let product = left * right;
    Pair(product, right.mul_add(left, -product))
}

/// Adds the exact sums of the high and of the low halves, but for the last renormalization.
#[inline(always)]
fn gather<U: Unit>(highs: Pair<U>, lows: Pair<U>) -> Pair<U> {
    let Pair(sum, error) = quick_two_sum(highs.0, highs.1 + lows.0);
    Pair(sum, lows.1 + error)
}

#[inline(always)]
pub fn add<U: Unit>(Pair(a, b): Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    let Pair(sum, error) = gather(with_error(a + c, a, c), with_error(b + d, b, d));
    quick_two_sum(sum, error)
}

#[inline(always)]
pub fn sub<U: Unit>(Pair(a, b): Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    let Pair(difference, error) = gather(two_difference(a, c), two_difference(b, d));
    quick_two_sum(difference, error)
}

#[inline(always)]
fn high_of_difference<U: Unit>(Pair(a, b): Pair<U>, Pair(c, d): Pair<U>) -> Half<U> {
    let Pair(difference, error) = gather(two_difference(a, c), two_difference(b, d));
    error + difference
}

/// Adds the cross terms of a product to the exact product of the high halves.
#[inline(always)]
fn with_cross_terms<U: Unit>(Pair(product, error): Pair<U>, cross: Half<U>) -> Pair<U> {
    quick_two_sum(product, cross + error)
}

#[inline(always)]
pub fn mul<U: Unit>(Pair(a, b): Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    with_cross_terms(two_product(a, c), a * d + c * b)
}

#[inline(always)]
pub fn div<U: Unit>(dividend: Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    let first = dividend.0 / c;
    let rest = sub(dividend, with_cross_terms(two_product(c, first), d * first));
    let second = rest.0 / c;
    let third = high_of_difference(rest, with_cross_terms(two_product(c, second), d * second)) / c;
    let Pair(high, low) = with_quick_error(second + first, first, second);
    let Pair(sum, error) = with_error(third + high, high, third);
    quick_two_sum(sum, low + error)
}

#[inline(always)]
pub fn sqr<U: Unit>(Pair(a, b): Pair<U>) -> Pair<U> {
    let Pair(square, error) = two_product(a, a);
    let rest = ((a + a) * b + error) + b * b;
    with_quick_error(rest + square, square, rest)
}

/// Corrects the binary64 root once, by the method of Karp and Markstein.
#[inline(always)]
pub fn sqrt<U: Unit>(value: Pair<U>) -> Pair<U> {
    let unit = value.0.unit;
    if let Some(sign @ (Equal | Less)) = value.0.signaling_sign() {
        cold_path();
        return if sign == Equal { unit.pair(0) } else { refusal(unit) };
    }
    let reciprocal = unit.number(1.0) / value.0.sqrt();
    let root = value.0 * reciprocal;
    let correction =
        high_of_difference(value, two_product(root, root)) * (reciprocal * unit.number(0.5));
    with_error(correction + root, root, correction)
}

type Double<'a> = Half<&'a Emulated>;
type Real<'a> = Pair<&'a Emulated>;

#[inline(never)]
fn quotient<'a>(dividend: Real<'a>, divisor: Real<'a>) -> Real<'a> {
    div(dividend, divisor)
}

fn inv(value: Real<'_>) -> Real<'_> {
    quotient(value.0.unit.number(1.0).alone(), value)
}

/// Rounds down, or with `up`, up, as the compiler does without SSE4.1: it truncates by way of an
/// integer, and corrects by a step.
fn floor_or_ceiling(value: Double<'_>, up: bool) -> Double<'_> {
    let unit = value.unit;
    if value.abs().partial_cmp(&unit.half(power_of_two(52))) != Some(Less) {
        return value;
    }
    let (whole, flags) =
        HALF.round_to_integral(value.bits(), &unit.env.with_rounding(Rounding::TowardZero));
    let whole = unit.half(unit.note((if whole << 1 == 0 { 0 } else { whole }, flags)));
    let step = |taken: bool| unit.number(if taken { 1.0 } else { 0.0 });
    let rounded = if up { step(value > whole) + whole } else { whole - step(whole > value) };
    unit.half(rounded.bits() | value.bits() & SIGN)
}

/// Rounds to a whole number, with ties toward +∞.
fn nearest_whole(value: Double<'_>) -> Double<'_> {
    if value == floor_or_ceiling(value, false) {
        return value;
    }
    floor_or_ceiling(value + value.unit.number(0.5), false)
}

/// QD's `drem`.
pub fn remainder<'a>(dividend: Real<'a>, divisor: Real<'a>) -> Real<'a> {
    let (Pair(high, low), Pair(c, d)) = (quotient(dividend, divisor), divisor);
    let (unit, whole) = (high.unit, nearest_whole(high));
    let Pair(a, b) = if whole == high {
        quick_two_sum(whole, nearest_whole(low))
    } else if (whole - high).abs() == unit.number(0.5) && low.signaling_sign() == Some(Less) {
        (whole - unit.number(1.0)).alone()
    } else {
        whole.alone()
    };
    sub(dividend, with_cross_terms(two_product(c, a), a * d + c * b))
}

/// QD's `fmod`.
pub fn truncated_remainder<'a>(dividend: Real<'a>, divisor: Real<'a>) -> Real<'a> {
    let Pair(high, low) = quotient(dividend, divisor);
    let up = !matches!(high.signaling_sign(), Some(Equal | Greater));
    let whole = floor_or_ceiling(high, up);
    let times =
        if whole == high { quick_two_sum(whole, floor_or_ceiling(low, up)) } else { whole.alone() };
    sub(dividend, mul(times, divisor))
}

pub fn npwr(base: Real<'_>, exponent: i32) -> Real<'_> {
    let (unit, mut count) = (base.0.unit, exponent.unsigned_abs());
    let (mut power, mut square) = (unit.number(1.0).alone(), base);
    match count {
        0 if base.0.is_zero() => return refusal(unit),
        1 => (power, count) = (base, 0),
        _ => {}
    }
    while count > 0 {
        if count % 2 == 1 {
            // QD's `*=` adds the cross terms one at a time.
            let Pair(product, error) = two_product(power.0, square.0);
            power = quick_two_sum(product, (power.0 * square.1 + error) + power.1 * square.0);
        }
        count /= 2;
        if count > 0 {
            square = sqr(square);
        }
    }
    if exponent < 0 { inv(power) } else { power }
}

/// Takes one step of Newton's method toward the reciprocal of the root, and inverts that.
pub fn nroot(value: Real<'_>, degree: i32) -> Real<'_> {
    let unit = value.0.unit;
    match degree {
        ..=0 => return refusal(unit),
        _ if degree % 2 == 0 && value.0.signaling_sign() == Some(Less) => return refusal(unit),
        1 => return value,
        2 => return sqrt(value),
        _ if value.0.is_zero() => return unit.pair(0),
        _ => {}
    }
    let negative = value.0.signaling_sign() == Some(Less);
    let size = if negative { -value } else { value };
    let half = |(result, flags): (F64, Flags)| unit.half(unit.note((result.to_bits(), flags)));
    let divisor = half(F64::from_int_with(degree, unit.env));
    let logarithm = half(F64::from_bits(size.0.bits()).log_with(unit.env));
    let seed = half(F64::from_bits((-logarithm / divisor).bits()).exp_with(unit.env)).alone();

    let near_one = mul(size, npwr(seed, degree));
    let Pair(high, error) = two_difference(unit.number(1.0), near_one.0);
    let Pair(c, d) = quick_two_sum(high, error - near_one.1);
    let Pair(a, b) = with_cross_terms(two_product(seed.0, c), d * seed.0 + c * seed.1);

    let first = a / divisor;
    let product = two_product(divisor, first);
    let Pair(rest, error) = two_difference(a, product.0);
    let second = (((error + b) - product.1) + rest) / divisor;
    let reciprocal = add(seed, quick_two_sum(first, second));
    inv(if negative { -reciprocal } else { reciprocal })
}
