//! The SSE and x87 units of this processor, under every control state that masks the exceptions.

use std::num::NonZeroU32;

use binade_softfloat::Rounding::{TiesToEven, TowardNegative, TowardPositive, TowardZero};
use binade_softfloat::{Env, Flags, Rounding};

use super::{Instruction, Unit};

/// In the order of the field RC.
const DIRECTIONS: [Rounding; 4] = [TiesToEven, TowardNegative, TowardPositive, TowardZero];

/// The flags of both units, and last the bit C1 of the x87.
const STATUS: [(u32, Flags); 7] = [
    (0, Flags::INVALID),
    (1, Flags::DENORMAL_INPUT),
    (2, Flags::DIVIDE_BY_ZERO),
    (3, Flags::OVERFLOW),
    (4, Flags::UNDERFLOW),
    (5, Flags::INEXACT),
    (9, Flags::ROUNDED_UP),
];

/// Stores the index of the ordering that EFLAGS holds.
const STORE_ORDERING: &str = "mov eax, 0; mov ecx, 1; cmove eax, ecx; mov ecx, 2; cmova eax, ecx; \
                              mov ecx, 3; cmovp eax, ecx; mov [rdi+48], eax;";

fn sse_instructions() -> Vec<Instruction> {
    let float = |name: &str, format, text: String| {
        Instruction::new(name, format, text + "; movups [rdi+48], xmm0;")
    };
    let mut all = Vec::new();
    for (format, s, other, t) in [("f32", "ss", "f64", "sd"), ("f64", "sd", "f32", "ss")] {
        for name in ["add", "sub", "mul", "div"] {
            all.push(float(name, format, format!("{name}{s} xmm0, xmm1")));
        }
        let predicates = [
            ("equal_quiet", "eq_oq"),
            ("less_quiet", "lt_oq"),
            ("less_equal_quiet", "le_oq"),
            ("equal_signaling", "eq_os"),
            ("less_signaling", "lt_os"),
            ("less_equal_signaling", "le_os"),
        ];
        for (name, predicate) in predicates {
            all.push(float(name, format, format!("vcmp{predicate}{s} xmm0, xmm0, xmm1")));
        }
        for (name, mnemonic) in [("compare_quiet", "ucomi"), ("compare_signaling", "comi")] {
            all.push(Instruction::new(
                name,
                format,
                format!("{mnemonic}{s} xmm0, xmm1; {STORE_ORDERING}"),
            ));
        }
        all.extend([
            float("sqrt", format, format!("sqrt{s} xmm0, xmm0")),
            float("mul_add", format, format!("vfmadd132{s} xmm0, xmm2, xmm1")),
            float("round_to_integral", format, format!("round{s} xmm0, xmm0, 4"))
                .withholding(Flags::DENORMAL_INPUT),
            float(&format!("to_{other}"), format, format!("cvt{s}2{t} xmm0, xmm0")),
        ]);
        for (integer, register) in [("i32", "eax"), ("i64", "rax")] {
            let to_integer = |mnemonic| {
                let text = format!("{mnemonic}{s}2si {register}, xmm0; mov [rdi+48], rax;");
                Instruction::new(&format!("to_{integer}"), format, text)
                    .withholding(Flags::DENORMAL_INPUT)
            };
            all.extend([
                to_integer("cvt"),
                to_integer("cvtt").behaving(|env| env.with_rounding(TowardZero)),
                float(
                    &format!("to_{format}"),
                    integer,
                    format!("mov rax, [rdi]; cvtsi2{s} xmm0, {register}"),
                ),
            ]);
        }
    }
    // F16C neither flushes a binary16 result nor treats a binary16 operand as a denormal.
    all.extend([
        float("to_f16", "f32", "vcvtps2ph xmm0, xmm0, 4".into())
            .behaving(|env| env.with_flush_to_zero(false)),
        float("to_f32", "f16", "vcvtph2ps xmm0, xmm0".into())
            .behaving(|env| env.with_denormals_are_zero(false))
            .withholding(Flags::DENORMAL_INPUT),
    ]);
    all
}

#[test]
fn sse() {
    let usable = is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c");
    assert!(usable, "this test needs a processor with FMA and F16C");
    let state = |bits: u32| {
        let (direction, flush, as_zero) = (bits & 3, bits >> 2 & 1, bits >> 3);
        let env = Env::X86_SSE.with_rounding(DIRECTIONS[direction as usize]);
        let env = env.with_flush_to_zero(flush == 1).with_denormals_are_zero(as_zero == 1);
        (0x1F80 | flush << 15 | direction << 13 | as_zero << 6, env)
    };
    Unit {
        name: "SSE",
        compiler: "cc",
        emulator: "env",
        packages: "gcc",
        frame: [
            ".intel_syntax noprefix; ldmxcsr [rdi+72]; movups xmm0, [rdi]; movups xmm1, [rdi+16]; movups xmm2, [rdi+32];",
            "stmxcsr [rdi+64]; ret",
        ],
        instructions: sse_instructions(),
        states: (0..16).map(state).collect(),
        status: &STATUS[..6],
        quotient: &[],
        anomalies: &[],
        cases: 2400,
    }
    .check();
}

fn x87_instructions() -> Vec<Instruction> {
    const STATUS: &str = "fnstsw [rdi+64];";
    let float = |name: &str, format, text: &str| {
        Instruction::new(name, format, format!("{text}; {STATUS} fstp tbyte ptr [rdi+48];"))
    };
    let full_precision = |env: Env| env.with_precision(None);
    let mut all = vec![
        float("sqrt", "f80", "fsqrt"),
        float("round_to_integral", "f80", "frndint"),
        float("log_b", "f80", "fxtract; fstp st(0)"),
        float("scale_b", "f80", "fild qword ptr [rdi+16]; fxch; fscale"),
        float("neg", "f80", "fchs"),
        float("abs", "f80", "fabs"),
    ];
    for name in ["add", "sub", "mul", "div"] {
        all.push(float(name, "f80", &format!("f{name} st, st(1)")));
    }
    // A partial remainder sets C2, and C1 is a bit of the quotient.
    for (name, mnemonic) in
        [("remainder_quotient", "fprem1"), ("truncated_remainder_quotient", "fprem")]
    {
        all.push(float(name, "f80", &format!("1: {mnemonic}; fnstsw ax; test ah, 4; jnz 1b")));
    }
    for (name, mnemonic) in [("compare_quiet", "fucomi"), ("compare_signaling", "fcomi")] {
        all.push(Instruction::new(
            name,
            "f80",
            format!("{mnemonic} st, st(1); {STATUS} {STORE_ORDERING}"),
        ));
    }
    let memory = [
        ("f32", "f", "dword"),
        ("f64", "f", "qword"),
        ("i16", "fi", "word"),
        ("i32", "fi", "dword"),
        ("i64", "fi", "qword"),
    ];
    for (format, prefix, size) in memory {
        let store = format!("{prefix}stp {size} ptr [rdi+48]; {STATUS}");
        all.extend([
            Instruction::new(&format!("to_{format}"), "f80", store)
                .behaving(full_precision)
                .withholding(Flags::DENORMAL_INPUT),
            float("to_f80", format, &format!("{prefix}ld {size} ptr [rdi]"))
                .behaving(full_precision),
        ]);
    }
    all
}

#[test]
fn x87() {
    let mut states = Vec::new();
    for (direction, rounding) in (0..).zip(DIRECTIONS) {
        for (field, limit) in [(0, 24), (2, 53), (3, 0)] {
            let env = Env::X87.with_rounding(rounding).with_precision(NonZeroU32::new(limit));
            states.push((0x7F | direction << 10 | field << 8, env));
        }
    }
    Unit {
        name: "x87",
        compiler: "cc",
        emulator: "env",
        packages: "gcc",
        frame: [".intel_syntax noprefix; fninit; fldcw [rdi+72]; fld tbyte ptr [rdi+16]; fld tbyte ptr [rdi];", "fninit; ret"],
        instructions: x87_instructions(),
        states,
        status: &STATUS,
        quotient: &[9, 14, 8],
        anomalies: &[],
        cases: 3600,
    }
    .check();
}
