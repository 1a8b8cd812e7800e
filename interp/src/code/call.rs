//! Calls, and the parameters that receive them.
//!
//! A scalar is passed in a register and an aggregate by its address, with no copy unless the call
//! itself could change it. An `inout` argument is passed by its address. Nothing else can see that
//! variable during the call (§6.1), so one that lives in a register is copied out and back. An
//! `inout` slice is a word like any other slice (20.6:1).

use rustc_hash::FxHashSet;

use super::generator::{Generator, Scope, Target};
use super::instruction::{Address, Instruction, Reg};
use super::place::Place;
use crate::syntax::ast::Mode;
use crate::typed::{InstanceId, LocalId, NodeId, NodeKind, Ty, TyKind};

/// A callee is compiled in line if it has at most this many nodes, with those of all that it calls.
const INLINE_NODES: usize = 100;

impl Generator<'_> {
    pub fn receive_parameters(&mut self) {
        let first = u16::from(matches!(self.scope.result, Target::Memory(_)));
        for (index, parameter) in
            self.scope.body.locals[..self.scope.body.parameter_count].iter().enumerate()
        {
            let register = Reg(first.wrapping_add(index as u16));
            let place = if self.is_by_address(parameter.mode, parameter.ty) {
                Place::Memory(Address::at(register, 0))
            } else {
                Place::Register(register)
            };
            self.bind_parameter(LocalId(index as u32), place);
        }
    }

    fn is_by_address(&self, mode: Mode, ty: Ty) -> bool {
        let is_slice = matches!(self.types.kind(ty), TyKind::Slice(_));
        self.types.is_aggregate(ty) || mode == Mode::Inout && !is_slice
    }

    fn bind_parameter(&mut self, local: LocalId, argument: Place) {
        if self.scope.body[local].mode == Mode::Mutable {
            let own = self.declare(local);
            self.transfer(argument, own, self.scope.body[local].ty);
        } else {
            self.scope.places.insert(local, argument);
        }
    }

    /// Takes the nodes of `callee` and its callees out of `budget`, or fails. Recursion always fails.
    fn spend(&self, callee: InstanceId, budget: usize) -> Option<usize> {
        let nodes = &self.input.body(callee).nodes;
        nodes.iter().try_fold(budget.checked_sub(nodes.len())?, |budget, node| match node.kind {
            NodeKind::Call(inner, _) => self.spend(inner, budget),
            _ => Some(budget),
        })
    }

    /// The variables that evaluating `root` may assign.
    pub fn written_by(&self, root: NodeId) -> FxHashSet<LocalId> {
        let body = self.scope.body;
        let mut written = FxHashSet::default();
        for node in body.nodes[body.subtree(root)].iter().filter(|node| node.writes) {
            match &node.kind {
                NodeKind::Assign(place, ..) => written.extend(body.root_variable(*place)),
                NodeKind::Call(_, arguments) => {
                    let lent = arguments.iter().filter(|argument| argument.0 == Mode::Inout);
                    written.extend(lent.filter_map(|argument| body.lent_variable(argument.1)));
                }
                _ => {}
            }
        }
        written
    }

    /// Evaluates one argument: the place itself for `inout`, else a value that outlasts the call.
    fn argument(&mut self, (mode, node): (Mode, NodeId), written: &FxHashSet<LocalId>) -> Place {
        if mode != Mode::Inout {
            let may_change =
                self.scope.body.root_variable(node).is_some_and(|root| written.contains(&root));
            return self.lasting(node, may_change);
        }
        match self.place(node) {
            Place::Memory(address) => Place::Memory(self.pin(address)),
            register => register,
        }
    }

    pub fn call(
        &mut self,
        node: NodeId,
        callee: InstanceId,
        arguments: &[(Mode, NodeId)],
        target: Target,
    ) {
        // An argument that never arrives has no place that the callee could use.
        if arguments.iter().any(|argument| self.ty(argument.1) == Ty::NEVER) {
            return arguments
                .iter()
                .for_each(|argument| self.evaluate(argument.1, Target::Discard));
        }
        let written = if self.writes(node) { self.written_by(node) } else { FxHashSet::default() };
        if self.spend(callee, INLINE_NODES).is_some() {
            let places: Vec<Place> =
                arguments.iter().map(|&argument| self.argument(argument, &written)).collect();
            return self.inline(node, callee, &places, target);
        }
        let ty = self.ty(node);
        let result = self.types.is_aggregate(ty).then(|| self.memory_for(target, ty));
        let dst = self.asm.register();
        let first = self.asm.registers(usize::from(result.is_some()) + arguments.len());
        let mut slots = (0..).map(|index| Reg(first.0.wrapping_add(index as u16)));
        if let Some(address) = result {
            self.asm.emit(Instruction::AddressOf(slots.next().expect("endless"), address));
        }
        let mut copied_out = Vec::new();
        for (&(mode, argument), slot) in arguments.iter().zip(slots) {
            if !self.is_by_address(mode, self.ty(argument)) {
                self.evaluate(argument, Target::Register(slot));
                continue;
            }
            let address = match self.argument((mode, argument), &written) {
                Place::Memory(address) => address,
                variable @ Place::Register(_) => {
                    let address = self.asm.memory(8);
                    copied_out.push((variable, Place::Memory(address), self.ty(argument)));
                    address
                }
            };
            self.asm.emit(Instruction::AddressOf(slot, address));
        }
        copied_out.iter().for_each(|&(variable, copy, ty)| self.transfer(variable, copy, ty));
        let dst = match target {
            Target::Register(wanted) if copied_out.is_empty() => wanted,
            _ => dst,
        };
        self.emit(node, Instruction::Call { dst, arguments: first, entry: callee.0, resume: 0 });
        copied_out.iter().for_each(|&(variable, copy, ty)| self.transfer(copy, variable, ty));
        if result.is_none() && ty != Ty::NEVER {
            self.deliver(dst, ty, target);
        }
    }

    fn inline(&mut self, node: NodeId, callee: InstanceId, arguments: &[Place], target: Target) {
        let body = self.input.body(callee);
        let in_std = self.input.sources[body[body.root()].span.file].in_std;
        let call_span = self.scope.call_span.or(in_std.then_some(self.scope.body[node].span));
        let has_return = body.nodes.iter().any(|node| matches!(node.kind, NodeKind::Return(_)));
        let end = has_return.then(|| self.asm.label());
        let caller = std::mem::replace(
            &mut self.scope,
            Scope { end, call_span, ..Scope::new(body, target) },
        );
        arguments
            .iter()
            .zip(0..)
            .for_each(|(&place, index)| self.bind_parameter(LocalId(index), place));
        self.evaluate(body.root(), target);
        end.into_iter().for_each(|end| self.asm.bind(end));
        self.scope = caller;
    }
}
