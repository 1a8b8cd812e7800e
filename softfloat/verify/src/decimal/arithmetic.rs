//! Arithmetic and remainders, with their preferred exponents (16:12).

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Flags, FusedNanOrder, InvalidProduct, Rounding};
use rug::{Integer, Rational};

use super::layout::Magnitude::{Finite, Infinite};
use super::layout::{Datum, length, power_of_ten};
use super::machine::{FAR, Machine};

/// Returns two numbers in units of the lesser of their quanta, and the exponent of that.
pub(super) fn aligned([a, b]: [(&Integer, i64); 2]) -> ([Integer; 2], i64) {
    let least = a.1.min(b.1);
    ([a, b].map(|(digits, exponent)| (digits * power_of_ten(exponent - least)).into()), least)
}

fn invalid() -> Datum {
    Datum::nan(false, false, 0)
}

/// Returns the exact product, or a NaN if it is invalid.
pub(super) fn product(a: &Datum, b: &Datum) -> Datum {
    let negative = a.negative != b.negative;
    match (&a.magnitude, &b.magnitude) {
        (Finite(a, a_exponent), Finite(b, b_exponent)) => {
            Datum::finite(negative, a * b, a_exponent + b_exponent)
        }
        _ if a.is_zero() || b.is_zero() => invalid(),
        _ => Datum::infinite(negative),
    }
}

impl Machine {
    /// Returns the exact sum, or a NaN if it is invalid.
    pub(super) fn sum(&mut self, a: &Datum, b: &Datum) -> Datum {
        let ([left, right], exponent) = match (&a.magnitude, &b.magnitude) {
            (Finite(a, a_exponent), Finite(b, b_exponent)) => {
                aligned([(a, *a_exponent), (b, *b_exponent)])
            }
            (Infinite, Infinite) if a.negative != b.negative => return invalid(),
            (Finite(..), _) => return b.clone(),
            _ => return a.clone(),
        };
        if a.negative == b.negative {
            return Datum::finite(a.negative, left + right, exponent);
        }
        let (before, difference) = (length(&left), left - right);
        let negative = match difference.is_zero() {
            true => self.env.rounding == Rounding::TowardNegative,
            false => a.negative != difference.is_negative(),
        };
        let difference = difference.abs();
        self.difficulty.cancellation |=
            difference != 0 && before - length(&difference) >= self.layout.precision / 2;
        Datum::finite(negative, difference, exponent)
    }

    pub(super) fn add(&mut self, operands: [&Encoded; 2], subtracts: bool) -> Encoded {
        self.compute(operands, |machine, [a, b]| {
            let sum = machine.sum(&a, &Datum { negative: b.negative != subtracts, ..b });
            machine.deliver_datum(sum)
        })
    }

    pub(super) fn mul(&mut self, operands: [&Encoded; 2]) -> Encoded {
        self.compute(operands, |machine, [a, b]| machine.deliver_datum(product(&a, &b)))
    }

    pub(super) fn mul_add(&mut self, operands: [&Encoded; 3]) -> Encoded {
        let [a, b, c] = operands.map(|bits| self.read(bits));
        let product = product(&a, &b);
        if product.is_nan() && !a.is_nan() && !b.is_nan() && !c.is_signaling() {
            match self.env.nan.invalid_product {
                InvalidProduct::Propagate if c.is_nan() => {}
                InvalidProduct::PropagateAndSignal if c.is_nan() => self.flags |= Flags::INVALID,
                _ => return self.invalid(),
            }
        }
        let nan = self.propagated(&match self.env.nan.fused_order {
            FusedNanOrder::AddendFirst => [&c, &a, &b],
            FusedNanOrder::AddendSecond => [&a, &c, &b],
            FusedNanOrder::AddendLast => [&a, &b, &c],
        });
        if let Some(nan) = nan {
            return self.layout.encode(&nan);
        }
        let sum = self.sum(&product, &c);
        self.deliver_datum(sum)
    }

    pub(super) fn div(&mut self, operands: [&Encoded; 2]) -> Encoded {
        self.compute(operands, |machine, [a, b]| {
            let negative = a.negative != b.negative;
            match (&a.magnitude, &b.magnitude) {
                (Infinite, Finite(..)) => machine.infinity(negative),
                (Finite(..), Infinite) => machine.deliver_datum(Datum::finite(negative, 0, -FAR)),
                (Finite(a, a_exponent), Finite(b, b_exponent)) if *b != 0 => {
                    let exponent = a_exponent - b_exponent;
                    machine.deliver(negative, &Rational::from((a, b)), exponent, exponent)
                }
                (Finite(a, _), _) if *a != 0 => {
                    machine.flags |= Flags::DIVIDE_BY_ZERO;
                    machine.infinity(negative)
                }
                _ => machine.invalid(),
            }
        })
    }

    pub(super) fn sqrt(&mut self, operand: &Encoded) -> Encoded {
        self.compute([operand], |machine, [a]| match &a.magnitude {
            _ if a.negative && !a.is_zero() => machine.invalid(),
            Finite(digits, exponent) => {
                // The root has more than p + 1 digits, so that no boundary lies between it and the
                // next integer. A half then stands for any fraction.
                let (half, extra) = (exponent.div_euclid(2), machine.layout.precision + 2);
                let square = Integer::from(digits * power_of_ten(exponent - 2 * (half - extra)));
                let (root, rest) = square.sqrt_rem(Integer::new());
                let root = root + Rational::from((u32::from(rest != 0), 2));
                machine.deliver(a.negative, &root, half - extra, half)
            }
            _ => machine.infinity(false),
        })
    }

    /// Returns the remainder, and the low 64 bits of the magnitude of the quotient.
    pub(super) fn remainder(&mut self, operands: [&Encoded; 2], nearest: bool) -> (Encoded, u64) {
        self.env.precision = None;
        let mut quotient = Integer::new();
        let result = self.compute(operands, |machine, [a, b]| {
            let ([dividend, divisor], exponent) = match (&a.magnitude, &b.magnitude) {
                (Finite(..), Infinite) => return machine.deliver_datum(a),
                (Finite(a, a_exponent), Finite(b, b_exponent)) if *b != 0 => {
                    aligned([(a, *a_exponent), (b, *b_exponent)])
                }
                _ => return machine.invalid(),
            };
            let mut rest;
            (quotient, rest) = dividend.div_rem(divisor.clone());
            let midpoint = Integer::from(&rest * 2).cmp(&divisor);
            machine.difficulty.tie = midpoint.is_eq();
            let is_past = nearest && (midpoint.is_gt() || midpoint.is_eq() && quotient.is_odd());
            if is_past {
                rest = divisor - rest;
                quotient += 1;
            }
            machine.deliver_datum(Datum::finite(a.negative != is_past, rest, exponent))
        });
        (result, quotient.to_u64_wrapping())
    }
}
