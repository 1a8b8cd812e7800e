//! Conversion to and from other formats and integers, and from exact values (16:21 to 16:23).

use super::digits::bit_length;
use super::{Engine, Finite, Layout, Nan, Number, digits, power};
use crate::binary::{self, FAR, Screening, Unpacked};
use crate::datum::Datum;
use crate::text::to_decimal;
use crate::word::{Uint, Widest, Word};
use crate::{Env, Flags, IntegerFormat, ToInt};

/// Limits an exponent to those that can matter to rounding.
#[inline(always)]
pub fn bounded(exponent: i64) -> i32 {
    exponent.clamp((-FAR).into(), FAR.into()) as i32
}

/// Returns the magnitude of an integral value, unless it is too long for an `I`.
#[inline(always)]
fn magnitude<W: Word, I: Uint>(value: Finite<W>) -> Option<I> {
    let (mut limbs, mut zeros) = (value.coefficient.resize::<I>().to_limbs(), value.exponent);
    let mut fits = I::from_limbs(limbs).resize::<W>() == value.coefficient;
    while fits && zeros > 0 && !value.is_zero() {
        let (factor, mut carry) = (power(zeros.min(19) as u32), 0);
        for limb in limbs.as_mut() {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        (fits, zeros) = (carry == 0, zeros - 19);
    }
    fits.then_some(I::from_limbs(limbs))
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// As [`round`](Self::round), compiled once for the callers that are not in a hurry.
    #[inline(never)]
    pub fn round_out_of_line(self, value: Finite<W::Wide>, env: &Env) -> (W, Flags) {
        self.round(value, env)
    }

    /// Rounds `limbs` × 10^`exponent`, or with `sticky`, a value just beyond that.
    pub fn round_exact(
        self,
        negative: bool,
        mut limbs: &mut [u64],
        mut exponent: i64,
        mut sticky: bool,
        env: &Env,
    ) -> (W, Flags) {
        let coefficient = loop {
            let length = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1);
            limbs = &mut limbs[..length];
            let coefficient = W::Wide::from_slice(limbs);
            if length <= W::Wide::LIMBS && coefficient.is_below(power(self.longest())) {
                break coefficient;
            }
            // This leaves at least four digits beyond the precision.
            let (divisor, mut rest) = (power(16), 0);
            for limb in limbs.iter_mut().rev() {
                let quotient = crate::host::divide(u128::from_limbs([*limb, rest]), divisor);
                (*limb, rest) = (quotient, limb.wrapping_sub(quotient.wrapping_mul(divisor)));
            }
            (exponent, sticky) = (exponent.saturating_add(16), sticky || rest != 0);
        };
        let mut value = Finite { negative, exponent: bounded(exponent), coefficient };
        if sticky {
            value = match value.is_zero() {
                true => Finite::zero(negative, -FAR),
                false => value.padded((self.precision() + 2).saturating_sub(digits(coefficient))),
            };
            value.coefficient = value.coefficient | Uint::from_u64(1);
        }
        self.chosen().round_out_of_line(value, env)
    }

    /// Converts from the low bits of an `I`.
    #[inline(always)]
    pub fn convert_integer<I: Uint>(
        self,
        bits: I,
        integer: IntegerFormat,
        env: &Env,
    ) -> (W, Flags) {
        let ((negative, coefficient), env) = (integer.split(bits), &env.with_precision(None));
        if I::LIMBS > W::LIMBS {
            return self.chosen().round_exact(
                negative,
                coefficient.to_limbs().as_mut(),
                0,
                false,
                env,
            );
        }
        self.round(Finite { negative, exponent: 0, coefficient }.resize(), env)
    }

    /// Converts to two's complement in the low bits of an `I`.
    #[inline(always)]
    pub fn to_int<I: Uint>(self, bits: W, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        let mut seen = Screening::NEW;
        let (number, out_of_range) =
            (self.read(bits, &mut seen, env), ToInt::OutOfRange { negative: self.sign_bit(bits) });
        let (outcome, flags) = match number {
            _ if !seen.is_clean() => (ToInt::Nan, Flags::INVALID),
            Number::Finite(value) => {
                let (whole, flags) = value.rounded_at(0, env.rounding);
                magnitude::<W, I>(whole)
                    .filter(|&size| !integer.limit::<I>(value.negative).is_below(size))
                    .map_or((out_of_range, Flags::INVALID), |size| {
                        (ToInt::Value(size.negate_if(value.negative)), flags)
                    })
            }
            Number::Infinite(_) => (out_of_range, Flags::INVALID),
        };
        (outcome, seen.flags(flags, env))
    }

    /// Rounds a binary value, and prefers the exponent 0.
    #[inline]
    pub fn round_binary<U: Uint>(self, value: Unpacked<U>, env: &Env) -> (W, Flags) {
        let Unpacked { negative, exponent, significand } = value;
        let length = (significand & significand.negate_if(true)).leading_zeros() + 1;
        let scale = exponent + 1 - length as i32;
        // The value is an odd number times 2^scale, or times 5^-scale × 10^scale. A value that the
        // format holds has so few bits in the one form or the other. log2(5) is below 7/3.
        let (fives, twos) = ((-scale).max(0) as u32, scale.max(0) as u32);
        let decimal = if length + twos + (7 * fives.min(W::BITS)).div_ceil(3) <= W::BITS {
            let factor = (power::<W::Wide>(fives) >> fives).resize::<W>() << twos;
            let coefficient = (significand.top::<W>() >> (W::BITS - length)).multiply(factor);
            Finite { negative, exponent: scale.min(0), coefficient }
        } else if exponent.abs() > 4 * -self.format().qmin() {
            Finite { negative, exponent: FAR * exponent.signum(), coefficient: W::from_u64(1) }
        } else {
            to_decimal::<W, U>(value, self.precision() + 2)
        };
        self.round(decimal.resize(), env)
    }

    /// Reads the operand of a conversion, hands it to `deliver`, and adds the flags of reading.
    #[inline]
    pub fn export<R>(
        self,
        bits: W,
        env: &Env,
        deliver: impl FnOnce(&Datum) -> (R, Flags),
    ) -> (R, Flags) {
        let mut seen = Screening::NEW;
        let (result, flags) = deliver(&match self.read(bits, &mut seen, env) {
            _ if !seen.is_clean() => {
                let Nan { negative, payload, .. } = self.propagated(&seen, env);
                let length = self.format().trailing_bits();
                Datum::DecimalNan { negative, payload: payload.resize(), length }
            }
            Number::Finite(value) => Datum::Decimal(value.resize()),
            Number::Infinite(negative) => Datum::Binary(binary::Number::Infinite(negative)),
        });
        (result, seen.flags(flags, env))
    }

    #[inline]
    pub fn import(self, datum: &Datum, env: &Env) -> (W, Flags) {
        match *datum {
            Datum::Decimal(value) if bit_length(value.coefficient) <= 3 * self.longest() => {
                self.round(value.resize(), env)
            }
            _ => self.chosen().import_any(datum, env),
        }
    }

    #[inline(never)]
    fn import_any(self, datum: &Datum, env: &Env) -> (W, Flags) {
        let payloads = power::<u128>(self.precision() - 1);
        let (negative, payload) = match *datum {
            Datum::Decimal(Finite { negative, exponent, coefficient }) => {
                let limbs = &mut coefficient.to_limbs();
                return self.round_exact(negative, limbs, exponent.into(), false, env);
            }
            Datum::Binary(binary::Number::Finite(value)) => return self.round_binary(value, env),
            Datum::Binary(binary::Number::Zero(negative)) => {
                return (self.pack(Finite::zero(negative, 0)), Flags::NONE);
            }
            Datum::Binary(binary::Number::Infinite(negative)) => {
                return (self.infinity(negative, env), Flags::NONE);
            }
            Datum::DecimalNan { negative, payload, .. } => (negative, payload % payloads),
            Datum::Nan(binary::Nan::<Widest> { negative, fraction }) => {
                let leading = fraction.top::<u128>() << 1 >> (128 - self.format().trailing_bits());
                (negative, if leading < payloads { leading } else { 0 })
            }
        };
        (self.pack_nan(Nan { negative, signaling: false, payload: payload.resize() }), Flags::NONE)
    }
}
