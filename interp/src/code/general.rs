//! Float operations in their general form: as calls of the catalogue, found now and not at run time.
//!
//! An operation that f32 and f64 have an instruction for takes this form only in code that may be
//! traced, or run in another behaviour. It then has both, and each run chooses.

use super::generator::{Generator, Target};
use super::instruction::{Address, Binary, FloatOp, Instruction, Note, Reg, Site, Unary};
use super::operator::floating;
use crate::typed::{BinaryOp, Builtin, IntTy, NodeId, Operation, Recipe, Ty};

const APPLIES: &str = "the checker has found the call";

impl Generator<'_> {
    /// Whether operations on a float of this type take the general form.
    pub fn is_general(&self, ty: Ty) -> bool {
        ty.is_float() && (self.input.traceable || ty.as_float().is_none())
    }

    /// Compiles `node` if it takes the general form, and says whether it does.
    pub fn try_general(&mut self, node: NodeId, dst: Reg) -> bool {
        let Some((operation, operands)) = Operation::at(self.scope.body, node) else {
            return false;
        };
        let is_general = operation == Operation::Catalogued
            || [operands[0], node].into_iter().any(|part| self.is_general(self.ty(part)));
        if is_general {
            let site = self.site(node, operation, &operands, dst);
            self.operate(node, site);
        }
        is_general
    }

    /// `@flags(operand)` (20.4:5).
    pub fn flags_of(&mut self, node: NodeId, operand: NodeId, dst: Reg) {
        let Some((operation, operands)) = Operation::at(self.scope.body, operand) else {
            return self.evaluate(operand, Target::Discard);
        };
        let site = self.site(operand, operation, &operands, dst);
        self.operate(operand, Site { result: self.ty(node), gives_flags: true, ..site });
    }

    /// Evaluates the operands of `node`, from left to right (§4.0).
    fn site(&mut self, node: NodeId, operation: Operation, operands: &[NodeId], dst: Reg) -> Site {
        let recipe =
            Recipe::at(self.scope.body, node, (operation, operands), self.types).expect(APPLIES);
        let evaluate = |(index, &operand): (usize, &NodeId)| {
            let then_writes = operands[index + 1..].iter().any(|&later| self.writes(later));
            (self.lasting_word(operand, then_writes), self.ty(operand))
        };
        let operands = operands.iter().enumerate().map(evaluate).collect();
        Site { recipe, operands, dst, result: self.ty(node), gives_flags: false }
    }

    /// An operator on two floats of type `ty`, which have been evaluated.
    pub fn general_operator(&mut self, node: NodeId, op: BinaryOp, ty: Ty, at: Binary) {
        let result = if op.is_comparison() { Ty::BOOL } else { ty };
        let recipe = Recipe::new(Operation::Binary(op), ty, result, self.types).expect(APPLIES);
        let operands = vec![(at.left, ty), (at.right, ty)];
        self.operate(node, Site { recipe, operands, dst: at.dst, result, gives_flags: false });
    }

    fn operate(&mut self, node: NodeId, site: Site) {
        let ((left, from), (right, _)) = (site.operands[0], site.operands[site.operands.len() - 1]);
        let at = Binary { dst: site.dst, left, right };
        let is_rue = [from, site.result].iter().all(|ty| !self.types.is_preview_format(*ty));
        match (&site.recipe.operation, from.as_float()) {
            _ if site.gives_flags || !is_rue => self.emit(node, Instruction::Operate),
            (Operation::Negate, Some(ty)) => {
                self.emit(node, Instruction::FloatNegate(ty, Unary { dst: at.dst, src: left }));
            }
            (&Operation::Binary(op), Some(ty)) if op.is_comparison() => {
                self.emit(node, Instruction::Float(ty, at, FloatOp::Compare(op)));
            }
            (&Operation::Binary(op), Some(ty)) => self.emit(node, floating(op, ty, at)),
            (&Operation::Builtin(builtin), _) => self.operation(node, builtin, from, at),
            _ => self.emit(node, Instruction::Operate),
        }
        self.asm.annotate(Note::Operation(site));
    }

    /// `@to_bits` and `@from_bits` (§20.5). Each drops what lies beyond the width of the format.
    pub fn reinterpret(&mut self, node: NodeId, builtin: Builtin, from: Ty, at: Unary) {
        let ty = if builtin == Builtin::ToBits { from } else { self.ty(node) };
        let width = self.types.format(ty).expect("the checker has seen a format").width();
        let mask = |this: &mut Self, dst, left, bits: u32| {
            let right = this.asm.constant(u64::MAX >> 64_u32.saturating_sub(bits));
            this.emit(node, Instruction::BitAnd(Binary { dst, left, right }));
        };
        if !self.types.is_aggregate(ty) {
            return mask(self, at.dst, at.src, width);
        }
        let limb = self.asm.register();
        for offset in (0..self.types.size(ty)).step_by(8) {
            self.emit(node, Instruction::Load(IntTy::U64, limb, Address::at(at.src, offset)));
            mask(self, limb, limb, width - 8 * offset);
            self.emit(node, Instruction::Store(IntTy::U64, limb, Address::at(at.dst, offset)));
        }
    }
}
