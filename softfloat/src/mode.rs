//! Behaviours fixed at compile time.
//!
//! A mode is a type with no data whose [`Env`] is a constant. It serves as the third parameter of
//! [`Float`](crate::Float), and its value as the behaviour of a `_with` method. A combinator
//! changes one field of another mode.
//!
//! ```
//! use binade_softfloat::mode::{Precision, Rounded, X87, direction::TowardNegative};
//! use binade_softfloat::F80;
//!
//! // A control word that asks for 24 bits, rounded down.
//! type Short = Precision<Rounded<X87, TowardNegative>, 24>;
//!
//! let (third, _) = F80::from_int(1).div_with(F80::from_int(3), Short::default());
//! assert_eq!(third.to_bits(), 0x3FFD_AAAA_AA00_0000_0000);
//! ```

use core::marker::PhantomData;
use core::num::NonZeroU32;

use crate::{Env, NanPropagation, Rounding, Tininess};

/// A behaviour fixed at compile time. Implement it for a unit struct to name any [`Env`].
pub trait Mode: Copy + Default + 'static {
    /// The settings of the mode.
    const ENV: Env;
}

/// A type that names one value of a field of [`Env`], as the argument of a combinator.
pub trait Setting<T>: Copy + Default + 'static {
    /// The value that it names.
    const VALUE: T;
}

macro_rules! presets {
    ($($name:ident = $preset:ident),*) => {$(
        #[doc = concat!("The mode of [`Env::", stringify!($preset), "`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name;

        impl Mode for $name {
            const ENV: Env = Env::$preset;
        }
    )*};
}
presets!(
    Ieee = IEEE,
    X86Sse = X86_SSE,
    X87 = X87,
    Arm = ARM,
    ArmDefaultNan = ARM_DEFAULT_NAN,
    RiscV = RISC_V,
    PowerPc = POWER_PC,
    Wasm = WASM
);

/// The mode in which libgcc computes IBM's `long double`, and the default of
/// [`DoubleDouble<Gcc>`](crate::DoubleDouble).
pub use PowerPc as Libgcc;

macro_rules! settings {
    ($type:ty: $($name:ident = $value:expr),*) => {$(
        #[doc = concat!("Names `", stringify!($value), "`.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name;

        impl super::Setting<$type> for $name {
            const VALUE: $type = $value;
        }
    )*};
    ($type:ident: $($name:ident)*) => {
        use crate::$type;
        settings!($type: $($name = $type::$name),*);
    };
}

/// The arguments of [`Rounded`].
pub mod direction {
    settings!(Rounding: TiesToEven TiesToAway TiesTowardZero
        TowardPositive TowardNegative TowardZero AwayFromZero ToOdd);
}

/// The arguments of [`FlushToZero`], [`DenormalsAreZero`] and [`Saturate`].
pub mod switch {
    settings!(bool: On = true, Off = false);
}

/// The arguments of [`Propagation`].
pub mod propagation {
    settings!(NanPropagation: First SignalingFirst LargerSignificand DefaultNan);
}

/// The arguments of [`DetectTininess`].
pub mod tininess {
    settings!(Tininess: BeforeRounding AfterRounding);
}

macro_rules! combinators {
    ($($name:ident($type:ty) = $builder:ident;)*) => {$(
        #[doc = concat!("The mode `M`, changed as [`Env::", stringify!($builder), "`] changes it.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name<M, To>(PhantomData<(M, To)>);

        impl<M: Mode, To: Setting<$type>> Mode for $name<M, To> {
            const ENV: Env = M::ENV.$builder(To::VALUE);
        }
    )*};
}
combinators! {
    Rounded(Rounding) = with_rounding;
    FlushToZero(bool) = with_flush_to_zero;
    DenormalsAreZero(bool) = with_denormals_are_zero;
    Saturate(bool) = with_saturate;
    Propagation(NanPropagation) = with_propagation;
    DetectTininess(Tininess) = with_tininess;
}

/// The mode `M` with results limited to `BITS` significant bits. A limit of 0 fails to compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Precision<M, const BITS: u32>(PhantomData<M>);

impl<M: Mode, const BITS: u32> Mode for Precision<M, BITS> {
    const ENV: Env =
        M::ENV.with_precision(Some(NonZeroU32::new(BITS).expect("a precision is at least 1 bit")));
}

/// The mode `M` with no limit on precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FullPrecision<M>(PhantomData<M>);

impl<M: Mode> Mode for FullPrecision<M> {
    const ENV: Env = M::ENV.with_precision(None);
}
