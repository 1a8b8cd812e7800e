//! The options of a library's run, and the cells that they choose.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use binade_softfloat::catalogue::{Call, DIRECTIONS, Format, OPERATIONS, PRESETS, parse_behavior};
use clap::builder::PossibleValuesParser;

use super::clauses::is_elementary;
use super::plan::{Cell, Series};
use super::protocol::look_up;

/// Which requests a library gets.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct AdapterOptions {
    /// Only operations in these formats, and conversions from or to them: f32, bf16, f8e4m3fn, d64bid, b24e7.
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
    /// More arguments for the elementary functions: one or two hexadecimal floats a line. It may repeat.
    #[arg(long, value_name = "FILE")]
    pub arguments: Vec<PathBuf>,
    /// Pass an elementary function whose error is at most this many ulps [default: it must round correctly].
    #[arg(long, value_name = "N", value_parser = error_bound)]
    pub max_ulp: Option<f64>,
}

fn error_bound(text: &str) -> Result<f64> {
    Some(text.parse()?).filter(|&ulps| ulps >= 0.0).context("it must be zero or more")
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
        Cell {
            id: format!("{call}/{}", call.format()),
            call,
            series: series.collect(),
            hard_cases: Arc::default(),
            given: Arc::default(),
            offered: 0,
            max_ulp: self.max_ulp.filter(|_| is_elementary(&call)),
        }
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

/// Fails unless `words` are a preset and its options.
pub(super) fn check_preset(words: &str) -> Result<()> {
    parse_behavior(&format!("ties_even,{words}")).ok().map(drop).with_context(|| {
        let presets = PRESETS.map(|(word, _)| word).join(", ");
        format!("`{words}` is not a preset with options; the presets are {presets}")
    })
}
