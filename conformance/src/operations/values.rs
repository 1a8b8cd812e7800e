//! What an encoding means, in any format of the catalogue.

use binade_softfloat::catalogue::{Call, Encoded, Format, Outcome, Value};
use binade_softfloat::{Class, Env, F64, Flags, Rounding};
use ruint::aliases::U512;

/// Holds every value of the packed formats.
pub const DOUBLE: Format = Format::Binary(F64::FORMAT);

pub fn natural(bits: Encoded) -> U512 {
    U512::from_limbs(bits.0)
}

pub fn encoded(natural: U512) -> Encoded {
    Encoded(natural.into_limbs())
}

/// The number whose lowest `count` bits are set.
pub fn ones(count: u32) -> U512 {
    !(U512::MAX << count as usize)
}

/// The first result, which must be an encoding.
pub fn first_encoding(outcome: &Outcome) -> Option<Encoded> {
    match outcome.values() {
        [Value::Bits(bits), ..] => Some(*bits),
        _ => None,
    }
}

/// Runs an operation of the library, if the format has it and the operands suit it.
pub fn compute(
    name: &str,
    format: Format,
    rounding: Rounding,
    operands: &[Value],
) -> Option<Outcome> {
    Call::new(name, format).ok()?.apply(rounding, operands).ok()
}

pub fn convert(bits: Encoded, from: Format, to: Format, env: &Env) -> Option<(Encoded, Flags)> {
    let outcome = Call::conversion(from, to).ok()?.apply(env, &[Value::Bits(bits)]).ok()?;
    Some((first_encoding(&outcome)?, outcome.flags))
}

/// A packed code as a value of a format that has operations, and any other encoding as it is.
fn widened(format: Format, bits: Encoded) -> Option<(Format, Encoded)> {
    Some(match format {
        Format::Packed(_) => (DOUBLE, convert(bits, format, DOUBLE, &Env::IEEE)?.0),
        _ => (format, bits),
    })
}

/// Runs an operation that only looks at its operand.
pub fn inspect(name: &str, format: Format, bits: Encoded) -> Option<Value<'static>> {
    let (format, bits) = widened(format, bits)?;
    Some(compute(name, format, Rounding::TiesToEven, &[Value::Bits(bits)])?.values()[0])
}

/// The class of an encoding, unless it is an integer.
pub fn class(format: Format, bits: Encoded) -> Option<Class> {
    match inspect("classify", format, bits)? {
        Value::Class(class) => Some(class),
        _ => None,
    }
}

pub fn is_nan(format: Format, bits: Encoded) -> bool {
    matches!(class(format, bits), Some(Class::QuietNan | Class::SignalingNan))
}

pub fn is_canonical(format: Format, bits: Encoded) -> bool {
    inspect("is_canonical", format, bits) != Some(Value::Truth(false))
}

/// Whether two encodings have one value and one sign.
pub fn are_equal(format: Format, left: Encoded, right: Encoded) -> bool {
    let equality =
        compute("equal_quiet", format, Rounding::TiesToEven, &[left, right].map(Value::Bits));
    equality.is_some_and(|outcome| outcome.values() == [Value::Truth(true)])
        && inspect("is_sign_negative", format, left) == inspect("is_sign_negative", format, right)
}

/// What `decode` makes of an encoding (14.7:8, 16:16).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    pub class: Class,
    pub negative: bool,
    pub exponent: i64,
    /// The significand or the coefficient of a number, or the payload of a NaN.
    pub significand: U512,
}

impl Parts {
    /// The parts of any encoding but an integer. Those of a pair are its high half's.
    pub fn of(format: Format, bits: Encoded) -> Option<Parts> {
        let (format, bits) = match format {
            Format::DoubleDouble(_) => (DOUBLE, halves(bits)[0]),
            _ => widened(format, bits)?,
        };
        match *compute("decode", format, Rounding::TiesToEven, &[Value::Bits(bits)])?.values() {
            [
                Value::Class(class),
                Value::Truth(negative),
                Value::Count(exponent),
                Value::Natural(digits),
            ] => Some(Parts { class, negative, exponent, significand: natural(digits) }),
            _ => None,
        }
    }

    pub fn is_finite(&self) -> bool {
        matches!(self.class, Class::Zero | Class::Subnormal | Class::Normal)
    }
}

/// The high and the low half of a double-double.
pub fn halves(bits: Encoded) -> [Encoded; 2] {
    [bits.0[1].into(), bits.0[0].into()]
}

pub fn pair([high, low]: [Encoded; 2]) -> Encoded {
    (u128::from(high.0[0]) << 64 | u128::from(low.0[0])).into()
}

/// The encoding of a binary or a decimal format with its sign bit set or cleared.
pub fn with_sign(format: Format, bits: Encoded, negative: bool) -> Encoded {
    let mut number = natural(bits);
    number.set_bit(format.width() as usize - 1, negative);
    encoded(number)
}

/// The encoding of a number as `parse` reads it, if the format holds it exactly.
pub fn exactly(format: Format, text: &str) -> Option<Encoded> {
    let (bits, flags) = match format {
        Format::Binary(_) | Format::Decimal(_) | Format::DoubleDouble(_) => {
            let outcome = compute("parse", format, Rounding::TiesToEven, &[Value::Text(text)])?;
            (first_encoding(&outcome)?, outcome.flags)
        }
        Format::Packed(_) => convert(exactly(DOUBLE, text)?, DOUBLE, format, &Env::IEEE)?,
        Format::Integer(integer) => {
            let digits = text.strip_prefix('-');
            let magnitude: U512 = digits.unwrap_or(text).parse().ok()?;
            let is_negative = digits.is_some() && !magnitude.is_zero();
            let value = if is_negative { magnitude.wrapping_neg() } else { magnitude };
            let significant = if is_negative { !value } else { value }.bit_len() as u32;
            let fits = significant + u32::from(integer.is_signed()) <= integer.width()
                && (integer.is_signed() || !is_negative);
            return fits.then(|| encoded(value & ones(integer.width())));
        }
    };
    (flags & Flags::IEEE).is_empty().then_some(bits)
}
