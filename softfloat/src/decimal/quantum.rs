//! The operations that read or set the exponent (16:15, 16:17 to 16:20).

use super::Number::Infinite;
use super::{Engine, Finite, Layout, Number};
use crate::binary::from_call;
use crate::word::{Uint, Word};
use crate::{Env, Flags};

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Applies an operation that gives a datum of the format to a finite operand, and keeps an
    /// infinite one.
    #[inline(always)]
    fn on_finite(
        self,
        bits: W,
        env: &Env,
        operation: impl Fn(Finite<W>) -> (Finite<W>, Flags),
    ) -> (W, Flags) {
        let Some(value) = self.ordinary(bits) else {
            return from_call(self.chosen().on_finite_any(bits, env, &operation));
        };
        let (result, flags) = operation(value);
        (self.pack(result), flags)
    }

    #[cold]
    #[inline(never)]
    fn on_finite_any(
        self,
        bits: W,
        env: &Env,
        operation: &dyn Fn(Finite<W>) -> (Finite<W>, Flags),
    ) -> (W, Flags) {
        self.on_numbers([bits], env, |[number]| match number {
            Number::Finite(value) => {
                let (result, flags) = operation(value);
                (self.pack(result), flags)
            }
            Infinite(negative) => self.unlimited_infinity(negative, env),
        })
    }

    #[inline(always)]
    pub fn round_to_integral(self, bits: W, env: &Env) -> (W, Flags) {
        self.on_finite(bits, env, |value| value.rounded_at(0, env.rounding))
    }

    #[inline]
    pub fn quantum(self, bits: W, env: &Env) -> (W, Flags) {
        let magnitude = if self.unpack(bits).is_ok() { self.magnitude(bits) } else { bits };
        self.on_finite(magnitude, env, |value| {
            (value.with(W::from_u64(1), value.exponent), Flags::NONE)
        })
    }

    #[inline]
    pub fn reduce(self, bits: W, env: &Env) -> (W, Flags) {
        self.on_finite(bits, env, |value| match value.is_zero() {
            true => (Finite::zero(value.negative, 0), Flags::NONE),
            false => (value.raised(self.format().qmax()), Flags::NONE),
        })
    }

    #[inline(always)]
    fn quantize_finite(self, value: Finite<W>, exponent: i32, env: &Env) -> (W, Flags) {
        // Rounding takes off at least the digit that a carry may add.
        let (value, flags) = value.rounded_at(exponent, env.rounding);
        let zeros = ((value.exponent - exponent) as u32).min(self.precision());
        let padded = value.resize::<W::Wide>().padded(zeros).coefficient;
        if !self.holds(padded) {
            return from_call(self.chosen().invalid(env));
        }
        (self.pack(value.with(padded.resize(), exponent)), flags)
    }

    #[inline(always)]
    pub fn quantize(self, bits: W, pattern: W, env: &Env) -> (W, Flags) {
        match self.both_ordinary(bits, pattern) {
            Some((value, pattern)) => self.quantize_finite(value, pattern.exponent, env),
            _ => from_call(self.chosen().quantize_any(bits, pattern, env)),
        }
    }

    #[cold]
    #[inline(never)]
    fn quantize_any(self, bits: W, pattern: W, env: &Env) -> (W, Flags) {
        self.on_numbers([bits, pattern], env, |numbers| match numbers {
            [Number::Finite(value), Number::Finite(pattern)] => {
                self.quantize_finite(value, pattern.exponent, env)
            }
            [Infinite(negative), Infinite(_)] => self.unlimited_infinity(negative, env),
            _ => self.invalid(env),
        })
    }

    /// Returns the exponent of a finite encoding.
    #[inline]
    pub fn quantum_exponent(self, bits: W) -> Option<i32> {
        match self.unpack(bits) {
            Ok(Number::Finite(value)) => Some(value.exponent),
            _ => None,
        }
    }

    #[inline]
    pub fn same_quantum(self, left: W, right: W) -> bool {
        let kind = |bits| (self.quantum_exponent(bits), self.unpack(bits).is_ok());
        kind(left) == kind(right)
    }
}
