//! The operations on the exact value of a pair (17:3 to 17:7, 17:20).

use core::cmp::Ordering;

use super::steps::is_nan;
use super::value::{LARGEST, LEAST, Long, SIGNS, Sum, Term, Value, lone, power, special};
use super::{EMIN, HALF, INFINITY, SIGN, halves, join, power_of_two};
use crate::binary::{MinMax, Screening, Unpacked};
use crate::word::{Uint, Widest};
use crate::{Class, Env, Flags, Rounding, TotalOrder};

/// Runs `operation` on an operand that is a number, and otherwise gives the NaN of `env`.
pub fn on_number(
    bits: u128,
    env: &Env,
    operation: impl FnOnce(Value) -> (u128, Flags),
) -> (u128, Flags) {
    let mut seen = Screening::NEW;
    let value = Value::read(bits, &mut seen, env);
    let (bits, flags) =
        if seen.is_clean() { operation(value) } else { (propagated(&seen, env), Flags::NONE) };
    (bits, seen.flags(flags, env))
}

fn propagated(seen: &Screening<u64>, env: &Env) -> u128 {
    lone(HALF.nan(HALF.propagated(seen, env)).0)
}

pub fn classify(bits: u128) -> Class {
    match (special(bits), Value::of(bits)) {
        (Some(half), _) => HALF.classify(half),
        (_, Value::Finite(sum)) if sum.exponent() < EMIN => Class::Subnormal,
        (_, Value::Finite(_)) => Class::Normal,
        _ => Class::Zero,
    }
}

/// Tells whether the high half is the value rounded to nearest. With `lenient`, as glibc has it,
/// the binade below a power of two counts as no finer than the one above.
pub fn is_canonical(bits: u128, lenient: bool) -> bool {
    let [high, mut low] = halves(bits);
    if low << 1 == 0 || is_nan(high) {
        return true;
    } else if lenient {
        low = low & !SIGN | high & SIGN;
    }
    let bits = join([high, low]);
    special(bits).is_none() && Value::of(bits).deliver(&Env::IEEE).0 == bits
}

/// A value as integers in the same order. A zero of either sign is (0, 0).
type Key = (i128, i128);

/// Above the key of any term, and below that of any NaN.
const INFINITE: i128 = 1 << 100;

fn signed(negative: bool, magnitude: i128) -> i128 {
    if negative { -magnitude } else { magnitude }
}

#[inline]
fn key(value: Value) -> Key {
    let of_term = |term: Term| {
        signed(
            term.negative,
            i128::from(term.exponent - LEAST) << 64 | i128::from(term.significand),
        )
    };
    match value {
        Value::Zero(_) => (0, 0),
        Value::Finite(Sum { head, tail }) => (of_term(head), tail.map_or(0, of_term)),
        Value::Infinite(negative) => (signed(negative, INFINITE), 0),
    }
}

pub fn compare(left: u128, right: u128, signaling: bool, env: &Env) -> (Option<Ordering>, Flags) {
    let mut seen = Screening::NEW;
    let [left, right] = [left, right].map(|bits| key(Value::read(bits, &mut seen, env)));
    let flags = Flags::INVALID.when(signaling && !seen.is_clean());
    (seen.is_clean().then(|| left.cmp(&right)), seen.flags(flags, env))
}

pub fn with_sign(bits: u128, negative: bool) -> u128 {
    if Value::of(bits).is_negative() == negative { bits } else { bits ^ SIGNS }
}

pub fn total_cmp(left: u128, right: u128, magnitude: bool, twins: TotalOrder) -> Ordering {
    let [left, right] =
        [left, right].map(|bits| if magnitude { with_sign(bits, false) } else { bits });
    let total_key = |bits| match (special(bits), Value::of(bits)) {
        (Some(half), _) => (signed(half & SIGN != 0, INFINITE + i128::from(half & !SIGN)), 0),
        (_, Value::Zero(negative)) => (0, signed(negative, 1)),
        (_, value) => key(value),
    };
    let by_value = total_key(left).cmp(&total_key(right));
    if twins == TotalOrder::Datum {
        return by_value;
    }
    let by_half = |index: usize| {
        HALF.total_cmp(halves(left)[index], halves(right)[index], false, TotalOrder::Datum)
    };
    by_value.then(by_half(0)).then(by_half(1))
}

pub fn min_max(left: u128, right: u128, operation: MinMax, env: &Env) -> (u128, Flags) {
    let mut seen = Screening::NEW;
    let numbers = [left, right].map(|bits| {
        Value::read(bits, &mut seen, env);
        let as_read = |half: u64| match env.denormals_are_zero && half & INFINITY == 0 {
            true => half & SIGN,
            false => half,
        };
        (!special(bits).is_some_and(is_nan)).then(|| join(halves(bits).map(as_read)))
    });
    let skips = if seen.is_invalid() { operation.skips_signaling } else { operation.skips_quiet };
    let bits = match numbers {
        [Some(left), Some(right)] => {
            let by_magnitude = match operation.magnitude {
                true => total_cmp(left, right, true, TotalOrder::Datum),
                false => Ordering::Equal,
            };
            let ordering =
                by_magnitude.then_with(|| total_cmp(left, right, false, TotalOrder::Encoding));
            if ordering.is_lt() != operation.greater { left } else { right }
        }
        [Some(number), None] | [None, Some(number)] if skips => number,
        _ => propagated(&seen, env),
    };
    (bits, seen.flags(Flags::NONE, env))
}

pub fn round_to_integral(value: Value, env: &Env) -> (u128, Flags) {
    let Value::Finite(sum) = value else { return value.deliver(env) };
    let (whole, flags) = sum.to_multiple(0, env.rounding);
    let (bits, range) = whole.deliver(env);
    (bits, if range.contains(Flags::OVERFLOW) { range } else { flags })
}

pub fn scale_b(value: Value, scale: i64, env: &Env) -> (u128, Flags) {
    let Value::Finite(Sum { head, tail }) = value else { return value.deliver(env) };
    // Any greater power takes every pair just as far out of range.
    let scale = scale.clamp(-4096, 4096);
    Sum { head: head.scaled(scale), tail: tail.map(|tail| tail.scaled(scale)) }.round(env)
}

/// Returns the next canonical pair above, or with `down`, below.
pub fn next(value: Value, down: bool) -> u128 {
    let inward = value.is_negative() != down;
    let next = match value {
        Value::Zero(_) => Value::Finite(power(down, LEAST).into()),
        Value::Infinite(_) if inward => return with_sign(LARGEST, !down),
        Value::Infinite(_) => value,
        Value::Finite(sum) => {
            let step = power(down, sum.gap(down));
            let tail = sum.tail.map_or(Some(step), |tail| tail.plus(step, 60));
            let next = tail.map_or(Some(sum.head.into()), |tail| Sum::of(sum.head, tail));
            Value::new(sum.head.negative, next)
        }
    };
    // The direction matters only beyond the largest canonical pair.
    let rounding = if inward { Rounding::TowardZero } else { Rounding::AwayFromZero };
    next.deliver(&Env::IEEE.with_rounding(rounding)).0
}

/// Returns the exact sum of terms whose bits all fit a `U`, unless it is zero.
fn exact_sum<U: Uint>(terms: impl Iterator<Item = Unpacked<u128>>) -> Option<Sum> {
    let add = |total: Option<Unpacked<U>>, term: Unpacked<u128>| match total {
        Some(total) => total.plus(term.resize(), U::BITS - 4),
        None => Some(term.resize()),
    };
    terms.fold(None, add).map(Sum::split)
}

/// The fused multiply-add of IEEE 754.
pub fn mul_add(operands: [u128; 3], env: &Env) -> (u128, Flags) {
    let (mut seen, env) = (Screening::NEW, &env.with_saturate(false));
    let values = operands.map(|bits| Value::read(bits, &mut seen, env));
    let (bits, flags) = match values {
        [
            Value::Finite(left),
            Value::Finite(right),
            addend @ (Value::Finite(_) | Value::Zero(_)),
        ] if seen.is_clean() => {
            let addend = if let Value::Finite(sum) = addend { Some(sum) } else { None };
            let terms = left
                .terms()
                .flat_map(|factor| right.terms().map(move |other| factor.times_exactly(other)))
                .chain(addend.into_iter().flat_map(Sum::terms).map(Unpacked::resize));
            let (lowest, highest) = terms.clone().fold((i32::MAX, i32::MIN), |range, term| {
                (range.0.min(term.exponent), range.1.max(term.exponent))
            });
            let fits = highest - lowest + 128 < Widest::BITS as i32;
            let sum = if fits { exact_sum::<Widest>(terms) } else { exact_sum::<Long>(terms) };
            Value::new(env.rounding == Rounding::TowardNegative, sum).deliver(env)
        }
        [.., Value::Finite(sum)] if operands.into_iter().all(|bits| special(bits).is_none()) => {
            sum.round(env)
        }
        _ => {
            // The result is a zero, an infinity or a NaN, as it is with ±1 for each other operand.
            let [a, b, c] = [0, 1, 2].map(|index| {
                special(operands[index]).unwrap_or(match values[index] {
                    Value::Finite(sum) => HALF.sign(sum.head.negative) | power_of_two(0),
                    zero => HALF.zero(zero.is_negative()),
                })
            });
            let (half, flags) = HALF.mul_add(a, b, c, env);
            (lone(half), flags)
        }
    };
    (bits, seen.flags(flags, env))
}
