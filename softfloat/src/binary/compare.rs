//! Comparison, total order (§14.3), and the minimum and maximum families (§14.4).

use core::cmp::Ordering;

use super::{Engine, Layout, Number, Outcome, Screening, from_call};
use crate::engine::is_accepted;
use crate::word::Uint;
use crate::{Class, Env, Flags, Specials, TotalOrder};

/// One operation of the minimum and maximum families.
#[derive(Clone, Copy, Debug)]
pub struct MinMax {
    pub greater: bool,
    /// Magnitudes are compared first.
    pub magnitude: bool,
    /// A number is preferred to a quiet NaN.
    pub skips_quiet: bool,
    /// A number is preferred to a signaling NaN.
    pub skips_signaling: bool,
}

impl MinMax {
    pub const MINIMUM: Self =
        Self { greater: false, magnitude: false, skips_quiet: false, skips_signaling: false };
    pub const MIN_NUM: Self = Self { skips_quiet: true, ..Self::MINIMUM };
    pub const MINIMUM_NUMBER: Self = Self { skips_signaling: true, ..Self::MIN_NUM };

    pub const fn reversed(self) -> Self {
        Self { greater: true, ..self }
    }

    pub const fn by_magnitude(self) -> Self {
        Self { magnitude: true, ..self }
    }
}

#[inline(always)]
fn order<W: Uint>(left: W, right: W) -> Ordering {
    i8::from(right.is_below(left)).cmp(&i8::from(left.is_below(right)))
}

/// Returns a key whose unsigned order is that of the signed magnitudes, with -0 below +0.
#[inline(always)]
fn signed_key<W: Uint>(negative: bool, magnitude: W) -> W {
    magnitude ^ W::from_fn(|_| u64::from(negative).wrapping_neg()) ^ W::bit(W::BITS - 1)
}

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    /// Returns the key of a canonical encoding.
    #[inline(always)]
    fn key(self, bits: W) -> W {
        signed_key(self.sign_bit(bits), self.magnitude(bits))
    }

    /// Returns the canonical encoding of an operand that was read as `number`.
    #[inline(always)]
    fn as_read(self, bits: W, number: Number<W>) -> W {
        match number {
            Number::Zero(negative) => self.zero(negative),
            _ => self.pack(self.sign_bit(bits), self.rank(bits)),
        }
    }

    /// Compares two values. With `signaling`, a quiet NaN is invalid too.
    #[inline(always)]
    pub fn compare(
        self,
        left: W,
        right: W,
        signaling: bool,
        env: &Env,
    ) -> (Option<Ordering>, Flags) {
        match self.keys(left, right, true, env) {
            Some((left, right, flags)) => (Some(order(left, right)), flags),
            None => self.compare_any(left, right, signaling, env),
        }
    }

    /// Tells whether `left` is less, or equal, as far as each of those is accepted.
    #[inline(always)]
    pub fn test(
        self,
        left: W,
        right: W,
        signaling: bool,
        [less, equal]: [bool; 2],
        env: &Env,
    ) -> (bool, Flags) {
        if let Some((left, right, flags)) = self.keys(left, right, less, env) {
            return ((less & left.is_below(right)) | (equal & (left == right)), flags);
        }
        let (ordering, flags) = self.compare_any(left, right, signaling, env);
        (is_accepted(ordering, [less, equal]), flags)
    }

    /// For common operands, returns keys that are equal when they are and, with `ordered`, in the
    /// same order.
    #[inline(always)]
    fn keys(self, left: W, right: W, ordered: bool, env: &Env) -> Option<(W, W, Flags)> {
        if W::LIMBS > 1 || self.format().specials != Specials::Ieee {
            let key = |bits| if ordered { self.key(bits) } else { bits };
            return (self.is_ordinary(left) && self.is_ordinary(right)).then_some((
                key(left),
                key(right),
                Flags::NONE,
            ));
        }
        // In one limb, zeros and subnormals cost less to take along than to branch on.
        let (left_size, right_size, infinity) =
            (self.magnitude(left), self.magnitude(right), self.beyond_finite(false));
        if infinity.is_below(left_size) || infinity.is_below(right_size) || env.denormals_are_zero {
            return None;
        }
        let flags = self.input_flag([left, right], env);
        let key = |bits: W, size: W| size.negate_if(self.sign_bit(bits)) ^ W::bit(W::BITS - 1);
        Some(match ordered {
            true => (key(left, left_size), key(right, right_size), flags),
            false => (left, W::select((left_size | right_size).is_zero(), left, right), flags),
        })
    }

    #[cold]
    #[inline(never)]
    fn compare_any(
        self,
        left: W,
        right: W,
        signaling: bool,
        env: &Env,
    ) -> (Option<Ordering>, Flags) {
        let mut seen = Screening::NEW;
        let mut key = |bits| match self.read(bits, &mut seen, env) {
            Number::Zero(_) => signed_key(false, W::ZERO),
            _ => signed_key(self.sign_bit(bits), self.rank(bits)),
        };
        let ordering = order(key(left), key(right));
        (
            seen.is_clean().then_some(ordering),
            seen.flags(Flags::INVALID.when(signaling && !seen.is_clean()), env),
        )
    }

    /// Orders any two encodings, or with `magnitude`, their absolute values.
    #[inline(always)]
    pub fn total_cmp(self, left: W, right: W, magnitude: bool, twins: TotalOrder) -> Ordering {
        let format = self.format();
        if !format.has_negative_zero() && (left == self.sign(true) || right == self.sign(true)) {
            // The one NaN comes last.
            return (left == self.sign(true)).cmp(&(right == self.sign(true)));
        }
        let key = |bits: W| signed_key(self.sign_bit(bits) & !magnitude, self.magnitude(bits));
        let by_encoding = order(key(left), key(right));
        if !format.stores_integer_bit() {
            return by_encoding;
        }
        let canonical = |bits| match self.classify(bits) {
            Class::Subnormal => self.pack(self.sign_bit(bits), self.rank(bits)),
            _ => bits,
        };
        let by_value = order(key(canonical(left)), key(canonical(right)));
        if twins == TotalOrder::Encoding { by_value.then(by_encoding) } else { by_value }
    }

    /// Chooses between two canonical encodings of numbers.
    #[inline(always)]
    fn choose(self, left: W, right: W, operation: MinMax) -> W {
        let (left_size, right_size) = (self.magnitude(left), self.magnitude(right));
        let left_is_less = if operation.magnitude && left_size != right_size {
            left_size.is_below(right_size)
        } else {
            self.key(left).is_below(self.key(right))
        };
        W::select(left_is_less != operation.greater, left, right)
    }

    #[inline(always)]
    pub fn min_max(self, left: W, right: W, operation: MinMax, env: &Env) -> Outcome<L> {
        if !(self.is_ordinary(left) && self.is_ordinary(right)) {
            return from_call(self.min_max_any(left, right, operation, env));
        }
        (self.choose(left, right, operation), Flags::NONE)
    }

    #[cold]
    #[inline(never)]
    fn min_max_any(self, left: W, right: W, operation: MinMax, env: &Env) -> Outcome<L> {
        let mut seen = Screening::NEW;
        let mut number = |bits| {
            let read = self.as_read(bits, self.read(bits, &mut seen, env));
            (!matches!(self.classify(bits), Class::QuietNan | Class::SignalingNan)).then_some(read)
        };
        let (left, right) = (number(left), number(right));
        let skips_nan =
            if seen.is_invalid() { operation.skips_signaling } else { operation.skips_quiet };
        let bits = match (left, right) {
            _ if seen.has_unsupported() => self.invalid(env).0,
            (Some(left), Some(right)) => self.choose(left, right, operation),
            (Some(number), None) | (None, Some(number)) if skips_nan => number,
            _ => self.nan(self.propagated(&seen, env)).0,
        };
        (bits, seen.flags(Flags::NONE, env))
    }
}
