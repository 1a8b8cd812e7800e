//! Times whole processes: `binade run` beside Lua 5.4 and Python, and an adapter run.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use binade_softfloat_verify::bench::{Mix, Row, Table};
use binade_tools::workspace;

use crate::{build, sibling};

const HOST: Row = Row { name: "interpreter", peer: "Lua 5.4", target: 2.0 };
const SOFT: Row = Row { name: "interpreter-soft", peer: "Lua 5.4", target: 0.5 };
const START: Row = Row { name: "start-up", peer: "python3 -c pass", target: 4.0 };
const ADAPTER: Row = Row { name: "adapter", peer: "a million a second", target: 1.0 };

/// How often a program runs. The fastest run counts.
const RUNS: usize = 3;

/// A name, an example, its `SIZE`, and the text of a line to leave out of it.
const CELLS: [(&str, &str, u32, Option<&str>); 6] = [
    ("n-body", "nbody", 100_000, None),
    ("spectral norm", "spectral_norm", 400, None),
    ("Mandelbrot", "mandelbrot", 600, None),
    ("matrix product f32", "matrix_product", 300, Some("trace_of_product(f64)")),
    ("matrix product f64", "matrix_product", 300, Some("trace_of_product(f32)")),
    ("recursion", "recursion", 33, None),
];

const TEN_LINES: &str = "fn mean(a: f64, b: f64) -> f64 {\n    (a + b) / 2.0\n}\n\nfn main() {\n    let low = 0.1;\n    let high = 0.2;\n    @dbg(mean(low, high));\n    @dbg(@sqrt(high));\n}\n";

/// The least time of each command, in nanoseconds, and what it printed. The commands take turns.
fn race<const N: usize>(mut commands: [Command; N], runs: usize) -> Result<[(f64, String); N]> {
    let mut best = [const { (f64::INFINITY, String::new()) }; N];
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
            *best = (
                best.0.min(start.elapsed().as_secs_f64() * 1e9),
                String::from_utf8(output.stdout)?,
            );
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
    let mut command = Command::new(sibling("binade"));
    command.arg("run").arg(file).args(["--engine", engine]);
    command
}

/// Whether two programs printed the same numbers, to the precision of an f32 sum.
fn agree(ours: &str, theirs: &str) -> bool {
    let near = |(a, b): (&str, &str)| matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if (a - b).abs() <= 1e-5 * b.abs());
    ours.lines().count() == theirs.lines().count() && ours.lines().zip(theirs.lines()).all(near)
}

/// Builds the programs, and times those that the table wants.
pub fn time(table: &mut Table) -> Result<()> {
    build("--package binade-interp --package binade-conformance")?;
    let file = tempfile::Builder::new().suffix(".rue").tempfile()?;
    for (name, example, size, left_out) in CELLS {
        if !table.wants(HOST, Mix::Normal, name) && !table.wants(SOFT, Mix::Normal, name) {
            continue;
        }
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
            race([binade(file.path(), "host"), binade(file.path(), "soft"), lua], RUNS)?;
        ensure!(
            host.1 == soft.1 && agree(&host.1, &lua.1),
            "{name}: the outputs differ: {host:?}, {soft:?}, {lua:?}"
        );
        table.record(HOST, Mix::Normal, name, host.0, lua.0);
        table.record(SOFT, Mix::Normal, name, soft.0, lua.0);
    }
    if table.wants(START, Mix::Normal, "ten lines") {
        // The interpreter itself, since `python3` may be a version manager's slow script.
        let [(_, path)] = race([python("python3", "import sys; print(sys.executable)")], 1)?;
        fs::write(&file, TEN_LINES)?;
        let [ours, theirs] =
            race([binade(file.path(), "host"), python(path.trim(), "pass")], RUNS * 10)?;
        table.record(START, Mix::Normal, "ten lines", ours.0, theirs.0);
    }
    if table.wants(ADAPTER, Mix::Normal, "serve") {
        let mut run = Command::new(sibling("conformance"));
        run.current_dir(sibling("")).args(["run", "--adapter", "./conformance serve"]);
        let [(time, report)] = race([run], RUNS)?;
        let requests = requests(&report).context("the report does not count its requests")?;
        table.record(ADAPTER, Mix::Normal, "serve", time / requests, 1000.0);
    }
    Ok(())
}

fn python(program: &str, code: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-c", code]);
    command
}

/// The number of requests that a report states.
fn requests(report: &str) -> Option<f64> {
    let (before, _) = report.split_once(" programs and requests")?;
    before.split_whitespace().next_back()?.parse().ok()
}
