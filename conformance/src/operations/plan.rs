//! Which requests a run sends: its cells, and how the budget is shared among them.

use anyhow::{Context, Result, bail, ensure};
use binade_softfloat::catalogue::{
    Call, DIRECTIONS, Format, Kind, OPERATIONS, PRESETS, parse_behavior,
};
use binade_spec::is_within;
use clap::builder::PossibleValuesParser;

use super::generate::{Generator, Sweep, is_narrowing};
use super::protocol::look_up;
use crate::session::stable_hash;

/// Which requests a library gets.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct AdapterOptions {
    /// Only operations in these formats, and conversions from or to them: f32, bf16, f8e4m3fn, b24e7.
    #[arg(long, value_delimiter = ',')]
    pub format: Vec<Format>,
    /// Only these operations: add, mul_add, to_f16, or a kind of conversion, such as convert or to_int.
    #[arg(long, visible_alias = "op", value_delimiter = ',')]
    pub operation: Vec<String>,
    /// Only these rounding directions.
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(DIRECTIONS.map(|(word, _)| word)))]
    pub direction: Vec<String>,
    /// Demand the NaNs, tininess and other choices of one machine. Options may follow: x86_sse,ftz,daz.
    #[arg(long)]
    pub preset: Option<String>,
    /// About how many requests to generate [default: 2 to 5 million, by how much is supported; for export, 500000].
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1 << 50))]
    pub budget: Option<u64>,
    /// Chooses the samples [default: 0].
    #[arg(long)]
    pub seed: Option<u64>,
}

impl AdapterOptions {
    /// Whether the filters let `call` through.
    pub(super) fn admits(&self, call: &Call) -> bool {
        let names = |name: &String| name == call.operation().name || *name == call.to_string();
        let involves = |format: &Format| [call.format(), call.target()].contains(format);
        (self.format.is_empty() || self.format.iter().any(involves))
            && (self.operation.is_empty() || self.operation.iter().any(names))
    }

    pub(super) fn admits_direction(&self, direction: &str) -> bool {
        self.direction.is_empty() || self.direction.iter().any(|word| word == direction)
    }

    /// Whether `behavior` names the preset that these options do.
    pub(super) fn has_preset_of(&self, behavior: &str) -> bool {
        let preset = |words: &str| words.split(',').find_map(|word| look_up(&PRESETS, word));
        self.preset.as_deref().and_then(preset) == preset(behavior)
    }

    /// The cell of `call`, in every behaviour that the filters let through.
    pub(super) fn cell(&self, call: Call) -> Cell {
        let directions =
            DIRECTIONS.iter().map(|(word, _)| word).filter(|word| self.admits_direction(word));
        let preset = self.preset.as_ref().map(|preset| format!(",{preset}")).unwrap_or_default();
        let mut behaviors: Vec<String> = directions.map(|word| format!("{word}{preset}")).collect();
        // OCP has conversions to FP8 both with and without saturation.
        let is_fp8 = matches!(call.target(), Format::Binary(format) if format.width() == 8);
        if is_fp8 && call.operation().name == "convert" && !preset.contains("saturate") {
            behaviors.extend(behaviors.first().map(|first| format!("{first},saturate")));
        }
        let series =
            behaviors.into_iter().map(|behavior| Series { behavior, sweep: None, samples: 0 });
        Cell { id: format!("{call}/{}", call.format()), call, series: series.collect() }
    }

    /// Every cell that the filters let through.
    pub(super) fn cells(&self) -> Result<Vec<Cell>> {
        self.preset.as_deref().map(check_preset).transpose()?;
        let mut formats: Vec<Format> = Format::named().map(|(_, format)| format).collect();
        let mut named = self.format.clone();
        for name in &self.operation {
            match name.strip_prefix("to_").and_then(|target| target.parse().ok()) {
                Some(target) => named.push(target),
                None if OPERATIONS.iter().any(|operation| operation.name == name) => {}
                None => bail!(
                    "`{name}` is not an operation; the book lists them under \"The line protocol\""
                ),
            }
        }
        let standard = formats.len();
        for format in named {
            if !formats.contains(&format) {
                formats.push(format);
            }
        }
        let calls = formats.iter().flat_map(|&format| {
            let custom = formats[standard..].iter();
            Call::all(format)
                .chain(custom.filter_map(move |&target| Call::conversion(format, target).ok()))
        });
        let cells: Vec<Cell> =
            calls.filter(|call| self.admits(call)).map(|call| self.cell(call)).collect();
        ensure!(!cells.is_empty(), "none of those operations applies to any of those formats");
        Ok(cells)
    }
}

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

/// One operation in one format.
#[derive(Clone, Debug)]
pub struct Cell {
    /// Such as `to_f16/f64`.
    pub id: String,
    pub call: Call,
    pub series: Vec<Series>,
}

impl Cell {
    /// The first three words of each request of `series`.
    pub fn head(&self, series: &Series) -> String {
        format!("{} {}", self.id.replace('/', " "), series.behavior)
    }

    /// The requests of `series`, as lines, a few thousand at a time.
    pub fn batches(&self, series: &Series, seed: u64) -> impl Iterator<Item = String> + use<> {
        const BATCH: u64 = 2048;
        let (head, sweep, size) = (self.head(series), series.sweep, series.size());
        let mut generator = Generator::new(self.call, stable_hash(&head) ^ seed);
        (0..size).step_by(BATCH as usize).map(move |start| {
            let mut lines = String::new();
            for index in start..size.min(start + BATCH) {
                lines += &head;
                match sweep {
                    Some((sweep, size)) if index < size => {
                        generator.swept(sweep, index, &mut lines)
                    }
                    _ => generator.sample(&mut lines),
                }
                lines.push('\n');
            }
            lines
        })
    }

    /// Whether the direction can change a result.
    fn rounds(&self) -> bool {
        let operation = self.call.operation();
        let ignores = ["14.2", "14.3", "14.4", "14.7:3", "14.8"]
            .iter()
            .any(|scope| is_within(operation.clause, scope));
        operation.has_flags && !ignores || operation.operands.contains(&Kind::Count)
    }

    /// The share of the samples that the series at `index` deserves: most where most users are.
    fn weight(&self, index: usize) -> u64 {
        let of_format = |format: Format| match format.width() {
            32 | 64 => 16,
            16 | 80 | 128 => 8,
            ..128 => 4,
            _ => 1,
        };
        let of_operation = match is_within(self.call.operation().clause, "14.1") {
            true => 8,
            false => 1 + u64::from(is_narrowing(&self.call)),
        };
        of_format(self.call.format()).min(of_format(self.call.target()))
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
        marks.into_iter().filter_map(describe).collect()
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
                    .map(|&(sweep, size)| (size / weight, size, sweep, series.len())),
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

/// Fails unless `words` are a preset and its options.
pub(super) fn check_preset(words: &str) -> Result<()> {
    parse_behavior(&format!("ties_even,{words}")).ok().map(drop).with_context(|| {
        let presets = PRESETS.map(|(word, _)| word).join(", ");
        format!("`{words}` is not a preset with options; the presets are {presets}")
    })
}
