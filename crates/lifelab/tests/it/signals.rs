//! Ctrl-C, SIGTERM and SIGHUP.

use std::{
    fs,
    io::{Read, Write},
    os::unix::process::ExitStatusExt,
    process::Command,
    thread,
    time::Duration,
};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::sandbox::{Running, Sandbox, assert_has};

const SOUP: &str = "run --size 300x200 --rule B34/S34 --random 40% --seed 1 --engine dense";

const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

fn interrupt(sandbox: &Sandbox, arguments: &str, cue: &str) -> String {
    sandbox.start(arguments, cue).stop(SIGINT)
}

fn make_pipe(sandbox: &Sandbox, name: &str) {
    assert!(Command::new("mkfifo").arg(sandbox.path(name)).status().unwrap().success());
}

#[test]
fn a_job_that_is_interrupted_with_nothing_to_show_leaves_older_files() {
    let sandbox = Sandbox::new();
    for name in ["a.gif", "a.svg", "a.csv"] {
        sandbox.write(name, "precious");
    }
    // Measuring the frame for so many takes long after the run itself.
    interrupt(
        &sandbox,
        "run gosper-glider-gun -g 99,999,000 --frame-step 1000 -o a.gif --plot a.svg",
        "Stepping",
    );
    interrupt(&sandbox, "bench -g 1e30 -o a.csv --plot a.svg", "Runs");
    interrupt(
        &sandbox,
        "batch --size 200 --density 40% --rule B34/S34 -g 1e15 -o a.csv --plot a.svg",
        "Seed",
    );
    assert_eq!(sandbox.files(), ["a.csv", "a.gif", "a.svg"]);
    assert!(sandbox.files().iter().all(|name| sandbox.read(name) == "precious"));
}

#[test]
fn an_interrupted_search_reports_what_it_has() {
    for job in ["census --soups 1e15", "explore --lattice triangular --sample all"] {
        for signal in SIGNALS {
            assert_has(&Sandbox::new().start(job, "\n").stop(signal), &["Interrupted"]);
        }
    }
}

#[test]
fn identify_and_bench_die_of_the_signal() {
    for signal in SIGNALS {
        Sandbox::new().start("bench -g 1e30", "Runs").stop(signal);
        // It prints nothing until its end, and dies of the signal whether it listens yet or not.
        let running = Sandbox::new().start(&format!("{} -g 1e18", SOUP.replace("run", "identify")), "");
        thread::sleep(Duration::from_millis(100));
        running.stop(signal);
    }
}

#[test]
fn an_interrupted_run_reports_and_saves_the_state_that_it_reached() {
    for (watching, signal) in [("", SIGINT), ("--until-settled", SIGINT), ("", SIGTERM), ("", SIGHUP)] {
        let sandbox = Sandbox::new();
        let job = format!("{SOUP} --generations 1e18 {watching} --output cut.rle");
        let report = sandbox.start(&job, "Rule").stop(signal);
        let generation = sandbox.json("run cut.rle --generations 0")["generation"].to_string();
        assert_has(&report.replace(',', ""), &[&format!("Interrupted at generation {generation}.")]);
        sandbox.text(&format!("{SOUP} --generations {generation} --output whole.rle"));
        assert_eq!(sandbox.read("cut.rle"), sandbox.read("whole.rle"));
    }
}

#[test]
fn an_interrupted_batch_reports_and_saves_the_runs_so_far() {
    for signal in SIGNALS {
        let sandbox = Sandbox::new();
        let job = "batch --size 4 --random 3 -n 1e12 --seed 1 -o - --series series.csv --checkpoint kept";
        let printed = sandbox.start(job, "\nB3/S23").stop(signal);
        let runs = printed.matches("\nB3/S23,").count();
        assert_has(&printed.replace(',', ""), &[&format!("Interrupted after {runs} runs.")]);
        let series = sandbox.read("series.csv");
        assert_eq!(series.lines().last().unwrap().split(',').nth(6), Some(&*runs.to_string()));
    }
}

#[test]
fn unfinished_results_go_beside_an_older_file() {
    let sandbox = Sandbox::new();
    for name in ["a.mc.gz", "a.png", "a.csv", "b.csv"] {
        sandbox.write(name, "precious");
    }
    let run = format!("{SOUP} -g 1e9 -o a.mc.gz -o a.png --series a.csv");
    for beside in ["a.unfinished.mc.gz", "a.unfinished-2.mc.gz"] {
        let report = sandbox.start(&run, "Rule").stop(SIGTERM);
        assert_has(&report, &["a.mc.gz is left as it was", beside]);
        assert!(sandbox.json(&format!("run {beside} -g 0"))["population"].as_u64() > Some(1000));
    }
    sandbox.start("batch --size 4 --random 3 -n 1e12 -o - --series b.csv", "\nB3/S23").stop(SIGTERM);
    for name in ["a.mc.gz", "a.png", "a.csv", "b.csv"] {
        assert_eq!(sandbox.read(name), "precious", "{name}");
        assert!(fs::metadata(sandbox.path(&name.replacen('.', ".unfinished.", 1))).unwrap().len() > 20);
    }
}

#[test]
fn a_run_that_outgrows_its_memory_is_unfinished_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "precious");
    let ended = sandbox.pipe("run max -g 1e6 --engine tiles --memory 1M -o a.rle", "");
    assert_eq!((ended.status, &*sandbox.read("a.rle")), (1, "precious"), "{}", ended.stderr);
    assert_eq!(sandbox.files(), ["a.rle", "a.unfinished.rle"]);
}

#[test]
fn an_unfinished_run_replaces_the_file_that_it_went_on_from() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{SOUP} -g 5 -o state.rle"));
    sandbox.start("run state.rle --engine dense -g 1e18 -o state.rle", "Rule").stop(SIGTERM);
    assert_eq!(sandbox.files(), ["state.rle"]);
    assert!(sandbox.json("run state.rle -g 0")["generation"].as_u64() > Some(5));
}

/// The second output is a pipe, which holds the command up in the middle of its saving.
#[test]
fn a_signal_during_the_saving_of_finished_work_waits_for_it() {
    for (job, signal) in [("convert", SIGTERM), ("run -g 0", SIGINT)] {
        let (sandbox, job) = (Sandbox::new(), format!("{job} --size 600 --random 50% --seed 1"));
        sandbox.write("a.rle", "older");
        make_pipe(&sandbox, "pipe.cells");
        let running = sandbox.start(&format!("{job} -o a.rle -o pipe.cells"), "");
        let mut pipe = fs::File::open(sandbox.path("pipe.cells")).unwrap();
        running.signal(signal);
        pipe.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(running.finish().0.signal(), Some(signal));
        assert_eq!(sandbox.read("a.rle"), sandbox.text(&format!("{job} -o -")));
    }
}

#[test]
fn an_interrupted_check_saves_the_marks_so_far() {
    let sandbox = Sandbox::new();
    sandbox.text("run glider -g 1 -o first.rle -o third.rle");
    make_pipe(&sandbox, "second.rle");
    let running = sandbox.start("check glider first.rle second.rle third.rle -o marks.csv", "first.rle");
    let mut pipe = fs::File::create(sandbox.path("second.rle")).unwrap();
    running.signal(SIGTERM);
    pipe.write_all(sandbox.read("first.rle").as_bytes()).unwrap();
    drop(pipe);
    let (status, printed) = running.finish();
    assert_eq!((status.signal(), sandbox.read("marks.csv").lines().count()), (Some(SIGTERM), 3), "{printed}");
}

#[test]
fn only_a_second_ctrl_c_gives_up_the_saving() {
    let sandbox = Sandbox::new();
    make_pipe(&sandbox, "unread.rle");
    let job = format!("{SOUP} -g 1e18 -o unread.rle");
    for signal in [SIGINT, SIGHUP] {
        let mut running = sandbox.start(&job, "Rule");
        running.signal(signal);
        running.read_until("Interrupted");
        thread::sleep(Duration::from_millis(500));
        running.signal(signal);
        if signal == SIGHUP {
            assert_has(&sandbox.read("unread.rle"), &["B34/S34"]);
        }
        assert_eq!(running.finish().0.signal(), Some(signal));
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let sandbox = Sandbox::new();
    make_pipe(&sandbox, "pipe.rle");
    let ignoring = ["sh", "-c", r#"trap '' HUP INT TERM; exec "$0" "$@""#];
    let running = Running::until(sandbox.wrapped(&ignoring, &format!("{SOUP} -g 9 -o pipe.rle")), "Rule");
    SIGNALS.into_iter().for_each(|signal| running.signal(signal));
    assert_has(&sandbox.read("pipe.rle"), &["Gen=9"]);
    assert!(running.finish().0.success());
}

/// As when the terminal has gone.
#[cfg(target_os = "linux")]
#[test]
fn a_table_that_cannot_be_printed_does_not_lose_the_one_in_a_file() {
    let sandbox = Sandbox::new();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let ended = sandbox.command("batch -n 1e12 -g 5 --series - -o runs.csv").stdout(full).output().unwrap();
    assert_has(&String::from_utf8(ended.stderr).unwrap(), &["only the first", "standard output"]);
    assert!(sandbox.read("runs.csv").lines().count() > 100);
}
