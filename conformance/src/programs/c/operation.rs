//! Operators and intrinsics in C.

use binade_interp::Trap;
use binade_interp::typed::{BinaryOp, Builtin, NodeId, Ty, UnaryOp};

use super::expression::{Function, Translated};
use super::types::{string_literal, type_code};

const BUILDS_STRINGS: &str =
    "not applicable to C: it builds strings, which would test only our support code";

impl Function<'_, '_> {
    pub fn unary(&mut self, op: UnaryOp, operand: NodeId) -> Translated {
        let (ty, value) = (self.body[operand].ty, self.value(operand)?);
        match op {
            UnaryOp::Negate if ty.as_int().is_some() => self.apply(BinaryOp::Sub, ty, "0", &value),
            UnaryOp::Complement => Ok(format!("(({})~{value})", self.declarations.name(ty))),
            _ => Ok(format!("({op}{value})")),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> Translated {
        if !op.is_logical() {
            let operands = self.operands(&[left, right])?;
            return self.apply(op, self.body[left].ty, &operands[0], &operands[1]);
        }
        let left = self.value(left)?;
        let result = self.keep(Ty::BOOL, &left);
        self.emit(format!("if ({}{result}) {{", if op == BinaryOp::Or { "!" } else { "" }));
        self.deliver(&format!("{result} ="), right)?;
        self.emit("}");
        Ok(result)
    }

    /// `left op right`, whose operands have the type `ty`.
    pub fn apply(&mut self, op: BinaryOp, ty: Ty, left: &str, right: &str) -> Translated {
        let name = self.declarations.name(ty);
        Ok(match (op, ty.as_int()) {
            (BinaryOp::Equal, _) if !ty.is_number() => self.declarations.equal(left, right, ty),
            (BinaryOp::NotEqual, _) if !ty.is_number() => {
                format!("(!{})", self.declarations.equal(left, right, ty))
            }
            _ if ty.is_string() => return Err(BUILDS_STRINGS),
            (_, Some(int)) if op.is_arithmetic() => self.keep(
                ty,
                &format!("binade_arithmetic('{op}', {left}, {right}, {})", type_code(int)),
            ),
            (BinaryOp::ShiftLeft, Some(int)) => {
                format!("(({name})((uint64_t){left} << ({right} & {})))", int.bits() - 1)
            }
            (BinaryOp::ShiftRight, Some(int)) => {
                format!("({left} >> ({right} & {}))", int.bits() - 1)
            }
            _ => format!("({left} {op} {right})"),
        })
    }

    /// A builtin whose result has the type `to`.
    pub fn builtin(&mut self, builtin: Builtin, nodes: &[NodeId], to: Ty) -> Translated {
        let (operands, name) = (self.operands(nodes)?, self.declarations.name(to));
        let (from, first) =
            nodes.first().map_or((Ty::UNIT, ""), |&node| (self.body[node].ty, &operands[0]));
        let (size, code) = (self.declarations.program.types().size(from), |ty: Ty| {
            ty.as_int().map_or(0, type_code)
        });
        let library = |function: &str| {
            format!("{function}{}({})", if to == Ty::F32 { "f" } else { "" }, operands.join(", "))
        };
        Ok(match builtin {
            Builtin::Sqrt => library("sqrt"),
            Builtin::Floor => library("floor"),
            Builtin::Ceil => library("ceil"),
            Builtin::Trunc => library("trunc"),
            Builtin::Round => library("round"),
            Builtin::Remainder => library("fmod"),
            Builtin::IntToFloat | Builtin::FloatCast | Builtin::BitCast | Builtin::Measure => {
                format!("(({name}){first})")
            }
            Builtin::FloatToInt => {
                let float = self.keep(from, first);
                self.emit(format!("binade_check_conversion(&{float}, {size}, {});", code(to)));
                format!("(({name}){float})")
            }
            Builtin::TotalCmp => {
                let (left, right) = (self.keep(from, first), self.keep(from, &operands[1]));
                self.keep(to, &format!("binade_total_cmp(&{left}, &{right}, {size})"))
            }
            Builtin::IntCast => {
                self.keep(to, &format!("binade_cast({first}, {}, {})", code(from), code(to)))
            }
            Builtin::Wrapping(op) => {
                format!("(({name})((uint64_t){first} {op} (uint64_t){}))", operands[1])
            }
            Builtin::Length => self.length(first, from),
            Builtin::Slice => format!("(({name}){{ {first}.e, {} }})", self.length(first, from)),
            Builtin::ToString => return Err(BUILDS_STRINGS),
            _ => self.effect(builtin, from, &operands).map(|()| "0".to_owned())?,
        })
    }

    /// A builtin that prints, traps or exits. Its first operand has the type `ty`.
    fn effect(&mut self, builtin: Builtin, ty: Ty, operands: &[String]) -> Translated<()> {
        let print = |text: &str| format!("binade_print({});", string_literal(text.as_bytes()));
        let trap = |trap: Trap| format!("binade_trap(\"{}\", 0);", trap.message());
        let mut panic =
            |message: &str| format!("binade_trap(\"panic\", &{});", self.keep(Ty::STR, message));
        let statement = match (builtin, operands) {
            (Builtin::Exit, [status]) => format!("binade_exit({status});"),
            (Builtin::Panic, []) => trap(Trap::Panic),
            (Builtin::Panic, [message]) => panic(message),
            (Builtin::Assert, [condition]) => {
                format!("if (!{condition}) {}", trap(Trap::Assertion))
            }
            (Builtin::Assert, [condition, message]) => {
                format!("if (!{condition}) {}", panic(message))
            }
            (Builtin::AssertCompare(op), [left, right]) => {
                let failure = if op == BinaryOp::Equal {
                    Trap::AssertionEqual
                } else {
                    Trap::AssertionNotEqual
                };
                format!("if (!{}) {}", self.apply(op, ty, left, right)?, trap(failure))
            }
            (_, [value]) => {
                let shown = match ty.as_int() {
                    Some(int) => format!("binade_print_integer({value}, {});", type_code(int)),
                    None if ty == Ty::BOOL => {
                        format!("if ({value}) {} else {}", print("true"), print("false"))
                    }
                    None if ty.is_string() => format!("binade_print({value});"),
                    None => format!(
                        "binade_print_float(&{}, sizeof({}));",
                        self.keep(ty, value),
                        self.declarations.name(ty)
                    ),
                };
                shown + &print(if builtin == Builtin::Print { "" } else { "\n" })
            }
            _ => unreachable!("the checker has counted the operands"),
        };
        self.emit(statement);
        Ok(())
    }
}
