//! The elementary functions.

use core::borrow::Borrow;

use crate::elementary::{
    ElementaryFormat, ElementaryStandard, Function, Request, bare, for_each_function,
};
use crate::word::Uint;
use crate::{Behavior, Flags, Float, Mode};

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
    (@plain $variant:ident $plain:ident $with:ident $($other:ident)?) => {
        #[doc = concat!("As [`", stringify!($with), "`](Self::", stringify!($with), "), in the mode of the type.")]
        #[must_use]
        #[inline]
        pub fn $plain(self $(, $other: Self)?) -> Self {
            let [x, .., y] = [self, self $(, $other)?].map(|value| value.word().limb(0));
            if let Some(bare) = const { bare(Function::$variant, &S::RANGE, W, &M::ENV) }
                && let Some(bits) = bare(x, y)
            {
                return Self::from_word(bits.resize());
            }
            self.$with($($other,)? M::default()).0
        }
    };
    ($(#[$doc:meta])* $variant:ident $plain:ident $with:ident unary) => {
        $(#[$doc])*
        pub fn $with(self, behavior: impl Behavior) -> (Self, Flags) {
            self.elementary(&methods!(@request $variant), self, behavior)
        }
        methods!(@plain $variant $plain $with);
    };
    ($(#[$doc:meta])* $variant:ident $plain:ident $with:ident binary) => {
        $(#[$doc])*
        pub fn $with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
            self.elementary(&methods!(@request $variant), other, behavior)
        }
        methods!(@plain $variant $plain $with other);
    };
    ($(#[$doc:meta])* $variant:ident $plain:ident $with:ident integer) => {
        $(#[$doc])*
        pub fn $with(self, n: i64, behavior: impl Behavior) -> (Self, Flags) {
            self.elementary(&methods!(@request $variant).with_count(n), self, behavior)
        }
        in_own_mode!($plain = $with(self, n: i64) -> Self;);
    };
}

macro_rules! implementations {
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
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
            $(methods! {
                $(#[$doc])*
                #[doc = concat!("\nThe result is correctly rounded (", $clause, ").")]
                #[must_use]
                #[inline(always)]
                $variant $plain $with $shape
            })*
        }
    };
}
for_each_function!(implementations);
