//! Refusals: each has its exit status, and names the cause and a way out.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn bad_usage_ends_with_status_two() {
    let cases: &[(&str, &[&str])] = &[
        ("--rule B9/S23", &["B9/S23"]),
        ("--random 145", &["145", "12×12", "144", "--size"]),
        ("--size 5", &["50", "5×5", "--random"]),
        ("--random 0.3", &["30%"]),
        ("--random 101%", &["0 to 100"]),
        ("--size 0", &["120x80"]),
        ("--size 120,100", &["120x100"]),
        ("--generations -5", &["whole number"]),
        ("--generations 1.5", &["whole number"]),
        ("--threads 0", &["--threads"]),
        ("--memory 4", &["4G"]),
        ("--engine warp", &["auto", "dense", "tiles"]),
        ("--edges round", &["wrap", "dead", "infinite"]),
        ("acorn --engine dense", &["dense", "--engine"]),
        ("acorn --random 5", &["--random"]),
        ("--pick 1", &["<START>"]),
        ("glider --frame-rate 5 --output a.png", &["GIF"]),
        ("acorn --seed 5", &["--seed"]),
        ("acorn --edges dead", &["--size"]),
        ("acorn --edges infinite --size 20", &["--size"]),
        ("--rule B3/S23:T20,20 --size 30", &["30×30", ":T20,20"]),
        ("--rule B3/S23:T20,20 --edges dead", &["dead", ":T20,20"]),
        ("--size 20x30 --edges sphere", &["square"]),
        ("--output last.doc", &["last.doc", "rle"]),
        ("--output - --json", &["--json"]),
        ("--format rle", &["--output -"]),
    ];
    for (arguments, phrases) in cases {
        Sandbox::new().refuses(&format!("run {arguments}"), 2, phrases);
    }
}

#[test]
fn other_failures_end_with_status_one() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.rle", "x = 1, y = 1, rule = B9/S23\no!\n");
    let cases: &[(&str, &[&str])] = &[
        ("missing.rle", &["no file", "missing.rle"]),
        ("glidr", &["did you mean glider?"]),
        (".", &["folder"]),
        ("ov_p46", &["ov_p46"]),
        ("odd.rle", &["odd.rle", "B9/S23"]),
        ("gosper-glider-gun --size 30", &["36×9", "30×30", "--size"]),
        ("--size 1e6 --random 50% --memory 1G", &["memory", "--memory"]),
        ("--size 2^60 --random 1%", &["memory", "--memory"]),
    ];
    for (arguments, phrases) in cases {
        sandbox.refuses(&format!("run {arguments}"), 1, phrases);
    }
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("red.rle", "x = 1, y = 1, rule = \x1b[31m\no!\n");
    for arguments in [
        "run red.rle",
        "run \x1b[31m",
        "run --rule \x1b[31m",
        "run -o \x1b[31m",
        "run --size \x1b[31m\x07\r",
        "library \x1b[31m",
    ] {
        let ended = sandbox.pipe(arguments, "");
        assert_has(&ended.stderr, &["error"]);
        assert!(!ended.stderr.contains(['\x1b', '\x07', '\r']), "{:?}", ended.stderr);
    }
}
