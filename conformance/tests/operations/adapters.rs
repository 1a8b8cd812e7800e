//! The shipped adapters, and the faults of the libraries behind them.

use std::process::Command;

use binade_conformance::results::Verdict;

use crate::stand_in::command;
use crate::{Report, assert_mentions, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/adapters");

#[test]
fn half_rounds_narrowed_doubles_wrongly() {
    let report = run(&command("half"), "14.6:1 --budget 100000");
    assert_eq!(report.broken_clauses(), ["14.6:1"].into());
    assert_mentions(&report.failure("to_f16/f64").details, "off by 1 ulp");
    assert_mentions(&report.failure("to_bf16/f64").details, "drops the low 32 bits");
}

#[test]
fn apfloat_omits_overflow_from_a_finite_result() {
    let report = run(&command("apfloat"), "to_f16/f32/12:8 --operation to_f16 --budget 20000");
    assert_mentions(&report.failure("to_f16/f32/12:8").details, "does not raise overflow");
}

/// Compiles an adapter in C, and runs it with each of `arguments`.
fn run_compiled<const N: usize>(name: &str, arguments: [&str; N]) -> [Report; N] {
    let folder = tempfile::tempdir().unwrap();
    let (program, mut compile) = (folder.path().join(name), Command::new("cc"));
    compile.args("-O2 -frounding-math -Wall -Wextra -Werror -o".split(' ')).arg(&program);
    compile.args((name == "libm").then_some("-fno-builtin"));
    assert!(compile.args([&format!("{FOLDER}/{name}.c"), "-lm"]).status().unwrap().success());
    arguments.map(|arguments| run(&format!("'{}'", program.display()), arguments))
}

#[test]
fn this_processor_passes() {
    let [report] = run_compiled("hardware", ["--budget 100000"]);
    report.assert_passes();
    assert!(report.requests() > 95_000);
}

/// A C library that rounds these correctly passes too.
#[test]
fn the_c_library_is_within_a_few_ulps() {
    let options = "--format f32,f64 --direction ties_even --budget 40000";
    let [strict, lenient] = run_compiled("libm", [options, &format!("{options} --max-ulp 4")]);
    lenient.assert_passes();
    assert_eq!((lenient.1.len(), &lenient.1), (46, &strict.1));
    for accuracy in strict.1.iter().filter(|accuracy| accuracy.misrounded > 0) {
        assert!((0.5..=4.0).contains(&accuracy.worst_ulps), "{accuracy}");
        assert!(
            strict.failed().iter().any(|entry| entry.id.starts_with(&accuracy.id)),
            "{accuracy}"
        );
    }
}

#[test]
fn pxfm_misrounds_a_sine() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "0x1.013b76f655be4p-4\n").unwrap();
    let options = "--operation sin --format f64 --budget 100 sin/f64 --arguments";
    let report = run(&command("pxfm"), &format!("{options} {}", file.path().display()));
    let failure = report.failure("sin/f64");
    assert_eq!(
        [&*failure.expected, &failure.actual],
        ["3fb01102ffcdb46b 01", "3fb01102ffcdb46c -"]
    );
    assert!((0.5..0.500_001).contains(&report.accuracy("sin/f64").worst_ulps));
}

#[test]
fn taking_a_signaling_nan_for_a_quiet_one_is_not_called_rounding_twice() {
    let report = run(&command("pxfm"), "--operation pow --format f32 --budget 2000 pow/f32");
    // The filter names the cell, and so its failures under any clause.
    let failure = report.failure("pow/f32/13:2");
    assert_eq!(failure.actual, "3f800000 -");
    assert!(!failure.details.iter().any(|line| line.contains("rounds twice")), "{failure:?}");
}

/// It follows the General Decimal Arithmetic, which has no remainder if the quotient is long, and raises
/// nothing for the logarithm of zero.
#[test]
fn pythons_decimal_fails_only_where_it_is_not_ieee() {
    let adapter = format!("python3 '{FOLDER}/python_decimal.py'");
    let report = run(&adapter, "--format d64bid --budget 15000");
    assert_eq!(
        report.broken_clauses(),
        ["12:16", "14.2:1", "14.2:2"].into(),
        "{:#?}",
        report.failed()
    );
    for id in
        ["mul_add/d64bid", "to_d32bid/d64bid", "to_d64bid/d128bid", "to_d64bid/f64", "exp/d64bid"]
    {
        assert_eq!(report.entry(id).verdict, Verdict::Passed);
    }
}

#[test]
fn javascript_passes() {
    let report = run(&format!("node '{FOLDER}/numbers.mjs'"), "--budget 50000");
    report.assert_passes();
    assert_mentions(&report.entry("print/f64").notes, "has its own layout");
}

/// They pass signaling NaNs through some conversions. `tools/test` makes the environment.
#[test]
fn ml_dtypes_fails_only_where_it_is_wrong() {
    let adapter = format!("'{FOLDER}/../../target/venv/bin/python' '{FOLDER}/numpy_types.py'");
    let operations = "add,div,sqrt,copy_sign,less_quiet,to_f32,to_f8e4m3fn,to_f4e2m1fn";
    let formats = "f32,f8e4m3fn,f8e4m3fnuz,f4e2m1fn";
    let report =
        run(&adapter, &format!("--budget 50000 --format {formats} --operation {operations}"));
    assert_eq!(report.broken_clauses(), ["13:3"].into(), "{:#?}", report.failed());
}
