//! Arguments of the elementary functions: mostly within the domain, and often where a function is
//! exact, cancels, has a pole, or leaves the range.

use binade_softfloat::catalogue::{Kind, Value};
use ruint::aliases::U512;

use super::Generator;
use super::grid::{Number, pattern, power};
use crate::operations::values::encoded;

/// Each of a pair leads back from a result of the other to its argument.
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

const OF_POSITIVES: [&str; 8] =
    ["log", "log2", "log10", "acosh", "reciprocal_sqrt", "pow", "powr", "rootn"];
const OF_FRACTIONS: [&str; 5] = ["asin", "acos", "asin_pi", "acos_pi", "atanh"];

impl Generator {
    /// A multiple of a quarter, of either sign, of up to `bits` bits.
    fn quarters(&mut self, bits: u32) -> U512 {
        let (length, scale) = (self.rng.u32(1..=bits), -self.rng.i64(0..=2));
        let number = Number::new(pattern(&mut self.rng, length) | U512::ONE, scale);
        self.either_sign(self.encode(number))
    }

    /// A value anywhere in the range. A vast argument is slow to reduce, and shows nothing more.
    fn far_argument(&mut self) -> U512 {
        if self.call.format().width() <= 128 {
            return self.any();
        }
        let number = self.near_grid().number(&mut self.rng);
        self.encode(number)
    }

    fn argument(&mut self, name: &str) -> U512 {
        let precision = self.source.precision;
        let inverse = INVERSES
            .iter()
            .find_map(|pair| Some(pair[1 - pair.iter().position(|&one| one == name)?]));
        let exponent = match (self.rng.u8(..16), inverse) {
            (0 | 1, _) => return self.far_argument(),
            (2, _) => {
                let exact = self.quarters(12);
                return self.jitter(exact);
            }
            (3, _) => {
                let (one, distance) = (power(precision), self.rng.u32(..precision));
                let offset = pattern(&mut self.rng, distance);
                let near_one = if self.rng.bool() { one + offset } else { one - offset };
                return self.either_sign(self.encode(Number::new(near_one, -i64::from(precision))));
            }
            (4 | 5, _) if matches!(name, "sin" | "cos" | "tan") => {
                let (right_angle, turns) =
                    (self.apply("acos", &[U512::ZERO]), self.quarters(precision.min(40)));
                return self.jitter(Self::compute(self.mul, [right_angle, turns]));
            }
            // The logarithms of the ends of the range, and the powers of small numbers.
            (4..7, Some(inverse)) => {
                let result = if self.rng.bool() { self.far_argument() } else { self.quarters(6) };
                return self.jitter(self.apply(inverse, &[result]));
            }
            // Where the first terms of a series cease to be enough.
            (7 | 8, _) => -self.rng.i64(1..=i64::from(precision) + 2),
            _ if OF_FRACTIONS.contains(&name) => self.rng.i64(-4..0),
            _ if name == "acosh" => self.rng.i64(0..6),
            _ => self.rng.i64(-5..8),
        };
        let bits = self.number_at(exponent);
        if OF_POSITIVES.contains(&name) { self.apply("abs", &[bits]) } else { bits }
    }

    pub(super) fn elementary_sample(&mut self, out: &mut String) {
        let operation = self.call.operation();
        let first = self.argument(operation.name);
        self.write(first, out);
        let second = match (operation.operands.get(1), self.rng.u8(..8)) {
            (None, _) => return,
            (Some(Kind::Count), 0) => {
                let vast = [
                    i64::MIN,
                    i64::MAX,
                    i32::MIN.into(),
                    1 << 32,
                    self.rng.i64(..) >> self.rng.u8(..56),
                ];
                Value::Count(vast[self.rng.usize(..vast.len())])
            }
            (Some(Kind::Count), 1..4) => Value::Count(self.rng.i64(-130..=130)),
            (Some(Kind::Count), _) => Value::Count(self.rng.i64(-4..=5)),
            (_, 0 | 1) => Value::Bits(encoded(self.quarters(6))),
            // An exponent that takes the power to some chosen place, such as an end of the range.
            (_, 2 | 3) if operation.name.starts_with("pow") => {
                let power = self.far_argument();
                let logarithms =
                    [power, first].map(|bits| self.apply("log2", &[self.apply("abs", &[bits])]));
                Value::Bits(encoded(self.jitter(Self::compute(self.div, logarithms))))
            }
            (_, 2 | 3) => {
                let ratio = self.argument("");
                Value::Bits(encoded(Self::compute(self.mul, [first, ratio])))
            }
            _ => Value::Bits(encoded(self.argument(""))),
        };
        self.write_values(&[second], out);
    }
}
