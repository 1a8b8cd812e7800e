//! The page of results: what `conformance` found in other implementations.
//!
//! `book/results/implementations.toml` says how each is run, and the JSON file of its name keeps what
//! the page needs of its report.

mod remake;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use binade_conformance::results::Accuracy;
pub use remake::remake;
use serde::{Deserialize, Serialize};
pub(super) use tables::tables;

/// How one implementation is tested. The commands are for `sh`, in the root of the checkout.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Implementation {
    /// The name of its file, and its anchor.
    name: String,
    /// The heading of its column.
    title: String,
    /// Builds its adapter.
    prepare: Option<String>,
    /// Prints its version.
    version: String,
    /// What follows `conformance run`.
    arguments: Vec<String>,
}

/// The cases of a clause that failed, with the shortest witness among them.
#[derive(Serialize, Deserialize)]
struct Breach {
    cases: usize,
    case: String,
    witness: String,
    expected: String,
    actual: String,
    /// What the report says besides of a request, whose values are in hexadecimal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    details: Vec<String>,
}

/// What is kept of a report.
#[derive(Serialize, Deserialize)]
struct Findings {
    version: String,
    /// The processor's architecture.
    architecture: String,
    /// The programs or requests that were judged.
    judged: u64,
    /// The number of cases that passed, by clause.
    passed: BTreeMap<String, usize>,
    failed: BTreeMap<String, Breach>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accuracy: Vec<Accuracy>,
}

/// An implementation, and what was found in it.
pub(super) struct Run {
    implementation: Implementation,
    findings: Findings,
}

impl Run {
    pub(super) fn breaks(&self, clause: &str) -> bool {
        self.findings.failed.contains_key(clause)
    }
}

impl Implementation {
    fn all() -> Result<Vec<Implementation>> {
        #[derive(Deserialize)]
        struct List {
            implementation: Vec<Implementation>,
        }
        let path = crate::workspace().join("book/results/implementations.toml");
        let list = toml::from_str::<List>(&fs::read_to_string(&path)?);
        Ok(list.with_context(|| path.display().to_string())?.implementation)
    }

    fn is_library(&self) -> bool {
        self.arguments.iter().any(|word| word == "--adapter")
    }

    fn path(&self) -> PathBuf {
        crate::workspace().join(format!("book/results/{}.json", self.name))
    }
}

/// The stored results, in the order of the list.
pub(super) fn read() -> Result<Vec<Run>> {
    let read = |implementation: Implementation| {
        let name = &implementation.name;
        let text = fs::read_to_string(implementation.path())
            .with_context(|| format!("{name} has no results; run `cargo book results {name}`"))?;
        let findings = serde_json::from_str(&text).with_context(|| format!("{name}.json"))?;
        Ok(Run { implementation, findings })
    };
    Implementation::all()?.into_iter().map(read).collect()
}
