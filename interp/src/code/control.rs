//! `if`, `match`, loops and the expressions that leave them.

use super::assembler::Label;
use super::generator::{Generator, LoopLabels, Target};
use super::instruction::{Address, Branch, Instruction};
use super::place::Place;
use crate::typed::{Arm, IntTy, LocalId, NodeId, NodeKind, Pattern, Ty, TyKind};

/// A `while` condition of at most this many nodes is compiled twice, to save a jump an iteration.
const REPEATED_CONDITION_NODES: usize = 16;

impl Generator<'_> {
    /// Evaluates one of several alternatives, and goes to `end` unless it has left already.
    fn alternative(&mut self, body: NodeId, target: Target, end: Label) {
        self.evaluate(body, target);
        if !matches!(target, Target::Return) && self.ty(body) != Ty::NEVER {
            self.asm.jump(end);
        }
    }

    pub fn if_chain(
        &mut self,
        branches: &[(NodeId, NodeId)],
        otherwise: Option<NodeId>,
        target: Target,
    ) {
        let end = self.asm.label();
        for (index, &(condition, body)) in branches.iter().enumerate() {
            let is_last = otherwise.is_none() && index + 1 == branches.len();
            let next = if is_last { end } else { self.asm.label() };
            self.jump_if(condition, false, next);
            if is_last {
                self.evaluate(body, target);
            } else {
                self.alternative(body, target, end);
                self.asm.bind(next);
            }
        }
        otherwise.into_iter().for_each(|otherwise| self.evaluate(otherwise, target));
        self.asm.bind(end);
        if otherwise.is_none() {
            self.evaluate_or_unit(None, target);
        }
    }

    pub fn match_arms(&mut self, scrutinee: NodeId, arms: &[Arm], target: Target) {
        let (place, ty) = (self.lasting(scrutinee, false), self.ty(scrutinee));
        let end = self.asm.label();
        for arm in arms {
            let next = self.asm.label();
            self.scoped(|this| {
                this.pattern(&arm.pattern, place, ty, next);
                this.alternative(arm.body, target, end);
            });
            self.asm.bind(next);
        }
        self.asm.bind(end);
    }

    /// Binds the variables of `pattern` to parts of the value at `place`, or jumps to `mismatch`.
    fn pattern(&mut self, pattern: &Pattern, place: Place, ty: Ty, mismatch: Label) {
        match (pattern, place, self.types.kind(ty)) {
            (Pattern::Any(None), ..) => {}
            (Pattern::Any(Some(local)), ..) => {
                let variable = self.declare(*local);
                self.transfer(place, variable, ty);
            }
            (Pattern::Value(value), Place::Register(src), _) => {
                self.jump_if_word(src, *value as u64, false, mismatch)
            }
            (
                Pattern::Variant(variant, payload),
                Place::Memory(address),
                TyKind::Enum { tag, .. },
            ) => {
                let found = self.asm.register();
                self.transfer(place, Place::Register(found), Ty::int(*tag));
                self.jump_if_word(found, *variant as u64, false, mismatch);
                for (pattern, field) in payload.iter().zip(self.types.fields(ty, *variant)) {
                    let part = Place::Memory(address.plus(field.offset));
                    crate::limits::with_stack(|| self.pattern(pattern, part, field.ty, mismatch));
                }
            }
            _ => unreachable!("a pattern has its scrutinee's type"),
        }
    }

    /// Compiles a loop. The outermost one loads the constants of all before it starts.
    pub fn hoisting(&mut self, compile: impl FnOnce(&mut Self)) {
        if self.asm.in_loop() {
            return compile(self);
        }
        self.asm.open_pool();
        compile(self);
        self.asm.close_pool();
    }

    /// Compiles a loop's body, which a `continue` leaves for the code that follows.
    fn iteration(&mut self, body: NodeId, exit: Label) {
        let outer = self.scope.innermost_loop.replace(LoopLabels { exit, next: None });
        self.evaluate(body, Target::Discard);
        let inner = std::mem::replace(&mut self.scope.innermost_loop, outer);
        inner.and_then(|labels| labels.next).into_iter().for_each(|next| self.asm.bind(next));
    }

    pub fn repeat_while(&mut self, condition: Option<NodeId>, body: NodeId) {
        let (top, exit) = (self.asm.label(), self.asm.label());
        let repeated = condition.filter(|&condition| {
            self.scope.body.subtree(condition).len() <= REPEATED_CONDITION_NODES
        });
        if let Some(condition) = repeated {
            self.jump_if(condition, false, exit);
            self.asm.bind(top);
            self.iteration(body, exit);
            self.jump_if(condition, true, top);
        } else {
            self.asm.bind(top);
            condition.into_iter().for_each(|condition| self.jump_if(condition, false, exit));
            self.iteration(body, exit);
            self.asm.jump(top);
        }
        self.asm.bind(exit);
    }

    pub fn for_each(&mut self, local: LocalId, array: NodeId, body: NodeId) {
        let (element, length) =
            self.types.elements(self.ty(array)).expect("`for` reads an array or a slice");
        // The array is evaluated once, so the loop does not see what its body assigns (4.8:3).
        let may_change = self
            .scope
            .body
            .root_variable(array)
            .is_some_and(|root| self.written_by(body).contains(&root));
        let start = match self.lasting(array, may_change) {
            Place::Memory(address) => address,
            Place::Register(slice) => Address::at(slice, 0),
        };
        let (index, limit) = (self.asm.register(), self.asm.register());
        self.length(self.ty(array), start.base, limit);
        self.asm.emit(Instruction::Constant(index, 0));
        let (top, exit) = (self.asm.label(), self.asm.label());
        self.jump_if_word(limit, 0, true, exit);
        self.asm.bind(top);
        let current = start.indexed(index, length, self.types.size(element));
        let variable = self.declare(local);
        self.transfer(Place::Memory(current), variable, element);
        self.iteration(body, exit);
        self.asm.emit(Instruction::Count(
            IntTy::U64,
            Branch { left: index, right: limit, when: true, target: top.0 },
        ));
        self.asm.bind(exit);
    }

    /// `break` or `continue`.
    pub fn leave_iteration(&mut self, node: NodeId) {
        let is_break = matches!(self.kind(node), NodeKind::Break);
        let labels = self.scope.innermost_loop.as_mut().expect("the checker has found a loop");
        let label = if is_break {
            labels.exit
        } else {
            *labels.next.get_or_insert_with(|| self.asm.label())
        };
        self.asm.jump(label);
    }

    /// `return`, or the end of a function.
    pub fn leave_with(&mut self, value: Option<NodeId>) {
        self.evaluate_or_unit(value, self.scope.result);
        match (self.scope.end, self.scope.result) {
            (_, Target::Return) => {}
            (Some(end), _) => self.asm.jump(end),
            (None, _) => self.evaluate_or_unit(None, Target::Return),
        }
    }
}
