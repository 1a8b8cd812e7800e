//! The options that choose cases, which `run`, `list` and `export` share.

use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use indicatif::ProgressBar;

use crate::operations::AdapterOptions;
use crate::programs::Generation;
use crate::session::{Session, Shard};

/// Which cases are wanted.
#[derive(Args)]
pub struct Selection {
    /// Clauses (3.12:9), sections (3.12), error codes (E0206) or case ids. With none, every case.
    pub filters: Vec<String>,
    /// Take only part I of N, for a CI matrix.
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    /// Give another implementation the cases that are not portable, too.
    #[arg(long, help_heading = "Programs")]
    pub refinements: bool,
    /// The generated programs.
    #[command(flatten, next_help_heading = "Programs")]
    pub generation: Generation,
    /// The generated requests.
    #[command(flatten, next_help_heading = "Libraries")]
    pub requests: AdapterOptions,
}

fn shard(text: &str) -> Result<Shard> {
    let numbers = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    });
    numbers
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or_else(|| anyhow!("write I/N, with I from 1 to N"))
}

impl Selection {
    /// A session for these cases.
    pub fn session(&self, timeout: Duration, progress: ProgressBar) -> Session {
        Session::new(self.filters.clone(), self.shard, timeout, progress)
    }
}
