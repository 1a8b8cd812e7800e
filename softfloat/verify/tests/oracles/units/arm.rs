//! AArch64 under QEMU, in every direction, with and without flushing (FZ and FZ16) and the default NaN.

use binade_softfloat::Rounding::{
    TiesToAway, TiesToEven, TowardNegative, TowardPositive, TowardZero,
};
use binade_softfloat::{Env, Flags};

use super::{Instruction, Unit};

const FORMATS: [(&str, char); 3] = [("f16", 'h'), ("f32", 's'), ("f64", 'd')];

/// Stores the index of the ordering that NZCV holds.
const STORE_ORDERING: &str = "cset x2, eq; mov x3, 2; csel x2, x3, x2, gt; mov x3, 3; csel x2, x3, x2, vs; str x2, [x0, 48];";

fn float(name: &str, format: &str, text: String) -> Instruction {
    Instruction::new(name, format, text + "; str q0, [x0, 48];")
}

/// Lists the instructions of one format, whose registers have the letter `r`.
fn instructions(format: &str, r: char) -> Vec<Instruction> {
    let mut all = vec![
        float("sqrt", format, format!("fsqrt {r}0, {r}1")),
        float("mul_add", format, format!("fmadd {r}0, {r}1, {r}2, {r}3")),
        float("round_to_integral", format, format!("frintx {r}0, {r}1")),
        float("round_to_integral", format, format!("frinta {r}0, {r}1"))
            .behaving(|env| env.with_rounding(TiesToAway))
            .withholding(Flags::INEXACT),
    ];
    let of_two = [
        ("add", "fadd"),
        ("sub", "fsub"),
        ("mul", "fmul"),
        ("div", "fdiv"),
        ("minimum", "fmin"),
        ("maximum", "fmax"),
        ("min_num", "fminnm"),
        ("max_num", "fmaxnm"),
        ("equal_quiet", "fcmeq"),
    ];
    for (name, mnemonic) in of_two {
        all.push(float(name, format, format!("{mnemonic} {r}0, {r}1, {r}2")));
    }
    for (name, mnemonic) in [("compare_quiet", "fcmp"), ("compare_signaling", "fcmpe")] {
        all.push(Instruction::new(
            name,
            format,
            format!("{mnemonic} {r}1, {r}2; {STORE_ORDERING}"),
        ));
    }
    for (integer, sign, register) in
        [("i32", 's', "w2"), ("u32", 'u', "w2"), ("i64", 's', "x2"), ("u64", 'u', "x2")]
    {
        all.push(float(
            &format!("to_{format}"),
            integer,
            format!("ldr x2, [x0]; {sign}cvtf {r}0, {register}"),
        ));
        for (letter, rounding) in "napmz".chars().zip([
            TiesToEven,
            TiesToAway,
            TowardPositive,
            TowardNegative,
            TowardZero,
        ]) {
            let text = format!("fcvt{letter}{sign} {register}, {r}1; str x2, [x0, 48];");
            all.push(
                Instruction::new(&format!("to_{integer}"), format, text)
                    .behaving(move |env| env.with_rounding(rounding)),
            );
        }
    }
    // A conversion between floats ignores FZ16.
    for (target, t) in FORMATS.into_iter().filter(|&(_, t)| t != r) {
        all.push(float(&format!("to_{target}"), format, format!("fcvt {t}0, {r}1")).behaving(
            move |env| {
                env.with_denormals_are_zero(env.denormals_are_zero && r != 'h')
                    .with_flush_to_zero(env.flush_to_zero && t != 'h')
            },
        ));
    }
    if r == 'h' {
        // FZ16 flushes an operand without raising IDC.
        all.iter_mut().for_each(|instruction| instruction.withheld |= Flags::DENORMAL_INPUT);
    }
    all
}

#[test]
fn aarch64() {
    let state = |bits: u32| {
        let (direction, flush, default_nan) = (bits & 3, bits >> 2 & 1, bits >> 3);
        let env = if default_nan == 1 { Env::ARM_DEFAULT_NAN } else { Env::ARM };
        let env = env.with_rounding(
            [TiesToEven, TowardPositive, TowardNegative, TowardZero][direction as usize],
        );
        let env = env.with_flush_to_zero(flush == 1).with_denormals_are_zero(flush == 1);
        (default_nan << 25 | flush << 24 | direction << 22 | flush << 19, env)
    };
    let scalars = FORMATS.into_iter().flat_map(|(format, letter)| instructions(format, letter));
    Unit {
        name: "AArch64",
        compiler: "aarch64-linux-gnu-gcc -march=armv8.6-a+fp16",
        emulator: "qemu-aarch64 -cpu max",
        packages: "gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user",
        frame: [
            "ldr w1, [x0, 72]; msr fpcr, x1; msr fpsr, xzr; ldr q1, [x0]; ldr q2, [x0, 16]; ldr q3, [x0, 32];",
            "mrs x1, fpsr; str x1, [x0, 64]; ret",
        ],
        instructions: scalars.chain([float("to_bf16", "f32", "bfcvt h0, s1".into())]).collect(),
        states: (0..16).map(state).collect(),
        status: &[
            (0, Flags::INVALID),
            (1, Flags::DIVIDE_BY_ZERO),
            (2, Flags::OVERFLOW),
            (3, Flags::UNDERFLOW),
            (4, Flags::INEXACT),
            (7, Flags::DENORMAL_INPUT),
        ],
        quotient: &[],
        anomalies: &[],
        cases: 800,
    }
    .check();
}
