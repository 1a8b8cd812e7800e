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
