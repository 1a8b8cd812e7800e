//! Text to be parsed, and values to be printed.

use binade_softfloat::catalogue::{Format, Value};
use binade_softfloat::{BinaryFormat, Rounding, Specials};

use super::Generator;
use super::grid::{Grid, Number};
use crate::operations::values::{compute, encoded};

/// Exact digits are asked for only within these exponents, which cover binary64. Beyond, they run to thousands.
const NEAR: i64 = 1100;

const ODDITIES: [&str; 14] = [
    "0",
    "-0",
    "1",
    "0.1",
    "inf",
    "-inf",
    "nan",
    "+.5",
    "5.E0",
    "-0.0e99999",
    "1e99999999999999999999",
    "-1e-18446744073709551616",
    "1e4294967296",
    "000000000000000000000000.000000000000000000000000125e25",
];

impl Generator {
    /// The grid of the format, cut down to the exponents whose digits are few.
    pub(super) fn near_grid(&self) -> Grid {
        Grid { emin: self.source.emin.max(-NEAR), emax: self.source.emax.min(NEAR), ..self.source }
    }

    fn digits(&mut self, most: usize) -> String {
        (0..self.rng.usize(1..=most)).map(|_| self.rng.digit(10)).collect()
    }

    /// Writes `number` by the operation `name`, in a format that has room for a midpoint.
    fn written(&mut self, number: Number, name: &str, places: Option<u32>) -> Option<String> {
        let width = (self.source.precision + 32).min(512);
        let roomy = Format::Binary(BinaryFormat::new(width, 28, Specials::Ieee).ok()?);
        let mut operands = vec![Value::Bits(encoded(number.encode(roomy)))];
        operands.extend(places.map(|places| Value::Count(places.into())));
        let direction = if self.rng.bool() { Rounding::TowardZero } else { Rounding::AwayFromZero };
        Some(compute(name, roomy, direction, &operands)?.values()[0].spelled(0).to_string())
    }

    pub(super) fn text(&mut self, index: u64) -> String {
        if let Some(oddity) = ODDITIES.get(index as usize / 2).filter(|_| index.is_multiple_of(2)) {
            return (*oddity).to_owned();
        }
        let (boundary, enough) =
            (self.near_grid().boundary(&mut self.rng), self.source.precision * 3 / 10 + 2);
        let text = match self.rng.u8(..32) {
            0..2 => self.written(boundary, "print_hex", None),
            // A digit far to the right decides a tie.
            2..5 => self.written(boundary, "print_exact", None).map(|exact| {
                let point = if exact.contains('.') { "" } else { "." };
                let zeros = "0".repeat([0, 3, 20, 20, 40, 800][self.rng.usize(..6)]);
                format!("{exact}{point}{zeros}{}", self.rng.u8(..2))
            }),
            5..22 => {
                let places = self.rng.u32(enough / 2..2 * enough + 10);
                self.written(boundary, "print_scientific", Some(places))
            }
            _ => None,
        };
        text.unwrap_or_else(|| {
            let exponent = self.source.exponent(&mut self.rng) * 30103 / 100_000;
            format!("{}.{}e{exponent}", self.rng.i8(-9..=9), self.digits(enough as usize))
        })
    }
}
