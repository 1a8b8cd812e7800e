//! Mistakes that real libraries have made, each planted in one operation of an otherwise right library.

use std::collections::BTreeSet;

use binade_conformance::results::Verdict;
use binade_softfloat::catalogue::{Call, OPERATIONS};

use crate::run;
use crate::stand_in::{Asked, Wrapper, command, reply, result};

pub struct Fault {
    pub name: &'static str,
    /// The operation and the format that are wrapped.
    pub prefix: &'static str,
    pub wrapper: Wrapper,
    /// The clause that is broken. Others may follow, if the fault breaks them too.
    clauses: &'static str,
    /// What the report must call it.
    named: &'static str,
}

pub const fn fault(
    name: &'static str,
    prefix: &'static str,
    clauses: &'static str,
    named: &'static str,
    wrapper: Wrapper,
) -> Fault {
    Fault { name, prefix, wrapper, clauses, named }
}

/// Computes in `wider`, and narrows the result.
pub fn via(asked: &Asked, wider: &str) -> Option<String> {
    let Asked { operation, format, behavior, .. } = asked;
    let widen = |operand: &&str| result(&format!("to_{wider} {format} {behavior} {operand}"));
    let operands = asked.operands.iter().map(widen).collect::<Vec<_>>().join(" ");
    let wide = reply(&format!("{operation} {wider} {behavior} {operands}"));
    let narrow = match operation.starts_with("to_") {
        true => result(&format!("{operation} {wider} {behavior} {operands}")),
        false => result(&format!("to_{format} {wider} {behavior} {}", wide.split(' ').next()?)),
    };
    Some(narrow + " -")
}

/// The result under another behaviour, with no flags.
pub fn as_if(asked: &Asked, behavior: &str) -> Option<String> {
    Some(format!("{} -", asked.under(behavior).split(' ').next()?))
}

fn also(asked: &Asked, option: &str) -> Option<String> {
    as_if(asked, &format!("{},{option}", asked.behavior))
}

fn is_nan_f32(bits: u128) -> bool {
    bits & 0x7FFF_FFFF > 0x7F80_0000
}

pub fn all() -> impl Iterator<Item = &'static Fault> {
    FAULTS.iter().chain(crate::families::FAULTS)
}

const FAULTS: &[Fault] = &[
    fault("f64-to-f16-via-f32", "to_f16 f64 ", "14.6:1", "rounds twice, by way of f32", |asked| {
        via(asked, "f32")
    }),
    fault("narrow-drops-low-bits", "to_bf16 f64 ", "14.6:1", "drops the low 32 bits", |asked| {
        (asked.bits(0) >> 52 & 0x7FF != 0x7FF)
            .then(|| asked.with(&format!("{:016x}", asked.bits(0) >> 32 << 32)))
    }),
    fault("bf16-truncates", "to_bf16 f32 ", "14.6:1", "truncates", |asked| as_if(asked, "zero")),
    fault("nan-narrows-to-inf", "to_bf16 f32 ", "13:8", "", |asked| {
        (asked.bits(0) >> 16 & 0x7FFF == 0x7F80).then(|| format!("{:04x} -", asked.bits(0) >> 16))
    }),
    fault("f16-subnormal-widened-as-normal", "to_f32 f16 ", "11:3", "", |asked| {
        let (sign, magnitude) = (asked.bits(0) >> 15, asked.bits(0) & 0x7FFF);
        (1..0x400)
            .contains(&magnitude)
            .then(|| format!("{:08x} 00", sign << 31 | 112 << 23 | magnitude << 13))
    }),
    fault("f16-subnormal-flushed", "to_f16 f32 ", "12:9", "flushes subnormal results", |asked| {
        also(asked, "ftz")
    }),
    fault("e4m3-overflow-policy", "to_f8e4m3fn f32 ", "11:6 14.6:1a", "saturates", |asked| {
        also(asked, "saturate")
    }),
    fault("fnuz-negative-zero", "to_f8e4m3fnuz f32 ", "11:7", "", |asked| {
        let (code, flags) = asked.parts()?;
        (code == 0 && asked.bits(0) >> 31 == 1).then(|| format!("80 {flags:02x}"))
    }),
    fault("fnuz-nan-read-as-zero", "to_f16 f8e4m3fnuz ", "11:7", "", |asked| {
        (asked.bits(0) == 0x80).then(|| "8000 00".to_owned())
    }),
    fault("minifloat-ties-away", "to_f4e2m1fn f32 ", "14.6:1", "rounds ties away", |asked| {
        (asked.behavior == "ties_even").then(|| asked.under("ties_away"))
    }),
    fault("fma-via-wider", "mul_add f32 ", "14.1:6", "rounds twice, by way of f64", |asked| {
        via(asked, "f64")
    }),
    fault("fma-zero-addend-sign", "mul_add f32 ", "14.1:6a", "", |asked| {
        let (&[left, right, addend], behavior) = (asked.operands, asked.behavior) else {
            return None;
        };
        let product = result(&format!("mul f32 {behavior} {left} {right}"));
        (asked.bits(2) & 0x7FFF_FFFF == 0)
            .then(|| result(&format!("add f32 {behavior} {product} {addend}")) + " -")
    }),
    fault("subnormal-product-sticky-lost", "mul f32 ties_even ", "12:9", "", |asked| {
        // What lies more than a few bits below the least subnormal is forgotten.
        let widen = |operand| result(&format!("to_f64 f32 zero {operand}"));
        let exact = reply(&format!(
            "mul f64 zero {} {}",
            widen(asked.operands[0]),
            widen(asked.operands[1])
        ));
        let exact = f64::from_bits(u64::from_str_radix(&exact[..16], 16).ok()?);
        let cut = (exact * 2_f64.powi(157)).trunc() * 2_f64.powi(-157);
        (exact.abs() < 2_f64.powi(-127)).then(|| format!("{:08x} -", (cut as f32).to_bits()))
    }),
    fault("tininess-from-final-result", "mul f16 ", "12:13", "does not raise underflow", |asked| {
        let (bits, flags) = asked.parts()?;
        (bits & 0x7FFF == 0x400).then(|| format!("{bits:04x} {:02x}", flags & !2))
    }),
    fault("directed-overflow-to-inf", "mul f32 ", "12:8", "", |asked| {
        let (bits, flags) = asked.parts()?;
        (flags & 4 != 0).then(|| format!("{:08x} {flags:02x}", bits & 0x8000_0000 | 0x7F80_0000))
    }),
    fault("minmax-zero-sign", "minimum f32 ", "14.4:1", "", |asked| {
        ((asked.bits(0) | asked.bits(1)) & 0x7FFF_FFFF == 0)
            .then(|| format!("{} 00", asked.operands[0]))
    }),
    fault("x87-pseudo-denormal", "add f80 ", "11:11", "", |asked| {
        let (left, right) = (asked.bits(0), asked.bits(1));
        (left >> 63 == 1 && right >> 63 == 1).then(|| format!("{:020x} 00", (left + right) as u64))
    }),
    fault("x87-pseudo-nan-accepted", "add f80 ", "11:10", "", |asked| {
        (asked.bits(0) >> 62 & 0x1_FFFF == 0x1_FFFD).then(|| format!("{} 00", asked.operands[0]))
    }),
    // The same kinds elsewhere, and other kinds.
    fault("x87-double-rounding-add", "add f64 ", "14.1:1", "by way of f80", |asked| {
        via(asked, "f80")
    }),
    fault("x87-double-rounding-mul", "mul f64 ", "14.1:3", "by way of f80", |asked| {
        via(asked, "f80")
    }),
    fault("x87-double-rounding-div", "div f64 ", "14.1:4", "by way of f80", |asked| {
        via(asked, "f80")
    }),
    fault("x87-double-rounding-sqrt", "sqrt f64 ", "14.1:5", "by way of f80", |asked| {
        via(asked, "f80")
    }),
    fault("f128-via-f160", "div f128 ", "14.1:4", "", |asked| via(asked, "f160")),
    fault("int-via-f64", "to_f32 u64 ", "14.6:3", "by way of f64", |asked| via(asked, "f64")),
    fault("parse-via-f64", "parse f32 ", "15:1", "by way of f64", |asked| {
        let wide = result(&format!("parse f64 {} {}", asked.behavior, asked.operands[0]));
        (wide != "error").then(|| result(&format!("to_f32 f64 {} {wide}", asked.behavior)) + " -")
    }),
    fault("print-via-f64", "print f32 ", "15:3", "", |asked| {
        Some(reply(&format!(
            "print f64 zero {}",
            result(&format!("to_f64 f32 zero {}", asked.operands[0]))
        )))
    }),
    fault("unfused", "mul_add f64 ", "14.1:6", "the product, and then the sum", |asked| {
        let (&[left, right, addend], behavior) = (asked.operands, asked.behavior) else {
            return None;
        };
        let product = result(&format!("mul f64 {behavior} {left} {right}"));
        Some(result(&format!("add f64 {behavior} {product} {addend}")) + " -")
    }),
    fault("direction-ignored", "sub f64 ", "14.1:2", "whatever the direction", |asked| {
        as_if(asked, "ties_even")
    }),
    fault("operands-flushed", "div f32 ", "11:3", "reads subnormal operands as zero", |asked| {
        also(asked, "daz")
    }),
    fault("cancellation-is-positive", "sub f32 down", "14.1:1a", "", |asked| {
        (asked.parts()? == (0x8000_0000, 0) && asked.bits(0) == asked.bits(1))
            .then(|| "00000000 00".to_owned())
    }),
    fault("signaling-nan-passed-on", "add f32 ", "13:3", "", |asked| {
        is_nan_f32(asked.bits(0)).then(|| format!("{} -", asked.operands[0]))
    }),
    fault("no-divide-by-zero", "div f64 ", "12:16", "does not raise divide_by_zero", |asked| {
        asked.parts().map(|(bits, flags)| format!("{bits:016x} {:02x}", flags & !8))
    }),
    fault("both-rules-of-tininess", "mul f32 ", "12:13", "but after rounding in", |asked| {
        (asked.bits(0) >> 31 == 1).then(|| asked.under(&format!("{},tiny_before", asked.behavior)))
    }),
    fault("range-tested-before-rounding", "to_i32 f64 zero", "14.6:2a", "", |asked| {
        (f64::from_bits(asked.bits(0) as u64) < f64::from(i32::MIN))
            .then(|| "80000000 10".to_owned())
    }),
    fault("integral-zero-loses-sign", "round_to_integral f64 ", "14.5:1", "", |asked| {
        asked
            .parts()
            .filter(|&(bits, _)| bits == 1 << 63)
            .map(|(_, flags)| format!("{:016x} {flags:02x}", 0))
    }),
    fault("remainder-ties-away", "remainder f32 ", "14.2:1", "", |asked| {
        let twice = |bits: u128| f32::from_bits(bits as u32).abs() * 2.0;
        let (bits, _) = asked.parts()?;
        (twice(bits) * 2.0 == twice(asked.bits(1)) && twice(bits).is_finite())
            .then(|| format!("{:08x} 00", bits & 0x7FFF_FFFF | !asked.bits(0) & 0x8000_0000))
    }),
];

impl Fault {
    fn cell(&self) -> (&str, &str) {
        let mut words = self.prefix.split(' ');
        (words.next().unwrap(), words.next().unwrap())
    }

    fn clause(&self) -> &str {
        self.clauses.split(' ').next().unwrap()
    }

    /// The id under which it must be reported.
    fn id(&self) -> String {
        let ((operation, format), clause) = (self.cell(), self.clause());
        let entry = Call::new(operation, format.parse().unwrap()).unwrap().operation();
        // A decimal operation that computes has the clause of the binary one for its own.
        let binary = OPERATIONS.iter().find(|known| known.name == entry.name).unwrap();
        let own = if entry.has_flags && entry.clause.starts_with("16:") { binary } else { entry };
        let is_own = own.clause == clause;
        format!("{operation}/{format}{}", if is_own { String::new() } else { format!("/{clause}") })
    }
}

/// A filter leaves a cell its share of the default budget, which is spread over the whole catalogue.
/// Faults in different cells are planted together, so that the catalogue is probed only a few times.
#[test]
fn the_default_run_finds_each_fault_at_its_clause() {
    let (mut waiting, mut missed) = (Vec::from_iter(all()), Vec::new());
    while !waiting.is_empty() {
        let mut cells = BTreeSet::new();
        let planted: Vec<_>;
        (planted, waiting) = waiting.into_iter().partition(|fault| cells.insert(fault.cell()));
        let words = |word: fn(&Fault) -> String| {
            planted.iter().map(|fault| word(fault) + " ").collect::<String>()
        };
        let report = run(&command(&words(|fault| fault.name.to_owned())), &words(Fault::id));
        assert_eq!(report.0.len(), planted.len());
        missed.extend(planted.into_iter().map(|fault| (fault, report.entry(&fault.id()))).filter_map(|(fault, entry)| {
            let is_named = |details: &[String]| details.iter().any(|line| line.contains(fault.named));
            let is_found = matches!(&entry.verdict, Verdict::Failed(failure) if is_named(&failure.details));
            (!is_found || entry.clause != fault.clause()).then(|| format!("{}: {entry:?}", fault.name))
        }));
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn no_fault_is_blamed_on_another_clause() {
    let mut misplaced = Vec::new();
    for fault in all() {
        let (operation, format) = fault.cell();
        let budget = if operation == "mul_add" { 8000 } else { 4000 };
        let report = run(
            &command(fault.name),
            &format!("--operation {operation} --format {format} --budget {budget}"),
        );
        let due: BTreeSet<&str> = fault.clauses.split(' ').collect();
        if report.broken_clauses() != due {
            misplaced.push(format!("{}: {:?}", fault.name, report.broken_clauses()));
        }
    }
    assert!(misplaced.is_empty(), "{}", misplaced.join("\n"));
}
