//! A first try at the commonest functions, in binary64 and the formats within it.
//!
//! It makes the reductions of the ladder with larger tables, fixed scales and fixed error bounds.
//! It takes normal operands, and leaves to the ladder whatever it cannot decide. A number "at 2^k"
//! is an integer that stands for itself over 2^k, and a *unit* is the last place of the number in
//! question.

mod circular;
mod exponential;

use super::Function::{self, Cos, Exp, Log, Pow, Powr, Sin};
use crate::binary::{Engine, Layout, Unpacked};
use crate::standard::Range;
use crate::word::Uint;
use crate::{BinaryFormat, Env, F32, F64, Rounding};

/// The two precisions that the code is written for. Each serves the formats up to it.
const SHORT: u32 = 24;
const LONG: u32 = 53;

/// A value whose significand is within `error` units of the truth. That is under a quarter of the
/// last place of the format, so it cannot reach a midpoint of the binade below.
///
/// With an `error` of 0 the value only rounds as the truth does, and its last bit is sticky.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: Unpacked<u64>,
    pub error: u64,
}

impl Estimate {
    #[inline(always)]
    fn new(negative: bool, exponent: i32, significand: u64, error: u64) -> Self {
        Self { value: Unpacked { negative, exponent, significand }, error }
    }

    /// Normalises a `magnitude` at 2^`scale`. The `error` is that after normalising.
    #[inline(always)]
    fn of_fixed(negative: bool, magnitude: u64, scale: i32, error: u64) -> Self {
        let (significand, zeros) = magnitude.normalized();
        Self::new(negative, 63 - scale - zeros as i32, significand, error)
    }

    /// Returns a value that is just above 1, or just below.
    #[inline(always)]
    fn beside_one(below: bool) -> Self {
        Self::new(false, -i32::from(below), if below { u64::MAX } else { 1 << 63 | 1 }, 0)
    }

    /// Stands for a value above e^1023, or below its inverse, which is far out of range.
    #[inline(always)]
    fn extreme(negative: bool, huge: bool) -> Self {
        Self::new(negative, if huge { 2048 } else { -2048 }, u64::MAX, 0)
    }

    /// Returns the significand plus `offset`, in whole 2^`spare` units and modulo 2^64, unless the
    /// error could change that or make it exact.
    #[inline(always)]
    fn quotient(self, offset: u64, spare: u32) -> Option<u64> {
        let greatest = self.value.significand.wrapping_add(offset + self.error);
        (greatest % (1 << spare) > 2 * self.error).then_some(greatest >> spare)
    }
}

/// Returns the product over 2^64, rounded down.
#[inline(always)]
fn high(left: i64, right: i64) -> i64 {
    ((i128::from(left) * i128::from(right)) >> 64) as i64
}

/// Returns the magnitude, which is a unit short for a negative number. That takes no branch.
#[inline(always)]
fn magnitude(number: i64) -> u64 {
    (number ^ (number >> 63)) as u64
}

/// Turns divisors into the coefficients of Σ z^k/`divisors[k]` at 2^`scale`, for a z at
/// 2^(64 + `step`).
const fn coefficients<const TERMS: usize>(
    step: usize,
    scale: usize,
    mut divisors: [i64; TERMS],
) -> [i64; TERMS] {
    let mut term = 0;
    while term < TERMS {
        divisors[term] = (1 << (scale - step * term)) / divisors[term];
        term += 1;
    }
    divisors
}

/// Applies Horner's rule to [`coefficients`].
///
/// Each step loses under 2 units, and passes on at most half of what the one before it lost. So
/// the sum is within 4 units.
#[inline(always)]
fn polynomial<const TERMS: usize>(z: i64, coefficients: [i64; TERMS]) -> i64 {
    let mut sum = coefficients[TERMS - 1];
    for term in (0..TERMS - 1).rev() {
        sum = coefficients[term] + high(z, sum);
    }
    sum
}

#[inline(always)]
fn estimate_to<const PRECISION: u32, L: Layout<Word = u64>>(
    engine: Engine<L>,
    function: Function,
    [x, y]: [u64; 2],
) -> Option<Estimate> {
    let read = |bits| engine.is_ordinary(bits).then(|| engine.unpack_normal(bits));
    match function {
        Exp => exponential::exp::<PRECISION>(read(x)?),
        Log => exponential::log::<PRECISION>(read(x)?),
        Powr if engine.sign_bit(x) => None,
        Pow | Powr => exponential::pow::<PRECISION>(read(x)?, read(y)?),
        Sin | Cos => circular::sine::<PRECISION>(read(x)?, function == Cos),
        _ => None,
    }
}

/// Tells whether [`estimate`] has anything for a function.
#[inline(always)]
pub fn covers(function: Function) -> bool {
    matches!(function, Exp | Log | Pow | Powr | Sin | Cos)
}

/// Estimates a result, if the format is within binary64.
#[inline(always)]
pub fn estimate<L: Layout<Word = u64>>(
    engine: Engine<L>,
    function: Function,
    operands: [u64; 2],
) -> Option<Estimate> {
    let BinaryFormat { precision, emin, emax, .. } = *engine.format();
    match precision {
        _ if emin < -1023 || emax > 1023 => None,
        ..=SHORT => estimate_to::<SHORT, L>(engine, function, operands),
        _ if precision <= LONG => estimate_to::<LONG, L>(engine, function, operands),
        _ => None,
    }
}

/// Returns a value that rounds as the result does, in every behaviour.
#[inline(always)]
pub fn decided<L: Layout<Word = u64>>(
    engine: Engine<L>,
    function: Function,
    operands: [u64; 2],
) -> Option<Unpacked<u64>> {
    let estimate = estimate(engine, function, operands)?;
    estimate.quotient(0, 63 - engine.precision()).map(|_| estimate.value)
}

/// Returns a result rounded to nearest. With no flags to give, only a midpoint is too near.
///
/// It declines the first and the last binade, where the rest of the behaviour could matter. No
/// estimate of a logarithm or a cosine is in those.
#[inline(always)]
fn nearest<L: Layout<Word = u64>>(
    engine: Engine<L>,
    function: Function,
    operands: [u64; 2],
) -> Option<u64> {
    let BinaryFormat { precision, emin, emax, .. } = *engine.format();
    let (estimate, spare) = (estimate(engine, function, operands)?, 64 - precision);
    let Unpacked { negative, exponent, .. } = estimate.value;
    // The leading bit is taken off, to make room for a carry.
    let fraction = estimate.quotient(1 << 63 | 1 << (spare - 1), spare)?;
    (matches!(function, Log | Cos) || (emin + 1..emax).contains(&exponent))
        .then(|| engine.pack_normal(negative, exponent, fraction + (1 << (precision - 1))))
}

/// A function without its flags, which may decline.
pub type Bare = fn(u64, u64) -> Option<u64>;

/// Finds the code that is compiled for one function of binary32 or binary64, if `env` allows it.
pub const fn bare(function: Function, range: &Range, width: usize, env: &Env) -> Option<Bare> {
    if !matches!(env, Env { rounding: Rounding::TiesToEven, precision: None, .. }) {
        return None;
    }
    macro_rules! entry_points {
        ($($type:ident $width:literal: $($function:ident)*;)*) => {
            match (width, range.radix, range.precision, range.emin, range.emax, function) {
                $($(($width, 2, $type::PRECISION, $type::EMIN, $type::EMAX, $function) => {
                    #[inline]
                    fn entry_point(x: u64, y: u64) -> Option<u64> {
                        nearest($type::BINARY, $function, [x, y])
                    }
                    Some(entry_point)
                })*)*
                _ => None,
            }
        };
    }
    entry_points! {
        F32 32: Exp Log Pow Sin Cos;
        F64 64: Exp Log Pow Sin Cos;
    }
}
