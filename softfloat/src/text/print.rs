//! Laying out digits, and printing to a given length.

use core::fmt::{self, Write};
use core::hint::select_unpredictable;

use super::expansion::{Digits, Dyadic};
use super::shortest::Decimal;
use super::{Tie, compact};
use crate::binary::{Engine, Layout, Unpacked};
use crate::rounding::HALF;
use crate::word::{Uint, Widest, Word};
use crate::{Class, Flags, Rounding};

/// How to write a value.
///
/// In every notation a negative number starts with `-`, even if it is written as a zero. An
/// infinity is `inf`, and any NaN or unsupported encoding is `NaN`. A decimal exponent follows `e`,
/// with no `+` and no padding. There is a point only if a digit follows it.
///
/// The shortest digits of a decimal format are all those of its coefficient, so that the text reads
/// back with the same exponent (16:25): `3.30`, `1.50e3`. They are positional only if that exponent
/// is at most 0, and for `Shortest`, if that of the first digit is at least -6. `Hex` is as
/// `Shortest` there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// The shortest digits, laid out as Rust's `{:?}` does (15:3). For an exponent from -4 to 15
    /// they are positional, with at least one digit after the point (`100.0`), and otherwise
    /// scientific (`1e-5`).
    Shortest(Tie),
    /// The shortest digits in positional form (`100`), or beyond an exponent of ±400, in scientific
    /// form.
    ShortestPositional(Tie),
    /// The shortest digits in scientific form (`1e2`).
    ShortestScientific(Tie),
    /// The exact value, rounded to this many places after the point (15:4).
    Fixed(u32),
    /// The exact value in scientific form, rounded to this many places after the point (15:5). The
    /// exponent of a zero is 0.
    Scientific(u32),
    /// The exact value in positional form, with no trailing zero after the point (15:6).
    Exact,
    /// The exact value in lower-case hexadecimal, as `0x1.8p+3` (15:7). The first digit is 1, for a
    /// subnormal too, there is no trailing zero, and the exponent has a sign. A zero is `0x0p+0`.
    Hex,
}

impl Notation {
    /// Returns the rule for ties, if the notation is a shortest one.
    pub(crate) fn tie(self) -> Option<Tie> {
        match self {
            Self::Shortest(tie) | Self::ShortestPositional(tie) | Self::ShortestScientific(tie) => {
                Some(tie)
            }
            _ => None,
        }
    }
}

/// The most significant digits that are worked out. Every value up to binary256 has fewer.
const MOST_DIGITS: i64 = 200_000;

/// Why a value was not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintError {
    /// The text needs more than 200,000 significant digits, which takes a format beyond binary256.
    /// Without the feature `alloc`, the limit is some 3,500 for an exponent beyond the range of
    /// binary128. Nothing has been written.
    TooLong,
    /// The destination refused the text.
    Write,
}

impl From<fmt::Error> for PrintError {
    fn from(_: fmt::Error) -> Self {
        Self::Write
    }
}

impl fmt::Display for PrintError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TooLong if cfg!(feature = "alloc") => {
                "the text needs more than 200,000 significant digits"
            }
            Self::TooLong => {
                "the text needs more digits than can be worked out without the `alloc` feature"
            }
            Self::Write => "the destination refused the text",
        })
    }
}

impl core::error::Error for PrintError {}

/// Everything about a text but the value.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub notation: Notation,
    pub rounding: Rounding,
    /// Stands before the digits, in place of the sign.
    pub prefix: &'a str,
    /// Stands between the digits and a decimal exponent.
    pub marker: &'a str,
}

/// Where the point goes, with the least number of digits after it.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Positional(i64),
    Scientific(i64),
}

impl Shape {
    #[inline]
    pub fn of_shortest(notation: Notation, exponent: i32) -> Self {
        let (in_full, places) = match notation {
            Notation::Shortest(_) => (-4..16, 1),
            Notation::ShortestPositional(_) => (-400..401, 0),
            _ => (0..0, 0),
        };
        select_unpredictable(
            in_full.contains(&exponent),
            Self::Positional(places),
            Self::Scientific(0),
        )
    }
}

/// Writes as many of the next significant digits as it is asked for.
type Source<'a> = &'a mut dyn FnMut(&mut dyn Write, usize) -> fmt::Result;

pub(super) fn repeat(out: &mut dyn Write, character: char, count: i64) -> fmt::Result {
    (0..count).try_for_each(|_| out.write_char(character))
}

/// Writes `count` significant digits, the first of which has the decimal `exponent`.
fn lay_out(
    out: &mut dyn Write,
    style: Style<'_>,
    shape: Shape,
    exponent: i64,
    count: i64,
    digits: Source<'_>,
) -> fmt::Result {
    let (whole, places) = match shape {
        Shape::Positional(places) => (exponent + 1, places),
        Shape::Scientific(places) => (1, places),
    };
    let before = count.min(whole.max(0));
    out.write_str(style.prefix)?;
    digits(out, before as usize)?;
    repeat(out, '0', whole.max(1) - before)?;
    let (leading, after) = ((-whole).max(0), count - before);
    if after > 0 || places > 0 {
        out.write_char('.')?;
        repeat(out, '0', leading)?;
        digits(out, after as usize)?;
        repeat(out, '0', places - leading - after)?;
    }
    if let Shape::Scientific(_) = shape {
        write!(out, "{}{exponent}", style.marker)
    } else {
        Ok(())
    }
}

pub(super) fn lay_out_text(
    out: &mut dyn Write,
    style: Style<'_>,
    shape: Shape,
    exponent: i64,
    mut text: &str,
) -> fmt::Result {
    lay_out(out, style, shape, exponent, text.len() as i64, &mut |out, count| {
        let head;
        (head, text) = text.split_at(count);
        out.write_str(head)
    })
}

/// How an expansion rounds. Two bounds that are close and round alike have the same digits.
#[derive(PartialEq)]
struct Cut {
    exponent: i64,
    /// The digits of the result, without trailing zeros. If it rounds up, the last is one more than
    /// in the expansion, and none at all means a power of ten.
    count: i64,
    last: u8,
    flags: Flags,
}

fn cut(mut digits: Digits<'_>, wanted: i64, negative: bool, rounding: Rounding) -> Cut {
    let (mut not_zero, mut not_nine, mut last) = (0, 0, 0);
    for position in 1..=wanted {
        let Some(digit) = digits.next() else { break };
        not_zero = if digit == 0 { not_zero } else { position };
        not_nine = if digit == 9 { not_nine } else { position };
        last = digit;
    }
    let rest = match (digits.next(), digits.next()) {
        _ if wanted < 0 => 1,
        (None, _) => 0,
        (Some(0..5), _) => 1,
        (Some(5), None) => HALF,
        _ => HALF + 1,
    };
    let up = rounding.rounds_up(negative, last % 2 == 1, rest);
    Cut {
        exponent: digits.exponent,
        count: if up { not_nine } else { not_zero },
        last,
        flags: Flags::rounded(rest != 0, up),
    }
}

/// Writes a value other than zero, rounded to the places of `shape`.
fn write_rounded(
    out: &mut dyn Write,
    style: Style<'_>,
    shape: Shape,
    negative: bool,
    value: Dyadic<'_>,
) -> Result<Flags, PrintError> {
    let wanted = |exponent: i64| match shape {
        Shape::Positional(places) => exponent + 1 + places,
        Shape::Scientific(places) => 1 + places,
    };
    let bound = i64::from(value.decimal_bound());
    let needed = wanted(bound).min(bound + i64::from(-value.exponent).max(0));
    if needed > MOST_DIGITS {
        return Err(PrintError::TooLong);
    }
    let question = |digits: Digits<'_>| {
        let wanted = wanted(digits.exponent);
        cut(digits, wanted, negative, style.rounding)
    };
    let (Cut { exponent, count, flags, .. }, length) =
        value.decide(needed.max(0) as u64, question).ok_or(PrintError::TooLong)?;
    let up = flags.contains(Flags::ROUNDED_UP);
    match (count, up) {
        (0, false) => lay_out_text(out, style, shape, 0, "0")?,
        (0, true) => lay_out_text(out, style, shape, exponent + 1 - wanted(exponent).min(0), "1")?,
        _ => value.with_digits(length, false, |digits| {
            let mut digits = digits
                .zip(1..)
                .map(|(digit, position)| b'0' + digit + u8::from(up && position == count));
            lay_out(out, style, shape, exponent, count, &mut |out, count| {
                digits.by_ref().take(count).try_for_each(|digit| out.write_char(digit.into()))
            })
        })?,
    }
    Ok(flags)
}

fn write_hex<U: Uint>(
    out: &mut dyn Write,
    prefix: &str,
    value: Option<Unpacked<U>>,
) -> fmt::Result {
    let Some(value) = value else { return write!(out, "{prefix}0x0p+0") };
    let mut fraction = value.significand << 1;
    write!(out, "{prefix}0x1{}", if fraction.is_zero() { "" } else { "." })?;
    while !fraction.is_zero() {
        write!(out, "{:x}", fraction.top::<u64>() >> 60)?;
        fraction = fraction << 4;
    }
    write!(out, "p{:+}", value.exponent)
}

/// Writes a zero or a finite value in a notation that is not a shortest one.
pub(crate) fn write_exactly<U: Uint>(
    out: &mut dyn Write,
    style: Style<'_>,
    value: Option<Unpacked<U>>,
) -> Result<Flags, PrintError> {
    // With an odd significand, the places of the exact value are as many as its exponent is below
    // zero.
    let (limbs, exponent) = value.map_or((U::ZERO, 0), |value| {
        let lowest = value.significand & value.significand.negate_if(true);
        let above = lowest.leading_zeros();
        (value.significand >> (U::BITS - 1 - above), value.exponent - above as i32)
    });
    let shape = match style.notation {
        Notation::Fixed(places) => Shape::Positional(places.into()),
        Notation::Scientific(places) => Shape::Scientific(places.into()),
        Notation::Exact => Shape::Positional(i64::from(-exponent).max(0)),
        _ => return Ok(write_hex(out, style.prefix, value).map(|()| Flags::NONE)?),
    };
    match value {
        Some(value) => write_rounded(
            out,
            style,
            shape,
            value.negative,
            Dyadic { significand: limbs.to_limbs().as_ref(), exponent },
        ),
        None => Ok(lay_out_text(out, style, shape, 0, "0").map(|()| Flags::NONE)?),
    }
}

/// Lays out the digits of a shortest notation, the first of which has the decimal `exponent`.
pub(crate) fn write_shortest(
    out: &mut dyn Write,
    style: Style<'_>,
    exponent: i32,
    digits: &str,
) -> fmt::Result {
    let shape = Shape::of_shortest(style.notation, exponent);
    lay_out_text(out, style, shape, exponent.into(), digits)
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Writes the shortest digits of a format of one limb, unless the text is a long one.
    #[inline(always)]
    pub fn print_compactly(
        self,
        bits: W,
        (notation, marker): (Notation, &str),
        is_signed: bool,
        out: &mut dyn Write,
    ) -> Option<fmt::Result> {
        let length = self.most_digits();
        let tie = notation.tie().filter(|_| W::LIMBS == 1 && length <= compact::MOST_DIGITS)?;
        let Decimal { tens, last, scale } = self.shortest_decimal(bits, tie)?;
        let decimal = Decimal { tens: tens.limb(0), last, scale };
        compact::write(out, (notation, marker), (self.sign_bit(bits), is_signed), decimal, length)
    }

    /// Writes the prefix of `style` and then the magnitude.
    pub fn print(
        self,
        bits: W,
        style: Style<'_>,
        out: &mut dyn Write,
    ) -> Result<Flags, PrintError> {
        let is_signed = !style.prefix.is_empty();
        match self.print_compactly(bits, (style.notation, style.marker), is_signed, out) {
            Some(written) => Ok(written.map(|()| Flags::NONE)?),
            None => self.print_otherwise(bits, style, out),
        }
    }

    #[inline(never)]
    fn print_otherwise(
        self,
        bits: W,
        style: Style<'_>,
        out: &mut dyn Write,
    ) -> Result<Flags, PrintError> {
        if let Some(shortest) = style.notation.tie().and_then(|tie| self.shortest(bits, tie)) {
            write_shortest(out, style, shortest.exponent(), shortest.digits())?;
            return Ok(Flags::NONE);
        }
        match self.classify(bits) {
            Class::Zero => return write_exactly::<Widest>(out, style, None),
            Class::Subnormal | Class::Normal => {
                return write_exactly::<Widest>(out, style, Some(self.unpack(bits).resize()));
            }
            Class::Infinite => write!(out, "{}inf", style.prefix)?,
            _ => out.write_str("NaN")?,
        }
        Ok(Flags::NONE)
    }
}
