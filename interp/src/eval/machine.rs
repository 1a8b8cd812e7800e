//! The state of the register machine, and how a run starts and ends.

use std::io::{self, Write};

use binade_softfloat::{HostToken, mode};

use super::Trap;
use super::arithmetic::{Arithmetic, CompileTime, Host, Soft};
use super::execute::{Pause, load};
use super::strings::Strings;
use crate::code::Code;
use crate::limits;
use crate::program::{Engine, Options, Target};
use crate::source::Span;
use crate::typed::{Ty, Types};

/// The registers that a frame can name. This many always follow the frame's first, so that naming
/// one needs no bounds check.
pub const WINDOW: usize = 1 << 16;

/// What outlasts a run: the constants at the start of memory, and the string literals.
#[derive(Clone, Default)]
pub struct Store {
    pub memory: Vec<u8>,
    pub strings: Strings,
    /// Kept only so that each compile-time evaluation need not allocate a window.
    registers: Vec<u64>,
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
        Store { memory: self.memory.clone(), strings: self.strings.clone(), registers: Vec::new() }
    }
}

/// The word of the value of type `ty` at `address`: the value, or that address if it is an aggregate.
pub fn word_at(memory: &[u8], types: &Types, ty: Ty, address: u64) -> u64 {
    match types.held_as(ty) {
        Some(held_as) if !types.is_aggregate(ty) => load(memory, address as usize, held_as),
        _ => address,
    }
}

/// What a call leaves for its return.
#[derive(Clone, Copy)]
pub struct Caller {
    pub next: u32,
    pub base: u32,
    pub memory_top: u32,
    pub dst: u16,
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
    pub memory: &'a mut Vec<u8>,
    pub strings: &'a mut Strings,
    pub registers: &'a mut Vec<u64>,
    pub output: &'a mut dyn Write,
    pub callers: Vec<Caller>,
    /// The index of the instruction after the one being executed.
    pub next: usize,
    /// The current frame's first register.
    pub base: usize,
    /// The first byte of memory that no frame has taken.
    pub memory_top: usize,
    pub steps_left: u64,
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
        let Store { memory, strings, registers } = store;
        if registers.is_empty() {
            *registers = vec![0; 2 * WINDOW];
        }
        registers[0] = argument;
        let (next, memory_top) = (entry as usize, memory.len());
        Machine {
            code,
            types,
            memory,
            strings,
            registers,
            output,
            callers: Vec::new(),
            next,
            base: 0,
            memory_top,
            steps_left: 0,
        }
    }

    /// Evaluates at compile time, and leaves only the constants in memory.
    pub fn evaluate(&mut self) -> Result<u64, Stop> {
        let constants = self.memory_top;
        let result = self.drive(CompileTime, Some(limits::COMPILE_TIME_STEPS));
        self.memory.truncate(constants);
        result
    }

    /// Runs a program. The host's unit is checked once, and the integer engine stands in if it will not do.
    pub fn run(&mut self, options: Options) -> Result<u64, Stop> {
        let token = HostToken::acquire().filter(|_| options.engine == Engine::Host);
        match (token, options.target) {
            (Some(token), target) => {
                self.drive(Host { token, env: target.env() }, options.step_limit)
            }
            (None, Target::X86_64) => {
                self.drive(Soft::<mode::X86Sse>::default(), options.step_limit)
            }
            (None, Target::Aarch64) => self.drive(Soft::<mode::Arm>::default(), options.step_limit),
        }
    }

    fn drive(&mut self, floats: impl Arithmetic, step_limit: Option<u64>) -> Result<u64, Stop> {
        self.steps_left = step_limit.unwrap_or(0);
        loop {
            let pause = match step_limit {
                Some(_) => self.execute::<_, true>(floats),
                None => self.execute::<_, false>(floats),
            };
            match pause {
                Pause::Returned(word) => return Ok(word),
                Pause::Trapped(trap) => return Err(trap.into()),
                Pause::OutOfSteps => return Err(Stop::OutOfSteps),
                Pause::Service(operands, service) => self.serve(operands, service)?,
                Pause::Grow { registers, bytes } => self.grow(registers, bytes)?,
            }
        }
    }

    /// Makes room for this many registers and bytes, then repeats the instruction that needed it.
    fn grow(&mut self, registers: usize, bytes: usize) -> Result<(), Trap> {
        if registers.saturating_sub(WINDOW).max(self.base) * 8 + bytes > limits::MEMORY_BYTES {
            return Err(Trap::StackOverflow);
        }
        if registers > self.registers.len() {
            self.registers.resize(registers + WINDOW, 0);
        }
        if bytes > self.memory.len() {
            self.memory.resize(bytes, 0);
        }
        self.next -= 1;
        Ok(())
    }

    /// The source of the instruction at which the run stopped, then of each call that led to it.
    pub fn backtrace(&self) -> impl Iterator<Item = Span> {
        let calls = self.callers.iter().rev().map(|caller| caller.next as usize);
        [self.next].into_iter().chain(calls).map(|next| self.code.spans[next - 1])
    }
}
