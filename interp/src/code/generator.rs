//! The walk over a typed body, and the generation of values.

use rustc_hash::FxHashMap;

use super::Input;
use super::assembler::{Assembler, Label};
use super::instruction::{Address, Binary, Instruction, Note, Reg, Service, Unary};
use super::place::Place;
use crate::limits;
use crate::source::Span;
use crate::typed::{Body, LocalId, NodeId, NodeKind, Ty, TyKind, Types};

/// Where a value is wanted.
#[derive(Clone, Copy)]
pub enum Target {
    Discard,
    /// Written only once every operand has been read, so it may be a variable that the value uses.
    Register(Reg),
    /// Not indexed, and not visible to the program until the value is complete.
    Memory(Address),
    /// As the word that the function returns.
    Return,
}

/// The labels of the innermost loop.
#[derive(Clone, Copy)]
pub struct LoopLabels {
    pub exit: Label,
    /// Made by the first `continue`.
    pub next: Option<Label>,
}

/// The state of one body: the function's own, or that of a callee compiled in line.
pub struct Scope<'a> {
    pub body: &'a Body,
    pub places: FxHashMap<LocalId, Place>,
    /// The variables whose places are settled before they are declared.
    pub homes: FxHashMap<LocalId, Place>,
    pub innermost_loop: Option<LoopLabels>,
    pub result: Target,
    /// Where `return` jumps, in a body compiled in line.
    pub end: Option<Label>,
    /// The user's call, which stands for all of a standard function compiled in line.
    pub call_span: Option<Span>,
}

impl<'a> Scope<'a> {
    pub fn new(body: &'a Body, result: Target) -> Scope<'a> {
        Scope {
            body,
            places: FxHashMap::default(),
            homes: FxHashMap::default(),
            innermost_loop: None,
            result,
            end: None,
            call_span: None,
        }
    }
}

pub struct Generator<'a> {
    pub input: Input<'a>,
    pub types: &'a Types,
    pub asm: Assembler,
    pub scope: Scope<'a>,
}

impl<'a> Generator<'a> {
    /// Starts a function that gives the value of `root`. Its parameters follow the address of an
    /// aggregate result.
    fn new(input: Input<'a>, body: &'a Body, root: NodeId, parameters: usize) -> Generator<'a> {
        let in_memory = input.types.is_aggregate(body[root].ty);
        let result =
            if in_memory { Target::Memory(Address::at(Reg(0), 0)) } else { Target::Return };
        let asm = Assembler::new(usize::from(in_memory) + parameters, body[root].span);
        Generator { input, types: input.types, asm, scope: Scope::new(body, result) }
    }

    pub fn function(input: Input<'a>, body: &'a Body) -> Assembler {
        let mut generator = Generator::new(input, body, body.root(), body.parameter_count);
        generator.receive_parameters();
        generator.leave_with(Some(body.root()));
        generator.asm
    }

    pub fn expression(
        input: Input<'a>,
        body: &'a Body,
        root: NodeId,
        known: &[(LocalId, u64)],
    ) -> Assembler {
        let mut generator = Generator::new(input, body, root, 0);
        for &(local, word) in known {
            let register = generator.asm.constant(word);
            let place = generator.place_of_word(register, body[local].ty);
            generator.scope.places.insert(local, place);
        }
        generator.leave_with(Some(root));
        generator.asm
    }

    pub fn entry(input: Input<'a>, body: &'a Body, homes: &[(LocalId, u64)]) -> Assembler {
        let scope = Scope::new(body, Target::Memory(Address::at(Reg(0), 0)));
        let asm = Assembler::new(1, body[body.root()].span);
        let mut generator = Generator { input, types: input.types, asm, scope };
        for &(local, address) in homes {
            let home = Address::at(generator.asm.constant(address), 0);
            generator.scope.homes.insert(local, Place::Memory(home));
        }
        generator.scope.places.clone_from(&generator.scope.homes);
        generator.leave_with(Some(body.root()));
        generator.asm
    }

    pub fn kind(&self, node: NodeId) -> &'a NodeKind {
        &self.scope.body[node].kind
    }

    pub fn ty(&self, node: NodeId) -> Ty {
        self.scope.body[node].ty
    }

    pub fn writes(&self, node: NodeId) -> bool {
        self.scope.body[node].writes
    }

    /// Makes `node` what a trap in the next instructions points at.
    pub fn blame(&mut self, node: NodeId) {
        self.asm.span = self.scope.call_span.unwrap_or(self.scope.body[node].span);
    }

    pub fn emit(&mut self, node: NodeId, instruction: Instruction) {
        self.blame(node);
        self.asm.emit(instruction);
    }

    /// Runs `generate`, then gives back the registers and memory that it took.
    pub fn scoped<R>(&mut self, generate: impl FnOnce(&mut Self) -> R) -> R {
        let usage = self.asm.usage;
        let result = limits::with_stack(|| generate(self));
        self.asm.usage = usage;
        result
    }

    pub fn evaluate(&mut self, node: NodeId, target: Target) {
        if let NodeKind::Let(local, value) = *self.kind(node) {
            let place = self.declare(local);
            return self.evaluate(value, place.into());
        }
        self.scoped(|this| match *this.kind(node) {
            NodeKind::Block(ref statements, tail) => {
                statements.iter().for_each(|&statement| this.evaluate(statement, Target::Discard));
                this.evaluate_or_unit(tail, target);
            }
            NodeKind::If(ref branches, otherwise) => this.if_chain(branches, otherwise, target),
            NodeKind::Match(scrutinee, ref arms) => this.match_arms(scrutinee, arms, target),
            NodeKind::Call(callee, ref arguments) => this.call(node, callee, arguments, target),
            NodeKind::Return(value) => this.leave_with(value),
            NodeKind::Break | NodeKind::Continue => this.leave_iteration(node),
            _ if this.types.is_aggregate(this.ty(node)) => {
                let address = this.memory_for(target, this.ty(node));
                this.build(node, address);
            }
            _ => match target {
                Target::Register(dst) => this.compute(node, dst),
                _ => {
                    let src = this.scalar(node);
                    this.deliver(src, this.ty(node), target);
                }
            },
        });
    }

    pub fn evaluate_or_unit(&mut self, node: Option<NodeId>, target: Target) {
        match node {
            Some(node) => self.evaluate(node, target),
            None => self.deliver(Reg(0), Ty::UNIT, target),
        }
    }

    /// Hands the scalar in `src` to `target`.
    pub fn deliver(&mut self, src: Reg, ty: Ty, target: Target) {
        match target {
            Target::Discard => {}
            Target::Register(dst) => self.transfer(Place::Register(src), Place::Register(dst), ty),
            Target::Memory(address) => {
                self.transfer(Place::Register(src), Place::Memory(address), ty)
            }
            Target::Return => self.asm.emit(Instruction::Return(src)),
        }
    }

    /// Where to build an aggregate for `target`.
    pub fn memory_for(&mut self, target: Target, ty: Ty) -> Address {
        match target {
            Target::Memory(address) => address,
            _ => self.asm.memory(self.types.size(ty)),
        }
    }

    /// A register that holds the word of `node`: its value, or the address of an aggregate. It may be
    /// a variable's own register, or the address of a variable.
    pub fn word(&mut self, node: NodeId) -> Reg {
        if self.types.is_aggregate(self.ty(node)) {
            let address = self.address(node);
            return self.address_in_register(address);
        }
        if let Some(held) = self.held(node) {
            return held;
        }
        let dst = self.asm.register();
        self.evaluate(node, Target::Register(dst));
        dst
    }

    /// As `word`, but unaffected by what is evaluated next, if `then_writes`.
    pub fn lasting_word(&mut self, node: NodeId, then_writes: bool) -> Reg {
        let place = self.lasting(node, then_writes);
        match place {
            Place::Register(register) => register,
            Place::Memory(address) => self.address_in_register(address),
        }
    }

    /// The words of two operands, evaluated from left to right (§4.0).
    pub fn pair(&mut self, left: NodeId, right: NodeId) -> (Reg, Reg) {
        (self.lasting_word(left, self.writes(right)), self.word(right))
    }

    /// The register in which a scalar already stands.
    fn held(&mut self, node: NodeId) -> Option<Reg> {
        match self.kind(node) {
            _ if self.scope.body[node].origin.is_some() => None,
            NodeKind::Constant(word) => Some(self.asm.constant(*word)),
            NodeKind::Local(local) => match self.scope.places[local] {
                Place::Register(register) => Some(register),
                Place::Memory(_) => None,
            },
            _ => None,
        }
    }

    /// As `word`, for a scalar that `compute` handles.
    fn scalar(&mut self, node: NodeId) -> Reg {
        self.held(node).unwrap_or_else(|| {
            let dst = self.asm.register();
            self.compute(node, dst);
            dst
        })
    }

    /// If `node` is an operation that gives an aggregate, `dst` holds the address for it.
    fn compute(&mut self, node: NodeId, dst: Reg) {
        if self.try_general(node, dst) {
            return;
        }
        match *self.kind(node) {
            NodeKind::Constant(word) => {
                self.emit(node, Instruction::Constant(dst, word));
                if let Some(origin) = self.scope.body[node].origin.clone() {
                    self.asm.annotate(Note::Origin(origin));
                }
            }
            NodeKind::Local(_) | NodeKind::Field(..) | NodeKind::Index(..) => {
                let place = self.place(node);
                self.transfer(place, Place::Register(dst), self.ty(node));
            }
            NodeKind::Unary(op, operand) => self.unary(node, op, operand, dst),
            NodeKind::Binary(op, left, right) => self.binary(node, op, left, right, dst),
            NodeKind::Builtin(builtin, ref operands) => self.builtin(node, builtin, operands, dst),
            NodeKind::Assign(place, None, value) => self.assign(place, value),
            NodeKind::Assign(place, Some(op), value) => {
                self.compound_assign(node, place, op, value)
            }
            NodeKind::Loop(condition, body) => {
                self.hoisting(|this| this.repeat_while(condition, body))
            }
            NodeKind::For(local, array, body) => {
                self.hoisting(|this| this.for_each(local, array, body))
            }
            _ => unreachable!(
                "`evaluate` handles control flow and aggregates, and checking leaves no literal"
            ),
        }
    }

    /// Builds an aggregate at `address`.
    fn build(&mut self, node: NodeId, address: Address) {
        let ty = self.ty(node);
        let stride = self.types.elements(ty).map_or(0, |(element, _)| self.types.size(element));
        match *self.kind(node) {
            NodeKind::Array(ref elements) => {
                for (&element, index) in elements.iter().zip(0..) {
                    self.evaluate(element, Target::Memory(address.plus(index * stride)));
                }
            }
            NodeKind::Repeat(element) if self.types.size(ty) == 0 => {
                self.evaluate(element, Target::Discard)
            }
            NodeKind::Repeat(element) => {
                self.evaluate(element, Target::Memory(address));
                let (left, dst) = (self.address_in_register(address), self.asm.register());
                self.emit(
                    node,
                    Instruction::Service(Binary { dst, left, right: left }, Service::Fill(ty)),
                );
            }
            NodeKind::Record(variant, ref fields) => {
                if let TyKind::Enum { tag, .. } = *self.types.kind(ty) {
                    let index = self.asm.constant(variant as u64);
                    self.deliver(index, Ty::int(tag), Target::Memory(address));
                }
                for &(index, value) in fields.iter() {
                    let offset = self.types.fields(ty, variant)[index].offset;
                    self.evaluate(value, Target::Memory(address.plus(offset)));
                }
            }
            NodeKind::Unary(..) | NodeKind::Binary(..) | NodeKind::Builtin(..) => {
                let dst = self.address_in_register(address);
                self.compute(node, dst);
            }
            _ => {
                let source = self.place(node);
                self.transfer(source, Place::Memory(address), ty);
            }
        }
    }

    pub fn copy_register(&mut self, src: Reg, dst: Reg) {
        if src != dst {
            self.asm.emit(Instruction::Move(Unary { dst, src }));
        }
    }
}
