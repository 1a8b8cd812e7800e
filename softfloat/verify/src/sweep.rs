//! Exhaustive sweeps, which take minutes and can be resumed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{Read, Write, stdout};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// A set of cases, in parts that each take a few seconds at most.
pub struct Sweep {
    /// What a filter is matched against.
    pub name: String,
    /// The number of parts.
    pub parts: u32,
    /// Checks one part.
    pub run: Box<dyn FnMut(u32) -> Result<()>>,
}

/// Checks every operand of small operations. A run resumes where the same build left off.
#[derive(Parser)]
struct Options {
    /// Run only the sweeps whose names contain one of these.
    filters: Vec<String>,
    /// Start no new part after this many seconds.
    #[arg(long)]
    seconds: Option<u64>,
    /// Show how far each sweep has come, and run nothing.
    #[arg(long)]
    list: bool,
}

/// Opens the list of finished parts. It lies beside the executable and is named for its contents, so no
/// result outlives the code that it is about.
fn open_progress() -> Result<File> {
    let (executable, mut hasher) = (std::env::current_exe()?, DefaultHasher::new());
    hasher.write(&fs::read(&executable)?);
    let path = executable.with_extension(format!("{:016x}.progress", hasher.finish()));
    let file = File::options().read(true).append(true).create(true).open(&path);
    file.with_context(|| format!("cannot open {}", path.display()))
}

/// Runs the sweeps that the program's arguments choose.
///
/// # Errors
///
/// Fails at the first wrong result.
pub fn run(mut sweeps: Vec<Sweep>) -> Result<()> {
    let (options, start) = (Options::parse(), Instant::now());
    let (mut progress, mut recorded) = (open_progress()?, String::new());
    progress.read_to_string(&mut recorded)?;
    let finished: HashSet<_> = recorded.lines().collect();

    let wanted = |name: &str| options.filters.iter().any(|filter| name.contains(filter));
    sweeps.retain(|sweep| options.filters.is_empty() || wanted(&sweep.name));
    ensure!(!sweeps.is_empty(), "no sweep has such a name; --list shows them");

    let mut unfinished = 0;
    for mut sweep in sweeps {
        let (began, mut ran, mut done) = (Instant::now(), false, 0);
        for part in 0..sweep.parts {
            let line = format!("{}: {part}", sweep.name);
            if !finished.contains(line.as_str()) {
                if options.list
                    || options.seconds.is_some_and(|limit| start.elapsed().as_secs() >= limit)
                {
                    continue;
                }
                (sweep.run)(part).with_context(|| format!("the sweep `{}` failed", sweep.name))?;
                progress.write_all(format!("{line}\n").as_bytes())?;
                ran = true;
            }
            done += 1;
        }
        unfinished += u32::from(done < sweep.parts);
        if ran || options.list {
            writeln!(
                stdout(),
                "{:38} {done:3} of {:3} parts  {:5.1} s",
                sweep.name,
                sweep.parts,
                began.elapsed().as_secs_f64()
            )?;
        }
    }
    match unfinished {
        0 => writeln!(stdout(), "Every chosen sweep has passed.")?,
        _ => writeln!(stdout(), "Unfinished sweeps: {unfinished}. Run again to resume.")?,
    }
    Ok(())
}
