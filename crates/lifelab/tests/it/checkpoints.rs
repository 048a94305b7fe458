//! The checkpoints of `lifelab batch` and `lifelab census`.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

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
    let heading: usize = whole.split_inclusive(|&byte| byte == b'\n').take(7).map(<[u8]>::len).sum();
    for length in (heading..whole.len()).step_by(131).chain([whole.len()]) {
        // A failure of the power may leave zeros where the rest should be.
        sandbox.write("saved", [&whole[..length], &[0; 40][..length % 2 * 40]].concat());
        assert_eq!(outcome("--checkpoint saved"), expected, "cut at {length}");
        assert!(fs::read(sandbox.path("saved")).unwrap().len().abs_diff(whole.len()) < 20);
    }
}

/// The lines of text of a batch's checkpoint, and its frames.
fn parts(file: &[u8], lines: usize) -> (Vec<&[u8]>, Vec<&[u8]>) {
    let lines: Vec<_> = file.split_inclusive(|&byte| byte == b'\n').take(lines).collect();
    let (mut rest, mut frames) = (&file[lines.concat().len()..], Vec::new());
    while let Some(length) = rest.first_chunk() {
        frames.push(rest.split_off(..12 + u64::from_le_bytes(*length) as usize).unwrap());
    }
    (lines, frames)
}

/// The run in this file is not the true one, which shows that it is read.
#[test]
fn the_runs_of_a_checkpoint_are_not_made_again() {
    let sandbox = Sandbox::new();
    let heading = "lifelab batch 2\nseed 4\nreplicates 2\nlimit 100\nseries no\n\
                   conditions 1, whose rules, grids and amounts have the checksum c215001b\nchecksum e13a9a9d\n";
    let frame = [13, 0, 0, 0, 0, 0, 0, 0, 13, 5, 188, 41, 1, 2, 1, 70, 1, 7, 77, 50, 99, 0, 1, 1, 72];
    sandbox.write("saved", [heading.as_bytes(), &frame].concat());
    let [resumed, fresh] = ["--checkpoint saved", "--seed 4"]
        .map(|start| sandbox.text(&format!("batch -n 2 -g 100 -o - {start}")));
    assert!(
        resumed.lines().nth(1).unwrap().ends_with(",100,periodic,FALSE,70,7,77,50,99,0.6875,0.5"),
        "{resumed}"
    );
    assert_eq!(resumed.lines().nth(2), fresh.lines().nth(2));
}

#[test]
fn a_batch_makes_again_the_runs_of_a_frame_that_is_missing_repeated_or_changed() {
    let (sandbox, batch) =
        (Sandbox::new(), "batch --size 20 --density 30%,40% -n 3 -g 50 -o - --checkpoint saved");
    let expected = sandbox.text(&format!("{batch} --seed 1"));
    let whole = fs::read(sandbox.path("saved")).unwrap();
    let (lines, frames) = parts(&whole, 7);
    assert_eq!(frames.len(), 6);
    for (index, frame) in frames.iter().enumerate() {
        let changed = [&frame[..frame.len() - 2], &[1, 0]].concat();
        for replacement in [Vec::new(), frame.repeat(2), changed] {
            let file = [lines.concat(), frames[..index].concat(), replacement, frames[index + 1..].concat()];
            sandbox.write("saved", file.concat());
            assert_eq!(sandbox.text(batch), expected, "frame {index}");
        }
    }
}

#[test]
fn a_batch_refuses_a_checkpoint_with_a_line_changed_or_missing() {
    let sandbox = Sandbox::new();
    sandbox.text("batch -n 5 --seed 1 --checkpoint saved");
    let whole = fs::read(sandbox.path("saved")).unwrap();
    let (lines, frames) = parts(&whole, 7);
    let missing = (1..7).map(|index| (index, &b""[..]));
    for (index, line) in missing.chain([(1, &b"seed 2\n"[..]), (3, b"limit 10000\n")]) {
        let file = [&lines[..index], &[line], &lines[index + 1..], &frames].concat().concat();
        sandbox.write("saved", &file);
        sandbox.refuses("batch -n 5 --checkpoint saved", 1, &["damaged"]);
        assert_eq!(fs::read(sandbox.path("saved")).unwrap(), file);
    }
}

#[test]
fn a_batch_of_version_1_is_refused_if_its_runs_are_not_its_own() {
    let sandbox = Sandbox::new();
    let (lines, frames) = parts(include_bytes!("../released/batch-1.checkpoint"), 6);
    let other_seed = [&lines[..1], &[b"seed 8\n"], &lines[2..], &frames].concat();
    for file in [other_seed, [&lines, &frames[1..]].concat(), [&lines[..], &frames, &frames[1..]].concat()] {
        sandbox.write("saved", file.concat());
        let ended =
            sandbox.pipe("batch --size 14 --density 30%,50% -n 25 --checkpoint saved -o runs.csv", "");
        assert_eq!(ended.status, 1);
        assert_has(&ended.stderr, &["damaged"]);
        assert_eq!(fs::read(sandbox.path("saved")).unwrap(), file.concat());
    }
}

/// Of 700 soups with the seed 7.
const FIRST_CENSUS: &str = include_str!("../../../lifelab-core/tests/it/census-1.census");

#[test]
fn a_census_of_version_1_is_counted_again_and_a_change_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.text("census --soups 701 --seed 7 --checkpoint fresh");
    let rare = FIRST_CENSUS.lines().rfind(|line| line.starts_with("count")).unwrap();
    let changed = [
        FIRST_CENSUS.replace("count xs6_356 ", "count xs6_356 1"),
        FIRST_CENSUS.replace(&format!("{rare}\n"), ""),
    ];
    for text in [FIRST_CENSUS, &changed[0], &changed[1]] {
        sandbox.write("saved", text);
        let notices = sandbox.pipe("census --soups 701 --checkpoint saved", "").stderr;
        assert_has(&notices, &["700 soups will be searched again"]);
        assert_eq!(notices.contains("counts differ"), text != FIRST_CENSUS, "{notices}");
        assert_eq!(sandbox.read("saved"), sandbox.read("fresh"));
    }
}

#[test]
fn a_trusted_census_of_version_1_is_marked_until_it_is_counted_again() {
    let (sandbox, census) = (Sandbox::new(), "census --soups 701 --checkpoint saved");
    sandbox.write("saved", FIRST_CENSUS.replace("count xs9_31ego ", "count xs9_31ego 1000"));
    assert_has(
        &sandbox.text(&format!("{census} --trust-checkpoint --plot a.svg")),
        &["counts are unverified"],
    );
    assert_has(&sandbox.read("a.svg"), &["unverified"]);
    let [trusted, counted] =
        ["--trust-checkpoint", ""].map(|option| sandbox.json(&format!("{census} {option}")));
    assert!(trusted["unverified"] == true && trusted["objects"]["xs9_31ego"].as_u64() > Some(1000));
    assert!(counted.get("unverified").is_none() && counted["objects"]["xs9_31ego"].as_u64() < Some(1000));
}

#[cfg(unix)]
#[test]
fn a_census_of_version_1_stays_as_it_is_until_it_has_been_counted_again() {
    let (sandbox, long) = (Sandbox::new(), FIRST_CENSUS.replace("soups 700", "soups 1000000000000"));
    sandbox.write("saved", &long);
    sandbox.start("census --soups 1e15 --checkpoint saved", "Soups").stop(signal_hook::consts::SIGTERM);
    assert_eq!((sandbox.read("saved"), sandbox.files().len()), (long, 1));
}

#[test]
fn a_second_census_keeps_off_a_checkpoint_until_the_first_is_gone() {
    let sandbox = Sandbox::new();
    let first = sandbox.start("census --soups 1e15 --seed 1 --threads 1 --checkpoint saved", "Soups");
    sandbox.refuses("census --soups 1e15 --checkpoint saved", 1, &["another census is using it"]);
    drop(first);
    assert_eq!(sandbox.files(), ["saved"]);
    sandbox.start("census --soups 1e15 --checkpoint saved", "seed 1");
}

/// So it would seem to a census on a file system without locks.
/// On Windows, nothing can take the place of a checkpoint that is in use.
#[test]
#[cfg(unix)]
fn a_census_does_not_overwrite_what_another_has_saved_meanwhile() {
    let sandbox = Sandbox::new();
    let first = sandbox.start("census --soups 1e15 --seed 1 --threads 1 --checkpoint saved", "Soups");
    sandbox.text("census --soups 3 --seed 2 --checkpoint other");
    let other = sandbox.read("other");
    fs::rename(sandbox.path("other"), sandbox.path("saved")).unwrap();
    let (status, printed) = first.finish();
    assert_eq!((status.code(), sandbox.read("saved")), (Some(1), other));
    assert_has(&printed, &["another census is using it", "saved.new"]);
    sandbox.start("census --soups 1e15 --checkpoint saved.new", "seed 1; going on after");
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

    for (text, cause) in [("my thesis", "not a checkpoint of a batch"), ("lifelab batch 3\n", "version 3")] {
        sandbox.write("other", text);
        sandbox.refuses("batch --checkpoint other", 1, &[cause]);
        assert_eq!(sandbox.read("other"), text);
    }
    sandbox.refuses("batch --checkpoint a.csv --output a.csv", 2, &["same file"]);
}
