//! Listed arguments of the elementary functions: our own hard cases, and those of a user's files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use binade_softfloat::catalogue::{Call, Format, Kind, Value};
use binade_softfloat::{F128, Rounding};

use super::clauses::is_elementary;
use super::options::AdapterOptions;
use super::plan::Cell;
use super::protocol::{excerpt, write_value};
use super::values::{compute, exactly};

const HARD_CASES: &str = include_str!("../../data/hard-cases.txt");

/// The numbers of one line, without a comment, quotes, or the suffix of a C literal.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    let numbers = line.split('#').next().unwrap_or_default();
    numbers.split(is_separator).filter(|word| !word.is_empty()).map(|word| {
        // Only after an exponent is `f` no digit.
        word.trim_end_matches(|c| word.contains(['p', 'P']) && "fFlLqQ".contains(c))
    })
}

/// The operands of a request, each after a space, if `line` has those that `call` takes, exactly.
fn operands(call: &Call, line: &str) -> Option<String> {
    let (mut words, mut operands) = (words(line), String::new());
    for &kind in call.operation().operands {
        let value = match kind {
            Kind::Count => Value::Count(words.next()?.parse().ok()?),
            _ => Value::Bits(exactly(call.format(), words.next()?)?),
        };
        operands.push(' ');
        write_value(&value, call.format().width(), &mut operands);
    }
    words.next().is_none().then_some(operands)
}

fn hard_cases(call: &Call) -> Arc<[String]> {
    let start = format!("{call} {} ", call.format());
    let line = HARD_CASES.lines().find_map(|line| line.strip_prefix(&start)?.split('#').next());
    line.unwrap_or_default().split_whitespace().filter_map(|case| operands(call, case)).collect()
}

/// The lines of a file that have numbers.
fn read_file(path: &Path) -> Result<Vec<String>> {
    let text = fs::read_to_string(path)?
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    for (line, number) in text.lines().zip(1..) {
        for word in words(line) {
            let read = compute(
                "parse",
                Format::Binary(F128::FORMAT),
                Rounding::TiesToEven,
                &[Value::Text(word)],
            );
            read.with_context(|| {
                format!("line {number}: `{}` is not a number such as 0x1.8p-3; a comment starts with `#`", excerpt(word))
            })?;
        }
        ensure!(words(line).count() <= 2, "line {number} has more than two numbers");
    }
    let lines = text.lines().filter(|line| words(line).next().is_some());
    let lines: Vec<String> = lines.map(str::to_owned).collect();
    ensure!(!lines.is_empty(), "it has no arguments");
    Ok(lines)
}

/// The files that `--arguments` names.
pub struct Arguments<'a> {
    options: &'a AdapterOptions,
    lines: Vec<String>,
}

impl<'a> Arguments<'a> {
    pub fn read(options: &'a AdapterOptions) -> Result<Arguments<'a>> {
        let read = |path: &PathBuf| {
            read_file(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let files = options.arguments.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(Arguments { options, lines: files.concat() })
    }

    /// Gives each cell of an elementary function its hard cases, and the lines that suit it.
    pub fn deal<'c>(&self, cells: impl Iterator<Item = &'c mut Cell>) -> Result<()> {
        let mut suited = HashMap::<(Format, &[Kind]), Arc<[String]>>::new();
        for cell in cells.filter(|cell| is_elementary(&cell.call) && !cell.series.is_empty()) {
            let (call, format) = (cell.call, cell.call.format());
            cell.hard_cases = hard_cases(&call);
            // Every wide format holds a file's values, and is slow, and finds them easy.
            if format.width() <= 128 || self.options.format.contains(&format) {
                cell.offered = self.lines.len();
                let spell = || self.lines.iter().filter_map(|line| operands(&call, line)).collect();
                cell.given =
                    suited.entry((format, call.operation().operands)).or_insert_with(spell).clone();
            }
        }
        ensure!(
            self.lines.is_empty() || suited.values().any(|lines| !lines.is_empty()),
            "no line of `--arguments` suits a function that is tested: it needs as many numbers as the \
             function has operands, and the format must hold them exactly"
        );
        Ok(())
    }
}
