//! The fields of an encoding in BID and DPD, its class, and special values (16:2 to 16:5).

use core::hint::cold_path;

use super::{Engine, Finite, Layout, Number, declets, power};
use crate::word::{Limbs, Uint, Word};
use crate::{Class, Decoded};

/// The six bits after the sign. The last is ignored in an infinity.
const INFINITY: u64 = 0b11_1100;
const QUIET: u64 = 0b11_1110;
const SIGNALING: u64 = 0b11_1111;

/// A NaN apart from any encoding.
#[derive(Clone, Copy)]
#[repr(C)]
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

    #[inline(always)]
    fn field(bits: W, position: u32, length: u32) -> u32 {
        bits.window(position) as u32 & ((1 << length) - 1)
    }

    /// Takes the bias off an exponent, if that is from `least` to the greatest. The first two bits
    /// are both set in an infinity or a NaN, and in the long form of BID.
    #[inline(always)]
    fn unbiased(self, biased: u32, least: i32) -> Option<i32> {
        let exponent = biased as i32 + self.format().qmin();
        ((exponent - least) as u32 <= (self.format().qmax() - least) as u32).then_some(exponent)
    }

    /// Unpacks a finite encoding, unless its exponent is below `least` or its coefficient has too
    /// many digits.
    #[inline(always)]
    pub fn finite(self, bits: W, least: i32) -> Option<Finite<W>> {
        let (exponent, coefficient) = self.fields(bits, least)?;
        Some(Finite { negative: self.sign_bit(bits), exponent, coefficient })
    }

    #[inline(always)]
    fn fields(self, bits: W, least: i32) -> Option<(i32, W)> {
        let (format, limit) = (self.format(), power::<W>(self.precision()));
        let (trailing, length) = (format.trailing_bits(), format.exponent_bits());
        if format.is_dpd {
            let [first, digit] = declets::LEADS[Self::field(bits, format.width - 6, 5) as usize];
            let biased = u32::from(first) << (length - 2) | Self::field(bits, trailing, length - 2);
            let exponent = self.unbiased(biased, least)?;
            return Some((
                exponent,
                declets::unpack(digit.into(), bits & W::ones(trailing), trailing),
            ));
        }
        if let Some(exponent) = self.unbiased(Self::field(bits, trailing + 3, length), least) {
            // Only in decimal128 can the short form hold too much, as the long form always does.
            let coefficient = bits & W::ones(trailing + 3);
            if W::LIMBS > 1 && coefficient.top::<u64>() >= limit.top() {
                cold_path();
                return coefficient.is_below(limit).then_some((exponent, coefficient));
            }
            return Some((exponent, coefficient));
        }
        cold_path();
        let coefficient = bits & W::ones(trailing + 1) | W::bit(trailing + 3);
        if Self::field(bits, format.width - 3, 2) != 0b11 || !coefficient.is_below(limit) {
            return None;
        }
        Some((self.unbiased(Self::field(bits, trailing + 1, length), least)?, coefficient))
    }

    /// Unpacks an encoding that is finite, and whose exponent is too large for it to be subnormal.
    #[inline(always)]
    pub fn ordinary(self, bits: W) -> Option<Finite<W>> {
        self.finite(bits, self.format().emin())
    }

    /// Unpacks two encodings, if both are [ordinary](Self::ordinary).
    #[inline(always)]
    pub fn both_ordinary(self, left: W, right: W) -> Option<(Finite<W>, Finite<W>)> {
        Some((self.ordinary(left)?, self.ordinary(right)?))
    }

    /// Unpacks any encoding.
    #[inline(always)]
    pub fn unpack(self, bits: W) -> Result<Number<W>, Nan<W>> {
        let (format, negative) = (self.format(), self.sign_bit(bits));
        if let Some(value) = self.finite(bits, format.qmin()) {
            return Ok(Number::Finite(value));
        }
        let length = format.trailing_bits();
        match bits.window(format.width - 7) & SIGNALING {
            kind @ ..INFINITY => {
                let position = if kind >> 4 == 0b11 { length + 1 } else { length + 3 };
                let biased = Self::field(bits, position, format.exponent_bits()) as i32;
                Ok(Number::Finite(Finite::zero(negative, biased + format.qmin())))
            }
            INFINITY..QUIET => Ok(Number::Infinite(negative)),
            kind => {
                Err(Nan { negative, signaling: kind == SIGNALING, payload: self.payload_of(bits) })
            }
        }
    }

    #[inline]
    fn payload_of(self, bits: W) -> W {
        let length = self.format().trailing_bits();
        let trailing = bits & W::ones(length);
        if self.format().is_dpd {
            return declets::unpack(0, trailing, length);
        }
        W::select(trailing.is_below(power(self.precision() - 1)), trailing, W::ZERO)
    }

    /// Tells whether a coefficient takes the long form of BID.
    #[inline(always)]
    pub fn is_long(self, coefficient: W) -> bool {
        let format = self.format();
        W::LIMBS == 1 && !format.is_dpd && !coefficient.is_below(W::bit(format.trailing_bits() + 3))
    }

    /// Returns the canonical encoding of a datum of the format.
    #[inline(always)]
    pub fn pack(self, value: Finite<W>) -> W {
        let format = self.format();
        let (trailing, length) = (format.trailing_bits(), format.exponent_bits());
        let biased = u64::from((value.exponent - format.qmin()) as u32);
        let field = |combination: u64| W::from_u64(combination) << trailing;
        let magnitude = if format.is_dpd {
            let (digit, declets) = declets::pack(value.coefficient, trailing);
            let five = declets::FIVES[(biased >> (length - 2)) as usize % 4][digit as usize % 16];
            field(u64::from(five) << (length - 2) | biased & ((1 << (length - 2)) - 1)) | declets
        } else {
            // The long form takes the leading bit of the coefficient away.
            let long = self.is_long(value.coefficient);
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
        let trailing = if self.format().is_dpd {
            declets::pack(payload, self.format().trailing_bits()).1
        } else {
            payload
        };
        self.special(negative, if signaling { SIGNALING } else { QUIET }) | trailing
    }

    #[inline(always)]
    fn special(self, negative: bool, kind: u64) -> W {
        W::from_u64(kind) << (self.format().width - 7) | self.sign(negative)
    }

    #[inline(always)]
    pub fn is_subnormal(self, value: Finite<W>) -> bool {
        let places = (self.format().emin() - value.exponent).max(0) as u32;
        !value.is_zero() & value.coefficient.is_below(power(places))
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
