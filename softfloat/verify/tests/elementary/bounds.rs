//! The error that each working precision claims, against the true one.

use binade_softfloat::Env;
use binade_softfloat_verify::elementary::{approximation, calls, sorted};
use rug::integer::Order;
use rug::{Float, Integer};

use crate::{format, random};

/// The exponent from which a result, or a step on the way, is replaced by a stand-in.
const BEYOND: i32 = 1 << 27;

/// Checks every function at the rung of `limbs` limbs, on the operands of some formats.
fn check(limbs: usize, names: &[&str], cases: u64) {
    let ((mut generator, cases), bits) = (random(cases), 64 * limbs as u32);
    let (mut checked, mut nearest) = (0, 0.0_f64);
    for call in names.iter().flat_map(|name| calls(format(name))) {
        for _ in 0..cases {
            let request = generator.request(call, Env::IEEE);
            let (encodings, count) = sorted(&request.values());
            let operands = [encodings[0], encodings[encodings.len() - 1]];
            let Some(ball) = call.enclosure(operands, count, limbs) else { continue };
            let Some(radius) = ball.radius.filter(|_| ball.exponent.abs() < BEYOND) else {
                continue;
            };

            let digits = Integer::from_digits(&ball.significand, Order::Lsf);
            let digits = if ball.negative { -digits } else { digits };
            let midpoint = Float::with_val(bits, digits) << (ball.exponent - 64 * 40);
            let truth = approximation(&call, &request.values(), bits + 16);
            if truth.is_nan() {
                // A signaling operand never reaches a formula.
                continue;
            }
            let error = (Float::with_val(64, &truth - &midpoint) / &midpoint) << bits;
            let share = error.to_f64().abs() / (radius as f64 + 0.001);
            assert!(share <= 1.0, "{request}: an error of {error:.4} units exceeds {radius}");
            (checked, nearest) = (checked + 1, nearest.max(share));
        }
    }
    println!("{limbs} limbs: {checked} cases, with errors of up to {nearest:.2} of the bound");
    assert!(checked > 10 * cases && nearest > 0.1, "the cases test nothing");
}

#[test]
fn one_limb() {
    check(1, &["f32", "f64", "d32bid"], 400);
}

#[test]
fn two_limbs() {
    check(2, &["f64", "f128", "d64bid"], 200);
}

#[test]
fn four_limbs() {
    check(4, &["f256", "d128bid"], 100);
}

#[test]
fn eight_limbs() {
    check(8, &["f512", "d128bid"], 50);
}

#[test]
fn forty_limbs() {
    check(40, &["f512", "d128bid"], 8);
}
