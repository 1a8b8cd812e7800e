//! One lane, computed on the host's floats with no branch, so that a loop of them is vectorised.
//!
//! The host rounds to nearest. The exact error of a step gives its flags, and its result in any
//! other direction. A lane whose values come near an end of the range is *exceptional*: its result
//! and flags are void, and the engine computes it again.

mod coding;
mod formatted;
mod measured;
mod real;
mod rule;
mod stepper;

pub use coding::{Coder, decode, decode_quickly, holds, is_native, nearest_in};
pub use formatted::{carried, has_steps, is_bare_in};
pub use measured::Measured;
pub use real::{Real, Unsigned};
pub use stepper::{Bare, OnHost, Soft, Step, Stepper, Watched};

use crate::{BinaryFormat, Env, Flags, Rounding, host};

/// The flags of some lanes, and whether any was exceptional. It is as wide as a lane.
#[derive(Clone, Copy)]
pub struct Notes(u32);

impl Notes {
    pub const NONE: Self = Self(0);
    const EXCEPTIONAL: u32 = 1 << 8;

    /// Returns the notes with `flags` too, if a condition holds.
    #[inline(always)]
    pub fn with(self, flags: Flags, condition: bool) -> Self {
        Self(self.0 | if condition { flags.bits().into() } else { 0 })
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns the notes, or with `exceptional`, only that.
    #[inline(always)]
    pub fn unless(self, exceptional: bool) -> Self {
        if exceptional { Self(Self::EXCEPTIONAL) } else { self }
    }

    #[inline(always)]
    pub fn has_exception(self) -> bool {
        self.0 & Self::EXCEPTIONAL != 0
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        Flags::from_bits(self.0 as u8)
    }
}

/// The outcome of one lane.
#[derive(Clone, Copy)]
pub struct Lane<T> {
    pub value: T,
    pub notes: Notes,
    pub exceptional: bool,
}

/// Tells whether the host's instructions give every result of a behaviour that is not a NaN.
#[inline(always)]
pub const fn is_bare(env: &Env) -> bool {
    matches!(env.rounding, Rounding::TiesToEven)
        && env.precision.is_none()
        && !(env.flush_to_zero || env.denormals_are_zero || env.saturate)
}

/// Returns the vector unit, unless its state or a limit on precision rules it out.
#[inline(always)]
pub fn host_for(
    format: &BinaryFormat,
    env: &Env,
    may_use_host: bool,
) -> Option<host::vector::VectorHost> {
    let is_limited = env.precision.is_some_and(|limit| limit.get() < format.precision);
    if may_use_host && !is_limited { host::vector::VectorHost::acquire() } else { None }
}

/// Hides where an encoding came from. The compiler could otherwise turn the engine's tests of it
/// into comparisons of floats, which depend on the host's state.
#[inline(always)]
pub fn opaque(bits: u64) -> u64 {
    host::pin_i64(bits as i64) as u64
}
