//! Densely packed decimal: three digits in ten bits (16:4).

use super::digits::divide_by_power;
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

/// The number in each declet. The 24 that are not canonical differ from one that is in their first
/// two bits.
static NUMBERS: [u16; 1024] = {
    let (mut table, mut number) = ([0; 1024], 0);
    while number < 1000 {
        let declet = DECLETS[number as usize] as usize;
        table[declet] = number;
        if declet & 0b110_1110 == 0b110_1110 {
            (table[declet | 0x100], table[declet | 0x200], table[declet | 0x300]) =
                (number, number, number);
        }
        number += 1;
    }
    table
};

/// The digits of the six declets that a limb holds.
const LIMB_DIGITS: u32 = 18;

#[inline(always)]
fn unpack_limb(declets: u64) -> u64 {
    let number = |index: u32| u64::from(NUMBERS[(declets >> (10 * index)) as usize % 1024]);
    let nine = |low: u32| number(low) + 1000 * number(low + 1) + 1_000_000 * number(low + 2);
    nine(0) + 1_000_000_000 * nine(3)
}

#[inline(always)]
fn pack_limb(number: u64) -> u64 {
    let declet = |number: u64| u64::from(DECLETS[number as usize % 1024]);
    let nine = |number: u64| {
        // For nine digits, each product is the quotient.
        let (millions, thousands) =
            ((number * 1_125_899_907) >> 50, (number * 1_099_511_628) >> 40);
        declet(millions) << 20
            | declet(thousands - 1000 * millions) << 10
            | declet(number - 1000 * thousands)
    };
    nine(number / 1_000_000_000) << 30 | nine(number % 1_000_000_000)
}

/// Returns the number in a row of declets.
#[inline(always)]
pub fn unpack<W: Word>(declets: W) -> W {
    let low = unpack_limb(declets.limb(0));
    if W::LIMBS == 1 {
        return W::from_u64(low);
    }
    let high = unpack_limb(declets.window(60)).full_product(10_u64.pow(LIMB_DIGITS));
    (high + u128::from(low)).resize()
}

/// Returns the canonical declets of a coefficient.
#[inline(always)]
pub fn pack<W: Word>(number: W) -> W {
    if W::LIMBS == 1 {
        return W::from_u64(pack_limb(number.limb(0)));
    }
    let (high, low, _) = divide_by_power::<u64>(number.resize(), LIMB_DIGITS);
    (u128::from(pack_limb(high)) << 60 | u128::from(pack_limb(low))).resize()
}
