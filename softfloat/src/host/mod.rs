//! The floating-point unit of the host. All the `unsafe` blocks of the library are here.
//!
//! A path gives the engine's bits and flags, or declines, and the engine runs. No state of the unit
//! may change a result or cause a trap, so an instruction runs only if it is exact, if it carries
//! its own rounding control, or behind a check of the state.
#![allow(unsafe_code)]

mod chain;
mod checked;
mod narrow;
#[cfg(test)]
mod tests;
#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod unit;
pub(crate) mod vector;

pub(crate) use chain::{CheckedChain, checked_chain, quick_chain};
pub(crate) use unit::{
    add_product, divide, is_in_default_state, leading_zeros, pin_f32, pin_f64, sqrt_f32, sqrt_f64,
};

use core::ops::{Neg, Range};

use self::narrow::{is_narrow, narrow};
use crate::binary::{Arithmetic, Engine, Layout, Outcome};
use crate::word::{Uint, Word};
use crate::{BinaryFormat, Env, F32, F64, F80, Flags, HostFloat, HostPath, Rounding};

/// Returns its argument, from a block that the compiler cannot move above a check of the state.
#[inline(always)]
pub(crate) fn pin_i64(mut value: i64) -> i64 {
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) value, options(nomem, nostack, preserves_flags))
    };
    value
}

/// Returns its argument, of which the compiler then knows nothing. That keeps it from rewriting a
/// select into a branch, or into a slower instruction.
#[inline(always)]
pub(crate) fn opaque(mut value: u64) -> u64 {
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

/// Returns a range of the bytes as text, if all are ASCII. For an array that is a few instructions,
/// where a check of UTF-8 is a call.
#[inline(always)]
pub(crate) fn ascii(bytes: &[u8], range: Range<usize>) -> Option<&str> {
    // SAFETY: any part of ASCII is UTF-8.
    bytes
        .get(range)
        .filter(|_| bytes.is_ascii())
        .map(|part| unsafe { str::from_utf8_unchecked(part) })
}

/// A format that the unit has itself.
trait Native: HostFloat + Neg<Output = Self> + unit::Instructions {
    const SIGN: u64;

    fn all(operands: [u64; 3]) -> [Self; 3];

    /// Returns the encoding, hidden from a compiler that would turn a test of it into a float
    /// comparison.
    fn bits(self) -> u64;
    fn is_nan(bits: u64) -> bool;

    /// Tells whether a value is a little below overflow, and more than twice its precision above
    /// the subnormals.
    fn is_moderate(bits: u64) -> bool;
}

macro_rules! natives {
    ($($host:ident $bits:ident $soft:ident),*) => {$(
        impl Native for $host {
            const SIGN: u64 = 1 << ($bits::BITS - 1);

            #[inline(always)]
            fn all([a, b, c]: [u64; 3]) -> [Self; 3] {
                [Self::from_bits(a as $bits), Self::from_bits(b as $bits), Self::from_bits(c as $bits)]
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                pin_i64(u64::from(self.to_bits()) as i64) as u64
            }

            #[inline(always)]
            fn is_nan(bits: u64) -> bool {
                (bits as $bits) << 1 > Self::INFINITY.to_bits() << 1
            }

            #[inline(always)]
            fn is_moderate(bits: u64) -> bool {
                let (least, beyond) = (2 * $soft::PRECISION + 4, 2 * $soft::EMAX as u32 - 3);
                (((bits as $bits) << 1 >> $soft::PRECISION) as u32).wrapping_sub(least) < beyond - least
            }
        }
    )*};
}
natives!(f32 u32 F32, f64 u64 F64);

/// A result rounded to nearest, and where it lies from the exact value. It has meaning only if it
/// is moderate.
#[derive(Clone, Copy)]
struct Measured {
    bits: u64,
    inexact: bool,
    /// The magnitude is larger than the exact one.
    above: bool,
}

/// Returns the field of `env` that keeps a [`Measured`] result from serving. It does not show a
/// tie.
#[inline(always)]
fn obstacle(env: &Env) -> Option<&'static str> {
    let breaks_ties = matches!(env.rounding, Rounding::TiesToAway | Rounding::TiesTowardZero);
    breaks_ties.then_some("rounding").or(env.precision.map(|_| "precision"))
}

/// As [`obstacle`], for a result that is taken as it is.
#[inline(always)]
fn obstacle_to_bare_result(env: &Env) -> Option<&'static str> {
    Some(match env {
        Env { precision: Some(_), .. } => "precision",
        Env { flush_to_zero: true, .. } => "flush_to_zero",
        Env { denormals_are_zero: true, .. } => "denormals_are_zero",
        Env { saturate: true, .. } => "saturate",
        Env { rounding: Rounding::TiesToEven, .. } => return None,
        _ => "rounding",
    })
}

/// Tells whether the unit has the operation in the format itself, rounds as `env` does, and beats
/// the engine.
#[inline(always)]
pub(crate) fn has_bare_path(format: &BinaryFormat, operation: Arithmetic, env: &Env) -> bool {
    let extended =
        cfg!(target_arch = "x86_64") && *format == F80::FORMAT && operation == Arithmetic::Sqrt;
    (extended || matches!(*format, F32::FORMAT | F64::FORMAT))
        && obstacle_to_bare_result(env).is_none()
}

pub(crate) fn status(format: &BinaryFormat, env: &Env) -> HostPath {
    let obstacle = match *format {
        F64::FORMAT => obstacle(env),
        F80::FORMAT if cfg!(target_arch = "x86_64") => obstacle_to_bare_result(env),
        _ if is_narrow(format) => None,
        _ => return HostPath::Unavailable,
    };
    obstacle.map_or(
        if unit::is_ready() { HostPath::Ready } else { HostPath::Environment },
        HostPath::Mode,
    )
}

/// Computes without flags, where [`has_bare_path`] holds.
#[inline(always)]
pub(crate) fn bare<L: Layout<Word = W>, W: Word>(
    engine: Engine<L>,
    operation: Arithmetic,
    [a, b, c]: [W; 3],
) -> Option<W> {
    let operands = [a.limb(0), b.limb(0), c.limb(0)];
    match *engine.format() {
        F32::FORMAT => unit::nearest::<f32>(operation, operands).map(W::from_u64),
        F64::FORMAT => unit::nearest::<f64>(operation, operands).map(W::from_u64),
        _ => unit::extended_sqrt(a.resize()).map(Uint::resize),
    }
}

/// Computes with flags, under any behaviour.
#[inline(always)]
pub(crate) fn flagged<L: Layout<Word = W>, W: Word>(
    engine: Engine<L>,
    operation: Arithmetic,
    operands: [W; 3],
    env: &Env,
) -> Option<Outcome<L>> {
    match *engine.format() {
        F32::FORMAT => match unit::for_flags::<f32>(operation) {
            Some(method) => native::<f32, W>(method, operation, operands, env),
            None => narrow(engine, operation, operands, env),
        },
        F64::FORMAT => {
            native::<f64, W>(unit::for_flags::<f64>(operation)?, operation, operands, env)
        }
        format if is_narrow(&format) => narrow(engine, operation, operands, env),
        _ => None,
    }
}

#[inline(always)]
fn native<T: Native, W: Word>(
    method: unit::Method,
    operation: Arithmetic,
    [a, b, c]: [W; 3],
    env: &Env,
) -> Option<(W, Flags)> {
    let is_moderate = |word: W| T::is_moderate(word.limb(0));
    if env.precision.is_some() || !(is_moderate(a) && is_moderate(b) && is_moderate(c)) {
        return None;
    }
    let Measured { bits, inexact, above } =
        method.measured::<T>(operation, [a.limb(0), b.limb(0), c.limb(0)])?;
    if !T::is_moderate(bits) {
        return None;
    } else if env.rounding == Rounding::TiesToEven {
        return Some((W::from_u64(bits), Flags::rounded(inexact, above)));
    } else if obstacle(env).is_some() {
        return None;
    }
    // The directions that are left ask only whether anything was cut off.
    let truncated = bits - u64::from(above);
    let up = env.rounding.rounds_up(bits & T::SIGN != 0, truncated & 1 == 1, inexact.into());
    Some((W::from_u64(truncated + u64::from(up)), Flags::rounded(inexact, up)))
}
