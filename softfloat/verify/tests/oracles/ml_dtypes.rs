//! The small formats against ml_dtypes, which rounds ties to even and has neither flags nor payloads.

use std::fmt::Write;
use std::process::Command;

use binade_softfloat::catalogue::Call;
use binade_softfloat::{Class, Env, Flags};
use binade_softfloat_verify::{Anomaly, Gate, Generator, Item, Reply, Request};

use crate::tool;

const FORMATS: [&str; 11] = [
    "bf16",
    "f8e5m2",
    "f8e4m3",
    "f8e3m4",
    "f8e4m3fn",
    "f8e4m3fnuz",
    "f8e5m2fnuz",
    "f8e4m3b11fnuz",
    "f6e2m3fn",
    "f6e3m2fn",
    "f4e2m1fn",
];

const OPERATIONS: [&str; 11] = [
    "add",
    "sub",
    "mul",
    "div",
    "sqrt",
    "truncated_remainder",
    "round_to_integral",
    "neg",
    "abs",
    "copy_sign",
    "to_f32",
];

const ANOMALIES: &[Anomaly] = &[
    Anomaly {
        summary: "a positive NaN becomes -0 in FP4 and FP6, a case that MX leaves open",
        witness: "to_f4e2m1fn f32 ties_even,ieee 7fc00000",
        gives: "8 00",
        covers: |request, _, got| {
            let target = request.call.target();
            target.width() < 8
                && is_nan(request.class(0))
                && got.items[0].class(target) == Some(Class::Zero)
        },
    },
    Anomaly {
        summary: "the NaN of a FNUZ format lends a negative sign, where the library counts it as positive",
        witness: "copy_sign f8e4m3fnuz ties_even,ieee 30 80",
        gives: "b0 00",
        covers: |request, right, got| {
            let sign_differs = right.items[0].low_bits() ^ got.items[0].low_bits() == 0x80;
            let fnuz = request.call.format().to_string().ends_with("fnuz");
            request.name() == "copy_sign" && fnuz && is_nan(request.class(1)) && sign_differs
        },
    },
];

fn is_nan(class: Option<Class>) -> bool {
    matches!(class, Some(Class::QuietNan | Class::SignalingNan))
}

/// Returns the requests of each call: every operand of 8 bits or fewer, and otherwise generated ones.
fn batches() -> Vec<Vec<Request>> {
    let own =
        FORMATS.into_iter().flat_map(|format| OPERATIONS.map(|name| (name.to_owned(), format)));
    let narrowing = FORMATS
        .into_iter()
        .chain(["e8m0"])
        .flat_map(|target| ["f32", "f64"].map(|source| (format!("to_{target}"), source)));
    let (mut generator, env) = (Generator::new(6), Env::IEEE);
    let batch = |(name, format): (String, &str)| {
        let call = Call::new(&name, format.parse().unwrap()).unwrap();
        let (mut requests, width) = (Anomaly::witnesses(ANOMALIES, &call), call.format().width());
        if width <= 8 && call.operation().operands.len() == 1 {
            requests.extend((0..1_u64 << width).map(|bits| Request {
                call,
                env,
                operands: vec![Item::bits(bits)],
            }));
        } else {
            requests.extend((0..3000).map(|_| generator.request(call, env)));
        }
        requests
    };
    own.chain(narrowing).chain([("to_f32".to_owned(), "e8m0")]).map(batch).collect()
}

#[test]
fn ml_dtypes() {
    let (batches, mut input) = (batches(), String::new());
    for batch in &batches {
        let (call, operation) = (batch[0].call, batch[0].call.operation());
        let name = if operation.target.is_some() { "convert" } else { operation.name };
        write!(input, "{name} {} {}", call.format(), call.target()).unwrap();
        for index in 0..operation.operands.len() {
            let column: Vec<_> =
                batch.iter().map(|request| format!("{:x}", request.low_bits()[index])).collect();
            write!(input, " {}", column.join(",")).unwrap();
        }
        input.push('\n');
    }
    let python = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/venv/bin/python");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/oracles/ask_ml_dtypes.py");
    let needs = "a Python environment at target/venv with the packages of softfloat/verify/requirements.txt";
    let output = String::from_utf8(tool::run(
        Command::new(python).args(["-I", script]),
        input.as_bytes(),
        needs,
    ))
    .unwrap();
    let codes: Vec<_> = output
        .split_terminator([',', '\n'])
        .map(|code| u128::from_str_radix(code, 16).unwrap())
        .collect();
    assert_eq!(codes.len(), batches.iter().map(Vec::len).sum::<usize>(), "the script lost cases");

    let mut gate = Gate::default();
    for (request, code) in batches.iter().flatten().zip(codes) {
        let reply = Reply::single(Item::bits(code), Flags::NONE);
        gate.check_oracle(request, reply.clone(), ANOMALIES, |right| {
            right.flags = Flags::NONE;
            if [&*right, &reply]
                .iter()
                .all(|reply| is_nan(reply.items[0].class(request.call.target())))
            {
                *right = reply;
            }
        });
    }
    gate.finish("ml_dtypes");
}
