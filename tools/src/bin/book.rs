//! `cargo book`: builds the site, and serves it.

use std::process::ExitCode;

use clap::Parser;

/// Builds the book into target/book.
#[derive(Parser)]
#[command(name = "cargo book")]
enum Command {
    /// Check the specification and build the site.
    Build,
    /// Build the site, then serve it on this machine.
    Serve {
        /// The port to listen on.
        #[arg(long, default_value_t = 3000)]
        port: u16,
    },
}

fn run(command: &Command) -> anyhow::Result<()> {
    let site = binade_tools::book::build()?;
    println!("The book is in {}", site.display());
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
