//! The decimal formats as types.

use core::marker::PhantomData;

use super::{DecimalFormat, Engine, Layout};
use crate::standard::Range;
use crate::{DecimalStandard, Float, Standard};

/// The decimal formats of 32, 64 and 128 bits, in the encoding `Enc`.
///
/// A value keeps its exponent, so 3.30 and 3.3 are equal but are different encodings. An exact
/// result has the exponent nearest to the one that its operation prefers (16:12), and an inexact
/// one has every digit that the format allows.
///
/// ```
/// use binade_softfloat::{D64Bid, D64Dpd};
///
/// let (price, count) = ("19.90".parse::<D64Bid>()?, D64Bid::from_int(3));
/// assert_eq!((price * count).to_string(), "59.70");
/// assert_eq!((price / count).to_string(), "6.633333333333333");
/// assert_eq!(price.convert::<D64Dpd>().to_string(), "19.90");
/// # Ok::<(), binade_softfloat::ParseError>(())
/// ```
pub struct Decimal<Enc>(PhantomData<Enc>);

/// [`Bid`] or [`Dpd`], as the parameter of [`Decimal`].
pub trait DecimalEncoding: 'static {
    /// Whether it is [`Dpd`].
    const IS_DPD: bool;
}

/// The encoding whose coefficient is a binary integer (16:3), as on x86 and Arm.
#[derive(Clone, Copy, Debug)]
pub enum Bid {}

/// The encoding whose coefficient is densely packed decimal (16:4), as on POWER and IBM Z.
#[derive(Clone, Copy, Debug)]
pub enum Dpd {}

impl DecimalEncoding for Bid {
    const IS_DPD: bool = false;
}

impl DecimalEncoding for Dpd {
    const IS_DPD: bool = true;
}

/// The layout of a type, whose every field is a constant.
pub struct Fixed<S, const W: usize>(pub PhantomData<S>);

impl<S, const W: usize> Copy for Fixed<S, W> {}

impl<S, const W: usize> Clone for Fixed<S, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: DecimalStandard<W>, const W: usize> Layout for Fixed<S, W> {
    type Word = S::Word;

    #[inline(always)]
    fn format(self) -> DecimalFormat {
        S::FORMAT
    }
}

macro_rules! widths {
    ($($width:literal, $bits:ty, $word:ty, $digits:literal: $bid:ident $dpd:ident;)*) => {$(
        #[doc = concat!("IEEE 754 decimal", $width, " in [`Bid`], with ", $digits, " digits.")]
        pub type $bid = Float<Decimal<Bid>, $width>;

        #[doc = concat!("IEEE 754 decimal", $width, " in [`Dpd`], with ", $digits, " digits.")]
        pub type $dpd = Float<Decimal<Dpd>, $width>;

        impl<Enc: DecimalEncoding> Standard<$width> for Decimal<Enc> {
            type Bits = $bits;
            type Word = $word;
            type Format = DecimalFormat;
            type Engine = Engine<Fixed<Self, $width>>;
            const FORMAT: DecimalFormat = DecimalFormat { width: $width, is_dpd: Enc::IS_DPD };
            const ENGINE: Self::Engine = Engine(Fixed(PhantomData));
            const RANGE: Range = {
                let format = <Self as Standard<$width>>::FORMAT;
                Range {
                    radix: 10,
                    precision: format.precision(),
                    emin: format.emin(),
                    emax: format.emax(),
                    significand_bits: format.trailing_bits() + 4,
                }
            };
        }
    )*};
}
widths! {
    32, u32, u64, 7: D32Bid D32Dpd;
    64, u64, u64, 16: D64Bid D64Dpd;
    128, u128, u128, 34: D128Bid D128Dpd;
}
