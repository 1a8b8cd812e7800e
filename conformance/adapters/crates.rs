//! The crates `half`, `rustc_apfloat` and `pxfm`, behind the line protocol.
//!
//! ```text
//! cargo build --release --example crates
//! conformance run --adapter 'target/release/examples/crates half'
//! conformance run --adapter 'target/release/examples/crates apfloat'
//! conformance run --adapter 'target/release/examples/crates pxfm'
//! ```

use std::io::{self, BufRead, BufWriter, Write};

use half::{bf16, f16};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

/// Gives the reply to the words of a request, or `None` if it is unsupported.
pub type Library = fn(&[&str]) -> Option<String>;

/// `half` rounds only to nearest, and reports no flags.
pub fn half(words: &[&str]) -> Option<String> {
    let [operation, format, "ties_even", operands @ ..] = words else { return None };
    let bits = |index: usize| u64::from_str_radix(operands.get(index)?, 16).ok();
    macro_rules! answer {
        ($half:ident) => {{
            let value = |index| Some($half::from_bits(bits(index)? as u16));
            let result = match (*operation, *format) {
                (_, "f32") => $half::from_f32(f32::from_bits(bits(0)? as u32)),
                (_, "f64") => $half::from_f64(f64::from_bits(bits(0)?)),
                ("to_f32", _) => return Some(format!("{:08x} -", value(0)?.to_f32().to_bits())),
                ("to_f64", _) => return Some(format!("{:016x} -", value(0)?.to_f64().to_bits())),
                ("add", _) => value(0)? + value(1)?,
                ("sub", _) => value(0)? - value(1)?,
                ("mul", _) => value(0)? * value(1)?,
                ("div", _) => value(0)? / value(1)?,
                _ => return None,
            };
            Some(format!("{:04x} -", result.to_bits()))
        }};
    }
    match (*operation, *format) {
        (_, "f16") | ("to_f16", "f32" | "f64") => answer!(f16),
        (_, "bf16") | ("to_bf16", "f32" | "f64") => answer!(bf16),
        _ => None,
    }
}

/// `rustc_apfloat` has five directions, and flags.
pub fn apfloat(words: &[&str]) -> Option<String> {
    let [operation, format, behavior, operands @ ..] = words else { return None };
    let round = match *behavior {
        "ties_even" => Round::NearestTiesToEven,
        "ties_away" => Round::NearestTiesToAway,
        "up" => Round::TowardPositive,
        "down" => Round::TowardNegative,
        "zero" => Round::TowardZero,
        _ => return None,
    };
    match *format {
        "f16" => compute::<Half>(operation, operands, round),
        "bf16" => compute::<BFloat>(operation, operands, round),
        "f32" => compute::<Single>(operation, operands, round),
        "f64" => compute::<Double>(operation, operands, round),
        "f128" => compute::<Quad>(operation, operands, round),
        _ => None,
    }
}

fn compute<F>(operation: &str, operands: &[&str], round: Round) -> Option<String>
where
    F: FloatConvert<Half> + FloatConvert<BFloat> + FloatConvert<Single> + FloatConvert<Double>,
{
    let value =
        |index: usize| u128::from_str_radix(operands.get(index)?, 16).ok().map(F::from_bits);
    let (a, loses_info) = (value(0)?, &mut false);
    Some(match operation {
        "add" => reply(a.add_r(value(1)?, round)),
        "sub" => reply(a.sub_r(value(1)?, round)),
        "mul" => reply(a.mul_r(value(1)?, round)),
        "div" => reply(a.div_r(value(1)?, round)),
        "mul_add" => reply(a.mul_add_r(value(1)?, value(2)?, round)),
        "round_to_integral" => reply(a.round_to_integral(round)),
        "to_f16" => reply::<Half>(a.convert_r(round, loses_info)),
        "to_bf16" => reply::<BFloat>(a.convert_r(round, loses_info)),
        "to_f32" => reply::<Single>(a.convert_r(round, loses_info)),
        "to_f64" => reply::<Double>(a.convert_r(round, loses_info)),
        _ => return None,
    })
}

fn reply<F: Float>(StatusAnd { status, value }: StatusAnd<F>) -> String {
    let order = [
        Status::INEXACT,
        Status::UNDERFLOW,
        Status::OVERFLOW,
        Status::DIV_BY_ZERO,
        Status::INVALID_OP,
    ];
    let flags: u8 = (0..5).map(|bit| u8::from(status.contains(order[bit])) << bit).sum();
    format!("{:0digits$x} {flags:02x}", value.to_bits(), digits = F::BITS / 4)
}

/// `pxfm` has elementary functions, to nearest and without flags.
pub fn pxfm(words: &[&str]) -> Option<String> {
    let [operation, format, "ties_even", operands @ ..] = words else { return None };
    let bits = |index: usize| u64::from_str_radix(operands.get(index)?, 16).ok();
    macro_rules! answer {
        ($single:ident, $double:ident, $($index:literal),+) => {
            match *format {
                "f32" => Some(format!("{:08x} -", pxfm::$single($(f32::from_bits(bits($index)? as u32)),+).to_bits())),
                "f64" => Some(format!("{:016x} -", pxfm::$double($(f64::from_bits(bits($index)?)),+).to_bits())),
                _ => None,
            }
        };
    }
    match *operation {
        "exp" => answer!(f_expf, f_exp, 0),
        "exp2" => answer!(f_exp2f, f_exp2, 0),
        "exp10" => answer!(f_exp10f, f_exp10, 0),
        "expm1" => answer!(f_expm1f, f_expm1, 0),
        "exp2m1" => answer!(f_exp2m1f, f_exp2m1, 0),
        "exp10m1" => answer!(f_exp10m1f, f_exp10m1, 0),
        "log" => answer!(f_logf, f_log, 0),
        "log2" => answer!(f_log2f, f_log2, 0),
        "log10" => answer!(f_log10f, f_log10, 0),
        "logp1" => answer!(f_log1pf, f_log1p, 0),
        "log2p1" => answer!(f_log2p1f, f_log2p1, 0),
        "log10p1" => answer!(f_log10p1f, f_log10p1, 0),
        "sinh" => answer!(f_sinhf, f_sinh, 0),
        "cosh" => answer!(f_coshf, f_cosh, 0),
        "tanh" => answer!(f_tanhf, f_tanh, 0),
        "asinh" => answer!(f_asinhf, f_asinh, 0),
        "acosh" => answer!(f_acoshf, f_acosh, 0),
        "atanh" => answer!(f_atanhf, f_atanh, 0),
        "sin" => answer!(f_sinf, f_sin, 0),
        "cos" => answer!(f_cosf, f_cos, 0),
        "tan" => answer!(f_tanf, f_tan, 0),
        "sin_pi" => answer!(f_sinpif, f_sinpi, 0),
        "cos_pi" => answer!(f_cospif, f_cospi, 0),
        "tan_pi" => answer!(f_tanpif, f_tanpi, 0),
        "asin" => answer!(f_asinf, f_asin, 0),
        "acos" => answer!(f_acosf, f_acos, 0),
        "atan" => answer!(f_atanf, f_atan, 0),
        "asin_pi" => answer!(f_asinpif, f_asinpi, 0),
        "acos_pi" => answer!(f_acospif, f_acospi, 0),
        "atan_pi" => answer!(f_atanpif, f_atanpi, 0),
        "reciprocal_sqrt" => answer!(f_rsqrtf, f_rsqrt, 0),
        "atan2" => answer!(f_atan2f, f_atan2, 0, 1),
        "atan2_pi" => answer!(f_atan2pif, f_atan2pi, 0, 1),
        "pow" => answer!(f_powf, f_pow, 0, 1),
        "hypot" => answer!(f_hypotf, f_hypot, 0, 1),
        _ => None,
    }
}

/// Answers the requests of standard input until they end.
pub fn serve(library: Library, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    for line in io::stdin().lock().lines() {
        let line = line?;
        if line.starts_with("sync") {
            writeln!(output, "{line}")?;
            output.flush()?;
        } else {
            let words: Vec<&str> = line.split(' ').collect();
            writeln!(output, "{}", library(&words).as_deref().unwrap_or("unsupported"))?;
        }
    }
    output.flush()
}

fn main() -> io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("half") => serve(half, io::stdout()),
        Some("apfloat") => serve(apfloat, io::stdout()),
        Some("pxfm") => serve(pxfm, io::stdout()),
        _ => Err(io::Error::other("name a library: `half`, `apfloat` or `pxfm`")),
    }
}
