//! The first try at `sin` and `cos`.
//!
//! The angle is a + d, for a multiple a of π/512 and a d of at most π/1024, or 2^-8.34. With the
//! *slope* d·cos(a), its sine is sin(a) + slope - sin(a)·(1 - cos(d)) - slope·(1 - sin(d)/d).

use core::hint::cold_path;

use super::{Estimate, SHORT, coefficients, high, magnitude, polynomial};
use crate::binary::Unpacked;
use crate::elementary::tables::inverse_two_pi;
use crate::elementary::tables::quick::{SINE_RESTS, SINES, TWO_PI};
use crate::word::{Limbs, Uint};

/// Returns the fraction of a turn in |x|, at 2^128. It is within 2^-127, or in a short format 2^-97.
/// The bits of 1/2π that give only whole turns are never read.
#[inline(always)]
fn turn<const PRECISION: u32>(x: Unpacked<u64>) -> Option<u128> {
    let position = (x.exponent + 65 - PRECISION as i32) as usize;
    let integer = x.significand >> (64 - PRECISION) << (position % 8);
    let (window, _) = inverse_two_pi(0).get(position / 8..)?.first_chunk::<24>()?.as_chunks();
    let window = Limbs::<3>::from_fn(|index| u64::from_be_bytes(window[2 - index]));
    Some(match PRECISION {
        SHORT => window.top::<u128>().wrapping_mul(integer.into()),
        _ => window.multiply::<_, Limbs<3>>(integer).top(),
    })
}

/// Finds the sine in a short format, unless it is below 2^-22.
///
/// The terms that are left out are under 2^-37.9 of sin(a), which is at most twice the result, and
/// 2^-40.2 of the slope, which is at most the result. The steps lose under 5 units of 2^-62, which
/// is 2^-37.6 of the result. That makes 2^-36.1 in all.
#[inline(always)]
fn short(sin_a: i64, cos_a: i64, d: i64) -> Option<Estimate> {
    let slope = high(cos_a, d) >> 6;
    let sum = sin_a + slope - (high(high(d, d), sin_a + high(slope, i64::MAX / 3 * 2)) >> 13);
    (magnitude(sum) >= 1 << 40).then(|| Estimate::of_fixed(sum < 0, magnitude(sum), 62, 1 << 28))
}

/// Returns 1 - cos(d) at 2^72, within 1.3 units, from d² at 2^76.
#[inline(always)]
fn versine(square: i64) -> i64 {
    high(square, polynomial(square, const { coefficients(12, 60, [2, -24, 720]) }))
}

/// Returns 1 - sin(d)/d likewise, apart from d^6/5040.
#[inline(always)]
fn shortfall(square: i64) -> i64 {
    high(square, polynomial(square, const { coefficients(12, 60, [6, -120]) }))
}

/// Finds the sine or the cosine of an x below 2^-9, which is its own d.
///
/// For the sine the product loses 1 unit, and its factor 1/4. Normalising may double that.
#[inline(always)]
fn of_small(x: Unpacked<u64>, cosine: bool) -> Option<Estimate> {
    let d = (x.significand >> (-7 - x.exponent)) as i64;
    if cosine {
        return long(1 << 62, 0, 0, d);
    }
    let less = high((x.significand >> 1) as i64, shortfall(high(d, d))) >> 7;
    Some(Estimate::of_fixed(x.negative, x.significand - less as u64, 63 - x.exponent, 3))
}

/// Finds the sine at 2^70, unless it is below 2^-10.
///
/// The entry loses 1/2 a unit. The slope has the 1.7 of d, 0.4 from cos(a) and 1 of its own. The
/// two other products lose 1.4 and 1.1, and the terms that are left out are 0.7. With the
/// complement that is under 8 units, which normalising multiplies by at most 8. If it shifts to the
/// right, it loses 1 more.
#[inline(always)]
fn long(sin_a: i64, rest_of_sin_a: i16, cos_a: i64, d: i64) -> Option<Estimate> {
    let (slope, square) = (((i128::from(cos_a) * i128::from(d)) >> 62) as i64, high(d, d));
    let (versine, shortfall) = (versine(square), shortfall(square));
    let change =
        slope + i64::from(rest_of_sin_a) - high(sin_a, versine) - (high(slope, shortfall) >> 8);
    let sum = (i128::from(sin_a) << 8) + i128::from(change);

    let magnitude = ((sum ^ (sum >> 127)) as u128) << 56;
    if magnitude.top::<u64>() < 1 << 52 {
        return None;
    }
    let (significand, zeros) = magnitude.normalized();
    Some(Estimate::new(sum < 0, 1 - zeros as i32, significand.top(), (1 << zeros >> 5) + 2))
}

/// Returns the sine, or the cosine. Below 2^-(`PRECISION`/2 + 1), x²/2 is less than the relative
/// distance between two boundaries.
#[inline(always)]
pub fn sine<const PRECISION: u32>(x: Unpacked<u64>, cosine: bool) -> Option<Estimate> {
    if x.exponent < -(PRECISION as i32 / 2) - 1 {
        cold_path();
        let (below, zeros) = (x.significand - 1).normalized();
        let just_below = Estimate::new(x.negative, x.exponent - zeros as i32, below | 1, 0);
        return Some(if cosine { Estimate::beside_one(true) } else { just_below });
    } else if PRECISION != SHORT && x.exponent < -9 {
        return of_small(x, cosine);
    }
    let turn = turn::<PRECISION>(x)?;
    // A quarter of a turn makes the sine a cosine, and half a turn negates it.
    let quarters = if cosine { 1 } else { 2 * usize::from(x.negative) };
    let index = (((turn >> 117) as usize).div_ceil(2) + 256 * quarters) % 1024;
    let (sin_a, cos_a) = (SINES[index], SINES[(index + 256) % 1024]);
    // d is at 2^70. The product loses 1 unit, and its factors 0.4 and 0.25.
    let d = high((turn >> 54) as i64, TWO_PI);
    match PRECISION {
        SHORT => short(sin_a, cos_a, d),
        _ => long(sin_a, SINE_RESTS[index], cos_a, d),
    }
}
