//! The binary engine as one of the [`Scalar`] engines.

use core::cmp::Ordering;
use core::fmt;

use super::{Arithmetic, Engine, Layout, MinMax, Number, Screening};
use crate::datum::Datum;
use crate::engine::{Flagged, Scalar};
use crate::text::Style;
use crate::word::{Uint, Word};
use crate::{
    Class, Decoded, Env, Flags, HostPath, IntegerFormat, Notation, ParseError, PrintError, ToInt,
    TotalOrder, host,
};

/// Implements methods by the inherent ones of the same names.
macro_rules! inherent {
    ($($name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($parameter: $type),*) -> $result {
            self.$name($($parameter),*)
        }
    )*};
}

impl<L: Layout<Word = W>, W: Word> Scalar for Engine<L> {
    type Word = W;

    inherent! {
        arithmetic_anywhere(
            operation: Arithmetic, operands: [W; 3], may_use_host: bool, env: &Env
        ) -> (W, Flags);
        compare(left: W, right: W, signaling: bool, env: &Env) -> (Option<Ordering>, Flags);
        test(left: W, right: W, signaling: bool, accepts: [bool; 2], env: &Env) -> (bool, Flags);
        total_cmp(left: W, right: W, magnitude: bool, twins: TotalOrder) -> Ordering;
        min_max(left: W, right: W, operation: MinMax, env: &Env) -> (W, Flags);
        round_to_integral(bits: W, env: &Env) -> (W, Flags);
        scale_b(bits: W, scale: i64, env: &Env) -> (W, Flags);
        log_b(bits: W, env: &Env) -> (W, Flags);
        next(bits: W, down: bool, env: &Env) -> (W, Flags);
        payload(bits: W) -> W;
        nan_with_payload(bits: W, signaling: bool) -> W;
        classify(bits: W) -> Class;
        is_canonical(bits: W) -> bool;
        is_negative(bits: W) -> bool;
        with_sign(bits: W, negative: bool) -> W;
        negate(bits: W) -> W;
        parse(text: &str, env: &Env) -> Result<(W, Flags), ParseError>;
        print(bits: W, style: Style<'_>, out: &mut dyn fmt::Write) -> Result<Flags, PrintError>;
    }

    #[inline(always)]
    fn has_bare_path(self, operation: Arithmetic, env: &Env) -> bool {
        host::has_bare_path(self.format(), operation, env)
    }

    #[inline(always)]
    fn bare(self, operation: Arithmetic, operands: [W; 3], _: &Env) -> Option<W> {
        host::bare(self, operation, operands)
    }

    fn host_path(self, env: &Env) -> HostPath {
        host::status(self.format(), env)
    }

    #[inline]
    fn remainder(self, left: W, right: W, nearest: bool, env: &Env) -> (W, Flags) {
        let ((remainder, _), flags) = self.remainder(left, right, nearest, env);
        (remainder, flags)
    }

    #[inline(always)]
    fn to_int<I: Uint>(self, bits: W, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        self.to_int(bits, integer, env)
    }

    #[inline(always)]
    fn convert_integer<I: Uint>(self, bits: I, integer: IntegerFormat, env: &Env) -> (W, Flags) {
        self.convert_integer(bits, integer, env)
    }

    #[inline]
    fn round_exact(
        self,
        negative: bool,
        limbs: &mut [u64],
        exponent: i64,
        sticky: bool,
        env: &Env,
    ) -> (W, Flags) {
        self.deliver(Number::from_limbs(negative, limbs, exponent, sticky), env)
    }

    #[inline]
    fn export<R>(
        self,
        bits: W,
        env: &Env,
        deliver: impl FnOnce(&Datum) -> (R, Flags),
    ) -> (R, Flags) {
        let mut seen = Screening::NEW;
        let number = self.read(bits, &mut seen, env);
        let (result, flags) = deliver(&if seen.is_clean() {
            Datum::Binary(number.resize())
        } else {
            Datum::Nan(self.propagated(&seen, env))
        });
        (result, seen.flags(flags, env))
    }

    fn import(self, datum: &Datum, env: &Env) -> (W, Flags) {
        match datum.in_binary() {
            Ok(Number::Infinite(negative)) => self.import_infinity(negative, env),
            Ok(number) => self.deliver(number, env),
            Err(nan) => self.nan(nan),
        }
    }

    #[inline(always)]
    fn convert<T: Scalar>(self, bits: W, target: T, env: &Env) -> Flagged<T> {
        target.convert_binary(self, bits, env)
    }

    #[inline(always)]
    fn convert_binary<S: Layout>(self, source: Engine<S>, bits: S::Word, env: &Env) -> (W, Flags) {
        source.convert(bits, self, env)
    }

    #[inline]
    fn largest(self) -> W {
        self.pack(false, self.largest_rank(self.precision()))
    }

    #[inline]
    fn decode<const N: usize>(self, bits: W) -> Decoded<N> {
        self.decode(bits)
    }

    #[inline(always)]
    fn write_quickly(
        self,
        bits: W,
        notation: Notation,
        out: &mut dyn fmt::Write,
    ) -> Option<fmt::Result> {
        self.print_compactly(bits, (notation, "e"), self.sign_bit(bits), out)
    }
}
