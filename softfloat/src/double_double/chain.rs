//! What the host's unit offers to an algorithm of many steps.

use core::convert::Infallible;

use crate::binary::Arithmetic;

/// Instructions that round to nearest, flush nothing and never trap, for any operands.
pub trait Chain: Copy {
    /// Whether a NaN result is the one that [`Env::X86_SSE`](crate::Env::X86_SSE) gives.
    const HAS_SSE_NANS: bool = false;

    fn step(self, operation: Arithmetic, operands: [f64; 3]) -> f64;
}

/// The instructions of a build that has no host paths.
impl Chain for Infallible {
    fn step(self, _: Arithmetic, _: [f64; 3]) -> f64 {
        match self {}
    }
}
