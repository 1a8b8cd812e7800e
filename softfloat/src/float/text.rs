//! Parsing and printing.

use core::borrow::Borrow;
use core::fmt;
use core::str::FromStr;

use crate::word::Word;
use crate::{Behavior, Flags, Float, Mode, ParseError, Shortest, Standard, Tie};

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Reads a decimal or hexadecimal number, and rounds its exact value once (15:1, 15:2).
    ///
    /// After an optional `+` or `-` comes one of these, with letters in either case and no spaces:
    ///
    /// - digits with at most one point, then optionally `e` and a signed exponent: `12`, `.5`, `6.02e+23`;
    /// - `0x`, hexadecimal digits with at most one point, then optionally `p` and a signed decimal
    ///   exponent of two: `0x1.8p-3`;
    /// - `inf` or `infinity`, which converts as an infinity of another format does;
    /// - `nan`, the quiet NaN of that sign with no payload, or +0 with `INVALID` in a format without one;
    /// - `snan`, the signaling NaN with a payload of 1 and no flag, or as `nan` in a format without one.
    ///
    /// Digits and exponents may be of any length. Digits past those that can matter cost linear time.
    ///
    /// # Errors
    ///
    /// Fails if the text is not such a number, or with [`ParseError::TooClose`].
    ///
    /// ```
    /// use binade_softfloat::{F16, Rounding};
    ///
    /// let (low, _) = F16::parse_with("0.1", Rounding::TowardNegative)?;
    /// let (high, _) = F16::parse_with("0.1", Rounding::TowardPositive)?;
    /// assert_eq!((low.to_bits(), high.to_bits()), (0x2E66, 0x2E67));
    /// # Ok::<(), binade_softfloat::ParseError>(())
    /// ```
    #[inline]
    pub fn parse_with(text: &str, behavior: impl Behavior) -> Result<(Self, Flags), ParseError> {
        Self::ENGINE.parse(text, behavior.resolve::<M>().borrow()).map(Self::from_outcome)
    }

    /// Returns the fewest decimal digits that read back as this value, or `None` if it is not finite (15:3).
    ///
    /// Reading back rounds ties to even at the full precision, and must not overflow. Of several such
    /// strings the result is the nearest to the value, and of two equally near, the one whose last digit
    /// is even (10 counts as even against 9).
    ///
    /// ```
    /// use binade_softfloat::F32;
    ///
    /// let shortest = F32::from(-0.00125).shortest().unwrap();
    /// assert_eq!((shortest.is_negative(), shortest.digits(), shortest.exponent()), (true, "125", -3));
    /// ```
    #[must_use]
    #[inline]
    pub fn shortest(self) -> Option<Shortest<<S::Word as Word>::Digits>> {
        self.shortest_with(Tie::Even)
    }

    /// As [`shortest`](Self::shortest), with a choice between two strings that are equally near.
    #[must_use]
    #[inline]
    pub fn shortest_with(self, tie: Tie) -> Option<Shortest<<S::Word as Word>::Digits>> {
        Self::ENGINE.shortest(self.word(), tie)
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> FromStr for Float<S, W, M> {
    type Err = ParseError;

    /// As [`parse_with`](Self::parse_with), in the mode of the type.
    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse_with(text, M::default()).map(|(value, _)| value)
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> fmt::Debug for Float<S, W, M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x?}", self.to_bits())
    }
}
