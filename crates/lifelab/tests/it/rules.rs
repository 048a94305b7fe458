//! Choosing, making and explaining rules.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
                     var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n";

#[test]
fn every_name_can_be_listed_and_an_unclear_one_is_refused() {
    let sandbox = Sandbox::new();
    let all = sandbox.json("rule --all");
    let leap = all.as_array().unwrap().iter().find(|entry| entry["name"] == "LeapLife").unwrap();
    assert_eq!(leap["rule"], "B2n3/S23-q");
    assert_eq!(sandbox.json("rule B3/S238")["aliases"], serde_json::json!(["EightLife", "Pulsar Life"]));
    assert!(!sandbox.text("rule --all").contains("Critters"));
    sandbox.refuses("run glider --rule Bugs", 2, &["B3567/S15678", "R5,C0,M1,S34..58,B34..45,NM"]);
}

#[test]
fn a_rule_is_explained_and_drawn() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.text("rule day and night"),
        &["B3678/S34678", "Day & Night", "born if it has 3, 6, 7 or 8 live", "■ ■ ■\n■ + ■\n■ ■ ■\n"],
    );
    assert_has(&sandbox.text("rule b2-as12"), &["B2-a/S12", "2 (unless arranged as a)"]);
    assert_has(&sandbox.text("rule g4b2s1le"), &["1/2/4LE", "in states 2 to 3", "· ▲ ·\n▲ + ▲\n· · ·\n"]);
    assert_has(&sandbox.text("rule B03/S23"), &["alive at every odd generation"]);
    assert_has(
        &sandbox.text("rule 5,34,45,34,58:T30"),
        &["NM:T30,30", "34 to 58", "alive itself", "a torus"],
    );
    assert_has(&sandbox.text("rule"), &["Brian's Brain", "/2/3"]);

    let weighted = sandbox.json("rule R1,C3,S1,B2,NW090000002");
    assert_eq!((&weighted["neighbours"], &weighted["states"]), (&json!([[0, -1, -1], [1, 1, 2]]), &json!(3)));
    assert_eq!(sandbox.json("rule")[1], json!({"name": "HighLife", "aliases": [], "rule": "B36/S23"}));
}

#[test]
fn a_rule_is_made_from_its_parts() {
    let sandbox = Sandbox::new();
    for (options, rule) in [
        ("--lattice hexagonal --birth 2 --survive 3,4", "B2/S34H"),
        ("--lattice hexagonal", "B2/S34H"),
        ("--lattice triangular", "B4/S456L"),
        ("--lattice triangular --birth 4,10-12 --survive none", "B4xyz/SL"),
        ("--birth 3,6", "B36/S23"),
        ("--lattice square --rule seeds", "B2/S"),
    ] {
        assert_eq!(sandbox.json(&format!("rule {options}"))["rule"], rule);
        assert_has(&sandbox.text(&format!("run {options} --seed 1 -g 1")), &[rule]);
    }
    sandbox.refuses("run --birth 23", 2, &["only 8 neighbours", "as in 2,3"]);
    sandbox.refuses("run --birth three", 2, &["not a count"]);
    sandbox.refuses("run --rule life --birth 2", 2, &["cannot be used with"]);
    sandbox.refuses("run --rule life --lattice hexagonal", 2, &["square cells", "--birth"]);
    sandbox.refuses("run --lattice triangular --size 9", 2, &["both sides even"]);
    sandbox.refuses("run --rule hihglife", 2, &["unknown rule", "HighLife"]);
}

#[test]
fn a_picture_of_the_neighbours_gives_the_simplest_equal_rule() {
    let sandbox = Sandbox::new();
    for (picture, options, rule) in [
        ("0.0 1.0 0.0\n1. 0. 1.\n0.000e+00,1.000e+00,0.000e+00\n", "life", "B3/S23V"),
        ("ooo\nooo\nooo\n", "", "B3/S23"),
        ("\u{feff}!a comment\r\n.O\r\nO.O\r\n.O\r\n", "--rule B2/S1:T8,8", "B2/S1V:T8,8"),
        ("0,0,1,0,0\n0,1,1,1,0\n1,1,0,1,1\n0,1,1,1,0\n0,0,1,0,0", "--birth 9-11", "R2,C0,S2-3,B9-11,NN"),
        (".o.o.\no...o\n..+..\no...o\n.o.o.", "--rule 23/3/5", "R2,C5,S2-3,B3,N@54422A"),
        ("oo\n.+", "--birth 2 --survive 1", "R1,C0,S1,B2,N@C0"),
        (".o.\no+o", "--lattice triangular --birth 2 --survive 1", "B2/S1LE"),
    ] {
        sandbox.write("picture.txt", picture);
        assert_eq!(sandbox.json(&format!("rule --neighbourhood picture.txt {options}"))["rule"], rule);
    }
    // What `rule` draws can be read back.
    for (rule, lattice) in [("R3,C0,S2-3,B3,NH", "hexagonal"), ("R2,C0,S2-3,B3,NL", "triangular")] {
        sandbox.write("picture.txt", sandbox.text(&format!("rule {rule}")).rsplit("\n\n").next().unwrap());
        assert_eq!(
            sandbox.json(&format!("rule life --lattice {lattice} --neighbourhood picture.txt"))["rule"],
            rule
        );
    }
    for (picture, cause) in [
        ("oo\noo", "no middle"),
        (" o \no o\n o ", "blanks do not count"),
        ("o+o\no?o", "line 2 has '?'"),
        ("+o+", "2 cells as the centre"),
        ("", "no neighbours"),
    ] {
        sandbox.write("picture.txt", picture);
        sandbox.refuses("rule --neighbourhood picture.txt", 1, &["picture.txt", cause]);
    }
    sandbox.write("picture.txt", "o+o");
    sandbox.refuses("rule tlife --neighbourhood picture.txt", 2, &["not a birth/survival rule"]);
}

#[test]
fn a_rule_file_is_found_beside_the_pattern_in_a_folder_or_by_its_path() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("rules")).unwrap();
    sandbox.write("rules/Drift.rule", DRIFT);
    for name in ["alone.rle", "rules/beside.rle"] {
        sandbox.write(name, "x = 2, y = 1, rule = Drift\nAB!\n");
    }
    sandbox.refuses("run alone.rle", 1, &["unknown rule", "Drift.rule"]);
    sandbox.text("convert rules/beside.rle saved.rle");
    for start in [
        "rules/beside.rle",
        "alone.rle --rules-folder rules",
        "alone.rle --rule rules/Drift.rule",
        "saved.rle",
    ] {
        let report = sandbox.json(&format!("run {start} -g 7"));
        assert_eq!((&report["rule"], &report["bounding_box"]["x"]), (&json!("Drift"), &json!(7)), "{start}");
    }
    assert_eq!(sandbox.json("rule rules/Drift.rule:T8")["rule"], "Drift:T8,8");
    sandbox.refuses("run alone.rle --rules-folder missing", 2, &["missing"]);
    sandbox.write("W30.rule", DRIFT);
    sandbox.refuses("rule W30.rule", 1, &["rename the file"]);
}

#[test]
fn rule_30_grows_its_known_rows() {
    let rows = Sandbox::new().text("run rule-30 -g 3 --output - --format cells");
    let rows: Vec<_> =
        rows.lines().filter(|row| !row.starts_with('!')).map(|row| row.trim_end_matches('.')).collect();
    assert_eq!(rows, ["...O", "..OOO", ".OO..O", "OO.OOOO"]);
}

#[test]
fn the_matrices_of_a_step_show_the_true_cells_of_every_family() {
    let sandbox = Sandbox::new();
    let show = |start: &str, matrix: &str| {
        sandbox.pipe(&format!("convert - --show {matrix}"), &format!("x = 0, y = 0, rule = {start}!")).stdout
    };
    assert_eq!(show("B3/S23\n3o", "counts"), "1 2 3 2 1\n1 1 2 1 1\n1 2 3 2 1\n");
    assert_eq!(show("B3/S23\n3o", "births"), "0 0 1 0 0\n0 0 0 0 0\n0 0 1 0 0\n");
    assert_eq!(show("B3/S23\n3o", "deaths"), "0 0 0 0 0\n0 1 0 1 0\n0 0 0 0 0\n");
    assert_eq!(show("B3/S23\n3o", "survivals"), "0 0 0 0 0\n0 0 1 0 0\n0 0 0 0 0\n");
    assert_eq!(show("/2/3\nAB", "counts"), "1 1 1 0\n1 0 1 0\n1 1 1 0\n");
    assert_eq!(show("B1/SLE\no", "counts"), "0 0 1 0 0\n0 1 0 1 0\n0 0 0 0 0\n");
    assert_eq!(show("R1,C0,S1,B2,NW190030000\no", "counts"), " 0  0  0\n 0  3  0\n 0 -1  1\n");
    assert_eq!(show("AntiLife\no", "counts"), "7 7 7\n7 8 7\n7 7 7\n");
    assert_eq!(show("AntiLife\no", "births"), "0 0 0\n0 1 0\n0 0 0\n");
    sandbox.refuses("convert glider --size 100000 --show counts", 1, &["too many to list"]);
}

#[test]
fn a_lattice_alone_keeps_a_patterns_own_rule_for_that_lattice() {
    let sandbox = Sandbox::new();
    let rule = |start: &str| {
        sandbox.json(&format!("run {start} --lattice hexagonal --generations 0"))["rule"].clone()
    };
    for (name, header) in [("own", "B2/S345H"), ("square", "B36/S23"), ("unknown", "Nonesuch")] {
        sandbox.write(name, format!("x = 2, y = 1, rule = {header}\n2o!"));
    }
    assert_eq!([rule("own"), rule("square"), rule("glider")], ["B2/S345H", "B2/S34H", "B2/S34H"]);
    assert_eq!(rule("hexagonal-glider"), sandbox.json("library hexagonal-glider")["rule"]);
    sandbox.refuses("run unknown --lattice hexagonal", 1, &["Nonesuch"]);
}
