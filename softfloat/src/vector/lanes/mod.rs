//! The lanes of a vector register.

mod operations;
mod packed;

use core::array;
use core::ops::{Index, IndexMut};

use crate::{Flags, Float, Mode, Standard};

/// `N` values of one [`Float`] type, as a vector register holds them.
///
/// It has each operation of the type. A lane has the bits of the scalar operation, and a `_with`
/// method raises every flag that any lane raises (19:11).
///
/// ```
/// use binade_softfloat::{F16, Flags, Lanes, Rounding};
///
/// let x = Lanes::new([1, 2, 0].map(F16::from_int));
/// let (inverses, flags) = Lanes::splat(F16::from_int(1)).div_with(x, Rounding::TowardZero);
/// assert_eq!(inverses.to_bits(), [0x3C00, 0x3800, 0x7C00]);
/// assert_eq!(flags, Flags::DIVIDE_BY_ZERO);
/// ```
///
/// The type also names the functions on slices: the [kernels](#kernels), the [stores](#stores) and
/// the [conversions](#conversion-of-slices).
///
/// Arithmetic, minimum and maximum, rounding to integral values and conversions run in the vector
/// unit, for binary64 and the formats within binary32. They may set its sticky flags.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Lanes<T, const N: usize>([T; N]);

impl<T: Copy, const N: usize> Lanes<T, N> {
    /// Returns the lanes that hold these values.
    #[must_use]
    #[inline(always)]
    pub const fn new(values: [T; N]) -> Self {
        Self(values)
    }

    /// Returns lanes that all hold one value.
    #[must_use]
    #[inline(always)]
    pub const fn splat(value: T) -> Self {
        Self([value; N])
    }

    /// Returns the values.
    #[must_use]
    #[inline(always)]
    pub const fn to_array(self) -> [T; N] {
        self.0
    }

    /// Returns a reference to the values.
    #[must_use]
    #[inline(always)]
    pub const fn as_array(&self) -> &[T; N] {
        &self.0
    }
}

impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
    /// Returns the lanes that have these encodings.
    #[must_use]
    #[inline]
    pub fn from_bits(bits: [S::Bits; N]) -> Self {
        Self(bits.map(Float::from_bits))
    }

    /// Returns the encodings.
    #[must_use]
    #[inline]
    pub fn to_bits(self) -> [S::Bits; N] {
        self.0.map(Float::to_bits)
    }

    /// Returns the same bits in lanes of another mode.
    #[must_use]
    #[inline]
    pub fn with_mode<Other: Mode>(self) -> Lanes<Float<S, W, Other>, N> {
        Lanes(self.0.map(Float::with_mode))
    }
}

/// Computes each lane by itself, and joins the flags.
#[inline]
fn each<R, const N: usize>(lane: impl Fn(usize) -> (R, Flags)) -> ([R; N], Flags) {
    let mut union = Flags::NONE;
    let results = array::from_fn(|index| {
        let (result, flags) = lane(index);
        union |= flags;
        result
    });
    (results, union)
}

impl<T: Copy + Default, const N: usize> Default for Lanes<T, N> {
    #[inline]
    fn default() -> Self {
        Self::splat(T::default())
    }
}

impl<T, const N: usize> From<[T; N]> for Lanes<T, N> {
    #[inline(always)]
    fn from(values: [T; N]) -> Self {
        Self(values)
    }
}

impl<T, const N: usize> From<Lanes<T, N>> for [T; N] {
    #[inline(always)]
    fn from(lanes: Lanes<T, N>) -> Self {
        lanes.0
    }
}

impl<T, const N: usize> Index<usize> for Lanes<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0[lane]
    }
}

impl<T, const N: usize> IndexMut<usize> for Lanes<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0[lane]
    }
}

impl<T, const N: usize> IntoIterator for Lanes<T, N> {
    type Item = T;
    type IntoIter = array::IntoIter<T, N>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
