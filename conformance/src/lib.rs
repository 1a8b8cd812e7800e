//! The conformance suite of the Binade specification: its cases, and running them on the reference, on
//! other implementations of Rue, and on floating-point libraries.

pub mod operations;
pub mod results;

cfg_select! {
    feature = "runner" => {
        pub mod coverage;
        pub mod expected;
        pub mod process;
        pub mod programs;
        pub mod report;
        pub mod run;
        pub mod selection;
        pub mod session;
        pub mod suite;
    }
    _ => {}
}
