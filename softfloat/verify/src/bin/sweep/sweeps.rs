//! The list of sweeps.

use anyhow::{Error, anyhow, ensure};
use binade_softfloat::catalogue::{Call, DIRECTIONS, Format, Kind};
use binade_softfloat::mode::direction::TowardPositive;
use binade_softfloat::mode::{Ieee, Rounded};
use binade_softfloat::{
    BF16, BinaryStandard, EngineOnly, F4E2M1Fn, F6E2M3Fn, F6E3M2Fn, F8E3M4, F8E4M3, F8E4M3B11Fnuz,
    F8E4M3Fn, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F16, F32, Flags, Float, Mode, Packed, Rounding, TF32,
};
pub use binade_softfloat_verify::sweep::Sweep;
use binade_softfloat_verify::{Gate, Generator, Item, Request};

use crate::oracles::{self, Answer, Row, answer};

/// Sweeps 2^32 cases: a binary32 operand, or two operands of 16 bits.
fn every_word(
    name: String,
    mut oracle: impl FnMut(u32, &mut Row) + 'static,
    library: impl Fn(u32) -> Answer + 'static,
) -> Sweep {
    const PARTS: u32 = 128;
    const ROWS: u32 = (1 << 16) / PARTS;
    let run = move |part| {
        let mut row = [0; 1 << 16];
        for high in part * ROWS..(part + 1) * ROWS {
            oracle(high, &mut row);
            for (low, &right) in row.iter().enumerate() {
                let case = high << 16 | low as u32;
                let got = library(case);
                if got != right {
                    return Err(disagreement(case, got, right));
                }
            }
        }
        Ok(())
    };
    Sweep { name, parts: PARTS, run: Box::new(run) }
}

#[cold]
fn disagreement(case: u32, got: Answer, right: Answer) -> Error {
    let [got, right] =
        [got, right].map(|answer| format!("{:x} {:02x}", answer as u32, answer >> 32));
    anyhow!("for the operand bits {case:08x} the library gives {got}, and the oracle {right}")
}

#[inline(always)]
fn encoding<S: BinaryStandard<W, Bits: Into<u64>>, const W: usize>(
    (value, flags): (Float<S, W>, Flags),
) -> Answer {
    answer(value.to_bits(), flags)
}

fn in_mode<M: Mode>(all: &mut Vec<Sweep>) {
    let (direction, _) = DIRECTIONS
        .into_iter()
        .find(|&(_, rounding)| rounding == M::ENV.rounding)
        .expect("each direction has a word");
    let find =
        |name, format| Call::new(name, Format::Binary(format)).expect("the catalogue has it");

    // Sweeps a method of the typed interface on each of the listed paths.
    macro_rules! sweep {
        ($call:ident $($path:ident)*, $oracle:expr, |$case:ident, $behavior:ident| $answer:expr) => {$(
            let name = format!("{} {} {direction} {}", $call, $call.format(), stringify!($path));
            all.push(every_word(name, $oracle, |$case| {
                let $behavior = sweep!($path);
                $answer
            }));
        )*};
        (engine) => { EngineOnly(M::default()) };
        (host) => { M::default() };
    }

    macro_rules! pairs {
        ($($type:ident)*) => {$(
            pairs!($type "add" add_with oracles::sum_to_odd);
            pairs!($type "mul" mul_with |left, right| left * right);
            pairs!($type "div" div_with |left, right| left / right);
        )*};
        ($type:ident $name:literal $method:ident $compute:expr) => {
            let call = find($name, $type::FORMAT);
            sweep!(call engine host, oracles::arithmetic(call, M::ENV, $compute), |case, behavior| {
                let [left, right] = [(case >> 16) as u16, case as u16].map($type::from_bits);
                encoding(left.$method(right, behavior))
            });
        };
    }
    pairs!(F16 BF16);

    let call = find("sqrt", F32::FORMAT);
    sweep!(call engine host, oracles::square_root(M::ENV), |case, behavior| {
        encoding(F32::from_bits(case).sqrt_with(behavior))
    });

    // Conversions have no host path.
    let from_f32 = |target| {
        Call::conversion(Format::Binary(F32::FORMAT), target).expect("the source is binary")
    };
    macro_rules! narrowing {
        ($($type:ident)*; $($packed:ident)*) => {
            $(let call = from_f32(Format::Binary($type::FORMAT));
            sweep!(call engine, oracles::narrowing(call, M::ENV), |case, behavior| {
                encoding(F32::from_bits(case).convert_with::<$type>(behavior))
            });)*
            $(let call = from_f32(Format::Packed(Packed::$packed));
            sweep!(call engine, oracles::narrowing(call, M::ENV), |case, behavior| {
                let (code, flags) = Packed::$packed.encode_with(F32::from_bits(case), behavior);
                answer(code, flags)
            });)*
        };
    }
    narrowing! {
        F16 BF16 TF32 F8E5M2 F8E4M3 F8E3M4 F8E4M3Fn F8E4M3Fnuz F8E5M2Fnuz F8E4M3B11Fnuz F6E2M3Fn F6E3M2Fn F4E2M1Fn;
        E8M0 Unsigned11 Unsigned10
    }
}

/// Sweeps every operation of two operands against the model, one to a part. Those that round run in every
/// direction, and the rest of the behaviour is random.
fn every_pair(format: Format) -> Sweep {
    let is_wanted = |call: &Call| {
        call.operation().operands == [Kind::Bits; 2] && call.operation().clause.starts_with("14.")
    };
    let calls: Vec<_> = Call::all(format).filter(is_wanted).collect();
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
