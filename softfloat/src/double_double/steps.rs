//! The binary64 steps in which the algorithms are written, and the two units that take them.

use core::cell::Cell;
use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{Chain, HALF, INFINITY, SIGN, halves, join};
use crate::binary::Arithmetic;
use crate::{Env, Flags, host};

/// Something that computes in binary64.
pub trait Unit: Copy {
    /// A value, where the unit keeps it.
    type Register: Copy;
    /// Whether it always rounds to nearest, flushes nothing and has no flags.
    const IS_PLAIN: bool;

    fn load(bits: u64) -> Self::Register;
    fn store(value: Self::Register) -> u64;
    /// Returns the encoding, for a test that must stay in integers.
    fn inspect(value: Self::Register) -> u64;
    fn negate(value: Self::Register) -> Self::Register;
    /// Negates as a subtraction does, which leaves the sign of a NaN.
    fn subtrahend(value: Self::Register) -> Self::Register;

    fn run(self, operation: Arithmetic, operands: [Self::Register; 3]) -> Self::Register;
    fn compare(self, left: u64, right: u64, signaling: bool) -> Option<Ordering>;
    fn is_zero(self, bits: u64) -> bool;

    #[inline(always)]
    fn half(self, bits: u64) -> Half<Self> {
        Half { value: Self::load(bits), unit: self }
    }

    #[inline(always)]
    fn number(self, value: f64) -> Half<Self> {
        self.half(value.to_bits())
    }

    #[inline(always)]
    fn pair(self, bits: u128) -> Pair<Self> {
        let [high, low] = halves(bits);
        Pair(self.half(high), self.half(low))
    }
}

#[inline(always)]
pub fn is_nan(bits: u64) -> bool {
    bits << 1 > INFINITY << 1
}

#[inline(always)]
pub fn is_finite(bits: u64) -> bool {
    bits << 1 < INFINITY << 1
}

/// The binary64 engine under any behaviour, gathering the flags of each step.
pub struct Emulated {
    pub env: Env,
    may_use_host: bool,
    flags: Cell<Flags>,
}

impl Emulated {
    /// Runs an algorithm.
    #[inline(always)]
    pub fn compute(
        env: &Env,
        may_use_host: bool,
        algorithm: impl FnOnce(&Self) -> Pair<&Self>,
    ) -> (u128, Flags) {
        let unit = Self { env: env.with_saturate(false), may_use_host, flags: Cell::default() };
        (algorithm(&unit).to_bits(), unit.flags.get())
    }

    /// Returns a unit with another behaviour, whose flags the caller is to [`note`](Self::note).
    pub fn fork(&self, env: Env) -> Self {
        Self { env, may_use_host: self.may_use_host, flags: Cell::default() }
    }

    pub fn flags(&self) -> Flags {
        self.flags.get()
    }

    /// Gathers the flags of an outcome, and returns its result.
    #[inline(always)]
    pub fn note<T>(&self, (result, flags): (T, Flags)) -> T {
        self.flags.set(self.flags.get() | flags);
        result
    }

    #[inline(never)]
    fn step<const OPERATION: usize>(&self, a: u64, b: u64, c: u64) -> u64 {
        let operation = Arithmetic::ALL[OPERATION];
        let c = if operation == Arithmetic::MulAdd { c } else { b };
        self.note(HALF.arithmetic_anywhere(operation, [a, b, c], self.may_use_host, &self.env))
    }
}

impl Unit for &Emulated {
    type Register = u64;
    const IS_PLAIN: bool = false;

    fn load(bits: u64) -> u64 {
        bits
    }

    fn store(value: u64) -> u64 {
        value
    }

    fn inspect(value: u64) -> u64 {
        value
    }

    fn negate(value: u64) -> u64 {
        value ^ SIGN
    }

    fn subtrahend(value: u64) -> u64 {
        if is_nan(value) { value } else { value ^ SIGN }
    }

    #[inline(always)]
    fn run(self, operation: Arithmetic, [a, b, c]: [u64; 3]) -> u64 {
        macro_rules! steps {
            ($($name:ident)*) => {
                match operation {
                    $(Arithmetic::$name => self.step::<{ Arithmetic::$name as usize }>(a, b, c),)*
                }
            };
        }
        steps!(Add Sub Mul Div Sqrt MulAdd)
    }

    #[inline(never)]
    fn compare(self, left: u64, right: u64, signaling: bool) -> Option<Ordering> {
        self.note(HALF.compare(left, right, signaling, &self.env))
    }

    fn is_zero(self, bits: u64) -> bool {
        self.compare(bits, 0, false) == Some(Ordering::Equal)
    }
}

/// The host's unit, which rounds to nearest and has no flags. A comparison could trap there, so it
/// is made in integers. A NaN that it gives may have the wrong sign or payload.
impl<C: Chain> Unit for C {
    type Register = f64;
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn load(bits: u64) -> f64 {
        f64::from_bits(bits)
    }

    #[inline(always)]
    fn store(value: f64) -> u64 {
        value.to_bits()
    }

    #[inline(always)]
    fn inspect(value: f64) -> u64 {
        host::pin_i64(value.to_bits() as i64) as u64
    }

    #[inline(always)]
    fn negate(value: f64) -> f64 {
        -value
    }

    #[inline(always)]
    fn subtrahend(value: f64) -> f64 {
        -value
    }

    #[inline(always)]
    fn run(self, operation: Arithmetic, operands: [f64; 3]) -> f64 {
        self.step(operation, operands)
    }

    #[inline(always)]
    fn compare(self, left: u64, right: u64, _: bool) -> Option<Ordering> {
        let key = |bits: u64| if bits & SIGN == 0 { bits } else { SIGN.wrapping_sub(bits) } as i64;
        (!is_nan(left) && !is_nan(right)).then(|| key(left).cmp(&key(right)))
    }

    #[inline(always)]
    fn is_zero(self, bits: u64) -> bool {
        bits << 1 == 0
    }
}

/// A binary64 value, each of whose operators is one step. The order of operands matters to NaNs.
#[derive(Clone, Copy)]
pub struct Half<U: Unit> {
    value: U::Register,
    pub unit: U,
}

impl<U: Unit> Half<U> {
    #[inline(always)]
    fn step(self, operation: Arithmetic, second: Self, third: Self) -> Self {
        Self { value: self.unit.run(operation, [self.value, second.value, third.value]), ..self }
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.step(Arithmetic::Sqrt, self, self)
    }

    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.step(Arithmetic::MulAdd, factor, addend)
    }

    #[inline(always)]
    pub fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        self.mul_add(factor, subtrahend.subtrahend())
    }

    #[inline(always)]
    pub fn subtrahend(self) -> Self {
        Self { value: U::subtrahend(self.value), ..self }
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        U::inspect(self.value)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.unit.half(self.bits() & !SIGN)
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        is_finite(self.bits())
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.unit.is_zero(self.bits())
    }

    /// Compares with zero. A quiet NaN is invalid too.
    #[inline(always)]
    pub fn signaling_sign(self) -> Option<Ordering> {
        self.unit.compare(self.bits(), 0, true)
    }

    /// Returns the pair whose low half is +0.
    #[inline(always)]
    pub fn alone(self) -> Pair<U> {
        Pair(self, self.unit.half(0))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<U: Unit> $operator for Half<U> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.step(Arithmetic::$operator, other, other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<U: Unit> Neg for Half<U> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { value: U::negate(self.value), ..self }
    }
}

impl<U: Unit> PartialEq for Half<U> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// A comparison is a quiet one, and is a step.
impl<U: Unit> PartialOrd for Half<U> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.unit.compare(self.bits(), other.bits(), false)
    }
}

/// The high and the low half. Pairs compare by the first, and if those are equal, by the second.
#[derive(Clone, Copy)]
pub struct Pair<U: Unit>(pub Half<U>, pub Half<U>);

impl<U: Unit> Pair<U> {
    #[inline(always)]
    pub fn to_bits(self) -> u128 {
        join([U::store(self.0.value), U::store(self.1.value)])
    }
}

impl<U: Unit> Neg for Pair<U> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl<U: Unit> PartialEq for Pair<U> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1
    }
}

impl<U: Unit> PartialOrd for Pair<U> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.0, self.1).partial_cmp(&(other.0, other.1))
    }
}
