//! The evaluator: one register machine for compile time and for run time (3.12:47).

mod arithmetic;
mod dispatch;
mod execute;
mod float;
mod frame;
mod integer;
mod machine;
mod service;
mod strings;
mod text;
mod trace;
mod trap;

pub use float::round_literal;
pub use machine::{Machine, Stop, Store};
pub use text::float_text;
pub use trace::{Event, Observer, Operation};
pub use trap::Trap;
