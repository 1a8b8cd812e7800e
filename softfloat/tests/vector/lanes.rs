//! The operations of `Lanes`, against those of one value.

use binade_softfloat::catalogue::{Call, Format, Value};
use binade_softfloat::*;

use crate::common::Random;
use crate::{at_each_level, effort, encoding, in_some_state};

/// Runs the operation of this name on encodings, under a behaviour or else by its plain form.
type Operate = fn(&str, [&[u64]; 3], Option<Env>) -> (Vec<u64>, Flags);

const ARITHMETIC: [&str; 7] = ["add", "sub", "mul", "div", "sqrt", "mul_add", "round_to_integral"];
const CHOICES: [&str; 12] = [
    "minimum",
    "maximum",
    "minimum_number",
    "maximum_number",
    "minimum_magnitude",
    "maximum_magnitude",
    "minimum_magnitude_number",
    "maximum_magnitude_number",
    "min_num",
    "max_num",
    "min_num_magnitude",
    "max_num_magnitude",
];

macro_rules! operate {
    ($type:ident $lanes:literal: $($plain:ident $with:ident($($operand:tt)*))*) => {{
        let operate: Operate = |name, operands, env| {
            use std::ops::*;
            let mut lanes = [Lanes::<$type, $lanes>::default(); 3];
            for (lanes, encodings) in lanes.iter_mut().zip(operands) {
                (0..$lanes).for_each(|lane| lanes[lane] = $type::from_bits(encodings[lane] as _));
            }
            let (result, flags) = match (name, env) {
                $(
                    (stringify!($plain), None) => (lanes[0].$plain($(lanes[$operand]),*), Flags::NONE),
                    (stringify!($plain), Some(env)) => lanes[0].$with($(lanes[$operand],)* env),
                )*
                _ => unreachable!(),
            };
            (encodings(&result.as_array()[..], |value| value.to_bits().into()), flags)
        };
        ($type::FORMAT, $lanes, operate)
    }};
    ($type:ident $lanes:literal) => {
        operate! { $type $lanes:
            add add_with(1) sub sub_with(1) mul mul_with(1) div div_with(1) sqrt sqrt_with()
            mul_add mul_add_with(1 2) round_to_integral round_to_integral_with()
            minimum minimum_with(1) maximum maximum_with(1)
            minimum_number minimum_number_with(1) maximum_number maximum_number_with(1)
            minimum_magnitude minimum_magnitude_with(1) maximum_magnitude maximum_magnitude_with(1)
            minimum_magnitude_number minimum_magnitude_number_with(1)
            maximum_magnitude_number maximum_magnitude_number_with(1)
            min_num min_num_with(1) max_num max_num_with(1)
            min_num_magnitude min_num_magnitude_with(1) max_num_magnitude max_num_magnitude_with(1)
        }
    };
}

#[inline(never)]
fn encodings<T>(values: &[T], bits: fn(&T) -> u64) -> Vec<u64> {
    values.iter().map(bits).collect()
}

fn check(
    random: &mut Random,
    name: &str,
    (format, count, operate): (BinaryFormat, usize, Operate),
) {
    let call = Call::new(name, Format::Binary(format)).unwrap();
    // Copies of one lane show its own flags.
    let distinct = random.pick(&[1, 1, count]);
    let [a, mut b, c] = [(); 3].map(|()| random.vector(format, distinct).repeat(count / distinct));
    if random.below(8) == 0 {
        b = a.iter().map(|bits| bits ^ random.below(2) << (format.width() - 1)).collect();
    }
    for env in [None, Some(random.behavior(format))] {
        let (mut expected, mut union) = (Vec::new(), Flags::NONE);
        for lane in 0..count {
            let operands = [a[lane], b[lane], c[lane]].map(|bits| Value::Bits(bits.into()));
            let operands = &operands[..call.operation().operands.len()];
            let outcome = call.apply(EngineOnly(env.unwrap_or_default()), operands).unwrap();
            expected.push(encoding(&outcome));
            union |= if env.is_some() { outcome.flags } else { Flags::NONE };
        }
        assert_eq!(
            in_some_state(|| operate(name, [&a, &b, &c], env)),
            (expected, union),
            "{name} in {format:?} at {:?} under {env:?}: {a:x?} {b:x?} {c:x?}",
            VectorLevel::current()
        );
    }
}

#[test]
fn packed_operations_have_the_bits_and_flags_of_the_engine() {
    let types = [
        operate!(F32 8),
        operate!(F64 4),
        operate!(F16 8),
        #[cfg(not(debug_assertions))]
        operate!(BF16 16),
        #[cfg(not(debug_assertions))]
        operate!(TF32 5),
        #[cfg(not(debug_assertions))]
        operate!(F8E4M3Fn 8),
        #[cfg(not(debug_assertions))]
        operate!(F8E5M2Fnuz 8),
        #[cfg(not(debug_assertions))]
        operate!(F4E2M1Fn 8),
    ];
    at_each_level(|_| {
        let mut random = Random(4);
        for operate in types {
            for (names, turns) in [(&ARITHMETIC[..], 600), (&CHOICES, 60)] {
                for name in names.iter().cycle().take(names.len() * turns * effort()) {
                    check(&mut random, name, operate);
                }
            }
        }
    });
}

#[test]
fn every_lane_count_serves() {
    macro_rules! counts {
        ($($lanes:literal)*) => { [$(operate!(F32 $lanes: div div_with(1))),*] };
    }
    let counts = counts!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    at_each_level(|_| {
        let mut random = Random(64);
        for operate in counts.iter().cycle().take(64 * 20 * effort()) {
            check(&mut random, "div", *operate);
        }
    });
}

#[test]
fn other_operations_go_lane_by_lane() {
    let (x, y) = (Lanes::new([8, -27].map(F32::from_int)), Lanes::new([3, 0].map(F32::from_int)));
    let integers = |lanes: Lanes<F32, 2>| lanes.to_int::<i32>().map(ToInt::value);

    let (rest, flags) = x.remainder_with(y, Env::IEEE);
    assert_eq!((integers(rest), flags), ([Some(-1), None], Flags::INVALID));
    assert_eq!(integers(x.scale_b([-3, 1])), [Some(1), Some(-54)]);
    assert_eq!(integers(x.rootn([3, 3])), [Some(2), Some(-3)]);
    assert_eq!(integers(x.pow(y)), [Some(512), Some(1)]);
    assert_eq!(x.less_quiet_with(y, Env::IEEE), ([false, true], Flags::NONE));
    assert_eq!(x.log2_with(Env::IEEE).1, Flags::INVALID);

    let sum = x.scale_b([30, 0]).augmented_add(y);
    assert_eq!((sum.head[1], integers(sum.tail)), (x[1], [Some(3), Some(0)]));

    let prices = Lanes::new(["1.005", "2"].map(|text| text.parse::<D64Bid>().unwrap()));
    let (cents, flags) =
        prices.quantize_with(Lanes::splat("0.01".parse().unwrap()), Rounding::TowardZero);
    assert_eq!((cents + cents).to_array().map(|price| price.to_string()), ["2.00", "4.00"]);
    assert_eq!(flags, Flags::INEXACT);
    assert_eq!(cents.remainder_quotient_with(Lanes::splat(cents[0]), Env::IEEE).0.1, [1, 2]);
    assert_eq!(cents.exp10().to_int::<u8>().map(ToInt::value), [Some(10), Some(100)]);

    let pairs = Lanes::new([3, -5].map(DoubleDouble::<Qd>::from_int));
    assert_eq!((pairs.sqr() - pairs).to_int::<u8>().map(ToInt::value), [Some(6), Some(30)]);
}
