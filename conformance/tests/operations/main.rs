//! The library-testing half of the suite: its protocol, its verdicts, and the faults that it must find.
#![cfg(unix)]

mod accuracy;
mod adapters;
#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../adapters/crates.rs"]
mod crates;
mod families;
mod faults;
mod lines;
mod mishaps;
mod model;
mod released;
mod runs;
mod stand_in;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use binade_conformance::operations::{AdapterOptions, run_adapter};
use binade_conformance::results::{Accuracy, Entry, Failure, Verdict};
use binade_conformance::session::{Session, Shard};
use binade_conformance::suite::Suite;
use clap::Parser;
use indicatif::ProgressBar;

static SUITE: LazyLock<Suite> = LazyLock::new(|| Suite::embedded().unwrap());

/// Filters and options, as a user gives them.
#[derive(Parser)]
struct Arguments {
    filters: Vec<String>,
    #[command(flatten)]
    options: AdapterOptions,
    #[arg(long, default_value_t = 60_000)]
    milliseconds: u64,
    /// Which of three.
    #[arg(long)]
    shard: Option<u32>,
}

fn session(arguments: &str) -> (Session, AdapterOptions) {
    let Arguments { filters, options, milliseconds, shard } =
        Arguments::parse_from(["run"].into_iter().chain(arguments.split_whitespace()));
    let shard = shard.map(|index| Shard { index, count: 3 });
    (
        Session::new(filters, shard, Duration::from_millis(milliseconds), ProgressBar::hidden()),
        options,
    )
}

/// The entries of one run, and the accuracy of its elementary functions.
#[derive(Debug)]
struct Report(Vec<Entry>, Vec<Accuracy>);

fn try_run(command: &str, arguments: &str) -> anyhow::Result<Report> {
    let (session, options) = session(arguments);
    run_adapter(command, &options, &SUITE, &session)?;
    session.check_filters()?;
    let accuracy = session.accuracy();
    Ok(Report(session.finish(), accuracy))
}

fn run(command: &str, arguments: &str) -> Report {
    try_run(command, arguments).unwrap()
}

impl Report {
    fn entry(&self, id: &str) -> &Entry {
        let entry = self.0.iter().find(|entry| entry.id == id);
        entry.unwrap_or_else(|| panic!("no entry {id}; these failed: {:#?}", self.failed()))
    }

    fn failure(&self, id: &str) -> &Failure {
        match &self.entry(id).verdict {
            Verdict::Failed(failure) => failure,
            other => panic!("{id} should fail, but is {other:?}"),
        }
    }

    fn accuracy(&self, id: &str) -> &Accuracy {
        self.1.iter().find(|accuracy| accuracy.id == id).expect(id)
    }

    fn failed(&self) -> Vec<&Entry> {
        self.0.iter().filter(|entry| matches!(entry.verdict, Verdict::Failed(_))).collect()
    }

    fn broken_clauses(&self) -> BTreeSet<&str> {
        self.failed().iter().map(|entry| entry.clause.as_str()).collect()
    }

    fn requests(&self) -> u64 {
        self.0.iter().map(|entry| entry.count).sum()
    }

    fn assert_passes(&self) {
        assert_eq!(self.failed(), [] as [&Entry; 0]);
        assert!(self.0.iter().any(|entry| entry.verdict == Verdict::Passed));
    }
}

#[track_caller]
fn assert_mentions(lines: &[String], text: &str) {
    assert!(lines.iter().any(|line| line.contains(text)), "`{text}` is not in {lines:#?}");
}
