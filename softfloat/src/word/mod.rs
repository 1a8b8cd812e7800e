//! The unsigned integers in which the engine computes.
//!
//! Each algorithm is written once over [`Word`]. A format uses the shortest word that holds its
//! encoding and leaves [`HEADROOM`] bits beyond its precision.

mod limbs;
mod native;

use core::fmt::Debug;
use core::hint::{cold_path, select_unpredictable};
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub use limbs::Limbs;

/// The bits that a word has beyond the precision of any format computed in it.
pub const HEADROOM: u32 = 8;

/// The most bits of a quotient that one step of division gives.
pub const LONGEST_STEP: u32 = 58;

/// The operations on limbs for which a host may have a better instruction than the compiler
/// chooses.
#[allow(dead_code, reason = "x86-64 has its own")]
pub mod portable {
    /// Counts the leading zeros of a limb other than zero.
    #[inline]
    pub fn leading_zeros(limb: u64) -> u32 {
        limb.leading_zeros()
    }

    /// Adds a product to three limbs, least significant first.
    #[inline]
    pub fn add_product([low, middle, high]: [u64; 3], left: u64, right: u64) -> [u64; 3] {
        let (low, carried) = left.carrying_mul(right, low);
        let (middle, carry) = middle.overflowing_add(carried);
        [low, middle, high + u64::from(carry)]
    }

    /// Returns a quotient that fits a limb.
    #[inline]
    pub fn divide(dividend: u128, divisor: u64) -> u64 {
        (dividend / u128::from(divisor)) as u64
    }
}

/// Returns all ones or all zeros, in such a way that no use of it becomes a branch.
#[inline(always)]
pub fn mask(condition: bool) -> u64 {
    crate::host::opaque(u64::from(condition).wrapping_neg())
}

/// The word that serves every format.
pub type Widest = Limbs<9>;

/// An unsigned integer of a whole number of 64-bit limbs. A shift must be shorter than `BITS`.
pub trait Uint:
    'static
    + Copy
    + Eq
    + Debug
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The limbs, least significant first.
    type Array: Copy + AsRef<[u64]> + AsMut<[u64]>;
    const LIMBS: usize;
    const BITS: u32 = 64 * Self::LIMBS as u32;
    const ZERO: Self;

    fn to_limbs(self) -> Self::Array;
    fn from_limbs(limbs: Self::Array) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn is_below(self, other: Self) -> bool;

    /// Shifts right by any distance, and sets the lowest bit if a set bit
    /// is lost.
    fn shr_sticky(self, distance: u32) -> Self;

    /// Chooses without a branch: the conditions of arithmetic are too random to predict.
    #[inline]
    fn select(condition: bool, yes: Self, no: Self) -> Self {
        Self::from_fn(|index| select_unpredictable(condition, yes.limb(index), no.limb(index)))
    }

    #[inline]
    fn from_fn(mut limb: impl FnMut(usize) -> u64) -> Self {
        let mut limbs = Self::ZERO.to_limbs();
        for index in 0..Self::LIMBS {
            limbs.as_mut()[index] = limb(index);
        }
        Self::from_limbs(limbs)
    }

    #[inline]
    fn leading_zeros(self) -> u32 {
        let top = (0..Self::LIMBS).rfind(|&index| self.limb(index) != 0);
        top.map_or(Self::BITS, |top| {
            64 * (Self::LIMBS - 1 - top) as u32 + crate::host::leading_zeros(self.limb(top))
        })
    }

    /// Shifts a value other than zero left until its top bit is set, and returns the distance too.
    #[inline(always)]
    fn normalized(mut self) -> (Self, u32) {
        let mut distance = 0;
        while Self::LIMBS > 1 && self.top::<u64>() == 0 {
            cold_path();
            (self, distance) =
                (Self::from_fn(|index| self.limb(index.wrapping_sub(1))), distance + 64);
        }
        let zeros = crate::host::leading_zeros(self.top());
        (self << (zeros % 64), distance + zeros)
    }

    /// As [`select`](Self::select), for where the compiler would turn a select of two limbs into a
    /// branch.
    #[inline]
    fn blend(condition: bool, yes: Self, no: Self) -> Self {
        if Self::LIMBS != 2 {
            return Self::select(condition, yes, no);
        }
        let mask = mask(condition);
        no ^ (yes ^ no) & Self::from_fn(|_| mask)
    }

    /// Returns the same value. The compiler would take two limbs that come from memory through a
    /// vector register.
    #[inline]
    fn in_registers(self) -> Self {
        match Self::LIMBS {
            2 => Self::from_fn(|index| crate::host::opaque(self.limb(index))),
            _ => self,
        }
    }

    /// Extends with copies of the sign.
    #[inline]
    fn from_i64(value: i64) -> Self {
        Self::from_fn(|index| if index == 0 { value } else { value >> 63 } as u64)
    }

    /// Returns a limb, or zero for any index beyond the last.
    #[inline]
    fn limb(self, index: usize) -> u64 {
        if index < Self::LIMBS { self.to_limbs().as_ref()[index] } else { 0 }
    }

    #[inline]
    fn from_u64(value: u64) -> Self {
        value.resize()
    }

    /// Takes as many of the low limbs as fit.
    #[inline]
    fn from_slice(limbs: &[u64]) -> Self {
        Self::from_fn(|index| limbs.get(index).copied().unwrap_or(0))
    }

    /// Extends with zeros, or drops high limbs.
    #[inline]
    fn resize<T: Uint>(self) -> T {
        T::from_slice(self.to_limbs().as_ref())
    }

    /// Keeps the top limb on top: appends zeros, or drops low limbs.
    #[inline]
    fn top<T: Uint>(self) -> T {
        T::from_fn(|index| self.limb((index + Self::LIMBS).wrapping_sub(T::LIMBS)))
    }

    /// As [`top`](Self::top), and sets the lowest bit if a set bit is dropped.
    #[inline]
    fn top_sticky<T: Uint>(self) -> T {
        let mut lost = 0;
        for index in 0..Self::LIMBS.saturating_sub(T::LIMBS) {
            lost |= self.limb(index);
        }
        self.top::<T>() | T::from_bool(lost != 0)
    }

    #[inline]
    fn from_bool(value: bool) -> Self {
        Self::from_u64(value.into())
    }

    /// Returns 2^`position`.
    #[inline]
    fn bit(position: u32) -> Self {
        Self::from_u64(1).field_at(position)
    }

    /// Returns 2^`count` - 1, for a `count` from 1 to `BITS`.
    #[inline]
    fn ones(count: u32) -> Self {
        !Self::ZERO >> (Self::BITS - count)
    }

    /// Shifts left a value of one limb.
    #[inline]
    fn field_at(self, position: u32) -> Self {
        self << position
    }

    /// Returns the 64 bits from `position` up.
    #[inline]
    fn window(self, position: u32) -> u64 {
        (self >> position).limb(0)
    }

    #[inline]
    fn has_bit(self, position: u32) -> bool {
        self.window(position) & 1 == 1
    }

    #[inline]
    fn is_zero(self) -> bool {
        self == Self::ZERO
    }

    /// Returns the two's complement if `condition` holds.
    #[inline]
    fn negate_if(self, condition: bool) -> Self {
        let mask = Self::from_fn(|_| u64::from(condition).wrapping_neg());
        (self ^ mask).wrapping_sub(mask)
    }

    /// Returns the low limbs of the product.
    #[inline]
    fn multiply<B: Uint, P: Uint>(self, other: B) -> P {
        let (left, right) = (self.to_limbs(), other.to_limbs());
        let mut limbs = P::ZERO.to_limbs();
        let product = limbs.as_mut();
        for row in 0..B::LIMBS {
            let mut carry = 0;
            for column in 0..Self::LIMBS {
                if let Some(sum) = product.get_mut(row + column) {
                    (*sum, carry) =
                        left.as_ref()[column].carrying_mul_add(right.as_ref()[row], *sum, carry);
                }
            }
            if let Some(last) = product.get_mut(row + Self::LIMBS) {
                *last = carry;
            }
        }
        P::from_limbs(limbs)
    }

    /// Returns the quotient and the remainder by one limb.
    #[inline]
    fn divide_by_limb(self, divisor: u64) -> (Self, u64) {
        let mut limbs = self.to_limbs();
        let mut remainder = 0;
        for limb in limbs.as_mut().iter_mut().rev() {
            let quotient = crate::host::divide(u128::from_limbs([*limb, remainder]), divisor);
            (*limb, remainder) = (quotient, limb.wrapping_sub(quotient.wrapping_mul(divisor)));
        }
        (Self::from_limbs(limbs), remainder)
    }
}

/// An integer that holds encodings and significands.
pub trait Word: Uint {
    /// Twice as long: it holds a product.
    type Wide: Uint;
    /// One limb longer: the precision of a power of ten in conversion to and from text.
    type Extended: Uint;
    /// Holds the product of two `Extended` values.
    type ExtendedWide: Uint;
    /// Room for the decimal digits of a word, in groups of eight.
    type Digits: Copy + AsRef<[u8]> + AsMut<[u8]>;
    const NO_DIGITS: Self::Digits;

    #[inline]
    fn full_product(self, other: Self) -> Self::Wide {
        self.multiply(other)
    }
}

/// A word with its top bit set, prepared for division a digit at a time.
#[derive(Clone, Copy)]
pub struct Divisor<W> {
    pub word: W,
    /// 2^126 over the top limb, rounded up. A long word has enough digits to repay working it out.
    inverse: u64,
}

impl<W: Word> Divisor<W> {
    #[inline(always)]
    pub fn new(word: W) -> Self {
        Self {
            word,
            inverse: if W::LIMBS > 2 {
                crate::host::divide((1 << 126) - 1, word.top()) + 1
            } else {
                0
            },
        }
    }

    /// Returns the quotient and the remainder of `value` × 2^`step`, for a `value` below the
    /// divisor and a step of at most [`LONGEST_STEP`].
    #[inline(always)]
    pub fn divide(self, value: W, step: u32) -> (u64, W) {
        let shifted = value.resize::<W::Extended>() << (step % 64);
        let digit = match W::LIMBS {
            ..=2 => crate::host::divide(shifted.top(), self.word.top()),
            _ => {
                ((value.top::<u64>().full_product(self.inverse) + u128::from(self.inverse)) >> 64)
                    as u64
                    >> (62 - step)
            }
        };
        let rest = shifted.wrapping_sub(self.word.multiply(digit));
        // The top limbs alone give a digit that is 1 too large less than once in 2^(60 - step)
        // times.
        if W::LIMBS > 1 && rest.top::<u64>() != 0 {
            cold_path();
            return (digit - 1, rest.resize::<W>().wrapping_add(self.word));
        }
        (digit, rest.resize())
    }
}
