//! Timing cells and reporting them.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The distribution of the operands of a cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Mix {
    /// Random signs and fractions, with exponents near enough for sums to overlap and products to
    /// be normal.
    Normal,
    /// Cancellation, subnormals, exact results and special values among those, in random order.
    Edges,
}

impl Mix {
    /// Both distributions.
    pub const ALL: [Self; 2] = [Self::Normal, Self::Edges];

    /// The word for it in a label.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Edges => "edges",
        }
    }
}

/// A kind of work, its peer, and the ratio that the geometric mean of its cells should reach.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    /// One word.
    pub name: &'static str,
    /// What it is timed against.
    pub peer: &'static str,
    /// The peer's time over ours.
    pub target: f64,
}

/// One piece of work, timed on both sides.
struct Cell {
    row: String,
    peer_name: String,
    target: f64,
    mix: Mix,
    work: String,
    /// Nanoseconds, as is `peer`.
    ours: f64,
    peer: f64,
}

impl Cell {
    fn ratio(&self) -> f64 {
        self.peer / self.ours
    }

    fn from_line(line: &str) -> Option<Self> {
        let [row, peer_name, target, mix, work, ours, peer] =
            line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        Some(Self {
            row: row.into(),
            peer_name: peer_name.into(),
            target: target.parse().ok()?,
            mix: Mix::ALL.into_iter().find(|known| known.name() == mix)?,
            work: work.into(),
            ours: ours.parse().ok()?,
            peer: peer.parse().ok()?,
        })
    }
}

/// The cells of one row on one distribution.
pub struct Summary<'a> {
    /// The name of the row.
    pub row: &'a str,
    /// What it was timed against.
    pub peer: &'a str,
    /// The distribution.
    pub mix: Mix,
    /// The number of cells.
    pub cells: usize,
    /// The geometric mean of their ratios.
    pub mean: f64,
    /// The least of them.
    pub worst: f64,
    /// The ratio that the mean should reach.
    pub target: f64,
}

/// The cells that have been timed.
pub struct Table {
    filters: Vec<String>,
    /// Whether another program reads the output, with [`merge`](Self::merge).
    is_raw: bool,
    cells: Vec<Cell>,
}

/// One side of a cell: each call works through all the operands, and returns the nanoseconds for
/// one.
pub type Pass<'a> = &'a mut dyn FnMut() -> f64;

/// Returns a pass that applies `operation` to each operand.
pub fn over<T, R>(operands: &[T], mut operation: impl FnMut(&T) -> R) -> impl FnMut() -> f64 {
    move || {
        let start = Instant::now();
        for operand in operands {
            black_box(operation(operand));
        }
        start.elapsed().as_secs_f64() * 1e9 / operands.len() as f64
    }
}

/// Tells whether a label has one of the words of each filter. Words are split at commas:
/// `engine f32,f64 add`.
pub fn is_chosen(filters: &[String], label: &str) -> bool {
    let has = |wanted| label.split(' ').any(|word| word == wanted);
    filters.iter().all(|filter| filter.split(',').any(has))
}

impl Table {
    /// Makes a table of the cells that the filters [choose](is_chosen).
    pub fn new(filters: Vec<String>) -> Self {
        Self { filters, is_raw: false, cells: Vec::new() }
    }

    /// Takes the program's arguments as filters, apart from `--raw`.
    pub fn from_arguments() -> Self {
        let (raw, filters): (Vec<_>, _) =
            std::env::args().skip(1).partition(|word| word == "--raw");
        Self { is_raw: !raw.is_empty(), ..Self::new(filters) }
    }

    /// Tells whether a cell is chosen, so that its operands need not be made otherwise.
    pub fn wants(&self, row: Row, mix: Mix, work: &str) -> bool {
        is_chosen(&self.filters, &format!("{} {work} {}", row.name, mix.name()))
    }

    /// Times the two sides in turn, at least 3 times and for at least 15 ms, and keeps the best of
    /// each.
    pub fn time(&mut self, row: Row, mix: Mix, work: &str, ours: Pass<'_>, peer: Pass<'_>) {
        if !self.wants(row, mix, work) {
            return;
        }
        let (mut best, start, mut passes) = ((f64::MAX, f64::MAX), Instant::now(), 0);
        while passes < 3 || start.elapsed() < Duration::from_millis(15) {
            (best, passes) = ((best.0.min(ours()), best.1.min(peer())), passes + 1);
        }
        self.record(row, mix, work, best.0, best.1);
    }

    /// Adds a cell that was timed elsewhere, in nanoseconds.
    pub fn record(&mut self, row: Row, mix: Mix, work: &str, ours: f64, peer: f64) {
        let Row { name, peer: peer_name, target } = row;
        let (row, peer_name, work) = (name.into(), peer_name.into(), work.into());
        self.cells.push(Cell { row, peer_name, target, mix, work, ours, peer });
    }

    /// Adds the cells that a benchmark printed under `--raw`, and passes over its other lines.
    pub fn merge(&mut self, output: &str) {
        self.cells.extend(output.lines().filter_map(Cell::from_line));
    }

    /// Returns the rows, the furthest from its target first.
    pub fn summaries(&self) -> Vec<Summary<'_>> {
        let mut cells: Vec<_> = self.cells.iter().collect();
        cells.sort_by_key(|cell| (&cell.row, cell.mix.name()));
        let rows = cells.chunk_by(|left, right| (&left.row, left.mix) == (&right.row, right.mix));
        let summaries = rows.map(|cells| {
            let ratios = || cells.iter().map(|cell| cell.ratio());
            Summary {
                row: &cells[0].row,
                peer: &cells[0].peer_name,
                mix: cells[0].mix,
                cells: cells.len(),
                mean: (ratios().map(f64::ln).sum::<f64>() / cells.len() as f64).exp(),
                worst: ratios().fold(f64::MAX, f64::min),
                target: cells[0].target,
            }
        });
        let mut summaries: Vec<_> = summaries.collect();
        summaries.sort_by(|a, b| (a.mean / a.target).total_cmp(&(b.mean / b.target)));
        summaries
    }

    /// Prints the cells and then the rows, worst first.
    pub fn print(mut self) {
        if self.is_raw {
            for Cell { row, peer_name, target, mix, work, ours, peer } in self.cells {
                println!("{row}\t{peer_name}\t{target}\t{}\t{work}\t{ours}\t{peer}", mix.name());
            }
            return;
        }
        self.cells.sort_by(|a, b| (a.ratio() / a.target).total_cmp(&(b.ratio() / b.target)));
        println!("{:<52} {:>12} {:>12} {:>6}", "cell", "ours, ns", "peer, ns", "ratio");
        for cell in &self.cells {
            let label = format!("{} {} {}", cell.row, cell.work, cell.mix.name());
            println!("{label:<52} {:>12.2} {:>12.2} {:>6.2}", cell.ours, cell.peer, cell.ratio());
        }
        println!("\n{:<18} operands {:<24} cells   mean  worst target", "row", "peer");
        for Summary { row, peer, mix, cells, mean, worst, target } in self.summaries() {
            let (mix, verdict) = (mix.name(), if mean < target { "  missed" } else { "" });
            println!(
                "{row:<18} {mix:<8} {peer:<24} {cells:>5} {mean:>6.2} {worst:>6.2} {target:>6.2}{verdict}"
            );
        }
    }
}
