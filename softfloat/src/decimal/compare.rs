//! Comparison, total order, and the minimum and maximum families (16:13, 16:14).

use core::cmp::Ordering;
use core::hint::select_unpredictable;

use super::{Engine, Finite, Layout, Number, power};
use crate::binary::{MinMax, Screening, from_call};
use crate::word::{Uint, Word};
use crate::{Env, Flags, TotalOrder};

#[inline(always)]
fn order<U: Uint>(left: U, right: U) -> Ordering {
    right.is_below(left).cmp(&left.is_below(right))
}

#[inline(always)]
fn reverse_if(ordering: Ordering, reverse: bool) -> Ordering {
    select_unpredictable(reverse, ordering.reverse(), ordering)
}

/// Orders by sign, with -0 below +0, and then by the order of the magnitudes.
#[inline(always)]
fn signed(left_negative: bool, right_negative: bool, magnitudes: Ordering) -> Ordering {
    right_negative.cmp(&left_negative).then(reverse_if(magnitudes, left_negative))
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    fn order_magnitudes(self, left: Number<W>, right: Number<W>) -> Ordering {
        let (Number::Finite(left), Number::Finite(right)) = (left, right) else {
            return matches!(left, Number::Infinite(_)).cmp(&matches!(right, Number::Infinite(_)));
        };
        let (high, low, swapped) = left.by_exponent(right);
        // With as many zeros as the precision, any coefficient but zero exceeds every other.
        let zeros = ((high.exponent - low.exponent) as u32).min(self.precision());
        let scaled = high.coefficient.full_product(power(zeros));
        reverse_if(order(scaled, low.coefficient.resize()), swapped)
    }

    #[inline(always)]
    fn order_values(self, left: Number<W>, right: Number<W>) -> Ordering {
        let below_zero = |number: Number<W>| number.is_negative() & !number.is_zero();
        signed(below_zero(left), below_zero(right), self.order_magnitudes(left, right))
    }

    /// Orders magnitudes, and the members of a cohort by their exponents.
    #[inline(always)]
    fn order_members(self, left: Number<W>, right: Number<W>) -> Ordering {
        let exponent = |number| match number {
            Number::Finite(Finite { exponent, .. }) => exponent,
            Number::Infinite(_) => 0,
        };
        self.order_magnitudes(left, right).then(exponent(left).cmp(&exponent(right)))
    }

    /// Compares two values. With `signaling`, a quiet NaN is invalid too.
    #[inline(always)]
    pub fn compare(
        self,
        left: W,
        right: W,
        signaling: bool,
        env: &Env,
    ) -> (Option<Ordering>, Flags) {
        match self.both_ordinary(left, right) {
            Some((left, right)) => {
                (Some(self.order_values(Number::Finite(left), Number::Finite(right))), Flags::NONE)
            }
            _ => self.chosen().compare_any([left, right], signaling, env),
        }
    }

    #[cold]
    #[inline(never)]
    fn compare_any(
        self,
        operands: [W; 2],
        signaling: bool,
        env: &Env,
    ) -> (Option<Ordering>, Flags) {
        let mut seen = Screening::NEW;
        let [left, right] = operands.map(|bits| self.read(bits, &mut seen, env));
        let ordering = seen.is_clean().then(|| self.order_values(left, right));
        (ordering, seen.flags(Flags::INVALID.when(signaling && ordering.is_none()), env))
    }

    /// Orders any two encodings, or with `magnitude`, their absolute values.
    #[inline]
    pub fn total_cmp(self, left: W, right: W, magnitude: bool, twins: TotalOrder) -> Ordering {
        let mut ordering = match (self.unpack(left), self.unpack(right)) {
            (Ok(left), Ok(right)) => self.order_members(left, right),
            (Err(left), Err(right)) => {
                right.signaling.cmp(&left.signaling).then(order(left.payload, right.payload))
            }
            (left, right) => left.is_err().cmp(&right.is_err()),
        };
        if twins == TotalOrder::Encoding {
            ordering = ordering.then(order(self.magnitude(left), self.magnitude(right)));
        }
        signed(self.sign_bit(left) & !magnitude, self.sign_bit(right) & !magnitude, ordering)
    }

    /// Tells whether an operation chooses `left`.
    #[inline(always)]
    fn prefers(self, left: Number<W>, right: Number<W>, operation: MinMax) -> bool {
        let mut ordering =
            signed(left.is_negative(), right.is_negative(), self.order_members(left, right));
        if operation.magnitude {
            ordering = self.order_magnitudes(left, right).then(ordering);
        }
        ordering.is_lt() != operation.greater
    }

    #[inline(always)]
    pub fn min_max(self, left: W, right: W, operation: MinMax, env: &Env) -> (W, Flags) {
        match self.both_ordinary(left, right) {
            Some((left, right)) => {
                let first = self.prefers(Number::Finite(left), Number::Finite(right), operation);
                (self.pack(Finite::select(first, left, right)), Flags::NONE)
            }
            _ => from_call(self.chosen().min_max_any([left, right], operation, env)),
        }
    }

    #[cold]
    #[inline(never)]
    fn min_max_any(self, operands: [W; 2], operation: MinMax, env: &Env) -> (W, Flags) {
        let mut seen = Screening::NEW;
        let numbers = operands.map(|bits| {
            let number = self.read(bits, &mut seen, env);
            self.unpack(bits).is_ok().then_some(number)
        });
        let skips_nan =
            if seen.is_invalid() { operation.skips_signaling } else { operation.skips_quiet };
        let chosen = match numbers {
            [Some(left), Some(right)] if self.prefers(left, right, operation) => Some(left),
            [Some(_), right @ Some(_)] => right,
            [left, right] => left.or(right).filter(|_| skips_nan),
        };
        let bits = chosen.map_or_else(|| self.propagate(&seen, env), |it| self.pack_number(it));
        (bits, seen.flags(Flags::NONE, env))
    }
}
