//! The decimal formats, through the catalogue: against the model, decTest, decNumber and Intel's
//! library.
//!
//! `BINADE_DECIMAL_CASES` sets the number of random cases of each test, and `BINADE_DECIMAL_SEED`
//! chooses others. So a long run can be made in pieces, a seed to each.

mod dec_number;
mod dec_test;
mod intel;

use binade_softfloat::catalogue::{Call, Format, Value};
use binade_softfloat::{Env, Flags};
use binade_softfloat_verify::decimal::{self, Datum, Layout};
use binade_softfloat_verify::{Anomaly, Gate, Generator, Item, Reply, Request, model};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("the setting is a number"))
}

fn layout(format: Format) -> Option<Layout> {
    match format {
        Format::Decimal(format) => Some(Layout::of(format)),
        _ => None,
    }
}

/// Reads an operand or a result by the model, if it is a decimal encoding.
fn datum(format: Format, item: &Item) -> Option<Datum> {
    Some(layout(format)?.decode(&item.low_bits().into()))
}

/// Tells whether two replies are NaNs that differ at most in sign and payload.
fn are_both_quiet_nans(request: &Request, right: &Reply, given: &Reply) -> bool {
    let is_quiet = |reply: &Reply| {
        result(request, reply).is_some_and(|datum| datum.is_nan() && !datum.is_signaling())
    };
    is_quiet(right) && is_quiet(given) && right.flags == given.flags
}

/// Tells whether two replies are of one value, with the same flags.
fn are_equal(request: &Request, right: &Reply, given: &Reply) -> bool {
    let Ok(call) = Call::new("equal_quiet", request.call.target()) else { return false };
    let results = [right, given].map(|reply| reply.items[0].value());
    let equality = model::apply(&call, &Env::IEEE, &results);
    equality.is_ok_and(|reply| reply.items[0].value() == Value::Truth(true))
        && right.flags == given.flags
}

fn result(request: &Request, reply: &Reply) -> Option<Datum> {
    datum(request.call.target(), &reply.items[0])
}

fn operand(request: &Request, index: usize) -> Datum {
    datum(request.call.format(), &request.operands[index]).expect("the operand is decimal")
}

/// Holds the library and an oracle, which has only the five exceptions, to the model.
fn check_oracle(gate: &mut Gate, request: &Request, reply: Option<Reply>, anomalies: &[Anomaly]) {
    if let Some(reply) = reply {
        gate.check_oracle(request, reply, anomalies, |right| right.flags &= Flags::IEEE);
    }
}

/// Gives `check` about `cases` turns at the calls of §16 that `admits` lets through, with most for
/// arithmetic.
fn sample(
    cases: u64,
    admits: impl Fn(&Call) -> bool,
    mut check: impl FnMut(&mut Gate, &mut Generator, Call),
) -> Gate {
    let weight = |call: &Call| match (call.operation().name, call.format(), call.target()) {
        ("add" | "mul" | "div" | "mul_add", ..) => 40,
        ("sub" | "sqrt" | "quantize" | "parse" | "round", ..) => 12,
        (_, Format::Decimal(_), Format::Decimal(_)) => 2,
        _ => 1,
    };
    let calls = Format::named().flat_map(|(_, format)| Call::all(format));
    let calls = calls.filter(|call| decimal::covers(call) && admits(call));
    let turns: Vec<_> = calls.flat_map(|call| std::iter::repeat_n(call, weight(&call))).collect();
    let mut generator = Generator::new(setting("BINADE_DECIMAL_SEED", 754));
    let mut gate = Gate::default();
    for &call in turns.iter().cycle().take(setting("BINADE_DECIMAL_CASES", cases) as usize) {
        check(&mut gate, &mut generator, call);
    }
    gate
}

#[test]
fn every_operation_in_every_behaviour_agrees_with_the_model() {
    let check = |gate: &mut Gate, generator: &mut Generator, call| {
        let env = generator.behavior();
        gate.check(&generator.request(call, env));
    };
    sample(200_000, |_| true, check).finish("decimal model");
}
