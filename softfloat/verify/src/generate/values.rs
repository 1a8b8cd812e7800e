//! Single values: awkward significands, at the exponents where things change.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Rounding, Specials};
use rug::integer::Order;
use rug::{Float, Integer};

use super::Generator;
use crate::model::exact::{dyadic, encoded, natural, signed};
use crate::model::layout::Layout;
use crate::model::machine::Machine;

impl Generator {
    pub(crate) fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Returns a number from `-reach` to `reach`.
    pub(crate) fn within(&mut self, reach: i64) -> i64 {
        self.rng.i64(-reach..=reach)
    }

    pub(crate) fn uniform(&mut self, bits: u32) -> Integer {
        let limbs: Vec<u64> = (0..bits.div_ceil(64)).map(|_| self.rng.u64(..)).collect();
        Integer::from_digits(&limbs, Order::Lsf).keep_bits(bits)
    }

    /// Returns `bits` bits that are uniform, or else long runs, which carries and borrows must cross.
    pub(crate) fn pattern(&mut self, bits: u32) -> Integer {
        let mut pattern = Integer::from(-i32::from(self.rng.bool()));
        match self.rng.u32(..8) {
            0 => {}
            1 => pattern ^= self.rng.u32(..8),
            2 => pattern ^= Integer::from(1) << self.rng.u32(..=bits),
            3 | 4 => {
                for _ in 0..self.rng.u32(1..5) {
                    pattern ^= Integer::from(-1) << self.rng.u32(..=bits);
                }
            }
            5 => pattern ^= self.uniform(bits) << self.rng.u32(..=bits),
            _ => pattern = self.uniform(bits),
        }
        pattern.keep_bits(bits)
    }

    /// Returns a value of either sign, of up to `bits` bits, the first of which has this exponent.
    pub(crate) fn value_at(&mut self, exponent: i64, bits: u32) -> Float {
        let significand = self.pattern(bits - 1) | Integer::from(1) << (bits - 1);
        signed(dyadic(&significand, exponent + 1 - i64::from(bits)), self.rng.bool())
    }

    /// Returns an exponent near the ends of the range, among the subnormals, near 0, or anywhere.
    pub(crate) fn exponent(&mut self, layout: Layout) -> i64 {
        let precision = i64::from(layout.precision);
        let exponent = match self.rng.u32(..10) {
            0 => layout.emax - self.rng.i64(0..=1),
            1 => layout.emin + self.within(1),
            2 => layout.emin + self.within(precision + 1),
            3 => layout.emin - precision + self.within(1),
            4 | 5 => self.within(2),
            6 | 7 => self.within(precision + 2),
            _ => self.rng.i64(layout.emin..=layout.emax),
        };
        exponent.clamp(layout.emin - precision - 1, layout.emax)
    }

    /// Returns a point where rounding to `precision` bits changes: a value of the format, a midpoint, or a
    /// quarter point, which decides tininess after rounding.
    pub(crate) fn boundary(&mut self, layout: Layout, precision: u32) -> Float {
        let exponent = self.exponent(layout);
        let lost = (layout.emin - exponent).max(0);
        let bits = i64::from(precision) - lost + self.pick(&[0, 1, 1, 1, 2]);
        self.value_at(exponent, bits.max(1) as u32)
    }

    /// Returns any encoding: mostly a finite value, and otherwise one of the special kinds.
    pub(crate) fn encoding(&mut self, layout: Layout) -> Encoded {
        let (negative, top) = (self.rng.bool(), layout.top_field());
        let stored_bit = Integer::from(layout.specials == Specials::X87) << (layout.precision - 1);
        match self.rng.u32(..24) {
            0 | 1 => layout.join(negative, 0, Integer::new()),
            2 => layout.join(negative, top, stored_bit),
            3 | 4 => layout.join(negative, top, self.pattern(layout.precision - 1) | stored_bit),
            5 => {
                let field = self.pick(&[0, 0, 1, top / 2, top]);
                layout.join(negative, field, self.pattern(layout.trailing_bits()))
            }
            6 => encoded(&self.uniform(layout.width)),
            _ => {
                let exponent = self.exponent(layout);
                let value = self.value_at(exponent, layout.precision);
                Machine::nearby(layout, &value, Rounding::TowardZero).0
            }
        }
    }

    /// Returns a zero, an infinity, a NaN or the like, if a few tries find one.
    pub(crate) fn special(&mut self, layout: Layout) -> Encoded {
        let mut tries = std::iter::repeat_with(|| self.encoding(layout)).take(8);
        tries.find(|bits| !layout.decode(bits).value.is_normal()).unwrap_or_default()
    }

    /// Returns the encoding of a value, cut short, or now and then that of a close neighbour.
    pub(crate) fn near(&mut self, layout: Layout, value: &Float) -> Encoded {
        let (bits, _) = Machine::nearby(layout, value, Rounding::TowardZero);
        let step: i32 = self.pick(&[0, 0, 0, 0, 0, 1, 1, -1, 2]);
        encoded(&(natural(&bits) + step).keep_bits(layout.width))
    }
}
