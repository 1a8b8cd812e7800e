//! The kernels, against their order in scalar steps.

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::mode::{Ieee, Rounded, direction::TowardNegative};
use binade_softfloat::{
    BF16, Binary, EngineOnly, Env, F8E4M3Fn, F16, F32, Flags, Float, Lanes, LittleEndian, Rounding,
    ScaledCodes,
};

use crate::common::Random;
use crate::{at_each_level, effort, encoding, in_some_state, keep, panic_of};

/// Returns the bits and flags of a kernel by the catalogue, which takes each step in the engine,
/// and which the oracle tests hold to MPFR.
fn in_order(name: &str, count: usize, x: &[F32], y: &[F32], env: Env) -> (u32, Flags) {
    let name = format!("lane_{}", name.trim_suffix("_of"));
    let call = Call::new(&name, Format::Binary(F32::FORMAT)).unwrap();
    let slices = [x, y].map(|values| -> Vec<Encoded> {
        values.iter().map(|value| u64::from(value.to_bits()).into()).collect()
    });
    let slices =
        slices[..call.operation().operands.len() - 1].iter().map(|slice| Value::Slice(slice));
    let operands: Vec<_> = slices.chain([Value::Count(count as i64)]).collect();
    let outcome = call.apply(EngineOnly(env), &operands).unwrap();
    (encoding(&outcome) as u32, outcome.flags)
}

fn bits((value, flags): (F32, Flags)) -> (u32, Flags) {
    (value.to_bits(), flags)
}

type Flagged = fn(&[F32], &[F32], Env) -> (F32, Flags);

struct Kernel {
    name: &'static str,
    lanes: usize,
    plain: fn(&[F32], &[F32]) -> F32,
    flagged: Flagged,
}

macro_rules! kernels {
    ($($plain:ident $with:ident $operands:tt: $($lanes:literal)*;)*) => {
        [$($(kernels!(@ $plain $with $operands $lanes),)*)*]
    };
    (@ $plain:ident $with:ident ($x:ident $($y:ident)?) $lanes:literal) => {
        Kernel {
            name: stringify!($plain),
            lanes: $lanes,
            plain: |$x, _second| { $(let $y = _second;)? Lanes::<F32, $lanes>::$plain($x $(, $y)?) },
            flagged: |$x, _second, env| { $(let $y = _second;)? Lanes::<F32, $lanes>::$with($x, $($y,)? env) },
        }
    };
}

#[test]
fn each_kernel_keeps_its_order() {
    let kernels = kernels! {
        sum sum_with(x): 1 2 4 8 16 32 64 256;
        dot dot_with(x y): 8 64;
        dot_fused dot_fused_with(x y): 32;
        distance_square distance_square_with(x y): 16;
        distance_square_fused distance_square_fused_with(x y): 4;
        norm norm_with(x): 64;
        norm_fused norm_fused_with(x): 2;
        minimum_of minimum_of_with(x): 32;
        maximum_of maximum_of_with(x): 4;
        minimum_number_of minimum_number_of_with(x): 1;
        maximum_number_of maximum_number_of_with(x): 16;
    };
    at_each_level(|level| {
        let (mut random, mut seen) = (Random(19), Flags::NONE);
        for Kernel { name, lanes, plain, flagged } in &kernels {
            // Every tail after no round and after two, many short vectors, and a few of several runs.
            let lengths =
                (0..3 * lanes).chain((0..150).map(|turn| turn % 6)).chain([300, 700, 2100, 4500]);
            for length in lengths.cycle().take((3 * lanes + 154) * effort()) {
                let (x, y, env) =
                    (random.singles(length), random.singles(length), random.behavior(F32::FORMAT));
                let context =
                    || format!("{name} in {lanes} lanes at {level:?} under {env:?}: {x:?} {y:?}");
                let expected = in_order(name, *lanes, &x, &y, env);
                assert_eq!(bits(in_some_state(|| flagged(&x, &y, env))), expected, "{}", context());
                assert_eq!(
                    in_some_state(|| plain(&x, &y)).to_bits(),
                    in_order(name, *lanes, &x, &y, Env::IEEE).0,
                    "{}",
                    context()
                );
                seen |= expected.1;
            }
        }
        assert_eq!(seen, !Flags::DIVIDE_BY_ZERO);
    });
}

/// Once a kernel has seen both flags of rounding it only watches the range, and must still see one
/// odd value anywhere.
#[test]
fn one_odd_value_is_seen_in_any_place() {
    let calm: Vec<_> = (0..200).map(|index| F32::from(1.0 + index as f32 / 7.0)).collect();
    let odd = [1, 0x0080_0000, 0x1F00_0001, 0x7F7F_FFFF, 0x7F80_0000, 0xFFC0_0001, 0x7F80_0001];
    at_each_level(|level| {
        for place in 0..calm.len() {
            let mut x = calm.clone();
            x[place] = F32::from_bits(odd[place % odd.len()]);
            let outcome = bits(Lanes::<F32, 8>::dot_with(&x[..], &x[..], Env::IEEE));
            assert_eq!(
                outcome,
                in_order("dot", 8, &x, &x, Env::IEEE),
                "place {place} at {level:?}"
            );
        }
    });
}

/// While no step has rounded, a kernel only confirms that, and must still see one that does.
#[test]
fn one_rounding_is_seen_among_exact_steps() {
    let kernels = kernels! {
        sum sum_with(x): 8;
        dot dot_with(x y): 8;
        dot_fused dot_fused_with(x y): 32;
    };
    let whole: Vec<_> = (0..300).map(|index| F32::from_int(index % 7 - 3)).collect();
    // The sum rounds; or the product does, to a value whose sum does not; or neither.
    let odd = [(1e-9, 1.0), (1.0 / 3.0, 3.0), (0.5, 4.0)];
    at_each_level(|level| {
        for (place, Kernel { name, lanes, flagged, .. }) in (0..300).zip(kernels.iter().cycle()) {
            let (mut x, mut y) = (whole.clone(), whole.clone());
            let (left, right) = odd[place / 3 % 3];
            (x[place], y[place]) = (F32::from(left), F32::from(right));
            for env in Rounding::ALL.map(|rounding| Env::IEEE.with_rounding(rounding)) {
                let expected = in_order(name, *lanes, &x, &y, env);
                assert_eq!(
                    bits(flagged(&x, &y, env)),
                    expected,
                    "{name} {place} {level:?} {env:?}"
                );
            }
        }
    });
}

#[test]
fn a_mode_rounds_the_plain_forms() {
    type Down = Float<Binary<8>, 32, Rounded<Ieee, TowardNegative>>;
    at_each_level(|level| {
        let mut random = Random(3);
        for length in 0..60 {
            let x = random.singles(length);
            let expected =
                in_order("norm", 16, &x, &x, Env::IEEE.with_rounding(Rounding::TowardNegative));
            assert_eq!(Lanes::<Down, 16>::norm(&x[..]).to_bits(), expected.0, "{x:?} at {level:?}");
        }
    });
}

/// Widens an encoding by the engine, and keeps a signaling NaN signaling.
macro_rules! widened {
    ($value:expr) => {{
        let wide: F32 = $value.convert();
        F32::from_bits(wide.to_bits() ^ u32::from($value.is_signaling()) << 22)
    }};
}

#[test]
fn every_source_widens_exactly() {
    at_each_level(|level| {
        let mut random = Random(5);
        for length in (0..40).chain([130]).cycle().take(82 * effort()) {
            let env = random.behavior(F32::FORMAT);
            macro_rules! check {
                ($x:expr, $y:expr, $wide_x:expr, $wide_y:expr) => {
                    let (x, y): (Vec<F32>, Vec<F32>) = ($wide_x, $wide_y);
                    let context =
                        format!("{} at {level:?} under {env:?}: {x:?} {y:?}", stringify!($x));
                    let expected = in_order("dot", 16, &x, &y, env);
                    assert_eq!(
                        bits(in_some_state(|| Lanes::<F32, 16>::dot_with($x, $y, env))),
                        expected,
                        "{context}"
                    );
                    let expected = in_order("dot", 16, &x, &y, Env::IEEE).0;
                    assert_eq!(
                        in_some_state(|| Lanes::<F32, 16>::dot($x, $y)).to_bits(),
                        expected,
                        "{context}"
                    );
                };
            }
            let mut vector = |format| random.vector(format, length).into_iter();
            let halves: Vec<_> =
                vector(F16::FORMAT).map(|bits| F16::from_bits(bits as u16)).collect();
            let brains: Vec<_> =
                vector(BF16::FORMAT).map(|bits| BF16::from_bits(bits as u16)).collect();
            let bytes: Vec<_> =
                vector(F8E4M3Fn::FORMAT).map(|bits| F8E4M3Fn::from_bits(bits as u8)).collect();
            let wide_halves = || halves.iter().map(|half| widened!(half)).collect();
            let wide_brains = || brains.iter().map(|brain| widened!(brain)).collect();
            check!(&halves[..], &brains, wide_halves(), wide_brains());

            // One byte in front leaves the encodings unaligned.
            let hosts: Vec<f32> = random.singles(length).into_iter().map(f32::from).collect();
            let long: Vec<_> =
                [0].into_iter().chain(hosts.iter().flat_map(|host| host.to_le_bytes())).collect();
            let short: Vec<_> = [0]
                .into_iter()
                .chain(brains.iter().flat_map(|brain| brain.to_bits().to_le_bytes()))
                .collect();
            let wide_hosts = || hosts.iter().map(|&host| F32::from(host)).collect();
            check!(
                LittleEndian::<f32>::new(&long[1..]),
                LittleEndian::<BF16>::new(&short[1..]),
                wide_hosts(),
                wide_brains()
            );

            let codes: Vec<_> = (0..length).map(|_| random.next() as u8).collect();
            let signed: Vec<_> = codes.iter().map(|code| code.cast_signed()).collect();
            let wide_signed = signed.iter().map(|&code| F32::from_int(code)).collect();
            check!(
                &bytes[..],
                &signed[..],
                bytes.iter().map(|byte| byte.convert()).collect(),
                wide_signed
            );

            let mut scaling = Flags::NONE;
            let scale = |(&code, &scale)| {
                keep(&mut scaling, F32::from_int::<u8>(code).mul_with(F32::from(scale), env))
            };
            let scaled: Vec<_> = codes.iter().zip::<&Vec<f32>>(&hosts).map(scale).collect();
            let (sum, flags) = in_order("sum", 16, &scaled, &scaled, env);
            let outcome = Lanes::<F32, 16>::sum_with(ScaledCodes::new(&codes, &hosts), env);
            assert_eq!(
                bits(outcome),
                (sum, flags | scaling),
                "{codes:?} {hosts:?} at {level:?} under {env:?}"
            );
        }
    });
}

#[test]
fn each_row_is_a_kernel_of_its_own() {
    at_each_level(|level| {
        let mut random = Random(7);
        for (width, rows) in (0..40).zip([0, 1, 5].into_iter().cycle()).cycle().take(120 * effort())
        {
            let (matrix, query) = (random.singles(width * rows), random.singles(width));
            let env = random.behavior(F32::FORMAT);
            let row = |name, row: usize, env| {
                in_order(name, 16, &matrix[row * width..][..width], &query, env)
            };

            let mut out = vec![1.0_f32; rows];
            in_some_state(|| Lanes::<F32, 16>::dot_rows(&matrix, &query, &mut out));
            let expected = (0..rows).map(|index| row("dot", index, Env::IEEE).0);
            assert!(
                out.iter().map(|value| value.to_bits()).eq(expected),
                "{matrix:?} {query:?} at {level:?}"
            );

            let (flags, mut union) = (
                Lanes::<F32, 16>::distance_square_rows_with(&matrix, &query, &mut out, env),
                Flags::NONE,
            );
            let expected =
                (0..rows).map(|index| keep(&mut union, row("distance_square", index, env)));
            assert!(
                out.iter().map(|value| value.to_bits()).eq(expected),
                "{matrix:?} {query:?} at {level:?}"
            );
            assert_eq!(flags, union);
        }
    });
}

#[test]
fn mismatched_lengths_are_named() {
    let (two, three) = (&[F32::default(); 2][..], &[F32::default(); 3][..]);
    assert_eq!(
        panic_of(|| _ = Lanes::<F32, 8>::dot(two, three)),
        "the vectors of a kernel differ in length: 2 and 3"
    );
    assert_eq!(
        panic_of(|| Lanes::<F32, 16>::dot_rows(three, two, &mut [0.0_f32; 2])),
        "the matrix has a length of 3, but the results and the query ask for 2 rows of 2"
    );
    assert_eq!(
        panic_of(|| _ = LittleEndian::<BF16>::new(&[0; 5])),
        "5 bytes are not a whole number of encodings of 2 bytes"
    );
    assert_eq!(
        panic_of(|| _ = ScaledCodes::new(&[1], two)),
        "the codes and their scales differ in length: 1 and 2"
    );
}
