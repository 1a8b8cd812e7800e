//! How control passes from one instruction to the next.
//!
//! Each instruction is paired with a function, its handler, which ends by calling the handler of the
//! next. An optimised build turns that call into a jump, and a jump in each handler is predicted far
//! better than one that they all share: on Zen 3 it halves the time of an instruction.
//!
//! Rust does not promise that optimisation, so nothing rests on it. A handler is given a slice of at
//! most `BURST` instructions, and passes on one that is shorter by one, even when it jumps. When the
//! slice runs out the handlers all return. That bounds the stack, and counts steps at no cost.

use std::cell::Cell;

use binade_softfloat::HostToken;

use super::Trap;
use super::frame::Frame;
use crate::code::Code;
use crate::code::instruction::{Instruction, Reg};

pub const BURST: usize = if cfg!(debug_assertions) { 64 } else { 2048 };

/// Executes the first instruction of the slice, and then those that follow.
pub type Handler = for<'a> fn(&'a [Step], Frame<'a>, &mut Context<'a>);

/// Gives each instruction its handler, for one way of computing floats.
pub type Handlers = fn(Instruction) -> Handler;

#[derive(Clone, Copy)]
pub struct Step {
    handler: Handler,
    pub instruction: Instruction,
}

/// Code with its handlers, and after it enough padding that a burst can start anywhere.
#[derive(Default)]
pub struct Threaded(Vec<Step>);

impl Threaded {
    /// Takes in the instructions that `code` has gained: if `general`, in their general form.
    pub fn catch_up(&mut self, code: &Code, handlers: Handlers, general: bool) {
        let step = |instruction| Step { handler: handlers(instruction), instruction };
        let known = self.0.len().saturating_sub(BURST);
        self.0.resize(code.instructions.len() + BURST, step(Instruction::Trap(Trap::Panic)));
        for (index, &instruction) in code.instructions.iter().enumerate().skip(known) {
            let is_replaced = general && code.site(index).is_some();
            self.0[index] = step(if is_replaced { Instruction::Operate } else { instruction });
        }
    }
}

/// Why a burst ended at an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    /// It is still to be executed.
    EndOfBurst,
    /// It is a call or a reservation, and needs more registers or memory.
    Grow,
    /// It is the outermost `Return`.
    Returned,
    Service,
    Trapped(Trap),
}

impl From<Trap> for Pause {
    fn from(trap: Trap) -> Pause {
        Pause::Trapped(trap)
    }
}

/// Where control goes from an instruction.
pub enum Flow<'a> {
    Next,
    Jump(u32),
    JumpWith(u32, Frame<'a>),
    /// To the integer engine's handler for the same instruction.
    Decline,
}

impl From<()> for Flow<'_> {
    fn from((): ()) -> Self {
        Flow::Next
    }
}

/// What a call leaves for its return.
#[derive(Clone, Copy)]
pub struct Caller {
    pub resume: u32,
    base: u32,
    memory_top: u32,
    dst: Reg,
}

impl Caller {
    /// The index, among all registers, of the one that receives the result.
    pub fn result(&self) -> usize {
        self.base as usize + usize::from(self.dst.0)
    }
}

/// Where the machine is in the program.
#[derive(Default)]
pub struct Control {
    /// The instruction at which the last burst ended.
    pub at: usize,
    /// The current frame's first register.
    pub base: usize,
    /// The first byte of memory that no frame has taken.
    pub memory_top: usize,
    pub callers: Vec<Caller>,
}

/// How floats are computed.
#[derive(Clone, Copy)]
pub struct Unit {
    /// Present if the handlers are those of the host paths.
    pub token: Option<HostToken>,
    /// The integer engine, with the target's NaNs.
    pub engine: Handlers,
}

/// What handlers share, besides what they pass in the processor's registers.
pub struct Context<'a> {
    pub unit: Unit,
    pub memory: &'a mut [u8],
    code: &'a [Step],
    registers: &'a [Cell<u64>],
    control: Control,
    ended: (Pause, &'a [Step]),
}

/// Executes fewer than `length` instructions from `control.at`, until something pauses. Gives the
/// number executed too.
pub fn burst(
    code: &Threaded,
    length: usize,
    unit: Unit,
    control: &mut Control,
    registers: &mut [u64],
    memory: &mut [u8],
) -> (Pause, usize) {
    let (code, registers) = (code.0.as_slice(), Cell::from_mut(registers).as_slice_of_cells());
    let (steps, frame) = (&code[control.at..][..length], Frame::at(registers, control.base));
    let mut context = Context {
        unit,
        memory,
        code,
        registers,
        control: std::mem::take(control),
        ended: (Pause::EndOfBurst, steps),
    };
    (steps[0].handler)(steps, frame.expect("a whole window follows each frame"), &mut context);
    let (pause, left) = context.ended;
    *control = Control {
        at: (left.as_ptr().addr() - code.as_ptr().addr()) / size_of::<Step>(),
        ..context.control
    };
    (pause, length - left.len())
}

#[cold]
#[inline(never)]
fn decline<'a>(steps: &'a [Step], frame: Frame<'a>, context: &mut Context<'a>) {
    (context.unit.engine)(steps[0].instruction)(steps, frame, context);
}

#[cold]
#[inline(never)]
pub fn pause<'a>(steps: &'a [Step], why: Pause, context: &mut Context<'a>) {
    context.ended = (why, steps);
}

impl<'a> Context<'a> {
    /// Leaves the first of `steps`, which are at least two, for where `flow` leads.
    #[inline(always)]
    pub fn proceed(&mut self, flow: Result<Flow<'a>, Pause>, steps: &'a [Step], frame: Frame<'a>) {
        let from = |target: u32| &self.code[target as usize..target as usize + (steps.len() - 1)];
        let (next, frame) = match flow {
            Ok(Flow::Next) => return (steps[1].handler)(&steps[1..], frame, self),
            Ok(Flow::Jump(target)) => (from(target), frame),
            Ok(Flow::JumpWith(target, frame)) => (from(target), frame),
            Ok(Flow::Decline) => return decline(steps, frame, self),
            Err(why) => return pause(steps, why, self),
        };
        (next[0].handler)(next, frame, self);
    }

    /// The address of `size` bytes that the frame keeps until it returns.
    #[inline(always)]
    pub fn reserve(&mut self, size: u32) -> Result<u64, Pause> {
        let (start, end) = (self.control.memory_top, self.control.memory_top + size as usize);
        if end > self.memory.len() {
            return Err(Pause::Grow);
        }
        self.control.memory_top = end;
        Ok(start as u64)
    }

    #[inline(always)]
    pub fn call(
        &mut self,
        dst: Reg,
        arguments: Reg,
        entry: u32,
        resume: u32,
    ) -> Result<Flow<'a>, Pause> {
        let Control { base, memory_top, ref mut callers, .. } = self.control;
        let callee_base = base + usize::from(arguments.0);
        let frame = Frame::at(self.registers, callee_base).ok_or(Pause::Grow)?;
        if callers.len() == callers.capacity() {
            return Err(Pause::Grow);
        }
        callers.push(Caller { resume, base: base as u32, memory_top: memory_top as u32, dst });
        self.control.base = callee_base;
        Ok(Flow::JumpWith(entry, frame))
    }

    #[inline(always)]
    pub fn return_with(&mut self, result: u64) -> Result<Flow<'a>, Pause> {
        let Caller { resume, base, memory_top, dst } =
            self.control.callers.pop().ok_or(Pause::Returned)?;
        (self.control.base, self.control.memory_top) = (base as usize, memory_top as usize);
        let frame =
            Frame::at(self.registers, base as usize).expect("the caller had a whole window");
        frame.set(dst, result);
        Ok(Flow::JumpWith(resume, frame))
    }
}

/// Defines `handler` from lists of `pattern => effect`. An effect gives a `Flow`, or `()` to go on to
/// the next instruction, and may pause with `?`. An instruction that has an integer type or a float
/// width gets a handler for each, in which that is a constant.
macro_rules! handlers {
    (|$frame:ident, $context:ident|
        integer($ty:ident) { $($integer:pat => $integer_effect:expr,)* }
        float($width:ident, $floats:ident: $A:ident, $F:ident) { $($float:pat => $float_effect:expr,)* }
        untyped { $($untyped:pat => $effect:expr,)* }
    ) => {
        #[allow(unused_variables, clippy::redundant_closure_call, clippy::unit_arg, clippy::useless_conversion)]
        pub fn handler<$A: Arithmetic>(instruction: Instruction) -> Handler {
            fn for_integer<const TY: usize>(instruction: Instruction) -> Handler {
                match instruction {
                    $($integer => handlers!(@one $frame, $context, $integer, { let $ty = IntTy::ALL[TY]; $integer_effect }),)*
                    _ => unreachable!("it has an integer type"),
                }
            }
            fn for_float<$A: Arithmetic, $F: Width>(instruction: Instruction) -> Handler {
                match instruction {
                    $($float => handlers!(@one $frame, $context, $float, {
                        let Some($floats) = $A::with($context.unit.token) else { return Ok(Flow::Decline) };
                        $float_effect
                    }),)*
                    _ => unreachable!("it has a width"),
                }
            }
            fn for_untyped(instruction: Instruction) -> Handler {
                match instruction {
                    $($untyped => handlers!(@one $frame, $context, $untyped, $effect),)*
                    _ => unreachable!("it has no type"),
                }
            }
            const FOR_INTEGER: [$crate::eval::dispatch::Handlers; 8] = [
                for_integer::<0>, for_integer::<1>, for_integer::<2>, for_integer::<3>,
                for_integer::<4>, for_integer::<5>, for_integer::<6>, for_integer::<7>,
            ];
            match instruction {
                $($integer => FOR_INTEGER[$ty as usize](instruction),)*
                $($float => match $width {
                    FloatTy::F32 => for_float::<$A, f32>(instruction),
                    FloatTy::F64 => for_float::<$A, f64>(instruction),
                },)*
                $($untyped => for_untyped(instruction),)*
            }
        }
    };
    (@one $frame:ident, $context:ident, $pattern:pat, $effect:expr) => {
        |steps, $frame, $context| {
            let [step, _, ..] = steps else { return $crate::eval::dispatch::pause(steps, Pause::EndOfBurst, $context) };
            let $pattern = step.instruction else { unreachable!("an instruction has its own handler") };
            let flow = (|| Ok(Flow::from($effect)))();
            $context.proceed(flow, steps, $frame)
        }
    };
}
pub(super) use handlers;
