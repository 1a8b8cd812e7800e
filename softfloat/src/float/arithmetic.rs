//! Arithmetic and remainders.

use core::borrow::Borrow;
use core::ops;

use crate::binary::Arithmetic;
use crate::engine::Scalar;
use crate::{Behavior, BinaryStandard, EngineOnly, Env, Flags, Float, HostPath, Mode, Standard};

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    #[inline(always)]
    fn compute_with<B: Behavior>(
        operation: Arithmetic,
        [a, b, c]: [Self; 3],
        behavior: B,
    ) -> (Self, Flags) {
        let (operands, env) = ([a.word(), b.word(), c.word()], behavior.resolve::<M>());
        Self::from_outcome(Self::ENGINE.arithmetic_anywhere(
            operation,
            operands,
            B::MAY_USE_HOST,
            env.borrow(),
        ))
    }

    #[inline(always)]
    fn compute(operation: Arithmetic, [a, b, c]: [Self; 3]) -> Self {
        if !Self::ENGINE.has_bare_path(operation, &M::ENV) {
            return Self::compute_with(operation, [a, b, c], M::default()).0;
        }
        match Self::ENGINE.bare(operation, [a.word(), b.word(), c.word()], &M::ENV) {
            Some(word) => Self::from_word(word),
            None => Self::declined(operation, a, b, c),
        }
    }

    #[inline(never)]
    fn declined(operation: Arithmetic, a: Self, b: Self, c: Self) -> Self {
        Self::compute_with(operation, [a, b, c], EngineOnly(M::default())).0
    }

    /// Tells whether arithmetic in this type uses the host's floating-point unit on this thread,
    /// and if not, why. The answer affects only speed.
    ///
    /// ```
    /// use binade_softfloat::{F128, HostPath};
    ///
    /// assert_eq!(F128::host_path(), HostPath::Unavailable);
    /// ```
    #[must_use]
    pub fn host_path() -> HostPath {
        Self::ENGINE.host_path(&M::ENV)
    }

    /// Returns the sum, rounded once (14.1:1).
    ///
    /// Infinities of opposite sign are invalid. Zeros of one sign give that zero, and any other sum
    /// that is exactly zero is +0, or -0 when rounding toward negative. A sum with a zero is
    /// rounded like any other, so it can be flushed, or cut to a limited precision.
    #[must_use]
    #[inline(always)]
    pub fn add_with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        Self::compute_with(Arithmetic::Add, [self, other, other], behavior)
    }

    /// Returns the sum of `self` and the negation of `other`, except that a NaN keeps its sign
    /// (14.1:2).
    #[must_use]
    #[inline(always)]
    pub fn sub_with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        Self::compute_with(Arithmetic::Sub, [self, other, other], behavior)
    }

    /// Returns the product, rounded once (14.1:3). A zero times an infinity is invalid.
    #[must_use]
    #[inline(always)]
    pub fn mul_with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        Self::compute_with(Arithmetic::Mul, [self, other, other], behavior)
    }

    /// Returns the quotient, rounded once (14.1:4).
    ///
    /// Two zeros are invalid, as are two infinities. Any other finite value over a zero is an exact
    /// infinity with `DIVIDE_BY_ZERO` and no other IEEE 754 flag, even in a format that lacks one.
    #[must_use]
    #[inline(always)]
    pub fn div_with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        Self::compute_with(Arithmetic::Div, [self, other, other], behavior)
    }

    /// Returns the square root, rounded once (14.1:5). The root of -0 is -0, and that of a value
    /// below zero is invalid.
    #[must_use]
    #[inline(always)]
    pub fn sqrt_with(self, behavior: impl Behavior) -> (Self, Flags) {
        Self::compute_with(Arithmetic::Sqrt, [self; 3], behavior)
    }

    /// As [`sqrt_with`](Self::sqrt_with), in the mode of the type.
    #[must_use]
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::compute(Arithmetic::Sqrt, [self; 3])
    }

    /// Returns `self` × `factor` + `addend`, rounded once (14.1:6).
    ///
    /// The exact product is added as by [`add_with`](Self::add_with). NaN operands are taken in the
    /// order of [`NanRule::fused_order`](crate::NanRule::fused_order). A zero times an infinity is
    /// invalid, but beside a quiet NaN addend
    /// [`NanRule::invalid_product`](crate::NanRule::invalid_product) decides, and a signaling one
    /// propagates as usual.
    ///
    /// ```
    /// use binade_softfloat::F64;
    ///
    /// // The rounding error of a product, which two roundings would lose.
    /// let (tenth, ten, one) = (F64::from(0.1), F64::from(10.0), F64::from(1.0));
    /// assert_eq!(tenth.mul_add(ten, -one), F64::from(0.5_f64.powi(54)));
    /// assert_eq!(tenth * ten - one, F64::from(0.0));
    /// ```
    #[must_use]
    #[inline(always)]
    pub fn mul_add_with(
        self,
        factor: Self,
        addend: Self,
        behavior: impl Behavior,
    ) -> (Self, Flags) {
        Self::compute_with(Arithmetic::MulAdd, [self, factor, addend], behavior)
    }

    /// As [`mul_add_with`](Self::mul_add_with), in the mode of the type.
    #[must_use]
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self::compute(Arithmetic::MulAdd, [self, factor, addend])
    }

    /// Returns `self` - n × `other`, where n is the integer nearest the quotient, ties to even
    /// (14.2:1).
    ///
    /// An infinite `self` or a zero `other` is invalid. A finite `self` by an infinity is `self`. A
    /// zero result has the sign of `self`. The result is exact and ignores the direction and any
    /// limit on precision, but a subnormal one raises `TINY` and can be flushed.
    #[must_use]
    #[inline]
    pub fn remainder_with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        let env = behavior.resolve::<M>();
        Self::from_outcome(Self::ENGINE.remainder(self.word(), other.word(), true, env.borrow()))
    }

    /// As [`remainder_with`](Self::remainder_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn remainder(self, other: Self) -> Self {
        self.remainder_with(other, M::default()).0
    }

    /// As [`remainder_with`](Self::remainder_with), with n rounded toward zero (14.2:2). This is
    /// the `fmod` of C, and the operator `%`.
    #[must_use]
    #[inline]
    pub fn truncated_remainder_with(self, other: Self, behavior: impl Behavior) -> (Self, Flags) {
        let env = behavior.resolve::<M>();
        Self::from_outcome(Self::ENGINE.remainder(self.word(), other.word(), false, env.borrow()))
    }

    /// As [`truncated_remainder_with`](Self::truncated_remainder_with), in the mode of the type.
    #[must_use]
    #[inline]
    pub fn truncated_remainder(self, other: Self) -> Self {
        self.truncated_remainder_with(other, M::default()).0
    }
}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    #[inline]
    fn divide_exactly(self, other: Self, nearest: bool, env: &Env) -> ((Self, u64), Flags) {
        let ((word, quotient), flags) =
            Self::BINARY.remainder(self.word(), other.word(), nearest, env);
        ((Self::from_word(word), quotient), flags)
    }

    /// As [`remainder_with`](Self::remainder_with), with the low 64 bits of the magnitude of n, or
    /// 0 unless both operands are finite and not zero (14.2:3). FPREM1 reports the low three.
    ///
    /// ```
    /// use binade_softfloat::{Env, F80};
    ///
    /// let ((rest, quotient), _) = F80::from_int(-47).remainder_quotient_with(F80::from_int(10), Env::X87);
    /// assert_eq!((rest, quotient), (F80::from_int(3), 5));
    /// ```
    #[must_use]
    #[inline]
    pub fn remainder_quotient_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> ((Self, u64), Flags) {
        self.divide_exactly(other, true, behavior.resolve::<M>().borrow())
    }

    /// As [`remainder_quotient_with`](Self::remainder_quotient_with), with n rounded toward zero,
    /// as FPREM has it (14.2:3).
    #[must_use]
    #[inline]
    pub fn truncated_remainder_quotient_with(
        self,
        other: Self,
        behavior: impl Behavior,
    ) -> ((Self, u64), Flags) {
        self.divide_exactly(other, false, behavior.resolve::<M>().borrow())
    }
}

macro_rules! operators {
    ($(
        $operator:ident $method:ident $assign:ident $assign_method:ident:
        |$left:ident, $right:ident| $result:expr;
    )*) => {$(
        impl<S: Standard<W>, const W: usize, M: Mode> ops::$operator for Float<S, W, M> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $right: Self) -> Self {
                let $left = self;
                $result
            }
        }

        impl<S: Standard<W>, const W: usize, M: Mode> ops::$assign for Float<S, W, M> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = ops::$operator::$method(*self, other);
            }
        }
    )*};
}
operators! {
    Add add AddAssign add_assign: |left, right| Self::compute(Arithmetic::Add, [left, right, right]);
    Sub sub SubAssign sub_assign: |left, right| Self::compute(Arithmetic::Sub, [left, right, right]);
    Mul mul MulAssign mul_assign: |left, right| Self::compute(Arithmetic::Mul, [left, right, right]);
    Div div DivAssign div_assign: |left, right| Self::compute(Arithmetic::Div, [left, right, right]);
    Rem rem RemAssign rem_assign: |left, right| left.truncated_remainder(right);
}
