//! The model in the decimal formats. GMP gives the rational results that binary arithmetic cannot,
//! and MPFR bounds the others, at a precision that doubles until the bounds round alike.

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{DecimalFormat, Env, Flags};
use rug::float::Special;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::mpfr::{self, Bounds, around, is_refused};
use crate::decimal::{Datum, Layout, Machine, Magnitude, power_of_ten};
use crate::model::Difficulty;
use crate::model::exact::{leading, signed};

/// An exponent of two that is beyond every decimal format.
const BEYOND: i64 = 22_000;

/// The exact result, or one that rounds as it does.
pub(super) enum Truth {
    Nan,
    Infinite { negative: bool },
    Finite { negative: bool, magnitude: Rational },
}

fn scaled_by_ten(number: Rational, exponent: i64) -> Rational {
    number * power_of_ten(exponent.max(0)) / power_of_ten((-exponent).max(0))
}

fn rational(datum: &Datum) -> Option<Rational> {
    let Magnitude::Finite(coefficient, exponent) = &datum.magnitude else { return None };
    let magnitude = scaled_by_ten(coefficient.into(), *exponent);
    Some(if datum.negative { -magnitude } else { magnitude })
}

fn floats(datum: &Datum, precision: u32) -> Vec<Float> {
    let special = match rational(datum) {
        Some(number) if number != 0 => return around(|| &number, precision),
        Some(_) => Special::Zero,
        None if datum.is_nan() => Special::Nan,
        None => Special::Infinity,
    };
    vec![signed(Float::with_val(1, special), datum.negative)]
}

/// Returns x^y, if that is rational and is not far beyond every format.
fn rational_power(x: &Rational, y: &Rational) -> Option<Rational> {
    let (count, degree) =
        (y.numer().to_i32()?, y.denom().to_u32().filter(|&degree| degree < 1 << 16)?);
    let root = |part: &Integer| {
        let (root, rest) = part.clone().abs().root_rem(Integer::new(), degree);
        (rest == 0).then_some(root)
    };
    let base = Rational::from((root(x.numer())? * x.numer().clone().signum(), root(x.denom())?));
    let bits = base.numer().significant_bits().max(base.denom().significant_bits()) - 1;
    let is_short = i64::from(bits) * i64::from(count).abs() < 2 * BEYOND;
    (is_short && *x != 0 && (*x > 0 || degree == 1)).then(|| base.pow(count))
}

fn integer_logarithm(x: &Rational) -> Option<Rational> {
    let guess = Float::with_val(64, x).log10().round().to_i32_saturating().filter(|_| *x > 0)?;
    (scaled_by_ten(1.into(), guess.into()) == *x).then(|| guess.into())
}

/// Returns a rational result other than zero, of the kinds that need not be binary numbers, or
/// whose operands need not.
fn rational_result(name: &str, data: &[Datum], count: i64) -> Option<Rational> {
    let (x, y) = (rational(&data[0])?, rational(&data[data.len() - 1])?);
    let result = match name {
        "exp10" => rational_power(&10.into(), &x)?,
        "exp10m1" => rational_power(&10.into(), &x)? - 1,
        "log10" => integer_logarithm(&x)?,
        "log10p1" => integer_logarithm(&(x + 1))?,
        "atan2_pi" if x != 0 && *x.as_abs() == *y.as_abs() => {
            Rational::from((if y < 0 { 3 } else { 1 }, 4)) * x.signum()
        }
        "pow" => rational_power(&x, &y)?,
        "powr" if x > 0 => rational_power(&x, &y)?,
        "pown" => rational_power(&x, &count.into())?,
        "rootn" if count % 2 != 0 || count != 0 && x > 0 => {
            rational_power(&x.as_abs(), &(1, count).into())? * x.signum()
        }
        "compound" if x > -1 => rational_power(&(x + 1), &count.into())?,
        "hypot" => rational_power(&(x.square() + y.square()), &(1, 2).into())?,
        "reciprocal_sqrt" => rational_power(&x, &(-1, 2).into())?,
        _ => return None,
    };
    (result != 0).then_some(result)
}

/// Bounds a function. An angle is given enough bits for its fraction to be known as well.
fn bounds(name: &str, data: &[Datum], count: i64, precision: u32) -> Bounds {
    let is_periodic = ["sin", "cos", "tan"].contains(&name.trim_end_matches("_pi"));
    let whole = if is_periodic { leading(&floats(&data[0], 8)[0]).max(0) as u32 } else { 0 };
    let working = precision + 200;
    let ys = data.get(1).map_or(vec![Float::with_val(64, count)], |y| floats(y, working));
    let xs = floats(&data[0], working + whole);
    let corners = xs.iter().flat_map(|x| ys.iter().map(|y| [x.clone(), y.clone()]));
    let bounds = corners.map(|values| mpfr::bounds(name, &values, count, precision, working));
    bounds.reduce(Bounds::union).expect("there is a corner")
}

fn truth(name: &str, data: &[Datum], count: i64, digits: i64) -> Truth {
    if let Some(result) = rational_result(name, data, count) {
        return Truth::Finite { negative: result < 0, magnitude: result.abs() };
    }
    let mut precision = 4 * digits as u32 + 32;
    loop {
        let bounds = bounds(name, data, count, precision);
        let Bounds { inner, outer } = &bounds;
        let (negative, size) = (outer.is_sign_negative(), leading(inner));
        let finite = |magnitude| Truth::Finite { negative, magnitude };
        if inner.is_nan() {
            return Truth::Nan;
        } else if inner.is_infinite() {
            return Truth::Infinite { negative };
        } else if size > BEYOND {
            return finite(Rational::from(1) << BEYOND as i32);
        } else if outer.is_normal() && leading(outer) < -BEYOND {
            return finite(Rational::from(1) >> BEYOND as i32);
        }
        let [low, high] =
            [inner, outer].map(|bound| bound.to_rational().expect("it is finite").abs());
        if bounds.is_exact() {
            return finite(low);
        }
        // Every boundary is a whole number of these units.
        let unit = size * 30_103 / 100_000 - digits - 3;
        let below = scaled_by_ten(low, -unit).floor();
        if scaled_by_ten(high, -unit).ceil() - &below == 1 {
            return finite(scaled_by_ten(below + Rational::from((1, 2)), unit));
        }
        precision *= 2;
    }
}

pub(super) fn approximation(
    name: &str,
    format: DecimalFormat,
    encodings: &[Encoded],
    count: i64,
    bits: u32,
) -> Float {
    let data: Vec<_> = encodings.iter().map(|bits| Layout::of(format).decode(bits)).collect();
    bounds(name, &data, count, bits + 4).inner
}

/// Returns the exponent that an exact result prefers (18.1:2).
fn preferred_exponent(name: &str, data: &[Datum], count: i64) -> i64 {
    let [first, last] = [&data[0], &data[data.len() - 1]];
    let (Magnitude::Finite(_, quantum), Magnitude::Finite(_, other), Some(y)) =
        (&first.magnitude, &last.magnitude, rational(last))
    else {
        return 0;
    };
    let preferred = match name {
        "pow" | "powr" => y * *quantum,
        "pown" => Rational::from(count) * *quantum,
        "rootn" => Rational::from((*quantum, count)),
        "compound" => Rational::from(count) * (*quantum).min(0),
        "hypot" => (*quantum.min(other)).into(),
        "reciprocal_sqrt" => -Rational::from((*quantum, 2)).floor(),
        _ => return 0,
    };
    let (whole, _) = preferred.floor().into_numer_denom();
    whole.clamp(&-BEYOND, &BEYOND).to_i64_wrapping()
}

pub(super) fn answer(
    name: &str,
    format: DecimalFormat,
    env: &Env,
    encodings: &[Encoded],
    count: i64,
    known: &mut Option<Truth>,
) -> (Encoded, Flags, Difficulty) {
    let layout = Layout::of(format);
    let mut machine = Machine::new(layout, *env);
    let data: Vec<_> = encodings.iter().map(|bits| machine.read(bits)).collect();
    let nan = machine.propagated(&Vec::from_iter(&data));
    let bits = match (known.get_or_insert_with(|| truth(name, &data, count, layout.precision)), nan)
    {
        (_, Some(nan)) if data.iter().any(Datum::is_signaling) => layout.encode(&nan),
        (Truth::Nan, Some(nan)) if !is_refused(name, &floats(&data[0], 8)[0]) => {
            layout.encode(&nan)
        }
        (Truth::Nan, _) => machine.invalid(),
        (Truth::Infinite { negative }, _) => {
            if data.iter().all(|datum| matches!(datum.magnitude, Magnitude::Finite(..))) {
                machine.flags |= Flags::DIVIDE_BY_ZERO;
            }
            machine.infinity(*negative)
        }
        (Truth::Finite { negative, magnitude }, _) => {
            machine.deliver(*negative, magnitude, 0, preferred_exponent(name, &data, count))
        }
    };
    (bits, machine.all_flags(), machine.difficulty)
}
