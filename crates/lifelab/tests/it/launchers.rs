//! A build without MPI that finds itself one of several ranks.

use crate::sandbox::{Ended, Sandbox, assert_has};

fn batch(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Ended {
    sandbox.command("batch -n 5 --output runs.csv").envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
fn copies_are_refused_unless_they_are_asked_for() {
    for name in ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"] {
        let sandbox = Sandbox::new();
        let Ended { status, stderr, .. } = batch(&sandbox, &[(name, "4")]);
        assert_eq!((status, sandbox.files().len()), (2, 0));
        assert_has(&stderr, &["each of the 4 ranks", "--features mpi", "LIFELAB_ALONE"]);
        assert_eq!(batch(&sandbox, &[(name, "4"), ("LIFELAB_ALONE", "1")]).status, 0);
        assert_eq!(batch(&sandbox, &[(name, "1"), ("SLURM_NTASKS", "4")]).status, 0);
    }
}
