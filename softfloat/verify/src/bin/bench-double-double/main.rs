//! Times double-double arithmetic beside QD's, inlined into a C++ loop.
//!
//! The rows `qd` and `gcc` time the operators, and those that start with `unit` time a `PairUnit`.
//! QD is in the accurate configuration, and like this program is built for any x86-64, so that its
//! `fma` is a call. In `unit-qd-fma` it has `-mfma`. Arguments choose cells: `qd,gcc add normal`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use binade_softfloat::{Algorithm, DoubleDouble, Gcc, PairUnit, Qd};
use binade_softfloat_verify::bench::{Mix, Row, Table, over};
use binade_softfloat_verify::double_double::{compile_with_qd, halves, pair};
use fastrand::Rng;

const COUNT: usize = 65_536;
const OPERATIONS: [&str; 4] = ["add", "mul", "div", "sqrt"];

fn ordinary(rng: &mut Rng) -> u128 {
    let high = (1.0 + rng.f64()) * 2_f64.powi(rng.i32(-20..20));
    let low = high * (rng.f64() - 0.5) * 2_f64.powi(-53);
    if rng.bool() { pair(high, low) } else { pair(-high, low) }
}

fn operands(rng: &mut Rng, mix: Mix) -> [u128; 2] {
    let [left, right] = [ordinary(rng), ordinary(rng)];
    let [high, low] = halves(left);
    let whole = |rng: &mut Rng| pair(rng.i32(1..1000).into(), 0.0);
    match if mix == Mix::Normal { 0 } else { rng.u32(..16) } {
        1..4 => [left, pair(-high, halves(right)[1] * high / halves(right)[0])],
        4..7 => [whole(rng), whole(rng)],
        7 | 8 => [pair(high * 2_f64.powi(-990), low * 2_f64.powi(-990)), right],
        9 => [pair([0.0, 0.0, f64::INFINITY, f64::NAN][rng.usize(..4)], 0.0), right],
        _ => [left, right],
    }
}

/// A process that times QD on one set of operands.
struct Peer(Child);

impl Peer {
    fn start(program: &Path, operands: &[[u128; 2]]) -> Self {
        let file = program.with_extension("operands");
        let all_halves = operands.iter().flatten().flat_map(|&bits| halves(bits));
        let bytes: Vec<u8> = all_halves.flat_map(f64::to_ne_bytes).collect();
        std::fs::write(&file, bytes).expect("the operands can be written");
        let child =
            Command::new(program).arg(file).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Self(child.expect("the peer starts"))
    }

    fn pass(&mut self, name: &str) -> f64 {
        let (Some(input), Some(output)) = (&mut self.0.stdin, &mut self.0.stdout) else {
            unreachable!("both are piped")
        };
        let mut line = String::new();
        writeln!(input, "{name}").expect("the peer reads");
        BufReader::new(output).read_line(&mut line).expect("the peer answers");
        line.trim().parse().expect("the answer is a time")
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.0.wait();
    }
}

fn time<A: Algorithm>(table: &mut Table, row: Row, program: &Path) {
    for (mix, name) in Mix::ALL.into_iter().flat_map(|mix| OPERATIONS.map(|name| (mix, name))) {
        if !table.wants(row, mix, name) {
            continue;
        }
        let mut rng = Rng::with_seed(17);
        let mut next = || {
            let [left, right] = operands(&mut rng, mix).map(DoubleDouble::<A>::from_bits);
            [if name == "sqrt" { left.abs() } else { left }, right]
        };
        let all: Vec<_> = (0..COUNT).map(|_| next()).collect();
        let bits: Vec<_> = all.iter().map(|both| both.map(DoubleDouble::<A>::to_bits)).collect();
        let mut peer = Peer::start(program, &bits);
        let mut cell = |ours: &mut dyn FnMut() -> f64| {
            table.time(row, mix, name, ours, &mut || peer.pass(name))
        };
        let unit = PairUnit::acquire();
        match (name, row.name.starts_with("unit")) {
            ("add", false) => cell(&mut over(&all, |&[left, right]| left + right)),
            ("mul", false) => cell(&mut over(&all, |&[left, right]| left * right)),
            ("div", false) => cell(&mut over(&all, |&[left, right]| left / right)),
            (_, false) => cell(&mut over(&all, |&[left, _]| left.sqrt())),
            ("add", true) => cell(&mut over(&all, move |&[left, right]| unit.add(left, right))),
            ("mul", true) => cell(&mut over(&all, move |&[left, right]| unit.mul(left, right))),
            ("div", true) => cell(&mut over(&all, move |&[left, right]| unit.div(left, right))),
            (_, true) => cell(&mut over(&all, move |&[left, _]| unit.sqrt(left))),
        }
    }
}

fn main() {
    let (mut table, folder) =
        (Table::from_arguments(), tempfile::tempdir().expect("a folder can be made"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/bench-double-double/peer.cpp");
    let (plain, fused) = (folder.path().join("plain"), folder.path().join("fused"));
    compile_with_qd(&[source], &plain);
    compile_with_qd(&[source, "-mfma"], &fused);
    let row = |name, peer| Row { name, peer, target: 0.8 };
    time::<Qd>(&mut table, row("qd", "QD"), &plain);
    time::<Gcc>(&mut table, row("gcc", "QD"), &plain);
    time::<Qd>(&mut table, row("unit-qd", "QD"), &plain);
    time::<Qd>(&mut table, row("unit-qd-fma", "QD, -mfma"), &fused);
    time::<Gcc>(&mut table, row("unit-gcc", "QD"), &plain);
    table.print();
}
