//! The steps of a chain.

use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use crate::elementary::for_each_function;
use crate::{BinaryStandard, Float, Mode, Rounding};

pub trait Sealed {}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Sealed for Float<S, W, M> {}

macro_rules! steps {
    ($($name:ident($($operand:ident: $type:ty),*);)*) => {
        /// A value of some binary format, with every operation from such values to one. Each step,
        /// the operators included, is the [`Float`] method of the same name.
        pub trait Steps:
            Sealed
            + Copy
            + Neg<Output = Self>
            + Add<Output = Self>
            + Sub<Output = Self>
            + Mul<Output = Self>
            + Div<Output = Self>
            + Rem<Output = Self>
        {
            $(declare!(@ $name($($operand: $type),*));)*
            for_each_function!(declare);
        }

        impl<S: BinaryStandard<W>, const W: usize, M: Mode> Steps for Float<S, W, M> {
            $(forward!(@ $name($($operand: $type),*));)*
            for_each_function!(forward);
        }
    };
}

/// Hands `$callback` the name of an elementary function, with its other operand.
macro_rules! by_shape {
    ($callback:ident unary $name:ident) => { $callback!(@ $name()); };
    ($callback:ident binary $name:ident) => { $callback!(@ $name(other: Self)); };
    ($callback:ident integer $name:ident) => { $callback!(@ $name(n: i64)); };
}
pub(super) use by_shape;

macro_rules! declare {
    (@ $name:ident($($operand:ident: $type:ty),*)) => {
        #[doc = concat!("As [`Float::", stringify!($name), "`].")]
        #[must_use]
        fn $name(self $(, $operand: $type)*) -> Self;
    };
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
        $(by_shape!(declare $shape $plain);)*
    };
}

macro_rules! forward {
    (@ $name:ident($($operand:ident: $type:ty),*)) => {
        #[inline]
        fn $name(self $(, $operand: $type)*) -> Self {
            Self::$name(self $(, $operand)*)
        }
    };
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
        $(by_shape!(forward $shape $plain);)*
    };
}

steps! {
    mul_add(factor: Self, addend: Self);
    sqrt();
    abs();
    copy_sign(other: Self);
    next_up();
    next_down();
    round_to_integral();
    round_to_integral_by(rounding: Rounding);
    remainder(other: Self);
    truncated_remainder(other: Self);
    scale_b(scale: impl Into<i64>);
    log_b();
    minimum(other: Self);
    maximum(other: Self);
    minimum_number(other: Self);
    maximum_number(other: Self);
    minimum_magnitude(other: Self);
    maximum_magnitude(other: Self);
    minimum_magnitude_number(other: Self);
    maximum_magnitude_number(other: Self);
    min_num(other: Self);
    max_num(other: Self);
    min_num_magnitude(other: Self);
    max_num_magnitude(other: Self);
}
