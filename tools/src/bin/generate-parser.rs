//! `cargo generate-parser`: regenerates `interp/grammar/src`.

use binade_tools::parser::{generate, grammar_folder};

fn main() -> anyhow::Result<()> {
    generate(&grammar_folder().join("src"))
}
