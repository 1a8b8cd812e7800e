//! What the oracle tests and the sweeps of `binade-softfloat` share.
//!
//! The [`model`] says what is right, a [`Generator`] makes hard requests, and a [`Gate`] compares the library
//! and other oracles with the model.

pub mod bench;
pub mod decimal;
pub mod double_double;
pub mod elementary;
mod gate;
mod generate;
pub mod model;
mod request;
#[cfg(feature = "sweep")]
pub mod sweep;
pub mod vector;

pub use gate::{Anomaly, Gate};
pub use generate::Generator;
pub use request::{Item, Reply, Request};
