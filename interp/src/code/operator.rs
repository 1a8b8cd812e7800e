//! Unary and binary operators that give a number or a string.

use super::generator::{Generator, Target};
use super::instruction::{Binary, Instruction, Reg, Service, Unary, WithProduct};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::typed::{IntTy, NodeId, NodeKind, Ty};

type Make<Operands> = fn(Operands) -> Instruction;

/// Of the instructions for f32 and for f64, the one for `ty`.
pub fn by_width<Operands>(ty: Ty, narrow: Make<Operands>, wide: Make<Operands>) -> Make<Operands> {
    if ty == Ty::F32 { narrow } else { wide }
}

impl Generator<'_> {
    pub fn unary(&mut self, node: NodeId, op: UnaryOp, operand: NodeId, dst: Reg) {
        let (ty, src) = (self.ty(node), self.word(operand));
        let instruction = match (op, ty.as_int()) {
            (UnaryOp::Negate, None) => {
                by_width(ty, Instruction::NegateF32, Instruction::NegateF64)(Unary { dst, src })
            }
            (UnaryOp::Negate, Some(int)) => Instruction::Negate(Unary { dst, src }, int),
            (_, int) => {
                let all_bits = int.map_or(1, |int| int.wrap(u64::MAX));
                Instruction::BitXor(Binary { dst, left: src, right: self.asm.constant(all_bits) })
            }
        };
        self.emit(node, instruction);
    }

    pub fn binary(&mut self, node: NodeId, op: BinaryOp, left: NodeId, right: NodeId, dst: Reg) {
        if op.is_comparison() || op.is_logical() {
            return self.truth_value(node, dst);
        }
        let ty = self.ty(node);
        let fused = match (op, ty.as_int()) {
            (BinaryOp::Add, None) => {
                Some(by_width(ty, Instruction::ProductPlusF32, Instruction::ProductPlusF64))
            }
            (BinaryOp::Sub, None) => {
                Some(by_width(ty, Instruction::ProductMinusF32, Instruction::ProductMinusF64))
            }
            _ => None,
        };
        // Multiplying after `right` is evaluated shows only if both can trap, and floats cannot.
        let is_simple = matches!(self.kind(right), NodeKind::Local(_) | NodeKind::Constant(_));
        let can_fuse = fused.is_some() || op == BinaryOp::Add && is_simple;
        if can_fuse
            && !self.writes(right)
            && let Some(factors) = self.factors(left)
        {
            let operands = WithProduct { dst, factors, term: self.word(right) };
            let instruction =
                fused.map_or_else(|| integer_product_plus(operands, ty), |make| make(operands));
            return self.emit(node, instruction);
        }
        let left = self.lasting_word(left, self.writes(right));
        self.apply(node, op, ty, left, right, dst);
    }

    /// Evaluates the factors of `node`, if it is a product.
    fn factors(&mut self, node: NodeId) -> Option<[Reg; 2]> {
        match *self.kind(node) {
            NodeKind::Binary(BinaryOp::Mul, left, right) if self.ty(node).is_number() => {
                Some(self.pair(left, right).into())
            }
            _ => None,
        }
    }

    /// Computes `left op right` at the type `ty`.
    pub fn apply(
        &mut self,
        node: NodeId,
        op: BinaryOp,
        ty: Ty,
        left: Reg,
        right: NodeId,
        dst: Reg,
    ) {
        if ty == Ty::NEVER {
            return self.evaluate(right, Target::Discard);
        }
        let int = ty.as_int();
        if let (BinaryOp::Add, Some(int), NodeKind::Constant(1)) = (op, int, self.kind(right)) {
            return self
                .emit(node, Instruction::Increment(Unary { dst, src: left }, int.max() as u64));
        }
        if let (BinaryOp::Add | BinaryOp::Sub, Some(int), &NodeKind::Constant(word)) =
            (op, int, self.kind(right))
            && let Ok(addend) =
                i64::try_from(if op == BinaryOp::Add { int.value(word) } else { -int.value(word) })
            && int != IntTy::U64
        {
            return self
                .emit(node, Instruction::AddConstant(Unary { dst, src: left }, int, addend));
        }
        if (op == BinaryOp::Add || op == BinaryOp::Sub && int.is_none())
            && let Some(factors) = self.factors(right)
        {
            let operands = WithProduct { dst, factors, term: left };
            let instruction = match (op, int) {
                (_, Some(_)) => integer_product_plus(operands, ty),
                (BinaryOp::Add, _) => {
                    by_width(ty, Instruction::PlusProductF32, Instruction::PlusProductF64)(operands)
                }
                _ => by_width(ty, Instruction::MinusProductF32, Instruction::MinusProductF64)(
                    operands,
                ),
            };
            return self.emit(node, instruction);
        }
        let operands = Binary { dst, left, right: self.word(right) };
        let instruction = match int {
            Some(int) => integer(op, operands, int),
            None if ty.is_string() => Instruction::Service(operands, Service::Concatenate),
            None => float(op, ty)(operands),
        };
        self.emit(node, instruction);
    }
}

fn integer_product_plus(operands: WithProduct, ty: Ty) -> Instruction {
    match ty.as_int() {
        Some(IntTy::U64) | None => Instruction::ProductPlusU64(operands),
        Some(int) => Instruction::ProductPlus(operands, int),
    }
}

fn integer(op: BinaryOp, operands: Binary, ty: IntTy) -> Instruction {
    match (op, ty) {
        (BinaryOp::Add, IntTy::U64) => Instruction::AddU64(operands),
        (BinaryOp::Sub, IntTy::U64) => Instruction::SubU64(operands),
        (BinaryOp::Mul, IntTy::U64) => Instruction::MulU64(operands),
        (BinaryOp::Div, IntTy::U64) => Instruction::DivU64(operands),
        (BinaryOp::Rem, IntTy::U64) => Instruction::RemU64(operands),
        (BinaryOp::Add, _) => Instruction::Add(operands, ty),
        (BinaryOp::Sub, _) => Instruction::Sub(operands, ty),
        (BinaryOp::Mul, _) => Instruction::Mul(operands, ty),
        (BinaryOp::Div, _) => Instruction::Div(operands, ty),
        (BinaryOp::Rem, _) => Instruction::Rem(operands, ty),
        (BinaryOp::BitAnd, _) => Instruction::BitAnd(operands),
        (BinaryOp::BitOr, _) => Instruction::BitOr(operands),
        (BinaryOp::BitXor, _) => Instruction::BitXor(operands),
        (BinaryOp::ShiftLeft, _) => Instruction::ShiftLeft(operands, ty),
        (BinaryOp::ShiftRight, _) => Instruction::ShiftRight(operands, ty),
        _ => unreachable!("`{op}` gives a bool"),
    }
}

fn float(op: BinaryOp, ty: Ty) -> Make<Binary> {
    match op {
        BinaryOp::Add => by_width(ty, Instruction::AddF32, Instruction::AddF64),
        BinaryOp::Sub => by_width(ty, Instruction::SubF32, Instruction::SubF64),
        BinaryOp::Mul => by_width(ty, Instruction::MulF32, Instruction::MulF64),
        BinaryOp::Div => by_width(ty, Instruction::DivF32, Instruction::DivF64),
        _ => unreachable!("floats have no `{op}`"),
    }
}
