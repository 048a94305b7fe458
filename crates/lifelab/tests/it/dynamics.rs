//! Chance, one dimension, a border, and saving every generation.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_run_with_chance_goes_on_from_its_file_and_is_a_row_of_a_batch() {
    let (sandbox, start) = (Sandbox::new(), "--size 40x30 --random 40% --update-chance 80% --noise 1%");
    sandbox.text(&format!("run {start} --seed 5 -g 7 -o half.rle"));
    let whole = sandbox.text(&format!("run {start} --seed 5 -g 20 -o -"));
    assert_has(&whole, &["B3/S23~update80%~noise1%~seed5:T40,30"]);
    assert_eq!(sandbox.text("run half.rle -g 13 -o -"), whole);

    let rows = sandbox.text(&format!("batch {start} -n 3 -g 20 --seed 1 -o -"));
    let names: Vec<_> = rows.lines().next().unwrap().split(',').collect();
    for row in rows.lines().skip(1) {
        let field = |name| row.split(',').nth(names.iter().position(|own| *own == name).unwrap()).unwrap();
        let run = sandbox.json(&format!("run {start} --seed {} -g 20", field("seed")));
        assert_eq!((field("outcome"), field("last_population")), ("exact", &*run["population"].to_string()));
    }
}

#[test]
fn no_verdict_under_chance_assumes_a_repeat() {
    let sandbox = Sandbox::new();
    let kind = |start: &str| {
        sandbox.json(&format!("run {start} --seed 1 -g 200 --until-settled"))["outcome"]["kind"].clone()
    };
    assert_eq!(kind("block --update-chance 50%"), "still");
    // These two will very likely do nothing unusual for so long.
    assert_eq!(kind("blinker --update-chance 99.9999%"), "running");
    assert_eq!(kind("blinker --update-chance 0.0001%"), "running");
    assert_eq!(kind("block --size 8 --noise 0.00001%"), "running");
    sandbox.refuses("identify blinker --rule B3/S23~update50%~seed1", 2, &["without chance"]);
    assert_has(&sandbox.pipe("run glider --noise 1%", "").stderr, &["infinite grid"]);
}

#[test]
fn a_row_follows_the_elementary_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("row.csv", "0,0,0,0,0,1,0,0,0,0,0\n");
    let run = "run row.csv --rule W30 --edges wrap";
    assert_eq!(sandbox.text(&format!("{run} -g 3 -o - --format csv")), "0,0,1,1,0,1,1,1,1,0,0\n");
    assert_has(&sandbox.text(run), &["period 154", "What is left: 6 cells."]);
}

#[test]
fn a_border_is_a_ring_of_the_grid_that_stays_dead() {
    let sandbox = Sandbox::new();
    sandbox.write("start.csv", "0,0,0,0,0\n0,1,1,1,0\n0,0,0,0,0\n0,0,0,0,0\n");
    sandbox.write("mine.csv", "0,0,0,0,0\n0,0,1,0,0\n0,0,1,0,0\n0,0,0,0,0\n");
    assert_eq!(sandbox.text("run start.csv --edges border -g 1 -o - --format csv"), sandbox.read("mine.csv"));
    assert_has(&sandbox.text("check start.csv mine.csv --edges border"), &["mine.csv: right"]);
    assert_has(&sandbox.pipe("check start.csv mine.csv --edges dead", "").stdout, &["--edges border"]);
    sandbox.write("full.csv", "1,0,0\n0,1,0\n0,0,0\n");
    assert_has(&sandbox.pipe("run full.csv --edges border", "").stderr, &["error", "border"]);
}

#[test]
fn every_nth_generation_is_saved_to_files_and_to_a_stack() {
    let (sandbox, run) = (Sandbox::new(), "run --size 9x7 --random 40% --seed 1");
    sandbox.text(&format!("{run} -g 9 --every 4 -o f-%03d.csv -o all.npy"));
    assert_eq!(sandbox.files(), ["all.npy", "f-000.csv", "f-004.csv", "f-008.csv"]);
    for (number, generation) in [(1, 0), (2, 4), (3, 8)] {
        let expected = sandbox.text(&format!("{run} -g {generation} -o - --format csv"));
        assert_eq!(sandbox.read(&format!("f-00{generation}.csv")), expected);
        assert_eq!(sandbox.text(&format!("convert all.npy --pick {number} --format csv")), expected);
    }
    sandbox.text("run glider -g 8 --every 4 -o plane-%d.csv");
    let [first, last] = [0, 8].map(|generation| sandbox.read(&format!("plane-{generation}.csv")));
    assert!(first != last && first.len() == 50 && last.len() == 50, "{first}{last}");
    sandbox.refuses(&format!("{run} -g 9 -o g-%03d.csv"), 2, &["--every 1"]);
}

#[test]
fn a_mask_is_refused_under_chance_but_the_counts_are_not() {
    let (sandbox, start) = (Sandbox::new(), "convert blinker --size 5 --rule B3/S23~noise30pct~seed1");
    sandbox.refuses(&format!("{start} --show births"), 2, &["a mask needs a rule without chance"]);
    assert!(sandbox.text(&format!("{start} --show counts")).contains("1 2 3 2 1"));
}
