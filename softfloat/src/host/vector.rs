//! The vector unit: one loop, compiled once for each [`VectorLevel`].
//!
//! A loop is written on single lanes, and the compiler widens it. The instructions here are those
//! that Rust's operators lack, each in a form that the compiler can widen too.

#[cfg(target_arch = "aarch64")]
use core::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use crate::{HostToken, VectorLevel};

/// Returns the highest level that the build or, with `std`, the processor has.
pub fn highest_level() -> VectorLevel {
    #[cfg(target_arch = "x86_64")]
    {
        use super::unit::has;
        if has!("avx2") && has!("fma") && has!("f16c") {
            let is_wide =
                has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            return if is_wide { VectorLevel::Avx512 } else { VectorLevel::Avx2 };
        }
    }
    VectorLevel::Baseline
}

/// Evidence that this thread's unit is in its default state, and has a level.
#[derive(Clone, Copy)]
pub struct VectorHost(
    #[allow(dead_code, reason = "some builds have one level")] VectorLevel,
    HostToken,
);

impl VectorHost {
    #[inline(always)]
    pub fn acquire() -> Option<Self> {
        let level = VectorLevel::current();
        if level == VectorLevel::Engine { None } else { Some(Self(level, HostToken::acquire()?)) }
    }

    /// Runs a copy of `job` that is compiled for the level. All that it calls must be inlined.
    ///
    /// The copy is a function of its own, so no instruction moves above the check of the state.
    /// What it writes is a parameter, so the compiler knows that nothing else points there.
    #[inline(always)]
    pub fn run<O: ?Sized, R>(self, out: &mut O, job: impl FnOnce(Unit, &mut O) -> R) -> R {
        #[inline(never)]
        fn baseline<O: ?Sized, R>(
            out: &mut O,
            job: impl FnOnce(Unit, &mut O) -> R,
            unit: Baseline,
        ) -> R {
            job(unit.into(), out)
        }

        #[cfg(all(target_arch = "x86_64", any(feature = "std", target_feature = "avx512f")))]
        if self.0 == VectorLevel::Avx512 {
            #[inline(never)]
            #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
            fn avx512<O: ?Sized, R>(out: &mut O, job: impl FnOnce(Unit, &mut O) -> R) -> R {
                job(Extended(()).into(), out)
            }
            // SAFETY: the level is at most `highest_level`, which has found these features.
            return unsafe { avx512(out, job) };
        }
        #[cfg(all(target_arch = "x86_64", any(feature = "std", target_feature = "avx2")))]
        if self.0 == VectorLevel::Avx2 {
            #[inline(never)]
            #[target_feature(enable = "avx2,fma,f16c")]
            fn avx2<O: ?Sized, R>(out: &mut O, job: impl FnOnce(Unit, &mut O) -> R) -> R {
                job(Extended(()).into(), out)
            }
            // SAFETY: as above.
            return unsafe { avx2(out, job) };
        }
        baseline(out, job, Baseline(()))
    }

    /// Returns the unit for a few instructions in line, with operands from a block that the
    /// compiler cannot move above the check of the state.
    #[inline(always)]
    pub fn in_line<T>(self, operands: &mut T) -> Unit {
        // SAFETY: the block is empty.
        unsafe {
            core::arch::asm!("/* {} */", in(reg) &raw mut *operands, options(nostack, preserves_flags))
        };
        Baseline(()).into()
    }
}

/// The instructions that a copy of a loop may use. It is a constant in each copy.
#[derive(Clone, Copy)]
pub struct Unit {
    /// On x86-64, FMA and F16C are there.
    is_extended: bool,
}

/// The [`Unit`] of the build, as a type.
#[derive(Clone, Copy)]
pub struct Baseline(());

/// The [`Unit`] with every instruction here, as a type.
#[derive(Clone, Copy)]
pub struct Extended(());

impl From<Baseline> for Unit {
    #[inline(always)]
    fn from(_: Baseline) -> Self {
        let is_extended = cfg!(any(
            target_arch = "aarch64",
            all(target_feature = "fma", target_feature = "f16c")
        ));
        Self { is_extended }
    }
}

impl From<Extended> for Unit {
    #[inline(always)]
    fn from(_: Extended) -> Self {
        Self { is_extended: true }
    }
}

/// Defines methods that run an expression of intrinsics, if the unit is extended.
macro_rules! extended {
    ($($(#[$doc:meta])* $name:ident($($operand:ident: $type:ty),*) -> $result:ty = $x86:expr, $arm:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, $($operand: $type),*) -> Option<$result> {
            #[inline]
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "fma,f16c")]
            fn instruction($($operand: $type),*) -> Option<$result> {
                Some($x86)
            }
            #[inline]
            #[cfg(target_arch = "aarch64")]
            #[target_feature(enable = "neon")]
            fn instruction($($operand: $type),*) -> Option<$result> {
                let _ = ($($operand,)*);
                $arm
            }
            // SAFETY: a unit is extended only where these features are.
            if self.is_extended { unsafe { instruction($($operand),*) } } else { None }
        }
    )*};
}

/// Defines methods that run an expression of the intrinsics that every build of this module has.
macro_rules! baseline {
    ($($name:ident($value:ident: $type:ty) = $x86:expr, $arm:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(self, $value: $type) -> $type {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this module is built only with SSE2.
            return unsafe { $x86 };
            #[cfg(target_arch = "aarch64")]
            // SAFETY: this module is built only with NEON.
            return unsafe { $arm };
        }
    )*};
}

impl Unit {
    /// Returns the unit as a type, for code that may not be inlined before it is optimised.
    #[inline(always)]
    pub fn typed(self) -> Result<Extended, Baseline> {
        if self.is_extended { Ok(Extended(())) } else { Err(Baseline(())) }
    }

    baseline! {
        sqrt_f32(value: f32) = _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(value))), root_f32(value);
        sqrt_f64(value: f64) =
            _mm_cvtsd_f64(_mm_sqrt_sd(_mm_set_sd(value), _mm_set_sd(value))),
            vget_lane_f64::<0>(vsqrt_f64(vdup_n_f64(value)));
    }

    extended! {
        fused_f32(a: f32, b: f32, c: f32) -> f32 =
            _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c))),
            Some(vfmas_lane_f32::<0>(c, a, vdup_n_f32(b)));
        fused_f64(a: f64, b: f64, c: f64) -> f64 =
            _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c))),
            Some(vfmad_lane_f64::<0>(c, a, vdup_n_f64(b)));
        /// Widens binary16. A signaling NaN becomes quiet.
        widen_half(bits: u16) -> f32 = _mm_cvtss_f32(_mm_cvtph_ps(_mm_set1_epi16(bits as i16))), None;
        /// Rounds to binary16, to nearest. A NaN becomes quiet, and keeps what fits of its payload.
        narrow_halves(values: [f32; 8]) -> [u16; 8] = {
            // SAFETY: each pair of types has one size, and any bits are valid in all four.
            unsafe {
                let values = core::mem::transmute::<[f32; 8], __m256>(values);
                core::mem::transmute::<__m128i, [u16; 8]>(_mm256_cvtps_ph::<0>(values))
            }
        }, None;
    }
}

/// NEON has no intrinsic for a single root of binary32. That of binary64 has more than twice the
/// bits, so rounding it again is harmless, and the compiler narrows the three steps to one.
#[cfg(target_arch = "aarch64")]
#[inline]
#[target_feature(enable = "neon")]
fn root_f32(value: f32) -> f32 {
    vget_lane_f64::<0>(vsqrt_f64(vdup_n_f64(value.into()))) as f32
}
