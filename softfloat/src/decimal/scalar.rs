//! The decimal engine as one of the [`Scalar`] engines.

use core::cmp::Ordering;
use core::fmt;

use super::{Engine, Layout};
use crate::binary::{self, Arithmetic, MinMax};
use crate::datum::Datum;
use crate::engine::Scalar;
use crate::text::Style;
use crate::word::{Uint, Word};
use crate::{Class, Decoded, Env, Flags, IntegerFormat, ParseError, PrintError, ToInt, TotalOrder};

/// Implements methods by the inherent ones of the same names: those of this very engine, or after
/// `.chosen()`, those that the formats of its word share.
macro_rules! delegate {
    ($($(.$via:ident())? fn $name:ident$(<$generic:ident>)?($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name$(<$generic: Uint>)?(self, $($parameter: $type),*) -> $result {
            self$(.$via())?.$name($($parameter),*)
        }
    )*};
}

impl<L: Layout<Word = W>, W: Word> Scalar for Engine<L> {
    type Word = W;

    delegate! {
        fn classify(bits: W) -> Class;
        fn import(datum: &Datum, env: &Env) -> (W, Flags);
        fn parse(text: &str, env: &Env) -> Result<(W, Flags), ParseError>;
        fn round_to_integral(bits: W, env: &Env) -> (W, Flags);
        fn to_int<I>(bits: W, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags);
        fn convert_integer<I>(bits: I, integer: IntegerFormat, env: &Env) -> (W, Flags);
        fn min_max(left: W, right: W, operation: MinMax, env: &Env) -> (W, Flags);
        fn compare(left: W, right: W, signaling: bool, env: &Env) -> (Option<Ordering>, Flags);
        fn total_cmp(left: W, right: W, magnitude: bool, twins: TotalOrder) -> Ordering;
        fn scale_b(bits: W, scale: i64, env: &Env) -> (W, Flags);
        .chosen() fn log_b(bits: W, env: &Env) -> (W, Flags);
        .chosen() fn next(bits: W, down: bool, env: &Env) -> (W, Flags);
        .chosen() fn payload(bits: W) -> W;
        .chosen() fn nan_with_payload(bits: W, signaling: bool) -> W;
        .chosen() fn is_canonical(bits: W) -> bool;
        .chosen() fn round_exact(
            negative: bool, limbs: &mut [u64], exponent: i64, sticky: bool, env: &Env
        ) -> (W, Flags);
        .chosen() fn print(
            bits: W, style: Style<'_>, out: &mut dyn fmt::Write
        ) -> Result<Flags, PrintError>;
    }

    #[inline(always)]
    fn arithmetic_anywhere(
        self,
        operation: Arithmetic,
        [a, b, c]: [W; 3],
        _: bool,
        env: &Env,
    ) -> (W, Flags) {
        match operation {
            Arithmetic::Add | Arithmetic::Sub => self.add(a, b, operation == Arithmetic::Sub, env),
            Arithmetic::Mul => self.mul(a, b, env),
            Arithmetic::Div => self.div(a, b, env),
            Arithmetic::Sqrt => self.sqrt(a, env),
            Arithmetic::MulAdd => self.mul_add(a, b, c, env),
        }
    }

    #[inline]
    fn remainder(self, left: W, right: W, nearest: bool, env: &Env) -> (W, Flags) {
        let (results, flags) = self.remainder_quotient(left, right, nearest, env);
        (results.0, flags)
    }

    #[inline]
    fn export<R>(
        self,
        bits: W,
        env: &Env,
        deliver: impl FnOnce(&Datum) -> (R, Flags),
    ) -> (R, Flags) {
        self.export(bits, env, deliver)
    }

    #[inline]
    fn convert_binary<S: binary::Layout>(
        self,
        source: binary::Engine<S>,
        bits: S::Word,
        env: &Env,
    ) -> (W, Flags) {
        if source.is_ordinary(bits) {
            return self.round_binary(source.unpack_normal(bits), env);
        }
        source.export(bits, env, |datum| self.chosen().import(datum, env))
    }

    #[inline]
    fn positive_zero(self) -> W {
        self.whole(0)
    }

    #[inline]
    fn largest(self) -> W {
        self.largest_of(false, self.precision())
    }

    #[inline(always)]
    fn is_negative(self, bits: W) -> bool {
        self.sign_bit(bits)
    }

    #[inline(always)]
    fn with_sign(self, bits: W, negative: bool) -> W {
        self.magnitude(bits) | self.sign(negative)
    }

    #[inline(always)]
    fn negate(self, bits: W) -> W {
        bits ^ self.sign(true)
    }

    #[inline]
    fn decode<const N: usize>(self, bits: W) -> Decoded<N> {
        self.decode(bits)
    }
}
