//! The state of the register machine, and how a run starts and ends.

use std::io::{self, Write};

use binade_softfloat::{HostToken, mode};

use super::arithmetic::{CompileTime, Host, Soft};
use super::dispatch::{BURST, Control, Handlers, Pause, Threaded, Unit, burst};
use super::execute::handler;
use super::frame::{WINDOW, load};
use super::strings::Strings;
use super::{Observer, Trap};
use crate::code::Code;
use crate::code::instruction::{Instruction, Reg};
use crate::limits;
use crate::program::{Engine, Options, Target};
use crate::source::Span;
use crate::typed::{Ty, Types};

/// What outlasts a run: the constants at the start of memory, and the string literals.
#[derive(Default)]
pub struct Store {
    pub memory: Vec<u8>,
    pub strings: Strings,
    /// These two are kept only so that each compile-time evaluation need not make them afresh.
    pub(super) registers: Vec<u64>,
    compile_time_code: Threaded,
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
        Machine { code, types, store, output, control }
    }

    /// Evaluates at compile time, and leaves only the constants in memory.
    pub fn evaluate(&mut self, observer: Option<Observer>) -> Result<u64, Stop> {
        let (constants, mut threaded) =
            (self.store.memory.len(), std::mem::take(&mut self.store.compile_time_code));
        threaded.catch_up(&self.code.instructions, handler::<CompileTime>);
        let unit = Unit { token: None, engine: handler::<CompileTime> };
        let result = self.drive(
            &threaded,
            unit,
            limits::COMPILE_TIME_STEPS,
            observer.map(|observer| (observer, true)),
        );
        self.store.memory.truncate(constants);
        self.store.compile_time_code = threaded;
        result
    }

    /// Runs a program. The host's unit is checked once, and the integer engine stands in if it will not do.
    pub fn run(&mut self, options: Options, observer: Option<Observer>) -> Result<u64, Stop> {
        let token = HostToken::acquire().filter(|_| options.engine == Engine::Host);
        let (host, engine): (Handlers, Handlers) = match options.target {
            Target::X86_64 => (handler::<Host<mode::X86Sse>>, handler::<Soft<mode::X86Sse>>),
            Target::Aarch64 => (handler::<Host<mode::Arm>>, handler::<Soft<mode::Arm>>),
        };
        let mut threaded = Threaded::default();
        threaded.catch_up(&self.code.instructions, if token.is_some() { host } else { engine });
        self.drive(
            &threaded,
            Unit { token, engine },
            options.step_limit.unwrap_or(u64::MAX),
            observer.map(|observer| (observer, false)),
        )
    }

    /// An observer comes with whether this is compile time.
    fn drive(
        &mut self,
        code: &Threaded,
        unit: Unit,
        mut steps_left: u64,
        mut observer: Option<(Observer, bool)>,
    ) -> Result<u64, Stop> {
        let length = if observer.is_some() { 2 } else { BURST };
        loop {
            if let Some((observer, compile_time)) = &mut observer {
                self.events(*compile_time).into_iter().for_each(observer);
            }
            let (pause, steps) = burst(
                code,
                length,
                unit,
                &mut self.control,
                &mut self.store.registers,
                &mut self.store.memory,
            );
            steps_left = steps_left.checked_sub(steps as u64).ok_or(Stop::OutOfSteps)?;
            match (pause, self.code.instructions[self.control.at]) {
                (Pause::EndOfBurst, _) => {}
                (Pause::Trapped(trap), _) => return Err(trap.into()),
                (_, Instruction::Return(src)) => return Ok(self.register(src)),
                (_, Instruction::Service(operands, service)) => {
                    self.serve(operands, service)?;
                    self.control.at += 1;
                }
                (_, Instruction::Reserve(_, size)) => self.grow(0, size as usize)?,
                (_, Instruction::Call { arguments, .. }) => {
                    self.grow(arguments.0.into(), 0).and_then(|()| self.deepen())?
                }
                _ => unreachable!("no other instruction pauses"),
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

    /// The source of the instruction at which the run stopped, then of each call that led to it.
    pub fn backtrace(&self) -> impl Iterator<Item = Span> {
        let calls = self.control.callers.iter().rev().map(|caller| caller.resume as usize - 1);
        [self.control.at].into_iter().chain(calls).map(|at| self.code.spans[at])
    }
}
