//! Words of more than 128 bits.

use core::hint::select_unpredictable;
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::{Uint, Word};

/// An unsigned integer of `N` limbs, least significant first.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Limbs<const N: usize>(pub [u64; N]);

impl<const N: usize> PartialEq for Limbs<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        // A derived comparison would go through memory.
        let mut difference = 0;
        for index in 0..N {
            difference |= self.0[index] ^ other.0[index];
        }
        difference == 0
    }
}

macro_rules! limbwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Limbs<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|index| self.0[index].$method(other.0[index]))
            }
        }
    )*};
}
limbwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Limbs<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|index| !self.0[index])
    }
}

impl<const N: usize> Shl<u32> for Limbs<N> {
    type Output = Self;

    #[inline]
    fn shl(mut self, distance: u32) -> Self {
        // Whole limbs move in one stage for each bit of their count.
        for stage in 0..Self::STAGES {
            let moved = Self::from_fn(|index| self.limb(index.wrapping_sub(1 << stage)));
            self = Self::select(distance & 64 << stage != 0, moved, self);
        }
        Self::from_fn(|index| {
            let pair = u128::from_limbs([self.limb(index.wrapping_sub(1)), self.0[index]]);
            (pair << (distance % 64) >> 64) as u64
        })
    }
}

impl<const N: usize> Shr<u32> for Limbs<N> {
    type Output = Self;

    #[inline]
    fn shr(self, distance: u32) -> Self {
        self.shr_with_loss(distance).0
    }
}

impl<const N: usize> Limbs<N> {
    const STAGES: u32 = N.next_power_of_two().ilog2();

    /// Shifts right, and tells whether a set bit is lost.
    #[inline(always)]
    fn shr_with_loss(mut self, distance: u32) -> (Self, bool) {
        let mut lost = 0;
        for stage in 0..Self::STAGES {
            let taken = distance & 64 << stage != 0;
            let dropped = self.0[..1 << stage].iter().fold(0, |union, limb| union | limb);
            lost |= select_unpredictable(taken, dropped, 0);
            self =
                Self::select(taken, Self::from_fn(|index| self.limb(index + (1 << stage))), self);
        }
        lost |= self.0[0] & !(u64::MAX << (distance % 64));
        let pair = |index| u128::from_limbs([self.0[index], self.limb(index + 1)]);
        (Self::from_fn(|index| (pair(index) >> (distance % 64)) as u64), lost != 0)
    }

    #[inline(always)]
    fn overflowing_sub(mut self, other: Self) -> (Self, bool) {
        let mut borrow = false;
        for index in 0..N {
            (self.0[index], borrow) = self.0[index].borrowing_sub(other.0[index], borrow);
        }
        (self, borrow)
    }

    /// Implements [`Word::divide_wide`] a limb at a time (Knuth's algorithm D), for `N` of 2 or more.
    #[inline(always)]
    pub(super) fn long_division(high: Self, low: Self, divisor: Self) -> (Self, Self) {
        let leading = Reciprocal::new(divisor.top());
        let (mut quotient, mut remainder) = (Self::ZERO, high);
        for place in (0..N).rev() {
            let head: u128 = remainder.top();
            // The low `N` limbs of the partial dividend; `head` has its top limb.
            let mut partial =
                Self::from_fn(
                    |index| if index == 0 { low.0[place] } else { remainder.0[index - 1] },
                );
            if head == leading.divisor {
                // The estimate would not fit a limb, and the largest limb is then exact.
                quotient.0[place] = u64::MAX;
                remainder = partial.wrapping_sub(divisor.multiply(u64::MAX));
                continue;
            }
            let (mut digit, head) = leading.divide(head, partial.0[N - 2]);
            let mut owed = 0;
            for index in 0..N - 2 {
                let (product, carry) = divisor.0[index].carrying_mul(digit, owed);
                let (difference, borrow) = partial.0[index].overflowing_sub(product);
                (partial.0[index], owed) = (difference, carry + u64::from(borrow));
            }
            let (head, too_large) = head.overflowing_sub(owed.into());
            [partial.0[N - 2], partial.0[N - 1]] = head.to_limbs();
            if too_large {
                digit -= 1;
                partial = partial.wrapping_add(divisor);
            }
            (quotient.0[place], remainder) = (digit, partial);
        }
        (quotient, remainder)
    }
}

/// Divides three limbs by two with multiplications, by the method of Möller and Granlund.
struct Reciprocal {
    /// Has its top bit set.
    divisor: u128,
    /// floor((2^192 - 1) / `divisor`) - 2^64.
    inverse: u64,
}

impl Reciprocal {
    #[inline(always)]
    fn new(divisor: u128) -> Self {
        let [low, high] = divisor.to_limbs();
        // The inverse of the top limb alone is too large by at most 4. `slack` is what it leaves of
        // 2^192 - 1, and `debt` counts the times that this has wrapped below zero.
        let (mut inverse, left) = u64::divide_wide(!high, u64::MAX, high);
        let (slack, first) =
            u128::from_limbs([u64::MAX, left]).overflowing_sub(u128::from(low) << 64);
        let (mut slack, second) = slack.overflowing_sub(inverse.full_product(low));
        let mut debt = u64::from(first) + u64::from(second);
        for _ in 0..4 {
            let (repaid, carry) = slack.overflowing_add(divisor);
            inverse -= u64::from(debt != 0);
            (slack, debt) = (repaid, debt.saturating_sub(carry.into()));
        }
        Self { divisor, inverse }
    }

    /// Returns the quotient and the remainder of `head`:`next`, where `head` is below the divisor.
    #[inline(always)]
    fn divide(&self, head: u128, next: u64) -> (u64, u128) {
        let [middle, top] = head.to_limbs();
        let [fraction, estimate] = self.inverse.full_product(top).wrapping_add(head).to_limbs();
        let remainder = u128::from_limbs([next, middle])
            .wrapping_sub(self.divisor.wrapping_mul(estimate.into()))
            .wrapping_sub(self.divisor);
        let overshot = remainder.limb(1) >= fraction;
        let quotient = estimate.wrapping_add((!overshot).into());
        let remainder = remainder.wrapping_add(select_unpredictable(overshot, self.divisor, 0));
        if remainder >= self.divisor {
            return rare((quotient + 1, remainder - self.divisor));
        }
        (quotient, remainder)
    }
}

/// Keeps a correction that is almost never needed behind a branch.
#[cold]
#[inline]
fn rare<T>(value: T) -> T {
    value
}

impl<const N: usize> Uint for Limbs<N> {
    type Array = [u64; N];
    const LIMBS: usize = N;
    const ZERO: Self = Self([0; N]);

    #[inline(always)]
    fn to_limbs(self) -> [u64; N] {
        self.0
    }

    #[inline(always)]
    fn from_limbs(limbs: [u64; N]) -> Self {
        Self(limbs)
    }

    #[inline(always)]
    fn wrapping_add(mut self, other: Self) -> Self {
        let mut carry = false;
        for index in 0..N {
            (self.0[index], carry) = self.0[index].carrying_add(other.0[index], carry);
        }
        self
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self.overflowing_sub(other).0
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self.overflowing_sub(other).1
    }

    #[inline]
    fn leading_zeros(self) -> u32 {
        for index in (0..N).rev() {
            if self.0[index] != 0 {
                return 64 * (N - 1 - index) as u32 + self.0[index].leading_zeros();
            }
        }
        Self::BITS
    }

    #[inline]
    fn shr_sticky(self, distance: u32) -> Self {
        let (kept, lost) = self.shr_with_loss(distance.min(Self::BITS - 1));
        kept | Self::from_bool(lost)
    }

    #[inline(always)]
    fn select(condition: bool, yes: Self, no: Self) -> Self {
        Self::from_fn(|index| select_unpredictable(condition, yes.0[index], no.0[index]))
    }

    #[inline]
    fn field_at(self, position: u32) -> Self {
        let field = u128::from(self.0[0]) << (position % 64);
        Self::from_fn(|index| field.limb(index.wrapping_sub(position as usize / 64)))
    }

    #[inline]
    fn window(self, position: u32) -> u64 {
        let index = position as usize / 64;
        (u128::from_limbs([self.0[index], self.limb(index + 1)]) >> (position % 64)) as u64
    }

    #[inline]
    fn ones(count: u32) -> Self {
        Self::from_fn(|index| !u64::MAX.unbounded_shl(count.saturating_sub(64 * index as u32)))
    }
}

macro_rules! words {
    ($($limbs:literal)*) => {$(
        impl Word for Limbs<$limbs> {
            type Wide = Limbs<{ 2 * $limbs }>;
            type Extended = Limbs<{ $limbs + 1 }>;
            type ExtendedWide = Limbs<{ 2 * $limbs + 2 }>;
            type Digits = [u8; (20 * $limbs as usize).next_multiple_of(8)];
            const NO_DIGITS: Self::Digits = [b'0'; _];

            #[inline]
            fn divide_wide(high: Self, low: Self, divisor: Self) -> (Self, Self) {
                Self::long_division(high, low, divisor)
            }
        }
    )*};
}
words!(3 4 5 6 7 8 9);
