//! Operands that aim at exact results, ties, results beside 1 or the argument, cancellation in the
//! reduction, and the ends of the range.

use binade_softfloat::Env;
use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use rug::float::Constant::Pi;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::mpfr::value;
use crate::model::carrier;
use crate::model::exact::{leading, signed};
use crate::{Generator, Item, decimal};

/// The greatest exponent of an angle. MPFR takes up to seconds to reduce one beyond it.
const LARGEST_ANGLE: i64 = 20_500;

/// Each function, beside its inverse.
const INVERSES: [[&str; 2]; 15] = [
    ["exp", "log"],
    ["exp2", "log2"],
    ["exp10", "log10"],
    ["expm1", "logp1"],
    ["exp2m1", "log2p1"],
    ["exp10m1", "log10p1"],
    ["sinh", "asinh"],
    ["cosh", "acosh"],
    ["tanh", "atanh"],
    ["sin", "asin"],
    ["cos", "acos"],
    ["tan", "atan"],
    ["sin_pi", "asin_pi"],
    ["cos_pi", "acos_pi"],
    ["tan_pi", "atan_pi"],
];

/// A source of numbers for one format. The sizes are in bits, in either radix.
struct Maker<'a> {
    generator: &'a mut Generator,
    format: Format,
    radix: u32,
    precision: i64,
    emin: i64,
    emax: i64,
}

/// Returns operands for a call of §18.
pub(crate) fn operands(generator: &mut Generator, call: Call) -> Vec<Item> {
    let (format, name) = (call.format(), call.operation().name);
    let (radix, [precision, emin, emax]) = match format {
        Format::Decimal(format) => {
            let decimal::Layout { precision, emin, emax, .. } = decimal::Layout::of(format);
            (10, [precision, emin, emax + 1].map(|digits| digits * 33_219 / 10_000))
        }
        _ => {
            let layout = carrier(format);
            (2, [layout.precision.into(), layout.emin, layout.emax])
        }
    };
    let is_angle = matches!(name, "sin" | "cos" | "tan");
    let emax = if is_angle { emax.min(LARGEST_ANGLE) } else { emax };
    let mut maker = Maker { generator, format, radix, precision, emin, emax };
    match call.operation().operands {
        [_] => {
            let x = maker.argument(name);
            vec![maker.encode(&x)]
        }
        [_, Kind::Bits] => maker.pair(name).iter().map(|value| maker.encode(value)).collect(),
        _ => {
            let (x, count) = maker.with_count(name);
            vec![maker.encode(&x), Item::Plain(Value::Count(count))]
        }
    }
}

impl Maker<'_> {
    fn real<T>(&self, value: T) -> Float
    where
        Float: rug::Assign<T>,
    {
        Float::with_val(self.precision as u32 + 80, value)
    }

    fn either_sign(&mut self, value: Float) -> Float {
        signed(value, self.generator.rng.bool())
    }

    /// Encodes a value or a neighbour of it, or now and then something special.
    fn encode(&mut self, value: &Float) -> Item {
        let is_special = !value.is_normal() || self.generator.one_in(20);
        Item::bits(match self.format {
            Format::Decimal(_) if is_special => {
                let call = Call::new("abs", self.format).expect("every format has it");
                return decimal::operands(&mut self.generator.rng, &call, &Env::IEEE).remove(0);
            }
            Format::Decimal(format) => self.in_decimal(decimal::Layout::of(format), value),
            _ if is_special => self.generator.special(carrier(self.format)),
            _ => self.generator.near(carrier(self.format), value),
        })
    }

    /// Encodes the nearest datum, in any member of its cohort.
    fn in_decimal(&mut self, layout: decimal::Layout, value: &Float) -> Encoded {
        let excess = leading(value) - leading(value).clamp(-22_000, 22_000);
        let magnitude: Rational =
            (value.clone().abs() >> excess as i32).to_rational().expect("it is finite");
        let mut machine = decimal::Machine::new(layout, Env::IEEE);
        let nearest = machine.deliver(*value < 0, &magnitude, 0, 0);
        let decimal::Magnitude::Finite(digits, exponent) = layout.decode(&nearest).magnitude else {
            return nearest;
        };
        let digits = (digits + self.generator.pick(&[0, 0, 0, 0, 0, 1, -1_i32])).abs();
        let preferred = exponent + self.generator.rng.i64(0..=2 * layout.precision);
        machine.deliver(*value < 0, &digits.into(), exponent, preferred)
    }

    /// Returns a value of either sign near 2^`exponent`, often of few digits.
    fn at(&mut self, exponent: i64) -> Float {
        let exponent = exponent.min(self.emax);
        let bits = self.generator.pick(&[1, 2, 5, self.precision / 2 + 1, self.precision]) as u32;
        let value = match self.generator.rng.bool() {
            true => self.generator.value_at(exponent, bits),
            false => {
                let length = self.precision as u32 + 8;
                let digits = self.generator.uniform(length) | Integer::from(1) << length;
                let value = self.real(digits) << (exponent - i64::from(length)) as i32;
                self.either_sign(value)
            }
        };
        if self.radix == 10 && self.generator.rng.bool() {
            let unit = self.real(10).pow((exponent - i64::from(bits)) * 3 / 10);
            return (self.real(value) / &unit).round() * unit;
        }
        self.real(value)
    }

    /// Returns a small value, often where a term of a series reaches the last place.
    fn small(&mut self) -> Float {
        let exponent = match self.generator.rng.u32(..3) {
            0 => -self.generator.rng.i64(0..=self.precision + 3),
            _ => -self.precision / self.generator.rng.i64(1..=3) + self.generator.within(3),
        };
        self.at(exponent)
    }

    fn at_an_end(&mut self) -> Float {
        let least = self.emin - self.precision;
        let exponent =
            self.generator.pick(&[least, self.emin, self.emax]) + self.generator.within(2);
        self.at(exponent)
    }

    /// Returns a count, most often a small one, of up to `bits` bits.
    fn count(&mut self, bits: i64) -> i64 {
        let bits = self.generator.pick(&[1, 2, 3, 5, bits / 2, bits]).clamp(1, 62);
        self.generator.within(1 << bits)
    }

    fn any(&mut self) -> Float {
        match self.generator.rng.u32(..12) {
            0 => self.at_an_end(),
            1 => {
                let exponent = self.generator.rng.i64(self.emin.min(self.emax)..=self.emax);
                self.at(exponent)
            }
            2 | 3 => self.small(),
            4 | 5 => {
                let near_one = self.small() + 1;
                self.either_sign(near_one)
            }
            6 | 7 => {
                let count = self.count(self.precision);
                self.real(count) >> self.generator.pick(&[0, 0, 1, 2])
            }
            8 => {
                let reach = (self.emax.min(LARGEST_ANGLE) / 4).max(2);
                let count = self.count(reach.ilog2().into());
                let base = self.generator.pick(&[2, 10]);
                self.real(base).pow(count) - self.generator.rng.u32(..2)
            }
            _ => {
                let exponent = self.generator.rng.i64(-10..=8);
                self.at(exponent)
            }
        }
    }

    fn argument(&mut self, name: &str) -> Float {
        let inverse = INVERSES.iter().find(|pair| pair.contains(&name));
        match (self.generator.rng.u32(..8), name, inverse) {
            (0 | 1, "sin" | "cos" | "tan", _) => {
                let count = self.count(self.precision);
                self.real(Pi) * count / 2
            }
            (0..3, "reciprocal_sqrt", _) => self.any().square().recip(),
            (2, _, Some(pair)) => {
                let (inverse, goal) = (pair[usize::from(pair[0] == name)], self.any());
                let goal =
                    if leading(&goal) > 64 && name.starts_with('a') { goal.recip() } else { goal };
                value(inverse, &goal, &goal, goal.prec()).0
            }
            (3..7, "log" | "log2" | "log10" | "acosh" | "reciprocal_sqrt", _) => self.any().abs(),
            _ => self.any(),
        }
    }

    /// Returns a number whose `count`th power has about the precision, or is a power of the radix.
    fn root(&mut self, count: i64) -> Float {
        let bits =
            (self.precision + 1).div_euclid(count.abs().max(1)) + self.generator.rng.i64(0..2);
        let odd = self.generator.uniform(bits as u32) | 1_u32;
        let odd =
            if self.generator.one_in(4) { self.real(5).pow(bits / 3) } else { self.real(odd) };
        let end = self.generator.pick(&[4, 4, self.emin - self.precision, self.emax]);
        let places = if self.radix == 2 { end } else { end * 3 / 10 } / count.abs().max(1);
        let unit = self.real(self.radix).pow(places - self.generator.rng.i64(0..=bits + 4));
        if self.generator.one_in(4) { unit } else { odd * unit }
    }

    fn pair(&mut self, name: &str) -> [Float; 2] {
        let x = self.any();
        match (self.generator.rng.u32(..8), name) {
            (0..3, "pow" | "powr") => {
                let degree = self.generator.pick(&[1, 1, 2, 2, 4, 8, 5.min(self.radix - 1)]);
                let count = self.count(6);
                let base = self.root(count.abs().max(degree.into())).pow(degree);
                [signed(base, self.generator.one_in(4)), self.real(count) / degree]
            }
            (3, "pow" | "powr") => {
                let y = self.any().abs().ln() / x.clone().abs().ln();
                [x.abs(), y]
            }
            (4..7, "pow" | "powr") => [x.abs(), self.any()],
            (0..3, "hypot") => {
                let bits = self.precision as u32 / 2 + 1;
                let [m, n] = [bits, self.generator.rng.u32(1..=bits)]
                    .map(|bits| self.generator.uniform(bits));
                let scale = self.generator.pick(&[
                    0,
                    self.emin - self.precision,
                    self.emax - self.precision,
                ]);
                let legs = [m.clone().square() - n.clone().square(), m * n * 2_u32];
                let unit =
                    self.real(self.radix).pow(if self.radix == 2 { scale } else { scale * 3 / 10 });
                legs.map(|leg| self.real(leg) * &unit)
            }
            (0 | 3, _) => [self.small() * &x, x],
            (1 | 4, _) => [self.either_sign(x.clone()), x],
            (2, _) => [x.clone(), self.small() * x],
            _ => [x, self.any()],
        }
    }

    fn with_count(&mut self, name: &str) -> (Float, i64) {
        let count = match self.generator.rng.u32(..12) {
            0 => self.generator.pick(&[i64::MIN, i64::MIN + 1, i64::MAX, i64::MAX - 1]),
            1 => self.count(62),
            _ => self.count(10),
        };
        let size = count.saturating_abs().min(1 << 20);
        let x = match (self.generator.rng.u32(..4), name) {
            (0, "rootn") => self.root(size).pow(size.min(1 << 10)),
            (0, _) => self.root(size),
            (1, "rootn") => self.any().pow(size.min(8)),
            (1, _) => (self.any().abs().ln() / count).exp(),
            _ => return (self.any(), count),
        };
        (if name == "compound" { x - 1 } else { signed(x, self.generator.one_in(4)) }, count)
    }
}
