//! Hard operands for the operations on pairs.

use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use binade_softfloat::{DoubleDouble, Env, Qd, Rounding};
use rug::Float;
use rug::float::Round;

use super::model::{SPAN, binary64, nearby, quantum, value_of};
use super::{halves, pair};
use crate::model::exact::{dyadic, encoded, signed};
use crate::model::text::{decimal_exponent, first_digits, places};
use crate::model::{self, carrier};
use crate::{Generator, Item};

const FRACTION: u64 = (1 << 52) - 1;

fn exponent_of(half: f64) -> i64 {
    (half.to_bits() >> 52 & 0x7FF) as i64 - 1023
}

fn count(count: i64) -> Item {
    Item::Plain(Value::Count(count))
}

struct Pairs<'a>(&'a mut Generator);

impl Pairs<'_> {
    /// Returns a finite half of either sign. Below the normal range it loses bits.
    fn half_at(&mut self, exponent: i64) -> f64 {
        let rng = &mut self.0.rng;
        let run = u64::MAX >> rng.u32(12..64);
        let fraction = match rng.u32(..12) {
            0 | 1 => 0,
            2 => FRACTION,
            3 => run,
            4 => !run,
            5 => rng.u64(..4),
            6 => !rng.u64(..4),
            7 => rng.u64(..) & !run,
            _ => rng.u64(..),
        } & FRACTION;
        let magnitude = match exponent.min(1023) + 1023 {
            field @ 1.. => (field as u64) << 52 | fraction,
            field => (fraction | 1 << 52).unbounded_shr((1 - field) as u32),
        };
        f64::from_bits(u64::from(rng.bool()) << 63 | magnitude)
    }

    fn special(&mut self) -> f64 {
        let payload = self.0.rng.u64(1..1 << 51);
        let magnitude = self.0.pick(&[
            0,
            0,
            0x7FF << 52,
            0x7FF << 52,
            0xFFF << 51 | payload,
            0x7FF << 52 | payload,
        ]);
        f64::from_bits(u64::from(self.0.rng.bool()) << 63 | magnitude)
    }

    fn exponent(&mut self) -> i64 {
        match self.0.rng.u32(..16) {
            0 | 1 => 1023 - self.0.pick(&[0, 0, 0, 1, 2]),
            2 => self.0.pick(&[-1074, -1023, -1022, -969, -917]) + self.0.within(1),
            3 => self.0.rng.i64(-1074..-900),
            4..7 => self.0.rng.i64(-1074..1024),
            7..11 => self.0.rng.i64(-4..112),
            _ => self.0.within(3),
        }
    }

    /// Gives a high half a low one: mostly at or below half its last unit, and now and then any.
    fn complete(&mut self, high: f64) -> u128 {
        let tie = exponent_of(high) - 53;
        let exponent = match self.0.rng.u32(..32) {
            0 => return pair(high, self.special()),
            1 => self.exponent(),
            2 => tie + self.0.rng.i64(0..56),
            3..8 => return pair(high, self.0.pick(&[0.0, 0.0, -0.0])),
            8..11 => {
                let exponent = tie - self.0.rng.i64(0..2);
                let power = self.half_at(exponent);
                return pair(high, f64::from_bits(power.to_bits() & !FRACTION));
            }
            11 | 12 => self.0.rng.i64(-1075..=tie.max(-1075)),
            13..18 => tie - self.0.rng.i64(1..64),
            _ => tie - self.0.rng.i64(1..4),
        };
        pair(high, self.half_at(exponent))
    }

    fn at(&mut self, exponent: i64) -> u128 {
        let high = self.half_at(exponent);
        self.complete(high)
    }

    fn any(&mut self) -> u128 {
        let exponent = self.exponent();
        match self.0.rng.u32(..40) {
            0 => pair(self.special(), self.special()),
            1 | 2 => {
                let high = self.special();
                self.complete(high)
            }
            3 => {
                let sign = self.0.pick(&[1.0, -1.0]);
                let low = f64::from_bits((1993 << 52) - self.0.rng.u64(..4));
                pair(sign * f64::MAX, sign * low)
            }
            _ => self.at(exponent),
        }
    }

    /// Returns a pair that is the given one or nearly, or its negation.
    fn beside(&mut self, bits: u128) -> u128 {
        let [high, low] = halves(bits);
        let step = self.0.pick(&[1, -1, 2]);
        let moved = |half: f64| f64::from_bits(half.to_bits().wrapping_add_signed(step));
        let near = match self.0.rng.u32(..8) {
            0 | 1 => bits,
            2 => pair(high, moved(low)),
            3 => pair(high, -low),
            4 => self.complete(moved(high)),
            5 if high.is_finite() && low.is_finite() && moved(high).is_finite() => {
                pair(moved(high), (high - moved(high)) + low)
            }
            _ => self.complete(high),
        };
        if self.0.rng.bool() { near ^ pair(-0.0, -0.0) } else { near }
    }

    /// Returns a second operand that makes the operation hard.
    fn partner(&mut self, name: &str, first: u128) -> u128 {
        let own = exponent_of(halves(first)[0]);
        let exponent = match (name, self.0.rng.u32(..8)) {
            (_, 0 | 1) => return self.any(),
            (_, 2) => return self.beside(first),
            ("mul" | "mul_add", _) => self.exponent() - own,
            ("div", _) => own - self.exponent(),
            (_, 3 | 4) => own - self.0.rng.i64(-2..112),
            ("remainder" | "truncated_remainder", 5) => {
                // The quotient is near a whole number, or a half.
                let times = (self.0.rng.u32(1..) >> self.0.rng.u32(..32)).max(1);
                let times = DoubleDouble::<Qd>::from_f64((f64::from(times) / 2.0).into());
                return (DoubleDouble::<Qd>::from_bits(first) / times).to_bits();
            }
            ("remainder" | "truncated_remainder", _) => own - self.0.rng.i64(0..4),
            _ => return self.beside(first),
        };
        self.at(exponent)
    }

    fn arithmetic(&mut self, name: &str, arity: usize) -> Vec<u128> {
        let mut first = self.any();
        if name == "sqrt" && halves(first)[0] < 0.0 && !self.0.one_in(8) {
            first ^= pair(-0.0, -0.0);
        }
        let mut operands = vec![first];
        if arity > 1 {
            operands.push(self.partner(name, first));
        }
        if arity > 2 {
            let [left, right] = [first, operands[1]].map(DoubleDouble::<Qd>::from_bits);
            operands.push(self.partner("add", (left * right).to_bits()));
        }
        operands
    }

    /// Returns a positive point where rounding to a pair changes, or one very near a pair.
    fn boundary(&mut self) -> Float {
        let mut values = std::iter::repeat_with(|| value_of(&self.any().into()).abs());
        let value = values.find(Float::is_normal).expect("the values never end");
        let offset = quantum(&value) - self.0.pick(&[0, 1, 1, 1, 2, 9]);
        let moved =
            Float::with_val(SPAN, &value + &signed(dyadic(&1.into(), offset), self.0.rng.bool()));
        if self.0.one_in(4) || moved.is_zero() { value } else { moved }
    }

    /// Returns a value that is a tie, or within a far bit of one, for a format of `bits` bits.
    fn near_tie(&mut self, exponent: i64, bits: u32) -> u128 {
        let tie = self.0.value_at(exponent, bits + 1);
        let [high, low] = halves(Item::bits(nearby(&tie, Rounding::TiesToEven)).low_bits());
        if low == 0.0 && self.0.rng.bool() { self.complete(high) } else { pair(high, low) }
    }

    fn near_whole(&mut self, most_bits: u32) -> u128 {
        let bits = match self.0.rng.u32(..4) {
            0 => return self.any(),
            1 => most_bits - self.0.rng.u32(..2).min(most_bits),
            _ => self.0.rng.u32(..=most_bits),
        };
        let places = self.0.rng.u32(..2);
        self.near_tie(i64::from(bits) - 1, (bits + places).saturating_sub(1))
    }

    fn text(&mut self) -> String {
        if self.0.one_in(4) {
            return self.0.numeral(binary64(), 53);
        }
        let (goal, sign) = (self.boundary(), self.0.pick(&["", "-"]));
        if self.0.one_in(6) {
            let (integer, exponent) = goal.to_integer_exp().expect("a boundary is finite");
            return format!(
                "{sign}0x{}",
                self.0.spell(format!("{integer:x}"), exponent.into(), 'f')
            );
        }
        let all = decimal_exponent(&goal) + 1 + places(&goal);
        let count = if self.0.rng.bool() { all } else { self.0.rng.i64(1..100) };
        let (digits, first) = first_digits(&goal, count, self.0.pick(&[Round::Down, Round::Up]));
        format!("{sign}{}", self.0.spell(digits, first + 1 - count, '9'))
    }

    /// Returns the operand of a conversion from another family.
    fn foreign(&mut self, source: Format) -> Item {
        let goal = signed(self.boundary(), self.0.rng.bool());
        match source {
            Format::Integer(integer) if self.0.rng.bool() => {
                let whole = goal.to_integer_exp().expect("a boundary is finite").0;
                let whole = whole.clone() >> whole.find_one(0).unwrap_or(0);
                Item::bits(encoded(&whole.keep_bits(integer.width())))
            }
            Format::Binary(_) if self.0.rng.bool() => {
                Item::bits(self.0.near(carrier(source), &goal))
            }
            Format::Decimal(_) if self.0.rng.bool() => {
                let (digits, first) = first_digits(&goal, 40, Round::Down);
                read(source, &format!("{digits}e{}", first - 39))
            }
            _ => {
                let call = Call::new("to_f64", source).expect("every format converts");
                self.0.request(call, Env::IEEE).operands.remove(0)
            }
        }
    }

    fn exported(&mut self, target: Format) -> u128 {
        match target {
            Format::Integer(integer) => self.near_whole(integer.width()),
            Format::Binary(_) if !self.0.one_in(3) => {
                let layout = carrier(target);
                let exponent = self.0.exponent(layout).clamp(-1074, 1023);
                self.near_tie(exponent, layout.precision)
            }
            Format::Decimal(_) if self.0.rng.bool() => self.short_decimal(),
            _ => self.any(),
        }
    }

    /// Returns the pair nearest a decimal of few digits, which is often a tie for fewer.
    fn short_decimal(&mut self) -> u128 {
        let length = self.0.pick(&[1, 2, 7, 16, 30, 34]);
        let digits: String = (0..length).map(|_| self.0.rng.digit(10)).collect();
        let reach = self.0.pick(&[3, 25, 330]);
        let format = "ddqd".parse().expect("the format exists");
        read(format, &format!("{digits}5e{}", self.0.within(reach))).low_bits()
    }

    fn exact(&mut self) -> Vec<Item> {
        let (integer, exponent) = self.boundary().to_integer_exp().expect("a boundary is finite");
        let cut = integer.significant_bits().saturating_sub(self.0.pick(&[512, 512, 128, 0]));
        let far = self.0.pick(&[0, 0, 0, 0, 0, 0, 0, 1, -60, i64::MAX / 2, i64::MIN / 2]);
        vec![
            Item::Plain(Value::Truth(self.0.rng.bool())),
            count(i64::from(exponent) + i64::from(cut) + far),
            Item::Plain(Value::Natural(encoded(&(integer >> cut)))),
            Item::Plain(Value::Truth(self.0.one_in(3))),
        ]
    }

    /// Returns a pair and the count that goes with it.
    fn with_count(&mut self, name: &str) -> (u128, i64) {
        let bits = self.any();
        let extreme = self.0.pick(&[i32::MAX, -i32::MAX, 1 << 30]).into();
        match (name, self.0.rng.u32(..8)) {
            ("scale_b", 0) => (bits, self.0.pick(&[i64::MIN, i64::MAX, extreme, 2100, -2100])),
            ("scale_b", _) => {
                (bits, self.exponent() + self.0.within(1) - exponent_of(halves(bits)[0]))
            }
            ("npwr", 0) => (self.complete(1.0), extreme >> self.0.rng.u32(..24)),
            ("nroot", 0) => (bits, extreme >> self.0.rng.u32(..31)),
            ("npwr", _) => (bits, self.0.within(40) >> self.0.rng.u32(..4)),
            ("nroot", _) => (bits, self.0.rng.i64(-1..16)),
            _ => {
                let bits = if self.0.rng.bool() { bits } else { self.short_decimal() };
                let value = value_of(&Encoded::from(bits));
                (bits, self.0.places(&value, name == "print_scientific"))
            }
        }
    }
}

/// Returns the encoding that the model reads a text as.
fn read(format: Format, text: &str) -> Item {
    let call = Call::new("parse", format).expect("every float is parsed");
    model::apply(&call, &Env::IEEE, &[Value::Text(text)]).expect("it is a number").items.remove(0)
}

/// Returns operands for a call that [`covers`](super::covers) accepts.
pub(crate) fn operands(generator: &mut Generator, call: Call) -> Vec<Item> {
    let (mut pairs, operation) = (Pairs(generator), call.operation());
    let bits = match (operation.name, operation.operands) {
        _ if !matches!(call.format(), Format::DoubleDouble(_)) => {
            return vec![pairs.foreign(call.format())];
        }
        ("parse", _) => return vec![Item::Text(pairs.text())],
        ("round", _) => return pairs.exact(),
        (name, [_, Kind::Count]) => {
            let (bits, number) = pairs.with_count(name);
            return vec![Item::bits(bits), count(number)];
        }
        ("convert" | "to_int", _) => pairs.exported(call.target()),
        ("round_to_integral", _) => pairs.near_whole(112),
        ("from_payload" | "from_payload_signaling", _) => pairs.near_whole(52),
        ("print", _) if pairs.0.rng.bool() => pairs.short_decimal(),
        (name, kinds) => {
            return pairs.arithmetic(name, kinds.len()).into_iter().map(Item::bits).collect();
        }
    };
    vec![Item::bits(bits)]
}
