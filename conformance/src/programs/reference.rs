//! The reference interpreter, in this process.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use binade_interp::typed::{Ty, Value};
use binade_interp::{
    Datum, Event, Operation, Options, Outcome, Preview, Program, Rejection, Sources, Span, Style,
    Trap,
};
use binade_softfloat::catalogue::Format;
use binade_spec::File;

use super::implementation::{Blame, Implementation, Job, Observation};

/// Far more instructions than any case needs. It turns a wrong bit that makes a loop endless into a failure.
const STEP_LIMIT: u64 = 200_000_000;

/// The reference, with one engine and one target.
#[derive(Clone, Copy, Default)]
pub struct Reference(pub Options);

fn loader(files: &[File]) -> HashMap<PathBuf, String> {
    files.iter().map(|file| (file.name.clone().into(), file.text.clone())).collect()
}

/// Checks and compiles the program made of `files`, the first of which is its root.
///
/// # Errors
///
/// If the reference rejects it.
pub fn compile(files: &[File]) -> Result<Program, Rejection> {
    compile_with(files, Preview::Off)
}

fn compile_with(files: &[File], preview: Preview) -> Result<Program, Rejection> {
    let (path, bytes) = (files[0].name.as_ref(), files[0].text.clone().into_bytes());
    Program::compile_with(path, bytes, &loader(files), preview)
}

/// A float operation of a program, on Rue's own types.
pub struct Step {
    /// What is done.
    pub operation: Operation,
    /// To what. For a literal, that is its value.
    pub operands: Vec<Value>,
    /// The type of the result.
    pub result: Ty,
    /// Whether it is done during compilation.
    pub compile_time: bool,
}

impl Step {
    fn of(event: Event) -> Option<Step> {
        let ty = |format: Format| Ty::builtin(&format.to_string());
        let value = |datum: &Datum| match *datum {
            Datum::Float(ref float) => Some(Value { ty: ty(float.format)?, word: float.bits.0[0] }),
            Datum::Integer(integer) => {
                Some(Value { ty: ty(event.call?.format())?, word: integer as u64 })
            }
            _ => None,
        };
        let result = match (event.results.first(), event.call) {
            (Some(Datum::Bool(_)), _) => Ty::BOOL,
            (_, Some(call)) => ty(call.target())?,
            (_, None) => Ty::UNIT,
        };
        let operands = if event.operands.is_empty() { &event.results } else { &event.operands };
        let operands = operands.iter().map(value).collect::<Option<_>>()?;
        Some(Step {
            operation: event.operation,
            operands,
            result,
            compile_time: event.compile_time,
        })
    }
}

/// The float operations that a program does in its first steps.
pub fn trace(files: &[File]) -> Vec<Step> {
    let (mut steps, options) =
        (Vec::new(), Options { step_limit: Some(100_000), ..Options::default() });
    // How it ends does not matter here.
    let _ = Program::trace(
        files[0].name.as_ref(),
        files[0].text.clone().into_bytes(),
        &loader(files),
        Preview::Off,
        options,
        &mut std::io::sink(),
        &mut |event| {
            steps.extend(Step::of(event));
            ControlFlow::Continue(())
        },
    );
    steps
}

fn blame(sources: &Sources, span: Span, clause: &str) -> Option<Blame> {
    let file = sources[span.file].path.to_string_lossy().replace('\\', "/");
    Some(Blame { file, line: sources.position(span).line, clause: clause.to_owned() })
}

/// What comes of `job` under each of `settings`. It is compiled once.
pub fn observe_each(job: &Job, settings: &[Options]) -> Vec<Observation> {
    let observed = catch_unwind(AssertUnwindSafe(|| match compile_with(job.files, job.preview) {
        Ok(program) => {
            settings.iter().map(|&options| run(&program, options, job.compile_only)).collect()
        }
        Err(rejection) => {
            let (first, text) = (&rejection.errors[0], rejection.to_text(Style::Plain));
            let codes = rejection.errors.iter().map(|error| error.code.to_owned()).collect();
            vec![
                Observation::Rejected {
                    codes,
                    text,
                    blame: blame(&rejection.sources, first.span(), first.clause)
                };
                settings.len()
            ]
        }
    }));
    observed.unwrap_or_else(|_| {
        vec![Observation::Crashed("the interpreter panicked".to_owned()); settings.len()]
    })
}

fn run(program: &Program, options: Options, compile_only: bool) -> Observation {
    let (mut stdout, options) = (Vec::new(), Options { step_limit: Some(STEP_LIMIT), ..options });
    let outcome =
        if compile_only { Ok(Outcome::Exited(0)) } else { program.run(options, &mut stdout) };
    let (status, stderr, trap) = match outcome.expect("a vector accepts any bytes") {
        Outcome::Exited(status) => (status, String::new(), None),
        Outcome::Trapped(trapped) => (
            Trap::STATUS,
            trapped.message,
            blame(program.sources(), trapped.span, trapped.trap.clause()),
        ),
        Outcome::OutOfSteps => return Observation::Stopped("the program did not end".to_owned()),
    };
    Observation::Ran { stdout: String::from_utf8_lossy(&stdout).into_owned(), stderr, status, trap }
}

impl Implementation for Reference {
    fn observe(&self, job: &Job) -> Observation {
        observe_each(job, &[self.0]).remove(0)
    }

    fn target(&self) -> String {
        self.0.target.to_string()
    }
}
