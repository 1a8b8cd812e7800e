//! Conversion between formats, and from exact values (§14.6).

use super::{Engine, Layout, Number, Outcome, Screening, Unpacked, from_call};
use crate::word::{Uint, Word};
use crate::{Env, Flags};

impl<W: Word> Number<W> {
    /// Returns `limbs` × 2^`scale`, or with `sticky`, a value just beyond that.
    pub fn from_limbs(negative: bool, limbs: &[u64], scale: i64, sticky: bool) -> Self {
        let Some(top) = limbs.iter().rposition(|&limb| limb != 0) else {
            return if sticky {
                Self::Finite(Unpacked::extreme(negative, false))
            } else {
                Self::Zero(negative)
            };
        };
        let (dropped, kept) = limbs[..=top].split_at(top.saturating_sub(W::LIMBS));
        let mut value =
            Unpacked::normalize(negative, W::Extended::from_slice(kept), 0).resize::<W>();
        value.significand =
            value.significand | W::from_bool(sticky || dropped.iter().any(|&limb| limb != 0));
        Self::Finite(value.scaled(scale.saturating_add(64 * dropped.len() as i64)))
    }
}

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    #[inline(always)]
    pub fn convert<T: Layout>(self, bits: W, target: Engine<T>, env: &Env) -> Outcome<T> {
        if !self.is_ordinary(bits) {
            return from_call(self.convert_any(bits, target, env));
        }
        target.round(self.unpack_normal(bits).resize(), env)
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
