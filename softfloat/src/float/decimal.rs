//! The operations that only decimal formats have.

use core::borrow::Borrow;
use core::marker::PhantomData;

use crate::decimal::{Engine, Fixed};
use crate::{Behavior, Decimal, DecimalEncoding, DecimalStandard, Flags, Float, Mode};

impl<S: DecimalStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// The engine, with the operations that only decimal formats have.
    pub(crate) const DECIMAL: Engine<Fixed<S, W>> = Engine(Fixed(PhantomData));

    /// Rounds to the last place of `pattern`, and takes its exponent (16:17).
    ///
    /// It is invalid if the result needs more digits than the format has, or if just one operand is
    /// infinite. It never underflows, and ignores flush-to-zero and a limit on precision.
    ///
    /// ```
    /// use binade_softfloat::{D64Bid, Flags, Rounding};
    ///
    /// let (tax, cent): (D64Bid, D64Bid) = ("1.4250".parse()?, "0.01".parse()?);
    /// assert_eq!(tax.quantize(cent).to_string(), "1.42");
    ///
    /// let (rounded, flags) = tax.quantize_with(cent, Rounding::TiesToAway);
    /// assert_eq!((rounded.to_string(), flags), ("1.43".into(), Flags::INEXACT | Flags::ROUNDED_UP));
    /// # Ok::<(), binade_softfloat::ParseError>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn quantize_with(self, pattern: Self, behavior: impl Behavior) -> (Self, Flags) {
        let env = behavior.resolve::<M>();
        Self::from_outcome(Self::DECIMAL.quantize(self.word(), pattern.word(), env.borrow()))
    }

    /// Returns one unit in the last place, with the same exponent, or +inf for an infinity (16:19).
    #[must_use]
    #[inline]
    pub fn quantum_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::DECIMAL.quantum(self.word(), behavior.resolve::<M>().borrow()))
    }

    /// Drops the trailing zeros of the coefficient, as far as the range of exponents allows. A zero
    /// takes the exponent 0 (16:20).
    ///
    /// ```
    /// use binade_softfloat::D32Dpd;
    ///
    /// assert_eq!("2.500".parse::<D32Dpd>()?.reduce().to_string(), "2.5");
    /// # Ok::<(), binade_softfloat::ParseError>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn reduce_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_outcome(Self::DECIMAL.reduce(self.word(), behavior.resolve::<M>().borrow()))
    }

    in_own_mode! {
        quantize = quantize_with(self, pattern: Self) -> Self;
        quantum = quantum_with(self) -> Self;
        reduce = reduce_with(self) -> Self;
    }

    /// Tells whether both are finite and have one exponent, both are infinite, or both are NaNs
    /// (16:18).
    #[must_use]
    #[inline]
    pub fn same_quantum(self, other: Self) -> bool {
        Self::DECIMAL.same_quantum(self.word(), other.word())
    }

    /// Returns the exponent of the last place of a finite value. Unlike [`decode`](Self::decode),
    /// it tells that of a zero.
    ///
    /// ```
    /// use binade_softfloat::D128Bid;
    ///
    /// assert_eq!("0.00".parse::<D128Bid>()?.quantum_exponent(), Some(-2));
    /// # Ok::<(), binade_softfloat::ParseError>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn quantum_exponent(self) -> Option<i32> {
        Self::DECIMAL.quantum_exponent(self.word())
    }
}

/// Methods whose names the binary formats have too. The compiler can tell the two apart only for a
/// known width.
macro_rules! quotients {
    ($($width:literal)*) => {$(
        impl<Enc: DecimalEncoding, M: Mode> Float<Decimal<Enc>, $width, M> {
            quotients!(remainder_quotient_with, "remainder_with", true);
            quotients!(truncated_remainder_quotient_with, "truncated_remainder_with", false);
        }
    )*};
    ($name:ident, $plain:literal, $nearest:literal) => {
        #[doc = concat!("As [`", $plain, "`](Self::", $plain, "), with the low 64 bits of the")]
        /// magnitude of the quotient, or 0 unless both operands are finite and not zero (14.2:3).
        #[must_use]
        #[inline]
        pub fn $name(self, other: Self, behavior: impl Behavior) -> ((Self, u64), Flags) {
            let env = behavior.resolve::<M>();
            let ((rest, quotient), flags) =
                Self::DECIMAL.remainder_quotient(self.word(), other.word(), $nearest, env.borrow());
            ((Self::from_word(rest), quotient), flags)
        }
    };
}
quotients!(32 64 128);
