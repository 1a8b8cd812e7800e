//! Rounding to an integral value (§14.5), and conversion to and from integers (§14.6).

use super::round::Rounded;
use super::{Engine, Layout, Number, Outcome, Screening, Unpacked, from_call};
use crate::word::Uint;
use crate::{Env, Flags, IntegerFormat, ToInt};

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    #[inline(always)]
    pub fn round_to_integral(self, bits: W, env: &Env) -> Outcome<L> {
        let (format, value) = (self.format(), self.unpack_normal(bits));
        // Where the whole top binade is integral, no result can overflow.
        if !self.is_ordinary(bits) || format.emax < format.precision as i32 {
            return from_call(self.round_to_integral_any(bits, env));
        }
        // The bits of `mask` are cut off, and a carry out of them may reach the exponent field.
        let (last, small) = (format.precision - 1, value.exponent < 0);
        let places = (value.exponent as u32).min(last);
        let (mask, from_unit) = (W::ones(last) >> places, value.significand << places);
        // Below 1 the unit is 1, whose half is the leading bit or lies above it.
        let below_one = u64::select(value.exponent == -1, value.significand.top_sticky(), 1);
        let rest = u64::select(small, below_one, (from_unit << 1).top_sticky());
        let up =
            env.rounding.rounds_up(value.negative, from_unit.has_bit(W::BITS - 1) & !small, rest);
        let integer_bit = W::from_bool(format.stores_integer_bit()).field_at(last);
        let large = (bits | mask).wrapping_add(W::from_bool(up)) & !mask | integer_bit;
        let zero_or_one = W::select(
            up,
            self.pack_normal(value.negative, 0, W::bit(last)),
            self.zero(value.negative),
        );
        (W::select(small, zero_or_one, large), Flags::rounded(rest != 0, up))
    }

    #[cold]
    #[inline(never)]
    fn round_to_integral_any(self, bits: W, env: &Env) -> Outcome<L> {
        self.on_numbers([bits], env, |[number]| match number {
            Number::Finite(value) if value.exponent < self.precision() as i32 => {
                let Rounded { units, flags } = value.round_to_any(value.exponent + 1, env.rounding);
                if units.is_zero() {
                    return (self.zero(value.negative), flags);
                }
                let (bits, range) = self.deliver_unlimited(
                    Number::Finite(Unpacked::normalize(value.negative, units, 0)),
                    env,
                );
                (bits, if range.contains(Flags::OVERFLOW) { range } else { flags })
            }
            _ => self.deliver_unlimited(number, env),
        })
    }

    /// Converts to two's complement in the low bits of an `I`.
    #[inline(always)]
    pub fn to_int<I: Uint>(self, bits: W, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        if !self.is_ordinary(bits) {
            return self.to_int_any(bits, integer, env);
        }
        Self::finite_to_int(self.unpack_normal(bits), integer, env)
    }

    #[cold]
    #[inline(never)]
    fn to_int_any<I: Uint>(self, bits: W, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        let mut seen = Screening::NEW;
        let (outcome, flags) = match self.read(bits, &mut seen, env) {
            _ if !seen.is_clean() => (ToInt::Nan, Flags::INVALID),
            Number::Zero(_) => (ToInt::Value(I::ZERO), Flags::NONE),
            Number::Finite(value) => Self::finite_to_int(value, integer, env),
            Number::Infinite(negative) => (ToInt::OutOfRange { negative }, Flags::INVALID),
        };
        (outcome, seen.flags(flags, env))
    }

    #[inline(always)]
    pub fn finite_to_int<I: Uint>(
        value: Unpacked<W>,
        integer: IntegerFormat,
        env: &Env,
    ) -> (ToInt<I>, Flags) {
        let (negative, places) = (value.negative, value.exponent + 1);
        let out_of_range = (ToInt::OutOfRange { negative }, Flags::INVALID);
        if places > integer.width as i32 {
            return out_of_range;
        }
        let (magnitude, flags) = if places < W::BITS as i32 {
            let Rounded { units, flags } = value.round_to_any(places, env.rounding);
            if W::BITS > I::BITS && units.has_bit(I::BITS) {
                return out_of_range;
            }
            (units.resize(), flags)
        } else {
            (value.significand.resize::<I>() << (places as u32 - W::BITS), Flags::NONE)
        };
        if integer.limit::<I>(negative).is_below(magnitude) {
            return out_of_range;
        }
        (ToInt::Value(magnitude.negate_if(negative)), flags)
    }

    /// Converts from the low bits of an `I`.
    #[inline(always)]
    pub fn convert_integer<I: Uint>(
        self,
        bits: I,
        integer: IntegerFormat,
        env: &Env,
    ) -> Outcome<L> {
        let (negative, magnitude) = integer.split(bits);
        let format = self.format();
        if integer.width <= format.precision.min(64) && (integer.width as i32) < format.emax {
            // Every value of the type is exact and normal.
            let value = Unpacked::normalize(
                negative,
                magnitude.limb(0) | u64::from(magnitude.is_zero()),
                0,
            )
            .resize::<W>();
            let bits = self.pack_normal(
                negative,
                value.exponent,
                value.significand >> (W::BITS - format.precision),
            );
            return (W::select(magnitude.is_zero(), W::ZERO, bits), Flags::NONE);
        }
        if magnitude.is_zero() {
            return (W::ZERO, Flags::NONE);
        }
        self.round_unlimited(Unpacked::normalize(negative, magnitude, 0).resize(), env)
    }
}
