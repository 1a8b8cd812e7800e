//! Compares what an implementation did with what a case expects.

use binade_interp::Trap;
use binade_spec::{Case, Ending, Expectation, Line, Output};

use super::implementation::{Blame, Observation};
use crate::results::Failure;

/// The first way in which an observation is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The index of the line of output that is wrong, if one is.
    pub output_line: Option<usize>,
    /// The same, for a report.
    pub failure: Failure,
}

/// The start of an implementation's text, on one line.
fn excerpt(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let end = words.floor_char_boundary(300);
    format!("{}{}", &words[..end], if end < words.len() { "…" } else { "" })
}

fn place(blame: Option<&Blame>) -> String {
    blame
        .map(|blame| format!(" at {}:{} (clause {})", blame.file, blame.line, blame.clause))
        .unwrap_or_default()
}

impl Observation {
    /// How it ended, in words.
    pub fn describe(&self) -> String {
        match self {
            Observation::Rejected { text, blame, .. } => {
                format!("rejected{}: {}", place(blame.as_ref()), excerpt(text))
            }
            Observation::Ran { status, stderr, .. } if stderr.is_empty() => {
                format!("accepted, with exit status {status}")
            }
            Observation::Ran { status, stderr, trap, .. } => {
                format!("exit status {status}{}: {}", place(trap.as_ref()), excerpt(stderr))
            }
            Observation::Crashed(how)
            | Observation::Stopped(how)
            | Observation::Missing(how)
            | Observation::NotApplicable(how) => excerpt(how),
        }
    }
}

fn is_at(blame: Option<&Blame>, line: &Line) -> bool {
    blame.is_none_or(|blame| blame.file == line.file && blame.line == line.number)
}

/// What is needed to judge an observation.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    /// The implementation's target.
    pub target: &'a str,
    /// Whether a rejection counts whatever its code.
    pub any_error_code: bool,
}

impl Judge<'_> {
    /// Checks an observation of `case`.
    ///
    /// # Errors
    ///
    /// If it is not what the case expects.
    pub fn check(self, case: &Case, observed: &Observation) -> Result<(), Box<Mismatch>> {
        let (line, expected, is_right) = match (&case.expectation, observed) {
            (Expectation::Rejected { codes, line }, _) => {
                let is_right = match observed {
                    // The reference is held to more: one error, in the right place, that names a clause of the case.
                    Observation::Rejected { codes: given, blame: Some(blame), .. } => {
                        *given == codes[..1]
                            && is_at(Some(blame), line)
                            && case.clauses.contains(&blame.clause)
                    }
                    Observation::Rejected { codes: given, .. } => {
                        self.any_error_code
                            || given.first().is_some_and(|code| codes.contains(code))
                    }
                    _ => false,
                };
                (
                    Some(line),
                    format!(
                        "rejected at {}:{} with {}",
                        line.file,
                        line.number,
                        codes.join(" or ")
                    ),
                    is_right,
                )
            }
            (
                Expectation::Runs { output, ending },
                Observation::Ran { stdout, stderr, status, trap },
            ) => {
                self.check_output(case, output, stdout, observed)?;
                match ending {
                    Ending::Exit(wanted) => {
                        (None, format!("exit status {wanted}"), status == wanted && trap.is_none())
                    }
                    Ending::Trap { message, line } => {
                        let is_right = *status == Trap::STATUS
                            && stderr.lines().any(|said| said == message)
                            && is_at(trap.as_ref(), line);
                        (
                            Some(line),
                            format!(
                                "exit status {} at {}:{}: {message}",
                                Trap::STATUS,
                                line.file,
                                line.number
                            ),
                            is_right,
                        )
                    }
                }
            }
            (Expectation::Runs { .. }, _) => {
                (None, "the program is accepted, and runs".to_owned(), false)
            }
        };
        if is_right {
            Ok(())
        } else {
            Err(mismatch(case, None, line, expected, observed.describe()))
        }
    }

    fn check_output(
        self,
        case: &Case,
        output: &[Output],
        stdout: &str,
        observed: &Observation,
    ) -> Result<(), Box<Mismatch>> {
        let mut printed = stdout.lines();
        for (index, expected) in output.iter().enumerate() {
            let (answers, actual) = (expected.answers(self.target), printed.next());
            if !actual.is_some_and(|actual| answers.contains(&actual)) {
                let shown =
                    actual.map_or_else(|| format!("no more output; {}", observed.describe()), cut);
                return Err(mismatch(
                    case,
                    actual.map(|_| index),
                    Some(&expected.line),
                    answers.join(" or "),
                    shown,
                ));
            }
        }
        printed.next().map_or(Ok(()), |extra| {
            Err(mismatch(case, None, None, "no more output".to_owned(), cut(extra)))
        })
    }
}

/// A line of output, in quotation marks if it would otherwise look like another.
fn cut(line: &str) -> String {
    if excerpt(line) == line && !line.is_empty() {
        line.to_owned()
    } else {
        format!("{:?}", &line[..line.floor_char_boundary(300)])
    }
}

fn mismatch(
    case: &Case,
    output_line: Option<usize>,
    line: Option<&Line>,
    expected: String,
    actual: String,
) -> Box<Mismatch> {
    let origin = format!(
        "{}:{}",
        case.origin.path,
        line.map_or(case.origin.line, |line| line.markdown_line)
    );
    let witness = line
        .map_or_else(|| case.listing().trim_end().to_owned(), |line| line.text.trim().to_owned());
    Box::new(Mismatch {
        output_line,
        failure: Failure { origin: Some(origin), witness, expected, actual, details: Vec::new() },
    })
}
