//! `conformance run` with nothing else to test: the operation cases, on Binade's own library.

use binade_interp::Engine;

use super::stated::check;
use crate::results::{Entry, Failure, Verdict};
use crate::session::Session;
use crate::suite::Suite;

/// Runs the operation cases of `suite` on the library, which must give each stated answer bit for bit.
pub fn run_reference(suite: &Suite, engines: &[Engine], session: &Session) {
    let cases = suite.coverage.operations.iter();
    let cases: Vec<_> = cases.filter(|case| session.wants(&case.id, &case.clauses)).collect();
    session.progress.inc_length(cases.len() as u64);
    for case in cases {
        let failure = check(case, engines).unwrap_or_else(|error| {
            Some(Failure {
                witness: format!("{} => {}", case.request, case.answer),
                expected: "a case in the notation of the book".to_owned(),
                actual: format!("{error:#}"),
                ..Failure::default()
            })
        });
        let origin = Some(case.origin.to_string());
        let verdict =
            failure.map_or(Verdict::Passed, |failure| Failure { origin, ..failure }.into());
        session.record(Entry::new(&case.id, &case.clauses[0], verdict, 1));
    }
}
