//! Reading operands of any class: NaNs and subnormals (§13).

use core::hint::cold_path;

use super::{Engine, Finite, Layout, Nan, Number};
use crate::binary::Screening;
use crate::word::Word;
use crate::{Env, Flags};

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Reads operands that are all finite, unless one may have to be read as zero. The flags are
    /// those of reading, for an operation that neither is invalid nor divides by zero.
    #[inline(always)]
    pub fn read_finite<const N: usize>(
        self,
        operands: [W; N],
        env: &Env,
    ) -> Option<([Finite<W>; N], Flags)> {
        let (mut values, mut margins) = ([Finite::zero(false, 0); N], 0);
        for index in 0..N {
            values[index] = self.finite(operands[index], self.format().qmin())?;
            margins |= values[index].exponent - self.format().emin();
        }
        let mut of_reading = Flags::NONE;
        if margins < 0 {
            cold_path();
            if env.denormals_are_zero {
                return None;
            }
            let mut any = false;
            #[expect(clippy::needless_range_loop, reason = "an iterator keeps them in memory")]
            for index in 0..N {
                any |= self.is_subnormal(values[index]);
            }
            of_reading = env.denormal_flag(false).when(any);
        }
        Some((values, of_reading))
    }

    /// Reads the next operand. A NaN is noted, and reads as a zero.
    #[inline(always)]
    pub fn read(self, bits: W, seen: &mut Screening<W>, env: &Env) -> Number<W> {
        match self.unpack(bits) {
            Ok(Number::Finite(value)) if self.is_subnormal(value) => {
                seen.note_subnormal();
                let zero = Finite::zero(value.negative, value.exponent);
                Number::Finite(if env.denormals_are_zero { zero } else { value })
            }
            Ok(number) => number,
            Err(nan) => {
                seen.note_nan(bits, nan.signaling, env, |earlier| self.outranks(bits, earlier));
                Number::Finite(Finite::zero(nan.negative, 0))
            }
        }
    }

    /// Tells whether the rule of the larger significand prefers a NaN to another (13:4).
    #[cold]
    fn outranks(self, bits: W, other: W) -> bool {
        let rank = |bits| {
            let nan = self.unpack(bits).err()?;
            Some((!nan.signaling, nan.payload.resize::<u128>(), !nan.negative))
        };
        rank(bits) > rank(other)
    }

    /// Runs `operation` on operands that are all numbers, and otherwise gives the NaN of `env`.
    #[inline(always)]
    pub fn on_numbers<const N: usize>(
        self,
        operands: [W; N],
        env: &Env,
        operation: impl FnOnce([Number<W>; N]) -> (W, Flags),
    ) -> (W, Flags) {
        let (mut seen, mut numbers) = (Screening::NEW, [Number::Infinite(false); N]);
        for (number, bits) in numbers.iter_mut().zip(operands) {
            *number = self.read(bits, &mut seen, env);
        }
        let (bits, flags) = if seen.is_clean() {
            operation(numbers)
        } else {
            (self.propagate(&seen, env), Flags::NONE)
        };
        (bits, seen.flags(flags, env))
    }

    /// Returns the NaN that results from operands that are not all numbers.
    pub fn propagated(self, seen: &Screening<W>, env: &Env) -> Nan<W> {
        match seen.chosen(env).map(|bits| self.unpack(bits)) {
            Some(Err(nan)) => Nan { signaling: false, ..nan },
            _ => Nan { negative: env.nan.default_negative, signaling: false, payload: W::ZERO },
        }
    }

    /// Encodes the [`propagated`](Self::propagated) NaN.
    pub fn propagate(self, seen: &Screening<W>, env: &Env) -> W {
        self.pack_nan(self.propagated(seen, env))
    }

    /// Returns the outcome of an invalid operation.
    pub fn invalid(self, env: &Env) -> (W, Flags) {
        (self.propagate(&Screening::NEW, env), Flags::INVALID)
    }
}
