//! Turns typed bodies into compact code for the evaluator.

mod assembler;
mod builtin;
mod call;
mod condition;
mod control;
mod general;
mod generator;
pub mod instruction;
mod operator;
mod place;

use std::rc::Rc;

use generator::Generator;
use instruction::{Instruction, Note, Site};
use rustc_hash::FxHashMap;

use crate::source::{Sources, Span};
use crate::typed::{Body, InstanceId, LocalId, NodeId, Types};

/// The function at this span needs a frame beyond the limits of appendix C.
pub struct FrameTooBig(pub Span);

/// What the generator reads.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub sources: &'a Sources,
    pub types: &'a Types,
    /// The body of each instance. All that the compiled code can call are present.
    pub bodies: &'a [Option<Rc<Body>>],
    /// Whether every float operation must have its general form too.
    pub traceable: bool,
}

impl<'a> Input<'a> {
    fn body(self, instance: InstanceId) -> &'a Body {
        self.bodies[instance.0 as usize]
            .as_deref()
            .expect("a callee is checked before it is compiled")
    }
}

/// The code of every function compiled so far, end to end.
#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// The source of each instruction.
    pub spans: Vec<Span>,
    pub notes: Vec<Option<Box<Note>>>,
    entries: FxHashMap<InstanceId, u32>,
}

impl Code {
    fn push(&mut self, instruction: Instruction, span: Span, note: Option<Box<Note>>) {
        self.instructions.push(instruction);
        self.spans.push(span);
        self.notes.push(note);
    }

    /// The general form of the instruction with this index, if it has one.
    pub fn site(&self, index: usize) -> Option<&Site> {
        match self.notes[index].as_deref()? {
            Note::Operation(site) => Some(site),
            Note::Origin(_) => None,
        }
    }

    /// Compiles a function, and all that it can call. Gives its entry.
    pub fn compile_function(
        &mut self,
        input: Input,
        instance: InstanceId,
    ) -> Result<u32, FrameTooBig> {
        let unlinked = self.instructions.len();
        let entry = self.entry(input, instance)?;
        self.link(input, unlinked).map(|()| entry)
    }

    /// Compiles the subtree `root` of `body` as a function with no parameters, and all that it can
    /// call. `known` gives the value of each variable that is declared outside the subtree. An
    /// aggregate result is built at the address in the first register. Gives the entry.
    pub fn compile_expression(
        &mut self,
        input: Input,
        body: &Body,
        root: NodeId,
        known: &[(LocalId, u64)],
    ) -> Result<u32, FrameTooBig> {
        let unlinked = self.instructions.len();
        let entry =
            Generator::expression(input, body, root, known).finish(self, body[root].span)?;
        self.link(input, unlinked).map(|()| entry)
    }

    /// Compiles an entry of a session, and all that it can call. `homes` gives the address of each
    /// variable that outlasts it. The result is built at the address in the first register.
    pub fn compile_entry(
        &mut self,
        input: Input,
        body: &Body,
        homes: &[(LocalId, u64)],
    ) -> Result<u32, FrameTooBig> {
        let unlinked = self.instructions.len();
        let entry = Generator::entry(input, body, homes).finish(self, body[body.root()].span)?;
        self.link(input, unlinked).map(|()| entry)
    }

    /// Points each call from `unlinked` on at its callee. Until then its entry is an instance's number.
    fn link(&mut self, input: Input, mut unlinked: usize) -> Result<(), FrameTooBig> {
        while let Some(&instruction) = self.instructions.get(unlinked) {
            if let Instruction::Call { dst, arguments, entry, .. } = instruction {
                let entry =
                    self.entry(input, InstanceId(entry)).inspect_err(|_| self.entries.clear())?;
                self.instructions[unlinked] =
                    Instruction::Call { dst, arguments, entry, resume: unlinked as u32 + 1 };
            }
            unlinked += 1;
        }
        Ok(())
    }

    /// Compiles a function if that is still to do, without linking its calls.
    fn entry(&mut self, input: Input, instance: InstanceId) -> Result<u32, FrameTooBig> {
        if let Some(&entry) = self.entries.get(&instance) {
            return Ok(entry);
        }
        let body = input.body(instance);
        let entry = Generator::function(input, body).finish(self, body[body.root()].span)?;
        self.entries.insert(instance, entry);
        Ok(entry)
    }
}
