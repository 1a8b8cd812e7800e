//! The instruction set of the evaluator.
//!
//! A frame has up to 65,536 registers of 64 bits, each holding a word as `typed::number` describes.
//! Aggregates lie flat in a separate memory of bytes.

use crate::eval::Trap;
use crate::syntax::ast::BinaryOp;
use crate::typed::{FloatTy, IntTy, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Reg(pub u16);

#[derive(Clone, Copy, Debug)]
pub struct Unary {
    pub dst: Reg,
    pub src: Reg,
}

#[derive(Clone, Copy, Debug)]
pub struct Binary {
    pub dst: Reg,
    pub left: Reg,
    pub right: Reg,
}

/// The operands of an operation on the product `factors[0] * factors[1]` and one more term. The
/// product is rounded, or checked for overflow, by itself: only the dispatch is shared (3.12:21).
#[derive(Clone, Copy, Debug)]
pub struct WithProduct {
    pub dst: Reg,
    pub factors: [Reg; 2],
    pub term: Reg,
}

/// A jump to `target`, taken if the comparison of `left` and `right` comes out as `when`.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub left: Reg,
    pub right: Reg,
    pub when: bool,
    pub target: u32,
}

/// The byte at `base + index * stride + offset`, provided that `index` is in bounds (§8.2).
///
/// The bound is `length` plus the high half of `base`, so one form serves arrays, whose `base` is a
/// bare address, and slices, whose `length` is zero. With no index, `index` repeats `base`.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: Reg,
    pub index: Reg,
    pub length: u32,
    pub stride: u32,
    pub offset: u32,
}

impl Address {
    pub fn at(base: Reg, offset: u32) -> Address {
        Address { base, index: base, length: u32::MAX, stride: 0, offset }
    }

    pub fn is_indexed(self) -> bool {
        self.length != u32::MAX
    }

    pub fn plus(self, bytes: u32) -> Address {
        Address { offset: self.offset + bytes, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Constant(Reg, u64),
    Move(Unary),

    // Integer arithmetic, on every type but `u64` and on `u64`.
    Add(Binary, IntTy),
    Sub(Binary, IntTy),
    Mul(Binary, IntTy),
    Div(Binary, IntTy),
    Rem(Binary, IntTy),
    Negate(Unary, IntTy),
    AddConstant(Unary, IntTy, i64),
    ProductPlus(WithProduct, IntTy),
    AddU64(Binary),
    SubU64(Binary),
    MulU64(Binary),
    DivU64(Binary),
    RemU64(Binary),
    ProductPlusU64(WithProduct),
    /// Adds one, trapping if the operand is this word, the greatest of its type.
    Increment(Unary, u64),
    Wrapping(Binary, IntTy, BinaryOp),
    BitAnd(Binary),
    BitOr(Binary),
    BitXor(Binary),
    ShiftLeft(Binary, IntTy),
    ShiftRight(Binary, IntTy),
    IntCast {
        operands: Unary,
        from: IntTy,
        to: IntTy,
    },
    BitCast(Unary, IntTy),

    // Float arithmetic. The order of operands is kept, because it decides which NaN survives.
    AddF32(Binary),
    AddF64(Binary),
    SubF32(Binary),
    SubF64(Binary),
    MulF32(Binary),
    MulF64(Binary),
    DivF32(Binary),
    DivF64(Binary),
    ProductPlusF32(WithProduct),
    ProductPlusF64(WithProduct),
    ProductMinusF32(WithProduct),
    ProductMinusF64(WithProduct),
    PlusProductF32(WithProduct),
    PlusProductF64(WithProduct),
    MinusProductF32(WithProduct),
    MinusProductF64(WithProduct),
    NegateF32(Unary),
    NegateF64(Unary),
    SqrtF32(Unary),
    SqrtF64(Unary),
    IntToF32(Unary, IntTy),
    IntToF64(Unary, IntTy),
    Float(Binary, FloatTy, FloatOp),

    // Memory.
    Load64(Reg, Address),
    LoadU32(Reg, Address),
    LoadI32(Reg, Address),
    LoadNarrow(Reg, Address, IntTy),
    Store64(Reg, Address),
    Store32(Reg, Address),
    StoreNarrow(Reg, Address, IntTy),
    AddressOf(Reg, Address),
    Copy {
        to: Reg,
        to_offset: u32,
        from: Reg,
        from_offset: u32,
        size: u32,
    },
    /// Takes this many bytes for the frame's aggregates, until it returns.
    Reserve(Reg, u32),

    // Control.
    Jump(u32),
    /// Jumps if `src - least`, wrapping, is at most `span`: any comparison with a constant.
    JumpIfWithin {
        src: Reg,
        target: u32,
        least: u64,
        span: u64,
    },
    JumpIfEqual(Branch),
    JumpIfLess(Branch),
    JumpIfLessU64(Branch),
    JumpIfEqualF32(Branch),
    JumpIfEqualF64(Branch),
    JumpIfLessF32(Branch),
    JumpIfLessF64(Branch),
    JumpIfAtMostF32(Branch),
    JumpIfAtMostF64(Branch),
    /// An `Increment` of `counter`, and a jump if it is then below `limit`.
    Count {
        counter: Reg,
        limit: Reg,
        signed: bool,
        target: u32,
        greatest: u64,
    },
    /// The callee's registers start at the caller's `arguments`.
    Call {
        dst: Reg,
        arguments: Reg,
        entry: u32,
    },
    Return(Reg),
    Trap(Trap),
    Service(Binary, Service),
}

/// The float operations that are too rare in inner loops to have an instruction for each width.
#[derive(Clone, Copy, Debug)]
pub enum FloatOp {
    Floor,
    Ceil,
    Trunc,
    Round,
    TotalCmp,
    Remainder,
    /// To the other width.
    Cast,
    ToInt(IntTy),
}

/// An operation that needs more than the registers and the memory.
#[derive(Clone, Copy, Debug)]
pub enum Service {
    Print {
        ty: Ty,
        newline: bool,
    },
    ToString(Ty),
    Concatenate,
    StringLength,
    /// Compares two strings, or the aggregates at two addresses.
    Equal(Ty),
    /// Repeats the first element of the array at `left` over the rest of it.
    Fill(Ty),
    /// Traps with the message `left`.
    Panic,
    Exit,
}

impl Instruction {
    /// Where it may jump within its function.
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump(target) | Self::JumpIfWithin { target, .. } | Self::Count { target, .. } => {
                Some(target)
            }
            Self::JumpIfEqual(branch)
            | Self::JumpIfLess(branch)
            | Self::JumpIfLessU64(branch)
            | Self::JumpIfEqualF32(branch)
            | Self::JumpIfEqualF64(branch)
            | Self::JumpIfLessF32(branch)
            | Self::JumpIfLessF64(branch)
            | Self::JumpIfAtMostF32(branch)
            | Self::JumpIfAtMostF64(branch) => Some(&mut branch.target),
            _ => None,
        }
    }
}
