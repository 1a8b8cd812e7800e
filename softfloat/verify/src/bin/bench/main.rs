//! Times the library beside its peers, and prints the ratios, worst first.
//!
//! With arguments, only the cells whose label has one of the words of each argument are timed, and
//! words are split at commas: `bench engine f32,f64 add`.
#![allow(unsafe_code, reason = "the peers are C libraries")]

mod berkeley;
mod mpfr;
mod native;
mod operands;
mod table;

fn main() {
    let mut table = table::Table::new(std::env::args().skip(1).collect());
    for mix in [operands::Mix::Normal, operands::Mix::Edges] {
        berkeley::run(&mut table, mix);
        native::run(&mut table, mix);
        mpfr::run(&mut table, mix);
    }
    table.print();
}
