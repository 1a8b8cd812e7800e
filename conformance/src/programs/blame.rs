//! Finds the clause that a failure breaks.
//!
//! A case for one clause relies on others: it has literals, does arithmetic, and prints. So when it
//! fails, each float operation that the reference did for it is put to the implementation by itself.
//! If one of those fails, it is shrunk to a few lines and its clause is blamed. Only if none does is
//! the fault the case's own.

use binade_interp::Operation;
use binade_interp::typed::{BinaryOp, Builtin, Ty, Value};
use binade_softfloat::{Class, Flags};
use binade_spec::{Case, Standing, is_within};

use super::generated::check::{self, Check, Expr, Op, Route, Setting};
use super::generated::{COMPARISONS, ROUTES, render};
use super::implementation::Observation;
use super::reference::Step;
use super::shrink::Inquiry;
use super::trial::{Attempt, Trial};
use super::{Subject, reference};
use crate::operations::difference;
use crate::results::Failure;

/// The most checks that are made of one case's operations.
const MOST_CHECKS: usize = 240;
/// The most that are added for chains with a repeated literal.
const MOST_CHAINS: usize = 12;

/// The broken clause and the failure to report, unless `attempt` passed.
pub fn investigate(
    trial: &Trial,
    subject: &Subject,
    attempt: Attempt,
) -> Option<(String, Failure)> {
    let (case, mismatch) = (&*subject.case, attempt.mismatch?);
    // The checks that could narrow it down are all in Rue.
    if case.standing == Standing::Preview {
        return Some((case.clauses[0].clone(), mismatch.failure));
    }
    if let Err(rejection) = reference::compile(&case.files) {
        return Some((
            own_or_cited(trial, subject, &[rejection.errors[0].clause]),
            mismatch.failure,
        ));
    }
    let events = reference::trace(&case.files);
    // Another hang would cost another timeout.
    let suspects = match (&attempt.observed, &subject.checks) {
        (Observation::Stopped(_), _) => Vec::new(),
        (_, Some(checks)) => checks.iter().cloned().chain(carriage()).collect(),
        (_, None) => suspects(&events),
    };
    let mut inquiry = Inquiry::new(trial);
    let is_own = |check: &&Check| case.clauses.iter().any(|own| is_within(clause_of(check), own));
    let guilty = inquiry.failing(&suspects);
    // A check may fail only beside others, so there is more than one try.
    let mut tries: Vec<&Check> =
        guilty.iter().find(is_own).into_iter().chain(guilty.first()).chain(guilty.last()).collect();
    tries.dedup();
    let shrunk = tries.into_iter().find_map(|check| inquiry.shrink(check));
    let Some((check, witness, Attempt { observed, mismatch: Some(shown), .. })) = shrunk else {
        let printed = events
            .iter()
            .rev()
            .filter(|event| event.operation == Operation::Builtin(Builtin::Dbg))
            .map(|event| event.operands[0]);
        let failure = with_difference(mismatch.failure, printed);
        let cited = if suspects.is_empty() { &[] } else { &case.clauses[1..] };
        return Some((
            printing_clause(&failure)
                .map_or_else(|| own_or_cited(trial, subject, cited), str::to_owned),
            failure,
        ));
    };
    let failure =
        Failure { origin: None, witness: witness.listing().trim_end().to_owned(), ..shown.failure };
    let clause = match &check.expr {
        Expr::Leaf { value, spelling, route: Route::Parameter | Route::Literal }
            if check.setting == Setting::Result =>
        {
            literal_or_printing(&mut inquiry, *value, spelling.as_deref(), &observed, &failure)
        }
        _ => clause_of(&check),
    };
    Some((clause.to_owned(), with_difference(failure, check.expr.value().into_iter())))
}

/// The case's own clause, unless the implementation also fails the shortest case of the same kind of one
/// of the clauses that it relies on.
fn own_or_cited(
    trial: &Trial,
    Subject { case, written, .. }: &Subject,
    cited: &[impl AsRef<str>],
) -> String {
    let own = &case.clauses[0];
    let is_broken = |clause: &&str| {
        let is_alike = |other: &&Case| {
            other.standing == Standing::Portable
                && other.error_codes().is_empty() == case.error_codes().is_empty()
        };
        let shortest = written
            .iter()
            .filter(|other| other.clauses[0] == *clause)
            .filter(is_alike)
            .min_by_key(|other| other.files[0].text.len());
        shortest
            .and_then(|shortest| trial.attempt(shortest).ok())
            .is_some_and(|attempt| attempt.mismatch.is_some())
    };
    cited
        .iter()
        .map(AsRef::as_ref)
        .filter(|clause| !is_within(own, clause))
        .find(is_broken)
        .unwrap_or(own)
        .to_owned()
}

/// Adds how far off a printed float is. `candidates` are values that may be the one expected.
pub fn with_difference(
    mut failure: Failure,
    mut candidates: impl Iterator<Item = Value>,
) -> Failure {
    let is_expected = |value: &Value| {
        value.ty.as_float().is_some()
            && failure.expected.split(" or ").any(|answer| answer == check::text(*value))
    };
    if let Some(right) = candidates.find(is_expected)
        && let Some(wrong) = check::parse(right.ty, &failure.actual).filter(|wrong| *wrong != right)
    {
        failure.details =
            difference(check::format_of(right.ty), check::encoded(right), check::encoded(wrong));
    }
    failure
}

/// The clause that is broken if the wrong text is only another way to write the right value.
pub fn printing_clause(failure: &Failure) -> Option<&'static str> {
    let expected =
        failure.expected.split(" or ").next().filter(|text| text.contains(['.', 'e', 'n', 'N']))?;
    let actual = failure.actual.trim_matches('"').trim();
    let [right, wrong] = [expected, actual.strip_suffix(".0").unwrap_or(actual)]
        .map(|text| check::parse(Ty::F64, text));
    let digits = |text: &str| {
        text.split(['e', 'E'])
            .next()
            .unwrap_or_default()
            .replace(['.', '-', '+'], "")
            .trim_matches('0')
            .to_owned()
    };
    match check::class(right?) {
        Class::QuietNan if wrong.is_some_and(|wrong| check::class(wrong) == Class::QuietNan) => {
            Some("3.12:42")
        }
        _ if right != wrong => None,
        Class::Infinite | Class::Zero => Some("3.12:42"),
        _ if digits(expected) == digits(actual) => Some("3.12:41"),
        _ if digits(expected).len() == digits(actual).len() => Some("3.12:40a"),
        _ => Some("3.12:40"),
    }
}

/// A value that does nothing but go from a literal to the output has come out wrong.
fn literal_or_printing(
    inquiry: &mut Inquiry,
    value: Value,
    spelling: Option<&str>,
    observed: &Observation,
    failure: &Failure,
) -> &'static str {
    let Some(class) = value.ty.as_float().map(|_| check::class(value)) else { return "3.1:3" };
    let as_written = match (class, spelling) {
        (_, Some(spelling)) if !spelling.contains(['.', 'e', 'E']) => "3.12:11",
        (_, Some(spelling)) if spelling.len() >= 40 => "3.12:9",
        (Class::Zero | Class::Subnormal, _) if matches!(observed, Observation::Rejected { .. }) => {
            "3.12:10"
        }
        (_, Some(_)) if matches!(observed, Observation::Rejected { .. }) => "3.12:5",
        (_, Some(_)) | (Class::Normal | Class::Subnormal, _) => "3.12:9",
        (Class::Zero, _) => "3.12:24",
        _ => "3.12:22",
    };
    if spelling.is_some() || !matches!(observed, Observation::Ran { .. }) {
        return as_written;
    }
    // If the same value prints in the same way when it is made by exact arithmetic, the literal is innocent.
    let again = inquiry
        .attempt(&[Check::plain(constructed(value))])
        .and_then(|(_, attempt)| attempt.mismatch);
    match class {
        _ if again.is_none_or(|again| again.failure.actual != failure.actual) => {
            printing_clause(failure).unwrap_or(as_written)
        }
        Class::Subnormal if failure.actual.trim_start_matches('-') == "0.0" => "3.12:23a",
        Class::Normal | Class::Subnormal => match check::parse(value.ty, &failure.actual) {
            Some(read_back) if read_back == value => printing_clause(failure).unwrap_or("3.12:40"),
            Some(_) => "3.12:40",
            None => "3.12:41",
        },
        _ => "3.12:42",
    }
}

/// `value`, made from small whole numbers by operations that are all exact or overflow.
fn constructed(value: Value) -> Expr {
    let number = |whole: i64| {
        Expr::leaf(
            check::parse(value.ty, &whole.to_string()).expect("it is a number"),
            Route::Literal,
        )
    };
    let then = |expr: Expr, op, whole: i64| Expr::apply(Op::Binary(op), vec![expr, number(whole)]);
    let (fraction_bits, bias) = if value.ty == Ty::F32 { (23, 127) } else { (52, 1023) };
    let (biased, fraction) = (
        (value.word >> fraction_bits) as i64 & (2 * bias + 1),
        value.word as i64 & ((1 << fraction_bits) - 1),
    );
    let (significand, mut exponent) =
        (fraction | i64::from(biased > 0) << fraction_bits, biased.max(1) - bias - fraction_bits);
    let mut expr = number(0);
    for chunk in (0..4).rev() {
        expr = then(
            then(expr, BinaryOp::Mul, 1 << 16),
            BinaryOp::Add,
            significand >> (16 * chunk) & 0xffff,
        );
    }
    while exponent != 0 && significand != 0 {
        let step = exponent.clamp(-20, 20);
        expr = then(expr, if step > 0 { BinaryOp::Mul } else { BinaryOp::Div }, 1 << step.abs());
        exponent -= step;
    }
    let sign = if check::text(value).starts_with('-') { -1 } else { 1 };
    then(expr, BinaryOp::Mul, if check::class(value) == Class::QuietNan { 0 } else { sign })
}

/// The clause that a check breaks, if it fails and nothing simpler does.
fn clause_of(check: &Check) -> &'static str {
    let is_arithmetic =
        |expr: &Expr| matches!(expr, Expr::Apply(Op::Binary(op), ..) if op.is_arithmetic());
    let involves = |class| {
        check.expr.is(&[class]) || check.expr.operands().iter().any(|operand| operand.is(&[class]))
    };
    let (op, operands) = match &check.expr {
        Expr::Leaf { .. } if check.is_constant() => return "3.12:46",
        _ if check.is_constant() => return "3.12:47",
        Expr::Leaf { route: Route::Constant, .. } => return "3.12:46",
        Expr::Leaf { route: Route::AfterNegation, .. } => return "3.12:1",
        Expr::Leaf { route: Route::Parameter | Route::Literal, .. } => return "3.12:9",
        Expr::Leaf { .. } => return "3.12:1a",
        Expr::Apply(Op::Not, _, operands) => return clause_of(&Check::plain(operands[0].clone())),
        Expr::Apply(op, _, operands) => (*op, operands),
    };
    let values: Option<Vec<Value>> = operands.iter().map(Expr::value).collect();
    let Some((_, flags)) = values.and_then(|values| op.apply(check.expr.ty(), &values)) else {
        return "3.12:18";
    };
    match op {
        _ if operands.iter().any(is_arithmetic) => "3.12:21a",
        Op::Builtin(Builtin::IntToFloat) => "3.12:16",
        Op::Builtin(Builtin::FloatToInt) => "3.12:17",
        Op::Builtin(Builtin::FloatCast) => "3.12:19",
        Op::Builtin(Builtin::Remainder) => "3.12:25a",
        Op::Builtin(Builtin::Sqrt) => "3.12:35",
        Op::Builtin(_) if operands[0].is(&[Class::Zero, Class::Infinite, Class::QuietNan]) => {
            "3.12:37"
        }
        Op::Builtin(_) => "3.12:36",
        Op::TotalOrder(_) if matches!(operands[0], Expr::Apply(Op::Negate, ..)) => "3.12:24",
        Op::TotalOrder(_) => "3.12:32",
        Op::Negate | Op::Not => "3.12:24",
        Op::Binary(op)
            if op.is_comparison() && operands.iter().all(|operand| operand.is(&[Class::Zero])) =>
        {
            "3.12:28"
        }
        Op::Binary(op) if op.is_comparison() => "3.12:27",
        _ if involves(Class::Subnormal) => "3.12:23a",
        _ if operands.iter().any(|operand| operand.is(&[Class::Infinite, Class::QuietNan])) => {
            "3.12:21c"
        }
        Op::Binary(BinaryOp::Div) if operands[1].is(&[Class::Zero]) => "3.12:22",
        _ if flags.intersects(Flags::OVERFLOW | Flags::UNDERFLOW) => "3.12:23",
        _ if check.expr.is(&[Class::Zero]) => "3.12:21b",
        _ => "3.12:21",
    }
}

/// Checks that repeat a case's float operations: each alone, with a literal operand, and with the
/// operations that made its operands.
fn suspects(events: &[Step]) -> Vec<Check> {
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
fn carriage() -> impl Iterator<Item = Check> {
    let ways = [Ty::F32, Ty::F64].into_iter().flat_map(|ty| ROUTES.map(|route| (ty, route)));
    ways.flat_map(|(ty, route)| {
        let texts: &[&str] = if route == Route::AfterNegation { &["0", "-0"] } else { &["1.5"] };
        let values = texts.iter().filter_map(move |text| check::parse(ty, text));
        values.map(move |value| Check::plain(Expr::leaf(value, route)))
    })
}

/// The program that makes `checks`.
pub fn case_of(id: String, clause: &str, checks: &[Check]) -> Case {
    super::inline_case(id, clause, &render::program(checks))
}
