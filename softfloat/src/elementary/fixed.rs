//! The working precisions, and arithmetic on fractions.
//!
//! A *fraction* is a word of N limbs read as a number in [0, 1). A *unit* is its last place.

use crate::binary::Unpacked;
use crate::host::{add_product, divide};
use crate::word::{Limbs, Uint};

/// A word in which the functions are evaluated.
pub trait Rung: Uint {
    /// One limb longer.
    type Extended: Uint;
    /// Holds the fraction of a turn, with room for the leading bits that cancel.
    type Turn: Uint;
    /// Whether the rung is longer than the tables, so that it works out their entries.
    const IS_LONG: bool = Self::LIMBS > 8;
    /// N, in the error bounds.
    const N: u64 = Self::LIMBS as u64;

    /// Returns the square root, within 4 units of its significand.
    fn root(value: Unpacked<Self>) -> Unpacked<Self>;
}

macro_rules! rungs {
    ($($word:ty, $extended:ty, $turn:ty;)*) => {$(
        impl Rung for $word {
            type Extended = $extended;
            type Turn = $turn;

            #[inline]
            fn root(value: Unpacked<Self>) -> Unpacked<Self> {
                value.resize::<$extended>().sqrt(Self::BITS).resize()
            }
        }
    )*};
}
rungs! {
    u64, u128, u128;
    u128, Limbs<3>, Limbs<4>;
    Limbs<4>, Limbs<5>, Limbs<8>;
    Limbs<8>, Limbs<9>, Limbs<16>;
}

/// The last rung: five times the precision of binary512.
pub type Longest = Limbs<40>;

impl Rung for Longest {
    type Extended = Limbs<41>;
    type Turn = Limbs<50>;

    /// Three steps of Heron's rule take 510 good bits past 2,560. The last leaves the error of one
    /// quotient, halved, and of two shifts.
    fn root(value: Unpacked<Self>) -> Unpacked<Self> {
        let mut root = Limbs::<8>::root(value.resize()).resize::<Self>();
        for _ in 0..3 {
            let (other, carried) = quotient(value.significand, root.significand);
            let exponent = value.exponent - root.exponent - i32::from(!carried);
            let top = root.exponent.max(exponent);
            let half = |significand: Self, exponent| significand >> (1 + top - exponent) as u32;
            let mean = half(root.significand, root.exponent).wrapping_add(half(other, exponent));
            root = Unpacked::normalize(false, mean, top + 1 - Self::BITS as i32);
        }
        root
    }
}

/// Reads the leading limbs of a table's fraction.
#[inline(always)]
pub fn leading<U: Uint>(limbs: &[u64]) -> U {
    U::from_fn(|index| limbs.get(U::LIMBS - 1 - index).copied().unwrap_or(0))
}

/// Shifts right by any distance.
#[inline]
pub fn shifted_right<U: Uint>(value: U, distance: u32) -> U {
    U::select(distance < U::BITS, value >> distance.min(U::BITS - 1), U::ZERO)
}

/// Multiplies fractions. The result is too small by less than N units: under N - 1 for the columns
/// that are left out, and under 1 for the limb that is dropped.
#[inline]
pub fn product<U: Uint>(left: U, right: U) -> U {
    if const { U::LIMBS == 1 } {
        return left.limb(0).multiply::<_, u128>(right.limb(0)).top();
    }
    let (left, right, last) = (left.to_limbs(), right.to_limbs(), U::LIMBS - 1);
    let (mut limbs, mut sum) = (U::ZERO.to_limbs(), [0; 3]);
    macro_rules! column {
        ($first:expr) => {
            for index in $first..U::LIMBS {
                sum = add_product(sum, left.as_ref()[index], right.as_ref()[last + $first - index]);
            }
            limbs.as_mut()[usize::saturating_sub($first, 1)] = sum[0];
            sum = [sum[1], sum[2], 0];
        };
        // The compiler would not unroll a loop over the columns.
        (each $($first:literal)*) => {$(
            if const { $first < U::LIMBS } {
                column!($first);
            }
        )*};
    }
    if const { U::LIMBS <= 9 } {
        column!(each 0 1 2 3 4 5 6 7 8);
    } else {
        for first in 0..U::LIMBS {
            column!(first);
        }
    }
    limbs.as_mut()[last] = sum[0];
    U::from_limbs(limbs)
}

/// Divides fractions in [1/2, 1), to within 2 units. A quotient of 1 or more is halved, and the
/// flag says so.
#[inline]
pub fn quotient<U: Rung>(dividend: U, divisor: U) -> (U, bool) {
    let carried = !dividend.is_below(divisor);
    let (long, zero) = (dividend.top::<U::Extended>(), U::Extended::ZERO);
    let (mut rest, head) = (Uint::select(carried, long >> 1, long), divisor.top::<u64>());
    let mut limbs = U::ZERO.to_limbs();
    for (index, digit) in limbs.as_mut().iter_mut().enumerate().rev() {
        // The top limbs alone give a digit that is at most 2 too large. The last is left so.
        *digit = if rest.top::<u64>() < head { divide(rest.top(), head) } else { u64::MAX };
        if index > 0 {
            rest = rest.wrapping_sub(divisor.multiply(*digit));
            for _ in 0..2 {
                let negative = rest.top::<u64>() != 0;
                rest = rest.wrapping_add(Uint::select(negative, divisor.resize(), zero));
                *digit -= u64::from(negative);
            }
            rest = rest.resize::<U>().top();
        }
    }
    (U::from_limbs(limbs), carried)
}
