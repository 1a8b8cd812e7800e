//! The floating-point unit of AArch64.

use core::arch::asm;

pub(super) use super::checked::nearest;
use super::{Measured, Native, checked};
use crate::binary::Arithmetic;
pub(crate) use crate::word::portable::{add_product, divide, leading_zeros};
pub(super) use is_in_default_state as is_ready;

/// FPCR is quick to read, so there is one method: it is checked for each operation.
pub(super) struct Method;

impl Method {
    #[inline(always)]
    pub(super) fn measured<T: Native>(
        self,
        operation: Arithmetic,
        operands: [u64; 3],
    ) -> Option<Measured> {
        checked::measured::<T>(operation, operands)
    }
}

#[inline(always)]
pub(super) fn for_flags<T: Native>(_: Arithmetic) -> Option<Method> {
    Some(Method)
}

#[inline(always)]
pub(super) fn extended_sqrt(_: u128) -> Option<u128> {
    None
}

#[inline(always)]
pub(super) fn has_fused() -> bool {
    true
}

/// Tells whether FPCR is clear, apart from the bit that asks for default NaNs.
#[inline(always)]
pub fn is_in_default_state() -> bool {
    const DEFAULT_NAN: u64 = 1 << 25;
    let state: u64;
    // SAFETY: the instruction only reads FPCR.
    unsafe { asm!("mrs {}, fpcr", out(reg) state, options(nomem, nostack, preserves_flags)) };
    state & !DEFAULT_NAN == 0
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*): $type:ty = $template:literal;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name($($operand: $type,)* mut value: $type) -> $type {
            // SAFETY: the block changes at most one register and the sticky flags.
            unsafe { asm!($template, inout(vreg) value, $(in(vreg) $operand,)* options(nomem, nostack)) };
            value
        }
    )*};
}
instructions! {
    /// Returns its argument, from a block that the compiler cannot move above a check of the state.
    pin_f32(): f32 = "/* {0:s} */";
    /// As [`pin_f32`].
    pin_f64(): f64 = "/* {0:d} */";
    sqrt_f32(): f32 = "fsqrt {0:s}, {0:s}";
    sqrt_f64(): f64 = "fsqrt {0:d}, {0:d}";
    fused_f32(left, right): f32 = "fmadd {0:s}, {1:s}, {2:s}, {0:s}";
    fused_f64(left, right): f64 = "fmadd {0:d}, {1:d}, {2:d}, {0:d}";
}

/// The instruction that Rust's operators lack.
pub(super) trait Instructions {
    /// Returns `self` × `factor` + `addend`, rounded once.
    fn fused(self, factor: Self, addend: Self) -> Self;
}

macro_rules! fused {
    ($($type:ident $function:ident),*) => {$(
        impl Instructions for $type {
            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                $function(self, factor, addend)
            }
        }
    )*};
}
fused!(f32 fused_f32, f64 fused_f64);

#[cfg(test)]
pub(super) mod tests {
    /// Each direction, FZ, FZ16, DN, and every trap.
    pub const STATES: [u64; 8] = [0, 1 << 22, 2 << 22, 3 << 22, 1 << 24, 1 << 19, 1 << 25, 0x9F00];

    pub fn in_state<T>(state: u64, run: &dyn Fn() -> T) -> T {
        // SAFETY: `run` calls only this library, which is meant to bear any state, and the state is
        // restored.
        let set = |state: u64| unsafe { core::arch::asm!("msr fpcr, {}", in(reg) state) };
        set(state);
        let result = core::hint::black_box(run)();
        set(0);
        result
    }

    pub fn by_each_method(run: impl Fn()) {
        run();
    }
}
