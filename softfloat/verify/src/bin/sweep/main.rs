//! The exhaustive sweeps of the binary arithmetic and conversions.

mod oracles;
mod sweeps;

fn main() -> anyhow::Result<()> {
    binade_softfloat_verify::sweep::run(sweeps::all())
}
