//! The operations that only double-doubles have.

use core::borrow::Borrow;

use crate::double_double::{QdFunction, halves, join};
use crate::{Algorithm, Behavior, F64, Flags, Float, Mode, Qd};

/// # The halves of a double-double
impl<A: Algorithm, M: Mode> Float<A, 128, M> {
    /// Returns the pair of two halves, as they are. It need not be
    /// [canonical](Self::is_canonical).
    #[must_use]
    #[inline(always)]
    pub fn from_parts(hi: F64, lo: F64) -> Self {
        Self::from_bits(join([hi.to_bits(), lo.to_bits()]))
    }

    /// Returns the pair with this high half and a low half of +0. A signaling NaN stays one.
    #[must_use]
    #[inline(always)]
    pub fn from_f64(value: F64) -> Self {
        Self::from_parts(value, F64::from_bits(0))
    }

    /// Returns the high half.
    #[must_use]
    #[inline(always)]
    pub fn hi(self) -> F64 {
        F64::from_bits(halves(self.to_bits())[0])
    }

    /// Returns the low half.
    #[must_use]
    #[inline(always)]
    pub fn lo(self) -> F64 {
        F64::from_bits(halves(self.to_bits())[1])
    }
}

/// # The functions of QD
///
/// An argument outside the domain gives a positive quiet NaN in both halves, and no flag.
///
/// ```
/// use binade_softfloat::{DoubleDouble, Qd};
///
/// let three = DoubleDouble::<Qd>::from_int(3);
/// assert_eq!(three.npwr(50).to_string(), "717897987691852588770249");
/// assert_eq!(format!("{:.25}", three.nroot(3)), "1.4422495703074083823216383");
/// assert!((-three).nroot(4).is_nan());
/// ```
impl<M: Mode> Float<Qd, 128, M> {
    #[inline(always)]
    fn apply<B: Behavior>(self, function: QdFunction, behavior: B) -> (Self, Flags) {
        let env = behavior.resolve::<M>();
        Self::from_outcome(function.apply(self.word(), B::MAY_USE_HOST, env.borrow()))
    }

    /// Returns the square, in other steps than a product takes (17:21).
    #[must_use]
    #[inline]
    pub fn sqr_with(self, behavior: impl Behavior) -> (Self, Flags) {
        self.apply(QdFunction::Square, behavior)
    }

    /// Returns 1 divided by the value (17:21).
    #[must_use]
    #[inline]
    pub fn inv_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::from_f64(1.0.into()).div_with(self, behavior)
    }

    /// As [`inv_with`](Self::inv_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn inv(self) -> Self {
        Self::from_f64(1.0.into()) / self
    }

    /// Returns a power, by repeated squaring (17:21a). A zero has no power 0.
    #[must_use]
    #[inline]
    pub fn npwr_with(self, exponent: i32, behavior: impl Behavior) -> (Self, Flags) {
        self.apply(QdFunction::Power(exponent), behavior)
    }

    /// Returns a root, by one step of Newton's method from a seed that correctly rounded `exp` and
    /// `log` give (17:22). The degree must be positive, and odd for a negative value.
    #[must_use]
    #[inline]
    pub fn nroot_with(self, degree: i32, behavior: impl Behavior) -> (Self, Flags) {
        self.apply(QdFunction::Root(degree), behavior)
    }

    in_own_mode! {
        sqr = sqr_with(self) -> Self;
        npwr = npwr_with(self, exponent: i32) -> Self;
        nroot = nroot_with(self, degree: i32) -> Self;
    }
}
