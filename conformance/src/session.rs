//! What every kind of run shares: choosing cases, collecting results, progress, and Ctrl-C.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Result, bail};
use binade_spec::is_within;
use indicatif::ProgressBar;

use crate::results::{Accuracy, Entry};

/// Set by Ctrl-C. A run then starts nothing new, ends its processes, and reports what it has.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has been pressed.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The value that threads share.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no thread panics with the lock")
}

/// One of `count` parts into which the cases are divided, by their ids.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    /// At least `index`.
    pub count: u32,
}

impl Shard {
    fn has(self, id: &str) -> bool {
        // The last letters of an id barely reach the middle of its hash, until a product spreads them.
        let spread = stable_hash(id).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        spread as u32 % self.count + 1 == self.index
    }
}

/// One run.
pub struct Session {
    filters: Vec<String>,
    shard: Option<Shard>,
    /// How long an implementation may take over one program or one reply.
    pub timeout: Duration,
    /// Draws only on a terminal. Add to its length before recording.
    pub progress: ProgressBar,
    matched: Mutex<HashSet<String>>,
    entries: Mutex<Vec<Entry>>,
    accuracy: Mutex<Vec<Accuracy>>,
}

/// FNV-1a, which unlike the standard library's hasher is the same in every release.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Session {
    /// A run of the cases that any of `filters` names, or of all if there is none.
    pub fn new(
        filters: Vec<String>,
        shard: Option<Shard>,
        timeout: Duration,
        progress: ProgressBar,
    ) -> Session {
        Session {
            filters,
            shard,
            timeout,
            progress,
            matched: Mutex::default(),
            entries: Mutex::default(),
            accuracy: Mutex::default(),
        }
    }

    /// Whether to run the case `id`, which tests `topics`: clause ids and error codes.
    pub fn wants(&self, id: &str, topics: &[impl AsRef<str>]) -> bool {
        let names = |filter: &&String| {
            *filter == id
                || topics
                    .iter()
                    .any(|topic| is_within(topic.as_ref(), filter.trim_start_matches('§')))
        };
        let naming: Vec<String> = self.filters.iter().filter(names).cloned().collect();
        let is_named = self.filters.is_empty() || !naming.is_empty();
        lock(&self.matched).extend(naming);
        is_named && self.shard.is_none_or(|shard| shard.has(id))
    }

    /// Whether a filter names the case `id` itself.
    pub fn asks_for(&self, id: &str) -> bool {
        self.filters.iter().any(|filter| filter == id)
    }

    /// Makes sure that each filter has named a case.
    ///
    /// # Errors
    ///
    /// If one has named none so far.
    pub fn check_filters(&self) -> Result<()> {
        let matched = lock(&self.matched);
        match self.filters.iter().find(|filter| !matched.contains(*filter)) {
            Some(idle) => bail!(
                "no case matches `{idle}`: give a clause (3.12:9), a section (3.12), an error code (E0206) or a case id"
            ),
            None => Ok(()),
        }
    }

    /// Keeps a result, unless Ctrl-C may have cut it short.
    pub fn record(&self, entry: Entry) {
        if !is_interrupted() {
            lock(&self.entries).push(entry);
            self.progress.inc(1);
        }
    }

    /// Keeps the accuracy of an elementary function.
    pub fn measure(&self, accuracy: Accuracy) {
        lock(&self.accuracy).push(accuracy);
    }

    /// The accuracy of each elementary function so far, by id.
    pub fn accuracy(&self) -> Vec<Accuracy> {
        let mut all = lock(&self.accuracy).clone();
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all
    }

    /// The results, in no particular order.
    pub fn finish(self) -> Vec<Entry> {
        self.progress.finish_and_clear();
        std::mem::take(&mut lock(&self.entries))
    }
}
