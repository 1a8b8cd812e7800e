//! Conditions, which are compiled as jumps.

use super::assembler::Label;
use super::generator::Generator;
use super::instruction::{Binary, Branch, Instruction, Reg, Service, Unary};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::typed::{IntTy, NodeId, NodeKind, Ty};

impl Generator<'_> {
    /// Puts 1 in `dst` if `condition` holds, else 0.
    pub fn truth_value(&mut self, condition: NodeId, dst: Reg) {
        let (holds, end) = (self.asm.label(), self.asm.label());
        self.jump_if(condition, true, holds);
        self.asm.emit(Instruction::Constant(dst, 0));
        self.asm.jump(end);
        self.asm.bind(holds);
        self.asm.emit(Instruction::Constant(dst, 1));
        self.asm.bind(end);
    }

    /// Jumps to `label` if `condition` comes out as `when`.
    pub fn jump_if(&mut self, condition: NodeId, when: bool, label: Label) {
        self.scoped(|this| match *this.kind(condition) {
            NodeKind::Constant(word) if (word != 0) == when => this.asm.jump(label),
            NodeKind::Constant(_) => {}
            NodeKind::Unary(UnaryOp::Not, operand) => this.jump_if(operand, !when, label),
            NodeKind::Binary(op, left, right) if op.is_logical() => {
                // The value of `left` that settles the whole (§4.4).
                let decisive = op == BinaryOp::Or;
                let past = (decisive != when).then(|| this.asm.label());
                this.jump_if(left, decisive, past.unwrap_or(label));
                this.jump_if(right, when, label);
                past.into_iter().for_each(|past| this.asm.bind(past));
            }
            NodeKind::Binary(op, left, right) if op.is_comparison() => {
                this.compare(condition, op, [left, right], when, label)
            }
            _ => {
                let src = this.word(condition);
                this.jump_if_word(src, 1, when, label);
            }
        });
    }

    /// Jumps to `label` if whether `src` holds `word` comes out as `when`.
    pub fn jump_if_word(&mut self, src: Reg, word: u64, when: bool, label: Label) {
        self.jump_if_within(src, word, 0, when, label);
    }

    fn jump_if_within(&mut self, src: Reg, least: u64, span: u64, when: bool, label: Label) {
        // What lies outside one wrapping range lies inside another.
        let (least, span) = match (when, (!span).checked_sub(1)) {
            (true, _) => (least, span),
            (false, Some(rest)) => (least.wrapping_add(span).wrapping_add(1), rest),
            (false, None) => return,
        };
        self.asm.emit(Instruction::JumpIfWithin { src, target: label.0, least, span });
    }

    /// Jumps to `label` if `left op right` comes out as `when`.
    pub fn compare(
        &mut self,
        node: NodeId,
        op: BinaryOp,
        [left, right]: [NodeId; 2],
        when: bool,
        label: Label,
    ) {
        let ty = if self.ty(right) == Ty::NEVER { Ty::NEVER } else { self.ty(left) };
        if self.is_general(ty) {
            let ((left, right), dst) = (self.pair(left, right), self.asm.register());
            self.general_operator(node, op, ty, Binary { dst, left, right });
            return self.jump_if_word(dst, 1, when, label);
        }
        let is_negated = op == BinaryOp::NotEqual;
        let (op, when) = if is_negated { (BinaryOp::Equal, !when) } else { (op, when) };
        if let (Some(int), &NodeKind::Constant(word)) = (ty.as_int(), self.kind(right)) {
            let src = self.word(left);
            return self.compare_with_constant(op, int, src, word, when, label);
        }
        let (left, right) = self.pair(left, right);
        let (op, left, right) = match op {
            BinaryOp::Greater => (BinaryOp::Less, right, left),
            BinaryOp::GreaterEqual => (BinaryOp::LessEqual, right, left),
            _ => (op, left, right),
        };
        let branch = Branch { left, right, when, target: label.0 };
        match (op, ty.as_int(), ty.as_float()) {
            // No float comparison is the negation of another (3.12:27).
            (BinaryOp::Less, _, Some(float)) => {
                self.asm.emit(Instruction::JumpIfFloatLess(float, branch))
            }
            (BinaryOp::LessEqual, _, Some(float)) => {
                self.asm.emit(Instruction::JumpIfFloatAtMost(float, branch))
            }
            (_, _, Some(float)) => self.asm.emit(Instruction::JumpIfFloatEqual(float, branch)),
            (BinaryOp::Less, Some(int), _) => self.jump_if_less(int, branch),
            (BinaryOp::LessEqual, Some(int), _) => {
                self.jump_if_less(int, Branch { left: right, right: left, when: !when, ..branch });
            }
            _ if self.types.is_aggregate(ty) || ty.is_string() || self.types.size(ty) == 0 => {
                let dst = self.asm.register();
                self.blame(node);
                self.asm.emit(Instruction::Service(
                    Binary { dst, left, right },
                    Service::Equal { ty, is_negated },
                ));
                self.jump_if_word(dst, 1, when, label);
            }
            _ => self.asm.emit(Instruction::JumpIfEqual(branch)),
        }
    }

    fn compare_with_constant(
        &mut self,
        op: BinaryOp,
        ty: IntTy,
        src: Reg,
        word: u64,
        when: bool,
        label: Label,
    ) {
        let up_to = |word: u64| word.wrapping_sub(ty.min() as u64);
        let from = |word: u64| (ty.max() as u64).wrapping_sub(word);
        match op {
            BinaryOp::Less if when && self.asm.in_loop() => {
                let right = self.asm.constant(word);
                self.jump_if_less(ty, Branch { left: src, right, when, target: label.0 });
            }
            BinaryOp::Less => self.jump_if_within(src, word, from(word), !when, label),
            BinaryOp::GreaterEqual => self.jump_if_within(src, word, from(word), when, label),
            BinaryOp::Greater => {
                self.jump_if_within(src, ty.min() as u64, up_to(word), !when, label)
            }
            BinaryOp::LessEqual => {
                self.jump_if_within(src, ty.min() as u64, up_to(word), when, label)
            }
            _ => self.jump_if_word(src, word, when, label),
        }
    }

    /// Emits the comparison, merged with an `i += 1` just before it.
    pub fn jump_if_less(&mut self, ty: IntTy, branch: Branch) {
        let counts = |last| match last {
            Instruction::AddConstant(_, Unary { dst, src }, 1) => {
                branch.when && dst == branch.left && src == branch.left
            }
            _ => false,
        };
        let make = if self.asm.take_last_if(counts) {
            Instruction::Count
        } else {
            Instruction::JumpIfLess
        };
        self.asm.emit(make(ty, branch));
    }
}
