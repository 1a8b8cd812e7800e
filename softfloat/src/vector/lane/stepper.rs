//! The ways to take the steps of a lane. A view or a kernel is written once, on [`Stepper`].

use super::rule::integral;
use super::{Lane, Notes, Real, opaque};
use crate::binary::{Arithmetic, MinMax};
use crate::host::vector::Unit;
use crate::{Env, F32, Flags, Rounding};

/// An operation that has a vector path.
#[derive(Clone, Copy)]
pub enum Step {
    Arithmetic(Arithmetic),
    MinMax(MinMax),
    Integral(Rounding),
}

/// Takes the steps of one lane, and keeps what they report.
pub trait Stepper<R: Real> {
    fn unit(&self) -> Option<Unit>;

    /// Admits an operand from outside.
    #[inline(always)]
    fn read(&mut self, value: R) -> R {
        value
    }

    /// Admits a rounded value to a step that could hide an overflow in it.
    #[inline(always)]
    fn settle(&mut self, value: R) -> R {
        value
    }

    /// Reads as many of the operands as the operation takes.
    fn arithmetic(&mut self, operation: Arithmetic, operands: [R; 3]) -> R;
    fn min_max(&mut self, operation: MinMax, left: R, right: R) -> R;
    fn integral(&mut self, value: R, rounding: Rounding) -> R;

    #[inline(always)]
    fn step(&mut self, step: Step, operands: [R; 3]) -> R {
        match step {
            Step::Arithmetic(operation) => self.arithmetic(operation, operands),
            Step::MinMax(operation) => self.min_max(operation, operands[0], operands[1]),
            Step::Integral(rounding) => self.integral(operands[0], rounding),
        }
    }
}

/// A stepper on the vector unit. Each lane starts from a fresh copy.
pub trait OnHost<R: Real>: Stepper<R> + Copy {
    /// Whether it takes no notice of flags.
    const IS_BARE: bool = false;
    /// Whether it finds flags.
    const MEASURES: bool = false;

    fn new(unit: Unit, rounding: Rounding) -> Self;

    /// Ends the lane. A value that is a NaN is void, even if the lane is not marked exceptional.
    fn finish(self, value: R) -> Lane<R>;
}

/// Runs one instruction, if the unit has it.
#[inline(always)]
pub fn instruction<R: Real>(unit: Unit, operation: Arithmetic, [a, b, c]: [R; 3]) -> Option<R> {
    Some(match operation {
        Arithmetic::Add => a + b,
        Arithmetic::Sub => a - b,
        Arithmetic::Mul => a * b,
        Arithmetic::Div => a / b,
        Arithmetic::Sqrt => a.sqrt(unit),
        Arithmetic::MulAdd => return a.fused(b, c, unit),
    })
}

/// Chooses between two values, with -0 below +0. Any NaN gives a NaN.
#[inline(always)]
pub fn choose<R: Real>(operation: MinMax, left: R, right: R) -> R {
    let (a, b) = if operation.greater { (-left, -right) } else { (left, right) };
    // The two orders differ only for two zeros or a NaN, and their union is then right.
    let least = R::of(a.lesser(b).bits() | b.lesser(a).bits());
    let by_value = if operation.greater { -least } else { least };
    let (smaller, larger) = if operation.greater { (right, left) } else { (left, right) };
    let by_value =
        if operation.magnitude & (left.abs() < right.abs()) { smaller } else { by_value };
    if operation.magnitude & (left.abs() > right.abs()) { larger } else { by_value }
}

/// The host's instructions as they are: to nearest, over the whole range, with no flags.
#[derive(Clone, Copy)]
pub struct Bare {
    unit: Unit,
    exceptional: bool,
}

impl<R: Real> Stepper<R> for Bare {
    #[inline(always)]
    fn unit(&self) -> Option<Unit> {
        Some(self.unit)
    }

    #[inline(always)]
    fn arithmetic(&mut self, operation: Arithmetic, operands: [R; 3]) -> R {
        let result = instruction(self.unit, operation, operands);
        self.exceptional |= result.is_none();
        result.unwrap_or(R::ZERO)
    }

    #[inline(always)]
    fn min_max(&mut self, operation: MinMax, left: R, right: R) -> R {
        // The host does not keep track of which NaNs are signaling.
        let tells_nans_apart = operation.skips_quiet != operation.skips_signaling;
        self.exceptional |= tells_nans_apart & (left.is_nan() | right.is_nan());
        let left = if operation.skips_signaling & left.is_nan() { right } else { left };
        let right = if operation.skips_signaling & right.is_nan() { left } else { right };
        choose(operation, left, right)
    }

    #[inline(always)]
    fn integral(&mut self, value: R, rounding: Rounding) -> R {
        integral(value, rounding).0
    }
}

impl<R: Real> OnHost<R> for Bare {
    const IS_BARE: bool = true;

    #[inline(always)]
    fn new(unit: Unit, _: Rounding) -> Self {
        Self { unit, exceptional: false }
    }

    #[inline(always)]
    fn finish(self, value: R) -> Lane<R> {
        Lane { value, notes: Notes::NONE, exceptional: self.exceptional }
    }
}

/// The host's instructions, with proof that no flag but `INEXACT` and `ROUNDED_UP` is due. Flags
/// are a union, so once a call has raised those two, this is all that it needs.
///
/// What is read, and each factor, is zero or at least 2^-40, and so a multiple of 2^-63. Then every
/// value is a multiple of 2^-126, and none is tiny. An overflow or a division by zero leaves an
/// infinity or a NaN, which lasts until it is [settled](Stepper::settle).
///
/// With `EXACT` it also proves that no step rounds, so that no flag at all is due.
#[derive(Clone, Copy)]
pub struct Watched<const EXACT: bool> {
    unit: Unit,
    exceptional: bool,
}

impl<const EXACT: bool> Watched<EXACT> {
    /// Tells whether a step is exact. It may deny that of a fused one.
    #[inline(always)]
    fn is_exact(self, operation: Arithmetic, [a, b, c]: [f32; 3], result: f32) -> bool {
        // Taking the larger term from a sum is exact.
        let is_sum = |a: f32, b: f32| (result - a == b) & (result - b == a);
        let is_product = |a: f32, b, product: f32| a.residual(b, -product, self.unit) == Some(0.0);
        match operation {
            Arithmetic::Add => is_sum(a, b),
            Arithmetic::Sub => is_sum(a, -b),
            Arithmetic::Mul => is_product(a, b, result),
            Arithmetic::Div => is_product(result, b, a),
            Arithmetic::Sqrt => is_product(result, result, a),
            Arithmetic::MulAdd => is_product(a, b, a * b) & is_sum(a * b, c),
        }
    }
}

impl<const EXACT: bool> Stepper<f32> for Watched<EXACT> {
    #[inline(always)]
    fn unit(&self) -> Option<Unit> {
        Some(self.unit)
    }

    #[inline(always)]
    fn read(&mut self, value: f32) -> f32 {
        self.exceptional |= value.is_under(f32::power(-40));
        value
    }

    #[inline(always)]
    fn settle(&mut self, value: f32) -> f32 {
        self.exceptional |= value.reaches(f32::INFINITY);
        value
    }

    #[inline(always)]
    fn arithmetic(&mut self, operation: Arithmetic, [a, b, c]: [f32; 3]) -> f32 {
        if !matches!(operation, Arithmetic::Add | Arithmetic::Sub) {
            self.read(a);
            self.read(b);
        }
        self.exceptional |= (operation == Arithmetic::Div) & b.reaches(f32::power(40));
        let result = instruction(self.unit, operation, [a, b, c]).unwrap_or(f32::NAN);
        self.exceptional |= EXACT && !self.is_exact(operation, [a, b, c], result);
        result
    }

    #[inline(always)]
    fn min_max(&mut self, operation: MinMax, left: f32, right: f32) -> f32 {
        choose(operation, left, right)
    }

    #[inline(always)]
    fn integral(&mut self, value: f32, rounding: Rounding) -> f32 {
        let (result, inexact, _) = integral(value, rounding);
        self.exceptional |= EXACT & inexact;
        result
    }
}

impl<const EXACT: bool> OnHost<f32> for Watched<EXACT> {
    #[inline(always)]
    fn new(unit: Unit, _: Rounding) -> Self {
        Self { unit, exceptional: false }
    }

    #[inline(always)]
    fn finish(self, value: f32) -> Lane<f32> {
        Lane { value, notes: Notes::NONE, exceptional: self.exceptional }
    }
}

/// The integer engine.
pub struct Soft<'a> {
    pub env: &'a Env,
    pub flags: Flags,
}

impl<'a> Soft<'a> {
    #[inline]
    pub fn new(env: &'a Env) -> Self {
        Self { env, flags: Flags::NONE }
    }

    #[inline(always)]
    fn keep(&mut self, (bits, flags): (u64, Flags)) -> f32 {
        self.flags |= flags;
        f32::from_bits(bits as u32)
    }
}

#[inline(always)]
fn word(value: f32) -> u64 {
    opaque(value.to_bits().into()) & u64::from(u32::MAX)
}

impl Stepper<f32> for Soft<'_> {
    #[inline(always)]
    fn unit(&self) -> Option<Unit> {
        None
    }

    #[inline(never)]
    fn arithmetic(&mut self, operation: Arithmetic, operands: [f32; 3]) -> f32 {
        self.keep(F32::ENGINE.arithmetic_anywhere(operation, operands.map(word), false, self.env))
    }

    #[inline(never)]
    fn min_max(&mut self, operation: MinMax, left: f32, right: f32) -> f32 {
        self.keep(F32::ENGINE.min_max(word(left), word(right), operation, self.env))
    }

    #[inline(never)]
    fn integral(&mut self, value: f32, rounding: Rounding) -> f32 {
        self.keep(F32::ENGINE.round_to_integral(word(value), &self.env.with_rounding(rounding)))
    }
}
