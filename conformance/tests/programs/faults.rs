//! The mistakes that real compilers have made, each planted in the reference. An outsider's default
//! run must fail at the right clause, and at no other.

use binade_conformance::programs::generated::check::{parse, text};
use binade_conformance::programs::implementation::{Job, Observation};
use binade_conformance::programs::trial::Leniency;
use binade_conformance::results::Entry;
use binade_interp::typed::BinaryOp::{Add, Div, Equal, Less, Mul, NotEqual, Sub};
use binade_interp::typed::{Builtin, IntTy, NodeKind, Ty, UnaryOp, Value};
use binade_spec::is_within;
use regex_lite::Regex;

use super::planted::Fault::{self, Prints, Reads, Rewrites, Wraps};
use super::planted::{Site, rewritten, with_text};
use super::{StandIn, broken, part, session, trial_in};

fn when(applies: bool, replacement: &str) -> Option<String> {
    applies.then(|| replacement.to_owned())
}

/// The digits, and the exponent.
fn parts(literal: &str) -> (&str, &str) {
    literal.split_once(['e', 'E']).unwrap_or((literal, "0"))
}

fn as_f64(value: Value) -> f64 {
    if value.ty == Ty::F32 {
        f32::from_bits(value.word as u32).into()
    } else {
        f64::from_bits(value.word)
    }
}

fn of_f64(number: f64) -> Value {
    Value { ty: Ty::F64, word: number.to_bits() }
}

/// The literal that denotes `number` rounded to `ty`, or `otherwise` if that is not finite.
fn literal(number: f64, ty: Ty, otherwise: &str) -> Option<String> {
    let is_finite = if ty == Ty::F32 { (number as f32).is_finite() } else { number.is_finite() };
    Some(if !is_finite {
        otherwise.to_owned()
    } else if ty == Ty::F32 {
        format!("{:e}", number as f32)
    } else {
        format!("{number:e}")
    })
}

/// `value` rounded to this many significant digits, in Rue's layout.
fn with_digits(value: Value, digits: usize) -> String {
    text(of_f64(format!("{:.*e}", digits - 1, as_f64(value)).parse().unwrap()))
}

fn digit_count(text: &str) -> usize {
    parts(text).0.replace(['.', '-'], "").trim_matches('0').len()
}

/// Another text as short as `right` that reads back, if there is one.
fn other_shortest(value: Value, right: &str) -> String {
    let last = parts(right).0.rfind(|digit| ('1'..='9').contains(&digit));
    let others = last.into_iter().flat_map(|last| {
        ('1'..='9').map(move |digit| format!("{}{digit}{}", &right[..last], &right[last + 1..]))
    });
    others
        .into_iter()
        .find(|other| parse(value.ty, other) == Some(value))
        .unwrap_or(right.to_owned())
}

fn from_int(site: &Site, ty: IntTy) -> bool {
    site.calls(Builtin::IntToFloat) && site.operand(0).ty() == Ty::int(ty)
}

fn to_int(site: &Site, ty: IntTy) -> bool {
    site.calls(Builtin::FloatToInt) && site.ty() == Ty::int(ty)
}

fn with_constant(site: &Site, index: usize, constant: &str) -> bool {
    site.operand(index).constant().is_some_and(|own| own == constant)
}

/// A literal that rounds to infinity is taken for one.
fn accepts_overflow(job: &Job) -> Observation {
    let observed = with_text(job, job.files[0].text.clone());
    let Observation::Rejected { text, .. } = &observed else { return observed };
    let Some(found) = Regex::new(r"literal, found -?(\S+)").unwrap().captures(text) else {
        return observed;
    };
    with_text(job, job.files[0].text.replace(&found[1], "(1.0 / 0.0)"))
}

/// Every f32 constant is computed in f64, and narrowed where a function uses it.
fn widens_constants(job: &Job) -> Observation {
    let is_named = |site: &Site| {
        site.ty() == Ty::F32
            && site.constant().is_some()
            && site.text().starts_with(|first: char| first.is_ascii_uppercase())
    };
    let narrowed = rewritten(job, &|site| {
        when(
            is_named(site),
            &format!("{{ let narrow: f32 = @float_cast({}); narrow }}", site.text()),
        )
    });
    let widened = narrowed.map(|text| {
        Regex::new(r"(const \w+): f32").unwrap().replace_all(&text, "$1: f64").into_owned()
    });
    // Where a literal would then be rounded twice, or the types no longer fit, the fault does not arise.
    let observed = widened
        .filter(|text| {
            !text.contains("comptime")
                && Regex::new(r"const \w+: f64 = [^;]* [-+*/] [^;]* [-+*/] ")
                    .unwrap()
                    .is_match(text)
        })
        .map(|text| with_text(job, text));
    observed
        .filter(|observed| matches!(observed, Observation::Ran { .. }))
        .unwrap_or_else(|| with_text(job, job.files[0].text.clone()))
}

/// Flushes the value `x`, of the type `$R`.
const FLUSHED: &str = "if x != 0.0 && x < LEAST && -x < LEAST { x * 0.0 } else { x }";

/// The name, the clause that must be blamed, the others that may be, and the fault.
#[rustfmt::skip]
static FAULTS: [(&str, &str, &str, Fault); 51] = [
    ("literal-via-f64", "3.12:9", "3.12:10", Reads(|digits, ty| literal(digits.parse().unwrap(), ty, digits))),
    ("literal-pow10-scaling", "3.12:9", "", Reads(|digits, ty| {
        let (significand, exponent) = parts(digits);
        let places = significand.split_once('.').map_or(0, |(_, fraction)| fraction.trim_end_matches('0').len());
        let whole: f64 = format!("{significand}e{places}").parse().unwrap();
        let scale: f64 = format!("1e{}", exponent.parse::<i64>().map_or(0, |exponent| exponent - places as i64)).parse().unwrap();
        if scale.is_normal() && exponent.len() < 5 { literal(whole * scale, ty, digits) } else { Some(digits.to_owned()) }
    })),
    ("literal-digits-dropped", "3.12:9", "", Reads(|digits, _| {
        let (significand, exponent) = parts(digits);
        let kept = significand.find(|digit| ('1'..='9').contains(&digit)).unwrap_or(0) + 770;
        let cut = significand.char_indices().map(|(index, digit)| if index > kept && digit != '.' { '0' } else { digit });
        Some(format!("{}e{exponent}", cut.collect::<String>()))
    })),
    ("literal-length-limit", "3.12:9", "", Reads(|digits, _| when(digits.len() < 1000, digits))),
    ("literal-exponent-wraps", "3.12:9", "", Reads(|digits, _| {
        let (significand, exponent) = parts(digits);
        Some(format!("{significand}e{}", exponent.parse::<i128>().map_or(0, |exponent| exponent as i64)))
    })),
    ("literal-subnormal-rejected", "3.12:10", "", Reads(|digits, ty| {
        let is_subnormal = if ty == Ty::F32 { digits.parse::<f32>().unwrap().is_subnormal() } else { digits.parse::<f64>().unwrap().is_subnormal() };
        when(!is_subnormal, digits)
    })),
    ("literal-overflow-accepted", "3.12:10", "", Wraps(accepts_overflow)),
    ("int-to-f32-via-f64", "3.12:16", "", Rewrites(|site| when(site.calls(Builtin::IntToFloat) && site.ty() == Ty::F32, "{ let wide: f64 = @int_to_float($0); let x: f32 = @float_cast(wide); x }"))),
    ("u64-to-float-signed", "3.12:16", "", Rewrites(|site| when(from_int(site, IntTy::U64), "{ let n: u64 = $0; let signed: i64 = @bitCast(n); let x: $R = @int_to_float(signed); x }"))),
    ("u64-halved-without-sticky", "3.12:16", "", Rewrites(|site| when(from_int(site, IntTy::U64), "{ let n: u64 = $0; let x: $R = @int_to_float(if n >> 63 == 1 { n & ~1 } else { n }); x }"))),
    ("float-to-int-max-rounded-up", "3.12:18", "", Rewrites(|site| when(site.calls(Builtin::FloatToInt), "{ let x: $T = $0; if x == @int_to_float(@int_max($R)) { @int_max($R) } else { @float_to_int(x) } }"))),
    ("float-to-int-range-before-trunc", "3.12:17", "3.12:18", Rewrites(|site| when(site.calls(Builtin::FloatToInt), "{ let x: $T = $0; let n: $R = @float_to_int(if x < @int_to_float(@int_min($R)) { 1e30 } else { x }); n }"))),
    ("float-to-u64-signed", "3.12:17", "3.12:18", Rewrites(|site| when(to_int(site, IntTy::U64), "{ let n: u64 = @float_to_int($0); if n >> 63 == 1 { 1 << 63 } else { n } }"))),
    ("float-to-int-unguarded", "3.12:18", "", Rewrites(|site| when(site.calls(Builtin::FloatToInt), "{ let x: $T = $0; if x != x { @int_min($R) } else { @float_to_int(x) } }"))),
    ("fold-mul-zero", "3.12:21", "3.12:23a", Rewrites(|site| when(site.is(Mul) && with_constant(site, 1, "0.0"), "{ let x: $T = $0; let zero: $T = 0.0; zero }"))),
    ("fold-add-zero", "3.12:21", "", Rewrites(|site| when(site.is(Add) && with_constant(site, 1, "0.0"), "$0"))),
    ("fold-sub-self", "3.12:21", "", Rewrites(|site| when(site.is(Sub) && site.has_one_variable_twice(), "{ let zero: $T = 0.0; zero }"))),
    ("fold-zero-minus", "3.12:21", "", Rewrites(|site| when(site.is(Sub) && with_constant(site, 0, "0.0"), "-$1"))),
    ("neg-as-subtraction", "3.12:24", "", Rewrites(|site| when(site.is_unary(UnaryOp::Negate) && site.ty().as_float().is_some(), "0.0 - $0"))),
    ("reassociation", "3.12:21a", "", Rewrites(|site| when(site.is(Add) && site.operand(0).is(Add), "$0.0 + ($0.1 + $1)"))),
    ("div-by-reciprocal", "3.12:21", "3.12:23", Rewrites(|site| when(site.is(Div) && site.operand(1).constant().is_some(), "$0 * (1.0 / $1)"))),
    ("fma-contraction", "3.12:21a", "", Rewrites(|site| {
        let op = if site.is(Add) { '+' } else { '-' };
        let fused = format!("{{ let x: f32 = $0.0; let y: f32 = $0.1; let z: f32 = $1; let fused: f32 = @float_cast(@float_cast(x) * @float_cast(y) {op} @float_cast(z)); fused }}");
        when((site.is(Add) || site.is(Sub)) && site.ty() == Ty::F32 && site.operand(0).is(Mul), &fused)
    })),
    // An f32 sum that is rounded to 29 bits first, as an f64 one is to 64 on the x87.
    ("x87-excess-precision", "3.12:21", "3.12:23", Rewrites(|site| when(site.is(Add) && site.ty() == Ty::F32, "{ let x: f32 = $0; let y: f32 = $1; let sum = @float_cast(x) + @float_cast(y); \
        let split = sum * 16777217.0; let twice: f32 = @float_cast(split - (split - sum)); if sum != 0.0 && twice == twice { twice } else { x + y } }"))),
    ("flush-to-zero", "3.12:23a", "", Rewrites(|site| {
        let NodeKind::Binary(op, ..) = *site.kind() else { return None };
        let least = if site.ty() == Ty::F32 { "1.1754944e-38" } else { "2.2250738585072014e-308" };
        when(site.ty().as_float().is_some(), &format!("{{ let x: $R = $0 {op} $1; {} }}", FLUSHED.replace("LEAST", least)))
    })),
    ("float-div-zero-traps", "3.12:22", "", Rewrites(|site| when(site.is(Div), "{ let x: $T = $0; let y: $T = $1; let check = 1 / (if y == 0.0 { 0 } else { 1 }); x / y }"))),
    ("rem-by-formula", "3.12:25a", "", Rewrites(|site| {
        let is_rem = matches!(site.kind(), NodeKind::Call(..)) && site.text().starts_with("std.math.rem");
        when(is_rem, "{ let x: $R = $0; let y: $R = $1; x - @trunc(x / y) * y }")
    })),
    ("not-lt-as-ge", "3.12:27", "", Rewrites(|site| when(site.is_unary(UnaryOp::Not) && site.operand(0).is(Less), "$0.0 >= $0.1"))),
    ("unordered-flag-ignored", "3.12:27", "", Rewrites(|site| when(site.is(Less), "!($0 >= $1)"))),
    ("ne-is-ordered", "3.12:27", "", Rewrites(|site| when(site.is(NotEqual), "{ let x: $T = $0; let y: $T = $1; x < y || x > y }"))),
    ("fold-self-compare", "3.12:27", "", Rewrites(|site| when(site.is(Equal) && site.has_one_variable_twice(), "true"))),
    ("aggregate-memcmp", "3.12:29", "", Rewrites(|site| {
        let NodeKind::Binary(Equal, ..) = site.kind() else { return None };
        let (_, length) = site.program.types().elements(site.operand(0).ty()).filter(|(element, _)| element.as_float().is_some())?;
        let same_bits: String = (0..length?).map(|index| format!(" && @total_cmp(a[{index}], b[{index}]) == 0")).collect();
        Some(format!("{{ let a: $T = $0; let b: $T = $1; true{same_bits} }}"))
    })),
    ("zero-constants-merged", "3.12:1", "", Rewrites(|site| {
        let is_zero = |other: &Site| other.ty() == site.ty() && other.constant().is_some_and(|text| text.trim_start_matches('-') == "0.0");
        let mut nodes = (0..site.body.nodes.len() as u32).map(|index| Site { node: binade_interp::typed::NodeId(index), ..*site });
        let first = is_zero(site).then(|| nodes.find(is_zero))??;
        when(first.constant() != site.constant(), &format!("{{ let zero: $R = {}; zero }}", first.constant()?))
    })),
    ("total-cmp-raw-bits", "3.12:32", "", Rewrites(|site| when(site.calls(Builtin::TotalCmp), "{ let x: $T = $0; let y: $T = $1; \
        if @total_cmp(x, 0.0) < 0 && @total_cmp(y, 0.0) < 0 { @total_cmp(y, x) } else { @total_cmp(x, y) } }"))),
    ("total-cmp-via-partial", "3.12:32", "3.12:48", Rewrites(|site| when(site.calls(Builtin::TotalCmp), "{ let x: $T = $0; let y: $T = $1; if x < y { -1 } else if x > y { 1 } else { 0 } }"))),
    ("round-add-half", "3.12:36", "", Rewrites(|site| when(site.calls(Builtin::Round), "{ let x: $T = $0; if x > 0.0 { @floor(x + 0.5) } else { @round(x) } }"))),
    ("round-ties-even", "3.12:36", "", Rewrites(|site| when(site.calls(Builtin::Round), "{ let x: $T = $0; if x - @floor(x) == 0.5 { 2.0 * @round(x / 2.0) } else { @round(x) } }"))),
    ("rounding-loses-zero-sign", "3.12:36", "3.12:37", Rewrites(|site| when(site.calls(Builtin::Ceil), "@ceil($0) + 0.0"))),
    ("rounding-via-integer", "3.12:36", "3.12:37", Rewrites(|site| when(site.calls(Builtin::Trunc), "{ let x: $T = $0; if x >= 9223372036854775808.0 { -9223372036854775808.0 } else { @trunc(x) } }"))),
    ("sqrt-approximate", "3.12:35", "", Rewrites(|site| when(site.calls(Builtin::Sqrt), "{ let x: $T = $0; let root = @sqrt(x); if x > 0.0 && x - x == 0.0 { (root + x / root) / 2.0 } else { root } }"))),
    ("print-f32-via-f64", "3.12:40", "3.12:41", Prints(|value, _| text(of_f64(as_f64(value))))),
    ("print-fixed-precision", "3.12:40", "", Prints(|value, right| if digit_count(right) > 16 { with_digits(value, 16) } else { right.to_owned() })),
    ("print-power-of-two-gap", "3.12:40", "", Prints(|value, right| {
        let is_power = value.ty == Ty::F64 && value.word << 12 == 0 && digit_count(right) == 17;
        if is_power { with_digits(value, 16) } else { right.to_owned() }
    })),
    ("print-interval-ends-excluded", "3.12:40", "", Prints(|_, right| if right == "1e+23" { "9.999999999999999e+22" } else { right }.to_owned())),
    ("print-not-nearest", "3.12:40a", "", Prints(other_shortest)),
    ("print-notation-threshold", "3.12:41", "", Prints(|value, right| parse(Ty::F64, right).filter(|_| value.ty == Ty::F32).map_or(right.to_owned(), text))),
    ("print-dot-zero-appended", "3.12:41", "3.12:42", Prints(|_, right| if right.contains('.') { right.to_owned() } else { format!("{right}.0") })),
    ("print-zero-sign-lost", "3.12:42", "", Prints(|_, right| if right == "-0.0" { "0.0" } else { right }.to_owned())),
    ("const-wider-precision", "3.12:47", "", Wraps(widens_constants)),
    ("const-nan-host-sign", "3.12:48", "", Rewrites(|site| when(site.constant().is_some_and(|text| text == "NaN"), &format!("-({})", site.text())))),
    ("abi-float-args-on-stack", "3.12:1a", "", Rewrites(|site| {
        let NodeKind::Local(local) = *site.kind() else { return None };
        let floats_before = site.body.locals[..local.0 as usize].iter().filter(|earlier| earlier.ty.as_float().is_some()).count();
        when((local.0 as usize) < site.body.parameter_count && floats_before >= 8 && site.ty().as_float().is_some(), "{ let stale: $R = 77.0; stale }")
    })),
    ("abi-float-aggregate-class", "3.12:1a", "", Rewrites(|site| {
        when(matches!(site.kind(), NodeKind::Field(..)) && site.operand(0).field_types() == [Ty::F64], "{ let stale: f64 = 77.0; stale }")
    })),
];

/// The faults that break only one of the book's rulings, and so are caught only with `--refinements`.
const ONLY_BY_REFINEMENTS: [&str; 1] = ["print-not-nearest"];

/// Each fault meets its own sample of the chapter, and then as many of its clause's cases as it takes.
#[test]
fn each_planted_fault_is_blamed_on_its_own_clause() {
    const PARTS: u32 = 24;
    let only = std::env::var("FAULT").unwrap_or_default();
    let mut wrong = Vec::new();
    let faults = FAULTS.iter().enumerate().filter(|(_, fault)| fault.0.contains(&only));
    for (index, (name, clause, others, fault)) in faults {
        let run = |filter: &str, index, refinements| {
            let planted = StandIn(|job: &Job| fault.observe(job));
            trial_in(
                session(&[filter], part(index, PARTS)),
                &planted,
                Leniency::default(),
                refinements,
            )
        };
        let is_caught = |entries: &[Entry]| broken(entries).iter().any(|id| is_within(id, clause));
        let needs_refinements = ONLY_BY_REFINEMENTS.contains(name);
        assert!(
            !needs_refinements || broken(&run("3.12", index, false)).is_empty(),
            "{name} is allowed by the portable cases"
        );
        let mut entries = run("3.12", index, needs_refinements);
        for index in 0..PARTS as usize {
            if !is_caught(&entries) {
                entries.extend(run(clause, index, needs_refinements));
            }
        }
        let is_fair = |blamed: &str| {
            [clause, others]
                .into_iter()
                .any(|allowed| !allowed.is_empty() && is_within(blamed, allowed))
        };
        let unfair = entries.iter().filter(|entry| {
            !broken(std::slice::from_ref(entry)).is_empty() && !is_fair(&entry.clause)
        });
        wrong.extend(
            unfair.map(|entry| format!("{name} is blamed on {}: {entry:?}", entry.clause)).take(3),
        );
        wrong.extend((!is_caught(&entries)).then(|| format!("{name} is not caught at {clause}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
