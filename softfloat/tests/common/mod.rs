//! Seeded operands that favour the edges of a format.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::num::NonZeroU32;

use binade_softfloat::catalogue::{OPTIONS, PRESETS};
use binade_softfloat::{BinaryFormat, Env, Rounding};

/// The bits of any format, to and from eight limbs.
pub trait Raw {
    fn limbs(self) -> [u64; 8];
    fn from_limbs(limbs: [u64; 8]) -> Self;
}

impl<const N: usize> Raw for [u64; N] {
    fn limbs(self) -> [u64; 8] {
        std::array::from_fn(|index| self.get(index).copied().unwrap_or(0))
    }

    fn from_limbs(limbs: [u64; 8]) -> Self {
        std::array::from_fn(|index| limbs[index])
    }
}

macro_rules! primitives {
    ($($type:ty)*) => {$(
        impl Raw for $type {
            fn limbs(self) -> [u64; 8] {
                [u128::from(self) as u64, (u128::from(self) >> 64) as u64].limbs()
            }

            fn from_limbs(limbs: [u64; 8]) -> Self {
                (u128::from(limbs[1]) << 64 | u128::from(limbs[0])) as Self
            }
        }
    )*};
}
primitives!(u8 u16 u32 u64 u128);

/// The SplitMix64 generator.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.next() % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// Returns a preset in any direction, with a few of its fields changed.
    pub fn env(&mut self, format: BinaryFormat) -> Env {
        let mut env = self.pick(&PRESETS).1.with_rounding(self.pick(&Rounding::ALL));
        for _ in 0..self.below(12) {
            self.pick(&OPTIONS).1(&mut env);
        }
        let limit =
            if self.below(5) == 0 { self.below(u64::from(format.precision()) + 2) } else { 0 };
        env.with_precision(NonZeroU32::new(limit as u32))
    }

    /// Returns an encoding whose exponent is often near 0 or an end of the range, and whose
    /// fraction often has long runs, so that ties, cancellation, subnormals and overflow are all
    /// common.
    pub fn encoding(&mut self, format: BinaryFormat) -> [u64; 8] {
        let (top, precision) =
            ((1_u64 << format.exponent_bits()) - 1, u64::from(format.precision()));
        let (bias, spread) = (format.bias() as u64, self.pick(&[1, 3, precision + 3]));
        let field = match self.below(8) {
            0 => self.next(),
            1 => self.below(spread),
            2 => top.wrapping_sub(self.below(spread)),
            3 => bias / 2 + self.below(spread),
            _ => (bias + self.below(2 * spread)).wrapping_sub(spread),
        } & top;
        let position = u64::from(format.width() - 1 - format.exponent_bits());
        let (style, low, high) =
            (self.below(6), self.below(position + 1), self.below(position + 1));
        let mut limbs = [0; 8];
        let mut set =
            |place: u64, bit: bool| limbs[place as usize / 64] |= u64::from(bit) << (place % 64);
        for place in 0..position {
            let bit = match style {
                _ if place == precision - 1 => (field != 0) != (self.below(16) == 0),
                0 => (low..high).contains(&place),
                1 => !(low..high).contains(&place),
                2 => place >= low && self.next() & 1 == 1,
                3 => place == low || place == high,
                _ => self.next() & 1 == 1,
            };
            set(place, bit);
        }
        for place in 0..format.exponent_bits().into() {
            set(position + place, field >> place & 1 == 1);
        }
        set(u64::from(format.width() - 1), self.next() & 1 == 1);
        limbs
    }
}
