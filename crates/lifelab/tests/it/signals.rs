//! Ctrl-C.

use std::{
    io::{BufRead, BufReader, Read},
    process::{Command, Stdio},
};

use crate::sandbox::{Sandbox, assert_has};

const SOUP: &str = "run --size 300x200 --rule B34/S34 --random 40% --seed 1 --engine dense";

/// Sends Ctrl-C once the report has got as far as `cue`, and returns the report. A report opens only once the
/// signal is being listened for.
fn interrupt(sandbox: &Sandbox, arguments: &str, cue: &str) -> String {
    let mut child = sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut output, mut report) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while !report.contains(cue) {
        assert_ne!(output.read_line(&mut report).unwrap(), 0, "{arguments}: {report}");
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    output.read_to_string(&mut report).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130), "{arguments}");
    report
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
        assert_has(&interrupt(&Sandbox::new(), job, "\n"), &["Interrupted"]);
    }
}

#[test]
fn an_interrupted_run_reports_and_saves_the_state_that_it_reached() {
    for watching in ["", "--until-settled"] {
        let sandbox = Sandbox::new();
        let report =
            interrupt(&sandbox, &format!("{SOUP} --generations 1e18 {watching} --output cut.rle"), "Rule");
        let generation = sandbox.json("run cut.rle --generations 0")["generation"].to_string();
        assert_has(&report.replace(',', ""), &[&format!("Interrupted at generation {generation}.")]);
        sandbox.text(&format!("{SOUP} --generations {generation} --output whole.rle"));
        assert_eq!(sandbox.read("cut.rle"), sandbox.read("whole.rle"));
    }
}
