//! One cell and the written cases that go with it, from requests to the entries of a report.

use anyhow::Result;
use binade_softfloat::catalogue::Call;
use binade_spec::OperationCase;

use super::adapter::{Link, Mishap};
use super::blame::{PROTOCOL, SUBNORMAL_OPERAND, has_subnormal_operand, shared_clauses};
use super::clauses::own_clause;
use super::describe;
use super::findings::{Findings, mishap_failure};
use super::judge::Judgement;
use super::plan::Cell;
use super::protocol::behavior_of;
use super::stated::Stated;
use crate::results::{Entry, Failure, Verdict};
use crate::session::Session;

pub const UNSUPPORTED: &str = "unsupported";

/// One cell, and the cases of the book that share its operation and format.
pub struct Job<'a> {
    pub cell: Cell,
    /// What came of probing it, if that was neither an answer nor `unsupported`.
    pub refusal: Option<String>,
    pub mishap: Option<(&'static str, Failure)>,
    /// The clauses under which it is to be reported.
    pub clauses: Vec<&'static str>,
    pub cases: Vec<(&'a OperationCase, Stated)>,
}

/// A cell's entry for the operation's own clause has the id of the cell. Any other adds its clause.
fn entry_id(cell: &Cell, clause: &str) -> String {
    if clause == own_clause(&cell.call) { cell.id.clone() } else { format!("{}/{clause}", cell.id) }
}

/// The clauses under which `session` wants `cell` reported, its own first.
pub fn wanted_clauses(cell: &Cell, session: &Session) -> Vec<&'static str> {
    let own = own_clause(&cell.call);
    let is_wanted = |&clause: &&str| {
        let id = entry_id(cell, clause);
        // The chapter of a family names the whole of each of its operations.
        let topics = [clause, if clause == own { cell.call.operation().clause } else { clause }];
        // A filter that names the cell takes all its clauses, so that no wrong reply goes unreported.
        session.wants(if session.asks_for(&id) { &id } else { &cell.id }, &topics)
    };
    [own].into_iter().chain(shared_clauses(&cell.call)).filter(is_wanted).collect()
}

impl Job<'_> {
    pub fn new(cell: Cell) -> Self {
        Job { cell, refusal: None, mishap: None, clauses: Vec::new(), cases: Vec::new() }
    }

    pub fn run(mut self, seed: u64, link: &mut Link, session: &Session) -> Result<()> {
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
                let own = own_clause(&self.cell.call);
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
            session.record(Entry::new(case.id.clone(), clause, verdict, count));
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
        let judge = self.cell.judge(behavior_of(request))?;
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
        Ok((failure.into(), Some(blamed)))
    }

    /// Records the first wanted clause, any that is asked for by id, and any that is broken.
    fn record(&self, findings: &Findings, session: &Session) {
        for (index, &clause) in self.clauses.iter().enumerate() {
            let id = entry_id(&self.cell, clause);
            let verdict = match findings.failures.get(clause) {
                Some(failure) => failure.clone().into(),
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
                Entry::new(id, clause, verdict, if index == 0 { findings.judged } else { 0 });
            if index == 0 && findings.judged > 0 {
                let is_whole = !findings.is_cut_short && findings.declined == 0;
                entry.notes =
                    if is_whole { self.cell.thoroughness() } else { vec!["sampled".to_owned()] };
                entry.notes.extend(findings.notes());
                findings.accuracy.iter().for_each(|accuracy| session.measure(accuracy.clone()));
            }
            session.record(entry);
        }
    }
}
