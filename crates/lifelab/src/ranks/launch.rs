//! Telling from the environment whether a launcher has started this process as one of several.
//!
//! A launcher's variables are inherited. So they are also set in the shell of `srun --pty`, and in every command
//! that is typed there, though no other rank runs that command.

use std::{
    env,
    fs::File,
    io::{self, IsTerminal},
};

/// Where launchers put the number of ranks and each one's own number. Slurm's come last, since `mpirun` may run
/// within a step of its own.
const VARIABLES: [(&str, &str); 4] = [
    ("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"),
    ("PMI_SIZE", "PMI_RANK"),
    ("MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"),
    ("SLURM_STEP_NUM_TASKS", "SLURM_PROCID"),
];

/// Set by those who do want separate copies, each with options of its own.
pub const ALONE: &str = "LIFELAB_ALONE";

/// This process's place among several.
#[derive(Clone, Copy)]
pub struct Launch {
    pub rank: usize,
    pub ranks: usize,
    /// Whether `srun` started it, and not `mpirun`.
    pub is_by_slurm: bool,
}

impl Launch {
    /// The launch, unless this process is on its own.
    pub fn find() -> Option<Self> {
        let is_set = |name| env::var_os(name).is_some();
        let number = |name| env::var(name).ok()?.parse::<usize>().ok();
        let (name, ranks, rank) =
            VARIABLES.into_iter().find_map(|(name, own)| Some((name, number(name)?, number(own)?)))?;
        // Slurm and MPICH's launcher both speak PMI, but only the latter sets MPI_LOCALNRANKS.
        let is_by_slurm = name.starts_with("SLURM")
            || name.starts_with("PMI") && is_set("SLURM_PROCID") && !is_set("MPI_LOCALNRANKS");
        let launch = Self { rank, ranks, is_by_slurm };
        (ranks > 1 && !is_set(ALONE) && !launch.is_interactive()).then_some(launch)
    }

    /// Launchers connect a rank's input and errors to pipes, and Slurm's tasks have no controlling terminal. Only
    /// rank 0 gets a terminal, and only when it is to be a shell.
    fn is_interactive(self) -> bool {
        let has_terminal = io::stdin().is_terminal() || io::stderr().is_terminal();
        self.rank == 0 && (has_terminal || self.is_by_slurm && File::open("/dev/tty").is_ok())
    }
}
