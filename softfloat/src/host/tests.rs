//! Every host path gives the engine's bits and flags, in every state of the unit.

#[path = "../../tests/common/mod.rs"]
mod common;

use std::vec::Vec;

use super::unit::tests::{STATES, by_each_method, in_state};
use super::{bare, flagged};
use crate::binary::Arithmetic;
use crate::mode::direction::TiesToAway;
use crate::mode::{Rounded, X86Sse};
use crate::*;
use common::{Random, Raw};

/// Compares the paths with the engine, and returns how often a path with flags and one without were
/// taken.
fn compare<S: BinaryStandard<W, Bits: Raw>, const W: usize>(
    random: &mut Random,
    state: u64,
    count: usize,
) -> [usize; 2] {
    let (engine, format, mut taken) = (Float::<S, W>::BINARY, S::FORMAT, [0; 2]);
    for round in 0..count {
        let [a, b, mut c] =
            [(); 3].map(|()| Float::<S, W>::from_bits(Raw::from_limbs(random.encoding(format))));
        if round % 4 == 0 {
            c = -a.mul_with(b, EngineOnly(Env::IEEE)).0;
        }
        let (env, [a, b, c]) = (random.env(format), [a, b, c].map(Float::word));
        for (operation, operands) in Arithmetic::ALL.into_iter().zip([
            [a, b, b],
            [a, b, b],
            [a, b, b],
            [a, b, b],
            [a; 3],
            [a, b, c],
        ]) {
            let (with_flags, without) = in_state(state, &|| {
                let without = super::has_bare_path(&format, operation, &Env::IEEE)
                    .then(|| bare(engine, operation, operands));
                (flagged(engine, operation, operands, &env), without.flatten())
            });
            let context = (W, operation, operands, state);
            if let Some(outcome) = with_flags {
                assert_eq!(
                    outcome,
                    engine.arithmetic(operation, operands, &env),
                    "{context:x?} {env:?}"
                );
                taken[0] += 1;
            }
            if let Some(bits) = without {
                assert_eq!(
                    bits,
                    engine.arithmetic(operation, operands, &Env::IEEE).0,
                    "{context:x?}"
                );
                taken[1] += 1;
            }
        }
    }
    taken
}

fn equals_engine<S: BinaryStandard<W, Bits: Raw>, const W: usize>(
    _: Float<S, W>,
    expected: [bool; 2],
) {
    by_each_method(|| {
        let random = &mut Random(W as u64);
        let taken = compare::<S, W>(random, STATES[0], 40_000);
        assert_eq!(taken.map(|count| count > 5000), expected, "{W} bits: {taken:?}");
        for state in STATES {
            compare::<S, W>(random, state, 1500);
        }
    });
}

#[test]
fn narrow_formats() {
    equals_engine(F16::default(), [true, false]);
    equals_engine(BF16::default(), [true, false]);
    equals_engine(Float::<Binary<8, B11Fnuz>, 20>::default(), [true, false]);
}

#[test]
fn native_formats() {
    equals_engine(F32::default(), [true, true]);
    equals_engine(F64::default(), [true, true]);
    equals_engine(F80::default(), [false, cfg!(target_arch = "x86_64")]);
}

/// Each result is within 2^-64 of a midpoint, so rounding to 64 bits and then to 53 would go the
/// wrong way.
#[test]
fn operators_round_once() {
    let parse = |text: &str| text.parse::<F64>().unwrap();
    by_each_method(|| {
        assert_eq!(parse("1") + parse("0x1.001p-53"), parse("0x1.0000000000001p0"));
        assert_eq!(parse("0x1.0000000000001p0") * parse("0x1.7ffffffffffffp0"), parse("0x1.8p0"));
        assert_eq!(parse("1") / parse("0x1.fffffffffffffp-1"), parse("0x1.0000000000001p0"));
        assert_eq!(parse("0x1.fffffffffffffp-1").sqrt(), parse("0x1.fffffffffffffp-1"));
    });
}

#[test]
fn status_names_the_cause() {
    assert_eq!(F32::host_path(), HostPath::Ready);
    assert_eq!(F8E5M2::host_path(), HostPath::Unavailable);
    assert_eq!(
        Float::<Binary<11>, 64, Rounded<X86Sse, TiesToAway>>::host_path(),
        HostPath::Mode("rounding")
    );
    let changed: Vec<_> = STATES[1..4]
        .iter()
        .map(|&state| in_state(state, &|| (F32::host_path(), HostToken::acquire().is_some())))
        .collect();
    assert_eq!(changed, [(HostPath::Environment, false); 3]);
}
