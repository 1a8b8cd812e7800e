//! Formats that are computed in binary64, and rounded from there by the engine.
//!
//! Most steps are exact, on zeros and normal values, so that no state of the unit can change them.

use super::{pin_f32, pin_f64, unit};
use crate::binary::Arithmetic::{self, Add, Div, Mul, MulAdd, Sqrt, Sub};
use crate::binary::{Engine, Layout, Outcome};
use crate::word::{Uint, Word};
use crate::{BinaryFormat, Env, F32, F64};

/// Tells whether binary64 holds the products of a format with room to spare. The shortest formats
/// are as quick in the engine.
#[inline(always)]
pub fn is_narrow(format: &BinaryFormat) -> bool {
    format.width >= 16
        && format.precision <= 24
        && format.exponent_bits <= 8
        && !format.stores_integer_bit()
}

#[inline(always)]
pub fn narrow<L: Layout<Word = W>, W: Word>(
    engine: Engine<L>,
    operation: Arithmetic,
    [a, b, c]: [W; 3],
    env: &Env,
) -> Option<Outcome<L>> {
    let format = engine.format();
    let widen = |word: W| match *format {
        F32::FORMAT => f64::from(pin_f32(f32::from_bits(word.limb(0) as u32))),
        _ => rebiased(format, word.limb(0)),
    };
    let pays = match operation {
        Add | Sub => true,
        Mul => *format == F32::FORMAT,
        MulAdd => format.precision <= 12,
        Div | Sqrt => format.precision <= 12 && unit::for_flags::<f64>(Div).is_some(),
    };
    if !(pays && engine.is_ordinary(a) && engine.is_ordinary(b) && engine.is_ordinary(c)) {
        return None;
    }
    let (left, right) = (widen(a), widen(b));
    let bits = match operation {
        Add => short_sum(left, right).to_bits(),
        Sub => short_sum(left, -right).to_bits(),
        Mul => (left * right).to_bits(),
        MulAdd => short_sum(left * right, widen(c)).to_bits(),
        // An inexact quotient or root is too far from any number of 13 bits for binary64 to round
        // to it.
        Div | Sqrt => unit::nearest::<f64>(operation, [left.to_bits(), right.to_bits(), 0])?,
    };
    // A zero is declined, since its sign depends on the direction.
    F64::BINARY.convert_ordinary(bits, engine, env)
}

/// Returns the value of an ordinary encoding.
#[inline(always)]
fn rebiased(format: &BinaryFormat, bits: u64) -> f64 {
    // Shifting as a signed number leaves the sign in place, above some copies of it.
    let spare = 11 - format.exponent_bits;
    let fields = (bits << (64 - format.width)) as i64 >> spare;
    let fields = fields as u64 & !(u64::ones(spare) << (63 - spare));
    pin_f64(f64::from_bits(fields + (((1023 - format.bias()) as u64) << 52)))
}

/// Adds values of at most 24 bits in exact steps. A term below 2^-28 of the other is raised to that,
/// where it still acts as a sticky bit.
#[inline(always)]
fn short_sum(left: f64, right: f64) -> f64 {
    let raised = |term: f64, other: f64| {
        let (size, least) = (term.abs(), other.abs() * (1.0 / (1 << 28) as f64));
        (if size > least { size } else { least }).copysign(term)
    };
    raised(left, right) + raised(right, left)
}
