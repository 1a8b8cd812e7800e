//! The preview against the catalogue: whatever that lists, a program can name and run.

use binade_interp::{Float, Session};
use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value, parse_behavior};

use crate::session::{answer, previewing};

const BEHAVIOR: &str = "up,arm";

/// An ordinary value of any format, which differs with `index`.
fn sample(format: Format, index: usize) -> Encoded {
    let wide = Value::Bits([1.5_f64, 0.7, 2.25][index % 3].to_bits().into());
    let convert = Call::conversion("f64".parse().unwrap(), format).unwrap();
    match convert.apply(parse_behavior("ties_even").unwrap(), &[wide]).unwrap().values() {
        &[Value::Bits(bits)] => bits,
        other => panic!("{other:?}"),
    }
}

/// How a program makes the value with this encoding.
fn written(format: Format, Encoded(limbs): Encoded) -> String {
    match (format, format.width()) {
        (Format::Integer(_), ..=64) => format!("{{ let n: {format} = {}; n }}", limbs[0]),
        (_, ..=64) => format!("@from_bits({format}, {})", limbs[0]),
        (_, width) => format!("@from_bits({format}, {:?})", &limbs[..width.div_ceil(64) as usize]),
    }
}

/// A condition that holds if the expression `actual` is `expected`.
fn is(actual: &str, expected: Value, target: Format) -> String {
    let variant = |word: String| {
        word.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect::<String>()
    };
    let spelled = expected.spelled(target.width()).to_string();
    match expected {
        Value::Bits(bits) if matches!(target, Format::Integer(_)) && target.width() <= 64 => {
            format!("{actual} == {}", Float { format: target, bits, origin: None })
        }
        Value::Bits(bits) => format!("@to_bits({actual}) == @to_bits({})", written(target, bits)),
        Value::Natural(bits) if target.width() <= 64 => format!("{actual} == {}", bits.0[0]),
        Value::Natural(bits) => format!("@to_bits({actual}) == {:?}", bits.0),
        Value::Ordering(_) => format!("{actual} == std.formats.Ordering.{}", variant(spelled)),
        Value::Class(_) => format!("{actual} == std.formats.Class.{}", variant(spelled)),
        Value::Printed(_) => format!("{actual} == {spelled:?}"),
        _ => format!("{actual} == {spelled}"),
    }
}

fn check(session: &mut Session, call: Call) {
    let (format, operation) = (call.format(), call.operation());
    let samples = [0, 1, 2].map(|index| sample(format, index));
    let operand = |(index, kind): (usize, &Kind)| match kind {
        Kind::Bits => (Value::Bits(samples[index % 3]), written(format, samples[index % 3])),
        Kind::Slice => {
            let part = &samples[index % 2..][..2];
            (
                Value::Slice(part),
                format!("[{}, {}]", written(format, part[0]), written(format, part[1])),
            )
        }
        Kind::Natural => (Value::Natural(11_u64.into()), "11".to_owned()),
        Kind::Count => (Value::Count(2), "2".to_owned()),
        Kind::Truth => (Value::Truth(index == 0), (index == 0).to_string()),
        Kind::Text => (Value::Text("0.3"), "\"0.3\"".to_owned()),
        _ => panic!("no operand is a {kind:?}"),
    };
    let (operands, mut arguments): (Vec<_>, Vec<_>) =
        operation.operands.iter().enumerate().map(operand).unzip();
    if !operation.operands.iter().any(|kind| matches!(kind, Kind::Bits | Kind::Slice)) {
        arguments.insert(0, format.to_string());
    }
    let text = format!("@{call}({}, \"{BEHAVIOR}\")", arguments.join(", "));
    let outcome = call.apply(parse_behavior(BEHAVIOR).unwrap(), &operands).unwrap();
    let results = outcome.values();
    let part = |(index, &result): (usize, &Value)| {
        let path = match result.kind() {
            _ if results.len() == 1 => String::new(),
            _ if results.iter().all(|result| result.kind() == Kind::Bits) => format!("[{index}]"),
            Kind::Bits => ".value".to_owned(),
            kind => format!(".{kind:?}").to_lowercase(),
        };
        is(&format!("r{path}"), result, call.target())
    };
    let flags = outcome.flags.names().map(|name| format!("f.{}", name.to_lowercase()));
    let conditions: Vec<String> = results.iter().enumerate().map(part).chain(flags).collect();
    let entry = format!("let r = {text}; let f = @flags({text}); {}", conditions.join(" && "));
    assert_eq!(answer(session, &entry), "true: bool", "{entry}");
}

/// Every operation, on a format of each family and size of word, and every format as a target.
#[test]
fn every_call_of_the_catalogue_is_an_intrinsic() {
    let (session, mut kinds) = (&mut previewing(), Vec::new());
    for (_, format) in Format::named() {
        let kind = (format.family(), format.width().next_power_of_two().clamp(32, 256));
        if !kinds.contains(&kind) {
            kinds.push(kind);
            Call::all(format).for_each(|call| check(session, call));
        }
    }
}

#[test]
fn every_float_format_has_the_operators_and_intrinsics_of_rue() {
    let session = &mut previewing();
    let function = "fn works(comptime T: type) -> bool {
        let mut x: T = comptime { 1.0 + 0.5 };
        let n: i32 = @float_to_int(x);
        let two: f64 = @float_cast(@ceil(x));
        x *= @int_to_float(n + 1);
        x / 2.0 - 0.5 == @floor(1.5) && -x < @sqrt(4.0) && @round(x) >= @trunc(x) && two == 2.0
            && [x] != [-x] && std.math.rem(T, x, 2.0) == 1.0 && @total_cmp(x, -x) > 0
            && @parse(T, @to_string(x)) == x
    }";
    assert_eq!(answer(session, function), "");
    for (name, _) in Format::named().filter(|(name, format)| format.is_float() && *name != "f64") {
        let entry = format!("works({name}) && 1.5{name} == 3.0{name} / 2.0");
        assert_eq!(answer(session, &entry), "true: bool", "{name}");
    }
}
