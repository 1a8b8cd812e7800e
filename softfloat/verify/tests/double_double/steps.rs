//! The operations that repeat the steps of a reference, against that reference: both halves, the
//! payload of a NaN and the flags, in every state of its processor.

use std::collections::BTreeSet;

use binade_softfloat::catalogue::{Call, Format};
use binade_softfloat::{DoubleDoubleFormat, EngineOnly, Flags};
use binade_softfloat_verify::double_double::{Reference, halves, is_stepwise};
use binade_softfloat_verify::{Gate, Generator, Reply};

/// Returns the kinds of hard case that a reply shows.
fn kinds(reply: &Reply) -> impl Iterator<Item = &'static str> {
    let [high, low] = halves(reply.items[0].low_bits());
    let found = [(high.is_nan(), "NaN"), (low.is_subnormal(), "subnormal low half")];
    reply.flags.names().chain(found.into_iter().filter_map(|(found, kind)| found.then_some(kind)))
}

fn required(call: &Call) -> &'static [&'static str] {
    match call.operation().name {
        "add" | "sub" => &["NaN", "INVALID", "OVERFLOW", "subnormal low half"],
        "mul" | "mul_add" | "sqr" | "npwr" => &["NaN", "INVALID", "OVERFLOW", "UNDERFLOW"],
        "div" | "inv" => &["NaN", "INVALID", "OVERFLOW", "UNDERFLOW", "DIVIDE_BY_ZERO"],
        "sqrt" | "nroot" => &["NaN", "INVALID", "INEXACT"],
        _ => &["NaN", "INVALID", "subnormal low half"],
    }
}

fn check(reference: &Reference, format: DoubleDoubleFormat) {
    let (mut gate, behaviors, mut total) = (Gate::default(), reference.behaviors(), 0);
    let is_of_record = reference.is_of_record();
    let reported = if is_of_record { reference.reported() } else { Flags::NONE };
    if !is_of_record {
        println!("The compiler is not GCC 12.2, so neither flags nor NaNs are compared.");
    }
    for call in Call::all(Format::DoubleDouble(format)).filter(is_stepwise) {
        let mut reached = BTreeSet::new();
        for round in crate::rounds() {
            let mut generator = Generator::new(round);
            // The default state has half of the cases.
            let envs = behaviors.iter().cycle().flat_map(|&env| [behaviors[0], env]);
            let requests: Vec<_> =
                envs.take(8000).map(|env| generator.request(call, env)).collect();
            total += requests.len();
            for (request, right) in
                requests.iter().zip(reference.ask(call.operation().name, &requests))
            {
                reached.extend(kinds(&right));
                let mut all = request.low_bits().into_iter().chain([right.items[0].low_bits()]);
                if !is_of_record
                    && all.any(|bits| !halves(bits).iter().all(|half| half.is_finite()))
                {
                    continue;
                }
                let right = Reply { flags: right.flags & reported, ..right };
                let engine = request.ask_library(EngineOnly(request.env));
                let host = request.ask_library(request.env);
                gate.compare("host paths", request, host.as_ref(), engine.as_ref());
                let engine = engine.map(|reply| Reply { flags: reply.flags & reported, ..reply });
                gate.compare("engine", request, engine.as_ref(), Some(&right));
                if let Some(bare) = crate::typed::without_flags(request) {
                    let [bare, right] = [&bare, &right.items[0]]
                        .map(|item| Reply::single(item.clone(), Flags::NONE));
                    gate.compare("operator", request, Some(&bare), Some(&right));
                }
            }
        }
        for kind in required(&call) {
            assert!(reached.contains(kind), "no case of {call} gave {kind}");
        }
    }
    println!("{format:?} against its reference: {total} cases");
    let faults = gate.take_faults();
    assert!(
        faults.is_empty(),
        "{format:?} disagrees with its reference, here the model:\n{faults}"
    );
}

#[test]
fn gcc_repeats_libgcc_and_glibc() {
    check(&crate::IBM, DoubleDoubleFormat::Gcc);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn qd_repeats_qd() {
    check(&Reference::build(DoubleDoubleFormat::Qd), DoubleDoubleFormat::Qd);
}
