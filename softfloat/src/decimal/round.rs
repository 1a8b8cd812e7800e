//! Rounding to a decimal format, with clamping, overflow and underflow (16:6 to 16:11).

use core::hint::cold_path;

use super::digits::{split, split_wide};
use super::{Engine, Finite, Layout, Number, digits, power};
use crate::binary::from_call;
use crate::rounding::HALF;
use crate::word::{Uint, Word};
use crate::{Env, Flags, Rounding};

/// A value that has been cut off after some digit.
#[derive(Clone, Copy)]
pub struct Cut<W> {
    pub kept: Finite<W>,
    /// Compares with 0 and with [`HALF`] as what was cut off does with 0 and with half a unit.
    pub rest: u64,
}

impl<W: Word> Cut<W> {
    #[inline(always)]
    pub fn exact(kept: Finite<W>) -> Self {
        Self { kept, rest: 0 }
    }

    /// Takes a `remainder`, in a measure in which half a unit is `half`. They differ by less than
    /// half the range of the word.
    #[inline(always)]
    pub fn new(kept: Finite<W>, remainder: W, half: W) -> Self {
        let excess = remainder.wrapping_sub(half).top_sticky::<u64>();
        Self { kept, rest: u64::select(remainder.is_zero(), 0, excess ^ HALF) }
    }

    /// Takes the quotient, the remainder and the divisor that `count` digits of `value` leave.
    #[inline(always)]
    fn from_parts<U: Uint>(
        value: Finite<U>,
        count: u32,
        (quotient, remainder, unit): (W, W, W),
    ) -> Self {
        Self::new(value.with(quotient, value.exponent + count as i32), remainder, unit >> 1)
    }

    /// Cuts `count` digits off, within the bounds of [`split`].
    #[inline(always)]
    pub fn of(value: Finite<W>, count: u32) -> Self {
        Self::from_parts(value, count, split(value.coefficient, count))
    }

    /// Cuts off the digits below a greater `exponent`, however many they are.
    #[inline(always)]
    pub fn at(self, exponent: i32) -> Self {
        // The longest count already leaves nothing, and less than half a unit over.
        let count = ((exponent - self.kept.exponent) as u32).min(18 * W::LIMBS as u32);
        let Self { kept, rest } = Self::of(self.kept, count);
        Self { kept: Finite { exponent, ..kept }, rest: rest | u64::from(self.rest != 0) }
    }

    /// Cuts off the whole of a value that is below half of the unit 10^`exponent`.
    #[inline(always)]
    pub fn far_below<U: Uint>(value: Finite<U>, exponent: i32) -> Self {
        Self { kept: value.with(W::ZERO, exponent), rest: (!value.is_zero()).into() }
    }

    /// Returns a truncated value whose lowest bit is sticky.
    #[inline(always)]
    pub fn sticky(self) -> Finite<W> {
        self.kept.with(self.kept.coefficient | W::from_bool(self.rest != 0), self.kept.exponent)
    }

    /// Rounds to the last digit that is kept.
    #[inline(always)]
    pub fn rounded(self, rounding: Rounding) -> (Finite<W>, Flags) {
        let Self { kept, rest } = self;
        let mut odd = kept.coefficient.has_bit(0);
        if rounding == Rounding::ToOdd {
            cold_path();
            // 2^64 is 1 modulo 5.
            odd = !(kept.coefficient.limb(0) % 5 + kept.coefficient.limb(1) % 5).is_multiple_of(5);
        }
        let up = rounding.rounds_up(kept.negative, odd, rest);
        let coefficient = kept.coefficient.wrapping_add(W::from_bool(up));
        (kept.with(coefficient, kept.exponent), Flags::rounded(rest != 0, up))
    }

    /// As [`rounded`](Self::rounded), and drops a zero if a carry goes beyond `length` digits.
    #[inline(always)]
    fn rounded_within(self, length: u32, rounding: Rounding) -> (Finite<W>, Flags) {
        let (value, flags) = self.rounded(rounding);
        if value.coefficient == power(length) {
            cold_path();
            return (value.with(power(length - 1), value.exponent + 1), flags);
        }
        (value, flags)
    }
}

impl<W: Word> Finite<W> {
    /// Rounds a datum to the unit 10^`exponent`, unless its own unit is no smaller.
    #[inline(always)]
    pub fn rounded_at(self, exponent: i32, rounding: Rounding) -> (Self, Flags) {
        if self.exponent >= exponent {
            return (self, Flags::NONE);
        }
        Cut::exact(self).at(exponent).rounded(rounding)
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Returns the most digits that [`round`](Self::round) takes.
    #[inline(always)]
    pub fn longest(self) -> u32 {
        self.precision() + 19 * W::LIMBS as u32
    }

    #[inline(always)]
    pub fn holds(self, coefficient: W::Wide) -> bool {
        coefficient.top::<W>().is_zero()
            & coefficient.resize::<W>().is_below(power(self.precision()))
    }

    /// Cuts to the precision a coefficient that is longer.
    #[inline(always)]
    pub fn shorten(self, value: Finite<W::Wide>) -> Cut<W> {
        let count = digits(value.coefficient) - self.precision();
        Cut::from_parts(value, count, split_wide::<W>(value.coefficient, count))
    }

    /// Rounds a value to the format. Its exponent is the preferred one, and is within ±2^30.
    #[inline(always)]
    pub fn round(self, value: Finite<W::Wide>, env: &Env) -> (W, Flags) {
        if self.holds(value.coefficient) {
            return self.deliver_finite(value.resize(), env);
        }
        self.finish(self.shorten(value), env)
    }

    /// As [`round`](Self::round), for a coefficient of no more digits than the format has.
    #[inline(always)]
    pub fn deliver_finite(self, value: Finite<W>, env: &Env) -> (W, Flags) {
        // Few exact results have the long form, so the others are packed the quicker.
        if self.is_at_edge(value.exponent, env) || self.is_long(value.coefficient) {
            return self.leave_to_edge(Cut::exact(value), env);
        }
        (self.pack(value), Flags::NONE)
    }

    /// As [`round`](Self::round), for a value that is exact or has been cut to the precision.
    #[inline(always)]
    pub fn finish(self, cut: Cut<W>, env: &Env) -> (W, Flags) {
        if self.is_at_edge(cut.kept.exponent, env) {
            return self.leave_to_edge(cut, env);
        }
        let (value, flags) = cut.rounded_within(self.precision(), env.rounding);
        (self.pack(value), flags)
    }

    /// Tells whether a result may be tiny, may overflow with a carry, or has a limited precision.
    #[inline(always)]
    fn is_at_edge(self, exponent: i32, env: &Env) -> bool {
        let format = self.format();
        let middle = if env.precision.is_some() { 0 } else { format.qmax() - format.emin() };
        (exponent - format.emin()) as u32 >= middle as u32
    }

    #[inline(always)]
    fn leave_to_edge(self, Cut { kept, rest }: Cut<W>, env: &Env) -> (W, Flags) {
        let Finite { negative, exponent, coefficient } = kept;
        from_call(self.finish_at_edge(negative, exponent, coefficient, rest, env))
    }

    /// Takes the fields apart so that they travel in registers.
    #[cold]
    #[inline(never)]
    fn finish_at_edge(
        self,
        negative: bool,
        exponent: i32,
        coefficient: W,
        rest: u64,
        env: &Env,
    ) -> (W, Flags) {
        let (format, precision) = (self.format(), self.limited_precision(env));
        let mut cut = Cut { kept: Finite { negative, exponent, coefficient }, rest };
        let (leading, least) = (cut.kept.leading_exponent(), format.emin() + 1 - precision as i32);
        let tiny = leading < format.emin();
        if coefficient.is_zero() {
            let zero = Finite::zero(negative, exponent.clamp(least, format.qmax()));
            return (self.pack(zero), Flags::NONE);
        } else if leading > format.emax() {
            return self.overflow(negative, env);
        } else if env.flush_to_zero {
            cold_path();
            if tiny {
                let inexact = Flags::INEXACT.when(env.flush_is_inexact);
                let flags = Flags::UNDERFLOW | Flags::TINY | inexact;
                return (self.pack(Finite::zero(negative, least)), flags);
            }
        }
        let last = least.max(leading + 1 - precision as i32);
        let (shorter, shortens) = (cut.at(last.max(exponent + 1)), last > exponent);
        cut = Cut {
            kept: Finite::select(shortens, shorter.kept, cut.kept),
            rest: u64::select(shortens, shorter.rest, rest),
        };
        let (mut value, flags) = cut.rounded_within(precision, env.rounding);
        if value.exponent > format.qmax() {
            if value.leading_exponent() > format.emax() {
                return self.overflow(negative, env);
            }
            value = value.padded((value.exponent - format.qmax()) as u32);
        }
        let underflow = Flags::UNDERFLOW.when(flags.contains(Flags::INEXACT));
        (self.pack(value), flags | (Flags::TINY | underflow).when(tiny))
    }

    #[inline(always)]
    fn overflow(self, negative: bool, env: &Env) -> (W, Flags) {
        let outward = env.rounding.overflows_outward(negative) & !env.saturate;
        let bits = match outward {
            true => self.pack_number(Number::Infinite(negative)),
            false => self.largest_of(negative, self.limited_precision(env)),
        };
        (bits, Flags::OVERFLOW | Flags::rounded(true, outward))
    }

    #[inline(always)]
    pub fn limited_precision(self, env: &Env) -> u32 {
        env.precision.map_or(self.precision(), |limit| limit.get().min(self.precision()))
    }

    /// Encodes the largest finite magnitude that has `precision` digits.
    pub fn largest_of(self, negative: bool, precision: u32) -> W {
        let coefficient =
            power::<W>(self.precision()).wrapping_sub(power(self.precision() - precision));
        self.pack(Finite { negative, exponent: self.format().qmax(), coefficient })
    }

    /// Encodes an exact infinity, or what stands for it.
    pub fn infinity(self, negative: bool, env: &Env) -> W {
        if env.saturate {
            return self.largest_of(negative, self.limited_precision(env));
        }
        self.pack_number(Number::Infinite(negative))
    }

    /// As [`infinity`](Self::infinity), for the operations that ignore a limit on precision.
    pub fn unlimited_infinity(self, negative: bool, env: &Env) -> (W, Flags) {
        (self.infinity(negative, &env.with_precision(None)), Flags::NONE)
    }
}
