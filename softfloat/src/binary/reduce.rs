//! Sums that round once, and scaled products (§14.9).
//!
//! An exact sum can span 2^29 bits, so it is gathered through a window that moves down from the
//! largest term. One pass covers the whole range of binary64. The window stops as soon as the terms
//! below it can no longer change the rounding.

use super::Number::{Finite, Infinite, Zero};
use super::{Engine, Layout, Number, Outcome, Screening, Unpacked};
use crate::word::{Limbs, Uint, Word};
use crate::{Env, Flags};

/// What a reduction makes of each element, or of each pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Value,
    Magnitude,
    Square,
    Product,
    Sum,
    Difference,
}

/// The elements of a reduction. The second of each pair is read only for a term that needs two.
pub struct Pairs<'a, W> {
    pub count: usize,
    pub get: &'a dyn Fn(usize) -> [W; 2],
}

/// The limbs of a window that can move, and of a quicker one for terms that all lie within it.
const LONG: usize = 72;
const SHORT: usize = 8;

/// Fewer than 2^64 terms add up to less than 2^`CARRIES` times the largest, with two bits to spare.
const CARRIES: i32 = 66;

/// The part of a sum from 2^`floor` up.
struct Window<const N: usize> {
    /// Two's complement, in units of 2^`floor`.
    total: Limbs<N>,
    floor: i32,
    /// Every bit that has not been added is below 2^`rest`, which is at most `floor`.
    rest: Option<i32>,
}

impl<const N: usize> Window<N> {
    const BITS: u32 = Limbs::<N>::BITS;

    /// Returns the sign and the magnitude of the total, and its length in bits.
    fn split(&self) -> (bool, Limbs<N>, i32) {
        let negative = self.total.has_bit(Self::BITS - 1);
        let magnitude = self.total.negate_if(negative);
        (negative, magnitude, (Self::BITS - magnitude.leading_zeros()) as i32)
    }

    /// Moves down until what has not been added is below 2^-`lead` of the total.
    fn refine<U: Uint>(&mut self, lead: i32, terms: &(impl Iterator<Item = Unpacked<U>> + Clone)) {
        while let Some(rest) = self.rest {
            let length = self.split().2;
            let top = if length == 0 { rest } else { self.floor + length };
            if length > 0 && top - lead > rest + CARRIES {
                return;
            }
            let floor = top + CARRIES - Self::BITS as i32;
            if length > 0 {
                self.total = self.total << (self.floor - floor) as u32;
            }
            (self.floor, self.rest) = (floor, None);
            self.gather(rest, terms.clone());
        }
    }

    /// Adds the bits of each term that lie from the floor up to, but not at, 2^`ceiling`.
    fn gather<U: Uint>(&mut self, ceiling: i32, terms: impl Iterator<Item = Unpacked<U>>) {
        let mut columns = [0_i128; N];
        for term in terms {
            for (index, &limb) in term.significand.to_limbs().as_ref().iter().enumerate() {
                let place = term.exponent + 1 - U::BITS as i32 + 64 * index as i32;
                let below =
                    |limit: i32| limb & !u64::MAX.unbounded_shl((limit - place).max(0) as u32);
                let (later, now) = (below(self.floor), below(ceiling) ^ below(self.floor));
                if later != 0 {
                    self.rest = self.rest.max(Some(place + later.ilog2() as i32 + 1));
                }
                if now != 0 {
                    let offset = (place - self.floor).max(0) as usize;
                    let shifted = u128::from(now >> (self.floor - place).max(0)) << (offset % 64);
                    for (column, part) in columns[offset / 64..].iter_mut().zip(shifted.to_limbs())
                    {
                        *column += if term.negative { -i128::from(part) } else { part.into() };
                    }
                }
            }
        }
        let mut carry = 0;
        for (limb, column) in self.total.0.iter_mut().zip(columns) {
            carry += column + i128::from(*limb);
            (*limb, carry) = (carry as u64, carry >> 64);
        }
    }
}

/// Returns a value that rounds as the sum of terms below 2^`ceiling` does, unless that sum is zero.
fn exact_sum<W: Word, const N: usize>(
    ceiling: i32,
    terms: &(impl Iterator<Item = Unpacked<W::Wide>> + Clone),
) -> Option<Unpacked<W>> {
    let places = W::BITS as i32 - 4;
    let mut window = Window { total: Limbs::<N>::ZERO, floor: ceiling, rest: Some(ceiling) };
    window.refine(places + 1, terms);
    let (negative, magnitude, length) = window.split();
    if length == 0 {
        return None;
    }
    // The head is the total to the nearest of `places` bits. All else is less than one of its
    // units, so only the sign of that is needed.
    let cut = (length - places).max(0) as u32;
    let head =
        if cut == 0 { magnitude } else { magnitude.wrapping_add(Limbs::<N>::bit(cut - 1)) >> cut };
    let value = Unpacked::<W>::normalize(negative, head.resize(), window.floor + cut as i32);
    window.total = window.total.wrapping_sub((head << cut).negate_if(negative));
    window.refine(0, terms);
    let (tail_negative, _, tail_length) = window.split();
    let nudged = value
        .significand
        .wrapping_add(W::from_bool(tail_length > 0).negate_if(tail_negative != negative));
    Some(Unpacked::normalize(negative, nudged, value.exponent + 1 - W::BITS as i32))
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Returns a term, which is exact unless it is a sum or a difference, or `None` if it is
    /// invalid.
    #[inline]
    fn term(
        self,
        term: Term,
        [left, right]: [W; 2],
        seen: &mut Screening<W>,
        env: &Env,
    ) -> Option<Number<W::Wide>> {
        let left = self.read(left, seen, env);
        let right = if matches!(term, Term::Value | Term::Magnitude | Term::Square) {
            left
        } else {
            self.read(right, seen, env)
        };
        let narrow = match (term, left, right) {
            (Term::Value, ..) => left,
            (Term::Magnitude, ..) => left.negate_if(left.is_negative()),
            (Term::Square | Term::Product, Finite(left), Finite(right)) => {
                return Some(Finite(left.times_exactly(right)));
            }
            (Term::Square | Term::Product, ..) => left.times(right, self.precision())?,
            (Term::Sum | Term::Difference, ..) => {
                left.plus(right.negate_if(term == Term::Difference), self.precision(), env)?
            }
        };
        Some(narrow.resize())
    }

    pub fn sum(self, term: Term, pairs: &Pairs<'_, W>, env: &Env) -> Outcome<L> {
        let (mut seen, mut invalid, mut exponents) = (Screening::NEW, false, None);
        // Which signs the zero terms and the infinite terms have.
        let (mut zeros, mut infinities) = ([false; 2], [false; 2]);
        for index in 0..pairs.count {
            match self.term(term, (pairs.get)(index), &mut seen, env) {
                None => invalid = true,
                Some(Zero(negative)) => zeros[usize::from(negative)] = true,
                Some(Finite(Unpacked { exponent, .. })) => {
                    let (least, most) = exponents.unwrap_or((exponent, exponent));
                    exponents = Some((least.min(exponent), most.max(exponent)));
                }
                Some(Infinite(negative)) => infinities[usize::from(negative)] = true,
            }
        }
        let terms = (0..pairs.count).filter_map(|index| {
            match self.term(term, (pairs.get)(index), &mut { Screening::NEW }, env) {
                Some(Finite(value)) => Some(value),
                _ => None,
            }
        });
        let outweighs_nan =
            matches!(term, Term::Magnitude | Term::Square) && infinities[0] && !seen.is_invalid();
        let (bits, flags) = if !seen.is_clean() && !outweighs_nan {
            self.nan(self.propagated(&seen, env))
        } else {
            let number = match (infinities, exponents, zeros) {
                ([true, true], ..) => None,
                ([true, _] | [_, true], ..) => Some(Infinite(infinities[1])),
                (_, Some((least, most)), _) => {
                    let room = (64 * SHORT) as i32 - CARRIES - W::Wide::BITS as i32;
                    let sum = if room >= 0 && most - least <= room {
                        exact_sum::<W, SHORT>(most + 1, &terms)
                    } else {
                        exact_sum::<W, LONG>(most + 1, &terms)
                    };
                    Some(Number::from_sum(sum, env))
                }
                (_, None, [true, true]) => Some(Number::from_sum(None, env)),
                (_, None, [_, negative]) => Some(Zero(negative)),
            };
            self.deliver_valid(number.filter(|_| !invalid), env)
        };
        (bits, seen.flags(flags, env))
    }

    /// Returns a product as a value from 1 to 2 in magnitude and a power of two.
    pub fn scaled_product(self, term: Term, pairs: &Pairs<'_, W>, env: &Env) -> ((W, i64), Flags) {
        let (precision, mut seen, mut inexact, mut scale) =
            (self.precision(), Screening::NEW, false, 0_i64);
        let mut rescale = |number: Number<W>| {
            let Finite(value) = number else { return number };
            let rounded = value.round_to(precision, env.rounding);
            let value = Unpacked::normalize(
                value.negative,
                rounded.units,
                value.exponent + 1 - precision as i32,
            );
            inexact |= rounded.flags.contains(Flags::INEXACT);
            scale = scale.saturating_add(value.exponent.into());
            Finite(Unpacked { exponent: 0, ..value })
        };
        let mut product = Some(Number::from_integer(false, W::from_u64(1)));
        for index in 0..pairs.count {
            let factor = self
                .term(term, (pairs.get)(index), &mut seen, env)
                .map(|factor| rescale(factor.resize()));
            product = product
                .zip(factor)
                .and_then(|(product, factor)| product.times(factor, precision))
                .map(&mut rescale);
        }
        let finite = seen.is_clean() && matches!(product, Some(Finite(_)));
        let (bits, flags) = match product {
            _ if !seen.is_clean() => self.nan(self.propagated(&seen, env)),
            Some(number) => self.deliver_unlimited(number, env),
            None => self.invalid(env),
        };
        (
            (bits, if finite { scale } else { 0 }),
            seen.flags(flags | Flags::INEXACT.when(finite && inexact), env),
        )
    }
}
