//! Writes cases for other runners: as plain files, and as the Rue project's test files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use binade_spec::{Case, Clause, Ending, Expectation, Spec};
use serde_json::json;

use super::external::{without_expectations, write_files};
use super::features::{FEATURES, needed_by};
use super::upstream::{Section, TestCase, TestFile};
use super::{Subject, status};

/// An id as the name of a file, or of an upstream case.
fn plain_name(id: &str) -> String {
    id.replace([':', '/', '.', '-'], "_")
}

/// Writes a folder for each case, with its files, `case.json`, and `status.rue` if it has a status form.
///
/// # Errors
///
/// If a file cannot be written.
pub fn plain(subjects: &[Subject], target: &str, folder: &Path) -> Result<()> {
    for Subject { case, twin, .. } in subjects {
        let folder = folder.join(plain_name(&case.id));
        write_files(&folder, &case.files)?;
        let form = status::form(case, target);
        form.iter()
            .try_for_each(|form| fs::write(folder.join("status.rue"), &form.files[0].text))?;
        let expectation = |case: &Case| match &case.expectation {
            Expectation::Rejected { codes, line } => {
                json!({ "rejected": codes, "file": line.file, "line": line.number })
            }
            Expectation::Runs { output, ending } => {
                let (status, stderr) = match ending {
                    Ending::Exit(status) => (*status, None),
                    Ending::Trap { message, .. } => (binade_interp::Trap::STATUS, Some(message)),
                };
                json!({ "stdout": output.iter().map(|line| line.answers(target)).collect::<Vec<_>>(), "status": status, "stderr": stderr })
            }
        };
        let description = json!({
            "id": case.id,
            "standing": case.standing.to_string(),
            "clauses": case.clauses,
            "features": needed_by(&case.files).into_iter().map(|feature| FEATURES[feature].name).collect::<Vec<_>>(),
            "twin": twin.map(|twin| &twin.id),
            "expects": expectation(case),
            "status_form_expects": form.as_ref().map(expectation),
        });
        fs::write(folder.join("case.json"), format!("{description:#}\n"))?;
    }
    Ok(())
}

/// The case as an upstream table. That has room for one answer a line, so a case with several is given
/// in its status form, or not at all.
fn table(case: &Case, target: &str) -> Option<TestCase> {
    // A lettered clause of our own sharpens the upstream clause that has its number.
    let upstream_id = |id: &String| {
        [id, id.trim_end_matches(char::is_alphabetic)]
            .into_iter()
            .find(|id| Spec::embedded().clause(id).is_some_and(Clause::is_upstream))
            .map(str::to_owned)
    };
    let mut ids: Vec<String> = case.clauses.iter().filter_map(upstream_id).collect();
    ids.dedup();
    let others: BTreeMap<String, String> = case.files[1..]
        .iter()
        .map(|file| (file.name.clone(), without_expectations(&file.text)))
        .collect();
    let mut table = TestCase {
        name: plain_name(&case.id).to_lowercase(),
        description: Some(format!("Binade case {}", case.id)),
        spec: Some(ids).filter(|ids| !ids.is_empty()),
        source: without_expectations(&case.files[0].text),
        real_std: case
            .files
            .iter()
            .any(|file| file.text.contains("@import(\"std\")"))
            .then_some(true),
        ..TestCase::default()
    };
    // Upstream's runner names the root file `test.rue`.
    if others.values().chain([&table.source]).any(|text| text.contains("main.rue")) {
        return None;
    }
    table.aux_files = Some(others).filter(|others| !others.is_empty());
    match &case.expectation {
        Expectation::Rejected { codes, .. } => {
            (table.compile_fail, table.expected_error_code) =
                (Some(true), codes.first().filter(|_| codes.len() == 1).cloned());
        }
        Expectation::Runs { ending: Ending::Trap { message, .. }, .. } => {
            table.runtime_error = Some(message.clone())
        }
        Expectation::Runs { output, .. }
            if output.iter().any(|line| line.answers(target).len() > 1) =>
        {
            return self::table(&status::form(case, target)?, target);
        }
        &Expectation::Runs { ref output, ending: Ending::Exit(status) } => {
            let lines: String =
                output.iter().map(|line| format!("{}\n", line.answers(target)[0])).collect();
            (table.exit_code, table.expected_stdout) = (Some(status), Some(lines));
        }
    }
    Some(table)
}

/// Writes a test file for each section. Gives the ids of the cases that upstream's format cannot state.
///
/// # Errors
///
/// If a file cannot be written.
pub fn upstream(subjects: &[Subject], target: &str, folder: &Path) -> Result<Vec<String>> {
    let (mut sections, mut left_out) = (BTreeMap::<&str, Vec<TestCase>>::new(), Vec::new());
    for Subject { case, .. } in subjects {
        match table(case, target) {
            Some(table) => sections
                .entry(case.clauses[0].split(':').next().unwrap_or_default())
                .or_default()
                .push(table),
            None => left_out.push(case.id.clone()),
        }
    }
    fs::create_dir_all(folder)?;
    for (number, case) in sections {
        let id = format!("binade_{}", plain_name(number).to_lowercase());
        let section = Section {
            id: id.clone(),
            name: format!("Binade, section {number}"),
            description: None,
            spec_chapter: None,
        };
        fs::write(
            folder.join(id).with_extension("toml"),
            toml::to_string(&TestFile { section, case })?,
        )?;
    }
    Ok(left_out)
}
