//! Operands for the arithmetic of radix two: ties, cancellation, and the ends of the range.

use binade_softfloat::F64;
use binade_softfloat::catalogue::{Encoded, Format, Kind, Value};
use ruint::aliases::U512;

use super::grid::{Grid, Number, pattern, power, uniform};
use super::{Generator, hard};
use crate::operations::values::{encoded, ones};

impl Generator {
    /// Writes the operands of any operation but an elementary function or a kernel.
    pub(super) fn binary_sample(&mut self, index: u64, out: &mut String) {
        let operation = self.call.operation();
        match (operation.name, operation.operands) {
            ("mul_add", _) => self.fused().iter().for_each(|&bits| self.write(bits, out)),
            (name, [Kind::Bits, Kind::Bits]) => {
                self.pair(name).iter().for_each(|&bits| self.write(bits, out))
            }
            (name, [Kind::Bits]) => {
                let bits = self.single(name);
                self.write(bits, out);
            }
            ("scale_b", _) => self.scaling(out),
            ("round", _) => self.exact_value(out),
            (_, kinds) => self.by_kind(kinds, index, out),
        }
    }

    fn by_kind(&mut self, kinds: &[Kind], index: u64, out: &mut String) {
        let is_printing = self.call.operation().results == [Kind::Printed];
        let length = self.rng.usize(..7);
        for kind in kinds {
            let (slice, text);
            let value = match kind {
                Kind::Bits if is_printing => Value::Bits(encoded(self.printable())),
                Kind::Bits => Value::Bits(encoded(self.any())),
                Kind::Slice => {
                    slice = self.slice(length);
                    Value::Slice(&slice)
                }
                Kind::Count if is_printing => Value::Count(self.rng.i64(0..[4, 24][length % 2])),
                Kind::Count => Value::Count(self.rng.i64(-20..=20)),
                Kind::Natural => Value::Natural(encoded(pattern(&mut self.rng, 64))),
                Kind::Truth => Value::Truth(self.rng.bool()),
                _ => {
                    text = self.text(index);
                    Value::Text(&text)
                }
            };
            self.write_values(&[value], out);
        }
    }

    fn printable(&mut self) -> U512 {
        let mut number = self.near_grid().number(&mut self.rng);
        match self.rng.u8(..16) {
            0 => return self.edge(10),
            // Few bits after the point make decimal ties.
            1..5 => number = Number::new(U512::from(self.rng.u16(..2000)), -self.rng.i64(0..6)),
            _ => {}
        }
        self.encode(number)
    }

    fn single(&mut self, name: &str) -> U512 {
        let (precision, choice) = (self.source.precision, self.rng.u8(..8));
        match name {
            "print_exact" => self.printable(),
            _ if choice < 2 || matches!(self.call.format(), Format::Packed(_)) => self.any(),
            _ if self.call.operation().target.is_some() => match self.call.target() {
                Format::Decimal(target) => self.near_decimal_boundary(target),
                target => self.near_boundary(Grid::of(target)),
            },
            "round_to_integral" | "from_payload" | "from_payload_signaling" => {
                self.near_boundary(Grid::integers(precision))
            }
            "sqrt" if choice == 2 && precision <= hard::WIDEST => {
                let scale = 2 * (self.source.exponent(&mut self.rng) / 2 - i64::from(precision));
                let square = hard::square(&mut self.rng, precision);
                self.encode(Number::new(square, scale))
            }
            "sqrt" if choice < 6 => {
                let exponent = self.source.exponent(&mut self.rng) / 2;
                let root = self.number_at(exponent);
                self.jitter(Self::compute(self.mul, [root, root]))
            }
            "sqrt" if self.has_compound_encoding() => self.any(),
            "sqrt" => self.any() & ones(self.call.format().width() - 1),
            // The gap below a power of two is half that above.
            "print" if choice == 2 => {
                let exponent = self.source.exponent(&mut self.rng);
                self.encode(Number::new(U512::ONE, exponent))
            }
            // Short decimals lie on the ends of rounding intervals.
            "print" if choice < 5 => {
                let (digits, tens) =
                    (self.rng.u64(1..100), self.rng.u32(..precision.min(200) / 2 + 3));
                let decimal = U512::from(5).wrapping_pow(U512::from(tens)) * U512::from(digits);
                self.jitter(self.encode(Number::new(decimal, tens.into())))
            }
            _ => self.any(),
        }
    }

    fn pair(&mut self, name: &str) -> [U512; 2] {
        let precision = i64::from(self.source.precision);
        match self.rng.u8(..8) {
            0 => [self.any(), self.any()],
            _ if name.ends_with("mul") => self.aimed(false),
            _ if name == "div" => self.aimed(true),
            1 => {
                let left = self.any();
                let right = self.jitter(left);
                [left, self.either_sign(right)]
            }
            2..4 if name.contains("remainder") => {
                // A whole or half multiple of the divisor.
                let (divisor, halves) = (
                    self.any() & !ones(6.min(precision as u32 / 2)),
                    U512::from(self.rng.u8(1..40)),
                );
                let multiple =
                    Self::compute(self.mul, [divisor, self.encode(Number::new(halves, -1))]);
                [self.jitter(multiple), self.either_sign(divisor)]
            }
            choice => {
                let exponent = self.source.exponent(&mut self.rng);
                let gap = match choice {
                    2..4 => self.rng.i64(0..3),
                    4..6 => precision + self.rng.i64(-1..3),
                    _ => self.rng.i64(0..2 * precision + 4),
                };
                let mut pair = [self.number_at(exponent), self.number_at(exponent - gap)];
                if self.rng.u8(..3) == 0 {
                    pair.reverse();
                }
                pair
            }
        }
    }

    /// Operands whose product, or quotient, is hard to round or lies at an end of the range.
    fn aimed(&mut self, is_quotient: bool) -> [U512; 2] {
        let (grid, goal) = (self.source, self.source.exponent(&mut self.rng));
        let right = grid.number(&mut self.rng);
        let exponent = if is_quotient { goal + right.exponent() } else { goal - right.exponent() };
        match self.rng.u8(..10) {
            0 if grid.precision <= hard::WIDEST => {
                let solve = if is_quotient { hard::quotient } else { hard::product };
                let [first, second] = solve(&mut self.rng, grid.precision);
                let second = Number { significand: second, ..right }.moved_to(right.exponent());
                [self.encode(Number::new(first, 0).moved_to(exponent)), self.encode(second)]
            }
            1..4 => {
                // The inverse operation leads back from a result, often the least normal or the largest.
                let result = match self.rng.u8(..4) {
                    0 => self.number_at(goal),
                    1 => self.encode(Number::new(ones(grid.precision), 0).moved_to(grid.emax)),
                    _ => self.encode(Number::new(U512::ONE, grid.emin)),
                };
                let right = self.encode(right);
                let left =
                    Self::compute(if is_quotient { self.mul } else { self.div }, [result, right]);
                [self.jitter(left), right]
            }
            4..6 => {
                // Odd factors with about p + 1 bits between them make ties.
                let length = self.rng.u32(1..=grid.precision);
                let [first, second] = [length, grid.precision + 1 - length]
                    .map(|length| power(length - 1) | uniform(&mut self.rng, length) | U512::ONE);
                let second = Number { significand: second, ..right }.moved_to(right.exponent());
                [self.encode(Number::new(first, 0).moved_to(exponent)), self.encode(second)]
            }
            6 => {
                // A tie among the subnormals, scaled up, and about the power of two that undoes the scaling.
                let (exponent, shift) =
                    (self.rng.i64(grid.least()..=grid.emin), i64::from(grid.precision));
                let tie = grid.boundary_near(&mut self.rng, exponent);
                let factor =
                    self.encode(Number::new(U512::ONE, if is_quotient { shift } else { -shift }));
                [self.encode(Number { scale: tie.scale + shift, ..tie }), self.jitter(factor)]
            }
            _ => [self.number_at(exponent), self.encode(right)],
        }
    }

    fn fused(&mut self) -> [U512; 3] {
        let choice = self.rng.u8(..16);
        let [left, right] = match choice {
            0 => return [self.edge(10), self.edge(10), self.edge(10)],
            1 => return [self.any(), self.any(), self.any()],
            _ => self.aimed(false),
        };
        let (product, precision) =
            (Self::compute(self.mul, [left, right]), i64::from(self.source.precision));
        // The exponent field of a pair is that of its high half.
        let (format, high) = match self.call.format() {
            Format::Binary(format) => (format, product),
            _ => (F64::FORMAT, product >> 64),
        };
        let field = (high & ones(format.width() - 1))
            >> (format.width() - 1 - format.exponent_bits()) as usize;
        let exponent = field.to::<i64>() - i64::from(format.bias());
        let gap = match choice {
            2..4 => return [left, right, self.edge(2)],
            4..7 => {
                let near = self.jitter(product);
                return [left, right, self.either_sign(near)];
            }
            7..9 => precision + self.rng.i64(-1..3),
            // So far below that only a sticky bit remains.
            9..12 => -self.rng.i64(2 * precision..5 * precision),
            _ => self.rng.i64(-2 * precision..precision),
        };
        [left, right, self.number_at(exponent + gap)]
    }

    fn scaling(&mut self, out: &mut String) {
        let number = self.source.number(&mut self.rng);
        let aimed = self.source.exponent(&mut self.rng) - number.exponent();
        let (bits, count) = match self.rng.u8(..16) {
            0 => (
                self.any(),
                [i32::MIN.into(), i32::MAX.into(), i64::MIN, i64::MAX, 1 << 32]
                    [self.rng.usize(..5)],
            ),
            1..4 => (self.any(), aimed),
            _ => (self.encode(number), aimed),
        };
        self.write_values(&[Value::Bits(encoded(bits)), Value::Count(count)], out);
    }

    fn exact_value(&mut self, out: &mut String) {
        let boundary = self.source.boundary(&mut self.rng);
        let extra = self.rng.usize(..(512 - boundary.significand.bit_len()).clamp(1, 70));
        let significand = (boundary.significand << extra)
            .saturating_add(U512::from(self.rng.u8(..3)))
            - U512::ONE;
        let values = [
            Value::Truth(boundary.negative),
            Value::Count(boundary.scale - extra as i64),
            Value::Natural(encoded(significand)),
            Value::Truth(self.rng.u8(..4) == 0),
        ];
        self.write_values(&values, out);
    }

    /// Terms that overlap, and often cancel.
    fn slice(&mut self, length: usize) -> Vec<Encoded> {
        let (exponent, precision) =
            (self.near_grid().exponent(&mut self.rng), i64::from(self.source.precision));
        let mut terms: Vec<U512> = Vec::new();
        for _ in 0..length {
            let gap = self.rng.i64(0..3) * precision + self.rng.i64(-1..2);
            terms.push(match (self.rng.u8(..16), terms.first()) {
                (0, _) => self.any(),
                (1..4, Some(&first)) => self.either_sign(first),
                _ => self.number_at(exponent - gap),
            });
        }
        terms.into_iter().map(encoded).collect()
    }
}
