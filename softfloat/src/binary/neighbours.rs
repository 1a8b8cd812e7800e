//! Scaling, exponents, neighbours and NaN payloads (§14.7).

use super::Number::{Finite, Infinite, Zero};
use super::{Engine, Layout, Number, Outcome, Unpacked};
use crate::word::Uint;
use crate::{Class, Env, Flags, IntegerFormat, Rounding};

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    #[inline]
    pub fn scale_b(self, bits: W, scale: i64, env: &Env) -> Outcome<L> {
        self.on_numbers([bits], env, |[number]| match number {
            Finite(value) => self.round_unlimited(value.scaled(scale), env),
            _ => self.deliver_unlimited(number, env),
        })
    }

    pub fn log_b(self, bits: W, env: &Env) -> Outcome<L> {
        self.on_numbers([bits], env, |[number]| match number {
            Zero(_) => (self.deliver_unlimited(Infinite(true), env).0, Flags::DIVIDE_BY_ZERO),
            Finite(value) => self.convert_integer(
                value.exponent as u64,
                IntegerFormat { width: 32, signed: true },
                env,
            ),
            Infinite(_) => self.deliver_unlimited(Infinite(false), env),
        })
    }

    /// Returns the next value above, or with `down`, below.
    pub fn next(self, bits: W, down: bool, env: &Env) -> Outcome<L> {
        let (one, largest) = (W::from_u64(1), self.largest_rank(self.precision()));
        self.on_numbers([bits], env, |[number]| {
            let (negative, rank) = match number {
                Zero(_) => (down, one),
                _ if number.is_negative() == down => (down, self.rank(bits).wrapping_add(one)),
                _ => (!down, self.rank(bits).wrapping_sub(one)),
            };
            match rank {
                _ if rank.is_zero() => (self.zero(negative), Flags::NONE),
                _ if largest.is_below(rank) => self.deliver_unlimited(Infinite(negative), env),
                _ => (self.pack(negative, rank), Flags::NONE),
            }
        })
    }

    pub fn payload(self, bits: W) -> W {
        let number = match self.classify(bits) {
            Class::QuietNan | Class::SignalingNan => {
                Number::from_integer(false, self.payload_bits(bits))
            }
            _ => Number::from_integer(true, W::from_u64(1)),
        };
        self.deliver_unlimited(number, &Env::IEEE).0
    }

    /// Returns the positive NaN whose payload is the value of `bits`, or else +0.
    pub fn nan_with_payload(self, bits: W, signaling: bool) -> W {
        let room = if self.format().has_infinity() { self.precision() - 2 } else { 0 };
        let payload = match self.classify(bits) {
            _ if self.sign_bit(bits) || !self.format().has_nan() => return W::ZERO,
            Class::Zero if !signaling => W::ZERO,
            Class::Normal if self.unpack(bits).exponent < room as i32 => {
                let value: Unpacked<W> = self.unpack(bits);
                match value.round_to_any(value.exponent + 1, Rounding::TowardZero) {
                    whole if whole.flags.is_empty() => whole.units,
                    _ => return W::ZERO,
                }
            }
            _ => return W::ZERO,
        };
        self.beyond_finite(false)
            | payload
            | W::from_bool(!signaling && self.format().has_infinity()).field_at(room)
    }
}
