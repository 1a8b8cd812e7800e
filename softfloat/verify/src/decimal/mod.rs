//! The oracles of §16: a model of the decimal formats on exact rationals, and hard requests for it.
//!
//! The model follows the clauses and IEEE 754. It has its own BID and DPD codec, and takes only a
//! format's width and its kind of encoding from the library.

mod arithmetic;
mod convert;
mod generate;
pub mod intel;
mod layout;
mod machine;
mod parts;
mod text;

use std::cmp::Ordering::{Equal, Less};

use binade_softfloat::Env;
use binade_softfloat::catalogue::Value::{Bits, Count, Natural, Text, Truth};
use binade_softfloat::catalogue::{Call, Encoded, Family, Format, Value};

pub(crate) use generate::operands;
pub use layout::{Datum, Layout, Magnitude, power_of_ten};
pub use machine::Machine;
pub use text::numeral;

use crate::model::exact::natural;
use crate::model::{Difficulty, Refusal};
use crate::{Item, Reply};

/// The examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../../book/src/decimal.md")]
struct Manual;

/// Tells whether a call is an operation of §16.
pub fn covers(call: &Call) -> bool {
    let families = [call.format().family(), call.target().family()];
    families.contains(&Family::Decimal)
        && !families.contains(&Family::DoubleDouble)
        && !call.operation().clause.starts_with("18.")
}

/// As [`model::examine`](crate::model::examine), for a call that [`covers`] accepts and operands of
/// the kinds that it takes.
pub(crate) fn examine(
    call: &Call,
    env: &Env,
    operands: &[Value<'_>],
) -> Result<(Reply, Difficulty), Refusal> {
    if let (Some(_), [Bits(bits)]) = (call.operation().target, operands) {
        return convert::convert(call, env, bits).ok_or(Refusal::NoOracle);
    }
    let Format::Decimal(format) = call.format() else { return Err(Refusal::NoOracle) };
    let (machine, name) = (&mut Machine::new(Layout::of(format), *env), call.operation().name);
    let items = match *operands {
        [Bits(a), ref rest @ ..] if name.starts_with("print") => {
            vec![Item::Text(text::print(name, &machine.layout.decode(&a), rest, env.rounding)?)]
        }
        [Text(text)] => vec![Item::bits(machine.parse(text).ok_or(Refusal::Operands)?)],
        _ => {
            let values = results(machine, name, operands).ok_or(Refusal::NoOracle)?;
            values.into_iter().map(Item::Plain).collect()
        }
    };
    Ok((Reply { items, flags: machine.all_flags() }, machine.difficulty))
}

type Results = Option<Vec<Value<'static>>>;

fn results(machine: &mut Machine, name: &str, operands: &[Value<'_>]) -> Results {
    let bits = match (name, operands) {
        (_, [Bits(a)]) => return of_one(machine, name, a),
        (_, [Bits(a), Bits(b)]) => return of_two(machine, name, [a, b]),
        ("mul_add", [Bits(a), Bits(b), Bits(c)]) => machine.mul_add([a, b, c]),
        ("scale_b", [Bits(a), Count(scale)]) => machine.scale_b(a, *scale),
        ("round", &[Truth(negative), Count(exponent), Natural(digits), Truth(sticky)]) => {
            machine.round_exact(negative, natural(&digits), exponent, sticky)
        }
        _ => return None,
    };
    Some(vec![Bits(bits)])
}

fn of_one(machine: &mut Machine, name: &str, a: &Encoded) -> Results {
    let (layout, datum) = (machine.layout, machine.layout.decode(a));
    Some(vec![match name {
        "sqrt" => Bits(machine.sqrt(a)),
        "round_to_integral" => Bits(machine.round_to_integral(a)),
        "log_b" => Bits(machine.log_b(a)),
        "next_up" => Bits(machine.next(a, false)),
        "next_down" => Bits(machine.next(a, true)),
        "quantum" => Bits(machine.quantum(a)),
        "reduce" => Bits(machine.reduce(a)),
        "neg" => Bits(layout.with_sign(a, !datum.negative)),
        "abs" => Bits(layout.with_sign(a, false)),
        "payload" => Bits(layout.encode(&datum.payload_as_number())),
        "from_payload" => Bits(layout.nan_with_payload(&datum, false)),
        "from_payload_signaling" => Bits(layout.nan_with_payload(&datum, true)),
        "classify" => Value::Class(layout.class(&datum)),
        "is_canonical" => Truth(layout.encode(&datum) == *a),
        "is_sign_negative" => Truth(datum.negative),
        "decode" => return Some(layout.fields(&datum)),
        _ => return None,
    }])
}

fn of_two(machine: &mut Machine, name: &str, pair: [&Encoded; 2]) -> Results {
    let layout = machine.layout;
    Some(vec![match name {
        "add" | "sub" => Bits(machine.add(pair, name == "sub")),
        "mul" => Bits(machine.mul(pair)),
        "div" => Bits(machine.div(pair)),
        "quantize" => Bits(machine.quantize(pair)),
        "same_quantum" => Truth(layout.decode(pair[0]).has_quantum_of(&layout.decode(pair[1]))),
        "copy_sign" => Bits(layout.with_sign(pair[0], layout.decode(pair[1]).negative)),
        "total_cmp" | "total_cmp_magnitude" => {
            Value::Ordering(Some(machine.total_cmp(pair, name.ends_with("magnitude"))))
        }
        _ if name.contains("remainder") => {
            let (rest, quotient) = machine.remainder(pair, name.starts_with("remainder"));
            let quotient = name.ends_with("quotient").then_some(Natural(quotient.into()));
            return Some([Bits(rest)].into_iter().chain(quotient).collect());
        }
        _ if name.starts_with("min") || name.starts_with("max") => Bits(machine.choose(pair, name)),
        _ => {
            let (predicate, kind) = name.rsplit_once('_')?;
            match (predicate, machine.compare(pair, kind == "signaling")) {
                ("compare", ordering) => Value::Ordering(ordering),
                ("equal", ordering) => Truth(ordering == Some(Equal)),
                ("less", ordering) => Truth(ordering == Some(Less)),
                ("less_equal", ordering) => Truth(matches!(ordering, Some(Less | Equal))),
                _ => return None,
            }
        }
    }])
}
