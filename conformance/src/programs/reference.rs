//! Runs cases on the reference interpreter, in this process.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use binade_interp::{Options, Outcome, Program, Rejection, Sources, Span, Trap};
use binade_spec::{Case, File};

use super::judge::{Blame, Error, Observation};

/// Far more instructions than any case needs. It turns a wrong bit that makes a loop endless into a failure.
pub const STEP_LIMIT: u64 = 200_000_000;

/// Checks and compiles the program made of `files`, the first of which is its root.
///
/// # Errors
///
/// If the reference rejects it.
pub fn compile(files: &[File]) -> Result<Program, Rejection> {
    let by_path: HashMap<PathBuf, String> =
        files.iter().map(|file| (file.name.clone().into(), file.text.clone())).collect();
    Program::compile(files[0].name.as_ref(), files[0].text.clone().into_bytes(), &by_path)
}

fn blame(sources: &Sources, span: Span, clause: &str) -> Option<Blame> {
    let file = sources[span.file].path.to_string_lossy().replace('\\', "/");
    Some(Blame { file, line: sources.position(span).line, clause: clause.to_owned() })
}

/// What comes of running a program once.
pub fn run(program: &Program, options: Options) -> Observation {
    let mut stdout = Vec::new();
    let (status, stderr, trap) =
        match program.run(options, &mut stdout).expect("a vector accepts any bytes") {
            Outcome::Exited(status) => (status, String::new(), None),
            Outcome::Trapped(trapped) => (
                Trap::STATUS,
                trapped.message,
                blame(program.sources(), trapped.span, trapped.trap.clause()),
            ),
            Outcome::OutOfSteps => return Observation::Broke("the program did not end".to_owned()),
        };
    Observation::Ran { stdout: String::from_utf8_lossy(&stdout).into_owned(), stderr, status, trap }
}

/// What comes of `case` under each of `settings`.
pub fn observe(case: &Case, settings: &[Options]) -> Vec<Observation> {
    let observed = catch_unwind(AssertUnwindSafe(|| match compile(&case.files) {
        Ok(program) => settings.iter().map(|&options| run(&program, options)).collect(),
        Err(Rejection { sources, errors }) => {
            let errors = errors.iter().map(|error| Error {
                code: error.code.to_owned(),
                message: error.message.clone(),
                blame: blame(&sources, error.span(), error.clause),
            });
            vec![Observation::Rejected(errors.collect()); settings.len()]
        }
    }));
    observed.unwrap_or_else(|_| {
        vec![Observation::Broke("the interpreter panicked".to_owned()); settings.len()]
    })
}
