//! What each operation means over the real numbers, where nothing is rounded.

use std::cmp::Ordering;

use binade_softfloat::Rounding;
use binade_softfloat::catalogue::Call;

use super::enclose::enclose;
use super::shadow::Traced;
use crate::inspect::{Grid, Number, WIDEST};
use crate::real::Real;
use crate::{Datum, Event, Operation};

/// An operand, or the product of two, with a sign.
#[derive(Clone, Copy)]
pub struct Term {
    pub negative: bool,
    pub operand: usize,
    pub times: Option<usize>,
}

/// A function of an operation's numeric operands, with the elements of slices laid end to end.
pub enum Meaning {
    /// The number that a text denotes.
    Written(Real),
    /// A sum of terms.
    Polynomial(Vec<Term>),
    /// The sum of the magnitudes.
    Magnitude,
    Quotient,
    Reciprocal,
    Root,
    ReciprocalRoot,
    /// The root of the sum of the squares.
    Norm,
    /// The exponent of the leading digit, in this radix.
    Exponent(u32),
    /// A product over 2^`scale`: of the operands, or of the sums or the differences of two slices.
    Product {
        /// Whether the second slice is subtracted, if there is one.
        subtracts: Option<bool>,
        scale: i64,
    },
    /// The multiple of a unit that a direction chooses. The program asks for that, so it is no error.
    Multiple(Real, Rounding),
    Remainder(Rounding),
    Extreme {
        wanted: Ordering,
        by_magnitude: bool,
    },
    WithSign {
        negative: bool,
    },
    /// A product with a power of this radix.
    Scaled(u32),
    /// A function of chapter 18, in the widest format.
    Elementary(Call),
}

/// The integer that `rounding` chooses for `number`.
pub fn integral(number: &Real, rounding: Rounding) -> Option<Real> {
    let floor = number.floor();
    let nearest = || (number + &Real::dyadic(1, -1)).floor().filter(|_| !number.is_exact());
    let is_to_nearest =
        matches!(rounding, Rounding::TiesToEven | Rounding::TiesToAway | Rounding::TiesTowardZero);
    let Some(floor) = floor else { return nearest().filter(|_| is_to_nearest) };
    if number.is_integer() {
        return Some(floor);
    }
    let (is_positive, is_odd) = (number.sign()?.is_gt(), !floor.scaled(2, -1).is_integer());
    let half = || (number - &floor).compare(&Real::dyadic(1, -1));
    let is_up = match rounding {
        _ if is_to_nearest && half()?.is_ne() => half()?.is_gt(),
        Rounding::TiesToEven => is_odd,
        Rounding::ToOdd => !is_odd,
        Rounding::TiesToAway | Rounding::AwayFromZero => is_positive,
        Rounding::TiesTowardZero | Rounding::TowardZero => !is_positive,
        Rounding::TowardPositive => true,
        Rounding::TowardNegative => false,
    };
    Some(&floor + &Real::from(i64::from(is_up)))
}

fn quotient(dividend: &Real, divisor: &Real) -> Option<Real> {
    (!divisor.is_zero()).then(|| dividend / divisor)
}

fn root(square: &Real) -> Option<Real> {
    (square.sign() != Some(Ordering::Less)).then(|| square.sqrt())
}

fn total(terms: impl Iterator<Item = Real>) -> Real {
    terms.reduce(|sum, term| &sum + &term).unwrap_or_else(|| Real::from(0))
}

impl Meaning {
    /// The meaning of the result at `index`. `None` if it is about encodings, as `next_up` is, and not
    /// about numbers.
    pub fn of(event: &Event, call: Call, operands: &[Traced], index: usize) -> Option<Meaning> {
        match (&event.operation, &event.operands[..]) {
            (Operation::Literal(text), _) | (_, [Datum::Text(text)]) => {
                return Real::parse(text).map(Meaning::Written);
            }
            // `round`, when no sticky bit hides the number.
            (
                _,
                &[
                    Datum::Bool(negative),
                    Datum::Integer(exponent),
                    Datum::Integer(digits),
                    Datum::Bool(false),
                ],
            ) => {
                let significand = Real::dyadic(if negative { -digits } else { digits }, 0);
                let exponent = i32::try_from(exponent).ok()?.into();
                return Some(Meaning::Written(
                    significand.scaled(Grid::of(call.format()).radix, exponent),
                ));
            }
            _ => {}
        }
        let (count, rounding) = (operands.len(), event.env.rounding);
        let plus = |operand| Term { negative: false, operand, times: None };
        let minus = |operand| Term { negative: true, ..plus(operand) };
        let product = |operand, other| Term { times: Some(other), ..plus(operand) };
        let (name, half) = (call.operation().name, count / 2);
        let terms = match name.trim_start_matches("augmented_") {
            // Exact arithmetic leaves nothing over for the second result.
            _ if index == 1 && name.starts_with("augmented_") => Vec::new(),
            "add" | "sum" => (0..count).map(plus).collect(),
            "sub" => vec![plus(0), minus(1)],
            "neg" => vec![minus(0)],
            "mul" | "dot" => (0..half).map(|operand| product(operand, half + operand)).collect(),
            "sqr" | "sum_square" => (0..count).map(|operand| product(operand, operand)).collect(),
            "mul_add" => vec![product(0, 1), plus(2)],
            "to_int" => return Some(Meaning::Multiple(Real::from(1), rounding)),
            _ if call.operation().target.is_some() => vec![plus(0)],
            "reduce" => vec![plus(0)],
            "scaled_product" | "scaled_product_sum" | "scaled_product_difference" => {
                let Datum::Integer(scale) = event.results[1] else { return None };
                let subtracts = (name != "scaled_product").then(|| name.ends_with("difference"));
                return Some(Meaning::Product { subtracts, scale: scale as i64 });
            }
            name => {
                let last = operands.iter().rev().find_map(|operand| operand.number);
                return Meaning::named(name, call, rounding, last);
            }
        };
        Some(Meaning::Polynomial(terms))
    }

    fn named(name: &str, call: Call, rounding: Rounding, last: Option<Number>) -> Option<Meaning> {
        let elementary = |name| {
            let call = Call::new(name, WIDEST).ok()?;
            call.operation().clause.starts_with("18.").then_some(Meaning::Elementary(call))
        };
        Some(match name {
            "abs" | "sum_abs" => Meaning::Magnitude,
            "div" => Meaning::Quotient,
            "inv" => Meaning::Reciprocal,
            "sqrt" => Meaning::Root,
            "reciprocal_sqrt" => Meaning::ReciprocalRoot,
            "hypot" => Meaning::Norm,
            "log_b" => Meaning::Exponent(Grid::of(call.format()).radix),
            "round_to_integral" => Meaning::Multiple(Real::from(1), rounding),
            "quantize" => {
                Meaning::Multiple(Real::from(1).scaled(10, last?.decoded()?.1.exponent), rounding)
            }
            "remainder" | "remainder_quotient" => Meaning::Remainder(Rounding::TiesToEven),
            "truncated_remainder" | "truncated_remainder_quotient" => {
                Meaning::Remainder(Rounding::TowardZero)
            }
            "copy_sign" => Meaning::WithSign { negative: last?.is_sign_negative() },
            "scale_b" => Meaning::Scaled(Grid::of(call.format()).radix),
            "npwr" => elementary("pown")?,
            "nroot" => elementary("rootn")?,
            _ if name.starts_with("min") || name.starts_with("max") => Meaning::Extreme {
                wanted: if name.starts_with("min") { Ordering::Less } else { Ordering::Greater },
                by_magnitude: name.contains("magnitude"),
            },
            _ => elementary(name)?,
        })
    }

    /// The function's value, or `None` if it has none there, as at a division by zero.
    pub fn at(&self, operands: &[&Real]) -> Option<Real> {
        let one = Real::from(1);
        let decided = |number: Option<Real>| Some(number.unwrap_or_else(Real::unknown));
        let square = |number: &Real| number * number;
        match (self, operands) {
            (Meaning::Written(number), _) => Some(number.clone()),
            (Meaning::Polynomial(terms), _) => Some(total(terms.iter().map(|term| {
                let first = operands[term.operand];
                let first = if term.negative { -first } else { first.clone() };
                match term.times {
                    Some(other) => &first * operands[other],
                    None => first,
                }
            }))),
            (Meaning::Magnitude, _) => Some(total(operands.iter().map(|x| x.abs()))),
            (Meaning::Norm, _) => root(&total(operands.iter().map(|x| square(x)))),
            (&Meaning::Product { subtracts, scale }, _) => {
                let (left, right) =
                    operands.split_at(operands.len() >> u8::from(subtracts.is_some()));
                let times = |product: Real, (at, &x): (usize, &&Real)| match subtracts {
                    None => &product * x,
                    Some(false) => &product * &(x + right[at]),
                    Some(true) => &product * &(x - right[at]),
                };
                Some(left.iter().enumerate().fold(one, times).scaled(2, -scale))
            }
            (&Meaning::Exponent(radix), [x]) if !x.is_zero() => decided(x.sign().and_then(|_| {
                let exponent = if radix == 2 { x.binary_exponent() } else { x.decimal_exponent() };
                let leading = x.abs().scaled(radix, -exponent).floor()?.to_integer()?;
                (1..radix.into()).contains(&leading).then(|| Real::from(exponent))
            })),
            (Meaning::Exponent(_), _) => None,
            (Meaning::Quotient, [x, y]) => quotient(x, y),
            (Meaning::Reciprocal, [x]) => quotient(&one, x),
            (Meaning::Root, [x]) => root(x),
            (Meaning::ReciprocalRoot, [x]) => quotient(&one, &root(x)?),
            (Meaning::Multiple(unit, rounding), &[x, ..]) => {
                decided(integral(&(x / unit), *rounding).map(|count| &count * unit))
            }
            (Meaning::Remainder(rounding), &[x, y]) => {
                decided(integral(&quotient(x, y)?, *rounding).map(|count| x - &(&count * y)))
            }
            (&Meaning::Extreme { wanted, by_magnitude }, &[x, y]) => {
                let first =
                    if by_magnitude { x.abs().compare(&y.abs()) } else { Some(Ordering::Equal) };
                Some(
                    match first
                        .and_then(|first| if first.is_eq() { x.compare(y) } else { Some(first) })
                    {
                        Some(order) => if order == wanted { x } else { y }.clone(),
                        None => x.hull(y),
                    },
                )
            }
            (&Meaning::WithSign { negative }, [x, y]) => decided(y.sign().map(|sign| {
                if sign.is_lt() || sign.is_eq() && negative { -&x.abs() } else { x.abs() }
            })),
            (&Meaning::Scaled(radix), [x, count]) => {
                decided(count.to_integer().map(|count| x.scaled(radix, count)))
            }
            (&Meaning::Elementary(call), &[x, y]) => {
                match (call.operation().name, y.to_integer()) {
                    // An integer power is a fraction, and may stay exact.
                    ("pow" | "pown", Some(count @ -4096..=4096)) => {
                        (count >= 0 || !x.is_zero()).then(|| x.power(count))
                    }
                    ("compound", Some(count @ 0..=4096))
                        if x.compare(&-&one).is_some_and(Ordering::is_ge) =>
                    {
                        Some((x + &one).power(count))
                    }
                    _ => enclose(call, operands),
                }
            }
            (&Meaning::Elementary(call), _) => enclose(call, operands),
            _ => Some(Real::unknown()),
        }
    }
}
