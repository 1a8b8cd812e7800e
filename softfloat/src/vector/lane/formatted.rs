//! One step of a format that is the host's own, or narrower.

use super::{Bare, Lane, Measured, Notes, OnHost, Real, Step, Stepper, holds, is_bare, is_native};
use crate::binary::Arithmetic;
use crate::host::vector::Unit;
use crate::{BinaryFormat, Env, Rounding, Specials};

/// Tells whether the steps of a format can be taken in `R`. A result rounded to odd needs two more
/// bits than the format has, and an integral value must not overflow.
#[inline(always)]
pub const fn has_steps<R: Real>(format: &BinaryFormat) -> bool {
    let is_narrow =
        format.precision + 2 <= R::FORMAT.precision && format.emax >= format.precision as i32 - 1;
    is_native::<R>(format) || (is_narrow && holds::<R>(format))
}

/// Tells whether the host's instructions serve a format as they are, if no flags are wanted.
///
/// Rounding a sum, product, quotient or root twice to nearest is harmless if the first precision is
/// 2p + 2 or more. The formats of up to 5 exponent bits stay in the normal range of `R`, and
/// bfloat16 has 2p spare bits below it, which is as many as a product has.
#[inline(always)]
pub const fn is_bare_in<R: Real>(format: &BinaryFormat, env: &Env) -> bool {
    let is_bfloat = format.exponent_bits == 8
        && format.precision <= 8
        && matches!(format.specials, Specials::Ieee);
    let is_short = is_bfloat || (format.exponent_bits <= 5 && format.precision <= 11);
    is_bare(env) && (is_native::<R>(format) || is_short)
}

/// Takes a step on values of a format. If that is narrower than `R`, the result has yet to be
/// rounded to it, which gives the flags of arithmetic.
#[inline(always)]
pub fn carried<R: Real, const BARE: bool>(
    format: &BinaryFormat,
    unit: Unit,
    rounding: Rounding,
    step: Step,
    operands @ [a, b, c]: [R; 3],
) -> Lane<R> {
    let is_narrow = !is_native::<R>(format);
    if BARE && !(is_narrow && matches!(step, Step::Arithmetic(Arithmetic::MulAdd))) {
        let mut stepper = <Bare as OnHost<R>>::new(unit, rounding);
        let value = stepper.step(step, operands);
        return stepper.finish(value);
    }
    let mut stepper = Measured::<R, true>::new(unit, rounding);
    if is_narrow {
        stepper = stepper.by_odd();
    }
    let is_odd_one = |value: R| {
        !BARE & is_narrow & (value.is_under(R::power(format.emin)) | value.reaches(R::INFINITY))
    };
    stepper.refuse_if(is_odd_one(a) | is_odd_one(b) | is_odd_one(c));
    let operands = [stepper.read(a), stepper.read(b), stepper.read(c)];
    let value = stepper.step(step, operands);
    let lane = stepper.finish(value);
    if is_narrow && matches!(step, Step::Arithmetic(_)) {
        Lane { notes: Notes::NONE, ..lane }
    } else {
        lane
    }
}
