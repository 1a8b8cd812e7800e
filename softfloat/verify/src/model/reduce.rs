//! Reductions (14.9).

use binade_softfloat::Flags;
use binade_softfloat::catalogue::Encoded;
use rug::Float;

use super::exact::{leading, product, scaled, to_precision};
use super::layout::Datum;
use super::machine::Machine;

impl Machine {
    /// Reads the slices in step. A failure holds the NaN that is the result.
    fn read_rows<const N: usize>(
        &mut self,
        slices: [&[Encoded]; N],
    ) -> Result<Vec<[Float; N]>, Encoded> {
        let rows: Vec<[Datum; N]> = (0..slices[0].len())
            .map(|index| slices.map(|slice| self.read(&slice[index])))
            .collect();
        match self.propagate(&rows.iter().flatten().collect::<Vec<_>>()) {
            Some(nan) => Err(nan),
            None => Ok(rows.into_iter().map(|row| row.map(|datum| datum.value)).collect()),
        }
    }

    pub(super) fn sum<const N: usize>(
        &mut self,
        slices: [&[Encoded]; N],
        term: fn([Float; N]) -> Float,
    ) -> Encoded {
        match self.read_rows(slices) {
            Ok(rows) => {
                let sum = self.total(&rows.into_iter().map(term).collect::<Vec<_>>());
                self.deliver(&sum)
            }
            Err(nan) => nan,
        }
    }

    /// Sums terms that are never negative, so that an infinity outweighs a quiet NaN.
    pub(super) fn norm(&mut self, slice: &[Encoded], term: fn([Float; 1]) -> Float) -> Encoded {
        let sum = self.sum([slice], term);
        let infinite = slice.iter().any(|bits| self.source.decode(bits).value.is_infinite());
        if infinite && !self.flags.contains(Flags::INVALID) { self.infinity(false) } else { sum }
    }

    /// Multiplies factors, each of which is the sum of some terms.
    pub(super) fn scaled_product<const N: usize>(
        &mut self,
        slices: [&[Encoded]; N],
        terms: fn([Float; N]) -> Vec<Float>,
    ) -> (Encoded, i64) {
        self.env.precision = None;
        let rows = match self.read_rows(slices) {
            Ok(rows) => rows,
            Err(nan) => return (nan, 0),
        };
        let (precision, direction, mut inexact) = (self.target.precision, self.env.rounding, false);
        let mut step = |exact: Float| {
            let rounded = to_precision(&exact, precision, direction);
            inexact |= rounded != exact;
            rounded
        };
        let (mut value, mut scale) = (Float::with_val(1, 1), 0);
        for row in rows {
            let factor = step(self.total(&terms(row)));
            value = step(product(&value, &factor));
            let exponent = leading(&value);
            (value, scale) = (scaled(value, -exponent), scale + exponent);
        }
        if value.is_normal() && inexact {
            self.flags |= Flags::INEXACT;
        }
        (self.deliver(&value), if value.is_normal() { scale } else { 0 })
    }
}
