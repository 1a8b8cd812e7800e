//! Checks that repeat, one at a time, what a case relies on.

use binade_interp::Operation;
use binade_interp::typed::{BinaryOp, Builtin, Ty, Value};
use binade_softfloat::{Class, Flags};

use crate::programs::generated::check::{self, Check, Expr, Op, Route, Setting};
use crate::programs::generated::{COMPARISONS, ROUTES};
use crate::programs::reference::Step;

/// The most checks that are made of one case's operations.
const MOST_CHECKS: usize = 240;
/// The most that are added for chains with a repeated literal.
const MOST_CHAINS: usize = 12;

/// Checks that repeat a case's float operations: each alone, with a literal operand, and with the
/// operations that made its operands.
pub fn suspects(events: &[Step]) -> Vec<Check> {
    let (mut checks, mut results): (Vec<Check>, Vec<Expr>) = (Vec::new(), Vec::new());
    // The place of each check among those of its operation.
    let mut ranks = Vec::new();
    for Step { operation, operands, result, compile_time } in events {
        let leaves = |routes: [Route; 2]| {
            operands
                .iter()
                .zip(routes)
                .map(|(&value, route)| Expr::leaf(value, route))
                .collect::<Vec<_>>()
        };
        let plain = leaves([Route::Parameter; 2]);
        let made = |leaf: &Expr| {
            results
                .iter()
                .rev()
                .take(50)
                .find(|made| made.value() == leaf.value())
                .unwrap_or(leaf)
                .clone()
        };
        // Each operand as a parameter or as what made it, and any other as a parameter or as a literal.
        let mut forms = vec![plain.clone()];
        for (index, others) in (0..operands.len())
            .flat_map(|index| [Route::Parameter, Route::Literal].map(|others| (index, others)))
        {
            for own in [plain[index].clone(), made(&plain[index])] {
                let mut form = leaves([others; 2]);
                form[index] = own;
                forms.extend((!forms.contains(&form)).then_some(form));
            }
        }
        let ops: Vec<Op> = match *operation {
            Operation::Literal(_) | Operation::Builtin(Builtin::Dbg) | Operation::Catalogued => {
                Vec::new()
            }
            Operation::Negate => vec![Op::Negate],
            Operation::Binary(op) if op.is_comparison() => COMPARISONS.map(Op::Binary).into(),
            Operation::Binary(op) => vec![Op::Binary(op)],
            Operation::Builtin(Builtin::TotalCmp) => {
                [BinaryOp::Less, BinaryOp::Equal, BinaryOp::Greater].map(Op::TotalOrder).into()
            }
            Operation::Builtin(builtin) => vec![Op::Builtin(builtin)],
        };
        let spelling = if let Operation::Literal(text) = operation {
            Some(text.clone()).filter(|text| *text != check::text(operands[0]))
        } else {
            None
        };
        let mut new = Vec::from_iter(ops.is_empty().then(|| {
            Check::plain(Expr::Leaf { value: operands[0], spelling, route: Route::Literal })
        }));
        for (op, form) in forms.iter().flat_map(|form| ops.iter().map(move |&op| (op, form))) {
            let expr = Expr::Apply(
                op,
                if matches!(op, Op::TotalOrder(_)) { Ty::BOOL } else { *result },
                form.clone(),
            );
            new.extend((expr.ty() == Ty::BOOL && *form == plain).then(|| Check {
                expr: Expr::apply(Op::Not, vec![expr.clone()]),
                setting: Setting::Condition,
            }));
            new.push(Check {
                expr,
                setting: if *compile_time { Setting::Constant } else { Setting::Result },
            });
        }
        results.extend(
            ops.first()
                .filter(|_| result.is_number())
                .map(|&op| Expr::Apply(op, *result, plain.clone()))
                .filter(|expr| !matches!(expr, Expr::Apply(Op::TotalOrder(_), ..))),
        );
        // Only the total order can tell that a NaN was negated.
        let is_negated_nan = *operation == Operation::Negate && plain[0].is(&[Class::QuietNan]);
        new.extend(is_negated_nan.then(|| {
            Check::plain(Expr::apply(
                Op::TotalOrder(BinaryOp::Equal),
                vec![Expr::apply(Op::Negate, plain.clone()), plain[0].clone()],
            ))
        }));
        new.retain(|check| check.is_portable() && !checks.contains(check));
        ranks.extend(0..new.len());
        checks.extend(new);
        if checks.len() > 8 * MOST_CHECKS {
            break;
        }
    }
    // If there are too many, every operation keeps its plainest forms.
    let fits = |rank: &usize| ranks.iter().filter(|own| *own <= rank).count() <= MOST_CHECKS;
    let highest = (1..MOST_CHECKS).take_while(fits).last().unwrap_or(0);
    let mut ranks = ranks.into_iter();
    checks.retain(|_| ranks.next() <= Some(highest));
    checks.extend(repeated_literals(events).take(MOST_CHAINS));
    checks.extend(carriage().filter(|_| !events.is_empty()));
    checks
}

/// Checks that repeat two operations which share an operand, as `1.0 + x > 1.0` does, with that operand
/// as a literal in both. An optimiser may cancel it, which shows only where the first operation rounds:
/// perhaps in the last turn of a long loop.
fn repeated_literals(events: &[Step]) -> impl Iterator<Item = Check> {
    let chain = |inner: &Step, outer: &Step| {
        let (&Operation::Binary(first), &Operation::Binary(second)) =
            (&inner.operation, &outer.operation)
        else {
            return None;
        };
        let (result, flags) = Op::Binary(first).apply(inner.result, &inner.operands)?;
        let is_chain = |&side: &usize| {
            outer.operands[side] == result && inner.operands.contains(&outer.operands[1 - side])
        };
        let side = (0..2).find(is_chain).filter(|_| flags.contains(Flags::INEXACT))?;
        let repeated = outer.operands[1 - side];
        let leaf = |&value: &Value| {
            Expr::leaf(value, if value == repeated { Route::Literal } else { Route::Parameter })
        };
        let mut operands = vec![leaf(&repeated)];
        operands.insert(
            side,
            Expr::apply(Op::Binary(first), inner.operands.iter().map(leaf).collect()),
        );
        Some(Check::plain(Expr::apply(Op::Binary(second), operands)))
    };
    let pairs = events.windows(2).filter(|pair| !pair[1].compile_time);
    pairs.filter_map(move |pair| chain(&pair[0], &pair[1])).filter(Check::is_portable)
}

/// Checks that floats are carried faithfully. Whatever it computes, a case can fail because they are not.
pub fn carriage() -> impl Iterator<Item = Check> {
    let ways = [Ty::F32, Ty::F64].into_iter().flat_map(|ty| ROUTES.map(|route| (ty, route)));
    ways.flat_map(|(ty, route)| {
        let texts: &[&str] = if route == Route::AfterNegation { &["0", "-0"] } else { &["1.5"] };
        let values = texts.iter().filter_map(move |text| check::parse(ty, text));
        values.map(move |value| Check::plain(Expr::leaf(value, route)))
    })
}
