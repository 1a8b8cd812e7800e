//! Intrinsics and the other operations that the evaluator provides.

use super::generator::{Generator, Target};
use super::instruction::{Binary, FloatOp, Instruction, Reg, Service, Unary};

use crate::eval::Trap;
use crate::typed::{Builtin, IntTy, NodeId, Ty};

impl Generator<'_> {
    pub fn builtin(&mut self, node: NodeId, builtin: Builtin, operands: &[NodeId], dst: Reg) {
        if operands.iter().any(|&operand| self.ty(operand) == Ty::NEVER) {
            return operands.iter().for_each(|&operand| self.evaluate(operand, Target::Discard));
        }
        match (builtin, operands) {
            (Builtin::Panic, []) => self.emit(node, Instruction::Trap(Trap::Panic)),
            (Builtin::Measure, &[answer]) => self.evaluate(answer, Target::Register(dst)),
            (Builtin::Flags, &[operand]) => self.flags_of(node, operand, dst),
            (Builtin::Assert | Builtin::AssertCompare(_), _) => {
                self.assertion(node, builtin, operands)
            }
            (_, &[only]) => {
                let src = self.word(only);
                self.operation(node, builtin, self.ty(only), Binary { dst, left: src, right: src });
            }
            (_, &[first, second]) => {
                let (left, right) = self.pair(first, second);
                self.operation(node, builtin, self.ty(first), Binary { dst, left, right });
            }
            _ => unreachable!("the checker has counted the operands"),
        }
    }

    fn assertion(&mut self, node: NodeId, builtin: Builtin, operands: &[NodeId]) {
        let holds = self.asm.label();
        let failure = match (builtin, operands) {
            (Builtin::AssertCompare(op), &[left, right]) => {
                self.compare(node, op, [left, right], true, holds);
                Instruction::Trap(Trap::of_comparison(op))
            }
            (_, &[condition, message]) => {
                let (condition, message) = self.pair(condition, message);
                self.jump_if_word(condition, 1, true, holds);
                Instruction::Service(
                    Binary { dst: message, left: message, right: message },
                    Service::Panic,
                )
            }
            _ => {
                self.jump_if(operands[0], true, holds);
                Instruction::Trap(Trap::Assertion)
            }
        };
        self.emit(node, failure);
        self.asm.bind(holds);
    }

    /// Puts in `dst` the length of the array, slice or string of type `ty` whose word is in `src`.
    pub fn length(&mut self, ty: Ty, src: Reg, dst: Reg) {
        let instruction = match self.types.elements(ty) {
            Some((_, Some(length))) => Instruction::Constant(dst, length),
            Some((_, None)) => Instruction::ShiftRight(
                IntTy::U64,
                Binary { dst, left: src, right: self.asm.constant(32) },
            ),
            None => {
                Instruction::Service(Binary { dst, left: src, right: src }, Service::StringLength)
            }
        };
        self.asm.emit(instruction);
    }

    /// A builtin whose first operand has the type `from`.
    pub fn operation(&mut self, node: NodeId, builtin: Builtin, from: Ty, operands: Binary) {
        let to = self.ty(node);
        let unary = Unary { dst: operands.dst, src: operands.left };
        let int = |ty: Ty| ty.as_int().expect("the checker has seen an integer");
        let width = |ty: Ty| ty.as_float().expect("the checker has seen a float");
        let float = |op| Instruction::Float(width(from), operands, op);
        let service = |service| Instruction::Service(operands, service);
        let instruction = match builtin {
            Builtin::Dbg | Builtin::Println => service(Service::Print { ty: from, newline: true }),
            Builtin::Print => service(Service::Print { ty: from, newline: false }),
            Builtin::ToString => service(Service::ToString(from)),
            Builtin::Panic => service(Service::Panic),
            Builtin::Exit => service(Service::Exit),
            Builtin::IntCast => Instruction::IntCast(int(to), unary, int(from)),
            Builtin::BitCast => Instruction::BitCast(int(to), unary),
            Builtin::Wrapping(op) => Instruction::Wrapping(int(to), operands, op),
            Builtin::IntToFloat => Instruction::IntToFloat(width(to), unary, int(from)),
            Builtin::FloatToInt => float(FloatOp::ToInt(int(to))),
            Builtin::FloatCast => float(FloatOp::Cast),
            Builtin::Sqrt => Instruction::Sqrt(width(to), unary),
            Builtin::Floor => float(FloatOp::Floor),
            Builtin::Ceil => float(FloatOp::Ceil),
            Builtin::Trunc => float(FloatOp::Trunc),
            Builtin::Round => float(FloatOp::Round),
            Builtin::TotalCmp => float(FloatOp::TotalCmp),
            Builtin::Remainder => float(FloatOp::Remainder),
            Builtin::Helper(helper) => service(Service::Helper(helper)),
            Builtin::ToBits | Builtin::FromBits => {
                return self.reinterpret(node, builtin, from, unary);
            }
            Builtin::Length => return self.length(from, operands.left, operands.dst),
            Builtin::Slice => {
                let length = self.types.elements(from).and_then(|(_, length)| length).unwrap_or(0);
                Instruction::BitOr(Binary { right: self.asm.constant(length << 32), ..operands })
            }
            Builtin::Measure | Builtin::Assert | Builtin::AssertCompare(_) | Builtin::Flags => {
                unreachable!("`builtin` handles it")
            }
            Builtin::Catalogued(_) => unreachable!("it has only the general form"),
        };
        self.emit(node, instruction);
    }
}
