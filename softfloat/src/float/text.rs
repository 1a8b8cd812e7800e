//! Parsing and printing.

use core::borrow::Borrow;
use core::fmt;
use core::str::FromStr;

use crate::engine::Scalar;
use crate::word::Word;
use crate::{
    Behavior, BinaryStandard, Flags, Float, Mode, Notation, ParseError, PrintError, Rounding,
    Shortest, Standard, Tie,
};

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Reads a decimal or hexadecimal number, and rounds its exact value once (15:1, 15:2).
    ///
    /// After an optional `+` or `-` comes one of these, with letters in either case and no spaces:
    ///
    /// - digits with at most one point, then optionally `e` and a signed exponent: `12`, `.5`,
    ///   `6.02e+23`;
    /// - `0x`, hexadecimal digits with at most one point, then optionally `p` and a signed decimal
    ///   exponent of two: `0x1.8p-3`;
    /// - `inf` or `infinity`, which converts as an infinity of another format does;
    /// - `nan`, the quiet NaN of that sign with no payload, or +0 with `INVALID` in a format
    ///   without one;
    /// - `snan`, the signaling NaN with a payload of 1 and no flag, or as `nan` in a format without
    ///   one.
    ///
    /// Digits and exponents may be of any length. Digits past those that can matter cost linear
    /// time.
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

    /// Writes the value in a notation. `Fixed` and `Scientific` round in the given direction, and
    /// return `INEXACT` and `ROUNDED_UP` as they apply; the others return no flag. A subnormal is
    /// written as it is.
    ///
    /// # Errors
    ///
    /// Fails if `out` does, or if the text would be [too long](PrintError::TooLong).
    ///
    /// ```
    /// use binade_softfloat::{F64, Notation, Rounding};
    ///
    /// let mut text = String::new();
    /// F64::from(2.675).write_with(&mut text, Notation::Fixed(2), Rounding::TowardPositive)?;
    /// assert_eq!(text, "2.68");
    /// # Ok::<(), binade_softfloat::PrintError>(())
    /// ```
    #[inline]
    pub fn write_with(
        self,
        out: &mut impl fmt::Write,
        notation: Notation,
        rounding: Rounding,
    ) -> Result<Flags, PrintError> {
        Self::ENGINE.write(self.word(), notation, rounding, out)
    }

    /// Displays the value in a notation, rounding in the direction of the type's mode.
    ///
    /// A text that would be [too long](PrintError::TooLong) is abbreviated to its first 40 digits,
    /// as `1.234...e-999999`. So is that of the `fmt` traits.
    ///
    /// ```
    /// use binade_softfloat::{F16, Notation};
    ///
    /// let tenth: F16 = "0.1".parse()?;
    /// assert_eq!(tenth.display(Notation::Exact).to_string(), "0.0999755859375");
    /// assert_eq!(format!("{tenth} {tenth:.6} {tenth:.2e} {tenth:x}"), "0.1 0.099976 1.00e-1 0x1.998p-4");
    /// # Ok::<(), binade_softfloat::ParseError>(())
    /// ```
    #[must_use]
    pub fn display(self, notation: Notation) -> impl fmt::Display {
        fmt::from_fn(move |formatter| {
            Self::ENGINE.display(self.word(), notation, M::ENV.rounding, "e", formatter)
        })
    }
}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Returns the fewest decimal digits that read back as this value, or `None` if it is not
    /// finite (15:3).
    ///
    /// Reading back rounds ties to even at the full precision, and must not overflow. Of several
    /// such strings the result is the nearest to the value, and of two equally near, the one whose
    /// last digit is even (10 counts as even against 9).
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
        Self::BINARY.shortest(self.word(), tie)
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

macro_rules! formatting {
    ($($trait:ident $marker:literal: $plain:expr, $precise:expr, $doc:literal;)*) => {$(
        #[doc = $doc]
        impl<S: Standard<W>, const W: usize, M: Mode> fmt::$trait for Float<S, W, M> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                let notation = formatter.precision().map_or($plain, |places| $precise(places as u32));
                Self::ENGINE.display(self.word(), notation, M::ENV.rounding, $marker, formatter)
            }
        }
    )*};
}
formatting! {
    Debug "e": Notation::Shortest(Tie::Even), Notation::Fixed,
        "Writes [`Notation::Shortest`], or with a precision, `Fixed`.";
    Display "e": Notation::ShortestPositional(Tie::Even), Notation::Fixed,
        "Writes [`Notation::ShortestPositional`], or with a precision, `Fixed`.";
    LowerExp "e": Notation::ShortestScientific(Tie::Even), Notation::Scientific,
        "Writes [`Notation::ShortestScientific`], or with a precision, `Scientific`.";
    UpperExp "E": Notation::ShortestScientific(Tie::Even), Notation::Scientific,
        "As `LowerExp`, with a capital `E`.";
    LowerHex "p": Notation::Hex, |_| Notation::Hex, "Writes [`Notation::Hex`], whatever the precision.";
}
