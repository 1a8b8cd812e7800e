//! The files in `tests/released` were written by version 0.1.0. Users keep such files, so they must
//! go on working.

use std::fs;
use std::process::Command;

use binade_conformance::report::Report;
use binade_conformance::results::Verdict;
use serde_json::Value;

use crate::stand_in::{command, reply};

fn path(name: &str) -> String {
    format!("{}/tests/released/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The report of a run that succeeds.
fn run(arguments: &[&str]) -> Report {
    let mut run = Command::new(env!("CARGO_BIN_EXE_conformance"));
    let output = run.args(["run", "--output", "json"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn expected_failures(report: &Report) -> Vec<(&str, &str)> {
    let entries = report.clauses.iter().flat_map(|clause| &clause.cases);
    entries
        .filter(|entry| matches!(entry.verdict, Verdict::FailedAsExpected(_)))
        .map(|entry| (&*entry.id, &*entry.clause))
        .collect()
}

#[test]
fn a_report_opens_and_its_list_excuses_the_same_failures() {
    for (name, tested, options) in [
        ("interpreter", ["--run", "true {file}"], "3.12:40a E0206/narrow-argument"),
        (
            "library",
            ["--adapter", &command("apfloat")],
            "12:8 --operation to_f16,mul --format f32 --budget 20000",
        ),
    ] {
        let text = fs::read_to_string(path(&format!("{name}.json"))).unwrap();
        let old: Report = serde_json::from_str(&text).unwrap();
        assert_eq!(serde_json::to_value(&old).unwrap(), text.parse::<Value>().unwrap());

        let list = format!("--expected-failures={}", path(&format!("{name}.txt")));
        let new = run(&[&tested[..], &[&list], &Vec::from_iter(options.split(' '))].concat());
        assert_eq!(expected_failures(&new), expected_failures(&old));
        assert!(old.totals.failed_as_expected > 0);
    }
}

#[test]
fn exported_cases_and_vectors_still_hold() {
    assert!(run(&["--cases", &path("cases.toml")]).totals.passed > 1);
    let vectors = fs::read_to_string(path("vectors.txt")).unwrap();
    for line in vectors.lines().filter(|line| !line.starts_with('#')) {
        let (request, expected) = line.split_once(" => ").unwrap();
        assert_eq!(reply(request), expected, "{request}");
    }
}
