//! Being one of several processes that `mpirun` or `srun` has started.

mod launch;
#[cfg(feature = "mpi")]
mod mpi;

use std::{process::ExitCode, sync::OnceLock};

use lifelab_core::{Options, cluster::Cluster};

use crate::{Failure, terminal};
use launch::{ALONE, Launch};

static PLACE: OnceLock<Place> = OnceLock::new();

#[cfg_attr(not(feature = "mpi"), allow(dead_code))]
struct Place {
    cluster: Cluster,
    /// The ranks on this machine, this one included.
    neighbours: u64,
}

/// Runs `command` once, however many ranks there are, unless it `only_informs`. The other ranks help, on the terms
/// that `claim` gives.
pub fn run_once(
    command: fn() -> ExitCode,
    claim: fn() -> Result<Options, Failure>,
    only_informs: fn() -> bool,
) -> ExitCode {
    match Launch::find().filter(|_| !only_informs()) {
        None => command(),
        Some(launch) => run_among(launch, command, claim).unwrap_or_else(Failure::report),
    }
}

#[cfg(feature = "mpi")]
use mpi::run_among;

#[cfg(not(feature = "mpi"))]
fn run_among(
    launch: Launch,
    command: fn() -> ExitCode,
    _: fn() -> Result<Options, Failure>,
) -> Result<ExitCode, Failure> {
    let remedy = "build it with `cargo build --release --features mpi`";
    run_unconnected(launch, command, "this lifelab was built without MPI", remedy)
}

/// Refuses to be one of several copies that cannot share the work. Slurm's rank 0 goes on alone: it may be a shell's
/// command, and only the other ranks can know that they exist.
fn run_unconnected(
    Launch { rank, ranks, is_by_slurm }: Launch,
    command: fn() -> ExitCode,
    cause: &str,
    remedy: &str,
) -> Result<ExitCode, Failure> {
    if rank == 0 && is_by_slurm {
        terminal::warn(format!("{cause}, so rank 0 of Slurm's {ranks} does all the work alone"));
        return Ok(command());
    }
    Err(Failure::usage(format!(
        "{cause}, so each of the {ranks} ranks would do the same work and write the same files"
    ))
    .help(format!("{remedy}, or set {ALONE}=1 to run separate copies")))
}

/// The cluster, if this process is one of several.
pub fn cluster() -> Option<&'static Cluster> {
    PLACE.get().map(|place| &place.cluster)
}

/// How many ranks share this machine.
pub fn neighbours() -> u64 {
    PLACE.get().map_or(1, |place| place.neighbours)
}
