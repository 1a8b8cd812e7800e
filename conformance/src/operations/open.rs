//! The answers that the standard leaves open (13:11), and those that §16 to §19 do.

use binade_softfloat::catalogue::{Encoded, Format, Value};
use binade_softfloat::{Class, Env, Flags, FusedNanOrder, Rounding};
use binade_spec::is_within;

use super::clauses::{general_clause, is_among, is_elementary};
use super::protocol::{Answer, Request};
use super::values::{
    DOUBLE, are_equal, class, compute, convert, exactly, halves, inspect, is_canonical, is_nan,
};

/// A freedom of which an implementation made use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    /// The clause that settles it under a preset.
    pub clause: &'static str,
    pub description: &'static str,
}

const fn choice(clause: &'static str, description: &'static str) -> Choice {
    Choice { clause, description }
}

pub const TINY_BEFORE: Choice = choice("12:13", "detects tininess before rounding");
pub const TINY_AFTER: Choice = choice("12:13", "detects tininess after rounding");
pub const FLUSH_EXACT: Choice = choice("12:21", "flushes without inexact");
pub const PRODUCT_SIGNALS: Choice = choice("13:7", "raises invalid for 0 × inf + a quiet NaN");

/// The choices by which `actual` may stand for `right`, or `None` if it may not.
pub fn allows(request: &Request, right: &Answer, actual: &Answer) -> Option<Vec<Choice>> {
    let mut choices = values_allowed(request, right, actual)?;
    let Some(raised) = actual.flags else { return Some(choices) };
    let (call, due) = (request.head.call, right.flags.unwrap_or_default());
    let clause = general_clause(&call);
    let (free, choice) = match clause {
        _ if is_nan_without_a_place(request) => {
            (Flags::INVALID, choice("11:8", "converts a NaN without invalid"))
        }
        "14.5:1" | "14.6:2" if !due.contains(Flags::OVERFLOW) => {
            let clause = if clause == "14.5:1" { "14.5:1a" } else { clause };
            (
                due & (Flags::INEXACT | Flags::ROUNDED_UP),
                choice(clause, "rounds to an integer without inexact"),
            )
        }
        _ if is_within(clause, "15") && right.flags.is_none() => (
            Flags::INEXACT | Flags::ROUNDED_UP,
            choice(clause, "reports that printing was inexact"),
        ),
        _ => (Flags::NONE, choice(clause, "")),
    };
    let difference = ((raised - due) | (due - raised)) & request.head.shown;
    choices.extend(difference.intersects(free).then_some(choice));
    choices.extend(
        difference
            .contains(Flags::DENORMAL_INPUT)
            .then_some(self::choice("12:19", "has its own rule for denormal_input")),
    );
    (difference - free - Flags::DENORMAL_INPUT).is_empty().then_some(choices)
}

/// As [`allows`], whatever the flags of `actual`.
pub fn values_allowed(request: &Request, right: &Answer, actual: &Answer) -> Option<Vec<Choice>> {
    let pairs = right.values.iter().zip(&actual.values).filter(|(right, actual)| right != actual);
    let is_invalid = right.flags.is_some_and(|flags| flags.contains(Flags::INVALID));
    pairs
        .map(|pair| match pair {
            _ if reads_sign_of_unsigned_nan(request, pair.0, pair.1) => {
                Some(choice("11:7", "takes the NaN of an FNUZ format to be negative"))
            }
            (&Value::Bits(right), &Value::Bits(actual)) => other_pair(request, right, actual)
                .or_else(|| other_member(request, right, actual))
                .or_else(|| other_encoding(request, right, actual, is_invalid)),
            (Value::Text(right), Value::Text(actual)) => other_text(request, right, actual),
            (Value::Ordering(_), Value::Ordering(Some(_))) => differ_only_in_payload(request)
                .then_some(choice("14.3:4", "orders the payloads of NaNs in its own way")),
            _ => None,
        })
        .collect()
}

/// No standard gives a sign to the one NaN of an FNUZ format, whose sign bit is set.
fn reads_sign_of_unsigned_nan(request: &Request, right: &Value, actual: &Value) -> bool {
    let (call, format) = (request.head.call, request.head.call.format());
    let is_fnuz = matches!(format, Format::Binary(format) if !format.has_negative_zero());
    let is_nan_at = |index| request.encodings().nth(index).is_some_and(|bits| is_nan(format, bits));
    is_fnuz
        && match (call.operation().name, right, actual) {
            ("copy_sign", &Value::Bits(right), _) => {
                is_nan_at(1) && inspect("neg", format, right) == Some(*actual)
            }
            ("is_sign_negative" | "decode", _, Value::Truth(_)) => is_nan_at(0),
            ("total_cmp", _, Value::Ordering(Some(order))) => {
                is_nan_at(0) != is_nan_at(1) && order.is_ne()
            }
            _ => false,
        }
}

/// Whether the rule of the request gives `actual` when it sees the operands in some other order.
fn has_own_fused_order(request: &Request, actual: Encoded) -> bool {
    use FusedNanOrder::{AddendFirst, AddendLast, AddendSecond};
    [AddendLast, AddendFirst, AddendSecond].into_iter().any(|order| {
        let mut env = request.head.env;
        env.nan.fused_order = order;
        request.apply(env).is_ok_and(|outcome| outcome.values() == [Value::Bits(actual)])
    })
}

pub fn has_nan_operand(request: &Request) -> bool {
    request.encodings().any(|bits| is_nan(request.head.call.format(), bits))
}

/// Whether a NaN is converted to a format that has none.
fn is_nan_without_a_place(request: &Request) -> bool {
    matches!(request.head.call.target(), Format::Binary(target) if !target.has_nan())
        && (has_nan_operand(request)
            || request.text().is_some_and(|text| text.to_lowercase().contains("nan")))
}

/// The freedoms that a double-double has in its halves.
fn other_pair(request: &Request, right: Encoded, actual: Encoded) -> Option<Choice> {
    let call = request.head.call;
    let (Format::DoubleDouble(_), clause) = (call.target(), call.operation().clause) else {
        return None;
    };
    let [due, given] = [right, actual].map(|bits| halves(bits).map(|half| class(DOUBLE, half)));
    if let Some(half) = due.iter().position(|&class| class == Some(Class::QuietNan)) {
        let is_open = call.operation().has_flags && given[half] == due[half];
        return is_open
            .then_some(choice(clause, "has its own NaNs, and its own halves beside them"));
    }
    // The other operations are sequences of binary64 steps, which leave no choice.
    let is_of_exact_value =
        !is_among(&call, &["14.1", "14.2", "14.7:3"]) && general_clause(&call) != clause;
    let is_idle = due[0] == Some(Class::Infinite) || [due[1], given[1]] == [Some(Class::Zero); 2];
    (is_of_exact_value && is_idle && halves(right)[0] == halves(actual)[0])
        .then_some(choice(clause, "has its own low half where that has no value"))
}

/// The freedoms among the encodings of one value: the members of a cohort, or equal pairs.
fn other_member(request: &Request, right: Encoded, actual: Encoded) -> Option<Choice> {
    let (call, format) = (request.head.call, request.head.call.target());
    let clause = call.operation().clause;
    if matches!(format, Format::Binary(_)) || !are_equal(format, right, actual) {
        return None;
    }
    if is_elementary(&call) {
        return is_canonical(format, actual)
            .then_some(choice(clause, "has its own preferred exponent"));
    }
    let as_read = |bits| convert(bits, format, format, &Env::IEEE).map(|(bits, _)| bits);
    let is_operand = request.encodings().any(|bits| match format {
        Format::Decimal(_) => as_read(bits) == Some(actual),
        _ => bits == actual,
    });
    (is_among(&call, &["14.4"]) && is_operand)
        .then_some(choice(clause, "takes either of two equal operands"))
}

fn other_encoding(
    request: &Request,
    right: Encoded,
    actual: Encoded,
    is_invalid: bool,
) -> Option<Choice> {
    let call = request.head.call;
    let (operation, target) = (call.operation(), call.target());
    match (class(target, right), class(target, actual)) {
        _ if !operation.has_flags
            || !is_canonical(target, actual) && matches!(target, Format::Decimal(_)) =>
        {
            None
        }
        (None, _) => {
            is_invalid.then_some(choice("13:9", "gives its own integer for an invalid conversion"))
        }
        (Some(Class::QuietNan), Some(Class::QuietNan)) => Some(match has_nan_operand(request) {
            true if operation.target.is_some() => {
                choice("13:8", "converts a NaN's sign or payload in its own way")
            }
            true if operation.name == "mul_add" && has_own_fused_order(request, actual) => {
                choice("13:6", "takes the NaNs of a fused multiply-add in its own order")
            }
            true => choice("13:4", "propagates NaNs in its own way"),
            false => choice("13:5", "has its own default NaN"),
        }),
        (Some(Class::SignalingNan), _) => {
            is_nan(target, actual).then_some(choice("15:2a", "reads `snan` in its own way"))
        }
        // What is invalid in a finite format is a NaN that has to be converted. An infinity is not.
        (Some(Class::Zero), _)
            if is_invalid && matches!(target, Format::Binary(target) if !target.has_nan()) =>
        {
            Some(choice("11:8", "gives its own number in place of a NaN"))
        }
        (Some(Class::Zero), Some(Class::Zero))
            if matches!(general_clause(&call), "14.4:5" | "14.4:6") =>
        {
            let is_zero = |bits| match class(target, bits) {
                Some(Class::Subnormal) => request.head.env.denormals_are_zero,
                other => other == Some(Class::Zero),
            };
            let sign = |bits| inspect("is_sign_negative", target, bits);
            let is_open = request.encodings().all(is_zero)
                && request.encodings().any(|bits| sign(bits) == sign(actual));
            is_open.then_some(choice(operation.clause, "does not order +0 and -0"))
        }
        _ => None,
    }
}

fn differ_only_in_payload(request: &Request) -> bool {
    let (call, format) = (request.head.call, request.head.call.format());
    let [left, right] = request.encodings().collect::<Vec<_>>()[..] else { return false };
    let same = |name| inspect(name, format, left) == inspect(name, format, right);
    let has_same_sign = match call.operation().name {
        "total_cmp" => same("is_sign_negative"),
        name => name == "total_cmp_magnitude",
    };
    has_same_sign && is_nan(format, left) && same("classify") && !same("abs")
}

/// A decimal number, whatever its layout: ±0.`digits` × 10^`exponent`, with no zero at either end of the digits.
#[derive(PartialEq, Eq)]
struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    fn read(text: &str) -> Option<Decimal> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (number, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let all = format!("{whole}{fraction}");
        let significant = all.trim_start_matches('0');
        let exponent = i64::from(exponent.parse::<i32>().ok()?) + significant.len() as i64
            - fraction.len() as i64;
        (!all.is_empty() && all.bytes().all(|byte| byte.is_ascii_digit())).then(|| Decimal {
            negative: text.starts_with('-'),
            digits: significant.trim_end_matches('0').to_owned(),
            exponent: if significant.is_empty() { 0 } else { exponent },
        })
    }
}

fn other_text(request: &Request, right: &str, actual: &str) -> Option<Choice> {
    let (call, format) = (request.head.call, request.head.call.format());
    let (operation, bits) = (call.operation(), request.encodings().next()?);
    let layout = choice(
        if operation.name == "print" { "15:3a" } else { operation.clause },
        "has its own layout",
    );
    let lower = actual.to_lowercase();
    let is_special = match right {
        "NaN" => {
            lower.trim_start_matches(['-', '+']).trim_start_matches(['s', 'q']).starts_with("nan")
        }
        "inf" | "-inf" => lower.trim_start_matches('+').trim_end_matches("inity") == right,
        // The layout is open only so far as the text keeps its cohort (16:25).
        _ if operation.name == "print" && matches!(format, Format::Decimal(_)) => {
            let is_same = exactly(format, actual)? == exactly(format, right)?;
            return is_same.then_some(choice(operation.clause, layout.description));
        }
        _ if operation.name == "print_hex" => {
            let is_same = lower.contains("0x") && exactly(format, actual) == exactly(format, right);
            return is_same.then_some(layout);
        }
        _ => {
            let (right_number, number) = (Decimal::read(right)?, Decimal::read(actual)?);
            if number == right_number {
                return Some(layout);
            }
            let is_tie =
                operation.name == "print" && is_other_side_of_tie(format, bits, right, actual)?;
            return is_tie.then_some(choice("15:3", "takes the odd digit of a tie"));
        }
    };
    is_special.then_some(choice("15:8", "spells infinities and NaNs in its own way"))
}

/// Whether `actual` is as short as `right` and as near to the value, and reads back too.
fn is_other_side_of_tie(format: Format, bits: Encoded, right: &str, actual: &str) -> Option<bool> {
    let places = Decimal::read(right)?.digits.len() as i64 - 1;
    let rounded = |direction| {
        let outcome = compute(
            "print_scientific",
            format,
            direction,
            &[Value::Bits(bits), Value::Count(places)],
        )?;
        Decimal::read(&outcome.values()[0].spelled(0).to_string())
    };
    let sides = [rounded(Rounding::TiesToAway)?, rounded(Rounding::TiesTowardZero)?];
    let read = |text| compute("parse", format, Rounding::TiesToEven, &[Value::Text(text)]);
    let (back, right_back) = (read(actual)?, read(right)?);
    Some(
        sides.contains(&Decimal::read(actual)?)
            && sides.contains(&Decimal::read(right)?)
            && back.values() == right_back.values()
            && !back.flags.contains(Flags::OVERFLOW),
    )
}
