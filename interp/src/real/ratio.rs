//! Exact fractions, with the power of two kept apart so that a wide exponent costs nothing.

use binade_softfloat::{Exact, Rounding};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Rough;

/// `numerator` / `denominator` × 2^`exponent`. Both integers are odd, unless the value is 0 / 1 × 2^0.
#[derive(Clone, Debug)]
pub struct Ratio {
    pub numerator: BigInt,
    pub denominator: BigUint,
    pub exponent: i64,
}

impl Ratio {
    /// `denominator` must be odd.
    fn new(numerator: BigInt, denominator: BigUint, exponent: i64) -> Ratio {
        match numerator.trailing_zeros() {
            Some(zeros) => Ratio {
                numerator: numerator >> zeros,
                denominator,
                exponent: exponent + zeros as i64,
            },
            None => Ratio { numerator, denominator: BigUint::one(), exponent: 0 },
        }
    }

    pub fn dyadic(integer: BigInt, exponent: i64) -> Ratio {
        Ratio::new(integer, BigUint::one(), exponent)
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.numerator.sign() == Sign::Minus
    }

    /// A `t` for which the magnitude, unless it is zero, is above 2^(`t` - 1) and below 2^(`t` + 1).
    pub fn top(&self) -> i64 {
        self.exponent + self.numerator.bits() as i64 - self.denominator.bits() as i64
    }

    /// The same value in its lowest terms.
    pub fn reduced(self) -> Ratio {
        if self.denominator.is_one() {
            return self;
        }
        if let (Ok(numerator), Ok(denominator)) =
            (u128::try_from(self.numerator.magnitude()), u64::try_from(&self.denominator))
        {
            // Most fractions are short, and most have nothing in common.
            if ((numerator % u128::from(denominator)) as u64).gcd(&denominator) == 1 {
                return self;
            }
        }
        // The library's algorithm is binary, so a first step of Euclid's spares it unequal sizes.
        let mut pair = [self.numerator.magnitude(), &self.denominator];
        pair.sort();
        let rest = pair[1] % pair[0];
        let common = if rest.is_zero() { pair[0].clone() } else { (pair[0] % &rest).gcd(&rest) };
        Ratio {
            denominator: self.denominator / &common,
            numerator: self.numerator / BigInt::from(common),
            exponent: self.exponent,
        }
    }

    /// Takes time and memory in proportion to the distance between the exponents.
    pub fn sum(&self, other: &Ratio) -> Ratio {
        let exponent = self.exponent.min(other.exponent);
        let [left, right] = [self, other].map(|term| &term.numerator << (term.exponent - exponent));
        if self.denominator == other.denominator {
            return Ratio::new(left + right, self.denominator.clone(), exponent);
        }
        let times = |integer: BigInt, factor: &BigUint| {
            let (sign, magnitude) = integer.into_parts();
            BigInt::from_biguint(sign, magnitude * factor)
        };
        Ratio::new(
            times(left, &other.denominator) + times(right, &self.denominator),
            &self.denominator * &other.denominator,
            exponent,
        )
    }

    pub fn product(&self, other: &Ratio) -> Ratio {
        Ratio::new(
            &self.numerator * &other.numerator,
            &self.denominator * &other.denominator,
            self.exponent + other.exponent,
        )
    }

    /// The value must not be zero.
    pub fn reciprocal(&self) -> Ratio {
        Ratio {
            numerator: BigInt::from_biguint(self.numerator.sign(), self.denominator.clone()),
            denominator: self.numerator.magnitude().clone(),
            exponent: -self.exponent,
        }
    }

    /// How many whole units of 2^`unit` the magnitude holds, and whether anything is left over.
    pub fn units(&self, unit: i64) -> (BigUint, bool) {
        let (magnitude, shift) = (self.numerator.magnitude(), self.exponent - unit);
        let shifted = if shift < 0 { magnitude >> -shift } else { magnitude << shift };
        let is_cut = shift < 0 && !self.is_zero();
        if self.denominator.is_one() {
            return (shifted, is_cut);
        }
        let (whole, rest) = shifted.div_rem(&self.denominator);
        (whole, is_cut || !rest.is_zero())
    }

    pub fn rough(&self, rounding: Rounding) -> Rough {
        if let (Ok(numerator), Ok(denominator)) =
            (i128::try_from(&self.numerator), u64::try_from(&self.denominator))
            && self.numerator.bits() <= Rough::PRECISION.into()
        {
            let numerator = Rough::from_int(numerator).scale_b(self.exponent);
            return if denominator == 1 {
                numerator
            } else {
                numerator.div_with(Rough::from_int(denominator), rounding).0
            };
        }
        let unit = self.top() - 126;
        let (whole, sticky) = self.units(unit);
        let mut limbs = whole.iter_u64_digits();
        let significand = [0; 2].map(|zero| limbs.next().unwrap_or(zero));
        let exact =
            Exact { negative: self.is_negative(), exponent: unit as i32, significand, sticky };
        Rough::round(exact, rounding).0
    }
}
