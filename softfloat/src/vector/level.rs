//! The choice of an instruction set.

use core::sync::atomic::{AtomicU8, Ordering};

use crate::host;

/// The instructions in which [`Lanes`](crate::Lanes), its kernels and [blocks](crate::block) run.
/// Every level gives the same bits and flags.
///
/// With the feature `std` the level is the highest that the processor has. Without, it is the
/// highest that the build enables.
///
/// ```
/// use binade_softfloat::{F32, Lanes, VectorLevel};
///
/// for level in VectorLevel::ALL {
///     assert!(VectorLevel::cap(level) <= level);
///     assert_eq!(Lanes::<F32, 8>::norm(&[3.0_f32, 4.0]), F32::from(5.0));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum VectorLevel {
    /// No vector instruction: the engine computes each lane.
    Engine,
    /// SSE2 on x86-64, and NEON on AArch64.
    Baseline,
    /// AVX2, with FMA and F16C.
    Avx2,
    /// AVX-512 F, BW, DQ and VL.
    Avx512,
}

/// The level in use, or `UNKNOWN`. It is never above the host's highest, on which the safety of
/// the host's instructions rests.
static CURRENT: AtomicU8 = AtomicU8::new(UNKNOWN);
const UNKNOWN: u8 = u8::MAX;

impl VectorLevel {
    /// Every level, from the lowest.
    pub const ALL: [Self; 4] = [Self::Engine, Self::Baseline, Self::Avx2, Self::Avx512];

    /// Returns the level in use.
    #[must_use]
    #[inline]
    pub fn current() -> Self {
        match CURRENT.load(Ordering::Relaxed) {
            0 => Self::Engine,
            1 => Self::Baseline,
            2 => Self::Avx2,
            3 => Self::Avx512,
            _ => Self::cap(Self::Avx512),
        }
    }

    /// Uses no level above `limit` from now on, in any thread, and returns the level then in use. A
    /// later call replaces the limit.
    #[cold]
    pub fn cap(limit: Self) -> Self {
        let level = limit.min(host::vector::highest_level());
        CURRENT.store(level as u8, Ordering::Relaxed);
        level
    }
}
