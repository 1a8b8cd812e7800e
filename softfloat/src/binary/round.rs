//! Rounding to a binary format, with overflow and underflow (§12).

use core::hint::{cold_path, select_unpredictable};

use super::{Engine, Layout, Number, Outcome, Unpacked, from_call};
use crate::host::opaque;
use crate::word::{Uint, mask};
use crate::{Env, Flags, Rounding, Tininess};

/// A magnitude rounded to a whole number of units.
#[derive(Clone, Copy)]
pub struct Rounded<W> {
    pub units: W,
    pub flags: Flags,
}

impl<W: Uint> Rounded<W> {
    /// Rounds `kept` units and a `rest`, which is as [`Rounding::rounds_up`] takes it.
    #[inline(always)]
    pub fn new(negative: bool, kept: W, rest: u64, rounding: Rounding) -> Self {
        let up = rounding.rounds_up(negative, kept.has_bit(0), rest);
        Self { units: kept.wrapping_add(W::from_bool(up)), flags: Flags::rounded(rest != 0, up) }
    }
}

impl<W: Uint> Unpacked<W> {
    /// Rounds to the leading `places` bits, of which there are at least 1 and fewer than a word
    /// has.
    #[inline(always)]
    pub fn round_to(self, places: u32, rounding: Rounding) -> Rounded<W> {
        Rounded::new(
            self.negative,
            self.significand >> (W::BITS - places),
            (self.significand << places).top_sticky(),
            rounding,
        )
    }

    /// As [`round_to`](Self::round_to), but the unit may lie above the leading bit.
    #[inline(always)]
    pub fn round_to_any(self, places: i32, rounding: Rounding) -> Rounded<W> {
        let kept = select_unpredictable(places < 0, 0, places as u32);
        let rest = u64::select(places < 0, 1, (self.significand << kept).top_sticky());
        Rounded::new(self.negative, self.significand >> 1 >> (W::BITS - 1 - kept), rest, rounding)
    }
}

/// As [`Ord::clamp`], to which the compiler may give branches.
#[inline(always)]
fn clamp(value: i32, least: i32, most: i32) -> i32 {
    let (under, over) = (mask(value < least) as i32, mask(value > most) as i32);
    value ^ (value ^ least) & under ^ (value ^ most) & over
}

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    /// Tells whether the format is known to be so short that results often leave its normal range.
    #[inline(always)]
    pub fn is_minute(self) -> bool {
        L::IS_FIXED && self.format().width <= 8
    }

    /// Rounds a value to the format.
    #[inline(always)]
    pub fn round(self, value: Unpacked<W>, env: &Env) -> Outcome<L> {
        let format = self.format();
        if self.is_minute() && env.precision.is_none() {
            return self.round_with_precision(value, format.precision, env);
        }
        // Below the top binade nothing can overflow, even with a carry.
        let binades = if env.precision.is_some() { 0 } else { format.emax - format.emin };
        if (value.exponent - format.emin) as u32 >= binades as u32 {
            return from_call(self.round_at_edge(
                value.negative,
                value.exponent,
                value.significand,
                env,
            ));
        }
        let rounded = value.round_to(format.precision, env.rounding);
        (self.pack_normal(value.negative, value.exponent, rounded.units), rounded.flags)
    }

    /// Takes the fields apart so that they travel in registers.
    #[cold]
    #[inline(never)]
    pub fn round_at_edge(
        self,
        negative: bool,
        exponent: i32,
        significand: W,
        env: &Env,
    ) -> Outcome<L> {
        let value = Unpacked { negative, exponent, significand };
        match env.precision {
            None => self.round_with_precision(value, self.precision(), env),
            Some(_) => self.round_with_precision(value, self.limited_precision(env), env),
        }
    }

    #[inline(always)]
    pub fn limited_precision(self, env: &Env) -> u32 {
        env.precision.map_or(self.precision(), |limit| limit.get().min(self.precision()))
    }

    /// Rounds any value to `precision` bits, whatever limit `env` has.
    #[inline(always)]
    pub fn round_with_precision(self, value: Unpacked<W>, precision: u32, env: &Env) -> Outcome<L> {
        let (format, negative) = (self.format(), value.negative);
        let (depth, unused) = (format.emin - value.exponent, format.precision - precision);
        // The steps after these serve for any value, and take no branch on its size.
        if !self.is_minute() && depth <= 0 {
            if value.exponent <= format.emax {
                let Rounded { units, flags } = value.round_to(precision, env.rounding);
                let rank = self.rank_of(value.exponent, units << unused);
                if !self.largest_rank(precision).is_below(rank) {
                    return (self.pack(negative, rank), flags);
                }
            }
            return self.overflow(negative, precision, env);
        }
        let mut tiny = depth > 0;
        // Only a value whose bits are all ones can round up to the least normal one.
        let zeros = (!value.significand) >> (W::BITS - precision);
        if (zeros | W::from_u64((depth ^ 1) as u64)).is_zero() {
            cold_path();
            tiny = env.tininess == Tininess::BeforeRounding
                || !value.round_to(precision, env.rounding).units.has_bit(precision);
        }
        if env.flush_to_zero && opaque(tiny.into()) != 0 {
            return (
                self.zero(negative),
                Flags::UNDERFLOW | Flags::TINY | Flags::INEXACT.when(env.flush_is_inexact),
            );
        }
        // Two zeros go before the significand, since a unit further above it rounds the same.
        let lost = clamp(depth, 0, precision as i32 + 1);
        let significand = value.significand >> 2 | value.significand & W::from_u64(3);
        let Rounded { units, flags } =
            Unpacked { significand, ..value }.round_to(precision + 2 - lost as u32, env.rounding);
        let underflow = Flags::TINY | Flags::UNDERFLOW.when(flags.contains(Flags::INEXACT));
        let flags = select_unpredictable(tiny, flags | underflow, flags);
        let negative = negative & (format.has_negative_zero() || !units.is_zero());
        if !self.is_minute() {
            return (self.pack(negative, units << unused), flags);
        }
        let exponent = clamp(value.exponent, format.emin, format.emax + 1);
        let rank = self.rank_of(exponent, units << unused);
        let overflows = self.largest_rank(precision).is_below(rank);
        let (beyond, raised) = self.overflow(negative, precision, env);
        let mask = Flags::from_bits(mask(overflows) as u8);
        (W::select(overflows, beyond, self.pack(negative, rank)), raised & mask | (flags - mask))
    }

    #[inline(always)]
    fn overflow(self, negative: bool, precision: u32, env: &Env) -> Outcome<L> {
        let outward =
            env.rounding.overflows_outward(negative) & !env.saturate & self.format().has_nan();
        let bits = W::select(
            outward,
            self.beyond_finite(negative),
            self.pack(negative, self.largest_rank(precision)),
        );
        (bits, Flags::OVERFLOW | Flags::rounded(true, outward & self.format().has_infinity()))
    }

    /// Encodes an exact infinity, or what stands for it.
    #[inline(always)]
    pub fn infinity(self, negative: bool, env: &Env) -> W {
        if env.saturate || !self.format().has_nan() {
            return self.pack(negative, self.largest_rank(self.limited_precision(env)));
        }
        self.beyond_finite(negative)
    }

    /// Encodes any number.
    #[inline(always)]
    pub fn deliver(self, number: Number<W>, env: &Env) -> Outcome<L> {
        match number {
            Number::Zero(negative) => (self.zero(negative), Flags::NONE),
            Number::Finite(value) => self.round(value, env),
            Number::Infinite(negative) => (self.infinity(negative, env), Flags::NONE),
        }
    }

    /// As [`round`](Self::round), for the operations that ignore a limit on precision.
    #[inline(always)]
    pub fn round_unlimited(self, value: Unpacked<W>, env: &Env) -> Outcome<L> {
        if env.precision.is_some() {
            return from_call(self.deliver_unlimited(Number::Finite(value), env));
        }
        self.round(value, env)
    }

    /// As [`deliver`](Self::deliver), for the operations that ignore a limit on precision.
    #[cold]
    #[inline(never)]
    pub fn deliver_unlimited(self, number: Number<W>, env: &Env) -> Outcome<L> {
        self.deliver(number, &env.with_precision(None))
    }
}
