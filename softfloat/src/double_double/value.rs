//! The exact value of a pair (17:2), and rounding to a pair (17:5).

use super::steps::is_finite;
use super::{EMIN, HALF, INFINITY, SIGN, halves, join, power_of_two};
use crate::binary::{Number, Screening, Unpacked};
use crate::word::{Limbs, Uint};
use crate::{Env, Flags, Rounding};

/// A number of 53 bits with any exponent, or on its way to rounding, of 64 with a sticky bit.
pub type Term = Unpacked<u64>;

/// Holds the value of any pair, and the midpoints beside it.
pub type Span = Limbs<34>;

/// Holds a product of pairs, or the digits that can matter in a text.
pub type Long = Limbs<72>;

/// The exponent of the least positive binary64 value.
pub const LEAST: i32 = -1074;

/// The largest canonical pair.
pub const LARGEST: u128 = join([INFINITY - 1, power_of_two(970) - 1]);

/// Both sign bits.
pub const SIGNS: u128 = join([SIGN; 2]);

/// Returns ±2^`exponent`.
pub fn power<U: Uint>(negative: bool, exponent: i32) -> Unpacked<U> {
    Unpacked { negative, exponent, significand: U::bit(U::BITS - 1) }
}

fn is_power(term: Term) -> bool {
    term.significand << 1 == 0
}

/// A value other than zero: the nearest number of 53 bits, with ties to even, and what is left.
#[derive(Clone, Copy)]
pub struct Sum {
    pub head: Term,
    pub tail: Option<Term>,
}

impl From<Term> for Sum {
    fn from(head: Term) -> Self {
        Self { head, tail: None }
    }
}

impl Sum {
    /// Splits a value. A sticky bit must lie below 2^-1075, or 55 places into the tail.
    #[inline]
    pub fn split<U: Uint>(value: Unpacked<U>) -> Self {
        let Unpacked { negative, exponent, significand } = value;
        let rounded = value.resize::<u64>().round_to(53, Rounding::TiesToEven);
        let up = rounded.flags.contains(Flags::ROUNDED_UP);
        let (rest, scale) = ((significand << 53).negate_if(up), exponent - 52 - U::BITS as i32);
        Self {
            head: Unpacked::normalize(negative, rounded.units, exponent - 52),
            tail: (!rest.is_zero())
                .then(|| Unpacked::normalize(negative != up, rest, scale).resize()),
        }
    }

    /// Returns the exact sum of two terms of at most 54 bits, unless it is zero.
    #[inline]
    pub fn of(left: Term, right: Term) -> Option<Self> {
        let (head, tail) =
            if left.exponent < right.exponent { (right, left) } else { (left, right) };
        let half_unit = Self { head, tail: Some(tail) }.half_unit();
        if tail.exponent < half_unit {
            return Some(Self { head, tail: Some(tail) });
        }
        head.resize::<u128>().plus(tail.resize(), 54).map(Self::split)
    }

    /// Returns the value in one word, with a sticky bit if that is too short.
    #[inline]
    pub fn total<U: Uint>(self) -> Unpacked<U> {
        let head = self.head.resize();
        self.tail.and_then(|tail| head.plus(tail.resize(), U::BITS - 4)).unwrap_or(head)
    }

    pub fn terms(self) -> impl Iterator<Item = Term> + Clone {
        [Some(self.head), self.tail].into_iter().flatten()
    }

    /// Returns the exponent of the leading bit.
    #[inline]
    pub fn exponent(self) -> i32 {
        let reduced = self.tail.is_some_and(|tail| tail.negative != self.head.negative);
        self.head.exponent - i32::from(reduced && is_power(self.head))
    }

    /// Returns the exponent of the lowest bit that is set.
    pub fn last_place(self) -> i32 {
        let last = self.tail.unwrap_or(self.head);
        last.exponent - 63 + last.significand.trailing_zeros() as i32
    }

    /// Returns the exponent of half the distance from the head to its neighbour beyond the tail.
    #[inline]
    fn half_unit(self) -> i32 {
        self.exponent() - 53
    }

    /// Returns the exponent of the last place of the low half.
    fn quantum(self) -> i32 {
        self.tail.map_or(LEAST, |tail| (tail.exponent - 52).max(LEAST))
    }

    /// Returns the exponent of the distance to the next canonical pair, below if `down`.
    pub fn gap(self, down: bool) -> i32 {
        // Past a tie the head changes, and the tail shrinks again.
        let shrinks = |tail: Term| tail.negative != down || tail.exponent == self.half_unit();
        let halved = self.tail.is_some_and(|tail| is_power(tail) && shrinks(tail));
        (self.quantum() - i32::from(halved)).max(LEAST)
    }

    /// Rounds to a multiple of 2^`quantum`, which may be zero.
    pub fn to_multiple(self, quantum: i32, rounding: Rounding) -> (Value, Flags) {
        let negative = self.head.negative;
        if self.head.exponent - quantum < 55 {
            let value = self.total::<u128>();
            let rounded = value.round_to_any(value.exponent + 1 - quantum, rounding);
            let sum = (rounded.units != 0)
                .then(|| Self::split(Unpacked::normalize(negative, rounded.units, quantum)));
            return (Value::new(negative, sum), rounded.flags);
        }
        // The head is an even multiple, so only the tail is rounded. If it takes from the
        // magnitude, toward zero for it is away from zero for the sum.
        let Some(tail) = self.tail.filter(|tail| tail.exponent - quantum < 63) else {
            return (Value::Finite(self), Flags::NONE);
        };
        let opposed = tail.negative != negative;
        let rounding = match rounding {
            Rounding::TowardZero if opposed => Rounding::AwayFromZero,
            Rounding::AwayFromZero if opposed => Rounding::TowardZero,
            Rounding::TiesToAway if opposed => Rounding::TiesTowardZero,
            Rounding::TiesTowardZero if opposed => Rounding::TiesToAway,
            _ => rounding,
        };
        let rounded = tail.round_to_any(tail.exponent + 1 - quantum, rounding);
        let sum = match rounded.units {
            0 => Some(self.head.into()),
            units => Self::of(self.head, Unpacked::normalize(tail.negative, units, quantum)),
        };
        let inexact = rounded.flags.contains(Flags::INEXACT);
        let up = inexact && rounded.flags.contains(Flags::ROUNDED_UP) != opposed;
        (Value::new(negative, sum), Flags::rounded(inexact, up))
    }

    /// Rounds to a canonical pair.
    pub fn round(self, env: &Env) -> (u128, Flags) {
        let negative = self.head.negative;
        let (rounded, mut flags) = self.to_multiple(self.quantum(), env.rounding);
        if self.exponent() < EMIN {
            flags |= Flags::TINY | Flags::UNDERFLOW.when(flags.contains(Flags::INEXACT));
        }
        let Value::Finite(Self { head, tail }) = rounded else {
            return (lone(HALF.zero(negative)), flags);
        };
        if head.exponent > 1023 {
            let outward = env.rounding.overflows_outward(negative) && !env.saturate;
            let bits = infinity(negative, &env.with_saturate(!outward));
            return (bits, Flags::OVERFLOW | Flags::rounded(true, outward));
        }
        let mut encode = |term: Term, zero: u64| {
            if env.flush_to_zero && term.exponent < -1022 {
                flags |= Flags::TINY | Flags::UNDERFLOW | Flags::INEXACT.when(env.flush_is_inexact);
                return zero;
            }
            HALF.round(term, &Env::IEEE).0
        };
        (join([encode(head, HALF.zero(negative)), tail.map_or(0, |tail| encode(tail, 0))]), flags)
    }
}

/// Returns the pair whose low half is +0.
pub fn lone(high: u64) -> u128 {
    join([high, 0])
}

/// Encodes an infinity, or what stands for it.
pub fn infinity(negative: bool, env: &Env) -> u128 {
    match (env.saturate, negative) {
        (false, _) => lone(HALF.sign(negative) | INFINITY),
        (true, false) => LARGEST,
        (true, true) => LARGEST ^ SIGNS,
    }
}

/// Returns the first half that is an infinity or a NaN, for which the pair then stands.
#[inline]
pub fn special(bits: u128) -> Option<u64> {
    halves(bits).into_iter().find(|&half| !is_finite(half))
}

/// What a pair that is not a NaN stands for. A zero and an infinity hold their sign.
#[derive(Clone, Copy)]
pub enum Value {
    Zero(bool),
    Finite(Sum),
    Infinite(bool),
}

impl Value {
    pub fn new(negative: bool, sum: Option<Sum>) -> Self {
        sum.map_or(Self::Zero(negative), Self::Finite)
    }

    pub fn from_number<U: Uint>(number: Number<U>) -> Self {
        match number {
            Number::Zero(negative) => Self::Zero(negative),
            Number::Finite(value) => Self::Finite(Sum::split(value)),
            Number::Infinite(negative) => Self::Infinite(negative),
        }
    }

    /// Reads the next operand. A NaN is noted, and reads as a zero of its sign.
    #[inline]
    pub fn read(bits: u128, seen: &mut Screening<u64>, env: &Env) -> Self {
        let [high, low] = special(bits).map_or(halves(bits), |half| [half, 0]);
        match (HALF.read(high, seen, env), HALF.read(low, seen, env)) {
            (Number::Finite(high), Number::Finite(low)) => {
                Self::new(high.negative, Sum::of(high, low))
            }
            (Number::Finite(term), _) | (_, Number::Finite(term)) => Self::Finite(term.into()),
            (Number::Infinite(negative), _) => Self::Infinite(negative),
            (Number::Zero(negative), _) => Self::Zero(negative),
        }
    }

    /// As [`read`](Self::read), for the operations that have no behaviour.
    #[inline(never)]
    pub fn of(bits: u128) -> Self {
        Self::read(bits, &mut { Screening::NEW }, &Env::IEEE)
    }

    pub fn is_negative(self) -> bool {
        match self {
            Self::Zero(negative) | Self::Infinite(negative) => negative,
            Self::Finite(sum) => sum.head.negative,
        }
    }

    pub fn deliver(self, env: &Env) -> (u128, Flags) {
        match self {
            Self::Zero(negative) => (lone(HALF.zero(negative)), Flags::NONE),
            Self::Finite(sum) => sum.round(env),
            Self::Infinite(negative) => (infinity(negative, env), Flags::NONE),
        }
    }
}

/// Returns `integer` × 2^`scale`, or with `sticky`, a value just beyond that. Only a [`Long`] has
/// room for the sticky bit of any value.
pub fn scaled_integer<U: Uint>(negative: bool, integer: U, scale: i64, sticky: bool) -> Value {
    if integer.is_zero() {
        return Value::new(negative, sticky.then(|| Term::extreme(negative, false).into()));
    }
    let mut value = Unpacked::normalize(negative, integer, 0).scaled(scale);
    value.significand = value.significand | U::from_bool(sticky);
    Value::Finite(Sum::split(value))
}
