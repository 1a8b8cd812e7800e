//! The evaluator: one register machine for compile time and for run time (3.12:47).

mod arithmetic;
mod execute;
mod float;
mod integer;
mod machine;
mod service;
mod strings;
mod text;
mod trap;

pub use float::round_literal;
pub use machine::{Machine, Stop, Store};
pub use trap::Trap;
