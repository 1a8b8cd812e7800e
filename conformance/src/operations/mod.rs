//! Testing floating-point libraries, by the line protocol.

mod describe;
mod protocol;
mod serve;
mod stated;
mod values;

use std::path::Path;

use anyhow::{Result, bail};
pub use serve::{Server, serve};
pub use stated::run_reference;

use crate::session::Session;
use crate::suite::Suite;

/// Which requests a library gets.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct AdapterOptions {}

/// Tests the library behind `command`.
pub fn run_adapter(_: &str, _: &AdapterOptions, _: &Suite, _: &Session) -> Result<()> {
    bail!("not written yet")
}

/// Writes static vectors.
pub fn export(_: &AdapterOptions, _: &Session, _: &Path) -> Result<usize> {
    bail!("not written yet")
}

/// TestFloat's generator and verifier.
#[derive(clap::Args, Debug)]
pub struct TestFloat {}

/// Runs TestFloat's generator or verifier.
pub fn testfloat(_: TestFloat) -> Result<bool> {
    bail!("not written yet")
}

/// The operations and their spelling.
pub fn spelling_table() -> String {
    String::new()
}
