//! What the tests of the host paths need from x86-64.

use core::arch::asm;
use core::cell::Cell;

use super::embedded::Control;
use super::{Method, Native, checked};
use crate::binary::Arithmetic;

std::thread_local!(pub(super) static FORCED: Cell<Option<Method>> = const { Cell::new(None) });

const DEFAULT: u64 = 0x037F_1F80;

/// The x87 control word above MXCSR: in each unit each direction and each exception unmasked, and
/// then each flush bit, each precision, and all of it at once.
pub const STATES: [u64; 24] = {
    let changes: [u64; 24] = [
        0,
        0x2000,
        0x4000,
        0x6000,
        0x80,
        0x100,
        0x200,
        0x400,
        0x800,
        0x1000,
        0x40,
        0x8000,
        0x0400_0000,
        0x0800_0000,
        0x0C00_0000,
        0x1_0000,
        0x2_0000,
        0x4_0000,
        0x8_0000,
        0x10_0000,
        0x20_0000,
        0x0100_0000,
        0x0300_0000,
        0x0F3F_FFC0,
    ];
    let (mut states, mut index) = (changes, 0);
    while index < states.len() {
        (states[index], index) = (changes[index] ^ DEFAULT, index + 1);
    }
    states
};

fn set_mxcsr(state: u32) {
    // SAFETY: every caller restores the state before any code but this library's runs.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &state) };
}

pub fn in_state<T>(state: u64, run: &dyn Fn() -> T) -> T {
    let set = |state: u64| {
        set_mxcsr(state as u32 & 0xFFFF);
        // SAFETY: as in `set_mxcsr`. Clearing the flags first leaves no exception pending.
        unsafe { asm!("fnclex; fldcw [{}]", in(reg) &((state >> 16) as u16)) };
    };
    set(state);
    let result = core::hint::black_box(run)();
    set(DEFAULT);
    result
}

pub fn by_each_method(run: impl Fn()) {
    for method in [Method::Checked, Method::X87, Method::Embedded] {
        // The stand-in for AVX-512 needs the fused instruction.
        if method != Method::Embedded || std::is_x86_feature_detected!("fma") {
            FORCED.set(Some(method));
            run();
        }
    }
}

/// Stands in for embedded rounding on a processor that lacks it: the instruction runs with the
/// direction set and every exception masked, and with the flush bits as they are.
pub(super) fn with_control<T: Native>(
    operation: Arithmetic,
    operands: [T; 3],
    control: Control,
) -> T {
    let mut state = 0_u32;
    // SAFETY: the instruction writes four bytes to `state`.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut state) };
    set_mxcsr(state & 0x8040 | 0x1F80 | (control as u32) << 13);
    let result = checked::instruction(operation, operands);
    set_mxcsr(state);
    result
}
