//! The operands of generated requests.
//!
//! Any operation gets operands by their kinds. Those with hard cases of their own get them by name.
//! Numbers are made in binary and then encoded, but for the decimal formats, which have their own.

mod binary;
mod decimal;
mod elementary;
mod grid;
mod hard;
mod kernel;
mod sweep;
mod text;

use binade_softfloat::catalogue::{Call, Format, Kind, Value};
use binade_softfloat::{Rounding, Specials};
use fastrand::Rng;
use grid::{Grid, Number, assemble, edges, pattern, power, uniform};
use ruint::aliases::U512;
pub use sweep::Sweep;

use super::clauses::{is_elementary, is_kernel};
use super::protocol::{write_hex, write_value};
use super::values::{DOUBLE, compute, encoded, first_encoding, natural, ones};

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
    /// Makes a decimal encoding of a coefficient and an exponent.
    round: Option<Call>,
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
            round: Call::new("round", format).ok(),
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
            _ if is_elementary(&self.call) => self.elementary_sample(out),
            _ if is_kernel(&self.call) => self.kernel_sample(out),
            _ => match self.call.format() {
                Format::Decimal(format) => self.decimal_sample(format, index, out),
                _ => self.binary_sample(index, out),
            },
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
            (Format::Decimal(format), _) => self.any_decimal(format),
            // The halves may lie any distance apart. They never overlap: few libraries would allow it.
            (Format::DoubleDouble(_), 0 | 3..8) => {
                let (grid, gap) =
                    (Grid::of(DOUBLE), self.rng.i64(55..[120, 1100][usize::from(choice % 2)]));
                let high = grid.number(&mut self.rng);
                let exponent = high.exponent() - gap;
                let low = grid.number_at(&mut self.rng, exponent).encode(DOUBLE);
                high.encode(DOUBLE) << 64 | if exponent < grid.least() { U512::ZERO } else { low }
            }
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
            choice if self.has_compound_encoding() => {
                return self.apply(["next_up", "next_down"][usize::from(choice % 2)], &[bits]);
            }
            3..6 => U512::ONE,
            _ => power(self.rng.u32(..self.source.precision)),
        };
        let moved = if self.rng.bool() { bits.wrapping_add(step) } else { bits.wrapping_sub(step) };
        moved & ones(self.call.format().width())
    }

    /// Whether neighbouring encodings need not be neighbouring values.
    fn has_compound_encoding(&self) -> bool {
        matches!(self.call.format(), Format::Decimal(_) | Format::DoubleDouble(_))
    }

    fn either_sign(&mut self, bits: U512) -> U512 {
        match self.call.format() {
            _ if self.rng.bool() => bits,
            Format::DoubleDouble(_) => self.apply("neg", &[bits]),
            format => bits ^ power(format.width() - 1),
        }
    }

    /// The result of an operation in the format.
    fn apply(&self, name: &str, operands: &[U512]) -> U512 {
        let operands: Vec<Value> =
            operands.iter().map(|&bits| Value::Bits(encoded(bits))).collect();
        let outcome = compute(name, self.call.format(), Rounding::TiesToEven, &operands);
        outcome.as_ref().and_then(first_encoding).map_or(U512::ZERO, natural)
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
}
