//! Places: where variables and their parts are, and moving values between them.

use super::generator::{Generator, Target};
use super::instruction::{Address, Instruction, Rank, Reg};
use crate::syntax::ast::BinaryOp;
use crate::typed::{LocalId, NodeId, NodeKind, Ty};

/// An indexed address has not had its bounds check yet, so it must be used, or pinned, before
/// anything else is evaluated.
#[derive(Clone, Copy)]
pub enum Place {
    Register(Reg),
    Memory(Address),
}

impl From<Place> for Target {
    fn from(place: Place) -> Target {
        match place {
            Place::Register(register) => Target::Register(register),
            Place::Memory(address) => Target::Memory(address),
        }
    }
}

impl Generator<'_> {
    /// Room for a value, until the enclosing `scoped` ends.
    pub fn allocate(&mut self, ty: Ty) -> Place {
        if self.types.is_aggregate(ty) || !self.asm.has_room_for_variable() {
            Place::Memory(self.asm.memory(self.types.size(ty)))
        } else {
            Place::Register(self.asm.register())
        }
    }

    pub fn declare(&mut self, local: LocalId) -> Place {
        let home = self.scope.homes.get(&local).copied();
        let place = home.unwrap_or_else(|| self.allocate(self.scope.body[local].ty));
        self.scope.places.insert(local, place);
        place
    }

    /// The place of the value whose word is in `register`.
    pub fn place_of_word(&self, register: Reg, ty: Ty) -> Place {
        if self.types.is_aggregate(ty) {
            Place::Memory(Address::at(register, 0))
        } else {
            Place::Register(register)
        }
    }

    /// Where the value of `node` is, after evaluating it into a temporary if it is no place.
    pub fn place(&mut self, node: NodeId) -> Place {
        match *self.kind(node) {
            NodeKind::Local(local) => self.scope.places[&local],
            NodeKind::Constant(word) => {
                let register = self.asm.constant(word);
                self.place_of_word(register, self.ty(node))
            }
            NodeKind::Field(base, index) => Place::Memory(
                self.address(base).plus(self.types.fields(self.ty(base), 0)[index].offset),
            ),
            NodeKind::Index(base, index) => Place::Memory(self.element(node, base, index)),
            _ => self.temporary(node),
        }
    }

    fn temporary(&mut self, node: NodeId) -> Place {
        let ty = self.ty(node);
        let place = if self.types.is_aggregate(ty) {
            self.allocate(ty)
        } else {
            Place::Register(self.asm.register())
        };
        self.evaluate(node, place.into());
        place
    }

    /// The address of an aggregate, or of the elements of a slice.
    pub fn address(&mut self, node: NodeId) -> Address {
        if !self.types.is_aggregate(self.ty(node)) {
            return Address::at(self.word(node), 0);
        }
        match crate::limits::with_stack(|| self.place(node)) {
            Place::Memory(address) => address,
            Place::Register(_) => unreachable!("an aggregate is in memory"),
        }
    }

    fn element(&mut self, node: NodeId, base: NodeId, index: NodeId) -> Address {
        let (element, length) =
            self.types.elements(self.ty(base)).expect("only arrays and slices are indexed");
        let stride = self.types.size(element);
        let array = self.address(base);
        if let (&NodeKind::Constant(index), Some(length)) = (self.kind(index), length)
            && index < length
        {
            return array.plus(index as u32 * stride);
        }
        // An earlier index may wait for its check only if evaluating this one can do nothing.
        let may_wait = array.rank == Rank::Vector
            && matches!(self.kind(index), NodeKind::Local(_) | NodeKind::Constant(_));
        let array = if may_wait { array } else { self.pin(array) };
        let index = self.word(index);
        self.blame(node);
        array.indexed(index, length, stride)
    }

    /// The same address with its index, if any, checked and applied.
    pub fn pin(&mut self, address: Address) -> Address {
        if address.is_indexed() {
            Address::at(self.address_in_register(address), 0)
        } else {
            address
        }
    }

    pub fn address_in_register(&mut self, address: Address) -> Reg {
        if !address.is_indexed() && address.offset == 0 {
            return address.base;
        }
        let dst = self.asm.register();
        self.asm.emit(Instruction::AddressOf(dst, address));
        dst
    }

    /// The value of `node`, as a scalar in a register or an aggregate at a pinned address. If
    /// `then_writes`, it is a copy that no assignment can reach.
    pub fn lasting(&mut self, node: NodeId, then_writes: bool) -> Place {
        if then_writes && self.scope.body.root_variable(node).is_some() {
            self.temporary(node)
        } else if self.types.is_aggregate(self.ty(node)) {
            let address = self.address(node);
            Place::Memory(self.pin(address))
        } else {
            Place::Register(self.word(node))
        }
    }

    /// Copies a value of type `ty`.
    pub fn transfer(&mut self, from: Place, to: Place, ty: Ty) {
        let instruction = match (from, to, self.types.held_as(ty)) {
            (Place::Memory(from), Place::Memory(to), _) => {
                let (from, to, size) = (self.pin(from), self.pin(to), self.types.size(ty));
                Instruction::Copy {
                    to: to.base,
                    to_offset: to.offset,
                    from: from.base,
                    from_offset: from.offset,
                    size,
                }
            }
            (Place::Register(_), Place::Register(_), None) => return,
            (Place::Register(src), Place::Register(dst), _) => return self.copy_register(src, dst),
            // A value of no size still has its bounds check.
            (Place::Memory(address), _, None) | (_, Place::Memory(address), None) => {
                self.pin(address);
                return;
            }
            (Place::Memory(address), Place::Register(dst), Some(held_as)) => {
                Instruction::Load(held_as, dst, address)
            }
            (Place::Register(src), Place::Memory(address), Some(held_as)) => {
                Instruction::Store(held_as, src, address)
            }
        };
        self.asm.emit(instruction);
    }

    /// `place = value`: the value first, then the place's indices (§5.2).
    pub fn assign(&mut self, place: NodeId, value: NodeId) {
        if let NodeKind::Local(local) = self.kind(place)
            && let Place::Register(variable) = self.scope.places[local]
        {
            return self.evaluate(value, Target::Register(variable));
        }
        let source = self.lasting(value, self.writes(place));
        if self.ty(value) != Ty::NEVER {
            let destination = self.place(place);
            self.transfer(source, destination, self.ty(place));
        }
    }

    /// `place op= value`: the place's indices first, and once (§5.2).
    pub fn compound_assign(&mut self, node: NodeId, place: NodeId, op: BinaryOp, value: NodeId) {
        let (ty, value_writes) = (self.ty(place), self.writes(value));
        if self.types.is_aggregate(ty) {
            let destination = self.word(place);
            let current = if value_writes {
                let copy = self.asm.memory(self.types.size(ty));
                self.transfer(self.place_of_word(destination, ty), Place::Memory(copy), ty);
                self.address_in_register(copy)
            } else {
                destination
            };
            return self.apply(node, op, ty, current, value, destination);
        }
        let destination = match self.place(place) {
            Place::Register(variable) if !value_writes => {
                return self.apply(node, op, ty, variable, value, variable);
            }
            Place::Memory(address) if value_writes => Place::Memory(self.pin(address)),
            destination => destination,
        };
        let current = self.asm.register();
        self.transfer(destination, Place::Register(current), ty);
        self.apply(node, op, ty, current, value, current);
        self.transfer(Place::Register(current), destination, ty);
    }
}
