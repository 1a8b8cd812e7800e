//! The `conformance` command.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use binade_conformance::programs::{judge::judge, reference};
use binade_conformance::report::{self, Failure};
use binade_conformance::{coverage, suite::Suite};
use binade_interp::{Engine, Options, Target};
use binade_spec::Case;
use clap::{Parser, Subcommand};
use rayon::prelude::*;

/// Runs the cases of the Binade specification.
#[derive(Parser)]
#[command(name = "conformance", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run cases on the reference interpreter. The exit status is 1 if any fails.
    Run {
        /// Clauses (3.12:9), sections (3.12), error codes (E0206) or case ids. With none, every case.
        filters: Vec<String>,
        /// The engines to run on.
        #[arg(long, default_values_t = [Engine::Soft, Engine::Host])]
        engine: Vec<Engine>,
        /// The targets to run for.
        #[arg(long, default_values_t = [Target::X86_64, Target::Aarch64])]
        target: Vec<Target>,
    },
    /// Count the cases of each clause and error code. The exit status is 1 if any lacks a case.
    Coverage {
        /// Clauses, sections or error codes. With none, all of them.
        scopes: Vec<String>,
    },
    /// List cases: the id, the standing and the clauses of each.
    List {
        /// As for `run`.
        filters: Vec<String>,
    },
}

fn failures_of<'a>(case: &'a Case, settings: &[Options]) -> Vec<Failure<'a>> {
    let mut failures: Vec<Failure> = Vec::new();
    for (&options, observed) in settings.iter().zip(reference::observe(case, settings)) {
        let Err(mismatch) = judge(case, &options.target.to_string(), &observed) else { continue };
        match failures.iter_mut().find(|failure| failure.mismatch == mismatch) {
            Some(same) => same.settings.push(options),
            None => failures.push(Failure { case, mismatch, settings: vec![options] }),
        }
    }
    failures
}

/// Says whether all was well.
fn execute(command: Command, out: &mut impl Write) -> Result<bool> {
    let suite = Suite::embedded()?;
    match command {
        Command::Run { filters, engine, target } => {
            let step_limit = Some(reference::STEP_LIMIT);
            let settings: Vec<Options> = engine
                .iter()
                .flat_map(|&engine| {
                    target.iter().map(move |&target| Options { engine, target, step_limit })
                })
                .collect();
            let cases = suite.select(&filters)?;
            let failures: Vec<Failure> =
                cases.par_iter().flat_map(|case| failures_of(case, &settings)).collect();
            let command = if std::env::var_os("CARGO").is_some() {
                "cargo conformance"
            } else {
                "conformance"
            };
            report::write(out, &failures, cases.len(), command)?;
            Ok(failures.is_empty())
        }
        Command::Coverage { scopes } => {
            let (rows, lacking) = coverage::write(out, &suite.coverage, &scopes)?;
            ensure!(rows > 0, "no clause or error code matches `{}`", scopes.join(" "));
            Ok(lacking == 0)
        }
        Command::List { filters } => {
            for case in suite.select(&filters)? {
                writeln!(out, "{:50} {:10} {}", case.id, case.standing, case.clauses.join(" "))?;
            }
            Ok(true)
        }
    }
}

fn main() -> ExitCode {
    match execute(Cli::parse().command, &mut io::stdout().lock()) {
        Ok(all_well) => ExitCode::from(u8::from(!all_well)),
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::from(141)
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
