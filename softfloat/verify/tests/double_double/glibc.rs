//! The operations on the exact value of a canonical pair, against the functions of glibc.

use binade_softfloat::catalogue::{Call, Kind};
use binade_softfloat::{DoubleDouble, Env, F64, Flags, Qd, Rounding};
use binade_softfloat_verify::double_double::halves;
use binade_softfloat_verify::{Anomaly, Gate, Generator, Reply, Request};

/// Each function of the driver, its operation, its own direction if it has one, and whether its
/// inexact flag is compared.
const FUNCTIONS: &[(&str, &str, Option<Rounding>, bool)] = &[
    ("iscanonical", "is_canonical", None, true),
    ("fpclassify", "classify", None, true),
    ("compare", "compare_quiet", None, true),
    ("totalorderl", "total_cmp", None, true),
    ("totalordermagl", "total_cmp_magnitude", None, true),
    ("llrintl", "to_i64", None, true),
    ("lroundl", "to_i64", Some(Rounding::TiesToAway), false),
    ("logbl", "log_b", None, true),
    ("ilogbl", "log_b", None, true),
    ("scalbnl", "scale_b", None, true),
    ("copysignl", "copy_sign", None, true),
    ("floorl", "round_to_integral", Some(Rounding::TowardNegative), false),
    ("ceill", "round_to_integral", Some(Rounding::TowardPositive), false),
    ("truncl", "round_to_integral", Some(Rounding::TowardZero), false),
    ("roundl", "round_to_integral", Some(Rounding::TiesToAway), false),
    ("roundevenl", "round_to_integral", Some(Rounding::TiesToEven), false),
    ("rintl", "round_to_integral", None, true),
    ("nearbyintl", "round_to_integral", None, false),
    ("getpayloadl", "payload", None, true),
    ("fminl", "min_num", None, true),
    ("fmaxl", "max_num", None, true),
    ("fminmagl", "min_num_magnitude", None, true),
    ("fmaxmagl", "max_num_magnitude", None, true),
    ("fminimuml", "minimum", None, true),
    ("fmaximuml", "maximum", None, true),
    ("fminimum_numl", "minimum_number", None, true),
    ("fmaximum_numl", "maximum_number", None, true),
    ("fminimum_magl", "minimum_magnitude", None, true),
    ("fmaximum_magl", "maximum_magnitude", None, true),
    ("fminimum_mag_numl", "minimum_magnitude_number", None, true),
    ("fmaximum_mag_numl", "maximum_magnitude_number", None, true),
];

fn result(reply: &Reply) -> [f64; 2] {
    halves(reply.items[0].low_bits())
}

/// Tells whether two pairs have the same high half and flags.
fn agree_above(request: &Request, right: &Reply, given: &Reply) -> bool {
    request.call.target().is_float()
        && request.call.operation().results == [Kind::Bits]
        && (result(right)[0].to_bits(), right.flags) == (result(given)[0].to_bits(), given.flags)
}

fn operands(request: &Request) -> [DoubleDouble<Qd>; 3] {
    request.low_bits().map(DoubleDouble::from_bits)
}

fn is_choice(request: &Request) -> bool {
    request.name().starts_with("min") || request.name().starts_with("max")
}

/// glibc works on the halves, and the library on their sum.
const ANOMALIES: &[Anomaly] = &[
    Anomaly {
        summary: "a zero low half may have the other sign, which IEEE 754 leaves open",
        witness: "scale_b ddgcc ties_even,power_pc 3ff00000000000008000000000000000 1",
        gives: "40000000000000008000000000000000 00",
        covers: |request, right, given| {
            agree_above(request, right, given) && result(right)[1] == 0.0 && result(given)[1] == 0.0
        },
    },
    Anomaly {
        summary: "a NaN may keep its low half, which means nothing",
        witness: "round_to_integral ddgcc ties_away,power_pc 7ff80000000000003ff0000000000000",
        gives: "7ff80000000000003ff0000000000000 00",
        covers: |request, right, given| {
            agree_above(request, right, given) && result(right)[0].is_nan()
        },
    },
    Anomaly {
        summary: "of two pairs of one value, either may be the minimum or the maximum",
        witness: "min_num ddgcc ties_even,power_pc 00000000000000000000000000000000 80000000000000000000000000000000",
        gives: "00000000000000000000000000000000 00",
        covers: |request, right, given| {
            is_choice(request) && result(right) == result(given) && right.flags == given.flags
        },
    },
    Anomaly {
        summary: "of two NaNs, the `_num` functions give the second, which IEEE 754 allows",
        witness: "minimum_number ddgcc ties_even,power_pc 7ff80000000000010000000000000000 7ff80000000000020000000000000000",
        gives: "7ff80000000000020000000000000000 00",
        covers: |request, right, given| {
            let [a, b, _] = operands(request);
            let is_second = result(given)[0].to_bits() == b.hi().to_bits() | 1 << 51;
            is_choice(request)
                && a.is_nan()
                && b.is_nan()
                && is_second
                && right.flags == given.flags
        },
    },
    Anomaly {
        summary: "`rintl` raises inexact for some whole numbers, and `llrintl` beside invalid",
        witness: "to_i64 ddgcc ties_even,power_pc 43e00000000000003fd0000000000000",
        gives: "7fffffffffffffff 11",
        covers: |request, right, given| {
            let applies = request.name() == "round_to_integral" || right.flags == Flags::INVALID;
            applies && *given == Reply { flags: right.flags | Flags::INEXACT, ..right.clone() }
        },
    },
    Anomaly {
        summary: "a NaN converts to another integer than the instruction gives, as C allows",
        witness: "to_i64 ddgcc ties_even,power_pc 7ff80000000000000000000000000000",
        gives: "0000000000000000 10",
        covers: |request, right, given| {
            request.name() == "to_int"
                && operands(request)[0].is_nan()
                && right.flags == given.flags
        },
    },
    Anomaly {
        summary: "a whole number just below 2^53 may come as a pair that is not canonical",
        witness: "round_to_integral ddgcc zero,power_pc 4340000000000000bfe0000000000000",
        gives: "4340000000000000bff0000000000000 00",
        covers: |request, right, given| {
            let ([whole, rest], [high, low]) = (result(right), result(given));
            let is_twin = high.abs() == 2_f64.powi(53) && high + low == whole && rest == 0.0;
            request.name() == "round_to_integral" && is_twin && right.flags == given.flags
        },
    },
    Anomaly {
        summary: "a negative number that its low half rounds to zero loses its sign, against IEEE 754",
        witness: "round_to_integral ddgcc ties_away,power_pc bfe00000000000003c30000000000000",
        gives: "00000000000000000000000000000000 00",
        covers: |request, right, given| {
            let high = halves(request.low_bits()[0])[0].abs();
            let is_zero = result(right) == [0.0; 2] && result(given) == [0.0; 2];
            request.name() == "round_to_integral" && is_zero && (high == 0.5 || high == 1.0)
        },
    },
    Anomaly {
        summary: "`fpclassify` takes the least normal binade for subnormal, beside an opposed low half",
        witness: "classify ddgcc ties_even,power_pc 03680000000000008000000000000001",
        gives: "subnormal 00",
        covers: |request, _, _| {
            let [high, low] = halves(request.low_bits()[0]);
            let opposed = low != 0.0 && (high < 0.0) != (low < 0.0);
            request.name() == "classify" && opposed && high.abs().to_bits() >> 52 == 0x36
        },
    },
    Anomaly {
        summary: "`scalbnl` scales each half alone, which fails if one leaves the normal range",
        witness: "scale_b ddgcc up,power_pc 79d000000000000031b0000000000000 -928",
        gives: "3fd00000000000000000000000000000 00",
        covers: |request, _, _| {
            let [bits, scale, _] = request.low_bits();
            let leaves = |half: f64| {
                let exponent = f64::from(F64::from(half).log_b()) + scale as i64 as f64;
                half != 0.0 && !(-1022.0..=1023.0).contains(&exponent)
            };
            request.name() == "scale_b" && halves(bits).into_iter().any(leaves)
        },
    },
];

/// Tells whether glibc's function is meant for the operands.
fn suits(function: &str, request: &Request) -> bool {
    let operands = operands(request);
    match function {
        "iscanonical" => true,
        "scalbnl" => {
            operands[0].is_canonical() && i32::try_from(request.low_bits()[1] as i64).is_ok()
        }
        "ilogbl" => operands[0].is_canonical() && operands[0].is_finite() && !operands[0].is_zero(),
        _ => operands.iter().all(|operand| operand.is_canonical()),
    }
}

#[test]
fn glibc_agrees_on_canonical_pairs() {
    let (mut gate, ibm) = (Gate::default(), &*crate::IBM);
    for round in crate::rounds() {
        let mut generator = Generator::new(round);
        for &(function, name, direction, reports_inexact) in FUNCTIONS {
            let call = Call::new(name, "ddgcc".parse().unwrap()).unwrap();
            let envs =
                direction.map_or(ibm.behaviors(), |own| vec![Env::POWER_PC.with_rounding(own)]);
            let mut requests = Anomaly::witnesses(ANOMALIES, &call);
            requests.retain(|witness| envs.contains(&witness.env));
            requests.extend(envs.iter().cycle().take(600).map(|&env| generator.request(call, env)));
            requests.retain(|request| suits(function, request));
            let withheld = if reports_inexact { Flags::NONE } else { Flags::INEXACT };
            for (request, mut reply) in requests.iter().zip(ibm.ask(function, &requests)) {
                let reported = ibm.reported() - withheld;
                reply.flags &= reported;
                gate.check_oracle(request, reply, ANOMALIES, |right| right.flags &= reported);
            }
        }
    }
    gate.report("pairs against glibc");
}
