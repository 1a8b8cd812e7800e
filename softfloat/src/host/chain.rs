//! Chains of binary64 instructions behind one check of the state.

use super::checked::Nearest;
use super::unit;
use crate::HostToken;
use crate::binary::Arithmetic;
use crate::double_double::Chain;

#[cfg(target_arch = "x86_64")]
impl Chain for unit::Embedded {
    const HAS_SSE_NANS: bool = true;

    #[inline(always)]
    fn step(self, operation: Arithmetic, operands: [f64; 3]) -> f64 {
        self.run(operation, operands)
    }
}

/// A token of a unit that has a fused multiply-add.
#[derive(Clone, Copy)]
struct Checked(HostToken);

impl Chain for Checked {
    #[inline(always)]
    fn step(self, operation: Arithmetic, operands: [f64; 3]) -> f64 {
        self.0.run(operation, operands)
    }
}

/// Returns the ordinary instructions, if the unit is in its default state.
#[inline(always)]
pub(crate) fn checked_chain() -> Option<impl Chain> {
    unit::has_fused().then(HostToken::acquire)?.map(Checked)
}

/// Returns the instructions that cost least to check.
#[inline(always)]
pub(crate) fn quick_chain() -> Option<impl Chain> {
    #[cfg(target_arch = "x86_64")]
    return unit::unflushed();
    #[cfg(not(target_arch = "x86_64"))]
    checked_chain()
}
