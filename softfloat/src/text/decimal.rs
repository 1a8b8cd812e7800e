//! Parsing and printing the decimal formats (16:24 to 16:26).

use core::fmt::Write;

use super::Shortest;
use super::parse::leading_digits;
use super::print::{Notation, PrintError, Shape, Style, lay_out_text};
use super::scan::{Literal, Numeral, ParseError, scan};
use crate::decimal::{Engine, Finite, Layout, Nan, Number, bounded, digits};
use crate::word::Word;
use crate::{Env, Flags};

/// Writes a finite value.
fn write_finite(
    out: &mut dyn Write,
    style: Style<'_>,
    value: Finite<u128>,
) -> Result<Flags, PrintError> {
    let length = digits(value.coefficient).max(1) as i32;
    let leading = value.exponent + length - 1;
    // These forms end in the last digit of the coefficient, and so keep the cohort.
    let whole_coefficient = |least_positional: i32| {
        if value.exponent <= 0 && leading >= least_positional {
            Shape::Positional((-value.exponent).into())
        } else {
            Shape::Scientific((length - 1).into())
        }
    };
    let rounded = |last: i64, shape| {
        let (value, flags) = value.rounded_at(bounded(last), style.rounding);
        (
            Finite { exponent: if value.is_zero() { 0 } else { value.exponent }, ..value },
            flags,
            shape,
        )
    };
    let (value, flags, shape) = match style.notation {
        Notation::Shortest(_) | Notation::Hex => (value, Flags::NONE, whole_coefficient(-6)),
        Notation::ShortestPositional(_) => (value, Flags::NONE, whole_coefficient(-400)),
        Notation::ShortestScientific(_) => (value, Flags::NONE, whole_coefficient(i32::MAX)),
        Notation::Fixed(places) => rounded(-i64::from(places), Shape::Positional(places.into())),
        Notation::Scientific(places) => {
            rounded(i64::from(leading) - i64::from(places), Shape::Scientific(places.into()))
        }
        Notation::Exact => rounded(value.exponent.into(), Shape::Positional(0)),
    };
    let text = Shortest::of_decimal(value);
    lay_out_text(out, style, shape, text.exponent().into(), text.digits())?;
    Ok(flags)
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline]
    pub fn parse(self, text: &str, env: &Env) -> Result<(W, Flags), ParseError> {
        match scan(text) {
            Ok((negative, Literal::Decimal(numeral, integer))) if numeral.count() <= 19 => {
                let exponent = bounded(numeral.exponent - numeral.fraction.len() as i64);
                Ok(self.round(Finite { negative, exponent, coefficient: integer }.resize(), env))
            }
            scanned => self.chosen().parse_any(text, scanned, env),
        }
    }

    #[inline(never)]
    fn parse_any(
        self,
        text: &str,
        scanned: Result<(bool, Literal<'_>), ParseError>,
        env: &Env,
    ) -> Result<(W, Flags), ParseError> {
        match scanned {
            Ok((negative, Literal::Decimal(numeral, _))) => {
                Ok(self.numeral(negative, numeral, env))
            }
            Ok((negative, Literal::Infinity)) => Ok((self.infinity(negative, env), Flags::NONE)),
            Ok((_, Literal::Hexadecimal(_))) => {
                Err(ParseError::Unexpected { offset: text.find(['x', 'X']).unwrap_or(0) })
            }
            _ => {
                let name = text.trim_end_matches(|character: char| character.is_ascii_digit());
                match scan(name) {
                    Ok((negative, Literal::Nan { signaling })) => {
                        let payload = self.nan_payload(text, name.len())?;
                        Ok((self.pack_nan(Nan { negative, signaling, payload }), Flags::NONE))
                    }
                    _ => Err(scanned.err().unwrap_or(ParseError::MissingDigit)),
                }
            }
        }
    }

    /// Reads the digits from `start` to the end of the text.
    fn nan_payload(self, text: &str, start: usize) -> Result<W, ParseError> {
        let integer = text[start..].trim_start_matches('0').as_bytes();
        match integer.len().checked_sub(self.precision() as usize) {
            Some(excess) => Err(ParseError::Unexpected { offset: text.len() - excess - 1 }),
            None => {
                Ok(leading_digits(Numeral { integer, fraction: &[], exponent: 0 }, integer.len()))
            }
        }
    }

    fn numeral(self, negative: bool, numeral: Numeral<'_>, env: &Env) -> (W, Flags) {
        let last = numeral.exponent - numeral.fraction.len() as i64;
        let numeral = numeral.without_leading_zeros();
        let count = numeral.count().min(self.precision() as usize + 2);
        let sticky = numeral.characters().skip(count).any(|digit| digit != b'0');
        let coefficient = leading_digits::<W>(numeral, count) | W::from_bool(sticky);
        let exponent = bounded(last + (numeral.count() - count) as i64);
        self.round_out_of_line(Finite { negative, exponent, coefficient }.resize(), env)
    }

    /// Writes the prefix of `style` and then the magnitude.
    pub fn print(
        self,
        bits: W,
        style: Style<'_>,
        out: &mut dyn Write,
    ) -> Result<Flags, PrintError> {
        match self.unpack(bits) {
            Ok(Number::Finite(value)) => return write_finite(out, style, value.resize()),
            Ok(Number::Infinite(_)) => write!(out, "{}inf", style.prefix)?,
            Err(_) => out.write_str("NaN")?,
        }
        Ok(Flags::NONE)
    }
}
