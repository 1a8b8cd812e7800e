//! What the encodings of a binary format mean.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{BinaryFormat, Class, Specials};
use rug::float::Special;
use rug::{Float, Integer};

use super::exact::{dyadic, encoded, leading, natural, scaled, signed};

/// A binary format. Only its width, its exponent bits and its kind of specials come from the library.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub width: u32,
    pub exponent_bits: u32,
    pub specials: Specials,
    pub precision: u32,
    pub emin: i64,
    pub emax: i64,
}

/// An encoding, read.
#[derive(Clone, Debug)]
pub(crate) struct Datum {
    pub class: Class,
    pub negative: bool,
    /// A NaN for an encoding that has no value.
    pub value: Float,
    /// The payload of a NaN, and otherwise 0.
    pub payload: Integer,
}

impl Datum {
    pub fn is_nan(&self) -> bool {
        matches!(self.class, Class::QuietNan | Class::SignalingNan)
    }
}

impl Layout {
    pub fn new(width: u32, exponent_bits: u32, specials: Specials) -> Self {
        let fields = 1_i64 << exponent_bits;
        let (bias, top_field) = match specials {
            Specials::Ieee | Specials::X87 => (fields / 2 - 1, fields - 2),
            Specials::NoInf | Specials::Finite => (fields / 2 - 1, fields - 1),
            Specials::Fnuz => (fields / 2, fields - 1),
            Specials::B11Fnuz => (11, fields - 1),
        };
        let precision = width - exponent_bits - u32::from(specials == Specials::X87);
        Self { width, exponent_bits, specials, precision, emin: 1 - bias, emax: top_field - bias }
    }

    pub fn of(format: BinaryFormat) -> Self {
        Self::new(format.width(), format.exponent_bits(), format.specials())
    }

    pub fn has_infinity(&self) -> bool {
        matches!(self.specials, Specials::Ieee | Specials::X87)
    }

    pub fn has_one_zero(&self) -> bool {
        matches!(self.specials, Specials::Fnuz | Specials::B11Fnuz)
    }

    pub fn payload_bits(&self) -> u32 {
        if self.has_infinity() { self.precision - 2 } else { 0 }
    }

    /// Returns the number of bits below the exponent field.
    pub fn trailing_bits(&self) -> u32 {
        self.width - 1 - self.exponent_bits
    }

    /// Returns the exponent field that has every bit set.
    pub fn top_field(&self) -> u32 {
        (1 << self.exponent_bits) - 1
    }

    /// Returns the exponent of the last place of a value, in a result of `precision` bits.
    pub fn quantum(&self, value: &Float, precision: u32) -> i64 {
        leading(value).max(self.emin) + 1 - i64::from(precision)
    }

    /// Returns the largest finite value that has at most `precision` bits.
    pub fn largest(&self, precision: u32) -> Float {
        let taken_by_nan = self.specials == Specials::NoInf && precision == self.precision;
        let significand = (Integer::from(1) << precision) - 1 - u32::from(taken_by_nan);
        dyadic(&significand, self.emax + 1 - i64::from(precision))
    }

    /// Returns the sign bit, the exponent field and the bits below it.
    pub fn split(&self, bits: &Encoded) -> (bool, u32, Integer) {
        let bits = natural(bits);
        let field = Integer::from(&bits >> self.trailing_bits()).to_u32_wrapping();
        (
            bits.get_bit(self.width - 1),
            field & self.top_field(),
            bits.keep_bits(self.trailing_bits()),
        )
    }

    /// The inverse of [`split`](Self::split). It drops the bits of `trailing` that do not fit.
    pub fn join(&self, sign: bool, field: u32, trailing: Integer) -> Encoded {
        let head = Integer::from(u32::from(sign) << self.exponent_bits | field);
        encoded(&(head << self.trailing_bits() | trailing.keep_bits(self.trailing_bits())))
    }

    pub fn decode(&self, bits: &Encoded) -> Datum {
        let (negative, field, mut trailing) = self.split(bits);
        let (integer_bit, at_top) = (self.precision - 1, field == self.top_field());
        let valueless = |class, negative, payload| Datum {
            class,
            negative,
            value: Float::with_val(1, Special::Nan),
            payload,
        };
        let number = |class, magnitude| Datum {
            class,
            negative,
            value: signed(magnitude, negative),
            payload: Integer::new(),
        };
        if self.specials == Specials::X87 && field != 0 && !trailing.get_bit(integer_bit) {
            valueless(Class::Unsupported, negative, Integer::new())
        } else if self.has_infinity() && at_top {
            let fraction = trailing.keep_bits(integer_bit);
            if fraction == 0 {
                return number(Class::Infinite, Float::with_val(1, Special::Infinity));
            }
            let quiet = fraction.get_bit(integer_bit - 1);
            let class = if quiet { Class::QuietNan } else { Class::SignalingNan };
            valueless(class, negative, fraction.keep_bits(self.payload_bits()))
        } else if self.specials == Specials::NoInf
            && at_top
            && trailing.count_ones() == Some(integer_bit)
        {
            valueless(Class::QuietNan, negative, Integer::new())
        } else if self.has_one_zero() && negative && field == 0 && trailing == 0 {
            valueless(Class::QuietNan, false, Integer::new())
        } else if field == 0 {
            let class = if trailing == 0 { Class::Zero } else { Class::Subnormal };
            number(class, dyadic(&trailing, self.emin - i64::from(integer_bit)))
        } else {
            let exponent = self.emin + i64::from(field) - 1 - i64::from(integer_bit);
            number(Class::Normal, dyadic(trailing.set_bit(integer_bit, true), exponent))
        }
    }

    /// Returns the significand, as an integer, of a finite value that the format has.
    pub fn significand(&self, value: &Float) -> Integer {
        let units = scaled(value.clone().abs(), -self.quantum(value, self.precision));
        assert!(
            units.is_integer() && leading(value) <= self.emax || value.is_zero(),
            "{self:?} lacks {value}"
        );
        units.to_integer().expect("the value is finite")
    }

    /// Returns the canonical encoding of a value that the format has. Without -0, that is +0.
    pub fn encode(&self, value: &Float) -> Encoded {
        let negative = value.is_sign_negative() && !(value.is_zero() && self.has_one_zero());
        if value.is_infinite() {
            return self.join(negative, self.top_field(), Integer::from(1) << (self.precision - 1));
        }
        let field = if value.is_zero() { 0 } else { (leading(value) - self.emin + 1).max(0) };
        self.join(negative, field as u32, self.significand(value))
    }

    /// Returns the NaN with as many of these properties as the format can hold, if it has any.
    pub fn nan(&self, negative: bool, quiet: bool, mut payload: Integer) -> Option<Encoded> {
        Some(match self.specials {
            Specials::Ieee | Specials::X87 => {
                payload.set_bit(self.precision - 1, true).set_bit(self.precision - 2, quiet);
                self.join(negative, self.top_field(), payload)
            }
            Specials::NoInf => self.join(negative, self.top_field(), Integer::from(-1)),
            Specials::Fnuz | Specials::B11Fnuz => self.join(true, 0, Integer::new()),
            Specials::Finite => return None,
        })
    }
}
