//! `lifelab batch`, and `lifelab run --series`.

use std::collections::HashMap;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

/// The rows of a table in which no field has a comma, by the names of their columns.
fn rows(text: &str) -> Vec<HashMap<&str, &str>> {
    let columns = || text.lines().next().unwrap().split(',');
    assert!(text.lines().all(|line| line.split(',').count() == columns().count()));
    text.lines().skip(1).map(|line| columns().zip(line.split(',')).collect()).collect()
}

#[test]
fn every_row_replays_from_its_own_columns() {
    let sandbox = Sandbox::new();
    let options = "--rule Life,345/2/4 --edges dead,infinite --size 6x5 --random 12 --density 40% -n 4 -g 20";
    let table = sandbox.text(&format!("batch {options} --seed 3 --output - --series series.csv"));
    let (runs, series) = (rows(&table), sandbox.read("series.csv"));
    assert_eq!((runs.len(), runs[31]["rule"], runs[31]["density"]), (32, "B2/S345/4", "0.4"));
    let mut series = rows(&series).into_iter();
    for row in &runs {
        let [rule, width, height, edges, random, seed, limit] =
            ["rule", "width", "height", "edges", "random", "seed", "limit"].map(|column| row[column]);
        let start =
            format!("--rule {rule} --size {width}x{height} --edges {edges} --random {random} --seed {seed}");
        let report = sandbox.json(&format!("run {start} --generations {limit} --until-settled"));
        for (column, key) in [
            ("outcome", "/outcome/kind"),
            ("lifespan", "/outcome/since"),
            ("period", "/outcome/period"),
            ("generations", "/generation"),
            ("first_population", "/start/population"),
            ("last_population", "/population"),
        ] {
            let value = report.pointer(key).unwrap().to_string().replace('"', "").replace("null", "");
            assert_eq!(row[column], value, "{column} of {row:?}");
        }
        assert_eq!(row["censored"] == "TRUE", row["outcome"] == "running");
        sandbox.text(&format!("run {start} --generations {limit} --series one.csv"));
        for alone in rows(&sandbox.read("one.csv")) {
            let line = series.next().unwrap();
            assert_eq!(
                [line["seed"], line["generation"], line["population"]],
                [seed, alone["generation"], alone["population"]]
            );
        }
    }
    assert!(series.next().is_none());
    assert!(["TRUE", "FALSE"].iter().all(|flag| runs.iter().any(|row| row["censored"] == *flag)));
}

#[test]
fn more_densities_and_replicates_leave_the_rows_as_they_were() {
    let sandbox = Sandbox::new();
    let small = sandbox.text("batch --density 30% -n 5 --seed 1 -o - --threads 1");
    let large = sandbox.text("batch --density 10%..50%:10%,30.0% -n 700 --seed 1 -o -");
    assert_eq!(large.lines().count(), 1 + 5 * 700);
    assert_has(&large, &small.lines().collect::<Vec<_>>());
    // Users keep their seeds, so the way in which those of the runs are derived must never change.
    assert_eq!(rows(&small)[0]["seed"], "50178485263609");
}

#[test]
fn the_summary_is_of_the_rows_and_never_averages_a_censored_run() {
    let sandbox = Sandbox::new();
    let summary = &sandbox.json("batch -n 101 --seed 2 -g 90 -o runs.csv")["conditions"][0];
    let table = sandbox.read("runs.csv");
    let mut lifespans: Vec<u32> =
        rows(&table).iter().filter_map(|row| row["lifespan"].parse().ok()).collect();
    lifespans.sort_unstable();
    assert!((51..76).contains(&lifespans.len()));
    assert_eq!((&summary["runs"], &summary["censored"]), (&json!(101), &json!(101 - lifespans.len())));
    assert_eq!(summary["lifespan"]["median"].as_f64(), Some(lifespans[50].into()));
    assert!(summary["lifespan"]["q3"].is_null() && summary["lifespan"]["mean"].is_null());
    assert_has(
        &sandbox.text("batch -n 101 --seed 2 -g 90"),
        &["Seed        2", "censored", "finished runs alone"],
    );
}

#[test]
fn ranges_of_rules_and_rules_with_commas() {
    let sandbox = Sandbox::new();
    let table = sandbox.text("batch --rule B3/S23..B36/S238 --rule B3/S23:T8+1,6 --random 9 -n 1 -g 9 -o -");
    assert_has(
        &table,
        &["\nB3/S23,12", "\nB3/S238,", "\nB36/S23,", "\nB36/S238,", "\n\"B3/S23:T8+1,6\",8,6,"],
    );
    assert_eq!(table.lines().count(), 6);
}

#[test]
fn doubtful_batches_are_refused_before_they_start() {
    let sandbox = Sandbox::new();
    for (options, phrase) in [
        ("--random 10,20,30%", "percent sign"),
        ("--density 30", "percent sign"),
        ("--density 0.1..0.5:0.1", "did you mean 10%"),
        ("--size 1,000", "1000"),
        ("--size 10..50", "FIRST..LAST:STEP"),
        ("--size 50..10:10", "upward"),
        ("--size 1..1e9:1", "at most"),
        ("--size 1..1000:1 --random 1..1000:1", "combinations"),
        ("--size 20,5", "do not fit"),
        ("--rule B36/S23..B3/S23", "all of its counts"),
        ("-n 0", "from 1"),
        ("-o runs.xlsx", ".csv"),
        ("-o - --json", "standard output"),
        ("-o runs.csv --series ./runs.csv", "same file"),
    ] {
        sandbox.refuses(&format!("batch {options}"), 2, &[phrase]);
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn a_series_has_every_generation_of_a_run() {
    let sandbox = Sandbox::new();
    let watched = sandbox.text("run diehard --series -");
    assert!(
        watched.starts_with("generation,population\n0,7\n1,8\n") && watched.ends_with("\n129,2\n130,0\n")
    );
    assert_eq!(sandbox.text("run diehard --generations 131 --series -"), watched + "131,0\n");
    sandbox.refuses("run diehard --series a.csv --output a.csv", 2, &["same file"]);
    sandbox.refuses("run diehard --series a.csv --generations 1e12", 2, &["at most"]);
}

#[test]
fn every_series_goes_on_until_the_longest_run_has_ended() {
    // In the first no run reaches the limit, and in the second only a later one does.
    for (options, is_censored) in [("--size 6,9 -n 12 -g 5000", false), ("--size 4,12 -n 20 -g 90", true)] {
        let sandbox = Sandbox::new();
        let table = sandbox.text(&format!("batch {options} --density 37.5% --seed 1 -o - --series s.csv"));
        let (runs, series) = (rows(&table), sandbox.read("s.csv"));
        assert_eq!(runs.iter().any(|run| run["censored"] == "TRUE"), is_censored);
        let last: usize = runs.iter().map(|run| run["generations"].parse().unwrap()).max().unwrap();
        let series = rows(&series);
        assert_eq!(series.len(), runs.len() * (last + 1));
        for (run, own) in runs.iter().zip(series.chunks(last + 1)) {
            let (side, seed) = (run["width"], run["seed"]);
            let alone =
                sandbox.text(&format!("run --size {side} --random 37.5% --seed {seed} -g {last} --series -"));
            let own = own.iter().map(|row| format!("{},{}", row["generation"], row["population"]));
            assert!(own.eq(alone.lines().skip(1)), "{run:?}");
        }
        assert_eq!(sandbox.files(), ["s.csv"]);
    }
}
