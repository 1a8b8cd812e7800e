//! Words of more than 128 bits.

use core::hint::select_unpredictable;
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::{Uint, Word};

/// An unsigned integer of `N` limbs, least significant first.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Limbs<const N: usize>(pub [u64; N]);

impl<const N: usize> PartialEq for Limbs<N> {
    #[inline]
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

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|index| self.0[index].$method(other.0[index]))
            }
        }
    )*};
}
limbwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Limbs<N> {
    type Output = Self;

    #[inline]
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
    #[inline]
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

    /// Multiplies a column at a time, which keeps the sum in registers.
    #[inline]
    fn product_by_columns<const M: usize>(self, other: Self) -> Limbs<M> {
        let (mut product, mut sum) = ([0; M], [0; 3]);
        // The compiler would not unroll a loop over the columns.
        macro_rules! columns {
            ($($column:literal)*) => {$(
                if const { $column < M } {
                    sum = [sum[1], sum[2], 0];
                    for index in usize::saturating_sub($column + 1, N)..N.min($column + 1) {
                        sum = crate::host::add_product(sum, self.0[index], other.0[$column - index]);
                    }
                    product[$column % M] = sum[0];
                }
            )*};
        }
        columns!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);
        Limbs(product)
    }

    #[inline]
    fn overflowing_sub(mut self, other: Self) -> (Self, bool) {
        let mut borrow = false;
        for index in 0..N {
            (self.0[index], borrow) = self.0[index].borrowing_sub(other.0[index], borrow);
        }
        (self, borrow)
    }
}

impl<const N: usize> Uint for Limbs<N> {
    type Array = [u64; N];
    const LIMBS: usize = N;
    const ZERO: Self = Self([0; N]);

    #[inline]
    fn to_limbs(self) -> [u64; N] {
        self.0
    }

    #[inline]
    fn from_limbs(limbs: [u64; N]) -> Self {
        Self(limbs)
    }

    #[inline]
    fn wrapping_add(mut self, other: Self) -> Self {
        let mut carry = false;
        for index in 0..N {
            (self.0[index], carry) = self.0[index].carrying_add(other.0[index], carry);
        }
        self
    }

    #[inline]
    fn wrapping_sub(self, other: Self) -> Self {
        self.overflowing_sub(other).0
    }

    #[inline]
    fn is_below(self, other: Self) -> bool {
        self.overflowing_sub(other).1
    }

    #[inline]
    fn shr_sticky(self, distance: u32) -> Self {
        let (kept, lost) = self.shr_with_loss(distance.min(Self::BITS - 1));
        kept | Self::from_bool(lost)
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
            fn full_product(self, other: Self) -> Self::Wide {
                self.product_by_columns(other)
            }
        }
    )*};
}
words!(3 4 5 6 7 8 9);
