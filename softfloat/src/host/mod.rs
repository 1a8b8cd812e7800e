//! The floating-point unit of the host. All the `unsafe` code of the library is here.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod unit;

pub(crate) use unit::{is_in_default_state, pin_f32, pin_f64, sqrt_f32, sqrt_f64};

/// Returns its argument, from a block that the compiler cannot move above a check of the state.
#[inline(always)]
pub(crate) fn pin_i64(mut value: i64) -> i64 {
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) value, options(nomem, nostack, preserves_flags))
    };
    value
}
