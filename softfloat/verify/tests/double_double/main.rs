//! The double-double formats against their references, and against a model on MPFR.
//!
//! `BINADE_PAIR_ROUNDS=FIRST..END` repeats each random test with those seeds, in place of seed 0.

mod exact;
mod glibc;
mod steps;
mod typed;

use binade_softfloat::DoubleDoubleFormat;
use binade_softfloat::catalogue::{Call, Format};
use binade_softfloat_verify::double_double::Reference;
use std::sync::LazyLock;

static IBM: LazyLock<Reference> = LazyLock::new(|| Reference::build(DoubleDoubleFormat::Gcc));

fn rounds() -> std::ops::Range<u64> {
    let range = std::env::var("BINADE_PAIR_ROUNDS").unwrap_or("0..1".to_owned());
    let ends =
        range.split_once("..").and_then(|(first, end)| first.parse().ok().zip(end.parse().ok()));
    let (first, end) = ends.expect("BINADE_PAIR_ROUNDS is a range, such as 0..10");
    first..end
}

/// Lists every call that takes or gives a pair.
fn calls() -> impl Iterator<Item = Call> {
    let all = Format::named().flat_map(|(_, format)| Call::all(format));
    all.filter(binade_softfloat_verify::double_double::covers)
}
