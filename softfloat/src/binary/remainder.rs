//! The two remainders, with the low bits of the quotient (§14.2).

use super::Number::{Finite, Infinite, Zero};
use super::{Engine, Layout, Number, Unpacked};
use crate::word::{Uint, Word};
use crate::{Env, Flags};

/// Returns `value` × 2^`exponent` modulo `modulus`, in time logarithmic in the exponent.
#[inline(never)]
fn shift_modulo<W: Word>(value: W, exponent: u32, modulus: W) -> W {
    let reduce = |wide: W::Wide| W::divide_wide(wide.top(), wide.resize(), modulus).1;
    // The leading bits of the exponent give a first power that needs no reduction.
    let remaining = (exponent.ilog2() + 1).saturating_sub(W::BITS.ilog2() - 1);
    let mut power = W::bit(exponent >> remaining);
    for place in (0..remaining).rev() {
        power = reduce(power.full_product(power));
        if exponent >> place & 1 == 1 {
            power = reduce(power.resize::<W::Wide>() << 1);
        }
    }
    reduce(value.full_product(power))
}

impl<W: Word> Unpacked<W> {
    /// Returns the exact remainder, and the magnitude of the quotient modulo 2^64. The quotient is
    /// rounded toward zero, or with `nearest`, to the nearest integer with ties to even.
    #[inline(always)]
    fn remainder(self, other: Self, nearest: bool) -> (Number<W>, u64) {
        let Ok(mut distance) = u32::try_from(self.exponent - other.exponent + 1) else {
            return (Finite(self), 0);
        };
        // With the dividend halved, `rest` starts below the divisor, and is in units of its last bit.
        let (divisor, mut rest, mut quotient) = (other.significand, self.significand >> 1, 0_u64);
        if distance > 12 * W::BITS {
            rest = shift_modulo(rest, distance - 64, divisor);
            distance = 64;
        }
        loop {
            let step = distance.min(W::BITS - 1);
            let digits;
            (digits, rest) =
                W::divide_wide(rest >> 1 >> (W::BITS - 1 - step), rest << step, divisor);
            quotient = quotient.unbounded_shl(step) | digits.limb(0);
            distance -= step;
            if distance == 0 {
                break;
            }
        }
        // The lowest bit of `rest` is clear, so adding the parity of the quotient only breaks a tie.
        let beyond = nearest & (divisor >> 1).is_below(rest | W::from_u64(quotient & 1));
        let rest = W::select(beyond, divisor.wrapping_sub(rest), rest);
        let quotient = quotient.wrapping_add(beyond.into());
        if rest.is_zero() {
            return (Zero(self.negative), quotient);
        }
        (
            Finite(Self::normalize(
                self.negative != beyond,
                rest,
                other.exponent + 1 - W::BITS as i32,
            )),
            quotient,
        )
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    pub fn remainder(self, left: W, right: W, nearest: bool, env: &Env) -> ((W, u64), Flags) {
        if !(self.is_ordinary(left) && self.is_ordinary(right)) || env.precision.is_some() {
            return self.remainder_any(left, right, nearest, &env.with_precision(None));
        }
        let (remainder, quotient) =
            self.unpack_normal(left).remainder(self.unpack_normal(right), nearest);
        let (bits, flags) = self.deliver(remainder, env);
        ((bits, quotient), flags)
    }

    #[cold]
    #[inline(never)]
    fn remainder_any(self, left: W, right: W, nearest: bool, env: &Env) -> ((W, u64), Flags) {
        let mut quotient = 0;
        let (bits, flags) = self.on_numbers([left, right], env, |[left, right]| {
            let remainder = match (left, right) {
                (Infinite(_), _) | (_, Zero(_)) => return self.invalid(env),
                (Zero(_), _) | (_, Infinite(_)) => left,
                (Finite(left), Finite(right)) => {
                    let remainder;
                    (remainder, quotient) = left.remainder(right, nearest);
                    remainder
                }
            };
            self.deliver(remainder, env)
        });
        ((bits, quotient), flags)
    }
}
