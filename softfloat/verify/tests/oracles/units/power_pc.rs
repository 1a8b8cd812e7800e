//! The scalar unit of POWER9 under QEMU, in every direction, with its binary128 instructions.

use binade_softfloat::Rounding::{TiesToEven, ToOdd, TowardNegative, TowardPositive, TowardZero};
use binade_softfloat::{Env, Flags};
use binade_softfloat_verify::{Anomaly, model};

use super::{Instruction, Unit};

/// Stores the index of the ordering that CR0 holds.
const STORE_ORDERING: &str =
    "li 4, 0; blt 1f; li 4, 1; beq 1f; li 4, 2; bgt 1f; li 4, 3; 1: std 4, 48(3);";

/// Wraps an instruction in the loads of registers 1 to 3 and the store of register 0. Those of binary128 are vector
/// registers, and `lfs` and `stfs` keep every bit of a binary32 value.
fn instruction(name: &str, format: &str, text: &str) -> Instruction {
    let mut instruction = Instruction::new(name, format, String::new());
    let loads = match format {
        "f32" => "lfs 1, 0(3); lfs 2, 16(3); lfs 3, 32(3);",
        "f128" => "lxv 33, 0(3); lxv 34, 16(3); lxv 35, 32(3);",
        _ => "lfd 1, 0(3); lfd 2, 16(3); lfd 3, 32(3); lxsd 1, 0(3);",
    };
    let store = match (format, instruction.call.target().to_string().as_str()) {
        _ if name.starts_with("compare") => STORE_ORDERING,
        (_, "f32") => "stfs 0, 48(3);",
        (_, "f128") => "stxv 32, 48(3);",
        ("f128", _) => "stxsd 0, 48(3);",
        _ => "stfd 0, 48(3);",
    };
    instruction.assembly = format!("{loads} {text}; {store}");
    instruction
}

fn instructions() -> Vec<Instruction> {
    let mut all = Vec::new();
    for (name, operands) in [
        ("add", "0, 1, 2"),
        ("sub", "0, 1, 2"),
        ("mul", "0, 1, 2"),
        ("div", "0, 1, 2"),
        ("sqrt", "0, 1"),
    ] {
        all.extend([
            instruction(name, "f32", &format!("f{name}s {operands}")),
            instruction(name, "f64", &format!("f{name} {operands}")),
            instruction(name, "f128", &format!("xs{name}qp {operands}")),
            instruction(name, "f128", &format!("xs{name}qpo {operands}"))
                .behaving(|env| env.with_rounding(ToOdd)),
        ]);
    }
    let others = [
        ("mul_add", "f32", "fmadds 0, 1, 2, 3"),
        ("mul_add", "f64", "fmadd 0, 1, 2, 3"),
        ("mul_add", "f128", "xsmaddqp 3, 1, 2; vmr 0, 3"),
        ("compare_quiet", "f64", "fcmpu 0, 1, 2"),
        ("compare_signaling", "f64", "fcmpo 0, 1, 2"),
        ("compare_quiet", "f128", "xscmpuqp 0, 1, 2"),
        ("compare_signaling", "f128", "xscmpoqp 0, 1, 2"),
        ("round_to_integral", "f64", "xsrdpic 0, 1"),
        ("round_to_integral", "f128", "xsrqpix 0, 0, 1, 3"),
        ("to_f32", "f64", "frsp 0, 1"),
        ("to_f128", "f64", "xscvdpqp 0, 1"),
        ("to_f64", "f128", "xscvqpdp 0, 1"),
        ("to_i32", "f64", "fctiw 0, 1"),
        ("to_u32", "f64", "fctiwu 0, 1"),
        ("to_i64", "f64", "fctid 0, 1"),
        ("to_u64", "f64", "fctidu 0, 1"),
        ("to_f32", "i64", "fcfids 0, 1"),
        ("to_f32", "u64", "fcfidus 0, 1"),
        ("to_f64", "i64", "fcfid 0, 1"),
        ("to_f64", "u64", "fcfidu 0, 1"),
    ];
    all.extend(others.map(|(name, format, text)| instruction(name, format, text)));
    all
}

const ANOMALIES: &[Anomaly] = &[Anomaly {
    summary: "QEMU 7.2 exchanges down and toward zero when `xsrqpix` takes its direction from FPSCR",
    witness: "round_to_integral f128 zero,power_pc bffe0000000000000000000000000000",
    gives: "bfff0000000000000000000000000000 01",
    covers: |request, _, got| {
        let exchanged = match (request.name(), request.call.format().width(), request.env.rounding)
        {
            ("round_to_integral", 128, TowardZero) => TowardNegative,
            ("round_to_integral", 128, TowardNegative) => TowardZero,
            _ => return false,
        };
        let reply =
            model::apply(&request.call, &request.env.with_rounding(exchanged), &request.values());
        reply.is_ok_and(|reply| reply.items == got.items && reply.flags & Flags::IEEE == got.flags)
    },
}];

#[test]
fn power9() {
    let directions = [TiesToEven, TowardZero, TowardPositive, TowardNegative];
    Unit {
        name: "PowerPC",
        compiler: "powerpc64le-linux-gnu-gcc -mcpu=power9",
        emulator: "qemu-ppc64le -cpu power9",
        packages: "gcc-powerpc64le-linux-gnu, libc6-dev-ppc64el-cross and qemu-user",
        frame: ["lwz 4, 72(3); mtvsrd 0, 4; mtfsf 255, 0;", "mffs 0; stfd 0, 64(3); blr"],
        instructions: instructions(),
        states: (0..)
            .zip(directions.map(|rounding| Env::POWER_PC.with_rounding(rounding)))
            .collect(),
        status: &[
            (25, Flags::INEXACT),
            (26, Flags::DIVIDE_BY_ZERO),
            (27, Flags::UNDERFLOW),
            (28, Flags::OVERFLOW),
            (29, Flags::INVALID),
        ],
        quotient: &[],
        anomalies: ANOMALIES,
        cases: 800,
    }
    .check();
}
