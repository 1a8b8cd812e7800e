//! The levels and the states of the host, in which each check runs.
#![allow(unsafe_code, reason = "only assembly changes the state of the unit")]

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

use binade_softfloat::{HostToken, VectorLevel};

/// Runs a check at each level that the host has.
pub fn at_each_level(mut check: impl FnMut(VectorLevel)) {
    static CAP: Mutex<()> = Mutex::new(());
    let _held = CAP.lock().unwrap_or_else(PoisonError::into_inner);
    for level in VectorLevel::ALL {
        if VectorLevel::cap(level) == level {
            check(level);
        }
    }
}

cfg_select! {
    target_arch = "x86_64" => {
        /// In MXCSR: each direction, each flush bit, each exception unmasked, and all at once.
        const CHANGES: &[u32] =
            &[0x2000, 0x4000, 0x6000, 0x40, 0x8000, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000, 0xFFC0];

        fn change_state(change: u32) {
            // SAFETY: only the library runs until the state is restored, and it bears any state.
            unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &(0x1F80 ^ change)) };
        }
    }
    target_arch = "aarch64" => {
        /// In FPCR: each direction, FZ, FZ16, DN, AHP, and every trap.
        const CHANGES: &[u32] = &[1 << 22, 2 << 22, 3 << 22, 1 << 24, 1 << 19, 1 << 25, 1 << 26, 0x9F00];

        fn change_state(change: u32) {
            // SAFETY: only the library runs until the state is restored, and it bears any state.
            unsafe { std::arch::asm!("msr fpcr, {}", in(reg) u64::from(change)) };
        }
    }
    _ => {
        const CHANGES: &[u32] = &[0];

        fn change_state(_: u32) {}
    }
}

/// Makes a call of the library. One call in seven finds the unit in a changed state.
pub fn in_some_state<T>(mut call: impl FnMut() -> T) -> T {
    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });
    let turn = CALLS.replace(CALLS.get() + 1);
    change_state(if turn.is_multiple_of(7) { CHANGES[turn / 7 % CHANGES.len()] } else { 0 });
    let result = std::hint::black_box::<&mut dyn FnMut() -> T>(&mut call)();
    change_state(0);
    result
}

const HAS_UNIT: bool =
    cfg!(all(not(binade_engine_only), any(target_arch = "x86_64", target_arch = "aarch64")));

#[test]
fn a_cap_lowers_the_level_and_never_raises_it() {
    let mut levels = Vec::new();
    at_each_level(|_| levels.push(VectorLevel::current()));
    println!("levels: {levels:?}");
    assert_eq!(levels, VectorLevel::ALL[..levels.len()]);
    assert_eq!(levels.len() > 1, HAS_UNIT);
}

#[test]
fn the_state_does_change() {
    let is_default: Vec<_> = (0..8).map(|_| in_some_state(HostToken::acquire).is_some()).collect();
    assert_eq!(
        is_default,
        [false, true, true, true, true, true, true, false].map(|is| is && HAS_UNIT)
    );
}
