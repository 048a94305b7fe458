//! The files in `tests/inputs` and `tests/faults`, against the model-computed answers in their `expected.tsv`.

use std::{fs, path::Path};

use lifelab_core::{Options, World};

use super::{error_of, read};

#[test]
fn every_sample_gives_its_expected_answer() {
    check_folder("tests/inputs", 26);
}

#[test]
fn every_file_that_was_misread_gives_its_expected_answer() {
    check_folder("tests/faults", 20);
}

fn check_folder(folder: &str, files: usize) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert_eq!(table.lines().count(), files + 1);
    for row in table.lines().skip(1) {
        let [file, outcome, rule, population, width, height, generations, last, cause, _] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let bytes = fs::read(folder.join(file)).unwrap();
        if outcome == "refuses" {
            let message = error_of(bytes).to_string();
            assert!(message.contains(cause), "{file}: {message}");
            continue;
        }
        let snapshot = read(bytes).snapshot;
        assert_eq!(snapshot.rule_string(), rule, "{file}");
        let world = World::new(snapshot, Options::default());
        // The table lets a wall in a live background be run or refused. It is refused.
        if outcome == "either" {
            assert!(world.err().unwrap().to_string().contains(cause), "{file}");
            continue;
        }
        let mut world = world.unwrap();
        let bounds = world.bounding_box().unwrap();
        let found = [world.population(), bounds.width, bounds.height].map(|number| number.to_string());
        assert_eq!(found, [population, width, height], "{file}");
        world.step(generations.parse().unwrap()).unwrap();
        assert_eq!(world.population().to_string(), last, "{file}");
    }
}
