//! Putting one cell to an adapter, and gathering what comes back.

use std::collections::BTreeMap;

use anyhow::Result;
use binade_softfloat::catalogue::Call;
use binade_spec::id_order;
use fastrand::Rng;

use super::adapter::{Link, Mishap};
use super::blame::{PROTOCOL, SUBNORMAL_OPERAND, has_subnormal_operand};
use super::clauses::{has_steps, is_elementary, own_clause};
use super::describe;
use super::explain::explain;
use super::judge::Judgement;
use super::open::{Choice, TINY_AFTER, TINY_BEFORE};
use super::plan::Cell;
use super::protocol::{behavior_of, excerpt};
use super::serve::Server;
use crate::results::{Accuracy, Failure};

/// How many replies of a group are kept, to test explanations on.
const KEPT: usize = 64;
/// A cell is abandoned after this many crashes or stray lines, or after one hang.
const MOST_MISHAPS: u32 = 3;
/// So it is after this many wrong replies to ordinary operands, which account for any others. An
/// elementary function goes on, since the count and the worst error are what its user wants.
const MOST_WRONG: u64 = 10_000;

/// One request, with the library's reply and the adapter's.
#[derive(Clone, Debug)]
pub struct Sample {
    pub request: String,
    pub expected: String,
    pub actual: String,
}

impl Sample {
    fn new(request: &str, expected: &str, actual: &str) -> Sample {
        Sample {
            request: request.to_owned(),
            expected: expected.to_owned(),
            actual: actual.to_owned(),
        }
    }
}

/// Less for a request that is easier to read: in the default direction, with few digits that are not
/// zero, and with operands whose first digit puts them near 1.
fn complexity(request: &str) -> (bool, usize) {
    let of_operand = |word: &str| {
        let remoteness = if word.starts_with(['3', '4', 'b', 'c']) { 0 } else { 4 };
        remoteness + word.bytes().filter(|&digit| digit != b'0').count()
    };
    (!request.contains(" ties_even"), request.split(' ').skip(3).map(of_operand).sum())
}

/// Takes the first line from `text`, if it has a whole one.
fn take_line<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (line, rest) = text.split_at(memchr::memchr(b'\n', text.as_bytes())?);
    *text = &rest[1..];
    Some(line)
}

/// Replies of one kind: the right ones, or the wrong ones that break one clause.
#[derive(Default)]
struct Group {
    count: u64,
    /// A spread of them, early and late.
    samples: Vec<Sample>,
    simplest: Option<Sample>,
}

impl Group {
    /// Counts a reply, and keeps it with the same chance as each before it.
    fn add(&mut self, request: &str, expected: &str, actual: &str) {
        self.count += 1;
        let sample = || Sample::new(request, expected, actual);
        if self.samples.len() < KEPT {
            self.samples.push(sample());
        } else if let Some(kept) =
            self.samples.get_mut(Rng::with_seed(self.count).u64(..self.count) as usize)
        {
            *kept = sample();
        }
    }

    fn offer_witness(&mut self, request: &str, expected: &str, actual: &str) {
        if self.simplest.as_ref().is_none_or(|old| complexity(request) < complexity(&old.request)) {
            self.simplest = Some(Sample::new(request, expected, actual));
        }
    }

    fn absorb(&mut self, other: Group) {
        self.count += other.count;
        self.samples.extend(other.samples);
        if let Some(Sample { request, expected, actual }) = &other.simplest {
            self.offer_witness(request, expected, actual);
        }
    }
}

/// What an adapter made of the requests of a cell.
#[derive(Default)]
pub struct Findings {
    pub judged: u64,
    pub declined: u64,
    pub is_any_right: bool,
    /// Whether some requests were never sent.
    pub is_cut_short: bool,
    /// The failure of each clause that is broken, once it has been confirmed.
    pub failures: BTreeMap<&'static str, Failure>,
    /// That of an elementary function.
    pub accuracy: Option<Accuracy>,
    has_flags: bool,
    choices: BTreeMap<Choice, Sample>,
    /// The wrong replies, by their clause and by whether an operand is subnormal.
    groups: BTreeMap<(&'static str, bool), Group>,
    right: Group,
    remarks: Vec<String>,
}

/// The clause that a mishap breaks, and the failure to report.
pub fn mishap_failure(call: &Call, request: &str, mishap: &Mishap) -> (&'static str, Failure) {
    let mut expected = String::new();
    Server::default().answer(request, &mut expected);
    let clause = if matches!(mishap, Mishap::Stray(_)) { PROTOCOL } else { own_clause(call) };
    (clause, Failure { actual: mishap.to_string(), ..describe::failure(request, &expected, "") })
}

impl Findings {
    /// Sends all of `cell`, and confirms each failure alone.
    pub fn gather(cell: &Cell, seed: u64, link: &mut Link) -> Result<Findings> {
        let mut findings = Findings::send(cell, seed, link)?;
        if findings.confirm(cell, link)?.is_some() {
            // Another cell may have left the process in a bad state.
            link.restart();
            findings = Findings::send(cell, seed, link)?;
            match findings.confirm(cell, link)? {
                Some(failure) => drop(findings.failures.insert(PROTOCOL, failure)),
                None => findings
                    .remarks
                    .push("gave wrong replies that a new process did not repeat".to_owned()),
            }
        }
        findings
            .remarks
            .extend(link.passing_mishap.take().map(|mishap| format!("was restarted: {mishap}")));
        Ok(findings)
    }

    fn send(cell: &Cell, seed: u64, link: &mut Link) -> Result<Findings> {
        let (mut findings, mut mishaps) = (Findings::default(), 0);
        let (mut server, mut expected) = (Server::default(), String::new());
        let own = own_clause(&cell.call);
        findings.accuracy = is_elementary(&cell.call)
            .then(|| Accuracy { id: cell.id.clone(), ..Accuracy::default() });
        for series in &cell.series {
            let judge = cell.judge(&series.behavior)?;
            for batch in cell.batches(series, seed) {
                let mut rest = batch.as_str();
                while !rest.is_empty() {
                    let wrong = findings.groups.get(&(own, false)).map_or(0, |group| group.count);
                    let is_settled = wrong >= MOST_WRONG && findings.accuracy.is_none();
                    if is_settled || mishaps >= MOST_MISHAPS || link.target.hopeless().is_some() {
                        return Ok(Findings { is_cut_short: true, ..findings });
                    }
                    let (replies, mishap) = link.ask(rest)?;
                    let mut next_request =
                        || take_line(&mut rest).expect("no more replies than requests");
                    let mut replies = replies.as_str();
                    while let Some(actual) = take_line(&mut replies) {
                        let request = next_request();
                        expected.clear();
                        server.answer(request, &mut expected);
                        findings.note(
                            judge.judge(request, &expected, actual),
                            request,
                            &expected,
                            actual,
                        );
                    }
                    if let Some(mishap) = mishap {
                        mishaps += if matches!(mishap, Mishap::Hang(_)) { MOST_MISHAPS } else { 1 };
                        let (clause, failure) = mishap_failure(&cell.call, next_request(), &mishap);
                        findings.failures.entry(clause).or_insert(failure);
                        findings.judged += 1;
                    }
                }
            }
        }
        Ok(findings)
    }

    fn note(&mut self, judgement: Judgement, request: &str, expected: &str, actual: &str) {
        match judgement {
            Judgement::Declined => return self.declined += 1,
            Judgement::Right(choices) => {
                self.is_any_right = true;
                // Copying the first few of every cell would cost as much as judging them.
                if self.judged.is_multiple_of(5) {
                    self.right.add(request, expected, actual);
                }
                for choice in choices {
                    self.choices
                        .entry(choice)
                        .or_insert_with(|| Sample::new(request, expected, actual));
                }
            }
            Judgement::Wrong(clause) => {
                let group =
                    self.groups.entry((clause, has_subnormal_operand(request))).or_default();
                group.add(request, expected, actual);
                group.offer_witness(request, expected, actual);
            }
        }
        self.judged += 1;
        if let Some(accuracy) = &mut self.accuracy {
            accuracy.note(request, expected, actual);
        }
        self.has_flags |= !actual.ends_with(" -") || expected.ends_with(" -");
    }

    /// Turns each group into a failure if it shows in a new process. Gives the failure of one that does not.
    fn confirm(&mut self, cell: &Cell, link: &mut Link) -> Result<Option<Failure>> {
        let is_misread = self.groups.contains_key(&(SUBNORMAL_OPERAND, true));
        let mut groups = BTreeMap::<&str, Group>::new();
        for ((clause, has_subnormal), group) in std::mem::take(&mut self.groups) {
            let is_due_to_operand = is_misread && has_subnormal && clause != PROTOCOL;
            groups
                .entry(if is_due_to_operand { SUBNORMAL_OPERAND } else { clause })
                .or_default()
                .absorb(group);
        }
        let (own, mut unconfirmed) = (own_clause(&cell.call), None);
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|&(clause, _)| (clause != own, id_order(clause)));
        let mut is_own_wrong = false;
        for (clause, group) in groups {
            let Some(Sample { request, expected, actual }) = &group.simplest else { continue };
            let tally = format!("{} of {} replies", group.count, self.judged);
            if let Some(failure) =
                self.failures.get_mut(own).filter(|_| is_own_wrong && clause != PROTOCOL)
            {
                let example = format!(
                    "`{}` gave `{}` for `{}`",
                    excerpt(request),
                    excerpt(actual),
                    excerpt(expected)
                );
                failure
                    .details
                    .push(format!("{tally} are also wrong where {clause} applies: {example}"));
                continue;
            }
            let alone = link.ask_alone(request)?.unwrap_or_else(|_| actual.clone());
            let judge = cell.judge(behavior_of(request))?;
            if !matches!(judge.judge(request, expected, &alone), Judgement::Wrong(_)) {
                let mut failure = describe::failure(request, expected, actual);
                failure.details.push(format!("{tally} are wrong, but this one is right when it is sent alone: it depends on earlier requests"));
                unconfirmed = Some(failure);
                continue;
            }
            let mut failure = describe::failure(request, expected, &alone);
            failure.details.extend(judge.excess(request, expected, &alone));
            let explanation = explain(&group.samples, &self.right.samples);
            failure.details.extend(explanation.iter().map(|mistake| format!("it {mistake}")));
            failure.details.push(format!("{tally} are wrong in this way"));
            // Rounding twice is the operation's own fault, wherever it happened to show.
            let is_own = clause == own
                || explanation.is_some_and(|mistake| mistake.starts_with("rounds twice"));
            is_own_wrong |= is_own;
            let accuracy =
                self.accuracy.iter().filter(|accuracy| is_own && accuracy.misrounded > 0);
            failure.details.extend(accuracy.map(Accuracy::to_string));
            self.failures.entry(if is_own { own } else { clause }).or_insert(failure);
        }
        if !is_own_wrong && !has_steps(&cell.call) {
            self.confirm_one_tininess(link)?;
        }
        Ok(unconfirmed)
    }

    /// Either rule of tininess is right, but not each in turn (12:13).
    fn confirm_one_tininess(&mut self, link: &mut Link) -> Result<()> {
        let (Some(before), Some(after)) =
            (self.choices.get(&TINY_BEFORE), self.choices.get(&TINY_AFTER))
        else {
            return Ok(());
        };
        for sample in [before, after] {
            if link.ask_alone(&sample.request)?.ok().as_ref() != Some(&sample.actual) {
                return Ok(());
            }
        }
        let mut failure = describe::failure(&before.request, &before.expected, &before.actual);
        failure.details.push(format!(
            "it detects tininess before rounding here, but after rounding in `{}`",
            after.request
        ));
        self.failures.entry(TINY_BEFORE.clause).or_insert(failure);
        Ok(())
    }

    /// The choices that were seen, and whatever else a reader should know.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = self
            .choices
            .keys()
            .map(|choice| format!("{} ({})", choice.description, choice.clause))
            .collect();
        notes.extend((!self.has_flags && self.judged > 0).then(|| "reports no flags".to_owned()));
        notes.extend(
            (self.declined > 0).then(|| format!("{} requests are unsupported", self.declined)),
        );
        notes.extend(self.remarks.iter().cloned());
        notes
    }
}
