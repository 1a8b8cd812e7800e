//! Results and flags against the model. The `oracles` tests run every other layout, and the sweeps
//! every encoding.

use binade_softfloat::catalogue::{Call, Kind, Value};
use binade_softfloat::{Env, Flags};
use binade_softfloat_verify::elementary::{calls, check_directions};
use binade_softfloat_verify::{Gate, Item, Request, model};

use crate::{format, random};

/// Checks aimed operands under random behaviours, and that those of the powers reach ties.
fn aimed(names: &[&str], cases: u64) {
    let (mut generator, cases) = random(cases);
    for name in names {
        let (mut gate, mut ties) = (Gate::default(), 0);
        for call in calls(format(name)) {
            let weight = if call.operation().operands.len() == 2 { 4 } else { 1 };
            for _ in 0..weight * cases {
                let env = generator.behavior();
                let request = generator.request(call, env);
                let (right, difficulty) = model::examine(&call, &env, &request.values()).unwrap();
                gate.compare("library", &request, request.ask_library(env).as_ref(), Some(&right));
                ties += u32::from(difficulty.tie);
            }
        }
        assert_eq!(gate.take_faults(), "", "{name}");
        assert!(ties > 0, "no case of {name} was a tie");
    }
}

#[test]
fn formats_of_one_limb() {
    aimed(&["f16", "bf16", "tf32", "f32", "f64"], 800);
}

#[test]
fn wider_formats() {
    aimed(&["f80", "f128", "f160", "f256", "f512"], 200);
}

#[test]
fn decimal_formats() {
    aimed(&["d32bid", "d64dpd", "d128bid"], 120);
}

fn encoding(format_name: &str, text: &str) -> Item {
    let parse = Call::new("parse", format(format_name)).unwrap();
    let outcome = parse.apply(Env::IEEE, &[Value::Text(text)]).unwrap();
    assert!(!outcome.flags.contains(Flags::INEXACT), "{format_name} lacks {text}");
    Item::Plain(outcome.values()[0])
}

/// Cases that random operands seldom reach: a function, a format and the operands.
const CHOSEN: &str = "
    sin f64 0x1.6ac5b262ca1ffp849
    cos f64 0x1.6ac5b262ca1ffp849
    tan f64 0x1.6ac5b262ca1ffp849
    sin f128 0x1.ffffffffffffffffffffffffffffp16383
    sin f256 0x1.8p262143
    cos f512 0x1.23456789p100000
    tan d128bid 9999999999999999999999999999999999e6111
    exp f512 0x1p-489
    exp f512 -0x1p-490
    expm1 f512 0x1p-488
    log f512 0x1.0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001p0
    cos f512 0x1p-244
    cosh f512 0x1p-244
    sin f512 0x3p-243
    log2p1 f512 0x1p4000000
    log10p1 f128 1e48
    log10p1 d128bid 1e6000
    log2p1 d128bid -0.9999847412109375
    exp2m1 f64 54
    exp2m1 f64 -54
    exp2m1 f256 200000
    exp2m1 d64bid -16
    exp10m1 d128bid 35
    exp10m1 d128bid -35
    exp10m1 d128bid 6000
    exp10 f64 23
    exp2 f64 -1075
    exp2 d32bid -11
    pow f64 0x1p-1024 0x1.0ccp0
    pow f64 43046721 2.125
    pow f32 0x1.9p-96 1.5
    pow f32 -0x1.000028p0 -41959588
    pow d64bid 1e-250 0.004
    pow d32bid 0.00032 -2.2
    pown f64 -3 34
    pown f64 0x1.0000000000001p0 1152921504606846976
    rootn f64 0x1p-1074 -537
    rootn f128 -7509466514979724803946715958257547 71
    compound f64 0x1p1000 1
    compound f64 0x3p300 3
    compound f64 0x1p500 -2
    compound f512 0x1p-4000000 -9223372036854775808
    hypot f32 16777215 8192
    hypot f64 0x1p1023 0x1p-1074
    pown d32bid 1.000001 200000000
    pown d128bid 2 -50
    rootn d128bid 1e-6174 -3087
    rootn d64dpd -0.00032 5
    compound d128bid 1e34 1
    compound d128bid 1e6000 -1
    compound d128bid -0.9999999999999999999999999999999999 -3
    compound d64bid 1e-398 -9223372036854775808
    hypot d32bid 6000003 8000004
    hypot d128bid 3e-6176 4e-6176
    hypot d128bid 1e6111 1e-6176
    reciprocal_sqrt d64bid 625e-398
    atan2 f64 0x3p-1074 2
    atan2 d64bid 21e-200 7
    atan2_pi f512 0x1p-4000000 -0x1p4000000
";

#[test]
fn chosen_cases() {
    let mut gate = Gate::default();
    for line in CHOSEN.trim().lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let call = Call::new(words[0], format(words[1])).unwrap();
        let read = |(text, kind): (&&str, &Kind)| match kind {
            Kind::Count => Item::Plain(Value::Count(text.parse().unwrap())),
            _ => encoding(words[1], text),
        };
        let operands = words[2..].iter().zip(call.operation().operands).map(read);
        check_directions(&mut gate, call, operands.collect());
    }
    assert_eq!(gate.take_faults(), "");
}

#[test]
fn angles_beyond_the_limit_are_invalid() {
    for name in ["sin", "cos", "tan"] {
        let operands = vec![encoding("b64e24", "-0x1p4194304")];
        let request =
            Request { call: Call::new(name, format("b64e24")).unwrap(), env: Env::IEEE, operands };
        assert_eq!(request.ask_library(Env::IEEE).unwrap().spelled(64), "7fffffc000000000 10");
    }
}
