//! Conversion to and from text (§15), and between the radices.
//!
//! Parsing and shortest printing multiply by a power of ten that is one limb longer than the word.
//! Where that leaves the answer in doubt, and for printing to a given length, [`expansion`]
//! produces the true digits.

mod compact;
mod decimal;
mod display;
mod expansion;
mod natural;
mod parse;
mod power;
mod print;
mod radix;
mod scan;
mod shortest;

pub(crate) use display::padded;
pub(crate) use expansion::Dyadic;
pub use print::{Notation, PrintError};
pub(crate) use print::{Style, write_exactly, write_shortest};
pub(crate) use radix::{to_binary, to_decimal};
pub use scan::ParseError;
pub(crate) use scan::{Literal, Numeral, scan};
pub use shortest::{Shortest, Tie};

/// Returns floor(log10(2^`exponent`) + `offset` / 2^64). For any exponent of a format the error of
/// the constant, below 2^-35, is less than the distance from log10(2^`exponent`) to an integer.
#[inline(always)]
fn floor_log10_pow2(exponent: i32, offset: i64) -> i32 {
    const LOG10_2: i128 = 0x4D10_4D42_7DE7_FBCC;
    ((i128::from(exponent) * LOG10_2 + i128::from(offset)) >> 64) as i32
}

/// Eight ASCII zeros.
const ZEROS: u64 = 0x3030_3030_3030_3030;

/// Returns the eight digits of a number below 10^8, one to a byte, the first in the lowest byte.
#[inline(always)]
fn eight_digits(number: u32) -> u64 {
    // Each step divides every lane by multiplying, and moves the quotient to the upper half of the
    // lane.
    let eight = u64::from(number);
    let fours = eight + ((eight * 109_951_163) >> 40) * ((1 << 32) - 10_000);
    let twos = fours + ((fours * 5243) >> 19 & 0x7F_0000_007F) * ((1 << 16) - 100);
    (twos + ((twos * 103) >> 10 & 0x000F_000F_000F_000F) * ((1 << 8) - 10)).swap_bytes()
}
