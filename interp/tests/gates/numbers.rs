//! `arithmetic.rue` and `conversions.rue`.

use std::collections::{BTreeMap, HashMap};

use binade_interp::Engine;

use super::{ENGINES, run};

const ARITHMETIC: &str = include_str!("arithmetic.rue");
const CONVERSIONS: &str = include_str!("conversions.rue");
const SUBJECT: &str = include_str!("subject.rue");
const FULL: &str = include_str!("size.rue");
const BRIEF: &str = "pub const RANDOM: i64 = 9000; pub const STRIDE: u64 = 37;";

/// For each operation: the cases, the mismatches with each oracle, and the census.
type Report = BTreeMap<String, [u32; 8]>;

fn gate(source: &str, subject: &str, size: &str, engine: Engine) -> Report {
    let modules = [
        ("integers.rue", include_str!("integers.rue")),
        ("operands.rue", include_str!("operands.rue")),
        ("tally.rue", include_str!("tally.rue")),
        ("subject.rue", subject),
        ("size.rue", size),
    ];
    let modules: HashMap<_, _> = modules.map(|(name, text)| (name.into(), text.into())).into();
    let (status, output) = run(source, &modules, engine);
    println!("{engine} engine\n{output}");
    let row = |line: &str| {
        let (name, counts) = line.split_once('\t').unwrap();
        let counts: Vec<u32> = counts.split('\t').map(|count| count.parse().unwrap()).collect();
        (name.to_owned(), counts.try_into().unwrap())
    };
    let report: Report = output.lines().skip(1).map(row).collect();
    assert_eq!(status, u8::from(!caught(&report).is_empty()));
    report
}

/// The operations with a mismatch, and the oracles that found it.
fn caught(report: &Report) -> String {
    let wrong = report.iter().filter_map(|(name, counts)| match counts[1..3] {
        [0, 0] => None,
        [_, 0] => Some(format!("{name} by f64")),
        [0, _] => Some(format!("{name} by integers")),
        _ => Some(format!("{name} by both")),
    });
    wrong.collect::<Vec<_>>().join(", ")
}

/// Asserts that a census reached each floor, and nothing where the floor is 0.
fn assert_reached(report: &Report, name: &str, floors: [u32; 5]) {
    let census = &report[name][3..];
    let is_enough = |(&count, floor)| count >= floor && (floor > 0 || count == 0);
    assert!(census.iter().zip(floors).all(is_enough), "{name} reached {census:?}");
}

fn arithmetic_is_right(engine: Engine) {
    let report = gate(ARITHMETIC, SUBJECT, FULL, engine);
    assert_eq!(caught(&report), "");
    assert_eq!(
        report.values().map(|counts| counts[0]).collect::<Vec<_>>(),
        [614 * 614 + 1_000_000; 5]
    );
    // A subnormal sum is exact, and a normal quotient is never a tie.
    assert_reached(&report, "add", [400_000, 50_000, 0, 5_000, 5_000]);
    assert_reached(&report, "subtract", [400_000, 50_000, 0, 5_000, 5_000]);
    assert_reached(&report, "multiply", [400_000, 10_000, 50_000, 50_000, 5_000]);
    assert_reached(&report, "divide", [400_000, 0, 50_000, 50_000, 5_000]);
}

#[test]
fn arithmetic_on_the_host() {
    arithmetic_is_right(Engine::Host);
}

#[test]
fn arithmetic_in_the_engine() {
    arithmetic_is_right(Engine::Soft);
}

#[test]
fn conversions() {
    for engine in ENGINES {
        let report = gate(CONVERSIONS, SUBJECT, &FULL.replace("1_000_000", "200_000"), engine);
        assert_eq!(caught(&report), "");
        assert!(report.len() == 5 && report.values().all(|counts| counts[0] > 100_000));
        assert_reached(&report, "sqrt32", [50_000, 0, 0, 0, 0]);
        assert_reached(&report, "f32_of_int", [50_000, 10_000, 0, 0, 1]);
        assert_reached(&report, "f32_of", [50_000, 10_000, 10_000, 1_000, 0]);
    }
}

#[test]
fn each_planted_fault_is_caught_by_the_oracles_that_can_see_it() {
    let narrowing = "add by f64, divide by f64, multiply by f64, subtract by f64";
    #[rustfmt::skip]
    let faults = [
        (ARITHMETIC, "{ a + b }", "{ a - b }", "add by both"),
        (ARITHMETIC, "{ a + b }", r#"{ @add(a, b, "zero") }"#, "add by both"),
        (ARITHMETIC, "{ a - b }", "{ -(b - a) }", "subtract by both"),
        (ARITHMETIC, "{ a * b }", r#"{ @mul(a, b, "ties_away") }"#, "multiply by both"),
        (ARITHMETIC, "{ a / b }", r#"{ @div(a, b, "ties_even,ftz") }"#, "divide by both"),
        (ARITHMETIC, "std.binary32.f32_of(x)", r#"@to_f32(x, "zero")"#, narrowing),
        (ARITHMETIC, "a != b", "a < b || a > b", "compare by integers"),
        (CONVERSIONS, "std.binary32.f32_of(x)", r#"@to_f32(x, "ties_away")"#, "f32_of by both"),
        (CONVERSIONS, "std.binary32.f32_of_int(n)", "narrow(@int_to_float(n))", "f32_of_int by both"),
        (CONVERSIONS, "int_of_f32(x)", "int_of_f32(@round(x))", "int_of_f32 by both"),
        (CONVERSIONS, "std.binary32.sqrt32(x)", "@sqrt(x) + 0.0", "sqrt32 by both"),
        (CONVERSIONS, "std.binary32.float_of32(x)", r#"@to_f64(x, "zero,daz")"#, "float_of32 by both, sqrt32 by f64"),
    ];
    for (source, right, wrong, expected) in faults {
        for engine in ENGINES {
            let report = gate(source, &SUBJECT.replace(right, wrong), BRIEF, engine);
            assert_eq!(caught(&report), expected, "{wrong}");
        }
    }
}
