//! The evaluator's inner loop. It makes no allocation: what needs one is left to the caller.

use super::Trap;
use super::arithmetic::Arithmetic;
use super::float::Width;
use super::integer::{self, Integer, U64};
use super::machine::{Caller, Machine, WINDOW};
use crate::code::instruction::{
    Address, Binary, Branch, Instruction, Reg, Service, Unary, WithProduct,
};
use crate::limits;
use crate::typed::{FloatTy, IntTy};

/// Why the inner loop stopped.
pub enum Pause {
    Returned(u64),
    Trapped(Trap),
    OutOfSteps,
    Service(Binary, Service),
    Grow { registers: usize, bytes: usize },
}

impl From<Trap> for Pause {
    fn from(trap: Trap) -> Pause {
        Pause::Trapped(trap)
    }
}

/// The registers of the current frame.
struct Frame<'a>(&'a mut [u64; WINDOW]);

impl Frame<'_> {
    #[inline(always)]
    fn at(registers: &mut [u64], base: usize) -> Frame<'_> {
        Frame(registers[base..].first_chunk_mut().expect("a whole window follows each frame"))
    }

    #[inline(always)]
    fn get(&self, register: Reg) -> u64 {
        self.0[usize::from(register.0)]
    }

    #[inline(always)]
    fn set(&mut self, register: Reg, word: u64) {
        self.0[usize::from(register.0)] = word;
    }

    #[inline(always)]
    fn checked(
        &mut self,
        at: Binary,
        op: impl FnOnce(u64, u64) -> Result<u64, Trap>,
    ) -> Result<(), Trap> {
        op(self.get(at.left), self.get(at.right)).map(|word| self.set(at.dst, word))
    }

    #[inline(always)]
    fn bitwise(&mut self, at: Binary, op: impl FnOnce(u64, u64) -> u64) {
        self.set(at.dst, op(self.get(at.left), self.get(at.right)));
    }

    #[inline(always)]
    fn product_plus(&mut self, at: WithProduct, ty: impl Integer) -> Result<(), Trap> {
        let product = ty.mul(self.get(at.factors[0]), self.get(at.factors[1]))?;
        ty.add(product, self.get(at.term)).map(|word| self.set(at.dst, word))
    }

    #[inline(always)]
    fn float<F: Width>(&self, register: Reg) -> F {
        F::from_word(self.get(register))
    }

    #[inline(always)]
    fn unary<F: Width>(&mut self, at: Unary, op: impl FnOnce(F) -> F) {
        self.set(at.dst, op(self.float(at.src)).to_word());
    }

    #[inline(always)]
    fn binary<F: Width>(&mut self, at: Binary, op: impl FnOnce(F, F) -> F) {
        self.set(at.dst, op(self.float(at.left), self.float(at.right)).to_word());
    }

    /// Applies `op` to the rounded product and the term.
    #[inline(always)]
    fn with_product<F: Width>(
        &mut self,
        at: WithProduct,
        floats: impl Arithmetic,
        op: impl FnOnce(F, F) -> F,
    ) {
        let product = floats.mul(self.float(at.factors[0]), self.float(at.factors[1]));
        self.set(at.dst, op(product, self.float(at.term)).to_word());
    }

    #[inline(always)]
    fn test<F: Width>(&self, branch: Branch, op: impl FnOnce(F, F) -> bool) -> bool {
        op(self.float(branch.left), self.float(branch.right)) == branch.when
    }

    /// 8.2:1. A negative index is a very large word.
    #[inline(always)]
    fn address(&self, at: Address) -> Result<usize, Trap> {
        let (base, index) = (self.get(at.base), self.get(at.index));
        if index >= u64::from(at.length) + (base >> 32) {
            return Err(Trap::IndexOutOfBounds);
        }
        Ok((base as u32 + index as u32 * at.stride + at.offset) as usize)
    }
}

#[inline(always)]
fn read<const SIZE: usize>(memory: &[u8], address: usize) -> [u8; SIZE] {
    memory[address..address + SIZE].try_into().expect("the range has that size")
}

#[inline(always)]
fn write<const SIZE: usize>(memory: &mut [u8], address: usize, bytes: [u8; SIZE]) {
    memory[address..address + SIZE].copy_from_slice(&bytes);
}

/// The word of the value that memory holds as a `ty`.
#[inline(always)]
pub fn load(memory: &[u8], address: usize, ty: IntTy) -> u64 {
    ty.wrap(match ty.bits() {
        8 => u64::from(memory[address]),
        16 => u64::from(u16::from_le_bytes(read(memory, address))),
        32 => u64::from(u32::from_le_bytes(read(memory, address))),
        _ => u64::from_le_bytes(read(memory, address)),
    })
}

#[inline(always)]
fn store(memory: &mut [u8], address: usize, ty: IntTy, word: u64) {
    match ty.bits() {
        8 => memory[address] = word as u8,
        16 => write(memory, address, (word as u16).to_le_bytes()),
        32 => write(memory, address, (word as u32).to_le_bytes()),
        _ => write(memory, address, word.to_le_bytes()),
    }
}

impl Machine<'_> {
    /// Executes instructions until one needs more than this loop has. If `METERED`, each is a step.
    #[inline(never)]
    pub(super) fn execute<A: Arithmetic, const METERED: bool>(&mut self, floats: A) -> Pause {
        let mut next = self.next;
        let Err(pause) = self.execute_from::<A, METERED>(&mut next, floats);
        self.next = next;
        pause
    }

    #[inline(always)]
    fn execute_from<A: Arithmetic, const METERED: bool>(
        &mut self,
        next: &mut usize,
        floats: A,
    ) -> Result<std::convert::Infallible, Pause> {
        use Instruction as I;
        let (code, memory) = (self.code.instructions.as_slice(), self.memory.as_mut_slice());
        let mut frame = Frame::at(self.registers, self.base);
        macro_rules! jump_if {
            ($taken:expr, $target:expr) => {
                if $taken {
                    *next = $target as usize;
                }
            };
        }
        loop {
            let instruction = &code[*next];
            *next += 1;
            if METERED {
                self.steps_left = self.steps_left.checked_sub(1).ok_or(Pause::OutOfSteps)?;
            }
            match *instruction {
                I::Constant(dst, word) => frame.set(dst, word),
                I::Move(at) => frame.set(at.dst, frame.get(at.src)),

                I::Add(at, ty) => frame.checked(at, |a, b| ty.add(a, b))?,
                I::Sub(at, ty) => frame.checked(at, |a, b| ty.sub(a, b))?,
                I::Mul(at, ty) => frame.checked(at, |a, b| ty.mul(a, b))?,
                I::Div(at, ty) => frame.checked(at, |a, b| ty.div(a, b))?,
                I::Rem(at, ty) => frame.checked(at, |a, b| ty.rem(a, b))?,
                I::Negate(at, ty) => frame.set(at.dst, integer::negate(ty, frame.get(at.src))?),
                I::AddConstant(at, ty, addend) => {
                    frame.set(at.dst, ty.add(frame.get(at.src), addend as u64)?)
                }
                I::ProductPlus(at, ty) => frame.product_plus(at, ty)?,
                I::AddU64(at) => frame.checked(at, |a, b| U64.add(a, b))?,
                I::SubU64(at) => frame.checked(at, |a, b| U64.sub(a, b))?,
                I::MulU64(at) => frame.checked(at, |a, b| U64.mul(a, b))?,
                I::DivU64(at) => frame.checked(at, |a, b| U64.div(a, b))?,
                I::RemU64(at) => frame.checked(at, |a, b| U64.rem(a, b))?,
                I::ProductPlusU64(at) => frame.product_plus(at, U64)?,
                I::Increment(at, greatest) => {
                    frame.set(at.dst, integer::increment(frame.get(at.src), greatest)?)
                }
                I::Wrapping(at, ty, op) => {
                    frame.bitwise(at, |a, b| integer::wrapping(ty, op, a, b))
                }
                I::BitAnd(at) => frame.bitwise(at, |a, b| a & b),
                I::BitOr(at) => frame.bitwise(at, |a, b| a | b),
                I::BitXor(at) => frame.bitwise(at, |a, b| a ^ b),
                I::ShiftLeft(at, ty) => frame.bitwise(at, |a, b| integer::shift_left(ty, a, b)),
                I::ShiftRight(at, ty) => frame.bitwise(at, |a, b| integer::shift_right(ty, a, b)),
                I::IntCast { operands: at, from, to } => {
                    frame.set(at.dst, integer::cast(from, to, frame.get(at.src))?)
                }
                I::BitCast(at, to) => frame.set(at.dst, to.wrap(frame.get(at.src))),

                // 3.12:21, 3.12:24, 3.12:35, 3.12:16
                I::AddF32(at) => frame.binary::<f32>(at, |a, b| floats.add(a, b)),
                I::AddF64(at) => frame.binary::<f64>(at, |a, b| floats.add(a, b)),
                I::SubF32(at) => frame.binary::<f32>(at, |a, b| floats.sub(a, b)),
                I::SubF64(at) => frame.binary::<f64>(at, |a, b| floats.sub(a, b)),
                I::MulF32(at) => frame.binary::<f32>(at, |a, b| floats.mul(a, b)),
                I::MulF64(at) => frame.binary::<f64>(at, |a, b| floats.mul(a, b)),
                I::DivF32(at) => frame.binary::<f32>(at, |a, b| floats.div(a, b)),
                I::DivF64(at) => frame.binary::<f64>(at, |a, b| floats.div(a, b)),
                I::ProductPlusF32(at) => {
                    frame.with_product::<f32>(at, floats, |p, t| floats.add(p, t))
                }
                I::ProductPlusF64(at) => {
                    frame.with_product::<f64>(at, floats, |p, t| floats.add(p, t))
                }
                I::ProductMinusF32(at) => {
                    frame.with_product::<f32>(at, floats, |p, t| floats.sub(p, t))
                }
                I::ProductMinusF64(at) => {
                    frame.with_product::<f64>(at, floats, |p, t| floats.sub(p, t))
                }
                I::PlusProductF32(at) => {
                    frame.with_product::<f32>(at, floats, |p, t| floats.add(t, p))
                }
                I::PlusProductF64(at) => {
                    frame.with_product::<f64>(at, floats, |p, t| floats.add(t, p))
                }
                I::MinusProductF32(at) => {
                    frame.with_product::<f32>(at, floats, |p, t| floats.sub(t, p))
                }
                I::MinusProductF64(at) => {
                    frame.with_product::<f64>(at, floats, |p, t| floats.sub(t, p))
                }
                I::NegateF32(at) => frame.unary::<f32>(at, |a| floats.negate(a)),
                I::NegateF64(at) => frame.unary::<f64>(at, |a| floats.negate(a)),
                I::SqrtF32(at) => frame.unary::<f32>(at, |a| floats.sqrt(a)),
                I::SqrtF64(at) => frame.unary::<f64>(at, |a| floats.sqrt(a)),
                I::IntToF32(at, ty) => {
                    frame.set(at.dst, floats.of_int::<f32>(frame.get(at.src), ty).to_word())
                }
                I::IntToF64(at, ty) => {
                    frame.set(at.dst, floats.of_int::<f64>(frame.get(at.src), ty).to_word())
                }
                I::Float(at, FloatTy::F32, op) => {
                    frame.checked(at, |a, b| floats.apply::<f32>(op, a, b))?
                }
                I::Float(at, FloatTy::F64, op) => {
                    frame.checked(at, |a, b| floats.apply::<f64>(op, a, b))?
                }

                I::Load64(dst, at) => frame.set(dst, load(memory, frame.address(at)?, IntTy::U64)),
                I::LoadU32(dst, at) => frame.set(dst, load(memory, frame.address(at)?, IntTy::U32)),
                I::LoadI32(dst, at) => frame.set(dst, load(memory, frame.address(at)?, IntTy::I32)),
                I::LoadNarrow(dst, at, ty) => frame.set(dst, load(memory, frame.address(at)?, ty)),
                I::Store64(src, at) => {
                    store(memory, frame.address(at)?, IntTy::U64, frame.get(src))
                }
                I::Store32(src, at) => {
                    store(memory, frame.address(at)?, IntTy::U32, frame.get(src))
                }
                I::StoreNarrow(src, at, ty) => {
                    store(memory, frame.address(at)?, ty, frame.get(src))
                }
                I::AddressOf(dst, at) => frame.set(dst, frame.address(at)? as u64),
                I::Copy { to, to_offset, from, from_offset, size } => {
                    let from = frame.get(from) as usize + from_offset as usize;
                    memory.copy_within(
                        from..from + size as usize,
                        frame.get(to) as usize + to_offset as usize,
                    );
                }
                I::Reserve(dst, size) => {
                    let end = self.memory_top + size as usize;
                    if end > memory.len() {
                        return Err(Pause::Grow { registers: 0, bytes: end });
                    }
                    frame.set(dst, self.memory_top as u64);
                    self.memory_top = end;
                }

                I::Jump(target) => *next = target as usize,
                I::JumpIfWithin { src, target, least, span } => {
                    jump_if!(frame.get(src).wrapping_sub(least) <= span, target)
                }
                I::JumpIfEqual(at) => {
                    jump_if!((frame.get(at.left) == frame.get(at.right)) == at.when, at.target)
                }
                I::JumpIfLess(at) => {
                    jump_if!(
                        ((frame.get(at.left) as i64) < frame.get(at.right) as i64) == at.when,
                        at.target
                    );
                }
                I::JumpIfLessU64(at) => {
                    jump_if!((frame.get(at.left) < frame.get(at.right)) == at.when, at.target)
                }
                // 3.12:27
                I::JumpIfEqualF32(at) => {
                    jump_if!(frame.test::<f32>(at, |a, b| floats.equal(a, b)), at.target)
                }
                I::JumpIfEqualF64(at) => {
                    jump_if!(frame.test::<f64>(at, |a, b| floats.equal(a, b)), at.target)
                }
                I::JumpIfLessF32(at) => {
                    jump_if!(frame.test::<f32>(at, |a, b| floats.less(a, b)), at.target)
                }
                I::JumpIfLessF64(at) => {
                    jump_if!(frame.test::<f64>(at, |a, b| floats.less(a, b)), at.target)
                }
                I::JumpIfAtMostF32(at) => {
                    jump_if!(frame.test::<f32>(at, |a, b| floats.at_most(a, b)), at.target)
                }
                I::JumpIfAtMostF64(at) => {
                    jump_if!(frame.test::<f64>(at, |a, b| floats.at_most(a, b)), at.target)
                }
                I::Count { counter, limit, signed, target, greatest } => {
                    let count = integer::increment(frame.get(counter), greatest)?;
                    frame.set(counter, count);
                    let bias = u64::from(signed) << 63;
                    jump_if!(count ^ bias < frame.get(limit) ^ bias, target);
                }
                I::Call { dst, arguments, entry } => {
                    let base = self.base + usize::from(arguments.0);
                    if self.callers.len() == limits::CALL_DEPTH {
                        return Err(Trap::StackOverflow.into());
                    }
                    if base + WINDOW > self.registers.len() {
                        return Err(Pause::Grow {
                            registers: base + WINDOW,
                            bytes: self.memory_top,
                        });
                    }
                    let memory_top = self.memory_top as u32;
                    self.callers.push(Caller {
                        next: *next as u32,
                        base: self.base as u32,
                        memory_top,
                        dst: dst.0,
                    });
                    (*next, self.base) = (entry as usize, base);
                    frame = Frame::at(self.registers, base);
                }
                I::Return(src) => {
                    let result = frame.get(src);
                    let caller = self.callers.pop().ok_or(Pause::Returned(result))?;
                    (*next, self.base) = (caller.next as usize, caller.base as usize);
                    self.memory_top = caller.memory_top as usize;
                    frame = Frame::at(self.registers, self.base);
                    frame.set(Reg(caller.dst), result);
                }
                I::Trap(trap) => return Err(trap.into()),
                I::Service(at, service) => return Err(Pause::Service(at, service)),
            }
        }
    }
}
