//! Exponents, neighbours, signs and payloads (14.7).

use binade_softfloat::catalogue::{Encoded, Value};
use binade_softfloat::{Flags, Rounding};
use rug::float::Special;
use rug::{Float, Integer};

use super::exact::{dyadic, encoded, leading, natural, scaled, signed, to_multiple};
use super::machine::Machine;

impl Machine {
    pub(super) fn scale_b(&mut self, bits: &Encoded, scale: i64) -> Encoded {
        self.env.precision = None;
        self.compute([bits], |_, [value]| scaled(value, scale))
    }

    pub(super) fn log_b(&mut self, bits: &Encoded) -> Encoded {
        self.env.precision = None;
        self.compute([bits], |machine, [value]| {
            if value.is_zero() {
                machine.flags |= Flags::DIVIDE_BY_ZERO;
                Float::with_val(1, Special::NegInfinity)
            } else if value.is_infinite() {
                value.abs()
            } else {
                Float::with_val(64, leading(&value))
            }
        })
    }

    pub(super) fn next(&mut self, bits: &Encoded, down: bool) -> Encoded {
        self.env.precision = None;
        let datum = self.read(bits);
        if let Some(nan) = self.propagate(&[&datum]) {
            return nan;
        }
        let (layout, mut above) = (self.target, signed(datum.value, down));
        let largest = layout.largest(layout.precision);
        if above >= largest {
            return self.infinity(down);
        }
        above.set_prec(layout.precision + 1);
        above.next_up();
        let quantum = layout.quantum(&above, layout.precision);
        let next = if *above.as_abs() > largest {
            -largest
        } else {
            to_multiple(&above, quantum, Rounding::TowardPositive).0
        };
        layout.encode(&signed(next, down))
    }

    pub(super) fn is_negative(&self, bits: &Encoded) -> bool {
        self.source.decode(bits).negative
    }

    pub(super) fn with_sign(&self, bits: &Encoded, negative: bool) -> Encoded {
        let mut magnitude = natural(bits).keep_bits(self.source.width - 1);
        if self.source.has_one_zero() && magnitude == 0 {
            return *bits;
        }
        encoded(magnitude.set_bit(self.source.width - 1, negative))
    }

    pub(super) fn payload(&self, bits: &Encoded) -> Encoded {
        let datum = self.source.decode(bits);
        let payload = if datum.is_nan() { datum.payload } else { Integer::from(-1) };
        Self::nearby(self.target, &dyadic(&payload, 0), Rounding::TiesToEven).0
    }

    pub(super) fn nan_with_payload(&self, bits: &Encoded, quiet: bool) -> Encoded {
        let value = self.source.decode(bits).value;
        let fits = value.is_integer()
            && value.is_sign_positive()
            && value < Integer::from(1) << self.target.payload_bits()
            && (quiet || !value.is_zero());
        let payload = fits.then(|| value.to_integer()).flatten();
        payload.and_then(|payload| self.target.nan(false, quiet, payload)).unwrap_or_default()
    }

    pub(super) fn is_canonical(&self, bits: &Encoded) -> bool {
        let datum = self.source.decode(bits);
        datum.is_nan() || !datum.value.is_nan() && self.source.encode(&datum.value) == *bits
    }

    pub(super) fn decode(&self, bits: &Encoded) -> Vec<Value<'static>> {
        let (layout, datum) = (self.source, self.source.decode(bits));
        let (exponent, natural) = if datum.value.is_normal() {
            (layout.quantum(&datum.value, layout.precision), layout.significand(&datum.value))
        } else {
            (0, datum.payload)
        };
        vec![
            Value::Class(datum.class),
            Value::Truth(datum.negative),
            Value::Count(exponent),
            Value::Natural(encoded(&natural)),
        ]
    }
}
