//! The state of the register machine, and how a run starts and ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use binade_softfloat::{Env, HostToken, mode};
use rustc_hash::FxHashMap;

use super::arithmetic::{CompileTime, Host, Soft};
use super::dispatch::{BURST, Control, Handlers, Pause, Threaded, Unit, burst};
use super::execute::handler;
use super::frame::{WINDOW, load};
use super::strings::Strings;
use super::trace::Tracer;
use super::{Observer, Trap};
use crate::code::Code;
use crate::code::instruction::{Instruction, Reg};
use crate::limits;
use crate::program::{Engine, Options, Target, Trapped};
use crate::source::{Sources, Span};
use crate::typed::{Ty, Types};

/// A way to execute float instructions, for which code is threaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    CompileTime,
    Host(Target),
    Soft(Target),
    /// Each in its general form.
    General,
}

impl Way {
    /// Its handlers, and those to which they leave what they decline.
    fn handlers(self) -> (Handlers, Handlers) {
        let (x86, arm): (Handlers, Handlers) =
            (handler::<Soft<mode::X86Sse>>, handler::<Soft<mode::Arm>>);
        match self {
            Way::CompileTime | Way::General => (handler::<CompileTime>, handler::<CompileTime>),
            Way::Host(Target::X86_64) => (handler::<Host<mode::X86Sse>>, x86),
            Way::Host(Target::Aarch64) => (handler::<Host<mode::Arm>>, arm),
            Way::Soft(Target::X86_64) => (x86, x86),
            Way::Soft(Target::Aarch64) => (arm, arm),
        }
    }
}

/// What outlasts a run: the constants at the start of memory, and the string literals.
#[derive(Default)]
pub struct Store {
    pub memory: Vec<u8>,
    pub strings: Strings,
    pub tracer: Tracer,
    /// These two are kept only so that each run need not make them afresh.
    pub(super) registers: Vec<u64>,
    threaded: FxHashMap<Way, Threaded>,
}

impl Store {
    /// The address of new room for a constant, unless memory is full.
    pub fn reserve(&mut self, size: u32) -> Option<u64> {
        let address = self.memory.len();
        let end = address + (size as usize).next_multiple_of(8);
        (end <= limits::MEMORY_BYTES).then(|| {
            self.memory.resize(end, 0);
            address as u64
        })
    }

    /// The word of the constant of type `ty` at `address`.
    pub fn word_at(&self, types: &Types, ty: Ty, address: u64) -> u64 {
        word_at(&self.memory, types, ty, address)
    }

    /// A store with the same constants, for one run.
    pub fn fork(&self) -> Store {
        Store { memory: self.memory.clone(), strings: self.strings.clone(), ..Store::default() }
    }
}

/// The word of the value of type `ty` at `address`: the value, or that address if it is an aggregate.
pub fn word_at(memory: &[u8], types: &Types, ty: Ty, address: u64) -> u64 {
    match types.held_as(ty) {
        Some(held_as) if !types.is_aggregate(ty) => load(memory, address as usize, held_as),
        _ => address,
    }
}

/// Why a run did not return.
#[derive(Debug)]
pub enum Stop {
    /// With the program's own message, if it gave one.
    Trap(Trap, Option<String>),
    Exit(u64),
    OutOfSteps,
    Interrupted,
    Output(io::Error),
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Stop {
        Stop::Trap(trap, None)
    }
}

pub struct Machine<'a> {
    pub code: &'a Code,
    pub types: &'a Types,
    pub store: &'a mut Store,
    pub output: &'a mut dyn Write,
    pub control: Control,
    /// Stops the run when it is set. It is read once in each burst.
    pub interrupt: Option<&'a AtomicBool>,
    pub(super) env: Env,
    pub(super) engine: Engine,
    pub(super) compile_time: bool,
}

impl<'a> Machine<'a> {
    /// A machine that is about to call the function at `entry`, with `argument` in its first register.
    pub fn new(
        code: &'a Code,
        types: &'a Types,
        store: &'a mut Store,
        output: &'a mut dyn Write,
        entry: u32,
        argument: u64,
    ) -> Machine<'a> {
        if store.registers.is_empty() {
            store.registers = vec![0; 2 * WINDOW];
        }
        store.registers[0] = argument;
        let control =
            Control { at: entry as usize, memory_top: store.memory.len(), ..Control::default() };
        store.tracer.returned = None;
        let (interrupt, env, engine, compile_time) = (None, Env::IEEE, Engine::Soft, true);
        Machine { code, types, store, output, control, interrupt, env, engine, compile_time }
    }

    /// Evaluates at compile time. Any events wait in the tracer.
    pub fn evaluate(&mut self) -> Result<u64, Stop> {
        self.finish(Way::CompileTime, None, limits::COMPILE_TIME_STEPS, None)
    }

    /// Runs a program. The host's unit is checked once, and the integer engine stands in if it will
    /// not do. An `env` that is not the target's takes traceable code.
    pub fn run(
        &mut self,
        options: Options,
        env: Env,
        observer: Option<Observer>,
    ) -> Result<u64, Stop> {
        (self.env, self.engine, self.compile_time) = (env, options.engine, false);
        let token = HostToken::acquire().filter(|_| options.engine == Engine::Host);
        let way = match token {
            _ if env != options.target.env() => Way::General,
            Some(_) => Way::Host(options.target),
            None => Way::Soft(options.target),
        };
        self.finish(way, token, options.step_limit.unwrap_or(u64::MAX), observer)
    }

    /// Runs to the end, in `untraced` once tracing has stopped. Leaves only the constants in memory.
    fn finish(
        &mut self,
        untraced: Way,
        token: Option<HostToken>,
        mut steps_left: u64,
        mut observer: Option<Observer>,
    ) -> Result<u64, Stop> {
        let constants = self.store.memory.len();
        let result = loop {
            let way = if self.store.tracer.is_active() { Way::General } else { untraced };
            let (own, engine) = way.handlers();
            let mut threaded = self.store.threaded.remove(&way).unwrap_or_default();
            threaded.catch_up(self.code, own, way == Way::General);
            let ended =
                self.drive(&threaded, Unit { token, engine }, &mut steps_left, &mut observer);
            self.store.threaded.insert(way, threaded);
            if let Some(result) = ended.transpose() {
                break result;
            }
        };
        observer.into_iter().for_each(|observer| self.store.tracer.tell(observer));
        self.store.memory.truncate(constants);
        self.store.tracer.forget(constants as u64..u64::MAX);
        result
    }

    /// Gives `None` if tracing stops before the run does.
    fn drive(
        &mut self,
        code: &Threaded,
        unit: Unit,
        steps_left: &mut u64,
        observer: &mut Option<Observer>,
    ) -> Result<Option<u64>, Stop> {
        let is_traced = self.store.tracer.is_active();
        loop {
            if self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                return Err(Stop::Interrupted);
            }
            if is_traced {
                observer.iter_mut().for_each(|observer| self.store.tracer.tell(observer));
                if !self.store.tracer.is_active() {
                    return Ok(None);
                }
                self.follow();
            }
            let (pause, steps) = burst(
                code,
                if is_traced { 2 } else { BURST },
                unit,
                &mut self.control,
                &mut self.store.registers,
                &mut self.store.memory,
            );
            *steps_left = steps_left.checked_sub(steps as u64).ok_or(Stop::OutOfSteps)?;
            match (pause, self.code.instructions[self.control.at]) {
                (Pause::EndOfBurst, _) => {}
                (Pause::Trapped(trap), _) => return Err(trap.into()),
                (_, Instruction::Return(src)) => return Ok(Some(self.register(src))),
                (_, Instruction::Service(operands, service)) => {
                    self.serve(operands, service)?;
                    self.control.at += 1;
                }
                (_, Instruction::Reserve(_, size)) => self.grow(0, size as usize)?,
                (_, Instruction::Call { arguments, .. }) => {
                    self.grow(arguments.0.into(), 0).and_then(|()| self.deepen())?
                }
                _ => {
                    let site = self.code.site(self.control.at);
                    self.operate(site.expect("no other instruction pauses"))?;
                    self.control.at += 1;
                }
            }
        }
    }

    pub(super) fn register(&self, register: Reg) -> u64 {
        self.store.registers[self.control.base + usize::from(register.0)]
    }

    /// Makes room for a frame that starts this many registers further on, or for this many more bytes (8.5:1).
    fn grow(&mut self, registers: usize, bytes: usize) -> Result<(), Trap> {
        let (base, end) = (self.control.base + registers, self.control.memory_top + bytes);
        if base * 8 + end > limits::MEMORY_BYTES {
            return Err(Trap::StackOverflow);
        }
        if base + WINDOW > self.store.registers.len() {
            self.store.registers.resize(base + 2 * WINDOW, 0);
        }
        self.store.memory.resize(end.max(self.store.memory.len()), 0);
        Ok(())
    }

    /// Makes room for more callers. A call pauses when they fill their vector, so its capacity is the limit (8.5:1).
    fn deepen(&mut self) -> Result<(), Trap> {
        let callers = &mut self.control.callers;
        if callers.len() >= limits::CALL_DEPTH {
            return Err(Trap::StackOverflow);
        }
        callers.reserve_exact((callers.len() + 64).min(limits::CALL_DEPTH - callers.len()));
        Ok(())
    }

    /// Describes the trap at which the run stopped.
    pub fn trapped(&self, trap: Trap, own_message: Option<String>, sources: &Sources) -> Trapped {
        let message = own_message
            .map_or(trap.message().to_owned(), |own| format!("{}: {own}", trap.message()));
        let span = self.backtrace().find(|span| !sources[span.file].in_std);
        Trapped { trap, message, span: span.expect("no run starts in the library") }
    }

    /// The source of the instruction at which the run stopped, then of each call that led to it.
    pub fn backtrace(&self) -> impl Iterator<Item = Span> {
        let calls = self.control.callers.iter().rev().map(|caller| caller.resume as usize - 1);
        [self.control.at].into_iter().chain(calls).map(|at| self.code.spans[at])
    }
}
