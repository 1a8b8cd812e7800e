//! Arithmetic, remainders and the augmented operations (14.1, 14.2, 14.8).
//!
//! MPFR follows IEEE 754 for zeros and infinities, and gives a NaN where an operation is invalid.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Class, Flags, FusedNanOrder, InvalidProduct, Rounding};
use rug::float::Round;
use rug::{Float, Integer};

use super::exact::{product, signed};
use super::machine::Machine;

/// Turns two operands into the terms whose sum is the result.
pub(super) type Terms = fn(Float, Float) -> Vec<Float>;

pub(super) const SUM: Terms = |a, b| vec![a, b];
pub(super) const DIFFERENCE: Terms = |a, b| vec![a, -b];
pub(super) const PRODUCT: Terms = |a, b| vec![product(&a, &b)];

impl Machine {
    pub(super) fn combine(&mut self, operands: [&Encoded; 2], terms: Terms) -> Encoded {
        self.compute(operands, |machine, [a, b]| machine.total(&terms(a, b)))
    }

    pub(super) fn div(&mut self, operands: [&Encoded; 2]) -> Encoded {
        self.compute(operands, |machine, [a, b]| {
            if a.is_normal() && b.is_zero() {
                machine.flags |= Flags::DIVIDE_BY_ZERO;
            }
            machine.exactly(&a / &b)
        })
    }

    pub(super) fn mul_add(&mut self, operands: [&Encoded; 3]) -> Encoded {
        let [a, b, c] = operands.map(|bits| self.read(bits));
        let product = product(&a.value, &b.value);
        let invalid_product = product.is_nan() && !a.value.is_nan() && !b.value.is_nan();
        if invalid_product && c.class == Class::QuietNan {
            match self.env.nan.invalid_product {
                InvalidProduct::Propagate => {}
                InvalidProduct::PropagateAndSignal => self.flags |= Flags::INVALID,
                InvalidProduct::DefaultNan => return self.invalid(),
            }
        }
        let order = match self.env.nan.fused_order {
            FusedNanOrder::AddendLast => [&a, &b, &c],
            FusedNanOrder::AddendFirst => [&c, &a, &b],
            FusedNanOrder::AddendSecond => [&a, &c, &b],
        };
        self.propagate(&order).unwrap_or_else(|| {
            let sum = self.total(&[product, c.value]);
            self.deliver(&sum)
        })
    }

    /// Returns the remainder, and the low 64 bits of the magnitude of the quotient.
    pub(super) fn remainder(&mut self, operands: [&Encoded; 2], nearest: bool) -> (Encoded, u64) {
        self.env.precision = None;
        let mut quotient = Integer::new();
        let remainder = self.compute(operands, |machine, [x, y]| {
            if !x.is_normal() || !y.is_normal() {
                return machine.exactly(&x % &y);
            }
            // Taking away a multiple of 2^64 y changes neither the remainder nor those bits.
            let (negative, y) = (x.is_sign_negative(), y.abs());
            let reduced = machine.exactly(&x.abs() % &(y.clone() << 64_u32));
            let ratio = Float::with_val_round(64, &reduced / &y, Round::Zero).0;
            quotient = ratio.trunc().to_integer().expect("the ratio is below 2^64");
            let mut rest = machine.exactly(&reduced % &y);
            let half = y.clone() >> 1_u32;
            machine.difficulty.tie = rest == half;
            if nearest && (rest > half || rest == half && quotient.is_odd()) {
                rest = machine.exactly(&rest - &y);
                quotient += 1;
            }
            signed(rest, negative)
        });
        (remainder, quotient.to_u64_wrapping())
    }

    /// Returns the head and the tail.
    pub(super) fn augmented(&mut self, operands: [&Encoded; 2], terms: Terms) -> [Encoded; 2] {
        self.env = self.env.with_rounding(Rounding::TiesTowardZero).with_precision(None);
        (self.env.flush_to_zero, self.env.saturate) = (false, false);
        let mut parts = Vec::new();
        let head = self.compute(operands, |machine, [a, b]| {
            parts = terms(a, b);
            machine.total(&parts)
        });
        let value = self.target.decode(&head).value;
        if self.flags.intersects(Flags::OVERFLOW | Flags::INVALID) || !value.is_finite() {
            return [head, head];
        }
        parts.push(-value.clone());
        let mut error = self.exactly(Float::sum(parts.iter()));
        if error.is_zero() {
            error.copysign_mut(&value);
        }
        let (tail, flags) = Self::nearby(self.target, &error, self.env.rounding);
        let lost = flags.contains(Flags::INEXACT);
        self.flags = if lost { Flags::UNDERFLOW | Flags::INEXACT } else { Flags::NONE };
        [head, if value.is_zero() { head } else { tail }]
    }
}
