//! Which clause a wrong answer breaks.
//!
//! A fault that shows only under a shared rule (an overflow, a NaN, a flag) is that rule's. One that
//! shows on ordinary numbers is the operation's own, and then accounts for the others of its cell.

use binade_softfloat::catalogue::{Call, Encoded, Family, Format, Value};
use binade_softfloat::{Class, Flags, Rounding, Specials, Tininess};

use super::clauses::{has_steps, involves, is_among, is_elementary, own_clause};
use super::open::values_allowed;
use super::protocol::{Answer, Request};
use super::values::{Parts, are_equal, class, is_canonical};

/// Stands for a clause where an adapter breaks the line protocol, and so says nothing of its library.
pub const PROTOCOL: &str = "protocol";
/// The value of a subnormal operand.
pub const SUBNORMAL_OPERAND: &str = "11:3";
/// Gradual underflow.
const SUBNORMAL_RESULT: &str = "12:9";

/// Every clause but its own that `call` may be blamed for.
pub fn shared_clauses(call: &Call) -> Vec<&'static str> {
    let mut clauses = vec![PROTOCOL];
    let operation = call.operation();
    if has_steps(call) {
        return clauses;
    }
    if involves(call, Family::Decimal) && operation.has_flags {
        clauses.extend([operation.clause, "16:5", "16:6", "16:7", "16:8", "16:9"]);
    }
    if operation.has_flags {
        clauses.extend([
            SUBNORMAL_OPERAND,
            SUBNORMAL_RESULT,
            "12:7",
            "12:8",
            "12:10",
            "12:12",
            "12:13",
            "12:14",
        ]);
        clauses.extend(["12:15", "12:16", "12:17", "12:18", "12:19", "12:21", "12:22", "12:23"]);
        clauses.extend(["13:2", "13:3", "13:4", "13:5"]);
    }
    clauses.extend_from_slice(match operation.name {
        "add" | "sub" => &["14.1:1a"],
        "mul_add" => &["14.1:1a", "14.1:6a", "13:6", "13:7"],
        "round_to_integral" => &["14.5:1a"],
        "to_int" => &["14.6:2a", "13:9"],
        "parse" => &["15:2a"],
        "print" => &["15:3a", "15:8"],
        _ if operation.target.is_some() => &["14.6:1a", "13:8"],
        _ if is_among(call, &["15"]) => &["15:8"],
        _ => &[],
    });
    for format in [call.format(), call.target()] {
        clauses.extend(without_infinity(format));
        if specials(format) == Some(Specials::X87) {
            clauses.extend(["11:9", "11:10", "11:11"]);
        }
    }
    clauses.sort_unstable();
    clauses.dedup();
    clauses.retain(|&clause| clause != own_clause(call));
    clauses
}

/// Whether the request `line` has a subnormal binary operand. If such operands are misread, that accounts for
/// its wrong reply, whatever rule the result falls under.
pub fn has_subnormal_operand(line: &str) -> bool {
    Request::read(line).is_ok_and(|request| {
        let format = request.head.call.format();
        matches!(format, Format::Binary(_))
            && request.encodings().any(|bits| class(format, bits) == Some(Class::Subnormal))
    })
}

fn specials(format: Format) -> Option<Specials> {
    match format {
        Format::Binary(format) => Some(format.specials()),
        _ => None,
    }
}

/// The clause that defines `format`, if it is a binary one with no infinity.
fn without_infinity(format: Format) -> Option<&'static str> {
    match specials(format)? {
        Specials::NoInf => Some("11:6"),
        Specials::Fnuz | Specials::B11Fnuz => Some("11:7"),
        Specials::Finite => Some("11:8"),
        Specials::Ieee | Specials::X87 => None,
    }
}

/// The clause that `wrong` breaks, where `right` is due.
pub fn blame(request: &Request, right: &Answer, wrong: &Answer) -> &'static str {
    let call = &request.head.call;
    let has_rules = call.operation().has_flags && !has_steps(call);
    let facts = has_rules.then(|| Facts::new(request, right, wrong));
    facts.and_then(|facts| facts.shared_rule()).unwrap_or(own_clause(call))
}

struct Facts<'a> {
    request: &'a Request<'a>,
    /// The classes of the operands.
    operands: Vec<Class>,
    /// The classes of the first result that is due, and of the one that was given.
    results: [Option<Class>; 2],
    /// Those two results, if they are encodings.
    encodings: Option<(Encoded, Encoded)>,
    is_canonical: bool,
    /// All that the library raises, and whether its result is ±2^emin.
    due: Flags,
    is_least_normal: bool,
    /// The flags that are wrong, if nothing else is.
    wrong_flags: Option<Flags>,
}

impl<'a> Facts<'a> {
    fn new(request: &'a Request, right: &Answer, wrong: &Answer) -> Facts<'a> {
        let (call, env) = (request.head.call, &request.head.env);
        let [due_bits, given_bits] = [right, wrong].map(|answer| match answer.values[0] {
            Value::Bits(bits) => Some(bits),
            _ => None,
        });
        let flags_under = |env| request.apply(env).map(|outcome| outcome.flags).unwrap_or_default();
        let (due, raised) = (right.flags.unwrap_or_default(), wrong.flags.unwrap_or_default());
        let results = [due_bits, given_bits].map(|bits| class(call.target(), bits?));
        let before = flags_under(env.with_tininess(Tininess::BeforeRounding));
        Facts {
            request,
            operands: request.encodings().filter_map(|bits| class(call.format(), bits)).collect(),
            results,
            encodings: due_bits.zip(given_bits),
            is_canonical: given_bits.is_none_or(|bits| is_canonical(call.target(), bits)),
            due: flags_under(*env),
            is_least_normal: results[0] == Some(Class::Normal) && before.contains(Flags::TINY),
            wrong_flags: values_allowed(request, right, wrong)
                .map(|_| (due - raised) | (raised - due)),
        }
    }

    fn shared_rule(&self) -> Option<&'static str> {
        let format = self.request.head.call.format();
        if self.operands.contains(&Class::Unsupported) {
            Some("11:10")
        } else if self
            .operands
            .iter()
            .any(|class| matches!(class, Class::QuietNan | Class::SignalingNan))
        {
            self.nan_rule()
        } else if let Some(clause) = self.cohort_rule() {
            Some(clause)
        } else if self.request.encodings().any(|bits| !is_canonical(format, bits)) {
            Some(if matches!(format, Format::Decimal(_)) { "16:5" } else { "11:11" })
        } else {
            self.wrong_flags.map_or_else(|| self.value_rule(), |flags| self.flag_rule(flags))
        }
    }

    /// The rule that gives a decimal result its exponent, if that is what went wrong.
    fn cohort_rule(&self) -> Option<&'static str> {
        let (call, (due, given)) = (self.request.head.call, self.encodings?);
        let target @ Format::Decimal(format) = call.target() else { return None };
        let (name, exponent) = (call.operation().name, Parts::of(target, due)?.exponent);
        let ends = [format.emin(), format.emax()]
            .map(|end| i64::from(end) + 1 - i64::from(format.precision()));
        // No other operation can prefer an exponent that is out of range.
        let may_be_clamped = ends.contains(&exponent)
            && matches!(
                name,
                "mul" | "div" | "mul_add" | "scale_b" | "convert" | "round" | "parse"
            );
        match (are_equal(target, due, given), self.due.contains(Flags::INEXACT)) {
            _ if self.wrong_flags.is_some() => None,
            _ if !self.is_canonical => Some("16:5"),
            (false, false) if may_be_clamped && self.results[1] == Some(Class::Infinite) => {
                Some("16:7")
            }
            (false, _) => None,
            (true, true) if !matches!(name, "quantize" | "round_to_integral") => Some("16:6"),
            (true, _) => Some(if may_be_clamped { "16:7" } else { call.operation().clause }),
        }
    }

    fn nan_rule(&self) -> Option<&'static str> {
        let (call, signals) =
            (self.request.head.call, self.operands.contains(&Class::SignalingNan));
        let operation = call.operation();
        match (self.wrong_flags, self.results) {
            _ if operation.name == "to_int" => Some("14.6:2a"),
            (Some(_), _) if signals => Some("13:3"),
            (None, [Some(Class::QuietNan), Some(Class::SignalingNan)]) if signals => Some("13:3"),
            (None, _) if !self.is_canonical && matches!(call.target(), Format::Decimal(_)) => {
                Some("16:5")
            }
            // These say for themselves what a NaN gives.
            _ if is_elementary(&call) && self.results[0] != Some(Class::QuietNan) => None,
            _ if is_among(&call, &["14.3", "14.4", "14.9:3"]) => None,
            (Some(_), _)
                if self.operands.contains(&Class::Infinite)
                    && self.operands.contains(&Class::Zero)
                    && operation.name == "mul_add" =>
            {
                Some("13:7")
            }
            (Some(_), _) => Some("13:2"),
            (None, _) if without_infinity(call.format()).is_some() => {
                without_infinity(call.format())
            }
            (None, _) if operation.target.is_some() => Some("13:8"),
            (None, _) => Some("13:2"),
        }
    }

    fn overflow_rule(&self) -> &'static str {
        use Rounding::{ToOdd, TowardNegative, TowardPositive, TowardZero};
        let is_directed = matches!(
            self.request.head.env.rounding,
            TowardZero | ToOdd | TowardPositive | TowardNegative
        );
        if is_directed { "12:8" } else { "12:7" }
    }

    /// The rule for a conversion of an infinity to a format that has none.
    fn lost_infinity_rule(&self) -> Option<&'static str> {
        let call = self.request.head.call;
        let is_lost = call.operation().target.is_some() && self.operands == [Class::Infinite];
        without_infinity(call.target()).filter(|_| is_lost).map(|_| "14.6:1a")
    }

    fn flag_rule(&self, wrong: Flags) -> Option<&'static str> {
        let head = &self.request.head;
        let tininess =
            if matches!(head.call.target(), Format::Decimal(_)) { "16:9" } else { "12:13" };
        let rules = [
            (
                Flags::INVALID,
                if head.call.operation().name == "to_int" { "14.6:2a" } else { "12:15" },
            ),
            (Flags::DIVIDE_BY_ZERO, "12:16"),
            (
                Flags::OVERFLOW,
                if self.due.contains(Flags::OVERFLOW) { self.overflow_rule() } else { "12:7" },
            ),
            (Flags::UNDERFLOW, if self.is_least_normal { tininess } else { "12:14" }),
            (
                Flags::INEXACT,
                if head.env.flush_to_zero && self.due.contains(Flags::TINY) {
                    "12:21"
                } else {
                    "12:12"
                },
            ),
            (Flags::TINY, "12:17"),
            (Flags::ROUNDED_UP, "12:18"),
        ];
        match head.call.operation().name {
            "to_int" if self.due.contains(Flags::INVALID) => Some("14.6:2a"),
            _ => self
                .lost_infinity_rule()
                .or(rules.iter().find(|(flag, _)| wrong.contains(*flag)).map(|rule| rule.1)),
        }
    }

    fn value_rule(&self) -> Option<&'static str> {
        let (call, env) = (self.request.head.call, &self.request.head.env);
        let (name, target) = (call.operation().name, call.target());
        let (has_subnormal, is_tiny) = (
            self.operands.contains(&Class::Subnormal),
            self.due.contains(Flags::TINY) || self.is_least_normal,
        );
        let is_stand_in =
            self.results[0] == Some(Class::QuietNan) || specials(target) == Some(Specials::Finite);
        let is_beyond = self.due.intersects(Flags::OVERFLOW | Flags::DIVIDE_BY_ZERO);
        Some(match self.results {
            _ if !self.is_canonical => "11:9",
            _ if matches!(target, Format::Packed(_)) => return None,
            _ if env.saturate && (is_beyond || self.operands.contains(&Class::Infinite)) => "12:23",
            _ if is_beyond && is_stand_in => return without_infinity(target),
            _ if self.due.contains(Flags::OVERFLOW) => self.overflow_rule(),
            _ if self.lost_infinity_rule().is_some() => "14.6:1a",
            [Some(Class::Zero), Some(Class::QuietNan)]
                if without_infinity(target) == Some("11:7") =>
            {
                "11:7"
            }
            _ if env.denormals_are_zero && has_subnormal => "12:22",
            _ if env.flush_to_zero && is_tiny => "12:21",
            [Some(Class::Zero), Some(Class::Zero)] => match (name, is_tiny) {
                ("mul_add", true) => "14.1:6a",
                (_, true) => "12:10",
                ("add" | "sub" | "mul_add", _) => "14.1:1a",
                _ => return None,
            },
            _ if is_tiny => SUBNORMAL_RESULT,
            _ if has_subnormal && matches!(call.format(), Format::Binary(_)) => SUBNORMAL_OPERAND,
            _ if env.rounding == Rounding::ToOdd && matches!(target, Format::Decimal(_)) => "16:8",
            _ => return None,
        })
    }
}
