//! `lifelab bench`. No test depends on how long anything takes.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

fn names(case: &Value) -> Vec<&str> {
    case["methods"].as_array().unwrap().iter().map(|method| method["name"].as_str().unwrap()).collect()
}

#[test]
fn the_default_is_the_r_chapters_case_and_its_saved_times_give_the_same_report() {
    let sandbox = Sandbox::new();
    let report = sandbox.text("bench --seed 7 --output times.csv --plot boxes.svg");
    assert_has(&report, &["30×30", "200 cells", "seed 7", "40 of 10 generations", "same cells", "Welch"]);
    assert_has(&sandbox.read("boxes.svg"), &[">loop<", ">shifted<", ">matrix<", ">sparse<", ">dense<"]);
    let times = sandbox.read("times.csv");
    assert_eq!(times.lines().count(), 1 + 40 * 5);
    assert!(times.lines().last().unwrap().starts_with("dense,30,30,40,46,10,"));
    let tests = |report: &str| report[report.find("Welch").unwrap()..].to_owned();
    assert_eq!(tests(&sandbox.text("bench --timings times.csv")), tests(&report));
}

#[test]
fn the_report_names_the_faster_method_in_words_whichever_comes_first() {
    let sandbox = Sandbox::new();
    let (slow, quick) = (
        "0.534,0.554,0.571,0.528,0.569,0.564,0.566,0.596",
        "0.513,0.538,0.518,0.514,0.518,0.528,0.527,0.522",
    );
    sandbox.write("loop.csv", slow.replace(',', "\n"));
    sandbox.write("vector.csv", quick);
    for (files, t) in [("loop.csv vector.csv", " 4.63"), ("vector.csv loop.csv", "-4.63")] {
        let phrases = [
            "vector is faster than loop: it takes 7.96% less time, by the medians.",
            t,
            "9.1",
            "0.00122",
            "549 ms",
        ];
        assert_has(&sandbox.text(&format!("bench --timings {files}")), &phrases);
    }
    let case = &sandbox.json("bench --timings loop.csv vector.csv --unit ms")["cases"][0];
    assert!((case["tests"][0]["interval"][0].as_f64().unwrap() - 1.94345915725e-5).abs() < 1e-12);
    assert_eq!(case["fastest"], "vector");

    for (table, words) in [
        ("a,b\n1.0,1.5\n2.0,1.4\n1.2,1.9", "Cannot tell whether a or b is faster: chance"),
        ("a,b\n0.01,0\n0.01,0\n0.01,0", "clock is too coarse"),
        ("a,b\n0.5,0.25", "at least 2 runs"),
    ] {
        assert_has(&sandbox.pipe("bench --timings -", table).stdout, &[words]);
    }
}

#[test]
fn one_run_that_was_held_up_does_not_hide_the_faster_method() {
    let sandbox = Sandbox::new();
    let rows =
        (0..10).map(|run| format!("{},{}\n", 100 + 3 * run, if run == 4 { 1900 } else { 10 + run % 2 }));
    sandbox.write("times.csv", format!("loop,vector\n{}", rows.collect::<String>()));
    let phrases =
        ["Welch", "Mann-Whitney", "vector is faster than loop: 10.3 times as fast, by the medians."];
    assert_has(&sandbox.text("bench --timings times.csv --unit ms"), &phrases);
    let case = &sandbox.json("bench --timings times.csv")["cases"][0];
    let test = &case["tests"][0];
    assert_eq!(
        (&case["fastest"], &test["faster"], &test["u"]),
        (&"vector".into(), &"vector".into(), &90.0.into())
    );
    assert!(test["p"].as_f64().unwrap() > 0.5 && test["u_p"].as_f64().unwrap() < 0.005);
}

#[test]
fn times_that_are_mostly_zero_are_not_ranked() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", format!("a,b\n{}", "0,0.01\n0,0.02\n0,0.01\n0.01,0\n".repeat(10)));
    assert_has(
        &sandbox.text("bench --timings times.csv"),
        &["Cannot tell", "most of the times of a are zero"],
    );
    let case = &sandbox.json("bench --timings times.csv")["cases"][0];
    assert!(
        [&case["fastest"], &case["tests"][0]["faster"], &case["methods"][1]["speed_up"]]
            .iter()
            .all(|value| value.is_null())
    );
}

#[test]
fn a_sweep_has_a_case_for_each_size_and_a_log_log_plot() {
    let sandbox = Sandbox::new();
    let report = sandbox
        .json("bench --size 12,6,24 --engines loop,dense:words,auto,loop --replicates 2 --plot growth.svg");
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(
        cases.iter().map(|case| case["size"].as_f64().unwrap()).collect::<Vec<_>>(),
        [36.0, 144.0, 576.0]
    );
    assert_eq!(names(&cases[2]), ["loop", "dense:words", "auto", "loop #2"]);
    assert!(report["slopes"]["loop"].is_number());
    assert_has(&sandbox.read("growth.svg"), &["Time against size", "dense:words"]);
}

#[test]
fn the_usual_engines_follow_the_job_and_named_ones_are_never_dropped() {
    let sandbox = Sandbox::new();
    assert_eq!(
        names(&sandbox.json("bench glider --replicates 1")["cases"][0]),
        ["sparse", "tiles", "hashlife"]
    );
    assert_eq!(sandbox.json("bench --rule B36/S23:P9,7 --replicates 1")["cases"][0]["rule"], "B36/S23:P9,7");
    let hensel = sandbox.pipe("bench --rule B3/S2-i34q --replicates 1", "");
    assert_has(&hensel.stderr, &["loop engine", "left out"]);
    sandbox.refuses("bench glider --engines loop,tiles", 2, &["finite width and height"]);
    sandbox.refuses("bench --engines lop", 2, &["loop, shifted"]);
    sandbox.refuses("bench --size 10,1000 --memory 20M", 1, &["matrix", "--memory"]);
    sandbox.refuses("bench --replicates 0", 2, &["replicates"]);
    sandbox.write("times.csv", "a,b\n0.5,0.6\n");
    sandbox.refuses("bench times.csv", 1, &["--timings"]);
    sandbox.write("two.csv", "method,cpu,gpu\na,1.5,2\na,2.5,3");
    sandbox.refuses("bench --timings two.csv", 1, &["cpu", "--column"]);
    sandbox.refuses("bench --timings times.csv --size 9", 2, &["--size"]);
}

#[test]
fn a_pasted_table_keeps_the_order_of_its_columns() {
    let (sandbox, table) = (Sandbox::new(), "```csv\nloop,Loop\nNA,1.5\n4.5,2.5\n3.5,2.0\n```\n");
    let ended = sandbox.pipe("bench --timings - --json", table);
    let report: serde_json::Value = serde_json::from_str(&ended.stdout).unwrap();
    let second = &report["cases"][0]["methods"][1];
    assert_eq!((second["name"].as_str(), second["speed_up"].as_f64()), (Some("Loop"), Some(2.0)));
    assert!(
        ended.stderr.contains(r#"standard input: "loop" and "Loop" are treated as two"#),
        "{}",
        ended.stderr
    );
}
