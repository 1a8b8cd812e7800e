//! `conformance run --adapter`: probing a library, testing what it supports, and recording the results.

use std::sync::Mutex;
use std::thread;

use anyhow::{Result, bail, ensure};
use binade_softfloat::catalogue::Call;
use binade_spec::OperationCase;

use super::adapter::{Link, Mishap, Target};
use super::blame::{PROTOCOL, SUBNORMAL_OPERAND, has_subnormal_operand, shared_clauses};
use super::describe;
use super::findings::{Findings, mishap_failure};
use super::generate::plain_operands;
use super::judge::{Judge, Judgement};
use super::plan::{AdapterOptions, Cell, allot};
use super::protocol::{Answer, Head, excerpt};
use super::stated::Stated;
use crate::results::{Entry, Failure, Verdict};
use crate::session::{Session, is_interrupted};
use crate::suite::Suite;

const UNSUPPORTED: &str = "unsupported";

/// One cell, and the cases of the book that share its operation and format.
struct Job<'a> {
    cell: Cell,
    /// What came of probing it, if that was neither an answer nor `unsupported`.
    refusal: Option<String>,
    mishap: Option<(&'static str, Failure)>,
    /// The clauses under which it is to be reported.
    clauses: Vec<&'static str>,
    cases: Vec<(&'a OperationCase, Stated)>,
}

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
    let job =
        |cell| Job { cell, refusal: None, mishap: None, clauses: Vec::new(), cases: Vec::new() };
    let mut jobs: Vec<Job> = options.cells()?.into_iter().map(job).collect();
    // Every cell is probed, wanted or not, so that a filter or a shard changes no cell's share.
    probe(&mut jobs, &mut Link::new(target))?;
    let supported: usize = jobs.iter().map(|job| job.cell.series.len()).sum();
    let budget = options.budget.unwrap_or((2_000_000 + 10_000 * supported as u64).min(5_000_000));
    allot(jobs.iter_mut().map(|job| &mut job.cell), budget);
    jobs.iter_mut().for_each(|job| job.clauses = wanted_clauses(&job.cell, session));

    for case in
        suite.coverage.operations.iter().filter(|case| session.wants(&case.id, &case.clauses))
    {
        let head = Head::read(&mut case.request.split_whitespace())?;
        let (call, behavior) =
            (head.call, case.request.split_whitespace().nth(2).unwrap_or_default());
        if !options.admits(&call)
            || !options.admits_direction(behavior.split(',').next().unwrap_or_default())
        {
            continue;
        }
        if head.is_pinned && !options.has_preset_of(behavior) {
            let reason =
                "it pins the choices of a preset, which `--preset` does not name".to_owned();
            session.progress.inc_length(1);
            session.record(entry(
                case.id.clone(),
                &case.clauses[0],
                Verdict::Skipped { reason },
                0,
            ));
        } else {
            let cell = Cell { series: Vec::new(), ..options.cell(call) };
            let index = jobs.iter().position(|job| job.cell.id == cell.id).unwrap_or_else(|| {
                jobs.push(job(cell));
                jobs.len() - 1
            });
            jobs[index].cases.push((case, Stated::read(case)?));
        }
    }
    jobs.retain(|job| !job.clauses.is_empty() || !job.cases.is_empty());
    session.progress.inc_length(
        jobs.iter().map(|job| job.clauses.len().min(1) + job.cases.len()).sum::<usize>() as u64,
    );

    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().expect("no thread panics with the lock").next();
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
        session.record(entry(PROTOCOL.to_owned(), PROTOCOL, Verdict::Failed(Box::new(failure)), 0));
    }
    Ok(())
}

fn entry(id: String, clause: &str, verdict: Verdict, count: u64) -> Entry {
    Entry { id, clause: clause.to_owned(), verdict, count, notes: Vec::new() }
}

/// A cell's entry for the operation's own clause has the id of the cell. Any other adds its clause.
fn entry_id(cell: &Cell, clause: &str) -> String {
    if clause == cell.call.operation().clause {
        cell.id.clone()
    } else {
        format!("{}/{clause}", cell.id)
    }
}

fn wanted_clauses(cell: &Cell, session: &Session) -> Vec<&'static str> {
    let own = cell.call.operation().clause;
    let is_wanted = |clause: &&str| {
        let id = entry_id(cell, clause);
        match session.asks_for(&id) {
            true => session.wants(&id, &[clause]),
            false => !session.asks_for(&cell.id) && session.wants(&cell.id, &[clause]),
        }
    };
    [own].into_iter().chain(shared_clauses(&cell.call)).filter(is_wanted).collect()
}

/// Sends one plain request for each series, and keeps the series that are answered.
fn probe(jobs: &mut [Job], link: &mut Link) -> Result<()> {
    let (command, mut next) = (link.target.command, 0);
    let (mut is_answered, mut garbled) = (false, None);
    while next < jobs.len() {
        let mut requests = String::new();
        for Job { cell, .. } in jobs[next..].iter().take(256) {
            let operands = plain_operands(&cell.call);
            cell.series
                .iter()
                .for_each(|series| requests.extend([&cell.head(series), &operands, "\n"]));
        }
        let (replies, mishap) = link.ask(&requests)?;
        if let Some(mishap) = link.target.hopeless() {
            bail!(
                "`{command}` must reply to every request, with `unsupported` if need be, but again and again: {mishap}"
            );
        }
        let mut exchanges = requests.lines().zip(replies.lines().map(Some).chain([None]));
        for job in jobs[next..].iter_mut().take(256) {
            next += 1;
            let call = job.cell.call;
            for series in std::mem::take(&mut job.cell.series) {
                match (exchanges.next(), &mishap) {
                    (Some((_, Some(UNSUPPORTED))), _) => {}
                    (Some((_, Some(reply))), _) if reply.starts_with("error") => {
                        job.refusal = Some(excerpt(reply))
                    }
                    (Some((request, Some(reply))), _) => {
                        match Answer::read(&call, reply) {
                            Ok(_) => is_answered = true,
                            Err(error) => drop(garbled.get_or_insert_with(|| {
                                format!("`{}` to `{request}`: {error}", excerpt(reply))
                            })),
                        }
                        job.cell.series.push(series);
                    }
                    (Some((request, None)), Some(mishap)) => {
                        job.mishap = Some(mishap_failure(&call, request, mishap))
                    }
                    _ => {}
                }
            }
            if job.mishap.is_some() {
                job.cell.series.clear();
                break;
            }
        }
    }
    if let Some(garbled) = garbled.filter(|_| !is_answered) {
        bail!("`{command}` does not speak the line protocol: it replied {garbled}");
    }
    ensure!(!is_interrupted(), "interrupted");
    Ok(())
}

impl Job<'_> {
    fn run(mut self, seed: u64, link: &mut Link, session: &Session) -> Result<()> {
        let mut findings = None;
        if !self.clauses.is_empty() {
            let found = findings.insert(self.findings(seed, link)?);
            self.record(found, session);
        }
        for (case, stated) in std::mem::take(&mut self.cases) {
            let (mut verdict, blamed) = self.try_case(case, &stated, link)?;
            let mut clause = case.clauses[0].as_str();
            if let Some(blamed) = blamed {
                // A case fails for many reasons besides its own clause. The cell shows whether there is one.
                let broken = match &findings {
                    Some(findings) => &findings.failures,
                    None => &findings.insert(self.findings(seed, link)?).failures,
                };
                let own = self.cell.call.operation().clause;
                let misread = has_subnormal_operand(&stated.request).then_some(SUBNORMAL_OPERAND);
                let mut causes = [blamed, own].into_iter().chain(misread);
                clause = causes
                    .find(|&cause| cause == PROTOCOL || broken.contains_key(cause))
                    .unwrap_or(clause);
                if let (Verdict::Failed(failure), Some(wider)) = (&mut verdict, broken.get(clause))
                {
                    let diagnosis = wider.details.iter().filter(|line| line.starts_with("it "));
                    failure.details.extend(diagnosis.cloned());
                    failure.details.push(format!("{} fails too", entry_id(&self.cell, clause)));
                }
            }
            let count = matches!(verdict, Verdict::Passed | Verdict::Failed(_)).into();
            session.record(entry(case.id.clone(), clause, verdict, count));
        }
        Ok(())
    }

    fn findings(&self, seed: u64, link: &mut Link) -> Result<Findings> {
        let mut findings = Findings::gather(&self.cell, seed, link)?;
        findings.judged += u64::from(self.mishap.is_some());
        findings.failures.extend(self.mishap.clone());
        Ok(findings)
    }

    /// The verdict on a case of the book and, if it fails, the clause that the reply alone points to.
    fn try_case(
        &self,
        case: &OperationCase,
        stated: &Stated,
        link: &mut Link,
    ) -> Result<(Verdict, Option<&'static str>)> {
        let (Stated { request, reply: expected }, call): (_, &Call) = (stated, &self.cell.call);
        if self.mishap.is_some() || link.target.hopeless().is_some() {
            let by = if self.mishap.is_some() { self.cell.id.clone() } else { PROTOCOL.to_owned() };
            return Ok((Verdict::Blocked { by }, None));
        }
        let judge = Judge::new(*call, request.split(' ').nth(2).unwrap_or_default())?;
        let (reply, mishap) = link.ask(&format!("{request}\n"))?;
        let mut reply: Result<String, Mishap> = mishap.map_or(Ok(reply.trim_end().to_owned()), Err);
        // An adapter that met the probe with `error` means `unsupported` by it.
        let judged = |reply: &str| match reply.starts_with("error") && self.cell.series.is_empty() {
            true => Judgement::Declined,
            false => judge.judge(request, expected, reply),
        };
        if reply.as_ref().is_ok_and(|reply| matches!(judged(reply), Judgement::Wrong(_))) {
            reply = link.ask_alone(request)?;
        }
        let (blamed, failure) = match &reply {
            Err(mishap) => mishap_failure(call, request, mishap),
            Ok(reply) => match judged(reply) {
                Judgement::Right(_) => return Ok((Verdict::Passed, None)),
                Judgement::Declined => {
                    return Ok((Verdict::Skipped { reason: UNSUPPORTED.to_owned() }, None));
                }
                Judgement::Wrong(clause) => (clause, describe::failure(request, expected, reply)),
            },
        };
        let failure = Failure { origin: Some(case.origin.to_string()), ..failure };
        Ok((Verdict::Failed(Box::new(failure)), Some(blamed)))
    }

    /// Records the first wanted clause, any that is asked for by id, and any that is broken.
    fn record(&self, findings: &Findings, session: &Session) {
        for (index, &clause) in self.clauses.iter().enumerate() {
            let id = entry_id(&self.cell, clause);
            let verdict = match findings.failures.get(clause) {
                Some(failure) => Verdict::Failed(Box::new(failure.clone())),
                None if index > 0 && !session.asks_for(&id) => continue,
                None if findings.is_any_right && !findings.is_cut_short => Verdict::Passed,
                None if findings.judged > 0 || findings.is_cut_short => {
                    let cause =
                        findings.failures.keys().next().map(|cause| entry_id(&self.cell, cause));
                    Verdict::Blocked { by: cause.unwrap_or(PROTOCOL.to_owned()) }
                }
                None => Verdict::Skipped {
                    reason: self
                        .refusal
                        .as_ref()
                        .map_or(UNSUPPORTED.to_owned(), |reply| format!("{UNSUPPORTED}: {reply}")),
                },
            };
            session.progress.inc_length(u64::from(index > 0));
            let mut entry =
                entry(id, clause, verdict, if index == 0 { findings.judged } else { 0 });
            if index == 0 && findings.judged > 0 {
                let is_whole = !findings.is_cut_short && findings.declined == 0;
                entry.notes =
                    if is_whole { self.cell.thoroughness() } else { vec!["sampled".to_owned()] };
                entry.notes.extend(findings.notes());
            }
            session.record(entry);
        }
    }
}
