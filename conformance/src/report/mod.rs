//! The results of a run, by clause: as text, JSON, JUnit XML or a page of HTML.

mod markup;
mod text;

use std::path::Path;

use anyhow::{Context, Result};
use binade_spec::{Clause, Spec, id_order};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::results::{Accuracy, Entry, Failure, Verdict};

/// The version of the JSON report's layout.
const FORMAT_VERSION: u32 = 1;

/// A form of report.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For a terminal.
    #[value(alias = "txt")]
    Text,
    /// Every result, for a program.
    Json,
    /// For a CI service.
    #[value(alias = "xml")]
    Junit,
    /// One page that needs no other file.
    Html,
}

impl Format {
    /// The form that a file's extension asks for.
    ///
    /// # Errors
    ///
    /// If it asks for none.
    pub fn of(path: &Path) -> Result<Format> {
        let format =
            path.extension().and_then(|extension| Format::from_str(extension.to_str()?, true).ok());
        format.with_context(|| {
            format!("{}: a report's name ends in .txt, .json, .xml or .html", path.display())
        })
    }
}

/// How many cases came out in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is named for its verdict")]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub failed_as_expected: usize,
    pub blocked: usize,
    pub skipped: usize,
}

impl Totals {
    fn of(entries: &[Entry]) -> Totals {
        let mut totals = Totals::default();
        for entry in entries {
            *match entry.verdict {
                Verdict::Passed => &mut totals.passed,
                Verdict::Failed(_) => &mut totals.failed,
                Verdict::FailedAsExpected(_) => &mut totals.failed_as_expected,
                Verdict::Blocked { .. } => &mut totals.blocked,
                Verdict::Skipped { .. } => &mut totals.skipped,
            } += 1;
        }
        totals
    }

    /// One word for a clause that has these cases.
    pub fn verdict(&self) -> &'static str {
        let ranked = [
            (self.failed, "failed"),
            (self.failed_as_expected, "failed_as_expected"),
            (self.passed, "passed"),
            (self.blocked, "blocked"),
        ];
        ranked.into_iter().find(|(count, _)| *count > 0).map_or("skipped", |(_, word)| word)
    }
}

/// The results for one clause.
#[derive(Debug, Serialize, Deserialize)]
pub struct ClauseResults {
    /// Its id.
    pub id: String,
    /// Its address, if that of the book is configured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// [`Totals::verdict`].
    pub verdict: String,
    /// Its cases, counted.
    pub totals: Totals,
    /// Its cases.
    pub cases: Vec<Entry>,
}

impl ClauseResults {
    fn rule(&self) -> String {
        Spec::embedded().clause(&self.id).map(Clause::summary).unwrap_or_default()
    }
}

/// All that a run found.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    /// The version of this layout.
    pub format: u32,
    /// The version of `conformance`.
    pub version: String,
    /// What was tested.
    pub implementation: String,
    /// A command that, with a case's id after it, runs that case again.
    pub repeat: String,
    /// Whether Ctrl-C cut the run short.
    pub interrupted: bool,
    /// All the cases, counted.
    pub totals: Totals,
    /// The listed failures that did not fail.
    pub stale: Vec<String>,
    /// The results, in the order of the book.
    pub clauses: Vec<ClauseResults>,
    /// How near each elementary function came, if a library was tested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accuracy: Vec<Accuracy>,
}

impl Report {
    /// Sorts `entries` into clauses.
    pub fn new(
        implementation: String,
        repeat: String,
        mut entries: Vec<Entry>,
        stale: Vec<String>,
    ) -> Report {
        entries.sort_by_cached_key(|entry| {
            (id_order(&entry.clause), entry.clause.clone(), entry.id.clone())
        });
        let clause = |cases: &[Entry]| {
            let totals = Totals::of(cases);
            ClauseResults {
                id: cases[0].clause.clone(),
                url: Spec::embedded().clause_url(&cases[0].clause),
                verdict: totals.verdict().to_owned(),
                totals,
                cases: cases.to_vec(),
            }
        };
        Report {
            format: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            implementation,
            repeat,
            interrupted: crate::session::is_interrupted(),
            totals: Totals::of(&entries),
            stale,
            clauses: entries.chunk_by(|a, b| a.clause == b.clause).map(clause).collect(),
            accuracy: Vec::new(),
        }
    }

    /// Whether no case was judged.
    pub fn is_empty(&self) -> bool {
        self.totals.passed + self.totals.failed + self.totals.failed_as_expected == 0
    }

    /// Whether something was tested, nothing failed unexpectedly, and nothing is stale.
    pub fn is_success(&self) -> bool {
        !self.is_empty() && self.totals.failed == 0 && self.stale.is_empty() && !self.interrupted
    }

    /// The report in `format`. As text, it shows every failure only if `verbose`.
    pub fn render(&self, format: Format, verbose: bool) -> String {
        match format {
            Format::Text => text::render(self, verbose),
            Format::Json => {
                serde_json::to_string_pretty(self).expect("a report has only strings and numbers")
                    + "\n"
            }
            Format::Junit => markup::junit(self),
            Format::Html => markup::html(self),
        }
    }

    /// A line for each elementary function that misrounds, then a count of the others.
    fn accuracy_lines(&self) -> Vec<String> {
        let (wrong, right): (Vec<_>, Vec<_>) =
            self.accuracy.iter().partition(|function| function.misrounded > 0);
        let count = format!("elementary functions with no misrounded result: {}", right.len());
        wrong.iter().map(ToString::to_string).chain(right.first().map(|_| count)).collect()
    }

    /// A failure in full, a line for each part. Control characters are shown as escapes.
    fn explain(&self, entry: &Entry, failure: &Failure) -> String {
        let id = shlex::try_quote(&entry.id).unwrap_or_default();
        let parts = [
            ("at", failure.origin.as_deref()),
            ("witness", Some(&failure.witness)),
            ("expected", Some(&failure.expected)),
            ("actual", Some(&failure.actual)),
        ];
        let repeat = format!("{} {id}", self.repeat);
        let url = Spec::embedded().clause_url(&entry.clause);
        let parts = parts
            .into_iter()
            .chain(failure.details.iter().map(|detail| ("", Some(detail.as_str()))))
            .chain([("clause", url.as_deref()), ("repeat", Some(repeat.as_str()))]);
        let line = |(label, text): (&str, Option<&str>)| {
            Some(format!(
                "{:10}{}\n",
                if label.is_empty() { String::new() } else { format!("{label}:") },
                printable(text?).replace('\n', "\n          ")
            ))
        };
        parts.filter_map(line).collect()
    }
}

/// An implementation's text, with nothing in it that a terminal or an XML parser would act on.
fn printable(text: &str) -> String {
    let is_plain = |c: char| c == '\n' || !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|c| if is_plain(c) { c.to_string() } else { c.escape_default().to_string() })
        .collect()
}

impl Entry {
    fn failure(&self) -> Option<&Failure> {
        match &self.verdict {
            Verdict::Failed(failure) | Verdict::FailedAsExpected(failure) => Some(failure),
            _ => None,
        }
    }

    /// How it came out, in a few words.
    fn outcome(&self) -> String {
        match &self.verdict {
            Verdict::Passed => "passed".to_owned(),
            Verdict::Failed(_) => "failed".to_owned(),
            Verdict::FailedAsExpected(_) => "failed, as expected".to_owned(),
            Verdict::Blocked { by } => format!("blocked by {by}"),
            Verdict::Skipped { reason } => format!("skipped: {reason}"),
        }
    }
}

impl std::fmt::Display for Totals {
    /// The passes and the failures, and any other count that is not zero.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [
            (self.passed, "passed"),
            (self.failed, "failed"),
            (self.failed_as_expected, "failed as expected"),
            (self.blocked, "blocked"),
            (self.skipped, "skipped"),
        ];
        let shown =
            counts.iter().enumerate().filter(|(index, (count, _))| *count > 0 || *index < 2);
        f.write_str(
            &shown
                .map(|(_, (count, word))| format!("{count} {word}"))
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}
