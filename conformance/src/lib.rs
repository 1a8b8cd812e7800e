//! The conformance suite of the Binade specification: its cases, and running them.

pub mod coverage;
pub mod programs;
pub mod report;
pub mod suite;
