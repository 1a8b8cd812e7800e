//! What the binary, decimal and double-double engines all do. The typed interface and the catalogue
//! are written once, on this.

use core::cmp::Ordering;
use core::fmt;
use core::hint::select_unpredictable;

use crate::binary::{Arithmetic, Engine, Layout, MinMax};
use crate::datum::Datum;
use crate::text::{Style, padded};
use crate::word::{Uint, Word};
use crate::{
    Class, Decoded, Env, Flags, HostPath, IntegerFormat, Notation, ParseError, PrintError,
    Rounding, ToInt, TotalOrder,
};

/// An encoding, with the flags of the operation that gave it.
pub type Flagged<E> = (<E as Scalar>::Word, Flags);

/// The operations of one format, on encodings with zeros above its width. The
/// [`Float`](crate::Float) method of like name has the rule of each.
pub trait Scalar: Copy {
    type Word: Word;

    /// Reads as many of the operands as the operation takes.
    fn arithmetic_anywhere(
        self,
        operation: Arithmetic,
        operands: [Self::Word; 3],
        may_use_host: bool,
        env: &Env,
    ) -> Flagged<Self>;

    /// Tells whether [`bare`](Self::bare) serves the operation under `env`.
    #[inline(always)]
    fn has_bare_path(self, _: Arithmetic, _: &Env) -> bool {
        false
    }

    /// Computes on the host, without flags, unless the operands or the host's state rule it out.
    #[inline(always)]
    fn bare(self, _: Arithmetic, _: [Self::Word; 3], _: &Env) -> Option<Self::Word> {
        None
    }

    fn host_path(self, _: &Env) -> HostPath {
        HostPath::Unavailable
    }

    /// The quotient is rounded to nearest, or else toward zero.
    fn remainder(
        self,
        left: Self::Word,
        right: Self::Word,
        nearest: bool,
        env: &Env,
    ) -> Flagged<Self>;

    /// With `signaling`, a quiet NaN is invalid too.
    fn compare(
        self,
        left: Self::Word,
        right: Self::Word,
        signaling: bool,
        env: &Env,
    ) -> (Option<Ordering>, Flags);

    /// Tells whether `left` is less, or equal, as far as each of those is accepted.
    #[inline(always)]
    fn test(
        self,
        left: Self::Word,
        right: Self::Word,
        signaling: bool,
        accepts: [bool; 2],
        env: &Env,
    ) -> (bool, Flags) {
        let (ordering, flags) = self.compare(left, right, signaling, env);
        (is_accepted(ordering, accepts), flags)
    }

    fn total_cmp(
        self,
        left: Self::Word,
        right: Self::Word,
        magnitude: bool,
        twins: TotalOrder,
    ) -> Ordering;

    fn min_max(
        self,
        left: Self::Word,
        right: Self::Word,
        operation: MinMax,
        env: &Env,
    ) -> Flagged<Self>;

    fn round_to_integral(self, bits: Self::Word, env: &Env) -> Flagged<Self>;

    /// Converts to two's complement in the low bits of an `I`.
    fn to_int<I: Uint>(
        self,
        bits: Self::Word,
        integer: IntegerFormat,
        env: &Env,
    ) -> (ToInt<I>, Flags);

    /// Converts from the low bits of an `I`.
    fn convert_integer<I: Uint>(self, bits: I, integer: IntegerFormat, env: &Env) -> Flagged<Self>;

    /// Rounds `limbs` × radix^`exponent`, or with `sticky`, a value just beyond that. The limbs may
    /// be overwritten.
    fn round_exact(
        self,
        negative: bool,
        limbs: &mut [u64],
        exponent: i64,
        sticky: bool,
        env: &Env,
    ) -> Flagged<Self>;

    /// Reads the operand of a conversion, hands it to `deliver`, and adds the flags of reading.
    fn export<R>(
        self,
        bits: Self::Word,
        env: &Env,
        deliver: impl FnOnce(&Datum) -> (R, Flags),
    ) -> (R, Flags);

    /// Delivers the result of a conversion.
    fn import(self, datum: &Datum, env: &Env) -> Flagged<Self>;

    #[inline]
    fn convert<T: Scalar>(self, bits: Self::Word, target: T, env: &Env) -> Flagged<T> {
        self.export(bits, env, |datum| target.import(datum, env))
    }

    /// Converts from a binary format, for which a target may have a shorter way.
    #[inline]
    fn convert_binary<L: Layout>(
        self,
        source: Engine<L>,
        bits: L::Word,
        env: &Env,
    ) -> Flagged<Self> {
        source.export(bits, env, |datum| self.import(datum, env))
    }

    /// Converts from a double-double, which a [`Datum`] may be too short to hold.
    #[inline]
    fn convert_pair(
        self,
        source: impl Scalar<Word = u128>,
        bits: u128,
        env: &Env,
    ) -> Flagged<Self> {
        source.export(bits, env, |datum| self.import(datum, env))
    }

    fn scale_b(self, bits: Self::Word, scale: i64, env: &Env) -> Flagged<Self>;
    fn log_b(self, bits: Self::Word, env: &Env) -> Flagged<Self>;
    fn next(self, bits: Self::Word, down: bool, env: &Env) -> Flagged<Self>;
    fn payload(self, bits: Self::Word) -> Self::Word;
    fn nan_with_payload(self, bits: Self::Word, signaling: bool) -> Self::Word;

    /// Returns +0, in a decimal format with the exponent 0.
    #[inline(always)]
    fn positive_zero(self) -> Self::Word {
        Uint::ZERO
    }

    fn largest(self) -> Self::Word;
    fn classify(self, bits: Self::Word) -> Class;
    fn is_canonical(self, bits: Self::Word) -> bool;
    fn is_negative(self, bits: Self::Word) -> bool;
    fn with_sign(self, bits: Self::Word, negative: bool) -> Self::Word;
    fn negate(self, bits: Self::Word) -> Self::Word;
    fn decode<const N: usize>(self, bits: Self::Word) -> Decoded<N>;

    fn parse(self, text: &str, env: &Env) -> Result<Flagged<Self>, ParseError>;

    /// Writes the prefix of `style` and then the magnitude, or fails.
    fn print(
        self,
        bits: Self::Word,
        style: Style<'_>,
        out: &mut dyn fmt::Write,
    ) -> Result<Flags, PrintError>;

    /// Returns the sign as text: none for a NaN, and `positive` for a value that is not negative.
    #[inline]
    fn sign_text(self, bits: Self::Word, positive: &'static str) -> &'static str {
        match self.classify(bits) {
            Class::QuietNan | Class::SignalingNan | Class::Unsupported => "",
            _ => select_unpredictable(self.is_negative(bits), "-", positive),
        }
    }

    /// As [`write`](Self::write), for the notations that a format has a quicker way to.
    #[inline(always)]
    fn write_quickly(
        self,
        _: Self::Word,
        _: Notation,
        _: &mut dyn fmt::Write,
    ) -> Option<fmt::Result> {
        None
    }

    /// Writes the whole text, or fails.
    #[inline]
    fn write(
        self,
        bits: Self::Word,
        notation: Notation,
        rounding: Rounding,
        out: &mut dyn fmt::Write,
    ) -> Result<Flags, PrintError> {
        if let Some(written) = self.write_quickly(bits, notation, out) {
            return Ok(written.map(|()| Flags::NONE)?);
        }
        let prefix = self.sign_text(bits, "");
        self.print(bits, Style { notation, rounding, prefix, marker: "e" }, out)
    }

    /// Writes with the formatter's sign and padding, and `marker` before an exponent.
    fn display(
        self,
        bits: Self::Word,
        notation: Notation,
        rounding: Rounding,
        marker: &str,
        formatter: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let prefix = self.sign_text(bits, if formatter.sign_plus() { "+" } else { "" });
        let style = Style { notation, rounding, prefix, marker };
        padded(&|style, out| self.print(bits, style, out), style, formatter)
    }
}

/// Tells whether an ordering is less, or equal, as far as each of those is accepted.
#[inline(always)]
pub fn is_accepted(ordering: Option<Ordering>, [less, equal]: [bool; 2]) -> bool {
    (less & (ordering == Some(Ordering::Less))) | (equal & (ordering == Some(Ordering::Equal)))
}
