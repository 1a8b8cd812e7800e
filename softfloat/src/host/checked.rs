//! Ordinary instructions, behind a check of the state.

use super::{Measured, Native, unit};
use crate::HostToken;
use crate::binary::Arithmetic::{self, Add, Div, Mul, MulAdd, Sqrt, Sub};

/// A way to run instructions that round to nearest.
pub trait Nearest: Copy {
    fn run<T: Native>(self, operation: Arithmetic, operands: [T; 3]) -> T;

    #[inline(always)]
    fn two<T: Native>(self, operation: Arithmetic, left: T, right: T) -> T {
        self.run(operation, [left, right, right])
    }

    /// Returns the exact error of a sum, by Knuth's two-sum.
    #[inline(always)]
    fn sum_error<T: Native>(self, left: T, right: T, sum: T) -> T {
        let part = self.two(Sub, sum, left);
        self.two(Add, self.two(Sub, left, self.two(Sub, sum, part)), self.two(Sub, right, part))
    }
}

impl Nearest for HostToken {
    #[inline(always)]
    fn run<T: Native>(self, operation: Arithmetic, operands: [T; 3]) -> T {
        instruction(operation, operands)
    }
}

/// Returns a token, if the state allows one and the unit has what the operation needs.
#[inline(always)]
fn token(fused: bool) -> Option<HostToken> {
    if fused && !unit::has_fused() { None } else { HostToken::acquire() }
}

/// Runs one instruction, in whatever state the unit has. `MulAdd` needs [`unit::has_fused`].
#[inline(always)]
pub fn instruction<T: Native>(operation: Arithmetic, [a, b, c]: [T; 3]) -> T {
    match operation {
        Add => a.pinned() + b,
        Sub => a.pinned() - b,
        Mul => a.pinned() * b,
        Div => a.pinned() / b,
        Sqrt => a.pinned().root(),
        MulAdd => a.fused(b, c),
    }
    .pinned()
}

/// Returns the result to nearest, unless it is a NaN.
#[inline(always)]
pub fn nearest<T: Native>(operation: Arithmetic, operands: [u64; 3]) -> Option<u64> {
    let bits = token(operation == MulAdd)?.run(operation, T::all(operands)).bits();
    (!T::is_nan(bits)).then_some(bits)
}

#[inline(always)]
pub fn measured<T: Native>(operation: Arithmetic, operands: [u64; 3]) -> Option<Measured> {
    by_residual::<T>(token(!matches!(operation, Add | Sub))?, operation, operands)
}

/// Measures a result by its error. The operands are moderate. If the result is too, every step
/// gives a zero or a normal value.
#[inline(always)]
pub fn by_residual<T: Native>(
    unit: impl Nearest,
    operation: Arithmetic,
    operands: [u64; 3],
) -> Option<Measured> {
    let [a, b, c] = T::all(operands);
    let result = unit.run(operation, [a, b, c]);
    let error = match operation {
        Add => unit.sum_error(a, b, result).bits(),
        Sub => unit.sum_error(a, -b, result).bits(),
        Mul => unit.run(MulAdd, [a, b, -result]).bits(),
        Div => unit.run(MulAdd, [-result, b, a]).bits() ^ operands[1] & T::SIGN,
        Sqrt => unit.run(MulAdd, [-result, result, a]).bits(),
        MulAdd => {
            // The method of Boldo and Muller.
            let product = unit.two(Mul, a, b);
            if !T::is_moderate(product.bits()) {
                return None;
            }
            let lost = unit.run(MulAdd, [a, b, -product]);
            let small = unit.two(Add, c, lost);
            let large = unit.two(Add, product, small);
            let medium =
                unit.two(Add, unit.two(Sub, large, result), unit.sum_error(product, small, large));
            unit.two(Add, medium, unit.sum_error(c, lost, small)).bits()
        }
    };
    let (bits, inexact) = (result.bits(), error & !T::SIGN != 0);
    Some(Measured { bits, inexact, above: inexact & ((bits ^ error) & T::SIGN != 0) })
}
