//! The expectations of generated programs agree with MPFR, and reach the hard classes.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use binade_conformance::programs::generated::check::{Expr, Op, text};
use binade_conformance::programs::generated::{DEFAULT_COUNT, checks};
use binade_interp::typed::{BinaryOp, Builtin, Ty, Value};
use rug::float::Round;
use rug::ops::AssignRound;
use rug::{Float, Integer};

/// Enough bits for every sum and product to be exact, and for any other result to round as the exact one does.
const EXACT: u32 = 4400;

fn exact(value: Value) -> Float {
    match (value.ty, value.ty.as_int()) {
        (Ty::F32, _) => Float::with_val(EXACT, f32::from_bits(value.word as u32)),
        (Ty::F64, _) => Float::with_val(EXACT, f64::from_bits(value.word)),
        (_, int) => {
            Float::with_val(EXACT, int.map_or(value.word.into(), |int| int.value(value.word)))
        }
    }
}

fn rounded(ty: Ty, number: &Float) -> Value {
    Value {
        ty,
        word: if ty == Ty::F32 {
            number.to_f32().to_bits().into()
        } else {
            number.to_f64().to_bits()
        },
    }
}

fn holds(op: BinaryOp, order: Option<Ordering>) -> Value {
    let word = match op {
        BinaryOp::Equal => order == Some(Ordering::Equal),
        BinaryOp::NotEqual => order != Some(Ordering::Equal),
        BinaryOp::Less => order == Some(Ordering::Less),
        BinaryOp::Greater => order == Some(Ordering::Greater),
        BinaryOp::LessEqual => matches!(order, Some(Ordering::Less | Ordering::Equal)),
        _ => matches!(order, Some(Ordering::Greater | Ordering::Equal)),
    };
    Value { ty: Ty::BOOL, word: word.into() }
}

/// The value by MPFR, unless it traps. The classes of its roundings are added to `reached`.
fn by_mpfr(expr: &Expr, reached: &mut BTreeSet<&str>) -> Option<Value> {
    let (ty, operands) = (
        expr.ty(),
        expr.operands()
            .iter()
            .map(|operand| by_mpfr(operand, reached).map(exact))
            .collect::<Option<Vec<_>>>()?,
    );
    let (a, b) = (|| operands[0].clone(), || &operands[1]);
    let result = match *expr {
        Expr::Leaf { value, spelling: None, .. } => return Some(value),
        Expr::Leaf { spelling: Some(ref spelling), .. } => {
            let mut number = Float::new(2 * EXACT);
            number.assign_round(Float::parse(spelling.replace('_', "")).unwrap(), Round::Nearest);
            number
        }
        Expr::Apply(op, ..) => match op {
            Op::Binary(BinaryOp::Add) => a() + b(),
            Op::Binary(BinaryOp::Sub) => a() - b(),
            Op::Binary(BinaryOp::Mul) => a() * b(),
            Op::Binary(BinaryOp::Div) => a() / b(),
            Op::Binary(op) => return Some(holds(op, a().partial_cmp(b()))),
            Op::TotalOrder(op) => return Some(holds(op, Some(a().total_cmp(b())))),
            Op::Not => return Some(Value { ty, word: a().is_zero().into() }),
            Op::Negate => -a(),
            Op::Builtin(Builtin::Sqrt) => a().sqrt(),
            Op::Builtin(Builtin::Remainder) => a() % b(),
            Op::Builtin(Builtin::Floor) => a().floor(),
            Op::Builtin(Builtin::Ceil) => a().ceil(),
            Op::Builtin(Builtin::Trunc) => a().trunc(),
            Op::Builtin(Builtin::Round) => a().round(),
            Op::Builtin(Builtin::FloatToInt) => {
                return Some(Value {
                    ty,
                    word: ty
                        .as_int()?
                        .word(a().trunc().to_integer().as_ref().and_then(Integer::to_i128)?)?,
                });
            }
            Op::Builtin(_) => a(),
        },
    };
    let (value, least_normal) = (
        rounded(ty, &result),
        if ty == Ty::F32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE },
    );
    let reflected = result.clone() * 2 - exact(value);
    let classes = [
        (
            "tie",
            result.is_finite()
                && reflected != result
                && exact(rounded(ty, &reflected)) == reflected,
        ),
        ("overflow", result.is_finite() && exact(value).is_infinite()),
        (
            "inexact subnormal",
            !result.is_zero() && result.clone().abs() < least_normal && exact(value) != result,
        ),
        ("negative zero", text(value) == "-0.0"),
        ("NaN", result.is_nan()),
    ];
    reached.extend(classes.into_iter().filter(|class| class.1).map(|class| class.0));
    Some(value)
}

#[test]
fn expectations_agree_with_mpfr() {
    let mut reached = BTreeSet::new();
    for check in
        (0..2).flat_map(|seed| (0..DEFAULT_COUNT).flat_map(move |number| checks(seed, number)))
    {
        let (ours, theirs) = (check.expr.value(), by_mpfr(&check.expr, &mut reached));
        reached.extend(ours.is_none().then_some("trap"));
        // The text hides a NaN's sign, and nothing else: Rust reads it back, and needs as many digits.
        assert_eq!(ours.map(text), theirs.map(text), "{check:?}");
        let digits = |text: &str| {
            text.split('e').next().unwrap().replace(['.', '-'], "").trim_matches('0').len()
        };
        let [printed, by_rust] = match ours {
            Some(value @ Value { ty: Ty::F32, word }) => {
                [text(value).parse().unwrap(), f32::from_bits(word as u32)]
                    .map(|x| format!("{x:e}"))
            }
            Some(value @ Value { ty: Ty::F64, word }) => {
                [text(value).parse().unwrap(), f64::from_bits(word)].map(|x| format!("{x:e}"))
            }
            _ => continue,
        };
        assert_eq!((&printed, digits(&text(ours.unwrap()))), (&by_rust, digits(&by_rust)));
    }
    assert_eq!(reached.len(), 6, "{reached:?}");
}
