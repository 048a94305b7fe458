//! What the documents of a session have in common.

use std::{cell::RefCell, path::PathBuf, time::Duration};

use lifelab_core::Options;

/// What a session may use.
#[derive(Clone, Debug)]
pub struct Config {
    /// The engine, the threads and the memory of its worlds.
    pub options: Options,
    /// The memory for undo and the timeline. Beyond it, checkpoints are thinned and the oldest steps forgotten.
    pub history_bytes: u64,
    /// Where to look for `.rule` files.
    pub rule_folders: Vec<PathBuf>,
}

#[cfg(not(target_family = "wasm"))]
impl Default for Config {
    fn default() -> Self {
        Self::from(Options { memory: lifelab_core::machine::default_memory(), ..Options::default() })
    }
}

/// With an eighth as much memory for history as for cells, up to 1 GiB.
impl From<Options> for Config {
    fn from(options: Options) -> Self {
        let history_bytes = (options.memory.unwrap_or(u64::MAX) / 8).min(1 << 30);
        Self { options, history_bytes, rule_folders: Vec::new() }
    }
}

pub(crate) struct Shared {
    pub config: Config,
    /// Gives the time since any fixed moment.
    pub clock: Box<dyn Fn() -> Duration>,
    /// Whether background tasks may run on other threads, and the interface shares memory with the session.
    pub has_threads: bool,
    /// The texts of the `.rule` files that have been opened.
    pub rule_files: RefCell<Vec<String>>,
}
