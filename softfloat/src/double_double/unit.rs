//! Arithmetic on pairs, for a caller that checks the host's unit once.

use core::hint::cold_path;

use super::{Algorithm, PairEngine};
use crate::binary::Arithmetic;
use crate::engine::Scalar;
use crate::host::{self, CheckedChain};
use crate::{Float, Mode};

/// This thread's floating-point unit, checked once for any number of operations on
/// [`DoubleDouble`](crate::DoubleDouble)s.
///
/// Each method gives the bits of the operator of its name. On a processor where the check is slow,
/// it takes a fraction of the time. If the unit is not in its default state, or the mode of the
/// type rules it out, the engine computes. The host's sticky flags may be set.
///
/// Like a [`HostToken`](crate::HostToken), it is for one thread. If other code changes the state of
/// the unit, acquire a new one.
///
/// ```
/// use binade_softfloat::{DoubleDouble, PairUnit, Qd};
///
/// let unit = PairUnit::acquire();
/// let factorial = (1..=30).map(DoubleDouble::<Qd>::from_int).reduce(|a, b| unit.mul(a, b));
/// assert_eq!(factorial.unwrap().to_string(), "265252859812191058636308480000000");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PairUnit(Option<CheckedChain>);

macro_rules! operations {
    ($($method:ident $operation:ident $name:literal;)*) => {$(
        #[doc = concat!("Returns the ", $name, ".")]
        #[must_use]
        #[inline(always)]
        pub fn $method<A: Algorithm, M: Mode>(
            self,
            left: Float<A, 128, M>,
            right: Float<A, 128, M>,
        ) -> Float<A, 128, M> {
            self.compute(Arithmetic::$operation, left, right)
        }
    )*};
}

#[allow(clippy::should_implement_trait, reason = "the unit is not an operand")]
impl PairUnit {
    /// Checks the state of the unit.
    #[must_use]
    #[inline]
    pub fn acquire() -> Self {
        Self(host::checked_chain())
    }

    #[inline(always)]
    fn compute<A: Algorithm, M: Mode>(
        self,
        operation: Arithmetic,
        left: Float<A, 128, M>,
        right: Float<A, 128, M>,
    ) -> Float<A, 128, M> {
        let (engine, [left, right]) = (PairEngine(A::FORMAT), [left.to_bits(), right.to_bits()]);
        if let Some(chain) = self.0
            && engine.has_bare_path(operation, &M::ENV)
            && let Some(bits) = engine.on_host(chain, operation, [left, right], &M::ENV)
        {
            return Float::from_bits(bits);
        }
        cold_path();
        Float::from_bits(
            engine.arithmetic_anywhere(operation, [left, right, right], false, &M::ENV).0,
        )
    }

    operations! {
        add Add "sum";
        sub Sub "difference";
        mul Mul "product";
        div Div "quotient";
    }

    /// Returns the square root.
    #[must_use]
    #[inline(always)]
    pub fn sqrt<A: Algorithm, M: Mode>(self, value: Float<A, 128, M>) -> Float<A, 128, M> {
        self.compute(Arithmetic::Sqrt, value, value)
    }
}
