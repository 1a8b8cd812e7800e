//! How far a result of an elementary function is from the exact value, in units in the last place.

use binade_softfloat::catalogue::{Encoded, Format, Value};
use binade_softfloat::{Class, D128Bid, Env, F64, F128, F256, F512, Flags, Rounding};

use super::open::values_allowed;
use super::protocol::{Answer, Request};
use super::values::{DOUBLE, Parts, compute, convert, first_encoding, is_nan, with_sign};
use crate::results::Accuracy;

/// The format in which errors are worked out.
const ROOMY: Format = Format::Binary(F512::FORMAT);

/// A format that holds every value of `format`, with enough digits more to measure an error.
fn wider(format: Format) -> Option<Format> {
    match format {
        Format::Binary(format) => [F64::FORMAT, F128::FORMAT, F256::FORMAT, F512::FORMAT]
            .into_iter()
            .find(|wider| {
                wider.precision() >= format.precision() + 24 && wider.emax() > format.emax()
            })
            .map(Format::Binary),
        _ => (format.width() < 128).then_some(Format::Decimal(D128Bid::FORMAT)),
    }
}

fn apply(name: &str, format: Format, operands: &[Encoded]) -> Option<Encoded> {
    let operands: Vec<Value> = operands.iter().copied().map(Value::Bits).collect();
    first_encoding(&compute(name, format, Rounding::TiesToEven, &operands)?)
}

/// The error of `given`, where `right` is due.
///
/// An ulp is the gap between the two values of the format that enclose the exact one. There is no
/// error to measure if either result is not finite, or the due one overflows or is an exact zero, or a
/// zero has the wrong sign: those break a rule, and are no matter of accuracy.
pub fn ulps(request: &Request, right: &Answer, given: &Answer) -> Option<f64> {
    let (format, flags) = (request.head.call.format(), right.flags?);
    let (&[Value::Bits(due)], &[Value::Bits(given)]) = (&right.values[..], &given.values[..])
    else {
        return None;
    };
    let (due_parts, parts) = (Parts::of(format, due)?, Parts::of(format, given)?);
    let is_ruled = flags.contains(Flags::OVERFLOW)
        || due_parts.class == Class::Zero && !flags.contains(Flags::INEXACT)
        || parts.class == Class::Zero && parts.negative != due_parts.negative;
    if is_ruled || !due_parts.is_finite() || !parts.is_finite() {
        return None;
    }
    let toward_zero = Env::IEEE.with_rounding(Rounding::TowardZero);
    // With no wider format, the right result stands in for the exact one.
    let (exact, carrier) = match wider(format) {
        Some(wider) => (first_encoding(&request.moved_to(wider)?.apply(toward_zero).ok()?)?, wider),
        None => (due, format),
    };
    let below = with_sign(format, convert(exact, carrier, format, &toward_zero)?.0, false);
    let above = apply("next_up", format, &[below]).filter(|&above| {
        above != below && Parts::of(format, above).is_some_and(|above| above.is_finite())
    });
    let neighbour = above.or_else(|| apply("next_down", format, &[below]))?;

    let roomy = |bits, format| Some(convert(bits, format, ROOMY, &Env::IEEE)?.0);
    let gap = apply("sub", ROOMY, &[roomy(neighbour, format)?, roomy(below, format)?])?;
    let error = apply("sub", ROOMY, &[roomy(given, format)?, roomy(exact, carrier)?])?;
    let ratio = convert(apply("div", ROOMY, &[error, gap])?, ROOMY, DOUBLE, &toward_zero)?.0;
    Some(f64::from_bits(ratio.0[0]).abs()).filter(|ulps| ulps.is_finite())
}

impl Accuracy {
    /// Counts the reply `actual` to the request `line`, to which the library replies `expected`.
    pub(super) fn note(&mut self, line: &str, expected: &str, actual: &str) -> Option<()> {
        if expected.split(' ').next() == actual.split(' ').next() {
            self.results += 1;
            return Some(());
        }
        let request = Request::read(line).ok()?;
        let [right, given] =
            [expected, actual].map(|reply| Answer::read(&request.head.call, reply).ok());
        let (right, given) = (right?, given?);
        self.results += 1;
        // Which NaN is given is no matter of rounding.
        let format = request.head.call.format();
        let are_nans = [&right, &given]
            .iter()
            .all(|answer| matches!(answer.values[0], Value::Bits(bits) if is_nan(format, bits)));
        if !are_nans && values_allowed(&request, &right, &given).is_none() {
            self.misrounded += 1;
            self.worst_ulps =
                ulps(&request, &right, &given).filter(|&ulps| ulps > self.worst_ulps)?;
            self.witness = Some(line.to_owned());
        }
        Some(())
    }
}
