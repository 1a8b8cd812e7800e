//! What the runner asks of an implementation of Rue, and what it learns.

use std::time::Duration;

use binade_interp::Preview;
use binade_spec::{Case, File, Standing};

/// A program to be compiled and run.
#[derive(Clone, Default)]
pub struct Job<'a> {
    /// The first is the root.
    pub files: &'a [File],
    /// An interpreter has one exit status for rejecting and for running. This says how to read it.
    pub expects_rejection: bool,
    /// Whether to stop once it is compiled.
    pub compile_only: bool,
    /// What it needs beyond Rue. The command of another implementation must turn that on itself.
    pub preview: Preview,
    /// Its standard input.
    pub stdin: &'a str,
    /// Options for the upstream compiler, which no other implementation is given.
    pub upstream_options: Vec<String>,
    /// In place of the run's own.
    pub timeout: Option<Duration>,
}

impl<'a> From<&'a Case> for Job<'a> {
    fn from(case: &'a Case) -> Job<'a> {
        Job {
            files: &case.files,
            expects_rejection: !case.error_codes().is_empty(),
            preview: if case.standing == Standing::Preview {
                Preview::Formats
            } else {
                Preview::Off
            },
            ..Job::default()
        }
    }
}

/// Where the reference says that an error or a trap is, and the clause that it names.
#[derive(Clone, Debug)]
pub struct Blame {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The clause's id.
    pub clause: String,
}

/// What came of a program.
#[derive(Clone, Debug)]
pub enum Observation {
    /// It was rejected.
    Rejected {
        /// The error codes that were given, in order.
        codes: Vec<String>,
        /// All that was said.
        text: String,
        /// Where the first error is.
        blame: Option<Blame>,
    },
    /// It ran to an end.
    Ran {
        /// What it printed.
        stdout: String,
        /// What it wrote to standard error.
        stderr: String,
        /// Its exit status.
        status: u8,
        /// Where it trapped.
        trap: Option<Blame>,
    },
    /// The implementation or the program crashed, as this describes. That is never a right answer.
    Crashed(String),
    /// It took too long or printed too much, and was stopped.
    Stopped(String),
    /// The command could not be run at all.
    Missing(String),
    /// The program is outside what this implementation is asked to do, for this reason.
    NotApplicable(String),
}

/// An implementation under test.
pub trait Implementation: Sync {
    /// Compiles and runs one program.
    fn observe(&self, job: &Job) -> Observation;

    /// The target whose NaNs it has: `x86-64` or `aarch64`.
    fn target(&self) -> String;

    /// Whether it has every feature by construction, so that none need be probed.
    fn is_complete(&self) -> bool {
        false
    }

    /// Why a case says nothing about this implementation, if it does not.
    fn exemption(&self, _case: &Case) -> Option<&'static str> {
        None
    }
}
