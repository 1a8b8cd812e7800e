//! Intel's Decimal Floating-Point Math Library 2.0u2, on the BID formats, in its five directions.

use binade_softfloat::catalogue::{Call, Format};
use binade_softfloat::{Env, Flags, InvalidInteger, NanPropagation};
use binade_softfloat_verify::decimal::Datum;
use binade_softfloat_verify::decimal::intel::{self, DIRECTIONS, bid32, bid64, bid128};
use binade_softfloat_verify::{Anomaly, Gate, Reply, Request};

use crate::{are_both_quiet_nans, are_equal, check_oracle, layout, operand, result, sample};

const ANOMALIES: &[Anomaly] = &[
    Anomaly {
        summary: "min_num and its kin take either of two equal operands, which 16:14 and 14.4:5 allow",
        witness: "max_num d32bid up,ieee 82800000 b3000000",
        gives: "b3000000 00",
        covers: |request, right, given| {
            request.name().contains("_num")
                && are_equal(request, right, given)
                && (0..2).any(|index| Some(operand(request, index)) == result(request, given))
        },
    },
    Anomaly {
        summary: "a payload keeps its first digits in another width, which 16:22 allows",
        witness: "to_d32bid d64bid up,ieee 7e00000000000001",
        gives: "7c000000 10",
        covers: |request, right, given| {
            request.name() == "convert"
                && layout(request.call.format()).is_some()
                && are_both_quiet_nans(request, right, given)
        },
    },
    Anomaly {
        summary: "fma takes the first NaN of b, c and a, which 13:6 allows",
        witness: "mul_add d32bid ties_even,ieee 7f1f473f 7c071674 df800000",
        gives: "7c071674 10",
        covers: |request, right, given| {
            let first =
                || [1, 2].map(|index| operand(request, index)).into_iter().find(Datum::is_nan);
            request.name() == "mul_add"
                && are_both_quiet_nans(request, right, given)
                && first().as_ref().and_then(Datum::payload)
                    == result(request, given).unwrap().payload()
        },
    },
    Anomaly {
        summary: "an fma that cancels exactly can underflow, and round what is not there",
        witness: "mul_add d32bid zero,ieee 972625a0 972625a0 8000186a",
        gives: "00000000 03",
        covers: |request, right, given| {
            request.name() == "mul_add"
                && result(request, right).unwrap().is_zero()
                && [right.flags, given.flags] == [Flags::NONE, Flags::UNDERFLOW | Flags::INEXACT]
        },
    },
    Anomaly {
        summary: "an fma that rounds to zero can have the wrong sign",
        witness: "mul_add d64bid zero,ieee 608386f26fc0ffff 2d40000000002710 8000000000000001",
        gives: "0000000000000000 03",
        covers: |request, right, given| {
            request.name() == "mul_add"
                && right.flags.contains(Flags::UNDERFLOW)
                && result(request, right).unwrap().is_zero()
                && are_equal(request, right, given)
        },
    },
    Anomaly {
        summary: "a decimal64 fma that cancels to less than any subnormal can round as if of the other sign",
        witness: "mul_add d64bid down,ieee 95c23cfb4e355fff 19aa323ff2815fff 0000002a191da680",
        gives: "8000000000000001 03",
        covers: |request, right, given| {
            let [ours, theirs] = [right, given].map(|reply| reply.items[0].low_bits());
            (request.name(), request.call.format().width()) == ("mul_add", 64)
                && ours << 65 >> 65 <= 1
                && ours ^ theirs == 1 << 63 | 1
                && right.flags == given.flags
        },
    },
    Anomaly {
        summary: "a decimal64 fma whose addend just carries the product past a power of ten can give that power",
        witness: "mul_add d64bid up,ieee 46638d7ea4c683e8 498000e8d4a50fff 5d4835dcaf639c36",
        gives: "5fa38d7ea4c68000 01",
        covers: |request, right, given| {
            let [ours, theirs] = [right, given].map(|reply| reply.items[0].low_bits());
            (request.name(), request.call.format().width()) == ("mul_add", 64)
                && theirs % (1 << 53) == 10_u128.pow(15)
                && ours == theirs + 1
                && right.flags == given.flags
        },
    },
    Anomaly {
        summary: "a decimal128 fma can underflow just below ten times the least normal value",
        witness: "mul_add d128bid ties_even,ieee 000000431927f97050389e4d133c5877 \
            2fd40000000023746085638c5766b73c 80440000000000000000000000000001",
        gives: "8001ed09bead87c0378d8e63ffffffff 03",
        covers: |request, right, given| {
            request.name() == "mul_add"
                && right.items[0].low_bits() << 1 >> 1 == 10_u128.pow(34) - 1
                && *given == Reply { flags: right.flags | Flags::UNDERFLOW, ..right.clone() }
        },
    },
    Anomaly {
        summary: "a decimal128 scalbln overflows if clamping gives the first 64 bits of the largest value",
        witness: "scale_b d128bid ties_even,ieee 33fe000c9f2c9cd04674ede6937afa24 5636",
        gives: "78000000000000000000000000000000 05",
        covers: |request, right, given| {
            request.name() == "scale_b"
                && right.items[0].low_bits() << 1 >> 65 == 0x5FFF_ED09_BEAD_87C0
                && [right.flags, given.flags] == [Flags::NONE, Flags::OVERFLOW | Flags::INEXACT]
        },
    },
    Anomaly {
        summary: "a decimal128 fma misrounds near half of the least subnormal",
        witness: "mul_add d128bid ties_even,ieee afdc628eed5c7e562b0dec8651b2b800 \
            0000000000000002b5e3af16b187ffff 000000000000000000000000000003e8",
        gives: "00000000000000000000000000000000 03",
        covers: |request, right, given| {
            let magnitudes = [right, given].map(|reply| reply.items[0].low_bits() << 1 >> 1);
            (request.name(), request.call.format().width()) == ("mul_add", 128)
                && matches!(magnitudes, [1, 0] | [0, 1])
        },
    },
    Anomaly {
        summary: "quantum misreads the exponent beside a long coefficient, and does not quiet a NaN",
        witness: "quantum d32bid ties_even,ieee 6dbffac1",
        gives: "6d800001 00",
        covers: |request, _, _| {
            let is_long_or_special =
                request.low_bits()[0] >> (request.call.format().width() - 3) & 3 == 3;
            request.name() == "quantum" && is_long_or_special
        },
    },
];

/// Defines the function that runs a request in one width, and gives its result as a register has it.
macro_rules! in_width {
    ($function:ident, $bid:ident, $bits:ty) => {
        fn $function(request: &Request, direction: u32, flags: &mut u32) -> Option<u128> {
            let (wide, call) = (request.low_bits(), request.call);
            let [x, y, z] = wide.map(|bits| bits as $bits);
            // The index in `ORDERINGS` of the outcome of two tests of the total order.
            let order =
                |is_before: fn($bits, $bits) -> i32| match [is_before(x, y), is_before(y, x)] {
                    [_, 0] => 0,
                    [0, _] => 2,
                    _ => 1,
                };
            let result = match (&*call.to_string(), &*call.format().to_string()) {
                (_, "f32") => {
                    $bid::from::binary32(f32::from_bits(wide[0] as u32), direction, flags)
                }
                (_, "f64") => {
                    $bid::from::binary64(f64::from_bits(wide[0] as u64), direction, flags)
                }
                (_, "f128") => $bid::from::binary128(wide[0], direction, flags),
                _ if layout(call.format()).is_none() => return None,
                ("add", _) => $bid::add(x, y, direction, flags),
                ("sub", _) => $bid::sub(x, y, direction, flags),
                ("mul", _) => $bid::mul(x, y, direction, flags),
                ("div", _) => $bid::div(x, y, direction, flags),
                ("mul_add", _) => $bid::fma(x, y, z, direction, flags),
                ("sqrt", _) => $bid::sqrt(x, direction, flags),
                ("remainder", _) => $bid::rem(x, y, flags),
                ("truncated_remainder", _) => $bid::fmod(x, y, flags),
                ("min_num", _) => $bid::minnum(x, y, flags),
                ("max_num", _) => $bid::maxnum(x, y, flags),
                ("min_num_magnitude", _) => $bid::minnum_mag(x, y, flags),
                ("max_num_magnitude", _) => $bid::maxnum_mag(x, y, flags),
                ("round_to_integral", _) => $bid::round_integral_exact(x, direction, flags),
                ("scale_b", _) => $bid::scalbln(x, wide[1] as _, direction, flags),
                ("log_b", _) => $bid::logb(x, flags),
                ("next_up", _) => $bid::nextup(x, flags),
                ("next_down", _) => $bid::nextdown(x, flags),
                ("quantize", _) => $bid::quantize(x, y, direction, flags),
                ("quantum", _) => $bid::quantum(x, flags),
                ("equal_quiet", _) => $bid::quiet_equal(x, y, flags) as _,
                ("less_quiet", _) => $bid::quiet_less(x, y, flags) as _,
                ("less_equal_quiet", _) => $bid::quiet_less_equal(x, y, flags) as _,
                ("less_signaling", _) => $bid::signaling_less(x, y, flags) as _,
                ("less_equal_signaling", _) => $bid::signaling_less_equal(x, y, flags) as _,
                ("same_quantum", _) => $bid::sameQuantum(x, y) as _,
                ("is_canonical", _) => $bid::isCanonical(x) as _,
                ("total_cmp", _) => order(|x, y| $bid::totalOrder(x, y)),
                ("total_cmp_magnitude", _) => order(|x, y| $bid::totalOrderMag(x, y)),
                ("to_f32", _) => {
                    return Some($bid::to_binary32(x, direction, flags).to_bits().into())
                }
                ("to_f64", _) => {
                    return Some($bid::to_binary64(x, direction, flags).to_bits().into())
                }
                ("to_f128", _) => return Some($bid::to_binary128(x, direction, flags)),
                ("to_i64", _) => {
                    let by_direction = [
                        $bid::to_int64_xrnint,
                        $bid::to_int64_xfloor,
                        $bid::to_int64_xceil,
                        $bid::to_int64_xint,
                        $bid::to_int64_xrninta,
                    ];
                    return Some(by_direction[direction as usize](x, flags) as u128);
                }
                _ => return None,
            };
            Some(result.into())
        }
    };
}
in_width!(in_32, bid32, u32);
in_width!(in_64, bid64, u64);
in_width!(in_128, bid128, u128);

fn ask(request: &Request, flags: &mut u32) -> Option<u128> {
    let direction = DIRECTIONS.iter().position(|&known| known == request.env.rounding)? as u32;
    let (call, [x, ..]) = (request.call, request.low_bits());
    Some(match (&*call.format().to_string(), &*call.to_string()) {
        ("d32bid", "to_d64bid") => intel::bid32_to_bid64(x as u32, flags).into(),
        ("d32bid", "to_d128bid") => intel::bid32_to_bid128(x as u32, flags),
        ("d64bid", "to_d32bid") => intel::bid64_to_bid32(x as u64, direction, flags).into(),
        ("d64bid", "to_d128bid") => intel::bid64_to_bid128(x as u64, flags),
        ("d128bid", "to_d32bid") => intel::bid128_to_bid32(x, direction, flags).into(),
        ("d128bid", "to_d64bid") => intel::bid128_to_bid64(x, direction, flags).into(),
        ("i64", "to_d32bid") => intel::bid32_from_int64(x as i64, direction, flags).into(),
        ("i64", "to_d64bid") => intel::bid64_from_int64(x as i64, direction, flags).into(),
        ("i64", "to_d128bid") => intel::bid128_from_int64(x as i64),
        _ => match layout(call.format()).or(layout(call.target()))?.width {
            32 => in_32(request, direction, flags)?,
            64 => in_64(request, direction, flags)?,
            _ => in_128(request, direction, flags)?,
        },
    })
}

fn check(gate: &mut Gate, request: &Request) {
    let mut flags = 0;
    let register = ask(request, &mut flags);
    let reply = register.map(|register| request.reply_from_register(register, intel::flags(flags)));
    check_oracle(gate, request, reply, ANOMALIES);
}

#[test]
fn intels_library_agrees() {
    let has = |format: Format| match layout(format) {
        Some(layout) => !layout.is_dpd,
        None => ["f32", "f64", "f128", "i64"].contains(&&*format.to_string()),
    };
    let mut env = Env::IEEE;
    (env.nan.propagation, env.invalid_integer) =
        (NanPropagation::First, InvalidInteger::Indefinite);
    let admits = |call: &Call| has(call.format()) && has(call.target());
    let mut gate = sample(60_000, admits, |gate, generator, call| {
        let direction = DIRECTIONS[generator.behavior().rounding as usize % DIRECTIONS.len()];
        check(gate, &generator.request(call, env.with_rounding(direction)));
    });
    ANOMALIES.iter().for_each(|anomaly| check(&mut gate, &anomaly.witness.parse().unwrap()));
    gate.report("Intel's library");
}
