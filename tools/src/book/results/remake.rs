//! `cargo book results`: runs `conformance` on the listed implementations.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use binade_conformance::report::{ClauseResults, Report};
use binade_conformance::results::Verdict;
use binade_conformance::run::Run;
use clap::Parser;

use super::{Breach, Findings, Implementation};
use crate::workspace;

/// Tests the implementations with these `names`, or all, and stores what each run finds as it ends.
pub fn remake(names: &[String]) -> Result<()> {
    let all = Implementation::all()?;
    let known: Vec<&str> = all.iter().map(|implementation| implementation.name.as_str()).collect();
    for name in names {
        ensure!(known.contains(&name.as_str()), "`{name}` is not one of {}", known.join(", "));
    }
    env::set_current_dir(workspace())?;
    fs::create_dir_all("target/results")?;
    let chosen = all.iter().filter(|one| names.is_empty() || names.contains(&one.name));
    // An adapter that does not build is found before the long runs, and a shared one is built once.
    for line in BTreeSet::from_iter(chosen.clone().flat_map(|one| &one.prepare)) {
        shell(line)?;
    }
    for implementation in chosen {
        let findings = test(implementation).with_context(|| implementation.name.clone())?;
        let broken = Vec::from_iter(findings.failed.keys().map(String::as_str)).join(" ");
        println!("{}: {} judged; broken: [{broken}]", implementation.name, findings.judged);
        fs::write(implementation.path(), serde_json::to_string_pretty(&findings)? + "\n")?;
    }
    Ok(())
}

/// What a line of `sh` prints.
fn shell(line: &str) -> Result<String> {
    let output = Command::new("sh").args(["-c", line]).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`{line}` ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Runs `conformance run`, and reads the JSON report that it leaves in `target/results`.
fn report_on(implementation: &Implementation) -> Result<Report> {
    #[derive(Parser)]
    struct Arguments {
        #[command(flatten)]
        run: Run,
    }
    let path = format!("target/results/{}.json", implementation.name);
    // On a busy machine a slow reply must not be published as a wrong one.
    let words = ["conformance run", "--timeout", "300", "--report", &path];
    let words = words.into_iter().chain(implementation.arguments.iter().map(String::as_str));
    Arguments::try_parse_from(words)?.run.execute(&mut io::sink())?;
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

fn test(implementation: &Implementation) -> Result<Findings> {
    let version = shell(&implementation.version)?;
    let report = report_on(implementation)?;
    ensure!(!report.is_empty(), "nothing was tested");

    let cases = report.clauses.iter().flat_map(|clause| &clause.cases);
    let judged = cases.filter(|case| matches!(case.verdict, Verdict::Passed | Verdict::Failed(_)));
    let passed = report.clauses.iter().map(|clause| (clause.id.clone(), clause.totals.passed));
    let failed = report
        .clauses
        .iter()
        .map(|clause| Some((clause.id.clone(), breach(clause, implementation)?)));
    Ok(Findings {
        version,
        architecture: env::consts::ARCH.to_owned(),
        judged: judged.map(|case| case.count).sum(),
        passed: passed.filter(|&(_, count)| count > 0).collect(),
        failed: failed.flatten().collect(),
        accuracy: report.accuracy,
    })
}

fn breach(clause: &ClauseResults, implementation: &Implementation) -> Option<Breach> {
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
        details: if implementation.is_library() { failure.details.clone() } else { Vec::new() },
    })
}
