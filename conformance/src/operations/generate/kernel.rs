//! Slices and lane counts for the kernels of §19, in which the order of the steps shows.

use binade_softfloat::catalogue::{Encoded, Value};

use super::Generator;
use crate::operations::values::encoded;

impl Generator {
    /// Values near 2^`exponent`, which overlap so that each sum rounds; or zeros. Any one may be special.
    fn lanes(&mut self, length: usize, exponent: i64) -> Vec<Encoded> {
        let are_zeros = self.rng.u8(..16) == 0;
        let mut value = |_| {
            let gap = self.rng.i64(0..6);
            encoded(if are_zeros { self.edge(2) } else { self.number_at(exponent - gap) })
        };
        let mut values: Vec<Encoded> = (0..length).map(&mut value).collect();
        for _ in 0..self.rng.usize(..8).saturating_sub(5).min(length) {
            values[self.rng.usize(..length)] = encoded(self.edge(usize::MAX));
        }
        values
    }

    /// Every length up to three times the lane count and a little more occurs, and so does every tail.
    pub(super) fn kernel_sample(&mut self, out: &mut String) {
        let count = 1 << [0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6][self.rng.usize(..12)];
        let (length, exponent) =
            (self.rng.usize(..3 * count + 4), self.source.exponent(&mut self.rng));
        // Half of the exponent puts a square or a product at it.
        let exponent = exponent / self.rng.i64(1..=2);
        for _ in 1..self.call.operation().operands.len() {
            let values = self.lanes(length, exponent);
            self.write_values(&[Value::Slice(&values)], out);
        }
        self.write_values(&[Value::Count(count as i64)], out);
    }
}
