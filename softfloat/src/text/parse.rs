//! Correctly rounded parsing.

use core::cmp::Ordering;

use super::expansion::Dyadic;
use super::floor_log10_pow2;
use super::power::{ERROR, STRIDE, power_of_ten, truncated_product};
use super::scan::{Literal, Numeral, ParseError, scan, take_many_digits};
use crate::Env;
use crate::binary::{Engine, Layout, Nan, Number, Outcome, Unpacked};
use crate::word::{Uint, Word};

/// Returns the first `count` digits as an integer.
pub(super) fn leading_digits<W: Word>(numeral: Numeral<'_>, count: usize) -> W {
    let integer = &numeral.integer[..count.min(numeral.integer.len())];
    let fraction = &numeral.fraction[..count - integer.len()];
    integer.chunks(16).chain(fraction.chunks(16)).fold(W::ZERO, |total, chunk| {
        let mut value = 0;
        take_many_digits(chunk, &mut value);
        let factor =
            if chunk.len() == 16 { 10_u64.pow(16) } else { 10_u64.pow(chunk.len() as u32) };
        total.multiply::<_, W>(factor).wrapping_add(W::from_u64(value))
    })
}

fn hexadecimal<W: Word>(negative: bool, numeral: Numeral<'_>) -> Number<W> {
    let numeral = numeral.trimmed(4);
    let count = numeral.count().min(W::BITS as usize / 4);
    let digits =
        numeral.characters().take(count).filter_map(|digit| char::from(digit).to_digit(16));
    let significand = digits.fold(W::ZERO, |total, digit| total << 4 | W::from_u64(digit.into()));
    let dropped = (numeral.count() - count) as i64;
    Number::from_limbs(
        negative,
        significand.to_limbs().as_ref(),
        numeral.exponent + 4 * dropped,
        dropped > 0,
    )
}

/// Returns a value that rounds to `precision` bits or fewer as `integer` × 10^`exponent` does, or
/// else the one rounding boundary that is too close to tell. With `cut`, digits were dropped from
/// an integer that fills the word.
#[inline(always)]
pub(super) fn estimate<W: Word>(
    precision: u32,
    negative: bool,
    integer: W,
    exponent: i32,
    cut: bool,
) -> Result<Unpacked<W>, Unpacked<W>> {
    let digits = Unpacked::normalize(negative, integer, 0);
    let below = truncated_product::<W, W>(digits, power_of_ten::<W>(exponent));

    // The truth is less than `error` above `below`. One unit of `integer` is at most 2^6 units
    // of the word, and boundaries are at least 2^7 apart, so only the next one can be within
    // reach.
    let cut_error =
        if cut { Uint::bit(64 + (W::BITS as i32 - digits.exponent) as u32) } else { Uint::ZERO };
    let error = W::Extended::from_u64(ERROR).wrapping_add(cut_error);
    let gap = W::Extended::ones(W::Extended::BITS - precision - 1);
    let shortfall = below.significand.negate_if(true) & gap;
    let short = !cut && (-STRIDE..STRIDE).contains(&exponent);
    if !shortfall.is_below(error) {
        let value = below.resize::<W>();
        return Ok(Unpacked { significand: value.significand | W::from_u64(1), ..value });
    } else if short && exponent >= 0 {
        return Ok(below.resize());
    }
    let (significand, top) =
        (below.significand.wrapping_add(shortfall), W::Extended::bit(W::Extended::BITS - 1));
    let boundary = Unpacked {
        negative,
        exponent: below.exponent + i32::from(significand.is_zero()),
        significand: (significand | top).top(),
    };
    // A fraction over 5^27 or less is either on a boundary or more than `ERROR` away from it.
    if short { Ok(boundary) } else { Err(boundary) }
}

/// Returns a rounding boundary, or a value just beside it, as `locate` orders a number against it.
pub(super) fn beside<W: Word>(
    boundary: Unpacked<W>,
    locate: impl FnOnce(Dyadic<'_>) -> Option<Ordering>,
) -> Option<Unpacked<W>> {
    let (limbs, exponent) =
        (boundary.significand.to_limbs(), boundary.exponent + 1 - W::BITS as i32);
    let side = locate(Dyadic { significand: limbs.as_ref(), exponent })?;
    let step = W::from_bool(side.is_ne()).negate_if(side.is_lt());
    Some(Unpacked::normalize(boundary.negative, boundary.significand.wrapping_add(step), exponent))
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline]
    pub fn parse(self, text: &str, env: &Env) -> Result<Outcome<L>, ParseError> {
        let (negative, literal) = scan(text)?;
        if let Literal::Decimal(numeral, integer) = literal
            && numeral.count() <= 19
            && integer != 0
        {
            let exponent = numeral.exponent - numeral.fraction.len() as i64;
            if let Ok(value) = self.estimate(negative, W::from_u64(integer), exponent, false) {
                return Ok(self.round(value, env));
            }
        }
        self.parse_any(negative, literal, env)
    }

    #[inline(never)]
    fn parse_any(
        self,
        negative: bool,
        literal: Literal<'_>,
        env: &Env,
    ) -> Result<Outcome<L>, ParseError> {
        let number = match literal {
            Literal::Decimal(numeral, _) => self.decimal(negative, numeral.trimmed(1))?,
            Literal::Hexadecimal(numeral) => hexadecimal(negative, numeral),
            Literal::Infinity => return Ok(self.import_infinity(negative, env)),
            Literal::Nan { signaling: true }
                if self.format().has_infinity() && self.precision() > 2 =>
            {
                return Ok((self.beyond_finite(negative) | W::from_u64(1), crate::Flags::NONE));
            }
            Literal::Nan { .. } => return Ok(self.nan(Nan { negative, fraction: W::ZERO })),
        };
        Ok(self.deliver(number, env))
    }

    /// Returns a number that rounds as a trimmed decimal does.
    fn decimal(self, negative: bool, numeral: Numeral<'_>) -> Result<Number<W>, ParseError> {
        let count = numeral.count().min(floor_log10_pow2(W::BITS as i32, 0) as usize);
        if count == 0 {
            return Ok(Number::Zero(negative));
        }
        let dropped = (numeral.count() - count) as i64;
        let boundary = match self.estimate(
            negative,
            leading_digits(numeral, count),
            numeral.exponent + dropped,
            dropped > 0,
        ) {
            Ok(value) => return Ok(Number::Finite(value)),
            Err(boundary) => boundary,
        };
        let digits = numeral.characters().map(|digit| digit - b'0');
        let leading = numeral.exponent + numeral.count() as i64 - 1;
        beside(boundary, |exact| exact.locate(leading, digits))
            .map(Number::Finite)
            .ok_or(ParseError::TooClose)
    }

    /// As [`estimate`], for an exponent of any size.
    #[inline(always)]
    fn estimate(
        self,
        negative: bool,
        integer: W,
        exponent: i64,
        cut: bool,
    ) -> Result<Unpacked<W>, Unpacked<W>> {
        let format = self.format();
        let lowest = floor_log10_pow2(format.emin - format.precision as i32 - W::BITS as i32, 0);
        if exponent < lowest.into() || exponent > (floor_log10_pow2(format.emax + 1, 0) + 1).into()
        {
            return Ok(Unpacked::extreme(negative, exponent >= lowest.into()));
        }
        estimate(format.precision, negative, integer, exponent as i32, cut)
    }
}
