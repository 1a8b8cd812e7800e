//! The report for a terminal: the failures by clause, then all that was not run, then the totals.

use std::collections::BTreeMap;

use super::{ClauseResults, Report, printable};
use crate::results::{Entry, Verdict};

/// The failures of one clause that are shown in full. Cells come first, and then the shortest witnesses.
const FAILURES_SHOWN: usize = 2;
/// The lines of each list that are shown.
const LINES_SHOWN: usize = 25;

pub fn render(report: &Report, verbose: bool) -> String {
    let broken: Vec<&ClauseResults> =
        report.clauses.iter().filter(|clause| clause.totals.failed > 0).collect();
    let mut text: String = broken.iter().map(|clause| failures(report, clause, verbose)).collect();
    let entries = || report.clauses.iter().flat_map(|clause| &clause.cases);
    let not_run = entries()
        .filter(|entry| matches!(entry.verdict, Verdict::Blocked { .. } | Verdict::Skipped { .. }));
    if verbose {
        text.extend(entries().map(|entry| {
            printable(&format!(
                "{}: {}\n",
                entry.id,
                [&[entry.outcome()], &*entry.notes].concat().join("; ")
            ))
        }));
    } else {
        text += &counted(not_run.map(Entry::outcome));
        // Notes that differ only in the count that opens them make one line.
        let note = |note: &String| match note.split_once(' ') {
            Some((count, rest)) if count.parse::<u64>().is_ok() => format!("noted: some {rest}"),
            _ => format!("noted: {note}"),
        };
        text += &counted(entries().flat_map(|entry| &entry.notes).map(note));
    }
    text.extend(report.stale.iter().map(|id| {
        printable(&format!("STALE {id} is listed as an expected failure, and did not fail\n"))
    }));
    text.extend(report.accuracy_lines().iter().map(|line| printable(line) + "\n"));
    if !broken.is_empty() {
        text += &format!(
            "broken clauses: {}\n",
            printable(
                &broken.iter().map(|clause| clause.id.as_str()).collect::<Vec<_>>().join(" ")
            )
        );
    }
    text.extend(report.interrupted.then_some("interrupted: these are the results so far\n"));
    text.extend(report.is_empty().then_some("nothing was tested\n"));
    let with_verdict = |words: &[&str]| {
        report.clauses.iter().filter(|clause| words.contains(&clause.verdict.as_str())).count()
    };
    let [passed, failed, others] =
        [&["passed"][..], &["failed", "failed_as_expected"], &["blocked", "skipped"]]
            .map(with_verdict);
    let judged: u64 = entries()
        .filter(|entry| entry.verdict == Verdict::Passed || entry.failure().is_some())
        .map(|entry| entry.count)
        .sum();
    let name = printable(&report.implementation);
    format!(
        "{text}{name}: {judged} programs and requests; clauses: {passed} pass, {failed} fail, {others} not judged\n{}\n",
        report.totals
    )
}

fn failures(report: &Report, clause: &ClauseResults, verbose: bool) -> String {
    let mut failed: Vec<_> = clause
        .cases
        .iter()
        .filter_map(|entry| {
            if let Verdict::Failed(failure) = &entry.verdict {
                Some((entry, failure))
            } else {
                None
            }
        })
        .collect();
    failed.sort_by_key(|(entry, failure)| {
        (entry.count == 1, failure.witness.len(), &failure.witness)
    });
    failed.dedup_by(|a, b| !verbose && a.1.witness == b.1.witness);
    failed.truncate(if verbose { usize::MAX } else { FAILURES_SHOWN });
    let heading = textwrap::fill(
        &format!("FAIL {}  {}", printable(&clause.id), clause.rule()),
        textwrap::Options::new(100).subsequent_indent("     "),
    );
    let shown = failed.iter().map(|(entry, failure)| {
        format!(
            "\n  {}\n{}",
            printable(&entry.id),
            textwrap::indent(&report.explain(entry, failure), "    ")
        )
    });
    let hidden = Some(clause.totals.failed - failed.len())
        .filter(|&count| count > 0)
        .map(|count| format!("\n  and {count} more, which --verbose shows\n"));
    format!("{heading}\n{}\n", shown.chain(hidden).collect::<String>())
}

/// Each distinct line with the number of cases that have it, the commonest first.
fn counted(lines: impl Iterator<Item = String>) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    lines.for_each(|line| *counts.entry(line).or_default() += 1);
    let mut counts: Vec<(String, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rest: usize = counts.iter().skip(LINES_SHOWN).map(|(_, count)| count).sum();
    let shown = counts
        .iter()
        .take(LINES_SHOWN)
        .map(|(line, count)| format!("{count:6} {}\n", printable(line)));
    shown.chain((rest > 0).then(|| format!("{rest:6} others, which --verbose shows\n"))).collect()
}
