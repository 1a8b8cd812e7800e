//! A checked program, and running it.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use binade_softfloat::Env;

use crate::check;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Rejection};
use crate::eval::{Machine, Observer, Stop, Store, Trap};
use crate::source::{Loader, Sources, Span};
use crate::typed::{Body, InstanceId, Ty, Types, Value};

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

impl Engine {
    /// Each, in order, with its name.
    pub(crate) const NAMED: [(&str, Engine); 2] = [("soft", Engine::Soft), ("host", Engine::Host)];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Engine::NAMED[*self as usize].0)
    }
}

/// The machine whose NaNs a program sees (3.12:44).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Target {
    /// A new NaN is negative.
    #[cfg_attr(feature = "clap", value(name = "x86-64"))]
    X86_64,
    /// A new NaN is positive.
    Aarch64,
}

impl Target {
    /// Each, in order, with its name.
    pub(crate) const NAMED: [(&str, Target); 2] =
        [("x86-64", Target::X86_64), ("aarch64", Target::Aarch64)];

    /// The behaviour of its floats.
    pub fn env(self) -> Env {
        match self {
            Target::X86_64 => Env::X86_SSE,
            Target::Aarch64 => Env::ARM,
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
        f.pad(Target::NAMED[*self as usize].0)
    }
}

/// What a program may use beyond Rue (20.1:1).
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Preview {
    /// Nothing.
    #[default]
    #[cfg_attr(feature = "clap", value(skip))]
    Off,
    /// Every format as a type, and every operation as an intrinsic.
    Formats,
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
    pub(crate) bodies: Vec<Option<Rc<Body>>>,
    pub(crate) main: InstanceId,
}

impl Program {
    /// Checks and compiles the program whose root file is at `path` and holds `bytes`. `loader`
    /// gives the files that it imports.
    ///
    /// # Errors
    ///
    /// If the program is ill-formed, or beyond the core or its limits.
    pub fn compile(path: &Path, bytes: Vec<u8>, loader: &dyn Loader) -> Result<Program, Rejection> {
        Program::compile_with(path, bytes, loader, Preview::Off)
    }

    /// As [`compile`](Self::compile), with a preview.
    ///
    /// # Errors
    ///
    /// If the program is ill-formed, or beyond the core or its limits.
    pub fn compile_with(
        path: &Path,
        bytes: Vec<u8>,
        loader: &dyn Loader,
        preview: Preview,
    ) -> Result<Program, Rejection> {
        check::program(path, bytes, loader, preview, false)
    }

    /// Compiles and runs a program, and tells `observer` of each float operation at either time. That
    /// is slow, until the observer breaks. Gives what [`run`](Self::run) does, after the program.
    ///
    /// # Errors
    ///
    /// If the program is rejected.
    pub fn trace(
        path: &Path,
        bytes: Vec<u8>,
        loader: &dyn Loader,
        preview: Preview,
        options: Options,
        output: &mut dyn Write,
        observer: Observer,
    ) -> Result<(Program, io::Result<Outcome>), Rejection> {
        let mut program = check::program(path, bytes, loader, preview, true)?;
        let mut store = std::mem::take(&mut program.store);
        let outcome = program.run_in(&mut store, options, output, Some(observer));
        Ok((Program { store, ..program }, outcome))
    }

    /// Its types.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The function at which it starts.
    pub fn main(&self) -> InstanceId {
        self.main
    }

    /// Each function, and each specialisation of a generic one.
    pub fn bodies(&self) -> impl Iterator<Item = (InstanceId, &Body)> {
        (0..)
            .map(InstanceId)
            .zip(&self.bodies)
            .filter_map(|(id, body)| Some((id, body.as_deref()?)))
    }

    /// The body of `main` or of a function that is called.
    pub fn body(&self, id: InstanceId) -> &Body {
        self.bodies[id.0 as usize].as_deref().expect("an accepted program has every body")
    }

    /// The part of type `ty` that lies `offset` bytes into a constant aggregate.
    pub fn constant_part(&self, aggregate: Value, ty: Ty, offset: u32) -> Value {
        Value { ty, word: self.store.word_at(&self.types, ty, aggregate.word + u64::from(offset)) }
    }

    /// The bytes of a constant string.
    pub fn constant_string(&self, string: Value) -> &[u8] {
        self.store.strings.get(string.word)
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
        self.run_in(&mut self.store.fork(), options, output, None)
    }

    fn run_in(
        &self,
        store: &mut Store,
        options: Options,
        output: &mut dyn Write,
        observer: Option<Observer>,
    ) -> io::Result<Outcome> {
        let mut machine = Machine::new(&self.code, &self.types, store, output, self.entry, 0);
        let main = self.body(self.main);
        Ok(match machine.run(options, options.target.env(), observer) {
            // 10.5:1, 10.9:1
            Ok(_) if main[main.root()].ty == Ty::UNIT => Outcome::Exited(0),
            Ok(status) | Err(Stop::Exit(status)) => Outcome::Exited(status as u8),
            Err(Stop::Trap(trap, message)) => {
                Outcome::Trapped(machine.trapped(trap, message, &self.sources))
            }
            Err(Stop::OutOfSteps | Stop::Interrupted) => Outcome::OutOfSteps,
            Err(Stop::Output(error)) => return Err(error),
        })
    }
}
