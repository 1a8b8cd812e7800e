//! The first try: the error that it claims against the true one, and its results where that error
//! nearly reaches a boundary of rounding.

use binade_softfloat::Env;
use binade_softfloat::catalogue::{Call, Format, Value};
use binade_softfloat_verify::elementary::{approximation, check_directions, sorted};
use binade_softfloat_verify::{Gate, Item};
use fastrand::Rng;
use rug::Float;

use crate::{format, random};

/// Returns operands of full length, which reach every entry of the tables.
fn plain_operands(rng: &mut Rng, name: &str, call: Call) -> Vec<Item> {
    let exponents = match (name, call.format().width()) {
        ("exp", _) => -12..10,
        ("sin" | "cos", _) => -28..24,
        (_, 64) if rng.bool() => -1022..1023,
        _ => -2..2,
    };
    let x = (1.0 + rng.f64()) * 2_f64.powi(rng.i32(exponents));
    let x = if name == "log" && rng.u32(..4) == 0 { 1.0 + (rng.f64() - 0.5) / 128.0 } else { x };
    let x = if name == "log" || name == "pow" || rng.bool() { x } else { -x };
    let y = (rng.f64() - 0.5) * 2_f64.powi(rng.i32(-4..12)) / x.abs().log2();
    let encode = |value: f64| match call.format().width() {
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    };
    [x, y].map(encode).map(Item::bits)[..call.operation().operands.len()].to_vec()
}

/// An estimate as a number of units, the exponent of a unit, and the error that is claimed.
fn estimate(call: Call, operands: &[Value<'_>]) -> Option<(i128, i32, u64)> {
    let (encodings, _) = sorted(operands);
    let enclosure = call.enclosure([encodings[0], encodings[encodings.len() - 1]], 0, 0)?;
    let units = i128::from(enclosure.significand[39]);
    Some((
        if enclosure.negative { -units } else { units },
        enclosure.exponent - 64,
        enclosure.radius?,
    ))
}

fn each_call(mut check: impl FnMut(&str, Call)) {
    for format_name in ["f32", "f64"] {
        for name in ["exp", "log", "pow", "sin", "cos"] {
            check(name, Call::new(name, format(format_name)).unwrap());
        }
    }
}

#[test]
fn errors_are_within_their_bounds() {
    let ((mut generator, cases), rng) = (random(4000), &mut Rng::with_seed(1));
    each_call(|name, call| {
        let (mut checked, mut nearest) = (0, 0.0_f64);
        for case in 0..cases {
            let mut request = generator.request(call, Env::IEEE);
            if case % 2 == 0 {
                request.operands = plain_operands(rng, name, call);
            }
            let Some((units, exponent, bound)) = estimate(call, &request.values()) else {
                continue;
            };
            let truth: Float = approximation(&call, &request.values(), 90) >> exponent;
            let error = (truth - units).to_f64().abs();
            assert!(error <= bound as f64, "{request}: an error of {error} units exceeds {bound}");
            (checked, nearest) = (checked + 1, nearest.max(error / bound as f64));
        }
        println!("{name} {}: {checked} cases, up to {nearest:.2} of the bound", call.format());
        assert!(checked > cases / 4 && nearest > 0.1, "the cases test nothing");
    });
}

#[test]
fn results_beside_a_boundary() {
    let ((_, cases), rng, mut gate) = (random(60_000), &mut Rng::with_seed(2), Gate::default());
    each_call(|name, call| {
        let Format::Binary(binary) = call.format() else { unreachable!() };
        let (spacing, mut found) = (1 << (63 - binary.precision()), 0);
        for _ in 0..cases {
            let operands = plain_operands(rng, name, call);
            let values: Vec<_> = operands.iter().map(Item::value).collect();
            let Some((units, _, bound)) = estimate(call, &values) else { continue };
            if (units + i128::from(bound) + 2).rem_euclid(spacing) <= 2 * i128::from(bound) + 4 {
                check_directions(&mut gate, call, operands);
                found += 1;
            }
        }
        assert!(found > 10, "{name} {}: {found} cases", call.format());
    });
    assert_eq!(gate.take_faults(), "");
}
