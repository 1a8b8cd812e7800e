//! `cargo book`: builds the site, and serves it.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use binade_tools::book::{self, ADVICE, Toolchain};
use clap::Parser;

/// Builds the book into target/book.
#[derive(Parser)]
#[command(name = "cargo book")]
enum Command {
    /// Check the specification and build the site.
    Build {
        /// Fail if the examples cannot be made to run, for want of a toolchain for WebAssembly.
        #[arg(long)]
        require_wasm: bool,
    },
    /// Build the site, then serve it on this machine.
    Serve {
        /// The port to listen on.
        #[arg(long, default_value_t = 3000)]
        port: u16,
    },
    /// Test other implementations again, for the page of results.
    Results {
        /// Which, by the names of their files in book/results. The default is all.
        names: Vec<String>,
    },
}

fn run(command: &Command) -> Result<()> {
    let toolchain = match command {
        Command::Results { names } => return book::results::remake(names),
        Command::Build { require_wasm: true } => {
            Ok(Toolchain::find().map_err(|lack| anyhow!("{lack}.\n{ADVICE}"))?)
        }
        _ => Toolchain::find(),
    };
    let site = binade_tools::workspace().join("target/book");
    book::build(&site, toolchain.as_ref().ok())?;
    println!("The book is in {}", site.display());
    if let Err(lack) = toolchain {
        eprintln!("warning: its examples cannot run, because {lack}.\n{ADVICE}");
    }
    if let Command::Serve { port } = *command {
        println!("Serving http://127.0.0.1:{port}/");
        file_serve::ServerBuilder::new(site).hostname("127.0.0.1").port(port).serve()?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run(&Command::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
