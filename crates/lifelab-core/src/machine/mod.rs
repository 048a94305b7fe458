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

use std::{
    io,
    num::NonZeroUsize,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use sysinfo::{MemoryRefreshKind, System};

use crate::{
    Error, ErrorKind, Notice, Options, Remedy, memory, numbers,
    pattern::Fill,
    request::{Engine, parsed_by, request},
};

request! {
    /// How a user wants the machine to be used. None of it changes a result.
    #[derive(Copy)]
    pub struct Request {
        /// The engine.
        #[serde(deserialize_with = "crate::request::parsed")]
        pub engine: Engine,
        /// The most threads to use [default: one for each core; under MPI, one for each rank]
        #[option(long, value_name = "N")]
        pub threads: Option<NonZeroUsize>,
        /// The most memory for the whole process, apart from the program itself, as in 4G or 512M [default: half of what
        /// the machine, its cgroup or ulimit allows]
        #[option(long, value_name = "SIZE")]
        pub memory: Option<Bytes>,
    }
}

/// An amount of memory, written as in `4G`.
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub u64);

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
        let notice = allowed.map(|bytes| bytes >> 20).map(|allowed| {
            format!("the default cap on memory is used, because ulimit or a cgroup allows only {allowed} MiB")
        });
        let memory = asked.filter(|_| allowed.is_none()).or_else(|| Some(default_memory()? / processes));
        // A few more threads than cores do no harm, but thousands would take long just to start.
        let most_threads = || limits::most_threads().unwrap_or(usize::MAX).min(8 * cores());
        let threads = self.threads.map(|asked| asked.get().min(most_threads()));
        (Options { engine: self.engine.0, threads, memory, ..Options::default() }, notice.map(Notice::from))
    }

    /// The options for a call from another language. All calls together keep to the default cap on memory, or to the
    /// highest cap that any has been given.
    pub fn options_in_library(&self) -> (Options, Option<Notice>) {
        static HIGHEST: AtomicU64 = AtomicU64::new(0);
        let (options, notice) = self.options(1);
        let cap = options.memory.max(default_memory()).unwrap_or(u64::MAX);
        if HIGHEST.fetch_max(cap, Ordering::Relaxed) < cap {
            memory::set_limit(cap);
        }
        (options, notice)
    }
}

/// A seed for a user who gave none.
pub fn draw_seed() -> Result<u64, Error> {
    let system = ErrorKind::System(io::ErrorKind::Other);
    let failed = |error| Error::new(system, format!("cannot draw a seed: {error}"), Some(Remedy::GiveSeed));
    Ok(getrandom::u64().map_err(failed)? % Fill::SEED_LIMIT)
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
