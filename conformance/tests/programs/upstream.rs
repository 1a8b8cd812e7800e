//! The Rue project's test files, read and written.

use std::fs;

use binade_conformance::programs::reference::Reference;
use binade_conformance::programs::{self, Generation, export, upstream};
use binade_conformance::results::{Entry, Verdict};
use binade_spec::Standing;

use super::{SUITE, part, session};

fn run(cases: &str) -> anyhow::Result<Vec<Entry>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(
        &file,
        format!("\u{feff}[section]\nid = \"demo\"\nname = \"Demo\"\n{cases}").replace('\n', "\r\n"),
    )?;
    let session = session(&[], None);
    upstream::run(&Reference::default(), "", &upstream::read(&[file.path().to_owned()])?, &session);
    let mut entries = session.finish();
    entries.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(entries)
}

#[test]
fn params_make_one_case_each() {
    let entries = run(r#"
[[case]]
name = "sum_{label}"
spec = ["4.2:1"]
source = """
fn main() -> i32 { let x: {ty} = {value}; @dbg(x); {exit_code} }
"""
expected_stdout = """
{value}
"""
params = [
  { label = "a", ty = "f32", value = "0.5", exit_code = 3, spec_extra = ["3.12:9"] },
  { label = "b_{ty}", ty = "f32", value = "0.1000000001", exit_code = 0 },
  { label = "c", ty = "i32", value = "0.5", exit_code = 0, compile_fail = true, error_contains = ["type mismatch", "{ty}"], expected_error_code = "E0206" },
  { label = "d", ty = "f64", value = "0.5", exit_code = 0, skip = true },
]
"#).unwrap();
    let summary: Vec<_> = entries
        .iter()
        .map(|entry| (entry.id.as_str(), entry.clause.as_str(), entry.verdict == Verdict::Passed))
        .collect();
    assert_eq!(
        summary,
        [
            ("demo/sum_a", "3.12:9", true),
            ("demo/sum_b_f32", "upstream:4.2:1", false),
            ("demo/sum_c", "upstream:4.2:1", true),
            ("demo/sum_d", "upstream:4.2:1", false)
        ]
    );
    assert!(
        matches!((&entries[1].verdict, &entries[3].verdict), (Verdict::Failed(failure), Verdict::Skipped { .. }) if failure.actual == "\"0.1\"")
    );
}

#[test]
fn a_malformed_file_is_refused_with_its_cause() {
    let case = "[[case]]\nname = \"a\"\nsource = \"fn main() {}\"\n";
    for (cases, cause) in [
        (format!("{case}exit_cod = 0"), "exit_cod"),
        (case.to_owned(), "needs `exit_code`"),
        (format!("{case}exit_code = 0\n{case}exit_code = 0"), "stands twice"),
        (format!("{case}exit_code = 0\nparams = [{{ unused = 1 }}]"), "`unused` is neither"),
        (
            format!("{case}exit_code = 0\nstdin = \"{{x}}\"\nparams = [{{ x = \"{{x}}{{x}}\" }}]"),
            "cites itself",
        ),
        (
            format!("{case}exit_code = 0\naux_files = {{ \"../a.rue\" = \"\" }}"),
            "leaves the case's folder",
        ),
    ] {
        let error = format!("{:#}", run(&cases).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_is_exported_reads_back_and_passes() {
    let (folder, session) = (tempfile::tempdir().unwrap(), session(&[], part(0, 4)));
    let mut subjects = programs::select(&SUITE, Generation::default(), "", &session);
    subjects.retain(|subject| subject.case.standing == Standing::Portable);
    let left_out = export::upstream(&subjects, "x86-64", folder.path()).unwrap();
    // The exported cases have other ids, and so would fall in other parts.
    let session = super::session(&[], None);
    upstream::run(
        &Reference::default(),
        "",
        &upstream::read(&[folder.path().to_owned()]).unwrap(),
        &session,
    );
    let entries = session.finish();
    assert_eq!(entries.iter().find(|entry| entry.verdict != Verdict::Passed), None);
    assert!(
        entries.len() + left_out.len() == subjects.len() && left_out.len() < subjects.len() / 20,
        "{left_out:?}"
    );
}
