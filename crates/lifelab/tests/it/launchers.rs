//! The variables of `mpirun` and `srun`, in their ranks and in shells that have inherited them.

use std::process::Stdio;

use crate::sandbox::{Ended, Sandbox};

const LAUNCHERS: [[&str; 2]; 4] = [
    ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"],
    ["PMI_SIZE", "PMI_RANK"],
    ["MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"],
    ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"],
];

const BATCH: &str = "batch -n 5 --output runs.csv";

/// How the command ends, and whether it has written a file.
fn launch(arguments: &str, variables: &[(&str, &str)]) -> (Ended, bool) {
    let sandbox = Sandbox::new();
    let output = sandbox.command(arguments).envs(variables.iter().copied()).stdin(Stdio::null()).output();
    (output.unwrap().into(), !sandbox.files().is_empty())
}

#[track_caller]
fn assert_works(variables: &[(&str, &str)]) {
    let (Ended { status, stderr, .. }, has_written) = launch(BATCH, variables);
    assert_eq!((status, has_written), (0, true), "{variables:?}: {stderr}");
}

#[test]
fn what_only_informs_is_never_refused() {
    for [ranks, rank] in LAUNCHERS {
        for arguments in ["--version", "run --help", "library glider", "rule life", "completions bash"] {
            let (Ended { status, stdout, stderr }, _) = launch(arguments, &[(ranks, "4"), (rank, "2")]);
            assert!(status == 0 && !stdout.is_empty() && stderr.is_empty(), "{arguments}: {stderr}");
        }
    }
}

#[test]
fn a_process_that_is_no_rank_among_several_works() {
    for [ranks, rank] in LAUNCHERS {
        assert_works(&[(ranks, "4")]);
        assert_works(&[(ranks, "1"), (rank, "0"), ("SLURM_NTASKS", "4")]);
        assert_works(&[(ranks, "4"), (rank, "2"), ("LIFELAB_ALONE", "1")]);
    }
}

/// `script` gives the command a terminal, as `srun --pty` does.
#[cfg(target_os = "linux")]
#[test]
fn the_shell_of_an_allocation_works_without_a_word() {
    for [ranks, rank] in LAUNCHERS {
        let redirections = if rank == "SLURM_PROCID" { "</dev/null >log 2>&1; cat log" } else { "" };
        let (sandbox, line) =
            (Sandbox::new(), format!("'{}' {BATCH} {redirections}", env!("CARGO_BIN_EXE_lifelab")));
        let mut shell = std::process::Command::new("script");
        shell
            .args(["-qec", &line, "/dev/null"])
            .current_dir(sandbox.path(""))
            .envs([(ranks, "4"), (rank, "0")]);
        let Ended { status, stdout, .. } = shell.stdin(Stdio::null()).output().unwrap().into();
        assert!(status == 0 && !stdout.contains("rank") && sandbox.path("runs.csv").exists(), "{stdout}");
    }
}

#[test]
fn a_step_of_slurm_that_connects_no_ranks_leaves_the_work_to_the_first() {
    let step = [
        ("SLURM_JOBID", "5"),
        ("SLURM_STEP_ID", "0"),
        ("SLURM_NODELIST", "node1"),
        ("SLURM_STEP_NUM_TASKS", "4"),
    ];
    assert_works(&[&step[..], &[("SLURM_PROCID", "0")]].concat());
    let (Ended { status, .. }, has_written) = launch(BATCH, &[&step[..], &[("SLURM_PROCID", "3")]].concat());
    assert_eq!((status, has_written), (2, false));
}

#[cfg(not(feature = "mpi"))]
#[test]
fn of_several_copies_only_the_first_of_slurm_does_any_work() {
    for [ranks, rank] in LAUNCHERS {
        for own in ["0", "1", "3"] {
            let variables = [(ranks, "4"), (rank, own)];
            if (rank, own) == ("SLURM_PROCID", "0") {
                assert_works(&variables);
                continue;
            }
            let (Ended { status, stderr, .. }, has_written) = launch(BATCH, &variables);
            assert_eq!((status, has_written), (2, false));
            crate::sandbox::assert_has(&stderr, &["each of the 4 ranks", "--features mpi", "LIFELAB_ALONE"]);
        }
    }
    assert_works(&[("PMI_SIZE", "4"), ("PMI_RANK", "0"), ("SLURM_PROCID", "0")]);
}
