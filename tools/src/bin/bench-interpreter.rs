//! `cargo bench-interpreter`: times `binade run` beside Lua 5.4 and Python, whole process.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use binade_tools::workspace;
use clap::Parser;

/// Times the example programs beside Lua 5.4, and start-up beside Python. Needs lua5.4 and python3.
#[derive(Parser)]
#[command(name = "cargo bench-interpreter")]
struct Cli {
    /// Time only the programs whose names contain this.
    #[arg(default_value = "")]
    filter: String,
    /// How often to run each program. The fastest run counts.
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

/// A name, an example, its `SIZE`, and the text of a line to leave out of it.
const CELLS: [(&str, &str, u32, Option<&str>); 6] = [
    ("n-body", "nbody", 100_000, None),
    ("spectral norm", "spectral_norm", 400, None),
    ("Mandelbrot", "mandelbrot", 600, None),
    ("matrix product, f32", "matrix_product", 300, Some("trace_of_product(f64)")),
    ("matrix product, f64", "matrix_product", 300, Some("trace_of_product(f32)")),
    ("recursion", "recursion", 33, None),
];

const TEN_LINES: &str = "fn mean(a: f64, b: f64) -> f64 {\n    (a + b) / 2.0\n}\n\nfn main() {\n    let low = 0.1;\n    let high = 0.2;\n    @dbg(mean(low, high));\n    @dbg(@sqrt(high));\n}\n";

/// The least time of each command, in seconds, and what it printed. The commands take turns.
fn race<const N: usize>(mut commands: [Command; N], runs: usize) -> Result<[(f64, String); N]> {
    let mut best = [const { (f64::INFINITY, String::new()) }; N];
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
            *best = (best.0.min(start.elapsed().as_secs_f64()), String::from_utf8(output.stdout)?);
            ensure!(
                output.status.success(),
                "{command:?} failed: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    Ok(best)
}

fn binade(file: &Path, engine: &str) -> Command {
    let mut command = Command::new(workspace().join("target/release/binade"));
    command.arg("run").arg(file).args(["--engine", engine]);
    command
}

/// Whether two programs printed the same numbers, to the precision of an f32 sum.
fn agree(ours: &str, theirs: &str) -> bool {
    let near = |(a, b): (&str, &str)| matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if (a - b).abs() <= 1e-5 * b.abs());
    ours.lines().count() == theirs.lines().count() && ours.lines().zip(theirs.lines()).all(near)
}

/// One row of the table: the least ratio that it and each of its cells should reach, and the cells.
struct Row {
    title: &'static str,
    target: f64,
    floor: f64,
    /// A name, our time and the peer's.
    cells: Vec<(&'static str, f64, f64)>,
}

impl Row {
    fn ratios(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().map(|(_, ours, theirs)| theirs / ours)
    }

    fn mean(&self) -> f64 {
        (self.ratios().map(f64::ln).sum::<f64>() / self.cells.len() as f64).exp()
    }

    fn print(&mut self) {
        let met = self.mean() >= self.target && self.ratios().all(|ratio| ratio >= self.floor);
        println!(
            "{}: {:.2}x, target {}x, {}",
            self.title,
            self.mean(),
            self.target,
            if met { "met" } else { "MISSED" }
        );
        self.cells.sort_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1)));
        for (name, ours, theirs) in &self.cells {
            println!(
                "  {name:22}{:9.2} ms  peer{:9.2} ms  {:5.2}x",
                ours * 1e3,
                theirs * 1e3,
                theirs / ours
            );
        }
    }
}

fn main() -> Result<()> {
    let Cli { filter, runs } = Cli::parse();
    if let Some(cargo) = std::env::var_os("CARGO") {
        let built = Command::new(cargo)
            .args(["build", "--release", "--package", "binade-interp"])
            .status()?;
        ensure!(built.success(), "cannot build the interpreter");
    }
    let file = tempfile::Builder::new().suffix(".rue").tempfile()?;
    let mut rows = [
        ("Host engine against Lua 5.4", 2.0, 1.3),
        ("Soft engine against Lua 5.4", 0.5, 0.0),
        ("Start-up against python3 -c pass", 4.0, 0.0),
    ]
    .map(|(title, target, floor)| Row { title, target, floor, cells: Vec::new() });

    for (name, example, size, left_out) in CELLS.into_iter().filter(|cell| cell.0.contains(&filter))
    {
        let source =
            fs::read_to_string(workspace().join(format!("interp/examples/{example}.rue")))?;
        let kept = source.lines().filter(|line| left_out.is_none_or(|text| !line.contains(text)));
        let resized = kept.map(|line| {
            if line.starts_with("const SIZE") {
                format!("const SIZE: i32 = {size};\n")
            } else {
                format!("{line}\n")
            }
        });
        fs::write(&file, resized.collect::<String>())?;
        let mut lua = Command::new("lua5.4");
        lua.arg(workspace().join(format!("tools/lua/{example}.lua"))).arg(size.to_string());
        let [host, soft, lua] =
            race([binade(file.path(), "host"), binade(file.path(), "soft"), lua], runs)?;
        ensure!(
            host.1 == soft.1 && agree(&host.1, &lua.1),
            "{name}: the outputs differ: {host:?}, {soft:?}, {lua:?}"
        );
        rows[0].cells.push((name, host.0, lua.0));
        rows[1].cells.push((name, soft.0, lua.0));
    }
    if "ten lines".contains(&filter) {
        // The interpreter itself, since `python3` may be a version manager's slow script.
        let [(_, path)] = race([python("python3", "import sys; print(sys.executable)")], 1)?;
        fs::write(&file, TEN_LINES)?;
        let [ours, theirs] =
            race([binade(file.path(), "host"), python(path.trim(), "pass")], runs * 10)?;
        rows[2].cells.push(("ten lines", ours.0, theirs.0));
    }
    rows.sort_by(|a, b| (a.mean() / a.target).total_cmp(&(b.mean() / b.target)));
    rows.iter_mut().filter(|row| !row.cells.is_empty()).for_each(Row::print);
    Ok(())
}

fn python(program: &str, code: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-c", code]);
    command
}
