//! What every kind of run shares: choosing cases, collecting results, progress, and Ctrl-C.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use binade_spec::is_within;
use indicatif::ProgressBar;

use crate::results::Entry;

/// Set by Ctrl-C. A run then starts nothing new, ends its processes, and reports what it has.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has been pressed.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// One of `count` parts into which the cases are divided, by their ids.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    /// At least `index`.
    pub count: u32,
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
        self.matched.lock().expect("no thread panics with the lock").extend(naming);
        is_named
            && self
                .shard
                .is_none_or(|shard| (stable_hash(id) >> 32) as u32 % shard.count + 1 == shard.index)
    }

    /// Whether a filter names the case `id` itself.
    pub fn asks_for(&self, id: &str) -> bool {
        self.filters.iter().any(|filter| filter == id)
    }

    /// A filter that has named no case so far.
    pub fn idle_filter(&self) -> Option<&str> {
        let matched = self.matched.lock().expect("no thread panics with the lock");
        self.filters.iter().find(|filter| !matched.contains(*filter)).map(String::as_str)
    }

    /// Keeps a result, unless Ctrl-C may have cut it short.
    pub fn record(&self, entry: Entry) {
        if !is_interrupted() {
            self.entries.lock().expect("no thread panics with the lock").push(entry);
            self.progress.inc(1);
        }
    }

    /// The results, in no particular order.
    pub fn finish(self) -> Vec<Entry> {
        self.progress.finish_and_clear();
        self.entries.into_inner().expect("no thread panics with the lock")
    }
}
