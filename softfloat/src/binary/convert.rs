//! Conversion between formats, and from exact values (§14.6).

use super::round::Rounded;
use super::{Engine, Layout, Number, Outcome, Screening, Unpacked, from_call};
use crate::word::{Uint, Word};
use crate::{Env, Flags};

impl<W: Word> Unpacked<W> {
    /// Returns `limbs` × 2^`scale`, or with `sticky`, a value just beyond that, unless it is zero.
    #[inline]
    pub fn from_limbs(negative: bool, limbs: &[u64], scale: i64, sticky: bool) -> Option<Self> {
        let Some(top) = limbs.iter().rposition(|&limb| limb != 0) else {
            return sticky.then(|| Self::extreme(negative, false));
        };
        let (dropped, kept) = limbs[..=top].split_at(top.saturating_sub(W::LIMBS));
        let leading = match kept.len() > W::LIMBS {
            true => W::Extended::from_fn(|index| kept[index]),
            false => W::Extended::from_slice(kept),
        };
        let mut value = Unpacked::normalize(negative, leading, 0).resize::<W>();
        let lost = dropped.iter().rev().any(|&limb| limb != 0);
        value.significand = value.significand | W::from_bool(sticky || lost);
        Some(value.scaled(scale.saturating_add(64 * dropped.len() as i64)))
    }
}

impl<W: Word> Number<W> {
    /// As [`Unpacked::from_limbs`], with a zero of the same sign.
    pub fn from_limbs(negative: bool, limbs: &[u64], scale: i64, sticky: bool) -> Self {
        Unpacked::from_limbs(negative, limbs, scale, sticky)
            .map_or(Self::Zero(negative), Self::Finite)
    }
}

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    #[inline(always)]
    pub fn convert<T: Layout>(self, bits: W, target: Engine<T>, env: &Env) -> Outcome<T> {
        match self.convert_ordinary(bits, target, env) {
            Some(outcome) => outcome,
            None => from_call(self.convert_any(bits, target, env)),
        }
    }

    /// Converts an encoding, if it is ordinary.
    #[inline(always)]
    pub fn convert_ordinary<T: Layout>(
        self,
        bits: W,
        target: Engine<T>,
        env: &Env,
    ) -> Option<Outcome<T>> {
        let (from, to) = (self.format(), target.format());
        let shortens = (L::IS_FIXED && T::IS_FIXED && !target.is_minute())
            && (!from.stores_integer_bit() && !to.stores_integer_bit())
            && (to.precision < from.precision && from.emin <= to.emin && to.emax <= from.emax);
        if !shortens {
            return self.is_ordinary(bits).then(
                #[inline(always)]
                || target.round(self.unpack_normal(bits).resize(), env),
            );
        }
        // With the target's bias, the magnitude is the target's encoding with more bits after it.
        let binades = |count: i32| W::from_u64(count as u64).field_at(from.precision - 1);
        let above_least = self.magnitude(bits).wrapping_sub(binades(to.emin + from.bias()));
        if env.precision.is_some() || !above_least.is_below(binades(to.emax - to.emin)) {
            return self.is_ordinary(bits).then(
                #[inline(always)]
                || {
                    let value = self.unpack_normal(bits).resize();
                    from_call(target.round_at_edge(
                        value.negative,
                        value.exponent,
                        value.significand,
                        env,
                    ))
                },
            );
        }
        let (cut, negative) = (from.precision - to.precision, self.sign_bit(bits));
        let kept = (above_least.wrapping_add(binades(1)) >> cut).resize();
        let rest = (bits << (W::BITS - cut)).top_sticky();
        let Rounded { units, flags } = Rounded::new(negative, kept, rest, env.rounding);
        Some((target.pack(negative, units), flags))
    }

    #[cold]
    #[inline(never)]
    fn convert_any<T: Layout>(self, bits: W, target: Engine<T>, env: &Env) -> Outcome<T> {
        let mut seen = Screening::NEW;
        let (bits, flags) = match self.read(bits, &mut seen, env) {
            _ if !seen.is_clean() => target.nan(self.propagated(&seen, env)),
            Number::Zero(negative) => (target.zero(negative), Flags::NONE),
            Number::Finite(value) => target.round(value.resize(), env),
            Number::Infinite(negative) => target.import_infinity(negative, env),
        };
        (bits, seen.flags(flags, env))
    }

    /// Encodes an infinity from elsewhere, which is invalid in a format that has none.
    #[inline(always)]
    pub fn import_infinity(self, negative: bool, env: &Env) -> Outcome<L> {
        (self.infinity(negative, env), Flags::INVALID.when(!self.format().has_infinity()))
    }
}
