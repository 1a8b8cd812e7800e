//! Checks the elementary functions on files of hard arguments, in all eight directions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use binade_softfloat::Env;
use binade_softfloat::catalogue::{Call, Format, Kind, Value};
use binade_softfloat_verify::elementary::{calls, check_directions};
use binade_softfloat_verify::{Gate, Item};
use clap::Parser;

/// Compares results and flags with MPFR's, on arguments that are hard to round.
///
/// A file is named for its format and its function, as binary64-exp10.txt or binary32-atan2pi.wc
/// are. Each line has the operands of one case, split by commas or spaces, and `#` starts a comment.
#[derive(Parser)]
struct Options {
    /// Files, or folders of them.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

/// Finds the calls that a file is for, by their names here or in C.
fn calls_of(path: &Path) -> Result<Vec<Call>> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (format, function) = stem.split_once('-').context("the name is not FORMAT-FUNCTION")?;
    let format: Format = format.replace("binary", "f").parse()?;
    let names = match function {
        "sincos" => &["sin", "cos"][..],
        "log1p" => &["logp1"],
        "rsqrt" => &["reciprocal_sqrt"],
        _ => &[function],
    };
    let is_named = |call: &Call| {
        let own = call.operation().name;
        names.iter().any(|&name| name == own || name == own.replace('_', ""))
    };
    let found: Vec<_> = calls(format).filter(is_named).collect();
    ensure!(!found.is_empty(), "{format} has no elementary function named `{function}`");
    Ok(found)
}

/// Reads an operand. A number that the format lacks is rounded to nearest.
fn operand(word: &str, kind: Kind, format: Format) -> Result<Item> {
    let run = |name, operands: &[Value<'_>]| -> Result<Value<'static>> {
        Ok(Call::new(name, format)?.apply(Env::IEEE, operands)?.values()[0])
    };
    Ok(Item::Plain(match word.strip_suffix("snan") {
        _ if kind == Kind::Count => Value::Count(word.parse()?),
        Some(sign) => {
            let one = run("parse", &[Value::Text(&format!("{sign}1"))])?;
            run("copy_sign", &[run("from_payload_signaling", &[run("abs", &[one])?])?, one])?
        }
        None => run("parse", &[Value::Text(word)])?,
    }))
}

/// Returns the number of cases in a file.
fn check(path: &Path, gate: &mut Gate) -> Result<usize> {
    let (calls, text, mut cases) = (calls_of(path)?, fs::read_to_string(path)?, 0);
    let (kinds, format) = (calls[0].operation().operands, calls[0].format());
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let data = line.split_once('#').map_or(line, |(data, _)| data);
        let words: Vec<_> = data.split([',', ' ', '\t']).filter(|word| !word.is_empty()).collect();
        if words.is_empty() {
            continue;
        }
        ensure!(words.len() == kinds.len(), "line {number} must have {} operands", kinds.len());
        let operands = words.iter().zip(kinds).map(|(word, &kind)| operand(word, kind, format));
        let operands: Vec<_> =
            operands.collect::<Result<_>>().with_context(|| format!("line {number}"))?;
        for &call in &calls {
            check_directions(gate, call, operands.clone());
        }
        cases += 1;
    }
    Ok(cases)
}

fn main() -> Result<()> {
    let (mut files, mut gate, mut total) = (Vec::new(), Gate::default(), 0);
    for path in Options::parse().paths {
        match fs::read_dir(&path) {
            Ok(entries) => files.extend(entries.flatten().map(|entry| entry.path())),
            Err(_) => files.push(path),
        }
    }
    files.sort();
    for path in files {
        let cases = check(&path, &mut gate).with_context(|| path.display().to_string())?;
        println!("{cases:>9} {}", path.display());
        total += cases;
    }
    match gate.take_faults() {
        _ if total == 0 => bail!("the files have no cases"),
        faults if faults.is_empty() => println!("MPFR agrees on all {total} cases."),
        faults => bail!("MPFR disagrees:\n{faults}"),
    }
    Ok(())
}
