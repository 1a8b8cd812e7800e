//! What kernels and views read: slices, bytes and codes.

use core::cell::Cell;

use super::assert_same_length;
use super::lane::{Stepper, decode_quickly, holds};
use super::window::{Products, Repeated, Window};
use crate::host::vector::Unit;
use crate::{BinaryStandard, Float, Mode};

/// A sequence of binary32 values that a kernel or a view reads.
///
/// It is a reference to a slice, an array or a `Vec` of any [`Source`]; [`LittleEndian`] bytes;
/// [`ScaledCodes`]; or a [view](crate::elementwise) of those.
pub trait Vector: Copy {
    #[doc(hidden)]
    type Window: Window;

    /// Checks the lengths.
    #[doc(hidden)]
    #[track_caller]
    fn window(self) -> Self::Window;

    /// Returns the number of values.
    ///
    /// # Panics
    ///
    /// Panics if the operands of a view differ in length.
    #[must_use]
    #[track_caller]
    fn len(&self) -> usize {
        self.window().count()
    }

    /// Tells whether there are no values. It panics as [`len`](Self::len) does.
    #[must_use]
    #[track_caller]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// An encoding of at most 32 bits.
pub trait Short: Copy + Into<u64> {
    type Bytes: Copy + core::fmt::Debug + 'static;

    /// Returns the whole encodings, and the bytes left over.
    fn split(bytes: &[u8]) -> (&[Self::Bytes], &[u8]);
    fn from_little_endian(bytes: Self::Bytes) -> Self;
}

macro_rules! shorts {
    ($($type:ident)*) => {$(
        impl Short for $type {
            type Bytes = [u8; size_of::<$type>()];

            #[inline]
            fn split(bytes: &[u8]) -> (&[Self::Bytes], &[u8]) {
                bytes.as_chunks()
            }

            #[inline(always)]
            fn from_little_endian(bytes: Self::Bytes) -> Self {
                Self::from_le_bytes(bytes)
            }
        }
    )*};
}
shorts!(u8 u16 u32);

/// An element of a [`Vector`]: `f32`; a [`Float`] whose every value is one of binary32, such as
/// [`BF16`](crate::BF16), [`F16`](crate::F16) or an FP8; a code, `u8` or `i8`; or a [`Cell`] of any
/// of those.
///
/// An element widens exactly. That is no operation: it raises no flag, depends on no behaviour, and
/// leaves a signaling NaN signaling (19:9).
pub trait Source {
    #[doc(hidden)]
    type Stored: Short;
    #[doc(hidden)]
    fn stored(&self) -> Self::Stored;
    /// With a unit, a signaling NaN may become quiet.
    #[doc(hidden)]
    fn widen(stored: Self::Stored, unit: Option<Unit>) -> f32;
}

impl<S: BinaryStandard<W, Bits: Short>, const W: usize, M: Mode> Source for Float<S, W, M> {
    type Stored = S::Bits;

    #[inline(always)]
    fn stored(&self) -> S::Bits {
        self.to_bits()
    }

    #[inline(always)]
    fn widen(stored: S::Bits, unit: Option<Unit>) -> f32 {
        const { assert!(holds::<f32>(&S::FORMAT), "the format does not widen to binary32") };
        decode_quickly(const { &S::FORMAT }, Self::from_bits(stored).to_bits().into(), unit)
    }
}

macro_rules! primitives {
    ($($type:ident: $stored:ident = $store:expr, $widen:expr;)*) => {$(
        impl Source for $type {
            type Stored = $stored;

            #[inline(always)]
            fn stored(&self) -> $stored {
                $store(*self)
            }

            #[inline(always)]
            fn widen(stored: $stored, _: Option<Unit>) -> f32 {
                $widen(stored)
            }
        }
    )*};
}
primitives! {
    f32: u32 = f32::to_bits, f32::from_bits;
    u8: u8 = u8::from, f32::from;
    i8: u8 = i8::cast_unsigned, |code: u8| f32::from(code.cast_signed());
}

impl<T: Source + Copy> Source for Cell<T> {
    type Stored = T::Stored;

    #[inline(always)]
    fn stored(&self) -> T::Stored {
        self.get().stored()
    }

    #[inline(always)]
    fn widen(stored: T::Stored, unit: Option<Unit>) -> f32 {
        T::widen(stored, unit)
    }
}

#[inline(always)]
fn read<T: Source>(stepper: &mut impl Stepper<f32>, stored: T::Stored) -> f32 {
    let value = T::widen(stored, stepper.unit());
    stepper.read(value)
}

impl<T: Source> Window for &[T] {
    #[inline(always)]
    fn count(&self) -> usize {
        <[T]>::len(self)
    }

    #[inline(always)]
    fn part(self, start: usize, count: usize) -> Self {
        &self[start..][..count]
    }

    #[inline(always)]
    fn at(&self, stepper: &mut impl Stepper<f32>, index: usize) -> f32 {
        read::<T>(stepper, self[index].stored())
    }

    fn reads(&self, test: &impl Fn(usize, usize) -> bool) -> bool {
        test(self.as_ptr().addr(), size_of::<T>())
    }
}

macro_rules! sequences {
    ($($(#[$condition:meta])* [$($parameters:tt)*] $type:ty;)*) => {$(
        $(#[$condition])*
        impl<'a, T: Source, $($parameters)*> Vector for &'a $type {
            type Window = &'a [T];

            #[inline(always)]
            fn window(self) -> &'a [T] {
                self
            }
        }
    )*};
}
sequences! {
    [] [T];
    [const K: usize] [T; K];
    #[cfg(feature = "alloc")]
    [] alloc::vec::Vec<T>;
}

/// Encodings of `T` in little-endian bytes, at any alignment, as a file or a network gives them.
pub struct LittleEndian<'a, T: Source>(&'a [<T::Stored as Short>::Bytes]);

impl<'a, T: Source> LittleEndian<'a, T> {
    /// Reads bytes as encodings.
    ///
    /// # Panics
    ///
    /// Panics unless the bytes are a whole number of encodings.
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn new(bytes: &'a [u8]) -> Self {
        let (encodings, rest) = T::Stored::split(bytes);
        let (count, size) = (bytes.len(), size_of::<T::Stored>());
        assert!(
            rest.is_empty(),
            "{count} bytes are not a whole number of encodings of {size} bytes"
        );
        Self(encodings)
    }
}

impl<T: Source> Clone for LittleEndian<'_, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Source> Copy for LittleEndian<'_, T> {}

impl<T: Source> core::fmt::Debug for LittleEndian<'_, T> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_tuple("LittleEndian").field(&self.0).finish()
    }
}

impl<T: Source> Window for LittleEndian<'_, T> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn part(self, start: usize, count: usize) -> Self {
        Self(&self.0[start..][..count])
    }

    #[inline(always)]
    fn at(&self, stepper: &mut impl Stepper<f32>, index: usize) -> f32 {
        read::<T>(stepper, Short::from_little_endian(self.0[index]))
    }
}

impl<T: Source> Vector for LittleEndian<'_, T> {
    type Window = Self;

    #[inline(always)]
    fn window(self) -> Self {
        self
    }
}

/// The scale of [`ScaledCodes`]: one `f32` or [`F32`](crate::F32) for all, or a [`Vector`] with one
/// value for each code.
pub trait Scale: Copy {
    #[doc(hidden)]
    type Scales: Window;
    #[doc(hidden)]
    #[track_caller]
    fn scales(self, count: usize) -> Self::Scales;
}

impl<V: Vector> Scale for V {
    type Scales = V::Window;

    #[inline(always)]
    fn scales(self, _: usize) -> V::Window {
        self.window()
    }
}

impl Scale for f32 {
    type Scales = Repeated;

    #[inline(always)]
    fn scales(self, count: usize) -> Repeated {
        Repeated(self, count)
    }
}

impl<M: Mode> Scale for super::Single<M> {
    type Scales = Repeated;

    #[inline(always)]
    fn scales(self, count: usize) -> Repeated {
        Repeated(self.into(), count)
    }
}

/// Quantised values. Value i is code i times its scale, rounded as any product is.
///
/// ```
/// use binade_softfloat::{F32, Lanes, ScaledCodes};
///
/// let codes = [10, 20, 30];
/// assert_eq!(Lanes::<F32, 8>::sum(ScaledCodes::new(&codes, 0.5_f32)), F32::from(30.0));
/// assert_eq!(Lanes::<F32, 8>::sum(ScaledCodes::new(&codes, &[1.0_f32, 0.5, 2.0])), F32::from(80.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ScaledCodes<'a, S> {
    codes: &'a [u8],
    scale: S,
}

impl<'a, S: Scale> ScaledCodes<'a, S> {
    /// Pairs codes with their scale.
    ///
    /// # Panics
    ///
    /// Panics if the scale is a vector of another length.
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn new(codes: &'a [u8], scale: S) -> Self {
        assert_same_length(CODES, codes.count(), scale.scales(codes.count()).count());
        Self { codes, scale }
    }
}

const CODES: &str = "the codes and their scales";

impl<'a, S: Scale> Vector for ScaledCodes<'a, S> {
    type Window = Products<&'a [u8], S::Scales>;

    #[inline(always)]
    fn window(self) -> Self::Window {
        Products::new(CODES, self.codes, self.scale.scales(self.codes.count()))
    }
}
