//! The elementary functions.

use core::borrow::Borrow;

use crate::elementary::{
    ElementaryFormat, ElementaryStandard, Function, Request, for_each_function,
};
use crate::{Behavior, BinaryStandard, Flags, Float, Mode};

impl<S: ElementaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    #[inline(always)]
    fn elementary(self, request: &Request, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        let (operands, env) = ([self.word(), other.word()], behavior.resolve::<M>());
        Self::from_outcome(S::FORMAT.elementary(request, operands, env.borrow()))
    }
}

/// Defines the two methods of a function.
macro_rules! methods {
    (@request $variant:ident) => {
        const { Request::new(Function::$variant, S::RANGE.radix, S::RANGE.emax) }
    };
    ($(#[$doc:meta])* $variant:ident $plain:ident $with:ident unary) => {
        $(#[$doc])*
        pub fn $with(self, behavior: impl Behavior) -> (Self, Flags) {
            self.elementary(&methods!(@request $variant), self, behavior)
        }
        in_own_mode!($plain = $with(self) -> Self;);
    };
    ($(#[$doc:meta])* $variant:ident $plain:ident $with:ident binary) => {
        $(#[$doc])*
        pub fn $with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
            self.elementary(&methods!(@request $variant), other, behavior)
        }
        in_own_mode!($plain = $with(self, other: Self) -> Self;);
    };
    ($(#[$doc:meta])* $variant:ident $plain:ident $with:ident integer) => {
        $(#[$doc])*
        pub fn $with(self, n: i64, behavior: impl Behavior) -> (Self, Flags) {
            self.elementary(&methods!(@request $variant).with_count(n), self, behavior)
        }
        in_own_mode!($plain = $with(self, n: i64) -> Self;);
    };
}

/// Defines the methods of a function if its formats are the ones that are wanted.
macro_rules! methods_if {
    (any any $($row:tt)*) => { methods!($($row)*); };
    (radix_two radix_two $($row:tt)*) => { methods!($($row)*); };
    ($($row:tt)*) => {};
}

macro_rules! implementations {
    (@rows $wanted:ident $([$(#[$doc:meta])* $formats:ident $clause:literal $($row:tt)*])*) => {$(
        methods_if! {
            $wanted $formats
            $(#[$doc])*
            #[doc = concat!("\nThe result is correctly rounded (", $clause, ").")]
            #[must_use]
            #[inline(always)]
            $($row)*
        }
    )*};
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $formats:ident $clause:literal;)*) => {
        /// # Elementary functions
        ///
        /// Each gives the exact value rounded once, in any direction, with the flags of that
        /// rounding (18.1:1). A *pole* gives an exact infinity and raises `DIVIDE_BY_ZERO`.
        ///
        /// ```
        /// use binade_softfloat::{F32, F64, Flags, Rounding};
        ///
        /// assert_eq!(F64::from(1.0).exp(), F64::from(core::f64::consts::E));
        ///
        /// // The sine of a tiny value is just below it.
        /// let tiny = F32::from(1e-20);
        /// assert_eq!(tiny.sin_with(Rounding::TowardZero), (tiny.next_down(), Flags::INEXACT));
        ///
        /// // An exact result raises nothing.
        /// let power = F32::from(6.25).pow_with(F32::from(1.5), Rounding::TowardPositive);
        /// assert_eq!(power, (F32::from(15.625), Flags::NONE));
        /// ```
        impl<S: ElementaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
            implementations!(@rows any $([$(#[$doc])* $formats $clause $variant $plain $with $shape])*);
        }

        /// # Algebraic functions
        ///
        /// These round as the [elementary functions](#elementary-functions) do.
        impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
            implementations!(@rows radix_two $([$(#[$doc])* $formats $clause $variant $plain $with $shape])*);
        }
    };
}
for_each_function!(implementations);
