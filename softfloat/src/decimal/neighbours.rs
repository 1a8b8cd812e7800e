//! Scaling, exponents, neighbours and NaN payloads (16:15, 16:16).

use super::Number::Infinite;
use super::convert::bounded;
use super::{Engine, Finite, Layout, Nan, Number, digits, power};
use crate::word::Word;
use crate::{Env, Flags, Rounding};

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Encodes an integer that the format holds, with the exponent 0.
    #[inline]
    pub fn whole(self, integer: i32) -> W {
        let coefficient = W::from_u64(integer.unsigned_abs().into());
        self.pack(Finite { negative: integer < 0, exponent: 0, coefficient })
    }

    #[inline]
    pub fn scale_b(self, bits: W, scale: i64, env: &Env) -> (W, Flags) {
        self.on_numbers([bits], env, |[number]| match number {
            Number::Finite(value) => {
                let exponent = bounded(scale.saturating_add(value.exponent.into()));
                self.deliver_finite(Finite { exponent, ..value }, &env.with_precision(None))
            }
            Infinite(negative) => self.unlimited_infinity(negative, env),
        })
    }

    pub fn log_b(self, bits: W, env: &Env) -> (W, Flags) {
        self.on_numbers([bits], env, |[number]| match number {
            _ if number.is_zero() => (self.unlimited_infinity(true, env).0, Flags::DIVIDE_BY_ZERO),
            Number::Finite(value) => (self.whole(value.leading_exponent()), Flags::NONE),
            Infinite(_) => self.unlimited_infinity(false, env),
        })
    }

    /// Returns the next magnitude above or below one other than zero, with the least exponent.
    fn step(self, value: Finite<W>, outward: bool) -> Finite<W> {
        let (precision, qmin, one) = (self.precision(), self.format().qmin(), W::from_u64(1));
        let room = precision - digits(value.coefficient);
        let Finite { exponent, coefficient, .. } =
            value.padded(room.min((value.exponent - qmin) as u32));
        let (least, greatest) = (power(precision - 1), power::<W>(precision).wrapping_sub(one));
        match outward {
            true if coefficient == greatest => value.with(least, exponent + 1),
            true => value.with(coefficient.wrapping_add(one), exponent),
            false if coefficient == least && exponent > qmin => value.with(greatest, exponent - 1),
            false => value.with(coefficient.wrapping_sub(one), exponent),
        }
    }

    /// Returns the next value above, or with `down`, below.
    pub fn next(self, bits: W, down: bool, env: &Env) -> (W, Flags) {
        let format = self.format();
        self.on_numbers([bits], env, |[number]| {
            let neighbour = match number {
                _ if number.is_zero() => {
                    Finite { negative: down, exponent: format.qmin(), coefficient: W::from_u64(1) }
                }
                Number::Finite(value) => self.step(value, value.negative == down),
                Infinite(negative) if negative == down => {
                    return self.unlimited_infinity(down, env);
                }
                Infinite(_) => return (self.largest_of(!down, self.precision()), Flags::NONE),
            };
            if neighbour.exponent > format.qmax() {
                return self.unlimited_infinity(down, env);
            }
            (self.pack(neighbour), Flags::NONE)
        })
    }

    pub fn payload(self, bits: W) -> W {
        match self.unpack(bits) {
            Ok(_) => self.whole(-1),
            Err(nan) => {
                self.pack(Finite { negative: false, exponent: 0, coefficient: nan.payload })
            }
        }
    }

    /// Returns the positive NaN whose payload is the value of `bits`, or else +0.
    pub fn nan_with_payload(self, bits: W, signaling: bool) -> W {
        if let Ok(Number::Finite(value @ Finite { negative: false, .. })) = self.unpack(bits)
            && (value.is_zero() || value.leading_exponent() + 1 < self.precision() as i32)
            && let (integer, Flags::NONE) = value.rounded_at(0, Rounding::TowardZero)
        {
            let payload = integer.padded(integer.exponent as u32).coefficient;
            return self.pack_nan(Nan { negative: false, signaling, payload });
        }
        self.whole(0)
    }
}
