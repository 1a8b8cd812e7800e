//! `fmal` (17:14). It gathers ten exact terms by two-sums, each with an exponent of its own, and
//! keeps the two largest.

use core::cmp::Ordering;

use super::super::steps::{Emulated, Half, Pair, Unit};
use super::super::{EMIN, HALF, INFINITY, SIGN, power_of_two};
use super::{FRACTION, LARGEST, Long, abs, exponent_field};
use crate::Rounding;

type Double<'a> = Half<&'a Emulated>;

fn scale(value: Double<'_>, exponent: i32) -> Double<'_> {
    let unit = value.unit;
    unit.half(unit.note(HALF.scale_b(value.bits(), exponent.into(), &unit.env)))
}

/// `fraction` × 2^`exponent`. The fraction is in [1/2, 1), or is zero, or is not finite.
#[derive(Clone, Copy)]
struct Term<'a> {
    fraction: Double<'a>,
    exponent: i32,
}

impl<'a> Term<'a> {
    /// Returns `value` × 2^`exponent`.
    fn new(value: Double<'a>, exponent: i32) -> Self {
        let (unit, bits) = (value.unit, value.bits());
        if bits << 1 == 0 {
            return Self { fraction: value, exponent: 0 };
        } else if !value.is_finite() {
            return Self { fraction: value + value, exponent };
        } else if exponent_field(bits) == 0 {
            return Self::new(value * unit.half(power_of_two(54)), exponent - 54);
        }
        let fraction = unit.half(bits & (SIGN | FRACTION) | power_of_two(-1));
        Self { fraction, exponent: exponent + exponent_field(bits) - 1022 }
    }

    fn is_zero(self) -> bool {
        self.fraction.bits() << 1 == 0
    }

    /// Returns the rounded product and its error.
    fn product(left: Double<'a>, right: Double<'a>) -> [Self; 2] {
        let (left, right) = (Self::new(left, 0), Self::new(right, 0));
        let product = left.fraction * right.fraction;
        [product, left.fraction.mul_sub(right.fraction, product)]
            .map(|part| Self::new(part, left.exponent + right.exponent))
    }

    /// Tells whether the magnitude is at most that of `other`, or with `strictly`, below it.
    fn precedes(self, other: Self, strictly: bool) -> bool {
        let rank = |term: Self| (!term.is_zero()).then_some(term.exponent);
        let ordering = match rank(self).cmp(&rank(other)) {
            Ordering::Equal => self.fraction.abs().partial_cmp(&other.fraction.abs()),
            unequal => Some(unequal),
        };
        ordering.is_some_and(if strictly { Ordering::is_lt } else { Ordering::is_le })
    }
}

/// Replaces two terms by their rounded sum and its error, unless they are far apart.
fn absorb(terms: &mut [Term<'_>], large: usize, small: usize) {
    let (Term { fraction, exponent }, other) = (terms[large], terms[small]);
    if !other.is_zero() && exponent - other.exponent <= 53 {
        let aligned = scale(other.fraction, other.exponent - exponent);
        let sum = fraction + aligned;
        terms[large] = Term::new(sum, exponent);
        terms[small] = Term::new((fraction - sum) + aligned, exponent);
    }
}

/// Sorts by magnitude. It merges as glibc's `qsort` does, which decides where a NaN goes.
fn sort(terms: &mut [Term<'_>]) {
    if terms.len() < 2 {
        return;
    }
    let (mut first, mut second) = (0, terms.len() / 2);
    sort(&mut terms[..second]);
    sort(&mut terms[second..]);
    while first < second && second < terms.len() {
        if !terms[first].precedes(terms[second], false) {
            terms[first..=second].rotate_right(1);
            second += 1;
        }
        first += 1;
    }
}

/// Returns the two leading terms of the exact result, unless that is zero.
fn leading_terms([Pair(a, b), Pair(c, d), addend]: [Long<'_>; 3]) -> Option<[Term<'_>; 2]> {
    let mut pairs = [[addend.0, addend.1].map(|half| Term::new(half, 0)); 5];
    for (pair, (left, right)) in pairs[1..].iter_mut().zip([(a, c), (a, d), (b, c), (b, d)]) {
        *pair = Term::product(left, right);
    }
    let terms = pairs.as_flattened_mut();
    sort(terms);
    // Going up leaves terms that do not overlap.
    for small in 0..9 {
        absorb(terms, small + 1, small);
        sort(&mut terms[small + 1..]);
    }
    // Going down packs them at the top, each less than 5 units in the last place of the next.
    let (mut top, zero) = (9, Term::new(a.unit.half(0), 0));
    for next in (0..9).rev() {
        if !terms[top].is_zero() {
            absorb(terms, top, next);
            if terms[next].is_zero() {
                continue;
            }
            top -= 1;
        }
        terms[top] = core::mem::replace(&mut terms[next], zero);
    }
    if terms[9].is_zero() {
        return None;
    }
    absorb(terms, 9, 8);
    if terms[8].precedes(terms[7], true) {
        terms.swap(7, 8);
    }
    absorb(terms, 8, 7);
    absorb(terms, 9, 8);
    Some([terms[9], terms[8]])
}

pub fn mul_add<'a>(left: Long<'a>, right: Long<'a>, addend: Long<'a>) -> Long<'a> {
    let (unit, zero) = (left.0.unit, left.0.unit.pair(0));
    let finite_factors = left.0.is_finite() && right.0.is_finite();
    if finite_factors && !addend.0.is_finite() {
        return (left + addend) + right;
    } else if addend == zero && left != zero && right != zero {
        return left * right;
    } else if !finite_factors || left == zero || right == zero {
        return left * right + addend;
    }

    let nearest = &unit.fork(unit.env.with_rounding(Rounding::TiesToEven));
    let operands = [left, right, addend].map(|pair| nearest.pair(pair.to_bits()));
    let result = match leading_terms(operands) {
        None => (zero.0 - zero.0).alone(),
        Some([high, low]) if (-1021..=1024).contains(&high.exponent) => {
            let [high, low] = [high, low].map(|term| scale(term.fraction, term.exponent));
            let sum = high + low;
            let result = Pair(sum, (high - sum) + low);
            // The square of a tiny result is taken for its underflow.
            if abs(result) < nearest.half(power_of_two(EMIN)).alone() {
                let _ = result * result;
            }
            unit.pair(result.to_bits())
        }
        Some([high, _]) => out_of_range(scale(unit.half(high.fraction.bits()), high.exponent)),
    };
    unit.note((result, nearest.flags()))
}

/// Returns the pair of a high term that has overflowed or is subnormal.
fn out_of_range(rounded: Double<'_>) -> Long<'_> {
    let (unit, size) = (rounded.unit, rounded.abs().bits());
    if size == INFINITY - 1 {
        return if rounded.bits() == size { unit.pair(LARGEST) } else { -unit.pair(LARGEST) };
    } else if size < power_of_two(-1022) {
        let _ = rounded * rounded;
    }
    rounded.alone()
}
