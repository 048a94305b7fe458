//! `lifelab batch --checkpoint`.

use std::fs;

use crate::sandbox::Sandbox;

const BATCH: &str = "batch --size 5,20 --density 40% -n 12 -g 50 --output runs.csv --series series.csv";

#[test]
fn a_batch_goes_on_from_a_checkpoint_that_ends_anywhere() {
    let sandbox = Sandbox::new();
    let outcome = |options: &str| {
        (sandbox.text(&format!("{BATCH} {options}")), sandbox.read("runs.csv"), sandbox.read("series.csv"))
    };
    let expected = outcome("--seed 4");
    assert_eq!(outcome("--seed 4 --checkpoint saved"), expected);
    let whole = fs::read(sandbox.path("saved")).unwrap();
    let heading: usize = whole.split_inclusive(|&byte| byte == b'\n').take(6).map(<[u8]>::len).sum();
    for length in (heading..whole.len()).step_by(131).chain([whole.len()]) {
        // A failure of the power may leave zeros where the rest should be.
        sandbox.write("saved", [&whole[..length], &[0; 40][..length % 2 * 40]].concat());
        assert_eq!(outcome("--checkpoint saved"), expected, "cut at {length}");
        assert!(fs::read(sandbox.path("saved")).unwrap().len().abs_diff(whole.len()) < 20);
    }
}

/// Version 1 must stay readable. The run in this file is not the true one, which shows that it is read.
#[test]
fn the_runs_of_a_checkpoint_are_not_made_again() {
    let sandbox = Sandbox::new();
    let heading = "lifelab batch 1\nseed 4\nreplicates 2\nlimit 100\nseries no\n\
                   conditions 1, whose rules, grids and amounts have the checksum c215001b\n";
    let frame = [10, 0, 0, 0, 0, 0, 0, 0, 220, 237, 242, 176, 1, 2, 1, 70, 1, 7, 77, 50, 99, 0];
    sandbox.write("saved", [heading.as_bytes(), &frame].concat());
    let [resumed, fresh] = ["--checkpoint saved", "--seed 4"]
        .map(|start| sandbox.text(&format!("batch -n 2 -g 100 -o - {start}")));
    assert!(resumed.lines().nth(1).unwrap().ends_with(",100,periodic,FALSE,70,7,77,50,99"), "{resumed}");
    assert_eq!(resumed.lines().nth(2), fresh.lines().nth(2));
}

#[test]
fn a_file_that_is_not_this_batchs_is_refused_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.text("batch -n 5 --seed 1 --checkpoint saved");
    let saved = fs::read(sandbox.path("saved")).unwrap();
    sandbox.refuses("batch -n 6 --checkpoint saved", 2, &["\"replicates 5\"", "\"replicates 6\""]);
    sandbox.refuses("batch -n 5 --seed 2 --checkpoint saved", 2, &["\"seed 1\""]);
    sandbox.refuses("batch -n 5 --rule HighLife --checkpoint saved", 2, &["rules, grids and amounts"]);
    let held = fs::File::open(sandbox.path("saved")).unwrap();
    held.lock().unwrap();
    sandbox.refuses("batch -n 5 --checkpoint saved", 1, &["another batch is using it"]);
    drop(held);
    assert_eq!(fs::read(sandbox.path("saved")).unwrap(), saved);

    for (text, cause) in [("my thesis", "not a checkpoint of a batch"), ("lifelab batch 2\n", "version 2")] {
        sandbox.write("other", text);
        sandbox.refuses("batch --checkpoint other", 1, &[cause]);
        assert_eq!(sandbox.read("other"), text);
    }
    sandbox.refuses("batch --checkpoint a.csv --output a.csv", 2, &["same file"]);
}
