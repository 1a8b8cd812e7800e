//! The operations on the exact value of a pair, which MPFR holds whole.

use std::cmp::Ordering::{self, Equal, Less};

use binade_softfloat::catalogue::Value::{Bits, Count, Natural, Text, Truth};
use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{Class, DoubleDoubleFormat, Env, Flags, Rounding, TotalOrder};
use rug::float::Special;
use rug::{Float, Integer};

use crate::model::exact::{
    dyadic, encoded, evaluate, leading, natural, product, scaled, signed, to_multiple, to_precision,
};
use crate::model::layout::{Datum, Layout};
use crate::model::machine::Machine;
use crate::model::{self, Difficulty, Refusal, carrier, text};
use crate::{Item, Reply};

/// More bits than lie between the largest pair and half the least.
pub(super) const SPAN: u32 = 2112;

/// A binary format with 500 bits and a wider range than pairs have. Rounded to odd in it, a value
/// passes between this model and those of the other families.
const CARRIER: &str = "b512e12";

fn named(name: &str) -> Format {
    name.parse().expect("the format exists")
}

pub(super) fn binary64() -> Layout {
    carrier(named("f64"))
}

fn join(high: &Encoded, low: &Encoded) -> Encoded {
    Encoded::from(u128::from(high.0[0]) << 64 | u128::from(low.0[0]))
}

fn alone(high: &Encoded) -> Encoded {
    join(high, &Encoded::default())
}

fn split(bits: &Encoded) -> [Encoded; 2] {
    [bits.0[1], bits.0[0]].map(Encoded::from)
}

fn nearest_half(value: &Float) -> Float {
    to_precision(value, 53, Rounding::TiesToEven)
}

/// Returns what a value exceeds its nearest half by.
fn rest(value: &Float) -> Float {
    Float::with_val(value.prec(), value - &nearest_half(value))
}

/// Returns the exponent of the unit to which a value is rounded (17:5).
pub(super) fn quantum(value: &Float) -> i64 {
    let rest = rest(value);
    if rest.is_zero() { -1074 } else { (leading(&rest) - 52).max(-1074) }
}

/// Returns the halves of a value that a canonical pair holds.
fn canonical(value: &Float) -> [Float; 2] {
    let low = rest(value);
    [nearest_half(value), if low.is_zero() { Float::new(1) } else { low }]
}

fn largest(negative: bool) -> Float {
    let high = binary64().largest(53);
    signed(Float::with_val(SPAN, &high + &scaled(high.clone(), -54)), negative)
}

/// Returns the exact value of a pair.
pub(super) fn value_of(bits: &Encoded) -> Float {
    Model::new(Env::IEEE).read(bits).value
}

/// Returns the pair that a value rounds to.
pub(super) fn nearby(value: &Float, direction: Rounding) -> Encoded {
    Model::new(Env::IEEE.with_rounding(direction)).deliver(value)
}

/// The state of one operation, in a machine that reads and writes halves.
struct Model(Machine);

impl Model {
    fn new(env: Env) -> Self {
        Self(Machine::new(binary64(), binary64(), env.with_precision(None)))
    }

    fn read(&mut self, bits: &Encoded) -> Datum {
        let halves = split(bits);
        if let Some(half) = halves.iter().find(|half| !binary64().decode(half).value.is_finite()) {
            return self.0.read(half);
        }
        let [high, low] = halves.map(|half| self.0.read(&half));
        let sum = Float::with_val(SPAN, &high.value + &low.value);
        let (class, value) = match leading(&sum) {
            _ if sum.is_zero() => (Class::Zero, signed(Float::new(1), high.negative)),
            ..-969 => (Class::Subnormal, sum),
            _ => (Class::Normal, sum),
        };
        Datum { class, negative: value.is_sign_negative(), value, payload: Integer::new() }
    }

    fn encode(&mut self, value: &Float) -> Encoded {
        let [mut high, mut low] = canonical(value);
        for (half, negative) in [(&mut high, value.is_sign_negative()), (&mut low, false)] {
            if self.0.env.flush_to_zero && leading(half) < -1022 {
                self.0.deliver(half);
                *half = signed(Float::new(1), negative);
            }
        }
        join(&binary64().encode(&high), &binary64().encode(&low))
    }

    fn infinity(&mut self, negative: bool) -> Encoded {
        if self.0.env.saturate {
            self.encode(&largest(negative))
        } else {
            alone(&self.0.infinity(negative))
        }
    }

    /// Rounds to a pair. A NaN stands for an invalid operation.
    fn deliver(&mut self, exact: &Float) -> Encoded {
        let negative = exact.is_sign_negative();
        if exact.is_infinite() {
            return self.infinity(negative);
        } else if !exact.is_normal() {
            return alone(&self.0.deliver(exact));
        }
        let rounded = self.0.round(exact, quantum(exact));
        if *rounded.as_abs() > largest(false) {
            self.0.flags = (self.0.flags - Flags::ROUNDED_UP) | Flags::OVERFLOW | Flags::INEXACT;
            if !self.0.overflows_outward(negative) || self.0.env.saturate {
                return self.encode(&largest(negative));
            }
            self.0.flags |= Flags::ROUNDED_UP;
            return self.infinity(negative);
        } else if leading(exact) < -969 {
            self.0.flags |= Flags::TINY;
            if rounded != *exact {
                self.0.flags |= Flags::UNDERFLOW;
            }
        }
        self.encode(&rounded)
    }

    /// Runs an operation whose NaN operand propagates, given the exact result of any other.
    fn compute(
        &mut self,
        bits: &Encoded,
        exact: impl FnOnce(&mut Machine, Float) -> Float,
    ) -> Encoded {
        let datum = self.read(bits);
        if let Some(nan) = self.0.propagate(&[&datum]) {
            return alone(&nan);
        }
        let exact = exact(&mut self.0, datum.value);
        self.deliver(&exact)
    }

    /// Asks another model for a conversion, and keeps those of its flags that are `wanted`.
    fn delegate(
        &mut self,
        formats: [Format; 2],
        env: Env,
        bits: Encoded,
        wanted: Flags,
    ) -> Encoded {
        let call = Call::conversion(formats[0], formats[1]).expect("the formats convert");
        let (reply, difficulty) =
            model::examine(&call, &env, &[Bits(bits)]).expect("it is modelled");
        self.0.flags |= reply.flags & wanted;
        self.0.difficulty.tie |= difficulty.tie;
        let Bits(result) = reply.items[0].value() else { unreachable!("it gives an encoding") };
        result
    }

    fn export(&mut self, bits: &Encoded, target: Format) -> Encoded {
        let (datum, env) = (self.read(bits), self.0.env);
        let (source, value) = match target {
            _ if datum.is_nan() => {
                let nan =
                    binary64().nan(datum.negative, datum.class == Class::QuietNan, datum.payload);
                return self.delegate(
                    [named("f64"), target],
                    env,
                    nan.expect("it fits"),
                    !Flags::NONE,
                );
            }
            // An integer may be longer than the carrier.
            Format::Integer(integer) => {
                let whole = self.0.round(&datum.value, 0);
                let fits = whole.to_integer().filter(|whole| match integer.is_signed() {
                    true => whole.signed_bits() <= integer.width(),
                    false => *whole >= 0 && whole.significant_bits() <= integer.width(),
                });
                if let Some(whole) = fits {
                    return encoded(&whole.keep_bits(integer.width()));
                }
                self.0.flags = Flags::NONE;
                (named("f64"), signed(Float::with_val(1, Special::Infinity), datum.negative))
            }
            _ => (named(CARRIER), datum.value),
        };
        let bits = Machine::nearby(carrier(source), &value, Rounding::ToOdd).0;
        self.delegate([source, target], env, bits, !Flags::NONE)
    }

    fn import(&mut self, bits: &Encoded, source: Format) -> Encoded {
        if let Format::Integer(integer) = source {
            let whole = natural(bits);
            let whole =
                if integer.is_signed() { whole.keep_signed_bits(integer.width()) } else { whole };
            return self.deliver(&dyadic(&whole, 0));
        }
        let env = self.0.env.with_saturate(false).with_flush_to_zero(false);
        let (odd, reading) =
            (env.with_rounding(Rounding::ToOdd), Flags::INVALID | Flags::DENORMAL_INPUT);
        let carried = self.delegate([source, named(CARRIER)], odd, *bits, reading);
        let value = carrier(named(CARRIER)).decode(&carried).value;
        self.0.difficulty.tie = false;
        if value.is_nan() {
            return alone(&self.delegate([source, named("f64")], env, *bits, reading));
        }
        self.deliver(&value)
    }

    fn mul_add(&mut self, operands: [&Encoded; 3]) -> Encoded {
        self.0.env.saturate = false;
        let data = operands.map(|bits| self.read(bits));
        if data.iter().any(Datum::is_nan) {
            let stand_in = |datum: &Datum| match datum.class {
                Class::QuietNan | Class::SignalingNan => binary64()
                    .nan(datum.negative, datum.class == Class::QuietNan, datum.payload.clone())
                    .expect("it fits"),
                Class::Normal | Class::Subnormal => Encoded::from(1_f64.to_bits()),
                _ => binary64().encode(&datum.value),
            };
            let call = Call::new("mul_add", named("f64")).expect("it exists");
            let reply = model::apply(&call, &self.0.env, &data.each_ref().map(stand_in).map(Bits));
            let reply = reply.expect("it is modelled");
            self.0.flags |= reply.flags;
            return Encoded::from(reply.items[0].low_bits() << 64);
        }
        let terms = [product(&data[0].value, &data[1].value), data[2].value.clone()];
        let sum = evaluate(&terms[0] + &terms[1], 2 * SPAN, self.0.env.rounding);
        self.0.difficulty.cancellation |=
            sum.is_normal() && leading(&terms[1]) - leading(&sum) > 53;
        self.deliver(&sum)
    }

    fn next(&mut self, bits: &Encoded, down: bool) -> Encoded {
        let datum = self.read(bits);
        if let Some(nan) = self.0.propagate(&[&datum]) {
            return alone(&nan);
        }
        let start = match datum.value {
            _ if datum.class == Class::Infinite => {
                signed(scaled(largest(false), 1), datum.negative)
            }
            value => value,
        };
        let nudged = Float::with_val(SPAN, &start + &signed(dyadic(&1.into(), -1076), down));
        nearby(&nudged, if down { Rounding::TowardNegative } else { Rounding::TowardPositive })
    }

    fn choose(&mut self, name: &str, operands: [&Encoded; 2]) -> Encoded {
        let data = operands.map(|bits| self.read(bits));
        let [a, b] = operands.map(|bits| {
            let [high, low] = split(bits).map(|half| match binary64().decode(&half) {
                Datum { class: Class::Subnormal, negative, .. }
                    if self.0.env.denormals_are_zero =>
                {
                    Encoded::from(u64::from(negative) << 63)
                }
                _ => half,
            });
            join(&high, &low)
        });
        let is_ignored = |datum: &Datum| match datum.class {
            Class::QuietNan => name.contains("_num"),
            Class::SignalingNan => name.ends_with("_number"),
            _ => false,
        };
        if is_ignored(&data[1]) && !data[0].is_nan() {
            return a;
        } else if is_ignored(&data[0]) && !data[1].is_nan() {
            return b;
        } else if let Some(nan) = self.0.propagate(&data.each_ref()) {
            return alone(&nan);
        }
        let magnitudes =
            data[0].value.cmp_abs(&data[1].value).filter(|_| name.contains("magnitude"));
        let ordering = magnitudes.unwrap_or(Equal).then(total_cmp([a, b], TotalOrder::Encoding));
        if (ordering == Less) == name.starts_with("min") { a } else { b }
    }

    fn parse(&mut self, text: &str) -> Option<Encoded> {
        let lower = text.to_ascii_lowercase();
        let (negative, unsigned) = text::take_sign(&lower);
        let magnitude = match unsigned {
            "nan" | "snan" => return Some(alone(&self.0.parse(text)?)),
            "inf" | "infinity" => Float::with_val(1, Special::Infinity),
            _ => text::numeral(unsigned, SPAN)?,
        };
        Some(self.deliver(&signed(magnitude, negative)))
    }

    fn of_one(&mut self, call: &Call, a: &Encoded) -> Option<Value<'static>> {
        let (name, plain) = (call.operation().name, Model::new(Env::IEEE).read(a));
        Some(Bits(match (name, call.format(), call.target()) {
            ("convert", Format::DoubleDouble(_), Format::DoubleDouble(_)) => {
                self.compute(a, |_, value| value)
            }
            ("convert" | "to_int", Format::DoubleDouble(_), target) => self.export(a, target),
            ("convert" | "from_int", source, _) => self.import(a, source),
            ("round_to_integral", ..) => self.compute(a, |machine, value| machine.round(&value, 0)),
            ("log_b", ..) => self.compute(a, |machine, value| match value {
                _ if value.is_normal() => Float::with_val(64, leading(&value)),
                _ if value.is_infinite() => value.abs(),
                _ => {
                    machine.flags |= Flags::DIVIDE_BY_ZERO;
                    Float::with_val(1, Special::NegInfinity)
                }
            }),
            ("next_up" | "next_down", ..) => self.next(a, name == "next_down"),
            ("neg", ..) => with_sign(a, !plain.negative),
            ("abs", ..) => with_sign(a, false),
            ("payload", ..) => {
                let payload = if plain.is_nan() { plain.payload } else { Integer::from(-1) };
                alone(&binary64().encode(&dyadic(&payload, 0)))
            }
            ("from_payload" | "from_payload_signaling", ..) => {
                let quiet = name == "from_payload";
                let payload = plain.value.to_integer().filter(|payload| {
                    let in_range = payload.significant_bits() <= 51 && (quiet || *payload != 0);
                    *payload == plain.value && !plain.negative && in_range
                });
                alone(
                    &payload
                        .and_then(|payload| binary64().nan(false, quiet, payload))
                        .unwrap_or_default(),
                )
            }
            ("classify", ..) => return Some(Value::Class(plain.class)),
            ("is_sign_negative", ..) => return Some(Truth(plain.negative)),
            ("is_canonical", Format::DoubleDouble(format), _) => {
                let [high, low] = split(a).map(|half| binary64().decode(&half).value);
                let sum = Float::with_val(SPAN, &high + &low);
                let nearest = match format {
                    // The unit is that of the high half, whichever side the low half is on.
                    DoubleDoubleFormat::Gcc => {
                        to_multiple(&sum, (leading(&high) - 52).max(-1074), Rounding::TiesToEven).0
                    }
                    DoubleDoubleFormat::Qd => nearest_half(&sum),
                };
                let fits = high.is_normal() && sum.is_finite() && nearest == high;
                return Some(Truth(fits || low.is_zero() || high.is_nan()));
            }
            _ => return None,
        }))
    }

    fn of_two(&mut self, name: &str, [a, b]: [&Encoded; 2]) -> Option<Value<'static>> {
        let twins = self.0.env.total_order;
        Some(match name {
            "copy_sign" => Bits(with_sign(a, Model::new(Env::IEEE).read(b).negative)),
            "total_cmp" => Value::Ordering(Some(total_cmp([*a, *b], twins))),
            "total_cmp_magnitude" => {
                Value::Ordering(Some(total_cmp([a, b].map(|bits| with_sign(bits, false)), twins)))
            }
            _ if name.starts_with("min") || name.starts_with("max") => {
                Bits(self.choose(name, [a, b]))
            }
            _ => {
                let (predicate, kind) = name.rsplit_once('_')?;
                let ordering = self.read(a).value.partial_cmp(&self.read(b).value);
                if kind == "signaling" && ordering.is_none() {
                    self.0.flags |= Flags::INVALID;
                }
                match predicate {
                    "compare" => Value::Ordering(ordering),
                    "equal" => Truth(ordering.is_some_and(Ordering::is_eq)),
                    "less" => Truth(ordering.is_some_and(Ordering::is_lt)),
                    "less_equal" => Truth(ordering.is_some_and(Ordering::is_le)),
                    _ => return None,
                }
            }
        })
    }
}

fn with_sign(bits: &Encoded, negative: bool) -> Encoded {
    let flip = u64::from(Model::new(Env::IEEE).read(bits).negative != negative) << 63;
    let [high, low] = split(bits).map(|half| Encoded::from(half.0[0] ^ flip));
    join(&high, &low)
}

fn total_cmp(operands: [Encoded; 2], twins: TotalOrder) -> Ordering {
    let [a, b] = operands.map(|bits| Model::new(Env::IEEE).read(&bits));
    let rank =
        |datum: &Datum| (datum.is_nan(), datum.class == Class::QuietNan, datum.payload.clone());
    let magnitudes = rank(&a).cmp(&rank(&b)).then(a.value.cmp_abs(&b.value).unwrap_or(Equal));
    let by_half = |index: usize| {
        let [a, b] = operands.map(|bits| f64::from_bits(split(&bits)[index].0[0]));
        if twins == TotalOrder::Encoding { a.total_cmp(&b) } else { Equal }
    };
    let by_value = if a.negative { magnitudes.reverse() } else { magnitudes };
    b.negative.cmp(&a.negative).then(by_value).then(by_half(0)).then(by_half(1))
}

fn print(name: &str, value: &Float, rest: &[Value<'_>], direction: Rounding) -> Option<String> {
    let magnitude = match (name, rest) {
        (_, [Count(..0 | 1_000_001..)]) => return None,
        _ if value.is_nan() => return Some("NaN".to_owned()),
        _ if value.is_infinite() => "inf".to_owned(),
        ("print_fixed", [Count(places)]) => text::fixed(value, *places, direction),
        ("print_scientific", [Count(places)]) => text::scientific(value, *places, direction),
        ("print_exact", _) => text::fixed(value, text::places(value), direction),
        ("print_hex", _) => text::hexadecimal(value),
        _ => text::shortest(value, SPAN, |read| {
            to_multiple(read, quantum(read), Rounding::TiesToEven).0 == *value.as_abs()
        }),
    };
    Some(format!("{}{magnitude}", if value.is_sign_negative() { "-" } else { "" }))
}

/// As [`model::examine`], for a call that [`covers`](super::covers) accepts and operands of the
/// kinds that it takes.
pub(crate) fn examine(
    call: &Call,
    env: &Env,
    operands: &[Value<'_>],
) -> Result<(Reply, Difficulty), Refusal> {
    let (mut model, name) = (Model::new(*env), call.operation().name);
    if !matches!(call.target(), Format::DoubleDouble(_)) {
        model.0.env.precision = env.precision;
    }
    let result = match *operands {
        _ if super::is_stepwise(call) => None,
        [Bits(a), ref rest @ ..] if name.starts_with("print") => {
            let text = print(name, &value_of(&a), rest, env.rounding).ok_or(Refusal::Operands)?;
            return Ok((Reply::single(Item::Text(text), Flags::NONE), Difficulty::default()));
        }
        [Bits(a)] => model.of_one(call, &a),
        [Bits(a), Bits(b)] => model.of_two(name, [&a, &b]),
        [Bits(a), Bits(b), Bits(c)] => Some(Bits(model.mul_add([&a, &b, &c]))),
        [Bits(a), Count(scale)] => Some(Bits(model.compute(&a, |_, value| scaled(value, scale)))),
        [Truth(negative), Count(exponent), Natural(digits), Truth(sticky)] => {
            let mut magnitude = dyadic(&natural(&digits), exponent);
            if sticky {
                magnitude.set_prec(2 * SPAN);
                magnitude.next_up();
            }
            Some(Bits(model.deliver(&signed(magnitude, negative))))
        }
        [Text(text)] => Some(Bits(model.parse(text).ok_or(Refusal::Operands)?)),
        _ => None,
    };
    let item = Item::Plain(result.ok_or(Refusal::NoOracle)?);
    Ok((Reply::single(item, model.0.all_flags()), model.0.difficulty))
}
