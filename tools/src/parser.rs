//! Generates the tree-sitter parser from `interp/grammar/grammar.js`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tree_sitter_generate::{ABI_VERSION_MAX, OptLevel, generate_parser_in_directory};

/// The folder that holds `grammar.js`; the generated files are in its `src`.
pub fn grammar_folder() -> PathBuf {
    crate::workspace().join("interp/grammar")
}

/// Writes `parser.c`, its headers and the grammar's JSON descriptions into `output`.
pub fn generate(output: &Path) -> Result<()> {
    let mut warnings = Vec::new();
    generate_parser_in_directory(
        grammar_folder(),
        Some(output),
        None::<PathBuf>,
        ABI_VERSION_MAX,
        None,
        Some("native"),
        true,
        OptLevel::default(),
        &mut warnings,
    )?;
    ensure!(warnings.is_empty(), "the grammar has warnings: {warnings:?}");
    // Only editors' tools read this copy of the grammar, and they regenerate it.
    Ok(fs::remove_file(output.join("grammar.json"))?)
}

#[test]
fn the_committed_parser_is_current() -> Result<()> {
    let fresh = tempfile::tempdir()?;
    generate(fresh.path())?;
    for file in ["parser.c", "node-types.json", "tree_sitter/parser.h"] {
        let committed = fs::read(grammar_folder().join("src").join(file))?;
        let current = committed == fs::read(fresh.path().join(file))?;
        assert!(current, "{file} is out of date: run `cargo generate-parser`");
    }
    Ok(())
}
