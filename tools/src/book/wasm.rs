//! Builds `book/playground` for the browser.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace;

const TARGET: &str = "wasm32-unknown-unknown";

/// What to tell someone who has no [`Toolchain`].
pub const ADVICE: &str =
    "To get the Run buttons, the playground and the inspector, install `clang` and `llvm-ar`,
run `rustup target add wasm32-unknown-unknown`, and build the book again.";

/// Proof that the Rust and the C compiler on the path can both make WebAssembly.
pub struct Toolchain(());

/// What a command prints, if it succeeds.
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

impl Toolchain {
    /// # Errors
    ///
    /// If a part is missing. The error says which.
    pub fn find() -> Result<Toolchain> {
        let library = output_of("rustc", &["--print", "target-libdir", "--target", TARGET]);
        let library = library.context("there is no rustc")?;
        ensure!(Path::new(&library).is_dir(), "Rust has no target {TARGET}");
        let targets = output_of("clang", &["--print-targets"]).unwrap_or_default();
        ensure!(targets.contains("wasm32"), "there is no clang that makes WebAssembly");
        output_of("llvm-ar", &["--version"]).context("there is no llvm-ar")?;
        Ok(Toolchain(()))
    }

    /// Gives the path of the module.
    pub(super) fn build_module(&self) -> Result<PathBuf> {
        let folder = workspace().join("target");
        let status = Command::new("cargo")
            .current_dir(workspace())
            .env("CC_wasm32_unknown_unknown", "clang")
            .env("AR_wasm32_unknown_unknown", "llvm-ar")
            // The library then asks for its longest table when it needs it, and the module is smaller.
            .env("RUSTFLAGS", "--cfg binade_supplied_table")
            .args(["rustc", "--package", "binade-playground", "--lib", "--crate-type", "cdylib"])
            .args(["--profile", "wasm", "--target", TARGET, "--target-dir"])
            .arg(&folder)
            .status()
            .context("cannot run cargo")?;
        ensure!(status.success(), "the WebAssembly module did not build");
        Ok(folder.join(TARGET).join("wasm/binade_playground.wasm"))
    }
}
