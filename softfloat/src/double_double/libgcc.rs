//! The sum, product and quotient of IBM's `long double`, in the steps of libgcc 12.2 (17:8 to
//! 17:10). The operands are (`a`, `b`) and (`c`, `d`).

use core::hint::cold_path;

use super::steps::{Half, Pair, Unit};
use super::{EMIN, SIGN, power_of_two};

/// Folds a correction into an estimate.
#[inline(always)]
fn corrected<U: Unit>(estimate: Half<U>, correction: Half<U>) -> Pair<U> {
    let high = estimate + correction;
    if !high.is_finite() {
        cold_path();
        return high.alone();
    }
    Pair(high, (estimate - high) + correction)
}

#[inline(always)]
pub fn add<U: Unit>(Pair(a, b): Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    let sum = a + c;
    if !sum.is_finite() {
        cold_path();
        if super::steps::is_nan(sum.bits()) {
            return sum.alone();
        }
        // The low halves may bring the sum back into range.
        let lows = b + d;
        let high = (c + lows) + a;
        if !high.is_finite() {
            return high.alone();
        }
        let (larger, smaller) = if a.abs() > c.abs() { (a, c) } else { (c, a) };
        return Pair(high, ((larger - high) + smaller) + lows);
    }
    let excess = a - sum;
    let error = (((a - (sum + excess)) + (c + excess)) + b) + d;
    // To nearest, a correction by zero changes only -0, and that is the easier branch to predict.
    let zero_matters = !U::IS_PLAIN || sum.bits() == SIGN;
    if zero_matters && error.is_zero() { sum.alone() } else { corrected(sum, error) }
}

#[inline(always)]
pub fn sub<U: Unit>(left: Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    add(left, Pair(c.subtrahend(), d.subtrahend()))
}

#[inline(always)]
pub fn mul<U: Unit>(Pair(a, b): Pair<U>, Pair(c, d): Pair<U>) -> Pair<U> {
    let product = a * c;
    if product.is_zero() || !product.is_finite() {
        cold_path();
        return product.alone();
    }
    corrected(product, a.mul_add(d, c * b) + a.mul_sub(c, product))
}

#[inline(always)]
pub fn div<U: Unit>(Pair(mut a, mut b): Pair<U>, Pair(mut c, mut d): Pair<U>) -> Pair<U> {
    let quotient = a / c;
    if quotient.is_zero() || !quotient.is_finite() {
        cold_path();
        return quotient.alone();
    }
    if a.abs().bits() <= power_of_two(EMIN) {
        // The error of the product below would underflow.
        cold_path();
        let scale = a.unit.half(power_of_two(106));
        (a, b, c, d) = (a * scale, b * scale, c * scale, d * scale);
    }
    let product = c * quotient;
    let rest = ((a - product) - c.mul_sub(quotient, product)) - d.mul_sub(quotient, b);
    corrected(quotient, rest / c)
}
