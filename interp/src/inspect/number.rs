//! An encoding with its format, and what the catalogue can tell of it.

use std::cmp::Ordering;
use std::fmt;

use binade_softfloat::catalogue::{Call, Encoded, Error, Format, Outcome, Value};
use binade_softfloat::{Class, Decoded, Env, F32, F64, F512, Flags, Packed, Rounding};
use num_bigint::{BigInt, BigUint};

use super::grid::Grid;
use crate::Float;
use crate::real::Real;

/// The format through which a value passes when there is no direct way. Rounded to odd in it, a
/// value rounds to any much narrower binary format as if it had gone straight there.
pub(crate) const WIDEST: Format = Format::Binary(F512::FORMAT);
const TO_ODD: Env = Env::IEEE.with_rounding(Rounding::ToOdd);
pub(crate) const BINARY32: Format = Format::Binary(F32::FORMAT);
pub(crate) const BINARY64: Format = Format::Binary(F64::FORMAT);

/// An encoding in any format. It displays as the shortest text that reads back as it (15:3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// The format.
    pub format: Format,
    /// The encoding.
    pub bits: Encoded,
}

/// A finite value: ±`significand` × radix^`exponent`.
pub(crate) struct Parts {
    pub negative: bool,
    pub significand: BigUint,
    pub exponent: i64,
}

pub(super) fn natural(bits: Encoded) -> BigUint {
    BigUint::from_bytes_le(bits.0.map(u64::to_le_bytes).as_flattened())
}

impl Number {
    /// The first result of a call that gives an encoding.
    pub(crate) fn from_call(
        call: Call,
        env: &Env,
        operands: &[Value],
    ) -> Result<(Number, Flags), Error> {
        let outcome = call.apply(env, operands)?;
        match outcome.values() {
            &[Value::Bits(bits), ..] => Ok((Number { format: call.target(), bits }, outcome.flags)),
            _ => Err(Error::Unsupported),
        }
    }

    /// Reads a decimal or hexadecimal number, `inf` or `nan`, with one rounding (15:1).
    ///
    /// # Errors
    ///
    /// If the text is not a number.
    pub fn parse(format: Format, text: &str, env: &Env) -> Result<(Number, Flags), Error> {
        match format {
            Format::Packed(_) => Number::parse(WIDEST, text, &TO_ODD)?.0.convert(format, env),
            _ => Number::from_call(Call::new("parse", format)?, env, &[Value::Text(text)]),
        }
    }

    /// Reads an encoding, with or without `0x`.
    ///
    /// # Errors
    ///
    /// If it is not hexadecimal, or is too wide for the format.
    pub fn from_hex(format: Format, hex: &str) -> Result<Number, Error> {
        let bits = Encoded::from_hex(hex.strip_prefix("0x").unwrap_or(hex))?;
        bits.fits(format.width()).then_some(Number { format, bits }).ok_or(Error::Encoding)
    }

    /// The encoding in hexadecimal, as the line protocol spells it.
    pub fn hex(self) -> String {
        self.bits.hex(self.format.width()).to_string()
    }

    /// What a program prints for it (3.12:39).
    pub fn as_printed(self) -> String {
        Float { format: self.format, bits: self.bits, origin: None }.to_string()
    }

    /// With one bit changed. Bit 0 is the lowest, and one beyond the width changes nothing.
    #[must_use]
    pub fn flip(mut self, bit: u32) -> Number {
        if bit < self.format.width() {
            self.bits.0[bit as usize / 64] ^= 1 << (bit % 64);
        }
        self
    }

    /// Converts it, with one rounding.
    ///
    /// # Errors
    ///
    /// If both formats are integer types.
    pub fn convert(self, target: Format, env: &Env) -> Result<(Number, Flags), Error> {
        match Call::conversion(self.format, target) {
            Ok(call) => Number::from_call(call, env, &[Value::Bits(self.bits)]),
            Err(error) if self.format == WIDEST => Err(error),
            Err(_) => self.convert(WIDEST, &TO_ODD)?.0.convert(target, env),
        }
    }

    /// The outcome of an operation with this as its one operand, if the format has it.
    fn ask(self, operation: &str) -> Option<Outcome> {
        Call::new(operation, self.format).ok()?.apply(Env::IEEE, &[Value::Bits(self.bits)]).ok()
    }

    /// What a printing operation writes. A format without a sign has none, and borrows that of `f64`.
    pub(super) fn printed(self, operation: &str) -> Option<String> {
        Some(self.carried().ask(operation)?.values()[0].spelled(0).to_string())
    }

    /// The same value in a format that has operations.
    pub(crate) fn carried(self) -> Number {
        match self.format {
            Format::Packed(_) => self.convert(BINARY64, &Env::IEEE).map_or(self, |(wide, _)| wide),
            _ => self,
        }
    }

    /// The high and the low half of a double-double.
    pub(crate) fn halves(self) -> Option<[Number; 2]> {
        matches!(self.format, Format::DoubleDouble(_))
            .then(|| [1, 0].map(|limb| Number { format: BINARY64, bits: self.bits.0[limb].into() }))
    }

    /// Its class.
    pub fn class(self) -> Class {
        let class = match self.carried().ask("classify").map(|outcome| outcome.values()[0]) {
            Some(Value::Class(class)) => class,
            _ => Class::Normal,
        };
        match self.format {
            Format::Packed(Packed::Unsigned11 | Packed::Unsigned10)
                if class == Class::Normal && self.bits.0[0] >> (self.format.width() - 5) == 0 =>
            {
                Class::Subnormal
            }
            _ => class,
        }
    }

    /// Whether it is a NaN, or an encoding that acts as one.
    pub fn is_nan(self) -> bool {
        matches!(self.class(), Class::QuietNan | Class::SignalingNan | Class::Unsupported)
    }

    pub(crate) fn is_sign_negative(self) -> bool {
        self.ask("is_sign_negative").is_some_and(|outcome| outcome.values() == [Value::Truth(true)])
    }

    pub(super) fn is_canonical(self) -> bool {
        self.ask("is_canonical").is_none_or(|outcome| outcome.values() == [Value::Truth(true)])
    }

    /// What `decode` gives (14.7:8): for a NaN the significand is the payload.
    pub(crate) fn decoded(self) -> Option<(Class, Parts)> {
        match *self.carried().ask("decode")?.values() {
            [
                Value::Class(class),
                Value::Truth(negative),
                Value::Count(exponent),
                Value::Natural(significand),
            ] => Some((class, Parts { negative, significand: natural(significand), exponent })),
            _ => None,
        }
    }

    /// Its value, if its format is an integer type.
    pub(crate) fn integer(self) -> Option<BigInt> {
        let Format::Integer(integer) = self.format else { return None };
        let unsigned = BigInt::from(natural(self.bits));
        let is_negative = integer.is_signed() && unsigned.bits() == u64::from(integer.width());
        Some(unsigned - (BigInt::from(u8::from(is_negative)) << integer.width()))
    }

    /// Its exact value, if it is finite.
    pub(crate) fn value(self) -> Option<Real> {
        // A trace asks this of every result, so Rue's own formats skip the catalogue.
        let word = self.bits.0[0];
        let short = match self.format {
            BINARY32 => Some(F32::from_bits(word as u32).decode::<1>()),
            BINARY64 => Some(F64::from_bits(word).decode::<1>()),
            _ => None,
        };
        if let Some(Decoded::Finite { negative, exponent, significand: [significand] }) = short {
            let magnitude = significand as i64;
            return Some(Real::dyadic(
                if negative { -magnitude } else { magnitude },
                exponent.into(),
            ));
        } else if let Some([high, low]) = self.halves() {
            return Some(&high.value()? + &low.value()?);
        } else if let Some(integer) = self.integer() {
            return Some(Real::dyadic(integer, 0));
        }
        let (Class::Zero | Class::Subnormal | Class::Normal, parts) = self.decoded()? else {
            return None;
        };
        let magnitude = BigInt::from(parts.significand);
        let significand = if parts.negative { -magnitude } else { magnitude };
        Some(match Grid::of(self.format).radix {
            2 => Real::dyadic(significand, parts.exponent),
            radix => Real::dyadic(significand, 0).scaled(radix, parts.exponent),
        })
    }

    /// How it compares with another of its format.
    pub(crate) fn compare(self, other: Number) -> Option<Ordering> {
        let (call, operands) = (
            Call::new("compare_quiet", self.format).ok()?,
            [self.bits, other.bits].map(Value::Bits),
        );
        match call.apply(Env::IEEE, &operands).ok()?.values() {
            &[Value::Ordering(order)] => order,
            _ => None,
        }
    }

    /// The next value above, or below, if there is one.
    pub fn neighbour(self, above: bool) -> Option<Number> {
        let bits = match self.format {
            Format::Packed(_) => {
                self.bits.0[0].checked_add_signed(if above { 1 } else { -1 })?.into()
            }
            _ => match self.ask(if above { "next_up" } else { "next_down" })?.values() {
                &[Value::Bits(bits)] => bits,
                _ => return None,
            },
        };
        Some(Number { bits, ..self })
            .filter(|next| *next != self && bits.fits(self.format.width()))
            .filter(|next| !self.is_nan() && !next.is_nan())
    }
}

impl From<&Float> for Number {
    fn from(float: &Float) -> Number {
        Number { format: float.format, bits: float.bits }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let integer = || self.integer().map(|integer| integer.to_string());
        f.pad(&self.printed("print").or_else(integer).unwrap_or_default())
    }
}
