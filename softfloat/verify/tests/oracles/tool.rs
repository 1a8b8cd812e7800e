//! Running the programs that some oracles need.

use std::io::{Seek, Write};
use std::process::Command;

/// Runs a command on `input` and returns its output. `needs` says what to install if it fails.
pub fn run(command: &mut Command, input: &[u8], needs: &str) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    file.rewind().unwrap();
    let problem = match command.stdin(file).output() {
        Ok(output) if output.status.success() => return output.stdout,
        Ok(output) => format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)),
        Err(error) => error.to_string(),
    };
    panic!("{command:?} failed: {problem}\nIf a tool is missing: this test needs {needs}.")
}
