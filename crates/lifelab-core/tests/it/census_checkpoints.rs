//! A census's checkpoint, whole and damaged, in each version.

use std::fs;

use lifelab_core::{
    Options,
    analysis::census::{CHECKPOINT, Census, Plan},
    journal::{Journal, Problem},
};

/// Of 700 soups with the seed 7.
const FIRST_VERSION: &str = include_str!("census-1.census");
const SECOND_VERSION: &str = include_str!("census-2.census");

/// The census of this plan that a file with this text holds.
pub fn resumed_as(plan: Plan, options: Options, text: &str) -> Result<Census, Problem> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let journal = Journal::open(file.path(), &CHECKPOINT).map_err(|error| error.problem)?;
    let mut census = Census::new(plan, options).unwrap();
    census.resume(&journal).map(|()| census).map_err(|error| error.problem)
}

fn resumed(text: &str) -> Result<Census, Problem> {
    resumed_as(Plan { seed: 7, ..Plan::default() }, Options::default(), text)
}

/// The text of its checkpoint.
pub fn saved(census: &Census) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    Journal::open(&path, &CHECKPOINT).unwrap().close(census.checkpoint()).unwrap();
    fs::read_to_string(path).unwrap()
}

fn census(soups: u64) -> Census {
    let mut census = Census::new(Plan { seed: 7, ..Plan::default() }, Options::default()).unwrap();
    census.search(soups);
    census
}

fn without(text: &str, start: &str) -> String {
    let line = text.lines().find(|line| line.starts_with(start)).unwrap();
    text.replacen(&format!("{line}\n"), "", 1)
}

#[test]
fn any_change_to_a_checkpoint_is_refused() {
    let census = census(9);
    for text in [&*saved(&census), SECOND_VERSION] {
        let retyped = format!("\u{feff}{}", text.replace('\n', " \r\n"));
        assert_eq!(resumed(&retyped).unwrap().checkpoint(), resumed(text).unwrap().checkpoint());
        for line in text.lines() {
            assert!(resumed(&without(text, line)).is_err(), "{line}");
        }
        // What follows the last line is not read.
        for line in text.lines().rev().skip(1) {
            assert!(resumed(&text.replacen(line, &format!("{line}\n{line}"), 1)).is_err(), "{line}");
        }
        for place in 0..text.len() - 1 {
            assert!(place == 0 || resumed(&text[..place]).is_err());
            let mut changed = text.as_bytes().to_vec();
            changed[place] ^= 1;
            assert!(resumed(&String::from_utf8(changed).unwrap()).is_err(), "{place}");
        }
        assert!(resumed(&text.replace("census 2", "census 1").replace("census 3", "census 1")).is_err());
        assert!(matches!(
            resumed_as(Plan::default(), Options::default(), text),
            Err(Problem::OtherSettings { .. })
        ));
    }
    assert_eq!(resumed(&saved(&census)).unwrap().checkpoint(), census.checkpoint());
    assert!(matches!(resumed(&saved(&census).replace("census 3", "census 4")), Err(Problem::Version(4))));
    assert!(matches!(resumed("my notes"), Err(Problem::Foreign(_))));
}

#[test]
fn version_2_opens_whole() {
    let (old, new) = (resumed(SECOND_VERSION).unwrap(), census(700));
    let lines = |census: &Census, slow: bool| {
        Vec::from_iter(census.checkpoint().into_iter().filter(|line| line.starts_with("slow") == slow))
    };
    assert_eq!(lines(&old, false), lines(&new, false));
    // When a soup is seen to have settled is not fixed, but its lifespan is.
    assert_eq!(
        lines(&old, true),
        Vec::from_iter(SECOND_VERSION.lines().filter(|line| line.starts_with("slow")))
    );
    assert_eq!(old.longest_lived(10).unwrap(), new.longest_lived(10).unwrap());
}

#[test]
fn version_1_opens_whole_and_stays_unverified_when_it_is_extended_and_saved() {
    let mut census = resumed(FIRST_VERSION).unwrap();
    let lines = without(&without(&saved(&census), "checksum"), "unverified") + "end";
    assert!(lines.lines().skip(1).eq(FIRST_VERSION.lines().skip(1)));
    census.search(1);
    assert!(!resumed(&saved(&census)).unwrap().is_verified());
    assert!(resumed(&without(&saved(&census), "unverified")).is_err());
    let overflowing =
        FIRST_VERSION.replace("\ncount xs4_33 ", "\ncount xs4_32 18446744073709551615 0\ncount xs4_33 ");
    assert!(resumed(&overflowing).is_err());
}

#[test]
fn version_1_is_refused_if_its_lines_contradict_each_other() {
    let line = |start: &str| FIRST_VERSION.lines().find(|line| line.starts_with(start)).unwrap();
    let (block, slowest) = (line("count xs4_33 "), line("slow"));
    let soup = slowest.rsplit(' ').next().unwrap();
    for (old, new) in [
        (block, format!("{block}\n{block}")),
        (slowest, format!("{slowest}\n{slowest}")),
        (slowest, format!("slow 1 {soup}")),
        (slowest, "slow 99999 700".to_owned()),
        (
            slowest,
            format!("slow 99999 {}", FIRST_VERSION.lines().nth_back(1).unwrap().rsplit(' ').next().unwrap()),
        ),
        (block, "count xs4_33 0 0".to_owned()),
        (block, "count xs4_33 5 700".to_owned()),
        ("count xs4_33 ", "count xs4_32 ".to_owned()),
        ("count xs4_33 ", "count xs4_66 ".to_owned()),
        ("count xp2_7 ", "count xp2_3 ".to_owned()),
        ("count xq4_153 ", "count xq5_153 ".to_owned()),
        ("soups 700", "soups 70".to_owned()),
        ("soups 700", "soups 700\nunverified".to_owned()),
        ("soups 700", "soups 700\ncount exploded 690 1".to_owned()),
        ("soups 700", format!("soups 700\ncount exploded 1 {soup}")),
        ("\nend", "\nend\nend".to_owned()),
        ("\nend", "\nending".to_owned()),
    ] {
        assert!(matches!(resumed(&FIRST_VERSION.replacen(old, &new, 1)), Err(Problem::Damaged)), "{new}");
    }
    assert!(resumed(&without(FIRST_VERSION, "slow")).is_err());
    assert!((1..FIRST_VERSION.len() - 1).all(|length| resumed(&FIRST_VERSION[..length]).is_err()));
}

#[test]
fn a_sound_file_of_version_1_opens_under_any_rule() {
    let rules = [
        "B36/S23",
        "B3/S12",
        "B2/S34H",
        "B45/S34L",
        "B3yz/S278L",
        "B026/S1",
        "B01245/S0125",
        "B0123478/S01234678",
    ];
    for rule in rules.into_iter().chain(["B2e3-a/S23", "B2/S013V", "R2,C0,M0,S6..9,B7..8,NM", "B2/S", "B/S"])
    {
        let plan = Plan { rule: rule.parse().unwrap(), size: (10, 10), ..Plan::default() };
        let mut census = Census::new(plan.clone(), Options::default()).unwrap();
        census.search(6);
        let text = format!("lifelab census 1\n{}\nend\n", census.checkpoint().join("\n"));
        assert_eq!(resumed_as(plan, Options::default(), &text).expect(rule).objects(), census.objects());
    }
}
