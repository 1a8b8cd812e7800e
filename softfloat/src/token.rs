//! Arithmetic on native floats, for a caller that checks the host's unit once.

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Sub};

use crate::binary::Arithmetic;
use crate::{Env, F32, F64, host};

mod sealed {
    pub trait Sealed {}
}

/// `f32` or `f64`.
pub trait HostFloat:
    sealed::Sealed
    + Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    #[doc(hidden)]
    fn pinned(self) -> Self;
    #[doc(hidden)]
    fn root(self) -> Self;
    #[doc(hidden)]
    fn in_engine(operation: Arithmetic, left: Self, right: Self, env: &Env) -> Self;
}

macro_rules! host_floats {
    ($($host:ident $soft:ident $pin:ident $root:ident),*) => {$(
        impl sealed::Sealed for $host {}

        impl HostFloat for $host {
            #[inline(always)]
            fn pinned(self) -> Self {
                host::$pin(self)
            }

            #[inline(always)]
            fn root(self) -> Self {
                host::$root(self)
            }

            #[cold]
            #[inline(never)]
            fn in_engine(operation: Arithmetic, left: Self, right: Self, env: &Env) -> Self {
                let (left, right) = (left.to_bits().into(), right.to_bits().into());
                let env = Env::IEEE.with_nan(env.nan);
                $soft::from_word($soft::ENGINE.arithmetic(operation, [left, right, right], &env).0).into()
            }
        }
    )*};
}
host_floats!(f32 F32 pin_f32 sqrt_f32, f64 F64 pin_f64 sqrt_f64);

/// Evidence that this thread's floating-point unit is in its default state.
///
/// Its methods are the bare instruction and one test, on native floats. They round ties to even and never
/// flush or saturate: of the [`Env`] they read only the NaN rule. A NaN result is worked out again by the
/// engine, so every bit is the engine's. They may set the host's sticky flags.
///
/// A token cannot leave its thread. If other code changes the state of the unit, acquire a new one.
///
/// ```
/// use binade_softfloat::{Env, HostToken};
///
/// if let Some(host) = HostToken::acquire() {
///     assert_eq!(host.add(0.5_f32, 0.25, &Env::ARM), 0.75);
///     assert_eq!(host.div(0.0_f32, 0.0, &Env::ARM).to_bits(), 0x7FC0_0000);
///     assert_eq!(host.div(0.0_f32, 0.0, &Env::X86_SSE).to_bits(), 0xFFC0_0000);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HostToken(PhantomData<*const ()>);

#[inline(always)]
fn is_nan<T: HostFloat>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

macro_rules! binary_operations {
    ($($method:ident $operation:ident $doc:literal)*) => {$(
        #[doc = $doc]
        #[must_use]
        #[inline(always)]
        pub fn $method<T: HostFloat>(self, left: T, right: T, env: &Env) -> T {
            let result = left.pinned().$method(right);
            if is_nan(result) { T::in_engine(Arithmetic::$operation, left, right, env) } else { result }
        }
    )*};
}

impl HostToken {
    /// Returns a token if the build has host paths, and the unit rounds ties to even, flushes nothing and
    /// masks every exception.
    #[must_use]
    #[inline]
    pub fn acquire() -> Option<Self> {
        host::is_in_default_state().then_some(Self(PhantomData))
    }

    binary_operations! {
        add Add "Returns the sum."
        sub Sub "Returns the difference."
        mul Mul "Returns the product."
        div Div "Returns the quotient."
    }

    /// Returns the square root.
    #[must_use]
    #[inline(always)]
    pub fn sqrt<T: HostFloat>(self, value: T, env: &Env) -> T {
        let result = value.pinned().root();
        if is_nan(result) { T::in_engine(Arithmetic::Sqrt, value, value, env) } else { result }
    }

    /// Returns `(left * right) + addend`, rounded twice.
    #[must_use]
    #[inline(always)]
    pub fn mul_then_add<T: HostFloat>(self, left: T, right: T, addend: T, env: &Env) -> T {
        #[cold]
        #[inline(never)]
        fn in_engine<T: HostFloat>(left: T, right: T, addend: T, env: &Env) -> T {
            T::in_engine(
                Arithmetic::Add,
                T::in_engine(Arithmetic::Mul, left, right, env),
                addend,
                env,
            )
        }
        let result = left.pinned() * right + addend;
        if is_nan(result) { in_engine(left, right, addend, env) } else { result }
    }

    /// Tells whether the values are equal, which a NaN never is.
    #[must_use]
    #[inline(always)]
    pub fn eq<T: HostFloat>(self, left: T, right: T) -> bool {
        left.pinned() == right
    }

    /// Tells whether `left` is less than `right`.
    #[must_use]
    #[inline(always)]
    pub fn lt<T: HostFloat>(self, left: T, right: T) -> bool {
        left.pinned() < right
    }

    /// Tells whether `left` is less than or equal to `right`.
    #[must_use]
    #[inline(always)]
    pub fn le<T: HostFloat>(self, left: T, right: T) -> bool {
        left.pinned() <= right
    }
}
