//! The evaluator: one register machine for compile time and for run time (3.12:47).

mod arithmetic;
mod datum;
mod dispatch;
mod execute;
mod float;
mod frame;
mod general;
mod integer;
mod machine;
mod service;
mod strings;
mod text;
mod trace;
mod trap;

pub use datum::{Datum, Float, Reader};
pub use float::satisfies;
pub use machine::{Machine, Stop, Store};
pub use text::{float_text, write_float};
pub use trace::{Event, Observer};
pub use trap::Trap;
