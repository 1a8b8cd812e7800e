//! Operands that aim at ties, cancellation, cohorts, the ends of the range and odd encodings.

use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use binade_softfloat::{BinaryFormat, Env, Rounding};
use fastrand::Rng;
use rug::{Float, Integer, Rational};

use super::arithmetic::product;
use super::convert::rational;
use super::layout::Magnitude::Finite;
use super::layout::{Datum, Layout, length, power_of_ten};
use super::machine::Machine;
use crate::Item;
use crate::model::exact::{encoded, natural, signed};
use crate::model::{layout, machine};

/// Returns operands for a call of §16.
pub(crate) fn operands(rng: &mut Rng, call: &Call, env: &Env) -> Vec<Item> {
    let [source, target] = [call.format(), call.target()].map(|format| match format {
        Format::Decimal(format) => Some(Layout::of(format)),
        _ => None,
    });
    let layout = source.or(target).expect("the call is of §16");
    let limit = env.precision.map_or(i64::MAX, |limit| limit.get().into());
    let mut maker = Maker { rng, layout, limit };
    let operation = call.operation();
    match (operation.name, operation.operands) {
        _ if operation.target.is_some() => vec![Item::bits(maker.convertible(call, target))],
        ("parse", _) => vec![Item::Text(maker.text())],
        ("round", _) => maker.exact(),
        (name, [Kind::Bits, Kind::Count]) => maker.with_count(name),
        (name, kinds) => maker.encodings(name, kinds.len()).into_iter().map(Item::bits).collect(),
    }
}

/// A coefficient and an exponent, which need not suit the format.
type Number = (Integer, i64);

struct Maker<'a> {
    rng: &'a mut Rng,
    layout: Layout,
    /// The behaviour's limit on precision.
    limit: i64,
}

/// Returns the last convergent of `ratio` whose denominator is below `bound`, as that denominator.
/// Its product with `ratio` is nearer to an integer than that of any smaller number.
fn best_denominator(ratio: Rational, bound: &Integer) -> Integer {
    let (mut numerator, mut denominator) = ratio.into_numer_denom();
    let (mut earlier, mut last) = (Integer::from(1), Integer::new());
    while denominator != 0 {
        let (quotient, rest) = numerator.div_rem(denominator.clone());
        let next = quotient * &last + earlier;
        if next >= *bound {
            break;
        }
        (numerator, denominator, earlier, last) = (denominator, rest, last, next);
    }
    last
}

impl Maker<'_> {
    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn bits(&mut self, count: u32) -> Integer {
        natural(&Encoded([(); 8].map(|()| self.rng.u64(..)))).keep_bits(count)
    }

    fn below(&mut self, bound: &Integer) -> Integer {
        self.bits((bound.significant_bits() + 16).min(512)) % bound
    }

    /// Returns a number of exactly `count` digits, often with the runs that make carries and ties.
    fn digits(&mut self, count: i64) -> Integer {
        let (least, tail) = (power_of_ten(count - 1), self.rng.i64(0..count));
        let random = self.below(&(least * 9_u32).into()) + least;
        let unit = power_of_ten(tail);
        let round = Integer::from(&random / unit) * unit;
        let number = match self.rng.u32(..16) {
            0 => least.clone(),
            1 => power_of_ten(count) - self.below(unit) - 1,
            2 => least + self.below(unit),
            3 => Integer::from(least * 5) + self.rng.i32(-1..=1),
            4 | 5 => round,
            6 => round + unit - 1,
            7 | 8 => round + Integer::from(unit / 2) + [0, 0, 1, -1][self.rng.usize(..4)],
            // The ends of machine words, and the divisors that give exact quotients.
            9 => {
                (Integer::from(1) << least.significant_bits() << self.rng.u32(..3))
                    - self.rng.u32(..2)
            }
            10 => Integer::u_pow_u(5, (count * 10 / 7) as u32).into(),
            _ => return random,
        };
        if length(&number) == count { number } else { random }
    }

    fn coefficient(&mut self) -> Integer {
        let most = self.layout.precision;
        let count = if self.rng.bool() { most } else { self.rng.i64(1..=most) };
        self.digits(count)
    }

    /// Returns an exponent for a first digit: one where something happens, or a little out of range.
    fn place(&mut self, layout: Layout) -> i64 {
        let (precision, least) = (layout.precision, layout.least_exponent());
        match self.rng.u32(..16) {
            0..7 => self.rng.i64(-precision - 2..=precision + 2),
            7 | 8 => self.rng.i64(least - 2..=layout.emin),
            9 => layout.emin + self.rng.i64(-1..=0),
            10 => least + self.rng.i64(-2..=0),
            11 => layout.emax - self.rng.i64(0..=precision),
            12 | 13 => layout.emax + self.rng.i64(0..=1),
            14 => self.rng.i64(-330..=330).clamp(least, layout.emax),
            _ => self.rng.i64(least..=layout.emax),
        }
    }

    fn number_at(&mut self, first: i64) -> Number {
        let coefficient = self.coefficient();
        let exponent = first + 1 - length(&coefficient);
        (coefficient, exponent)
    }

    fn number(&mut self) -> Number {
        let first = self.place(self.layout).clamp(self.layout.least_exponent(), self.layout.emax);
        self.number_at(first)
    }

    /// Returns a value or a midpoint of a format, with its first digit at `first`.
    fn boundary(&mut self, layout: Layout, first: i64) -> Number {
        let count = layout.precision.min(self.limit) - (layout.emin - first).max(0);
        let kept = match count {
            ..=0 => Integer::new(),
            _ if self.one_in(6) => Integer::from(power_of_ten(count) - 1),
            _ => self.digits(count),
        };
        (kept * 10 + if self.one_in(4) { 0 } else { 5 }, first - count.max(0))
    }

    /// Encodes a neighbour of `magnitude` × 10^`exponent`, with any sign and any member of its cohort.
    fn near(&mut self, magnitude: &Rational, exponent: i64) -> Encoded {
        let direction = if self.rng.bool() { Rounding::TowardZero } else { Rounding::AwayFromZero };
        let env = Env::IEEE.with_rounding(direction).with_saturate(true);
        let shift = if self.one_in(3) { self.rng.i64(-8..=34) } else { 0 };
        Machine::new(self.layout, env).deliver(
            self.rng.bool(),
            magnitude,
            exponent,
            exponent + shift,
        )
    }

    fn encode(&mut self, (coefficient, exponent): Number) -> Encoded {
        self.near(&coefficient.into(), exponent)
    }

    /// Encodes a number, or one a little way off it.
    fn jittered(&mut self, (coefficient, exponent): Number) -> Encoded {
        let (extra, step) = (self.rng.i64(0..=self.layout.precision), self.rng.i32(-1..=1));
        match step {
            0 => self.encode((coefficient, exponent)),
            _ => self.encode(((coefficient * power_of_ten(extra) + step).abs(), exponent - extra)),
        }
    }

    /// Returns a zero, an infinity, a NaN or arbitrary bits, none of which need be canonical.
    fn special(&mut self) -> Encoded {
        let (layout, negative) = (self.layout, self.rng.bool());
        let (width, trailing) = (layout.width, layout.trailing_bits);
        let datum = match self.rng.u32(..12) {
            0..4 => {
                let exponent = self.place(layout);
                return self.encode((Integer::new(), exponent));
            }
            4 | 5 => Datum::infinite(negative),
            6 => Datum::nan(negative, self.rng.bool(), self.rng.u32(..3)),
            7 | 8 => Datum::nan(negative, self.rng.bool(), self.coefficient() / 10),
            9 => return encoded(&self.bits(width)),
            // In BID, the first coefficients that are too large. In DPD, declets of large digits.
            _ => {
                let nines =
                    Datum::finite(negative, power_of_ten(layout.precision) - Integer::from(1), 0);
                let nines = natural(&layout.encode(&nines));
                return encoded(&match layout.is_dpd {
                    true => {
                        nines
                            | Integer::from(self.rng.u32(..4))
                                << (self.rng.u32(..trailing / 10) * 10 + 8)
                    }
                    false => nines + self.rng.u32(..3),
                });
            }
        };
        let spare = [0, 0, 0, trailing, width - 7][self.rng.usize(..5)];
        encoded(&(natural(&layout.encode(&datum)) | self.bits(spare)))
    }

    fn any(&mut self) -> Encoded {
        if self.one_in(6) {
            return self.special();
        }
        let number = self.number();
        self.encode(number)
    }

    fn encodings(&mut self, name: &str, count: usize) -> Vec<Encoded> {
        match (self.rng.u32(..12), name) {
            (0, _) => (0..count).map(|_| self.special()).collect(),
            (1 | 2, _) => (0..count).map(|_| self.any()).collect(),
            (_, "mul") => self.factors().into(),
            (_, "div") => self.quotient().into(),
            (_, "mul_add") => self.fused().into(),
            (_, "sqrt") => vec![self.square()],
            (3..8, _) if name.contains("remainder") => {
                let (divisor, exponent) = self.number();
                let halves = self.coefficient() % 2000;
                let dividend = self.jittered((halves * 5 * &divisor, exponent - 1));
                vec![dividend, self.encode((divisor, exponent))]
            }
            (_, "round_to_integral" | "from_payload" | "from_payload_signaling") => {
                let integral = self.integral(self.layout.precision);
                vec![self.jittered(integral)]
            }
            _ if count == 2 => self.overlapping().into(),
            _ => vec![self.any()],
        }
    }

    /// Returns a whole number of up to `most` digits, or one and a half more.
    fn integral(&mut self, most: i64) -> Number {
        let count = self.rng.i64(0..=most);
        let whole = if count == 0 { Integer::new() } else { self.digits(count) };
        (whole * 10 + 5 * self.rng.u32(..2), -1)
    }

    /// Returns two numbers that are nearly equal, or whose digits overlap, meet or just fail to.
    fn overlapping(&mut self) -> [Encoded; 2] {
        let ((coefficient, exponent), precision) = (self.number(), self.layout.precision);
        let first = exponent + length(&coefficient) - 1;
        let other = match self.rng.u32(..8) {
            0 | 1 => (coefficient.clone(), exponent),
            2 => (5.into(), first - precision.min(self.limit) - self.rng.i64(0..2)),
            3 => (Integer::new(), exponent + self.rng.i64(-precision..=precision)),
            4 => {
                let gap = self.rng.i64(0..2 * precision + 4);
                self.number_at(first - gap)
            }
            5 => {
                let gap = precision + self.rng.i64(-1..3);
                self.number_at(first - gap)
            }
            _ => (self.coefficient(), exponent + self.rng.i64(-2..=precision)),
        };
        let mut pair = [self.encode((coefficient, exponent)), self.jittered(other)];
        self.rng.shuffle(&mut pair);
        pair
    }

    /// Returns a second operand and a place for the result, such that the first can be in range.
    fn partner(&mut self, sign: i64) -> (Number, i64) {
        let (mut number, goal) = (self.number(), self.place(self.layout));
        let range = self.layout.least_exponent()..self.layout.greatest_exponent();
        if !range.contains(&(goal + sign * number.1)) {
            number.1 = -sign * goal / 2;
        }
        (number, goal)
    }

    fn factors(&mut self) -> [Encoded; 2] {
        let ((right, exponent), goal) = self.partner(-1);
        let modulus = power_of_ten(self.layout.precision - self.rng.i64(0..2));
        let left = match (self.rng.u32(..3), right.clone().invert(modulus)) {
            // The digits that are rounded off lie within a hair of a half, or of nothing.
            (0, Ok(inverse)) => {
                let low = Integer::from(modulus / self.rng.u32(1..=2)) + self.rng.i32(-2..=2);
                low * inverse % modulus
            }
            (1, _) => {
                let (result, scale) = self.boundary(self.layout, goal);
                let left = self.near(&(result, right.clone()).into(), scale - exponent);
                return [left, self.encode((right, exponent))];
            }
            _ => self.coefficient(),
        };
        let scale = goal + 1 - length(&(&left * &right).into()) - exponent;
        [self.encode((left, scale)), self.encode((right, exponent))]
    }

    fn quotient(&mut self) -> [Encoded; 2] {
        let ((divisor, exponent), goal) = self.partner(1);
        let shift = power_of_ten(self.layout.precision).clone();
        let dividend = match (self.rng.u32(..4), shift.invert(&divisor)) {
            // What remains after p more digits is within a hair of half the divisor, or of all of it.
            (0, Ok(inverse)) => {
                let rest = Integer::from(&divisor / self.rng.u32(1..=2)) + self.rng.i32(-1..=1);
                ((rest * inverse % &divisor).abs(), goal + exponent + 1)
            }
            (1, _) => {
                let (result, scale) = self.number_at(goal);
                (result * &divisor, scale + exponent)
            }
            (2, _) => {
                let (result, scale) = self.boundary(self.layout, goal);
                (result * &divisor, scale + exponent)
            }
            _ => self.number_at(goal + exponent + length(&divisor) - 1),
        };
        [self.encode(dividend), self.encode((divisor, exponent))]
    }

    fn fused(&mut self) -> [Encoded; 3] {
        let ([a, b], layout) = (self.factors(), self.layout);
        let Finite(digits, exponent) = product(&layout.decode(&a), &layout.decode(&b)).magnitude
        else {
            unreachable!("the factors are finite")
        };
        let (first, precision) = (exponent + length(&digits) - 1, layout.precision);
        let addend = match self.rng.u32(..8) {
            0 => return [a, b, self.special()],
            1 | 2 => (digits, exponent),
            // It cancels the low digits of the product, or all but a half.
            3 => {
                let unit = power_of_ten((length(&digits) - precision).max(0));
                (digits % unit + Integer::from(unit / 2) * self.rng.u32(..2), exponent)
            }
            choice => {
                let gap = match choice {
                    4 => precision + self.rng.i64(-1..3),
                    5 => -self.rng.i64(2 * precision - 2..4 * precision),
                    _ => self.rng.i64(-2 * precision..2 * precision),
                };
                self.number_at(first + gap)
            }
        };
        [a, b, self.encode(addend)]
    }

    fn square(&mut self) -> Encoded {
        let first = self.place(self.layout) / 2;
        let (root, exponent) = match self.rng.u32(..4) {
            0 => {
                let any = self.any();
                return self.layout.with_sign(&any, false);
            }
            1 => (self.coefficient() % power_of_ten(self.layout.precision / 2), first),
            _ => self.boundary(self.layout, first),
        };
        let square = self.encode((root.square(), 2 * exponent));
        self.layout.with_sign(&square, false)
    }

    fn with_count(&mut self, name: &str) -> Vec<Item> {
        let bits = self.any();
        let (exponent, digits) = match self.layout.decode(&bits).magnitude {
            Finite(coefficient, exponent) => (exponent, length(&coefficient)),
            _ => (0, 1),
        };
        let count = match name {
            "scale_b" if self.one_in(16) => {
                [i64::MIN, i64::MAX, i32::MIN.into(), i32::MAX.into(), 1 << 32][self.rng.usize(..5)]
            }
            "scale_b" => self.place(self.layout) - exponent - digits + 1,
            _ if self.one_in(64) => [-1, 1_000_001][self.rng.usize(..2)],
            "print_fixed" => (-exponent - self.rng.i64(-2..digits + 2)).max(0),
            _ => self.rng.i64(0..digits + 2),
        };
        vec![Item::bits(bits), Item::Plain(Value::Count(count))]
    }

    /// Returns a boundary of the format, with up to `most` more digits, the last of which may be off.
    fn long_number(&mut self, most: i64) -> Number {
        if self.one_in(3) {
            let (coefficient, exponent) = self.number();
            return (coefficient * u32::from(!self.one_in(8)), exponent + self.rng.i64(-40..=40));
        }
        let first = self.place(self.layout);
        let ((digits, exponent), extra) =
            (self.boundary(self.layout, first), self.rng.i64(0..=most));
        ((digits * power_of_ten(extra) + self.rng.i32(-1..=1)).abs(), exponent - extra)
    }

    fn exact(&mut self) -> Vec<Item> {
        let most = [0, 4, 40, 115][self.rng.usize(..4)];
        let (digits, exponent) = self.long_number(most);
        let exponent = if self.one_in(32) {
            [i32::MIN, i32::MAX][self.rng.usize(..2)].into()
        } else {
            exponent
        };
        let (negative, sticky) = (Value::Truth(self.rng.bool()), Value::Truth(self.one_in(4)));
        [negative, Value::Count(exponent), Value::Natural(encoded(&digits)), sticky]
            .map(Item::Plain)
            .into()
    }

    fn text(&mut self) -> String {
        const ODDITIES: &str = "inf Infinity infinit nan NaN0 sNaN snan7 qnan NaN1.0 nan+1 nan0000000000000000000000000000000000000001 \
            . e5 1e 1e+ 1.2.3 1_0 +1 0x10 0x1p0 .5 5. 00.00 0e99999999999999999999 1e99999999999999999999 1e-18446744073709551616 1e4294967296";
        let sign = ["", "", "-", "+"][self.rng.usize(..4)];
        match self.rng.u32(..16) {
            0 => {
                let oddities: Vec<_> = ODDITIES.split_whitespace().collect();
                return format!("{sign}{}", oddities[self.rng.usize(..oddities.len())]);
            }
            1 => return format!("{sign}{}NaN{}", &"s"[self.rng.usize(..2)..], self.coefficient()),
            _ => {}
        }
        let most = [0, 4, 40, 900][self.rng.usize(..4)];
        let (digits, exponent) = self.long_number(most);
        let digits = format!("{}{digits}", "0".repeat([0, 0, 1, 50][self.rng.usize(..4)]));
        let (before, after) = digits.split_at(self.rng.usize(..=digits.len()));
        let point = if after.is_empty() && self.rng.bool() { "" } else { "." };
        match exponent + after.len() as i64 {
            0 => format!("{sign}{before}{point}{after}"),
            exponent if self.rng.bool() => format!("{sign}{before}{point}{after}e{exponent}"),
            exponent => format!("{sign}{before}{point}{after}E{exponent:+03}"),
        }
    }

    /// Returns the operand of a conversion, given the layout of its target if that is decimal.
    fn convertible(&mut self, call: &Call, target: Option<Layout>) -> Encoded {
        match (call.format(), call.target(), target) {
            (Format::Decimal(_), ..) if self.one_in(4) => self.any(),
            (Format::Decimal(_), _, Some(target)) => {
                let first = self.place(target);
                let boundary = self.boundary(target, first);
                self.jittered(boundary)
            }
            (Format::Decimal(_), Format::Binary(target), _) => self.near_binary_boundary(target),
            (Format::Decimal(_), target, _) => {
                let limit = Integer::from(1) << (target.width() - self.rng.u32(..2));
                let number = match self.rng.bool() {
                    true => (limit * 10 + 5 * self.rng.i32(-3..=2), -1),
                    false => self.integral(length(&limit).min(self.layout.precision)),
                };
                self.jittered(number)
            }
            (Format::Binary(source), ..) => self.binary(source),
            (source, ..) => {
                let first = self.rng.i64(0..=i64::from(source.width()) * 3 / 10);
                let (digits, exponent) = self.boundary(self.layout, first);
                let integer = match self.one_in(4) {
                    true => {
                        (Integer::from(1) << self.rng.u32(..=source.width())) - self.rng.u32(..2)
                    }
                    false => {
                        rational(&digits, exponent).floor().into_numer_denom().0
                            + self.rng.i32(-1..=1)
                    }
                };
                encoded(&if self.one_in(3) { -integer } else { integer }.keep_bits(source.width()))
            }
        }
    }

    /// Returns the exponent of a first bit, where something happens in a binary format.
    fn binary_place(&mut self, binary: layout::Layout) -> i64 {
        let (precision, reach) = (i64::from(binary.precision), self.layout.emax * 10 / 3);
        let place = match self.rng.u32(..8) {
            0..3 => self.rng.i64(-8..2 * precision),
            3 | 4 => binary.emin - self.rng.i64(0..=precision + 1),
            5 => binary.emax + self.rng.i64(0..=1),
            _ => self.rng.i64(binary.emin.max(-reach)..=binary.emax.min(reach)),
        };
        place.clamp(-reach, reach)
    }

    fn near_binary_boundary(&mut self, format: BinaryFormat) -> Encoded {
        let binary = layout::Layout::of(format);
        let first = self.binary_place(binary);
        let count = i64::from(binary.precision).min(self.limit) - (binary.emin - first).max(0);
        let half_unit = Rational::from(1) << (first - count.max(0)) as i32;
        if self.one_in(4) {
            let exponent = first * 30_103 / 100_000 - self.layout.precision + 1;
            let ratio = rational(&1.into(), exponent) / half_unit;
            let coefficient = best_denominator(ratio, power_of_ten(self.layout.precision));
            return self.encode((coefficient, exponent));
        }
        let top = Integer::from(1) << count.max(0) as u32;
        let halves = if self.one_in(4) { top * 2 - 1 } else { self.below(&top) + top };
        self.near(&(half_unit * halves), 0)
    }

    fn binary(&mut self, format: BinaryFormat) -> Encoded {
        let binary = layout::Layout::of(format);
        let first = match self.rng.bool() {
            true => self.place(self.layout),
            false => self.binary_place(binary) * 30_103 / 100_000,
        };
        let magnitude = match self.rng.u32(..12) {
            0 => return encoded(&self.bits(binary.width)),
            1 => {
                let field = [0, binary.top_field()][self.rng.usize(..2)];
                let trailing =
                    self.bits(512) >> self.rng.u32(..=512) << self.rng.u32(..=binary.precision);
                return binary.join(self.rng.bool(), field, trailing);
            }
            2 | 3 => Rational::from(self.coefficient()) >> self.rng.u32(..12),
            4 | 5 => {
                let scale = (first * 33_219 / 10_000 - i64::from(binary.precision)) as i32;
                let half_unit = rational(&5.into(), first - self.layout.precision);
                let bound = Integer::from(1) << binary.precision;
                Rational::from(best_denominator(half_unit.recip() << scale, &bound)) << scale
            }
            _ => {
                let (digits, exponent) = self.boundary(self.layout, first);
                rational(&digits, exponent)
            }
        };
        let value = signed(Float::with_val(binary.precision + 8, magnitude), self.rng.bool());
        machine::Machine::nearby(binary, &value, Rounding::ALL[self.rng.usize(..8)]).0
    }
}
