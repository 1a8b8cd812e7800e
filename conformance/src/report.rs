//! The results of a run, as text.

use std::io::{self, Write};

use binade_interp::Options;
use binade_spec::{Case, Spec, id_order};

use crate::programs::judge::Mismatch;

/// A case that failed, in the same way under each of `settings`.
pub struct Failure<'a> {
    /// The case.
    pub case: &'a Case,
    /// How it failed.
    pub mismatch: Mismatch,
    /// The engines and targets on which it did.
    pub settings: Vec<Options>,
}

impl Failure<'_> {
    fn write(&self, out: &mut impl Write, command: &str) -> io::Result<()> {
        let Failure { case, mismatch, settings } = self;
        let on: Vec<String> = settings
            .iter()
            .map(|options| format!("{} on {}", options.engine, options.target))
            .collect();
        writeln!(out, "FAIL {}  ({})", case.id, on.join(", "))?;
        let rule = Spec::embedded().clause(&case.clauses[0]).map(|clause| clause.summary());
        writeln!(out, "  clause:   {}  {}", case.clauses[0], rule.unwrap_or_default())?;
        match &mismatch.line {
            Some((number, text)) => {
                writeln!(out, "  line:     {}:{number}\n            {text}", case.origin.path)?
            }
            None => writeln!(out, "  line:     {}", case.origin)?,
        }
        writeln!(out, "  expected: {}\n  actual:   {}", mismatch.expected, mismatch.actual)?;
        writeln!(
            out,
            "  repeat:   {command} run {} --engine {} --target {}\n",
            case.id, settings[0].engine, settings[0].target
        )
    }
}

/// Writes each failure, the clauses that are broken, and the totals. `command` starts this program.
///
/// # Errors
///
/// If writing fails.
pub fn write(
    out: &mut impl Write,
    failures: &[Failure],
    cases: usize,
    command: &str,
) -> io::Result<()> {
    failures.iter().try_for_each(|failure| failure.write(out, command))?;
    let mut clauses: Vec<&str> =
        failures.iter().map(|failure| failure.case.clauses[0].as_str()).collect();
    clauses.sort_by_key(|id| id_order(id));
    clauses.dedup();
    if !clauses.is_empty() {
        writeln!(out, "broken clauses: {}", clauses.join(" "))?;
    }
    let failed = failures.chunk_by(|a, b| a.case.id == b.case.id).count();
    writeln!(out, "{} passed, {failed} failed", cases - failed)
}
