//! The operations that every family has, for pairs.

use core::cmp::Ordering;
use core::fmt;

use super::DoubleDoubleFormat::{self, Gcc, Qd};
use super::steps::{Emulated, Pair, Unit, is_nan};
use super::value::{LARGEST, Long, SIGNS, Span, Value, infinity, lone, scaled_integer, special};
use super::{Chain, HALF, exact, glibc, libgcc, qd, text};
use crate::binary::{Arithmetic, MinMax, Number, Screening};
use crate::datum::Datum;
use crate::engine::{Flagged, Scalar};
use crate::text::Style;
use crate::word::{Limbs, Uint, Widest};
use crate::{
    Class, Decoded, Env, Flags, HostPath, IntegerFormat, ParseError, PrintError, Rounding, ToInt,
    TotalOrder, host,
};

/// The operations of one double-double format.
#[derive(Clone, Copy)]
pub struct PairEngine(pub DoubleDoubleFormat);

/// The functions that only QD has.
#[derive(Clone, Copy, Debug)]
pub enum QdFunction {
    Square,
    Power(i32),
    Root(i32),
}

impl QdFunction {
    pub fn apply(self, bits: u128, may_use_host: bool, env: &Env) -> (u128, Flags) {
        Emulated::compute(env, may_use_host, |unit| match self {
            Self::Square => qd::sqr(unit.pair(bits)),
            Self::Power(exponent) => qd::npwr(unit.pair(bits), exponent),
            Self::Root(degree) => qd::nroot(unit.pair(bits), degree),
        })
    }
}

/// Returns the field of `env` that the host's unit cannot follow.
#[inline(always)]
fn obstacle(env: &Env) -> Option<&'static str> {
    [
        (env.rounding != Rounding::TiesToEven, "rounding"),
        (env.precision.is_some(), "precision"),
        (env.flush_to_zero, "flush_to_zero"),
        (env.denormals_are_zero, "denormals_are_zero"),
    ]
    .into_iter()
    .find_map(|(differs, field)| differs.then_some(field))
}

impl PairEngine {
    /// Runs any operation but `MulAdd`.
    #[inline(always)]
    fn steps<U: Unit>(self, unit: U, operation: Arithmetic, left: u128, right: u128) -> Pair<U> {
        let (left, right) = (unit.pair(left), unit.pair(right));
        match (self.0, operation) {
            (Gcc, Arithmetic::Add) => libgcc::add(left, right),
            (Gcc, Arithmetic::Sub) => libgcc::sub(left, right),
            (Gcc, Arithmetic::Mul) => libgcc::mul(left, right),
            (Gcc, Arithmetic::Div) => libgcc::div(left, right),
            (Gcc, _) => glibc::sqrt(left),
            (Qd, Arithmetic::Add) => qd::add(left, right),
            (Qd, Arithmetic::Sub) => qd::sub(left, right),
            (Qd, Arithmetic::Mul) => qd::mul(left, right),
            (Qd, Arithmetic::Div) => qd::div(left, right),
            (Qd, _) => qd::sqrt(left),
        }
    }

    /// Computes on the host, unless that gives a NaN which `env` might choose otherwise.
    #[inline(always)]
    pub(crate) fn on_host<C: Chain>(
        self,
        chain: C,
        operation: Arithmetic,
        [left, right]: [u128; 2],
        env: &Env,
    ) -> Option<u128> {
        let result = self.steps(chain, operation, left, right);
        let wrong = match self.0 {
            Qd if C::HAS_SSE_NANS && env.nan == Env::X86_SSE.nan => false,
            Qd => is_nan(result.1.bits()),
            Gcc => is_nan(result.0.bits()) || is_nan(result.1.bits()),
        };
        (!wrong).then(|| result.to_bits())
    }

    #[inline(never)]
    fn emulate(
        self,
        operation: Arithmetic,
        [a, b, c]: [u128; 3],
        may_use_host: bool,
        env: &Env,
    ) -> (u128, Flags) {
        if (self.0, operation) == (Qd, Arithmetic::MulAdd) {
            return exact::mul_add([a, b, c], env);
        }
        Emulated::compute(env, may_use_host, |unit| match operation {
            Arithmetic::MulAdd => glibc::mul_add(unit.pair(a), unit.pair(b), unit.pair(c)),
            _ => self.steps(unit, operation, a, b),
        })
    }
}

impl Scalar for PairEngine {
    type Word = u128;

    #[inline(always)]
    fn arithmetic_anywhere(
        self,
        operation: Arithmetic,
        operands: [u128; 3],
        may_use_host: bool,
        env: &Env,
    ) -> (u128, Flags) {
        self.emulate(operation, operands, may_use_host, env)
    }

    #[inline(always)]
    fn has_bare_path(self, operation: Arithmetic, env: &Env) -> bool {
        operation != Arithmetic::MulAdd && obstacle(env).is_none()
    }

    #[inline(always)]
    fn bare(self, operation: Arithmetic, [left, right, _]: [u128; 3], env: &Env) -> Option<u128> {
        match host::quick_chain() {
            Some(chain) => self.on_host(chain, operation, [left, right], env),
            None => self.on_host(host::checked_chain()?, operation, [left, right], env),
        }
    }

    fn host_path(self, env: &Env) -> HostPath {
        match (HALF.host_path(&Env::IEEE), obstacle(env)) {
            (HostPath::Unavailable, _) => HostPath::Unavailable,
            (_, Some(field)) => HostPath::Mode(field),
            (HostPath::Ready, _) if host::checked_chain().is_none() => HostPath::Unavailable,
            (state, _) => state,
        }
    }

    fn remainder(self, left: u128, right: u128, nearest: bool, env: &Env) -> (u128, Flags) {
        Emulated::compute(env, false, |unit| {
            let function = match (self.0, nearest) {
                (Gcc, true) => glibc::remainder,
                (Gcc, false) => glibc::truncated_remainder,
                (Qd, true) => qd::remainder,
                (Qd, false) => qd::truncated_remainder,
            };
            function(unit.pair(left), unit.pair(right))
        })
    }

    fn compare(
        self,
        left: u128,
        right: u128,
        signaling: bool,
        env: &Env,
    ) -> (Option<Ordering>, Flags) {
        exact::compare(left, right, signaling, env)
    }

    fn total_cmp(self, left: u128, right: u128, magnitude: bool, twins: TotalOrder) -> Ordering {
        exact::total_cmp(left, right, magnitude, twins)
    }

    fn min_max(self, left: u128, right: u128, operation: MinMax, env: &Env) -> (u128, Flags) {
        exact::min_max(left, right, operation, env)
    }

    fn round_to_integral(self, bits: u128, env: &Env) -> (u128, Flags) {
        exact::on_number(bits, env, |value| exact::round_to_integral(value, env))
    }

    fn to_int<I: Uint>(self, bits: u128, integer: IntegerFormat, env: &Env) -> (ToInt<I>, Flags) {
        let mut seen = Screening::NEW;
        let (outcome, flags) = match Value::read(bits, &mut seen, env) {
            Value::Finite(sum) if integer.width <= 64 => sum.total::<u128>().to_int(integer, env),
            Value::Finite(sum) => sum.total::<Widest>().to_int(integer, env),
            _ => HALF.to_int(special(bits).unwrap_or(0), integer, env),
        };
        (outcome, seen.flags(flags, env))
    }

    fn convert_integer<I: Uint>(self, bits: I, integer: IntegerFormat, env: &Env) -> (u128, Flags) {
        let (negative, magnitude) = integer.split(bits);
        scaled_integer(negative, magnitude, 0, false).deliver(env)
    }

    fn round_exact(
        self,
        negative: bool,
        limbs: &mut [u64],
        exponent: i64,
        sticky: bool,
        env: &Env,
    ) -> (u128, Flags) {
        let length = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1);
        let (dropped, kept) = limbs[..length].split_at(length.saturating_sub(Long::LIMBS));
        let sticky = sticky || dropped.iter().any(|&limb| limb != 0);
        let scale = exponent.saturating_add(64 * dropped.len() as i64);
        match length <= Widest::LIMBS && !sticky {
            true => scaled_integer(negative, Widest::from_slice(kept), scale, false),
            false => scaled_integer(negative, Long::from_slice(kept), scale, sticky),
        }
        .deliver(env)
    }

    fn export<R>(
        self,
        bits: u128,
        env: &Env,
        deliver: impl FnOnce(&Datum) -> (R, Flags),
    ) -> (R, Flags) {
        let mut seen = Screening::NEW;
        let (result, flags) = deliver(&match Value::read(bits, &mut seen, env) {
            _ if !seen.is_clean() => Datum::Nan(HALF.propagated(&seen, env)),
            Value::Zero(negative) => Datum::Binary(Number::Zero(negative)),
            Value::Finite(sum) => Datum::Binary(Number::Finite(sum.total())),
            Value::Infinite(negative) => Datum::Binary(Number::Infinite(negative)),
        });
        (result, seen.flags(flags, env))
    }

    fn import(self, datum: &Datum, env: &Env) -> (u128, Flags) {
        // The word reaches far enough into the tail of a decimal: none of 34 digits is within
        // 2^-300 of a head without being equal to it. A test proves that.
        match datum.in_binary::<Widest>() {
            Ok(number) => Value::from_number(number).deliver(env),
            Err(_) => (lone(HALF.import(datum, env).0), Flags::NONE),
        }
    }

    #[inline]
    fn convert<T: Scalar>(self, bits: u128, target: T, env: &Env) -> Flagged<T> {
        target.convert_pair(self, bits, env)
    }

    fn convert_pair(self, _: impl Scalar<Word = u128>, bits: u128, env: &Env) -> (u128, Flags) {
        exact::on_number(bits, env, |value| value.deliver(env))
    }

    fn scale_b(self, bits: u128, scale: i64, env: &Env) -> (u128, Flags) {
        exact::on_number(bits, env, |value| exact::scale_b(value, scale, env))
    }

    fn log_b(self, bits: u128, env: &Env) -> (u128, Flags) {
        exact::on_number(bits, env, |value| match value {
            Value::Zero(_) => (infinity(true, env), Flags::DIVIDE_BY_ZERO),
            Value::Finite(sum) => {
                let (exponent, integer) =
                    (sum.exponent(), IntegerFormat { width: 32, signed: true });
                self.convert_integer(exponent as u64, integer, env)
            }
            Value::Infinite(_) => (infinity(false, env), Flags::NONE),
        })
    }

    fn next(self, bits: u128, down: bool, env: &Env) -> (u128, Flags) {
        match self.0 {
            Gcc => Emulated::compute(env, false, |unit| match down {
                true => -glibc::next_up(-unit.pair(bits)),
                false => glibc::next_up(unit.pair(bits)),
            }),
            Qd => exact::on_number(bits, env, |value| (exact::next(value, down), Flags::NONE)),
        }
    }

    fn payload(self, bits: u128) -> u128 {
        lone(HALF.payload(special(bits).unwrap_or(0)))
    }

    fn nan_with_payload(self, bits: u128, signaling: bool) -> u128 {
        match super::halves(Value::of(bits).deliver(&Env::IEEE).0) {
            [high, 0] if special(bits).is_none() => lone(HALF.nan_with_payload(high, signaling)),
            _ => 0,
        }
    }

    fn largest(self) -> u128 {
        LARGEST
    }

    fn classify(self, bits: u128) -> Class {
        exact::classify(bits)
    }

    fn is_canonical(self, bits: u128) -> bool {
        exact::is_canonical(bits, self.0 == Gcc)
    }

    fn is_negative(self, bits: u128) -> bool {
        Value::of(bits).is_negative()
    }

    fn with_sign(self, bits: u128, negative: bool) -> u128 {
        exact::with_sign(bits, negative)
    }

    #[inline(always)]
    fn negate(self, bits: u128) -> u128 {
        bits ^ SIGNS
    }

    fn decode<const N: usize>(self, bits: u128) -> Decoded<N> {
        match Value::of(bits) {
            Value::Finite(sum) => {
                let (value, exponent) = (sum.total::<Span>(), sum.last_place());
                let odd =
                    value.significand >> (Span::BITS - 1 - (value.exponent - exponent) as u32);
                let significand = odd.resize::<Limbs<N>>().0;
                Decoded::Finite { negative: value.negative, exponent, significand }
            }
            other => HALF.decode(special(bits).unwrap_or(HALF.zero(other.is_negative()))),
        }
    }

    fn parse(self, text: &str, env: &Env) -> Result<(u128, Flags), ParseError> {
        text::parse(text, env)
    }

    fn print(
        self,
        bits: u128,
        style: Style<'_>,
        out: &mut dyn fmt::Write,
    ) -> Result<Flags, PrintError> {
        text::print(bits, style, out)
    }
}
