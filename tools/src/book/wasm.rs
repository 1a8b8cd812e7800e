//! Builds `book/playground` for the browser.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace;

const TARGET: &str = "wasm32-unknown-unknown";

/// Names a folder whose `bin` has the `cargo` and `rustc` to use, if not those on the path.
const TOOLCHAIN_VARIABLE: &str = "BINADE_WASM_TOOLCHAIN";

/// What to tell someone who has no [`Toolchain`].
pub const ADVICE: &str =
    "To get the Run buttons, the playground and the inspector, install `clang` and `llvm-ar`,
run `rustup target add wasm32-unknown-unknown`, and build the book again.";

/// A Rust and a C compiler that can both make WebAssembly.
pub struct Toolchain {
    /// The folder of `cargo` and `rustc`. It is empty for those on the path.
    bin: PathBuf,
}

/// What a command prints, if it succeeds.
fn output_of(program: impl AsRef<Path>, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program.as_ref()).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

impl Toolchain {
    /// # Errors
    ///
    /// If a part is missing. The error says which.
    pub fn find() -> Result<Toolchain> {
        let bin = match env::var_os(TOOLCHAIN_VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => std::path::absolute(folder)?.join("bin"),
            None => PathBuf::new(),
        };
        let rustc = bin.join("rustc");
        let library = output_of(&rustc, &["--print", "target-libdir", "--target", TARGET]);
        let library = library.with_context(|| format!("cannot run {}", rustc.display()))?;
        ensure!(Path::new(&library).is_dir(), "Rust has no target {TARGET}");
        let targets = output_of("clang", &["--print-targets"]).unwrap_or_default();
        ensure!(targets.contains("wasm32"), "there is no clang that makes WebAssembly");
        output_of("llvm-ar", &["--version"]).context("there is no llvm-ar")?;
        Ok(Toolchain { bin })
    }

    /// Gives the path of the module.
    pub(super) fn build_module(&self) -> Result<PathBuf> {
        let folder = workspace().join("target");
        let status = Command::new(self.bin.join("cargo"))
            .current_dir(workspace())
            .env("RUSTC", self.bin.join("rustc"))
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
