//! Several ranks on this machine, under Open MPI.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::sandbox::{Ended, Sandbox, assert_has};

/// Each rank first leaves its process's id in a file. A hang ends in a failure.
fn mpirun(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Command {
    let mut command = Command::new("mpirun");
    command
        .args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--timeout", "120"])
        .args(["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "-n", &ranks.to_string()])
        .args([
            "sh",
            "-c",
            r#"echo $$ >$OMPI_COMM_WORLD_RANK.pid; exec "$0" "$@""#,
            env!("CARGO_BIN_EXE_lifelab"),
        ])
        .args(arguments.split_whitespace())
        .current_dir(sandbox.path(""))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn ended(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Ended {
    mpirun(sandbox, ranks, arguments).output().expect("mpirun is installed").into()
}

fn untimed(mut report: Value) -> Value {
    report.as_object_mut().unwrap().retain(|key, _| !key.ends_with("seconds") && key != "engine");
    report
}

#[track_caller]
fn assert_as_alone(sandbox: &Sandbox, ranks: &[usize], arguments: &str, files: &[&str]) {
    let take_files = || {
        let take = |name: &&str| {
            (fs::read(sandbox.path(name)).unwrap(), fs::remove_file(sandbox.path(name)).unwrap())
        };
        files.iter().map(take).collect::<Vec<_>>()
    };
    let (report, saved) = (untimed(sandbox.json(arguments)), take_files());
    for &ranks in ranks {
        let Ended { status, stdout, stderr } = ended(sandbox, ranks, &format!("{arguments} --json"));
        assert!(status == 0 && !stderr.contains("alone"), "{ranks} ranks of {arguments}: {stderr}");
        assert_eq!(untimed(serde_json::from_str(&stdout).unwrap()), report, "{ranks} ranks of {arguments}");
        assert!(take_files() == saved, "{ranks} ranks of {arguments}");
    }
}

fn signal(sandbox: &Sandbox, rank: usize, name: &str) {
    let kill = format!("kill -{name} {}", sandbox.read(&format!("{rank}.pid")));
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn kill_when(sandbox: &Sandbox, mut job: Child, rank: usize, is_time: impl Fn() -> bool) {
    let clock = Instant::now();
    while !is_time() {
        assert!(clock.elapsed() < Duration::from_secs(100) && job.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    signal(sandbox, rank, "KILL");
    assert!(!job.wait().unwrap().success());
}

#[test]
#[ignore = "needs Open MPI"]
fn experiments_are_the_same_on_any_number_of_ranks() {
    let sandbox = Sandbox::new();
    assert_as_alone(&sandbox, &[1, 2, 4], "census --soups 1500 --seed 1 --plot a.svg", &["a.svg"]);
    let batch = "batch --size 8,30 --density 35% --edges wrap,infinite -n 40 -g 60 --seed 1";
    assert_as_alone(&sandbox, &[1, 2, 4], &format!("{batch} -o a.csv --series b.csv"), &["a.csv", "b.csv"]);
    assert_as_alone(&sandbox, &[2], "batch -n 20,000 --seed 1 --threads 2 -o a.csv", &["a.csv"]);
    assert_as_alone(
        &sandbox,
        &[1, 2, 4],
        "explore --sample 3000 --shortlist 8 --soups 4 --seed 1 -o a.csv",
        &["a.csv"],
    );
}

#[test]
#[ignore = "needs Open MPI"]
fn a_run_in_bands_is_the_same_on_any_number_of_ranks() {
    let sandbox = Sandbox::new();
    assert_as_alone(
        &sandbox,
        &[1, 2, 4],
        "run --size 2100x2001 --random 1,500,000 --seed 1 -g 70 --series a.csv",
        &["a.csv"],
    );
    let small = "run acorn --size 60x800 --engine dense --threads 2";
    assert_as_alone(
        &sandbox,
        &[2, 4],
        &format!("{small} -o a.rle -o a.png --plot a.svg"),
        &["a.rle", "a.png", "a.svg"],
    );
}

#[test]
#[ignore = "needs Open MPI"]
fn ranks_run_a_torus_that_one_has_no_room_for() {
    let (sandbox, run) = (Sandbox::new(), "run --size 8192 --random 40% --seed 1 -g 10");
    sandbox.refuses(&format!("{run} --memory 6M"), 1, &["memory"]);
    let Ended { stdout, stderr, .. } = ended(&sandbox, 4, &format!("{run} --memory 6M --json"));
    assert_eq!(untimed(serde_json::from_str(&stdout).expect(&stderr)), untimed(sandbox.json(run)));
}

#[test]
#[ignore = "needs Open MPI"]
fn what_cannot_be_shared_is_done_once() {
    let Ended { status, stdout, stderr } = ended(&Sandbox::new(), 2, "run diehard");
    assert_eq!((status, stdout.matches("Died out at generation 130").count()), (0, 1));
    assert_has(&stderr, &["rank 0 runs alone"]);
}

#[test]
#[ignore = "needs Open MPI"]
fn an_error_is_reported_once_and_ends_every_rank() {
    for (arguments, expected) in [
        ("census --soup-count 3", 2),
        ("batch --size 3000 --density 50% --memory 1M", 1),
        ("run --size 8192 --random 40% -g 10 --memory 1M", 1),
    ] {
        let Ended { status, stderr, .. } = ended(&Sandbox::new(), 4, arguments);
        assert_eq!((status, stderr.matches("error: ").count()), (expected, 1), "{arguments}: {stderr}");
    }
}

#[test]
#[ignore = "needs Open MPI"]
fn a_signal_to_one_rank_stops_them_all_with_a_report() {
    let run = "run --size 300x900 --rule B34/S34 --random 40% --engine dense -g 1e18";
    let run = format!("{run} -o cut.rle");
    for (arguments, rank, name, status) in [
        ("census --soups 1e15", 1, "INT", 130),
        ("batch -n 1e15", 0, "TERM", 143),
        (&run, 2, "HUP", 129),
        (&run, 3, "TERM", 143),
    ] {
        let sandbox = Sandbox::new();
        let mut job = mpirun(&sandbox, 4, arguments).spawn().expect("mpirun is installed");
        let (mut output, mut report) = (BufReader::new(job.stdout.take().unwrap()), String::new());
        output.read_line(&mut report).unwrap();
        signal(&sandbox, rank, name);
        output.read_to_string(&mut report).unwrap();
        assert_eq!(job.wait().unwrap().code(), Some(status), "{arguments}");
        assert_eq!(sandbox.path("cut.rle").exists(), arguments == run);
        assert_has(&report, &["Interrupted"]);
    }
}

#[test]
#[ignore = "needs Open MPI"]
fn a_killed_census_goes_on_with_other_ranks() {
    let sandbox = Sandbox::new();
    let job = mpirun(&sandbox, 4, "census --soups 1e15 --seed 3 --checkpoint saved").spawn().unwrap();
    let soups = || fs::read_to_string(sandbox.path("saved")).ok()?.lines().nth(5)?[6..].parse::<u64>().ok();
    kill_when(&sandbox, job, 2, || soups() > Some(0));
    let more = format!("census --soups {}", soups().unwrap() + 500);
    let resumed = ended(&sandbox, 2, &format!("{more} --checkpoint saved --json")).stdout;
    assert_eq!(
        untimed(serde_json::from_str(&resumed).unwrap()),
        untimed(sandbox.json(&format!("{more} --seed 3")))
    );
}

#[test]
#[ignore = "needs Open MPI"]
fn a_killed_batch_goes_on_with_other_ranks_or_with_none() {
    let (sandbox, batch) = (Sandbox::new(), "batch --size 140,150 --density 35% -n 100 -g 3000 --seed 3");
    let resumed = format!("{batch} --checkpoint saved --output resumed.csv");
    let length = || fs::metadata(sandbox.path("saved")).map_or(0, |file| file.len());
    for (ranks, victim) in [(4, 0), (2, 1)] {
        let (before, job) = (length(), mpirun(&sandbox, ranks, &resumed).spawn().unwrap());
        kill_when(&sandbox, job, victim, || length() > before + 200);
    }
    assert_eq!(sandbox.text(&resumed), sandbox.text(&format!("{batch} --output whole.csv")));
    assert_eq!(sandbox.read("resumed.csv"), sandbox.read("whole.csv"));
}
