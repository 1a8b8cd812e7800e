//! Arithmetic on native floats, for a caller that checks the host's unit once.

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Sub};

use crate::host;

/// Whether a type computes on the host's floating-point unit. See
/// [`Float::host_path`](crate::Float::host_path).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HostPath {
    /// It does, wherever that is faster than the engine.
    Ready,
    /// This build has no host path for the format.
    Unavailable,
    /// The unit cannot follow the field of the mode's [`Env`](crate::Env) that has this name.
    Mode(&'static str),
    /// The unit is not in its default state, so the paths that depend on that state are not taken.
    Environment,
}

mod sealed {
    pub trait Sealed: Copy {
        /// Returns the value, in such a way that no use of it can move above the check of the
        /// state.
        fn pinned(self) -> Self;
        fn root(self) -> Self;
        fn convert(integer: i64) -> Self;
    }
}

/// `f32` or `f64`.
pub trait HostFloat:
    sealed::Sealed
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
}

macro_rules! host_floats {
    ($($host:ident $pin:ident $root:ident),*) => {$(
        impl HostFloat for $host {}

        impl sealed::Sealed for $host {
            #[inline(always)]
            fn pinned(self) -> Self {
                host::$pin(self)
            }

            #[inline(always)]
            fn root(self) -> Self {
                host::$root(self)
            }

            #[inline(always)]
            fn convert(integer: i64) -> Self {
                host::pin_i64(integer) as Self
            }
        }
    )*};
}
host_floats!(f32 pin_f32 sqrt_f32, f64 pin_f64 sqrt_f64);

/// Evidence that this thread's floating-point unit is in its default state.
///
/// With a token, an operation on native floats is the bare instruction, and gives the bits of the
/// engine under any preset. A NaN is the exception, since its sign and payload would be the host's:
/// it is withheld, and the caller repeats the steps with [`Float`](crate::Float). The host's sticky
/// flags may be set.
///
/// A token cannot leave its thread. If other code changes the state of the unit, acquire a new one.
///
/// ```
/// use binade_softfloat::{Env, F32, HostToken};
///
/// fn ratio(host: Option<HostToken>, a: f32, b: f32) -> f32 {
///     let quick = host.and_then(|host| (host.operand(a) / host.operand(b)).check());
///     quick.unwrap_or_else(|| F32::from(a).div_with(F32::from(b), Env::ARM).0.into())
/// }
///
/// let host = HostToken::acquire();
/// assert_eq!(ratio(host, 3.0, 4.0), 0.75);
/// assert_eq!(ratio(host, 0.0, 0.0).to_bits(), 0x7FC0_0000);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HostToken(PhantomData<*const ()>);

impl HostToken {
    /// Returns a token if the build has host paths, and the unit rounds ties to even, flushes
    /// nothing and masks every exception.
    #[must_use]
    #[inline]
    pub fn acquire() -> Option<Self> {
        host::is_in_default_state().then_some(Self(PhantomData))
    }

    /// Starts a chain of operations.
    #[must_use]
    #[inline(always)]
    pub fn operand<T: HostFloat>(self, value: T) -> Unchecked<T> {
        Unchecked(value, self)
    }

    /// Converts an integer, rounding ties to even.
    #[must_use]
    #[inline(always)]
    #[allow(clippy::wrong_self_convention, reason = "the token is not what is converted")]
    pub fn from_i64<T: HostFloat>(self, integer: i64) -> T {
        T::convert(integer)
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

/// A value in a chain of host operations, each rounded to nearest with ties to even. A NaN at any
/// step reaches the end, so one [`check`](Self::check) serves the whole chain.
#[derive(Clone, Copy, Debug)]
pub struct Unchecked<T>(T, HostToken);

impl<T: HostFloat> Unchecked<T> {
    /// Returns the square root.
    #[must_use]
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.pinned().root(), self.1)
    }

    /// Returns the value, unless it is a NaN.
    #[must_use]
    #[inline(always)]
    pub fn check(self) -> Option<T> {
        let value = self.0.pinned();
        value.partial_cmp(&value).map(|_| value)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: HostFloat> $operator for Unchecked<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.pinned().$method(other.0), self.1)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);
