//! Timing cells and reporting them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::operands::Mix;

/// A kind of work, its peer, and the ratio that the geometric mean of its cells should reach.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub name: &'static str,
    pub peer: &'static str,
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

impl Table {
    pub fn new(filters: Vec<String>) -> Self {
        Self { filters, cells: Vec::new() }
    }

    /// Times the two sides in turn, at least 3 times and for at least 15 ms, and keeps the best of
    /// each.
    pub fn time(&mut self, row: Row, mix: Mix, work: &str, ours: Pass<'_>, peer: Pass<'_>) {
        let label = format!("{} {work} {}", row.name, mix.name());
        if !self.filters.iter().all(|filter| {
            filter.split(',').any(|wanted| label.split(' ').any(|word| word == wanted))
        }) {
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
