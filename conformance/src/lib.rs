//! The conformance suite of the Binade specification: its cases, and running them on the reference, on
//! other implementations of Rue, and on floating-point libraries.

#[cfg(feature = "runner")]
pub mod coverage;
#[cfg(feature = "runner")]
pub mod expected;
pub mod operations;
#[cfg(feature = "runner")]
pub mod process;
#[cfg(feature = "runner")]
pub mod programs;
#[cfg(feature = "runner")]
pub mod report;
pub mod results;
#[cfg(feature = "runner")]
pub mod run;
#[cfg(feature = "runner")]
pub mod session;
#[cfg(feature = "runner")]
pub mod suite;
