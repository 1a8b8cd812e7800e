//! Addition, multiplication and fused multiply-add (§14.1, 16:12).
//!
//! Most sums are formed in one word, with the lower term cut off at the last place of the result.
//! The others are formed exactly, in two words, with the lesser exponent of the terms. Only where
//! that would take more than 2p + 3 digits is the lower term moved up or cut short.

use core::hint::{cold_path, select_unpredictable};

use super::Number::Infinite;
use super::digits::least_digits;
use super::round::Cut;
use super::{Engine, Finite, Layout, Number, digits, power};
use crate::binary::{Screening, from_call};
use crate::word::{Uint, Word};
use crate::{Env, Flags, InvalidProduct, Rounding};

impl<U: Uint> Finite<U> {
    /// Adds a coefficient, with its sign, in the units of `self`. The top bit of the word is free.
    #[inline(always)]
    fn plus_aligned(self, negative: bool, coefficient: U) -> Self {
        let total = self.coefficient.wrapping_add(coefficient.negate_if(self.negative != negative));
        let reversed = total.has_bit(U::BITS - 1);
        self.with(total.negate_if(reversed), self.exponent).negate_if(reversed)
    }

    /// Gives a sum of zero its sign, if its terms have `opposite` signs.
    #[inline(always)]
    fn signed_if_zero(self, opposite: bool, env: &Env) -> Self {
        if self.is_zero() {
            cold_path();
            let down = env.rounding == Rounding::TowardNegative;
            return Self { negative: if opposite { down } else { self.negative }, ..self };
        }
        self
    }
}

impl<W: Word> Finite<W> {
    /// Returns the exact product.
    #[inline(always)]
    pub fn times(self, other: Self) -> Finite<W::Wide> {
        let product = self.coefficient.full_product(other.coefficient);
        self.with(product, self.exponent + other.exponent).negate_if(other.negative)
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Returns the count of zeros that brings a coefficient other than zero to 2p + 2 or 2p + 3
    /// digits, and so far below 10^(2p + 3) that no other term can carry it there.
    #[inline(always)]
    fn room<U: Uint>(self, coefficient: U) -> u32 {
        2 * self.precision() + 2 - least_digits(coefficient)
    }

    /// Rounds a sum whose terms may have `opposite` signs.
    #[inline(always)]
    fn round_sum(self, sum: Finite<W::Wide>, opposite: bool, env: &Env) -> (W, Flags) {
        if self.holds(sum.coefficient) {
            return self.deliver_finite(sum.resize().signed_if_zero(opposite, env), env);
        }
        self.finish(self.shorten(sum), env)
    }

    /// Returns a value that rounds as the sum does, but for the sign of a zero.
    #[inline(always)]
    fn sum(self, left: Finite<W>, right: Finite<W>) -> Finite<W::Wide> {
        let (high, low, _) = left.by_exponent(right);
        // Where there is too little room, the lower term is below a tenth of the last place of the
        // result both before and after it is moved up, and so rounds the same.
        let zeros = ((high.exponent - low.exponent) as u32).min(self.room(high.coefficient));
        let exponent =
            select_unpredictable(high.is_zero(), low.exponent, high.exponent - zeros as i32);
        high.with(power::<W::Wide>(zeros).multiply(high.coefficient), exponent)
            .plus_aligned(low.negative, low.coefficient.resize())
    }

    /// Tells whether even a product is below a tenth of the last place of a sum, if the other term
    /// has an exponent that is greater by `gap`.
    #[inline(always)]
    fn is_far(self, gap: u32) -> bool {
        gap >= 3 * self.precision()
    }

    /// Adds values that have one exponent.
    #[inline(always)]
    fn add_aligned(self, left: Finite<W>, right: Finite<W>, env: &Env) -> (W, Flags) {
        let sum = left.plus_aligned(right.negative, right.coefficient);
        if sum.coefficient.is_below(power(self.precision())) {
            return self
                .deliver_finite(sum.signed_if_zero(left.negative != right.negative, env), env);
        }
        self.finish(Cut::of(sum, 1), env)
    }

    /// Adds in one word, unless digits are cut off and the sum then starts in another place than
    /// its larger term.
    #[inline(always)]
    fn add_in_word(self, left: Finite<W>, right: Finite<W>, env: &Env) -> Option<(W, Flags)> {
        if left.exponent == right.exponent {
            return Some(self.add_aligned(left, right, env));
        }
        let (high, low, _) = left.by_exponent(right);
        let (gap, room) =
            ((high.exponent - low.exponent) as u32, self.precision() - digits(high.coefficient));
        if gap <= room || high.is_zero() {
            return Some(self.add_aligned(high.padded(gap), low, env));
        }
        let high = high.padded(room);
        let cut = match self.is_far(gap) {
            true => Cut::far_below(low, high.exponent),
            false => Cut::exact(low).at(high.exponent),
        };
        self.add_cut(high, cut, env)
    }

    /// Adds to a value one that has been cut off at its exponent, if the sum has every digit and no
    /// more.
    #[inline(always)]
    fn add_cut(self, high: Finite<W>, Cut { kept, rest }: Cut<W>, env: &Env) -> Option<(W, Flags)> {
        // To take away what was cut off is to borrow a unit and add the complement.
        let opposite = high.negative != kept.negative;
        let term = kept.coefficient.wrapping_add(W::from_bool(opposite & (rest != 0)));
        let total = high.coefficient.wrapping_add(term.negate_if(opposite));
        let (least, limit) = (power::<W>(self.precision() - 1), power::<W>(self.precision()));
        if !total.wrapping_sub(least).is_below(limit.wrapping_sub(least)) {
            return None;
        }
        let cut = Cut { kept: high.with(total, high.exponent), rest: rest.negate_if(opposite) };
        Some(self.finish(cut, env))
    }

    #[inline(always)]
    pub fn add(self, left: W, right: W, subtract: bool, env: &Env) -> (W, Flags) {
        if let Some(([left, right], of_reading)) = self.read_finite([left, right], env)
            && let Some((bits, flags)) = self.add_in_word(left, right.negate_if(subtract), env)
        {
            return (bits, flags | of_reading);
        }
        from_call(self.add_any(left, right, subtract, env))
    }

    #[cold]
    #[inline(never)]
    fn add_any(self, left: W, right: W, subtract: bool, env: &Env) -> (W, Flags) {
        self.on_numbers([left, right], env, |numbers| match numbers {
            [Number::Finite(left), Number::Finite(right)] => {
                let right = right.negate_if(subtract);
                self.round_sum(self.sum(left, right), left.negative != right.negative, env)
            }
            [Infinite(left), Infinite(right)] if left != right ^ subtract => self.invalid(env),
            [Infinite(negative), _] => (self.infinity(negative, env), Flags::NONE),
            [_, Infinite(negative)] => (self.infinity(negative ^ subtract, env), Flags::NONE),
        })
    }

    #[inline(always)]
    pub fn mul(self, left: W, right: W, env: &Env) -> (W, Flags) {
        if let Some(([left, right], of_reading)) = self.read_finite([left, right], env) {
            let (bits, flags) = self.round(left.times(right), env);
            return (bits, flags | of_reading);
        }
        from_call(self.mul_any(left, right, env))
    }

    #[cold]
    #[inline(never)]
    fn mul_any(self, left: W, right: W, env: &Env) -> (W, Flags) {
        self.on_numbers([left, right], env, |[left, right]| match (left, right) {
            (Number::Finite(left), Number::Finite(right)) => self.round(left.times(right), env),
            _ if left.is_zero() || right.is_zero() => self.invalid(env),
            _ => (self.infinity(left.is_negative() != right.is_negative(), env), Flags::NONE),
        })
    }

    /// Adds to a product, unless that is cut off and the sum then starts in another place than the
    /// addend.
    #[inline(always)]
    fn fuse(self, product: Finite<W::Wide>, addend: Finite<W>, env: &Env) -> Option<(W, Flags)> {
        let (high, low, addend_is_high) = product.by_exponent(addend.resize());
        let (gap, room) = ((high.exponent - low.exponent) as u32, self.room(high.coefficient));
        let sum = if gap <= room || high.is_zero() {
            high.padded(gap).plus_aligned(low.negative, low.coefficient)
        } else if addend_is_high {
            let addend = addend.normalized(self.precision());
            let cut = match self.is_far(gap) {
                true => Cut::far_below(product, addend.exponent),
                false => self.within_precision(product).at(addend.exponent),
            };
            return self.add_cut(addend, cut, env);
        } else {
            // The product has room for at least two zeros, so it is even.
            let product = product.padded(room);
            let addend = Cut::exact(addend).at(product.exponent).sticky();
            product.plus_aligned(addend.negative, addend.coefficient.resize())
        };
        Some(self.round_sum(sum, product.negative != addend.negative, env))
    }

    /// Cuts a product to the precision, if it is longer.
    #[inline(always)]
    fn within_precision(self, product: Finite<W::Wide>) -> Cut<W> {
        if self.holds(product.coefficient) {
            Cut::exact(product.resize())
        } else {
            self.shorten(product)
        }
    }

    #[inline(always)]
    fn mul_add_finite(self, [a, b, c]: [Finite<W>; 3], env: &Env) -> (W, Flags) {
        let product = a.times(b);
        self.fuse(product, c, env).unwrap_or_else(|| {
            // A product that is cut starts at least three places below the addend, so its last
            // digit is two below that of the result.
            let sum = self.sum(self.within_precision(product).sticky(), c);
            self.round_sum(sum, product.negative != c.negative, env)
        })
    }

    #[inline(always)]
    pub fn mul_add(self, a: W, b: W, c: W, env: &Env) -> (W, Flags) {
        if let Some(([a, b, c], of_reading)) = self.read_finite([a, b, c], env)
            && let Some((bits, flags)) = self.fuse(a.times(b), c, env)
        {
            return (bits, flags | of_reading);
        }
        from_call(self.mul_add_any(a, b, c, env))
    }

    #[cold]
    #[inline(never)]
    fn mul_add_any(self, a: W, b: W, c: W, env: &Env) -> (W, Flags) {
        let mut seen = Screening::NEW;
        let (left, right) = (self.read(a, &mut seen, env), self.read(b, &mut seen, env));
        let infinite = matches!(left, Infinite(_)) || matches!(right, Infinite(_));
        let invalid_product = seen.is_clean() && infinite && (left.is_zero() || right.is_zero());
        let negative = left.is_negative() != right.is_negative();
        let (bits, flags) = match [left, right, self.read(c, &mut seen, env)] {
            _ if !seen.is_clean() => {
                self.fused_nan([a, b, c], invalid_product && !seen.is_invalid(), env)
            }
            [Number::Finite(a), Number::Finite(b), Number::Finite(c)] => {
                self.mul_add_finite([a, b, c], env)
            }
            _ if invalid_product => self.invalid(env),
            [.., Infinite(addend)] if infinite && addend != negative => self.invalid(env),
            [.., Infinite(addend)] => (self.infinity(addend, env), Flags::NONE),
            _ => (self.infinity(negative, env), Flags::NONE),
        };
        (bits, seen.flags(flags, env))
    }

    /// Chooses the NaN of a fused multiply-add. `invalid_product` means 0 × inf + a quiet NaN.
    fn fused_nan(self, operands: [W; 3], invalid_product: bool, env: &Env) -> (W, Flags) {
        let rule =
            if invalid_product { env.nan.invalid_product } else { InvalidProduct::Propagate };
        let mut seen = Screening::NEW;
        if rule != InvalidProduct::DefaultNan {
            for operand in env.nan.fused_order.arrange(operands) {
                self.read(operand, &mut seen, env);
            }
        }
        (self.propagate(&seen, env), Flags::INVALID.when(rule != InvalidProduct::Propagate))
    }
}
