//! The elementary functions against MPFR, in all eight directions.

use anyhow::{Result, ensure};
use binade_softfloat::Env;
use binade_softfloat::catalogue::{Format, Kind, Value};
use binade_softfloat_verify::elementary::{calls, check_directions};
use binade_softfloat_verify::sweep::Sweep;
use binade_softfloat_verify::{Gate, Generator, Item};

/// The integer operands that go with every encoding of 8 bits or fewer. Wider ones take the first
/// few.
const COUNTS: [i64; 18] = [
    3,
    -2,
    i64::MAX,
    0,
    1,
    -1,
    2,
    -3,
    4,
    5,
    -7,
    10,
    64,
    -65,
    1001,
    1 << 32,
    -(1 << 40) - 1,
    i64::MIN,
];

/// Sweeps every encoding, and up to 8 bits every pair, one function to a part.
fn every_encoding(format: Format) -> Sweep {
    let (is_small, encodings) = (format.width() <= 8, 0..1_u64 << format.width());
    let calls: Vec<_> = calls(format)
        .filter(|call| is_small || call.operation().operands != [Kind::Bits; 2])
        .collect();
    let parts = calls.len() as u32;
    let run = move |part: u32| {
        let (call, mut gate) = (calls[part as usize], Gate::default());
        let counts = if is_small { &COUNTS } else { &COUNTS[..3] };
        let seconds: Vec<_> = match call.operation().operands {
            [_] => vec![None],
            [_, Kind::Bits] => encodings.clone().map(Item::bits).map(Some).collect(),
            _ => counts.iter().map(|&count| Some(Item::Plain(Value::Count(count)))).collect(),
        };
        for first in encodings.clone() {
            for second in &seconds {
                let operands = [Item::bits(first)].into_iter().chain(second.clone());
                check_directions(&mut gate, call, operands.collect());
            }
        }
        verdict(gate)
    };
    Sweep { name: format!("elementary {format}"), parts, run: Box::new(run) }
}

/// Takes random and boundary operands, one function to a part.
fn aimed(format: Format) -> Sweep {
    const CASES: u32 = 1000;
    let calls: Vec<_> = calls(format).collect();
    let parts = calls.len() as u32;
    let run = move |part: u32| {
        let (call, mut gate) = (calls[part as usize], Gate::default());
        let mut generator = Generator::new(u64::from(format.width()) << 32 | u64::from(part));
        for _ in 0..CASES {
            check_directions(&mut gate, call, generator.request(call, Env::IEEE).operands);
        }
        verdict(gate)
    };
    Sweep { name: format!("elementary, aimed, {format}"), parts, run: Box::new(run) }
}

fn verdict(mut gate: Gate) -> Result<()> {
    let faults = gate.take_faults();
    ensure!(faults.is_empty(), "{faults}");
    Ok(())
}

pub fn all() -> impl Iterator<Item = Sweep> {
    let formats = || {
        Format::named().map(|(_, format)| format).filter(|&format| calls(format).next().is_some())
    };
    let narrow = formats().filter(|format| format.width() <= 16).map(every_encoding);
    narrow.chain(formats().filter(|format| format.width() > 8).map(aimed))
}
