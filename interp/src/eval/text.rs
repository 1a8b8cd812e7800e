//! The text of a float (3.12:39 to 3.12:42). The digits are the library's; this lays them out.

use std::ops::RangeInclusive;

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{BinaryStandard, Env, F32, F64, Float};

use super::general::answer;
use crate::typed::FloatTy;

/// What `@dbg` prints for the float of type `ty` whose encoding is `word`.
pub fn float_text(ty: FloatTy, word: u64) -> String {
    match ty {
        FloatTy::F32 => lay_out(F32::from_bits(word as u32), -6..=12),
        FloatTy::F64 => lay_out(F64::from_bits(word), -5..=15),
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
        Format::Integer(integer) => integer_text(bits, format.width(), integer.is_signed()),
        _ => {
            let widen = Call::conversion(format, F64::FORMAT.into()).expect("it decodes");
            match answer(widen, &Env::IEEE, &[Value::Bits(bits)]) {
                Value::Bits(wide) => float_text(FloatTy::F64, wide.0[0]),
                _ => unreachable!("a conversion gives an encoding"),
            }
        }
    }
}

/// An integer of any width, in decimal.
fn integer_text(Encoded(mut limbs): Encoded, width: u32, signed: bool) -> String {
    let top = width as usize - 1;
    let negative = signed && limbs[top / 64] >> (top % 64) & 1 == 1;
    let limbs = &mut limbs[..=top / 64];
    if negative {
        let mut carry = true;
        for limb in limbs.iter_mut() {
            (*limb, carry) = (!*limb).overflowing_add(carry.into());
        }
        limbs[top / 64] &= u64::MAX >> (63 - top % 64);
    }
    let mut digits = Vec::new();
    while digits.is_empty() || limbs.iter().any(|&limb| limb != 0) {
        let digit = limbs.iter_mut().rev().fold(0, |remainder: u128, limb| {
            let dividend = remainder << 64 | u128::from(*limb);
            *limb = (dividend / 10) as u64;
            dividend % 10
        });
        digits.push(char::from(b'0' + digit as u8));
    }
    digits.into_iter().chain(negative.then_some('-')).rev().collect()
}

/// `in_full` holds the decimal exponents for which no exponent is written (3.12:41).
fn lay_out<S: BinaryStandard<W>, const W: usize>(
    value: Float<S, W>,
    in_full: RangeInclusive<i32>,
) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    // 3.12:40, 3.12:40a
    let Some(shortest) = value.shortest().filter(|_| !value.is_zero()) else {
        // 3.12:42
        return if value.is_nan() {
            "NaN".to_owned()
        } else {
            format!("{sign}{}", if value.is_zero() { "0.0" } else { "inf" })
        };
    };
    // 3.12:41a
    let (digits, exponent) = (shortest.digits(), shortest.exponent());
    let whole = exponent.unsigned_abs() as usize + 1;
    match digits.split_at(1) {
        (first, "") if !in_full.contains(&exponent) => format!("{sign}{first}e{exponent:+}"),
        (first, rest) if !in_full.contains(&exponent) => {
            format!("{sign}{first}.{rest}e{exponent:+}")
        }
        _ if exponent < 0 => format!("{sign}0.{}{digits}", "0".repeat(whole - 2)),
        _ if digits.len() <= whole => format!("{sign}{digits:0<whole$}.0"),
        _ => format!("{sign}{}.{}", &digits[..whole], &digits[whole..]),
    }
}
