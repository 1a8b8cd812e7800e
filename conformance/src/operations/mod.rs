//! Testing floating-point libraries, by the line protocol.
//!
//! A run plans its cells (`plan`), generates their requests (`generate`), and puts them to a process
//! (`adapter`). Each reply is held against the set of right ones (`judge`, `open`). A wrong one is
//! given a clause (`blame`) and joins a group (`findings`), which a known mistake may account for
//! (`explain`). Throughout, requests and replies stay lines of text, and `serve` says what is due.
#![cfg_attr(not(feature = "runner"), allow(dead_code, reason = "the runner uses the rest"))]

mod describe;
mod notation;
mod protocol;
mod stated;
mod table;
mod values;

pub use stated::{answer, check};
pub use table::spelling_table;

#[cfg(feature = "runner")]
mod adapter;
#[cfg(feature = "runner")]
mod blame;
#[cfg(feature = "runner")]
mod explain;
#[cfg(feature = "runner")]
mod export;
#[cfg(feature = "runner")]
mod findings;
#[cfg(feature = "runner")]
mod generate;
#[cfg(feature = "runner")]
mod judge;
#[cfg(feature = "runner")]
mod open;
#[cfg(feature = "runner")]
mod plan;
#[cfg(feature = "runner")]
mod reference;
#[cfg(feature = "runner")]
mod run;
#[cfg(feature = "runner")]
mod serve;
#[cfg(feature = "runner")]
mod testfloat;

#[cfg(feature = "runner")]
pub(crate) use describe::difference;
#[cfg(feature = "runner")]
pub use {
    export::export,
    plan::AdapterOptions,
    reference::run_reference,
    run::run_adapter,
    serve::Server,
    testfloat::{TestFloat, testfloat},
};
