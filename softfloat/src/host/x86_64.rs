//! The SSE unit of x86-64.

use core::arch::asm;
use core::arch::x86_64::{
    _mm_cvtsd_f64, _mm_cvtss_f32, _mm_set_sd, _mm_set_ss, _mm_sqrt_sd, _mm_sqrt_ss,
};

/// Tells whether MXCSR rounds to nearest, flushes nothing and masks every exception.
#[inline(always)]
pub fn is_in_default_state() -> bool {
    let mut state = 0_u32;
    // SAFETY: the instruction writes four bytes to `state`.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut state, options(nostack, preserves_flags)) };
    state & 0xFFC0 == 0x1F80
}

macro_rules! pins {
    ($($name:ident $type:ty),*) => {$(
        /// Returns its argument, from a block that the compiler cannot move above a check of the state.
        #[inline(always)]
        pub fn $name(mut value: $type) -> $type {
            // SAFETY: the block is empty.
            unsafe { asm!("/* {} */", inout(xmm_reg) value, options(nomem, nostack, preserves_flags)) };
            value
        }
    )*};
}
pins!(pin_f32 f32, pin_f64 f64);

#[inline(always)]
pub fn sqrt_f32(value: f32) -> f32 {
    // SAFETY: this module is built only with SSE2.
    unsafe { _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(value))) }
}

#[inline(always)]
pub fn sqrt_f64(value: f64) -> f64 {
    // SAFETY: this module is built only with SSE2.
    unsafe { _mm_cvtsd_f64(_mm_sqrt_sd(_mm_set_sd(value), _mm_set_sd(value))) }
}
