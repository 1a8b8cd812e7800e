//! A wrong reply, put so that a reader can see what is wrong: as bits, in decimal and in ulps.

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{BinaryFormat, Class, Env, Flags, Specials};
use ruint::aliases::U512;

use super::protocol::{Answer, Operand, Request, excerpt};
use super::values::{
    DOUBLE, Parts, are_equal, class, convert, halves, inspect, is_canonical, natural, ones,
};
use crate::results::Failure;

/// The failure of giving `actual` for `expected` in reply to the request `line`.
pub fn failure(line: &str, expected: &str, actual: &str) -> Failure {
    let mut failure = Failure {
        origin: None,
        witness: line.to_owned(),
        expected: expected.to_owned(),
        actual: excerpt(actual),
        details: Vec::new(),
    };
    let Ok(request) = Request::read(line) else { return failure };
    let call = &request.head.call;
    let operands = request.operands.iter().map(|operand| match operand {
        Operand::Single(value) => readable(value, call.format()),
        Operand::Slice(slice) => readable(&Value::Slice(slice), call.format()),
    });
    let question = format!("{call}({})", operands.collect::<Vec<_>>().join(", "));
    let Ok(right) = Answer::read(call, expected) else { return failure };
    let mut in_decimal = format!("in decimal: {question} is {}", readable_answer(&right, call));
    let wrong = Answer::read(call, actual).ok();
    in_decimal.extend(wrong.iter().map(|wrong| format!(", not {}", readable_answer(wrong, call))));
    failure.details.push(in_decimal);
    for pair in right.values.iter().zip(wrong.iter().flat_map(|wrong| &wrong.values)) {
        if let (&Value::Bits(right), &Value::Bits(wrong)) = pair
            && right != wrong
        {
            failure.details.extend(difference(call.target(), right, wrong));
        }
    }
    failure
}

fn readable_answer(answer: &Answer, call: &Call) -> String {
    let values: Vec<String> =
        answer.values.iter().map(|value| readable(value, call.target())).collect();
    let flags = match answer.flags {
        None => String::new(),
        Some(Flags::NONE) => " [no flag]".to_owned(),
        Some(flags) => {
            format!(" [{}]", flags.names().collect::<Vec<_>>().join(", ").to_lowercase())
        }
    };
    values.join(", ") + &flags
}

fn readable(value: &Value, format: Format) -> String {
    match value {
        Value::Bits(bits) => decimal(format, *bits),
        Value::Slice(slice) => {
            let values: Vec<String> = slice.iter().map(|&bits| decimal(format, bits)).collect();
            format!("[{}]", values.join(", "))
        }
        Value::Natural(_) => format!("0x{}", value.spelled(0)),
        _ => excerpt(&value.spelled(0).to_string()),
    }
}

fn decimal(format: Format, bits: Encoded) -> String {
    let (number, width) = (natural(bits), format.width());
    let has_sign_bit = number.bit(width as usize - 1);
    let sign = if inspect("is_sign_negative", format, bits) == Some(Value::Truth(true)) {
        "-"
    } else {
        ""
    };
    match (format, class(format, bits)) {
        (Format::DoubleDouble(_), _) => {
            format!("({})", halves(bits).map(|half| decimal(DOUBLE, half)).join(", "))
        }
        (Format::Integer(integer), _) if integer.is_signed() && has_sign_bit => {
            format!("-{}", number.wrapping_neg() & ones(width))
        }
        (_, None) => number.to_string(),
        (_, Some(Class::QuietNan)) => format!("{sign}nan"),
        (_, Some(Class::SignalingNan)) => format!("{sign}snan"),
        (_, Some(Class::Unsupported)) => "an unsupported encoding".to_owned(),
        _ => {
            // The shortest digits of a narrow format hide its value: 448 would read as 450.
            let widened = convert(bits, format, DOUBLE, &Env::IEEE)
                .filter(|(_, flags)| width < 32 && !flags.contains(Flags::INEXACT));
            let (format, bits) = widened.map_or((format, bits), |(bits, _)| (DOUBLE, bits));
            inspect("print", format, bits)
                .map(|text| text.spelled(0).to_string())
                .unwrap_or_default()
        }
    }
}

/// The bits of an encoding, with a space between its fields.
fn fields(format: Format, bits: Encoded) -> String {
    let mut digits = format!("{:0>1$}", format!("{:b}", natural(bits)), format.width() as usize);
    if let Format::Binary(binary) = format {
        digits.insert(1 + binary.exponent_bits() as usize, ' ');
        digits.insert(1, ' ');
    }
    digits
}

/// The sign of a number, and how many magnitudes lie below its own.
fn rank(format: BinaryFormat, bits: Encoded) -> Option<(bool, U512)> {
    let (number, sign_place) = (natural(bits), format.width() - 1);
    let mut magnitude = number & ones(sign_place);
    if format.specials() == Specials::X87 {
        let precision = format.precision() as usize;
        let binades = (magnitude >> precision).saturating_sub(U512::ONE);
        magnitude = (binades << (precision - 1)) + (magnitude & ones(format.precision()));
    }
    matches!(class(Format::Binary(format), bits)?, Class::Zero | Class::Subnormal | Class::Normal)
        .then_some((number.bit(sign_place as usize), magnitude))
}

/// How many steps apart two finite values are.
fn ulps(format: Format, left: Encoded, right: Encoded) -> Option<U512> {
    let Format::Binary(format) = format else {
        let (left, right) = (Parts::of(format, left)?, Parts::of(format, right)?);
        let is_alike = Parts { significand: right.significand, ..left } == right;
        let is_decimal = matches!(format, Format::Decimal(_));
        return (is_decimal && is_alike && left.is_finite())
            .then(|| left.significand.abs_diff(right.significand));
    };
    let ((left_sign, left), (right_sign, right)) = (rank(format, left)?, rank(format, right)?);
    Some(if left_sign == right_sign { left.abs_diff(right) } else { left + right })
}

pub fn difference(format: Format, right: Encoded, wrong: Encoded) -> Vec<String> {
    let mut lines = match (format, Parts::of(format, right), Parts::of(format, wrong)) {
        (Format::DoubleDouble(_), ..) => {
            let [right, wrong] = [right, wrong].map(halves);
            let half = usize::from(right[0] == wrong[0]);
            let heading = format!("in the {} half:", ["high", "low"][half]);
            return [vec![heading], difference(DOUBLE, right[half], wrong[half])].concat();
        }
        (Format::Decimal(_), ..) if !is_canonical(format, wrong) => {
            vec!["the encoding is not canonical".to_owned()]
        }
        (Format::Decimal(_), Some(due), Some(given)) => Vec::from_iter(
            (are_equal(format, right, wrong) && due.exponent != given.exponent).then(|| {
                format!(
                    "the value is right, but its exponent is {}, not {}",
                    given.exponent, due.exponent
                )
            }),
        ),
        _ => vec![
            format!("expected bits: {}", fields(format, right)),
            format!("actual bits:   {}", fields(format, wrong)),
        ],
    };
    lines.extend(
        ulps(format, right, wrong)
            .filter(|ulps| !ulps.is_zero())
            .map(|ulps| format!("off by {ulps} ulp{}", if ulps == U512::ONE { "" } else { "s" })),
    );
    lines
}
