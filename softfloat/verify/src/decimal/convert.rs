//! Conversions from and to the decimal formats (16:21 to 16:23).

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{BinaryFormat, Class, Env, F64, Flags, IntegerFormat, NanPropagation};
use rug::float::Special;
use rug::{Float, Integer, Rational};

use super::layout::Magnitude::{Finite, Infinite, Nan};
use super::layout::{Datum, Layout, power_of_ten};
use super::machine::{FAR, Machine};
use crate::model::exact::{encoded, leading, natural, signed};
use crate::model::{self, Difficulty, layout, machine};
use crate::{Item, Reply};

/// Returns `digits` × 10^`exponent`.
pub(super) fn rational(digits: &Integer, exponent: i64) -> Rational {
    let power = power_of_ten(exponent.abs());
    if exponent < 0 { (digits, power).into() } else { Integer::from(digits * power).into() }
}

pub(super) fn convert(call: &Call, env: &Env, bits: &Encoded) -> Option<(Reply, Difficulty)> {
    let ((Format::Decimal(decimal), _) | (_, Format::Decimal(decimal))) =
        (call.format(), call.target())
    else {
        return None;
    };
    let mut machine = Machine::new(Layout::of(decimal), *env);
    let result = match (call.format(), call.target()) {
        (Format::Decimal(_), Format::Decimal(target)) => {
            machine.change_width(bits, Layout::of(target))
        }
        (Format::Decimal(_), Format::Binary(target)) => machine.encode_binary(bits, target),
        (Format::Decimal(_), Format::Integer(target)) => machine.encode_integer(bits, target),
        (Format::Binary(source), _) => machine.decode_binary(bits, source),
        (Format::Integer(source), _) => machine.decode_integer(bits, source),
        _ => return None,
    };
    Some((Reply::single(Item::bits(result), machine.all_flags()), machine.difficulty))
}

fn binary_machine(format: BinaryFormat, env: Env) -> machine::Machine {
    machine::Machine::new(layout::Layout::of(format), layout::Layout::of(format), env)
}

impl Machine {
    fn change_width(&mut self, bits: &Encoded, target: Layout) -> Encoded {
        let datum = self.read(bits);
        self.layout = target;
        match self.propagated(&[&datum]) {
            Some(Datum { negative, magnitude: Nan { payload, .. } }) => {
                target.encode(&Datum::nan(negative, false, payload % target.payload_limit()))
            }
            _ => self.deliver_datum(datum),
        }
    }

    fn encode_binary(&mut self, bits: &Encoded, format: BinaryFormat) -> Encoded {
        let (datum, mut binary) = (self.read(bits), binary_machine(format, self.env));
        let Datum { negative, magnitude } = self.propagated(&[&datum]).unwrap_or(datum);
        let result = match magnitude {
            Nan { payload, .. } => {
                let aligned = payload << binary.target.payload_bits() >> self.layout.trailing_bits;
                binary.quiet_nan(negative, aligned)
            }
            Infinite => {
                self.flags |=
                    if binary.target.has_infinity() { Flags::NONE } else { Flags::INVALID };
                binary.deliver(&signed(Float::with_val(1, Special::Infinity), negative))
            }
            Finite(digits, exponent) => {
                let magnitude = binary.exactly(&rational(&digits, exponent));
                binary.deliver(&signed(magnitude, negative))
            }
        };
        self.flags |= binary.flags;
        self.difficulty = binary.difficulty;
        result
    }

    fn decode_binary(&mut self, bits: &Encoded, format: BinaryFormat) -> Encoded {
        /// 2 to this power is beyond decimal128, and its reciprocal far below.
        const BEYOND: i64 = 21_000;
        let mut binary = binary_machine(format, self.env);
        let datum = binary.read(bits);
        let result = match datum.class {
            Class::Unsupported => self.invalid(),
            Class::Infinite => self.infinity(datum.negative),
            _ if datum.is_nan() && self.env.nan.propagation == NanPropagation::DefaultNan => {
                self.layout.encode(&Datum::nan(self.env.nan.default_negative, false, 0))
            }
            _ if datum.is_nan() => {
                let aligned =
                    datum.payload << self.layout.trailing_bits >> binary.source.payload_bits();
                let payload =
                    if aligned < *self.layout.payload_limit() { aligned } else { 0.into() };
                self.layout.encode(&Datum::nan(datum.negative, false, payload))
            }
            _ => {
                let first = leading(&datum.value);
                let near = datum.value.abs() >> (first - first.clamp(-BEYOND, BEYOND)) as i32;
                self.deliver(datum.negative, &near.to_rational().expect("it is finite"), 0, 0)
            }
        };
        self.flags |= binary.all_flags();
        result
    }

    fn encode_integer(&mut self, bits: &Encoded, format: IntegerFormat) -> Encoded {
        let datum = self.read(bits);
        if let Finite(digits, exponent) = &datum.magnitude {
            let units = self.units(datum.negative, digits, -exponent);
            let integer = if datum.negative { -units } else { units };
            let fits = match format.is_signed() {
                true => integer.signed_bits() <= format.width(),
                false => integer >= 0 && integer.significant_bits() <= format.width(),
            };
            if fits {
                return encoded(&integer.keep_bits(format.width()));
            }
        }
        // The integer of 13:9 is that of a binary NaN, or of the infinity on the same side.
        self.flags = Flags::INVALID;
        let sign = if datum.negative { -1.0 } else { 1.0 };
        let stand_in = if datum.is_nan() { f64::NAN } else { sign * f64::INFINITY };
        let call = Call::conversion(Format::Binary(F64::FORMAT), Format::Integer(format));
        let operand = Value::Bits(stand_in.to_bits().into());
        let reply = model::apply(&call.expect("it exists"), &self.env, &[operand]);
        match reply.expect("the model has it").items[..] {
            [Item::Plain(Value::Bits(integer))] => integer,
            _ => unreachable!("a conversion gives one encoding"),
        }
    }

    fn decode_integer(&mut self, bits: &Encoded, format: IntegerFormat) -> Encoded {
        self.env.precision = None;
        let unsigned = natural(bits);
        let integer =
            if format.is_signed() { unsigned.keep_signed_bits(format.width()) } else { unsigned };
        self.deliver_datum(Datum::finite(integer < 0, integer.abs(), 0))
    }

    pub(super) fn round_exact(
        &mut self,
        negative: bool,
        digits: Integer,
        exponent: i64,
        sticky: bool,
    ) -> Encoded {
        // The sticky bit is a digit further down than any boundary.
        let exponent = exponent.clamp(-FAR, FAR);
        self.deliver_datum(match sticky {
            false => Datum::finite(negative, digits, exponent),
            true if digits == 0 => Datum::finite(negative, 1, -FAR),
            true => Datum::finite(negative, digits * power_of_ten(40) + 1, exponent - 40),
        })
    }
}
