//! Powers of ten to a fixed precision, from tables that the compiler works out.

use crate::binary::Unpacked;
use crate::word::{Limbs, Uint, Word};

/// The product of a power of ten and a significand is below the truth by less than this many units.
///
/// It has at most eight factors. Cutting each of them, and each product, loses less than 2 units.
pub(super) const ERROR: u64 = 64;

/// The powers of five below this one are single limbs, so their multiples are exact.
pub(super) const STRIDE: i32 = 27;

/// A lower bound on a power of five: a significand with its top bit set, and the exponent of that
/// bit.
#[derive(Clone, Copy)]
struct Power<const N: usize>([u64; N], i32);

impl<const N: usize> Power<N> {
    const fn new(integer: u64) -> Self {
        let mut limbs = [0; N];
        limbs[N - 1] = integer << integer.leading_zeros();
        Self(limbs, integer.ilog2() as i32)
    }

    const fn reciprocal(integer: u64) -> Self {
        let (mut limbs, mut rest, mut index) = ([0; N], 1_u128 << integer.ilog2(), N);
        while index > 0 {
            index -= 1;
            limbs[index] = ((rest << 64) / integer as u128) as u64;
            rest = (rest << 64) % integer as u128;
        }
        Self(limbs, -1 - integer.ilog2() as i32)
    }

    const fn times(self, other: Self) -> Self {
        // `high` holds the top limbs of the sum of the rows so far, and `below` the next one.
        let (mut high, mut below, mut row) = ([0; N], 0, 0);
        while row < N {
            let (mut carry, mut column) = (0, 0);
            while column < N {
                carry += self.0[column] as u128 * other.0[row] as u128 + high[column] as u128;
                *(if column == 0 { &mut below } else { &mut high[column - 1] }) = carry as u64;
                (carry, column) = (carry >> 64, column + 1);
            }
            (high[N - 1], row) = (carry as u64, row + 1);
        }
        let (carried, mut index) = (high[N - 1] >> 63 == 1, 0);
        while !carried && index < N {
            (high[index], below, index) = (high[index] << 1 | below >> 63, high[index], index + 1);
        }
        Self(high, self.1 + other.1 + carried as i32)
    }
}

/// `RUNGS[negative][place][digit - 1]` is 5^(±`STRIDE` × `digit` × 16^`place`). The lowest limb is
/// never used: it absorbs the error that builds up in making the table.
static RUNGS: [[[Power<11>; 15]; 6]; 2] = {
    const fn ladder(mut base: Power<11>) -> [[Power<11>; 15]; 6] {
        let (mut table, mut power, mut index) = ([[base; 15]; 6], base, 0);
        while index < 15 * 6 {
            table[index / 15][index % 15] = power;
            (power, index) = (power.times(base), index + 1);
            if index % 15 == 0 {
                base = power;
            }
        }
        table
    }
    let stride = 5_u64.pow(STRIDE as u32);
    [ladder(Power::new(stride)), ladder(Power::reciprocal(stride))]
};

static SMALL: [Power<1>; STRIDE as usize] = {
    let (mut table, mut index) = ([Power::new(1); STRIDE as usize], 0);
    while index < table.len() {
        (table[index], index) = (Power::new(5_u64.pow(index as u32)), index + 1);
    }
    table
};

/// The largest decimal exponent that binary64 needs, in magnitude.
const REACH: usize = 345;

/// The significands of 10^-`REACH` to 10^`REACH`: their first two limbs, and the third of each.
static DIRECT: ([[u64; 2]; 2 * REACH + 1], [u64; 2 * REACH + 1]) = {
    let (mut table, mut third, mut index) = ([[0; 2]; 2 * REACH + 1], [0; 2 * REACH + 1], 0);
    let (mut up, mut down) = (Power::<4>::new(1), Power::<4>::new(1));
    let (five, fifth) = (Power::new(5), Power::reciprocal(5));
    while index <= REACH {
        (table[REACH + index], table[REACH - index]) = ([up.0[2], up.0[3]], [down.0[2], down.0[3]]);
        (third[REACH + index], third[REACH - index]) = (up.0[1], down.0[1]);
        (up, down, index) = (up.times(five), down.times(fifth), index + 1);
    }
    (table, third)
};

/// Returns a lower bound on 10^`exponent`, for an exponent below 2^28 in magnitude.
#[inline(always)]
pub(super) fn power_of_ten<W: Word>(exponent: i32) -> Unpacked<W::Extended> {
    let index = (exponent + REACH as i32) as usize;
    match DIRECT.0.get(index) {
        // The factor is log2(10) × 2^19.
        Some(&[second, first]) if W::LIMBS <= 2 => Unpacked {
            negative: false,
            exponent: (exponent * 1_741_647) >> 19,
            significand: Limbs([DIRECT.1[index], second, first]).top(),
        },
        _ => power_from_rungs::<W>(exponent),
    }
}

#[inline(never)]
fn power_from_rungs<W: Word>(exponent: i32) -> Unpacked<W::Extended> {
    let (strides, Power([small], scale)) =
        (exponent.div_euclid(STRIDE), SMALL[exponent.rem_euclid(STRIDE) as usize]);
    let mut power = Unpacked {
        negative: false,
        exponent: exponent + scale,
        significand: small.top::<W::Extended>(),
    };
    let mut digits = strides.unsigned_abs() as usize;
    for rungs in &RUNGS[usize::from(strides < 0)] {
        if let Some(Power(limbs, scale)) = rungs.get((digits % 16).wrapping_sub(1)) {
            let significand = W::Extended::from_slice(&limbs[11 - W::Extended::LIMBS..]);
            power = truncated_product::<W, _>(
                power,
                Unpacked { negative: false, exponent: *scale, significand },
            );
        }
        digits /= 16;
        if digits == 0 {
            break;
        }
    }
    power
}

/// Returns the leading bits of a product, with the sign of `left`.
#[inline(always)]
pub(super) fn truncated_product<W: Word, U: Uint>(
    left: Unpacked<U>,
    right: Unpacked<W::Extended>,
) -> Unpacked<W::Extended> {
    let product: W::ExtendedWide = right.significand.multiply(left.significand);
    let leading = W::Extended::from_fn(|index| product.limb(index + U::LIMBS));
    let carried = leading.has_bit(W::Extended::BITS - 1);
    let doubled = leading << 1 | Uint::from_u64(product.limb(U::LIMBS - 1) >> 63);
    Unpacked {
        negative: left.negative,
        exponent: left.exponent + right.exponent + i32::from(carried),
        significand: Uint::select(carried, leading, doubled),
    }
}
