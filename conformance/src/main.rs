//! The `conformance` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use binade_conformance::operations::{self, Server, TestFloat};
use binade_conformance::programs::{self, export};
use binade_conformance::run::Run;
use binade_conformance::selection::Selection;
use binade_conformance::session::{INTERRUPTED, is_interrupted};
use binade_conformance::{coverage, suite::Suite};
use binade_interp::Target;
use binade_spec::Standing;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use indicatif::ProgressBar;

/// Tests an implementation against the Binade specification.
#[derive(Parser)]
#[command(
    name = "conformance",
    version,
    after_help = "\
Examples:
  conformance run 3.12:9
  conformance run --run 'my-rue {file}'
  conformance run --compile 'my-rue {file} -o {exe}' --report report.html
  conformance run --cc 'gcc -O2'
  conformance run --adapter 'python3 my_adapter.py'"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run cases. The exit status is 0 if all pass, 1 if any fails or none ran, and 2 for bad usage.
    #[command(after_help = "\
Examples:
  conformance run 14.1 3.12:9                     some clauses, on the reference
  conformance run --run 'my-rue {file}'           an interpreter
  conformance run --cc 'gcc -O2' --cc 'gcc -O0'   a C compiler, twice
  conformance run --adapter ./my-adapter --format f16,bf16 --operation convert
  conformance run --adapter ./my-libm 18 --max-ulp 1 --arguments worst-cases.txt
  conformance run --adapter ./my-adapter --write-expected-failures known.txt")]
    Run(Box<Run>),
    /// Answer the line protocol on standard input, with Binade's own library.
    #[command(after_help = "\
Example:
  echo 'add f32 ties_even 3f800000 33800000' | conformance serve")]
    Serve {
        /// The preset of a request that names none, such as `arm` or `x86_sse,ftz`.
        #[arg(long)]
        preset: Option<String>,
    },
    /// Count the cases of each clause and error code. The exit status is 1 if any lacks a case.
    Coverage {
        /// Clauses, sections or error codes. With none, all of them.
        scopes: Vec<String>,
    },
    /// List cases: the id, the standing and the clauses of each.
    List(Selection),
    /// Write the cases as files: plain programs, the Rue project's TOML, and vectors of requests and replies.
    #[command(after_help = "\
Example:
  conformance export cases --format f32 --operation add,mul --budget 10000")]
    Export {
        /// Where to write them.
        folder: PathBuf,
        #[command(flatten)]
        selection: Selection,
    },
    /// Generate or verify cases in the format of Berkeley TestFloat.
    #[command(after_help = "\
Example:
  conformance testfloat gen f32 2 | ./my-adder | conformance testfloat ver f32_add")]
    Testfloat(TestFloat),
    /// Write the script that completes this command in a shell.
    #[command(after_help = "\
Example:
  source <(conformance completions bash)")]
    Completions {
        /// The shell.
        shell: Shell,
    },
}

fn list(selection: &Selection, out: &mut impl Write) -> Result<()> {
    let (suite, session) =
        (Suite::embedded()?, selection.session(Duration::ZERO, ProgressBar::hidden()));
    let subjects = programs::select(&suite, selection.generation, "", &session);
    let programs = subjects
        .iter()
        .map(|subject| (&subject.case.id, subject.case.standing, &subject.case.clauses));
    let operations =
        suite.coverage.operations.iter().filter(|case| session.wants(&case.id, &case.clauses));
    for (id, standing, clauses) in
        programs.chain(operations.map(|case| (&case.id, Standing::Portable, &case.clauses)))
    {
        writeln!(out, "{id:50} {standing:10} {}", clauses.join(" "))?;
    }
    session.check_filters()
}

fn export(selection: &Selection, folder: &std::path::Path, out: &mut impl Write) -> Result<()> {
    let (suite, session) =
        (Suite::embedded()?, selection.session(Duration::ZERO, ProgressBar::hidden()));
    let mut subjects = programs::select(&suite, selection.generation, "", &session);
    subjects.retain(|subject| selection.refinements || subject.case.standing == Standing::Portable);
    let [plain, upstream, vectors] =
        ["programs", "upstream", "vectors"].map(|name| folder.join(name));
    let target = Target::default().to_string();
    let files = operations::export(&selection.requests, &session, &vectors)?;
    session.check_filters()?;
    export::plain(&subjects, &target, &plain)?;
    let left_out = export::upstream(&subjects, &target, &upstream)?;
    writeln!(
        out,
        "{}: {} programs\n{}: {} cases",
        plain.display(),
        subjects.len(),
        upstream.display(),
        subjects.len() - left_out.len()
    )?;
    if !left_out.is_empty() {
        writeln!(out, "  left out, as that format cannot state them: {}", left_out.join(" "))?;
    }
    Ok(writeln!(out, "{}: {files} files", vectors.display())?)
}

/// Says whether all was well.
fn execute(command: Command) -> Result<bool> {
    let out = &mut io::stdout();
    match command {
        Command::Run(run) => {
            ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
            Ok(run.execute(out)?.is_success())
        }
        Command::Serve { preset } => {
            let mut server = preset.as_deref().map(Server::under).transpose()?.unwrap_or_default();
            Ok(server.serve(io::stdin().lock(), out.lock()).map(|()| true)?)
        }
        Command::Coverage { scopes } => {
            let (rows, lacking) = coverage::write(out, &Suite::embedded()?.coverage, &scopes)?;
            ensure!(rows > 0, "no clause or error code matches `{}`", scopes.join(" "));
            Ok(lacking == 0)
        }
        Command::List(selection) => list(&selection, out).map(|()| true),
        Command::Export { folder, selection } => export(&selection, &folder, out)
            .with_context(|| format!("cannot export to {}", folder.display()))
            .map(|()| true),
        Command::Testfloat(arguments) => operations::testfloat(arguments),
        Command::Completions { shell } => {
            // Written straight to a closed pipe, the script would end in a panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "conformance", &mut script);
            Ok(out.write_all(&script).map(|()| true)?)
        }
    }
}

fn main() -> ExitCode {
    let is_closed_pipe = |error: &anyhow::Error| {
        error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    // 130 and 141 are what a shell reports for a program that SIGINT or SIGPIPE has ended.
    ExitCode::from(match execute(Cli::parse().command) {
        _ if is_interrupted() => 130,
        Ok(all_well) => u8::from(!all_well),
        Err(error) if is_closed_pipe(&error) => 141,
        Err(error) => {
            eprintln!("error: {error:#}");
            2
        }
    })
}
