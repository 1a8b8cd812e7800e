//! Powers of ten: counting digits, and dividing by a power without a division.

use core::hint::{cold_path, select_unpredictable};

use super::Finite;
use crate::word::{Uint, Word};

/// Every power of ten that fits four limbs. The entries beyond those make any index of seven bits
/// valid, and are never used. Unlike a static, a constant folds in other crates too.
const POWERS: &[[u64; 4]; 128] = &{
    let (mut table, mut index) = ([[1, 0, 0, 0]; 128], 1);
    while index <= 77 {
        let (mut carry, mut limb) = (0, 0);
        while limb < 4 {
            carry += 10 * table[index - 1][limb] as u128;
            (table[index][limb], carry, limb) = (carry as u64, carry >> 64, limb + 1);
        }
        index += 1;
    }
    table
};

/// Returns 10^`exponent`, which must fit.
#[inline(always)]
pub fn power<U: Uint>(exponent: u32) -> U {
    U::from_slice(&POWERS[exponent as usize % 128])
}

/// Counts the leading zeros, taking zero for one.
#[inline(always)]
fn leading_zeros<U: Uint>(value: U) -> u32 {
    let (mut top, mut above) = (value.limb(0) | 1, U::BITS - 64);
    for index in 1..U::LIMBS {
        let occupied = value.limb(index) != 0;
        top = select_unpredictable(occupied, value.limb(index), top);
        above = select_unpredictable(occupied, U::BITS - 64 * (index as u32 + 1), above);
    }
    above + crate::host::leading_zeros(top)
}

/// Returns the length in bits, taking zero for one.
#[inline(always)]
pub fn bit_length<U: Uint>(value: U) -> u32 {
    U::BITS - leading_zeros(value)
}

/// Returns floor(log10(2^`bits`)), for up to 256 bits.
#[inline(always)]
const fn digits_within(bits: u32) -> u32 {
    (bits * 1233) >> 12
}

/// Returns the count of digits, or one less.
#[inline(always)]
pub fn least_digits<U: Uint>(value: U) -> u32 {
    digits_within(bit_length(value))
}

/// For each count of leading zeros in two limbs, [`least_digits`] and that power of ten.
const LENGTHS: &([u8; 128], [[u64; 128]; 2]) = &{
    let (mut counts, mut limbs, mut zeros) = ([0; 128], [[0; 128]; 2], 0);
    while zeros < 128 {
        counts[zeros] = digits_within(128 - zeros as u32) as u8;
        [limbs[0][zeros], limbs[1][zeros], _, _] = POWERS[counts[zeros] as usize];
        zeros += 1;
    }
    (counts, limbs)
};

/// Returns the count of digits, of which zero has none.
#[inline(always)]
pub fn digits<U: Uint>(value: U) -> u32 {
    if U::LIMBS <= 2 {
        let zeros = (128 - U::BITS + leading_zeros(value) % U::BITS) as usize;
        let bound = U::from_fn(|index| LENGTHS.1[index][zeros]);
        return u32::from(LENGTHS.0[zeros]) + u32::from(!value.is_below(bound));
    }
    debug_assert_eq!(U::LIMBS, 4);
    let least = least_digits(value);
    let bound: U = power(least);
    // The compiler keeps the borrow in the flags only within a `u128`.
    let borrow = value.resize::<u128>() < bound.resize();
    least + u32::from(value.top::<u128>() >= bound.top::<u128>() + u128::from(borrow))
}

/// A power of ten that fits two limbs, prepared for division.
#[derive(Clone, Copy)]
struct Reciprocal {
    /// The power, which is between 2^`log` and 2^(`log` + 1).
    divisor: [u64; 2],
    /// 2^(128 + `log`) over the power, rounded down.
    inverse: [u64; 2],
    log: u32,
}

/// The entries from 1 to 38 are used.
const RECIPROCALS: &[Reciprocal; 64] = &{
    let (mut table, mut index) = ([Reciprocal { divisor: [0; 2], inverse: [0; 2], log: 0 }; 64], 1);
    while index <= 38 {
        let divisor = 10_u128.pow(index as u32);
        let (mut inverse, mut rest, mut bit) = (0_u128, 1_u128 << divisor.ilog2(), 0);
        while bit < 128 {
            (inverse, rest, bit) = (2 * inverse + 2 * rest / divisor, 2 * rest % divisor, bit + 1);
        }
        table[index] = Reciprocal {
            divisor: [divisor as u64, (divisor >> 64) as u64],
            inverse: [inverse as u64, (inverse >> 64) as u64],
            log: divisor.ilog2(),
        };
        index += 1;
    }
    table
};

impl Reciprocal {
    /// Returns `value` × 2^`log` over the power, rounded down, and then raised by at most 4.
    #[inline(always)]
    fn scale<W: Word>(&self, value: W) -> W {
        let [low, top] = self.inverse;
        let high = |left: u64, right: u64| left.full_product(right) >> 64;
        let product = match W::LIMBS {
            1 => high(value.top(), top),
            _ => {
                value.top::<u64>().full_product(top)
                    + high(value.top(), low)
                    + high(value.limb(0), top)
            }
        };
        // Each truncation, that of `value` included, has lost less than 1.
        product.resize::<W>().wrapping_add(W::from_u64(2 * W::LIMBS as u64))
    }
}

/// Returns the quotient, the remainder and the divisor of a division by 10^`count`. The count is
/// from 1 to 18 for each limb of the word, and the top four bits of `value` are clear.
#[inline(always)]
pub fn split<W: Word>(value: W, count: u32) -> (W, W, W) {
    let reciprocal = &RECIPROCALS[count as usize % 64];
    let divisor = W::from_slice(&reciprocal.divisor);
    // With four more bits, the excess is below 1 over the divisor, and cannot reach an integer.
    let quotient = reciprocal.scale(value << 4) >> ((reciprocal.log + 4) % W::BITS);
    (quotient, value.wrapping_sub(quotient.multiply(divisor)), divisor)
}

/// As [`split`], for two words. The count is up to 19 for each limb of a word, and the quotient has
/// at most 16 digits, or in two limbs 34.
#[inline(always)]
pub fn split_wide<W: Word>(value: W::Wide, count: u32) -> (W, W, W) {
    let reciprocal = &RECIPROCALS[count as usize % 64];
    let divisor = W::from_slice(&reciprocal.divisor);
    // The quotient is found with the bits that the word has to spare below it. It is never too
    // small, and is 1 too large less than once in 200 times.
    let spare = if W::LIMBS == 1 { 9 } else { 13 };
    let leading = ((value << spare) >> (reciprocal.log % W::BITS)).resize::<W>();
    let quotient = reciprocal.scale(leading) >> spare;
    let remainder = value.resize::<W>().wrapping_sub(quotient.multiply(divisor));
    if !remainder.is_below(divisor) {
        cold_path();
        return (quotient.wrapping_sub(W::from_u64(1)), remainder.wrapping_add(divisor), divisor);
    }
    (quotient, remainder, divisor)
}

/// For 1, 2, 4, 8, 16 and 32 zeros: the inverse of that power of five modulo 2^128, and the largest
/// quotients of one limb and of two by that power of ten.
const STRIPPERS: [(u128, [u128; 2]); 6] = {
    let (mut table, mut index) = ([(0, [0; 2]); 6], 0);
    let mut inverse = 0xCCCC_CCCC_CCCC_CCCC_CCCC_CCCC_CCCC_CCCD_u128;
    while index < table.len() {
        let power = 10_u128.pow(1 << index);
        table[index] = (inverse, [u64::MAX as u128 / power, u128::MAX / power]);
        (inverse, index) = (inverse.wrapping_mul(inverse), index + 1);
    }
    table
};

impl<W: Word> Finite<W> {
    /// Drops trailing zeros, but does not raise the exponent beyond `limit`. The coefficient is not
    /// zero, and fits a format.
    #[inline(always)]
    pub fn raised(mut self, limit: i32) -> Self {
        // Most exact results reach the exponent that they prefer.
        if let count @ 1..=18 = limit - self.exponent
            && let (quotient, remainder, _) = split(self.coefficient, count as u32)
            && remainder.is_zero()
        {
            return self.with(quotient, limit);
        }
        for stage in (0..2 + 2 * W::LIMBS).rev() {
            // Multiplying by the inverse and rotating maps the multiples of the power to their
            // quotients, and so all other numbers to something larger.
            let (count, (inverse, largest)) = (1 << stage, STRIPPERS[stage]);
            let product: W = self.coefficient.multiply(inverse.resize::<W>());
            let quotient = product >> count | product << (W::BITS - count);
            let divides = !largest[W::LIMBS - 1].resize::<W>().is_below(quotient);
            let shorter = self.with(quotient, self.exponent + count as i32);
            self = Self::select(divides & (shorter.exponent <= limit), shorter, self);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers up to `limit` that are next to a power of two or of ten.
    fn edges(limit: u128) -> impl Iterator<Item = u128> + Clone {
        let powers = (0..127).map(|log| 1 << log).chain((0..39).map(|log| 10_u128.pow(log)));
        powers.flat_map(|power| [power - 1, power, power + 1]).filter(move |&edge| edge <= limit)
    }

    #[test]
    fn digits_are_counted_at_every_length() {
        for value in edges(u128::MAX) {
            assert_eq!(digits(value), value.checked_ilog10().map_or(0, |log| log + 1));
        }
        for count in 0..77 {
            let bound: <u128 as Word>::Wide = power(count);
            assert_eq!(digits(bound), count + 1);
            assert_eq!(digits(bound.wrapping_sub(Uint::from_u64(1))), count);
        }
    }

    fn check_splits<W: Word>(precision: u32) {
        for count in 1..=19 * W::LIMBS as u32 {
            let divisor = 10_u128.pow(count);
            for quotient in edges(10_u128.pow(precision) - 1) {
                for rest in [0, 1, divisor / 2, divisor - divisor / 300 - 1, divisor - 1] {
                    let [quotient, rest, divisor] =
                        [quotient, rest, divisor].map(Uint::resize::<W>);
                    let value = quotient.full_product(divisor).wrapping_add(rest.resize());
                    assert_eq!(split_wide::<W>(value, count), (quotient, rest, divisor));
                    if count <= 18 * W::LIMBS as u32 && bit_length(value) <= W::BITS - 4 {
                        assert_eq!(split::<W>(value.resize(), count), (quotient, rest, divisor));
                    }
                }
            }
        }
    }

    #[test]
    fn reciprocals_divide_exactly() {
        check_splits::<u64>(16);
        check_splits::<u128>(34);
    }
}
