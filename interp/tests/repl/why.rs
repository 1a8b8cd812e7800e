//! What `:why` names, and what it follows.

use std::ops::ControlFlow;

use binade_interp::repl::Repl;
use binade_interp::why::Recorder;
use binade_interp::{Disk, Options, Preview, Program, Style};
use binade_softfloat::catalogue::{Call, Kind};

use crate::{answer, assert_has, last_answer};

const NAMES: [&str; 14] = [
    "Representation",
    "Absorption",
    "Underflow",
    "Cancellation",
    "Threshold",
    "Sensitivity",
    "Instability",
    "Drift",
    "Overflow",
    "Invalid operation",
    "Order",
    "Double-double",
    "Trailing zeros",
    "Negative zero",
];

fn repeated(start: &str, times: u32, body: &str) -> String {
    format!("{start}; let mut i = 0; while i < {times} {{ {body}; i += 1; }} x")
}

#[test]
fn each_cause_has_its_name_and_no_other() {
    let kahan = "let y = 0.1 - lost; let t = x + y; lost = (t - x) - y; x = t";
    let cases: [(&str, &[&str]); _] = [
        ("0.1 + 0.2 == 0.3", &["Representation"]),
        ("(1e16 + 1.0) - 1e16", &["Absorption", "Cancellation"]),
        ("1.0 / 3.0", &[]),
        // Operands with no error lose nothing by cancelling.
        ("1024.5 - 1024.25", &[]),
        ("1e-200 * 1e-200", &["Underflow"]),
        ("1e308 * 10.0 / 100.0", &["Overflow"]),
        ("6.0f4e2m1fn + 6.0", &["Overflow"]),
        ("-1.0 * 0.0", &["Negative zero"]),
        ("1.10d64bid * 3.0", &["Trailing zeros"]),
        ("1.0ddqd / 3.0", &["Double-double"]),
        ("@lane_sum([16777216.0f32, 1.0, 0.0, 1.0], 1)", &["Absorption", "Order"]),
        ("@lane_sum([16777216.0f32, 1.0, 0.0, 1.0], 2)", &[]),
        ("0.0 / 0.0", &["Invalid operation"]),
        ("@floor(0.57 * 100.0)", &["Threshold"]),
        ("@sin(3.141592653589793)", &["Sensitivity"]),
        (&repeated("let mut x = 0.0", 1000, "x += 0.1"), &["Drift"]),
        (&repeated("let mut x: f16 = 2000.0", 500, "x += 1.0"), &["Absorption"]),
        (&repeated("let mut x = 0.2", 100, "x = 3.9 * x * (1.0 - x)"), &["Instability"]),
        (&["0.1"; 200].join(" + "), &["Drift"]),
        // Kahan's cancellation is what mends the sum.
        (&repeated("let mut x: f32 = 0.0; let mut lost: f32 = 0.0", 1000, kahan), &[]),
    ];
    for (source, expected) in cases {
        let report = last_answer(&[&format!(":why {source}")]);
        let named: Vec<&str> =
            NAMES.into_iter().filter(|name| report.contains(&format!("{name}:"))).collect();
        assert_eq!(named, expected, "{report}");
    }
}

#[test]
fn a_step_has_its_exact_and_rounded_results_its_ulps_its_flags_and_its_clause() {
    // The f16 nearest to 1/3 is 1365/4096, and the next is 1/4096 above.
    assert_has(
        &last_answer(&[":why 1.0f16 / 3.0"]),
        &["1.0f16 / 3.0 14.1:4 -0.33 inexact = 0.333333333333… → 0.333251953125", "(exactly 1/3)"],
    );
    assert_has(
        &last_answer(&[":round up", ":why 1.0f16 / 3.0"]),
        &["+0.67 inexact", "→ 0.33349609375"],
    );
    assert_has(
        &last_answer(&[":why 2.0d32bid / 3.0"]),
        &["+0.33 inexact", "→ 0.6666667", "+3.33e-8"],
    );
    assert_has(
        &last_answer(&[":env ftz", ":why 1e-310 * 1.0"]),
        &["true answer 1e-310", "100% of", "flushed to zero (ftz)"],
    );
    assert_has(&last_answer(&[":env daz", ":why 1e-310 * 1e10"]), &["reads a subnormal as zero"]);
    assert_has(&last_answer(&[":why 1.10d64bid * 3.0"]), &["16:12 = 3.300"]);
    // The low half is 1, and f64 has 52 bits after its point.
    assert_has(
        &last_answer(&[":why 0x1p80ddgcc + 1.0 + 0x1p-60"]),
        &["is 1.0, where the values of f64 are 2.22e-16 apart"],
    );
}

#[test]
fn a_decision_that_rounding_changed_is_told() {
    let count = "let mut x = 0.0; let mut n = 0; while x < 1.0 { x += 0.1; n += 1; }";
    assert_has(
        &last_answer(&[count, ":why n"]),
        &["changed the outcome of `x < 1.0`", "false, as 1 = 1"],
    );
    assert_has(
        &last_answer(&[count, ":why x"]),
        &["1.1 (exact, along the branches", "Changed decision"],
    );
    assert_has(
        &last_answer(&[":why let n: i32 = @float_to_int(0.57 * 100.0)"]),
        &["true answer 57,", "computed 56,"],
    );
    assert_has(
        &last_answer(&[":why if 0.1 < 0.2 { 1 } else { 2 }"]),
        &["Rounding changed nothing"],
    );
    assert_has(&last_answer(&[":why 0.3 >= 0.1 + 0.2"]), &["true answer true,", "computed false,"]);
    assert_has(&last_answer(&[":why 0.0 / 0.0 == 1.0"]), &["Unordered:"]);
}

#[test]
fn the_truth_is_followed_through_earlier_entries() {
    let cases: [(&[&str], &str); 9] = [
        (&["let a = 0.1", "let b = a + 0.2", "b * 10.0", ":why"], "3"),
        (&["let mut a = 0.1", "a += 0.2", "1.0 + 1.0", "a *= 2.0", ":why"], "0.6"),
        (&["let a = 0.1", "let b = a", "let a = 0.7", "let a = a + b", ":why a"], "0.8"),
        (
            &[
                "const A: f64 = 0.1 * 3.0;",
                "fn f() -> f64 { A }",
                "const A: f64 = 0.7;",
                ":why f()",
            ],
            "0.7",
        ),
        (
            &[
                "let mut a = [0.1; 3]",
                "fn f(inout x: f64) { x += 0.2; }",
                "f(inout a[1])",
                ":why a[1]",
            ],
            "0.3",
        ),
        (
            &[
                "struct S { x: f64, fn go(inout self) { self.x *= 3.0; } }",
                "let mut s = S { x: 0.1 }",
                "s.go()",
                ":why s.x",
            ],
            "0.3",
        ),
        (
            &["let mut a = 0.1", "a = 5.0; 1 / 0", ":why a = 7.0", ":bits a = 9.0; a", ":why a"],
            "0.1",
        ),
        (&["let mut a = 0.1", "let b = { a = 0.2; 1 }", ":why a"], "0.2"),
        (&["let mut a = 0.1", "{ let a = 0.2; a }", "let c = 0.5; a += c", ":why a"], "0.6"),
    ];
    for (inputs, truth) in cases {
        assert_has(&last_answer(inputs), &[&format!("true answer {truth} (exact)")]);
    }
    // Each entry is run again under the settings that it had.
    let report = last_answer(&[":round up", "let third = 1.0 / 3.0", ":round down", ":why third"]);
    assert_has(&report, &["rounded up by 0.67 ulp"]);
}

#[test]
fn entries_that_the_question_does_not_need_are_not_run_again() {
    // The changed decision of the first entry would be reported if it were run.
    let report =
        last_answer(&["let mut a = 0.1; if a * 3.0 == 0.3 { a = 0.0; }", "let a = 0.5", ":why a"]);
    assert!(
        report.starts_with("true answer 0.5 (exact)") && !report.contains("decision"),
        "{report}"
    );
}

#[test]
fn a_loop_of_any_length_keeps_a_few_values_alive() {
    let source = "fn main() { let mut s = 0.0; let mut i = 0; while i < 3000 { s = s * 0.5 + 0.1; if s < 9.0 { i += 1; } } }";
    let (mut recorder, mut most, mut events) = (Recorder::default(), 0, 0);
    let observer = &mut |event| {
        assert_eq!(recorder.observe(&event), ControlFlow::Continue(()));
        (most, events) = (most.max(recorder.live_values()), events + 1);
        ControlFlow::Continue(())
    };
    let (path, options, output) = ("loop.rue".as_ref(), Options::default(), &mut std::io::sink());
    Program::trace(path, source.into(), &Disk, Preview::Off, options, output, observer)
        .unwrap()
        .1
        .unwrap();
    assert!(events > 9000 && (1..20).contains(&most), "{most} values in {events} events");
}

#[test]
fn a_result_that_is_no_float_is_explained_too() {
    let cases: [(&[&str], &[&str]); _] = [
        // 2.675 is a tie as it is written, and the nearest f64 lies below it.
        (&[":why @print_fixed(2.675, 2)"], &["true answer 2.68,", "computed \"2.67\","]),
        (&[":why @print_scientific(0.2675, 2)"], &["true answer \"2.68e-1\","]),
        (
            &[":why [1.0, 0.1 + 0.2] == [1.0, 0.3]"],
            &["true answer true, as 0.3 =", "computed false,"],
        ),
        (
            &[":why [0.1 + 0.2, 1.0] != [0.3, 2.0]"],
            &["true answer true, as 1 < 2", "computed true,"],
        ),
        (&[":why [1e16 + 1.0] != [1e16]"], &["true answer true,", "computed false,"]),
        (&[":why @flags(0.1 + 0.2)"], &["is `0.1 + 0.2`: true answer 0.3 "]),
        (&["let x = 0.1 + 0.2", ":why @to_bits(x)"], &["x true answer 0.3 "]),
        (&[":why @to_i8(1e9)"], &["true answer out of range", "from -128 to 127"]),
        (&[":why @flags(0.1 < 0.2)"], &["Rounding changed nothing"]),
        (&[":why 1 / 3"], &["No float took part"]),
    ];
    for (inputs, parts) in cases {
        assert_has(&last_answer(inputs), parts);
    }
}

#[test]
fn a_trap_is_explained() {
    assert_has(
        &last_answer(&["let x = 0.1", "@assert_eq(x + 0.2, 0.3)", ":why"]),
        &["true answer true,", "computed false,", "assertion failed"],
    );
    assert_has(
        &last_answer(&[":why let n: i8 = @float_to_int(127.99999999999999999)"]),
        &["true answer 127,", "computed a trap,", "Out of range:", "integer overflow"],
    );
}

/// Only an operation on encodings may be taken as it stands. A kernel would be, were its steps wrong.
#[test]
fn every_operation_of_each_family_is_an_intrinsic_and_is_explained() {
    let on_encodings =
        ["next_up", "next_down", "payload", "from_payload", "from_payload_signaling", "quantum"];
    for format in ["f32", "d64dpd", "ddgcc", "ddqd"] {
        let mut repl = Repl::new(&Disk, Style::Plain);
        answer(
            &mut repl,
            &format!(
                "let x: {format} = 0.7; let xs: [{format}; 7] = [0.7, 1.3, -9.1, 0.03, 5e3, 2.2, 0.9]"
            ),
        );
        answer(
            &mut repl,
            &format!("let ys: [{format}; 7] = [3.1, 0.3, 1e-3, 7.7, 0.1, -4.9, 6.3]"),
        );
        for call in Call::all(format.parse().unwrap()) {
            let kinds = call.operation().operands;
            let operand = |(index, kind): (usize, &Kind)| match kind {
                Kind::Bits => "x",
                Kind::Slice => ["xs", "ys"][index],
                Kind::Truth => "false",
                Kind::Text => "\"0.7\"",
                _ => "4",
            };
            let has_format = kinds.iter().any(|kind| matches!(kind, Kind::Bits | Kind::Slice));
            let operands = (!has_format)
                .then_some(format)
                .into_iter()
                .chain(kinds.iter().enumerate().map(operand));
            let question = format!(":why @{call}({})", operands.collect::<Vec<_>>().join(", "));
            let report = answer(&mut repl, &question);
            assert!(report.contains("true answer"), "{format} {question}\n{report}");
            let is_on_encodings = on_encodings.contains(&call.operation().name);
            assert!(is_on_encodings || !report.contains("Taken as exact"), "{question}\n{report}");
            assert!(binade_interp::explain(&format!("@{call}")).is_some(), "{call}");
        }
    }
}

#[test]
fn reports_fit_the_screen_in_wide_formats_and_on_narrow_screens() {
    let questions = [
        ":why 0.1 + 0.2 == 0.3",
        ":why 1.0f512 / 3.0",
        ":why 0.1ddgcc + 0.2",
        ":why 1e1000000f512 + 1.0",
        ":formats 0.1",
        ":help",
    ];
    for (width, question) in
        [64, 80].into_iter().flat_map(|width| questions.map(|question| (width, question)))
    {
        let mut repl = Repl::new(&Disk, Style::Plain);
        repl.set_width(width);
        let report = answer(&mut repl, question);
        assert!(report.lines().all(|line| line.chars().count() <= width), "{width}\n{report}");
    }
}
