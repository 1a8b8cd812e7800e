//! The integers that floats convert to and from.

use crate::InvalidInteger;
use crate::standard::{Bits, Storage, Width};
use crate::word::{Uint, Word};

/// A two's complement or unsigned integer type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerFormat {
    pub(crate) width: u32,
    pub(crate) signed: bool,
}

impl IntegerFormat {
    /// Returns the type of this width, if that is from 1 to 512 bits.
    #[must_use]
    pub const fn new(width: u32, signed: bool) -> Option<Self> {
        if width >= 1 && width <= 512 { Some(Self { width, signed }) } else { None }
    }

    /// Returns the bits of a value.
    #[must_use]
    pub const fn width(&self) -> u32 {
        self.width
    }

    /// Tells whether the type has negative values.
    #[must_use]
    pub const fn is_signed(&self) -> bool {
        self.signed
    }

    /// Returns the sign and the magnitude of the value in the low bits of `bits`.
    #[inline]
    pub(crate) fn split<I: Uint>(self, bits: I) -> (bool, I) {
        let negative = self.signed && bits.has_bit(self.width - 1);
        (negative, bits.negate_if(negative) & I::ones(self.width))
    }

    /// Returns the largest magnitude that a value of this sign has. The same bits encode that
    /// value.
    #[inline]
    pub(crate) fn limit<I: Uint>(self, negative: bool) -> I {
        if self.signed {
            I::bit(self.width - 1).wrapping_sub(I::from_bool(!negative))
        } else {
            I::select(negative, I::ZERO, I::ones(self.width))
        }
    }

    /// Returns the encoding that a unit with this `rule` gives for a conversion.
    #[inline]
    pub(crate) fn settle<I: Uint>(self, outcome: ToInt<I>, rule: InvalidInteger) -> I {
        match (outcome, rule) {
            (ToInt::Value(bits), _) => bits,
            (_, InvalidInteger::Indefinite) => self.limit(self.signed),
            (ToInt::OutOfRange { negative }, _) => self.limit(negative),
            (ToInt::Nan, InvalidInteger::SaturateNanZero) => I::ZERO,
            (ToInt::Nan, InvalidInteger::SaturateNanMax) => self.limit(false),
            (ToInt::Nan, InvalidInteger::SaturateNanMin) => self.limit(true),
        }
    }
}

/// A primitive integer, an [`Int`] or a [`UInt`].
pub trait Integer: Copy {
    /// The width and the signedness of the type.
    const FORMAT: IntegerFormat;
    #[doc(hidden)]
    type Word: Word;
    /// Bits above the width may have any value, here and in `from_word`.
    #[doc(hidden)]
    fn to_word(self) -> Self::Word;
    #[doc(hidden)]
    fn from_word(word: Self::Word) -> Self;
}

macro_rules! primitives {
    ($word:ty: $($type:ty)*) => {$(
        impl Integer for $type {
            const FORMAT: IntegerFormat = IntegerFormat { width: Self::BITS, signed: Self::MIN != 0 };
            type Word = $word;

            #[inline]
            fn to_word(self) -> $word {
                self as $word
            }

            #[inline]
            fn from_word(word: $word) -> Self {
                word as Self
            }
        }
    )*};
}
primitives!(u64: i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
primitives!(u128: i128 u128);

macro_rules! sized_integer {
    ($name:ident, $signed:literal, $doc:literal) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name<const BITS: usize>(<Width<BITS> as Storage>::Bits)
        where
            Width<BITS>: Storage;

        impl<const BITS: usize> $name<BITS>
        where
            Width<BITS>: Storage,
        {
            /// Returns the integer that the low `BITS` bits encode.
            #[must_use]
            #[inline]
            pub fn from_bits(bits: <Width<BITS> as Storage>::Bits) -> Self {
                Self::from_word(bits.to_word())
            }

            /// Returns the encoding, with zeros above its `BITS` bits.
            #[must_use]
            #[inline]
            pub fn to_bits(self) -> <Width<BITS> as Storage>::Bits {
                self.0
            }
        }

        impl<const BITS: usize> Integer for $name<BITS>
        where
            Width<BITS>: Storage,
        {
            const FORMAT: IntegerFormat = IntegerFormat { width: BITS as u32, signed: $signed };
            type Word = <Width<BITS> as Storage>::Word;

            #[inline]
            fn to_word(self) -> Self::Word {
                self.0.to_word()
            }

            #[inline]
            fn from_word(word: Self::Word) -> Self {
                Self(Bits::from_word(word & Uint::ones(BITS as u32)))
            }
        }
    };
}
sized_integer!(Int, true, "A two's complement integer of 1 to 512 bits, for conversions.");
sized_integer!(UInt, false, "An unsigned integer of 1 to 512 bits, for conversions.");

/// The outcome of a conversion to an integer type.
///
/// ```
/// use binade_softfloat::{Env, F64, ToInt};
///
/// let outcome = F64::from(1e10).to_int::<i32>();
/// assert_eq!(outcome, ToInt::OutOfRange { negative: false });
/// assert_eq!(outcome.or_invalid(Env::X86_SSE.invalid_integer), i32::MIN);
/// assert_eq!(outcome.or_invalid(Env::ARM.invalid_integer), i32::MAX);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ToInt<I> {
    /// The rounded value.
    Value(I),
    /// The operand is infinite, or the type lacks its rounded value.
    OutOfRange {
        /// The sign of the operand.
        negative: bool,
    },
    /// The operand is a NaN or is unsupported.
    Nan,
}

impl<I> ToInt<I> {
    /// Returns the integer, if the conversion was valid.
    #[inline]
    pub fn value(self) -> Option<I> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub(crate) fn map<T>(self, convert: impl FnOnce(I) -> T) -> ToInt<T> {
        match self {
            Self::Value(value) => ToInt::Value(convert(value)),
            Self::OutOfRange { negative } => ToInt::OutOfRange { negative },
            Self::Nan => ToInt::Nan,
        }
    }
}

impl<I: Integer> ToInt<I> {
    /// Returns the integer, or what a unit with this `rule` gives for an invalid conversion.
    #[inline]
    pub fn or_invalid(self, rule: InvalidInteger) -> I {
        I::from_word(I::FORMAT.settle(self.map(I::to_word), rule))
    }
}
