//! Seeded requests that aim at ties, cancellation, subnormals and overflow.

mod arithmetic;
mod text;
mod values;

use std::num::NonZeroU32;

use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, OPTIONS, PRESETS, Value};
use binade_softfloat::{Env, Packed, Rounding, Specials};
use rug::{Float, Integer};

use crate::model::carrier;
use crate::model::exact::{dyadic, encoded, leading, scaled};
use crate::model::layout::Layout;
use crate::{Item, Request};

/// A source of requests. One seed always gives the same ones.
pub struct Generator {
    pub(crate) rng: fastrand::Rng,
}

fn count(count: i64) -> Item {
    Item::Plain(Value::Count(count))
}

impl Generator {
    /// Returns the generator of a seed.
    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed) }
    }

    /// Returns a preset in some direction, and half of the time with other fields changed.
    pub fn behavior(&mut self) -> Env {
        let mut env = self.pick(&PRESETS).1;
        if !self.one_in(5) {
            env.rounding = self.pick(&Rounding::ALL);
        }
        if self.rng.bool() {
            for _ in 0..self.rng.u32(..6) {
                self.pick(&OPTIONS).1(&mut env);
            }
            env.flush_to_zero |= self.one_in(4);
            env.denormals_are_zero |= self.one_in(4);
            env.saturate |= self.one_in(6);
            let most = self.pick(&[0, 0, 0, 0, 4, 12, 64, 512]);
            env.precision = NonZeroU32::new(self.rng.u32(..=most));
        }
        env
    }

    /// Returns a request with operands that suit the call and the behaviour.
    pub fn request(&mut self, call: Call, env: Env) -> Request {
        let (source, target) = (carrier(call.format()), carrier(call.target()));
        let precision = env.precision.map_or(u32::MAX, NonZeroU32::get).min(target.precision);
        let (name, kinds) = (call.operation().name, call.operation().operands);
        let operands = match (name, call.format()) {
            _ if crate::double_double::covers(&call) => crate::double_double::operands(self, call),
            _ if crate::decimal::covers(&call) => {
                crate::decimal::operands(&mut self.rng, &call, &env)
            }
            _ if crate::vector::covers(&call) => crate::vector::operands(self, call),
            (_, Format::Integer(format)) => vec![Item::bits(self.integer(format.width(), target))],
            (_, Format::Packed(format)) => vec![Item::bits(self.rng.u64(..1 << format.width()))],
            _ if call.operation().clause.starts_with("18.") => {
                crate::elementary::operands(self, call)
            }
            ("parse", _) => vec![Item::Text(self.numeral(target, precision))],
            ("round", _) => self.exact(target, precision),
            ("scale_b", _) => self.scaling(target),
            ("print" | "print_hex" | "print_exact", _) => {
                vec![Item::bits(self.printable(source, name == "print_exact"))]
            }
            ("print_fixed" | "print_scientific", _) => {
                let bits = self.printable(source, name == "print_fixed");
                let places = self.places(&source.decode(&bits).value, name == "print_scientific");
                vec![Item::bits(bits), count(places)]
            }
            _ if kinds[0] == Kind::Slice => self.slices(name, kinds.len(), source, precision),
            _ => self.encodings(call, precision).into_iter().map(Item::bits).collect(),
        };
        Request { call, env, operands }
    }

    fn encodings(&mut self, call: Call, precision: u32) -> Vec<Encoded> {
        let (layout, arity) = (carrier(call.format()), call.operation().operands.len());
        let aimed = match self.rng.u32(..12) {
            0 => return (0..arity).map(|_| self.special(layout)).collect(),
            1..4 => None,
            _ => self.aim(call, precision),
        };
        match aimed {
            Some(values) => values.iter().map(|value| self.near(layout, value)).collect(),
            None => (0..arity).map(|_| self.encoding(layout)).collect(),
        }
    }

    /// Returns operands that are hard for the operation, if any are harder than others.
    fn aim(&mut self, call: Call, precision: u32) -> Option<Vec<Float>> {
        let (layout, name) = (carrier(call.format()), call.operation().name);
        Some(match (name, call.target()) {
            ("add" | "augmented_add", _) => self.addends(layout, precision).into(),
            ("sub" | "augmented_sub", _) => {
                let [a, b] = self.addends(layout, precision);
                vec![a, -b]
            }
            ("mul" | "augmented_mul", _) => self.factors(layout, precision).into(),
            ("div", _) => self.ratio(layout, precision).into(),
            ("sqrt", _) => vec![self.square(layout, precision)],
            ("mul_add", _) => self.fused(layout, precision).into(),
            _ if name.contains("remainder") => self.multiple(layout).into(),
            ("round_to_integral" | "from_payload" | "from_payload_signaling", _) => {
                vec![self.near_integer(layout.precision - 1)]
            }
            (_, Format::Integer(format)) => vec![self.near_integer(format.width())],
            (_, Format::Packed(Packed::E8M0)) => {
                vec![self.boundary(Layout::new(10, 8, Specials::Ieee), 1).abs()]
            }
            ("convert" | "encode_channel", target) => {
                let goal = self.boundary(carrier(target), precision);
                vec![self.nudged(goal, layout.precision)]
            }
            _ if call.operation().operands.len() == 2 => {
                let value = self.boundary(layout, layout.precision);
                vec![if self.one_in(3) { -value.clone() } else { value.clone() }, value]
            }
            _ => return None,
        })
    }

    /// Now and then moves a value by one of its first `bits` bits, which a conversion must not lose.
    fn nudged(&mut self, value: Float, bits: u32) -> Float {
        let exponent = leading(&value) - self.rng.i64(1..=i64::from(bits));
        let step = self.value_at(exponent, 1);
        if self.one_in(3) { Float::with_val(bits + value.prec(), &value + &step) } else { value }
    }

    /// Returns a multiple of a quarter, often near an end of the range of integers of `width` bits.
    fn near_integer(&mut self, width: u32) -> Float {
        let any = self.rng.i64(0..=i64::from(width));
        let exponent = self.pick(&[
            -2,
            -1,
            0,
            any,
            any,
            any % 24,
            i64::from(width) - 2,
            i64::from(width) - 1,
            width.into(),
        ]);
        let bits = (exponent + self.rng.i64(1..=3)).max(1);
        self.value_at(exponent, bits as u32)
    }

    fn integer(&mut self, width: u32, target: Layout) -> Encoded {
        let exponent = if self.one_in(3) { width - 1 } else { self.rng.u32(..width) };
        let value = self.value_at(exponent.into(), target.precision + 1);
        let integer = match self.rng.u32(..4) {
            0 => self.pattern(width),
            _ => self.nudged(value, exponent + 1).to_integer().expect("the value is finite"),
        };
        encoded(&integer.keep_bits(width))
    }

    fn vast_count(&mut self) -> i64 {
        self.pick(&[i64::MIN, i64::MAX, i32::MIN.into(), i32::MAX.into(), 1 << 32, -(1 << 32)])
    }

    /// Returns the operands of `round`.
    fn exact(&mut self, layout: Layout, precision: u32) -> Vec<Item> {
        let goal = self.boundary(layout, precision);
        let length = self.rng.u32(1..=512);
        let mut exponent = leading(&goal) + 1 - i64::from(length);
        let mut significand =
            scaled(goal.abs(), -exponent).trunc().to_integer().expect("it is finite");
        match self.rng.u32(..16) {
            0 => significand = Integer::new(),
            1 => exponent = self.vast_count(),
            2..6 => significand = self.pattern(length),
            _ => {}
        }
        let [negative, sticky] = [2, 3].map(|odds| Item::Plain(Value::Truth(self.one_in(odds))));
        vec![negative, count(exponent), Item::Plain(Value::Natural(encoded(&significand))), sticky]
    }

    fn scaling(&mut self, layout: Layout) -> Vec<Item> {
        let bits = self.encoding(layout);
        let to_goal = self.exponent(layout) + self.within(1) - leading(&layout.decode(&bits).value);
        vec![Item::bits(bits), count(if self.one_in(12) { self.vast_count() } else { to_goal })]
    }

    /// Returns slices in which a hard pair hides among terms that cancel, at any distance from it.
    fn slices(&mut self, name: &str, arity: usize, layout: Layout, precision: u32) -> Vec<Item> {
        let one = dyadic(&Integer::from(1), 0);
        let mut rows: Vec<[Encoded; 2]> = Vec::new();
        if !self.one_in(4) {
            for term in self.addends(layout, precision) {
                rows.push([self.near(layout, &term), self.near(layout, &one)]);
            }
        }
        let most = self.pick(&[0, 1, 2, 3, 3, 12]);
        for _ in 0..self.rng.u32(..=most) {
            let [a, b] = self.factors(layout, precision);
            let other = if name == "dot" { b } else { self.nudged(a.clone(), layout.precision) };
            let row = [self.near(layout, &a), self.near(layout, &other)];
            let (negative, field, trailing) = layout.split(&row[0]);
            rows.push(row);
            if !self.one_in(5) {
                rows.push([layout.join(!negative, field, trailing), row[1]]);
            }
        }
        while self.one_in(4) {
            rows.push([self.special(layout), self.encoding(layout)]);
        }
        self.rng.shuffle(&mut rows);
        (0..arity).map(|side| Item::Slice(rows.iter().map(|row| row[side]).collect())).collect()
    }
}
