//! Significands whose product, quotient or root lies within a hair of a value or a midpoint.
//!
//! Chance never finds these in a wide format. Each is solved for, modulo a power of two.

use fastrand::Rng;
use ruint::aliases::U512;

use super::grid::{power, uniform};
use crate::operations::values::ones;

/// Up to this precision the products fit 512 bits.
pub const WIDEST: u32 = 250;

fn odd(rng: &mut Rng, precision: u32) -> U512 {
    uniform(rng, precision) | power(precision - 1) | U512::ONE
}

/// A small odd number of either sign, in two's complement.
fn residue(rng: &mut Rng) -> U512 {
    let magnitude = U512::from(rng.u8(..8) | 1);
    if rng.bool() { magnitude } else { magnitude.wrapping_neg() }
}

fn inverse(odd: U512) -> U512 {
    odd.inv_ring().expect("an odd number has an inverse")
}

/// Factors whose product has a small residue below its rounding bit.
pub fn product(rng: &mut Rng, precision: u32) -> [U512; 2] {
    let left = odd(rng, precision);
    let low = residue(rng).wrapping_mul(inverse(left)) & ones(precision - 1);
    [left, low | power(precision - 1)]
}

/// A dividend and a divisor: dividend × 2^(p + 1) + residue is a multiple of the divisor.
pub fn quotient(rng: &mut Rng, precision: u32) -> [U512; 2] {
    let (divisor, residue) = (odd(rng, precision), residue(rng));
    let midpoint = residue.wrapping_mul(inverse(divisor)) & ones(precision + 1);
    [midpoint.wrapping_mul(divisor).wrapping_sub(residue) >> (precision as usize + 1), divisor]
}

/// A number that differs by a small residue from the square of a midpoint, and ends in p + 1 zeros.
pub fn square(rng: &mut Rng, precision: u32) -> U512 {
    let residue = (residue(rng) << 3_usize) | U512::ONE;
    // Each of Newton's steps toward 1 / sqrt(residue) takes k right bits to 2k - 2.
    let mut reciprocal = U512::ONE;
    for _ in 0..precision.ilog2() + 2 {
        let error = residue.wrapping_mul(reciprocal).wrapping_mul(reciprocal);
        reciprocal = reciprocal.wrapping_mul(U512::from(3).wrapping_sub(error) >> 1);
    }
    let root = residue.wrapping_mul(reciprocal);
    let root = if rng.bool() { root } else { root.wrapping_neg() };
    let midpoint = root & ones(precision) | power(precision);
    midpoint.wrapping_mul(midpoint).wrapping_sub(residue)
}
