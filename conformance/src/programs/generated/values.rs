//! Values that are hard to get right.

use binade_interp::typed::{IntTy, Ty, Value};
use binade_softfloat::{Class, F32, F64, F128, Notation};
use fastrand::Rng;

use super::check::{class, parse};

/// Draws values of one float type.
pub struct Floats {
    pub rng: Rng,
    pub ty: Ty,
}

/// `bits` bits in a pattern that makes carries and ties: few ones, runs of them, or noise.
fn pattern(rng: &mut Rng, bits: u32) -> u64 {
    let [first, second] = [(); 2].map(|()| 1u64 << rng.u32(..bits));
    let word = match rng.u8(..8) {
        0 => 0,
        1 => u64::MAX,
        2 => first,
        3 => !first,
        4 => first.wrapping_sub(second),
        5 => rng.u64(..) & first.wrapping_neg(),
        _ => rng.u64(..),
    };
    word & u64::MAX >> (64 - bits)
}

/// An integer of type `ty`, often at or beside a tie for a float with `precision` bits.
pub fn integer(rng: &mut Rng, ty: IntTy, precision: u32) -> Value {
    let length =
        if rng.bool() { ty.bits() - u32::from(ty.is_signed()) } else { rng.u32(1..ty.bits()) };
    let mut magnitude = i128::from(1 << (length - 1) | pattern(rng, length));
    if let Some(dropped) = length.checked_sub(precision + 1).filter(|_| rng.u8(..4) > 0) {
        magnitude = ((magnitude >> dropped | 1) << dropped) + i128::from(rng.i8(-1..=1));
    }
    let signed = if ty.is_signed() && rng.bool() { -magnitude } else { magnitude };
    Value {
        ty: Ty::int(ty),
        word: if rng.u8(..20) == 0 { ty.min() } else { signed.clamp(ty.min(), ty.max()) } as u64,
    }
}

impl Floats {
    pub fn precision(&self) -> i32 {
        if self.ty == Ty::F32 { 24 } else { 53 }
    }

    pub fn emax(&self) -> i32 {
        if self.ty == Ty::F32 { 127 } else { 1023 }
    }

    pub fn of(&self, text: &str) -> Value {
        parse(self.ty, text).expect("it is a number")
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn negated(&self, value: Value) -> Value {
        Value { word: value.word ^ self.of("-0").word, ..value }
    }

    pub fn signed(&mut self, value: Value) -> Value {
        if self.rng.bool() { self.negated(value) } else { value }
    }

    pub fn one_of(&mut self, texts: &[&str]) -> Value {
        let text = self.pick(texts);
        self.signed(self.of(text))
    }

    pub fn special(&mut self) -> Value {
        self.one_of(&["0", "0", "inf", "nan"])
    }

    /// A number whose leading bit has this exponent, or the nearest exponent that the type has.
    pub fn with_exponent(&mut self, exponent: i32) -> Value {
        let (fraction_bits, biased) =
            (self.precision() - 1, exponent.min(self.emax()) + self.emax());
        let significand = 1 << fraction_bits | pattern(&mut self.rng, fraction_bits as u32);
        let word = if biased > 0 {
            significand + ((biased as u64 - 1) << fraction_bits)
        } else {
            significand >> (1 - biased).min(fraction_bits)
        };
        self.signed(Value { ty: self.ty, word })
    }

    /// An exponent near zero, near either end of the range, or anywhere.
    pub fn exponent(&mut self) -> i32 {
        let (emax, precision) = (self.emax(), self.precision());
        match self.rng.u8(..6) {
            0 => emax - self.rng.i32(0..3),
            1 => 2 - emax - self.rng.i32(0..=precision),
            2 => self.rng.i32(1 - emax..=emax),
            _ => self.rng.i32(-30..70),
        }
    }

    pub fn finite(&mut self) -> Value {
        if self.rng.u8(..5) == 0 {
            let text = format!("{}e{}", self.rng.u32(1..1000), self.rng.i32(-9..20));
            return self.signed(self.of(&text));
        }
        let exponent = self.exponent();
        self.with_exponent(exponent)
    }

    pub fn any(&mut self) -> Value {
        if self.rng.u8(..5) == 0 { self.special() } else { self.finite() }
    }

    /// `value`, or a value that is one step from it.
    pub fn beside(&mut self, value: Value) -> Value {
        let moved = Value { word: value.word.wrapping_add_signed(self.rng.i64(-1..=1)), ..value };
        if [value, moved]
            .into_iter()
            .all(|value| matches!(class(value), Class::Normal | Class::Subnormal))
        {
            moved
        } else {
            value
        }
    }

    /// A power of two or of ten, a limit of 3.12:41, or a neighbour: where printers go wrong.
    pub fn hard_to_print(&mut self) -> Value {
        let decades = self.emax() * 3 / 10;
        let text = match self.rng.u8(..4) {
            0 => return self.any(),
            1 => format!("0x1p{}", self.exponent()),
            2 => format!(
                "{}e{}",
                self.pick(&[1, 2, 15, 99]),
                self.pick(&[-8, -7, -6, -5, 11, 12, 13, 14, 15, 16, 21, 22, 23])
            ),
            _ => format!("{}e{}", self.rng.u8(1..10), self.rng.i32(-decades..decades)),
        };
        let value = self.one_of(&[&text]);
        self.beside(value)
    }

    /// The digits and the exponent of the last of them, for a number at or just beside a tie.
    fn near_tie(&mut self) -> (String, i32) {
        let low =
            Value { word: (self.finite().word & !self.of("-0").word).max(1) - 1, ty: self.ty };
        let widened = |word: u64| -> F128 {
            if self.ty == Ty::F32 {
                F32::from_bits(word as u32).convert()
            } else {
                F64::from_bits(word).convert()
            }
        };
        let exact = ((widened(low.word) + widened(low.word + 1)) / F128::from_int(2))
            .display(Notation::Exact)
            .to_string();
        let (significand, exponent) = exact.split_once('e').unwrap_or((&exact, "0"));
        let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
        let mut digits = format!("{whole}{fraction}").trim_start_matches('0').to_owned();
        let mut exponent =
            exponent.parse::<i32>().expect("it is an exponent") - fraction.len() as i32;
        let (kept, padding) =
            (self.rng.usize(9..30).min(digits.len()), self.pick(&[1, 12, 25, 800]));
        match self.rng.u8(..4) {
            0 => {}
            1 => exponent += digits.split_off(kept).len() as i32,
            _ => {
                digits += &format!("{:0>padding$}", 1);
                exponent -= padding as i32;
            }
        }
        (digits, exponent)
    }

    /// A literal in any of the spellings of 3.12:5, or an integer literal (3.12:11).
    pub fn literal(&mut self) -> String {
        let (mut digits, mut exponent) = match self.rng.u8(..8) {
            0 => {
                return integer(&mut self.rng, IntTy::I32, 24)
                    .word
                    .clamp(1, 2_000_000_000)
                    .to_string();
            }
            1 | 2 => (
                self.rng.u64(1..).to_string(),
                self.rng.i32(-self.emax() * 3 / 10 - 30..self.emax() * 3 / 10 - 20),
            ),
            3 => (self.rng.u32(1..100_000).to_string(), self.rng.i32(-25..10)),
            _ => self.near_tie(),
        };
        let places = self.rng.usize(..digits.len() + 3);
        if places > 0 {
            digits = format!("{digits:0>0$}", places + 1);
            digits.insert(digits.len() - places, '.');
            exponent += places as i32;
        }
        if digits.as_bytes().get(1).is_some_and(u8::is_ascii_digit) && self.rng.u8(..4) == 0 {
            digits.insert(1, '_');
        }
        match (exponent, self.rng.u8(..4)) {
            (0, _) if places > 0 => digits,
            (_, 0) => format!("{digits}E{exponent:+}"),
            (_, 1) => format!("{digits}e{exponent:04}"),
            _ => format!("{digits}e{exponent}"),
        }
    }
}
