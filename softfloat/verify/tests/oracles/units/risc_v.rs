//! The F, D and Zfh extensions of RISC-V under QEMU, in every direction.

use binade_softfloat::Rounding::{
    TiesToAway, TiesToEven, TowardNegative, TowardPositive, TowardZero,
};
use binade_softfloat::{Env, Flags};

use super::{Instruction, Unit};

/// Each format, with its suffix and its load, which boxes the value.
const FORMATS: [(&str, char, &str); 3] =
    [("f16", 'h', "flh"), ("f32", 's', "flw"), ("f64", 'd', "fld")];

fn instructions((format, s, load): (&str, char, &str)) -> Vec<Instruction> {
    let loads = format!("{load} ft1, 0(a0); {load} ft2, 16(a0); {load} ft3, 32(a0); ld t1, 0(a0);");
    let float = |name: &str, format, text| {
        Instruction::new(name, format, format!("{loads} {text}; fsd ft0, 48(a0);"))
    };
    let integer = |name: &str, text| {
        Instruction::new(name, format, format!("{loads} {text}; sd t0, 48(a0);"))
    };
    let mut all = vec![
        float("sqrt", format, format!("fsqrt.{s} ft0, ft1")),
        float("mul_add", format, format!("fmadd.{s} ft0, ft1, ft2, ft3")),
    ];
    let of_two = [
        ("add", "fadd"),
        ("sub", "fsub"),
        ("mul", "fmul"),
        ("div", "fdiv"),
        ("minimum_number", "fmin"),
        ("maximum_number", "fmax"),
        ("copy_sign", "fsgnj"),
    ];
    for (name, mnemonic) in of_two {
        all.push(float(name, format, format!("{mnemonic}.{s} ft0, ft1, ft2")));
    }
    for (name, mnemonic) in
        [("equal_quiet", "feq"), ("less_signaling", "flt"), ("less_equal_signaling", "fle")]
    {
        all.push(integer(name, format!("{mnemonic}.{s} t0, ft1, ft2")));
    }
    for (name, t) in [("i32", "w"), ("u32", "wu"), ("i64", "l"), ("u64", "lu")] {
        all.push(integer(&format!("to_{name}"), format!("fcvt.{t}.{s} t0, ft1")));
        all.push(float(&format!("to_{format}"), name, format!("fcvt.{s}.{t} ft0, t1")));
    }
    for (target, t, _) in FORMATS.into_iter().filter(|&(_, t, _)| t != s) {
        all.push(float(&format!("to_{target}"), format, format!("fcvt.{t}.{s} ft0, ft1")));
    }
    all
}

#[test]
fn rv64() {
    let directions = [TiesToEven, TowardZero, TowardNegative, TowardPositive, TiesToAway];
    Unit {
        name: "RISC-V",
        compiler: "riscv64-linux-gnu-gcc -march=rv64gc_zfh",
        emulator: "qemu-riscv64 -cpu rv64,Zfh=true",
        packages: "gcc-riscv64-linux-gnu, libc6-dev-riscv64-cross and qemu-user",
        frame: ["lw t0, 72(a0); fscsr t0;", "frflags t0; sd t0, 64(a0); ret"],
        instructions: FORMATS.into_iter().flat_map(instructions).collect(),
        states: (0..)
            .zip(directions)
            .map(|(field, rounding)| (field << 5, Env::RISC_V.with_rounding(rounding)))
            .collect(),
        status: &[
            (0, Flags::INEXACT),
            (1, Flags::UNDERFLOW),
            (2, Flags::OVERFLOW),
            (3, Flags::DIVIDE_BY_ZERO),
            (4, Flags::INVALID),
        ],
        quotient: &[],
        anomalies: &[],
        cases: 800,
    }
    .check();
}
