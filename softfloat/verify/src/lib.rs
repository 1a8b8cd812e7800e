//! What the oracle tests and the sweeps of `binade-softfloat` share.
//!
//! The [`model`] says what is right, a [`Generator`] makes hard requests, and a [`Gate`] compares the library
//! and other oracles with the model.

mod gate;
mod generate;
pub mod model;
mod request;

pub use gate::{Anomaly, Gate};
pub use generate::Generator;
pub use request::{Item, Reply, Request};
