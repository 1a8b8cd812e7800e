//! Building the references, and asking them.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use binade_softfloat::catalogue::{CLASSES, Kind, Value};
use binade_softfloat::{DoubleDoubleFormat, Env, Flags, Rounding};
use rug::Float;
use rug::float::Round;
use tempfile::TempDir;

use super::{halves, pair};
use crate::{Item, Reply, Request};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/double_double");

/// The directions that both processors have, each with its number in FPSCR and in MXCSR, and its
/// name in MPFR.
const DIRECTIONS: [(Rounding, u32, u32, Round); 4] = [
    (Rounding::TiesToEven, 0, 0, Round::Nearest),
    (Rounding::TowardZero, 1, 3, Round::Zero),
    (Rounding::TowardPositive, 2, 2, Round::Up),
    (Rounding::TowardNegative, 3, 1, Round::Down),
];

/// The place of each flag in FPSCR and in MXCSR.
const STATUS: [(Flags, Option<u32>, u32); 6] = [
    (Flags::INVALID, Some(29), 0),
    (Flags::DENORMAL_INPUT, None, 1),
    (Flags::DIVIDE_BY_ZERO, Some(26), 2),
    (Flags::OVERFLOW, Some(28), 3),
    (Flags::UNDERFLOW, Some(27), 4),
    (Flags::INEXACT, Some(25), 5),
];

/// Runs a command, and returns its output.
fn run(command: &mut Command, needs: &str) -> Vec<u8> {
    match command.output() {
        Ok(output) if output.status.success() => output.stdout,
        failure => {
            let failure = failure.map(|output| (output.status, String::from_utf8(output.stderr)));
            panic!("{command:?} failed: {failure:?}\nIt needs {needs}.")
        }
    }
}

/// Builds a program on QD in the accurate configuration, with the source of QD on the include path.
///
/// # Panics
///
/// Panics if the compiler, the headers or the source is missing.
pub fn compile_with_qd(arguments: &[&str], program: &Path) {
    let source = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../../target/qd/src");
    let mut command = Command::new("g++");
    command.args(["-O2", "-ffp-contract=off", source, "-I"]).arg(Path::new(HERE).join("include"));
    command.args(arguments).args(["-l:libqd.a", "-o"]).arg(program);
    run(&mut command, "g++, libqd-dev, and the source that softfloat/verify/fetch-qd gets");
}

/// A program that runs libgcc and glibc under QEMU, or else QD.
pub struct Reference {
    format: DoubleDoubleFormat,
    folder: TempDir,
}

impl Reference {
    /// Builds the reference of a format.
    ///
    /// # Panics
    ///
    /// Panics if a tool is missing, and names it.
    pub fn build(format: DoubleDoubleFormat) -> Self {
        let reference = Self { format, folder: TempDir::new().expect("a folder can be made") };
        if format == DoubleDoubleFormat::Qd {
            let library = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/qd/src/dd_real.cpp");
            let arguments = [&format!("{HERE}/qd.cpp"), library, "-Wl,--wrap=log,--wrap=exp"];
            compile_with_qd(&arguments, &reference.program());
        } else {
            let mut command = Command::new("powerpc64le-linux-gnu-gcc");
            command.args(["-O1", "-Wall", "-Wextra", "-Werror", "-static", "-fno-builtin"]);
            command.args([
                "-mabi=ibmlongdouble",
                "-Wno-psabi",
                &format!("{HERE}/ibm.c"),
                "-lm",
                "-o",
            ]);
            run(command.arg(reference.program()), "gcc-powerpc64le-linux-gnu and its C library");
        }
        reference
    }

    fn program(&self) -> PathBuf {
        self.folder.path().join("driver")
    }

    /// Tells whether the compiler is the one whose machine code the library follows. Another may
    /// exchange operands or drop steps, which changes NaNs and flags.
    pub fn is_of_record(&self) -> bool {
        let compiler = match self.format {
            DoubleDoubleFormat::Gcc => "powerpc64le-linux-gnu-gcc",
            DoubleDoubleFormat::Qd => "g++",
        };
        run(Command::new(compiler).arg("-dumpfullversion"), compiler).starts_with(b"12.2.")
    }

    /// Lists the behaviours that the processor can be given.
    pub fn behaviors(&self) -> Vec<Env> {
        let directed = |env: Env| DIRECTIONS.map(|(rounding, ..)| env.with_rounding(rounding));
        if self.format == DoubleDoubleFormat::Gcc {
            return directed(Env::POWER_PC).into();
        }
        let flushed =
            |bits| Env::X86_SSE.with_flush_to_zero(bits & 1 != 0).with_denormals_are_zero(bits > 1);
        (0..4).map(flushed).flat_map(directed).collect()
    }

    /// Returns the flags that are set in a status register.
    fn flags(&self, status: u32) -> Flags {
        let raised = STATUS.iter().filter(|&&(_, fpscr, mxcsr)| {
            let place = if self.format == DoubleDoubleFormat::Gcc { fpscr } else { Some(mxcsr) };
            place.is_some_and(|place| status >> place & 1 == 1)
        });
        raised.fold(Flags::NONE, |flags, &(flag, ..)| flags | flag)
    }

    /// Returns the flags that the processor has.
    pub fn reported(&self) -> Flags {
        self.flags(u32::MAX)
    }

    /// Returns the `struct record` of a request.
    fn record(&self, request: &Request) -> [u64; 10] {
        let (env, mut operands) = (request.env, request.low_bits());
        let direction = DIRECTIONS.iter().find(|(rounding, ..)| *rounding == env.rounding);
        // A function with a direction of its own runs in the default one.
        let &(_, fpscr, mxcsr, round) = direction.unwrap_or(&DIRECTIONS[0]);
        let flush = u32::from(env.flush_to_zero) << 15 | u32::from(env.denormals_are_zero) << 6;
        let control =
            if self.format == DoubleDoubleFormat::Gcc { fpscr } else { mxcsr << 13 | flush };
        let count = operands[1] as i32;
        if request.name() == "nroot" {
            [operands[1], operands[2]] = seed(halves(operands[0])[0], count, round);
        }
        let [a, b, c] = operands.map(|bits| halves(bits).map(f64::to_bits));
        let selection = u64::from(control) << 32 | u64::from(count as u32);
        [a[0], a[1], b[0], b[1], c[0], c[1], 0, 0, selection, 0]
    }

    /// Runs a function of the driver on the operands of each request.
    ///
    /// # Panics
    ///
    /// Panics if the driver fails.
    pub fn ask(&self, function: &str, requests: &[Request]) -> Vec<Reply> {
        let records = requests.iter().flat_map(|request| self.record(request));
        let mut input: File = tempfile::tempfile().expect("a file can be made");
        let bytes: Vec<u8> = records.flat_map(u64::to_le_bytes).collect();
        input.write_all(&bytes).and_then(|()| input.rewind()).expect("the file can be written");
        let mut command = Command::new(match self.format {
            DoubleDoubleFormat::Gcc => "qemu-ppc64le",
            DoubleDoubleFormat::Qd => "env",
        });
        let output = run(command.arg(self.program()).arg(function).stdin(input), "qemu-user");
        assert_eq!(output.len(), bytes.len(), "the driver lost records");
        let reply = |(request, record): (&Request, &[u8])| {
            let [high, low, status] =
                [6, 7, 9].map(|field| u64::from_le_bytes(record.as_chunks().0[field]));
            let (bits, flags) =
                (u128::from(high) << 64 | u128::from(low), self.flags(status as u32));
            match request.call.operation().results {
                [Kind::Class] => {
                    Reply::single(Item::Plain(Value::Class(CLASSES[low as usize].1)), flags)
                }
                _ => request.reply_from_register(bits, flags),
            }
        };
        requests.iter().zip(output.chunks(size_of::<[u64; 10]>())).map(reply).collect()
    }
}

/// Returns MPFR's `log` and `exp` in the seed of a root, each beside the MXCSR bits that it sets.
fn seed(value: f64, degree: i32, round: Round) -> [u128; 2] {
    let (logarithm, log_error) =
        Float::with_val_round(53, Float::with_val(53, value.abs()).ln_ref(), round);
    let (argument, _) = Float::with_val_round(53, &*logarithm.as_neg() / degree, round);
    let power = Float::with_val_round(53, argument.exp_ref(), round);
    [(logarithm, log_error), power]
        .map(|(result, error)| pair(result.to_f64(), f64::from_bits(u64::from(error.is_ne()) << 5)))
}
