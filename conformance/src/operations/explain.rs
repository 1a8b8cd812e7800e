//! Known mistakes, one of which may account for every wrong reply of a group.

use binade_softfloat::catalogue::{Call, Encoded, Format, Outcome, Value};
use binade_softfloat::{D64Bid, D128Bid, Env, F16, F32, F64, F80, F128, Flags, Rounding};

use super::clauses::is_kernel;
use super::findings::Sample;
use super::open::{has_nan_operand, values_allowed};
use super::protocol::{Answer, Head, Operand, Request};
use super::values::{encoded, first_encoding, natural, ones};

/// A way of computing wrongly.
#[derive(Clone, Copy)]
enum Mistake {
    Behavior(&'static str, fn(Env) -> Env),
    Direction(&'static str, Rounding),
    /// Computes in another format, and converts the result.
    Via(Format),
    Unfused,
    /// Converts without looking at the last 32 bits.
    LowWordDropped,
    /// Runs a kernel with one lane.
    InSequence,
    /// Runs the fused kernel in place of the other, or the reverse.
    OtherFusing(&'static str),
}

/// The narrower explanations come first: whatever sends ties toward zero looks like truncation too.
const MISTAKES: [Mistake; 25] = [
    Mistake::Behavior("flushes subnormal results to zero", |env| env.with_flush_to_zero(true)),
    Mistake::Behavior("reads subnormal operands as zero", |env| env.with_denormals_are_zero(true)),
    Mistake::Behavior("flushes subnormal operands and results to zero", |env| {
        env.with_flush_to_zero(true).with_denormals_are_zero(true)
    }),
    Mistake::Behavior("saturates where it should not", |env| env.with_saturate(true)),
    Mistake::Behavior("does not saturate", |env| env.with_saturate(false)),
    Mistake::Direction("rounds to nearest, whatever the direction", Rounding::TiesToEven),
    Mistake::LowWordDropped,
    Mistake::Via(Format::Binary(F32::FORMAT)),
    Mistake::Via(Format::Binary(F64::FORMAT)),
    Mistake::Via(Format::Binary(F80::FORMAT)),
    Mistake::Via(Format::Binary(F128::FORMAT)),
    Mistake::Via(Format::Binary(F16::FORMAT)),
    Mistake::Via(Format::Decimal(D64Bid::FORMAT)),
    Mistake::Via(Format::Decimal(D128Bid::FORMAT)),
    Mistake::Unfused,
    Mistake::InSequence,
    Mistake::OtherFusing("_fused"),
    Mistake::OtherFusing(""),
    Mistake::Direction("rounds ties away from zero", Rounding::TiesToAway),
    Mistake::Direction("rounds ties toward zero", Rounding::TiesTowardZero),
    Mistake::Direction("truncates", Rounding::TowardZero),
    Mistake::Direction("rounds up", Rounding::TowardPositive),
    Mistake::Direction("rounds down", Rounding::TowardNegative),
    Mistake::Direction("rounds away from zero", Rounding::AwayFromZero),
    Mistake::Direction("rounds to odd", Rounding::ToOdd),
];

/// Runs `request` in `wider`, and converts the result to its own format.
fn compute_via(request: &Request, wider: Format) -> Option<Outcome> {
    let Head { call, env, .. } = request.head;
    let moved = request.moved_to(wider)?;
    let outcome = moved.apply(env).ok()?;
    match outcome.values() {
        [Value::Bits(_)] => Call::conversion(moved.head.call.target(), call.target())
            .map_or(Some(outcome), |back| back.apply(env, outcome.values()).ok()),
        [Value::Printed(_)] => Some(outcome),
        _ => None,
    }
}

impl Mistake {
    fn outcome(self, request: &Request) -> Option<Outcome> {
        let Head { call, env, .. } = request.head;
        let encodings: Vec<Encoded> = request.encodings().collect();
        let step = |name, left, right| {
            Call::new(name, call.format())
                .ok()?
                .apply(env, &[Value::Bits(left), Value::Bits(right)])
                .ok()
        };
        match (self, call.operation().name, &encodings[..]) {
            (Mistake::Behavior(_, change), ..) => request.apply(change(env)).ok(),
            (Mistake::Direction(_, direction), ..) => {
                request.apply(env.with_rounding(direction)).ok()
            }
            (Mistake::Via(Format::Decimal(_)), ..)
                if !matches!(call.target(), Format::Decimal(_)) =>
            {
                None
            }
            // A detour quiets a signaling NaN, which may change the result but is no rounding.
            (Mistake::Via(_), ..) if has_nan_operand(request) => request.apply(env).ok(),
            (Mistake::Via(wider), ..) => compute_via(request, wider),
            (Mistake::InSequence, ..) if is_kernel(&call) => {
                let mut request = request.clone();
                *request.operands.last_mut()? = Operand::Single(Value::Count(1));
                request.apply(env).ok()
            }
            (Mistake::OtherFusing(suffix), name, _) if is_kernel(&call) => {
                let name = format!("{}{suffix}", name.trim_end_matches("_fused"));
                let head = Head { call: Call::new(&name, call.format()).ok()?, ..request.head };
                Request { head, ..request.clone() }.apply(env).ok()
            }
            (Mistake::Unfused, "mul_add", &[left, right, addend]) => {
                step("add", first_encoding(&step("mul", left, right)?)?, addend)
            }
            (Mistake::LowWordDropped, "convert", &[bits]) if call.format().width() >= 64 => {
                call.apply(env, &[Value::Bits(encoded(natural(bits) & !ones(32)))]).ok()
            }
            _ => None,
        }
    }

    fn gives(self, request: &Request, answer: &Answer) -> Option<()> {
        let mut reply = String::new();
        request.head.write_reply(&self.outcome(request)?, &mut reply);
        values_allowed(request, &Answer::read(&request.head.call, &reply).ok()?, answer).map(drop)
    }

    fn description(self) -> String {
        match self {
            Mistake::Behavior(description, _) | Mistake::Direction(description, _) => {
                description.to_owned()
            }
            Mistake::Via(wider) => format!("rounds twice, by way of {wider}"),
            Mistake::Unfused => "rounds twice: the product, and then the sum".to_owned(),
            Mistake::InSequence => "adds in sequence, whatever the lane count".to_owned(),
            Mistake::OtherFusing("") => "rounds each product before it adds".to_owned(),
            Mistake::OtherFusing(_) => "fuses each product with its sum".to_owned(),
            Mistake::LowWordDropped => "drops the low 32 bits before it rounds".to_owned(),
        }
    }
}

/// The request of a sample, the answer that is due, and the one that was given.
fn read(sample: &Sample) -> Option<(Request<'_>, Answer<'_>, Answer<'_>)> {
    let request = Request::read(&sample.request).ok()?;
    let [due, given] = [&sample.expected, &sample.actual]
        .map(|reply| Answer::read(&request.head.call, reply).ok());
    Some((request, due?, given?))
}

/// What the implementation does, if one thing accounts for all of `wrong`, and would not have spoiled
/// any of `right` that has the same behaviour.
pub fn explain(wrong: &[Sample], right: &[Sample]) -> Option<String> {
    let cases: Vec<_> = wrong.iter().map(read).collect::<Option<_>>()?;
    let (mut values, flags_only): (Vec<_>, Vec<_>) = cases
        .into_iter()
        .partition(|(request, due, given)| values_allowed(request, due, given).is_none());
    if !values.is_empty() {
        let behaviors: Vec<Env> = values.iter().map(|(request, ..)| request.head.env).collect();
        let is_telling = |(request, due, given): &(Request, Answer, Answer)| {
            behaviors.contains(&request.head.env) && due.values == given.values
        };
        values.extend(right.iter().filter_map(read).filter(is_telling));
        let explains = |mistake: &Mistake| {
            values.iter().all(|(request, _, given)| mistake.gives(request, given).is_some())
        };
        return MISTAKES.into_iter().find(explains).map(Mistake::description);
    }
    let (mut missing, mut extra) = (Flags::IEEE, Flags::IEEE);
    for (_, right, wrong) in flags_only {
        missing &= right.flags? - wrong.flags?;
        extra &= wrong.flags? - right.flags?;
    }
    match (missing.names().last(), extra.names().last()) {
        (Some(flag), _) => {
            Some(format!("gives the right result, but does not raise {}", flag.to_lowercase()))
        }
        (_, flag) => Some(format!("gives the right result, but raises {}", flag?.to_lowercase())),
    }
}
