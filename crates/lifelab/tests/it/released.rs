//! Files that the first release stored, which every later one must open.

use std::{fs, path::Path};

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

fn sandbox_with(names: &[&str]) -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"));
    names.iter().for_each(|name| sandbox.write(name, fs::read(folder.join(name)).unwrap()));
    sandbox
}

#[test]
fn a_census_goes_on() {
    let sandbox = sandbox_with(&["census-1.census"]);
    let report = sandbox.text("census --soups 600 --checkpoint census-1.census");
    assert_has(&report, &["going on after 300", "600 soups left 13,402 objects"]);
    assert_eq!(sandbox.json("census --soups 600 --checkpoint census-1.census")["objects"]["xs4_33"], 4108);
}

fn rows_seed(checkpoint: &[u8]) -> String {
    String::from_utf8_lossy(checkpoint).lines().find(|line| line.starts_with("seed")).unwrap().to_owned()
}

#[test]
fn a_batch_gives_its_rows_whether_it_was_finished_or_not() {
    for name in ["batch-1.checkpoint", "batch-2.checkpoint"] {
        let sandbox = sandbox_with(&[name, "batch-1.csv"]);
        let whole = fs::read(sandbox.path(name)).unwrap();
        for length in [whole.len(), whole.len() - 30] {
            sandbox.write("saved", &whole[..length]);
            let rows = sandbox.text("batch --size 14 --density 30%,50% -n 25 --checkpoint saved -o -");
            let older = rows.lines().map(|row| row.rsplitn(3, ',').last().unwrap().to_owned() + "\n");
            assert_eq!(older.collect::<String>(), sandbox.read("batch-1.csv"));
            let seed = rows_seed(&whole);
            assert_eq!(rows, sandbox.text(&format!("batch --size 14 --density 30%,50% -n 25 --{seed} -o -")));
            assert_eq!(fs::read(sandbox.path("saved")).unwrap(), whole);
        }
    }
}

/// The file has nothing of what its settled runs do after their ends.
#[test]
fn a_batch_with_series_gives_those_of_today() {
    let sandbox = sandbox_with(&["series-1.checkpoint"]);
    let batch = "batch --size 6 --density 40% --edges infinite -n 30 -g 200 --seed 7 --series - -o runs.csv";
    let fresh = sandbox.text(&format!("{batch} --checkpoint new"));
    assert_has(&sandbox.read("runs.csv"), &["settled"]);
    for saved in ["series-1.checkpoint", "new"] {
        assert!(sandbox.text(&format!("{batch} --checkpoint {saved}")) == fresh, "{saved}");
    }
}

#[test]
fn patterns_keep_their_place_and_generation() {
    for name in ["acorn-500.rle", "acorn-500.mc"] {
        let report = sandbox_with(&[name]).json(&format!("run {name} --generations 0"));
        let bounds = &report["bounding_box"];
        let found = json!([report["population"], report["generation"], bounds["x"], bounds["y"]]);
        assert_eq!(found, json!([276, 500, -85, -71]), "{name}");
    }
}
