//! Ordinary instructions, behind a check of the state.

use super::{Measured, Native, unit};
use crate::binary::Arithmetic::{self, Add, Div, Mul, MulAdd, Sqrt, Sub};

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
pub fn nearest<T: Native>(operation: Arithmetic, operands: [T; 3]) -> Option<u64> {
    let runs = (operation != MulAdd || unit::has_fused()) && unit::is_in_default_state();
    runs.then(|| instruction(operation, operands).bits()).filter(|&bits| !T::is_nan(bits))
}

#[inline(always)]
pub fn measured<T: Native>(operation: Arithmetic, operands: [T; 3]) -> Option<Measured> {
    let runs = (matches!(operation, Add | Sub) || unit::has_fused()) && unit::is_in_default_state();
    if runs { by_residual(operation, operands, instruction) } else { None }
}

/// Measures a result by its error, which `run` works out in steps that round to nearest. The operands are
/// moderate. If the result is too, every step gives a zero or a normal value.
#[inline(always)]
pub fn by_residual<T: Native>(
    operation: Arithmetic,
    [a, b, c]: [T; 3],
    run: impl Fn(Arithmetic, [T; 3]) -> T,
) -> Option<Measured> {
    let two = |operation, left, right| run(operation, [left, right, right]);
    // Knuth's two-sum.
    let sum_error = |left, right, sum| {
        let part = two(Sub, sum, left);
        two(Add, two(Sub, left, two(Sub, sum, part)), two(Sub, right, part))
    };
    let result = run(operation, [a, b, c]);
    let error = match operation {
        Add => sum_error(a, b, result).bits(),
        Sub => sum_error(a, -b, result).bits(),
        Mul => run(MulAdd, [a, b, -result]).bits(),
        Div => run(MulAdd, [-result, b, a]).bits() ^ b.bits() & T::SIGN,
        Sqrt => run(MulAdd, [-result, result, a]).bits(),
        MulAdd => {
            // The method of Boldo and Muller.
            let product = two(Mul, a, b);
            if !T::is_moderate(product.bits()) {
                return None;
            }
            let lost = run(MulAdd, [a, b, -product]);
            let small = two(Add, c, lost);
            let large = two(Add, product, small);
            let medium = two(Add, two(Sub, large, result), sum_error(product, small, large));
            two(Add, medium, sum_error(c, lost, small)).bits()
        }
    };
    let (bits, inexact) = (result.bits(), error & !T::SIGN != 0);
    Some(Measured { bits, inexact, above: inexact & ((bits ^ error) & T::SIGN != 0) })
}
