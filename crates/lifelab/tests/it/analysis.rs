//! Verdicts with their objects, `identify` and `census`.

use std::{fs, process::Stdio, thread, time::Duration};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_claimed_period_is_checked_and_reduced() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("identify lwss --period 4"), sandbox.json("identify lwss"));
    assert_eq!(sandbox.json("identify pulsar --period 3e6"), sandbox.json("identify pulsar"));
    for (start, period) in
        [("glider --rule LifeHistory", 8), ("glider --size 8", 64), ("glider --rule B0123478/S01234678", 4)]
    {
        let [claimed, found] = [format!("--period {period}"), String::new()]
            .map(|claim| sandbox.json(&format!("identify {start} {claim}")));
        assert_eq!((&claimed["kind"], &claimed["period"]), (&found["kind"], &found["period"]), "{start}");
    }
    let text = sandbox.text("identify pulsar --period 4");
    assert!(
        text.contains("It is not back after 4 generations.") && !text.contains("--generations"),
        "{text}"
    );
    // It repeats, but not from its start.
    assert_eq!(sandbox.json("identify r-pentomino --period 2000")["kind"], "unknown");
    sandbox.refuses("identify pulsar --period 0", 2, &["from 1 to"]);
}

#[test]
fn a_run_says_what_is_left() {
    let sandbox = Sandbox::new();
    let sentence = "Settled at generation 1,103 with 116 cells: 8 blocks, 6 gliders escaping, 4 beehives, \
                    4 blinkers, a boat, a loaf and a ship.";
    assert_has(&sandbox.text("run r-pentomino"), &[sentence]);
    let report = sandbox.json("run r-pentomino");
    assert_eq!((&report["outcome"]["kind"], &report["generation"]), (&json!("settled"), &json!(1103)));
    assert_eq!(report["objects"]["xq4_153"], 6);
    assert_eq!(sandbox.json("run glider --size 8")["objects"], json!({"xq4_153": 1}));
    assert_eq!(sandbox.json("run diehard")["objects"], json!({}));
}

#[test]
fn a_gun_is_growing_with_its_period() {
    let report = Sandbox::new().json("run gosper-glider-gun");
    assert_eq!((&report["outcome"]["kind"], &report["objects"]), (&json!("growing"), &json!(null)));
    assert_eq!(
        (&report["growth"]["period"], &report["growth"]["products"]),
        (&json!(30), &json!(["xq4_153"]))
    );
}

#[test]
fn identify_names_and_measures() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("identify xq4_153");
    for (key, value) in
        [("kind", "spaceship"), ("name", "glider"), ("apgcode", "xq4_153"), ("speed", "c/4 diagonal")]
    {
        assert_eq!(report[key], value);
    }
    for (name, speed) in
        [("lwss", "c/2 orthogonal"), ("weekender", "2c/7 orthogonal"), ("sir-robin", "(2,1)c/6 oblique")]
    {
        assert_eq!(sandbox.json(&format!("identify {name}"))["speed"], speed);
    }
    assert_has(&sandbox.text("identify gosper-glider-gun"), &["a gun of period 30", "emits gliders"]);
    assert_has(
        &sandbox.pipe("identify -", "2o$o!").stdout,
        &["After 1 generation it becomes a still life", "a block"],
    );
    let report = sandbox.json("identify diehard");
    assert_eq!(
        [&report["kind"], &report["becomes"], &report["since"]],
        [&json!("transient"), &json!("nothing"), &json!(130)]
    );
    assert_eq!(sandbox.json("identify glider --rule LifeHistory")["kind"], "spaceship");
}

#[test]
fn a_census_names_soups_that_can_be_run_again() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.text("census --soups 300 --seed 3"),
        &["300 soups left", "xs4_33 (block)", "Longest"],
    );
    let report = sandbox.json("census --soups 300 --seed 3");
    let replay = |soup: &Value| {
        sandbox.write("soup.rle", sandbox.text(&format!("census --seed 3 --soup {soup}")));
        sandbox.json("run soup.rle")
    };
    let longest = &report["longest_lived"][0];
    assert_eq!(replay(&longest["soup"])["outcome"]["since"], longest["lifespan"]);
    let rarest = report["objects"].as_object().unwrap().keys().next_back().unwrap();
    assert!(replay(&report["samples"][rarest])["objects"][rarest].is_u64());
}

#[test]
fn a_census_that_is_killed_and_resumed_equals_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("census --soups 1e12 --checkpoint cut --threads 1")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let saved = || {
        let text = fs::read_to_string(sandbox.path("cut")).ok()?;
        text.lines()
            .find_map(|line| line.strip_prefix("soups ")?.parse::<u64>().ok())
            .filter(|&soups| soups > 0)
    };
    while saved().is_none() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let soups = saved().unwrap() + 500;
    let mut resumed = sandbox.json(&format!("census --soups {soups} --checkpoint cut"));
    let mut whole =
        sandbox.json(&format!("census --soups {soups} --checkpoint whole --seed {}", resumed["seed"]));
    (resumed["search_seconds"], whole["search_seconds"]) = (Value::Null, Value::Null);
    assert_eq!((resumed, sandbox.read("cut")), (whole, sandbox.read("whole")));
}

#[test]
fn a_census_refuses_what_it_cannot_do_and_harms_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "my notes");
    sandbox.text("census --soups 20 --seed 1 --checkpoint kept");
    let kept = sandbox.read("kept");
    sandbox.refuses("census --checkpoint notes", 1, &["not a checkpoint"]);
    sandbox.refuses("census --checkpoint kept --seed 2", 2, &["seed 1", "seed 2"]);
    sandbox.refuses("census --checkpoint kept --soups 5", 2, &["already holds 20 soups"]);
    sandbox.refuses("census --checkpoint missing/kept", 1, &["folder does not exist"]);
    sandbox.refuses("census --rule /2/3", 2, &["two states"]);
    sandbox.refuses("census --rule B3/S23:T20,20", 2, &["infinite plane"]);
    sandbox.refuses("census --size 8x32 --symmetry C4_1", 2, &["square soup"]);
    sandbox.refuses("census --size 1000", 2, &["256"]);
    assert_eq!((sandbox.read("notes").as_str(), sandbox.read("kept")), ("my notes", kept));
}
