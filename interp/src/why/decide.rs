//! Decisions: operations that make something other than a float, and what exact arithmetic would decide.

use std::cmp::Ordering;

use binade_softfloat::catalogue::{Call, Format, ORDERINGS};
use binade_softfloat::{Flags, IntegerFormat};

use super::Recorder;
use super::meaning::integral;
use super::shadow::Traced;
use super::site::Decision;
use crate::eval::satisfies;
use crate::real::Real;
use crate::typed::BinaryOp;
use crate::{Datum, Event, Float, Operation};

const OUT_OF_RANGE: &str = "out of range";

/// The least and the greatest value of an integer type.
pub fn range(format: IntegerFormat) -> [Real; 2] {
    let size = Real::dyadic(1, i64::from(format.width()) - i64::from(format.is_signed()));
    [if format.is_signed() { -&size } else { Real::from(0) }, &size - &Real::from(1)]
}

/// The operator that a comparison stands for, if it gives a truth value.
fn operator(event: &Event, name: &str) -> Option<BinaryOp> {
    match (&event.operation, name.trim_suffix("_quiet").trim_suffix("_signaling")) {
        (&Operation::Binary(op), _) => Some(op),
        (_, "equal") => Some(BinaryOp::Equal),
        (_, "less") => Some(BinaryOp::Less),
        (_, "less_equal") => Some(BinaryOp::LessEqual),
        _ => None,
    }
}

fn computed_order([left, right]: &[Traced; 2]) -> Option<Ordering> {
    left.number?.compare(right.number?)
}

fn true_order([left, right]: &[Traced; 2]) -> Option<Ordering> {
    left.shadow.truth.compare(&right.shadow.truth)
}

/// Lists the floats that stand at the same places in two values. Tells whether all else is equal.
fn pair_up<'d>(left: &'d Datum, right: &'d Datum, pairs: &mut Vec<[&'d Float; 2]>) -> bool {
    crate::limits::with_stack(|| match (left, right) {
        (Datum::Float(left), Datum::Float(right)) if left.format.is_float() => {
            pairs.push([left, right]);
            true
        }
        (Datum::Float(left), Datum::Float(right)) => left.bits == right.bits,
        (Datum::Array { elements: left, .. }, Datum::Array { elements: right, .. }) => {
            left.iter().zip(right).all(|(left, right)| pair_up(left, right, pairs))
        }
        (Datum::Record { name, fields: left }, Datum::Record { name: other, fields: right }) => {
            name == other
                && left.iter().zip(right).all(|(left, right)| pair_up(&left.1, &right.1, pairs))
        }
        _ => left == right,
    })
}

/// What the operation gave, as a program would write it.
fn outcome(event: &Event) -> String {
    event.results.first().map_or("a trap".to_owned(), Datum::to_string)
}

/// What a comparison gives for the true operands, if that is certain.
fn compared(event: &Event, name: &str, pair: &[Traced; 2]) -> Option<String> {
    let order = true_order(pair)?;
    Some(match (operator(event, name), &event.results[0]) {
        (Some(op), Datum::Bool(_)) => satisfies(op, Some(order)).to_string(),
        // The total order also tells apart values that are equal, as the two zeros are.
        _ if computed_order(pair) == Some(order) => outcome(event),
        (_, Datum::Integer(_)) => (order as i8).to_string(),
        _ => ORDERINGS[(order as i8 + 1) as usize].0.to_owned(),
    })
}

/// What a conversion to an integer type gives for the true operand, if that is certain.
fn converted(event: &Event, format: IntegerFormat, operand: &Traced) -> Option<String> {
    let (integer, [least, greatest]) =
        (integral(&operand.shadow.truth, event.env.rounding)?, range(format));
    let fits = integer.compare(&least)?.is_ge() && integer.compare(&greatest)?.is_le();
    Some(if fits { integer.digits(40) } else { OUT_OF_RANGE.to_owned() })
}

/// What the true operand is to so many places, after the point or after the first digit.
fn printed(event: &Event, is_fixed: bool, [operand, places]: &[Traced; 2]) -> Option<String> {
    let places = places.value()?.to_integer()?;
    let rounded = |number: &Real| {
        let is_scaled = !is_fixed && number.sign()?.is_ne();
        let scale = places - if is_scaled { number.decimal_exponent() } else { 0 };
        Some(integral(&number.scaled(10, scale), event.env.rounding)?.scaled(10, -scale))
    };
    let truth = rounded(&operand.shadow.truth)?;
    let is_same = operand.value().and_then(rounded).and_then(|shown| shown.compare(&truth));
    Some(if is_same == Some(Ordering::Equal) { outcome(event) } else { truth.digits(40) })
}

impl Recorder {
    /// Records an operation that gave no float, if rounding has a say in it.
    pub(super) fn decide(&mut self, event: &Event, call: Call, mut operands: Vec<Traced>) {
        let name = call.operation().name;
        let is_comparison =
            operator(event, name).is_some() || name.starts_with("compare") || name == "total_cmp";
        let true_outcome = match (name, call.target(), operands.as_array()) {
            ("to_int", Format::Integer(format), _) => converted(event, format, &operands[0]),
            ("print_fixed" | "print_scientific", _, Some(pair)) => {
                let truth = printed(event, name == "print_fixed", pair);
                operands.truncate(1);
                truth
            }
            (_, _, Some(pair)) if is_comparison => compared(event, name, pair),
            _ => return,
        };
        self.add_decision(event, call, operands, true_outcome);
    }

    /// Records a comparison of aggregates (3.12:29), as that of the two floats on which it turns.
    pub(super) fn compare_whole(&mut self, event: &Event, op: BinaryOp) {
        let mut floats = Vec::new();
        if !pair_up(&event.operands[0], &event.operands[1], &mut floats) {
            return;
        }
        let pairs: Vec<_> =
            floats.iter().map(|pair| pair.map(|float| self.traced(float))).collect();
        let orders: Vec<_> = pairs.iter().map(true_order).collect();
        let differs = orders.iter().flatten().any(|order| order.is_ne());
        let is_equal = (differs || !orders.contains(&None)).then_some(!differs);
        let agreement = |(_, pair): &(_, [Traced; 2])| {
            [computed_order(pair), true_order(pair)].map(|order| order == Some(Ordering::Equal))
        };
        if let Some(([float, _], pair)) = floats.into_iter().zip(pairs).min_by_key(agreement) {
            let call = Call::new("compare_quiet", float.format).expect("every float format has it");
            let true_outcome =
                is_equal.map(|is_equal| (is_equal == (op == BinaryOp::Equal)).to_string());
            self.add_decision(event, call, pair.into(), true_outcome);
        }
    }

    fn add_decision(
        &mut self,
        event: &Event,
        call: Call,
        operands: Vec<Traced>,
        true_outcome: Option<String>,
    ) {
        let exceeds = match call.target() {
            Format::Integer(format) if event.flags.contains(Flags::INVALID) => Some(format),
            _ => None,
        };
        let (site, outcome) = (self.site(event, call, &operands), outcome(event));
        let computed = if exceeds.is_some() { OUT_OF_RANGE } else { &outcome };
        let is_changed = true_outcome.as_ref().is_some_and(|truth| truth != computed);
        let decision = Decision {
            order: self.order,
            site,
            operands,
            outcome,
            true_outcome,
            is_changed,
            exceeds,
        };
        self.sites[site].add_decision(&decision);
        self.last_decision = Some(decision);
    }
}
