//! Mistakes in decimal formats, double-doubles, elementary functions and kernels, for `faults` to plant.

use crate::faults::{Fault, as_if, fault, via};
use crate::stand_in::{Asked, reply, result};

/// The result of another operation in the format and the behaviour of the request.
fn step(asked: &Asked, operation: &str, operands: &[&str]) -> String {
    result(&format!("{operation} {} {} {}", asked.format, asked.behavior, operands.join(" ")))
}

/// The halves of two pairs, if all are finite and the request is to nearest.
fn halves(asked: &Asked) -> Option<[f64; 4]> {
    let [x, y] = [0, 1].map(|index| asked.bits(index));
    let halves = [x >> 64, x, y >> 64, y].map(|bits| f64::from_bits(bits as u64));
    (asked.behavior == "ties_even" && halves.iter().all(|half| half.abs() < 1e150))
        .then_some(halves)
}

/// The pair of a rounded sum and its error, where `high` is the larger.
fn pair(high: f64, low: f64) -> Option<String> {
    let sum = high + low;
    Some(format!("{:016x}{:016x} -", sum.to_bits(), (low - (sum - high)).to_bits()))
}

pub const FAULTS: &[Fault] = &[
    fault("decimal-clamp-missing", "parse d64bid ", "16:7", "", |asked| {
        // The exponent that is written is kept, and overflows if the format lacks it.
        let (digits, exponent) = asked.operands[0].split_once(['e', 'E'])?;
        let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i64);
        let (bits, flags) = asked.parts()?;
        (exponent.parse::<i64>().ok()? - places > 369 && flags == 0 && bits << 75 != 0)
            .then(|| format!("{:016x} 05", bits & 1 << 63 | 0x78 << 56))
    }),
    fault("decimal-zero-cohort", "sub d64bid ", "16:12", "the value is right", |asked| {
        let (bits, flags) = asked.parts()?;
        (bits >> 61 & 3 != 3 && bits << 75 == 0)
            .then(|| format!("{:016x} {flags:02x}", bits & 1 << 63 | 0x31C0 << 48))
    }),
    fault("decimal-via-binary", "add d32bid ", "14.1:1", "by way of f64", |asked| {
        via(asked, "f64")
    }),
    fault("decimal-via-wider", "mul_add d32dpd ", "14.1:6", "by way of d64bid", |asked| {
        via(asked, "d64bid")
    }),
    fault(
        "decimal-ties-away",
        "quantize d128dpd ties_even",
        "16:17",
        "rounds ties away",
        |asked| as_if(asked, "ties_away"),
    ),
    fault(
        "decimal-quotient-reduced",
        "div d64dpd ",
        "16:6 16:7 16:12",
        "the value is right",
        |asked| Some(step(asked, "reduce", &[&step(asked, "div", asked.operands)]) + " -"),
    ),
    fault("decimal-odd-is-truncation", "mul d128bid odd", "16:8 12:9", "truncates", |asked| {
        as_if(asked, "zero")
    }),
    fault(
        "decimal-tiny-after-rounding",
        "mul d32bid ",
        "16:9",
        "does not raise underflow",
        |asked| {
            let (bits, flags) = asked.parts()?;
            (bits & 0x7FFF_FFFF == 1_000_000).then(|| format!("{bits:08x} {:02x}", flags & !2))
        },
    ),
    fault("decimal-non-canonical-passed-on", "maximum d64bid ", "16:5", "not canonical", |asked| {
        (asked.bits(0) >> 58 == 0b11110 && asked.parts()?.0 == 0x78 << 56)
            .then(|| format!("{} 00", asked.operands[0]))
    }),
    fault("decimal-print-drops-zeros", "print d64bid ", "16:25", "", |asked| {
        Some(asked.with(&step(asked, "reduce", asked.operands)))
    }),
    fault("pair-sloppy-sum", "add ddqd ", "17:16", "in the low half", |asked| {
        let [a, b, c, d] = halves(asked)?;
        let (sum, part) = (a + c, (a + c) - a);
        pair(sum, (a - (sum - part)) + (c - part) + (b + d))
    }),
    fault("pair-product-error-lost", "mul ddgcc ", "17:9", "", |asked| {
        let [a, b, c, d] = halves(asked)?;
        pair(a * c, a * d + b * c)
    }),
    fault("pair-compared-by-high-halves", "less_quiet ddgcc ", "17:3", "", |asked| {
        halves(asked).map(|[a, _, c, _]| format!("{} -", a < c))
    }),
    fault("pair-narrowed-to-high-half", "to_f32 ddqd ", "17:6", "", |asked| {
        Some(reply(&format!("to_f32 f64 {} {}", asked.behavior, &asked.operands[0][..16])))
    }),
    // Only the hard cases show that 30 more bits are too few.
    fault("no-slow-path", "exp f64 ties_even", "18.2:1", "worst 0.500 ulp", |asked| {
        let is_moderate = (1e-9..100.0).contains(&f64::from_bits(asked.bits(0) as u64).abs());
        is_moderate.then(|| via(asked, "b96e13"))?
    }),
    fault("expm1-by-subtraction", "expm1 f32 ", "18.2:2", "misrounded", |asked| {
        Some(step(asked, "sub", &[&step(asked, "exp", asked.operands), "3f800000"]) + " -")
    }),
    fault("reduced-by-rounded-pi", "cos f64 ", "18.4:1", "", |asked| {
        let angle = f64::from_bits(asked.bits(0) as u64);
        (angle.abs() > 1e9)
            .then(|| asked.with(&format!("{:016x}", (angle % std::f64::consts::TAU).to_bits())))
    }),
    fault("sine-of-zero-loses-sign", "sin f32 ", "18.4:1", "", |asked| {
        (asked.bits(0) == 1 << 31).then(|| "00000000 00".to_owned())
    }),
    fault("power-of-one-is-nan", "pow f64 ", "18.5:1", "", |asked| {
        let is_quiet_nan = asked.bits(1) >> 51 & 0xFFF == 0xFFF;
        (asked.bits(0) == 0x3FF << 52 && is_quiet_nan).then(|| format!("{} 00", asked.operands[1]))
    }),
    fault(
        "logarithm-without-pole",
        "log f32 ",
        "12:16",
        "does not raise divide_by_zero",
        |asked| asked.parts().map(|(bits, flags)| format!("{bits:08x} {:02x}", flags & !8)),
    ),
    fault("decimal-logarithm-via-binary", "log10 d64bid ", "18.2:3", "", |asked| via(asked, "f64")),
    fault("kernel-in-sequence", "lane_sum f32 ", "19:3", "adds in sequence", |asked| {
        Some(asked.with(&format!("{} 1", asked.operands[0])))
    }),
    fault("kernel-contracted", "lane_dot f32 ", "19:4", "fuses each product", |asked| {
        Some(step(asked, "lane_dot_fused", asked.operands))
            .filter(|sum| sum != "error")
            .map(|sum| sum + " -")
    }),
    fault("kernel-tail-dropped", "lane_norm f32 ", "19:7", "", |asked| {
        let (values, lanes) = (
            Vec::from_iter(asked.operands[0].split(',')),
            asked.operands[1].parse::<usize>().ok()?,
        );
        let whole = &values[..values.len() - values.len().checked_rem(lanes)?];
        (!whole.is_empty()).then(|| asked.with(&format!("{} {lanes}", whole.join(","))))
    }),
    fault("kernel-maximum-starts-at-zero", "lane_maximum f32 ", "19:8", "", |asked| {
        asked
            .parts()
            .filter(|(bits, _)| (0x8000_0000..=0xFF80_0000).contains(bits))
            .map(|_| "00000000 -".to_owned())
    }),
];
