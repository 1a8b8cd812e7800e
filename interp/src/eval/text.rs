//! The text of a float (3.12:39 to 3.12:42). The digits are the library's; this lays them out.

use std::ops::RangeInclusive;

use binade_softfloat::{BinaryStandard, F32, F64, Float};

use crate::typed::FloatTy;

/// What `@dbg` prints for the float of type `ty` whose encoding is `word`.
pub fn float_text(ty: FloatTy, word: u64) -> String {
    match ty {
        FloatTy::F32 => lay_out(F32::from_bits(word as u32), -6..=12),
        FloatTy::F64 => lay_out(F64::from_bits(word), -5..=15),
    }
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
