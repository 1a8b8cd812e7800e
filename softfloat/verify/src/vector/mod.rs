//! The kernels of §19, one step at a time on the [model](crate::model), and operands for them.

mod generate;

use binade_softfloat::catalogue::{Call, Encoded, Value};
use binade_softfloat::{Env, Flags};

use crate::model::{self, Difficulty, Refusal};
use crate::{Item, Reply};
pub(crate) use generate::operands;

/// The examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../../book/src/vectors.md")]
struct Manual;

/// Tells whether a call is a kernel.
pub fn covers(call: &Call) -> bool {
    call.operation().clause.starts_with("19:")
}

/// Takes the steps of a kernel, and gathers what they report (19:2).
struct Steps<'a> {
    kernel: &'a Call,
    env: &'a Env,
    flags: Flags,
    difficulty: Difficulty,
}

impl Steps<'_> {
    fn take<const N: usize>(&mut self, name: &str, operands: [Encoded; N]) -> Encoded {
        let call = Call::new(name, self.kernel.format()).expect("a step is in the catalogue");
        let (reply, difficulty) = model::examine(&call, self.env, &operands.map(Value::Bits))
            .expect("the model has each step");
        self.flags |= reply.flags;
        self.difficulty.tie |= difficulty.tie;
        self.difficulty.cancellation |= difficulty.cancellation;
        let Value::Bits(result) = reply.items[0].value() else { unreachable!("a step has bits") };
        result
    }
}

/// As [`model::examine`], for a kernel.
pub(crate) fn examine(
    call: &Call,
    env: &Env,
    operands: &[Value<'_>],
) -> Result<(Reply, Difficulty), Refusal> {
    let (xs, ys, count) = match *operands {
        [Value::Slice(xs), Value::Count(count)] => (xs, xs, count),
        [Value::Slice(xs), Value::Slice(ys), Value::Count(count)] => (xs, ys, count),
        _ => return Err(Refusal::NoOracle),
    };
    if !(0..=10).any(|power| count == 1 << power) {
        return Err(Refusal::Operands);
    }
    let name = call.operation().name.trim_prefix("lane_");
    let (kind, is_fused) = (name.trim_suffix("_fused"), name.ends_with("_fused"));
    let (join, start) = match kind {
        "sum" | "dot" | "distance_square" | "norm" => ("add", 0.0),
        "minimum" | "minimum_number" => (kind, f32::INFINITY),
        "maximum" | "maximum_number" => (kind, f32::NEG_INFINITY),
        _ => return Err(Refusal::NoOracle),
    };

    let mut steps = Steps { kernel: call, env, flags: Flags::NONE, difficulty: Default::default() };
    let mut lanes = vec![Encoded::from(u64::from(start.to_bits())); count as usize];
    for (index, (&x, &y)) in xs.iter().zip(ys).enumerate() {
        let factors = match kind {
            "dot" | "norm" => Some([x, y]),
            "distance_square" => Some([steps.take("sub", [x, y]); 2]),
            _ => None,
        };
        let lane = &mut lanes[index % count as usize];
        *lane = match factors {
            Some([a, b]) if is_fused => steps.take("mul_add", [a, b, *lane]),
            _ => {
                let term = factors.map_or(x, |factors| steps.take("mul", factors));
                steps.take(join, [*lane, term])
            }
        };
    }
    while lanes.len() > 1 {
        let half = lanes.len() / 2;
        lanes = (0..half).map(|low| steps.take(join, [lanes[low], lanes[low + half]])).collect();
    }
    let result = if kind == "norm" { steps.take("sqrt", [lanes[0]]) } else { lanes[0] };
    Ok((Reply::single(Item::bits(result), steps.flags), steps.difficulty))
}
