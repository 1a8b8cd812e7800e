//! Exact values, as MPFR numbers, and the definition of rounding.

use std::cmp::Ordering;

use binade_softfloat::Rounding;
use binade_softfloat::catalogue::Encoded;
use rug::float::Round;
use rug::integer::Order;
use rug::ops::AssignRound;
use rug::{Float, Integer};

/// An exponent far beyond the range of any format, and well within that of MPFR.
const FAR: i64 = 1 << 29;

pub(crate) fn natural(encoded: &Encoded) -> Integer {
    Integer::from_digits(&encoded.0, Order::Lsf)
}

pub(crate) fn encoded(natural: &Integer) -> Encoded {
    let mut limbs = [0; 8];
    natural.write_digits(&mut limbs, Order::Lsf);
    Encoded(limbs)
}

/// Returns `integer` × 2^`exponent`.
pub(crate) fn dyadic(integer: &Integer, exponent: i64) -> Float {
    scaled(Float::with_val(integer.significant_bits().max(1), integer), exponent)
}

/// Returns `value` × 2^`exponent`, or for a vast exponent, another value that no format comes near.
pub(crate) fn scaled(value: Float, exponent: i64) -> Float {
    value << exponent.clamp(-FAR, FAR) as i32
}

pub(crate) fn signed(magnitude: Float, negative: bool) -> Float {
    if negative { -magnitude } else { magnitude }
}

/// Returns the exponent of the leading bit, or 0 unless the value is finite and not zero.
pub(crate) fn leading(value: &Float) -> i64 {
    value.get_exp().map_or(0, |exponent| i64::from(exponent) - 1)
}

pub(crate) fn product(left: &Float, right: &Float) -> Float {
    Float::with_val(left.prec() + right.prec(), left * right)
}

/// Evaluates an MPFR expression to a value that no rounding to `precision` bits or fewer can tell from the
/// true one: either that value, or one that lies strictly between the same two numbers of `precision` + 2
/// bits. The direction matters only to the sign of a sum that is exactly zero.
pub(crate) fn evaluate<T>(expression: T, precision: u32, direction: Rounding) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    let round = if direction == Rounding::TowardNegative { Round::Down } else { Round::Zero };
    let (mut value, error) = Float::with_val_round(precision + 2, expression, round);
    value.set_prec(precision + 3);
    match error {
        Ordering::Less => value.next_up(),
        Ordering::Greater => value.next_down(),
        Ordering::Equal => {}
    }
    value
}

/// Tells whether a magnitude that lies strictly between two neighbours goes to the larger. `odd` describes
/// the smaller one, and `midpoint` compares the magnitude with the point halfway.
pub(crate) fn goes_up(direction: Rounding, negative: bool, odd: bool, midpoint: Ordering) -> bool {
    match direction {
        Rounding::TiesToEven => midpoint.is_gt() || midpoint.is_eq() && odd,
        Rounding::TiesToAway => midpoint.is_ge(),
        Rounding::TiesTowardZero => midpoint.is_gt(),
        Rounding::TowardPositive => !negative,
        Rounding::TowardNegative => negative,
        Rounding::TowardZero => false,
        Rounding::AwayFromZero => true,
        Rounding::ToOdd => !odd,
    }
}

/// Rounds to a multiple of 2^`quantum`, keeping the sign, and tells whether the value was a tie.
pub(crate) fn to_multiple(value: &Float, quantum: i64, direction: Rounding) -> (Float, bool) {
    let Some((integer, exponent)) = value.to_integer_exp() else {
        return (value.clone(), false);
    };
    let (magnitude, negative) = (integer.abs(), value.is_sign_negative());
    let dropped = quantum - i64::from(exponent);
    let Some(lowest) = magnitude.find_one(0).filter(|&lowest| i64::from(lowest) < dropped) else {
        return (value.clone(), false);
    };
    let half = dropped as u32 - 1;
    let midpoint = if magnitude.get_bit(half) { half.cmp(&lowest) } else { Ordering::Less };
    let mut units = magnitude >> (half + 1);
    if goes_up(direction, negative, units.is_odd(), midpoint) {
        units += 1;
    }
    (signed(dyadic(&units, quantum), negative), midpoint.is_eq())
}

/// Rounds to `precision` bits, with no bound on the exponent.
pub(crate) fn to_precision(value: &Float, precision: u32, direction: Rounding) -> Float {
    to_multiple(value, leading(value) + 1 - i64::from(precision), direction).0
}
