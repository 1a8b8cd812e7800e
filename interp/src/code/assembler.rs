//! Collects one function's instructions, and hands out its labels, registers and memory.

use super::instruction::{Address, Instruction, Note, Reg};
use super::{Code, FrameTooBig};
use crate::limits;
use crate::source::Span;

/// Variables beyond this many registers live in memory, which leaves the rest for temporaries.
const VARIABLE_REGISTERS: u32 = 1 << 14;
/// The registers that an outermost loop sets aside for its constants.
const LOOP_CONSTANTS: usize = 48;

/// A place in the code. Until `finish`, a jump's target is the number of a label.
#[derive(Clone, Copy)]
pub struct Label(pub u32);

/// How much of the frame is taken. Registers and memory are both given back in stack order.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    registers: u32,
    bytes: u64,
}

/// The constants of the outermost loop being assembled, which are loaded once, before it.
struct Pool {
    first: Reg,
    words: Vec<u64>,
    code_start: usize,
    first_label: usize,
}

pub struct Assembler {
    code: Vec<(Instruction, Span, Option<Box<Note>>)>,
    labels: Vec<u32>,
    /// No label points past this instruction, so those from here on may be merged.
    straight_from: usize,
    /// What a trap in the next instruction points at.
    pub span: Span,
    pub usage: Usage,
    peak: Usage,
    /// Holds the address of the frame's memory.
    frame: Reg,
    pool: Option<Pool>,
}

impl Assembler {
    /// Starts a function whose first `arguments` registers the caller has set.
    pub fn new(arguments: usize, span: Span) -> Assembler {
        let (usage, peak) = Default::default();
        let mut assembler = Assembler {
            code: Vec::new(),
            labels: Vec::new(),
            straight_from: 0,
            span,
            usage,
            peak,
            frame: Reg(0),
            pool: None,
        };
        assembler.registers(arguments);
        assembler.frame = assembler.register();
        assembler
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.code.push((instruction, self.span, None));
    }

    /// Gives the last instruction a note.
    pub fn annotate(&mut self, note: Note) {
        self.code.last_mut().expect("an instruction has been emitted").2 = Some(Box::new(note));
    }

    /// Removes the last instruction, if nothing jumps past it and the next one `merges` with it.
    pub fn take_last_if(&mut self, merges: impl FnOnce(Instruction) -> bool) -> bool {
        let is_straight = self.code.len() > self.straight_from;
        self.code
            .pop_if(|last| is_straight && merges(last.0))
            .map(|(_, span, _)| self.span = span)
            .is_some()
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.len() as u32;
        self.straight_from = self.code.len();
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Instruction::Jump(label.0));
    }

    /// The first of `count` new registers. `finish` reports it if there are too few.
    pub fn registers(&mut self, count: usize) -> Reg {
        let first = self.usage.registers;
        self.usage.registers += count as u32;
        self.peak.registers = self.peak.registers.max(self.usage.registers);
        Reg(first as u16)
    }

    pub fn register(&mut self) -> Reg {
        self.registers(1)
    }

    pub fn has_room_for_variable(&self) -> bool {
        self.usage.registers < VARIABLE_REGISTERS
    }

    /// New memory in the frame, aligned to a word so that the string collector finds what it holds.
    pub fn memory(&mut self, size: u32) -> Address {
        let offset = self.usage.bytes.min(limits::VALUE_BYTES);
        self.usage.bytes += u64::from(size).max(1).next_multiple_of(8);
        self.peak.bytes = self.peak.bytes.max(self.usage.bytes);
        Address::at(self.frame, offset as u32)
    }

    /// A register that holds `word`, and must not be written.
    pub fn constant(&mut self, word: u64) -> Reg {
        if let Some(pool) = &mut self.pool {
            let index =
                pool.words.iter().position(|&held| held == word).unwrap_or(pool.words.len());
            if index < LOOP_CONSTANTS {
                pool.words.extend((index == pool.words.len()).then_some(word));
                return Reg(pool.first.0.wrapping_add(index as u16));
            }
        }
        let dst = self.register();
        self.emit(Instruction::Constant(dst, word));
        dst
    }

    pub fn in_loop(&self) -> bool {
        self.pool.is_some()
    }

    /// Starts an outermost loop. Each label bound in it must be made in it.
    pub fn open_pool(&mut self) {
        let first = self.registers(LOOP_CONSTANTS);
        self.straight_from = self.code.len();
        self.pool = Some(Pool {
            first,
            words: Vec::new(),
            code_start: self.code.len(),
            first_label: self.labels.len(),
        });
    }

    pub fn close_pool(&mut self) {
        let Some(Pool { first, words, code_start, first_label }) = self.pool.take() else { return };
        let load = |(&word, index)| {
            (Instruction::Constant(Reg(first.0.wrapping_add(index)), word), self.span, None)
        };
        self.code.splice(code_start..code_start, words.iter().zip(0..).map(load));
        self.labels[first_label..].iter_mut().for_each(|position| *position += words.len() as u32);
        self.straight_from = self.code.len();
    }

    /// Appends the function to `code`, and gives its entry.
    pub fn finish(self, code: &mut Code, whole: Span) -> Result<u32, FrameTooBig> {
        if self.peak.registers > u32::from(u16::MAX) || self.peak.bytes > limits::VALUE_BYTES {
            return Err(FrameTooBig(whole));
        }
        let entry = code.instructions.len() as u32;
        if self.peak.bytes > 0 {
            code.push(Instruction::Reserve(self.frame, self.peak.bytes as u32), whole, None);
        }
        let start = code.instructions.len() as u32;
        for (mut instruction, span, note) in self.code {
            if let Some(target) = instruction.target_mut() {
                *target = start + self.labels[*target as usize];
            }
            code.push(instruction, span, note);
        }
        Ok(entry)
    }
}
