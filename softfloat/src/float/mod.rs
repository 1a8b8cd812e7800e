//! The typed interface: a format and a mode fixed at compile time.

/// Defines the plain forms of `_with` methods.
macro_rules! in_own_mode {
    ($($plain:ident = $with:ident($($parameter:ident $(: $type:ty)?),*) -> $result:ty;)*) => {$(
        #[doc = concat!("As [`", stringify!($with), "`](Self::", stringify!($with), "), in the mode of the type.")]
        #[must_use]
        #[inline]
        pub fn $plain($($parameter $(: $type)?),*) -> $result {
            Self::$with($($parameter,)* M::default()).0
        }
    )*};
}

mod arithmetic;
mod compare;
mod convert;
mod decimal;
mod double_double;
mod elementary;
mod inspect;
mod interop;
mod neighbours;
mod reduce;
mod text;

use core::marker::PhantomData;

use crate::binary::{Engine, Fixed};
use crate::engine::Scalar;
use crate::standard::Bits;
use crate::word::Uint;
use crate::{BinaryStandard, Env, Flags, Mode, Standard, mode};

pub use neighbours::Augmented;
pub use reduce::Scaled;

/// A value of the `W`-bit format of the standard `S`, whose operators behave as the mode `M`.
///
/// A value is only its bits. Each operation that rounds or raises flags has two forms: the plain
/// one follows `M` and drops the flags, and the `_with` one takes a [`Behavior`](crate::Behavior)
/// and returns them. The [crate page](crate#rules-that-every-operation-shares) has the rules that
/// they all share.
///
/// `==` and `<` are the comparisons of IEEE 754, so a NaN is unequal to itself and -0 equals +0.
///
/// ```
/// use binade_softfloat::{BF16, Flags, Rounding};
///
/// let (seven, three) = (BF16::from_int(7), BF16::from_int(3));
/// assert_eq!((seven / three).to_bits(), 0x4015);
///
/// let (above, flags) = seven.div_with(three, Rounding::TowardPositive);
/// assert_eq!((above.to_bits(), flags), (0x4016, Flags::INEXACT | Flags::ROUNDED_UP));
/// ```
#[repr(transparent)]
pub struct Float<S: Standard<W>, const W: usize, M = mode::Ieee> {
    /// Any bits above the width are ignored.
    bits: S::Bits,
    mode: PhantomData<fn() -> M>,
}

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// The format, as a value.
    pub const FORMAT: S::Format = S::FORMAT;
    /// The behaviour of the operators.
    pub const ENV: Env = M::ENV;
    /// The base of the exponent.
    pub const RADIX: u32 = S::RANGE.radix;
    /// The digits of a significand in that base, the leading one included. That of a double-double
    /// is nominal.
    pub const PRECISION: u32 = S::RANGE.precision;
    /// The exponent of the largest finite value.
    pub const EMAX: i32 = S::RANGE.emax;
    /// The exponent of the least normal value.
    pub const EMIN: i32 = S::RANGE.emin;

    pub(crate) const ENGINE: S::Engine = S::ENGINE;

    /// Returns the value that the low `W` bits encode. Formats of more than 128 bits take 64-bit
    /// limbs, least significant first.
    #[must_use]
    #[inline(always)]
    pub const fn from_bits(bits: S::Bits) -> Self {
        // Naming the format makes an invalid layout an error here.
        let _ = const { S::FORMAT };
        Self { bits, mode: PhantomData }
    }

    /// Returns the encoding, with zeros above its `W` bits.
    #[must_use]
    #[inline(always)]
    pub fn to_bits(self) -> S::Bits {
        Bits::from_word(self.word())
    }

    /// Returns the same bits in a type with another mode.
    #[must_use]
    #[inline(always)]
    pub const fn with_mode<Other: Mode>(self) -> Float<S, W, Other> {
        Float::from_bits(self.bits)
    }

    #[inline(always)]
    pub(crate) fn word(self) -> S::Word {
        self.bits.to_word::<S::Word>() & Uint::ones(W as u32)
    }

    #[inline(always)]
    pub(crate) fn from_word(word: S::Word) -> Self {
        Self::from_bits(Bits::from_word(word))
    }

    #[inline(always)]
    pub(crate) fn from_outcome((word, flags): (S::Word, Flags)) -> (Self, Flags) {
        (Self::from_word(word), flags)
    }
}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// The engine, with the operations that only binary formats have.
    pub(crate) const BINARY: Engine<Fixed<S, W>> = Engine(Fixed(PhantomData));
}

impl<S: Standard<W>, const W: usize, M> Clone for Float<S, W, M> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Standard<W>, const W: usize, M> Copy for Float<S, W, M> {}

impl<S: Standard<W>, const W: usize, M: Mode> Default for Float<S, W, M> {
    /// Returns +0, in a decimal format with the exponent 0.
    #[inline]
    fn default() -> Self {
        Self::from_word(Self::ENGINE.positive_zero())
    }
}

/// Any [`Float`], as the target of a conversion.
pub trait AnyFloat: Copy {
    /// The mode of the type.
    type Mode: Mode;
    #[doc(hidden)]
    fn convert_from<S: Standard<W>, const W: usize, M: Mode>(
        value: Float<S, W, M>,
        env: &Env,
    ) -> (Self, Flags);
}

impl<T: Standard<V>, const V: usize, N: Mode> AnyFloat for Float<T, V, N> {
    type Mode = N;

    #[inline(always)]
    fn convert_from<S: Standard<W>, const W: usize, M: Mode>(
        value: Float<S, W, M>,
        env: &Env,
    ) -> (Self, Flags) {
        Self::from_outcome(Float::<S, W, M>::ENGINE.convert(value.word(), Self::ENGINE, env))
    }
}
