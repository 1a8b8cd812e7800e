//! The cells whose peer is Berkeley SoftFloat 3e. It raises its flags, but is not charged for
//! reading them.

use std::hint::black_box;

use binade_softfloat::{EngineOnly, Env, F16, F32, F64, F80, F128, Rounding};
use binade_softfloat_verify::bench::{Mix, Pass, Row, Table, over};
use softfloat_sys::*;

use crate::operands::{integers, map, triples};

const ENGINE: Row = Row { name: "engine", peer: "SoftFloat", target: 2.0 };
const RUN_TIME: Row = Row { name: "run-time", peer: "SoftFloat", target: 1.0 };
const HOST: Row = Row { name: "host", peer: "SoftFloat", target: 4.0 };
const OTHER: Row = Row { name: "other", peer: "SoftFloat", target: 2.0 };

const DIRECTIONS: [(&str, Rounding); 2] =
    [("nearest", Rounding::TiesToEven), ("up", Rounding::TowardPositive)];

/// Sets the direction of the peer, and returns a behaviour that the compiler cannot see through.
/// Each call reads it from memory, as the peer reads its own.
fn direct(rounding: Rounding) -> Env {
    let mode = if rounding == Rounding::TiesToEven {
        softfloat_round_near_even
    } else {
        softfloat_round_max
    };
    // SAFETY: it sets a variable of this thread.
    unsafe { softfloat_roundingMode_write_helper(mode) };
    black_box(Env::X86_SSE.with_rounding(rounding))
}

/// A pass of the peer.
macro_rules! peer {
    ($operands:expr, $pattern:pat => $call:expr) => {
        // SAFETY: the functions of the peer take and return plain values.
        &mut over($operands, |&$pattern| unsafe { $call })
    };
}

macro_rules! format_cells {
    (
        $function:ident: $soft:ident, $theirs:expr;
        $($work:ident $method:ident($($operand:ident)*) $peer:ident),*;
        $rem:ident $round:ident $lt:ident $eq:ident
        $to_i32:ident $to_i64:ident $from_i32:ident $from_i64:ident;
        $($target:ident $convert:ident),*
    ) => {
        fn $function(table: &mut Table, mix: Mix) {
            let (name, format) = (stringify!($function), black_box($soft::FORMAT));
            let all: &[[$soft; 3]] = &triples(mix);
            let positive: &[_] = &map(all, |&[a, b, c]| [a.abs(), b, c]);
            let convert = |triple: &[$soft; 3]| triple.map(|value| $theirs(value.to_bits()));
            $({
                let operands = if stringify!($work) == "sqrt" { positive } else { all };
                let theirs = &map(operands, convert);
                let peer = peer!(theirs, [a, $($operand,)* ..] => $peer(a $(, $operand)*));
                let label = format!("{name} {}", stringify!($work));
                let engine = EngineOnly(&direct(Rounding::TiesToEven));
                let typed = move |&[a, $($operand,)* ..]: &[$soft; 3]| a.$method($($operand,)* engine);
                table.time(ENGINE, mix, &label, &mut over(operands, typed), peer);
                let chosen = |&[a, $($operand,)* ..]: &[$soft; 3]| {
                    format.$method(a.to_bits(), $($operand.to_bits(),)* engine)
                };
                table.time(RUN_TIME, mix, &label, &mut over(operands, chosen), peer);
                for (word, rounding) in DIRECTIONS.into_iter().filter(|_| format.width() <= 64) {
                    let (label, env) = (format!("{label} {word}"), &direct(rounding));
                    let typed = move |&[a, $($operand,)* ..]: &[$soft; 3]| a.$method($($operand,)* env);
                    table.time(HOST, mix, &label, &mut over(operands, typed), peer);
                }
            })*

            let (env, mode) = (&direct(Rounding::TiesToEven), black_box(softfloat_round_near_even));
            let (theirs, long) = (&map(all, convert), &integers(mix));
            let short = &map(long, |&integer| (integer >> 32 ^ integer) as i32);
            let mut cell = |work: &str, ours: Pass<'_>, peer: Pass<'_>| {
                table.time(OTHER, mix, &format!("{name} {work}"), ours, peer);
            };
            let ours = &mut over(all, move |&[a, b, _]| a.remainder_with(b, env));
            cell("remainder", ours, peer!(theirs, [a, b, _] => $rem(a, b)));
            let ours = &mut over(all, move |[a, ..]| a.round_to_integral_with(env));
            cell("integral", ours, peer!(theirs, [a, ..] => $round(a, mode, true)));
            let ours = &mut over(all, move |&[a, b, _]| a.less_signaling_with(b, env));
            cell("less", ours, peer!(theirs, [a, b, _] => $lt(a, b)));
            let ours = &mut over(all, move |&[a, b, _]| a.equal_quiet_with(b, env));
            cell("equal", ours, peer!(theirs, [a, b, _] => $eq(a, b)));
            let ours = &mut over(all, move |[a, ..]| a.to_int_with::<i32>(env));
            cell("to_i32", ours, peer!(theirs, [a, ..] => $to_i32(a, mode, true)));
            let ours = &mut over(all, move |[a, ..]| a.to_int_with::<i64>(env));
            cell("to_i64", ours, peer!(theirs, [a, ..] => $to_i64(a, mode, true)));
            let ours = &mut over(short, move |&integer| $soft::from_int_with(integer, env));
            cell("from_i32", ours, peer!(short, integer => $from_i32(integer)));
            let ours = &mut over(long, move |&integer| $soft::from_int_with(integer, env));
            cell("from_i64", ours, peer!(long, integer => $from_i64(integer)));
            $(
                let ours = &mut over(all, move |[a, ..]| a.convert_with::<$target>(env));
                let work = format!("to_{}", stringify!($target).to_lowercase());
                cell(&work, ours, peer!(theirs, [a, ..] => $convert(a)));
            )*
        }
    };
}

format_cells! {
    f16: F16, |v| float16_t { v };
    add add_with(b) f16_add, mul mul_with(b) f16_mul, div div_with(b) f16_div,
    sqrt sqrt_with() f16_sqrt, fma mul_add_with(b c) f16_mulAdd;
    f16_rem f16_roundToInt f16_lt f16_eq
    f16_to_i32 f16_to_i64 i32_to_f16 i64_to_f16;
    F32 f16_to_f32, F64 f16_to_f64
}
format_cells! {
    f32: F32, |v| float32_t { v };
    add add_with(b) f32_add, mul mul_with(b) f32_mul, div div_with(b) f32_div,
    sqrt sqrt_with() f32_sqrt, fma mul_add_with(b c) f32_mulAdd;
    f32_rem f32_roundToInt f32_lt f32_eq
    f32_to_i32 f32_to_i64 i32_to_f32 i64_to_f32;
    F16 f32_to_f16, F64 f32_to_f64
}
format_cells! {
    f64: F64, |v| float64_t { v };
    add add_with(b) f64_add, mul mul_with(b) f64_mul, div div_with(b) f64_div,
    sqrt sqrt_with() f64_sqrt, fma mul_add_with(b c) f64_mulAdd;
    f64_rem f64_roundToInt f64_lt f64_eq
    f64_to_i32 f64_to_i64 i32_to_f64 i64_to_f64;
    F16 f64_to_f16, F32 f64_to_f32, F80 f64_to_extF80, F128 f64_to_f128
}
format_cells! {
    f80: F80, |bits| extFloat80M { signif: bits as u64, signExp: (bits >> 64) as u16 };
    add add_with(b) extF80_add, mul mul_with(b) extF80_mul, div div_with(b) extF80_div,
    sqrt sqrt_with() extF80_sqrt;
    extF80_rem extF80_roundToInt extF80_lt extF80_eq
    extF80_to_i32 extF80_to_i64 i32_to_extF80 i64_to_extF80;
    F32 extF80_to_f32, F64 extF80_to_f64
}
format_cells! {
    f128: F128, |bits| float128_t { v: [bits as u64, (bits >> 64) as u64] };
    add add_with(b) f128_add, mul mul_with(b) f128_mul, div div_with(b) f128_div,
    sqrt sqrt_with() f128_sqrt, fma mul_add_with(b c) f128_mulAdd;
    f128_rem f128_roundToInt f128_lt f128_eq
    f128_to_i32 f128_to_i64 i32_to_f128 i64_to_f128;
    F32 f128_to_f32, F64 f128_to_f64
}

pub fn run(table: &mut Table, mix: Mix) {
    for cells in [f16, f32, f64, f80, f128] {
        cells(table, mix);
    }
}
