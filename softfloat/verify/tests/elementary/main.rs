//! The elementary functions against MPFR. `BINADE_ELEMENTARY_SCALE` multiplies the number of random
//! cases, and is their seed too.

mod bounds;
mod first_try;
mod model;
mod typed;

use binade_softfloat::catalogue::Format;
use binade_softfloat_verify::Generator;

fn format(name: &str) -> Format {
    name.parse().expect("the format has that name")
}

/// Returns a generator, and how many cases to take from it.
fn random(cases: u64) -> (Generator, u64) {
    let scale = std::env::var("BINADE_ELEMENTARY_SCALE")
        .map_or(1, |text| text.parse().expect("BINADE_ELEMENTARY_SCALE is a whole number"));
    (Generator::new(scale), cases * scale)
}
