//! What each instruction does.

use super::arithmetic::Arithmetic;
use super::dispatch::{Flow, Handler, Pause, handlers};
use super::float::Width;
use super::frame::Frame;
use super::integer;
use crate::code::instruction::Rank::{Direct, Matrix, Vector};
use crate::code::instruction::{Address, Branch, Instruction, Instruction as I, Reg};
use crate::typed::{FloatTy, IntTy};

#[inline(always)]
fn jump<'a>(at: &Branch, frame: Frame, holds: impl FnOnce(u64, u64) -> bool) -> Flow<'a> {
    if holds(frame.get(at.left), frame.get(at.right)) == at.when {
        Flow::Jump(at.target)
    } else {
        Flow::Next
    }
}

/// Sets `dst` to `result`, or leaves the instruction to the integer engine.
#[inline(always)]
fn deliver<'a>(frame: Frame, dst: Reg, result: Option<impl Width>) -> Flow<'a> {
    let Some(result) = result else { return Flow::Decline };
    frame.set(dst, result.to_word());
    Flow::Next
}

/// Sets `dst` to a `formula` of the floats in `operands`.
#[inline(always)]
fn compute<'a, A: Arithmetic, F: Width, const N: usize>(
    floats: A,
    frame: Frame,
    dst: Reg,
    operands: [Reg; N],
    formula: impl FnOnce([A::Pending<F>; N]) -> A::Pending<F>,
) -> Flow<'a> {
    let result =
        formula(operands.map(|register| floats.operand(F::from_word(frame.get(register)))));
    deliver(frame, dst, A::settle(result))
}

handlers! { |frame, context|
    integer(ty) {
        I::Add(ty, ref at) => frame.checked(at, |a, b| integer::add(ty, a, b))?,
        I::Sub(ty, ref at) => frame.checked(at, |a, b| integer::sub(ty, a, b))?,
        I::Mul(ty, ref at) => frame.checked(at, |a, b| integer::mul(ty, a, b))?,
        I::Div(ty, ref at) => frame.checked(at, |a, b| integer::div(ty, a, b))?,
        I::Rem(ty, ref at) => frame.checked(at, |a, b| integer::rem(ty, a, b))?,
        I::Negate(ty, ref at) => frame.set(at.dst, integer::negate(ty, frame.get(at.src))?),
        I::AddConstant(ty, ref at, word) => frame.set(at.dst, integer::add(ty, frame.get(at.src), word)?),
        I::SubConstant(ty, ref at, word) => frame.set(at.dst, integer::sub(ty, frame.get(at.src), word)?),
        I::ProductPlus(ty, ref at) => {
            let product = integer::mul(ty, frame.get(at.factors[0]), frame.get(at.factors[1]))?;
            frame.set(at.dst, integer::add(ty, product, frame.get(at.term))?);
        },
        I::Wrapping(ty, ref at, op) => frame.total(at, |a, b| integer::wrapping(ty, op, a, b)),
        I::ShiftLeft(ty, ref at) => frame.total(at, |a, b| integer::shift_left(ty, a, b)),
        I::ShiftRight(ty, ref at) => frame.total(at, |a, b| integer::shift_right(ty, a, b)),
        I::IntCast(ty, ref at, from) => frame.set(at.dst, integer::cast(ty, from, frame.get(at.src))?),
        I::BitCast(ty, ref at) => frame.set(at.dst, ty.wrap(frame.get(at.src))),
        // Each rank has a handler of its own, in which the loop over the indices is unrolled.
        I::Load(ty, dst, ref at @ Address { rank: Direct, .. }) => frame.load(dst, ty, at, context.memory)?,
        I::Load(ty, dst, ref at @ Address { rank: Vector, .. }) => frame.load(dst, ty, at, context.memory)?,
        I::Load(ty, dst, ref at @ Address { rank: Matrix, .. }) => frame.load(dst, ty, at, context.memory)?,
        I::Store(ty, src, ref at @ Address { rank: Direct, .. }) => frame.store(src, ty, at, context.memory)?,
        I::Store(ty, src, ref at @ Address { rank: Vector, .. }) => frame.store(src, ty, at, context.memory)?,
        I::Store(ty, src, ref at @ Address { rank: Matrix, .. }) => frame.store(src, ty, at, context.memory)?,
        I::JumpIfLess(ty, ref at) => jump(at, frame, |a, b| integer::less(ty, a, b)),
        I::Count(ty, ref at) => {
            let count = integer::add(ty, frame.get(at.left), 1)?;
            frame.set(at.left, count);
            if integer::less(ty, count, frame.get(at.right)) { Flow::Jump(at.target) } else { Flow::Next }
        },
    }
    float(width, floats: A, F) {
        // 3.12:21. Each operator in a formula rounds by itself (3.12:21a).
        I::FloatAdd(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, [at.left, at.right], |[a, b]| a + b),
        I::FloatSub(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, [at.left, at.right], |[a, b]| a - b),
        I::FloatMul(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, [at.left, at.right], |[a, b]| a * b),
        I::FloatDiv(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, [at.left, at.right], |[a, b]| a / b),
        I::FloatProductPlus(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, at.operands(), |[a, b, c]| a * b + c),
        I::FloatProductMinus(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, at.operands(), |[a, b, c]| a * b - c),
        I::FloatPlusProduct(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, at.operands(), |[a, b, c]| c + a * b),
        I::FloatMinusProduct(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, at.operands(), |[a, b, c]| c - a * b),
        // 3.12:35
        I::Sqrt(width, ref at) => compute::<A, F, _>(floats, frame, at.dst, [at.src], |[a]| A::sqrt(a)),
        // 3.12:24
        I::FloatNegate(width, ref at) => frame.set(at.dst, A::negate(F::from_word(frame.get(at.src))).to_word()),
        // 3.12:16
        I::IntToFloat(width, ref at, from) => deliver(frame, at.dst, floats.of_int::<F>(frame.get(at.src), from)),
        I::Float(width, ref at, op) => frame.checked(at, |a, b| floats.apply::<F>(op, a, b))?,
        // 3.12:27
        I::JumpIfFloatEqual(width, ref at) => jump(at, frame, |a, b| floats.equal(F::from_word(a), F::from_word(b))),
        I::JumpIfFloatLess(width, ref at) => jump(at, frame, |a, b| floats.less(F::from_word(a), F::from_word(b))),
        I::JumpIfFloatAtMost(width, ref at) => jump(at, frame, |a, b| floats.at_most(F::from_word(a), F::from_word(b))),
    }
    untyped {
        I::Constant(dst, word) => frame.set(dst, word),
        I::Move(ref at) => frame.set(at.dst, frame.get(at.src)),
        I::BitAnd(ref at) => frame.total(at, |a, b| a & b),
        I::BitOr(ref at) => frame.total(at, |a, b| a | b),
        I::BitXor(ref at) => frame.total(at, |a, b| a ^ b),
        I::AddressOf(dst, ref at) => frame.set(dst, frame.address(at)? as u64),
        I::Copy { to, to_offset, from, from_offset, size } => {
            let from = frame.get(from) as usize + from_offset as usize;
            context.memory.copy_within(from..from + size as usize, frame.get(to) as usize + to_offset as usize);
        },
        I::Reserve(dst, size) => frame.set(dst, context.reserve(size)?),
        I::Jump(target) => Flow::Jump(target),
        I::JumpIfWithin { src, target, least, span } => {
            if frame.get(src).wrapping_sub(least) <= span { Flow::Jump(target) } else { Flow::Next }
        },
        I::JumpIfEqual(ref at) => jump(at, frame, |a, b| a == b),
        I::Call { dst, arguments, entry, resume } => context.call(dst, arguments, entry, resume)?,
        I::Return(src) => context.return_with(frame.get(src))?,
        I::Trap(trap) => Err::<(), _>(trap)?,
        I::Operate => Err::<(), _>(Pause::Service)?,
        I::Service(..) => Err::<(), _>(Pause::Service)?,
    }
}
