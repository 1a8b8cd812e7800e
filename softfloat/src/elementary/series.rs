//! Taylor series, on fractions.
//!
//! Near its origin each function is its first term times 1 ± u·Σ c(k)·(±u)^k, where u is the
//! argument or its square. The part after the 1 is the *correction*.

use super::ball::Ball;
use super::fixed::{Rung, leading, product};
use super::tables::{INVERSE_FACTORIALS, INVERSES};
use crate::word::{Limbs, Uint};

/// The series whose c(k) is 1/m, or 1/m!, for m = `first` + k × `stride`.
#[derive(Clone, Copy)]
pub struct Series {
    factorial: bool,
    first: usize,
    stride: usize,
    /// u is at most 2^-`smallness`, and at most 5/8.
    smallness: usize,
    /// For each number of limbs, the terms that reach a unit.
    terms: [usize; 9],
}

/// (e^x - 1)/x, after reduction by a table.
pub const EXP: Series = Series::new(true, 2, 1, 8);
/// (e^x - 1)/x.
pub const EXP_MINUS_ONE: Series = Series::new(true, 2, 1, 3);
/// sinh(x)/x.
pub const SINH: Series = Series::new(true, 3, 2, 2);
/// cos(x).
pub const COS: Series = Series::new(true, 2, 2, 0);
/// log(1 + x)/x.
pub const LOG: Series = Series::new(false, 2, 1, 8);
/// atan(x)/x.
pub const ATAN: Series = Series::new(false, 3, 2, 14);

impl Series {
    const fn new(factorial: bool, first: usize, stride: usize, smallness: usize) -> Self {
        let mut series = Self { factorial, first, stride, smallness, terms: [0; 9] };
        let (mut limbs, mut term) = (1, 0);
        while limbs < series.terms.len() {
            let (coefficient, mut zeros) = (series.coefficient(term), 0);
            while zeros < 512 && coefficient[zeros / 64] << (zeros % 64) >> 63 == 0 {
                zeros += 1;
            }
            if zeros + smallness * (term + 1) >= 64 * limbs {
                (series.terms[limbs], limbs) = (term, limbs + 1);
            } else {
                term += 1;
            }
        }
        series
    }

    /// With `sine`, turns the series of cos(x) into that of sin(x)/x, whose terms are smaller.
    #[inline(always)]
    pub fn or_sine(self, sine: bool) -> Self {
        Self { first: self.first + usize::from(sine), ..self }
    }

    #[inline(always)]
    const fn coefficient(&self, term: usize) -> &'static [u64; 8] {
        let index = self.first - 2 + self.stride * term;
        if self.factorial { &INVERSE_FACTORIALS[index] } else { &INVERSES[index] }
    }

    /// Bounds the error of a correction, in units, if u is within N + 2 units.
    ///
    /// A step of Horner's rule loses N + 1, and is then multiplied by u at least once, so the steps
    /// lose (N + 1)·u/(1 - u). The last product loses N, the terms that are left out 4/3, and the
    /// shortened steps 1/2. The slope is below 0.6, which scales the error of u. That makes
    /// 1.94 N + 3.4 for u ≤ 1/4, and 3.3 N + 4.7 for u ≤ 5/8. The long rung sums under 500 terms,
    /// each within 3 N + 3.
    #[inline(always)]
    pub fn error<U: Rung>(&self) -> u64 {
        match self.smallness {
            _ if U::IS_LONG => 500 * (3 * U::N + 3),
            0 => 4 * U::N + 4,
            _ => 2 * U::N + 4,
        }
    }

    /// Returns u·Σ c(k)·(±u)^k. Unless the signs alternate, it is not above the truth.
    #[inline(always)]
    pub fn correction<U: Rung>(&self, u: U, alternating: bool) -> U {
        if const { U::IS_LONG } {
            return self.by_recurrence(u, alternating);
        }
        let mut pending = self.terms[U::LIMBS] - 1;
        let mut sum: U = leading(self.coefficient(pending));
        // A late term is worked out in fewer limbs, once its power of u leaves 8 bits to spare.
        macro_rules! stages {
            ($($word:ty),*) => {$(
                if const { <$word>::LIMBS < U::LIMBS } && self.smallness > 0 {
                    let dropped = (U::BITS - <$word>::BITS) as usize;
                    let last = (dropped + 8).div_ceil(self.smallness) - 1;
                    if last < pending {
                        let terms = [last, pending];
                        sum = self.steps::<$word>(sum.top(), u.top(), terms, alternating).top();
                        pending = last;
                    }
                }
            )*};
        }
        stages!(u64, u128, Limbs<3>, Limbs<4>, Limbs<5>, Limbs<6>, Limbs<7>);
        product(self.steps(sum, u, [0, pending], alternating), u)
    }

    #[inline]
    fn steps<T: Uint>(&self, mut sum: T, u: T, [last, end]: [usize; 2], alternating: bool) -> T {
        for term in (last..end).rev() {
            let (coefficient, rest) = (leading::<T>(self.coefficient(term)), product(sum, u));
            // The coefficients fall, so the sum stays between 0 and 1.
            sum = coefficient.wrapping_add(rest.negate_if(alternating));
        }
        sum
    }

    /// Sums the terms from the first, with no table. A series of factorials takes any u up to 0.7.
    #[inline(never)]
    fn by_recurrence<U: Uint>(&self, u: U, alternating: bool) -> U {
        let (mut power, mut sum, mut divided) = (u, U::ZERO, 1);
        for (term, index) in (self.first as u64..).step_by(self.stride).enumerate() {
            let divisor = if self.factorial { (divided + 1..=index).product() } else { index };
            let (addend, _) = power.divide_by_limb(divisor);
            if addend.is_zero() {
                break;
            }
            sum = sum.wrapping_add(addend.negate_if(alternating && term % 2 == 1));
            (power, divided) = (product(if self.factorial { addend } else { power }, u), index);
        }
        sum
    }

    /// Returns 1 + the correction, or with alternating signs, 1 less it.
    #[inline(always)]
    pub fn factor<U: Rung>(&self, u: U, alternating: bool) -> Ball<U> {
        let (correction, error) = (self.correction(u, alternating), self.error::<U>());
        // The factor is at least 0.7, and forming it loses a unit.
        Ball {
            negative: false,
            exponent: i32::from(!alternating),
            radius: error + error / 2 + 2,
            significand: U::select(alternating, !correction, correction >> 1 | U::bit(U::BITS - 1)),
        }
    }
}

/// Returns the square of a midpoint below 1, within N + 2 units.
#[inline(always)]
pub fn square<U: Rung>(x: Ball<U>) -> U {
    let fraction = x.fraction::<U>();
    product(fraction, fraction)
}
