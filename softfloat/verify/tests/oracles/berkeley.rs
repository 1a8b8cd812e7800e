//! Berkeley SoftFloat 3e, in its 8086-SSE specialisation.
#![expect(unsafe_code, reason = "SoftFloat is a C library")]

use std::num::NonZeroU32;

use binade_softfloat::catalogue::{Call, Value};
use binade_softfloat::{Class, Env, Flags, NanPropagation, Rounding, Tininess};
use binade_softfloat_verify::{Anomaly, Gate, Generator, Item, Reply, Request, model};
use softfloat_sys::*;

use crate::model::weight;

/// A type of SoftFloat's interface, to and from its bits.
trait Passed {
    fn load(bits: u128) -> Self;
    fn store(self) -> u128;
}

macro_rules! passed {
    ($($type:ty: |$bits:ident| $load:expr, |$value:ident| $store:expr;)*) => {$(
        impl Passed for $type {
            fn load($bits: u128) -> Self {
                $load
            }

            fn store(self) -> u128 {
                let $value = self;
                $store
            }
        }
    )*};
}
passed! {
    bool: |bits| bits != 0, |value| value.into();
    u32: |bits| bits as u32, |value| value.into();
    u64: |bits| bits as u64, |value| value.into();
    i32: |bits| bits as i32, |value| value as u128;
    i64: |bits| bits as i64, |value| value as u128;
    float16_t: |bits| Self { v: bits as u16 }, |value| value.v.into();
    float32_t: |bits| Self { v: bits as u32 }, |value| value.v.into();
    float64_t: |bits| Self { v: bits as u64 }, |value| value.v.into();
    extFloat80_t: |bits| Self { signif: bits as u64, signExp: (bits >> 64) as u16 },
        |value| u128::from(value.signExp) << 64 | u128::from(value.signif);
    float128_t: |bits| Self { v: [bits as u64, (bits >> 64) as u64] },
        |value| u128::from(value.v[1]) << 64 | u128::from(value.v[0]);
}

/// Takes the operands and the rounding mode.
type Function = fn([u128; 3], u8) -> u128;

/// Lists an operation's function in each format. Those marked `rounding` take the mode and signal inexact.
macro_rules! functions {
    ($($name:literal $shape:tt: $($format:literal $function:ident),*;)*) => {
        &[$($(($name, $format, functions!(@ $function $shape)),)*)*]
    };
    (@ $function:ident ($($index:literal)*)) => {
        // SAFETY: the function takes and returns plain values, and its state belongs to this thread.
        |operands, _| unsafe { $function($(Passed::load(operands[$index])),*) }.store()
    };
    (@ $function:ident rounding) => {
        // SAFETY: as above.
        |operands, mode| unsafe { $function(Passed::load(operands[0]), mode, true) }.store()
    };
}

const FUNCTIONS: &[(&str, &str, Function)] = functions! {
    "add" (0 1): "f16" f16_add, "f32" f32_add, "f64" f64_add, "f80" extF80_add, "f128" f128_add;
    "sub" (0 1): "f16" f16_sub, "f32" f32_sub, "f64" f64_sub, "f80" extF80_sub, "f128" f128_sub;
    "mul" (0 1): "f16" f16_mul, "f32" f32_mul, "f64" f64_mul, "f80" extF80_mul, "f128" f128_mul;
    "div" (0 1): "f16" f16_div, "f32" f32_div, "f64" f64_div, "f80" extF80_div, "f128" f128_div;
    "sqrt" (0): "f16" f16_sqrt, "f32" f32_sqrt, "f64" f64_sqrt, "f80" extF80_sqrt, "f128" f128_sqrt;
    "mul_add" (0 1 2): "f16" f16_mulAdd, "f32" f32_mulAdd, "f64" f64_mulAdd, "f128" f128_mulAdd;
    "remainder" (0 1): "f16" f16_rem, "f32" f32_rem, "f64" f64_rem, "f80" extF80_rem, "f128" f128_rem;
    "equal_quiet" (0 1): "f16" f16_eq, "f32" f32_eq, "f64" f64_eq, "f80" extF80_eq, "f128" f128_eq;
    "less_signaling" (0 1): "f16" f16_lt, "f32" f32_lt, "f64" f64_lt, "f80" extF80_lt, "f128" f128_lt;
    "less_equal_signaling" (0 1): "f16" f16_le, "f32" f32_le, "f64" f64_le, "f80" extF80_le, "f128" f128_le;
    "equal_signaling" (0 1): "f16" f16_eq_signaling, "f32" f32_eq_signaling, "f64" f64_eq_signaling,
        "f80" extF80_eq_signaling, "f128" f128_eq_signaling;
    "less_quiet" (0 1): "f16" f16_lt_quiet, "f32" f32_lt_quiet, "f64" f64_lt_quiet, "f80" extF80_lt_quiet,
        "f128" f128_lt_quiet;
    "less_equal_quiet" (0 1): "f16" f16_le_quiet, "f32" f32_le_quiet, "f64" f64_le_quiet, "f80" extF80_le_quiet,
        "f128" f128_le_quiet;
    "round_to_integral" rounding: "f16" f16_roundToInt, "f32" f32_roundToInt, "f64" f64_roundToInt,
        "f80" extF80_roundToInt, "f128" f128_roundToInt;
    "to_i32" rounding: "f16" f16_to_i32, "f32" f32_to_i32, "f64" f64_to_i32, "f80" extF80_to_i32, "f128" f128_to_i32;
    "to_i64" rounding: "f16" f16_to_i64, "f32" f32_to_i64, "f64" f64_to_i64, "f80" extF80_to_i64, "f128" f128_to_i64;
    "to_u32" rounding: "f16" f16_to_ui32, "f32" f32_to_ui32, "f64" f64_to_ui32, "f80" extF80_to_ui32,
        "f128" f128_to_ui32;
    "to_u64" rounding: "f16" f16_to_ui64, "f32" f32_to_ui64, "f64" f64_to_ui64, "f80" extF80_to_ui64,
        "f128" f128_to_ui64;
    "to_f16" (0): "f32" f32_to_f16, "f64" f64_to_f16, "f80" extF80_to_f16, "f128" f128_to_f16,
        "i32" i32_to_f16, "i64" i64_to_f16, "u32" ui32_to_f16, "u64" ui64_to_f16;
    "to_f32" (0): "f16" f16_to_f32, "f64" f64_to_f32, "f80" extF80_to_f32, "f128" f128_to_f32,
        "i32" i32_to_f32, "i64" i64_to_f32, "u32" ui32_to_f32, "u64" ui64_to_f32;
    "to_f64" (0): "f16" f16_to_f64, "f32" f32_to_f64, "f80" extF80_to_f64, "f128" f128_to_f64,
        "i32" i32_to_f64, "i64" i64_to_f64, "u32" ui32_to_f64, "u64" ui64_to_f64;
    "to_f80" (0): "f16" f16_to_extF80, "f32" f32_to_extF80, "f64" f64_to_extF80, "f128" f128_to_extF80,
        "i32" i32_to_extF80, "i64" i64_to_extF80, "u32" ui32_to_extF80, "u64" ui64_to_extF80;
    "to_f128" (0): "f16" f16_to_f128, "f32" f32_to_f128, "f64" f64_to_f128, "f80" extF80_to_f128,
        "i32" i32_to_f128, "i64" i64_to_f128, "u32" ui32_to_f128, "u64" ui64_to_f128;
};

const MODES: [(Rounding, u8); 6] = [
    (Rounding::TiesToEven, softfloat_round_near_even),
    (Rounding::TiesToAway, softfloat_round_near_maxMag),
    (Rounding::TowardZero, softfloat_round_minMag),
    (Rounding::TowardNegative, softfloat_round_min),
    (Rounding::TowardPositive, softfloat_round_max),
    (Rounding::ToOdd, softfloat_round_odd),
];

const ANOMALIES: &[Anomaly] = &[Anomaly {
    summary: "0 * inf + NaN is invalid and gives the default NaN, where x86 propagates the addend",
    witness: "mul_add f32 ties_even,x86_sse 00000000 7f800000 7fc00001",
    gives: "ffc00000 10",
    covers: |request, _, got| {
        let factors = [request.class(0), request.class(1)];
        factors.contains(&Some(Class::Zero))
            && factors.contains(&Some(Class::Infinite))
            && matches!(request.class(2), Some(Class::QuietNan | Class::SignalingNan))
            && got.flags == Flags::INVALID
    },
}];

/// Lists the behaviours that SoftFloat has for a call. Its extended arithmetic follows the x87.
fn behaviors(call: &Call) -> Vec<Env> {
    let extended = call.format().width() == 80;
    let limited = extended && ["add", "sub", "mul", "div", "sqrt"].contains(&call.operation().name);
    let propagation =
        if extended { NanPropagation::LargerSignificand } else { NanPropagation::First };
    let mut all = Vec::new();
    for (rounding, _) in MODES {
        for tininess in [Tininess::AfterRounding, Tininess::BeforeRounding] {
            for limit in if limited { [0, 24, 53] } else { [0; 3] } {
                let env = Env::X86_SSE.with_propagation(propagation).with_rounding(rounding);
                all.push(env.with_tininess(tininess).with_precision(NonZeroU32::new(limit)));
            }
        }
    }
    all
}

fn ask(function: Function, request: &Request) -> Reply {
    let env = request.env;
    let (_, mode) = MODES.into_iter().find(|&(rounding, _)| rounding == env.rounding).unwrap();
    let width = env.precision.map_or(80, |limit| if limit.get() == 24 { 32 } else { 64 });
    // SAFETY: these read and write variables of this thread.
    let (bits, flags) = unsafe {
        softfloat_roundingMode_write_helper(mode);
        softfloat_detectTininess_write_helper(u8::from(env.tininess == Tininess::AfterRounding));
        extF80_roundingPrecision_write_helper(width);
        softfloat_exceptionFlags_write_helper(0);
        (function(request.low_bits(), mode), softfloat_exceptionFlags_read_helper())
    };
    request.reply_from_register(bits, Flags::from_bits(flags))
}

/// SoftFloat leaves its result unspecified for an x87 operand that is not canonical.
fn is_specified(request: &Request) -> bool {
    let Ok(call) = Call::new("is_canonical", request.call.format()) else { return true };
    request.values().into_iter().all(|operand| {
        model::apply(&call, &request.env, &[operand]).unwrap().items
            == [Item::Plain(Value::Truth(true))]
    })
}

#[test]
fn softfloat_3e() {
    let (mut gate, mut generator) = (Gate::default(), Generator::new(3));
    for &(name, format, function) in FUNCTIONS {
        let call = Call::new(name, format.parse().unwrap()).unwrap();
        let mut requests = Anomaly::witnesses(ANOMALIES, &call);
        for env in behaviors(&call) {
            requests.extend((0..60 * weight(&call)).map(|_| generator.request(call, env)));
        }
        for request in requests.iter().filter(|request| is_specified(request)) {
            gate.check_oracle(request, ask(function, request), ANOMALIES, |right| {
                right.flags &= Flags::IEEE
            });
        }
    }
    gate.finish("SoftFloat 3e");
}
