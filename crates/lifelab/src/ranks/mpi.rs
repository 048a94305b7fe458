//! Messages by MPI.

use std::{env, panic, process::ExitCode};

use lifelab_core::{
    Options,
    cluster::{Cluster, Link},
};
use mpi::{Threading, topology::SimpleCommunicator, traits::*};

use super::{Launch, PLACE, Place, run_unconnected};
use crate::{Failure, interrupt};

struct Mpi;

impl Link for Mpi {
    fn send(&self, to: usize, message: &[u8], meanwhile: &mut dyn FnMut()) {
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let mut request = world.process_at_rank(to as i32).immediate_send(scope, message);
            while let Err(unfinished) = request.test() {
                request = unfinished;
                meanwhile();
            }
        });
    }

    fn try_receive(&self) -> Option<(usize, Vec<u8>)> {
        // A probe that finds nothing makes progress only afterward, so a second often finds something.
        let probe = || SimpleCommunicator::world().any_process().immediate_matched_probe();
        let (message, status) = probe().or_else(probe)?.matched_receive_vec();
        Some((status.source_rank() as usize, message))
    }
}

pub fn run_among(
    launch: Launch,
    command: fn() -> ExitCode,
    claim: fn() -> Result<Options, Failure>,
) -> Result<ExitCode, Failure> {
    let run_alone = || {
        let remedy = "use the mpirun of the MPI that lifelab was built with, or `srun --mpi=pmix`";
        run_unconnected(launch, command, "MPI does not connect the ranks", remedy)
    };
    // MPI finds Slurm's other ranks through PMI or PMIx, and Open MPI aborts if the step offers neither.
    if launch.is_by_slurm && !env::vars_os().any(|(name, _)| name.to_string_lossy().contains("PMI")) {
        return run_alone();
    }
    // Some MPI libraries install handlers of their own, which would hide what was ignored at the start.
    #[cfg(unix)]
    interrupt::signals::heeded();
    let (universe, threading) =
        mpi::initialize_with_threading(Threading::Serialized).expect("MPI starts once");
    let world = universe.world();
    if world.size() == 1 {
        drop(universe);
        return run_alone();
    }
    if threading < Threading::Serialized {
        return Err(Failure::new("this MPI library cannot be called from a second thread"));
    }
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        SimpleCommunicator::world().abort(101);
    }));

    // Every rank waits at the split, so the helpers are listening before the leader starts any work.
    if world.rank() != 0 {
        interrupt::flag();
    }
    let neighbours = world.split_shared(0).size() as u64;
    let cluster =
        Cluster::join(Box::new(Mpi), world.rank() as usize, world.size() as usize, &interrupt::REQUESTED);
    let cluster = cluster.unwrap_or_else(|mismatch| give_up(Failure::new(mismatch)));
    let cluster = &PLACE.get_or_init(|| Place { cluster, neighbours }).cluster;
    let mut status = ExitCode::SUCCESS;
    if cluster.is_leader() {
        status = command();
        cluster.dismiss();
    } else {
        lifelab_core::cluster::serve(cluster, || claim().unwrap_or_else(|failure| give_up(failure)));
    }
    #[cfg(unix)]
    share_signal(&world);
    Ok(status)
}

/// Lets all ranks die of a signal that came to any, so that the launcher reports it whichever ends first.
#[cfg(unix)]
fn share_signal(world: &SimpleCommunicator) {
    let (own, mut shared) = (interrupt::signals::received().unwrap_or(0), 0);
    world.all_reduce_into(&own, &mut shared, mpi::collective::SystemOperation::max());
    interrupt::signals::record(shared);
}

/// Ends every rank, since the others would wait for this one.
fn give_up(failure: Failure) -> ! {
    failure.report();
    SimpleCommunicator::world().abort(1)
}
