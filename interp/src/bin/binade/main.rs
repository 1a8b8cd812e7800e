//! The `binade` command.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use binade_interp::{Disk, Engine, Loader, Options, Outcome, Program, Style, Target, Trap};
use clap::{Args, Parser, Subcommand, ValueEnum};

const REJECTED: u8 = 1;
const BAD_USAGE: u8 = 2;
/// What a shell reports for a program that a closed pipe has ended: 128 and the number of SIGPIPE.
const PIPE_CLOSED: u8 = 141;

/// The reference interpreter of the Binade specification.
#[derive(Parser)]
#[command(
    name = "binade",
    version,
    after_help = "\
Examples:
  binade run sum.rue --engine soft
  binade check sum.rue --error-format json
  binade explain E0206
  binade explain 3.12:7"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check a program and run it. The exit status is the program's, 1 if it is rejected, or 101 on a trap.
    Run {
        #[command(flatten)]
        source: Source,
        /// How floats are computed. The bits are the same either way.
        #[arg(long, default_value_t)]
        engine: Engine,
        /// The machine whose NaNs the program sees.
        #[arg(long, default_value_t)]
        target: Target,
    },
    /// Check a program without running it. The exit status is 1 if it is rejected.
    Check(Source),
    /// Print an error's page, a clause or a section of the book.
    Explain {
        /// For example E0206, 3.12:7 or 3.12.
        topic: String,
    },
}

#[derive(Args)]
struct Source {
    /// The program's root file.
    file: PathBuf,
    /// How errors are written to stderr.
    #[arg(long, value_enum, default_value = "text")]
    error_format: ErrorFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum ErrorFormat {
    Text,
    Json,
}

/// Writes to stderr, without colours unless it is a terminal, and gives `status`.
fn fail(status: u8, message: &str) -> u8 {
    // If stderr is closed there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{}", message.trim_end());
    status
}

/// The program, or the exit status after saying why there is none.
fn compile(file: &Path, format: ErrorFormat) -> Result<Program, u8> {
    let bytes = Disk.read(file).map_err(|error| {
        fail(BAD_USAGE, &format!("error: cannot read {}: {error}", file.display()))
    })?;
    Program::compile(file, bytes, &Disk).map_err(|rejection| match format {
        ErrorFormat::Text => fail(REJECTED, &rejection.to_text(Style::Coloured)),
        ErrorFormat::Json => fail(REJECTED, &rejection.to_json()),
    })
}

fn run(program: &Program, options: Options) -> io::Result<u8> {
    let mut stdout = io::stdout().lock();
    // With no room in the buffer, a terminal gets each line as it is printed.
    let mut output =
        BufWriter::with_capacity(if stdout.is_terminal() { 0 } else { 1 << 16 }, &mut stdout);
    let outcome = program.run(options, &mut output)?;
    output.flush()?;
    Ok(match outcome {
        Outcome::Exited(status) => status,
        Outcome::Trapped(trapped) if io::stderr().is_terminal() => {
            fail(Trap::STATUS, &trapped.diagnostic().to_text(program.sources(), Style::Coloured))
        }
        // Another program gets the one line that 8.1:1 promises, byte for byte.
        Outcome::Trapped(trapped) => {
            writeln!(io::stderr(), "{}", trapped.message).map_or(Trap::STATUS, |()| Trap::STATUS)
        }
        Outcome::OutOfSteps => unreachable!("no limit was set"),
    })
}

fn explain(topic: &str) -> io::Result<u8> {
    let topic = if topic.contains([':', '.']) { topic.to_owned() } else { topic.to_uppercase() };
    match binade_interp::explain(&topic) {
        Some(text) => io::stdout().write_all(text.as_bytes()).map(|()| 0),
        None => Ok(fail(
            BAD_USAGE,
            &format!(
                "error: the book has no error code, clause or section `{topic}`; try E0206 or 3.12:7"
            ),
        )),
    }
}

fn main() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Run { source, engine, target } => compile(&source.file, source.error_format)
            .map_or_else(Ok, |program| run(&program, Options { engine, target, step_limit: None })),
        Command::Check(source) => Ok(compile(&source.file, source.error_format).err().unwrap_or(0)),
        Command::Explain { topic } => explain(&topic),
    };
    ExitCode::from(status.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => PIPE_CLOSED,
        _ => fail(1, &format!("error: cannot write to standard output: {error}")),
    }))
}
