//! Debian's Golly collection, read and run by both programs, and passed between them.

use std::{fs, path::Path};

use lifelab_core::{
    EngineKind, Options, Pattern, Rule, Snapshot, Space, World,
    format::{self, Document, Problem, ReadOptions, Syntax},
    rule::RuleSources,
};

use super::{at_origin, read_with, write};
use crate::golly::{self, COLLECTION};

fn options() -> ReadOptions {
    let rule_sources = RuleSources { folders: vec![Path::new(COLLECTION).join("Rules")], embedded: None };
    ReadOptions { rule_sources, ..ReadOptions::default() }
}

/// What Golly saves, in a format that keeps true positions where it has one, after this many steps.
fn saved_by_golly(path: &Path, document: &Document, steps: u8, format: &str) -> Pattern {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join(format!("saved.{format}"));
    let algorithm = match golly::algorithm(&document.snapshot.rule) {
        "QuickLife" if format == "mc" => "HashLife",
        other => other,
    };
    let (rules, generation) =
        (format!("{COLLECTION}/Rules/"), (&document.snapshot.generation + steps).to_string());
    golly::bgolly(&[
        "-q",
        "-q",
        "-a",
        algorithm,
        "-s",
        &rules,
        "-m",
        &generation,
        "-o",
        saved.to_str().unwrap(),
        path.to_str().unwrap(),
    ]);
    read_with(fs::read(saved).unwrap(), &options()).snapshot.pattern
}

/// Golly has no macrocell under Larger than Life, and no HashLife where the background flashes.
fn has_macrocell(rule: &Rule) -> bool {
    golly::algorithm(rule) != "Larger than Life" && !rule.background_flashes()
}

/// Runs the pattern on the engine that lifelab chooses, and on HashLife if it should take it. Says if it did.
fn compare_runs(path: &Path, document: &Document) -> bool {
    let Snapshot { rule, space, .. } = &document.snapshot;
    let suits_hashlife = *space == Space::PLANE && rule.reach().0.max(rule.reach().1) <= 1;
    let by_macrocell = has_macrocell(rule) && (suits_hashlife || document.syntax != Some(Syntax::Rle));
    // Odd counts, so that HashLife takes steps of several sizes.
    let steps = match rule.reach().0 {
        _ if by_macrocell => 173,
        0..=10 => 61,
        _ => 4,
    };
    let expected = if by_macrocell {
        saved_by_golly(path, document, steps, "mc")
    } else {
        golly::run_file(path, rule, steps.into())
    };
    for engine in [None].into_iter().chain(suits_hashlife.then_some(Some(EngineKind::HashLife))) {
        let options = Options { engine, memory: Some(1 << 30), ..Options::default() };
        let mut world = World::new(document.snapshot.clone(), options).unwrap();
        world.step(steps.into()).unwrap();
        assert_eq!(world.pattern(), expected, "{} after {steps} steps on {engine:?}", path.display());
    }
    suits_hashlife
}

fn compare_files(path: &Path, document: &Document) {
    let (name, pattern) = (path.display(), &document.snapshot.pattern);
    let sparse = pattern.population() < 300_000u32.into();
    // Golly's RLE writer takes time by the area.
    let is_within =
        |side| pattern.bounding_box().unwrap().size().is_some_and(|(width, height)| width.max(height) < side);
    let small = sparse && is_within(20_000);
    let folder = tempfile::tempdir().unwrap();
    let ours = |format: &str| {
        let path = folder.path().join(format!("ours.{format}"));
        fs::write(&path, write(document, format)).unwrap();
        path
    };
    if has_macrocell(&document.snapshot.rule) {
        assert_eq!(&saved_by_golly(path, document, 0, "mc"), pattern, "{name}");
        assert_eq!(&saved_by_golly(&ours("mc"), document, 0, "mc"), pattern, "{name} as macrocell");
    }
    if small {
        // This judge reads Golly's answer with code of its own.
        assert_eq!(&golly::run_file(&ours("rle"), &document.snapshot.rule, 0), pattern, "{name} as RLE");
    }
    if small && document.snapshot.rule == Rule::default() && document.snapshot.generation.bits() == 0 {
        for format in ["life105", "life106"] {
            assert_eq!(&saved_by_golly(&ours(format), document, 0, "mc"), pattern, "{name} as {format}");
        }
        if is_within(2000) {
            assert_eq!(
                at_origin(&saved_by_golly(&ours("cells"), document, 0, "rle")),
                at_origin(pattern),
                "{name} as plaintext"
            );
        }
    }
}

/// Compares the files that `is_chosen`, and returns how many there were, and how many ran on HashLife.
fn compare_all(is_chosen: impl Fn(&str) -> bool) -> (usize, usize) {
    let (mut compared, mut on_hashlife) = (0, 0);
    for path in golly::patterns(&[".rle", ".mc", ".mcl", ".lif", ".gz"])
        .iter()
        .filter(|path| is_chosen(path.to_str().unwrap()))
    {
        // The rules that are left out are von Neumann's, which Golly has as code.
        let is_left_out =
            |message: String| ["JvN29", "Nobili32", "Hutton32"].iter().any(|rule| message.contains(rule));
        println!("{}", path.display());
        match format::read(fs::File::open(path).unwrap(), &options()) {
            Ok(document) => {
                compare_files(path, &document);
                on_hashlife += usize::from(compare_runs(path, &document));
                compared += 1;
            }
            Err(error) => assert!(
                matches!(error.problem, Problem::Rule(_)) && is_left_out(error.to_string()),
                "{error}"
            ),
        }
    }
    (compared, on_hashlife)
}

#[test]
#[ignore = "needs Golly"]
fn the_life_folder_agrees_with_golly_both_ways() {
    let (compared, on_hashlife) = compare_all(|path| path.contains("/Life/"));
    assert!(compared > 100 && on_hashlife > 90, "only {compared} files, and {on_hashlife} on HashLife");
}

#[test]
#[ignore = "needs Golly"]
fn the_hashlife_folder_agrees_with_golly_both_ways() {
    let (compared, on_hashlife) = compare_all(|path| path.contains("/HashLife/"));
    assert!(compared > 20 && on_hashlife == compared, "{compared} files, and {on_hashlife} on HashLife");
}

#[test]
#[ignore = "needs Golly"]
fn the_other_folders_agree_with_golly_both_ways() {
    let (compared, on_hashlife) =
        compare_all(|path| !path.contains("/Life/") && !path.contains("/HashLife/"));
    assert!(compared > 110 && on_hashlife > 80, "only {compared} files, and {on_hashlife} on HashLife");
}
