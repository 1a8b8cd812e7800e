//! The operations of [`Lanes`] that run one lane at a time.

use core::array;
use core::cmp::Ordering;
use core::convert::identity as as_array;
use core::ops::Neg;

use super::{Lanes, each};
use crate::elementary::{ElementaryStandard, for_each_function};
use crate::{
    Augmented, Behavior, BinaryStandard, Class, Decimal, DecimalEncoding, DecimalStandard, Decoded,
    Exact, Flags, Float, Integer, Mode, Qd, Standard, TotalOrder,
};

/// Defines methods that apply the [`Float`] method of the same name to each lane. An operand is
/// lanes or an array. `$gather` makes the result from the array of the lanes' results.
macro_rules! lanewise {
    ($($($plain:ident)? $(: $with:ident)? ($($operand:ident: $type:ty),*) -> $result:ty = $gather:expr;)*) => {$(
        lanewise!(@plain [$($plain)?] ($($operand: $type),*) -> $result = $gather);
        lanewise!(@with [$($with)?] ($($operand: $type),*) -> $result = $gather);
    )*};
    (@$form:ident [] $($rest:tt)*) => {};
    (@plain [$name:ident] ($($operand:ident: $type:ty),*) -> $result:ty = $gather:expr) => {
        #[doc = concat!("Applies [`Float::", stringify!($name), "`] to each lane.")]
        #[must_use]
        #[inline]
        pub fn $name(self $(, $operand: $type)*) -> $result {
            $gather(array::from_fn(|lane| self[lane].$name($($operand[lane]),*)))
        }
    };
    (@with [$name:ident] ($($operand:ident: $type:ty),*) -> $result:ty = $gather:expr) => {
        #[doc = concat!("Applies [`Float::", stringify!($name), "`] to each lane.")]
        #[must_use]
        #[inline]
        pub fn $name(self, $($operand: $type,)* behavior: impl Behavior) -> ($result, Flags) {
            let (results, flags) = each(|lane| self[lane].$name($($operand[lane],)* behavior));
            ($gather(results), flags)
        }
    };
}

impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
    lanewise! {
        remainder: remainder_with(other: Self) -> Self = Self;
        truncated_remainder: truncated_remainder_with(other: Self) -> Self = Self;
        scale_b: scale_b_with(scales: [impl Into<i64> + Copy; N]) -> Self = Self;
        log_b: log_b_with() -> Self = Self;
        next_up: next_up_with() -> Self = Self;
        next_down: next_down_with() -> Self = Self;
        abs() -> Self = Self;
        copy_sign(other: Self) -> Self = Self;
        payload() -> Self = Self;

        compare_quiet: compare_quiet_with(other: Self) -> [Option<Ordering>; N] = as_array;
        : compare_signaling_with(other: Self) -> [Option<Ordering>; N] = as_array;
        : equal_quiet_with(other: Self) -> [bool; N] = as_array;
        : less_quiet_with(other: Self) -> [bool; N] = as_array;
        : less_equal_quiet_with(other: Self) -> [bool; N] = as_array;
        : equal_signaling_with(other: Self) -> [bool; N] = as_array;
        : less_signaling_with(other: Self) -> [bool; N] = as_array;
        : less_equal_signaling_with(other: Self) -> [bool; N] = as_array;
        total_cmp(other: Self) -> [Ordering; N] = as_array;
        total_cmp_magnitude(other: Self) -> [Ordering; N] = as_array;

        classify() -> [Class; N] = as_array;
        is_nan() -> [bool; N] = as_array;
        is_signaling() -> [bool; N] = as_array;
        is_infinite() -> [bool; N] = as_array;
        is_finite() -> [bool; N] = as_array;
        is_normal() -> [bool; N] = as_array;
        is_subnormal() -> [bool; N] = as_array;
        is_zero() -> [bool; N] = as_array;
        is_canonical() -> [bool; N] = as_array;
        is_sign_negative() -> [bool; N] = as_array;
        is_sign_positive() -> [bool; N] = as_array;
    }

    /// Applies [`Float::total_cmp_with`] to each lane.
    #[must_use]
    pub fn total_cmp_with(self, other: Self, twins: TotalOrder) -> [Ordering; N] {
        array::from_fn(|lane| self[lane].total_cmp_with(other[lane], twins))
    }

    /// Applies [`Float::decode`] to each lane.
    #[must_use]
    pub fn decode<const LIMBS: usize>(self) -> [Decoded<LIMBS>; N] {
        self.0.map(Float::decode)
    }

    /// Applies [`Float::from_payload`] to each lane.
    #[must_use]
    pub fn from_payload(payloads: Self) -> Self {
        Self(payloads.0.map(Float::from_payload))
    }

    /// Applies [`Float::from_payload_signaling`] to each lane.
    #[must_use]
    pub fn from_payload_signaling(payloads: Self) -> Self {
        Self(payloads.0.map(Float::from_payload_signaling))
    }

    /// Applies [`Float::from_int`] to each integer.
    #[must_use]
    #[inline]
    pub fn from_int<I: Integer>(integers: [I; N]) -> Self {
        Self(integers.map(Float::from_int))
    }

    /// Applies [`Float::from_int_with`] to each integer.
    #[must_use]
    #[inline]
    pub fn from_int_with<I: Integer>(integers: [I; N], behavior: impl Behavior) -> (Self, Flags) {
        let (values, flags) = each(|lane| Float::from_int_with(integers[lane], behavior));
        (Self(values), flags)
    }

    /// Applies [`Float::round`] to each exact value.
    #[must_use]
    pub fn round<const LIMBS: usize>(
        exact: [Exact<LIMBS>; N],
        behavior: impl Behavior,
    ) -> (Self, Flags) {
        let (values, flags) = each(|lane| Float::round(exact[lane], behavior));
        (Self(values), flags)
    }
}

impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> Neg for Lanes<Float<S, W, M>, N> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

fn heads_and_tails<T: Copy, const N: usize>(pairs: [Augmented<T>; N]) -> Augmented<Lanes<T, N>> {
    Augmented { head: Lanes(pairs.map(|pair| pair.head)), tail: Lanes(pairs.map(|pair| pair.tail)) }
}

fn with_quotients<T: Copy, const N: usize>(pairs: [(T, u64); N]) -> (Lanes<T, N>, [u64; N]) {
    (Lanes(pairs.map(|pair| pair.0)), pairs.map(|pair| pair.1))
}

/// # The binary formats alone
impl<S: BinaryStandard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
    lanewise! {
        augmented_add: augmented_add_with(other: Self) -> Augmented<Self> = heads_and_tails;
        augmented_sub: augmented_sub_with(other: Self) -> Augmented<Self> = heads_and_tails;
        augmented_mul: augmented_mul_with(other: Self) -> Augmented<Self> = heads_and_tails;
        : remainder_quotient_with(other: Self) -> (Self, [u64; N]) = with_quotients;
        : truncated_remainder_quotient_with(other: Self) -> (Self, [u64; N]) = with_quotients;
    }
}

/// # The decimal formats alone
impl<S: DecimalStandard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
    lanewise! {
        quantize: quantize_with(pattern: Self) -> Self = Self;
        quantum: quantum_with() -> Self = Self;
        reduce: reduce_with() -> Self = Self;
        same_quantum(other: Self) -> [bool; N] = as_array;
        quantum_exponent() -> [Option<i32>; N] = as_array;
    }
}

macro_rules! decimal_quotients {
    ($($width:literal)*) => {$(
        impl<Enc: DecimalEncoding, M: Mode, const N: usize> Lanes<Float<Decimal<Enc>, $width, M>, N> {
            lanewise! {
                : remainder_quotient_with(other: Self) -> (Self, [u64; N]) = with_quotients;
                : truncated_remainder_quotient_with(other: Self) -> (Self, [u64; N]) = with_quotients;
            }
        }
    )*};
}
decimal_quotients!(32 64 128);

/// # The double-doubles of QD alone
impl<M: Mode, const N: usize> Lanes<Float<Qd, 128, M>, N> {
    lanewise! {
        sqr: sqr_with() -> Self = Self;
        inv: inv_with() -> Self = Self;
        npwr: npwr_with(exponents: [i32; N]) -> Self = Self;
        nroot: nroot_with(degrees: [i32; N]) -> Self = Self;
    }
}

macro_rules! elementary {
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
        /// # Elementary functions
        impl<S: ElementaryStandard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
            $(elementary!(@ $shape $plain $with);)*
        }
    };
    (@ unary $plain:ident $with:ident) => {
        lanewise!($plain: $with() -> Self = Self;);
    };
    (@ binary $plain:ident $with:ident) => {
        lanewise!($plain: $with(other: Self) -> Self = Self;);
    };
    (@ integer $plain:ident $with:ident) => {
        lanewise!($plain: $with(n: [i64; N]) -> Self = Self;);
    };
}
for_each_function!(elementary);
