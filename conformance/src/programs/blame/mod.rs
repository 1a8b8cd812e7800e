//! Finds the clause that a failure breaks.
//!
//! A case for one clause relies on others: it has literals, does arithmetic, and prints. So when it
//! fails, each float operation that the reference did for it is put to the implementation by itself.
//! If one of those fails, it is shrunk to a few lines and its clause is blamed. Only if none does is
//! the fault the case's own.

mod clause;
mod shrink;
mod suspects;

use binade_interp::Operation;
use binade_interp::typed::{Builtin, Value};
use binade_spec::{Case, Standing, is_within};
pub use clause::printing_clause;
use clause::{clause_of, literal_or_printing};
use shrink::Inquiry;
use suspects::{carriage, suspects};

use super::generated::check::{self, Check, Expr, Route, Setting};
use super::implementation::Observation;
use super::trial::{Attempt, Trial};
use super::{Subject, reference};
use crate::operations::difference;
use crate::results::Failure;

/// The broken clause and the failure to report, unless `attempt` passed.
pub fn investigate(
    trial: &Trial,
    subject: &Subject,
    attempt: Attempt,
) -> Option<(String, Failure)> {
    let (case, mismatch) = (&*subject.case, attempt.mismatch?);
    // The checks that could narrow it down are all in Rue.
    if case.standing == Standing::Preview {
        return Some((case.clauses[0].clone(), mismatch.failure));
    }
    if let Err(rejection) = reference::compile(&case.files) {
        return Some((
            own_or_cited(trial, subject, &[rejection.errors[0].clause]),
            mismatch.failure,
        ));
    }
    let events = reference::trace(&case.files);
    // Another hang would cost another timeout.
    let suspects = match (&attempt.observed, &subject.checks) {
        (Observation::Stopped(_), _) => Vec::new(),
        (_, Some(checks)) => checks.iter().cloned().chain(carriage()).collect(),
        (_, None) => suspects(&events),
    };
    let mut inquiry = Inquiry::new(trial);
    let is_own = |check: &&Check| case.clauses.iter().any(|own| is_within(clause_of(check), own));
    let guilty = inquiry.failing(&suspects);
    // A check may fail only beside others, so there is more than one try.
    let mut tries: Vec<&Check> =
        guilty.iter().find(is_own).into_iter().chain(guilty.first()).chain(guilty.last()).collect();
    tries.dedup();
    let shrunk = tries.into_iter().find_map(|check| inquiry.shrink(check));
    let Some((check, witness, Attempt { observed, mismatch: Some(shown), .. })) = shrunk else {
        let printed = events
            .iter()
            .rev()
            .filter(|event| event.operation == Operation::Builtin(Builtin::Dbg))
            .map(|event| event.operands[0]);
        let failure = with_difference(mismatch.failure, printed);
        let cited = if suspects.is_empty() { &[] } else { &case.clauses[1..] };
        return Some((
            printing_clause(&failure)
                .map_or_else(|| own_or_cited(trial, subject, cited), str::to_owned),
            failure,
        ));
    };
    let failure =
        Failure { origin: None, witness: witness.listing().trim_end().to_owned(), ..shown.failure };
    let clause = match &check.expr {
        Expr::Leaf { value, spelling, route: Route::Parameter | Route::Literal }
            if check.setting == Setting::Result =>
        {
            literal_or_printing(&mut inquiry, *value, spelling.as_deref(), &observed, &failure)
        }
        _ => clause_of(&check),
    };
    Some((clause.to_owned(), with_difference(failure, check.expr.value().into_iter())))
}

/// The case's own clause, unless the implementation also fails the shortest case of the same kind of one
/// of the clauses that it relies on.
fn own_or_cited(
    trial: &Trial,
    Subject { case, written, .. }: &Subject,
    cited: &[impl AsRef<str>],
) -> String {
    let own = &case.clauses[0];
    let is_broken = |clause: &&str| {
        let is_alike = |other: &&Case| {
            other.standing == Standing::Portable
                && other.error_codes().is_empty() == case.error_codes().is_empty()
        };
        let shortest = written
            .iter()
            .filter(|other| other.clauses[0] == *clause)
            .filter(is_alike)
            .min_by_key(|other| other.files[0].text.len());
        shortest
            .and_then(|shortest| trial.attempt(shortest).ok())
            .is_some_and(|attempt| attempt.mismatch.is_some())
    };
    cited
        .iter()
        .map(AsRef::as_ref)
        .filter(|clause| !is_within(own, clause))
        .find(is_broken)
        .unwrap_or(own)
        .to_owned()
}

/// Adds how far off a printed float is. `candidates` are values that may be the one expected.
pub fn with_difference(
    mut failure: Failure,
    mut candidates: impl Iterator<Item = Value>,
) -> Failure {
    let is_expected = |value: &Value| {
        value.ty.as_float().is_some()
            && failure.expected.split(" or ").any(|answer| answer == check::text(*value))
    };
    if let Some(right) = candidates.find(is_expected)
        && let Some(wrong) = check::parse(right.ty, &failure.actual).filter(|wrong| *wrong != right)
    {
        failure.details =
            difference(check::format_of(right.ty), check::encoded(right), check::encoded(wrong));
    }
    failure
}
