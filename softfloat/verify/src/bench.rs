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

    fn name(self) -> &'static str {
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

struct Cell {
    row: Row,
    mix: Mix,
    label: String,
    ours: f64,
    peer: f64,
}

impl Cell {
    fn ratio(&self) -> f64 {
        self.peer / self.ours
    }
}

/// The cells that have been timed.
pub struct Table {
    filters: Vec<String>,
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

fn label(row: Row, mix: Mix, work: &str) -> String {
    format!("{} {work} {}", row.name, mix.name())
}

impl Table {
    /// Makes a table of the cells that the program's arguments choose: those whose label has one of
    /// the words of each argument. Words are split at commas: `engine f32,f64 add`.
    pub fn from_arguments() -> Self {
        Self { filters: std::env::args().skip(1).collect(), cells: Vec::new() }
    }

    /// Tells whether a cell is chosen, so that its operands need not be made otherwise.
    pub fn wants(&self, row: Row, mix: Mix, work: &str) -> bool {
        let label = label(row, mix, work);
        self.filters.iter().all(|filter| {
            filter.split(',').any(|wanted| label.split(' ').any(|word| word == wanted))
        })
    }

    /// Times the two sides in turn, at least 3 times and for at least 15 ms, and keeps the best of
    /// each.
    pub fn time(&mut self, row: Row, mix: Mix, work: &str, ours: Pass<'_>, peer: Pass<'_>) {
        let label = label(row, mix, work);
        if !self.wants(row, mix, work) {
            return;
        }
        let (mut cell, start, mut passes) =
            (Cell { row, mix, label, ours: f64::MAX, peer: f64::MAX }, Instant::now(), 0);
        while passes < 3 || start.elapsed() < Duration::from_millis(15) {
            (cell.ours, cell.peer, passes) =
                (cell.ours.min(ours()), cell.peer.min(peer()), passes + 1);
        }
        self.cells.push(cell);
    }

    /// Prints the cells and then the rows, worst first.
    pub fn print(mut self) {
        self.cells.sort_by(|left, right| {
            (left.ratio() / left.row.target).total_cmp(&(right.ratio() / right.row.target))
        });
        println!("{:<44} {:>9} {:>9} {:>6}", "cell", "ours, ns", "peer, ns", "ratio");
        let mut groups = Vec::new();
        for cell in &self.cells {
            println!(
                "{:<44} {:>9.2} {:>9.2} {:>6.2}",
                cell.label,
                cell.ours,
                cell.peer,
                cell.ratio()
            );
            if !groups.contains(&(cell.row, cell.mix)) {
                groups.push((cell.row, cell.mix));
            }
        }
        let mut lines: Vec<_> =
            groups.into_iter().map(|(row, mix)| self.summary(row, mix)).collect();
        lines.sort_by(|left, right| left.0.total_cmp(&right.0));
        println!(
            "\n{:<12} {:<9} {:<14} {:>5} {:>6} {:>6} {:>6}",
            "row", "operands", "peer", "cells", "mean", "worst", "target"
        );
        for (_, line) in lines {
            println!("{line}");
        }
    }

    /// Returns the share of its target that a row reaches, and its line.
    fn summary(&self, row: Row, mix: Mix) -> (f64, String) {
        let ratios: Vec<_> = self
            .cells
            .iter()
            .filter(|cell| (cell.row, cell.mix) == (row, mix))
            .map(Cell::ratio)
            .collect();
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let (Row { name, peer, target }, count, worst) = (row, ratios.len(), ratios[0]);
        let verdict = if mean < target { "  missed" } else { "" };
        (
            mean / target,
            format!(
                "{name:<12} {:<9} {peer:<14} {count:>5} {mean:>6.2} {worst:>6.2} {target:>6.2}{verdict}",
                mix.name()
            ),
        )
    }
}
