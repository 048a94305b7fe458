//! Being one of several processes that `mpirun` or `srun` has started.

#[cfg(feature = "mpi")]
mod mpi;

use std::{env, process::ExitCode, sync::OnceLock};

use lifelab_core::{Options, cluster::Cluster};

use crate::Failure;

/// Where launchers put the number of ranks. Slurm's comes last, since `mpirun` may run within a step of its own.
const COUNTS: [&str; 4] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"];

/// Set by those who do want separate copies, each with options of its own.
const ALONE: &str = "LIFELAB_ALONE";

static PLACE: OnceLock<Place> = OnceLock::new();

#[cfg_attr(not(feature = "mpi"), allow(dead_code))]
struct Place {
    cluster: Cluster,
    /// The ranks on this machine, this one included.
    neighbours: u64,
}

/// Runs `command` once, however many ranks there are. The other ranks help, on the terms that `claim` gives.
pub fn run_once(command: fn() -> ExitCode, claim: fn() -> Result<Options, Failure>) -> ExitCode {
    let launched = COUNTS.into_iter().find_map(|name| env::var(name).ok()?.parse::<usize>().ok());
    match launched.filter(|&ranks| ranks > 1 && env::var_os(ALONE).is_none()) {
        None => command(),
        Some(ranks) => run_among(ranks, command, claim).unwrap_or_else(Failure::report),
    }
}

#[cfg(feature = "mpi")]
use mpi::run_among;

#[cfg(not(feature = "mpi"))]
fn run_among(
    ranks: usize,
    _: fn() -> ExitCode,
    _: fn() -> Result<Options, Failure>,
) -> Result<ExitCode, Failure> {
    Err(Failure::usage(format!(
        "this lifelab was built without MPI, so each of the {ranks} ranks would do the same work and write the same files"
    ))
    .help(format!("build it with `cargo build --release --features mpi`, or set {ALONE}=1 to run separate copies")))
}

/// The cluster, if this process is one of several.
pub fn cluster() -> Option<&'static Cluster> {
    PLACE.get().map(|place| &place.cluster)
}

/// How many ranks share this machine.
pub fn neighbours() -> u64 {
    PLACE.get().map_or(1, |place| place.neighbours)
}
