//! The floating-point unit of AArch64.

use core::arch::asm;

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
    ($($(#[$doc:meta])* $name:ident($type:ty) = $template:literal;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(mut value: $type) -> $type {
            // SAFETY: the block changes at most its one register and the sticky flags.
            unsafe { asm!($template, inout(vreg) value, options(nomem, nostack)) };
            value
        }
    )*};
}
instructions! {
    /// Returns its argument, from a block that the compiler cannot move above a check of the state.
    pin_f32(f32) = "/* {0:s} */";
    /// As [`pin_f32`].
    pin_f64(f64) = "/* {0:d} */";
    sqrt_f32(f32) = "fsqrt {0:s}, {0:s}";
    sqrt_f64(f64) = "fsqrt {0:d}, {0:d}";
}
