//! The operands of generated requests.
//!
//! Any operation gets operands by their kinds. Those with hard cases of their own get them by name.

mod grid;
mod hard;
mod text;

use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use binade_softfloat::{Rounding, Specials};
use fastrand::Rng;
use grid::{Grid, Number, assemble, edges, pattern, power, uniform};
use ruint::aliases::U512;

use super::protocol::{write_hex, write_value};
use super::values::{encoded, first_encoding, natural, ones};

/// A way of listing requests so that none of some kind is missed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sweep {
    /// Every midpoint of the target of a narrowing, with the operand on each side of it.
    Midpoints,
    /// Every combination of encodings.
    Exhaustive,
}

impl Sweep {
    /// The number of requests, if `call` can be swept in this way.
    pub fn size(self, call: &Call) -> Option<u64> {
        let (operation, target) = (call.operation(), Grid::of(call.target()));
        match self {
            Sweep::Midpoints if is_narrowing(call) => target.size().map(|size| 6 * size),
            Sweep::Exhaustive if operation.operands.iter().all(|&kind| kind == Kind::Bits) => {
                let bits = call.format().width() * operation.operands.len() as u32;
                (bits <= 40).then(|| 1 << bits)
            }
            _ => None,
        }
    }
}

pub fn is_narrowing(call: &Call) -> bool {
    Grid::of(call.format()).precision > Grid::of(call.target()).precision
}

/// Operands that any implementation of `call` should take in its stride.
pub fn plain_operands(call: &Call) -> String {
    let one = Number::new(U512::ONE, 0).encode(call.format());
    let one = encoded(one).hex(call.format().width()).to_string();
    let words = call.operation().operands.iter().map(|kind| match kind {
        Kind::Bits | Kind::Slice => &one,
        Kind::Truth => "false",
        _ => "1",
    });
    words.flat_map(|word| [" ", word]).collect()
}

/// Writes the operands of one call, each after a space. The same seed gives the same ones.
pub struct Generator {
    call: Call,
    source: Grid,
    edges: Vec<U512>,
    rng: Rng,
    /// How many samples have been written.
    samples: u64,
    /// The product and the quotient in the format, by which one operand is aimed at another.
    mul: Option<Call>,
    div: Option<Call>,
}

impl Generator {
    pub fn new(call: Call, seed: u64) -> Generator {
        let format = call.format();
        Generator {
            call,
            source: Grid::of(format),
            edges: edges(format),
            rng: Rng::with_seed(seed),
            samples: 0,
            mul: Call::new("mul", format).ok(),
            div: Call::new("div", format).ok(),
        }
    }

    /// Writes the operands that `sweep` has at `index`.
    pub fn swept(&self, sweep: Sweep, index: u64, out: &mut String) {
        let width = self.call.format().width();
        match sweep {
            Sweep::Exhaustive => {
                for place in (0..self.call.operation().operands.len() as u32).rev() {
                    self.write(U512::from(index >> (place * width)), out);
                }
            }
            Sweep::Midpoints => {
                let midpoint = Grid::of(self.call.target()).nth(index / 6).midpoint();
                let bits =
                    Number { negative: index % 6 >= 3, ..midpoint }.encode(self.call.format());
                self.write(bits.wrapping_add(U512::from(index % 3)).wrapping_sub(U512::ONE), out);
            }
        }
    }

    /// Writes the next sample. Every third is of edges, until they have all been combined.
    pub fn sample(&mut self, out: &mut String) {
        let (index, operation) = (self.samples, self.call.operation());
        self.samples += 1;
        let (turn, edges) = (index as usize / 3, self.edges.len());
        match (operation.name, operation.operands) {
            (_, [Kind::Bits])
                if index.is_multiple_of(3) && turn < edges && self.has_short_edges() =>
            {
                self.write(self.edges[turn], out);
            }
            (_, [Kind::Bits, Kind::Bits]) if index.is_multiple_of(3) && turn < edges * edges => {
                // The pairs of the first n edges come before any with a later one.
                let (later, rest) = (turn.isqrt(), turn - turn.isqrt().pow(2));
                let pair =
                    if rest.is_multiple_of(2) { [later, rest / 2] } else { [rest / 2, later] };
                pair.iter().for_each(|&edge| self.write(self.edges[edge], out));
            }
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

    fn write(&self, bits: U512, out: &mut String) {
        let width = self.call.format().width();
        out.push(' ');
        write_hex(&encoded(bits & ones(width)), width, out);
    }

    fn write_values(&self, values: &[Value], out: &mut String) {
        for value in values {
            out.push(' ');
            write_value(value, self.call.format().width(), out);
        }
    }

    /// Whether the extremes of the format can be asked for without thousands of digits.
    fn has_short_edges(&self) -> bool {
        self.call.operation().name != "print_exact" || self.near_grid().emax == self.source.emax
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

    fn encode(&self, number: Number) -> U512 {
        number.encode(self.call.format())
    }

    fn edge(&mut self, first: usize) -> U512 {
        self.edges[self.rng.usize(..first.min(self.edges.len()))]
    }

    fn number_at(&mut self, exponent: i64) -> U512 {
        let number = self.source.number_at(&mut self.rng, exponent);
        self.encode(number)
    }

    /// Any encoding at all.
    fn any(&mut self) -> U512 {
        let (format, choice) = (self.call.format(), self.rng.u8(..32));
        match (format, choice) {
            (Format::Packed(_), _) | (_, 0) => uniform(&mut self.rng, format.width()),
            (_, 1..3) => self.edge(usize::MAX),
            (Format::Binary(binary), 3..5) => {
                let (top, precision) = ((1 << binary.exponent_bits()) - 1, binary.precision());
                let field = if choice == 3 || binary.specials() != Specials::X87 { top } else { 0 };
                let significand = power(precision - 1) | pattern(&mut self.rng, precision - 1);
                assemble(binary, self.rng.bool(), field, significand)
            }
            _ => {
                let number = self.source.number(&mut self.rng);
                self.encode(number)
            }
        }
    }

    /// The encoding itself, a neighbour, or one that differs by some higher bit.
    fn jitter(&mut self, bits: U512) -> U512 {
        let step = match self.rng.u8(..8) {
            0..3 => return bits,
            3..6 => U512::ONE,
            _ => power(self.rng.u32(..self.source.precision)),
        };
        let moved = if self.rng.bool() { bits.wrapping_add(step) } else { bits.wrapping_sub(step) };
        moved & ones(self.call.format().width())
    }

    fn either_sign(&mut self, bits: U512) -> U512 {
        if self.rng.bool() { bits } else { bits ^ power(self.call.format().width() - 1) }
    }

    fn compute(call: Option<Call>, operands: [U512; 2]) -> U512 {
        let operands = operands.map(|bits| Value::Bits(encoded(bits)));
        let outcome = call.and_then(|call| call.apply(Rounding::TiesToEven, &operands).ok());
        outcome.as_ref().and_then(first_encoding).map_or(U512::ZERO, natural)
    }

    fn near_boundary(&mut self, grid: Grid) -> U512 {
        // The ranges may hardly overlap, so the exponent comes from each in turn.
        let exponent = if self.rng.bool() { grid } else { self.source }.exponent(&mut self.rng);
        let boundary = grid.boundary_near(&mut self.rng, exponent);
        self.jitter(self.encode(boundary))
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
            _ if self.call.operation().target.is_some() => {
                self.near_boundary(Grid::of(self.call.target()))
            }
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
        let Format::Binary(format) = self.call.format() else { return [left, right, product] };
        let field = (product & ones(format.width() - 1))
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
