//! The fields of an encoding, its class, and the encodings of special values.

use super::{Engine, Layout, Unpacked};
use crate::word::{Limbs, Uint};
use crate::{Class, Decoded, Specials};

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    /// Returns the position of the exponent field.
    #[inline]
    fn field_position(self) -> u32 {
        self.format().width - 1 - self.format().exponent_bits
    }

    /// Returns the exponent field with every bit set.
    #[inline]
    fn full_field(self) -> u32 {
        (1 << self.format().exponent_bits) - 1
    }

    #[inline]
    pub fn exponent_field(self, bits: W) -> u32 {
        bits.window(self.field_position()) as u32 & self.full_field()
    }

    #[inline]
    pub fn fraction(self, bits: W) -> W {
        bits & W::ones(self.precision() - 1)
    }

    #[inline]
    pub fn sign_bit(self, bits: W) -> bool {
        bits.has_bit(self.format().width - 1)
    }

    /// Returns the encoding with nothing but this sign bit.
    #[inline]
    pub fn sign(self, negative: bool) -> W {
        W::from_bool(negative).field_at(self.format().width - 1)
    }

    #[inline]
    pub fn magnitude(self, bits: W) -> W {
        bits & W::ones(self.format().width - 1)
    }

    /// Tells whether an encoding is normal and has an exponent field that no special value has.
    /// Only the top binade of a format without infinities is normal and not ordinary.
    #[inline]
    pub fn is_ordinary(self, bits: W) -> bool {
        let supported = !self.format().stores_integer_bit() || bits.has_bit(self.precision() - 1);
        (self.exponent_field(bits).wrapping_sub(1) < self.full_field() - 1) & supported
    }

    /// Tells whether an encoding is *plain*: ordinary, or a canonical subnormal or zero. Where
    /// taking those along costs less than a branch on them, this is the test of the common path.
    #[inline]
    pub fn is_plain(self, bits: W) -> bool {
        self.exponent_field(bits) != self.full_field()
            && self.is_canonical(bits)
            && (self.format().has_negative_zero() || bits != self.sign(true))
    }

    /// Tells whether a plain encoding is subnormal.
    #[inline]
    pub fn is_subnormal(self, bits: W) -> bool {
        let magnitude = self.magnitude(bits);
        if self.format().stores_integer_bit() {
            return !bits.has_bit(self.precision() - 1) & !self.fraction(bits).is_zero();
        } else if W::LIMBS > 2 {
            return (self.exponent_field(bits) == 0) & !magnitude.is_zero();
        }
        magnitude.wrapping_sub(W::from_u64(1)).is_below(W::ones(self.precision() - 1))
    }

    #[inline]
    pub fn classify(self, bits: W) -> Class {
        let format = self.format();
        let (field, magnitude) = (self.exponent_field(bits), self.magnitude(bits));
        if field == 0 {
            return match magnitude.is_zero() {
                true if !format.has_negative_zero() && self.sign_bit(bits) => Class::QuietNan,
                true => Class::Zero,
                false => Class::Subnormal,
            };
        }
        match format.specials {
            Specials::X87 if !bits.has_bit(format.precision - 1) => Class::Unsupported,
            Specials::NoInf if magnitude == W::ones(format.width - 1) => Class::QuietNan,
            _ if field != self.full_field() || !format.has_infinity() => Class::Normal,
            _ if self.fraction(bits).is_zero() => Class::Infinite,
            _ if bits.has_bit(format.precision - 2) => Class::QuietNan,
            _ => Class::SignalingNan,
        }
    }

    /// Tells whether the sign is negative, which the one NaN of a format without -0 is not.
    #[inline]
    pub fn is_negative(self, bits: W) -> bool {
        self.sign_bit(bits) & (self.format().has_negative_zero() || !self.magnitude(bits).is_zero())
    }

    /// Sets the sign, unless the encoding is the zero or the NaN of a format without -0.
    #[inline]
    pub fn with_sign(self, bits: W, negative: bool) -> W {
        let magnitude = self.magnitude(bits);
        if !self.format().has_negative_zero() && magnitude.is_zero() {
            bits
        } else {
            magnitude | self.sign(negative)
        }
    }

    #[inline]
    pub fn negate(self, bits: W) -> W {
        self.with_sign(bits, !self.sign_bit(bits))
    }

    /// Tells whether an encoding is not an x87 pseudo-denormal and is not unsupported.
    #[inline]
    pub fn is_canonical(self, bits: W) -> bool {
        !self.format().stores_integer_bit()
            || bits.has_bit(self.precision() - 1) == (self.exponent_field(bits) != 0)
    }

    #[inline]
    pub fn unpack_normal(self, bits: W) -> Unpacked<W> {
        Unpacked {
            negative: self.sign_bit(bits),
            exponent: self.exponent_field(bits) as i32 - self.format().bias(),
            significand: bits << (W::BITS - self.precision()) | W::bit(W::BITS - 1),
        }
    }

    /// Unpacks a plain encoding with no shift to normalize it, so the top bit may be clear.
    #[inline]
    pub fn unpack_plain(self, bits: W) -> Unpacked<W> {
        let field = self.exponent_field(bits);
        Unpacked {
            negative: self.sign_bit(bits),
            exponent: field.max(1) as i32 - self.format().bias(),
            significand: bits << (W::BITS - self.precision())
                | W::from_bool(field != 0).field_at(W::BITS - 1),
        }
    }

    /// Returns the significand of a finite encoding as an integer, and the exponent of its last
    /// place.
    #[inline]
    pub fn integer_form(self, bits: W) -> (W, i32) {
        let (field, last) = (self.exponent_field(bits), self.precision() - 1);
        let significand =
            bits & W::ones(self.field_position()) | W::from_bool(field != 0).field_at(last);
        (significand, field.max(1) as i32 - self.format().bias() - last as i32)
    }

    /// Unpacks a normal or subnormal encoding.
    #[inline]
    pub fn unpack(self, bits: W) -> Unpacked<W> {
        let (significand, scale) = self.integer_form(bits);
        Unpacked::normalize(self.sign_bit(bits), significand, scale)
    }

    /// Returns the *rank* of a supported encoding: the count of the magnitudes below its own. This
    /// is the encoding without its sign and without any stored integer bit.
    #[inline]
    pub fn rank(self, bits: W) -> W {
        if !self.format().stores_integer_bit() {
            return self.magnitude(bits);
        }
        let binade = W::from_u64(self.exponent_field(bits).saturating_sub(1).into());
        binade.field_at(self.precision() - 1).wrapping_add(bits & W::ones(self.precision()))
    }

    /// Returns the rank of a significand in the binade of `exponent`. Its integer bit adds one to
    /// the exponent field, so that a subnormal needs no other treatment, nor does a carry from
    /// rounding.
    #[inline]
    pub fn rank_of(self, exponent: i32, significand: W) -> W {
        let binade = W::from_u64(((exponent - self.format().emin) as u32).into());
        binade.field_at(self.precision() - 1).wrapping_add(significand)
    }

    /// Returns the canonical encoding of a rank, which must not be that of a -0 that the format
    /// lacks.
    #[inline]
    pub fn pack(self, negative: bool, rank: W) -> W {
        if !self.format().stores_integer_bit() {
            return rank | self.sign(negative);
        }
        let field = rank.window(self.precision() - 1);
        let upper = W::from_u64(field << 1 | u64::from(field != 0)).field_at(self.precision() - 1);
        upper | self.fraction(rank) | self.sign(negative)
    }

    /// Returns the encoding of a normal value, whose significand may have carried to 2^precision.
    #[inline]
    pub fn pack_normal(self, negative: bool, exponent: i32, significand: W) -> W {
        if !self.format().stores_integer_bit() {
            return self.pack(negative, self.rank_of(exponent, significand));
        }
        let field = W::from_u64(((exponent + self.format().bias()) as u32).into())
            .field_at(self.precision());
        let sign =
            W::from_u64(crate::host::opaque(negative.into())).field_at(self.format().width - 1);
        field.wrapping_add(significand) | W::bit(self.precision() - 1) | sign
    }

    #[inline]
    pub fn zero(self, negative: bool) -> W {
        self.sign(negative & self.format().has_negative_zero())
    }

    /// Returns the rank of the largest finite value that has `precision` bits.
    #[inline]
    pub fn largest_rank(self, precision: u32) -> W {
        let full =
            W::ones(self.precision()) ^ W::from_bool(self.format().specials == Specials::NoInf);
        let cut = self.precision() - precision;
        self.rank_of(self.format().emax, full >> cut << cut)
    }

    /// Returns the encoding that follows the largest finite one: an infinity, or else a NaN, or
    /// else the largest finite one again.
    #[inline]
    pub fn beyond_finite(self, negative: bool) -> W {
        let largest = self.largest_rank(self.precision());
        match self.format().specials {
            Specials::Fnuz | Specials::B11Fnuz => self.sign(true),
            Specials::Finite => self.pack(negative, largest),
            _ => self.pack(negative, largest.wrapping_add(W::from_u64(1))),
        }
    }

    /// Returns the payload of a NaN as an integer.
    #[inline]
    pub fn payload_bits(self, bits: W) -> W {
        let fraction = if self.format().has_infinity() { self.fraction(bits) } else { W::ZERO };
        fraction & !W::bit(self.precision() - 2)
    }

    pub fn decode<const N: usize>(self, bits: W) -> Decoded<N> {
        let negative = self.is_negative(bits);
        match self.classify(bits) {
            Class::Zero => Decoded::Zero { negative },
            Class::Subnormal | Class::Normal => {
                let (significand, exponent) = self.integer_form(bits);
                Decoded::Finite {
                    negative,
                    exponent,
                    significand: significand.resize::<Limbs<N>>().0,
                }
            }
            Class::Infinite => Decoded::Infinity { negative },
            class @ (Class::QuietNan | Class::SignalingNan) => {
                let payload = self.payload_bits(bits).resize::<Limbs<N>>().0;
                Decoded::Nan { negative, signaling: class == Class::SignalingNan, payload }
            }
            Class::Unsupported => Decoded::Unsupported,
        }
    }
}
