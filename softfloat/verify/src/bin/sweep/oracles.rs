//! The right answers for a row of 65,536 cases, at a nanosecond or two each.
//!
//! None of this uses the library. Where a result must be rounded, the model rounds one value and the answer
//! serves for all that no boundary separates from it. Behaviours are `Env::IEEE` in some direction.

use binade_softfloat::catalogue::{Call, Format, Value};
use binade_softfloat::{Env, F64, Flags, Rounding};
use binade_softfloat_verify::Reply;
use binade_softfloat_verify::model;

/// An encoding in the low 32 bits, and the flags above it.
pub type Answer = u64;
pub type Row = [Answer; 1 << 16];

#[inline(always)]
pub fn answer(bits: impl Into<u64>, flags: Flags) -> Answer {
    bits.into() | u64::from(flags.bits()) << 32
}

fn consult<const N: usize>(call: &Call, env: &Env, operands: [u64; N]) -> Reply {
    model::apply(call, env, &operands.map(|bits| Value::Bits(bits.into())))
        .expect("the operands fit")
}

#[cold]
fn ask<const N: usize>(call: &Call, env: &Env, operands: [u64; N]) -> Answer {
    let reply = consult(call, env, operands);
    answer(reply.items[0].low_bits() as u64, reply.flags)
}

/// Returns the bits that a format keeps of a significand, or for a packed one, at least as many.
fn precision(format: Format) -> u32 {
    if let Format::Binary(format) = format { format.precision() } else { 7 }
}

/// Answers a conversion from binary32. A target of p bits has its values, midpoints and thresholds at
/// multiples of 2^(22 - p) in the encoding of the operand, and all that lies between two of those converts alike.
pub fn narrowing(call: Call, env: Env) -> impl FnMut(u32, &mut Row) {
    let length = 1 << (22 - precision(call.target())).min(16);
    move |high, row| {
        for (low, block) in (0..).step_by(length).zip(row.chunks_mut(length)) {
            let first = u64::from(high) << 16 | low;
            block.fill(ask(&call, &env, [first + 1]));
            block[0] = ask(&call, &env, [first]);
        }
    }
}

/// Answers a binary32 square root, to nearest or upward. The square of a candidate is exact in binary64.
pub fn square_root(env: Env) -> impl FnMut(u32, &mut Row) {
    const QUIET: u32 = 1 << 22;
    let upward = env.rounding == Rounding::TowardPositive;
    move |high, row| {
        for (low, right) in (0..).zip(row) {
            let (bits, value) = (high << 16 | low, f32::from_bits(high << 16 | low));
            let read = if value.is_subnormal() { Flags::DENORMAL_INPUT } else { Flags::NONE };
            *right = if value.is_nan() {
                answer(bits | QUIET, if bits & QUIET == 0 { Flags::INVALID } else { Flags::NONE })
            } else if value < 0.0 {
                answer(0x7FC0_0000_u32, read | Flags::INVALID)
            } else {
                let nearest = value.sqrt();
                let (square, value) = (f64::from(nearest) * f64::from(nearest), f64::from(value));
                let step = upward && square < value;
                let flags = u8::from(square != value) * Flags::INEXACT.bits()
                    + u8::from(step || square > value) * Flags::ROUNDED_UP.bits();
                answer(nearest.to_bits() + u32::from(step), read | Flags::from_bits(flags))
            };
        }
    }
}

/// Returns the sum, or if binary64 lacks it, its odd neighbour. Knuth's two-sum gives the error.
pub fn sum_to_odd(left: f64, right: f64) -> f64 {
    let sum = left + right;
    let part = sum - left;
    let error = (left - (sum - part)) + (right - part);
    if error == 0.0 || error.is_nan() {
        return sum;
    }
    f64::from_bits((sum.to_bits() - u64::from((error < 0.0) != (sum < 0.0))) | 1)
}

/// Answers arithmetic on 16-bit operands. `compute` gives a binary64 value that rounds as the exact result does:
/// a product is exact, and a quotient of p-bit values is either on a boundary or 2^-(2p + 2) of itself from one.
pub fn arithmetic(
    call: Call,
    env: Env,
    compute: impl Fn(f64, f64) -> f64,
) -> impl FnMut(u32, &mut Row) {
    let (format, wide) = (call.format(), Format::Binary(F64::FORMAT));
    let [widen, narrow] = [(format, wide), (wide, format)]
        .map(|(from, to)| Call::conversion(from, to).expect("both are binary"));
    let (quiet, dropped) = (1 << (precision(format) - 2), 52 - precision(format));
    let mut operands: Vec<(f64, Flags)> = Vec::new();
    // The answer for each sign, exponent, p + 1 leading bits and sticky bit, or 0 until it is known.
    let mut rounded: Vec<Answer> = Vec::new();
    move |left, row| {
        if operands.is_empty() {
            let replies = (0..1 << 16).map(|bits| consult(&widen, &env, [bits]));
            operands.extend(
                replies
                    .map(|reply| (f64::from_bits(reply.items[0].low_bits() as u64), reply.flags)),
            );
            rounded = vec![0; 1 << (65 - dropped)];
        }
        let (x, x_flags) = operands[left as usize];
        for ((right, &(y, y_flags)), slot) in (0_u32..).zip(&operands).zip(row) {
            let (exact, read) = (compute(x, y), x_flags | y_flags);
            *slot = if exact.is_normal() {
                let bits = exact.to_bits();
                let known = &mut rounded
                    [(bits >> dropped << 1) as usize | usize::from(bits << (64 - dropped) != 0)];
                if *known == 0 {
                    *known = ask(&narrow, &env, [bits]);
                }
                answer(*known, read)
            } else if x.is_nan() || y.is_nan() {
                let first = x_flags.contains(Flags::INVALID)
                    || x.is_nan() && !y_flags.contains(Flags::INVALID);
                answer(if first { left } else { right } | quiet, read)
            } else {
                ask(&call, &env, [left.into(), right.into()])
            };
        }
    }
}
