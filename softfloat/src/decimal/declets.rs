//! Densely packed decimal: three digits in ten bits (16:4).

use super::digits::{power, split_wide};
use crate::word::{Uint, Word};

/// The canonical declet of each number below 1000. A lone digit is its own declet.
static DECLETS: [u16; 1024] = {
    let (mut table, mut number) = ([0; 1024], 0);
    while number < 1000 {
        let (first, second, third) = (number / 100, number / 10 % 10, number % 10);
        // Each digit keeps its last bit in place. These are the three pairs of bits between them.
        let (left, middle, right) = (first >> 1, second >> 1, third >> 1);
        let [left, middle, right] = match (first > 7, second > 7, third > 7) {
            (false, false, false) => [left, middle, right],
            (false, false, true) => [left, middle, 0b100],
            (false, true, false) => [left, right, 0b101],
            (true, false, false) => [right, middle, 0b110],
            (true, true, false) => [right, 0b00, 0b111],
            (true, false, true) => [middle, 0b01, 0b111],
            (false, true, true) => [left, 0b10, 0b111],
            (true, true, true) => [0b00, 0b11, 0b111],
        };
        let last_bits = (first & 1) << 7 | (second & 1) << 4 | third & 1;
        table[number as usize] = left << 8 | middle << 5 | right << 1 | last_bits;
        number += 1;
    }
    table
};

/// The number in each declet, times 1, 1000 and 1,000,000.
static NUMBERS: [[u32; 1024]; 3] = {
    let (mut table, mut index) = ([[0; 1024]; 3], 0);
    while index < 3000 {
        let (place, number) = (index / 1000, index % 1000);
        let (row, declet) = (&mut table[place], DECLETS[number] as usize);
        let value = number as u32 * 1000_u32.pow(place as u32);
        row[declet] = value;
        // The 24 that are not canonical differ from one that is in their first two bits.
        if declet & 0b110_1110 == 0b110_1110 {
            (row[declet | 0x100], row[declet | 0x200], row[declet | 0x300]) = (value, value, value);
        }
        index += 1;
    }
    table
};

/// The first two bits of the exponent and the leading digit, for the five bits after the sign.
pub const LEADS: &[[u8; 2]; 32] = &{
    let (mut table, mut five) = ([[0; 2]; 32], 0);
    while five < 32 {
        table[five as usize] =
            if five < 0b11000 { [five >> 3, five & 7] } else { [five >> 1 & 3, 8 | five & 1] };
        five += 1;
    }
    table
};

/// The inverse of [`LEADS`].
pub const FIVES: &[[u8; 16]; 4] = &{
    let (mut table, mut five) = ([[0; 16]; 4], 0);
    while five < 32 {
        table[LEADS[five][0] as usize][LEADS[five][1] as usize] = five as u8;
        five += 1;
    }
    table
};

/// The digits of the six declets that a limb holds.
const LIMB_DIGITS: u32 = 18;

/// Returns the number in up to five declets and the declet `sixth`.
#[inline(always)]
fn unpack_limb(declets: u64, sixth: u64) -> u64 {
    let number = |place: usize, bits: u64| NUMBERS[place][bits as usize % 1024];
    let low = number(0, declets) + number(1, declets >> 10) + number(2, declets >> 20);
    let high = number(0, declets >> 30) + number(1, declets >> 40) + number(2, sixth);
    u64::from(low) + 1_000_000_000 * u64::from(high)
}

/// Returns all but the first of the six declets of a number, and the number in the first.
#[inline(always)]
fn pack_limb(number: u64) -> (u64, u64) {
    // This is the number over 10^18, in 2^-64ths. It is too large by at most 2, which is less than
    // 10^-18, so each multiplication by 1000 carries out the next three digits.
    const UNIT: u128 = u128::MAX / 10_u128.pow(LIMB_DIGITS);
    let fraction = (u128::from(number) * UNIT).top::<u64>() + 2;
    let first = fraction.full_product(1000);
    let (declets, _) = (0..5).fold((0, first), |(declets, product), _| {
        let product = product.limb(0).full_product(1000);
        (declets << 10 | declet(product.top()), product)
    });
    (declets, first.top())
}

#[inline(always)]
fn declet(number: u64) -> u64 {
    DECLETS[number as usize % 1024].into()
}

/// Returns the number that has a leading `digit` and then `length` bits of declets.
#[inline(always)]
pub fn unpack<W: Word>(digit: u64, declets: W, length: u32) -> W {
    let low = declets.limb(0);
    if W::LIMBS == 1 {
        return W::from_u64(match length {
            50 => unpack_limb(low, digit),
            _ => unpack_limb(low | digit << length, 0),
        });
    }
    let (low, high) = (unpack_limb(low, low >> 50), declets.window(60));
    if high | digit == 0 {
        return W::from_u64(low);
    }
    (unpack_limb(high, digit).full_product(10_u64.pow(LIMB_DIGITS)) + u128::from(low)).resize()
}

/// The inverse of [`unpack`], which gives canonical declets.
#[inline(always)]
pub fn pack<W: Word>(number: W, length: u32) -> (u64, W) {
    if W::LIMBS == 1 {
        let (declets, digit) = pack_limb(number.limb(0));
        return match length {
            50 => (digit, W::from_u64(declets)),
            _ => (declets >> length, W::from_u64(declets) & W::ones(length)),
        };
    }
    let six = |number| {
        let (declets, first) = pack_limb(number);
        W::from_u64(declet(first) << 50 | declets)
    };
    if number.is_below(power(LIMB_DIGITS)) {
        return (0, six(number.limb(0)));
    }
    let (high, low, _) = split_wide::<u64>(number.resize(), LIMB_DIGITS);
    let (declets, digit) = pack_limb(high);
    (digit, W::from_u64(declets) << 60 | six(low))
}
