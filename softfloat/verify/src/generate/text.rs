//! Text to parse, and values to print.

use binade_softfloat::catalogue::Encoded;
use rug::Float;
use rug::float::Round;

use super::Generator;
use crate::model::exact::{evaluate, leading, scaled};
use crate::model::layout::Layout;
use crate::model::text::{decimal_exponent, first_digits, places};
use binade_softfloat::Rounding;

/// The range of binary128. Within it a value is written out in full; beyond it that would be slow.
const WRITABLE: i64 = 16_500;

const ODDITIES: &[&str] = &[
    "inf",
    "Infinity",
    "NaN",
    "snan",
    "0",
    "0.",
    ".0e9999999999999999999999",
    "0x0p-5",
    "0X.8",
    "1e-18446744073709551616",
    "1e18446744073709551617",
    "0x1p4294967297",
    "0x1p-9223372036854775809",
    "",
    ".",
    "e5",
    "1e",
    "0x",
    "0xp1",
    "1..",
    "1_0",
    "infinit",
    "nan1",
    "1p3",
    "\u{661}",
];

impl Generator {
    /// Returns a numeral at or near a boundary, a special word, or a near miss of the syntax.
    pub(crate) fn numeral(&mut self, layout: Layout, precision: u32) -> String {
        let goal = self.boundary(layout, precision).abs();
        let sign = self.pick(&["", "", "-", "+"]);
        let body = match self.rng.u32(..12) {
            0 => self.pick(ODDITIES).to_owned(),
            1 | 2 => {
                let (integer, exponent) = goal.to_integer_exp().expect("a boundary is finite");
                let digits = format!("{integer:x}");
                format!("0x{}", self.spell(digits, exponent.into(), 'f'))
            }
            3 => {
                let (digits, exponent) = (self.rng.u64(..) >> self.rng.u32(..64), self.within(30));
                self.spell(digits.to_string(), exponent, '9')
            }
            _ => {
                let all = decimal_exponent(&goal) + 1 + places(&goal);
                let count = match self.rng.u32(..4) {
                    0 => self.rng.i64(1..=21),
                    1 => i64::from(precision) * 3 / 10 + self.rng.i64(1..=24),
                    _ if leading(&goal).abs() <= WRITABLE => all,
                    _ => self.rng.i64(1..=400),
                };
                let round = self.pick(&[Round::Down, Round::Up]);
                let (digits, first) = first_digits(&goal, count, round);
                self.spell(digits, first + 1 - count, '9')
            }
        };
        let mut text = format!("{sign}{body}");
        if self.one_in(8) {
            text.make_ascii_uppercase();
        }
        if self.one_in(24) && text.is_ascii() {
            let stray = self.pick(&['.', 'e', '-', '+', ' ', 'x', '/', ':', '\0', 'é']);
            text.insert(self.rng.usize(..=text.len()), stray);
        }
        text
    }

    /// Lays out digits whose last has this exponent, perhaps nudged by a far digit. `top` is the largest digit.
    pub(crate) fn spell(&mut self, mut digits: String, mut exponent: i64, top: char) -> String {
        let (marker, weight) = if top == 'f' { ('p', 4) } else { ('e', 1) };
        let (length, run) = (digits.len(), self.pick(&[0, 1, 7, 20, 60, 900]));
        match (self.rng.u32(..6), digits.as_bytes()[length - 1]) {
            (0, _) => digits += &"0".repeat(run),
            (1, _) => digits += &("0".repeat(run) + "1"),
            (2, last @ (b'1'..=b'9' | b'b'..=b'f')) => {
                digits.pop();
                digits.push(char::from(last - 1));
                digits.extend(std::iter::repeat_n(top, run));
            }
            _ => {}
        }
        exponent -= weight * (digits.len() - length) as i64;
        digits.insert_str(0, &"0".repeat(self.pick(&[0, 0, 0, 1, 25])));
        if !self.one_in(4) {
            let whole = if self.rng.bool() { 1 } else { self.rng.usize(..=digits.len()) };
            exponent += weight * (digits.len() - whole) as i64;
            digits.insert(whole, '.');
        }
        match exponent {
            0 if self.rng.bool() => digits,
            _ if self.rng.bool() => format!("{digits}{marker}{exponent:+03}"),
            _ => format!("{digits}{marker}{exponent}"),
        }
    }

    /// Returns a value to print: one with few decimal digits or few bits, or any other. If it may be written
    /// `in_full`, its text is either of modest length or sure to be abbreviated.
    pub(super) fn printable(&mut self, layout: Layout, in_full: bool) -> Encoded {
        let exponent = self.exponent(layout);
        let bits = match self.rng.u32(..4) {
            0 => {
                let digits = self.pick(&[1, 5, 10, 1000, 1_000_000]);
                let text = format!("{}e{}", self.rng.u32(1..=digits), exponent * 30_103 / 100_000);
                let parsed = Float::parse(text).expect("the text is a numeral");
                self.near(layout, &evaluate(parsed, layout.precision, Rounding::TowardZero))
            }
            1 => {
                let bits = self.rng.u32(1..=layout.precision.min(12));
                let value = self.value_at(exponent, bits);
                self.near(layout, &value)
            }
            _ => self.encoding(layout),
        };
        let value = layout.decode(&bits).value;
        if in_full && (WRITABLE..1_000_000).contains(&leading(&value).abs()) {
            let shift = leading(&value) % WRITABLE - leading(&value);
            return self.near(layout, &scaled(value, shift));
        }
        bits
    }

    /// Returns a number of places, often that at which the value is a tie.
    pub(crate) fn places(&mut self, value: &Float, scientific: bool) -> i64 {
        match self.rng.u32(..40) {
            0 => self.pick(&[-1, 1_000_001, i64::MAX]),
            1..12 if value.is_finite() && leading(value).abs() <= WRITABLE => {
                let before = if scientific { decimal_exponent(value) } else { 0 };
                (before + places(value) + self.pick(&[-1, -1, 0, 3])).max(0)
            }
            12..16 => self.rng.i64(0..400),
            _ => self.rng.i64(0..20),
        }
    }
}
