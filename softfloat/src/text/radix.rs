//! Conversion between binary and decimal values (16:21).
//!
//! Neither direction needs more than the stack. The exponent is within the range of decimal128, so
//! the two numbers that may have to be compared either are equal, with a short power of five
//! between them, or would have to agree to 12,000 bits to be left undecided.

use super::expansion::{Digits, Dyadic};
use super::parse::{beside, estimate};
use super::power::{ERROR, power_of_ten, truncated_product};
use super::{Shortest, floor_log10_pow2};
use crate::binary::Unpacked;
use crate::decimal::Finite;
use crate::word::{HEADROOM, Uint, Word};

/// Returns a value that rounds as a decimal other than zero does, in any format that fits the word.
#[inline]
pub fn to_binary<W: Word>(value: Finite<u128>) -> Unpacked<W> {
    if W::LIMBS == 1 && value.coefficient.limb(1) != 0 {
        return to_binary_within::<u128>(value.resize()).resize();
    }
    to_binary_within(value.resize())
}

#[inline]
fn to_binary_within<W: Word>(value: Finite<W>) -> Unpacked<W> {
    let Finite { negative, exponent, coefficient } = value;
    estimate(W::BITS - HEADROOM, negative, coefficient, exponent, false)
        .unwrap_or_else(|boundary| settle(value.resize(), boundary))
}

#[cold]
fn settle<W: Word>(value: Finite<u128>, boundary: Unpacked<W>) -> Unpacked<W> {
    let decimal = Shortest::of_decimal(value);
    let digits = decimal.ascii_digits().iter().map(|digit| digit - b'0');
    beside(boundary, |exact| exact.locate(decimal.exponent().into(), digits)).unwrap_or(boundary)
}

/// Returns the first `count` digits of a value, or one more, with a sticky bit. They must fit the
/// word with three bits to spare.
#[inline(always)]
pub fn to_decimal<W: Word, U: Uint>(value: Unpacked<U>, count: u32) -> Finite<W> {
    let Unpacked { negative, exponent, significand } = value;
    let scale = floor_log10_pow2(exponent, 0) + 1 - count as i32;
    let leading = Unpacked { negative, exponent, significand: significand.top::<W::Extended>() };
    let below = truncated_product::<W, _>(leading, power_of_ten::<W>(-scale));
    let places = below.exponent as u32 + 1;
    let whole = below.significand.top::<W>() >> (W::BITS - places);
    let estimate = Finite { negative, exponent: scale, coefficient: whole | W::from_u64(1) };
    // The fraction has more than 64 bits, so it is short by less than `ERROR` in the first 64.
    if (below.significand << places).top::<u64>().wrapping_add(ERROR) > ERROR {
        return estimate;
    }
    let limbs = significand.to_limbs();
    let exact = Dyadic { significand: limbs.as_ref(), exponent: exponent + 1 - U::BITS as i32 };
    leading_digits(exact, count)
        .map_or(estimate, |(coefficient, exponent)| estimate.with(coefficient.resize(), exponent))
}

/// Returns the first `count` digits with a sticky bit, and the exponent of the last.
#[cold]
fn leading_digits(value: Dyadic<'_>, count: u32) -> Option<(u128, i32)> {
    let question = |mut digits: Digits<'_>| {
        let whole = (0..count).fold(0, |sum, _| 10 * sum + u128::from(digits.next().unwrap_or(0)));
        (whole | u128::from(digits.next().is_some()), digits.exponent as i32 + 1 - count as i32)
    };
    value.decide(count.into(), question).map(|(answer, _)| answer)
}
