//! The operands of the cells.

use std::ops::Range;

use binade_softfloat::{BinaryStandard, Env, Exact, Float};
use binade_softfloat_verify::bench::Mix;
use fastrand::Rng;

/// Returns a positive value with a random significand, and an exponent in a range.
fn random<S: BinaryStandard<W>, const W: usize>(
    rng: &mut Rng,
    exponents: Range<i32>,
) -> Float<S, W> {
    let mut significand = [(); 8].map(|()| rng.u64(..));
    significand[7] |= 1 << 63;
    let exponent = rng.i32(exponents) - 511;
    Float::round(Exact { negative: false, exponent, significand, sticky: false }, Env::IEEE).0
}

/// Returns a value of either sign that is tiny, large, a small integer, beside 1, or special.
fn edge<S: BinaryStandard<W>, const W: usize>(rng: &mut Rng) -> Float<S, W> {
    let (one, precision) = (Float::<S, W>::from_int(1), Float::<S, W>::PRECISION as i32);
    match rng.u32(..9) {
        0 | 1 => random(rng, (Float::<S, W>::EMIN - precision).max(-1074)..-10),
        2 | 3 => random(rng, 6..Float::<S, W>::EMAX.min(1023)),
        4 | 5 => Float::from_int(rng.i32(1..20)),
        6 | 7 => one - random(rng, -precision..-4),
        _ => [Float::from_int(0), one / Float::from_int(0), (-one).sqrt()][rng.usize(..3)],
    }
}

/// Returns the two values and the integer of each case. The normal ones are within the domain, and
/// have normal results. Among the edges, half of the values are [`edge`]s.
pub fn cases<S: BinaryStandard<W>, const W: usize>(
    name: &str,
    mix: Mix,
    count: usize,
) -> Vec<(Float<S, W>, Float<S, W>, i64)> {
    let (exponents, is_signed) = match name.trim_end_matches("_pi") {
        "log" | "log2" | "log10" | "reciprocal_sqrt" | "rootn" => (-60..60, false),
        "logp1" | "log2p1" | "log10p1" => (-10..10, false),
        "acosh" => (0..10, false),
        "asin" | "acos" | "atanh" => (-6..0, true),
        "pow" | "powr" | "pown" => (-3..3, false),
        "compound" => (-10..1, false),
        _ => (-5..5, true),
    };
    let rng = &mut Rng::with_seed(18);
    let value = |rng: &mut Rng, exponents, is_signed: bool| {
        let size: Float<S, W> =
            if mix == Mix::Edges && rng.bool() { edge(rng) } else { random(rng, exponents) };
        if is_signed && rng.bool() { -size } else { size }
    };
    let case = |_| {
        let n = rng.i64(2..30) * if rng.bool() { 1 } else { -1 };
        (value(rng, exponents.clone(), is_signed), value(rng, -5..5, true), n)
    };
    (0..count).map(case).collect()
}

/// The shortest digits of a value read back as it, in MPFR too.
pub fn to_mpfr<S: BinaryStandard<W>, const W: usize>(value: Float<S, W>) -> rug::Float {
    let parsed = rug::Float::parse(format!("{value:e}")).expect("the text is a number");
    rug::Float::with_val(Float::<S, W>::PRECISION, parsed)
}
