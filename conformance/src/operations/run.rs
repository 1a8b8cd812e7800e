//! `conformance run --adapter`: planning the jobs of a library's run, and sharing them among processes.

use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use super::adapter::{Link, Target};
use super::arguments::Arguments;
use super::blame::PROTOCOL;
use super::job::{Job, wanted_clauses};
use super::options::AdapterOptions;
use super::plan::allot;
use super::probe::probe;
use super::protocol::{Head, behavior_of};
use super::stated::Stated;
use crate::results::{Entry, Failure, Verdict};
use crate::session::{Session, is_interrupted, lock};
use crate::suite::Suite;

/// Tests the library behind the shell command `command`, and records an entry for each cell and case.
///
/// # Errors
///
/// If the options name nothing, or the command does not speak the protocol at all.
pub fn run_adapter(
    command: &str,
    options: &AdapterOptions,
    suite: &Suite,
    session: &Session,
) -> Result<()> {
    let outcome = run(&Target::new(command, session.timeout), options, suite, session);
    if is_interrupted() { Ok(()) } else { outcome }
}

fn run(target: &Target, options: &AdapterOptions, suite: &Suite, session: &Session) -> Result<()> {
    let mut jobs = generated_jobs(target, options, session)?;
    add_written_cases(&mut jobs, options, suite, session)?;
    jobs.retain(|job| !job.clauses.is_empty() || !job.cases.is_empty());
    session.progress.inc_length(
        jobs.iter().map(|job| job.clauses.len().min(1) + job.cases.len()).sum::<usize>() as u64,
    );

    let queue = Mutex::new(jobs.into_iter());
    let next = || lock(&queue).next();
    let work = || {
        let mut link = Link::new(target);
        std::iter::from_fn(next)
            .try_for_each(|job| job.run(options.seed.unwrap_or(0), &mut link, session))
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..rayon::current_num_threads()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    if let Some(mishap) = target.hopeless() {
        let failure = Failure {
            witness: target.command.to_owned(),
            expected: "a reply to each request".to_owned(),
            actual: mishap.to_string(),
            details: vec!["the run stopped early, after too many restarts".to_owned()],
            origin: None,
        };
        session.record(Entry::new(PROTOCOL, PROTOCOL, failure.into(), 0));
    }
    Ok(())
}

/// A job for each cell, with its share of the budget.
fn generated_jobs<'a>(
    target: &Target,
    options: &AdapterOptions,
    session: &Session,
) -> Result<Vec<Job<'a>>> {
    let mut jobs: Vec<Job> = options.cells()?.into_iter().map(Job::new).collect();
    let arguments = Arguments::read(options)?;
    // Every cell is probed, wanted or not, so that a filter or a shard changes no cell's share.
    probe(&mut jobs, &mut Link::new(target))?;
    let supported: usize = jobs.iter().map(|job| job.cell.series.len()).sum();
    let budget = options.budget.unwrap_or((2_000_000 + 10_000 * supported as u64).min(5_000_000));
    allot(jobs.iter_mut().map(|job| &mut job.cell), budget);
    arguments.deal(jobs.iter_mut().map(|job| &mut job.cell))?;
    jobs.iter_mut().for_each(|job| job.clauses = wanted_clauses(&job.cell, session));
    Ok(jobs)
}

/// Gives each wanted case of the book to the job of its operation and format.
fn add_written_cases<'a>(
    jobs: &mut Vec<Job<'a>>,
    options: &AdapterOptions,
    suite: &'a Suite,
    session: &Session,
) -> Result<()> {
    let cases = suite.coverage.operations.iter();
    for case in cases.filter(|case| session.wants(&case.id, &case.clauses)) {
        let head = Head::read(&mut case.request.split_whitespace())?;
        let (call, behavior) = (head.call, behavior_of(&case.request));
        if !options.admits(&call)
            || !options.admits_direction(behavior.split(',').next().unwrap_or_default())
        {
            continue;
        }
        if head.is_pinned && !options.has_preset_of(behavior) {
            let reason =
                "it pins the choices of a preset, which `--preset` does not name".to_owned();
            session.progress.inc_length(1);
            session.record(Entry::new(&case.id, &case.clauses[0], Verdict::Skipped { reason }, 0));
            continue;
        }
        // A custom format has a job only if `--format` names it.
        let mut cell = options.cell(call);
        cell.series.clear();
        let job = match jobs.iter().position(|job| job.cell.id == cell.id) {
            Some(index) => &mut jobs[index],
            None => jobs.push_mut(Job::new(cell)),
        };
        job.cases.push((case, Stated::read(case)?));
    }
    Ok(())
}
