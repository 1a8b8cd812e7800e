//! Tests of what the book's cases cannot show: the command, the diagnostics' form, and the limits.

mod command;
mod diagnostics;
mod limits;
mod mutation;
mod preview;
mod session;

use std::collections::HashMap;
use std::path::PathBuf;

use binade_interp::{Options, Outcome, Program, Rejection};

fn no_files() -> HashMap<PathBuf, String> {
    HashMap::new()
}

fn compile(source: &str) -> Result<Program, Rejection> {
    Program::compile("main.rue".as_ref(), source.into(), &no_files())
}

/// What a program prints, followed by its trap's message if it has one.
fn output(source: &str) -> String {
    let mut printed = Vec::new();
    let program = compile(source).unwrap_or_else(|rejection| panic!("{rejection}"));
    if let Outcome::Trapped(trapped) = program.run(Options::default(), &mut printed).unwrap() {
        printed.extend(trapped.message.bytes());
    }
    String::from_utf8(printed).unwrap()
}

/// The codes of a program's errors.
fn codes(source: &str) -> Vec<&'static str> {
    compile(source)
        .err()
        .map(|rejection| rejection.errors.iter().map(|error| error.code).collect())
        .unwrap_or_default()
}
