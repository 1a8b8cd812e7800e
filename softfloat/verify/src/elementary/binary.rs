//! The model in the binary formats.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{BinaryFormat, Class, Env, Flags};
use rug::Float;

use super::mpfr::{bounds, is_refused};
use crate::model::Difficulty;
use crate::model::exact::signed;
use crate::model::layout::Layout;
use crate::model::machine::Machine;

/// Returns the exact result, or one that lies strictly between the same two numbers of `precision`
/// bits.
fn result(name: &str, values: &[Float], count: i64, precision: u32) -> Float {
    let mut working = 2 * precision + 200;
    loop {
        let bounds = bounds(name, values, count, precision, working);
        if bounds.is_exact() {
            return bounds.inner;
        }
        let (mut magnitude, negative) = (bounds.inner.clone().abs(), bounds.outer < 0);
        let mut next = magnitude.clone();
        next.next_up();
        if next == *bounds.outer.as_abs() {
            magnitude.set_prec(precision + 1);
            magnitude.next_up();
            return signed(magnitude, negative);
        }
        working *= 2;
    }
}

pub(super) fn approximation(
    name: &str,
    format: BinaryFormat,
    encodings: &[Encoded],
    count: i64,
    bits: u32,
) -> Float {
    let layout = Layout::of(format);
    let values: Vec<_> = encodings.iter().map(|bits| layout.decode(bits).value).collect();
    result(name, &values, count, bits + 1)
}

pub(super) fn answer(
    name: &str,
    format: BinaryFormat,
    env: &Env,
    encodings: &[Encoded],
    count: i64,
    known: &mut Option<Float>,
) -> (Encoded, Flags, Difficulty) {
    let layout = Layout::of(format);
    let mut machine = Machine::new(layout, layout, *env);
    let data: Vec<_> = encodings.iter().map(|bits| machine.read(bits)).collect();
    let values: Vec<_> = data.iter().map(|datum| datum.value.clone()).collect();
    let exact = known.get_or_insert_with(|| result(name, &values, count, layout.precision + 2));

    let signals = |class| matches!(class, Class::SignalingNan | Class::Unsupported);
    let may_propagate = data.iter().any(|datum| signals(datum.class))
        || exact.is_nan() && !is_refused(name, &values[0]);
    let nan = may_propagate.then(|| machine.propagate(&Vec::from_iter(&data))).flatten();
    let bits = nan.unwrap_or_else(|| {
        if exact.is_infinite() && values.iter().all(Float::is_finite) {
            machine.flags |= Flags::DIVIDE_BY_ZERO;
        }
        machine.deliver(exact)
    });
    (bits, machine.all_flags(), machine.difficulty)
}
