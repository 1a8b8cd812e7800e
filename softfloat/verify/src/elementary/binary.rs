//! The model in the binary formats.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{BinaryFormat, Class, Env, Flags};
use rug::Float;

use super::mpfr::{Bounds, around, is_refused};
use crate::model::Difficulty;
use crate::model::exact::signed;
use crate::model::layout::Layout;
use crate::model::machine::Machine;

/// Bounds a function, with any operand that MPFR cannot be given worked out to `working` bits.
fn bounds(name: &str, values: &[Float], count: i64, precision: u32, working: u32) -> Bounds {
    let (x, n) = (&values[0], Float::with_val(64, count));
    let y = [values.get(1).unwrap_or(&n).clone()];
    let is_plain = x.is_normal() && *x.as_abs() != 1 && (*x > 0 || count % 2 != 0);
    match name {
        "compound" if is_refused(name, x) => Bounds::of(name, &values[..1], &y, precision),
        // MPFR's own `compound` misrounds some hard cases.
        "compound" => {
            let sums = around(|| x + 1_u32, working).into_iter().map(Float::abs);
            Bounds::of("pown", &Vec::from_iter(sums), &y, precision)
        }
        // Only a degree of 32 bits can be passed, and a greater one gives no exact root.
        "rootn" if count.unsigned_abs() >= 1 << 31 && is_plain => {
            let exponents = around(|| n.recip_ref(), working);
            let Bounds { inner, outer } =
                Bounds::of("pow", &[x.clone().abs()], &exponents, precision);
            Bounds { inner: signed(inner, *x < 0), outer: signed(outer, *x < 0) }
        }
        // With a large negative degree, MPFR 4.2.2 can call a root exact that is not: it gives 1
        // for the -566,656,160th root of 4, in 10 bits.
        "rootn" if count < 0 && is_plain => {
            let Bounds { inner, outer } = Bounds::of(name, &values[..1], &[-n], working);
            Bounds::of("pown", &[inner, outer], &[Float::with_val(1, -1)], precision)
        }
        "rootn" if !is_plain => {
            let alike = Float::with_val(3, count.signum() * 2 + count % 2);
            Bounds::of(name, &values[..1], &[alike], precision)
        }
        _ => Bounds::of(name, &values[..1], &y, precision),
    }
}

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
