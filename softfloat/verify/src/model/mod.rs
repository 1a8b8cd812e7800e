//! A plain, slow model of every operation: MPFR gives the exact result, and one routine rounds it.
//!
//! The model follows IEEE 754 and the documentation of the library. It shares the library's types for formats,
//! behaviours and values, and none of its arithmetic.
//!
//! ```
//! use binade_softfloat::catalogue::{Call, Value};
//! use binade_softfloat::Env;
//! use binade_softfloat_verify::model;
//!
//! let call = Call::new("parse", "f16".parse()?)?;
//! let reply = model::apply(&call, &Env::IEEE, &[Value::Text("2049")])?;
//! assert_eq!(reply.spelled(16), "6800 01");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod convert;
pub(crate) mod exact;
mod inspect;
pub(crate) mod layout;
pub(crate) mod machine;
mod order;
mod reduce;
pub(crate) mod text;

use std::cmp::Ordering::{Equal, Greater, Less};

use binade_softfloat::catalogue::Value::{Bits, Count, Natural, Slice, Text, Truth};
use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{Env, Packed, Specials};

use crate::{Item, Reply};
use arithmetic::{DIFFERENCE, PRODUCT, SUM};
use exact::{dyadic, natural, product};
use layout::Layout;
use machine::Machine;
use order::IgnoreNan::{Always, IfQuiet, Never};

/// Why the model gave no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The catalogue has an entry that the model lacks.
    #[error("the model lacks the operation")]
    NoOracle,
    /// The library must refuse the operands too.
    #[error("the operands do not suit the operation")]
    Operands,
}

/// What made a case hard, beyond what its flags show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Difficulty {
    /// The exact result lay halfway between two neighbours.
    pub tie: bool,
    /// A sum other than zero lost at least half of its leading bits.
    pub cancellation: bool,
}

/// Tells whether a call is one for this model. The [`decimal`](crate::decimal),
/// [`double_double`](crate::double_double) and [`vector`](crate::vector) modules have the others.
pub fn covers(call: &Call) -> bool {
    let is_elsewhere = |format| matches!(format, Format::Decimal(_) | Format::DoubleDouble(_));
    !is_elsewhere(call.format()) && !is_elsewhere(call.target()) && !crate::vector::covers(call)
}

/// Returns the right results and flags of a call.
///
/// # Errors
///
/// Fails on operands that the library must refuse, and on an operation that the model lacks.
pub fn apply(call: &Call, env: &Env, operands: &[Value<'_>]) -> Result<Reply, Refusal> {
    examine(call, env, operands).map(|(reply, _)| reply)
}

/// As [`apply`], with what made the case hard.
///
/// # Errors
///
/// Fails as `apply` does.
pub fn examine(
    call: &Call,
    env: &Env,
    operands: &[Value<'_>],
) -> Result<(Reply, Difficulty), Refusal> {
    let fits = |bits: &Encoded| natural(bits).significant_bits() <= call.format().width();
    let suits = match operands {
        [Slice(left), Slice(right), ..] if left.len() != right.len() => false,
        _ => operands.iter().all(|operand| match operand {
            Bits(bits) => fits(bits),
            Slice(slice) => slice.iter().all(fits),
            _ => true,
        }),
    };
    if !suits || !operands.iter().map(Value::kind).eq(call.operation().operands.iter().copied()) {
        return Err(Refusal::Operands);
    }
    if let Some(examined) = crate::elementary::examine(call, env, operands) {
        return Ok(examined);
    }
    if crate::vector::covers(call) {
        return crate::vector::examine(call, env, operands);
    }
    if crate::double_double::covers(call) {
        return crate::double_double::examine(call, env, operands);
    }
    if crate::decimal::covers(call) {
        return crate::decimal::examine(call, env, operands);
    }
    let mut machine = Machine::new(carrier(call.format()), carrier(call.target()), *env);
    let items = match printed(&machine, call.operation().name, operands)? {
        Some(text) => vec![Item::Text(text)],
        None => results(&mut machine, call, operands)?.into_iter().map(Item::Plain).collect(),
    };
    Ok((Reply { items, flags: machine.all_flags() }, machine.difficulty))
}

/// Returns the binary format that stands for a format. That of an integer type is never read.
pub(crate) fn carrier(format: Format) -> Layout {
    match format {
        Format::Binary(format) => Layout::of(format),
        Format::Packed(Packed::Unsigned11) => Layout::new(12, 5, Specials::Ieee),
        Format::Packed(Packed::Unsigned10) => Layout::new(11, 5, Specials::Ieee),
        _ => Layout::new(64, 11, Specials::Ieee),
    }
}

fn printed(
    machine: &Machine,
    name: &str,
    operands: &[Value<'_>],
) -> Result<Option<String>, Refusal> {
    let direction = machine.env.rounding;
    Ok(Some(match (name, operands) {
        ("print", [Bits(a)]) => machine.print(a, |value| machine.shortest(value)),
        ("print_exact", [Bits(a)]) => {
            machine.print(a, |value| text::fixed(value, text::places(value), direction))
        }
        ("print_hex", [Bits(a)]) => machine.print(a, text::hexadecimal),
        ("print_fixed" | "print_scientific", [_, Count(..0 | 1_000_001..)]) => {
            return Err(Refusal::Operands);
        }
        ("print_fixed", [Bits(a), Count(places)]) => {
            machine.print(a, |value| text::fixed(value, *places, direction))
        }
        ("print_scientific", [Bits(a), Count(places)]) => {
            machine.print(a, |value| text::scientific(value, *places, direction))
        }
        _ => return Ok(None),
    }))
}

fn results(
    machine: &mut Machine,
    call: &Call,
    operands: &[Value<'_>],
) -> Result<Vec<Value<'static>>, Refusal> {
    let name = call.operation().name;
    let results = match *operands {
        [Bits(a)] => of_one(machine, call, &a),
        [Bits(a), Bits(b)] => of_two(machine, name, [&a, &b]),
        [Slice(_), ..] => of_slices(machine, name, operands),
        [Bits(a), Bits(b), Bits(c)] if name == "mul_add" => one(machine.mul_add([&a, &b, &c])),
        [Bits(a), Count(scale)] if name == "scale_b" => one(machine.scale_b(&a, scale)),
        [Truth(negative), Count(exponent), Natural(digits), Truth(sticky)] if name == "round" => {
            one(machine.round_exact(negative, dyadic(&natural(&digits), exponent), sticky))
        }
        [Text(text)] if name == "parse" => one(machine.parse(text).ok_or(Refusal::Operands)?),
        _ => None,
    };
    results.ok_or(Refusal::NoOracle)
}

type Results = Option<Vec<Value<'static>>>;

fn one(bits: Encoded) -> Results {
    Some(vec![Bits(bits)])
}

fn of_one(machine: &mut Machine, call: &Call, a: &Encoded) -> Results {
    one(match (call.operation().name, call.format(), call.target()) {
        ("sqrt", ..) => machine.compute([a], |machine, [a]| machine.exactly(a.sqrt_ref())),
        ("round_to_integral", ..) => machine.round_to_integral(a),
        ("convert", ..) => machine.convert(a),
        ("to_int", _, Format::Integer(format)) => machine.encode_integer(a, format),
        ("from_int", Format::Integer(format), _) => machine.decode_integer(a, format),
        ("encode_scale", ..) => machine.encode_scale(a),
        ("decode_scale", ..) => machine.decode_scale(a),
        ("encode_channel", ..) => machine.encode_channel(a),
        ("decode_channel", ..) => machine.decode_channel(a),
        ("log_b", ..) => machine.log_b(a),
        ("next_up", ..) => machine.next(a, false),
        ("next_down", ..) => machine.next(a, true),
        ("neg", ..) => machine.with_sign(a, !machine.is_negative(a)),
        ("abs", ..) => machine.with_sign(a, false),
        ("payload", ..) => machine.payload(a),
        ("from_payload", ..) => machine.nan_with_payload(a, true),
        ("from_payload_signaling", ..) => machine.nan_with_payload(a, false),
        ("classify", ..) => return Some(vec![Value::Class(machine.source.decode(a).class)]),
        ("is_canonical", ..) => return Some(vec![Truth(machine.is_canonical(a))]),
        ("is_sign_negative", ..) => return Some(vec![Truth(machine.is_negative(a))]),
        ("decode", ..) => return Some(machine.decode(a)),
        _ => return None,
    })
}

fn of_two(machine: &mut Machine, name: &str, pair: [&Encoded; 2]) -> Results {
    let with_quotient =
        |(rest, quotient): (Encoded, u64)| Some(vec![Bits(rest), Natural(quotient.into())]);
    one(match name {
        "add" => machine.combine(pair, SUM),
        "sub" => machine.combine(pair, DIFFERENCE),
        "mul" => machine.combine(pair, PRODUCT),
        "div" => machine.div(pair),
        "remainder" => machine.remainder(pair, true).0,
        "truncated_remainder" => machine.remainder(pair, false).0,
        "remainder_quotient" => return with_quotient(machine.remainder(pair, true)),
        "truncated_remainder_quotient" => return with_quotient(machine.remainder(pair, false)),
        "minimum" => machine.choose(pair, Less, false, Never),
        "maximum" => machine.choose(pair, Greater, false, Never),
        "minimum_number" => machine.choose(pair, Less, false, Always),
        "maximum_number" => machine.choose(pair, Greater, false, Always),
        "minimum_magnitude" => machine.choose(pair, Less, true, Never),
        "maximum_magnitude" => machine.choose(pair, Greater, true, Never),
        "minimum_magnitude_number" => machine.choose(pair, Less, true, Always),
        "maximum_magnitude_number" => machine.choose(pair, Greater, true, Always),
        "min_num" => machine.choose(pair, Less, false, IfQuiet),
        "max_num" => machine.choose(pair, Greater, false, IfQuiet),
        "min_num_magnitude" => machine.choose(pair, Less, true, IfQuiet),
        "max_num_magnitude" => machine.choose(pair, Greater, true, IfQuiet),
        "copy_sign" => machine.with_sign(pair[0], machine.is_negative(pair[1])),
        "augmented_add" => return Some(machine.augmented(pair, SUM).map(Bits).into()),
        "augmented_sub" => return Some(machine.augmented(pair, DIFFERENCE).map(Bits).into()),
        "augmented_mul" => return Some(machine.augmented(pair, PRODUCT).map(Bits).into()),
        _ => return comparison(machine, name, pair).map(|value| vec![value]),
    })
}

fn comparison(machine: &mut Machine, name: &str, pair: [&Encoded; 2]) -> Option<Value<'static>> {
    let (predicate, signaling) = match name {
        "total_cmp" => return Some(Value::Ordering(Some(machine.total_cmp(pair, false)))),
        "total_cmp_magnitude" => return Some(Value::Ordering(Some(machine.total_cmp(pair, true)))),
        _ => match name.rsplit_once('_')? {
            (predicate, "quiet") => (predicate, false),
            (predicate, "signaling") => (predicate, true),
            _ => return None,
        },
    };
    let ordering = machine.compare(pair, signaling);
    Some(match predicate {
        "compare" => Value::Ordering(ordering),
        "equal" => Truth(ordering == Some(Equal)),
        "less" => Truth(ordering == Some(Less)),
        "less_equal" => Truth(matches!(ordering, Some(Less | Equal))),
        _ => return None,
    })
}

fn of_slices(machine: &mut Machine, name: &str, operands: &[Value<'_>]) -> Results {
    let (value, scale) = match (name, operands) {
        ("sum", &[Slice(a)]) => return one(machine.sum([a], |[a]| a)),
        ("dot", &[Slice(a), Slice(b)]) => return one(machine.sum([a, b], |[a, b]| product(&a, &b))),
        ("sum_square", &[Slice(a)]) => return one(machine.norm(a, |[a]| product(&a, &a))),
        ("sum_abs", &[Slice(a)]) => return one(machine.norm(a, |[a]| a.abs())),
        ("scaled_product", &[Slice(a)]) => machine.scaled_product([a], Vec::from),
        ("scaled_product_sum", &[Slice(a), Slice(b)]) => machine.scaled_product([a, b], Vec::from),
        ("scaled_product_difference", &[Slice(a), Slice(b)]) => {
            machine.scaled_product([a, b], |[a, b]| DIFFERENCE(a, b))
        }
        _ => return None,
    };
    Some(vec![Bits(value), Count(scale)])
}
