//! `conformance export`: generated requests and their replies, as files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::arguments::Arguments;
use super::clauses::own_clause;
use super::options::AdapterOptions;
use super::plan::{Cell, allot};
use super::serve::Server;
use crate::session::{Session, is_interrupted};

/// The requests in all the files, unless the options give a number.
const BUDGET: u64 = 500_000;

/// Writes a file `FORMAT/OPERATION.txt` under `folder` for each cell, and gives their number.
///
/// Each line is a request, `=>` and its reply. So that there is one right reply, every request names
/// a preset, which is `ieee` unless the options give another.
///
/// # Errors
///
/// If the options name nothing, or a file cannot be written.
pub fn export(options: &AdapterOptions, session: &Session, folder: &Path) -> Result<usize> {
    let preset = options.preset.clone().or(Some("ieee".to_owned()));
    let mut cells = AdapterOptions { preset, ..options.clone() }.cells()?;
    allot(cells.iter_mut(), options.budget.unwrap_or(BUDGET));
    Arguments::read(options)?.deal(cells.iter_mut())?;
    cells.retain(|cell| {
        session.wants(&cell.id, &[own_clause(&cell.call), cell.call.operation().clause])
    });
    cells.par_iter().try_for_each(|cell| {
        let path = folder.join(cell.call.format().to_string()).join(format!("{}.txt", cell.call));
        write_cell(cell, options.seed.unwrap_or(0), &path)
            .with_context(|| format!("cannot write {}", path.display()))
    })?;
    Ok(cells.len())
}

fn write_cell(cell: &Cell, seed: u64, path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(
        file,
        "# Clause {}: {}",
        cell.call.operation().clause,
        cell.thoroughness().join("; ")
    )?;
    let (mut server, mut reply) = (Server::default(), String::new());
    for batch in cell.series.iter().flat_map(|series| cell.batches(series, seed)) {
        if is_interrupted() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        for request in batch.lines() {
            reply.clear();
            server.answer(request, &mut reply);
            writeln!(file, "{request} => {reply}")?;
        }
    }
    file.flush()
}
