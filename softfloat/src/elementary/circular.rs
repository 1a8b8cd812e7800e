//! The trigonometric functions and their inverses, at any working precision.

use super::ball::Ball;
use super::fixed::{Rung, leading};
use super::formulas::Argument;
use super::series::{ATAN, COS, square};
use super::tables::{ARCTANGENTS, BitStream, PI, reaching};
use crate::word::{Limbs, Uint};

/// The turns in one unit of the argument of `sin_pi`.
static ONE_HALF: [u8; 32] = {
    let mut bytes = [0; 32];
    bytes[8] = 0x80;
    bytes
};

/// Returns the 64 bits from `offset` places after the point. A stream that is read past its end
/// ends in zeros.
#[inline(always)]
fn window(stream: BitStream, offset: i32) -> u64 {
    let position = ((offset + 64).max(0) as usize).min(8 * (stream.len() - 16));
    let bytes = stream[position / 8..].first_chunk().copied().unwrap_or_default();
    (u128::from_be_bytes(bytes) << (position % 8) >> 64) as u64
}

/// Returns the fractional part of `limbs` × 2^`scale` × `stream`, within 2 units for each limb.
/// The bits of the stream that give only whole turns are never read.
#[inline]
fn turns<T: Uint>(limbs: &[u64], scale: i32, stream: BitStream) -> T {
    let mut sum = T::ZERO;
    for (index, &limb) in limbs.iter().enumerate() {
        let end = scale + 64 * (index + T::LIMBS) as i32;
        let (_, mut carry) = limb.carrying_mul(window(stream, end), 0);
        sum = sum.wrapping_add(T::from_fn(|place| {
            let low;
            (low, carry) = limb.carrying_mul(window(stream, end - 64 * (place as i32 + 1)), carry);
            low
        }));
    }
    sum
}

/// As [`turns`], for `coefficient` × 10^`exponent`, with the bound on its error.
#[inline(never)]
fn decimal_turns<T: Uint>(coefficient: u128, exponent: i32, stream: BitStream) -> (T, u64) {
    /// Holds the coefficient of decimal128 times 5^6111.
    const ROOM: usize = 226;
    let strides = (0..exponent.unsigned_abs()).step_by(27);
    let factors = strides.map(|done| 5_u64.pow((exponent.unsigned_abs() - done).min(27)));
    let (mut limbs, start) = ([0; ROOM], if exponent < 0 { T::LIMBS + 1 } else { 0 });
    let mut length = start + 2;
    limbs[start..length].copy_from_slice(&coefficient.to_limbs());
    for factor in factors {
        let mut carry = 0;
        if exponent < 0 {
            for limb in limbs[..length].iter_mut().rev() {
                let (Limbs([quotient, _]), rest) = Limbs([*limb, carry]).divide_by_limb(factor);
                (*limb, carry) = (quotient, rest);
            }
        } else {
            for limb in &mut limbs[..length] {
                (*limb, carry) = limb.carrying_mul(factor, carry);
            }
            limbs[length] = carry;
            length += usize::from(carry != 0);
        }
    }
    (turns(&limbs[..length], exponent - 64 * start as i32, stream), 2 * length as u64 + 1)
}

/// An angle, as a number of right angles and a rest of at most π/4.
#[derive(Clone, Copy)]
pub struct Reduced<U> {
    right_angles: u32,
    rest: Ball<U>,
}

impl<U: Rung> Reduced<U> {
    /// Reduces the magnitude of an angle in radians, or else in half turns.
    pub fn new(x: &Argument<U>, inverse_two_pi: Option<BitStream>) -> Self {
        let size = x.ball.abs();
        match inverse_two_pi {
            Some(_) if size.exponent < 0 => return Self { right_angles: 0, rest: size },
            None if size.exponent < -1 => {
                return Self { right_angles: 0, rest: size * Ball::constant(&PI) };
            }
            _ => {}
        }
        let stream = inverse_two_pi.map_or(&ONE_HALF[..], |stream| reaching(stream, size.exponent));
        let (turn, error): (U::Turn, _) = match x.decimal {
            Some((coefficient, exponent)) => decimal_turns(coefficient, exponent, stream),
            None => {
                let scale = size.exponent - U::BITS as i32;
                (turns(size.significand.to_limbs().as_ref(), scale, stream), 2 * U::N)
            }
        };
        let (head, extra) = (turn.top::<u64>(), (U::Turn::BITS - U::BITS) as i32);
        let negative = head >> 61 & 1 == 1;
        let quarter = Ball::from_fraction((turn << 2).negate_if(negative), 0, error, 2 - extra);
        Self {
            right_angles: (head >> 62) as u32 + u32::from(negative),
            rest: (quarter * Ball::constant(&PI)).scaled(-1).negate_if(negative),
        }
    }

    /// Returns the sine, after `more` right angles. Up to π/4 neither the sine nor the cosine
    /// magnifies a relative error.
    pub fn sine(&self, more: u32) -> Ball<U> {
        let (right_angles, rest) = (self.right_angles + more, self.rest);
        let is_sine = right_angles % 2 == 0;
        let first = Ball::select(is_sine, rest, Ball::one().widened(rest.radius));
        (first * COS.or_sine(is_sine).factor(square(rest), true)).negate_if(right_angles % 4 >= 2)
    }
}

/// Returns atan(`index`/128), for an index from 1 to 128.
#[inline]
fn arctangent_entry<U: Rung>(index: u64) -> U::Extended {
    if const { !U::IS_LONG } {
        return leading(&ARCTANGENTS[index as usize - 1]);
    }
    // Euler's series starts at x/(1 + x²), and has the ratios 2k/(2k + 1) × x²/(1 + x²). Under
    // 3,000 terms each lose under 2^28 of the extra limb.
    let (square, norm) = (index * index, index * index + 128 * 128);
    let mut term: U::Extended = (!U::Extended::ZERO).divide_by_limb(norm).0.multiply(128 * index);
    let (mut sum, mut even) = (U::Extended::ZERO, 0);
    while !term.is_zero() {
        (sum, even) = (sum.wrapping_add(term), even + 2);
        term = term.divide_by_limb((even + 1) * norm).0.multiply(even * square);
    }
    sum
}

/// Returns the inverse tangent of a positive t up to about 1, as atan(c) + atan((t - c)/(1 + tc))
/// for a multiple c of 1/128. The function never magnifies a relative error.
fn arctangent<U: Rung>(t: Ball<U>) -> Ball<U> {
    let series = |small: Ball<U>| small * ATAN.factor(square(small), true);
    if t.exponent <= -7 {
        return series(t);
    }
    let (point, index) = (t.midpoint(), t.significand.top::<u64>() >> (57 - t.exponent));
    let entry = Ball::from_fraction(arctangent_entry::<U>(index), 0, 1, -20).widened(t.radius);
    let cut = Ball::<U>::integer(index as i64).scaled(-7);
    if cut.significand == t.significand {
        return entry;
    }
    // The difference is exact, and the second term is at most half of the sum.
    let second = series((point - cut) / (point * cut + Ball::one()));
    (entry.midpoint() + second).widened(entry.radius)
}

/// Returns the angle of the point (x, y).
pub fn angle<U: Rung>(y: Ball<U>, x: Ball<U>) -> Ball<U> {
    let (steep, (large, small)) = (x.is_below(y), x.ordered(y));
    let acute = arctangent((small / large).abs());
    let magnitude = if steep | x.negative {
        Ball::constant(&PI).scaled(-i32::from(steep)) + acute.negate_if(steep != x.negative)
    } else {
        acute
    };
    magnitude.negate_if(y.negative)
}

/// Returns √(1 - x²), for a magnitude below 1.
pub fn other_leg<U: Rung>(x: &Argument<U>) -> Ball<U> {
    (x.excess() * (x.ball.abs() + Ball::one())).sqrt()
}
