//! Operands for arithmetic, worked back from a result that is hard to round.

use rug::{Float, Integer};

use super::Generator;
use crate::model::exact::{dyadic, leading, product, scaled, signed, to_multiple};
use crate::model::layout::Layout;
use binade_softfloat::Rounding::TowardZero;

/// Cuts a value to one that the format has, unless it is too large.
fn cut(layout: Layout, value: &Float) -> Float {
    to_multiple(value, layout.quantum(value, layout.precision), TowardZero).0
}

fn wide(layout: Layout) -> u32 {
    2 * layout.precision + 8
}

impl Generator {
    /// Returns two terms whose sum is a boundary, or that nearly cancel, or whose bits barely overlap.
    pub(super) fn addends(&mut self, layout: Layout, precision: u32) -> [Float; 2] {
        let goal = self.boundary(layout, precision);
        let (exponent, full) = (leading(&goal), i64::from(layout.precision));
        let near = exponent + self.within(1);
        let other = cut(layout, &self.value_at(near, layout.precision));
        let mut pair = match self.rng.u32(..5) {
            0 => [Float::with_val(wide(layout), &goal - &cut(layout, &goal)), goal],
            1 => [Float::with_val(wide(layout), &goal - &other), other],
            2 => {
                let below = near - self.rng.i64(1..=full);
                let change = self.value_at(below, layout.precision);
                [Float::with_val(wide(layout), &change - &other), other]
            }
            3 => {
                let below = near - self.rng.i64(0..=2 * full + 4);
                [self.value_at(below, layout.precision), other]
            }
            _ => [self.value_at(near, layout.precision), other],
        };
        self.rng.shuffle(&mut pair);
        pair
    }

    /// Returns an odd number of `bits` bits.
    fn odd(&mut self, bits: u32) -> Integer {
        self.uniform(bits) | Integer::from(1) << (bits - 1) | 1
    }

    /// Returns a small odd number of either sign, divided by `odd` modulo 2^`bits`.
    fn tiny_residue_over(&mut self, odd: &Integer, bits: u32) -> Integer {
        let inverse = odd.clone().invert(&(Integer::from(1) << bits)).expect("the number is odd");
        (inverse * (self.within(4) | 1)).keep_bits(bits)
    }

    /// Gives an integer a random sign and this leading exponent.
    fn placed(&mut self, integer: &Integer, exponent: i64) -> Float {
        let value = dyadic(integer, exponent + 1 - i64::from(integer.significant_bits()));
        signed(value, self.rng.bool())
    }

    /// Returns two factors whose product is a boundary, or is as near to one as a product can be.
    pub(super) fn factors(&mut self, layout: Layout, precision: u32) -> [Float; 2] {
        let goal = self.boundary(layout, precision);
        let first = leading(&goal) / 2 + self.within(layout.emax.abs() / 2);
        let second = leading(&goal) - first - self.rng.i64(0..=1);
        match self.rng.u32(..4) {
            0 => {
                let bits = self.rng.u32(1..=precision);
                let (short, rest) = (self.odd(bits), self.odd(precision + 1 - bits));
                [self.placed(&short, first), self.placed(&rest, second)]
            }
            1 => {
                let (odd, low) = (self.odd(layout.precision), layout.precision - 1);
                let other = self.tiny_residue_over(&odd, low) | Integer::from(1) << low;
                [self.placed(&odd, first), self.placed(&other, second)]
            }
            2 => [first, second].map(|exponent| self.value_at(exponent, layout.precision)),
            _ => {
                let factor = self.value_at(first, layout.precision);
                [Float::with_val(wide(layout), &goal / &factor), factor]
            }
        }
    }

    /// Returns a dividend and a divisor whose quotient is a boundary, or is as near to one as it can be.
    pub(super) fn ratio(&mut self, layout: Layout, precision: u32) -> [Float; 2] {
        let mut goal = self.boundary(layout, precision);
        let exponent = -leading(&goal) / 2 + self.within(layout.emax.abs() / 2);
        let bits =
            if self.rng.bool() { layout.precision } else { self.rng.u32(1..=layout.precision) };
        let mut divisor = self.value_at(exponent, bits);
        if self.one_in(3) {
            let odd = self.odd(layout.precision);
            let quotient = self.tiny_residue_over(&odd, layout.precision + 1);
            (goal, divisor) = (self.placed(&quotient, leading(&goal)), self.placed(&odd, exponent));
        }
        [Float::with_val(layout.precision, &goal * &divisor), divisor]
    }

    /// Returns a value whose root is a boundary, or is as near to one as a root can be.
    pub(super) fn square(&mut self, layout: Layout, precision: u32) -> Float {
        let (exponent, bits) = (self.exponent(layout) / 2, precision + self.rng.u32(..2));
        let root = match self.rng.u32(..3) {
            0 => self.value_at(exponent, precision.div_ceil(2)),
            1 => self.value_at(exponent, bits),
            _ => {
                // Hensel's lemma: a root of a small residue, modulo a rising power of two.
                let (residue, mut root) = (8 * self.within(200) + 1, Integer::from(1));
                for bit in 3..bits + self.rng.u32(..3) {
                    if (root.clone().square() - residue).get_bit(bit) {
                        root.set_bit(bit - 1, true);
                    }
                }
                self.placed(&(root.keep_bits(bits) | Integer::from(1) << (bits - 1)), exponent)
            }
        };
        Float::with_val(layout.precision, root.square_ref())
    }

    /// Returns factors, and an addend that cancels their product, takes it to a boundary, or overlaps it.
    pub(super) fn fused(&mut self, layout: Layout, precision: u32) -> [Float; 3] {
        let [a, b] = self.factors(layout, precision).map(|factor| cut(layout, &factor));
        let (exact, full) = (product(&a, &b), i64::from(layout.precision));
        let addend = match self.rng.u32(..4) {
            0 => -exact,
            1 => {
                let exponent = leading(&exact) + self.within(2 * full + 4);
                self.value_at(exponent, layout.precision)
            }
            2 => {
                let exponent = leading(&exact) + self.within(2);
                Float::with_val(wide(layout), &self.value_at(exponent, precision + 1) - &exact)
            }
            _ => {
                let goal = Float::with_val(precision + 1, &exact);
                Float::with_val(wide(layout), &goal - &exact)
            }
        };
        [a, b, addend]
    }

    /// Returns a dividend that is a multiple of half the divisor, or is near one.
    pub(super) fn multiple(&mut self, layout: Layout) -> [Float; 2] {
        let (exponent, bits) = (self.exponent(layout), self.rng.u32(1..=layout.precision));
        let divisor = self.value_at(exponent, bits);
        let length = self.rng.u32(1..=layout.precision + 1 - bits);
        let reach = self.pick(&[0, 0, 1, 70, 300]);
        let halves = dyadic(&self.odd(length), self.rng.i64(0..=reach));
        let bits = if self.rng.bool() { 1 } else { layout.precision };
        [scaled(product(&product(&divisor, &halves), &self.value_at(0, bits)), -1), divisor]
    }
}
