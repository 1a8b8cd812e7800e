//! Real numbers, for saying how far a float is from the truth.
//!
//! A [`Real`] is a ball: a fraction, and a bound on its distance from the number. The bound is zero
//! for as long as the fraction stays short. Every operation keeps the number inside the ball, so a
//! digit that is shown is a digit that is right.

mod ratio;
mod text;

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use binade_softfloat::Rounding::{AwayFromZero, TiesToEven, TowardNegative, TowardZero};
use binade_softfloat::{Binary, Decoded, Float, Ieee};
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::One;
use ratio::Ratio;

/// A float of 100 bits with the widest exponent, for bounds and for shares of an error.
pub type Rough = Float<Binary<28, Ieee>, 128>;

/// The bits of the longest numerator that stays exact. Any sum of `f64` values fits.
const NUMERATOR_BITS: u64 = 4096;
/// The bits of the longest denominator that stays exact. That of 1e-880 fits.
const DENOMINATOR_BITS: u64 = 2048;
/// The bits that are kept of a number that is not exact: twice those of the widest format.
const PRECISION: i64 = 1024;
/// The widest binary exponent. It is far beyond any named format, and a product stays in a [`Rough`].
const EXPONENT_LIMIT: i64 = 1 << 25;

/// A number that is no further than `radius` from `middle`.
#[derive(Clone, Debug)]
pub struct Real {
    middle: Ratio,
    /// It is not finite if nothing is known.
    radius: Rough,
}

fn sum_above(left: Rough, right: Rough) -> Rough {
    left.add_with(right, AwayFromZero).0
}

fn product_above(left: Rough, right: Rough) -> Rough {
    left.mul_with(right, AwayFromZero).0
}

fn power_of_two(exponent: i64) -> Rough {
    Rough::from_int(1_i64).scale_b(exponent)
}

impl Real {
    /// A number of which nothing is known.
    pub fn unknown() -> Real {
        Real { radius: power_of_two(i64::MAX), ..Real::from(0) }
    }

    /// `integer` × 2^`exponent`.
    pub fn dyadic(integer: impl Into<BigInt>, exponent: i64) -> Real {
        let exponent = exponent.clamp(-4 * EXPONENT_LIMIT, 4 * EXPONENT_LIMIT);
        Real::settled(Ratio::dyadic(integer.into(), exponent), Rough::default())
    }

    /// This number × `radix`^`exponent`, for a radix of 2 or 10.
    pub fn scaled(&self, radix: u32, exponent: i64) -> Real {
        match radix {
            _ if self.is_zero() => self.clone(),
            2 => self * &Real::dyadic(1, exponent),
            _ if exponent < -EXPONENT_LIMIT / 4 => self * &Real::from(10).power(exponent),
            _ if exponent < 0 => self / &Real::from(10).power(-exponent),
            _ => self * &Real::from(10).power(exponent),
        }
    }

    /// Cuts a fraction that has grown too long, or that is not exact anyway.
    fn settled(mut middle: Ratio, radius: Rough) -> Real {
        if !radius.is_finite() || middle.top() > EXPONENT_LIMIT {
            return Real::unknown();
        } else if middle.top() < -EXPONENT_LIMIT {
            let radius = sum_above(radius, power_of_two(-EXPONENT_LIMIT));
            return Real { radius, ..Real::from(0) };
        }
        let fits = |ratio: &Ratio, times: u64| {
            ratio.numerator.bits() <= times * NUMERATOR_BITS
                && ratio.denominator.bits() <= times * DENOMINATOR_BITS
        };
        if radius.is_zero() && fits(&middle, 2) {
            middle = middle.reduced();
            if fits(&middle, 1) {
                return Real { middle, radius };
            }
        }
        let unit = middle.top() - PRECISION;
        let (whole, is_cut) = middle.units(unit);
        Real {
            middle: Ratio::dyadic(BigInt::from_biguint(middle.numerator.sign(), whole), unit),
            radius: if is_cut { sum_above(radius, power_of_two(unit)) } else { radius },
        }
    }

    /// The same middle, with the radius grown by the largest magnitude that `more` may have.
    pub fn widened(&self, more: &Real) -> Real {
        Real::settled(self.middle.clone(), sum_above(self.radius, more.above()))
    }

    /// The smallest ball about their mean that holds both.
    pub fn hull(&self, other: &Real) -> Real {
        (self + other).scaled(2, -1).widened(&(self - other).scaled(2, -1))
    }

    pub fn is_known(&self) -> bool {
        self.radius.is_finite()
    }

    pub fn is_exact(&self) -> bool {
        self.radius.is_zero()
    }

    /// Whether it is zero for certain.
    pub fn is_zero(&self) -> bool {
        self.is_exact() && self.middle.is_zero()
    }

    /// The middle of the ball, as an exact number.
    pub fn middle(&self) -> Real {
        Real { middle: self.middle.clone(), radius: Rough::default() }
    }

    pub fn radius(&self) -> Real {
        Real::from(self.radius)
    }

    /// The middle, to 100 bits.
    pub fn rough(&self) -> Rough {
        self.middle.rough(TiesToEven)
    }

    /// A bound on the magnitude, from above.
    fn above(&self) -> Rough {
        sum_above(self.middle.rough(AwayFromZero).abs(), self.radius)
    }

    /// A bound on the magnitude, from below, if that is above zero.
    fn below(&self) -> Option<Rough> {
        let bound = self.middle.rough(TowardZero).abs().sub_with(self.radius, TowardNegative).0;
        (bound > Rough::default()).then_some(bound)
    }

    /// How it compares with zero, if that is certain.
    pub fn sign(&self) -> Option<Ordering> {
        (self.is_exact() || self.below().is_some())
            .then(|| self.middle.numerator.sign().cmp(&Sign::NoSign))
    }

    /// How it compares with `other`, if that is certain.
    pub fn compare(&self, other: &Real) -> Option<Ordering> {
        (self - other).sign()
    }

    pub fn abs(&self) -> Real {
        if self.middle.is_negative() { -self } else { self.clone() }
    }

    /// floor(log2 |middle|). The middle must not be zero.
    pub fn binary_exponent(&self) -> i64 {
        let top = self.middle.top();
        if self.middle.denominator.is_one() {
            top
        } else {
            top - 1 + self.middle.units(top).0.bits() as i64
        }
    }

    /// The leading `bits` bits of the middle's magnitude, or one more; the exponent of the last; and
    /// whether any are lost.
    pub fn leading(&self, bits: i64) -> (BigUint, i64, bool) {
        let unit = self.middle.top() - bits;
        let (whole, is_cut) = self.middle.units(unit);
        (whole, unit, is_cut)
    }

    /// The greatest integer that is not above the middle. It must have a sensible length.
    fn middle_floor(&self) -> BigInt {
        match self.middle.units(0) {
            (whole, is_cut) if self.middle.is_negative() => -BigInt::from(whole) - u8::from(is_cut),
            (whole, _) => whole.into(),
        }
    }

    /// Whether it is an integer for certain.
    pub fn is_integer(&self) -> bool {
        self.is_exact() && self.middle.denominator.is_one() && self.middle.exponent >= 0
    }

    /// The greatest integer that is not above it, if that is certain.
    pub fn floor(&self) -> Option<Real> {
        if self.is_integer() {
            return Some(self.clone());
        } else if self.middle.top() >= NUMERATOR_BITS as i64 {
            return None;
        }
        let floor = Real::dyadic(self.middle_floor(), 0);
        (self.compare(&floor)?.is_ge() && self.compare(&(&floor + &Real::from(1)))?.is_lt())
            .then_some(floor)
    }

    /// It, if it is an integer in that range.
    pub fn to_integer(&self) -> Option<i64> {
        (self.is_integer() && self.middle.top() < 64)
            .then(|| self.middle_floor().try_into().ok())?
    }

    pub fn power(&self, exponent: i64) -> Real {
        let base = if exponent < 0 { &Real::from(1) / self } else { self.clone() };
        let exponent = exponent.unsigned_abs();
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Real::from(1), |power, bit| {
            let square = &power * &power;
            if exponent >> bit & 1 == 1 { &square * &base } else { square }
        })
    }

    /// The square root. Nothing is known of it if the number may be negative.
    pub fn sqrt(&self) -> Real {
        match self.sign() {
            Some(Ordering::Equal) => return self.clone(),
            Some(Ordering::Greater) => {}
            _ => return Real::unknown(),
        }
        // √(n/d × 2^e) = √(n × d × 2^s) / d × 2^((e - s) / 2), where e - s is even.
        let Ratio { numerator, denominator, exponent } = &self.middle;
        let shift = 2 * PRECISION + (exponent & 1);
        let square = (numerator.magnitude() * denominator) << shift;
        let (root, unit) = (square.sqrt(), (exponent - shift) / 2);
        let cut = if &root * &root == square { Rough::default() } else { power_of_two(unit) };
        let root = &Real::settled(Ratio::dyadic(root.into(), unit), cut)
            / &Real::dyadic(denominator.clone(), 0);
        // |√x - √m| = |x - m| / (√x + √m), which is at most r / √m.
        root.widened(&(&self.radius() / &root))
    }
}

impl From<i64> for Real {
    fn from(integer: i64) -> Real {
        Real { middle: Ratio::dyadic(integer.into(), 0), radius: Rough::default() }
    }
}

impl From<Rough> for Real {
    fn from(rough: Rough) -> Real {
        match rough.decode::<2>() {
            Decoded::Zero { .. } => Real::from(0),
            Decoded::Finite { negative, exponent, significand: [low, high] } => {
                let magnitude = i128::from(high) << 64 | i128::from(low);
                Real::dyadic(if negative { -magnitude } else { magnitude }, exponent.into())
            }
            _ => Real::unknown(),
        }
    }
}

impl Neg for &Real {
    type Output = Real;

    fn neg(self) -> Real {
        let mut negated = self.clone();
        negated.middle.numerator = -negated.middle.numerator;
        negated
    }
}

impl Add for &Real {
    type Output = Real;

    fn add(self, other: &Real) -> Real {
        let mut terms = [self, other];
        terms.sort_by_key(|term| (!term.middle.is_zero(), term.middle.top()));
        let [small, large] = terms;
        if small.is_zero() {
            large.clone()
        } else if small.middle.is_zero()
            || large.middle.top() - small.middle.top() > NUMERATOR_BITS as i64
        {
            large.widened(small)
        } else {
            Real::settled(self.middle.sum(&other.middle), sum_above(self.radius, other.radius))
        }
    }
}

impl Sub for &Real {
    type Output = Real;

    fn sub(self, other: &Real) -> Real {
        self + &-other
    }
}

impl Mul for &Real {
    type Output = Real;

    fn mul(self, other: &Real) -> Real {
        // |xy - ab| is at most |x| |y - b| + |y or b| |x - a|.
        let part = |left: &Real, right: &Real| {
            if right.is_exact() { right.radius } else { product_above(left.above(), right.radius) }
        };
        let radius = sum_above(part(self, other), part(other, self));
        Real::settled(self.middle.product(&other.middle), radius)
    }
}

impl Div for &Real {
    type Output = Real;

    /// Nothing is known of the quotient if the divisor may be zero.
    fn div(self, other: &Real) -> Real {
        let Some(least) = other.below() else { return Real::unknown() };
        // |x/y - a/b| is at most (|x - a| + |a/b| |y - b|) / |y|.
        let middle = self.middle.product(&other.middle.reciprocal());
        let spread = product_above(middle.rough(AwayFromZero).abs(), other.radius);
        Real::settled(middle, sum_above(self.radius, spread).div_with(least, AwayFromZero).0)
    }
}
