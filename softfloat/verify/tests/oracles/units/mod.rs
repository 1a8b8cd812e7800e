//! The presets against machine instructions: those of this processor, and others under QEMU.
//!
//! Each instruction becomes an assembly function that takes a record of `driver.c`. The function sets the control
//! register, clears the flags, loads the operands, runs the instruction, and stores its result and the flags.

mod arm;
mod power_pc;
mod risc_v;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod x86;

use std::fmt::Write;
use std::process::Command;

use binade_softfloat::catalogue::{Call, Value};
use binade_softfloat::{Env, Flags};
use binade_softfloat_verify::{Anomaly, Gate, Generator, Item, Request};

use crate::model::weight;
use crate::tool;

const RECORD_BYTES: usize = 80;

/// A machine instruction, and the operation that it performs.
struct Instruction {
    call: Call,
    /// The body of its function. Statements end with `;`.
    assembly: String,
    /// Turns the behaviour that the control register selects into the one that this instruction has.
    behavior: Box<dyn Fn(Env) -> Env>,
    /// The flags that its manual says it never raises, whatever the operation would.
    withheld: Flags,
}

impl Instruction {
    fn new(name: &str, format: &str, assembly: String) -> Self {
        let call = Call::new(name, format.parse().unwrap()).unwrap();
        Self { call, assembly, behavior: Box::new(|env| env), withheld: Flags::NONE }
    }

    fn behaving(self, behavior: impl Fn(Env) -> Env + 'static) -> Self {
        Self { behavior: Box::new(behavior), ..self }
    }

    fn withholding(self, withheld: Flags) -> Self {
        Self { withheld, ..self }
    }
}

/// A floating-point unit.
struct Unit {
    name: &'static str,
    /// The compiler and its options.
    compiler: &'static str,
    /// The emulator and its options.
    emulator: &'static str,
    /// The Debian packages of those two.
    packages: &'static str,
    /// The assembly before and after the body of each function.
    frame: [&'static str; 2],
    instructions: Vec<Instruction>,
    /// Each value of the control register, with the behaviour that it selects.
    states: Vec<(u32, Env)>,
    /// The place of each flag in the status register.
    status: &'static [(u32, Flags)],
    /// The places in the status register of the bits of a quotient, from the lowest.
    quotient: &'static [u32],
    anomalies: &'static [Anomaly],
    /// The cases for each instruction, over all states, before weighting.
    cases: u32,
}

impl Unit {
    fn assembly(&self) -> String {
        let [prologue, epilogue] = self.frame;
        let (mut code, mut table) = (String::new(), String::new());
        for (index, instruction) in self.instructions.iter().enumerate() {
            writeln!(
                code,
                ".p2align 4\nrun_{index}: {prologue} {} {epilogue}",
                instruction.assembly
            )
            .unwrap();
            writeln!(table, ".quad run_{index}").unwrap();
        }
        let stack = ".section .note.GNU-stack, \"\", %progbits";
        format!(
            ".text\n{code}.data\n.p2align 3\n.globl instructions\ninstructions:\n{table}{stack}\n"
        )
    }

    /// Builds the driver, and passes the records through it.
    fn execute(&self, records: &[u8]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let (table, driver) = (folder.path().join("table.s"), folder.path().join("driver"));
        std::fs::write(&table, self.assembly()).unwrap();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/oracles/units/driver.c");
        let command = |words: &str| {
            let mut words = words.split(' ');
            let mut command = Command::new(words.next().unwrap());
            command.args(words);
            command
        };
        let options = ["-O1", "-Wall", "-Wextra", "-Werror", "-static", source];
        tool::run(
            command(self.compiler).args(options).arg(table).arg("-o").arg(&driver),
            &[],
            self.packages,
        );
        tool::run(command(self.emulator).arg(driver), records, self.packages)
    }

    /// Returns each request, with the index of its instruction and its value of the control register.
    fn requests(&self) -> Vec<(Request, usize, u32)> {
        let (mut generator, mut requests) = (Generator::new(87), Vec::new());
        for (index, instruction) in self.instructions.iter().enumerate() {
            let witnesses = Anomaly::witnesses(self.anomalies, &instruction.call);
            for &(control, env) in &self.states {
                let env = (instruction.behavior)(env);
                let count = self.cases * weight(&instruction.call) / self.states.len() as u32;
                let generated = (0..count).map(|_| generator.request(instruction.call, env));
                let witnesses = witnesses.iter().filter(|witness| witness.env == env).cloned();
                requests
                    .extend(generated.chain(witnesses).map(|request| (request, index, control)));
            }
        }
        requests
    }

    fn check(&self) {
        let (requests, mut records) = (self.requests(), Vec::new());
        for (request, index, control) in &requests {
            let [a, b, c] = request.low_bits();
            let selection = (*index as u128) << 96 | u128::from(*control) << 64;
            records.extend([a, b, c, 0, selection].map(u128::to_le_bytes).as_flattened());
        }
        let answered = self.execute(&records);
        assert_eq!(answered.len(), RECORD_BYTES * requests.len(), "the driver lost records");

        let mut gate = Gate::default();
        let flags_of = |status: u128| {
            let raised = self.status.iter().filter(|(place, _)| status >> place & 1 == 1);
            raised.fold(Flags::NONE, |flags, &(_, flag)| flags | flag)
        };
        for ((request, index, _), record) in requests.iter().zip(answered.chunks(RECORD_BYTES)) {
            let [result, status] =
                [3, 4].map(|field| u128::from_le_bytes(record.as_chunks().0[field]));
            let mut reply = request.reply_from_register(result, flags_of(status));
            if request.name().ends_with("_quotient") {
                let quotient = self
                    .quotient
                    .iter()
                    .rev()
                    .fold(0, |bits, place| bits << 1 | status >> place & 1);
                reply.items.push(Item::Plain(Value::Natural(quotient.into())));
                // The x87 has one place for that flag and for a bit of the quotient.
                reply.flags &= !Flags::ROUNDED_UP;
            }
            let withheld = self.instructions[*index].withheld;
            assert!(!reply.flags.intersects(withheld), "{request} raised {:?}", reply.flags);
            let reported = flags_of(u128::MAX) - withheld;
            gate.check_oracle(request, reply, self.anomalies, |right| {
                right.flags &= reported;
                if let [_, Item::Plain(Value::Natural(quotient))] = &mut right.items[..] {
                    quotient.0[0] %= 1 << self.quotient.len();
                }
            });
        }
        gate.finish(self.name);
    }
}
