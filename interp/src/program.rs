//! A checked program, and running it.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use binade_softfloat::Env;

use crate::check;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Rejection};
use crate::eval::{Machine, Stop, Store, Trap};
use crate::source::{Loader, Sources, Span};
use crate::typed::{Ty, Types};

/// How the soft-float library computes. Both ways give the same bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Engine {
    /// In integer arithmetic alone.
    Soft,
    /// On the processor's floating-point unit, wherever that gives the same result.
    #[default]
    Host,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Engine::Soft => "soft",
            Engine::Host => "host",
        })
    }
}

/// The machine whose NaNs a program sees (3.12:44).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Target {
    /// A new NaN is negative.
    #[cfg_attr(feature = "clap", value(name = "x86-64"))]
    X86_64,
    /// A new NaN is positive.
    Aarch64,
}

impl Target {
    pub(crate) fn env(self) -> &'static Env {
        match self {
            Target::X86_64 => &Env::X86_SSE,
            Target::Aarch64 => &Env::ARM,
        }
    }
}

impl Default for Target {
    fn default() -> Target {
        if cfg!(target_arch = "aarch64") { Target::Aarch64 } else { Target::X86_64 }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Target::X86_64 => "x86-64",
            Target::Aarch64 => "aarch64",
        })
    }
}

/// How to run a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// How floats are computed.
    pub engine: Engine,
    /// Whose NaNs they have.
    pub target: Target,
    /// The number of instructions after which to give up, for a program that may not end.
    pub step_limit: Option<u64>,
}

/// How a run ended.
#[derive(Debug)]
pub enum Outcome {
    /// `main` returned, or the program called `std.exit`, with this status.
    Exited(u8),
    /// The program trapped.
    Trapped(Trapped),
    /// It reached [`Options::step_limit`].
    OutOfSteps,
}

/// A trap, and where it happened.
#[derive(Debug)]
pub struct Trapped {
    /// The cause.
    pub trap: Trap,
    /// The line for stderr, without its newline.
    pub message: String,
    /// The operation or, if that is in the standard library, the program's call of it.
    pub span: Span,
}

impl Trapped {
    /// The trap as a diagnostic with no code, which shows the source and quotes the clause.
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::new("", self.trap.clause(), self.span, self.message.clone())
    }
}

/// A program that has passed every check.
pub struct Program {
    pub(crate) sources: Sources,
    pub(crate) types: Types,
    pub(crate) code: Code,
    pub(crate) store: Store,
    pub(crate) entry: u32,
    /// The result type of `main`.
    pub(crate) result: Ty,
}

impl Program {
    /// Checks and compiles the program whose root file is at `path` and holds `bytes`. `loader`
    /// gives the files that it imports.
    ///
    /// # Errors
    ///
    /// If the program is ill-formed, or beyond the core or its limits.
    pub fn compile(path: &Path, bytes: Vec<u8>, loader: &dyn Loader) -> Result<Program, Rejection> {
        check::program(path, bytes, loader)
    }

    /// The files that it was read from.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Runs `main`, with `output` as its standard output.
    ///
    /// # Errors
    ///
    /// If writing to `output` fails.
    pub fn run(&self, options: Options, output: &mut dyn Write) -> io::Result<Outcome> {
        let mut store = self.store.fork();
        let mut machine = Machine::new(&self.code, &self.types, &mut store, output, self.entry, 0);
        Ok(match machine.run(options) {
            // 10.5:1, 10.9:1
            Ok(_) if self.result == Ty::UNIT => Outcome::Exited(0),
            Ok(status) | Err(Stop::Exit(status)) => Outcome::Exited(status as u8),
            Err(Stop::Trap(trap, own_message)) => {
                let message = own_message
                    .map_or(trap.message().to_owned(), |own| format!("{}: {own}", trap.message()));
                let span = machine.backtrace().find(|span| !self.sources[span.file].in_std);
                Outcome::Trapped(Trapped {
                    trap,
                    message,
                    span: span.expect("`main` is not in the library"),
                })
            }
            Err(Stop::OutOfSteps) => Outcome::OutOfSteps,
            Err(Stop::Output(error)) => return Err(error),
        })
    }
}
