//! The cells of a run, and how the budget is shared among them.

use std::sync::Arc;

use anyhow::Result;
use binade_softfloat::catalogue::{Call, Format, Kind};

use super::clauses::{is_among, is_elementary, is_kernel};
use super::generate::{Generator, Sweep, is_narrowing};
use super::judge::Judge;
use crate::session::stable_hash;

/// The requests of a cell in one behaviour.
#[derive(Clone, Debug)]
pub struct Series {
    pub behavior: String,
    /// The sweep that comes first, and its size.
    pub sweep: Option<(Sweep, u64)>,
    pub samples: u64,
}

impl Series {
    pub fn size(&self) -> u64 {
        self.sweep.map_or(0, |(_, size)| size) + self.samples
    }

    fn is_exhaustive(&self) -> bool {
        matches!(self.sweep, Some((Sweep::Exhaustive, _)))
    }
}

/// The weight of most operations.
const ORDINARY: u64 = 16;

/// One operation in one format.
#[derive(Clone, Debug)]
pub struct Cell {
    /// Such as `to_f16/f64`.
    pub id: String,
    pub call: Call,
    pub series: Vec<Series>,
    /// Operands that each series gets besides its share: our own, and those of the user's files.
    pub hard_cases: Arc<[String]>,
    pub given: Arc<[String]>,
    /// The lines of those files, of which `given` are the ones that suit it.
    pub offered: usize,
    pub max_ulp: Option<f64>,
}

impl Cell {
    pub fn judge(&self, behavior: &str) -> Result<Judge> {
        Judge::new(self.call, behavior, self.max_ulp)
    }

    /// The first three words of each request of `series`.
    pub fn head(&self, series: &Series) -> String {
        format!("{} {}", self.id.replace('/', " "), series.behavior)
    }

    /// The requests of `series`, as lines, a few thousand at a time.
    pub fn batches(&self, series: &Series, seed: u64) -> impl Iterator<Item = String> + use<> {
        const BATCH: u64 = 2048;
        let (head, sweep, share) = (self.head(series), series.sweep, series.size());
        let (hard_cases, given) = (self.hard_cases.clone(), self.given.clone());
        let listed = if series.is_exhaustive() { 0 } else { hard_cases.len() + given.len() };
        let size = share + listed as u64;
        let mut generator = Generator::new(self.call, stable_hash(&head) ^ seed);
        (0..size).step_by(BATCH as usize).map(move |start| {
            let mut lines = String::new();
            for index in start..size.min(start + BATCH) {
                lines += &head;
                match sweep {
                    Some((sweep, size)) if index < size => {
                        generator.swept(sweep, index, &mut lines)
                    }
                    _ if index < share => generator.sample(&mut lines),
                    _ => {
                        let at = (index - share) as usize;
                        lines +=
                            hard_cases.get(at).unwrap_or_else(|| &given[at - hard_cases.len()]);
                    }
                }
                lines.push('\n');
            }
            lines
        })
    }

    /// Whether the direction can change a result.
    fn rounds(&self) -> bool {
        let operation = self.call.operation();
        // The steps of a pair's remainder round, though no exact remainder does.
        let is_stepwise = matches!(self.call.format(), Format::DoubleDouble(_))
            && operation.name.ends_with("remainder");
        let ignores = !is_stepwise
            && is_among(
                &self.call,
                &["14.2", "14.3", "14.4", "14.7:3", "14.8", "16:19", "16:20", "19:8"],
            );
        operation.has_flags && !ignores
            || !operation.has_flags && operation.operands.contains(&Kind::Count)
    }

    /// The share of the samples that the series at `index` deserves: most where most users are, and
    /// less where a reply is slow to work out.
    fn weight(&self, index: usize) -> u64 {
        let of_format = |format: Format| match (format, format.width()) {
            // Each has a twin, with the same arithmetic or the same exact values.
            (Format::Decimal(_) | Format::DoubleDouble(_), _) => 4,
            (_, 32 | 64) => 16,
            (_, 16 | 80 | 128) => 8,
            (_, ..128) => 4,
            _ => 1,
        };
        let call = &self.call;
        let of_operation = match (call.format(), call.format().width()) {
            _ if is_among(call, &["14.1"]) => 8 * ORDINARY,
            _ if is_kernel(call) => ORDINARY / 4,
            _ if !is_elementary(call) => ORDINARY * (1 + u64::from(is_narrowing(call))),
            (Format::Binary(_), 32 | 64) => ORDINARY / 2,
            _ => ORDINARY / 16,
        };
        of_format(call.format()).min(of_format(call.target()))
            * of_operation
            * if index == 0 { 4 } else { 1 }
    }

    /// How thoroughly the cell is tested, such as `exhaustive in ties_even` and `sampled in up, down`.
    pub fn thoroughness(&self) -> Vec<String> {
        let marks = [
            (Some(Sweep::Exhaustive), "exhaustive"),
            (Some(Sweep::Midpoints), "sampled, with every midpoint"),
            (None, "sampled"),
        ];
        let describe = |(sweep, mark): (Option<Sweep>, &str)| {
            let marked =
                self.series.iter().filter(|series| series.sweep.map(|(sweep, _)| sweep) == sweep);
            let behaviors: Vec<&str> = marked.map(|series| series.behavior.as_str()).collect();
            (!behaviors.is_empty()).then(|| format!("{mark} in {}", behaviors.join(" ")))
        };
        let given = (!self.given.is_empty())
            .then(|| format!("with {} of {} arguments from files", self.given.len(), self.offered));
        marks.into_iter().filter_map(describe).chain(given).collect()
    }
}

/// Shares `budget` requests among the series of `cells`.
///
/// Sweeps are bought, the best value first, with up to half of it. The rest goes to samples, by weight.
pub fn allot<'a>(cells: impl Iterator<Item = &'a mut Cell>, budget: u64) {
    let (mut series, mut offers) = (Vec::new(), Vec::new());
    for cell in cells {
        if !cell.rounds() {
            cell.series.truncate(1);
        }
        let sweeps = [Sweep::Midpoints, Sweep::Exhaustive]
            .map(|sweep| Some((sweep, sweep.size(&cell.call)?)));
        let weights: Vec<u64> = (0..cell.series.len()).map(|index| cell.weight(index)).collect();
        for (one, weight) in cell.series.iter_mut().zip(weights) {
            offers.extend(
                sweeps
                    .iter()
                    .flatten()
                    .map(|&(sweep, size)| (size * ORDINARY / weight, size, sweep, series.len())),
            );
            series.push((one, weight));
        }
    }
    offers.sort_unstable();
    let mut spent = 0;
    let whole: Option<u64> = (offers.iter().filter(|offer| offer.2 == Sweep::Exhaustive).count()
        == series.len())
    .then(|| offers.iter().map(|offer| offer.1).fold(0, u64::saturating_add));
    let allowance = if whole.is_some_and(|whole| whole <= budget) { budget } else { budget / 2 };
    for (_, size, sweep, index) in offers {
        let one = &mut *series[index].0;
        if !one.is_exhaustive() && spent - one.size() + size <= allowance {
            spent = spent - one.size() + size;
            one.sweep = Some((sweep, size));
        }
    }
    series.retain(|(one, _)| !one.is_exhaustive());
    let total: u128 = series.iter().map(|&(_, weight)| u128::from(weight)).sum();
    for (one, weight) in series {
        one.samples = (u128::from(budget - spent) * u128::from(weight)).div_ceil(total) as u64;
    }
}
