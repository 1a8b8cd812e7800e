//! Formats as types: the first two parameters of [`Float`](crate::Float).

use core::fmt::Debug;
use core::hash::Hash;
use core::marker::PhantomData;

use crate::binary::{Engine, Fixed};
use crate::catalogue::Format;
use crate::engine::Scalar;
use crate::word::{Limbs, Uint, Word};
use crate::{BinaryFormat, DecimalFormat, Specials};

/// The integer that holds an encoding: the shortest of `u8` to `u128`, and beyond those `[u64; N]`
/// with the least significant limb first.
pub trait Bits: Copy + Eq + Hash + Debug + Default + Send + Sync + 'static {
    #[doc(hidden)]
    fn to_word<W: Uint>(self) -> W;
    #[doc(hidden)]
    fn from_word<W: Uint>(word: W) -> Self;
}

macro_rules! primitive_bits {
    ($($type:ty)*) => {$(
        impl Bits for $type {
            #[inline]
            fn to_word<W: Uint>(self) -> W {
                u128::from(self).resize()
            }

            #[inline]
            fn from_word<W: Uint>(word: W) -> Self {
                word.resize::<u128>() as Self
            }
        }
    )*};
}
primitive_bits!(u8 u16 u32 u64 u128);

impl<const N: usize> Bits for [u64; N]
where
    Self: Default,
{
    #[inline]
    fn to_word<W: Uint>(self) -> W {
        W::from_slice(&self)
    }

    #[inline]
    fn from_word<W: Uint>(word: W) -> Self {
        word.resize::<Limbs<N>>().0
    }
}

/// A width in bits, as a type. Those from 1 to 512 have [`Storage`].
pub struct Width<const W: usize>;

/// The integers that go with a width.
#[diagnostic::on_unimplemented(message = "a width must be from 1 to 512 bits")]
pub trait Storage {
    /// Holds a value of the width.
    type Bits: Bits;
    /// The shortest word of at least the width.
    #[doc(hidden)]
    type Word: Word;
    /// The shortest word with `HEADROOM` beyond the width.
    #[doc(hidden)]
    type Roomy: Word;
}

/// Gives storage to the widths in each of the listed bytes.
macro_rules! storage {
    ($($bits:ty, $word:ty, $roomy:ty: $($byte:literal)*;)*) => {
        $($(storage!(@ $bits, $word, $roomy, $byte: 1 2 3 4 5 6 7 8);)*)*
    };
    (@ $bits:ty, $word:ty, $roomy:ty, $byte:literal: $($bit:literal)*) => {$(
        #[doc(hidden)]
        impl Storage for Width<{ 8 * $byte + $bit }> {
            type Bits = $bits;
            type Word = $word;
            type Roomy = $roomy;
        }
    )*};
}
storage! {
    u8, u64, u64: 0;
    u16, u64, u64: 1;
    u32, u64, u64: 2 3;
    u64, u64, u64: 4 5 6;
    u64, u64, u128: 7;
    u128, u128, u128: 8 9 10 11 12 13 14;
    u128, u128, Limbs<3>: 15;
    [u64; 3], Limbs<3>, Limbs<3>: 16 17 18 19 20 21 22;
    [u64; 3], Limbs<3>, Limbs<4>: 23;
    [u64; 4], Limbs<4>, Limbs<4>: 24 25 26 27 28 29 30;
    [u64; 4], Limbs<4>, Limbs<5>: 31;
    [u64; 5], Limbs<5>, Limbs<5>: 32 33 34 35 36 37 38;
    [u64; 5], Limbs<5>, Limbs<6>: 39;
    [u64; 6], Limbs<6>, Limbs<6>: 40 41 42 43 44 45 46;
    [u64; 6], Limbs<6>, Limbs<7>: 47;
    [u64; 7], Limbs<7>, Limbs<7>: 48 49 50 51 52 53 54;
    [u64; 7], Limbs<7>, Limbs<8>: 55;
    [u64; 8], Limbs<8>, Limbs<8>: 56 57 58 59 60 61 62;
    [u64; 8], Limbs<8>, Limbs<9>: 63;
}

/// The width of an exponent field, as a type.
pub struct ExponentBits<const E: u32>;

/// Chooses the word of a format. An exponent field of `HEADROOM` bits or more is itself the
/// headroom.
#[diagnostic::on_unimplemented(message = "a binary format has 2 to 28 exponent bits")]
pub trait ChoosesWord {
    type Word<S: Storage>: Word;
}

macro_rules! exponent_bits {
    ($word:ident: $($bits:literal)*) => {$(
        impl ChoosesWord for ExponentBits<$bits> {
            type Word<S: Storage> = S::$word;
        }
    )*};
}
exponent_bits!(Roomy: 2 3 4 5 6 7);
exponent_bits!(Word: 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28);

/// A type that names one of the [`Specials`], as the second parameter of [`Binary`].
pub trait Encoding: 'static {
    /// The encoding that it names.
    const SPECIALS: Specials;
}

macro_rules! encodings {
    ($($name:ident)*) => {$(
        #[doc = concat!("Names [`Specials::", stringify!($name), "`].")]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Encoding for $name {
            const SPECIALS: Specials = Specials::$name;
        }
    )*};
}
encodings!(Ieee NoInf Fnuz B11Fnuz Finite X87);

/// The binary formats with `E` exponent bits and the special values of `Enc`.
///
/// ```
/// use binade_softfloat::{Binary, Float, NoInf};
///
/// type Twelve = Float<Binary<3, NoInf>, 12>;
/// assert_eq!((Twelve::PRECISION, Twelve::EMIN, Twelve::EMAX), (9, -2, 4));
/// ```
///
/// An invalid layout fails to compile, whether it lacks a fraction bit,
///
/// ```compile_fail,E0080
/// # use binade_softfloat::{Binary, Float};
/// let _ = Float::<Binary<7>, 8>::from_bits(0);
/// ```
///
/// has too few or too many exponent bits,
///
/// ```compile_fail,E0277
/// # use binade_softfloat::{Binary, Float};
/// fn take(_: Float<Binary<1>, 8>) {}
/// ```
///
/// ```compile_fail,E0277
/// # use binade_softfloat::{Binary, Float};
/// fn take(_: Float<Binary<29>, 64>) {}
/// ```
///
/// or is too wide.
///
/// ```compile_fail,E0277
/// # use binade_softfloat::{Binary, Float};
/// fn take(_: Float<Binary<20>, 513>) {}
/// ```
pub struct Binary<const E: u32, Enc = Ieee>(PhantomData<Enc>);

/// A family of formats that has a member `W` bits wide: binary, decimal or double-double.
pub trait Standard<const W: usize>: 'static {
    /// Holds an encoding.
    type Bits: Bits;
    /// Describes the format at run time.
    type Format: Copy + Into<Format>;
    #[doc(hidden)]
    type Word: Word;
    #[doc(hidden)]
    type Engine: Scalar<Word = Self::Word>;
    #[doc(hidden)]
    const FORMAT: Self::Format;
    #[doc(hidden)]
    const ENGINE: Self::Engine;
    #[doc(hidden)]
    const RANGE: Range;
    /// Lets vector code be chosen at compile time.
    #[doc(hidden)]
    const AS_BINARY: Option<BinaryFormat> = None;
}

/// The constants of a format that [`Float`](crate::Float) shows.
pub struct Range {
    pub radix: u32,
    pub precision: u32,
    pub emin: i32,
    pub emax: i32,
    /// The most bits of a decoded significand.
    pub significand_bits: u32,
}

/// A [`Standard`] of radix 2 with one significand, for the operations that only those have.
pub trait BinaryStandard<const W: usize>: Standard<W, Format = BinaryFormat> {}

impl<S: Standard<W, Format = BinaryFormat>, const W: usize> BinaryStandard<W> for S {}

/// A [`Standard`] of radix 10, for the operations that only those have.
pub trait DecimalStandard<const W: usize>: Standard<W, Format = DecimalFormat> {}

impl<S: Standard<W, Format = DecimalFormat>, const W: usize> DecimalStandard<W> for S {}

impl<const E: u32, Enc: Encoding, const W: usize> Standard<W> for Binary<E, Enc>
where
    Width<W>: Storage,
    ExponentBits<E>: ChoosesWord,
{
    type Bits = <Width<W> as Storage>::Bits;
    type Word = <ExponentBits<E> as ChoosesWord>::Word<Width<W>>;
    type Format = BinaryFormat;
    type Engine = Engine<Fixed<Self, W>>;
    const FORMAT: BinaryFormat = BinaryFormat::checked(W as u32, E, Enc::SPECIALS);
    const AS_BINARY: Option<BinaryFormat> = Some(<Self as Standard<W>>::FORMAT);
    const ENGINE: Self::Engine = Engine(Fixed(PhantomData));
    const RANGE: Range = {
        let BinaryFormat { precision, emin, emax, .. } = <Self as Standard<W>>::FORMAT;
        Range { radix: 2, precision, emin, emax, significand_bits: precision }
    };
}
