//! IBM's decNumber 3.68, on the DPD formats, in all eight directions.

use binade_softfloat::catalogue::{Call, Format, Value};
use binade_softfloat::{Env, Flags, Rounding};
use binade_softfloat_verify::decimal::{Datum, Magnitude};
use binade_softfloat_verify::{Anomaly, Item, Reply, Request};
use dec::{Context, Decimal, Decimal32, Decimal64, Decimal128};

use crate::{are_both_quiet_nans, are_equal, check_oracle, datum, layout, operand, result, sample};

/// Has room for 72 digits, which is more than 2p + 3.
type Number = Decimal<24>;

const ANOMALIES: &[Anomaly] = &[
    Anomaly {
        summary: "a remainder is invalid if its quotient has more than p digits, though it is exact",
        witness: "truncated_remainder d32dpd odd,ieee 57f00000 a2500010",
        gives: "7c000000 10",
        covers: |request, right, given| {
            let first = |index| match operand(request, index).magnitude {
                Magnitude::Finite(digits, exponent) => {
                    Some(exponent + digits.to_string().len() as i64)
                }
                _ => None,
            };
            let precision = layout(request.call.format()).unwrap().precision;
            request.name().ends_with("remainder")
                && given.flags == Flags::INVALID
                && !right.flags.contains(Flags::INVALID)
                && first(0).zip(first(1)).is_some_and(|(a, b)| a - b >= precision - 1)
        },
    },
    Anomaly {
        summary: "0 × inf + a NaN is the default NaN, with invalid, which 13:7 allows",
        witness: "mul_add d64dpd odd,ieee a200000000000000 7800000000000000 7e00000000000001",
        gives: "7c00000000000000 10",
        covers: |request, _, given| {
            let is_nan = |index| operand(request, index).is_nan();
            request.name() == "mul_add"
                && [0, 1, 2].map(is_nan) == [false, false, true]
                && (operand(request, 0).is_zero() || operand(request, 1).is_zero())
                && (result(request, given), given.flags)
                    == (Some(Datum::nan(false, false, 0)), Flags::INVALID)
        },
    },
    Anomaly {
        summary: "an inexact root can lose a final zero, and so not have the least exponent",
        witness: "sqrt d32dpd ties_even,ieee 00017cff",
        gives: "02f3fe9f 01",
        covers: |request, right, given| {
            request.name() == "sqrt"
                && right.flags == Flags::INEXACT
                && are_equal(request, right, given)
        },
    },
    Anomaly {
        summary: "a payload that is too long for a narrower format is dropped, which 16:22 allows",
        witness: "to_d32dpd d128dpd odd,ieee 7c000ff1c8a5c65f88d455627c91d88b",
        gives: "7c000000 00",
        covers: |request, right, given| {
            request.call.format().width() > request.call.target().width()
                && are_both_quiet_nans(request, right, given)
        },
    },
];

fn load(format: Format, bits: u128) -> Number {
    match format.width() {
        32 => Decimal32::from_le_bytes((bits as u32).to_le_bytes()).into(),
        64 => Decimal64::from_le_bytes((bits as u64).to_le_bytes()).into(),
        _ => Decimal128::from_le_bytes(bits.to_le_bytes()).into(),
    }
}

fn store(format: Format, number: &Number) -> u128 {
    match format.width() {
        32 => u32::from_le_bytes(number.to_decimal32().to_le_bytes()).into(),
        64 => u64::from_le_bytes(number.to_decimal64().to_le_bytes()).into(),
        _ => u128::from_le_bytes(number.to_decimal128().to_le_bytes()),
    }
}

fn context(request: &Request) -> Context<Number> {
    let (layout, mut context) =
        (layout(request.call.target()).unwrap(), Context::<Number>::default());
    let limit = request.env.precision.map_or(usize::MAX, |limit| limit.get() as usize);
    context.set_precision(limit.min(layout.precision as usize)).unwrap();
    context.set_max_exponent(layout.emax as isize).unwrap();
    context.set_min_exponent(layout.emin as isize).unwrap();
    context.set_clamp(limit >= layout.precision as usize);
    context.set_rounding(match request.env.rounding {
        Rounding::TiesToEven => dec::Rounding::HalfEven,
        Rounding::TiesToAway => dec::Rounding::HalfUp,
        Rounding::TiesTowardZero => dec::Rounding::HalfDown,
        Rounding::TowardPositive => dec::Rounding::Ceiling,
        Rounding::TowardNegative => dec::Rounding::Floor,
        Rounding::TowardZero => dec::Rounding::Down,
        Rounding::AwayFromZero => dec::Rounding::Up,
        Rounding::ToOdd => dec::Rounding::ZeroFiveUp,
    });
    context
}

/// decNumber's fused multiply-add misrounds a product that is longer than the context: it gives
/// `b24f4010` for `mul_add d32dpd up edca0001 227a0001 3d8da239`, where `b24f4009` is right. So a
/// number is first rounded to odd in a context that holds any product, and then to the format.
fn fused(context: &mut Context<Number>, [mut a, b, c]: [Number; 3]) -> Number {
    let (mut wide, mut sum) = (Context::<Number>::default(), a);
    wide.set_max_exponent(99_999).unwrap();
    wide.set_min_exponent(-99_999).unwrap();
    wide.set_rounding(dec::Rounding::ZeroFiveUp);
    wide.fma(&mut sum, &b, &c);
    if sum.is_special() || sum.is_zero() {
        context.fma(&mut a, &b, &c);
        return a;
    }
    context.plus(&mut sum);
    sum
}

/// decNumber's reply, if it has the operation and takes the operands.
fn ask(request: &Request) -> Option<Reply> {
    let (format, mut context) = (request.call.format(), context(request));
    let [mut a, b, c] = request.low_bits().map(|bits| load(format, bits));
    let mut ordering = None;
    match (request.name(), request.operands[0].value()) {
        ("add", _) => context.add(&mut a, &b),
        ("sub", _) => context.sub(&mut a, &b),
        ("mul", _) => context.mul(&mut a, &b),
        ("div", _) => context.div(&mut a, &b),
        ("mul_add", _) => a = fused(&mut context, [a, b, c]),
        ("sqrt", _) => context.sqrt(&mut a),
        ("remainder", _) => context.rem_near(&mut a, &b),
        ("truncated_remainder", _) => context.rem(&mut a, &b),
        ("min_num", _) => context.min(&mut a, &b),
        ("max_num", _) => context.max(&mut a, &b),
        ("min_num_magnitude", _) => context.min_abs(&mut a, &b),
        ("max_num_magnitude", _) => context.max_abs(&mut a, &b),
        ("round_to_integral", _) => context.round(&mut a),
        ("log_b", _) => context.logb(&mut a),
        ("next_up", _) => context.next_plus(&mut a),
        ("next_down", _) => context.next_minus(&mut a),
        ("quantize", _) => context.quantize(&mut a, &b),
        ("reduce", _) => context.reduce(&mut a),
        ("compare_quiet", _) => ordering = Some(context.partial_cmp(&a, &b)),
        ("total_cmp", _) => ordering = Some(Some(context.total_cmp(&a, &b))),
        ("parse", Value::Text(text)) => a = context.parse(text).ok()?,
        // `plus` rounds, but it is a sum with +0.
        ("convert", _) if !a.is_zero() => context.plus(&mut a),
        _ => return None,
    }
    let (status, mut flags) = (context.status(), Flags::NONE);
    let invalid =
        status.invalid_operation() || status.division_undefined() || status.division_impossible();
    for (is_raised, flag) in [
        (status.inexact(), Flags::INEXACT),
        (status.underflow(), Flags::UNDERFLOW),
        (status.overflow(), Flags::OVERFLOW),
        (status.division_by_zero(), Flags::DIVIDE_BY_ZERO),
        (invalid, Flags::INVALID),
    ] {
        flags |= if is_raised { flag } else { Flags::NONE };
    }
    let encoding = || Item::bits(store(request.call.target(), &a));
    Some(Reply::single(
        ordering.map_or_else(encoding, |order| Item::Plain(Value::Ordering(order))),
        flags,
    ))
}

#[test]
fn dec_number_agrees() {
    let is_packed = |format| layout(format).is_some_and(|layout| layout.is_dpd);
    let admits = |call: &Call| is_packed(call.format()) && is_packed(call.target());
    let mut gate = sample(60_000, admits, |gate, generator, call| {
        let (chosen, name) = (generator.behavior(), call.operation().name);
        let mut request = generator.request(call, Env::IEEE.with_rounding(chosen.rounding));
        let has_nan = |item| datum(call.format(), item).is_some_and(|datum| datum.is_nan());
        match name {
            // Its root is always the nearest.
            "sqrt" => request.env.rounding = Rounding::TiesToEven,
            // A narrow context would cut a payload too.
            "mul" | "div" if !request.operands.iter().any(has_nan) => {
                request.env.precision = chosen.precision
            }
            _ => {}
        }
        check_oracle(gate, &request, ask(&request), ANOMALIES);
    });
    for request in ANOMALIES.iter().map(|anomaly| anomaly.witness.parse().unwrap()) {
        check_oracle(&mut gate, &request, ask(&request), ANOMALIES);
    }
    gate.report("decNumber");
}
