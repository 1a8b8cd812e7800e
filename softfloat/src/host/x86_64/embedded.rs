//! AVX-512 instructions that name their direction and suppress every exception, and so need no
//! check of MXCSR.
//!
//! Its flush bits still apply. They cannot matter while the values are far from the subnormals.

use core::arch::asm;

use super::super::checked::{Nearest, by_residual};
use super::super::{Measured, Native};
use crate::binary::Arithmetic;

/// Evidence that the processor and the system support AVX-512F.
#[derive(Clone, Copy)]
pub struct Embedded(pub(super) ());

/// The rounding controls that are used, numbered as in MXCSR.
#[derive(Clone, Copy)]
pub enum Control {
    Nearest,
    Down,
    Up,
}

/// The instructions of one width.
pub trait Instructions: Sized {
    /// Returns `self` × `factor` + `addend`, rounded once. The caller must have seen
    /// [`has_fused`](super::has_fused).
    fn fused(self, factor: Self, addend: Self) -> Self;
    fn embedded(
        evidence: Embedded,
        operation: Arithmetic,
        operands: [Self; 3],
        control: Control,
    ) -> Self;
}

macro_rules! instructions {
    ($type:ident $suffix:literal) => {
        impl Instructions for $type {
            #[inline(always)]
            fn fused(self, factor: Self, mut addend: Self) -> Self {
                // SAFETY: the processor has the instruction, which changes one register and the
                // sticky flags.
                unsafe {
                    asm!(
                        concat!("vfmadd231", $suffix, " {}, {}, {}"),
                        inout(xmm_reg) addend, in(xmm_reg) self, in(xmm_reg) factor,
                        options(nomem, nostack),
                    );
                }
                addend
            }

            #[inline(always)]
            fn embedded(_: Embedded, operation: Arithmetic, [a, b, c]: [Self; 3], control: Control) -> Self {
                match control {
                    Control::Nearest => instructions!(@choose operation, a b c, $suffix, "rn"),
                    Control::Down => instructions!(@choose operation, a b c, $suffix, "rd"),
                    Control::Up => instructions!(@choose operation, a b c, $suffix, "ru"),
                }
            }
        }
    };
    (@choose $operation:ident, $a:ident $b:ident $c:ident, $suffix:literal, $control:literal) => {
        match $operation {
            Arithmetic::Add => instructions!(@run "vadd", $suffix, $control, $a, $b, lateout),
            Arithmetic::Sub => instructions!(@run "vsub", $suffix, $control, $a, $b, lateout),
            Arithmetic::Mul => instructions!(@run "vmul", $suffix, $control, $a, $b, lateout),
            Arithmetic::Div => instructions!(@run "vdiv", $suffix, $control, $a, $b, lateout),
            Arithmetic::Sqrt => instructions!(@run "vsqrt", $suffix, $control, $a, $a, lateout),
            Arithmetic::MulAdd => instructions!(@run "vfmadd231", $suffix, $control, $a, $b, inlateout $c),
        }
    };
    (@run $name:literal, $suffix:literal, $control:literal, $left:ident, $right:ident, $use:ident $($addend:ident)?) => {{
        let result;
        // SAFETY: an `Embedded` exists, and the instruction changes only its destination.
        unsafe {
            asm!(
                concat!($name, $suffix, " {}, {}, {}, {{", $control, "-sae}}"),
                $use(xmm_reg) $($addend =>)? result, in(xmm_reg) $left, in(xmm_reg) $right,
                options(nomem, nostack, preserves_flags),
            );
        }
        result
    }};
}
instructions!(f32 "ss");
instructions!(f64 "sd");

impl Nearest for Embedded {
    #[inline(always)]
    fn run<T: Native>(self, operation: Arithmetic, operands: [T; 3]) -> T {
        self.with_control(operation, operands, Control::Nearest)
    }
}

impl Embedded {
    #[inline(always)]
    fn with_control<T: Native>(
        self,
        operation: Arithmetic,
        operands: [T; 3],
        control: Control,
    ) -> T {
        #[cfg(test)]
        if !std::is_x86_feature_detected!("avx512f") {
            return super::tests::with_control(operation, operands, control);
        }
        T::embedded(self, operation, operands, control)
    }

    #[inline(always)]
    pub fn nearest<T: Native>(self, operation: Arithmetic, [a, b, c]: [u64; 3]) -> Option<u64> {
        // Reading a subnormal as zero makes a product, a quotient or a root immoderate, and does
        // not change a moderate sum. In a fused multiply-add it could, so there the operands are
        // tested too.
        if operation == Arithmetic::MulAdd
            && !(T::is_moderate(a) && T::is_moderate(b) && T::is_moderate(c))
        {
            return None;
        }
        let bits = self.run(operation, T::all([a, b, c])).bits();
        T::is_moderate(bits).then_some(bits)
    }

    #[inline(always)]
    pub fn measured<T: Native>(
        self,
        operation: Arithmetic,
        operands: [u64; 3],
    ) -> Option<Measured> {
        if matches!(operation, Arithmetic::Mul | Arithmetic::Div | Arithmetic::Sqrt) {
            return by_residual::<T>(self, operation, operands);
        }
        // For a sum, rounding each way takes fewer steps.
        let bits = self.run(operation, T::all(operands)).bits();
        let down = self.with_control(operation, T::all(operands), Control::Down).bits();
        let up = self.with_control(operation, T::all(operands), Control::Up).bits();
        Some(Measured { bits, inexact: down != up, above: bits > down.min(up) })
    }
}
