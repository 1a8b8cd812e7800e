//! Division, the square root and the remainders (§14.1, §14.2, 16:12).
//!
//! Each pads its operands to the precision, and takes the zeros off an exact result again.

use super::Number::Infinite;
use super::round::Cut;
use super::{Engine, Finite, Layout, Number, digits, power};
use crate::binary::{Unpacked, from_call};
use crate::rounding::HALF;
use crate::word::{Limbs, Uint, Word};
use crate::{Env, Flags};

/// Returns the quotient and the remainder of `value` × 10^`count`, where the quotient is below
/// 10^18 and the divisor has as many digits as the format.
#[inline(always)]
fn long_step<W: Word>(value: W, count: u32, divisor: W) -> (u64, W) {
    let dividend: Limbs<3> = value.multiply(power::<u64>(count));
    // Of a divisor of 34 digits this leaves from 61 to 64 bits, so the quotient is at most 1 over.
    let shift = if W::LIMBS == 1 { 0 } else { 49 };
    let quotient = crate::host::divide((dividend >> shift).resize(), divisor.window(shift));
    let rest = dividend.resize::<W>().wrapping_sub(divisor.multiply(quotient));
    let over = W::LIMBS > 1 && rest.has_bit(W::BITS - 1);
    (quotient - u64::from(over), W::select(over, rest.wrapping_add(divisor), rest))
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Divides values other than zero.
    #[inline(always)]
    fn div_finite(self, left: Finite<W>, right: Finite<W>, env: &Env) -> (W, Flags) {
        let (precision, preferred) = (self.precision(), left.exponent - right.exponent);
        let (left, right) = (left.normalized(precision), right.normalized(precision));
        // One more zero puts the quotient in [1, 10).
        let (divisor, smaller) = (right.coefficient, left.coefficient.is_below(right.coefficient));
        let first = precision.min(16) - 1 + u32::from(smaller);
        let (leading, mut remainder) = long_step(left.coefficient, first, divisor);
        let exponent = left.exponent - right.exponent - first as i32;
        let leading = left.with(leading, exponent).negate_if(right.negative);
        let mut quotient = leading.resize::<W>();
        // An exact quotient of up to 16 digits loses its zeros in one limb.
        if remainder.is_zero() && (W::LIMBS == 1 || exponent <= preferred) {
            return self.deliver_finite(leading.raised(preferred).resize(), env);
        } else if W::LIMBS > 1 {
            let trailing;
            (trailing, remainder) = long_step(remainder, 18, divisor);
            let coefficient = leading.coefficient.full_product(power(18)) + u128::from(trailing);
            quotient = leading.with(coefficient.resize(), exponent - 18);
            if remainder.is_zero() {
                return self.deliver_finite(quotient.raised(preferred), env);
            }
        }
        self.finish(Cut::new(quotient, remainder << 1, divisor), env)
    }

    #[inline(always)]
    pub fn div(self, left: W, right: W, env: &Env) -> (W, Flags) {
        match self.read_finite([left, right], env) {
            Some(([left, right], of_reading)) if !left.is_zero() && !right.is_zero() => {
                let (bits, flags) = self.div_finite(left, right, env);
                (bits, flags | of_reading)
            }
            _ => from_call(self.div_any(left, right, env)),
        }
    }

    #[cold]
    #[inline(never)]
    fn div_any(self, left: W, right: W, env: &Env) -> (W, Flags) {
        self.on_numbers([left, right], env, |[left, right]| {
            let negative = left.is_negative() != right.is_negative();
            let zero = |exponent| self.deliver_finite(Finite::zero(negative, exponent), env);
            match (left, right) {
                (Infinite(_), Infinite(_)) => self.invalid(env),
                (Infinite(_), _) => (self.infinity(negative, env), Flags::NONE),
                (_, Infinite(_)) => zero(self.format().qmin()),
                (Number::Finite(left), Number::Finite(right)) => {
                    match (left.is_zero(), right.is_zero()) {
                        (true, true) => self.invalid(env),
                        (true, false) => zero(left.exponent - right.exponent),
                        (false, true) => (self.infinity(negative, env), Flags::DIVIDE_BY_ZERO),
                        (false, false) => self.div_finite(left, right, env),
                    }
                }
            }
        })
    }

    /// Takes the root of a positive value.
    #[inline(always)]
    fn sqrt_finite(self, value: Finite<W>, env: &Env) -> (W, Flags) {
        // With an even exponent, p digits of the root are those of the coefficient, shifted.
        let odd = value.exponent & 1 == 1;
        let even = W::select(odd, value.coefficient.multiply(10_u64), value.coefficient);
        let zeros = self.precision() - digits(even).div_ceil(2);
        let (factor, exponent) = (power::<W>(zeros), (value.exponent >> 1) - zeros as i32);

        // The binary root gives them to within 1/3, so the nearest integer is their floor or 1 more.
        let (binary, length) =
            (Unpacked::normalize(false, even, 0), self.format().trailing_bits() + 6);
        let places = (length - 2 - (binary.exponent >> 1) as u32) % W::BITS;
        let halves = (binary.rough_sqrt(length).full_product(factor) >> places).resize::<W>();
        let one = W::from_u64(1);
        let nearest = halves.wrapping_add(one) >> 1;
        let radicand: W = even.multiply(factor.multiply::<W, W>(factor));
        let excess = radicand.wrapping_sub(nearest.multiply(nearest));
        if excess.is_zero() {
            return self
                .deliver_finite(value.with(nearest, exponent).raised(value.exponent >> 1), env);
        }
        let over = excess.has_bit(W::BITS - 1);
        let root = nearest.wrapping_sub(W::from_bool(over));
        let remainder = W::select(over, excess.wrapping_add(root << 1 | one), excess);
        // The square of the midpoint is root² + root + 1/4, which is no integer.
        let rest = u64::from(root.is_below(remainder)) * HALF + 1;
        self.finish(Cut { kept: value.with(root, exponent), rest }, env)
    }

    #[inline(always)]
    pub fn sqrt(self, bits: W, env: &Env) -> (W, Flags) {
        match self.read_finite([bits], env) {
            Some(([value], of_reading)) if !value.negative && !value.is_zero() => {
                let (bits, flags) = self.sqrt_finite(value, env);
                (bits, flags | of_reading)
            }
            _ => from_call(self.sqrt_any(bits, env)),
        }
    }

    #[cold]
    #[inline(never)]
    fn sqrt_any(self, bits: W, env: &Env) -> (W, Flags) {
        self.on_numbers([bits], env, |[number]| match number {
            Number::Finite(zero) if zero.is_zero() => {
                self.deliver_finite(Finite::zero(zero.negative, zero.exponent >> 1), env)
            }
            _ if number.is_negative() => self.invalid(env),
            Number::Finite(value) => self.sqrt_finite(value, env),
            Infinite(_) => (self.infinity(false, env), Flags::NONE),
        })
    }

    /// Returns the exact remainder of values other than zero, and the magnitude of the quotient
    /// modulo 2^64. The quotient is rounded toward zero, or with `nearest`, with ties to even.
    #[inline(always)]
    fn remainder_finite(
        self,
        left: Finite<W>,
        right: Finite<W>,
        nearest: bool,
    ) -> (Finite<W>, u64) {
        let preferred = left.exponent.min(right.exponent);
        let (dividend, mut divisor) =
            (left.normalized(self.precision()), right.normalized(self.precision()));
        let (mut rest, mut quotient) = (dividend.coefficient, 0_u64);
        match dividend.exponent - divisor.exponent {
            ..-1 => return (left.padded((left.exponent - preferred) as u32), 0),
            -1 => divisor = divisor.padded(1),
            mut gap => loop {
                let (count, digits);
                count = gap.min(16);
                (digits, rest) = long_step(rest, count as u32, divisor.coefficient);
                quotient = quotient.wrapping_mul(power(count as u32)).wrapping_add(digits);
                gap -= count;
                if gap == 0 {
                    break;
                }
            },
        }
        // Adding the parity of the quotient to an even number only breaks a tie.
        let beyond = nearest && divisor.coefficient.is_below(rest << 1 | W::from_u64(quotient & 1));
        let rest = W::select(beyond, divisor.coefficient.wrapping_sub(rest), rest);
        let remainder = match rest.is_zero() {
            true => Finite::zero(left.negative, preferred),
            false => left.with(rest, divisor.exponent).negate_if(beyond).raised(preferred),
        };
        (remainder, quotient.wrapping_add(beyond.into()))
    }

    #[inline]
    pub fn remainder_quotient(
        self,
        left: W,
        right: W,
        nearest: bool,
        env: &Env,
    ) -> ((W, u64), Flags) {
        match self.both_ordinary(left, right) {
            Some((left, right)) if !left.is_zero() && !right.is_zero() => {
                // Its exponent is that of an operand, so the remainder is not tiny.
                let (remainder, quotient) = self.remainder_finite(left, right, nearest);
                ((self.pack(remainder), quotient), Flags::NONE)
            }
            _ => self.chosen().remainder_any(left, right, nearest, env),
        }
    }

    #[cold]
    #[inline(never)]
    fn remainder_any(self, left: W, right: W, nearest: bool, env: &Env) -> ((W, u64), Flags) {
        let mut quotient = 0;
        let (bits, flags) = self.on_numbers([left, right], env, |numbers| {
            let remainder = match numbers {
                [Infinite(_), _] => return self.invalid(env),
                [_, divisor] if divisor.is_zero() => return self.invalid(env),
                [Number::Finite(left), Infinite(_)] => left,
                [Number::Finite(left), Number::Finite(right)] if left.is_zero() => {
                    Finite::zero(left.negative, left.exponent.min(right.exponent))
                }
                [Number::Finite(left), Number::Finite(right)] => {
                    let remainder;
                    (remainder, quotient) = self.remainder_finite(left, right, nearest);
                    remainder
                }
            };
            self.deliver_finite(remainder, &env.with_precision(None))
        });
        ((bits, quotient), flags)
    }
}
