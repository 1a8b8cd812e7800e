//! The finite values of a format, as numbers on which a generator can do arithmetic.

use binade_softfloat::catalogue::Format;
use binade_softfloat::{BinaryFormat, Env, F256, Packed, Specials};
use fastrand::Rng;
use ruint::aliases::U512;

use crate::operations::values::{DOUBLE, convert, encoded, natural, ones};

/// The value ±`significand` × 2^`scale`.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub negative: bool,
    pub significand: U512,
    pub scale: i64,
}

impl Number {
    pub fn new(significand: U512, scale: i64) -> Number {
        Number { negative: false, significand, scale }
    }

    /// The exponent of the leading bit.
    pub fn exponent(&self) -> i64 {
        self.scale + self.significand.bit_len() as i64 - 1
    }

    /// The same bits, with the first at `exponent`.
    pub fn moved_to(self, exponent: i64) -> Number {
        Number { scale: self.scale + exponent - self.exponent(), ..self }
    }

    /// The number that is half a unit larger in magnitude.
    pub fn midpoint(self) -> Number {
        Number { significand: self.significand << 1 | U512::ONE, scale: self.scale - 1, ..self }
    }

    /// The magnitude in whole units of 2^`scale`.
    fn units(&self, scale: i64) -> U512 {
        match self.scale - scale {
            distance @ 0.. => self.significand << distance as usize,
            distance => self.significand >> -distance as usize,
        }
    }

    /// An encoding of the number if `format` holds it, and otherwise of something near.
    pub fn encode(&self, format: Format) -> U512 {
        match format {
            Format::Binary(format) => {
                let (emin, last) = (format.emin().into(), i64::from(format.precision()) - 1);
                let exponent = self.exponent().min(format.emax().into());
                let units = self.moved_to(exponent).units(exponent.max(emin) - last);
                let field = if units.bit(last as usize) { exponent - emin + 1 } else { 0 };
                assemble(format, self.negative, field as u64, units)
            }
            Format::Decimal(_) | Format::DoubleDouble(_) => {
                let roomy = Format::Binary(F256::FORMAT);
                let converted = convert(encoded(self.encode(roomy)), roomy, format, &Env::IEEE);
                converted.map_or(U512::ZERO, |(bits, _)| natural(bits))
            }
            Format::Integer(format) if format.is_signed() && self.negative => {
                self.units(0).wrapping_neg() & ones(format.width())
            }
            _ => self.units(0) & ones(format.width()),
        }
    }
}

/// The encoding with this sign and exponent field, and as much of `significand` as is stored.
pub fn assemble(format: BinaryFormat, negative: bool, field: u64, significand: U512) -> U512 {
    let stored = format.width() - 1 - format.exponent_bits();
    let top = u64::from(negative) << format.exponent_bits() | field;
    U512::from(top) << stored as usize | significand & ones(stored)
}

pub fn power(exponent: u32) -> U512 {
    U512::ONE << exponent as usize
}

pub fn uniform(rng: &mut Rng, bits: u32) -> U512 {
    let mut limbs = [0; 8];
    limbs[..bits.div_ceil(64) as usize].fill_with(|| rng.u64(..));
    U512::from_limbs(limbs) & ones(bits)
}

/// Bits that are often in long runs, since those make carries, ties and exact results.
pub fn pattern(rng: &mut Rng, bits: u32) -> U512 {
    let (place, other) = (rng.u32(..=bits), rng.u32(..=bits));
    let pattern = match rng.u8(..10) {
        0..4 => return uniform(rng, bits),
        4 => U512::from(rng.u8(..4)),
        5 => ones(place) ^ ones(other),
        6 => power(place) | power(other),
        7 => uniform(rng, bits) << place as usize,
        8 => uniform(rng, bits) << place as usize | power(other),
        _ => uniform(rng, place),
    };
    (if rng.u8(..3) == 0 { !pattern } else { pattern }) & ones(bits)
}

/// A precision and a range of exponents. All the values of an integer type count as subnormal.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub precision: u32,
    pub emin: i64,
    pub emax: i64,
}

impl Grid {
    pub fn of(format: Format) -> Grid {
        match format {
            Format::Binary(format) => Grid {
                precision: format.precision(),
                emin: format.emin().into(),
                emax: format.emax().into(),
            },
            Format::Integer(format) => Grid::integers(format.width()),
            // The binary grid that is about as fine and as wide: log2(10) is 3.322.
            Format::Decimal(format) => Grid {
                precision: format.precision() * 3322 / 1000 + 1,
                emin: i64::from(format.emin()) * 3322 / 1000,
                emax: i64::from(format.emax() + 1) * 3322 / 1000,
            },
            // Below 2^-969 the low half is subnormal.
            Format::DoubleDouble(_) => Grid { precision: 106, emin: -969, emax: 1023 },
            Format::Packed(Packed::E8M0) => Grid { precision: 1, emin: -127, emax: 127 },
            Format::Packed(channel) => Grid { precision: channel.width() - 4, emin: -14, emax: 15 },
        }
    }

    pub fn integers(width: u32) -> Grid {
        let top = i64::from(width) - 1;
        Grid { precision: width, emin: top, emax: top }
    }

    /// The exponent of the least positive value.
    pub fn least(&self) -> i64 {
        self.emin - i64::from(self.precision) + 1
    }

    /// How many magnitudes there are, if they are few enough to list.
    pub fn size(&self) -> Option<u64> {
        (self.precision <= 32).then(|| ((self.emax - self.emin + 2) as u64) << (self.precision - 1))
    }

    /// The magnitude with `rank` others below it.
    pub fn nth(&self, rank: u64) -> Number {
        let binades = (rank >> (self.precision - 1)).saturating_sub(1);
        let significand = rank - (binades << (self.precision - 1));
        Number::new(U512::from(significand), self.least() + binades as i64)
    }

    /// An exponent where something happens, or one a little outside the range.
    pub fn exponent(&self, rng: &mut Rng) -> i64 {
        let precision = i64::from(self.precision);
        match rng.u8(..16) {
            0..5 => rng.i64(-4..=8),
            5..7 => rng.i64(-precision - 2..=precision + 2),
            7 => rng.i64(self.least()..=self.emin),
            8 => self.least() + rng.i64(-2..=1),
            9..11 => self.emin + rng.i64(-2..=1),
            11..13 => self.emax + rng.i64(-1..=1),
            _ => rng.i64(self.least()..=self.emax),
        }
    }

    /// A value of either sign with its leading bit at `exponent`, or as near as the range allows.
    pub fn number_at(&self, rng: &mut Rng, exponent: i64) -> Number {
        let exponent = exponent.clamp(self.least(), self.emax);
        let scale = self.least() + (exponent - self.emin).max(0);
        let places = (exponent - scale) as u32;
        Number { negative: rng.bool(), significand: power(places) | pattern(rng, places), scale }
    }

    pub fn number(&self, rng: &mut Rng) -> Number {
        let exponent = self.exponent(rng);
        self.number_at(rng, exponent)
    }

    /// A value or a midpoint: a place where some direction changes its mind.
    pub fn boundary(&self, rng: &mut Rng) -> Number {
        let exponent = self.exponent(rng);
        self.boundary_near(rng, exponent)
    }

    /// A boundary at `exponent`, or now and then at an end of the range.
    pub fn boundary_near(&self, rng: &mut Rng, exponent: i64) -> Number {
        let mut number = self.number_at(rng, exponent);
        let end = [self.emin, self.emax, self.emax + 1][rng.usize(..3)];
        let length = (self.precision + rng.u32(..3)).min(512);
        match rng.u8(..16) {
            0 => Number { significand: U512::ONE, scale: self.least() - rng.i64(1..4), ..number },
            1 => {
                // Just below a power of two. Below 2^emin, the two rules of tininess part here.
                number.significand = ones(length);
                number.moved_to(end - 1)
            }
            2 => {
                // Just above one, where the range of a signed integer ends.
                number.significand = power(length - 1) | U512::ONE;
                number.moved_to(end)
            }
            3..6 => number,
            _ => number.midpoint(),
        }
    }
}

/// The encodings that have rules of their own, those most likely to be mishandled first.
pub fn edges(format: Format) -> Vec<U512> {
    let binary = match format {
        Format::Binary(binary) => binary,
        Format::Decimal(decimal) => return super::decimal::edges(decimal),
        Format::DoubleDouble(_) => {
            let low_halves = [2_f64.powi(-53), -(2_f64.powi(-54)), 5e-324, -5e-324];
            let beside_one =
                low_halves.map(|low| U512::from(1_f64.to_bits()) << 64 | U512::from(low.to_bits()));
            return edges(DOUBLE).into_iter().map(|high| high << 64).chain(beside_one).collect();
        }
        _ => {
            let (all, sign) = (ones(format.width()), power(format.width() - 1));
            return vec![U512::ZERO, U512::ONE, all, sign, all ^ sign, sign | U512::ONE];
        }
    };
    let (precision, one) = (binary.precision(), U512::ONE);
    let (integer_bit, quiet, full) = (power(precision - 1), power(precision - 2), ones(precision));
    let (top, unit) = ((1 << binary.exponent_bits()) - 1, (binary.bias() as u64));
    let mut fields = vec![
        (0, U512::ZERO),
        (unit, integer_bit),
        (top, integer_bit),
        (top, full),
        (top, integer_bit | one),
        (0, one),
        (
            top - u64::from(binary.has_infinity()),
            full - U512::from(binary.specials() == Specials::NoInf),
        ),
        (1, integer_bit),
        (unit - 1, full),
        (top, integer_bit | quiet),
        (0, full >> 1),
        (unit, integer_bit | one),
        (unit - 1, integer_bit),
        (unit, integer_bit | quiet),
    ];
    if binary.specials() == Specials::X87 {
        fields.extend([(0, integer_bit), (top, quiet), (unit, quiet), (top, U512::ZERO)]);
    }
    let signed = |(field, significand): (u64, U512)| {
        [false, true].map(|negative| assemble(binary, negative, field.min(top), significand))
    };
    fields.into_iter().flat_map(signed).collect()
}
