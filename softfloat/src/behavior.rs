//! The ways to tell one operation how to behave.

use core::borrow::Borrow;

use crate::{Env, Mode, Rounding};

/// What a `_with` method takes: a [`Rounding`], which changes only the direction of the type's own
/// mode; an [`Env`] or a reference to one; a [`Mode`]; or any of them inside [`EngineOnly`].
pub trait Behavior: Copy {
    /// Whether the operation may use the floating-point unit of the host.
    const MAY_USE_HOST: bool = true;

    /// Returns the settings for a type whose own mode is `M`.
    fn resolve<M: Mode>(&self) -> impl Borrow<Env>;
}

/// A behaviour that keeps an operation in the integer engine. Results and flags are the same.
///
/// ```
/// use binade_softfloat::{EngineOnly, Env, F64};
///
/// let two = F64::from(2.0);
/// assert_eq!(two.sqrt_with(EngineOnly(Env::IEEE)), two.sqrt_with(Env::IEEE));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EngineOnly<B>(pub B);

impl<B: Behavior> Behavior for EngineOnly<B> {
    const MAY_USE_HOST: bool = false;

    #[inline(always)]
    fn resolve<M: Mode>(&self) -> impl Borrow<Env> {
        self.0.resolve::<M>()
    }
}

impl Behavior for Rounding {
    #[inline(always)]
    fn resolve<M: Mode>(&self) -> impl Borrow<Env> {
        M::ENV.with_rounding(*self)
    }
}

impl Behavior for Env {
    #[inline(always)]
    fn resolve<M: Mode>(&self) -> impl Borrow<Env> {
        self
    }
}

impl Behavior for &Env {
    #[inline(always)]
    fn resolve<M: Mode>(&self) -> impl Borrow<Env> {
        *self
    }
}

impl<Fixed: Mode> Behavior for Fixed {
    #[inline(always)]
    fn resolve<M: Mode>(&self) -> impl Borrow<Env> {
        const { &Fixed::ENV }
    }
}
