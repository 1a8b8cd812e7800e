//! Tests of the suite itself: that it catches what it should, and blames nothing else.

mod c;
mod chains;
mod command;
mod faults;
mod generated;
mod planted;
mod standing;
mod unfinished;
mod upstream;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use binade_conformance::programs::implementation::{Implementation, Job, Observation};
use binade_conformance::programs::reference::Reference;
use binade_conformance::programs::trial::Leniency;
use binade_conformance::programs::{self, Generation};
use binade_conformance::results::{Entry, Verdict};
use binade_conformance::session::{Session, Shard};
use binade_conformance::suite::Suite;
use indicatif::ProgressBar;

static SUITE: LazyLock<Suite> = LazyLock::new(|| Suite::embedded().unwrap());

/// An implementation made of a function.
struct StandIn<F>(F);

impl<F: Fn(&Job) -> Observation + Sync> Implementation for StandIn<F> {
    fn observe(&self, job: &Job) -> Observation {
        self.0(job)
    }

    fn target(&self) -> String {
        Reference::default().target()
    }
}

/// What the reference does, without the places and clauses that only it gives.
fn like_an_outsider(job: &Job) -> Observation {
    match Reference::default().observe(job) {
        Observation::Rejected { codes, text, .. } => {
            Observation::Rejected { codes, text, blame: None }
        }
        Observation::Ran { stdout, stderr, status, .. } => {
            Observation::Ran { stdout, stderr, status, trap: None }
        }
        other => other,
    }
}

fn rejected(code: &str) -> Observation {
    Observation::Rejected {
        codes: vec![code.to_owned()],
        text: format!("error: [{code}]"),
        blame: None,
    }
}

/// Part `index`, modulo `count`, of the cases: a sample that keeps a test quick. With `WHOLE_SUITE` in
/// the environment it is all of them.
fn part(index: usize, count: u32) -> Option<Shard> {
    std::env::var_os("WHOLE_SUITE")
        .is_none()
        .then_some(Shard { index: index as u32 % count + 1, count })
}

fn session(filters: &[&str], part: Option<Shard>) -> Session {
    let filters = filters.iter().map(|&filter| filter.to_owned()).collect();
    Session::new(filters, part, Duration::from_secs(60), ProgressBar::hidden())
}

/// The results of an outsider's run of the cases that `session` wants.
fn trial_in(
    session: Session,
    implementation: &dyn Implementation,
    leniency: Leniency,
    refinements: bool,
) -> Vec<Entry> {
    let subjects = programs::select(&SUITE, Generation::default(), "", &session);
    programs::run_outsider(implementation, "", &subjects, leniency, refinements, &session).unwrap();
    session.finish()
}

/// Those of its default run of the cases that `filters` name.
fn trial(implementation: &dyn Implementation, filters: &[&str], part: Option<Shard>) -> Vec<Entry> {
    trial_in(session(filters, part), implementation, Leniency::default(), false)
}

/// The clauses of the entries whose verdicts pass `test`.
fn clauses(entries: &[Entry], test: impl Fn(&Verdict) -> bool) -> BTreeSet<&str> {
    entries.iter().filter(|entry| test(&entry.verdict)).map(|entry| entry.clause.as_str()).collect()
}

fn broken(entries: &[Entry]) -> BTreeSet<&str> {
    clauses(entries, |verdict| matches!(verdict, Verdict::Failed(_)))
}

fn passed(entries: &[Entry]) -> BTreeSet<&str> {
    clauses(entries, |verdict| *verdict == Verdict::Passed)
}
