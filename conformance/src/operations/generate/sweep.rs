//! Listing the operands of a narrow format in full.

use binade_softfloat::catalogue::{Call, Family, Kind};
use ruint::aliases::U512;

use super::grid::{Grid, Number};
use super::{Generator, is_narrowing};
use crate::operations::clauses::involves;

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
            _ if involves(call, Family::Decimal)
                || call.format().family() == Family::DoubleDouble =>
            {
                None
            }
            Sweep::Midpoints if is_narrowing(call) => target.size().map(|size| 6 * size),
            Sweep::Exhaustive if operation.operands.iter().all(|&kind| kind == Kind::Bits) => {
                let bits = call.format().width() * operation.operands.len() as u32;
                (bits <= 40).then(|| 1 << bits)
            }
            _ => None,
        }
    }
}

impl Generator {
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
}
