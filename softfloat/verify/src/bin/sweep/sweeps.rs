//! The list of sweeps.

use anyhow::{Result, bail, ensure};
use binade_softfloat::catalogue::{Call, DIRECTIONS, Format, Kind};
use binade_softfloat::mode::direction::TowardPositive;
use binade_softfloat::mode::{Ieee, Rounded};
use binade_softfloat::{
    BF16, EngineOnly, Env, F4E2M1Fn, F6E2M3Fn, F6E3M2Fn, F8E3M4, F8E4M3, F8E4M3B11Fnuz, F8E4M3Fn,
    F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F16, F32, Flags, Float, HostPath, Mode, Packed, Rounding,
    Standard, TF32,
};
use binade_softfloat_verify::{Gate, Generator, Item, Request};

use crate::oracles::{self, Answer, Row, answer};

/// A set of cases, in parts that each take a few seconds at most.
pub struct Sweep {
    pub name: String,
    pub parts: u32,
    pub run: Box<dyn FnMut(u32) -> Result<()>>,
}

/// Returns the first case of a row that the library gets wrong, with its answer.
#[inline(never)]
fn first_fault(high: u32, row: &Row, library: impl Fn(u32) -> Answer) -> Option<(u32, Answer)> {
    let mut answers = (0..1 << 16).map(|low| (high << 16 | low, library(high << 16 | low)));
    answers.find(|&(case, got)| got != row[case as usize % row.len()])
}

/// Sweeps 2^32 cases: a binary32 operand, or two operands of 16 bits.
fn every_word(
    call: Call,
    env: Env,
    has_host_path: bool,
    mut oracle: impl FnMut(u32, &mut Row) + 'static,
    engine: impl Fn(u32) -> Answer + 'static,
    host: impl Fn(u32) -> Answer + 'static,
) -> Sweep {
    const PARTS: u32 = 128;
    const ROWS: u32 = (1 << 16) / PARTS;
    let direction = DIRECTIONS
        .iter()
        .find(|(_, rounding)| *rounding == env.rounding)
        .map_or("", |(word, _)| word);
    let run = move |part| {
        let mut row = [0; 1 << 16];
        for high in part * ROWS..(part + 1) * ROWS {
            oracle(high, &mut row);
            let on_host = has_host_path.then(|| first_fault(high, &row, &host));
            let faults = [first_fault(high, &row, &engine), on_host.flatten()];
            for (path, fault) in ["engine", "host path"].into_iter().zip(faults) {
                let Some((case, got)) = fault else { continue };
                let [got, right] = [got, row[case as usize % row.len()]]
                    .map(|answer| format!("{:x} {:02x}", answer as u32, answer >> 32));
                bail!(
                    "for the operand bits {case:08x} the {path} gives {got}, and the oracle {right}"
                );
            }
        }
        Ok(())
    };
    Sweep {
        name: format!("{call} {} {direction}", call.format()),
        parts: PARTS,
        run: Box::new(run),
    }
}

/// Sweeps a method of the typed interface in the mode `M`, in the engine and on any host path of its result.
macro_rules! sweep {
    ($call:expr, $host_path:expr, $oracle:expr, |$case:ident, $behavior:ident| $outcome:expr) => {
        every_word(
            $call,
            M::ENV,
            $host_path != HostPath::Unavailable,
            $oracle,
            sweep!(@ $case, $behavior = EngineOnly(M::default()), $outcome),
            sweep!(@ $case, $behavior = M::default(), $outcome),
        )
    };
    (@ $case:ident, $behavior:ident = $value:expr, $outcome:expr) => {
        |$case: u32| {
            let $behavior = $value;
            let (bits, flags) = $outcome;
            answer(bits, flags)
        }
    };
}

#[inline(always)]
fn encoding<S: Standard<W>, const W: usize>(
    (value, flags): (Float<S, W>, Flags),
) -> (S::Bits, Flags) {
    (value.to_bits(), flags)
}

fn in_mode<M: Mode>(all: &mut Vec<Sweep>) {
    let find =
        |name, format| Call::new(name, Format::Binary(format)).expect("the catalogue has it");
    macro_rules! pairs {
        ($($type:ident)*) => {$(
            pairs!($type "add" add_with oracles::sum_to_odd);
            pairs!($type "mul" mul_with |left, right| left * right);
            pairs!($type "div" div_with |left, right| left / right);
        )*};
        ($type:ident $name:literal $method:ident $compute:expr) => {
            let call = find($name, $type::FORMAT);
            all.push(sweep!(call, $type::host_path(), oracles::arithmetic(call, M::ENV, $compute), |case, behavior| {
                encoding($type::from_bits((case >> 16) as u16).$method($type::from_bits(case as u16), behavior))
            }));
        };
    }
    pairs!(F16 BF16);

    let call = find("sqrt", F32::FORMAT);
    all.push(sweep!(call, F32::host_path(), oracles::square_root(M::ENV), |case, behavior| {
        encoding(F32::from_bits(case).sqrt_with(behavior))
    }));

    macro_rules! narrowing {
        ($($type:ident)*) => {$(
            let call = Call::conversion(call.format(), Format::Binary($type::FORMAT)).expect("both are binary");
            all.push(sweep!(call, $type::host_path(), oracles::narrowing(call, M::ENV), |case, behavior| {
                encoding(F32::from_bits(case).convert_with::<$type>(behavior))
            }));
        )*};
    }
    narrowing!(F16 BF16 TF32 F8E5M2 F8E4M3 F8E3M4 F8E4M3Fn F8E4M3Fnuz F8E5M2Fnuz F8E4M3B11Fnuz F6E2M3Fn F6E3M2Fn F4E2M1Fn);

    macro_rules! packing {
        ($($format:ident)*) => {$(
            let call = Call::conversion(call.format(), Format::Packed(Packed::$format)).expect("the source is binary");
            all.push(sweep!(call, HostPath::Unavailable, oracles::narrowing(call, M::ENV), |case, behavior| {
                Packed::$format.encode_with(F32::from_bits(case), behavior)
            }));
        )*};
    }
    packing!(E8M0 Unsigned11 Unsigned10);
}

/// Sweeps every operation of two operands against the model, one to a part. Those that round run in every
/// direction, and the rest of the behaviour is random.
fn every_pair(format: Format) -> Sweep {
    let calls: Vec<_> =
        Call::all(format).filter(|call| call.operation().operands == [Kind::Bits; 2]).collect();
    let parts = calls.len() as u32;
    let run = move |part: u32| {
        let (call, mut gate, mut generator) =
            (calls[part as usize], Gate::default(), Generator::new(part.into()));
        let rounds = ["add", "sub", "mul", "div"].contains(&call.operation().name);
        let count = 1_u64 << format.width();
        for pair in 0..count * count {
            let env = generator.behavior();
            for &rounding in
                if rounds { &Rounding::ALL } else { std::slice::from_ref(&env.rounding) }
            {
                let operands = [pair / count, pair % count].map(Item::bits).into();
                gate.check(&Request { call, env: env.with_rounding(rounding), operands });
            }
        }
        let faults = gate.take_faults();
        ensure!(faults.is_empty(), "{faults}");
        Ok(())
    };
    Sweep { name: format!("pairs {format}"), parts, run: Box::new(run) }
}

pub fn all() -> Vec<Sweep> {
    let mut all = Vec::new();
    in_mode::<Ieee>(&mut all);
    in_mode::<Rounded<Ieee, TowardPositive>>(&mut all);
    let small = Format::named()
        .filter(|(_, format)| matches!(format, Format::Binary(_)) && format.width() <= 8);
    all.extend(small.map(|(_, format)| every_pair(format)));
    all
}
