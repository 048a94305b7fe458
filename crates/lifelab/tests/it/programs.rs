//! `check` and `bench` with programs, whose part `lifelab` itself and the shell play.

use serde_json::{Value, json};

use crate::sandbox::{Ended, Sandbox, assert_has};

fn with_program(sandbox: &Sandbox, arguments: &str, program: &str) -> Ended {
    sandbox.command(arguments).args(["--program", program]).output().unwrap().into()
}

fn stepping(options: &str) -> String {
    format!("'{}' run {{start}} -g {{generations}} -o {{answer}} {options}", env!("CARGO_BIN_EXE_lifelab"))
}

fn mark(arguments: &str, program: &str) -> Value {
    let ended = with_program(&Sandbox::new(), &format!("check --json {arguments}"), program);
    let answer = serde_json::from_str::<Value>(&ended.stdout).expect(&ended.stderr)["answers"][0].take();
    assert_eq!(ended.status == 0, answer["verdict"] == "right");
    answer
}

#[test]
fn a_program_is_marked_and_shown_a_small_start() {
    assert_eq!(mark("-g 3", &stepping("--edges wrap"))["verdict"], "right");
    for (options, rule, cells) in
        [("--rule B36/S23 --edges wrap", "B36/S23", 6), ("--edges dead", "B3/S23:P12,12", 3)]
    {
        let answer = mark("", &stepping(options));
        assert_eq!(answer["behaves_as"], rule);
        let start = Sandbox::new().pipe("run - -g 0 --json", answer["smallest_start"].as_str().unwrap());
        assert_eq!(serde_json::from_str::<Value>(&start.stdout).unwrap()["population"], cells);
    }
}

#[test]
fn a_mistake_cannot_hide_on_the_plane_on_a_small_grid_or_behind_later_steps() {
    for (grid, own) in [
        ("--edges infinite", ""),
        ("--edges border --size 5", "--edges border"),
        ("--edges dead", "--edges dead"),
    ] {
        let fixed = |rule: &str| stepping(&format!("{own} --rule {rule}")).replace("{generations}", "3");
        for rule in ["B36/S23", "B38/S23", "B3/S237", "B/S"] {
            assert_eq!(mark(&format!("{grid} -g 3"), &fixed(rule))["verdict"], "wrong", "{grid} {rule}");
        }
    }
    let answer = mark("-g 10", &stepping("--edges wrap --rule B/S23"));
    assert_eq!(answer["behaves_as"], "B/S23");
    assert_eq!(mark("", &stepping("--edges wrap --rule B/S"))["mistakes"], json!([]));
}

#[test]
fn a_dropped_header_is_named() {
    let program = format!(
        "sh -c 'tail -n +2 \"$1\" | \"$0\" run - --edges wrap -g 1 -o \"$2\"' '{}'",
        env!("CARGO_BIN_EXE_lifelab")
    );
    assert_eq!(mark("", &program)["mistakes"], json!([["drops-first-row"]]));
}

#[test]
fn a_program_that_crashes_hangs_or_floods_gets_a_verdict() {
    for (program, options, verdict, phrase) in [
        ("sh -c 'printf \"oops\\033[2J\" >&2; exit 3'", "", "crashed", "oops"),
        ("sh -c 'kill -SEGV $$'", "", "crashed", "SIGSEGV"),
        ("./no-such-program", "", "crashed", "could not be run"),
        ("sh -c 'sleep 100 & sleep 100'", "--time-limit 0.1", "stopped", "time limit"),
        ("yes", "", "stopped", "16 MiB"),
        ("true", "", "unreadable", "no answer"),
    ] {
        let answer = mark(options, program);
        let details = answer["details"].as_str().unwrap();
        assert!(
            answer["verdict"] == verdict && details.contains(phrase) && !details.contains('\x1b'),
            "{answer}"
        );
    }
}

#[test]
fn no_shell_reads_a_command() {
    let sandbox = Sandbox::new();
    with_program(&sandbox, "check", "true > made ; touch made $(touch made)");
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn only_a_right_program_is_timed() {
    let sandbox = Sandbox::new();
    let timed = with_program(&sandbox, "bench -n 2 --json", &stepping("--edges wrap"));
    let methods = serde_json::from_str::<Value>(&timed.stdout).unwrap()["cases"][0]["methods"].take();
    assert_eq!((&methods[0]["runs"], &methods[1]["name"]), (&json!(2), &json!("auto")));
    assert_has(
        &with_program(&sandbox, "bench -n 2 --seed 1", &stepping("--edges dead")).stderr,
        &["is wrong"],
    );
}
