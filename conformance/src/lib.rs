//! The conformance suite of the Binade specification: its cases, and running them on the reference, on
//! other implementations of Rue, and on floating-point libraries.

pub mod coverage;
pub mod expected;
pub mod operations;
pub mod process;
pub mod programs;
pub mod report;
pub mod results;
pub mod run;
pub mod session;
pub mod suite;
