//! Elementary functions of a real number, enclosed by the library's results in the widest format.
//!
//! On each side of zero, every function of chapter 18 but the six periodic ones is monotonic in each
//! operand. So its range over a box is spanned by its values at the corners and on the axes.

use std::cmp::Ordering;

use binade_softfloat::catalogue::{Call, Encoded, Kind, Value};
use binade_softfloat::{Env, Flags, Rounding};

use crate::inspect::{Grid, Number, WIDEST};
use crate::real::Real;

/// A value of the widest format that is no greater than `number`, or no less.
fn bound(number: &Real, above: bool) -> Option<Number> {
    // Twice a margin that is far wider than the error of adding it.
    let margin = (&number.radius() + &number.middle().abs().scaled(2, -600)).scaled(2, 1).middle();
    let end = match above {
        _ if number.is_exact() => number.clone(),
        true => (&number.middle() + &margin).middle(),
        false => (&number.middle() - &margin).middle(),
    };
    let (significand, exponent, sticky) = end.leading(500);
    let mut limbs = significand.iter_u64_digits();
    let operands = [
        Value::Truth(end.sign()?.is_lt()),
        Value::Count(exponent),
        Value::Natural(Encoded([0; 8].map(|zero| limbs.next().unwrap_or(zero)))),
        Value::Truth(sticky),
    ];
    let direction = if above { Rounding::TowardPositive } else { Rounding::TowardNegative };
    let call = Call::new("round", WIDEST).ok()?;
    Some(Number::from_call(call, &Env::IEEE.with_rounding(direction), &operands).ok()?.0)
}

/// The points at which to evaluate, lowest first, and how far apart the outermost lie.
fn samples(number: &Real, kind: Kind) -> Option<(Vec<Value<'static>>, Real)> {
    if kind == Kind::Count {
        return Some((vec![Value::Count(number.to_integer()?)], Real::from(0)));
    }
    let (low, high) = (bound(number, false)?, bound(number, true)?);
    let (low_value, high_value) = (low.value()?, high.value()?);
    let zero = Number { format: WIDEST, bits: Encoded::default() };
    let mut points = vec![low, high];
    if low_value.sign()?.is_lt() && high_value.sign()?.is_ge() {
        points.splice(1..1, [zero.flip(WIDEST.width() - 1), zero]);
    }
    points.dedup();
    Some((points.iter().map(|point| Value::Bits(point.bits)).collect(), &high_value - &low_value))
}

/// The sine and the cosine. A large angle is split into parts that the widest format holds exactly.
fn sine_and_cosine(angle: &Real) -> Option<[Real; 2]> {
    let directly = |angle: &Real| {
        let [sine, cosine] =
            ["sin", "cos"].map(|name| sampled(Call::new(name, WIDEST).ok()?, &[angle]));
        Some([sine?, cosine?])
    };
    if !is_worth_splitting(angle) {
        return directly(angle);
    }
    let (significand, exponent, _) = angle.leading(400);
    let head = Real::dyadic(significand, exponent);
    let head = if angle.sign()?.is_lt() { -&head } else { head };
    let ([sine, cosine], [rest_sine, rest_cosine]) =
        (directly(&head)?, sine_and_cosine(&(angle - &head))?);
    Some([
        &(&sine * &rest_cosine) + &(&cosine * &rest_sine),
        &(&cosine * &rest_cosine) - &(&sine * &rest_sine),
    ])
}

/// Whether an angle is large, though not so large that it would take very many parts.
fn is_worth_splitting(angle: &Real) -> bool {
    angle.sign().is_some_and(Ordering::is_ne) && (64..=1 << 14).contains(&angle.binary_exponent())
}

/// A ball that holds the function's value, or `None` if it has none.
pub fn enclose(call: Call, operands: &[&Real]) -> Option<Real> {
    match (call.operation().name, operands) {
        (name @ ("sin" | "cos" | "tan"), [angle]) if is_worth_splitting(angle) => {
            let [sine, cosine] = sine_and_cosine(angle)?;
            Some(match name {
                "sin" => sine,
                "cos" => cosine,
                _ => &sine / &cosine,
            })
        }
        _ => sampled(call, operands),
    }
}

fn sampled(call: Call, operands: &[&Real]) -> Option<Real> {
    let mut corners: Vec<Vec<Value>> = vec![Vec::new()];
    let mut width = Real::from(0);
    for (operand, &kind) in operands.iter().zip(call.operation().operands) {
        let points = Some(operand).filter(|operand| operand.is_known());
        let Some((points, spread)) = points.and_then(|operand| samples(operand, kind)) else {
            return Some(Real::unknown());
        };
        let extend = |corner: &Vec<Value<'static>>| {
            points.iter().map(|point| [&corner[..], &[*point]].concat()).collect::<Vec<_>>()
        };
        (corners, width) = (corners.iter().flat_map(extend).collect(), spread);
    }
    let at = |corner: &Vec<Value>| {
        let (result, flags) = Number::from_call(call, &Env::IEEE, corner).ok()?;
        Some(match result.value() {
            None if flags.contains(Flags::OVERFLOW) => Real::unknown(),
            Some(value) if flags.contains(Flags::INEXACT) => {
                value.widened(&Grid::of(WIDEST).ulp(&value))
            }
            value => value?,
        })
    };
    let values: Vec<Real> = corners.iter().filter_map(at).collect();
    if values.len() < corners.len() {
        // A power of a negative number exists at integers, which may lie between the samples.
        let is_certain = operands[1..].iter().all(|operand| operand.is_exact());
        return (!values.is_empty() || !is_certain).then(Real::unknown);
    }
    let (first, last) = (&values[0], &values[values.len() - 1]);
    let range = values[1..].iter().fold(first.clone(), |range, value| range.hull(value));
    let is_narrow = width.compare(&Real::dyadic(1, -2)).is_some_and(Ordering::is_lt);
    let falls = (first.sign(), last.sign()) == (Some(Ordering::Greater), Some(Ordering::Less));
    Some(match call.operation().name.trim_suffix("_pi") {
        "sin" | "cos" | "tan" if !is_narrow => Real::unknown(),
        // With |f''| at most π², the curve strays from a chord of width w by less than 2 w².
        "sin" | "cos" => range.widened(&(&width * &width).scaled(2, 1)),
        // In less than a quarter, the sign falls only across a pole.
        "tan" if falls => Real::unknown(),
        _ => range,
    })
}
