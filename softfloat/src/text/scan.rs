//! The syntax of a number in text.

use core::fmt;

use super::ZEROS;

/// Why text could not be read as a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// The text is empty.
    Empty,
    /// The text ends where a digit must come.
    MissingDigit,
    /// A character cannot continue a number.
    Unexpected {
        /// Its offset in bytes.
        offset: usize,
    },
    /// A radix other than 10 was asked for, through the traits of the feature `num-traits`.
    Radix,
    /// The text agrees with a rounding boundary for more digits than there is room to work out.
    /// That takes an exponent beyond the range of binary128 and some 3,600 matching digits, or with
    /// the feature `alloc`, an exponent beyond the range of binary512 and some 880,000.
    TooClose,
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => formatter.write_str("expected a number, but the text is empty"),
            Self::MissingDigit => formatter.write_str("the number ends where a digit must come"),
            Self::Unexpected { offset } => {
                write!(formatter, "unexpected character at byte {offset} of the number")
            }
            Self::Radix => formatter.write_str("only a radix of 10 can be read"),
            Self::TooClose if cfg!(feature = "alloc") => {
                formatter.write_str("the number matches a rounding boundary for 880,000 digits")
            }
            Self::TooClose => formatter
                .write_str("rounding a number this near a boundary needs the `alloc` feature"),
        }
    }
}

impl core::error::Error for ParseError {}

/// The digits on each side of the point, and the exponent that follows them.
#[derive(Clone, Copy)]
pub(crate) struct Numeral<'a> {
    pub integer: &'a [u8],
    pub fraction: &'a [u8],
    /// Held within ±2^62, far beyond the length of any text.
    pub exponent: i64,
}

impl<'a> Numeral<'a> {
    /// Drops the zeros at both ends, and makes `exponent` that of the last digit. A digit is worth
    /// `weight` in the exponent.
    pub fn trimmed(self, weight: i64) -> Self {
        let end = |digits: &'a [u8]| {
            &digits[..digits.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1)]
        };
        let fraction = end(self.fraction);
        let integer = if fraction.is_empty() { end(self.integer) } else { self.integer };
        let places = (self.integer.len() - integer.len()) as i64 - fraction.len() as i64;
        Self { integer, fraction, exponent: self.exponent + weight * places }
            .without_leading_zeros()
    }

    /// Drops the zeros before the first other digit, and leaves `exponent` as it is.
    pub fn without_leading_zeros(self) -> Self {
        let start =
            |digits: &'a [u8]| &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
        let integer = start(self.integer);
        let fraction = if integer.is_empty() { start(self.fraction) } else { self.fraction };
        Self { integer, fraction, ..self }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.integer.len() + self.fraction.len()
    }

    pub fn characters(self) -> impl Iterator<Item = u8> + Clone {
        self.integer.iter().chain(self.fraction).copied()
    }
}

/// What follows the sign.
pub(crate) enum Literal<'a> {
    /// With all its digits as an integer modulo 2^64.
    Decimal(Numeral<'a>, u64),
    /// With a binary exponent.
    Hexadecimal(Numeral<'a>),
    Infinity,
    Nan {
        signaling: bool,
    },
}

/// Appends the decimal digits at the start of `text` to `value`, modulo 2^64, and returns what
/// follows.
#[inline(always)]
fn take_digits<'a>(mut text: &'a [u8], value: &mut u64) -> &'a [u8] {
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (*value, text) = (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), rest);
    }
    text
}

/// As [`take_digits`], for a run that is likely to be long.
#[inline(always)]
pub(super) fn take_many_digits<'a>(mut text: &'a [u8], value: &mut u64) -> &'a [u8] {
    while let Some((chunk, rest)) = text.split_first_chunk() {
        let ones = u64::from_le_bytes(*chunk) ^ ZEROS;
        if (ones | ones.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
            break;
        }
        // Each step joins neighbouring lanes.
        let twos = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
        let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
        let eight = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
        (*value, text) = (value.wrapping_mul(100_000_000).wrapping_add(eight), rest);
    }
    take_digits(text, value)
}

#[inline(always)]
fn take_sign(text: &[u8]) -> (bool, &[u8]) {
    let first = text.first().copied().unwrap_or(0);
    (first == b'-', &text[usize::from((first == b'-') | (first == b'+'))..])
}

/// Reads digits with `take`, at most one point among them, and then an exponent after `marker`. A
/// failure gives the text that is left.
#[inline(always)]
fn numeral<'a>(
    text: &'a [u8],
    marker: u8,
    mut take: impl FnMut(&'a [u8], bool) -> &'a [u8],
) -> Result<Numeral<'a>, &'a [u8]> {
    let mut rest = take(text, false);
    let mut numeral =
        Numeral { integer: &text[..text.len() - rest.len()], fraction: &[], exponent: 0 };
    if let [b'.', after @ ..] = rest {
        rest = take(after, true);
        numeral.fraction = &after[..after.len() - rest.len()];
    }
    match rest {
        _ if numeral.count() == 0 => Err(rest),
        [] => Ok(numeral),
        [letter, signed @ ..] if letter | 0x20 == marker => {
            let ((negative, digits), mut magnitude) = (take_sign(signed), 0);
            let rest = take_digits(digits, &mut magnitude);
            if digits.is_empty() || !rest.is_empty() {
                return Err(rest);
            }
            if digits.len() > 18 && digits[..digits.len() - 18].iter().any(|&digit| digit != b'0') {
                magnitude = 1 << 62;
            }
            Ok(Numeral {
                exponent: if negative { -(magnitude as i64) } else { magnitude as i64 },
                ..numeral
            })
        }
        _ => Err(rest),
    }
}

/// Returns the sign and the rest of a number.
#[inline(always)]
pub(crate) fn scan(text: &str) -> Result<(bool, Literal<'_>), ParseError> {
    let ((negative, unsigned), mut value) = (take_sign(text.as_bytes()), 0);
    let decimal = numeral(unsigned, b'e', |digits, fraction| {
        if fraction {
            take_many_digits(digits, &mut value)
        } else {
            take_digits(digits, &mut value)
        }
    });
    match decimal {
        Ok(numeral) => Ok((negative, Literal::Decimal(numeral, value))),
        Err(rest) => Ok((negative, other_literal(text.len(), unsigned, rest)?)),
    }
}

/// Reads text that stopped being a decimal at `rest`.
#[cold]
fn other_literal<'a>(
    length: usize,
    unsigned: &'a [u8],
    rest: &'a [u8],
) -> Result<Literal<'a>, ParseError> {
    let is = |word: &str| unsigned.eq_ignore_ascii_case(word.as_bytes());
    let literal = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => numeral(digits, b'p', |text, _| {
            &text[text.iter().take_while(|digit| digit.is_ascii_hexdigit()).count()..]
        })
        .map(Literal::Hexadecimal),
        _ if is("inf") || is("infinity") => Ok(Literal::Infinity),
        _ if is("nan") || is("snan") => Ok(Literal::Nan { signaling: is("snan") }),
        _ => Err(rest),
    };
    literal.map_err(|rest| match rest {
        _ if length == 0 => ParseError::Empty,
        [] => ParseError::MissingDigit,
        _ => ParseError::Unexpected { offset: length - rest.len() },
    })
}
