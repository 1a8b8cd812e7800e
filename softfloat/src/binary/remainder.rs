//! The two remainders, with the low bits of the quotient (§14.2).

use core::hint::select_unpredictable;

use super::Number::{Finite, Infinite, Zero};
use super::{Engine, Layout, Number, Unpacked, from_call};
use crate::word::{Divisor, LONGEST_STEP, Uint, Word};
use crate::{Env, Flags};

/// Returns the quotient modulo 2^64 and the remainder of `value` × 2^`distance`, for a `value`
/// below the divisor.
#[inline(always)]
fn long_division<W: Word>(mut value: W, mut distance: u32, divisor: W) -> (u64, W) {
    let (mut quotient, divisor) = (0, Divisor::new(divisor));
    loop {
        let (step, digit);
        step = distance.min(LONGEST_STEP);
        (digit, value) = divisor.divide(value, step);
        (quotient, distance) = (quotient << step | digit, distance - step);
        if distance == 0 {
            return (quotient, value);
        }
    }
}

/// Returns `value` × 2^`exponent` modulo `modulus`, in time logarithmic in the exponent.
#[inline(never)]
fn shift_modulo<W: Word>(value: W, exponent: u32, modulus: W) -> W {
    let product = |left: W, right: W| {
        let (wide, modulus_extended) = (left.full_product(right), modulus.resize());
        let high = long_division(wide.top(), W::BITS, modulus).1.resize::<W::Extended>();
        // The low half is less than twice the modulus.
        let reduce = |sum: W::Extended| {
            Uint::select(sum.is_below(modulus_extended), sum, sum.wrapping_sub(modulus_extended))
        };
        reduce(reduce(high.wrapping_add(wide.resize::<W>().resize()))).resize::<W>()
    };
    // The leading bits of the exponent give a first power that needs no reduction.
    let remaining = exponent.bit_width().saturating_sub(W::BITS.ilog2() - 1);
    let mut power = W::bit(exponent >> remaining);
    for place in (0..remaining).rev() {
        power = long_division(product(power, power), exponent >> place & 1, modulus).1;
    }
    product(value, power)
}

impl<W: Word> Unpacked<W> {
    /// Returns the exact remainder, and the magnitude of the quotient modulo 2^64. The quotient is
    /// rounded toward zero, or with `nearest`, to the nearest integer with ties to even.
    #[inline(always)]
    fn remainder(self, other: Self, nearest: bool) -> (Number<W>, u64) {
        // With the dividend halved, `rest` starts below the divisor, and is in units of its last
        // bit. A dividend below half the divisor keeps its own units, and is its own remainder.
        let (gap, divisor, mut rest) =
            (self.exponent - other.exponent + 1, other.significand, self.significand >> 1);
        let mut distance = select_unpredictable(gap < 0, 0, gap as u32);
        let scale = self.exponent + 2 - (distance + W::BITS) as i32;
        if distance > 12 * W::BITS {
            (rest, distance) = (shift_modulo(rest, distance - 64, divisor), 64);
        }
        let (quotient, rest) = long_division(rest, distance, divisor);
        // The lowest bit of `rest` is clear, so adding the parity of the quotient only breaks a
        // tie.
        let beyond =
            nearest & (gap >= 0) & (divisor >> 1).is_below(rest | W::from_u64(quotient & 1));
        let rest = W::select(beyond, divisor.wrapping_sub(rest), rest);
        let quotient = quotient.wrapping_add(beyond.into());
        if rest.is_zero() {
            return (Zero(self.negative), quotient);
        }
        (Finite(Self::normalize(self.negative != beyond, rest, scale)), quotient)
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    pub fn remainder(self, left: W, right: W, nearest: bool, env: &Env) -> ((W, u64), Flags) {
        if !(self.is_ordinary(left) && self.is_ordinary(right)) {
            return self.remainder_any(left, right, nearest, env);
        }
        let (remainder, quotient) =
            self.unpack_normal(left).remainder(self.unpack_normal(right), nearest);
        let (bits, flags) = match remainder {
            // A remainder is exact, so only a tiny one has anything to do with rounding.
            Finite(Unpacked { negative, exponent, significand })
                if exponent >= self.format().emin =>
            {
                (
                    self.pack_normal(
                        negative,
                        exponent,
                        significand >> (W::BITS - self.precision()),
                    ),
                    Flags::NONE,
                )
            }
            Zero(negative) => (self.zero(negative), Flags::NONE),
            _ => from_call(self.deliver_unlimited(remainder, env)),
        };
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
            self.deliver_unlimited(remainder, env)
        });
        ((bits, quotient), flags)
    }
}
