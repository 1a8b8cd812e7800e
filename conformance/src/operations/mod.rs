//! Testing floating-point libraries, by the line protocol.
//!
//! A run plans its cells (`plan`), generates their requests (`generate`), and puts them to a process
//! (`adapter`). Each reply is held against the set of right ones (`judge`, `open`). A wrong one is
//! given a clause (`blame`) and joins a group (`findings`), which a known mistake may account for
//! (`explain`). Throughout, requests and replies stay lines of text, and `serve` says what is due.

mod adapter;
mod blame;
mod describe;
mod explain;
mod export;
mod findings;
mod generate;
mod judge;
mod open;
mod plan;
mod protocol;
mod run;
mod serve;
mod stated;
mod table;
mod testfloat;
mod values;

pub(crate) use describe::difference;
pub use export::export;
pub use plan::AdapterOptions;
pub use run::run_adapter;
pub use serve::Server;
pub use stated::run_reference;
pub use table::spelling_table;
pub use testfloat::{TestFloat, testfloat};
