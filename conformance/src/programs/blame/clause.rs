//! The clause that a check breaks, once it has been shrunk.

use binade_interp::typed::{BinaryOp, Builtin, Ty, Value};
use binade_softfloat::{Class, Flags};

use super::shrink::Inquiry;
use crate::programs::generated::check::{self, Check, Expr, Op, Route};
use crate::programs::implementation::Observation;
use crate::results::Failure;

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
pub fn literal_or_printing(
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
pub fn clause_of(check: &Check) -> &'static str {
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
