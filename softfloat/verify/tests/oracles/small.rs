//! Every operand and every pair of operands, in the formats of 8 bits or fewer.
//!
//! Each case takes a random behaviour. Pairs of 8 bits run here for the main operations, and in the sweeps for
//! every operation and direction.

use binade_softfloat::catalogue::{Call, Format, Kind};
use binade_softfloat_verify::{Gate, Generator, Item, Request};

fn calls(operands: &'static [Kind], widest: u32) -> impl Iterator<Item = Call> {
    let formats =
        Format::named().map(|(_, format)| format).filter(move |format| format.width() <= widest);
    formats.flat_map(Call::all).filter(move |call| call.operation().operands == operands)
}

/// Checks every list of encodings for each call.
fn exhaust(title: &str, calls: impl Iterator<Item = Call>) {
    let (mut gate, mut generator) = (Gate::default(), Generator::new(8));
    for call in calls {
        let (width, arity) = (call.format().width(), call.operation().operands.len() as u32);
        for case in 0..1_u64 << (width * arity) {
            let operands =
                (0..arity).map(|index| Item::bits((case >> (index * width)) % (1 << width)));
            gate.check(&Request { call, env: generator.behavior(), operands: operands.collect() });
        }
    }
    gate.report(title);
}

#[test]
fn every_operand() {
    exhaust("every operand of 11 bits or fewer", calls(&[Kind::Bits], 11));
}

#[test]
fn every_pair() {
    let main = ["add", "mul", "div"];
    let quick = |call: &Call| call.format().width() < 8 || main.contains(&call.operation().name);
    exhaust("every pair of 8 bits or fewer", calls(&[Kind::Bits; 2], 8).filter(quick));
}

#[test]
fn every_triple() {
    exhaust("every triple of 6 bits or fewer", calls(&[Kind::Bits; 3], 6));
}
