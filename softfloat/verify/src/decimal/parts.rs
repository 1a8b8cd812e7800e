//! Order, exponents, neighbours, payloads and the quantum (16:13 to 16:20).

use std::cmp::Ordering;

use binade_softfloat::catalogue::{Encoded, Value};
use binade_softfloat::{Env, Flags, Rounding, TotalOrder};
use rug::Integer;

use super::arithmetic::aligned;
use super::layout::Magnitude::{Finite, Infinite, Nan};
use super::layout::{Datum, Layout, length, power_of_ten};
use super::machine::{FAR, Machine, whole};
use crate::model::exact::{encoded, natural};

impl Datum {
    /// Compares magnitudes: numbers by value, then infinity, signaling NaNs and quiet NaNs.
    fn cmp_magnitude(&self, other: &Self) -> Ordering {
        let rank = |datum: &Self| match &datum.magnitude {
            Finite(..) => (0, None),
            Infinite => (1, None),
            Nan { signaling, payload } => (3 - u8::from(*signaling), Some(payload.clone())),
        };
        match (&self.magnitude, &other.magnitude) {
            (Finite(a, a_exponent), Finite(b, b_exponent)) => {
                let ([a, b], _) = aligned([(a, *a_exponent), (b, *b_exponent)]);
                a.cmp(&b)
            }
            _ => rank(self).cmp(&rank(other)),
        }
    }

    fn exponent(&self) -> Option<i64> {
        match self.magnitude {
            Finite(_, exponent) => Some(exponent),
            _ => None,
        }
    }

    /// Orders two data by their signs, and then by `magnitudes`, the order without the signs.
    fn signed_order(&self, other: &Self, magnitudes: Ordering) -> Ordering {
        let same_sign = if self.negative { magnitudes.reverse() } else { magnitudes };
        other.negative.cmp(&self.negative).then(same_sign)
    }

    fn total_cmp_magnitude(&self, other: &Self) -> Ordering {
        self.cmp_magnitude(other).then(self.exponent().cmp(&other.exponent()))
    }

    pub(super) fn has_quantum_of(&self, other: &Self) -> bool {
        (self.exponent(), self.is_nan()) == (other.exponent(), other.is_nan())
    }

    pub(super) fn payload_as_number(&self) -> Self {
        self.payload().map_or(Self::finite(true, 1, 0), |payload| Self::finite(false, payload, 0))
    }
}

impl Layout {
    pub(super) fn with_sign(&self, bits: &Encoded, negative: bool) -> Encoded {
        encoded(natural(bits).set_bit(self.width - 1, negative))
    }

    pub(super) fn nan_with_payload(&self, number: &Datum, signaling: bool) -> Encoded {
        let payload = match &number.magnitude {
            Finite(digits, exponent) if !number.negative => {
                Some(whole(false, &digits.into(), *exponent, Rounding::TowardZero))
            }
            _ => None,
        };
        self.encode(&match payload {
            Some(exact) if exact.flags.is_empty() && exact.units < *self.payload_limit() => {
                Datum::nan(false, signaling, exact.units)
            }
            _ => Datum::finite(false, 0, 0),
        })
    }

    /// Returns the results of `decode`.
    pub(super) fn fields(&self, datum: &Datum) -> Vec<Value<'static>> {
        let digits = match &datum.magnitude {
            Finite(digits, _) | Nan { payload: digits, .. } => encoded(digits),
            Infinite => Encoded::default(),
        };
        let exponent = Value::Count(datum.exponent().unwrap_or(0));
        let class = Value::Class(self.class(datum));
        vec![class, Value::Truth(datum.negative), exponent, Value::Natural(digits)]
    }
}

impl Machine {
    pub(super) fn compare(&mut self, operands: [&Encoded; 2], signaling: bool) -> Option<Ordering> {
        let [a, b] = operands.map(|bits| self.read(bits));
        if a.is_nan() || b.is_nan() {
            self.flags |= if signaling { Flags::INVALID } else { Flags::NONE };
            None
        } else if a.is_zero() && b.is_zero() {
            Some(Ordering::Equal)
        } else {
            Some(a.signed_order(&b, a.cmp_magnitude(&b)))
        }
    }

    pub(super) fn total_cmp(&self, operands: [&Encoded; 2], by_magnitude: bool) -> Ordering {
        let [a, b] = operands.map(|bits| self.layout.decode(bits));
        let [a_bits, b_bits] = operands.map(|bits| natural(&self.layout.with_sign(bits, false)));
        let magnitudes = a.total_cmp_magnitude(&b).then(match self.env.total_order {
            TotalOrder::Datum => Ordering::Equal,
            TotalOrder::Encoding => a_bits.cmp(&b_bits),
        });
        if by_magnitude { magnitudes } else { a.signed_order(&b, magnitudes) }
    }

    /// Runs the operation of §14.4 that has this name.
    pub(super) fn choose(&mut self, operands: [&Encoded; 2], name: &str) -> Encoded {
        let [a, b] = operands.map(|bits| self.read(bits));
        let is_ignored = |nan: &Datum| {
            nan.is_nan()
                && (name.ends_with("_number") || name.contains("_num") && !nan.is_signaling())
        };
        let chosen = match self.propagated(&[&a, &b]) {
            Some(_) if is_ignored(&b) && !a.is_nan() => a,
            Some(_) if is_ignored(&a) && !b.is_nan() => b,
            Some(nan) => nan,
            None => {
                let first =
                    if name.contains("magnitude") { a.cmp_magnitude(&b) } else { Ordering::Equal };
                let order = first.then(a.signed_order(&b, a.total_cmp_magnitude(&b)));
                if order.is_lt() == name.starts_with("min") { a } else { b }
            }
        };
        self.layout.encode(&chosen)
    }

    /// Runs an operation that ignores a limit on precision and passes an infinity on, given its
    /// result for a sign, a coefficient and an exponent.
    fn of_finite(
        &mut self,
        operand: &Encoded,
        result: impl FnOnce(&mut Self, bool, Integer, i64) -> Encoded,
    ) -> Encoded {
        self.env.precision = None;
        self.compute([operand], |machine, [a]| match a.magnitude {
            Finite(digits, exponent) => result(machine, a.negative, digits, exponent),
            _ => machine.infinity(a.negative),
        })
    }

    /// Returns a NaN as it is, and any other encoding without its sign.
    fn magnitude(&self, bits: &Encoded) -> Encoded {
        let datum = self.layout.decode(bits);
        self.layout.with_sign(bits, datum.negative && datum.is_nan())
    }

    pub(super) fn round_to_integral(&mut self, operand: &Encoded) -> Encoded {
        self.of_finite(operand, |machine, negative, digits, exponent| {
            let units = machine.units(negative, &digits, (-exponent).max(0));
            machine.layout.encode(&Datum::finite(negative, units, exponent.max(0)))
        })
    }

    pub(super) fn scale_b(&mut self, operand: &Encoded, scale: i64) -> Encoded {
        self.of_finite(operand, |machine, negative, digits, exponent| {
            machine.deliver_datum(Datum::finite(
                negative,
                digits,
                exponent + scale.clamp(-FAR, FAR),
            ))
        })
    }

    pub(super) fn log_b(&mut self, operand: &Encoded) -> Encoded {
        self.of_finite(&self.magnitude(operand), |machine, _, digits, exponent| {
            if digits == 0 {
                machine.flags |= Flags::DIVIDE_BY_ZERO;
                return machine.infinity(true);
            }
            let first = exponent + length(&digits) - 1;
            machine.layout.encode(&Datum::finite(first < 0, first.abs(), 0))
        })
    }

    /// A neighbour is a sum with less than any gap, rounded outward.
    pub(super) fn next(&mut self, operand: &Encoded, down: bool) -> Encoded {
        self.env.precision = None;
        self.compute([operand], |machine, [a]| {
            let (layout, least) = (machine.layout, machine.layout.least_exponent());
            let exponent = match &a.magnitude {
                Finite(_, exponent) if !a.is_zero() => exponent - layout.precision - 1,
                Infinite if a.negative != down => return machine.largest(a.negative),
                _ => least - 1,
            };
            let direction = if down { Rounding::TowardNegative } else { Rounding::TowardPositive };
            let env = Env::IEEE.with_rounding(direction).with_saturate(machine.env.saturate);
            let mut silent = Self::new(layout, env);
            let nudged = silent.sum(&a, &Datum::finite(down, 1, exponent));
            silent.deliver_datum(nudged)
        })
    }

    pub(super) fn quantize(&mut self, operands: [&Encoded; 2]) -> Encoded {
        self.env.precision = None;
        self.compute(operands, |machine, [a, b]| match (&a.magnitude, &b.magnitude) {
            (Infinite, Infinite) => machine.infinity(a.negative),
            (Finite(digits, exponent), Finite(_, quantum)) => {
                let units = machine.units(a.negative, digits, quantum - exponent);
                if units >= *power_of_ten(machine.layout.precision) {
                    machine.flags = Flags::NONE;
                    return machine.invalid();
                }
                machine.layout.encode(&Datum::finite(a.negative, units, *quantum))
            }
            _ => machine.invalid(),
        })
    }

    pub(super) fn quantum(&mut self, operand: &Encoded) -> Encoded {
        self.of_finite(&self.magnitude(operand), |machine, _, _, exponent| {
            machine.layout.encode(&Datum::finite(false, 1, exponent))
        })
    }

    pub(super) fn reduce(&mut self, operand: &Encoded) -> Encoded {
        self.of_finite(operand, |machine, negative, digits, exponent| {
            let preferred = if digits == 0 { 0 } else { FAR };
            Self::new(machine.layout, Env::IEEE).deliver(
                negative,
                &digits.into(),
                exponent,
                preferred,
            )
        })
    }
}
