//! `lifelab check`.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn exercises_are_repeatable_and_each_wrong_answer_is_named_as_its_file_is() {
    let sandbox = Sandbox::new();
    let made = sandbox.text("check --exercises one --starts 2 --size 14x10 --edges dead -g 3 --seed 5");
    assert_has(&made, &["lifelab check one ANSWER..."]);
    assert!(!made.contains("would"), "{made}");
    sandbox.text("check --exercises two --size 14x10 --edges dead -g 3 --seed 5");
    assert_eq!(sandbox.read("one/start-1.csv"), sandbox.read("two/start-1.csv"));
    assert_ne!(sandbox.read("one/start-1.csv"), sandbox.read("one/start-2.csv"));
    sandbox.refuses("check --exercises one", 1, &["not empty"]);

    assert_has(&sandbox.text("check one/start-2.csv one/answers/answer-2.csv"), &["answer-2.csv: right"]);
    let marked = sandbox.pipe("check one/start-2.csv one/answers/mistakes-2 --json", "");
    let report: Value = serde_json::from_str(&marked.stdout).unwrap();
    assert_eq!((marked.status, report["answers"].as_array().unwrap().len()), (1, 19));
    for answer in report["answers"].as_array().unwrap() {
        let name = std::path::Path::new(answer["file"].as_str().unwrap()).file_stem().unwrap().to_str();
        assert_eq!((&answer["verdict"], &answer["mistakes"]), (&json!("wrong"), &json!([[name]])));
    }
}

#[test]
fn a_plaintext_exercise_has_the_rows_of_the_matrix_and_nothing_else() {
    for rule in ["B3/S23", "B03/S23", "B03/S238", "B2/S34H"] {
        let sandbox = Sandbox::new();
        for format in ["csv", "txt"] {
            sandbox.text(&format!(
                "check --exercises {format} --format {format} --rule {rule} --size 6x4 --seed 1"
            ));
        }
        for name in ["start-1", "answers/answer-1"] {
            let rows = sandbox.read(&format!("csv/{name}.csv")).replace(',', "");
            assert_eq!(
                sandbox.read(&format!("txt/{name}.txt")),
                rows.replace('0', ".").replace('1', "O"),
                "{rule}"
            );
        }
    }
}

/// Windows allows no quotes in the name of a file.
#[test]
#[cfg(unix)]
fn bad_files_among_good_ones_each_get_their_row() {
    let sandbox = Sandbox::new();
    sandbox.write("start.csv", "0,1,1,1,0\n0,0,0,0,0\n0,0,0,0,0\n0,0,0,0,0\n");
    fs::create_dir(sandbox.path("in")).unwrap();
    sandbox.write("in/ada.txt", "..O..\n..O..\n.....\n..O..\n");
    sandbox.write("in/bo.csv", "0;0;1;0;0\n0;0;1;0;0\n0;0;0;0;0\n0;1;0;0;0\n");
    sandbox.write("in/cy.csv", "0,0,1,0,0\n0,0,1,0,0\n");
    sandbox.write("in/di.xlsx", "PK\u{3}\u{4}");
    sandbox.write("in/.DS_Store", "\0");
    sandbox.write("=1+1;@a,\"b\".csv", "00100\n00100\n00000\n00100\n");
    sandbox.write("0042", "");
    let command =
        "check start.csv in blinker =1+1;@a,\"b\".csv 0042 start.csv --edges wrap --output in/marks.csv";
    let marked = sandbox.pipe(command, "");
    assert_eq!(marked.status, 1);
    assert_has(
        &marked.stdout,
        &[
            "2 cells are wrong:",
            "row 4, column 2 should be dead",
            "row 4, column 3 should be alive",
            "Right: 2 of 7",
        ],
    );
    let marks = sandbox.read("in/marks.csv");
    let expected = [
        "file,verdict,wrong_cells,first_row,first_column,mistakes,details",
        "in/ada.txt,right,0,,,,",
        "in/bo.csv,wrong,2,4,2,,",
        "in/cy.csv,wrong size,,,,,\"It has 2 rows and 5 columns, but the grid has 4 rows and 5 columns.",
        "in/di.xlsx,unreadable,,,,,",
        "blinker,unreadable,",
        "\"'=1+1;'@a,\"\"b\"\".csv\",right,",
        "'0042,unreadable,",
    ];
    assert_eq!(marks.lines().count(), expected.len(), "{marks}");
    marks.lines().zip(expected).for_each(|(row, start)| assert!(row.starts_with(start), "{row}"));
    // The marks now lie among the answers, and are not marked themselves.
    sandbox.pipe(command, "");
    assert_eq!(sandbox.read("in/marks.csv"), marks);
    sandbox.refuses("check start.csv in --edges wrap --output in/bo.csv", 2, &["would replace"]);
    sandbox.refuses("check start.csv", 2, &["at least one file with an answer"]);
}

#[test]
fn forgotten_edges_and_a_weak_start_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.text("convert --size 10 --random 40 --seed 3 start.csv");
    sandbox.text("run start.csv --edges wrap -g 1 --output mine.csv");
    let marked = sandbox.pipe("check start.csv mine.csv", "");
    assert_has(&marked.stdout, &["mine.csv: wrong", "has edges that wrap round"]);
    assert_has(&marked.stderr, &["--edges wrap"]);
    let piped = sandbox.pipe("check start.csv - --edges wrap", &sandbox.read("mine.csv"));
    assert!(piped.status == 0 && !piped.stdout.contains("also pass"));

    sandbox.text("run glider --size 10 -g 1 --output glider.csv");
    assert_has(&sandbox.text("check glider glider.csv --size 10"), &["would also pass", "has dead edges"]);
}

#[test]
fn a_class_is_marked_from_what_its_folder_records() {
    let sandbox = Sandbox::new();
    sandbox.write("names.txt", "\u{feff}Ann\r\nAnn Lee\r\n\r\nBo\r\n");
    sandbox.text("check --exercises hw --students names.txt --rule HighLife --edges dead -g 2 --seed 1");
    fs::create_dir(sandbox.path("in")).unwrap();
    for (name, answer) in [("Le\u{301}e_Ann-hw1", "ann-lee"), ("ann", "bo"), ("someone", "bo")] {
        sandbox.write(&format!("in/{name}.csv"), sandbox.read(&format!("hw/answers/answer-{answer}.csv")));
    }
    let marked = sandbox.pipe("check hw in", "");
    assert_has(&marked.stdout, &["_Ann-hw1.csv: right", "ann.csv: wrong", "someone.csv: unmatched"]);
    assert_has(&marked.stderr, &["no answer was found for 1 start: Bo"]);

    sandbox.text("check --exercises numbered --starts 8 --seed 1");
    fs::create_dir(sandbox.path("week2")).unwrap();
    for name in ["answer-07", "hw1_start7 (1)", "bob", "3"] {
        sandbox.write(&format!("week2/{name}.csv"), sandbox.read("numbered/answers/answer-7.csv"));
    }
    let phrases = ["07.csv: right", "(1).csv: right", "bob.csv: unmatched", "marked against start-3.csv"];
    assert_has(&sandbox.pipe("check numbered week2", "").stdout, &phrases);
}

#[test]
fn the_rule_behind_a_file_is_inferred_and_its_wrong_cells_are_drawn() {
    let sandbox = Sandbox::new();
    sandbox.text("convert --size 16 --random 40% --seed 3 start.csv");
    for generations in [1, 3] {
        sandbox.text(&format!("run start.csv --edges wrap --rule B3/S3 -g {generations} -o mine.csv"));
        let marked = sandbox.pipe(&format!("check start.csv mine.csv --edges wrap -g {generations}"), "");
        assert_has(
            &marked.stdout,
            &["the rule B3/S3,", "your live cells with 2 neighbours die", "wrong cells"],
        );
    }
}
