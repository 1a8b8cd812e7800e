//! Parsing and printing (15). MPFR converts between the radices.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Flags, Rounding};
use rug::float::{Round, Special};
use rug::{Float, Integer};

use super::exact::{evaluate, goes_up, leading, scaled, signed};
use super::machine::Machine;

/// A text of more significant digits than this is abbreviated.
const MOST_DIGITS: i64 = 200_000;

pub(crate) fn take_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// Returns the value of an unsigned numeral in lower case, as [`evaluate`] does.
pub(crate) fn numeral(text: &str, precision: u32) -> Option<Float> {
    let (text, radix, marker) =
        text.strip_prefix("0x").map_or((text, 10, 'e'), |hex| (hex, 16, 'p'));
    let (digits, exponent) = text.split_once(marker).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let number = |digits: &str, radix: u32| {
        let plain = digits.chars().all(|digit| digit.is_digit(radix));
        Integer::from_str_radix(digits, radix as i32).ok().filter(|_| plain)
    };
    let significand = number(&[whole, fraction].concat(), radix)?;
    let (negative, exponent) = take_sign(exponent);
    let exponent = number(exponent, 10)?.to_i32().map_or(1 << 31, i64::from);
    let (exponent, places) = (if negative { -exponent } else { exponent }, fraction.len() as i64);
    let toward = Rounding::TowardZero;
    Some(if radix == 16 {
        scaled(evaluate(&significand, precision, toward), exponent - 4 * places)
    } else {
        evaluate(
            Float::parse(format!("{significand}e{}", exponent - places)).ok()?,
            precision,
            toward,
        )
    })
}

/// Returns the first `count` decimal digits of a finite value other than zero, and the exponent of the first.
pub(crate) fn first_digits(value: &Float, count: i64, round: Round) -> (String, i64) {
    let (_, digits, exponent) =
        value.as_abs().to_sign_string_exp_round(10, Some(count as usize), round);
    (digits, i64::from(exponent.expect("the value is finite and not zero")) - 1)
}

pub(crate) fn decimal_exponent(value: &Float) -> i64 {
    if value.is_zero() { 0 } else { first_digits(value, 2, Round::Down).1 }
}

/// Returns the number of decimal places of a finite value, which is its number of binary places.
pub(crate) fn places(value: &Float) -> i64 {
    let (integer, exponent) = value.to_integer_exp().expect("the value is finite");
    integer.find_one(0).map_or(0, |lowest| (-i64::from(exponent) - i64::from(lowest)).max(0))
}

/// Rounds a finite value to a multiple of 10^`place`, and returns the magnitude in those units.
fn units(value: &Float, place: i64, direction: Rounding) -> Integer {
    if value.is_zero() {
        return Integer::new();
    }
    // The digits down to a tenth of a unit, and then one that tells whether anything follows.
    let count = decimal_exponent(value) - place + 2;
    let extended: Integer = if count < 1 {
        Integer::from(1)
    } else {
        let [below, above] =
            [Round::Down, Round::Up].map(|round| first_digits(value, count, round));
        format!("{}{}", below.0, u8::from(below != above)).parse().expect("these are digits")
    };
    let (units, rest) = extended.div_rem(Integer::from(100));
    let midpoint = rest.cmp(&Integer::from(50));
    let up = rest != 0 && goes_up(direction, value.is_sign_negative(), units.is_odd(), midpoint);
    units + u32::from(up)
}

/// Puts a point before the last `places` digits, with zeros in front as needed.
fn pointed(digits: &str, places: usize) -> String {
    let mut text = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    text
}

fn exponential(digits: &str, exponent: i64) -> String {
    format!("{}e{exponent}", pointed(digits, digits.len() - 1))
}

pub(crate) fn fixed(value: &Float, places: i64, direction: Rounding) -> String {
    if decimal_exponent(value) + 1 + places.min(self::places(value)) > MOST_DIGITS {
        let (digits, exponent) = first_digits(value, 40, Round::Down);
        return exponential(&digits, exponent).replace('e', "...e");
    }
    pointed(&units(value, -places, direction).to_string(), places as usize)
}

pub(crate) fn scientific(value: &Float, places: i64, direction: Rounding) -> String {
    let (exponent, count) = (decimal_exponent(value), places as usize + 1);
    let mut digits = units(value, exponent - places, direction).to_string();
    let carried = digits.len() > count;
    digits.push_str(&"0".repeat(count));
    exponential(&digits[..count], exponent + i64::from(carried))
}

pub(crate) fn hexadecimal(value: &Float) -> String {
    let fraction = scaled(value.clone(), -leading(value));
    let places = (places(&fraction) as usize).div_ceil(4);
    let digits =
        scaled(fraction.abs(), 4 * places as i64).to_integer().expect("the value is finite");
    format!("0x{}p{:+}", pointed(&format!("{digits:x}"), places), leading(value))
}

impl Machine {
    pub(crate) fn parse(&mut self, text: &str) -> Option<Encoded> {
        let text = text.to_ascii_lowercase();
        let (negative, text) = take_sign(&text);
        let magnitude = match text {
            "snan" if self.target.payload_bits() > 0 => {
                return self.target.nan(negative, false, Integer::from(1));
            }
            "nan" | "snan" => return Some(self.quiet_nan(negative, Integer::new())),
            "inf" | "infinity" => self.admit(Float::with_val(1, Special::Infinity)),
            _ => numeral(text, self.target.precision)?,
        };
        Some(self.deliver(&signed(magnitude, negative)))
    }

    /// Prints any encoding, given the text of the magnitude of a finite value.
    pub(super) fn print(&self, bits: &Encoded, magnitude: impl FnOnce(&Float) -> String) -> String {
        let value = self.source.decode(bits).value;
        let sign = if value.is_sign_negative() { "-" } else { "" };
        if value.is_nan() {
            "NaN".to_owned()
        } else if value.is_infinite() {
            format!("{sign}inf")
        } else {
            format!("{sign}{}", magnitude(&value))
        }
    }

    pub(super) fn shortest(&self, value: &Float) -> String {
        let (layout, own) = (self.source, self.source.encode(&value.as_abs()));
        shortest(value, layout.precision, |read| {
            let (bits, flags) = Self::nearby(layout, read, Rounding::TiesToEven);
            bits == own && !flags.contains(Flags::OVERFLOW)
        })
    }
}

/// Returns the shortest text whose value, as [`evaluate`] gives it for `precision`, `reads_back`.
pub(crate) fn shortest(
    value: &Float,
    precision: u32,
    reads_back: impl Fn(&Float) -> bool,
) -> String {
    if value.is_zero() {
        return "0.0".to_owned();
    }
    let first = decimal_exponent(value);
    // The nearer of the two neighbours of `count` digits, or else the other, if it reads back.
    let candidate = |count: i64| {
        let place = first + 1 - count;
        let directions = [Rounding::TiesToEven, Rounding::TowardZero, Rounding::AwayFromZero];
        directions.into_iter().find_map(|direction| {
            let digits = units(value, place, direction).to_string();
            let read = numeral(&format!("{digits}e{place}"), precision)?;
            let exponent = place + digits.len() as i64 - 1;
            reads_back(&read).then_some((digits, exponent))
        })
    };
    // A neighbour with one digit more is no farther away, so the search can bisect.
    let counts: Vec<i64> = (1..=i64::from(precision) + 2).collect();
    let fewest = counts[counts.partition_point(|&count| candidate(count).is_none())];
    let (digits, exponent) = candidate(fewest).expect("the search found it");
    let digits = digits.trim_end_matches('0');
    let places = digits.len() as i64 - 1 - exponent;
    match exponent {
        -4..=15 if places > 0 => pointed(digits, places as usize),
        -4..=15 => format!("{digits}{}.0", "0".repeat(-places as usize)),
        _ => exponential(digits, exponent),
    }
}
