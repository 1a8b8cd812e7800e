//! The gates of f32 in the `formats` preview: Rue programs held against oracles that share nothing
//! with the library, and the planted faults that each must catch.

mod numbers;
mod text;

use std::collections::HashMap;
use std::path::PathBuf;

use binade_interp::{Engine, Options, Outcome, Preview, Program};

const ENGINES: [Engine; 2] = [Engine::Host, Engine::Soft];

/// Runs a program with the preview on, and returns its status and its output.
fn run(source: &str, modules: &HashMap<PathBuf, String>, engine: Engine) -> (u8, String) {
    let program =
        Program::compile_with("main.rue".as_ref(), source.into(), modules, Preview::Formats)
            .unwrap_or_else(|rejection| panic!("{rejection}"));
    let mut output = Vec::new();
    match program.run(Options { engine, ..Options::default() }, &mut output).unwrap() {
        Outcome::Exited(status) => (status, String::from_utf8(output).unwrap()),
        outcome => panic!("{outcome:?}"),
    }
}
