//! Operands on which the order of a kernel matters.

use binade_softfloat::catalogue::{Call, Encoded, Value};

use crate::model::carrier;
use crate::{Generator, Item};

/// Returns the slices of a kernel and its lane count, which is at most 64.
///
/// Flags are a union, and one NaN hides the order. So most values lie near one power of two, where
/// they round against each other, and few are odd.
pub(crate) fn operands(generator: &mut Generator, call: Call) -> Vec<Item> {
    let (layout, lanes) = (carrier(call.format()), 1_usize << generator.rng.u32(..=6));
    let longest = generator.pick(&[3, 8, 8, 2 * lanes + 8]);
    let length = generator.rng.usize(..=longest);
    let centre = generator.pick(&[0, 0, 0, 0, -40, -63, -126, 63, 126]);
    let (spread, bits) = (generator.pick(&[0, 1, 12]), generator.pick(&[2, 13, 24, 24]));
    let odds = generator.pick(&[4, 1000, 1000, 2 * length as u32 + 1]);
    let mut value = || -> Encoded {
        match (generator.one_in(odds), generator.rng.bool()) {
            (true, true) => generator.special(layout),
            (true, false) => generator.encoding(layout),
            (false, _) => {
                let exponent = centre + generator.within(spread);
                let value = generator.value_at(exponent, bits);
                generator.near(layout, &value)
            }
        }
    };
    let slices = (1..call.operation().operands.len())
        .map(|_| Item::Slice((0..length).map(|_| value()).collect()));
    slices.chain([Item::Plain(Value::Count(lanes as i64))]).collect()
}
