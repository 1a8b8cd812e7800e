//! The fields of an encoding in BID and DPD, its class, and special values (16:2 to 16:5).

use core::hint::select_unpredictable;

use super::{Engine, Finite, Layout, Number, declets, power};
use crate::word::{Limbs, Uint, Word};
use crate::{Class, Decoded};

/// The six bits after the sign. The last is ignored in an infinity.
const INFINITY: u64 = 0b11_1100;
const QUIET: u64 = 0b11_1110;
const SIGNALING: u64 = 0b11_1111;

/// A NaN apart from any encoding.
#[derive(Clone, Copy)]
pub struct Nan<W> {
    pub negative: bool,
    pub signaling: bool,
    pub payload: W,
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    pub fn sign_bit(self, bits: W) -> bool {
        bits.has_bit(self.format().width - 1)
    }

    /// Returns the encoding with nothing but this sign bit.
    #[inline(always)]
    pub fn sign(self, negative: bool) -> W {
        W::from_bool(negative) << (self.format().width - 1)
    }

    #[inline(always)]
    pub fn magnitude(self, bits: W) -> W {
        bits & W::ones(self.format().width - 1)
    }

    /// Returns the biased exponent and the coefficient, which in BID may have too many digits. An
    /// infinity and a NaN have an exponent beyond the greatest. With `hasty`, so has an encoding of
    /// decimal128 in the long form of BID, which is never canonical.
    #[inline(always)]
    fn fields(self, bits: W, hasty: bool) -> (u32, W) {
        let format = self.format();
        let (trailing, length) = (format.trailing_bits(), format.exponent_bits());
        let combination = bits.window(trailing) as u32 & ((8 << length) - 1);
        let long = combination >= 6 << length;
        if format.is_dpd {
            let five = combination >> (length - 2);
            let (first, digit) =
                select_unpredictable(long, (five >> 1 & 3, 8 | five & 1), (five >> 3, five & 7));
            let declets = bits & W::ones(trailing) | W::from_u64(digit.into()) << trailing;
            let rest = combination & ((1 << (length - 2)) - 1);
            return (first << (length - 2) | rest, declets::unpack(declets));
        }
        let long = long & !(hasty && W::LIMBS > 1);
        (
            select_unpredictable(long, combination >> 1 & ((1 << length) - 1), combination >> 3),
            W::select(
                long,
                bits & W::ones(trailing + 1) | W::bit(trailing + 3),
                bits & W::ones(trailing + 3),
            ),
        )
    }

    /// Unpacks an encoding that is finite, and whose exponent is too large for it to be subnormal.
    #[inline(always)]
    pub fn ordinary(self, bits: W) -> Option<Finite<W>> {
        let (format, (biased, coefficient)) = (self.format(), self.fields(bits, true));
        let exponent = biased as i32 + format.qmin();
        ((exponent - format.emin()) as u32 <= (format.qmax() - format.emin()) as u32
            && (format.is_dpd || coefficient.is_below(power(self.precision()))))
        .then_some(Finite { negative: self.sign_bit(bits), exponent, coefficient })
    }

    /// Unpacks any encoding.
    #[inline]
    pub fn unpack(self, bits: W) -> Result<Number<W>, Nan<W>> {
        let (format, negative) = (self.format(), self.sign_bit(bits));
        let within = |number: W, length| W::select(number.is_below(power(length)), number, W::ZERO);
        match bits.window(format.width - 7) & SIGNALING {
            ..INFINITY => {
                let (biased, coefficient) = self.fields(bits, false);
                Ok(Number::Finite(Finite {
                    negative,
                    exponent: biased as i32 + format.qmin(),
                    coefficient: within(coefficient, self.precision()),
                }))
            }
            INFINITY..QUIET => Ok(Number::Infinite(negative)),
            kind => {
                let trailing = bits & W::ones(format.trailing_bits());
                let payload = if format.is_dpd { declets::unpack(trailing) } else { trailing };
                let payload = within(payload, self.precision() - 1);
                Err(Nan { negative, signaling: kind == SIGNALING, payload })
            }
        }
    }

    /// Returns the canonical encoding of a datum of the format.
    #[inline(always)]
    pub fn pack(self, value: Finite<W>) -> W {
        let format = self.format();
        let (trailing, length) = (format.trailing_bits(), format.exponent_bits());
        let biased = u64::from((value.exponent - format.qmin()) as u32);
        let field = |combination: u64| W::from_u64(combination) << trailing;
        let magnitude = if format.is_dpd {
            let declets = declets::pack(value.coefficient);
            let (first, digit) = (biased >> (length - 2), declets.window(trailing));
            let five = u64::select(digit > 7, 0b11000 | first << 1 | digit, first << 3 | digit);
            field(five << (length - 2) | biased & ((1 << (length - 2)) - 1))
                | declets & W::ones(trailing)
        } else {
            // The long form takes the leading bit of the coefficient away.
            let long = W::LIMBS == 1 && value.coefficient.has_bit(trailing + 3);
            field(u64::select(long, (6 << length | biased << 1) ^ 8, biased << 3))
                ^ value.coefficient
        };
        magnitude | self.sign(value.negative)
    }

    #[inline]
    pub fn pack_number(self, number: Number<W>) -> W {
        match number {
            Number::Finite(value) => self.pack(value),
            Number::Infinite(negative) => self.special(negative, INFINITY),
        }
    }

    #[inline]
    pub fn pack_nan(self, Nan { negative, signaling, payload }: Nan<W>) -> W {
        let trailing = if self.format().is_dpd { declets::pack(payload) } else { payload };
        self.special(negative, if signaling { SIGNALING } else { QUIET }) | trailing
    }

    #[inline(always)]
    fn special(self, negative: bool, kind: u64) -> W {
        W::from_u64(kind) << (self.format().width - 7) | self.sign(negative)
    }

    #[inline]
    pub fn is_subnormal(self, value: Finite<W>) -> bool {
        let emin = self.format().emin();
        value.exponent < emin
            && !value.is_zero()
            && value.coefficient.is_below(power((emin - value.exponent) as u32))
    }

    #[inline]
    pub fn classify(self, bits: W) -> Class {
        match self.unpack(bits) {
            Ok(Number::Finite(value)) if value.is_zero() => Class::Zero,
            Ok(Number::Finite(value)) if self.is_subnormal(value) => Class::Subnormal,
            Ok(Number::Finite(_)) => Class::Normal,
            Ok(Number::Infinite(_)) => Class::Infinite,
            Err(Nan { signaling: true, .. }) => Class::SignalingNan,
            Err(_) => Class::QuietNan,
        }
    }

    pub fn is_canonical(self, bits: W) -> bool {
        bits == match self.unpack(bits) {
            Ok(number) => self.pack_number(number),
            Err(nan) => self.pack_nan(nan),
        }
    }

    #[inline]
    pub fn decode<const N: usize>(self, bits: W) -> Decoded<N> {
        let limbs = |integer: W| integer.resize::<Limbs<N>>().0;
        match self.unpack(bits) {
            Ok(Number::Finite(value)) if value.is_zero() => {
                Decoded::Zero { negative: value.negative }
            }
            Ok(Number::Finite(Finite { negative, exponent, coefficient })) => {
                Decoded::Finite { negative, exponent, significand: limbs(coefficient) }
            }
            Ok(Number::Infinite(negative)) => Decoded::Infinity { negative },
            Err(Nan { negative, signaling, payload }) => {
                Decoded::Nan { negative, signaling, payload: limbs(payload) }
            }
        }
    }
}
