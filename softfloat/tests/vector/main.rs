//! Every level of the vector unit against the scalar engine.
//!
//! The compiler vectorises only in a release build, which also tests more types:
//! `cargo test --release -p binade-softfloat --test vector`. `BINADE_VECTOR_SCALE=20` takes twenty
//! times the operands.

mod blocks;
#[path = "../common/mod.rs"]
mod common;
mod conversions;
mod host;
mod kernels;
mod lanes;
mod views;

use std::panic::{AssertUnwindSafe, catch_unwind};

use binade_softfloat::catalogue::{Encoded, Outcome, Value};
use binade_softfloat::{BinaryFormat, Env, F32, Flags, Rounding};
use common::Random;
use host::{at_each_level, in_some_state};

/// Returns how many times as many operands this run takes.
fn effort() -> usize {
    let scale = std::env::var("BINADE_VECTOR_SCALE");
    scale.map_or(1, |scale| scale.parse().expect("the scale is a number"))
}

/// Returns the message with which a call panics.
fn panic_of(call: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(call)).expect_err("the call panics");
    match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().expect("a message").to_string(),
    }
}

/// Adds the flags of an outcome to a union, and returns its value.
fn keep<T>(union: &mut Flags, (value, flags): (T, Flags)) -> T {
    *union |= flags;
    value
}

/// Returns the one result of a call of the catalogue.
fn encoding(outcome: &Outcome) -> u64 {
    let Value::Bits(Encoded([bits, ..])) = outcome.values()[0] else { unreachable!() };
    bits
}

impl Random {
    /// Returns any behaviour, and often one to nearest.
    fn behavior(&mut self, format: BinaryFormat) -> Env {
        let env = self.env(format);
        if self.below(3) == 0 { env.with_rounding(Rounding::TiesToEven) } else { env }
    }

    /// Returns encodings of at most 64 bits. Flags are a union, so most vectors are calm, with
    /// exact or short values, or values near one power of two, and have few odd values or none.
    fn vector(&mut self, format: BinaryFormat, length: usize) -> Vec<u64> {
        let (fraction_bits, bias) = (format.precision() - 1, i64::from(format.bias()));
        let top = (1 << format.exponent_bits()) - 1;
        let centre = self.pick(&[0, 0, 0, 0, -40, -51, -bias / 2, 24 - bias, bias / 2, bias - 2]);
        let spread = self.pick(&[1, 3, u64::from(fraction_bits) + 3]);
        let kept =
            self.pick(&[1, fraction_bits / 2 + 1, fraction_bits, fraction_bits]).min(fraction_bits);
        let sign_bit = self.pick(&[0, 1, 1]) << (format.width() - 1);
        let mut values: Vec<u64> = (0..length)
            .map(|_| {
                let field = (bias + centre + self.below(spread) as i64).clamp(0, top - 1) as u64;
                let fraction = self.below(1 << kept) << (fraction_bits - kept);
                let size = if self.below(24) == 0 { 0 } else { field << fraction_bits | fraction };
                size | self.next() & sign_bit
            })
            .collect();
        for _ in 0..self.pick(&[0, 0, 1, 1, 2, length]).min(length) {
            let (sign, infinity) =
                (self.below(2) << (format.width() - 1), (top as u64) << fraction_bits);
            let special = self.pick(&[
                0,
                1,
                infinity,
                infinity - 1,
                infinity | 1,
                infinity | 1 << (fraction_bits - 1),
            ]);
            let odd = if self.below(2) == 0 { sign | special } else { self.encoding(format)[0] };
            values[self.below(length as u64) as usize] = odd;
        }
        values
    }

    fn singles(&mut self, length: usize) -> Vec<F32> {
        self.vector(F32::FORMAT, length)
            .into_iter()
            .map(|bits| F32::from_bits(bits as u32))
            .collect()
    }
}
