//! A census's checkpoint, whole and damaged, in each version.

use lifelab_core::{
    Options,
    analysis::census::{Census, CheckpointError, Plan},
};

/// Of 700 soups with the seed 7, which are more than are searched again when it is opened.
const FIRST_VERSION: &str = include_str!("census-1.census");

fn resumed(text: &str) -> Result<Census, CheckpointError> {
    let plan = Plan { seed: Census::seed_of(text).unwrap_or(7), ..Plan::default() };
    let mut census = Census::new(plan, Options::default()).unwrap();
    census.resume(text).map(|()| census)
}

fn checkpoint(soups: u64) -> String {
    let mut census = Census::new(Plan { seed: 7, ..Plan::default() }, Options::default()).unwrap();
    census.search(soups);
    census.checkpoint()
}

fn without(text: &str, start: &str) -> String {
    let line = text.lines().find(|line| line.starts_with(start)).unwrap();
    text.replacen(&format!("{line}\n"), "", 1)
}

#[test]
fn any_change_to_a_checkpoint_is_refused() {
    let saved = checkpoint(9);
    assert_eq!(resumed(&format!("\u{feff}{}", saved.replace('\n', " \r\n"))).unwrap().checkpoint(), saved);
    for line in saved.lines() {
        assert!(resumed(&without(&saved, line)).is_err(), "{line}");
        assert!(resumed(&saved.replacen(line, &format!("{line}\n{line}"), 1)).is_err(), "{line}");
    }
    for place in 0..saved.len() - 1 {
        assert!(resumed(&saved[..place]).is_err());
        let mut changed = saved.clone().into_bytes();
        changed[place] ^= 1;
        assert!(resumed(&String::from_utf8(changed).unwrap()).is_err(), "{place}");
    }
    assert!(resumed(&saved.replace("census 2", "census 1")).is_err());
    let later = resumed(&saved.replace("census 2", "census 3"));
    assert_eq!(later.err(), Some(CheckpointError::Version("3".to_owned())));
    assert_eq!(resumed("my notes").err(), Some(CheckpointError::Foreign));
    let mut other = Census::new(Plan::default(), Options::default()).unwrap();
    assert!(matches!(other.resume(&saved), Err(CheckpointError::OtherPlan { .. })));
}

#[test]
fn version_1_opens_whole_unless_it_contradicts_itself_or_its_soups() {
    let migrated = resumed(FIRST_VERSION).unwrap().checkpoint();
    assert!(without(&migrated, "checksum").lines().skip(1).eq(FIRST_VERSION.lines().skip(1)));
    for damaged in [
        FIRST_VERSION.replace("seed 7", "seed 8"),
        without(FIRST_VERSION, "count xp2_7e "),
        FIRST_VERSION.replace("count xs4_33 ", "count xs4_33 9"),
        FIRST_VERSION.replace("soups 700", "soups 600"),
        FIRST_VERSION.replace("count xs4_33 ", "count xs4_33 1 0\ncount xs4_33 "),
        FIRST_VERSION.replace("\ncount xs4_33 ", "\ncount xs4_32 18446744073709551615 0\ncount xs4_33 "),
        without(FIRST_VERSION, "count xs6_696"),
        without(FIRST_VERSION, "count xq4_153"),
        without(FIRST_VERSION, "slow"),
    ] {
        assert!(resumed(&damaged).is_err(), "{damaged}");
    }
}

#[test]
fn a_small_census_of_version_1_is_counted_again() {
    let saved = checkpoint(9);
    let first_version = without(&saved, "checksum").replace("census 2", "census 1");
    let changed = first_version.replace("count xs4_33 ", "count xs4_33 1");
    assert_eq!(resumed(&changed).unwrap().checkpoint(), saved);
}
