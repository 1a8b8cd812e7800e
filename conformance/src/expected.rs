//! The list of expected failures: a case id a line. `#` starts a comment.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use crate::results::{Entry, Verdict};

const HEADING: &str =
    "# Cases that are expected to fail. They still run, and one that passes is reported.\n";

/// The ids of the cases that are expected to fail, and the text that lists them.
#[derive(Default)]
pub struct ExpectedFailures {
    text: String,
}

fn id_in(line: &str) -> Option<&str> {
    line.split('#').next()?.split_whitespace().next()
}

impl ExpectedFailures {
    /// Reads the list at `path`. If `may_be_new`, a missing file is an empty list.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn read(path: &Path, may_be_new: bool) -> Result<ExpectedFailures> {
        let text = match fs::read_to_string(path) {
            Err(error) if may_be_new && error.kind() == ErrorKind::NotFound => HEADING.to_owned(),
            other => other.with_context(|| format!("cannot read {}", path.display()))?,
        };
        Ok(ExpectedFailures { text: text.trim_start_matches('\u{feff}').to_owned() })
    }

    fn ids(&self) -> BTreeSet<&str> {
        self.text.lines().filter_map(id_in).collect()
    }

    /// The listed cases that passed. If the run `is_whole`, also those that it does not have.
    pub fn stale(&self, entries: &[Entry], is_whole: bool) -> Vec<String> {
        let ids_of = |test: fn(&Entry) -> bool| {
            entries
                .iter()
                .filter(|entry| test(entry))
                .map(|entry| entry.id.as_str())
                .collect::<HashSet<_>>()
        };
        let (passed, present) =
            (ids_of(|entry| entry.verdict == Verdict::Passed), ids_of(|_| true));
        self.ids()
            .into_iter()
            .filter(|id| passed.contains(id) || is_whole && !present.contains(id))
            .map(str::to_owned)
            .collect()
    }

    /// Marks the failures that are listed.
    pub fn excuse(&self, entries: &mut [Entry]) {
        let ids = self.ids();
        for entry in entries.iter_mut().filter(|entry| ids.contains(entry.id.as_str())) {
            if let Verdict::Failed(failure) = &entry.verdict {
                entry.verdict = Verdict::FailedAsExpected(failure.clone());
            }
        }
    }

    /// Drops what is stale, adds the new failures, and writes the list to `path`. Comments stay, and so
    /// do the cases that this run did not reach.
    ///
    /// # Errors
    ///
    /// If it cannot be written.
    pub fn update(&mut self, entries: &[Entry], is_whole: bool, path: &Path) -> Result<()> {
        let (stale, listed) = (self.stale(entries, is_whole), self.ids());
        let kept = self
            .text
            .lines()
            .filter(|line| id_in(line).is_none_or(|id| !stale.iter().any(|gone| gone == id)));
        let new = entries.iter().filter(|entry| {
            matches!(entry.verdict, Verdict::Failed(_)) && !listed.contains(entry.id.as_str())
        });
        self.text = kept
            .map(|line| format!("{line}\n"))
            .chain(new.map(|entry| format!("{}  # {}\n", entry.id, entry.clause)))
            .collect();
        fs::write(path, &self.text).with_context(|| format!("cannot write {}", path.display()))
    }
}
