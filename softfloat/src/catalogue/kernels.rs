//! The slice kernels. Each takes its lane count last.

use super::Kind::{Bits, Count, Slice};
use super::operations::{self, flagged};
use super::run::{Operands, single};
use super::{Call, Encoded, Error, Format, Kind, Operation, Outcome};
use crate::host::vector::Unit;
pub(super) use crate::vector::Kernel as Entry;
use crate::{Env, F32, Source};

const MOST_LANES: usize = 1024;
const ONE: &[Kind] = &[Slice, Count];
const TWO: &[Kind] = &[Slice, Slice, Count];

const fn kernel(
    name: &'static str,
    clause: &'static str,
    operands: &'static [Kind],
    entry: Entry,
) -> Operation {
    let operation = flagged(name, clause, operands, &[Bits], operations::Entry::Kernel(entry));
    Operation { only: Some(Format::Binary(F32::FORMAT)), ..operation }
}

pub(super) const OPERATIONS: &[Operation] = &[
    kernel("lane_sum", "19:3", ONE, Entry::Sum),
    kernel("lane_dot", "19:4", TWO, Entry::Dot),
    kernel("lane_dot_fused", "19:5", TWO, Entry::DotFused),
    kernel("lane_distance_square", "19:6", TWO, Entry::DistanceSquare),
    kernel("lane_distance_square_fused", "19:6", TWO, Entry::DistanceSquareFused),
    kernel("lane_norm", "19:7", ONE, Entry::Norm),
    kernel("lane_norm_fused", "19:7", ONE, Entry::NormFused),
    kernel("lane_minimum", "19:8", ONE, Entry::Minimum),
    kernel("lane_maximum", "19:8", ONE, Entry::Maximum),
    kernel("lane_minimum_number", "19:8", ONE, Entry::MinimumNumber),
    kernel("lane_maximum_number", "19:8", ONE, Entry::MaximumNumber),
];

/// Reads an encoding as one of binary32.
#[doc(hidden)]
impl Source for Encoded {
    type Stored = u32;

    fn stored(&self) -> u32 {
        self.0[0] as u32
    }

    fn widen(stored: u32, _: Option<Unit>) -> f32 {
        f32::from_bits(stored)
    }
}

pub(super) fn run(
    _: &Call,
    entry: Entry,
    operands: &Operands<'_>,
    env: &Env,
) -> Result<Outcome, Error> {
    let lanes = usize::try_from(operands.count).ok();
    let lanes = lanes
        .filter(|&lanes| lanes.is_power_of_two() && lanes <= MOST_LANES)
        .ok_or(Error::LaneCount)?;
    let (value, flags) = entry.compute(operands.slices, &mut [0.0; MOST_LANES][..lanes], env);
    Ok(single((u64::from(value.to_bits()), flags)))
}
