//! Rounding to an integral value (§14.5), and conversion to and from integers (§14.6).

use core::hint::select_unpredictable;

use super::round::Rounded;
use super::{Engine, Layout, Number, Outcome, Screening, Unpacked, from_call};
use crate::word::{Uint, mask};
use crate::{Env, Flags, IntegerFormat, ToInt};

impl<W: Uint> Unpacked<W> {
    /// Converts to two's complement in the low bits of an `I`.
    #[inline(always)]
    pub fn to_int<I: Uint>(self, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        let (negative, places) = (self.negative, self.exponent + 1);
        let out_of_range = (ToInt::OutOfRange { negative }, Flags::INVALID);
        if places > integer.width as i32 {
            return out_of_range;
        }
        let (magnitude, flags) = if places < W::BITS as i32 {
            let Rounded { units, flags } = self.round_to_any(places, env.rounding);
            if W::BITS > I::BITS && units.has_bit(I::BITS) {
                return out_of_range;
            }
            (units.resize(), flags)
        } else {
            (self.significand.resize::<I>() << (places as u32 - W::BITS), Flags::NONE)
        };
        if integer.limit::<I>(negative).is_below(magnitude) {
            return out_of_range;
        }
        (ToInt::Value(magnitude.negate_if(negative)), flags)
    }
}

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    #[inline(always)]
    pub fn round_to_integral(self, bits: W, env: &Env) -> Outcome<L> {
        let (format, last) = (self.format(), self.precision() - 1);
        // Where the whole top binade is integral, no result can overflow.
        let is_wide = format.emax >= format.precision as i32 && format.emin < -1;
        // In one limb, zeros and subnormals cost less to take along than to branch on.
        let is_common = match W::LIMBS {
            1 => self.is_plain(bits) && !self.is_flushed(bits, env),
            _ => self.is_ordinary(bits),
        };
        if !(is_wide && is_common) {
            return from_call(self.round_to_integral_any(bits, env));
        }
        // A subnormal rounds as any other value below 1/2 does, so it may have an integer bit.
        let Unpacked { negative, exponent, .. } = self.unpack_normal(bits);
        let integer_bit = W::from_bool(W::LIMBS > 1 || !self.magnitude(bits).is_zero());
        let places = select_unpredictable(exponent < -2, -2, exponent);
        let cut = select_unpredictable(places < last as i32, last as i32 - places, 0) as u32;
        let from_unit = (self.fraction(bits) | integer_bit.field_at(last)) << (W::BITS - 1 - cut);
        let rest = (from_unit << 1).top_sticky::<u64>();
        let up = env.rounding.rounds_up(negative, from_unit.has_bit(W::BITS - 1), rest);

        // Adding a unit may carry into the exponent field. Below 1, only the sign is kept.
        let (unit, one) = (W::bit(cut), self.pack_normal(false, 0, W::bit(last)));
        let kept = W::select(exponent < 0, self.sign(true), unit.negate_if(true));
        let unit = W::select(exponent < 0, one, unit);
        let gain = mask(up);
        let stored_bit = W::from_bool(format.stores_integer_bit()).field_at(last);
        let rounded = (bits & kept).wrapping_add(unit & W::from_fn(|_| gain)) | stored_bit & kept;
        let input_flag = if W::LIMBS == 1 { self.input_flag([bits], env) } else { Flags::NONE };
        let is_zero = !format.has_negative_zero() && self.magnitude(rounded).is_zero();
        (W::select(is_zero, W::ZERO, rounded), Flags::rounded(rest != 0, up) | input_flag)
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
        let value = self.unpack_normal(bits);
        if W::LIMBS > 1 && L::IS_FIXED && integer.width < 62 {
            return value.resize::<u64>().to_int(integer, env);
        }
        value.to_int(integer, env)
    }

    #[cold]
    #[inline(never)]
    fn to_int_any<I: Uint>(self, bits: W, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        let mut seen = Screening::NEW;
        let (outcome, flags) = match self.read(bits, &mut seen, env) {
            _ if !seen.is_clean() => (ToInt::Nan, Flags::INVALID),
            Number::Zero(_) => (ToInt::Value(I::ZERO), Flags::NONE),
            Number::Finite(value) => value.to_int(integer, env),
            Number::Infinite(negative) => (ToInt::OutOfRange { negative }, Flags::INVALID),
        };
        (outcome, seen.flags(flags, env))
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
