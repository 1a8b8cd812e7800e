//! Real numbers from text, and as text.

use num_bigint::BigInt;
use num_traits::One;

use super::ratio::Ratio;
use super::{NUMERATOR_BITS, Real};

/// The digits of a text that are read. They fill a numerator, so later ones could not be kept.
const DIGITS_READ: usize = NUMERATOR_BITS as usize / 3;

/// floor(`bits` × log10 2), with the logarithm to 20 places.
fn digits_in(bits: i64) -> i64 {
    (i128::from(bits) * 30_102_999_566_398_119_521).div_euclid(10_i128.pow(20)) as i64
}

/// Writes ±0.`digits` × 10^(`exponent` + 1), without an exponent if that is in `in_full` or the digits
/// reach the point. `more` is "…" if the number goes on.
fn lay_out(digits: &str, exponent: i64, more: &str, in_full: std::ops::Range<i64>) -> String {
    let digits = if more.is_empty() { digits.trim_end_matches('0') } else { digits };
    let whole = exponent.unsigned_abs() as usize + 1;
    match digits.split_at(1) {
        _ if (in_full.start..0).contains(&exponent) => {
            format!("0.{}{digits}{more}", "0".repeat(whole - 2))
        }
        _ if exponent >= 0 && digits.len() > whole => {
            format!("{}.{}{more}", &digits[..whole], &digits[whole..])
        }
        _ if more.is_empty()
            && (in_full.contains(&exponent) || digits.len() as i64 == exponent + 1) =>
        {
            format!("{digits:0<whole$}")
        }
        (first, "") => format!("{first}{more}e{exponent:+}"),
        (first, rest) => format!("{first}.{rest}{more}e{exponent:+}"),
    }
}

impl Real {
    /// The number that a decimal or hexadecimal text denotes (15:2). Underscores are ignored.
    pub fn parse(text: &str) -> Option<Real> {
        let text = text.replace('_', "").to_ascii_lowercase();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
        let (numeral, base, marker, radix, weight) = match unsigned.strip_prefix("0x") {
            Some(numeral) => (numeral, 16, 'p', 2, 4),
            None => (unsigned, 10, 'e', 10, 1),
        };
        let (numeral, exponent) = numeral.split_once(marker).unwrap_or((numeral, "0"));
        let (whole, fraction) = numeral.split_once('.').unwrap_or((numeral, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(base)) {
            return None;
        }
        let exponent = match exponent.parse::<i32>().map_err(|error| *error.kind()) {
            Ok(exponent) => exponent,
            Err(std::num::IntErrorKind::PosOverflow) => i32::MAX,
            Err(std::num::IntErrorKind::NegOverflow) => i32::MIN,
            Err(_) => return None,
        };
        let digits = digits.trim_start_matches('0');
        let kept = digits.trim_end_matches('0');
        let (kept, dropped) = kept.split_at(kept.len().min(DIGITS_READ));
        let integer = BigInt::parse_bytes(kept.as_bytes(), base).unwrap_or_default();
        let integer = Real::dyadic(if text.starts_with('-') { -integer } else { integer }, 0);
        let places = (digits.len() - kept.len()) as i64 - fraction.len() as i64;
        let rest = Real::from(i64::from(!dropped.is_empty()));
        Some(integer.widened(&rest).scaled(radix, i64::from(exponent) + weight * places))
    }

    /// floor(log10 |middle|), or one less for a power of ten that is too long to be exact. The middle
    /// must not be zero.
    pub fn decimal_exponent(&self) -> i64 {
        let scale = 3 - digits_in(self.middle.top());
        self.middle().abs().scaled(10, scale).middle_floor().to_string().len() as i64 - 1 - scale
    }

    /// How many significant digits are certain, to a tenth of a unit in the last.
    pub fn known_digits(&self) -> usize {
        match self.sign() {
            _ if self.is_exact() => usize::MAX,
            None => 0,
            Some(_) => {
                let bits = self.middle.top() - self.radius().middle.top() - 2;
                (digits_in(bits) - 1).max(0) as usize
            }
        }
    }

    /// The magnitude with `count` digits before the point, and the power of ten that it was scaled by.
    fn shifted(&self, count: usize) -> (Real, i64) {
        let scale = count as i64 - 1 - self.decimal_exponent();
        (self.abs().scaled(10, scale), scale)
    }

    fn written(
        &self,
        (digits, scale): (&Real, i64),
        more: &str,
        in_full: std::ops::Range<i64>,
    ) -> String {
        let digits = digits.middle_floor().to_string();
        let sign = if self.middle.is_negative() { "-" } else { "" };
        sign.to_owned() + &lay_out(&digits, digits.len() as i64 - 1 - scale, more, in_full)
    }

    /// A power of ten that is above its magnitude.
    pub fn bound(&self) -> String {
        let bits = self.above().log_b().to_int::<i64>().value();
        bits.map_or("inf".to_owned(), |bits| format!("1e{:+}", digits_in(bits + 1) + 1))
    }

    /// What can be said of a number that has no certain digit.
    fn vague(&self) -> String {
        if self.is_known() { format!("0 ± {}", self.bound()) } else { "unknown".to_owned() }
    }

    /// Its magnitude as `62%`, or as `1.6e-13` if it is very small or very large.
    pub fn proportion(&self) -> String {
        match self.known_digits() > 0
            && !self.is_zero()
            && (-3..2).contains(&self.decimal_exponent())
        {
            true => format!(
                "{}%",
                self.abs().scaled(10, 2).rounded(if self.decimal_exponent() < -2 { 2 } else { 3 })
            ),
            false => self.abs().rounded(2),
        }
    }

    /// Whether it is a fraction whose binary digits have no end.
    pub fn recurs_in_binary(&self) -> bool {
        self.is_exact() && !self.middle.denominator.is_one()
    }

    /// Its first `count` significant digits, or as many as are certain, and `…` if there are more. If
    /// it is too near a shorter number to tell which side it lies on, that number follows `≈`.
    pub fn digits(&self, count: usize) -> String {
        match count.min(self.known_digits()) {
            _ if self.is_zero() => "0".to_owned(),
            0 => self.vague(),
            count => {
                let (shifted, scale) = self.shifted(count);
                match shifted.floor() {
                    Some(floor) => {
                        let more = if shifted.is_integer() { "" } else { "…" };
                        self.written((&floor, scale), more, -6..21)
                    }
                    None => {
                        let nearest = &shifted + &Real::dyadic(1, -1);
                        format!("≈{}", self.written((&nearest, scale), "", -6..21))
                    }
                }
            }
        }
    }

    /// It rounded to `count` significant digits, or to as many as are certain.
    pub fn rounded(&self, count: usize) -> String {
        match count.min(self.known_digits()) {
            _ if self.is_zero() => "0".to_owned(),
            0 => self.vague(),
            count => {
                // An integer that is written in full is written to its last digit.
                let whole =
                    usize::try_from(self.decimal_exponent() + 1).ok().filter(|&whole| whole <= 6);
                let count = count.max(whole.unwrap_or(0)).min(self.known_digits());
                let (shifted, scale) = self.shifted(count);
                self.written((&(&shifted + &Real::dyadic(1, -1)), scale), "", -3..6)
            }
        }
    }

    /// As [`rounded`](Self::rounded), with `+` before a positive number.
    pub fn signed(&self, count: usize) -> String {
        let is_positive = self.known_digits() > 0 && self.sign().is_some_and(|sign| sign.is_gt());
        format!("{}{}", if is_positive { "+" } else { "" }, self.rounded(count))
    }

    /// How many digits it has, from the first that is not zero, if it is an exact multiple of a
    /// power of two.
    pub fn length(&self) -> Option<i64> {
        (self.is_exact() && !self.is_zero() && self.middle.denominator.is_one())
            .then(|| self.decimal_exponent() + 1 - self.middle.exponent.min(0))
    }

    /// It as a fraction such as `1/3`, if that is short and its decimal digits have no end.
    pub fn fraction(&self) -> Option<String> {
        let Ratio { numerator, denominator, exponent } = &self.middle;
        let is_short = numerator.bits() + denominator.bits() + exponent.unsigned_abs() < 64;
        (self.is_exact() && is_short && !self.scaled(10, 64).is_integer()).then(|| {
            format!("{}/{}", numerator << *exponent.max(&0), denominator << -exponent.min(&0))
        })
    }
}
