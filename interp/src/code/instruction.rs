//! The instruction set of the evaluator.
//!
//! A frame has up to 65,536 registers of 64 bits, each holding a word as `typed::number` describes.
//! Aggregates lie flat in a separate memory of bytes.

use crate::eval::Trap;
use crate::syntax::ast::BinaryOp;
use crate::typed::{FloatTy, Helper, IntTy, Origin, Recipe, Ty};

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

impl WithProduct {
    #[inline(always)]
    pub fn operands(&self) -> [Reg; 3] {
        [self.factors[0], self.factors[1], self.term]
    }
}

/// A jump to `target`, taken if the comparison of `left` and `right` comes out as `when`.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub left: Reg,
    pub right: Reg,
    pub when: bool,
    pub target: u32,
}

/// How many indices an address has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rank {
    Direct,
    Vector,
    Matrix,
}

/// The byte at `base + offset`, plus each index times its stride, provided that each index is below
/// its length (§8.2).
///
/// The high half of `base` is added to the first length. So one form serves arrays, whose `base` is a
/// bare address, and slices, whose length here is zero.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: Reg,
    pub offset: u32,
    pub rank: Rank,
    pub indices: [Reg; 2],
    pub lengths: [u32; 2],
    pub strides: [u32; 2],
}

impl Address {
    pub fn at(base: Reg, offset: u32) -> Address {
        Address {
            base,
            offset,
            rank: Rank::Direct,
            indices: [base; 2],
            lengths: [0; 2],
            strides: [0; 2],
        }
    }

    pub fn is_indexed(self) -> bool {
        self.rank != Rank::Direct
    }

    /// The address of an element of the array here, which has at most one index so far. A slice has no `length`.
    pub fn indexed(mut self, index: Reg, length: Option<u64>, stride: u32) -> Address {
        let next = self.rank as usize;
        (self.indices[next], self.lengths[next], self.strides[next]) =
            (index, length.unwrap_or(0) as u32, stride);
        Address { rank: [Rank::Vector, Rank::Matrix][next], ..self }
    }

    pub fn plus(self, bytes: u32) -> Address {
        Address { offset: self.offset + bytes, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Constant(Reg, u64),
    Move(Unary),

    // Integers.
    Add(IntTy, Binary),
    Sub(IntTy, Binary),
    Mul(IntTy, Binary),
    Div(IntTy, Binary),
    Rem(IntTy, Binary),
    Negate(IntTy, Unary),
    AddConstant(IntTy, Unary, u64),
    SubConstant(IntTy, Unary, u64),
    ProductPlus(IntTy, WithProduct),
    Wrapping(IntTy, Binary, BinaryOp),
    BitAnd(Binary),
    BitOr(Binary),
    BitXor(Binary),
    ShiftLeft(IntTy, Binary),
    ShiftRight(IntTy, Binary),
    /// To the first type from the second.
    IntCast(IntTy, Unary, IntTy),
    BitCast(IntTy, Unary),

    // Floats. The order of operands is kept, because it decides which NaN survives.
    FloatAdd(FloatTy, Binary),
    FloatSub(FloatTy, Binary),
    FloatMul(FloatTy, Binary),
    FloatDiv(FloatTy, Binary),
    FloatProductPlus(FloatTy, WithProduct),
    FloatProductMinus(FloatTy, WithProduct),
    FloatPlusProduct(FloatTy, WithProduct),
    FloatMinusProduct(FloatTy, WithProduct),
    FloatNegate(FloatTy, Unary),
    Sqrt(FloatTy, Unary),
    IntToFloat(FloatTy, Unary, IntTy),
    Float(FloatTy, Binary, FloatOp),
    /// Does what the [`Site`] in its note says.
    Operate,

    // Memory, which holds each scalar as an integer type.
    Load(IntTy, Reg, Address),
    Store(IntTy, Reg, Address),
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
    JumpIfLess(IntTy, Branch),
    /// Adds one to the left operand, then jumps if it is less than the right.
    Count(IntTy, Branch),
    JumpIfFloatEqual(FloatTy, Branch),
    JumpIfFloatLess(FloatTy, Branch),
    JumpIfFloatAtMost(FloatTy, Branch),
    /// The callee's registers start at the caller's `arguments`. `resume` is the next instruction.
    Call {
        dst: Reg,
        arguments: Reg,
        entry: u32,
        resume: u32,
    },
    Return(Reg),
    Trap(Trap),
    Service(Binary, Service),
}

/// The float operations that are too rare in inner loops to have an instruction each.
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
    /// Gives a `bool`, for code in which a comparison is not a jump.
    Compare(BinaryOp),
}

/// A float operation as a call of the catalogue.
pub struct Site {
    pub recipe: Recipe,
    /// The register that holds the word of each operand.
    pub operands: Vec<(Reg, Ty)>,
    /// Receives the result, or holds its address if that is an aggregate.
    pub dst: Reg,
    pub result: Ty,
    /// Whether the result is the operation's flags (20.4:5).
    pub gives_flags: bool,
}

/// What an instruction has no room for.
pub enum Note {
    Operation(Site),
    /// Of a constant float.
    Origin(Origin),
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
    Equal {
        ty: Ty,
        is_negated: bool,
    },
    /// Repeats the first element of the array at `left` over the rest of it.
    Fill(Ty),
    /// Traps with the message `left`.
    Panic,
    Exit,
    Helper(Helper),
}

impl Instruction {
    /// Where it may jump within its function.
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump(target) | Self::JumpIfWithin { target, .. } => Some(target),
            Self::JumpIfEqual(branch)
            | Self::JumpIfLess(_, branch)
            | Self::Count(_, branch)
            | Self::JumpIfFloatEqual(_, branch)
            | Self::JumpIfFloatLess(_, branch)
            | Self::JumpIfFloatAtMost(_, branch) => Some(&mut branch.target),
            _ => None,
        }
    }
}
