//! `cargo speed`: every figure of the book's performance page.

mod catalogue;
mod operands;
mod page;
mod programs;
mod typed;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use binade_softfloat_verify::bench::Table;
use binade_tools::workspace;
use clap::{Parser, ValueEnum};

/// Times Binade beside its peers, and then every operation through each interface, worst first.
#[derive(Parser)]
#[command(
    name = "cargo speed",
    after_help = "Example: cargo speed --only binary engine f32,f64 add"
)]
struct Cli {
    /// Time only the cells whose label has one of the comma-separated words of each filter.
    filters: Vec<String>,
    /// Build and run only these parts.
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Rewrite the tables and the plot of the book's performance page.
    #[arg(long, conflicts_with_all = ["filters", "only"])]
    write: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Binary,
    Decimal,
    DoubleDouble,
    Elementary,
    Vector,
    Programs,
    Catalogue,
}

/// The benchmarks of `softfloat/verify`. Each is a program behind the feature of its name.
const BENCHMARKS: [(Part, &str); 5] = [
    (Part::Binary, "bench"),
    (Part::Decimal, "bench-decimal"),
    (Part::DoubleDouble, "bench-double-double"),
    (Part::Elementary, "bench-elementary"),
    (Part::Vector, "bench-vector"),
];

/// Builds programs in the release profile, where [`sibling`] finds them.
fn build(words: &str) -> Result<()> {
    let mut command = Command::new(env!("CARGO"));
    command.args(["build", "--release"]).args(words.split(' ')).current_dir(workspace());
    ensure!(command.status().context("cannot run cargo")?.success(), "cannot build {words}");
    Ok(())
}

/// A program that Cargo built beside this one.
fn sibling(name: &str) -> PathBuf {
    std::env::current_exe().expect("a running program has a path").with_file_name(name)
}

fn run_benchmarks(names: &[&str], filters: &[String], table: &mut Table) -> Result<()> {
    let (features, programs) = (names.join(","), names.join(" --bin "));
    build(&format!("--package binade-softfloat-verify --features {features} --bin {programs}"))?;
    for name in names {
        eprintln!("Running {name}");
        let mut command = Command::new(sibling(name));
        let output = command.arg("--raw").args(filters).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{name} failed");
        table.merge(&String::from_utf8(output.stdout)?);
    }
    Ok(())
}

fn main() -> Result<()> {
    let Cli { filters, only, write } = Cli::parse();
    let is_wanted = |part| only.is_empty() || only.contains(&part);
    let mut table = Table::new(filters.clone());
    let wanted = BENCHMARKS.into_iter().filter(|&(part, _)| is_wanted(part));
    let names: Vec<_> = wanted.map(|(_, name)| name).collect();
    if !names.is_empty() {
        run_benchmarks(&names, &filters, &mut table)?;
    }
    if is_wanted(Part::Programs) {
        eprintln!("Running the programs");
        programs::time(&mut table)?;
    }
    let mut timings = Vec::new();
    if is_wanted(Part::Catalogue) {
        eprintln!("Running the catalogue");
        timings = catalogue::time(&filters)?;
        catalogue::print(&timings);
    }
    let rows = table.summaries();
    ensure!(!rows.is_empty() || !timings.is_empty(), "no cell has such a label");
    if write {
        page::write(&rows, &timings)?;
    }
    if !rows.is_empty() {
        table.print();
    }
    Ok(())
}
