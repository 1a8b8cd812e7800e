//! The text of a float (3.12:39 to 3.12:42). The digits are the library's; this lays them out.

use std::ops::RangeInclusive;

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{BinaryStandard, Env, F32, F64, Float};

use super::general::answer;
use crate::inspect::Number;
use crate::typed::FloatTy;

/// What `@dbg` prints for the float of type `ty` whose encoding is `word`.
pub fn float_text(ty: FloatTy, word: u64) -> String {
    let mut text = String::with_capacity(24);
    write_float(&mut text, ty, word);
    text
}

/// Appends [`float_text`] to `out`, and allocates nothing else.
#[inline]
pub fn write_float(out: &mut String, ty: FloatTy, word: u64) {
    match ty {
        FloatTy::F32 => lay_out(out, F32::from_bits(word as u32), -6..=12),
        FloatTy::F64 => lay_out(out, F64::from_bits(word), -5..=15),
    }
}

/// What `@dbg` prints for an encoding of any format (20.2:5). `print` is the format's call of that
/// name, if the caller has it.
pub fn format_text(format: Format, bits: Encoded, print: Option<Call>) -> String {
    match format {
        _ if format == F32::FORMAT.into() => float_text(FloatTy::F32, bits.0[0]),
        _ if format == F64::FORMAT.into() => float_text(FloatTy::F64, bits.0[0]),
        _ if format.is_float() => {
            let print = print.or_else(|| Call::new("print", format).ok());
            let print = print.expect("every float format is printed");
            answer(print, &Env::IEEE, &[Value::Bits(bits)]).spelled(0).to_string()
        }
        Format::Integer(_) => Number { format, bits }.to_string(),
        _ => float_text(FloatTy::F64, Number { format, bits }.carried().bits.0[0]),
    }
}

/// `in_full` holds the decimal exponents for which no exponent is written (3.12:41).
#[inline]
fn lay_out<S: BinaryStandard<W>, const W: usize>(
    out: &mut String,
    value: Float<S, W>,
    in_full: RangeInclusive<i32>,
) {
    const ZEROS: &str = "0000000000000000";
    // 3.12:42
    if value.is_nan() {
        return out.push_str("NaN");
    }
    out.extend(value.is_sign_negative().then_some('-'));
    // 3.12:40, 3.12:40a
    let Some(shortest) = value.shortest().filter(|_| !value.is_zero()) else {
        return out.push_str(if value.is_zero() { "0.0" } else { "inf" });
    };
    // 3.12:41a
    let (digits, exponent) = (shortest.digits(), shortest.exponent());
    let magnitude = exponent.unsigned_abs();
    let whole = magnitude as usize + 1;
    if !in_full.contains(&exponent) {
        let (first, rest) = digits.split_at(1);
        out.push_str(first);
        out.extend((!rest.is_empty()).then_some('.'));
        out.extend([rest, if exponent < 0 { "e-" } else { "e+" }]);
        // The exponent is not 0, and has at most three digits.
        for place in [100, 10, 1].into_iter().filter(|&place| magnitude >= place) {
            out.push(char::from(b'0' + (magnitude / place % 10) as u8));
        }
    } else if exponent < 0 {
        out.extend(["0.", &ZEROS[..whole - 2], digits]);
    } else if digits.len() <= whole {
        out.extend([digits, &ZEROS[..whole - digits.len()], ".0"]);
    } else {
        out.extend([&digits[..whole], ".", &digits[whole..]]);
    }
}
