//! What the encodings of a decimal format mean (16:1 to 16:5; IEEE 754, section 3.5.2).

use std::sync::{LazyLock, OnceLock};

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Class, DecimalFormat};
use rug::Integer;

use crate::model::exact::natural;

/// Returns 10^`exponent`.
///
/// # Panics
///
/// Panics unless the exponent is from 0 to 32,767, which spans any product and any addend.
pub fn power_of_ten(exponent: i64) -> &'static Integer {
    static POWERS: [OnceLock<Integer>; 1 << 15] = [const { OnceLock::new() }; 1 << 15];
    POWERS[exponent as usize].get_or_init(|| Integer::u_pow_u(10, exponent as u32).into())
}

/// Returns the number of digits of a natural number, which is 0 for zero.
pub(super) fn length(number: &Integer) -> i64 {
    // 0.30102 is less than log10(2), so the estimate is never too high.
    let at_least = (i64::from(number.significant_bits()) - 1).max(0) * 30_102 / 100_000;
    (at_least..).find(|&digits| number < power_of_ten(digits)).expect("the powers grow")
}

/// A datum without its sign.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Magnitude {
    /// A coefficient and an exponent.
    Finite(Integer, i64),
    /// An infinity.
    Infinite,
    /// A NaN.
    Nan {
        /// Whether it is signaling.
        signaling: bool,
        /// Its payload.
        payload: Integer,
    },
}

/// An encoding, read; or an exact value, which may have any coefficient and exponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    /// The sign.
    pub negative: bool,
    /// The rest.
    pub magnitude: Magnitude,
}

impl Datum {
    /// Returns ±`coefficient` × 10^`exponent`.
    pub fn finite(negative: bool, coefficient: impl Into<Integer>, exponent: i64) -> Self {
        Self { negative, magnitude: Magnitude::Finite(coefficient.into(), exponent) }
    }

    /// Returns an infinity.
    pub fn infinite(negative: bool) -> Self {
        Self { negative, magnitude: Magnitude::Infinite }
    }

    /// Returns a NaN.
    pub fn nan(negative: bool, signaling: bool, payload: impl Into<Integer>) -> Self {
        Self { negative, magnitude: Magnitude::Nan { signaling, payload: payload.into() } }
    }

    /// Returns the payload, if it is a NaN.
    pub fn payload(&self) -> Option<&Integer> {
        match &self.magnitude {
            Magnitude::Nan { payload, .. } => Some(payload),
            _ => None,
        }
    }

    /// Tells whether it is a NaN of either kind.
    pub fn is_nan(&self) -> bool {
        self.payload().is_some()
    }

    /// Tells whether it is a signaling NaN.
    pub fn is_signaling(&self) -> bool {
        matches!(self.magnitude, Magnitude::Nan { signaling: true, .. })
    }

    /// Tells whether it is a zero, of any sign and exponent.
    pub fn is_zero(&self) -> bool {
        matches!(&self.magnitude, Magnitude::Finite(coefficient, _) if *coefficient == 0)
    }
}

/// The declet of each number below 1000, by the table of 16:4.
static DECLETS: LazyLock<Vec<u128>> = LazyLock::new(|| {
    // The index has a bit for each large digit, the first digit highest.
    const PATTERNS: [&str; 8] = [
        "abcdef0ghi",
        "abcdef100i",
        "abcghf101i",
        "abc10f111i",
        "ghcdef110i",
        "dec01f111i",
        "ghc00f111i",
        "00c11f111i",
    ];
    let declet = |number: u128| {
        let digits = [number / 100, number / 10 % 10, number % 10];
        let large = digits.iter().fold(0, |large, digit| large << 1 | digit >> 3);
        let letters = digits.iter().fold(0, |letters, digit| letters << 3 | digit & 7);
        PATTERNS[large as usize].bytes().fold(0, |declet, symbol| match symbol {
            b'0' | b'1' => declet << 1 | u128::from(symbol - b'0'),
            letter => declet << 1 | letters >> (b'i' - letter) & 1,
        })
    };
    (0..1000).map(declet).collect()
});

/// The number of each declet. Those that no number has are read without their first two bits.
static NUMBERS: LazyLock<Vec<u128>> = LazyLock::new(|| {
    let find = |declet| DECLETS.iter().position(|&known| known == declet);
    let number = |declet| find(declet).or(find(declet & 0xFF)).expect("every declet is read");
    (0..1024).map(|declet| number(declet) as u128).collect()
});

/// A decimal format.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The bits of an encoding.
    pub width: u32,
    /// Whether the encoding is DPD, and not BID.
    pub is_dpd: bool,
    /// The digits of a coefficient, *p*.
    pub precision: i64,
    /// The exponent of the least normal value.
    pub emin: i64,
    /// The exponent of the first digit of the largest value.
    pub emax: i64,
    /// *w* in 16:1.
    exponent_bits: u32,
    /// *t* in 16:1.
    pub trailing_bits: u32,
}

fn field(bits: u128, lowest: u32, count: u32) -> u128 {
    bits >> lowest & ((1 << count) - 1)
}

impl Layout {
    /// Returns the row of 16:1 for a format.
    pub fn of(format: DecimalFormat) -> Self {
        let (width, is_dpd) = (format.width(), format.is_dpd());
        let (precision, emax, exponent_bits, trailing_bits) = match width {
            32 => (7, 96, 8, 20),
            64 => (16, 384, 10, 50),
            _ => (34, 6144, 14, 110),
        };
        Self { width, is_dpd, precision, emin: 1 - emax, emax, exponent_bits, trailing_bits }
    }

    /// Returns the least exponent, *qmin*.
    pub fn least_exponent(&self) -> i64 {
        self.emin - self.precision + 1
    }

    /// Returns the greatest exponent, *qmax*.
    pub fn greatest_exponent(&self) -> i64 {
        self.emax - self.precision + 1
    }

    /// Returns the least integer that is too large for a payload.
    pub fn payload_limit(&self) -> &'static Integer {
        power_of_ten(self.precision - 1)
    }

    /// Returns the class of a datum.
    pub fn class(&self, datum: &Datum) -> Class {
        match &datum.magnitude {
            Magnitude::Infinite => Class::Infinite,
            Magnitude::Nan { signaling: true, .. } => Class::SignalingNan,
            Magnitude::Nan { .. } => Class::QuietNan,
            _ if datum.is_zero() => Class::Zero,
            Magnitude::Finite(digits, exponent) if exponent + length(digits) > self.emin => {
                Class::Normal
            }
            Magnitude::Finite(..) => Class::Subnormal,
        }
    }

    /// Returns the number that the last *t* bits hold.
    fn read_trailing(&self, bits: u128) -> u128 {
        if !self.is_dpd {
            return field(bits, 0, self.trailing_bits);
        }
        let declets = (0..self.trailing_bits / 10).rev().map(|index| field(bits, 10 * index, 10));
        declets.fold(0, |number, declet| number * 1000 + NUMBERS[declet as usize])
    }

    /// Returns *t* bits that hold as much of the end of `number` as they can.
    fn write_trailing(&self, number: u128) -> u128 {
        if !self.is_dpd {
            return field(number, 0, self.trailing_bits);
        }
        let group = |index| (number / 1000_u128.pow(index) % 1000) as usize;
        (0..self.trailing_bits / 10).map(|index| DECLETS[group(index)] << (10 * index)).sum()
    }

    /// Reads any encoding.
    ///
    /// # Panics
    ///
    /// Panics if it has more than 128 bits.
    pub fn decode(&self, bits: &Encoded) -> Datum {
        let bits = natural(bits).to_u128().expect("the encoding fits its format");
        let (w, t) = (self.exponent_bits, self.trailing_bits);
        let (negative, five) = (bits >> (self.width - 1) == 1, field(bits, self.width - 6, 5));
        let (trailing, limit) = (self.read_trailing(bits), 10_u128.pow(self.precision as u32 - 1));
        let (biased, coefficient) = match (five, self.is_dpd) {
            (0b11110, _) => return Datum::infinite(negative),
            (0b11111, _) => {
                let payload = if trailing < limit { trailing } else { 0 };
                return Datum::nan(negative, field(bits, self.width - 7, 1) == 1, payload);
            }
            (0b11000.., false) => (field(bits, t + 1, w), 1 << (t + 3) | field(bits, 0, t + 1)),
            (_, false) => (field(bits, t + 3, w), field(bits, 0, t + 3)),
            (_, true) => {
                let (top, first) = if five >= 0b11000 {
                    (five >> 1 & 3, 8 | five & 1)
                } else {
                    (five >> 3, five & 7)
                };
                (top << (w - 2) | field(bits, t, w - 2), first * limit + trailing)
            }
        };
        let coefficient = if coefficient < 10 * limit { coefficient } else { 0 };
        Datum::finite(negative, coefficient, biased as i64 + self.least_exponent())
    }

    /// Returns the canonical encoding of a datum.
    ///
    /// # Panics
    ///
    /// Panics if the format lacks it.
    pub fn encode(&self, datum: &Datum) -> Encoded {
        let (w, t, five_at) = (self.exponent_bits, self.trailing_bits, self.width - 6);
        let limit = 10_u128.pow(self.precision as u32 - 1);
        let below = |number: &Integer, bound| {
            let number = number.to_u128().filter(|&number| number < bound);
            number.unwrap_or_else(|| panic!("{self:?} lacks {datum:?}"))
        };
        let magnitude = match &datum.magnitude {
            Magnitude::Infinite => 0b11110 << five_at,
            Magnitude::Nan { signaling, payload } => {
                let kind = (0b111110 | u128::from(*signaling)) << (five_at - 1);
                kind | self.write_trailing(below(payload, limit))
            }
            Magnitude::Finite(coefficient, exponent) => {
                let coefficient = below(coefficient, 10 * limit);
                let biased = below(&(exponent - self.least_exponent()).into(), 3 << (w - 2));
                if self.is_dpd {
                    let (top, first) = (biased >> (w - 2), coefficient / limit);
                    let five =
                        if first < 8 { top << 3 | first } else { 0b11000 | top << 1 | first & 1 };
                    five << five_at
                        | field(biased, 0, w - 2) << t
                        | self.write_trailing(coefficient)
                } else if coefficient >> (t + 3) == 0 {
                    biased << (t + 3) | coefficient
                } else {
                    0b11000 << five_at | biased << (t + 1) | field(coefficient, 0, t + 1)
                }
            }
        };
        (u128::from(datum.negative) << (self.width - 1) | magnitude).into()
    }
}
