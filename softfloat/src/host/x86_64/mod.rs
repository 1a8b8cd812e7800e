//! The units of x86-64, and the choice among them.

mod embedded;
#[cfg(test)]
pub(super) mod tests;
mod x87;

use core::arch::asm;
use core::arch::x86_64::{
    _mm_cvtsd_f64, _mm_cvtss_f32, _mm_set_sd, _mm_set_ss, _mm_sqrt_sd, _mm_sqrt_ss,
};

use core::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use super::{Measured, Native, checked};
use crate::binary::Arithmetic;
pub(super) use embedded::{Embedded, Instructions};
use x87::X87;

/// Tells whether the build or, with `std`, the processor has a feature.
macro_rules! has {
    ($feature:tt) => {
        cfg_select! {
            feature = "std" => std::is_x86_feature_detected!($feature),
            _ => cfg!(target_feature = $feature),
        }
    };
}
pub(super) use has;

/// How results are kept independent of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// With AVX-512 no state is read.
    Embedded = 1,
    /// On AMD processors reading MXCSR takes longer than the engine does, so the x87 unit serves.
    X87,
    /// MXCSR is read for each operation.
    Checked,
}

/// Whether reading MXCSR is slow, and adding a subnormal is not.
static IS_AMD: AtomicBool = AtomicBool::new(false);

#[inline(always)]
fn method() -> Method {
    /// A `Method`, or 0 before the first use.
    static CHOSEN: AtomicU8 = AtomicU8::new(0);

    #[cold]
    fn choose() {
        const AUTHENTIC_AMD: u32 = u32::from_le_bytes(*b"Auth");
        let amd = !cfg!(target_env = "sgx") && core::arch::x86_64::__cpuid(0).ebx == AUTHENTIC_AMD;
        let method = if has!("avx512f") {
            Method::Embedded
        } else if amd {
            Method::X87
        } else {
            Method::Checked
        };
        IS_AMD.store(amd, Ordering::Relaxed);
        CHOSEN.store(method as u8, Ordering::Relaxed);
    }

    #[cfg(test)]
    if let Some(method) = tests::FORCED.get() {
        return method;
    }
    let chosen = if cfg!(target_feature = "avx512f") { 1 } else { CHOSEN.load(Ordering::Relaxed) };
    if chosen > Method::Embedded as u8 {
        return if chosen == Method::X87 as u8 { Method::X87 } else { Method::Checked };
    } else if chosen == Method::Embedded as u8 {
        return Method::Embedded;
    }
    choose();
    Method::Checked
}

/// Returns instructions with their own rounding control, if the flush bits are clear, so that they
/// serve for any operands.
#[inline(always)]
pub(super) fn unflushed() -> Option<Embedded> {
    let unit = (method() == Method::Embedded).then_some(Embedded(()))?;
    if !IS_AMD.load(Ordering::Relaxed) {
        core::hint::cold_path();
        return is_in_default_state().then_some(unit);
    }
    // Either flush bit turns the sum of two small subnormals into zero.
    let least = f64::from_bits(1);
    (checked::Nearest::two(unit, Arithmetic::Add, least, least).bits() != 0).then_some(unit)
}

pub(super) fn is_ready() -> bool {
    is_in_default_state() && X87::acquire().is_some()
}

#[inline(always)]
pub(super) fn nearest<T: Native>(operation: Arithmetic, operands: [u64; 3]) -> Option<u64> {
    match method() {
        Method::Embedded => Embedded(()).nearest::<T>(operation, operands),
        Method::X87 if operation != Arithmetic::MulAdd => {
            X87::acquire()?.nearest::<T>(operation, operands)
        }
        _ => checked::nearest::<T>(operation, operands),
    }
}

/// Returns the method, if it gives a result with flags sooner than the engine does.
#[inline(always)]
pub(super) fn for_flags<T: Native>(operation: Arithmetic) -> Option<Method> {
    let pays_on_x87 = operation == Arithmetic::Sqrt && size_of::<T>() == 8;
    Some(method()).filter(|&method| pays_on_x87 || method != Method::X87)
}

impl Method {
    #[inline(always)]
    pub(super) fn measured<T: Native>(
        self,
        operation: Arithmetic,
        operands: [u64; 3],
    ) -> Option<Measured> {
        match self {
            Self::Embedded => Embedded(()).measured::<T>(operation, operands),
            Self::X87 => X87::acquire()?.measured_root(operands[0]),
            Self::Checked => checked::measured::<T>(operation, operands),
        }
    }
}

#[inline(always)]
pub(super) fn extended_sqrt(bits: u128) -> Option<u128> {
    X87::acquire()?.extended_sqrt(bits)
}

#[inline(always)]
pub(super) fn has_fused() -> bool {
    has!("fma")
}

/// Tells whether MXCSR rounds to nearest, flushes nothing and masks every exception.
#[inline(always)]
pub fn is_in_default_state() -> bool {
    // After a store of its own to the same place, Zen 3 can take three times as long.
    let mut place = core::mem::MaybeUninit::<u32>::uninit();
    // SAFETY: the instruction writes the four bytes of `place`.
    let state = unsafe {
        asm!("stmxcsr [{}]", in(reg) place.as_mut_ptr(), options(nostack, preserves_flags));
        place.assume_init()
    };
    state & 0xFFC0 == 0x1F80
}

macro_rules! pins {
    ($($name:ident $type:ty),*) => {$(
        /// Returns its argument, from a block that the compiler cannot move above a check of the
        /// state.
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

/// Counts the leading zeros of a limb other than zero.
///
/// The baseline has only BSR, which is slow on some processors. Those that lack LZCNT run it as
/// BSR, whose result is the count with its six bits inverted, so the result for a count of 0 is the
/// correction.
#[inline(always)]
pub fn leading_zeros(limb: u64) -> u32 {
    let scan = |mut value: u64| {
        // SAFETY: the instruction is valid on every x86-64, and changes one register and the
        // condition codes.
        unsafe { asm!("lzcnt {0}, {0}", inout(reg) value, options(pure, nomem, nostack)) };
        value as u32
    };
    if cfg!(target_feature = "lzcnt") { limb.leading_zeros() } else { scan(limb) ^ scan(1 << 63) }
}

/// Returns a quotient that fits a limb.
#[inline(always)]
pub fn divide(dividend: u128, divisor: u64) -> u64 {
    let (high, mut low) = ((dividend >> 64) as u64, dividend as u64);
    assert!(high < divisor);
    // SAFETY: the quotient fits, so the instruction does not trap.
    unsafe {
        asm!(
            "div {}",
            in(reg) divisor, inout("rax") low, inout("rdx") high => _,
            options(nomem, nostack),
        );
    };
    low
}

/// Adds a product to three limbs, least significant first. The compiler would not keep the carries
/// in the flags.
#[inline(always)]
pub fn add_product([mut low, mut middle, mut high]: [u64; 3], left: u64, right: u64) -> [u64; 3] {
    // SAFETY: the block changes only the registers that it names, and the condition codes.
    unsafe {
        asm!(
            "mul {3}; add {0}, rax; adc {1}, rdx; adc {2}, 0",
            inout(reg) low, inout(reg) middle, inout(reg) high, in(reg) right,
            inout("rax") left => _, out("rdx") _,
            options(pure, nomem, nostack),
        );
    }
    [low, middle, high]
}
