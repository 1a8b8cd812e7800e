//! A check: one small float expression, how its operands reach it, and its value.

use std::cmp::Ordering;

use binade_interp::float_text;
use binade_interp::typed::{BinaryOp, Builtin, FloatTy, Ty, Value};
use binade_softfloat::catalogue::{self, Call, Encoded, Format};
use binade_softfloat::{Class, Flags, Rounding};

/// How a value reaches the operation that uses it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Route {
    /// As a parameter of the function that holds the expression. Equal values share one.
    Parameter,
    /// As a literal in the expression itself.
    Literal,
    /// As a named constant.
    Constant,
    /// As a parameter, by way of the second field of a struct.
    Field,
    /// By way of a struct that has no other field.
    Wrapper,
    /// By way of an array's element.
    Element,
    /// By way of an enum's payload.
    Payload,
    /// By way of the last of more arguments than fit in registers.
    LastArgument,
    /// By way of an `inout` variable.
    Inout,
    /// As a literal that follows its own negation in one function.
    AfterNegation,
}

/// An operation that gives a number or a `bool`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Op {
    /// An arithmetic operator or a comparison.
    Binary(BinaryOp),
    /// Prefix `-`.
    Negate,
    /// Prefix `!`.
    Not,
    /// An intrinsic, or `std.math.rem`.
    Builtin(Builtin),
    /// `@total_cmp`, compared with zero by this operator: only its sign is specified.
    TotalOrder(BinaryOp),
}

/// An expression.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Expr {
    /// A value.
    Leaf {
        /// The value.
        value: Value,
        /// Its literal, if that is not the text that it prints as.
        spelling: Option<String>,
        /// How it gets here.
        route: Route,
    },
    /// An operation, the type of its result, and its operands.
    Apply(Op, Ty, Vec<Expr>),
}

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Setting {
    /// As the result of a function.
    Result,
    /// As the condition of an `if`.
    Condition,
    /// Bound to `_`, so that only a trap can show.
    Unused,
    /// In the initialiser of a constant.
    Constant,
    /// In a `comptime` block.
    ComptimeBlock,
}

/// An expression in a setting.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Check {
    /// What is computed.
    pub expr: Expr,
    /// Where.
    pub setting: Setting,
}

/// The library's name for a number type.
pub fn format_of(ty: Ty) -> Format {
    let name = ty.as_float().map(FloatTy::name).or(ty.as_int().map(|int| int.name()));
    name.and_then(|name| name.parse().ok()).expect("the library has each of Rue's number types")
}

/// The library's encoding of a number.
pub fn encoded(value: Value) -> Encoded {
    Encoded::from(value.word & u64::MAX >> (64 - format_of(value.ty).width()))
}

/// Calls the library's operation `name` on `operands`, which have one type.
fn call(name: &str, rounding: Rounding, operands: &[Value]) -> (catalogue::Value<'static>, Flags) {
    let values: Vec<_> =
        operands.iter().map(|&value| catalogue::Value::Bits(encoded(value))).collect();
    let outcome =
        Call::new(name, format_of(operands[0].ty)).and_then(|call| call.apply(rounding, &values));
    outcome
        .map(|outcome| (outcome.values()[0], outcome.flags))
        .expect("the catalogue has this operation")
}

/// The class of a float.
pub fn class(value: Value) -> Class {
    match call("classify", Rounding::TiesToEven, &[value]).0 {
        catalogue::Value::Class(class) => class,
        _ => unreachable!("`classify` gives a class"),
    }
}

/// The float of type `ty` that is nearest to `text`, if that is a number.
pub fn parse(ty: Ty, text: &str) -> Option<Value> {
    let outcome = Call::new("parse", format_of(ty))
        .ok()?
        .apply(Rounding::TiesToEven, &[catalogue::Value::Text(text)])
        .ok()?;
    let catalogue::Value::Bits(bits) = outcome.values()[0] else { return None };
    Some(Value { ty, word: bits.0[0] })
}

/// What `@dbg` prints for a value.
pub fn text(value: Value) -> String {
    match (value.ty.as_float(), value.ty.as_int()) {
        (Some(float), _) => float_text(float, value.word),
        (_, Some(int)) => int.value(value.word).to_string(),
        _ => (value.word != 0).to_string(),
    }
}

fn satisfies(op: BinaryOp, ordering: Option<Ordering>) -> bool {
    ordering.map_or(
        op == BinaryOp::NotEqual,
        match op {
            BinaryOp::Equal => Ordering::is_eq,
            BinaryOp::NotEqual => Ordering::is_ne,
            BinaryOp::Less => Ordering::is_lt,
            BinaryOp::LessEqual => Ordering::is_le,
            BinaryOp::Greater => Ordering::is_gt,
            _ => Ordering::is_ge,
        },
    )
}

impl Op {
    /// The result, of type `ty`, and the flags that IEEE 754 raises. `None` if it traps (3.12:18).
    pub fn apply(self, ty: Ty, operands: &[Value]) -> Option<(Value, Flags)> {
        let conversion = || format!("to_{}", format_of(ty));
        let (name, rounding) = match self {
            Op::Not => return Some((Value { ty, word: operands[0].word ^ 1 }, Flags::NONE)),
            Op::Negate => ("neg".into(), Rounding::TiesToEven),
            Op::TotalOrder(_) => ("total_cmp".into(), Rounding::TiesToEven),
            Op::Binary(BinaryOp::Add) => ("add".into(), Rounding::TiesToEven),
            Op::Binary(BinaryOp::Sub) => ("sub".into(), Rounding::TiesToEven),
            Op::Binary(BinaryOp::Mul) => ("mul".into(), Rounding::TiesToEven),
            Op::Binary(BinaryOp::Div) => ("div".into(), Rounding::TiesToEven),
            Op::Binary(_) => ("compare_quiet".into(), Rounding::TiesToEven),
            Op::Builtin(Builtin::Sqrt) => ("sqrt".into(), Rounding::TiesToEven),
            Op::Builtin(Builtin::Remainder) => ("truncated_remainder".into(), Rounding::TiesToEven),
            Op::Builtin(Builtin::Floor) => ("round_to_integral".into(), Rounding::TowardNegative),
            Op::Builtin(Builtin::Ceil) => ("round_to_integral".into(), Rounding::TowardPositive),
            Op::Builtin(Builtin::Trunc) => ("round_to_integral".into(), Rounding::TowardZero),
            Op::Builtin(Builtin::Round) => ("round_to_integral".into(), Rounding::TiesToAway),
            Op::Builtin(Builtin::FloatToInt) => (conversion(), Rounding::TowardZero),
            Op::Builtin(_) => (conversion(), Rounding::TiesToEven),
        };
        let (result, flags) = call(&name, rounding, operands);
        let word = match (result, self, ty.as_int()) {
            (_, _, Some(_)) if flags.contains(Flags::INVALID) => return None,
            (catalogue::Value::Bits(bits), _, int) => {
                int.map_or(bits.0[0], |int| int.wrap(bits.0[0]))
            }
            (catalogue::Value::Ordering(ordering), Op::Binary(op) | Op::TotalOrder(op), _) => {
                satisfies(op, ordering).into()
            }
            _ => unreachable!("these operations give an encoding or an ordering"),
        };
        Some((Value { ty, word }, flags))
    }
}

impl Expr {
    /// A value that is written as it prints.
    pub fn leaf(value: Value, route: Route) -> Expr {
        Expr::Leaf { value, spelling: None, route }
    }

    /// An operator or intrinsic whose result is a `bool` or has its first operand's type.
    pub fn apply(op: Op, operands: Vec<Expr>) -> Expr {
        let is_test =
            matches!(op, Op::TotalOrder(_)) || matches!(op, Op::Binary(op) if op.is_comparison());
        Expr::Apply(op, if is_test { Ty::BOOL } else { operands[0].ty() }, operands)
    }

    /// The type of its value.
    pub fn ty(&self) -> Ty {
        match self {
            Expr::Leaf { value, .. } => value.ty,
            Expr::Apply(_, ty, _) => *ty,
        }
    }

    /// Its operands.
    pub fn operands(&self) -> &[Expr] {
        if let Expr::Apply(_, _, operands) = self { operands } else { &[] }
    }

    /// Its value, unless it traps.
    pub fn value(&self) -> Option<Value> {
        match self {
            Expr::Leaf { value, .. } => Some(*value),
            Expr::Apply(op, ty, operands) => Some(
                op.apply(*ty, &operands.iter().map(Expr::value).collect::<Option<Vec<_>>>()?)?.0,
            ),
        }
    }

    /// Whether it, or any part of it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    /// Whether it is a float of one of these classes.
    pub fn is(&self, classes: &[Class]) -> bool {
        self.ty().as_float().is_some()
            && self.value().is_some_and(|value| classes.contains(&class(value)))
    }
}

impl Check {
    /// An expression as the result of a function.
    pub fn plain(expr: Expr) -> Check {
        Check { expr, setting: Setting::Result }
    }

    /// Whether it is evaluated at compile time.
    pub fn is_constant(&self) -> bool {
        matches!(self.setting, Setting::Constant | Setting::ComptimeBlock)
    }

    /// Whether it is a valid program with the same value in every implementation.
    pub fn is_portable(&self) -> bool {
        // The sign of a NaN is the implementation's choice (3.12:44). With either, it is not a number,
        // and not its own negation.
        let orders_a_nan = |expr: &Expr| {
            let Expr::Apply(Op::TotalOrder(op), _, operands) = expr else { return false };
            let nans = operands.iter().filter(|operand| operand.is(&[Class::QuietNan])).count();
            let are_opposite = operands[0] == Expr::apply(Op::Negate, operands[1..].to_vec());
            nans > 0 && !(*op == BinaryOp::Equal && (nans == 1 || are_opposite))
        };
        // 3.12:46b
        let is_intrinsic =
            |expr: &Expr| matches!(expr, Expr::Apply(Op::Builtin(_) | Op::TotalOrder(_), ..));
        let is_misplaced = self.setting == Setting::Condition && self.expr.ty() != Ty::BOOL
            || self.is_constant() && self.expr.any(&is_intrinsic);
        !is_misplaced && !self.expr.any(&orders_a_nan)
    }
}
