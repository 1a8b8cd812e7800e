//! The oracles of §17.
//!
//! The operations on the exact value of a pair have a model on MPFR. Those that repeat the steps
//! of a [`Reference`] have no oracle but that reference, which is built and run here.

mod generate;
mod model;
mod reference;

use binade_softfloat::DoubleDoubleFormat;
use binade_softfloat::catalogue::{Call, Family, Format};

pub(crate) use generate::operands;
pub(crate) use model::examine;
pub use reference::{Reference, compile_with_qd};

/// The examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../../book/src/double-double.md")]
struct Manual;

/// Tells whether a call is an operation of §17.
pub fn covers(call: &Call) -> bool {
    [call.format().family(), call.target().family()].contains(&Family::DoubleDouble)
}

/// Tells whether a call is defined by the steps of a reference, so that the model lacks it.
pub fn is_stepwise(call: &Call) -> bool {
    let Format::DoubleDouble(format) = call.format() else { return false };
    match call.operation().name {
        "add" | "sub" | "mul" | "div" | "sqrt" | "remainder" | "truncated_remainder" => true,
        "sqr" | "inv" | "npwr" | "nroot" => true,
        "mul_add" | "next_up" | "next_down" => format == DoubleDoubleFormat::Gcc,
        _ => false,
    }
}

/// Returns the high and the low half of an encoding.
pub fn halves(bits: u128) -> [f64; 2] {
    [bits >> 64, bits].map(|half| f64::from_bits(half as u64))
}

/// Returns the encoding of a high and a low half.
pub fn pair(high: f64, low: f64) -> u128 {
    u128::from(high.to_bits()) << 64 | u128::from(low.to_bits())
}
