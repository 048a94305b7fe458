//! The options that say how the machine is used. None of them changes a result.

use clap::Args;
use lifelab_core::{
    Isa, Options, machine, memory,
    request::{Engine, Parse},
};

use crate::{Failure, ranks, terminal};

/// Limits the threads and the memory of this process, and returns the options for its worlds. Call it once.
pub fn claim(resources: &machine::Request) -> Result<Options, Failure> {
    claim_for(resources, true)
}

/// `is_here` says whether this thread does the work, and so can be the only one.
fn claim_for(resources: &machine::Request, is_here: bool) -> Result<Options, Failure> {
    let (mut options, notice) = resources.options(ranks::neighbours());
    terminal::notify(notice);
    options.threads = options.threads.or(ranks::cluster().map(|_| 1)).or_else(machine::default_threads);
    if let Some(threads) = options.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = if threads == 1 && is_here { pool.use_current_thread() } else { pool };
        pool.build_global().map_err(Failure::new)?;
    }
    memory::set_baseline();
    memory::set_limit(options.memory.unwrap_or(u64::MAX));
    #[cfg(feature = "gpu")]
    options.gpu.replace(&lifelab_gpu::SYSTEM);
    Ok(options)
}

/// The name of the graphics card, if this process has opened one.
pub fn opened_gpu() -> Option<String> {
    #[cfg(feature = "gpu")]
    return lifelab_gpu::SYSTEM.name();
    #[cfg(not(feature = "gpu"))]
    None
}

/// The options of a command that chooses its own engines.
#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct ProcessorOptions {
    /// The vector instructions to use, of those that this processor has [default: the fastest]
    #[arg(long, value_name = "NAME", value_parser = Isa::parser())]
    instruction_set: Option<Isa>,

    #[command(flatten)]
    resources: machine::Request,
}

impl ProcessorOptions {
    /// As [`claim`], with the instruction set and the other ranks.
    pub fn claim(&self) -> Result<Options, Failure> {
        Ok(Options { isa: self.instruction_set, cluster: ranks::cluster(), ..claim(&self.resources)? })
    }
}

/// The options of a command that steps with any engine.
#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineOptions {
    /// The method of computing generations. It never changes the result. An engine that cannot run this rule or grid
    /// is an error
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = Engine::parser())]
    engine: Engine,

    #[command(flatten)]
    processor: ProcessorOptions,
}

impl MachineOptions {
    /// As [`claim`], with the engine and the instruction set.
    pub fn claim(&self) -> Result<Options, Failure> {
        self.claim_for(true)
    }

    /// The same, for worlds that run on another thread while this one does something else.
    pub fn claim_for_another_thread(&self) -> Result<Options, Failure> {
        self.claim_for(false)
    }

    fn claim_for(&self, is_here: bool) -> Result<Options, Failure> {
        let ProcessorOptions { instruction_set: isa, resources } = self.processor;
        Ok(Options { engine: self.engine.0, isa, ..claim_for(&resources, is_here)? })
    }
}
