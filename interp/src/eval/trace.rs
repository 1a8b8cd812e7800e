//! Watching the float operations of a program, one at a time.

use binade_softfloat::{EngineOnly, Env};

use super::float::Width;
use super::machine::Machine;
use crate::code::instruction::{Binary, Branch, FloatOp, Instruction, Reg, Service, WithProduct};
use crate::typed::{BinaryOp, Builtin, FloatTy, Ty, Value};

/// Something that is done with floats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A literal with this text, less its underscores, is rounded. The operand is its value.
    Literal(String),
    /// Prefix `-`.
    Negate,
    /// An arithmetic operator, or a comparison: `==`, `<` or `<=`, of which the other three are made.
    Binary(BinaryOp),
    /// An intrinsic.
    Builtin(Builtin),
}

/// One operation, as it is about to be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// What is done.
    pub operation: Operation,
    /// To what.
    pub operands: Vec<Value>,
    /// The type of the result.
    pub result: Ty,
    /// Whether it is done during compilation.
    pub compile_time: bool,
}

/// Is told of each [`Event`].
pub type Observer<'a> = &'a mut dyn FnMut(Event);

impl Machine<'_> {
    /// The events of the instruction that is about to be executed.
    pub(super) fn events(&self, compile_time: bool) -> Vec<Event> {
        let value = |ty: Ty, register: Reg| Value { ty, word: self.register(register) };
        let event =
            |operation, operands, result| Event { operation, operands, result, compile_time };
        let one = |operation, ty: Ty, src, result: Ty| {
            vec![event(operation, vec![value(ty, src)], result)]
        };
        let two = |operation, ty: FloatTy, [left, right]: [Reg; 2], result: Ty| {
            vec![event(operation, vec![value(ty.into(), left), value(ty.into(), right)], result)]
        };
        let binary = |op, ty: FloatTy, at: Binary| {
            two(Operation::Binary(op), ty, [at.left, at.right], ty.into())
        };
        let compare = |op, ty: FloatTy, at: Branch| {
            two(Operation::Binary(op), ty, [at.left, at.right], Ty::BOOL)
        };
        let with_product = |op, ty: FloatTy, at: WithProduct, product_index: usize| {
            let [left, right] = at.factors.map(|factor| self.register(factor));
            let word = if ty == FloatTy::F32 {
                product::<f32>(left, right)
            } else {
                product::<f64>(left, right)
            };
            let mut operands = vec![value(ty.into(), at.term)];
            operands.insert(product_index, Value { ty: ty.into(), word });
            [
                two(Operation::Binary(BinaryOp::Mul), ty, at.factors, ty.into()),
                vec![event(Operation::Binary(op), operands, ty.into())],
            ]
            .concat()
        };
        match self.code.instructions[self.control.at] {
            Instruction::FloatAdd(ty, at) => binary(BinaryOp::Add, ty, at),
            Instruction::FloatSub(ty, at) => binary(BinaryOp::Sub, ty, at),
            Instruction::FloatMul(ty, at) => binary(BinaryOp::Mul, ty, at),
            Instruction::FloatDiv(ty, at) => binary(BinaryOp::Div, ty, at),
            Instruction::FloatProductPlus(ty, at) => with_product(BinaryOp::Add, ty, at, 0),
            Instruction::FloatProductMinus(ty, at) => with_product(BinaryOp::Sub, ty, at, 0),
            Instruction::FloatPlusProduct(ty, at) => with_product(BinaryOp::Add, ty, at, 1),
            Instruction::FloatMinusProduct(ty, at) => with_product(BinaryOp::Sub, ty, at, 1),
            Instruction::JumpIfFloatEqual(ty, at) => compare(BinaryOp::Equal, ty, at),
            Instruction::JumpIfFloatLess(ty, at) => compare(BinaryOp::Less, ty, at),
            Instruction::JumpIfFloatAtMost(ty, at) => compare(BinaryOp::LessEqual, ty, at),
            Instruction::FloatNegate(ty, at) => {
                one(Operation::Negate, ty.into(), at.src, ty.into())
            }
            Instruction::Sqrt(ty, at) => {
                one(Operation::Builtin(Builtin::Sqrt), ty.into(), at.src, ty.into())
            }
            Instruction::IntToFloat(ty, at, from) => {
                one(Operation::Builtin(Builtin::IntToFloat), Ty::int(from), at.src, ty.into())
            }
            Instruction::Float(ty, at, op) => {
                let unary = |builtin, result: Ty| {
                    one(Operation::Builtin(builtin), ty.into(), at.left, result)
                };
                match op {
                    FloatOp::Floor => unary(Builtin::Floor, ty.into()),
                    FloatOp::Ceil => unary(Builtin::Ceil, ty.into()),
                    FloatOp::Trunc => unary(Builtin::Trunc, ty.into()),
                    FloatOp::Round => unary(Builtin::Round, ty.into()),
                    FloatOp::Cast => unary(
                        Builtin::FloatCast,
                        if ty == FloatTy::F32 { Ty::F64 } else { Ty::F32 },
                    ),
                    FloatOp::ToInt(int) => unary(Builtin::FloatToInt, Ty::int(int)),
                    FloatOp::TotalCmp => {
                        two(Operation::Builtin(Builtin::TotalCmp), ty, [at.left, at.right], Ty::I32)
                    }
                    FloatOp::Remainder => two(
                        Operation::Builtin(Builtin::Remainder),
                        ty,
                        [at.left, at.right],
                        ty.into(),
                    ),
                }
            }
            Instruction::Service(at, Service::Print { ty, .. } | Service::ToString(ty))
                if ty.as_float().is_some() =>
            {
                one(Operation::Builtin(Builtin::Dbg), ty, at.left, Ty::UNIT)
            }
            _ => Vec::new(),
        }
    }
}

fn product<F: Width>(left: u64, right: u64) -> u64 {
    F::from_word(left).product(F::from_word(right), EngineOnly(Env::IEEE)).to_word()
}
