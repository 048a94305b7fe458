//! `lifelab run`: known values, verdicts and reports.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

#[test]
fn known_populations() {
    for (name, generations, population) in
        [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("rabbits", 17_331, 1744)]
    {
        let report = Sandbox::new().json(&format!("run {name} --generations {generations}"));
        assert_eq!([&report["generation"], &report["population"]], [generations, population]);
        assert_eq!(report["stopped"], "generations");
    }
}

#[test]
fn the_report_has_every_key_of_the_contract() {
    let report = Sandbox::new().json("run diehard");
    let expected = json!({
        "rule": "B3/S23", "generation": 130, "population": 0, "bounding_box": null, "seed": null, "stopped": "settled",
        "outcome": {"kind": "extinct", "since": 130, "period": null, "dx": null, "dy": null},
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(key), Some(value), "{key}");
    }
    assert!(
        report.get("objects").is_some() && report["engine"].is_string() && report["step_seconds"].is_f64()
    );
}

#[test]
fn each_verdict_has_its_sentence_and_its_last_generation() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.rle", GLIDER);
    sandbox.write("corner.cells", "OO\nO.\n");
    sandbox.write("t.cells", "OOO\n.O.\n");
    for (start, kind, generation, sentence) in [
        ("diehard", "extinct", 130, "Died out at generation 130."),
        ("--random 0", "extinct", 0, "Died out at generation 0."),
        ("corner.cells", "still", 2, "Stands still from generation 1."),
        ("t.cells", "periodic", 11, "Repeats with period 2 from generation 9."),
        ("glider.rle --size 8", "periodic", 32, "Repeats with period 32 from generation 0."),
        (
            "glider.rle",
            "moving",
            4,
            "Moves 1 cell right and 1 cell down every 4 generations from generation 0.",
        ),
    ] {
        assert_has(&sandbox.text(&format!("run {start}")), &[sentence]);
        let report = sandbox.json(&format!("run {start}"));
        assert_eq!((&report["outcome"]["kind"], &report["generation"]), (&json!(kind), &json!(generation)));
    }
    let outcome = json!({"kind": "moving", "since": 0, "period": 4, "dx": -2, "dy": 0});
    assert_eq!(sandbox.json("run lwss")["outcome"], outcome);
}

#[test]
fn why_a_run_stops() {
    for (arguments, stopped, generation, kind) in [
        ("diehard --generations 200", "generations", 200, "running"),
        ("diehard --generations 200 --until-settled", "settled", 130, "extinct"),
        ("diehard --generations 100 --until-settled", "generations", 100, "running"),
        ("diehard --generations 0", "generations", 0, "running"),
        ("glider --size 1e6", "limit", 100_000, "running"),
    ] {
        let report = Sandbox::new().json(&format!("run {arguments}"));
        let actual = json!([report["stopped"], report["generation"], report["outcome"]["kind"]]);
        assert_eq!(actual, json!([stopped, generation, kind]), "{arguments}");
    }
}

#[test]
fn numbers_are_read_in_every_spelling_and_written_at_any_length() {
    let sandbox = Sandbox::new();
    for spelling in ["1024", "1,024", "1.024e3", "2^10"] {
        assert_eq!(sandbox.json(&format!("run blinker --generations {spelling}"))["generation"], 1024);
    }
    let huge = format!("1{}", "0".repeat(40));
    sandbox.write("far.rle", format!("#CXRLE Pos=-{huge},0 Gen={huge}\n{GLIDER}"));
    let text = sandbox.text("run far.rle --generations 4 --json");
    assert_has(
        &text,
        &[&format!("\"generation\":1{}4,", "0".repeat(39)), &format!("\"x\":-{},", "9".repeat(40))],
    );
    assert_eq!(sandbox.json("run diehard --generations 1e100 --until-settled")["generation"], 130);
}

#[test]
fn a_drawn_seed_is_reported_and_repeats_the_run() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("run --output first.rle");
    let seed = first["seed"].as_u64().unwrap();
    assert!(seed < 10u64.pow(15));
    assert_ne!(sandbox.json("run --generations 0")["seed"], seed);
    let text = sandbox.text(&format!("run --seed {seed} --output again.rle"));
    assert_eq!(sandbox.read("first.rle"), sandbox.read("again.rle"));
    let opening = text.lines().take(3).collect::<String>();
    assert_has(&opening, &["B3/S23", "12×12", "torus", "50 cells", &format!("seed {seed}")]);
}

#[test]
fn every_engine_instruction_set_and_thread_count_gives_the_same_cells() {
    let run = |options: &str| {
        Sandbox::new()
            .text(&format!("run --size 101x67 --random 40% --seed 3 --generations 30 --output - {options}"))
    };
    let expected = run("--engine reference");
    let engines =
        ["--engine auto", "--engine dense --threads 1", "--engine tiles --threads 3"].map(String::from);
    let sets = lifelab_core::Isa::available().into_iter().map(|isa| format!("--instruction-set {isa}"));
    for options in engines.into_iter().chain(sets) {
        assert_eq!(run(&options), expected, "{options}");
    }
    assert_eq!(Sandbox::new().json("run --engine dense --generations 5")["engine"], "dense");
}

#[test]
fn starts_come_from_standard_input_files_names_and_apgcodes() {
    let sandbox = Sandbox::new();
    let piped: Value =
        serde_json::from_str(&sandbox.pipe("run - --generations 8 --json", GLIDER).stdout).unwrap();
    assert_eq!(piped["bounding_box"], json!({"x": 2, "y": 2, "width": 3, "height": 3}));

    std::fs::create_dir(sandbox.path("block")).unwrap();
    sandbox.write("acorn", GLIDER);
    let population =
        |start: &str| sandbox.json(&format!("run {start} --generations 0"))["population"].clone();
    assert_eq!(["acorn", "Acorn_", "block", "xq4_6frc"].map(population), [5, 7, 4, 12]);
}

#[test]
fn small_results_are_drawn_in_the_shape_of_their_cells() {
    let sandbox = Sandbox::new();
    let drawn = |rule: &str, cells: &str| {
        sandbox.pipe("run - --generations 0", &format!("x = 3, y = 2, rule = {rule}\n{cells}")).stdout
    };
    assert_has(&drawn("B3/S23", "2o$2bo!"), &["\n■ ■ ·\n· · ■\n"]);
    assert_has(&drawn("B2/S34H", "2o$2bo!"), &["\n ⬢ ⬢ ·\n· · ⬢\n"]);
    assert_has(&drawn("B4/S45L", "2o$2bo!"), &["\n▼▲·\n··▲\n"]);
    assert_has(&drawn("/2/12", "AB$2.K!"), &["\n■ 2 ·\n· · b\n"]);
    assert_has(
        &sandbox.text("run blinker --size 5x3 --generations 0"),
        &["\n· · · · ·\n· ■ ■ ■ ·\n· · · · ·\n"],
    );
    assert!(!sandbox.text("run --size 200 --random 50% --generations 0").contains('■'));
}

#[test]
fn a_live_background_is_stated_on_the_plane_and_counted_on_a_grid() {
    let sandbox = Sandbox::new();
    let background = |arguments: &str| sandbox.json(&format!("run block {arguments}"))["background"].clone();
    assert_eq!(background("--rule B026/S1 --generations 1"), "alive");
    assert_eq!(background("--rule B026/S1 --generations 2"), "dead");
    assert_eq!(background("--generations 1"), Value::Null);

    let anti_life = "run --rule B0123478/S01234678 --random 10 --generations 0";
    assert_eq!(sandbox.json(anti_life)["population"], 10);
    assert_eq!(sandbox.text(anti_life).matches('■').count(), 10);
}

#[test]
fn a_nearly_empty_huge_grid_runs() {
    let report = Sandbox::new().json("run --size 1e9 --random 1000 --seed 1 --memory 64M");
    assert_eq!(json!([report["start"]["population"], report["outcome"]["since"]]), json!([1000, 1]));
}

#[test]
fn at_the_memory_cap_the_last_state_is_reported_and_saved() {
    let sandbox = Sandbox::new();
    let ended =
        sandbox.pipe("run max --engine tiles --generations 1e6 --memory 1M --output last.rle --json", "");
    let report: Value = serde_json::from_str(&ended.stdout).unwrap();
    assert_eq!((ended.status, &report["stopped"]), (1, &json!("memory")));
    assert_has(&ended.stderr, &["--memory"]);
    let saved = sandbox.json("run last.rle --generations 0");
    assert_eq!([&saved["generation"], &saved["population"]], [&report["generation"], &report["population"]]);
}

#[test]
fn help_comes_with_examples() {
    // Elsewhere there is always a display, so the bare command opens the app.
    let bare = cfg!(target_os = "linux").then_some("");
    for arguments in bare.into_iter().chain(["--help", "run --help", "library --help"]) {
        assert_has(&Sandbox::new().text(arguments), &["Usage:", "Examples:"]);
    }
}

#[test]
fn dead_edges_under_b0_get_a_warning() {
    let warning =
        |edges: &str| Sandbox::new().pipe(&format!("run -g 1 --rule B03/S23 --edges {edges}"), "").stderr;
    assert_has(&warning("dead"), &["warning", "beyond dead edges come alive"]);
    assert_eq!(warning("wrap"), "");
}
