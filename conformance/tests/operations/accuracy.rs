//! Elementary functions: files of arguments, errors in ulps, and the pass mark.

use binade_conformance::results::Verdict;
use rug::Float;

use crate::stand_in::{Wrapper, command};
use crate::{Report, assert_mentions, run, try_run};

pub const ROLES: &[(&str, &str, Wrapper)] = &[
    // Two values too far from zero, wherever the result is normal and stays so. It has no `inexact`.
    ("two-steps-off", "exp f32 ", |asked| {
        let (bits, flags) = asked.parts()?;
        (0x0080_0000..0x7F00_0000)
            .contains(&bits)
            .then(|| format!("{:08x} {:02x}", bits + 2, flags & !1))
    }),
    ("nan-stays-signaling", "exp f32 ", |asked| {
        (asked.bits(0) & 0x7FFF_FFFF > 0x7F80_0000).then(|| format!("{} -", asked.operands[0]))
    }),
    ("wrong-at-three", "", |asked| {
        (asked.operands[0] == "4008000000000000").then(|| "0000000000000000 -".to_owned())
    }),
    ("other-cohort", "log10 d32bid ", |asked| {
        (asked.parts()? == (0x3280_0000, 0)).then(|| "31800000 00".to_owned())
    }),
];

#[test]
fn the_worst_error_is_the_distance_from_the_exact_value() {
    let options = "--operation exp --format f32 --direction ties_even --budget 2000 exp/f32";
    let report = run(&command("two-steps-off"), &format!("{options} --max-ulp 5"));
    report.assert_passes();
    let accuracy = report.accuracy("exp/f32");
    assert_eq!(accuracy.results, report.requests());
    assert!((accuracy.results / 2..accuracy.results).contains(&accuracy.misrounded));

    // Past a power of two the steps double, so the witness may lie just below one.
    let argument = &accuracy.witness.as_ref().unwrap()["exp f32 ties_even ".len()..];
    let exact =
        Float::with_val(200, f32::from_bits(u32::from_str_radix(argument, 16).unwrap())).exp();
    let given = f32::from_bits(exact.to_f32().to_bits() + 2);
    let ulps = ((given - exact.clone()) >> (exact.get_exp().unwrap() - 24)).to_f64();
    assert!((ulps - accuracy.worst_ulps).abs() < 1e-6, "{ulps}: {accuracy}");

    let report = run(&command("two-steps-off"), &format!("{options} --max-ulp {}", ulps - 0.001));
    assert_mentions(&report.failure("exp/f32").details, &accuracy.to_string());
    assert_mentions(&report.failure("exp/f32").details, &format!("{ulps:.3} ulp from the exact"));
}

#[test]
fn no_pass_mark_excuses_a_broken_rule_or_another_operation() {
    for (role, operation, format, id) in [
        ("sine-of-zero-loses-sign", "sin", "f32", "sin/f32"),
        ("logarithm-without-pole", "log", "f32", "log/f32/12:16"),
        ("direction-ignored", "sub", "f64", "sub/f64"),
    ] {
        let options =
            format!("--operation {operation} --format {format} --budget 2000 --max-ulp 1e30");
        run(&command(role), &options).failure(id);
    }
}

#[test]
fn a_wrong_nan_fails_but_is_not_misrounded() {
    let report = run(&command("nan-stays-signaling"), "--operation exp --format f32 --budget 500");
    assert_eq!(report.broken_clauses(), ["13:3"].into());
    assert_eq!(report.accuracy("exp/f32").misrounded, 0);
}

#[test]
fn an_exact_decimal_result_may_have_any_exponent() {
    let report = run(&command("other-cohort"), "--operation log10 --format d32bid --budget 500");
    report.assert_passes();
    assert_mentions(&report.entry("log10/d32bid").notes, "its own preferred exponent");
}

fn run_on(file: &[u8]) -> anyhow::Result<Report> {
    let path = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&path, file).unwrap();
    let options =
        "--operation tanh,atan2,pown --format f32,f64 --direction up --budget 1 --arguments";
    try_run(&command("wrong-at-three"), &format!("{options} {}", path.path().display()))
}

#[test]
fn a_line_goes_to_each_function_that_it_suits() {
    let clean = run_on(b"0x1.8p+1\n0x1.00000001p0\n+snan\n0x1p-2,-0x.8p1\n0x1p0 +3\n").unwrap();
    assert_eq!(clean.failure("tanh/f64").witness, "tanh f64 up 4008000000000000");
    for (id, count) in [("tanh/f64", 3), ("tanh/f32", 2), ("atan2/f64", 2), ("pown/f64", 1)] {
        assert_mentions(&clean.entry(id).notes, &format!("with {count} of 5 arguments from files"));
    }
    let saved = "\u{feff}# worst cases\r\n 0X1.8P+1f\t# three\r\n\r\n0x1.00000001p0,\r+sNaN\r\n\"0x1p-2\"; -0x.8p1L\r\n0x1p0\t+3";
    for entry in run_on(saved.as_bytes()).unwrap().0 {
        assert_eq!(&entry, clean.entry(&entry.id));
    }
    assert_eq!(clean.entry("atan2/f32").verdict, Verdict::Passed);
}

#[test]
fn a_file_that_cannot_serve_is_refused() {
    for (file, message) in [
        (&b"0x1p0\nx,y\n"[..], "line 2: `x` is not a number"),
        (b"1 2 3", "line 1 has more than two numbers"),
        (b"# nothing\n", "it has no arguments"),
        (b"0.1\n", "no line of `--arguments` suits"),
        (b"\xff\xfe0\0", "UTF-8"),
    ] {
        let error = format!("{:#}", run_on(file).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}
