//! The options that say how the machine is used. None of them changes a result.

use std::num::NonZeroUsize;

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use lifelab_core::{
    EngineKind, Isa, Options,
    machine::{self, Bytes, Engine},
    memory,
    serial::Parse,
};

use crate::{Failure, ranks, terminal};

/// What every command that holds cells may use.
#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct Resources {
    /// The most threads to use [default: one for each core; under MPI, one for each rank]
    #[arg(long, value_name = "N", value_parser = NonZeroUsize::parse)]
    threads: Option<NonZeroUsize>,

    /// The most memory for the whole process, apart from the program itself, as in 4G or 512M [default: half of what
    /// the machine, its cgroup or ulimit allows]
    #[arg(long, value_name = "SIZE", value_parser = Bytes::parse)]
    memory: Option<Bytes>,
}

impl Resources {
    /// Limits the threads and the memory of this process, and returns the options for its worlds. Call it once.
    pub fn claim(&self) -> Result<Options, Failure> {
        self.claim_for(true)
    }

    /// `is_here` says whether this thread does the work, and so can be the only one.
    fn claim_for(&self, is_here: bool) -> Result<Options, Failure> {
        let request = machine::Request { threads: self.threads, memory: self.memory, ..Default::default() };
        let (options, notice) = request.options(ranks::neighbours());
        terminal::notify(notice);
        let threads = options.threads.or(ranks::cluster().map(|_| 1)).or_else(machine::default_threads);
        if let Some(threads) = threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            if threads == 1 && is_here { pool.use_current_thread() } else { pool }
                .build_global()
                .map_err(Failure::new)?;
        }
        memory::set_baseline();
        memory::set_limit(options.memory.unwrap_or(u64::MAX));
        Ok(Options {
            threads,
            #[cfg(feature = "gpu")]
            gpu: Some(&lifelab_gpu::SYSTEM),
            ..options
        })
    }
}

/// The name of the graphics card, if this process has opened one.
pub fn opened_gpu() -> Option<String> {
    #[cfg(feature = "gpu")]
    return lifelab_gpu::SYSTEM.name();
    #[cfg(not(feature = "gpu"))]
    None
}

/// What every command that steps may choose.
#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineOptions {
    /// The method of computing generations. It never changes the result. An engine that cannot run this rule or grid
    /// is an error
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = engine_names())]
    engine: Engine,

    /// The vector instructions to use, of those that this processor has [default: the fastest]
    #[arg(long, value_name = "NAME", value_parser = named(Isa::available(), Isa::name))]
    instruction_set: Option<Isa>,

    #[command(flatten)]
    resources: Resources,
}

impl MachineOptions {
    /// As [`Resources::claim`], with the engine and instruction set.
    pub fn claim(&self) -> Result<Options, Failure> {
        self.claim_for(true)
    }

    /// The same, for worlds that run on another thread while this one does something else.
    pub fn claim_for_another_thread(&self) -> Result<Options, Failure> {
        self.claim_for(false)
    }

    fn claim_for(&self, is_here: bool) -> Result<Options, Failure> {
        Ok(Options { engine: self.engine.0, isa: self.instruction_set, ..self.resources.claim_for(is_here)? })
    }
}

fn engine_names() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["auto"].into_iter().chain(EngineKind::ALL.map(EngineKind::name)))
        .try_map(|name| Engine::parse(&name))
}

/// Parses the name of one of `choices`, and lists them in the help.
pub fn named<T: Copy + Send + Sync + 'static>(
    choices: Vec<T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |text| {
        choices.iter().copied().find(|&choice| name(choice) == text).ok_or("there is no such choice")
    })
}
