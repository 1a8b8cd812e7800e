//! Conversions of slices, against the scalar conversion.

use binade_softfloat::catalogue::{Call, Format, Value};
use binade_softfloat::*;

use crate::common::Random;
use crate::{at_each_level, effort, encoding, in_some_state, panic_of};

/// Converts encodings under a behaviour, or else by the plain form.
type Convert = fn(&[u64], Option<Env>) -> (Vec<u64>, Flags);

macro_rules! pair {
    ($source:ident $target:ident) => {{
        let convert: Convert = |encodings, env| {
            let values: Vec<_> =
                encodings.iter().map(|&bits| $source::from_bits(bits as _)).collect();
            let mut out = vec![$target::default(); values.len()];
            let mut flags = Flags::NONE;
            match env {
                Some(env) => {
                    flags = Lanes::<$source, 8>::convert_slice_with(&values, &mut out, env)
                }
                None => Lanes::<$source, 8>::convert_slice(&values, &mut out),
            }
            (out.iter().map(|value| u128::from(value.to_bits()) as u64).collect(), flags)
        };
        ($source::FORMAT, $target::FORMAT, convert)
    }};
}

macro_rules! pairs {
    ($($source:ident => $($target:ident)*;)*) => { vec![$($(pair!($source $target),)*)*] };
}

fn pairs() -> Vec<(BinaryFormat, BinaryFormat, Convert)> {
    let few = pairs! {
        F32 => F16 BF16 F8E4M3Fn F4E2M1Fn;
        F64 => F32 F8E5M2Fnuz;
        F16 => F32;
        BF16 => F32;
        F8E4M3Fn => F32;
        F8E4M3B11Fnuz => F8E5M2;
        F6E2M3Fn => F64;
    };
    #[cfg(not(debug_assertions))]
    let few = [
        few,
        pairs! {
            F32 => F64 F32 TF32 F8E5M2 F8E4M3 F8E3M4 F8E4M3Fnuz F8E5M2Fnuz F8E4M3B11Fnuz F6E2M3Fn F6E3M2Fn;
            F64 => F64 F16 BF16 F8E4M3Fn F6E3M2Fn F4E2M1Fn;
            F16 => F64 F16 BF16 F8E4M3Fn F8E5M2 F4E2M1Fn;
            BF16 => F64 F16 F8E4M3Fn F6E2M3Fn;
            F8E4M3Fn => F16 BF16 F8E5M2 F4E2M1Fn;
            F8E5M2 => F32 F16 F8E4M3Fn;
            F8E4M3 => F32;
            F8E3M4 => F32;
            F8E4M3Fnuz => F32 F64;
            F6E3M2Fn => F32 F6E2M3Fn;
            F4E2M1Fn => F32 BF16 F8E4M3Fnuz;
        },
    ]
    .concat();
    few
}

fn by_scalars(call: Call, encodings: &[u64], env: Env) -> (Vec<u64>, Flags) {
    let mut union = Flags::NONE;
    let convert = |&bits: &u64| {
        let outcome = call.apply(env, &[Value::Bits(bits.into())]).unwrap();
        union |= outcome.flags;
        encoding(&outcome)
    };
    (encodings.iter().map(convert).collect(), union)
}

/// Returns every encoding of a short format, or else those at and beside values of the target, and
/// the midpoints between them.
fn hard_encodings(random: &mut Random, source: BinaryFormat, target: BinaryFormat) -> Vec<u64> {
    if source.width() <= 8 || (source.width() <= 16 && effort() > 1) {
        return (0..1 << source.width()).collect();
    }
    let finer =
        BinaryFormat::new(target.width() + 2, target.exponent_bits(), target.specials()).unwrap();
    let back = Call::conversion(Format::Binary(finer), Format::Binary(source)).unwrap();
    let (least_normal, sign) = (1 << (finer.precision() - 1), 1 << (source.width() - 1));
    let mut encodings = Vec::new();
    for turn in 0..250 * effort() {
        let near =
            if turn % 8 == 0 { least_normal - random.below(4) } else { random.encoding(finer)[0] };
        let size = by_scalars(back, &[near], Env::IEEE).0[0] & (sign - 1);
        let bits = size + random.pick(&[0, 0, 1, sign - 1]);
        encodings.extend([bits & (sign - 1) | random.next() & sign, random.encoding(source)[0]]);
    }
    encodings
}

#[test]
fn each_value_has_the_bits_and_flags_of_the_scalar_conversion() {
    at_each_level(|level| {
        let mut random = Random(6);
        for (source, target, convert) in pairs() {
            let call = Call::conversion(Format::Binary(source), Format::Binary(target)).unwrap();
            let encodings = hard_encodings(&mut random, source, target);
            let check = |encodings: &[u64], env: Env| {
                let expected = by_scalars(call, encodings, env);
                assert_eq!(
                    in_some_state(|| convert(encodings, Some(env))),
                    expected,
                    "{call:?} of {encodings:x?} at {level:?} under {env:?}"
                );
            };
            for rounding in Rounding::ALL {
                for saturate in [false, true] {
                    check(&encodings, Env::IEEE.with_rounding(rounding).with_saturate(saturate));
                }
            }
            // Copies of one value show its own flags, in the body of a loop and in its tail.
            for (turn, &encoding) in
                encodings.iter().enumerate().cycle().take(encodings.len().max(2000))
            {
                check(&vec![encoding; [1, 9, 1, 1, 1, 1, 33][turn % 7]], random.behavior(target));
            }
            for length in (0..70).chain([encodings.len()]) {
                let encodings = &encodings[..length.min(encodings.len())];
                assert_eq!(
                    in_some_state(|| convert(encodings, None)).0,
                    by_scalars(call, encodings, Env::IEEE).0,
                    "{call:?} at {level:?}"
                );
            }
        }
    });
}

#[test]
fn other_families_convert_in_the_engine() {
    let mut out = [D64Bid::default(); 2];
    let flags =
        Lanes::<F64, 2>::convert_slice_with(&[0.5_f64, 0.1], &mut out, Rounding::TowardPositive);
    assert_eq!(out.map(|value| value.to_string()), ["0.5", "0.1000000000000001"]);
    assert_eq!(flags, Flags::INEXACT | Flags::ROUNDED_UP);
}

#[test]
fn mismatched_lengths_are_named() {
    assert_eq!(
        panic_of(|| Lanes::<F32, 8>::convert_slice(&[F32::default(); 4], &mut [F16::default(); 3])),
        "the values and their destination differ in length: 4 and 3"
    );
}
