//! Unary and binary operators that give a number or a string.

use super::generator::{Generator, Target};
use super::instruction::{Binary, Instruction, Reg, Service, Unary, WithProduct};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::typed::{FloatTy, IntTy, NodeId, NodeKind, Ty};

impl Generator<'_> {
    pub fn unary(&mut self, node: NodeId, op: UnaryOp, operand: NodeId, dst: Reg) {
        let (ty, src) = (self.ty(node), self.word(operand));
        let instruction = match (op, ty.as_int(), ty.as_float()) {
            (_, _, Some(float)) => Instruction::FloatNegate(float, Unary { dst, src }),
            (UnaryOp::Negate, Some(int), _) => Instruction::Negate(int, Unary { dst, src }),
            (_, int, _) => {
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
        // Multiplying after `right` is evaluated shows only if both can trap, and floats cannot.
        let may_wait = ty.as_float().is_some()
            || matches!(self.kind(right), NodeKind::Local(_) | NodeKind::Constant(_));
        if may_wait
            && !self.writes(right)
            && let Some(factors) = self.factors(op, left)
        {
            let operands = WithProduct { dst, factors, term: self.word(right) };
            return self.emit(node, with_product(op, ty, operands, true));
        }
        let left = self.lasting_word(left, self.writes(right));
        self.apply(node, op, ty, left, right, dst);
    }

    /// Evaluates the factors of `node`, if it is a product that one instruction can combine by `op`.
    fn factors(&mut self, op: BinaryOp, node: NodeId) -> Option<[Reg; 2]> {
        let ty = self.ty(node);
        let combines = !self.is_general(ty)
            && (op == BinaryOp::Add && ty.is_number() || op == BinaryOp::Sub && ty.is_float());
        match *self.kind(node) {
            NodeKind::Binary(BinaryOp::Mul, left, right) if combines => {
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
        let instruction = match (op, ty.as_int(), self.kind(right)) {
            _ if ty == Ty::NEVER || self.ty(right) == Ty::NEVER => {
                return self.evaluate(right, Target::Discard);
            }
            _ if self.is_general(ty) => {
                let right = self.word(right);
                return self.general_operator(node, op, ty, Binary { dst, left, right });
            }
            (BinaryOp::Add, Some(int), &NodeKind::Constant(word)) => {
                Instruction::AddConstant(int, Unary { dst, src: left }, word)
            }
            (BinaryOp::Sub, Some(int), &NodeKind::Constant(word)) => {
                Instruction::SubConstant(int, Unary { dst, src: left }, word)
            }
            _ => match self.factors(op, right) {
                Some(factors) => {
                    with_product(op, ty, WithProduct { dst, factors, term: left }, false)
                }
                None => plain(op, ty, Binary { dst, left, right: self.word(right) }),
            },
        };
        self.emit(node, instruction);
    }
}

fn with_product(op: BinaryOp, ty: Ty, operands: WithProduct, product_first: bool) -> Instruction {
    let Some(float) = ty.as_float() else {
        return Instruction::ProductPlus(ty.as_int().expect("a product is a number"), operands);
    };
    match (op, product_first) {
        (BinaryOp::Add, true) => Instruction::FloatProductPlus(float, operands),
        (BinaryOp::Add, false) => Instruction::FloatPlusProduct(float, operands),
        (_, true) => Instruction::FloatProductMinus(float, operands),
        (_, false) => Instruction::FloatMinusProduct(float, operands),
    }
}

fn plain(op: BinaryOp, ty: Ty, operands: Binary) -> Instruction {
    match (ty.as_int(), ty.as_float()) {
        (Some(int), _) => integer(op, int, operands),
        (_, Some(float)) => floating(op, float, operands),
        _ => Instruction::Service(operands, Service::Concatenate),
    }
}

fn integer(op: BinaryOp, ty: IntTy, operands: Binary) -> Instruction {
    match op {
        BinaryOp::Add => Instruction::Add(ty, operands),
        BinaryOp::Sub => Instruction::Sub(ty, operands),
        BinaryOp::Mul => Instruction::Mul(ty, operands),
        BinaryOp::Div => Instruction::Div(ty, operands),
        BinaryOp::Rem => Instruction::Rem(ty, operands),
        BinaryOp::BitAnd => Instruction::BitAnd(operands),
        BinaryOp::BitOr => Instruction::BitOr(operands),
        BinaryOp::BitXor => Instruction::BitXor(operands),
        BinaryOp::ShiftLeft => Instruction::ShiftLeft(ty, operands),
        BinaryOp::ShiftRight => Instruction::ShiftRight(ty, operands),
        _ => unreachable!("`{op}` gives a bool"),
    }
}

pub fn floating(op: BinaryOp, ty: FloatTy, operands: Binary) -> Instruction {
    match op {
        BinaryOp::Add => Instruction::FloatAdd(ty, operands),
        BinaryOp::Sub => Instruction::FloatSub(ty, operands),
        BinaryOp::Mul => Instruction::FloatMul(ty, operands),
        BinaryOp::Div => Instruction::FloatDiv(ty, operands),
        _ => unreachable!("floats have no `{op}`"),
    }
}
