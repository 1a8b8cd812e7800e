//! `cargo book results`: runs `conformance` on the listed implementations.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use binade_conformance::report::{ClauseResults, Report};
use binade_conformance::results::Verdict;

use super::{Breach, Findings, Implementation};
use crate::workspace;

/// Tests the implementations with these `names`, or all, and stores what each run finds as it ends.
pub fn remake(names: &[String]) -> Result<()> {
    let all = Implementation::all()?;
    let known: Vec<&str> = all.iter().map(|implementation| implementation.name.as_str()).collect();
    for name in names {
        ensure!(known.contains(&name.as_str()), "`{name}` is not one of {}", known.join(", "));
    }
    for implementation in all.iter().filter(|one| names.is_empty() || names.contains(&one.name)) {
        let findings = test(implementation).with_context(|| implementation.name.clone())?;
        let broken = Vec::from_iter(findings.failed.keys().map(String::as_str)).join(" ");
        println!("{}: {} judged; broken: [{broken}]", implementation.name, findings.judged);
        fs::write(implementation.path(), serde_json::to_string_pretty(&findings)? + "\n")?;
    }
    Ok(())
}

/// What `command` prints. It may end with any of `statuses`.
fn output_of(command: &mut Command, statuses: &[i32]) -> Result<String> {
    let output = command.current_dir(workspace()).stderr(Stdio::inherit()).output()?;
    ensure!(
        output.status.code().is_some_and(|code| statuses.contains(&code)),
        "{command:?} ended with {}",
        output.status
    );
    Ok(String::from_utf8(output.stdout)?)
}

fn test(implementation: &Implementation) -> Result<Findings> {
    let shell = |line: &str| output_of(Command::new("sh").args(["-c", line]), &[0]);
    implementation.prepare.as_deref().map(shell).transpose()?;
    let version = shell(&implementation.version)?.trim().to_owned();
    let mut run = Command::new("cargo");
    run.args(["conformance", "run", "--output", "json"]).args(&implementation.arguments);
    let report: Report = serde_json::from_str(&output_of(&mut run, &[0, 1])?)?;
    ensure!(!report.is_empty(), "nothing was tested");

    let cases = report.clauses.iter().flat_map(|clause| &clause.cases);
    let judged = cases.filter(|case| matches!(case.verdict, Verdict::Passed | Verdict::Failed(_)));
    let passed = report.clauses.iter().map(|clause| (clause.id.clone(), clause.totals.passed));
    let failed = report.clauses.iter().map(|clause| Some((clause.id.clone(), breach(clause)?)));
    Ok(Findings {
        version,
        architecture: std::env::consts::ARCH.to_owned(),
        judged: judged.map(|case| case.count).sum(),
        passed: passed.filter(|&(_, count)| count > 0).collect(),
        failed: failed.flatten().collect(),
        accuracy: report.accuracy,
    })
}

fn breach(clause: &ClauseResults) -> Option<Breach> {
    let failures = clause.cases.iter().filter_map(|case| match &case.verdict {
        Verdict::Failed(failure) => Some((case, failure)),
        _ => None,
    });
    let (case, failure) = failures.min_by_key(|(_, failure)| failure.witness.len())?;
    Some(Breach {
        cases: clause.totals.failed,
        case: case.id.clone(),
        witness: failure.witness.clone(),
        expected: failure.expected.clone(),
        actual: failure.actual.clone(),
        details: failure.details.first().cloned().into_iter().collect(),
    })
}
