//! Views: vectors whose value i is one operation on value i of their operands (19:10).
//!
//! Views nest, and each step rounds to binary32. A view holds no buffer and computes nothing until
//! [`Lanes::store`](crate::Lanes::store), [`Lanes::to_int_slice`](crate::Lanes::to_int_slice) or a
//! kernel reads it, in one pass and under that call's behaviour. That call panics if two operands
//! differ in length.
//!
//! ```
//! use std::cell::Cell;
//!
//! use binade_softfloat::elementwise::{Abs, Difference, Product, Splat, Sum};
//! use binade_softfloat::{F32, Lanes};
//!
//! // Move an average a quarter of the way to a sample, in place.
//! let (mut average, sample) = ([8.0_f32, 0.0, -4.0], [4.0_f32, 2.0, 8.0]);
//! let cells = Cell::from_mut(&mut average[..]).as_slice_of_cells();
//! let step = Product(Difference(&sample, cells), Splat::new(0.25_f32, 3));
//! Lanes::<F32, 16>::store(Sum(cells, step), cells);
//! assert_eq!(average, [7.0, 0.5, -1.0]);
//!
//! assert_eq!(Lanes::<F32, 16>::maximum_of(Abs(Difference(&sample, &average))), F32::from(9.0));
//! ```

use super::window::{self, Magnitude, Mapped, Pairs, Repeated};
use super::{Source, Vector};
use crate::Rounding;

macro_rules! pairs {
    ($($name:ident = $combination:ident, $method:literal;)*) => {$(
        #[doc = concat!("The view of [`", $method, "`](crate::Float::", $method, "_with) on two vectors.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $name<X, Y>(pub X, pub Y);

        impl<X: Vector, Y: Vector> Vector for $name<X, Y> {
            type Window = Pairs<X::Window, Y::Window, window::$combination>;

            #[inline(always)]
            fn window(self) -> Self::Window {
                Pairs::new(concat!("the operands of `", stringify!($name), "`"), self.0.window(), self.1.window())
            }
        }
    )*};
}
pairs! {
    Sum = Plus, "add";
    Difference = Minus, "sub";
    Product = Times, "mul";
    Quotient = Over, "div";
    Minimum = Least, "minimum";
    Maximum = Greatest, "maximum";
    MinimumNumber = LeastNumber, "minimum_number";
    MaximumNumber = GreatestNumber, "maximum_number";
}

/// The view of [`abs`](crate::Float::abs) on a vector.
#[derive(Clone, Copy, Debug)]
pub struct Abs<X>(pub X);

impl<X: Vector> Vector for Abs<X> {
    type Window = Mapped<X::Window, Magnitude>;

    #[inline(always)]
    fn window(self) -> Self::Window {
        Mapped(self.0.window(), Magnitude)
    }
}

/// The view of [`round_to_integral`](crate::Float::round_to_integral_with) on a vector. A value
/// keeps its sign, that of a zero too.
#[derive(Clone, Copy, Debug)]
pub struct RoundToIntegral<X> {
    /// The operand.
    pub values: X,
    /// The direction of this step, whatever that of the others.
    pub rounding: Rounding,
}

impl<X: Vector> Vector for RoundToIntegral<X> {
    type Window = Mapped<X::Window, Rounding>;

    #[inline(always)]
    fn window(self) -> Self::Window {
        Mapped(self.values.window(), self.rounding)
    }
}

/// One value, repeated.
#[derive(Clone, Copy, Debug)]
pub struct Splat(Repeated);

impl Splat {
    /// Returns the vector of `len` copies of a value.
    #[must_use]
    #[inline]
    pub fn new<T: Source>(value: T, len: usize) -> Self {
        Self(Repeated(T::widen(value.stored(), None), len))
    }
}

impl Vector for Splat {
    type Window = Repeated;

    #[inline(always)]
    fn window(self) -> Repeated {
        self.0
    }
}
