//! What a run finds, whatever it runs: programs, or operations.

use serde::{Deserialize, Serialize};

/// The result of one case, or of one cell of many generated requests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The same in every run and on every machine. It has no spaces.
    pub id: String,
    /// The clause that it tests or, if it failed, the clause that is broken.
    pub clause: String,
    /// How it came out.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The programs or requests that were judged for it.
    pub count: u64,
    /// Remarks, such as `exhaustive`, or a choice that the implementation was seen to make.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Entry {
    /// An entry with no notes.
    pub fn new(id: impl Into<String>, clause: &str, verdict: Verdict, count: u64) -> Entry {
        Entry { id: id.into(), clause: clause.to_owned(), verdict, count, notes: Vec::new() }
    }
}

/// How near an elementary function (§18) came to its exact values, in one format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// The id of its cell, such as `sin/f64`.
    pub id: String,
    /// The results that were judged.
    pub results: u64,
    /// Those of them that are not the correctly rounded result.
    pub misrounded: u64,
    /// The greatest distance of a misrounded result from the exact value, in units in the last place.
    /// It is 0 if none has a distance: a wrong NaN, infinity or sign of zero has none.
    pub worst_ulps: f64,
    /// The request that has that error.
    pub witness: Option<String>,
}

impl std::fmt::Display for Accuracy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Accuracy { id, results, misrounded, worst_ulps, witness } = self;
        write!(f, "{id}: {misrounded} of {results} results are misrounded")?;
        witness
            .iter()
            .try_for_each(|witness| write!(f, "; worst {} ulp, in `{witness}`", Ulps(*worst_ulps)))
    }
}

/// An error in units in the last place, as reports show it.
pub struct Ulps(pub f64);

impl std::fmt::Display for Ulps {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0 < 1e6 { write!(f, "{:.3}", self.0) } else { write!(f, "{:.1e}", self.0) }
    }
}

/// How a case came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// The implementation did what the clause says.
    Passed,
    /// It did not.
    Failed(Box<Failure>),
    /// It failed, and the list of expected failures says that it would.
    FailedAsExpected(Box<Failure>),
    /// It could not be judged, because something that it needs does not work.
    Blocked {
        /// That feature or case.
        by: String,
    },
    /// It does not apply to this implementation, or the implementation does not support it.
    Skipped {
        /// Why.
        reason: String,
    },
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Verdict {
        Verdict::Failed(Box::new(failure))
    }
}

/// What went wrong. Any of these may hold an implementation's own text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The file and line of the expectation, if it stands in one.
    pub origin: Option<String>,
    /// The line, the request or the short program that shows the fault.
    pub witness: String,
    /// What should have come of it.
    pub expected: String,
    /// What did.
    pub actual: String,
    /// More about it: the difference as bits, in decimal and in ulps; a known fault that explains it.
    pub details: Vec<String>,
}
