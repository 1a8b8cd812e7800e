//! The reports in XML and HTML. Every piece of text passes through `escaped`.

use super::{ClauseResults, Report, Totals, printable};
use crate::results::{Entry, Verdict};

fn escaped(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&printable(text)).into_owned()
}

/// What makes the run fail besides its cases.
fn other_faults(report: &Report) -> Vec<String> {
    let stale = report
        .stale
        .iter()
        .map(|id| format!("{id} is listed as an expected failure, and did not fail"));
    let others = [
        (report.is_empty(), "nothing was tested"),
        (report.interrupted, "the run was interrupted"),
    ];
    stale
        .chain(others.into_iter().filter(|fault| fault.0).map(|fault| fault.1.to_owned()))
        .collect()
}

/// A `testsuite` for each clause.
pub fn junit(report: &Report) -> String {
    let case = |entry: &Entry| {
        let inside = match &entry.verdict {
            Verdict::Passed => String::new(),
            Verdict::Failed(failure) => {
                let message = format!("expected {}, got {}", failure.expected, failure.actual);
                format!(
                    "<failure message=\"{}\">{}</failure>",
                    escaped(&message),
                    escaped(&report.explain(entry, failure))
                )
            }
            _ => format!("<skipped message=\"{}\"/>", escaped(&entry.outcome())),
        };
        format!(
            "    <testcase classname=\"{}\" name=\"{}\">{inside}</testcase>\n",
            escaped(&entry.clause),
            escaped(&entry.id)
        )
    };
    let suite = |name: &str,
                 Totals { passed, failed, failed_as_expected, blocked, skipped },
                 cases: String| {
        let skipped = failed_as_expected + blocked + skipped;
        let counts = format!(
            "tests=\"{}\" failures=\"{failed}\" errors=\"0\" skipped=\"{skipped}\"",
            passed + failed + skipped
        );
        format!("  <testsuite name=\"{}\" {counts}>\n{cases}  </testsuite>\n", escaped(name))
    };
    let mut suites: String = report
        .clauses
        .iter()
        .map(|clause| suite(&clause.id, clause.totals, clause.cases.iter().map(case).collect()))
        .collect();
    let faults = other_faults(report);
    if !faults.is_empty() {
        let cases = faults.iter().map(|fault| format!("    <testcase classname=\"run\" name=\"{0}\"><failure message=\"{0}\"/></testcase>\n", escaped(fault)));
        suites +=
            &suite("run", Totals { failed: faults.len(), ..Totals::default() }, cases.collect());
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n{suites}</testsuites>\n",
        escaped(&report.implementation)
    )
}

const STYLE: &str = "
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; }
details { border-left: 0.3rem solid #888; margin: 0.3rem 0; padding: 0.1rem 0.8rem; }
details.passed { border-color: #2a9d5c; }
details.failed { border-color: #d8453b; }
details.blocked, details.failed_as_expected { border-color: #d79b1e; }
summary { cursor: pointer; }
summary b { display: inline-block; min-width: 5rem; }
pre { background: #8882; overflow-x: auto; padding: 0.6rem; }
ul { padding-left: 1rem; }
";

/// The broken clauses first and open, then the others.
pub fn html(report: &Report) -> String {
    let case = |entry: &Entry| {
        let failure = entry
            .failure()
            .map(|failure| format!("<pre>{}</pre>", escaped(&report.explain(entry, failure))));
        let outcome = [&[entry.outcome()], &*entry.notes].concat().join("; ");
        format!(
            "<li><code>{}</code> {}{}</li>\n",
            escaped(&entry.id),
            escaped(&outcome),
            failure.unwrap_or_default()
        )
    };
    let clause = |clause: &ClauseResults| {
        let mut cases: Vec<&Entry> = clause.cases.iter().collect();
        cases.sort_by_key(|entry| entry.failure().is_none());
        let (open, cases) = (
            if clause.totals.failed > 0 { " open" } else { "" },
            cases.into_iter().map(case).collect::<String>(),
        );
        let summary =
            format!("<summary><b>{}</b> {}</summary>", escaped(&clause.id), clause.totals);
        let link = clause.url.as_deref().map(escaped);
        let link = link.map(|url| format!(" <a href=\"{url}\">Read it in the book.</a>"));
        format!(
            "<details class=\"{}\"{open}>{summary}\n<p>{}{}</p>\n<ul>\n{cases}</ul></details>\n",
            clause.totals.verdict(),
            with_code(&clause.rule()),
            link.unwrap_or_default()
        )
    };
    let (broken, others): (Vec<_>, Vec<_>) =
        report.clauses.iter().partition(|clause| clause.totals.failed > 0);
    let faults: String = other_faults(report)
        .iter()
        .map(|fault| format!("<p><strong>{}</strong></p>\n", escaped(fault)))
        .collect();
    let accuracy: String = report
        .accuracy_lines()
        .iter()
        .map(|line| format!("<p>{}</p>\n", with_code(line)))
        .collect();
    let (title, clauses) = (
        escaped(&report.implementation),
        broken.into_iter().chain(others).map(clause).collect::<String>(),
    );
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>Conformance of {title}</title>\n<style>{STYLE}</style>\n<h1>Conformance of <code>{title}</code></h1>\n\
         <p>{}. Binade {}.</p>\n{faults}{accuracy}{clauses}</html>\n",
        report.totals, report.version,
    )
}

/// A clause's text as HTML, with what stands between backticks as code.
fn with_code(text: &str) -> String {
    let parts = text.split('`').map(escaped).zip([false, true].into_iter().cycle());
    parts
        .map(|(part, is_code)| if is_code { format!("<code>{part}</code>") } else { part })
        .collect()
}
