//! What the host's unit offers to an algorithm of many steps.

use crate::binary::Arithmetic;

/// Instructions that round to nearest, flush nothing and never trap, for any operands.
pub trait Chain: Copy {
    /// Whether a NaN result is the one that [`Env::X86_SSE`](crate::Env::X86_SSE) gives.
    const HAS_SSE_NANS: bool = false;

    fn step(self, operation: Arithmetic, operands: [f64; 3]) -> f64;
}
