//! Watching the float operations of a program, and following each result to where it is used.
//!
//! A traced run goes one instruction at a time. Beside each register and address that holds a float
//! it keeps the float's origin. A float gets there only by a constant, a copy, an operation or
//! `@from_bits`, so those alone set origins; the origin beside an integer means nothing.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use binade_softfloat::catalogue::Call;
use binade_softfloat::{Env, Flags};

use super::datum::{Datum, Reader};
use super::frame::Frame;
use super::machine::Machine;
use crate::code::instruction::{Address, Instruction, Note, Reg, Service};
use crate::source::Span;
use crate::typed::{BinaryOp, Builtin, Operation, Origin, Ty};

/// Tracing stops at this many events that no observer has taken, which arise while checking.
const WAITING_EVENTS: usize = 200_000;
/// It stops too when memory holds this many floats with origins.
const ORIGINS: usize = 2_000_000;
/// A comparison of aggregates that are larger than this makes no event.
const COMPARED_BYTES: u32 = 1 << 20;

/// One float operation, after it has been done.
#[derive(Clone, Debug)]
pub struct Event {
    /// What the program asked for.
    pub operation: Operation,
    /// What the library did, which names its own clause. Printing has none, and nor has a comparison of
    /// aggregates.
    pub call: Option<Call>,
    /// The behaviour in which it did that.
    pub env: Env,
    /// The operands, as written. A literal has none.
    pub operands: Vec<Datum>,
    /// The results, or none if it trapped. Each float among them has a new origin.
    pub results: Vec<Datum>,
    /// The flags that were raised.
    pub flags: Flags,
    /// The operation or, for most of the standard library, the program's call of it.
    pub span: Span,
    /// The clause of the language that asks for it.
    pub clause: &'static str,
    /// Whether it was done during compilation, as every literal is.
    pub compile_time: bool,
}

/// Is told of each [`Event`]. When it breaks, the run goes on untraced.
pub type Observer<'a> = &'a mut dyn FnMut(Event) -> ControlFlow<()>;

#[derive(Default)]
pub struct Tracer {
    /// How many more instructions may be traced.
    steps_left: u64,
    events: Vec<Event>,
    registers: Vec<Option<Origin>>,
    memory: BTreeMap<u64, Origin>,
    /// The origin of the word that the last run returned.
    pub returned: Option<Origin>,
}

impl Tracer {
    /// Traces this many more instructions.
    pub fn allow(&mut self, steps: u64) {
        self.steps_left = steps;
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.steps_left > 0
    }

    pub fn push(&mut self, event: Event) {
        self.events.push(event);
        if self.events.len() >= WAITING_EVENTS {
            self.allow(0);
        }
    }

    /// Hands over the events so far.
    pub fn tell(&mut self, observer: Observer) {
        if self.events.drain(..).try_for_each(observer).is_break() {
            self.allow(0);
        }
    }

    pub fn in_memory(&self, address: u64) -> Option<Origin> {
        self.memory.get(&address).cloned()
    }

    pub fn set_memory(&mut self, address: u64, origin: Option<Origin>) {
        let Some(origin) = origin else { return drop(self.memory.remove(&address)) };
        self.memory.insert(address, origin);
        if self.memory.len() >= ORIGINS {
            self.allow(0);
        }
    }

    pub fn forget(&mut self, addresses: Range<u64>) {
        self.memory.extract_if(addresses, |_, _| true).for_each(drop);
    }

    pub fn copy(&mut self, from: u64, to: u64, size: u64) {
        let moved = |(&address, origin): (&u64, &Origin)| (address - from + to, origin.clone());
        let origins: Vec<_> = self.memory.range(from..from + size).map(moved).collect();
        self.forget(to..to + size);
        origins.into_iter().for_each(|(address, origin)| self.set_memory(address, Some(origin)));
    }

    fn in_register(&self, index: usize) -> Option<Origin> {
        self.registers.get(index).cloned().flatten()
    }

    #[inline]
    pub fn set_register(&mut self, index: usize, origin: Option<Origin>) {
        if self.is_active() {
            self.registers.resize(self.registers.len().max(index + 1), None);
            self.registers[index] = origin;
        }
    }
}

impl Machine<'_> {
    fn origin(&self, register: Reg) -> Option<Origin> {
        self.store.tracer.in_register(self.control.base + usize::from(register.0))
    }

    /// The whole value whose word is in a register.
    pub(super) fn datum_in(&self, register: Reg, ty: Ty) -> Datum {
        let (reader, mut budget) = (Reader { types: self.types, store: self.store }, usize::MAX);
        reader.word(ty, self.register(register), self.origin(register), &mut budget)
    }

    /// `None` if an index is out of bounds.
    fn address(&mut self, at: &Address) -> Option<u64> {
        let registers =
            std::cell::Cell::from_mut(&mut self.store.registers[..]).as_slice_of_cells();
        Some(Frame::at(registers, self.control.base)?.address(at).ok()? as u64)
    }

    /// Moves origins as the instruction that is about to be executed will move their floats.
    pub(super) fn follow(&mut self) {
        self.store.tracer.steps_left -= 1;
        let base = self.control.base;
        let (dst, origin) = match self.code.instructions[self.control.at] {
            Instruction::Constant(dst, _) => match self.code.notes[self.control.at].as_deref() {
                Some(Note::Origin(origin)) => (dst, Some(origin.clone())),
                _ => (dst, None),
            },
            Instruction::Move(at) => (at.dst, self.origin(at.src)),
            // This is how `@from_bits` ends.
            Instruction::BitAnd(at) => (at.dst, None),
            Instruction::Load(_, dst, at) => {
                (dst, self.address(&at).and_then(|at| self.store.tracer.in_memory(at)))
            }
            other => return self.follow_out_of_frame(other),
        };
        self.store.tracer.set_register(base + usize::from(dst.0), origin);
    }

    fn follow_out_of_frame(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Store(_, src, at) => {
                if let (origin, Some(address)) = (self.origin(src), self.address(&at)) {
                    self.store.tracer.set_memory(address, origin);
                }
            }
            Instruction::Copy { to, to_offset, from, from_offset, size } => {
                let from = self.register(from) + u64::from(from_offset);
                let to = self.register(to) + u64::from(to_offset);
                self.store.tracer.copy(from, to, size.into());
            }
            Instruction::Return(src) => match (self.origin(src), self.control.callers.last()) {
                (origin, Some(caller)) => self.store.tracer.set_register(caller.result(), origin),
                (origin, None) => self.store.tracer.returned = origin,
            },
            Instruction::Service(at, Service::Print { ty, .. } | Service::ToString(ty))
                if ty.is_float() =>
            {
                let operands = vec![self.datum_in(at.left, ty)];
                self.tell_of(Operation::Builtin(Builtin::Dbg), operands, None, "3.12:39");
            }
            Instruction::Service(at, Service::Equal { ty, is_negated })
                if !ty.is_string() && self.types.size(ty) <= COMPARED_BYTES =>
            {
                let is_equal = self.equal(ty, self.register(at.left), self.register(at.right));
                let op = if is_negated { BinaryOp::NotEqual } else { BinaryOp::Equal };
                let operands = [at.left, at.right].map(|side| self.datum_in(side, ty)).into();
                let result = Some(Datum::Bool(is_equal != is_negated));
                self.tell_of(Operation::Binary(op), operands, result, "3.12:29");
            }
            _ => {}
        }
    }

    /// Makes the event of something that is no one call of the catalogue.
    fn tell_of(
        &mut self,
        operation: Operation,
        operands: Vec<Datum>,
        result: Option<Datum>,
        clause: &'static str,
    ) {
        self.store.tracer.push(Event {
            operation,
            call: None,
            env: self.env,
            operands,
            results: Vec::from_iter(result),
            flags: Flags::NONE,
            span: self.code.spans[self.control.at],
            clause,
            compile_time: self.compile_time,
        });
    }
}
