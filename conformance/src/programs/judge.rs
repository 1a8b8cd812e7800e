//! Compares what an implementation did with what a case expects.

use binade_spec::{Case, Ending, Expectation, Line, Output};

/// Where an implementation says that an error or a trap is, and the clause that it names.
#[derive(Clone, Debug)]
pub struct Blame {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The clause's id.
    pub clause: String,
}

/// One error with which a program was rejected.
#[derive(Clone, Debug)]
pub struct Error {
    /// Its code.
    pub code: String,
    /// Its message.
    pub message: String,
    /// Known only of the reference.
    pub blame: Option<Blame>,
}

/// What came of a program.
#[derive(Clone, Debug)]
pub enum Observation {
    /// It was rejected.
    Rejected(Vec<Error>),
    /// It ran to an end.
    Ran {
        /// What it printed.
        stdout: String,
        /// What it wrote to standard error.
        stderr: String,
        /// Its exit status.
        status: u8,
        /// Where it trapped, which is known only of the reference.
        trap: Option<Blame>,
    },
    /// The implementation crashed or hung, as this describes. That is never a right answer.
    Broke(String),
}

/// The first way in which an observation is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The line of the Markdown whose expectation was not met, and its text.
    pub line: Option<(usize, String)>,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub actual: String,
}

const TRAP_STATUS: u8 = binade_interp::Trap::STATUS;

impl Observation {
    fn describe(&self) -> String {
        match self {
            Observation::Rejected(errors) => {
                let describe = |error: &Error| {
                    format!(
                        "error {}{}: {}",
                        error.code,
                        place(error.blame.as_ref()),
                        error.message
                    )
                };
                errors.iter().map(describe).collect::<Vec<_>>().join("; ")
            }
            Observation::Ran { status: TRAP_STATUS, stderr, trap, .. } => {
                format!("trap{}: {}", place(trap.as_ref()), stderr.trim_end())
            }
            Observation::Ran { status, .. } => format!("accepted, with exit status {status}"),
            Observation::Broke(how) => how.clone(),
        }
    }
}

fn place(blame: Option<&Blame>) -> String {
    blame
        .map(|blame| format!(" at {}:{} (clause {})", blame.file, blame.line, blame.clause))
        .unwrap_or_default()
}

fn is_at(blame: Option<&Blame>, line: &Line) -> bool {
    blame.is_none_or(|blame| blame.file == line.file && blame.line == line.number)
}

fn mismatch(line: Option<&Line>, expected: String, actual: String) -> Mismatch {
    Mismatch {
        line: line.map(|line| (line.markdown_line, line.text.trim().to_owned())),
        expected,
        actual,
    }
}

/// Checks an observation of `case` on `target`.
///
/// # Errors
///
/// If it is not what the case expects.
pub fn judge(case: &Case, target: &str, observed: &Observation) -> Result<(), Mismatch> {
    let (line, expected, is_right) = match (&case.expectation, observed) {
        (Expectation::Rejected { codes, line }, _) => {
            let is_right = |Error { code, blame, .. }: &Error| match blame {
                Some(blame) => {
                    *code == codes[0]
                        && is_at(Some(blame), line)
                        && case.clauses.contains(&blame.clause)
                }
                None => codes.contains(code),
            };
            let expected = format!(
                "error {} at {}:{} (clause {})",
                codes.join(" or "),
                line.file,
                line.number,
                case.clauses.join(" or ")
            );
            (
                Some(line),
                expected,
                matches!(observed, Observation::Rejected(errors) if errors.len() == 1 && is_right(&errors[0])),
            )
        }
        (
            Expectation::Runs { output, ending },
            Observation::Ran { stdout, stderr, status, trap },
        ) => {
            let end = || format!("nothing more; {}", observed.describe());
            judge_output(output, target, stdout, end)?;
            match ending {
                Ending::Exit(wanted) => {
                    (None, format!("exit status {wanted}"), status == wanted && trap.is_none())
                }
                Ending::Trap { message, line } => {
                    let is_right = *status == TRAP_STATUS
                        && stderr.lines().any(|said| said == message)
                        && is_at(trap.as_ref(), line);
                    (
                        Some(line),
                        format!("trap at {}:{}: {message}", line.file, line.number),
                        is_right,
                    )
                }
            }
        }
        (Expectation::Runs { .. }, _) => {
            (None, "the program is accepted, and runs".to_owned(), false)
        }
    };
    if is_right { Ok(()) } else { Err(mismatch(line, expected, observed.describe())) }
}

fn judge_output(
    output: &[Output],
    target: &str,
    stdout: &str,
    end: impl Fn() -> String,
) -> Result<(), Mismatch> {
    let mut printed = stdout.split_terminator('\n');
    for expected in output {
        let answers = expected.answers(target);
        let actual = printed.next();
        if !actual.is_some_and(|actual| answers.contains(&actual)) {
            return Err(mismatch(
                Some(&expected.line),
                answers.join(" or "),
                actual.map_or_else(&end, str::to_owned),
            ));
        }
    }
    printed
        .next()
        .map_or(Ok(()), |extra| Err(mismatch(None, "no more output".to_owned(), extra.to_owned())))
}
