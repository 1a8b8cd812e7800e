//! The oracles of §18: a model on MPFR for both radices, and hard operands for it.

mod binary;
mod decimal;
mod generate;
mod mpfr;

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::{Env, F32, F64, Rounding};
use rug::Float;

pub(crate) use generate::operands;

use crate::model::Difficulty;
use crate::{Gate, Item, Reply, Request};

/// Lists the elementary functions of a format.
pub fn calls(format: Format) -> impl Iterator<Item = Call> {
    Call::all(format).filter(is_elementary)
}

fn is_elementary(call: &Call) -> bool {
    call.operation().clause.starts_with("18.")
}

/// Returns the encodings among the operands, and the integer or else 0.
pub fn sorted(operands: &[Value<'_>]) -> (Vec<Encoded>, i64) {
    match *operands {
        [Value::Bits(x)] => (vec![x], 0),
        [Value::Bits(x), Value::Bits(y)] => (vec![x, y], 0),
        [Value::Bits(x), Value::Count(count)] => (vec![x], count),
        _ => panic!("no elementary function takes {operands:?}"),
    }
}

/// The exact result of a call, once it has been worked out. Only `daz` can change it.
#[derive(Default)]
struct Known {
    binary: Option<Float>,
    decimal: Option<decimal::Truth>,
}

fn answer(
    call: &Call,
    env: &Env,
    operands: &[Value<'_>],
    known: &mut Known,
) -> (Reply, Difficulty) {
    let (name, (encodings, count)) = (call.operation().name, sorted(operands));
    let (bits, flags, difficulty) = match call.format() {
        Format::Binary(format) => {
            binary::answer(name, format, env, &encodings, count, &mut known.binary)
        }
        Format::Decimal(format) => {
            decimal::answer(name, format, env, &encodings, count, &mut known.decimal)
        }
        format => panic!("{format} has no elementary functions"),
    };
    (Reply::single(Item::bits(bits), flags), difficulty)
}

/// As [`model::examine`](crate::model::examine), if the call is of §18.
pub(crate) fn examine(
    call: &Call,
    env: &Env,
    operands: &[Value<'_>],
) -> Option<(Reply, Difficulty)> {
    is_elementary(call).then(|| answer(call, env, operands, &mut Known::default()))
}

/// Calls a plain method, if it is one of those that have code of their own.
fn plain_result(request: &Request) -> Option<Item> {
    let [x, y] = [request.operands.first()?, request.operands.last()?].map(Item::low_bits);
    macro_rules! in_type {
        ($type:ident) => {{
            let [x, y] = [x, y].map(|bits| $type::from_bits(bits as _));
            let result = match request.name() {
                "exp" => x.exp(),
                "log" => x.log(),
                "sin" => x.sin(),
                "cos" => x.cos(),
                "pow" => x.pow(y),
                _ => return None,
            };
            Some(Item::bits(u64::from(result.to_bits())))
        }};
    }
    match request.call.format() {
        Format::Binary(F32::FORMAT) => in_type!(F32),
        Format::Binary(F64::FORMAT) => in_type!(F64),
        _ => None,
    }
}

/// Holds the library to the model in all eight directions, and without flags too, with one
/// evaluation by MPFR.
pub fn check_directions(gate: &mut Gate, call: Call, operands: Vec<Item>) {
    let (mut request, mut known) = (Request { call, env: Env::IEEE, operands }, Known::default());
    for rounding in Rounding::ALL {
        request.env.rounding = rounding;
        let (right, _) = answer(&call, &request.env, &request.values(), &mut known);
        gate.compare("library", &request, request.ask_library(request.env).as_ref(), Some(&right));
        if rounding == Rounding::TiesToEven
            && let Some(result) = plain_result(&request)
        {
            let plain = Reply::single(result, right.flags);
            gate.compare("plain method", &request, Some(&plain), Some(&right));
        }
    }
}

/// Returns the value of a function of finite operands, with a relative error below 2^-`bits`.
pub fn approximation(call: &Call, operands: &[Value<'_>], bits: u32) -> Float {
    let (name, (encodings, count)) = (call.operation().name, sorted(operands));
    match call.format() {
        Format::Binary(format) => binary::approximation(name, format, &encodings, count, bits),
        Format::Decimal(format) => decimal::approximation(name, format, &encodings, count, bits),
        format => panic!("{format} has no elementary functions"),
    }
}
