//! The true decimal digits of a binary value.
//!
//! Digits come from a quotient of long integers, one of which holds a power of five. That power may
//! run to millions of bits, so it is first cut short, once downward and once upward. A question
//! that both bounds answer alike is settled; otherwise more limbs are kept, until the power is
//! exact.

use core::cmp::Ordering;

use super::natural::Natural;
use super::{eight_digits, floor_log10_pow2};

/// The limbs of a power of five that are kept on the stack. Every power that binary128 needs fits.
const STACK_LIMBS: usize = 190;

/// Every power that binary64 needs fits this length, and its room is quick to clear.
const SHORT: usize = 13;

/// The lengths that are tried. The last holds every power that binary512 needs.
const LENGTHS: &[usize] = if cfg!(feature = "alloc") {
    &[SHORT, STACK_LIMBS, 800, 3200, 12_000, 46_000]
} else {
    &[SHORT, STACK_LIMBS]
};

/// Room beyond the power, for a significand and a few carries.
const SPARE: usize = 14;

/// The positive value `significand` × 2^`exponent`, with a significand of at most 9 limbs, or
/// within the range of binary64, 34.
#[derive(Clone, Copy)]
pub(crate) struct Dyadic<'a> {
    pub significand: &'a [u64],
    pub exponent: i32,
}

/// The digits of a value, from the first to the last that is not zero.
pub(crate) struct Digits<'a> {
    /// The decimal exponent of the first digit.
    pub exponent: i64,
    /// Over `denominator`, the digits that are still to be worked out, as a fraction.
    numerator: Natural<'a>,
    denominator: Natural<'a>,
    /// The digits in hand, one to a byte, the next in the lowest.
    pending: u128,
    count: u32,
}

impl Iterator for Digits<'_> {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        if self.pending == 0 && self.numerator.limbs().is_empty() {
            return None;
        }
        if self.count == 0 {
            self.refill();
        }
        let digit = self.pending as u8;
        (self.pending, self.count) = (self.pending >> 8, self.count - 1);
        Some(digit)
    }
}

impl Digits<'_> {
    fn refill(&mut self) {
        const HALF: u64 = 100_000_000;
        self.numerator.scale(HALF * HALF, 0);
        let digits = self.numerator.reduce(self.denominator.limbs());
        self.pending = u128::from(eight_digits((digits % HALF) as u32)) << 64
            | u128::from(eight_digits((digits / HALF) as u32));
        self.count = 16;
    }
}

impl Dyadic<'_> {
    /// Returns `k` such that the value lies between 10^(`k` - 2) and 10^`k`.
    pub fn decimal_bound(self) -> i32 {
        let top = self.significand.iter().rposition(|&limb| limb != 0).unwrap_or(0);
        let length = 64 * (top as i32 + 1) - self.significand[top].leading_zeros() as i32;
        floor_log10_pow2(self.exponent + length, 0) + 1
    }

    /// Returns a length in limbs that holds the power of five exactly. log2(5)/64 is below
    /// 37.16/1024.
    fn exact_length(self) -> usize {
        (u64::from(self.decimal_bound().unsigned_abs()) * 3716 / 102_400) as usize + 1
    }

    /// Reads the digits of a lower or, with `upper`, an upper bound that is good to `length` limbs
    /// less 2.
    pub fn with_digits<T>(
        self,
        length: usize,
        upper: bool,
        read: impl FnOnce(Digits<'_>) -> T,
    ) -> T {
        #[cfg(feature = "alloc")]
        if length > STACK_LIMBS {
            return read(self.digits(length, upper, &mut alloc::vec![0; 4 * (length + SPARE)]));
        }
        if self.significand.len() > 9 {
            return read(self.digits(length, upper, &mut [0; 4 * (SHORT + 34 + SPARE)]));
        } else if length <= SHORT {
            return read(self.digits(length, upper, &mut [0; 4 * (SHORT + SPARE)]));
        }
        read(self.digits(
            length,
            upper,
            &mut [0; 4 * (STACK_LIMBS + SPARE)][..4 * (length + SPARE)],
        ))
    }

    fn digits(self, length: usize, upper: bool, room: &mut [u64]) -> Digits<'_> {
        let (first, room) = room.split_at_mut(room.len() / 4);
        let (second, scratch) = room.split_at_mut(first.len());
        let bound = self.decimal_bound();
        let (fives, divides) = (bound.unsigned_abs(), bound > 0);

        // 5^fives is about `power` × 2^(64 × `dropped`).
        // The leading bits of the exponent give a first power that fits a limb.
        let remaining = (u32::BITS - fives.leading_zeros()).saturating_sub(4);
        let (mut power, mut dropped) = (Natural::new(first, &[5_u64.pow(fives >> remaining)]), 0);
        for place in (0..remaining).rev() {
            dropped = 2 * dropped + power.multiply(None, length, upper != divides, scratch) as i64;
            if fives >> place & 1 == 1 {
                power.scale(5, 0);
            }
        }
        let (mut numerator, mut denominator, shift) = if divides {
            (Natural::new(second, self.significand), power, -64 * dropped)
        } else {
            power.multiply(Some(self.significand), usize::MAX, false, scratch);
            (power, Natural::new(second, &[1]), 64 * dropped)
        };
        let shift = shift + i64::from(self.exponent) - i64::from(bound);
        let lowering = (-shift).max(0) as u64;
        let padding = (denominator.bit_length() + lowering).wrapping_neg() % 64;
        numerator.shift_left(shift.max(0) as u64 + padding);
        denominator.shift_left(lowering + padding);

        let mut digits =
            Digits { exponent: i64::from(bound) - 1, numerator, denominator, pending: 0, count: 0 };
        digits.refill();
        while digits.pending as u8 == 0 {
            digits.next();
            digits.exponent -= 1;
        }
        digits
    }

    /// Answers a question about the digits, and returns the length that sufficed, or `None` if the
    /// greatest does not. Two bounds that agree to `digits` digits, less a carry, are the least
    /// tried.
    pub fn decide<T: PartialEq>(
        self,
        digits: u64,
        mut question: impl FnMut(Digits<'_>) -> T,
    ) -> Option<(T, usize)> {
        let exact = self.exact_length();
        for &length in LENGTHS {
            if length >= exact {
                return Some((self.with_digits(exact, false, &mut question), exact));
            } else if length as u64 >= digits / 19 + 4 {
                let answer = self.with_digits(length, false, &mut question);
                if answer == self.with_digits(length, true, &mut question) {
                    return Some((answer, length));
                }
            }
        }
        None
    }

    /// Compares a decimal with this value. Its first and last `digits` are not zero, and the first
    /// has the decimal `exponent`.
    pub fn locate(
        self,
        exponent: i64,
        digits: impl Iterator<Item = u8> + Clone,
    ) -> Option<Ordering> {
        let question =
            |own: Digits<'_>| exponent.cmp(&own.exponent).then_with(|| digits.clone().cmp(own));
        self.decide(0, question).map(|(ordering, _)| ordering)
    }
}
