//! The integer engine for decimal formats (§16).
//!
//! Both encodings are unpacked to a binary integer coefficient, in one limb up to decimal64 and in
//! two for decimal128. As in the binary engine, an operation on finite operands is inline and
//! selects where it might branch. All else goes to a function that is compiled once for each word.

mod arithmetic;
mod compare;
mod convert;
mod declets;
mod digits;
mod division;
mod encoding;
mod format;
mod neighbours;
mod operands;
mod quantum;
mod round;
mod scalar;
mod standard;

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use crate::word::{Uint, Word};

pub(crate) use convert::bounded;
pub(crate) use digits::{digits, power};
pub(crate) use encoding::Nan;
pub use format::DecimalFormat;
pub(crate) use standard::Fixed;
pub use standard::{
    Bid, D32Bid, D32Dpd, D64Bid, D64Dpd, D128Bid, D128Dpd, Decimal, DecimalEncoding, Dpd,
};
pub(crate) use types::{Chosen, Engine, Finite, Layout, Number};

/// The types that public traits mention, but that users cannot name.
mod types {
    use super::{DecimalFormat, PhantomData, Word};

    /// A format, and the word in which it is computed.
    pub trait Layout: Copy {
        type Word: Word;

        fn format(self) -> DecimalFormat;
    }

    /// The layout of a format that is a value.
    #[derive(Clone, Copy)]
    pub struct Chosen<W>(pub DecimalFormat, pub PhantomData<W>);

    /// The operations of one layout.
    #[derive(Clone, Copy)]
    pub struct Engine<L>(pub L);

    /// The value ±`coefficient` × 10^`exponent`, which may be zero.
    ///
    /// On its way to rounding, a coefficient with at least two digits beyond the precision may have
    /// a *sticky* lowest bit, set to stand for digits that were cut off. Every rounding boundary is
    /// then even, so an odd coefficient lies between the same two as the exact value.
    #[derive(Clone, Copy, Debug)]
    #[repr(C)]
    pub struct Finite<U> {
        pub negative: bool,
        pub exponent: i32,
        pub coefficient: U,
    }

    /// An operand that is not a NaN. An infinity holds its sign.
    ///
    /// The layouts of this, `Finite` and `Nan` keep each `bool` off the bytes of a longer field, which
    /// the compiler would otherwise take apart.
    #[derive(Clone, Copy, Debug)]
    #[repr(u8)]
    pub enum Number<W> {
        Finite(Finite<W>),
        Infinite(bool),
    }
}

impl<W: Word> Layout for Chosen<W> {
    type Word = W;

    #[inline(always)]
    fn format(self) -> DecimalFormat {
        // Only one width needs two limbs, so there it is a constant.
        DecimalFormat { width: if W::LIMBS > 1 { 128 } else { self.0.width }, ..self.0 }
    }
}

impl<W: Word> Engine<Chosen<W>> {
    #[inline(always)]
    pub fn new(format: DecimalFormat) -> Self {
        debug_assert_eq!(format.width.max(64), W::BITS);
        Self(Chosen(format, PhantomData))
    }
}

impl<L: Layout> Engine<L> {
    #[inline(always)]
    pub fn format(self) -> DecimalFormat {
        self.0.format()
    }

    #[inline(always)]
    pub fn precision(self) -> u32 {
        self.format().precision()
    }

    /// Returns the same engine in the form that formats of one word share.
    #[inline(always)]
    pub fn chosen(self) -> Engine<Chosen<L::Word>> {
        Engine::new(self.format())
    }
}

impl<U: Uint> Finite<U> {
    #[inline(always)]
    pub fn zero(negative: bool, exponent: i32) -> Self {
        Self { negative, exponent, coefficient: U::ZERO }
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.coefficient.is_zero()
    }

    /// Moves the value to another word that holds it.
    #[inline(always)]
    pub fn resize<T: Uint>(self) -> Finite<T> {
        self.with(self.coefficient.resize(), self.exponent)
    }

    /// Returns a value of the same sign.
    #[inline(always)]
    pub fn with<T>(self, coefficient: T, exponent: i32) -> Finite<T> {
        Finite { negative: self.negative, exponent, coefficient }
    }

    #[inline(always)]
    pub fn negate_if(self, flip: bool) -> Self {
        Self { negative: self.negative ^ flip, ..self }
    }

    /// Returns the exponent of the leading digit of a value other than zero.
    #[inline(always)]
    pub fn leading_exponent(self) -> i32 {
        self.exponent + digits(self.coefficient) as i32 - 1
    }

    /// Appends zeros to the coefficient, and keeps the value. A zero takes any number of them.
    #[inline(always)]
    pub fn padded(self, zeros: u32) -> Self {
        self.with(self.coefficient.multiply(power::<U>(zeros)), self.exponent - zeros as i32)
    }

    /// Pads a coefficient other than zero to `length` digits.
    #[inline(always)]
    pub fn normalized(self, length: u32) -> Self {
        self.padded(length - digits(self.coefficient))
    }

    #[inline(always)]
    fn select(condition: bool, yes: Self, no: Self) -> Self {
        Self {
            negative: select_unpredictable(condition, yes.negative, no.negative),
            exponent: select_unpredictable(condition, yes.exponent, no.exponent),
            coefficient: U::select(condition, yes.coefficient, no.coefficient),
        }
    }

    /// Puts first the value with the greater exponent, and tells whether that is `other`.
    #[inline(always)]
    fn by_exponent(self, other: Self) -> (Self, Self, bool) {
        let swap = self.exponent < other.exponent;
        (Self::select(swap, other, self), Self::select(swap, self, other), swap)
    }
}

impl<W: Uint> Number<W> {
    #[inline]
    pub fn is_negative(self) -> bool {
        match self {
            Self::Finite(Finite { negative, .. }) | Self::Infinite(negative) => negative,
        }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Finite(value) if value.is_zero())
    }
}
