//! Times the kernels, views, blocks and conversions of slices beside their peers.
//!
//! Arguments choose cells: `kernels dot,norm 1024 normal`. A time is for one value.

mod conversions;
mod kernels;
mod operands;
mod views;

use binade_softfloat_verify::bench::{Mix, Table};

fn main() {
    let mut table = Table::from_arguments();
    for mix in Mix::ALL {
        let operands = operands::Operands::new(mix);
        kernels::run(&mut table, &operands);
        views::run(&mut table, &operands);
        conversions::run(&mut table, &operands);
    }
    table.print();
}
