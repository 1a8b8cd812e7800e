//! Exponentials, logarithms, hyperbolic functions and powers, at any working precision.

use super::ball::{BEYOND, Ball};
use super::fixed::{Rung, leading, product, shifted_right};
use super::formulas::Argument;
use super::series::{EXP, EXP_MINUS_ONE, LOG, SINH, square};
use super::tables::{
    Constant, LN_2, LN_10, LOG2_10, LOG2_E, LOG10_E, LOGARITHMS, ONE, POWERS_OF_TWO, RECIPROCALS,
};
use crate::word::Uint;

/// The bits before the point of a logarithm in fixed point.
const WHOLE: u32 = 32;

/// The base of an exponential or a logarithm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    E,
    Two,
    Ten,
}

impl Base {
    fn log2(self) -> &'static Constant {
        match self {
            Self::E => &LOG2_E,
            Self::Two => &ONE,
            Self::Ten => &LOG2_10,
        }
    }

    /// Turns a natural logarithm into one to this base.
    #[inline]
    pub fn of_natural<U: Rung>(self, logarithm: Ball<U>) -> Ball<U> {
        match self {
            Self::E => logarithm,
            _ => logarithm * Ball::constant(if self == Self::Two { &LOG2_E } else { &LOG10_E }),
        }
    }

    /// Turns a logarithm to this base into a natural one.
    #[inline]
    fn to_natural<U: Rung>(self, logarithm: Ball<U>) -> Ball<U> {
        match self {
            Self::E => logarithm,
            _ => logarithm * Ball::constant(if self == Self::Two { &LN_2 } else { &LN_10 }),
        }
    }
}

/// Returns base^x, as 2^k × 2^(j/256) × e^s for an s below 2^-8.
///
/// With its extra limb, x·log2(base) is within a unit, and s within N + 3. The correction is
/// multiplied by s, which adds N + 1. The entry and its product lose N + 1 of a significand of at
/// least 1/2. That is 4 N + 6 in all. The long rung takes j = 0, and has the error of its series.
pub fn exp<U: Rung>(x: Ball<U>, base: Base) -> Ball<U> {
    if x.exponent > BEYOND.ilog2() as i32 {
        return Ball::extreme(!x.negative).widened(Ball::<U>::scale_radius(x.radius, -63));
    }
    let Constant(scale, multiplier) = base.log2();
    let scaled = product::<U::Extended>(x.significand.top(), leading(multiplier));
    let distance = WHOLE as i32 - x.exponent - scale;
    let logarithm = shifted_right(scaled, distance as u32).negate_if(x.negative);

    let (head, indexed) = (logarithm.top::<u64>(), if U::IS_LONG { 0 } else { 8 });
    let index = (head >> (64 - WHOLE - indexed)) as usize % (1 << indexed);
    let rest = (logarithm << (WHOLE + indexed) >> indexed).top::<U>();
    let s = product(rest, leading(&LN_2.1));
    let excess = s.wrapping_add(product(s, EXP.correction(s, false)));
    // Every step has rounded down, so the sum stays below 1.
    let entry = leading::<U>(&POWERS_OF_TWO[index]);
    let significand = entry.wrapping_add(product(entry, excess));

    let exponent = (head >> (64 - WHOLE)) as i32 + 1;
    let radius = 4 * U::N + 6 + if U::IS_LONG { EXP.error::<U>() } else { 0 };
    // An error in x·log(base) becomes a relative one.
    let growth = x.exponent + if base == Base::Ten { 2 } else { 0 };
    Ball { negative: false, exponent, radius, significand }
        .widened(Ball::<U>::scale_radius(x.radius, growth) + 1)
}

/// Returns base^x - 1. Where the series serves, the function magnifies a relative error by less
/// than 3/2.
pub fn exp_minus_one<U: Rung>(x: Ball<U>, base: Base) -> Ball<U> {
    let s = base.to_natural(x);
    if s.exponent > -3 {
        return exp(x, base) - Ball::one();
    }
    (s * EXP_MINUS_ONE.factor(s.fraction(), s.negative)).widened(s.radius.div_ceil(2))
}

/// Returns log(`RECIPROCALS[index]`/2^16).
#[inline]
fn logarithm_entry<U: Rung>(index: usize) -> U::Extended {
    if const { !U::IS_LONG } {
        return leading(&LOGARITHMS[index]);
    }
    // This is Σ q^k/k for q = 1 - 1/r. Under 3,000 terms each lose under 2^19 of the extra limb.
    let reciprocal = u64::from(RECIPROCALS[index]);
    let (mut power, mut sum) = (!U::Extended::ZERO, U::Extended::ZERO);
    for term in 1.. {
        power = power.divide_by_limb(reciprocal).0.multiply(reciprocal - (1 << 16));
        if power.is_zero() {
            break;
        }
        sum = sum.wrapping_add(power.divide_by_limb(term).0);
    }
    sum
}

/// Returns log(`significand` × 2^`exponent`), for a significand in [1/2, 1) whose last 8 bits are
/// clear, and which has a relative error of `radius`.
///
/// A short reciprocal r makes z = significand × r - 1 exact and below 2^-8, and the logarithm is
/// exponent × log(2) - log(r) + log(1 + z). With the extra limb, all that counts is the error of
/// z times its correction: that of the series, and N + 2 for the product, in 2^-8ths of a unit.
fn log_of_parts<U: Rung>(significand: U::Extended, exponent: i32, radius: u64) -> Ball<U> {
    let index = (significand.top::<u64>() >> 55) as usize % 256;
    let magnified: U::Extended = (significand >> 8).multiply(u64::from(RECIPROCALS[index]));
    let correction = LOG.correction::<U>((magnified >> 8).top(), true);
    let near_one = magnified.wrapping_sub(product(magnified.top(), correction).top());

    let ln_2 = leading::<U::Extended>(&LN_2.1) >> WHOLE;
    let binades: U::Extended = ln_2.multiply(u64::from(exponent.unsigned_abs()));
    let sum = (binades.negate_if(exponent < 0))
        .wrapping_sub(logarithm_entry::<U>(index) >> WHOLE)
        .wrapping_add(near_one >> (WHOLE + 8));
    // The error of log(2) grows with the exponent to 1/8 of a unit, but the result grows with it.
    let negative = exponent <= 0;
    let error = LOG.error::<U>() + U::N + 3 + Ball::<U>::scale_radius(radius, 8);
    Ball::from_fraction(sum.negate_if(negative), WHOLE as i32, error, -8 - WHOLE as i32)
        .widened(1)
        .negate_if(negative)
}

/// Returns the natural logarithm of the magnitude. It is accurate unless that is within 2^-8 of 1.
#[inline]
fn log_away_from_one<U: Rung>(x: Ball<U>) -> Ball<U> {
    log_of_parts(x.significand.top::<U::Extended>(), x.exponent, x.radius + u64::from(x.radius > 0))
}

/// Returns log(1 + x), for an x above -1/2. There the function magnifies a relative error by less
/// than 3/2.
fn log_one_plus<U: Rung>(x: Ball<U>) -> Ball<U> {
    let logarithm = if x.exponent <= -8 {
        x.midpoint() * LOG.factor(x.fraction(), !x.negative)
    } else if x.exponent <= 0 {
        // The extra limb holds the sum exactly.
        let fraction = x.fraction::<U::Extended>();
        let above = fraction >> 1 | U::Extended::bit(U::Extended::BITS - 1);
        let sum = Uint::select(x.negative, fraction.negate_if(true), above);
        log_of_parts::<U>(sum, i32::from(!x.negative), 0)
    } else {
        return log_away_from_one(x + Ball::one());
    };
    logarithm.widened(x.radius + x.radius.div_ceil(2))
}

/// Returns the natural logarithm of a magnitude other than 1.
pub fn log<U: Rung>(x: &Argument<U>) -> Ball<U> {
    let Ball { exponent, significand, .. } = x.ball;
    let head = significand.top::<u64>();
    if (exponent == 1) & (head >> 55 == 256) | (exponent == 0) & (head >> 56 == 255) {
        return log_one_plus(x.excess());
    }
    log_away_from_one(x.ball)
}

/// Returns log(1 + x), for an x above -1.
pub fn logp1<U: Rung>(x: &Argument<U>) -> Ball<U> {
    if x.ball.negative && x.ball.exponent >= 0 {
        return log_away_from_one(x.plus_one());
    }
    log_one_plus(x.ball)
}

/// Where the series serves, the function magnifies a relative error by less than 3/2.
pub fn sinh<U: Rung>(x: Ball<U>) -> Ball<U> {
    if x.exponent < 0 {
        return (x * SINH.factor(square(x), false)).widened(x.radius.div_ceil(2));
    }
    let power = exp(x.abs(), Base::E);
    (power - Ball::one() / power).scaled(-1).negate_if(x.negative)
}

pub fn cosh<U: Rung>(x: Ball<U>) -> Ball<U> {
    let power = exp(x.abs(), Base::E);
    (power + Ball::one() / power).scaled(-1)
}

pub fn tanh<U: Rung>(x: Ball<U>) -> Ball<U> {
    if x.exponent > 0 {
        let rest = Ball::one() / (exp(x.abs().scaled(1), Base::E) + Ball::one());
        return (Ball::one() - rest.scaled(1)).negate_if(x.negative);
    }
    let excess = exp_minus_one(x.abs().scaled(1), Base::E);
    (excess / (excess + Ball::power_of_two(1))).negate_if(x.negative)
}

pub fn asinh<U: Rung>(x: Ball<U>) -> Ball<U> {
    let square = x * x;
    let root = (square + Ball::one()).sqrt();
    let magnitude = if x.exponent >= 0 {
        log_away_from_one(x.abs() + root)
    } else {
        log_one_plus(x.abs() + square / (root + Ball::one()))
    };
    magnitude.negate_if(x.negative)
}

pub fn acosh<U: Rung>(x: &Argument<U>) -> Ball<U> {
    let excess = x.excess();
    log_one_plus(excess + (excess * (x.ball + Ball::one())).sqrt())
}

pub fn atanh<U: Rung>(x: &Argument<U>) -> Ball<U> {
    log_one_plus((x.ball.scaled(1) / x.excess()).abs()).scaled(-1).negate_if(x.ball.negative)
}

/// Returns base^`count` by multiplication, if that is quicker than by way of the logarithm and the
/// exponent stays in bounds. `count` is not 0.
#[inline]
pub fn small_power<U: Rung>(base: Ball<U>, count: i64) -> Option<Ball<U>> {
    let size = count.unsigned_abs();
    if size > 16 * U::N || (u64::from(base.exponent.unsigned_abs()) + 1) * size > BEYOND as u64 {
        return None;
    }
    let power = base.power(size as u32);
    Some(if count < 0 { Ball::one() / power } else { power })
}
