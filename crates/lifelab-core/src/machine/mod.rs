//! How the machine may be used, and what the operating system allows.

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

use std::{io, num::NonZeroUsize, sync::LazyLock, thread};

use serde::Deserialize;
use sysinfo::{MemoryRefreshKind, System};

use crate::{
    EngineKind, Error, ErrorKind, Notice, Options, Remedy, numbers,
    pattern::Fill,
    serial::{parsed, parsed_by},
};

/// How a user wants the machine to be used. None of it changes a result.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The engine.
    #[serde(deserialize_with = "parsed")]
    pub engine: Engine,
    /// The most threads.
    #[serde(deserialize_with = "parsed")]
    pub threads: Option<NonZeroUsize>,
    /// The cap on memory.
    #[serde(deserialize_with = "parsed")]
    pub memory: Option<Bytes>,
}

/// An engine, or `None` for `auto`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Engine(pub Option<EngineKind>);

/// An amount of memory, written as in `4G`.
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub u64);

parsed_by!(Engine, |name| (name != "auto").then(|| EngineKind::parse(name)).transpose().map(Self));
parsed_by!(Bytes, |text| numbers::bytes(text).map(Self));
parsed_by!(NonZeroUsize, |text| {
    Self::new(numbers::whole(text)?.try_into().unwrap_or(usize::MAX))
        .ok_or("give 1 thread or more".to_owned())
});

impl Request {
    /// The options for one of so many `processes` on this machine, which share the default cap on memory. If the system
    /// would end the process below the cap that is asked for, the default is used, and a notice says so.
    pub fn options(&self, processes: u64) -> (Options, Option<Notice>) {
        let asked = self.memory.map(|Bytes(bytes)| bytes);
        let allowed = asked.and_then(|asked| allowed_memory().filter(|&allowed| allowed < asked));
        let notice = allowed.map(|allowed| {
            format!(
                "the default cap on memory is used, because ulimit or a cgroup allows only {} MiB",
                allowed >> 20
            )
        });
        let memory = asked.filter(|_| allowed.is_none()).or_else(|| Some(default_memory()? / processes));
        let (engine, threads) = (self.engine.0, self.threads.map(threads));
        (Options { engine, threads, memory, ..Options::default() }, notice.map(Notice::from))
    }
}

/// A seed for a user who gave none.
pub fn draw_seed() -> Result<u64, Error> {
    getrandom::u64().map(|bits| bits % Fill::SEED_LIMIT).map_err(|error| Error::Other {
        cause: format!("cannot draw a seed: {error}"),
        kind: ErrorKind::System(io::ErrorKind::Other),
        remedy: Some(Remedy::GiveSeed),
    })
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
fn allowed_memory() -> Option<u64> {
    limits::room(default_threads().unwrap_or_else(cores))
}

/// The cap on memory: half of what the machine has, or of what is allowed. That leaves room for other programs.
pub fn default_memory() -> Option<u64> {
    static CAP: LazyLock<Option<u64>> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
        Some(machine.into_iter().chain(allowed_memory()).min()? / 2)
    });
    *CAP
}
