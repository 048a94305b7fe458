//! What the operating system is asked for.

#[cfg(target_os = "linux")]
mod limits;

#[cfg(not(target_os = "linux"))]
mod limits {
    pub fn most_threads() -> Option<usize> {
        None
    }

    pub fn room(_threads: usize) -> Option<u64> {
        None
    }
}

use std::{num::NonZeroUsize, thread};

use sysinfo::{MemoryRefreshKind, System};
use thiserror::Error;

use crate::pattern::Fill;

/// The system has no randomness to give.
#[derive(Debug, Error)]
#[error("cannot draw a seed: {0}")]
pub struct NoSeed(getrandom::Error);

/// A seed for a user who gave none.
pub fn draw_seed() -> Result<u64, NoSeed> {
    Ok(getrandom::u64().map_err(NoSeed)? % Fill::SEED_LIMIT)
}

/// How many threads to start for a user who allows so many. A few more than cores do no harm, but thousands
/// would take long just to start.
pub fn threads(allowed: NonZeroUsize) -> usize {
    allowed.get().min(limits::most_threads().unwrap_or(usize::MAX)).min(8 * cores())
}

/// How many threads to start for a user who names no number, unless that is one for each core.
pub fn default_threads() -> Option<usize> {
    limits::most_threads().filter(|&most| most < cores())
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The bytes that this process would be stopped for exceeding, if a cgroup or `ulimit` limits it.
pub fn allowed_memory() -> Option<u64> {
    limits::room(default_threads().unwrap_or_else(cores))
}

/// The cap on memory: half of what the machine has, or of what is allowed. That leaves room for other programs,
/// and for what is written when a world is saved.
pub fn default_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    Some(machine.into_iter().chain(allowed_memory()).min()? / 2)
}
