//! The cells whose peer is Berkeley SoftFloat 3e. It raises its flags, but is not charged for reading them.

use std::hint::black_box;

use binade_softfloat::{EngineOnly, Env, F16, F32, F64, F80, F128, Rounding};
use softfloat_sys::*;

use crate::operands::{Mix, integers, map, triples};
use crate::table::{Row, Table, over};

const ENGINE: Row = Row { name: "engine", peer: "SoftFloat", target: 2.0 };
const RUN_TIME: Row = Row { name: "run-time", peer: "SoftFloat", target: 1.0 };
const HOST: Row = Row { name: "host", peer: "SoftFloat", target: 4.0 };
const OTHER: Row = Row { name: "other", peer: "SoftFloat", target: 2.0 };

/// Sets the direction of the peer, and returns a behaviour that the compiler cannot see through.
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

macro_rules! format_cells {
    (
        $function:ident: $soft:ident, $theirs:expr;
        $($work:ident $method:ident($($operand:ident)*) $peer:ident),*;
        $rem:ident $round:ident $lt:ident $eq:ident $to_i32:ident $to_i64:ident $from_i32:ident $from_i64:ident;
        $($target:ident $convert:ident),*
    ) => {
        fn $function(table: &mut Table, mix: Mix) {
            let (name, format) = (stringify!($function), black_box($soft::FORMAT));
            let all: Vec<[$soft; 3]> = triples(mix);
            let positive = map(&all, |&[a, b, c]| [a.abs(), b, c]);
            let convert = |triple: &[$soft; 3]| triple.map(|value| $theirs(value.to_bits()));
            let (peer_all, peer_positive) = (map(&all, convert), map(&positive, convert));
            // SAFETY (here and below): the peer's functions take and return plain values.
            $({
                let work = stringify!($work);
                let (ours, theirs) = if work == "sqrt" { (&positive, &peer_positive) } else { (&all, &peer_all) };
                let peer = &mut over(theirs, |&[a, $($operand,)* ..]| unsafe { $peer(a $(, $operand)*) });
                let (label, env) = (format!("{name} {work}"), direct(Rounding::TiesToEven));
                table.time(ENGINE, mix, &label, &mut over(ours, |&[a, $($operand,)* ..]| a.$method($($operand,)* EngineOnly(env))), peer);
                let chosen = |&[a, $($operand,)* ..]: &[$soft; 3]| format.$method(a.to_bits(), $($operand.to_bits(),)* EngineOnly(env));
                table.time(RUN_TIME, mix, &label, &mut over(ours, chosen), peer);
                for (direction, rounding) in [("nearest", Rounding::TiesToEven), ("up", Rounding::TowardPositive)] {
                    if $soft::FORMAT.width() <= 64 {
                        let env = direct(rounding);
                        let pass = &mut over(ours, |&[a, $($operand,)* ..]| a.$method($($operand,)* env));
                        table.time(HOST, mix, &format!("{label} {direction}"), pass, peer);
                    }
                }
            })*

            let (env, integers) = (direct(Rounding::TiesToEven), integers(mix));
            let (mode, short) = (black_box(softfloat_round_near_even), map(&integers, |integer| (integer >> 32) as i32 ^ *integer as i32));
            let mut cell = |work: &str, ours: &mut dyn FnMut() -> f64, peer: &mut dyn FnMut() -> f64| {
                table.time(OTHER, mix, &format!("{name} {work}"), ours, peer);
            };
            cell("remainder", &mut over(&all, |[a, b, _]| a.remainder_with(*b, env)), &mut over(&peer_all, |[a, b, _]| unsafe { $rem(*a, *b) }));
            cell("integral", &mut over(&all, |[a, ..]| a.round_to_integral_with(env)), &mut over(&peer_all, |[a, ..]| unsafe { $round(*a, mode, true) }));
            cell("less", &mut over(&all, |[a, b, _]| a.less_signaling_with(*b, env)), &mut over(&peer_all, |[a, b, _]| unsafe { $lt(*a, *b) }));
            cell("equal", &mut over(&all, |[a, b, _]| a.equal_quiet_with(*b, env)), &mut over(&peer_all, |[a, b, _]| unsafe { $eq(*a, *b) }));
            cell("to_i32", &mut over(&all, |[a, ..]| a.to_int_with::<i32>(env)), &mut over(&peer_all, |[a, ..]| unsafe { $to_i32(*a, mode, true) }));
            cell("to_i64", &mut over(&all, |[a, ..]| a.to_int_with::<i64>(env)), &mut over(&peer_all, |[a, ..]| unsafe { $to_i64(*a, mode, true) }));
            cell("from_i32", &mut over(&short, |&n| $soft::from_int_with(n, env)), &mut over(&short, |&n| unsafe { $from_i32(n) }));
            cell("from_i64", &mut over(&integers, |&n| $soft::from_int_with(n, env)), &mut over(&integers, |&n| unsafe { $from_i64(n) }));
            $(cell(
                &format!("to_{}", stringify!($target).to_lowercase()),
                &mut over(&all, |[a, ..]| a.convert_with::<$target>(env)),
                &mut over(&peer_all, |[a, ..]| unsafe { $convert(*a) }),
            );)*
        }
    };
}

format_cells! {
    f16: F16, |v| float16_t { v };
    add add_with(b) f16_add, mul mul_with(b) f16_mul, div div_with(b) f16_div, sqrt sqrt_with() f16_sqrt, fma mul_add_with(b c) f16_mulAdd;
    f16_rem f16_roundToInt f16_lt f16_eq f16_to_i32 f16_to_i64 i32_to_f16 i64_to_f16;
    F32 f16_to_f32, F64 f16_to_f64
}
format_cells! {
    f32: F32, |v| float32_t { v };
    add add_with(b) f32_add, mul mul_with(b) f32_mul, div div_with(b) f32_div, sqrt sqrt_with() f32_sqrt, fma mul_add_with(b c) f32_mulAdd;
    f32_rem f32_roundToInt f32_lt f32_eq f32_to_i32 f32_to_i64 i32_to_f32 i64_to_f32;
    F16 f32_to_f16, F64 f32_to_f64
}
format_cells! {
    f64: F64, |v| float64_t { v };
    add add_with(b) f64_add, mul mul_with(b) f64_mul, div div_with(b) f64_div, sqrt sqrt_with() f64_sqrt, fma mul_add_with(b c) f64_mulAdd;
    f64_rem f64_roundToInt f64_lt f64_eq f64_to_i32 f64_to_i64 i32_to_f64 i64_to_f64;
    F16 f64_to_f16, F32 f64_to_f32, F80 f64_to_extF80, F128 f64_to_f128
}
format_cells! {
    f80: F80, |bits| extFloat80M { signif: bits as u64, signExp: (bits >> 64) as u16 };
    add add_with(b) extF80_add, mul mul_with(b) extF80_mul, div div_with(b) extF80_div, sqrt sqrt_with() extF80_sqrt;
    extF80_rem extF80_roundToInt extF80_lt extF80_eq extF80_to_i32 extF80_to_i64 i32_to_extF80 i64_to_extF80;
    F32 extF80_to_f32, F64 extF80_to_f64
}
format_cells! {
    f128: F128, |bits| float128_t { v: [bits as u64, (bits >> 64) as u64] };
    add add_with(b) f128_add, mul mul_with(b) f128_mul, div div_with(b) f128_div, sqrt sqrt_with() f128_sqrt, fma mul_add_with(b c) f128_mulAdd;
    f128_rem f128_roundToInt f128_lt f128_eq f128_to_i32 f128_to_i64 i32_to_f128 i64_to_f128;
    F32 f128_to_f32, F64 f128_to_f64
}

pub fn run(table: &mut Table, mix: Mix) {
    for cells in [f16, f32, f64, f80, f128] {
        cells(table, mix);
    }
}
