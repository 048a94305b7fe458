//! What the operating system is asked for.

use std::{num::NonZeroUsize, thread};

use lifelab_core::pattern::Fill;
use sysinfo::{MemoryRefreshKind, System};
use thiserror::Error;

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
    allowed.get().min(8 * thread::available_parallelism().map_or(1, NonZeroUsize::get))
}

/// The cap on memory: half of what the machine or its cgroup has. That leaves room for other programs, and for
/// the copy that is made when a world is saved.
pub fn default_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    Some(system.cgroup_limits().map_or(machine, |limits| limits.total_memory.min(machine)) / 2)
}
