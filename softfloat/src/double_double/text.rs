//! Conversion between pairs and text (17:23, 17:24).
//!
//! The low half may lie a thousand places below the high one, so no product of bounded precision
//! decides its rounding. Both directions are exact.

use core::cmp::Ordering;
use core::fmt::{self, Write};

use super::HALF;
use super::value::{LEAST, Long, Span, Sum, Term, Value, lone, power, scaled_integer, special};
use crate::binary::Unpacked;
use crate::text::{Dyadic, Literal, Numeral, Style, scan, write_exactly, write_shortest};
use crate::word::{Uint, Widest};
use crate::{Env, Flags, ParseError, PrintError, Tie};

/// Every boundary of rounding is a multiple of 2^-`PLACES`, and so of 10^-`PLACES`.
const PLACES: i64 = 1 - LEAST as i64;

/// Every pair is below 10^`WHOLE_DIGITS`.
const WHOLE_DIGITS: i64 = 309;

/// Returns the first `count` digits as an integer.
fn integer<U: Uint>(numeral: Numeral<'_>, count: usize, radix: u32) -> U {
    let (mut total, mut group, mut weight) = (U::ZERO, 0, 1);
    for (character, position) in numeral.characters().zip(1..=count) {
        let digit = char::from(character).to_digit(radix).unwrap_or(0);
        (group, weight) = (group * u64::from(radix) + u64::from(digit), weight * u64::from(radix));
        if position % 15 == 0 || position == count {
            total = total.multiply::<u64, U>(weight).wrapping_add(U::from_u64(group));
            (group, weight) = (0, 1);
        }
    }
    total
}

/// Returns the value of a trimmed decimal, of which the first `count` digits matter.
fn decimal_in<U: Uint>(negative: bool, numeral: Numeral<'_>, count: usize) -> Value {
    let exponent = numeral.exponent + (numeral.count() - count) as i64;
    let (mut total, mut sticky) = (integer::<U>(numeral, count, 10), count < numeral.count());
    let (mut fives, mut zeros) = (exponent.unsigned_abs() as u32, 0);
    if exponent < 0 {
        (total, zeros) = total.normalized();
    }
    while fives > 0 {
        let (step, rest);
        (step, fives) = (5_u64.pow(fives.min(27)), fives.saturating_sub(27));
        (total, rest) =
            if exponent < 0 { total.divide_by_limb(step) } else { (total.multiply(step), 0) };
        sticky |= rest != 0;
    }
    // The quotient has room below the tail, so its own last bit can be the sticky one.
    scaled_integer(negative, total | U::from_bool(sticky), exponent - i64::from(zeros), false)
}

fn decimal(negative: bool, numeral: Numeral<'_>) -> Value {
    let count = numeral.count() as i64;
    let whole_digits = numeral.exponent + count;
    if count == 0 {
        Value::Zero(negative)
    } else if !(-330..=WHOLE_DIGITS).contains(&whole_digits) {
        Value::Finite(Term::extreme(negative, whole_digits > 0).into())
    } else if count + numeral.exponent.abs() <= 90 {
        // Over 5^k the quotient keeps 575 - 2.33 k bits. A tail is at least 10^-count or
        // 2^-53 × 5^-k of it, which leaves more than 55.
        decimal_in::<Widest>(negative, numeral, count as usize)
    } else {
        decimal_in::<Long>(negative, numeral, count.min(whole_digits + PLACES) as usize)
    }
}

fn hexadecimal(negative: bool, numeral: Numeral<'_>) -> Value {
    let count = numeral.count().min(Long::BITS as usize / 4);
    let dropped = (numeral.count() - count) as i64;
    let digits = integer::<Long>(numeral, count, 16);
    scaled_integer(negative, digits, numeral.exponent + 4 * dropped, dropped > 0)
}

pub fn parse(text: &str, env: &Env) -> Result<(u128, Flags), ParseError> {
    let value = match scan(text)? {
        (negative, Literal::Decimal(numeral, _)) => decimal(negative, numeral.trimmed(1)),
        (negative, Literal::Hexadecimal(numeral)) => hexadecimal(negative, numeral.trimmed(4)),
        (negative, Literal::Infinity) => Value::Infinite(negative),
        _ => return HALF.parse(text, env).map(|(nan, flags)| (lone(nan), flags)),
    };
    Ok(value.deliver(env))
}

/// The decimal digits of a value, from a given place down.
type Digits<'a> = &'a mut dyn Iterator<Item = u8>;

/// Hands `read` the digits of a magnitude from the place of 10^`start` down, or without a `start`,
/// from the first, and that place.
fn with_digits(value: Unpacked<Span>, start: Option<i64>, mut read: impl FnMut(Digits<'_>, i64)) {
    let exponent = value.exponent + 1 - Span::BITS as i32;
    // No bound on the power of five is good to that many digits, so they are exact.
    Dyadic { significand: &value.significand.0, exponent }.decide(u64::MAX, |digits| {
        let start = start.unwrap_or(digits.exponent);
        read(&mut (digits.exponent..start).map(|_| 0).chain(digits), start);
    });
}

/// The digits of a shortest text.
struct Shortest {
    /// The first is a zero that takes any carry.
    digits: [u8; (WHOLE_DIGITS + PLACES) as usize + 2],
    count: usize,
}

impl Shortest {
    /// Takes digits of the value until it can be cut off, or rounded up, between the two ends. An
    /// end that is `closed` reads back as the value.
    fn search(&mut self, [low, own, high]: [Digits<'_>; 3], closed: [bool; 2], tie: Tie) {
        let [mut low, mut own, mut high] = [low, own, high].map(Iterator::peekable);
        // How far the digits so far exceed those of the lower end, and fall short of those of the
        // upper. All that matters is whether that is 0, 1 or more.
        let (mut above_low, mut below_high) = (0, 0);
        loop {
            let [lower, digit, upper] =
                [&mut low, &mut own, &mut high].map(|digits| digits.next().unwrap_or(0));
            self.digits[self.count] = digit;
            self.count += 1;
            above_low = (10 * above_low + digit - lower).min(2);
            below_high = (10 * below_high + upper - digit).min(2);
            let can_cut = above_low > 0 || closed[0] && low.peek().is_none();
            let can_raise =
                below_high > 1 || below_high == 1 && (closed[1] || high.peek().is_some());
            if !(can_cut || can_raise) {
                continue;
            }
            let nearer_above = match own.next().unwrap_or(0).cmp(&5) {
                Ordering::Equal => own.peek().is_some() || tie == Tie::Away || digit % 2 == 1,
                ordering => ordering.is_gt(),
            };
            if can_raise && (nearer_above || !can_cut) {
                self.count =
                    self.digits[..self.count].iter().rposition(|&d| d < 9).unwrap_or(0) + 1;
                self.digits[self.count - 1] += 1;
            }
            return;
        }
    }
}

fn print_shortest(sum: Sum, tie: Tie, style: Style<'_>, out: &mut dyn Write) -> fmt::Result {
    let (value, negative) = (sum.total::<Span>(), sum.head.negative);
    let gaps = [!negative, negative].map(|down| (down, sum.gap(down)));
    let [low, high] =
        gaps.map(|(down, gap)| value.plus(power(down, gap - 1), Span::BITS - 4).unwrap_or(value));
    // A tie goes to the even multiple of the gap.
    let closed = gaps.map(|(_, gap)| sum.last_place() > gap);
    let (mut shortest, mut exponent) = (Shortest { digits: [0; _], count: 1 }, 0);
    with_digits(high, None, |high, start| {
        exponent = start + 1;
        with_digits(value, Some(start), |own, _| {
            with_digits(low, Some(start), |low, _| shortest.search([low, own, high], closed, tie));
        });
    });
    let digits = &mut shortest.digits[..shortest.count];
    digits.iter_mut().for_each(|digit| *digit += b'0');
    let digits = str::from_utf8(digits).map_err(|_| fmt::Error)?;
    let significant = digits.trim_start_matches('0');
    let exponent = exponent as i32 - (digits.len() - significant.len()) as i32;
    write_shortest(out, style, exponent, significant.trim_end_matches('0'))
}

/// Writes the prefix of `style` and then the magnitude.
pub fn print(bits: u128, style: Style<'_>, out: &mut dyn Write) -> Result<Flags, PrintError> {
    match (Value::of(bits), style.notation.tie()) {
        (Value::Finite(sum), Some(tie)) => print_shortest(sum, tie, style, out)?,
        (Value::Finite(sum), None) => return write_exactly(out, style, Some(sum.total::<Span>())),
        (other, _) => {
            let half = special(bits).unwrap_or(HALF.zero(other.is_negative()));
            return HALF.print(half, style, out);
        }
    }
    Ok(Flags::NONE)
}
