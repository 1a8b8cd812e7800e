//! Testing floating-point libraries, by the line protocol.
//!
//! A `run` chooses cells (`options`), asks which are supported (`probe`), shares its budget among them
//! (`plan`), and makes a `job` of each. A job's requests (`generate`) are put to a process (`adapter`).
//! Each reply is held against the set of right ones (`judge`, `open`). A wrong one is given a clause
//! (`blame`) and joins a group (`findings`), which a known mistake may account for (`explain`). An
//! elementary function also gets listed `arguments`, and has its `accuracy` measured. Throughout,
//! requests and replies stay lines of text, and `serve` says what is due.
#![cfg_attr(not(feature = "runner"), allow(dead_code, reason = "the runner uses the rest"))]

mod describe;
mod notation;
mod protocol;
mod stated;
mod table;
mod values;

pub use stated::{answer, check};
pub use table::spelling_table;

cfg_select! {
    feature = "runner" => {
        mod accuracy;
        mod adapter;
        mod arguments;
        mod blame;
        mod clauses;
        mod explain;
        mod export;
        mod findings;
        mod generate;
        mod job;
        mod judge;
        mod open;
        mod options;
        mod plan;
        mod probe;
        mod reference;
        mod run;
        mod serve;
        mod testfloat;

        pub(crate) use describe::difference;
        pub use export::export;
        pub use options::AdapterOptions;
        pub use reference::run_reference;
        pub use run::run_adapter;
        pub use serve::Server;
        pub use testfloat::{TestFloat, testfloat};
    }
    _ => {}
}
