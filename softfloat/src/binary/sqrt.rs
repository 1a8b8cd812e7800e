//! The square root (§14.1).
//!
//! For a radicand `x` in [1, 4), a table and at most one Newton step give `r`, close to 1/√x. Then
//! `x·r` is the first part of the root, and each further part is `r` times the exact residual. The
//! root is kept within one unit of the truth, on either side, so the sign of the last residual
//! settles it.

use super::Number::{Finite, Zero};
use super::{Engine, Layout, Outcome, Unpacked, from_call};
use crate::Env;
use crate::word::{Uint, Word};

/// On one piece of [1, 4), 2^63/√x is close to `start` - 2^24·t·(`slope` - t·`bend`/2^8), for t in
/// [0, 1).
#[derive(Clone, Copy)]
struct Parabola {
    start: u64,
    slope: u32,
    bend: u32,
}

/// Parabolas through the ends and the middle of 256 equal pieces of [1, 2), and of 256 of [2, 4).
/// Their relative error is below 2^-30.
static INVERSE_ROOTS: [Parabola; 512] = {
    /// Returns 2^58/√x at a point, counted in halves of a piece from 0.
    const fn sample(half: usize, doubled: usize) -> u64 {
        ((1_u128 << 125) / (half << doubled) as u128).isqrt() as u64
    }
    let mut table = [Parabola { start: 0, slope: 0, bend: 0 }; 512];
    let mut index = 0;
    while index < table.len() {
        let (half, doubled) = (512 + 2 * (index % 256), index / 256);
        let (start, middle, end) =
            (sample(half, doubled), sample(half + 1, doubled), sample(half + 2, doubled));
        let bend = 2 * (start + end - 2 * middle);
        table[index] = Parabola {
            start: start << 5,
            slope: ((start - end + bend) >> 19) as u32,
            bend: (bend >> 11) as u32,
        };
        index += 1;
    }
    table
};

#[inline(always)]
fn high_product(left: u64, right: u64) -> u64 {
    left.full_product(right).top()
}

/// Returns `signed` × `inverse` / 2^65.
#[inline(always)]
fn times_inverse(signed: u64, inverse: u64) -> i64 {
    ((i128::from(signed as i64) * i128::from((inverse >> 1) as i64)) >> 64) as i64
}

/// Returns 2^63/√x with a relative error below 2^-(`bits` + 1), for `bits` of 14, 28 or 58.
/// `leading` is the significand of x, and `radicand` is x × 2^62.
#[inline(always)]
fn inverse_root(leading: u64, doubled: bool, radicand: u64, bits: u32) -> u64 {
    let Parabola { start, slope, bend } =
        INVERSE_ROOTS[usize::from(doubled) << 8 | (leading >> 55) as usize & 255];
    let offset = leading >> 31 & 0xFF_FFFF;
    let flattening = if bits > 14 { (u64::from(bend) * offset) >> 32 } else { 0 };
    let inverse = start - (u64::from(slope) - flattening) * offset;
    if bits <= 28 {
        return inverse;
    }
    // A Newton step leaves 1.5 times the square of the error. It takes (x·r² - 1) × 2^64, which is
    // small enough for the high bits to be left out.
    let excess = (high_product(inverse, radicand).full_product(inverse) >> 60) as u64;
    inverse.wrapping_sub(times_inverse(excess, inverse) as u64)
}

/// The leading `length` bits of √x, to within one unit, and the low bits of their square.
#[derive(Clone, Copy)]
struct Root<W> {
    length: u32,
    value: W,
    square: W,
}

impl<W: Word> Root<W> {
    /// Appends `step` bits, at least 2 fewer than there are, and than `inverse` is good for.
    #[inline(always)]
    fn extended(self, step: u32, radicand: W, inverse: u64) -> Self {
        // The residual is below 2^(length + 1) in magnitude, so its high bits can be left out. It
        // is scaled to fill an `i64`.
        let window = |word: W, position: u32| word.top::<W::Extended>().window(position + 3);
        let residual =
            window(radicand, W::BITS - self.length).wrapping_sub(window(self.square, self.length));
        // In new units, the error of `inverse` adds at most 1/8 and the curvature at most 1/4.
        let correction = ((times_inverse(residual, inverse) >> (58 - step)) + 1) >> 1;
        let shifted = self.value << (step % 64);
        let value = shifted.wrapping_add(W::from_i64(correction));
        let square = if W::LIMBS <= 2 {
            value.multiply(value)
        } else {
            let growth = value.wrapping_add(shifted).multiply::<_, W>(correction.unsigned_abs());
            (self.square << (2 * step % 128)).wrapping_add(growth.negate_if(correction < 0))
        };
        Self { length: self.length + step, value, square }
    }
}

impl<W: Word> Unpacked<W> {
    /// Returns `wanted` bits of the root of a positive value, and the radicand in [1, 4).
    #[inline(always)]
    fn root(self, wanted: u32) -> (Root<W>, W) {
        let good = match wanted {
            ..=14 => 14,
            15..=54 => 28,
            _ => 58,
        };
        let doubled = self.exponent & 1 == 1;
        let radicand = W::select(doubled, self.significand, self.significand >> 1);
        let inverse = inverse_root(self.significand.top(), doubled, radicand.top(), good);

        let (length, step) = (wanted.min(good), good - 2);
        let leading = ((high_product(inverse, radicand.top()) >> (61 - length)) + 1) >> 1;
        let mut root =
            Root { length, value: W::from_u64(leading), square: leading.multiply(leading) };
        if wanted > length {
            root = root.extended((wanted - length - 1) % step + 1, radicand, inverse);
        }
        while W::LIMBS > 1 && root.length < wanted {
            root = root.extended(56, radicand, inverse);
        }
        (root, radicand)
    }

    /// Returns the leading `length` bits of the root of a positive value, to within one unit.
    #[inline(always)]
    pub fn rough_sqrt(self, length: u32) -> W {
        self.root(length).0.value
    }

    /// Returns the square root of a positive value of `precision` bits.
    #[inline(always)]
    pub fn sqrt(self, precision: u32) -> Self {
        let wanted = precision + 1;
        let (root, radicand) = self.root(wanted);
        let target = match (2 * wanted).checked_sub(W::BITS) {
            Some(shift) => radicand << shift,
            None => radicand >> (W::BITS - 2 * wanted),
        };
        let residual = target.wrapping_sub(root.square);
        let nudge =
            W::from_i64(residual.top::<u64>() as i64 >> 63 | i64::from(!residual.is_zero()));
        let significand = (root.value << (W::BITS - wanted)).wrapping_add(nudge);
        Self { negative: false, exponent: self.exponent >> 1, significand }
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    pub fn sqrt(self, bits: W, env: &Env) -> Outcome<L> {
        if self.sign_bit(bits) || !self.is_ordinary(bits) {
            return from_call(self.sqrt_any(bits, env));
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
