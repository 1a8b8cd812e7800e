//! Operands for the decimal formats: cohorts, ties in the last digit, and the ends of the range.

use binade_softfloat::catalogue::{Format, Kind, Value};
use binade_softfloat::{DecimalFormat, Env, F256, Rounding};
use ruint::aliases::U512;

use super::Generator;
use super::grid::{Grid, power, uniform};
use crate::operations::values::{compute, convert, encoded, exactly, first_encoding, natural};

/// The magnitude `digits` × 10^`exponent`.
#[derive(Clone, Copy)]
pub(super) struct Numeral {
    digits: U512,
    exponent: i64,
}

impl Numeral {
    fn times(self, other: Numeral) -> Numeral {
        Numeral { digits: self.digits * other.digits, exponent: self.exponent + other.exponent }
    }
}

fn tens(count: u32) -> u128 {
    10_u128.pow(count)
}

fn least_exponent(format: DecimalFormat) -> i64 {
    i64::from(format.emin()) - i64::from(format.precision()) + 1
}

/// The encodings that have rules of their own, those most likely to be mishandled first.
pub(super) fn edges(format: DecimalFormat) -> Vec<U512> {
    let (precision, least) = (format.precision(), least_exponent(format));
    let (nines, top) = (tens(precision) - 1, i64::from(format.emax()) - i64::from(precision) + 1);
    let (emin, sign) = (format.emin(), power(format.width() - 1));
    let texts = format!(
        "0 1 inf nan snan1 1e{least} {nines}e{top} 1.00 0.00 1e{emin} 0e{top} 0e{least} 1e{top} {nines} 0.5 nan12"
    );
    let read =
        |text: &str| natural(exactly(Format::Decimal(format), text).expect("the format holds it"));
    // Not canonical: a coefficient of 10^p or a declet of 999 with spare bits, and specials with some.
    let (full, spare) = (read(&nines.to_string()), power(format.width() - 8));
    let excessive = if format.is_dpd() { full | U512::from(0x300) } else { full + U512::ONE };
    let others = [excessive, read("inf") | spare, read("nan") | spare];
    texts.split(' ').map(read).chain(others).flat_map(|bits| [bits, bits | sign]).collect()
}

impl Generator {
    /// A number of `count` digits, often with the runs that make carries, ties and cohorts.
    fn coefficient(&mut self, count: u32) -> U512 {
        let (least, unit) = (tens(count - 1), tens(self.rng.u32(..count)));
        let random = self.rng.u128(least..10 * least);
        let round = random - random % unit;
        U512::from(match self.rng.u8(..10) {
            0 => least + random % unit,
            1 => 10 * least - 1 - random % unit,
            2 => [1, 2, 5, 8][self.rng.usize(..4)] * least,
            3 | 4 => round,
            5 => round + unit / 2,
            _ => random,
        })
    }

    /// The exponent of a first digit, where something happens or a little outside the range.
    fn place(&mut self, format: DecimalFormat) -> i64 {
        let (precision, least) = (i64::from(format.precision()), least_exponent(format));
        match self.rng.u8(..16) {
            0..8 => self.rng.i64(-precision..=precision + 1),
            8..11 => self.rng.i64(least - 2..=format.emin().into()),
            11..14 => i64::from(format.emax()) - self.rng.i64(-1..=precision),
            _ => self.rng.i64(least..=format.emax().into()),
        }
    }

    fn numeral_at(&mut self, format: DecimalFormat, first: i64) -> Numeral {
        let count = self.rng.u32(1..=2 * format.precision()).min(format.precision());
        Numeral { digits: self.coefficient(count), exponent: first + 1 - i64::from(count) }
    }

    fn numeral(&mut self, format: DecimalFormat) -> Numeral {
        let first = self.place(format);
        self.numeral_at(format, first)
    }

    /// A midpoint or, less often, a value, with its first digit at `first`.
    fn turning_point(&mut self, format: DecimalFormat, first: i64) -> Numeral {
        let count = (first + 1 - least_exponent(format)).clamp(0, format.precision().into());
        let kept = match count as u32 {
            0 => U512::ZERO,
            count if self.rng.u8(..8) == 0 => U512::from(tens(count) - 1),
            count => self.coefficient(count),
        };
        let last = if self.rng.u8(..4) == 0 { 0 } else { 5 };
        Numeral { digits: kept * U512::from(10) + U512::from(last), exponent: first - count }
    }

    /// A number that the format holds, halfway between two multiples of 10^`unit` or just beside that.
    fn near_tie(&mut self, format: DecimalFormat, unit: i64) -> Numeral {
        let places = self.rng.u32(1..format.precision());
        let count = self.rng.u32(1..=format.precision() - places);
        let tie = self.coefficient(count) * U512::from(tens(places)) + U512::from(tens(places) / 2);
        let digits = tie + U512::from([0, 1, 1, 2][self.rng.usize(..4)]) - U512::ONE;
        Numeral { digits, exponent: unit - i64::from(places) }
    }

    /// A turning point with up to `most` more digits, the last of which may put it to either side.
    fn beside_turning_point(&mut self, format: DecimalFormat, most: u32) -> Numeral {
        let (first, extra) = (self.place(format), self.rng.u32(..=most));
        if self.rng.u8(..3) == 0 {
            let numeral = self.numeral_at(format, first);
            let digits = if self.rng.u8(..8) == 0 { U512::ZERO } else { numeral.digits };
            return Numeral { digits, ..numeral };
        }
        let Numeral { digits, exponent } = self.turning_point(format, first);
        let digits = digits * U512::from(tens(extra)) + U512::from(self.rng.u8(..3));
        Numeral { digits: digits.saturating_sub(U512::ONE), exponent: exponent - i64::from(extra) }
    }

    fn exact_operands(&mut self, numeral: Numeral, sticky: bool) -> [Value<'static>; 4] {
        let (exponent, digits) = (Value::Count(numeral.exponent), encoded(numeral.digits));
        [Value::Truth(self.rng.bool()), exponent, Value::Natural(digits), Value::Truth(sticky)]
    }

    /// An encoding of either sign: of the numeral if the format holds it, and otherwise of a neighbour.
    fn encode_numeral(&mut self, numeral: Numeral) -> U512 {
        let direction = if self.rng.bool() { Rounding::TowardZero } else { Rounding::TiesToAway };
        let operands = self.exact_operands(numeral, false);
        let outcome = self.round.and_then(|round| round.apply(direction, &operands).ok());
        outcome.as_ref().and_then(first_encoding).map_or(U512::ZERO, natural)
    }

    pub(super) fn any_decimal(&mut self, format: DecimalFormat) -> U512 {
        let numeral = self.numeral(format);
        match self.rng.u8(..32) {
            0 => uniform(&mut self.rng, format.width()),
            1..4 => self.edge(usize::MAX),
            4..6 => self.encode_numeral(Numeral { digits: U512::ZERO, ..numeral }),
            _ => self.encode_numeral(numeral),
        }
    }

    /// An operand of any format that is hard to convert to the decimal format `target`.
    pub(super) fn near_decimal_boundary(&mut self, target: DecimalFormat) -> U512 {
        let (format, roomy) = (self.call.format(), Format::Binary(F256::FORMAT));
        // The ranges may hardly overlap, so the exponent comes from each in turn.
        let own = self.source.exponent(&mut self.rng) * 30103 / 100_000;
        let first = match format {
            Format::Integer(_) => self.rng.i64(0..=i64::from(format.width()) * 3 / 10),
            _ if self.rng.bool() => own,
            _ => self.place(target),
        };
        let Numeral { digits, exponent } = self.turning_point(target, first);
        let text = format!("{}{digits}e{exponent}", ["", "-"][self.rng.usize(..2)]);
        let read = |format| {
            first_encoding(&compute("parse", format, Rounding::TiesToEven, &[Value::Text(&text)])?)
        };
        let bits =
            read(format).or_else(|| Some(convert(read(roomy)?, roomy, format, &Env::IEEE)?.0));
        self.jitter(bits.map_or(U512::ZERO, natural))
    }

    fn decimal_pair(&mut self, format: DecimalFormat, name: &str) -> [U512; 2] {
        let (first, precision) = (self.place(format), i64::from(format.precision()));
        let (left, goal) = (self.numeral_at(format, first), self.place(format));
        let pair = match (name, self.rng.u8(..8)) {
            (_, 0) => return [self.any(), self.any()],
            ("mul" | "mul_add", 1..4) => {
                // The quotient leads back from a turning point.
                let result = self.turning_point(format, goal);
                let [result, left] = [result, left].map(|numeral| self.encode_numeral(numeral));
                return [left, self.jitter(Self::compute(self.div, [result, left]))];
            }
            ("mul" | "mul_add", _) => [left, self.numeral_at(format, goal - first)],
            ("div", 1..4) => [self.turning_point(format, goal).times(left), left],
            ("div", 4) => [self.numeral_at(format, goal).times(left), left],
            ("div", _) => [self.numeral_at(format, goal + first), left],
            ("quantize", 2..6) => [self.near_tie(format, left.exponent), left],
            (_, 1 | 2) => {
                // Another member of the cohort, or the same one.
                let zeros = self.rng.u32(..3);
                [
                    left,
                    left.times(Numeral {
                        digits: U512::from(tens(zeros)),
                        exponent: -i64::from(zeros),
                    }),
                ]
            }
            (_, 3 | 4) if name.contains("remainder") => [
                left.times(Numeral { digits: U512::from(5 * self.rng.u8(1..40)), exponent: -1 }),
                left,
            ],
            (_, 3) => [left, Numeral { digits: U512::from(5), exponent: first - precision }],
            _ => {
                let gap = self.rng.i64(-2..=precision + 2);
                [left, self.numeral_at(format, first - gap)]
            }
        };
        pair.map(|numeral| self.encode_numeral(numeral))
    }

    fn decimal_single(&mut self, format: DecimalFormat, name: &str) -> U512 {
        let numeral = match (name, self.call.target()) {
            _ if self.rng.u8(..4) == 0 => return self.any(),
            ("convert", Format::Decimal(target)) => return self.near_decimal_boundary(target),
            ("convert", target) => return self.near_boundary(Grid::of(target)),
            ("to_int", target) if self.rng.bool() => return self.near_boundary(Grid::of(target)),
            ("sqrt", _) => {
                let first = self.place(format) / 2;
                let root = match self.rng.bool() {
                    true => self.turning_point(format, first),
                    false => self.numeral_at(format, first),
                };
                return self.encode_numeral(root.times(root)) & !power(format.width() - 1);
            }
            ("to_int" | "round_to_integral", _) if self.rng.bool() => self.near_tie(format, 0),
            ("to_int" | "round_to_integral" | "from_payload" | "from_payload_signaling", _) => {
                let first = self.rng.i64(-2..=format.precision().into());
                self.numeral_at(format, first)
            }
            _ => self.numeral(format),
        };
        self.encode_numeral(numeral)
    }

    fn decimal_text(&mut self, format: DecimalFormat, index: u64) -> String {
        const ODDITIES: [&str; 10] = [
            "0",
            "-0.00",
            "3.30",
            "-Infinity",
            "NaN",
            "+.50",
            "5.E0",
            "0e99999",
            "1e99999999",
            "-1e-99999999",
        ];
        if let Some(oddity) = ODDITIES.get(index as usize / 2).filter(|_| index.is_multiple_of(2)) {
            return (*oddity).to_owned();
        }
        let Numeral { digits, exponent } = self.beside_turning_point(format, 30);
        let digits = digits.to_string();
        let (whole, fraction) = digits.split_at(self.rng.usize(1..=digits.len()));
        let (sign, point) =
            (["", "-"][self.rng.usize(..2)], if fraction.is_empty() { "" } else { "." });
        format!("{sign}{whole}{point}{fraction}e{}", exponent + fraction.len() as i64)
    }

    /// Writes the operands of any operation on a decimal format but an elementary function.
    pub(super) fn decimal_sample(&mut self, format: DecimalFormat, index: u64, out: &mut String) {
        let (operation, precision) = (self.call.operation(), i64::from(format.precision()));
        let encodings = match operation.operands {
            [Kind::Bits] => vec![self.decimal_single(format, operation.name)],
            [Kind::Bits, Kind::Bits] => {
                // The pairs of edges come late to the last ones, so each soon meets an ordinary number.
                let (mut pair, turn) =
                    (self.decimal_pair(format, operation.name), index as usize / 3);
                if let (1, Some(&edge)) = (index % 3, self.edges.iter().nth_back(turn / 2)) {
                    pair[turn % 2] = edge;
                }
                pair.into()
            }
            [Kind::Bits, Kind::Bits, Kind::Bits] => {
                let [left, right] = self.decimal_pair(format, operation.name);
                let product = Self::compute(self.mul, [left, right]);
                let gap = self.rng.i64(-2 * precision - 2..=precision + 2) * self.rng.i64(0..2);
                let ratio = self.numeral_at(format, gap);
                let addend = match self.rng.u8(..4) {
                    0 => self.any(),
                    1 => self.either_sign(product),
                    _ => Self::compute(self.mul, [product, self.encode_numeral(ratio)]),
                };
                vec![left, right, addend]
            }
            [Kind::Bits, Kind::Count] => {
                // What is printed is kept near 1, so that it is short.
                let is_printed = operation.results == [Kind::Printed];
                let first =
                    if is_printed { self.rng.i64(-4..=precision) } else { self.place(format) };
                let count = if is_printed {
                    self.rng.i64(0..precision)
                } else {
                    self.place(format) - first
                };
                let numeral = self.numeral_at(format, first);
                let bits = if self.rng.u8(..8) == 0 {
                    self.edge(10)
                } else {
                    self.encode_numeral(numeral)
                };
                return self.write_values(&[Value::Bits(encoded(bits)), Value::Count(count)], out);
            }
            [Kind::Text] => {
                let text = self.decimal_text(format, index);
                return self.write_values(&[Value::Text(&text)], out);
            }
            _ => {
                let (numeral, sticky) =
                    (self.beside_turning_point(format, 38), self.rng.u8(..4) == 0);
                let operands = self.exact_operands(numeral, sticky);
                return self.write_values(&operands, out);
            }
        };
        encodings.into_iter().for_each(|bits| self.write(bits, out));
    }
}
