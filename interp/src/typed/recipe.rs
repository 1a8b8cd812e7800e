//! Which call of the catalogue each float operation of a program is.

use binade_softfloat::catalogue::{Call, Error};
use binade_softfloat::{Env, Rounding};

use super::{BinaryOp, Body, Builtin, NodeId, NodeKind, Ty, Types, UnaryOp};

/// Something that is done with floats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A literal with this text, less its underscores and suffix, is rounded.
    Literal(String),
    /// Prefix `-`.
    Negate,
    /// An arithmetic operator or a comparison.
    Binary(BinaryOp),
    /// One of Rue's intrinsics. `Dbg` stands for any way to print a float.
    Builtin(Builtin),
    /// An intrinsic of the preview, which is an operation of the catalogue (20.4:1).
    Catalogued,
}

/// The behaviour in which an operation is done.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// That of the run.
    Ambient,
    /// That of the run, but in this direction.
    Direction(Rounding),
    /// One that the program has written (20.4:4).
    Written(Env),
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub operation: Operation,
    pub call: Call,
    pub setting: Setting,
    /// The clause of the language that asks for the call.
    pub clause: &'static str,
}

impl Operation {
    /// The float operation that `node` is, with its operands, unless one of those never has a value.
    pub(crate) fn at(body: &Body, node: NodeId) -> Option<(Operation, Vec<NodeId>)> {
        let is_float = |operand: NodeId| body[operand].ty.is_float();
        let (operation, operands) = match body[node].kind {
            NodeKind::Unary(UnaryOp::Negate, only) if is_float(only) => {
                (Operation::Negate, vec![only])
            }
            NodeKind::Binary(op, left, right) if is_float(left) => {
                (Operation::Binary(op), vec![left, right])
            }
            NodeKind::Builtin(Builtin::Catalogued(_), ref operands) => {
                (Operation::Catalogued, operands.to_vec())
            }
            NodeKind::Builtin(builtin, ref operands) if builtin.computes_with_floats() => {
                (Operation::Builtin(builtin), operands.to_vec())
            }
            _ => return None,
        };
        let all_arrive = operands.iter().all(|&operand| body[operand].ty != Ty::NEVER);
        all_arrive.then_some((operation, operands))
    }
}

impl Recipe {
    /// The recipe of the `operation` that [`Operation::at`] found at `node`.
    pub(crate) fn at(
        body: &Body,
        node: NodeId,
        (operation, operands): (Operation, &[NodeId]),
        types: &Types,
    ) -> Result<Recipe, Error> {
        match body[node].kind {
            NodeKind::Builtin(Builtin::Catalogued(index), _) => {
                body.recipes[index as usize].clone().ok_or(Error::Unsupported)
            }
            _ => Recipe::new(operation, body[operands[0]].ty, body[node].ty, types),
        }
    }

    /// The recipe of one of Rue's own operations, whose first operand has the type `from` (20.2:2).
    pub(crate) fn new(
        operation: Operation,
        from: Ty,
        to: Ty,
        types: &Types,
    ) -> Result<Recipe, Error> {
        use Setting::{Ambient, Direction};
        let format = |ty| types.format(ty).ok_or(Error::Unsupported);
        let named = |name| Call::new(name, format(from)?);
        let conversion = || Call::conversion(format(from)?, format(to)?);
        let integral = |direction| (named("round_to_integral"), Direction(direction), "3.12:36");
        let (call, setting, clause) = match operation {
            Operation::Negate => (named("neg"), Ambient, "3.12:24"),
            Operation::Binary(op) => match op {
                BinaryOp::Add => (named("add"), Ambient, "3.12:21"),
                BinaryOp::Sub => (named("sub"), Ambient, "3.12:21"),
                BinaryOp::Mul => (named("mul"), Ambient, "3.12:21"),
                BinaryOp::Div => (named("div"), Ambient, "3.12:21"),
                _ => (named("compare_quiet"), Ambient, "3.12:27"),
            },
            Operation::Builtin(builtin) => match builtin {
                Builtin::Sqrt => (named("sqrt"), Ambient, "3.12:35"),
                Builtin::Floor => integral(Rounding::TowardNegative),
                Builtin::Ceil => integral(Rounding::TowardPositive),
                Builtin::Trunc => integral(Rounding::TowardZero),
                Builtin::Round => integral(Rounding::TiesToAway),
                Builtin::TotalCmp => (named("total_cmp"), Ambient, "3.12:32"),
                Builtin::Remainder => (named("truncated_remainder"), Ambient, "3.12:25a"),
                Builtin::IntToFloat => (conversion(), Ambient, "3.12:16"),
                Builtin::FloatCast => (conversion(), Ambient, "3.12:19"),
                Builtin::FloatToInt => (conversion(), Direction(Rounding::TowardZero), "3.12:17"),
                _ => return Err(Error::UnknownOperation),
            },
            Operation::Literal(_) | Operation::Catalogued => return Err(Error::UnknownOperation),
        };
        Ok(Recipe { operation, call: call?, setting, clause })
    }
}
