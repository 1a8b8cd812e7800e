//! Times the library beside its peers, and prints the ratios, worst first.
//!
//! Arguments choose the cells: `bench engine f32,f64 add`.
#![allow(unsafe_code, reason = "the peers are C libraries")]

mod berkeley;
mod mpfr;
mod native;
mod operands;

use binade_softfloat_verify::bench::{Mix, Table};

fn main() {
    let mut table = Table::from_arguments();
    for mix in Mix::ALL {
        berkeley::run(&mut table, mix);
        native::run(&mut table, mix);
        mpfr::run(&mut table, mix);
    }
    table.print();
}
