//! Results that no working precision can tell from a boundary of rounding.
//!
//! Such a result is either exactly on the boundary, or is the boundary plus a term that can be as
//! small as the format's range allows: sin(x) beside a tiny x, or tanh(x) beside 1. Exact arithmetic
//! proves the first, and an inequality that holds everywhere gives the side of the second.

use core::cmp::Ordering::{self, Equal, Greater, Less};

use super::Function::*;
use super::ladder::{Exact, Operand, Problem};
use crate::word::{Uint, Word};

/// The magnitude `rest` × 2^`twos` × 5^`fives`, where neither 2 nor 5 divides `rest`. Equal values
/// have equal fields, from either radix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Factored<W> {
    rest: W,
    twos: i32,
    fives: i32,
}

/// A fraction in lowest terms.
#[derive(Clone, Copy)]
struct Ratio {
    numerator: i128,
    denominator: u64,
}

#[inline]
pub fn trailing_zeros<W: Uint>(value: W) -> u32 {
    let lowest = (0..W::LIMBS).find(|&index| value.limb(index) != 0);
    lowest.map_or(W::BITS, |index| 64 * index as u32 + value.limb(index).trailing_zeros())
}

fn checked_product<W: Word>(left: W, right: W) -> Option<W> {
    let product = left.full_product(right);
    product.top::<W>().is_zero().then(|| product.resize())
}

fn checked_power<W: Word>(base: W, count: u64) -> Option<W> {
    let Some(bits) = count.checked_ilog2() else { return Some(W::from_u64(1)) };
    (0..bits).rev().try_fold(base, |power, bit| {
        let square = checked_product(power, power)?;
        if count >> bit & 1 == 1 { checked_product(square, base) } else { Some(square) }
    })
}

/// Returns the root of that degree, if it is an integer.
fn exact_root<W: Word>(value: W, degree: u64) -> Option<W> {
    if degree == 1 {
        return Some(value);
    }
    let bits = u64::from(W::BITS - value.leading_zeros()).div_ceil(degree) as u32;
    let root = (0..bits).rev().fold(W::ZERO, |root, bit| {
        let larger = root | W::bit(bit);
        let fits = checked_power(larger, degree).is_some_and(|power| !value.is_below(power));
        if fits { larger } else { root }
    });
    (checked_power(root, degree) == Some(value)).then_some(root)
}

impl<W: Word> Factored<W> {
    /// Takes `integer` × 2^`twos` × 5^`fives`, for an integer other than zero.
    #[inline]
    pub fn new(integer: W, twos: i32, mut fives: i32) -> Self {
        let zeros = trailing_zeros(integer);
        let mut rest = integer >> zeros;
        // Each limb has a weight of 1, modulo 5.
        while rest.to_limbs().as_ref().iter().map(|limb| limb % 5).sum::<u64>() % 5 == 0 {
            (rest, fives) = (rest.divide_by_limb(5).0, fives + 1);
        }
        Self { rest, twos: twos + zeros as i32, fives }
    }

    #[inline]
    fn smooth(twos: i32, fives: i32) -> Self {
        Self { rest: W::from_u64(1), twos, fives }
    }

    /// Returns the numerator, if it fits.
    fn numerator(self) -> Option<W> {
        let fives = checked_power(W::from_u64(5), self.fives.max(0) as u64)?;
        let (odd, twos) = (checked_product(self.rest, fives)?, self.twos.max(0) as u32);
        (twos <= odd.leading_zeros()).then(|| odd << twos)
    }

    fn denominator(self) -> Option<W> {
        Self::smooth(-self.twos, -self.fives).numerator()
    }

    /// Returns the value with a sign, if its terms fit a limb. Longer ones make no exponent that
    /// gives a number of any format.
    fn ratio(self, negative: bool) -> Option<Ratio> {
        let short = |term: W| (term == W::from_u64(term.limb(0))).then_some(term.limb(0));
        let size = i128::from(short(self.numerator()?)?);
        let denominator = short(self.denominator()?)?;
        Some(Ratio { numerator: if negative { -size } else { size }, denominator })
    }

    /// Returns 1 plus the value with a sign, if that is positive and its terms fit.
    fn plus_one(self, negative: bool) -> Option<Self> {
        let (size, one) = (self.numerator()?, self.denominator()?);
        let sum = one.wrapping_add(size.negate_if(negative));
        let fits = if negative { size.is_below(one) } else { one.is_below(sum) };
        fits.then(|| Self::new(sum, self.twos.min(0), self.fives.min(0)))
    }

    fn times(self, other: Self) -> Option<Self> {
        let rest = checked_product(self.rest, other.rest)?;
        Some(Self { rest, twos: self.twos + other.twos, fives: self.fives + other.fives })
    }

    /// Tells whether `self`^`exponent` is `result`. For an exponent n/d that needs each prime to
    /// be in the ratio d : n, so that the rests are r^d and r^n.
    fn has_power(self, exponent: Option<Ratio>, result: Option<Self>) -> bool {
        let (Some(Ratio { numerator, denominator }), Some(result)) = (exponent, result) else {
            return false;
        };
        let in_ratio = |ours: i32, theirs: i32| {
            i128::from(ours) * numerator == i128::from(theirs) * i128::from(denominator)
        };
        let one = W::from_u64(1);
        in_ratio(self.twos, result.twos)
            && in_ratio(self.fives, result.fives)
            && match u64::try_from(numerator) {
                Ok(count) if self.rest != one => exact_root(self.rest, denominator)
                    .is_some_and(|root| checked_power(root, count) == Some(result.rest)),
                _ => self.rest == one && result.rest == one,
            }
    }

    /// Tells whether `self` is the hypotenuse of the legs. Without their common twos and fives the
    /// sides of a right triangle fit: no side has a finer last place than both of the others.
    fn is_hypotenuse(self, legs: [Self; 2]) -> bool {
        let twos = legs[0].twos.min(legs[1].twos).min(self.twos);
        let fives = legs[0].fives.min(legs[1].fives).min(self.fives);
        let square = |side: Self| {
            Self { twos: side.twos - twos, fives: side.fives - fives, ..side }
                .numerator()
                .map(|side| side.full_product(side))
        };
        matches!([self, legs[0], legs[1]].map(square), [Some(whole), Some(first), Some(second)]
            if first.is_below(whole) && whole.wrapping_sub(first) == second)
    }
}

/// Compares the magnitude of the result with that of a `boundary` that is close to it and has its
/// sign, if that can be done without more digits.
#[inline(never)]
pub fn side<V: Exact>(problem: &Problem<V>, boundary: V) -> Option<Ordering> {
    let Problem { function, count, .. } = *problem;
    let (Operand::Finite(first), other) = (problem.x, problem.y) else {
        return (function == Hypot).then_some(Equal);
    };
    let (x, b, negative) = (first.factored(), boundary.factored(), first.is_negative());
    let (one, half) = (Factored::smooth(0, 0), Factored::smooth(-1, 0));
    let base = Factored::smooth(1, matches!(function, Exp10 | Exp10M1 | Log10 | Log10P1).into());
    let outward = |grows: bool| if grows { Greater } else { Less };
    let (x_ratio, b_ratio) = (|| x.ratio(negative), || b.ratio(boundary.is_negative()));
    let whole = Some(Ratio { numerator: count.into(), denominator: 1 });
    let root = |degree: i64| {
        Some(Ratio { numerator: degree.signum().into(), denominator: degree.unsigned_abs() })
    };
    let is_large = || first.cmp_one().is_gt();

    if let Pow | Powr | Atan2 | Atan2Pi | Hypot = function {
        let Operand::Finite(second) = other else { return (function == Hypot).then_some(Equal) };
        let (y, y_negative) = (second.factored(), second.is_negative());
        return Some(match function {
            Pow | Powr if b == one => outward(is_large() != y_negative),
            Pow | Powr if x.has_power(y.ratio(y_negative), Some(b)) => Equal,
            Atan2 if !y_negative && b.times(y) == Some(x) => Less,
            Atan2Pi if x == y => Equal,
            Atan2Pi if b == one => Less,
            Atan2Pi if b == half => outward(y_negative),
            Hypot if b == x || b == y => Greater,
            Hypot if b.is_hypotenuse([x, y]) => Equal,
            _ => return None,
        });
    }
    Some(match function {
        Sin | Atan | Tanh | Asinh if b == x => Less,
        Asin | Sinh | Atanh if b == x => Greater,
        Tan if b == x && !is_large() => Greater,
        ExpM1 if b == x => outward(!negative),
        LogP1 if b == x => outward(negative),

        Exp | Exp2 | Exp10 if b == one => outward(!negative),
        ExpM1 | Exp2M1 | Exp10M1 if b == one && negative => Less,
        Sin | Cos | SinPi | CosPi | Tanh | AcosPi if b == one => Less,
        Cosh if b == one => Greater,
        AtanPi | AsinPi if b == half => Less,
        AcosPi if b == half => outward(negative),
        TanPi if b == one && x.twos == -2 && x.fives >= 0 => Equal,

        Exp2 | Exp10 if base.has_power(x_ratio(), Some(b)) => Equal,
        Exp2M1 | Exp10M1 if base.has_power(x_ratio(), b.plus_one(negative)) => Equal,
        Exp2M1 | Exp10M1 if !negative && base.has_power(x_ratio(), Some(b)) => Less,
        Log2 | Log10 if base.has_power(b_ratio(), Some(x)) => Equal,
        Log2P1 | Log10P1 if base.has_power(b_ratio(), x.plus_one(negative)) => Equal,
        Log2P1 | Log10P1 if !negative && base.has_power(b_ratio(), Some(x)) => Greater,

        Pown | Rootn if b == one => outward(is_large() == (count > 0)),
        Pown if x.has_power(whole, Some(b)) => Equal,
        Rootn if x.has_power(root(count), Some(b)) => Equal,
        ReciprocalSqrt if x.has_power(root(-2), Some(b)) => Equal,
        Compound if b == one => outward(negative == (count < 0)),
        Compound if x.plus_one(negative).is_some_and(|sum| sum.has_power(whole, Some(b))) => Equal,
        Compound if !negative && x.has_power(whole, Some(b)) => outward(count > 0),
        _ => return None,
    })
}
