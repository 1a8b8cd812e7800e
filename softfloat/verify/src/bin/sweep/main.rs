//! The exhaustive sweeps of the binary arithmetic, conversions and elementary functions.

mod elementary;
mod oracles;
mod sweeps;

fn main() -> anyhow::Result<()> {
    binade_softfloat_verify::sweep::run(
        sweeps::all().into_iter().chain(elementary::all()).collect(),
    )
}
