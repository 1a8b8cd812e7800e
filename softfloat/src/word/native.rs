//! The words that the compiler provides.

use core::hint::select_unpredictable;

use super::{Limbs, Uint, Word};

macro_rules! native_arithmetic {
    () => {
        const ZERO: Self = 0;

        #[inline]
        fn wrapping_add(self, other: Self) -> Self {
            self.wrapping_add(other)
        }

        #[inline]
        fn wrapping_sub(self, other: Self) -> Self {
            self.wrapping_sub(other)
        }

        #[inline]
        fn is_below(self, other: Self) -> bool {
            self < other
        }

        #[inline]
        fn shr_sticky(self, distance: u32) -> Self {
            // At the longest shift the one bit that is left already stands for all the others.
            let distance = distance.min(Self::BITS - 1);
            let skip = Self::LIMBS > 1 && self as u64 == 0;
            let zeros = select_unpredictable(skip, self.limb(1), self as u64).trailing_zeros()
                + 64 * u32::from(skip);
            self >> distance | Self::from(zeros < distance)
        }
    };
}

impl Uint for u64 {
    type Array = [u64; 1];
    const LIMBS: usize = 1;
    native_arithmetic!();

    #[inline]
    fn to_limbs(self) -> [u64; 1] {
        [self]
    }

    #[inline]
    fn from_limbs([limb]: [u64; 1]) -> Self {
        limb
    }

    #[inline]
    fn divide_by_limb(self, divisor: u64) -> (Self, u64) {
        (self / divisor, self % divisor)
    }
}

impl Uint for u128 {
    type Array = [u64; 2];
    const LIMBS: usize = 2;
    native_arithmetic!();

    #[inline]
    fn to_limbs(self) -> [u64; 2] {
        [self as u64, (self >> 64) as u64]
    }

    #[inline]
    fn from_limbs([low, high]: [u64; 2]) -> Self {
        Self::from(high) << 64 | Self::from(low)
    }
}

impl Word for u64 {
    type Wide = u128;
    type Extended = u128;
    type ExtendedWide = Limbs<4>;
    type Digits = [u8; 24];
    const NO_DIGITS: [u8; 24] = [b'0'; 24];
}

impl Word for u128 {
    type Wide = Limbs<4>;
    type Extended = Limbs<3>;
    type ExtendedWide = Limbs<6>;
    type Digits = [u8; 40];
    const NO_DIGITS: [u8; 40] = [b'0'; 40];
}
