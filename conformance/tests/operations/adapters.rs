//! The shipped adapters, and the faults of the libraries behind them.

use std::process::Command;

use crate::stand_in::command;
use crate::{assert_mentions, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/adapters");

#[test]
fn half_rounds_narrowed_doubles_wrongly() {
    let report = run(&command("half"), "14.6:1");
    assert_eq!(report.broken_clauses(), ["14.6:1"].into());
    assert_mentions(&report.failure("to_f16/f64").details, "off by 1 ulp");
    assert_mentions(&report.failure("to_bf16/f64").details, "drops the low 32 bits");
}

#[test]
fn apfloat_omits_overflow_from_a_finite_result() {
    let report = run(&command("apfloat"), "to_f16/f32/12:8");
    assert_mentions(&report.failure("to_f16/f32/12:8").details, "does not raise overflow");
}

#[test]
fn this_processor_passes() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("hardware");
    let mut compile = Command::new("cc");
    compile.args([
        "-O2",
        "-frounding-math",
        "-Wall",
        "-Wextra",
        "-Werror",
        &format!("{FOLDER}/hardware.c"),
        "-lm",
        "-o",
    ]);
    assert!(compile.arg(&program).status().unwrap().success());
    let report = run(&format!("'{}'", program.display()), "--budget 500000");
    report.assert_passes();
    assert!(report.requests() > 490_000);
}

#[test]
fn javascript_passes() {
    let report = run(&format!("node '{FOLDER}/numbers.mjs'"), "--budget 100000");
    report.assert_passes();
    assert_mentions(&report.entry("print/f64").notes, "has its own layout");
}

/// They pass signaling NaNs through some conversions. `tools/test` makes the environment.
#[test]
fn ml_dtypes_fails_only_where_it_is_wrong() {
    let adapter = format!("'{FOLDER}/../../target/venv/bin/python' '{FOLDER}/numpy_types.py'");
    let report = run(&adapter, "--budget 300000 --format f16,f32,f8e4m3fn,f8e4m3fnuz,f4e2m1fn");
    assert_eq!(report.broken_clauses(), ["13:3"].into(), "{:#?}", report.failed());
}
