//! The square root (§14.1).
//!
//! For a radicand `x` in [1, 4), a table and up to two Newton steps give `r`, close to 1/√x. Then `x·r`
//! is the first part of the root, and each further part is `r` times the exact residual. The root is
//! kept within one unit of the truth, on either side, so the sign of the last residual settles it.

use super::Number::{Finite, Zero};
use super::{Engine, Layout, Outcome, Unpacked};
use crate::Env;
use crate::word::{Uint, Word};

/// 2^31/√x at 128 even steps through [1, 2), 128 through [2, 4), and at 4.
static INVERSE_ROOTS: [u32; 257] = {
    let mut table = [0; 257];
    let mut index = 0;
    while index < table.len() {
        let x_times_128 = if index < 128 { 128 + index } else { 2 * index };
        table[index] = ((1_u128 << 69) / x_times_128 as u128).isqrt() as u32;
        index += 1;
    }
    table
};

#[inline(always)]
fn high_product(left: u64, right: u64) -> u64 {
    left.full_product(right).top()
}

/// Returns 2^63/√x with a relative error below 2^-(`bits` + 1), for `bits` of 14, 28 or 58.
/// `leading` is the significand of x, and `radicand` is x × 2^62.
#[inline(always)]
fn inverse_root(leading: u64, doubled: bool, radicand: u64, bits: u32) -> u64 {
    let index = usize::from(doubled) << 7 | (leading >> 56) as usize & 127;
    let (start, end) = (u64::from(INVERSE_ROOTS[index]), u64::from(INVERSE_ROOTS[index + 1]));
    // The chord is off by less than 2^-17. A Newton step takes an error e to 1.5·e² + 2^-60.
    let mut inverse = (start << 32) - (start - end) * (leading >> 24 & 0xFFFF_FFFF);
    for _ in 0..u32::from(bits > 14) + u32::from(bits > 28) {
        // (1 - x·r²) × 2^64, which is small enough for the high bits to be left out.
        let excess =
            ((high_product(inverse, radicand).full_product(inverse) >> 60) as i64).wrapping_neg();
        inverse = inverse.wrapping_add_signed(
            ((i128::from(excess) * i128::from((inverse >> 1) as i64)) >> 64) as i64,
        );
    }
    inverse
}

impl<W: Word> Unpacked<W> {
    /// Returns the square root of a positive value of `precision` bits.
    #[inline(always)]
    fn sqrt(self, precision: u32) -> Self {
        let wanted = precision + 1;
        let first = if wanted <= 26 {
            14
        } else if wanted <= 54 {
            28
        } else {
            58
        };
        let doubled = self.exponent & 1 == 1;
        let radicand = W::select(doubled, self.significand, self.significand >> 1);
        let inverse = inverse_root(self.significand.top(), doubled, radicand.top(), first);

        // `root` has `length` bits, and `residual` is x·4^(length - 1), rounded down, less its square.
        // Only the low bits of the residual are computed, since it is below 2^(length + 1) in magnitude.
        let scaled = |length: u32| match (2 * length).checked_sub(W::BITS) {
            Some(shift) => radicand << shift,
            None => radicand >> (W::BITS - 2 * length),
        };
        let mut length = first.min(wanted);
        let leading = ((high_product(inverse, radicand.top()) >> (61 - length)) + 1) >> 1;
        let mut root = W::from_u64(leading);
        let mut square: W = leading.multiply(leading);
        while length < wanted {
            let step = (first - 2).min(wanted - length);
            // The residual is taken with the next bits of x, scaled to fill an `i64`.
            let residual = if length <= 60 {
                let extra = 61 - length;
                let x: u128 = radicand.top();
                ((x >> (128 - 2 * length - extra)) as u64).wrapping_sub(square.limb(0) << extra)
            } else {
                scaled(length).wrapping_sub(square).window(length - 61)
            };
            // In new units, the error of `inverse` adds less than 1/8 and the curvature at most 1/4.
            let correction =
                ((i128::from(residual as i64) * i128::from((inverse >> 1) as i64)) >> 64) as i64;
            let correction = ((correction >> (58 - step)) + 1) >> 1;
            root = (root << step)
                .wrapping_add(W::from_u64(correction.unsigned_abs()).negate_if(correction < 0));
            square = root.multiply(root);
            length += step;
        }
        let residual = scaled(wanted).wrapping_sub(square);
        let nudge = W::from_bool(!residual.is_zero()).negate_if(residual.has_bit(W::BITS - 1));
        Self {
            negative: false,
            exponent: self.exponent >> 1,
            significand: (root << (W::BITS - wanted)).wrapping_add(nudge),
        }
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    pub fn sqrt(self, bits: W, env: &Env) -> Outcome<L> {
        if self.sign_bit(bits) || !self.is_ordinary(bits) {
            return self.sqrt_any(bits, env);
        }
        self.round(self.unpack_normal(bits).sqrt(self.precision()), env)
    }

    #[cold]
    #[inline(never)]
    fn sqrt_any(self, bits: W, env: &Env) -> Outcome<L> {
        self.on_numbers([bits], env, |[number]| match number {
            Zero(_) => self.deliver(number, env),
            _ if number.is_negative() => self.invalid(env),
            Finite(value) => self.round(value.sqrt(self.precision()), env),
            _ => self.deliver(number, env),
        })
    }
}
