//! Each function, once, for every working precision and both radices.

use super::Function::{self, *};
use super::ball::Ball;
use super::circular::{Reduced, angle, other_leg};
use super::exponential::Base::{E, Ten, Two};
use super::exponential::{
    acosh, asinh, atanh, cosh, exp, exp_minus_one, log, logp1, sinh, small_power, tanh,
};
use super::fixed::Rung;
use super::tables::{BitStream, INVERSE_PI};
use crate::binary::Unpacked;

/// The first operand. A binary one is exact. A decimal one keeps its digits, for the steps in which
/// leading bits cancel.
#[derive(Clone, Copy)]
pub struct Argument<U> {
    pub ball: Ball<U>,
    /// The coefficient, and the exponent of ten.
    pub decimal: Option<(u128, i32)>,
}

impl<U: Rung> Ball<U> {
    /// Multiplies by 10^`exponent`.
    #[inline(never)]
    pub fn times_power_of_ten(self, exponent: i32) -> Self {
        /// The largest power of five that fits a limb.
        const STRIDE: u32 = 27;
        let (size, five) = (exponent.unsigned_abs(), |count| Self::integer(5_i64.pow(count)));
        let mut power = five(size % STRIDE);
        if size >= STRIDE {
            power = power * five(STRIDE).power(size / STRIDE);
        }
        if exponent < 0 { self / power } else { self * power }.scaled(exponent)
    }

    /// Takes a coefficient other than zero that fits the rung.
    pub fn decimal(negative: bool, coefficient: u128, exponent: i32) -> Self {
        Self::exact(Unpacked::normalize(negative, coefficient, 0)).times_power_of_ten(exponent)
    }
}

impl<U: Rung> Argument<U> {
    /// Returns |x| - 1, for a magnitude other than 1.
    #[inline]
    pub fn excess(&self) -> Ball<U> {
        match self.decimal {
            Some((coefficient, exponent @ ..0)) if matches!(self.ball.exponent, 0 | 1) => {
                let one = 10_u128.pow(exponent.unsigned_abs());
                Ball::decimal(coefficient < one, coefficient.abs_diff(one), exponent)
            }
            _ => self.ball.abs() - Ball::one(),
        }
    }

    /// Returns 1 + x, for an x above -1.
    #[inline]
    pub fn plus_one(&self) -> Ball<U> {
        if self.ball.negative { -self.excess() } else { self.ball + Ball::one() }
    }
}

/// Encloses the value of a function, for operands that are not [special](super::special). `y` is
/// the second operand, or `count` as a ball. A power has the sign of its magnitude.
#[inline(never)]
pub fn evaluate<U: Rung>(
    function: Function,
    argument: &Argument<U>,
    y: &Ball<U>,
    count: i64,
    inverse_two_pi: BitStream,
) -> Ball<U> {
    // A copy would be read in wider pieces than the caller wrote, and would wait for them.
    let x = &argument.ball;
    let base = match function {
        Exp2 | Exp2M1 | Log2 | Log2P1 => Two,
        Exp10 | Exp10M1 | Log10 | Log10P1 => Ten,
        _ => E,
    };
    let reduced = || Reduced::new(argument, function.takes_radians().then_some(inverse_two_pi));
    let in_unit = |radians: Ball<U>| match function {
        AsinPi | AcosPi | AtanPi | Atan2Pi => radians * Ball::constant(&INVERSE_PI),
        _ => radians,
    };
    match function {
        Exp | Exp2 | Exp10 => exp(*x, base),
        ExpM1 | Exp2M1 | Exp10M1 => exp_minus_one(*x, base),
        Log | Log2 | Log10 => base.of_natural(log(argument)),
        LogP1 | Log2P1 | Log10P1 => base.of_natural(logp1(argument)),

        Sinh => sinh(*x),
        Cosh => cosh(*x),
        Tanh => tanh(*x),
        Asinh => asinh(*x),
        Acosh => acosh(argument),
        Atanh => atanh(argument),

        Sin | SinPi => reduced().sine(0).negate_if(x.negative),
        Cos | CosPi => reduced().sine(1),
        Tan | TanPi => {
            let reduced = reduced();
            (reduced.sine(0) / reduced.sine(1)).negate_if(x.negative)
        }
        Asin | AsinPi => in_unit(angle(*x, other_leg(argument))),
        Acos | AcosPi => in_unit(angle(other_leg(argument), *x)),
        Atan | AtanPi => in_unit(angle(*x, Ball::one())),
        Atan2 | Atan2Pi => in_unit(angle(*x, *y)),

        Pow | Powr => exp(*y * log(argument), E),
        Pown => small_power(x.abs(), count).unwrap_or_else(|| exp(*y * log(argument), E)),
        Compound => {
            small_power(argument.plus_one(), count).unwrap_or_else(|| exp(*y * logp1(argument), E))
        }
        Rootn if count == 2 => x.sqrt(),
        Rootn => exp(log(argument) / *y, E),
        Hypot => (*x * *x + *y * *y).sqrt(),
        ReciprocalSqrt => Ball::one() / x.sqrt(),
    }
}
