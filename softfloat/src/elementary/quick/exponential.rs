//! The first try at `exp`, `log` and `pow`. They meet in logarithms at 2^73.

use core::hint::cold_path;

use super::{Estimate, SHORT, coefficients, high, magnitude, polynomial};
use crate::binary::Unpacked;
use crate::elementary::ladder::Exact;
use crate::elementary::tables::quick::{LN_2, LN_2_REST, LOG2_E, LOGARITHMS, POWERS, RECIPROCALS};
use crate::word::Uint;

/// The series of (log(1 + z) - z)/z², at 2^55, for a z at 2^73.
const SHORT_LOG: [i64; 2] = coefficients(9, 55, [-2, 3]);
const LONG_LOG: [i64; 5] = coefficients(9, 55, [-2, 3, -4, 5, -6]);
/// That of (e^z - 1 - z)/z², likewise.
const LONG_EXP: [i64; 3] = coefficients(9, 55, [2, 6, 24]);

/// Returns the significand at 2^62, with its sign.
#[inline(always)]
fn signed(value: Unpacked<u64>) -> i64 {
    (value.significand >> 1).negate_if(value.negative) as i64
}

/// Returns z² times a series at 2^73, for a z at 2^73. It is within 2 units: 1 for the last
/// product, and a quarter of the error of the sum.
#[inline(always)]
fn tail<const TERMS: usize>(z: i64, series: [i64; TERMS]) -> i64 {
    high(high(z, z), polynomial(z, series))
}

/// Returns 2^((k + 1/2)/1024) × e^r, for an r at 2^73 that is below 2^-11.52 in magnitude.
///
/// In units of the significand, the entry loses 1/2, the last product 1, and the other steps 1/100.
/// The terms that are left out are r^5/120, which is 0.7 units, or in a short format r³/6, which is
/// 2^26.9. That leaves room there for an error of 2^-43 in r.
#[inline(always)]
fn power<const PRECISION: u32>(k: i64, r: i64) -> Option<Estimate> {
    let (excess, error) = match PRECISION {
        SHORT => (r + (high(r, r) >> 10), 1 << 27),
        _ => (r + tail(r, LONG_EXP), 3),
    };
    let entry = POWERS[k as usize % 1024];
    let significand = entry.wrapping_add_signed(high((entry >> 1) as i64, excess) >> 8);
    // Beside a power of two the sum may leave the binade, and either way that clears its top bit.
    (significand >> 63 == 1).then_some(Estimate::new(false, (k >> 10) as i32, significand, error))
}

/// Returns e^t for a t at 2^73 that is at most 1,024 in magnitude. k comes from a quotient that is
/// within 2^-9.
#[inline(always)]
fn exp_of_fixed<const PRECISION: u32>(t: i128) -> Option<Estimate> {
    let k = ((t >> 50) as i64 * (LOG2_E >> 33)) >> 42;
    // The whole part of t wraps away.
    let r = (t as i64).wrapping_sub(k.wrapping_mul(LN_2)).wrapping_sub(LN_2 / 2);
    power::<PRECISION>(k, if PRECISION == SHORT { r } else { r - ((k * LN_2_REST) >> 32) })
}

/// Below 2^-(`PRECISION` + 2), x moves 1 by less than the distance to a boundary.
#[inline(always)]
pub fn exp<const PRECISION: u32>(x: Unpacked<u64>) -> Option<Estimate> {
    if !(-(PRECISION as i32) - 2..10).contains(&x.exponent) {
        cold_path();
        return Some(match x.exponent {
            ..0 => Estimate::beside_one(x.negative),
            0.. => Estimate::extreme(false, !x.negative),
        });
    } else if PRECISION == SHORT {
        // x·log2(e) is at 2^51, within 3 units. Its last 41 bits give r.
        let binades = high(signed(x), LOG2_E) >> (9 - x.exponent);
        return power::<SHORT>(binades >> 41, high(binades << 23 ^ i64::MIN, LN_2));
    }
    exp_of_fixed::<PRECISION>(i128::from(signed(x)) << 64 >> (53 - x.exponent))
}

/// Returns the index of a reciprocal r, and z = significand × r - 1 at 2^73. That is exact, and
/// below 2^-10.
#[inline(always)]
fn reduced(x: Unpacked<u64>) -> (usize, i64) {
    let index = ((x.significand << 1 >> 54) as usize).div_ceil(2);
    // The 1 of the product wraps away.
    (index, (x.significand >> 11).wrapping_mul(RECIPROCALS[index].into()) as i64)
}

/// Returns log|x| at 2^73, as exponent × log(2) - log(r) + log(1 + z), and a bound on its error.
///
/// The entry loses 1/2 a unit, log(2) 1, and the series 2. The terms that are left out are z^7/7,
/// which is 1.2 units. In a short format they are z^4/4 and the rest of log(2), which are under
/// 2^31 + 2^21 and 2^19.
#[inline(always)]
fn log_in_fixed<const PRECISION: u32>(x: Unpacked<u64>) -> (i128, u64) {
    let ((index, z), exponent) = (reduced(x), i64::from(x.exponent));
    let (rest, error) = if PRECISION == SHORT {
        (i128::from(z + tail(z, SHORT_LOG)), (1 << 31) + (1 << 22))
    } else {
        let series = z + tail(z, LONG_LOG);
        (i128::from(series) + i128::from((exponent * LN_2_REST) >> 22), 5)
    };
    (i128::from(exponent << 10) * i128::from(LN_2) + LOGARITHMS[index] + rest, error)
}

/// Finds the logarithm of an x other than 1 that is 1 + z itself, as z·(1 + z × the series).
///
/// At 2^64 the second factor has 2 units of error from the series, 1 from its product and 2.3 from
/// the terms that are left out. With z in [2^61, 2^62) that is under 1.4 units, and the product
/// loses 1. Normalising multiplies those by 4, or where z is least, 0.7 and 1 by 8.
#[inline(always)]
fn log_beside_one(x: Unpacked<u64>) -> Option<Estimate> {
    let (index, z) = reduced(x);
    if !matches!((x.exponent, index), (0, 0) | (-1, 512)) || z == 0 {
        return None;
    }
    let (size, zeros) = z.unsigned_abs().normalized();
    let change = high((size >> 2) as i64, high(z, polynomial(z, LONG_LOG)));
    Some(Estimate::of_fixed(z < 0, (size >> 2).wrapping_add_signed(change), 71 + zeros as i32, 14))
}

/// As [`log_in_fixed`], in one limb at 2^53, for a result of at least 2^-9.
///
/// The error of the series is 2^11 + 2 units, and the shifts and the complement lose 3. log(2) loses
/// 1 for each binade, but the result grows with those. Normalising multiplies by at most 2^19.
#[inline(always)]
fn short_log(x: Unpacked<u64>) -> Option<Estimate> {
    let (index, z) = reduced(x);
    let whole = i64::from(x.exponent) * (LN_2 >> 10) + (LOGARITHMS[index] >> 20) as i64;
    let sum = whole + ((z + tail(z, SHORT_LOG)) >> 20);
    if magnitude(sum) < 1 << 44 {
        cold_path();
        return log_beside_one(x);
    }
    Some(Estimate::of_fixed(sum < 0, magnitude(sum), 53, (1 << 30) + (1 << 23)))
}

/// For a result of at least 2^-9, the shift at least halves the error and the unit that the
/// complement loses, and then loses one itself.
#[inline(always)]
pub fn log<const PRECISION: u32>(x: Unpacked<u64>) -> Option<Estimate> {
    if x.negative {
        return None;
    } else if PRECISION == SHORT {
        return short_log(x);
    }
    let (sum, error) = log_in_fixed::<PRECISION>(x);
    let [low, head] = ((sum ^ (sum >> 127)) as u128).to_limbs();
    if head == 0 {
        cold_path();
        return log_beside_one(x);
    }
    let zeros = crate::host::leading_zeros(head);
    let significand = head << zeros | low >> (64 - zeros);
    Some(Estimate::new(sum < 0, 54 - zeros as i32, significand, error.div_ceil(2) + 1))
}

/// The error of the logarithm is multiplied by y, which is below 2^14, and then by a significand
/// below 2. That is at most 160 units, or in a short format 2^36.1. The product loses 1/100 more.
#[inline(always)]
pub fn pow<const PRECISION: u32>(x: Unpacked<u64>, y: Unpacked<u64>) -> Option<Estimate> {
    let halves = if x.negative { y.halves()? } else { 0 };
    if halves % 2 == 1 || !(-80..14).contains(&y.exponent) {
        return None;
    }
    // The logarithm is below 2^9.5. It is taken at 2^117, and the product is at 2^115.
    let (logarithm, error) = log_in_fixed::<PRECISION>(x);
    let ([low, head], factor) = (((logarithm << 44) as u128).to_limbs(), signed(y));
    let product = i128::from(head as i64) * i128::from(factor);
    let t = (product + 2 * i128::from(high((low >> 1) as i64, factor))) >> (42 - y.exponent);
    if !(-1..=0).contains(&(t >> 83)) {
        cold_path();
        return Some(Estimate::extreme(halves == 2, t > 0));
    }
    let Estimate { value, error: own } = exp_of_fixed::<PRECISION>(t)?;
    let error = own + (error << (y.exponent + 1).max(0) >> 9) + 1;
    Some(Estimate::new(halves == 2, value.exponent, value.significand, error))
}
