//! Every family of rules on every topology, held to Golly cell for cell.

use std::env;

use lifelab_core::{
    EngineKind, Options, Pattern, Snapshot, World, WorldError,
    rule::{RuleSources, RuleSpec},
};

use crate::{
    golly,
    random_rules::{Family, Random, parse},
    rule_files::untidy_files,
};

/// Checks that each engine that takes `start` comes to `expected`.
fn assert_engines_reach(start: &Snapshot, generations: u64, expected: &Pattern, context: &str) {
    for engine in EngineKind::ALL {
        match World::new(start.clone(), Options { engine: Some(engine), ..Options::default() }) {
            Err(WorldError::UnsuitableEngine { .. }) if engine != EngineKind::Reference => {}
            world => {
                let mut world = world.unwrap();
                world.step(generations).unwrap();
                let file = start.rule.file_text().unwrap_or_default();
                assert_eq!(
                    &world.pattern(),
                    expected,
                    "{} on {engine}, {context}\n{file}",
                    start.rule_string()
                );
            }
        }
    }
}

#[test]
fn the_recorded_answers_of_golly_5_are_ours() {
    let records: Vec<_> =
        include_str!("golly_answers.txt").lines().filter(|line| !line.starts_with('#')).collect();
    assert!(records.len() > 30);
    for record in records {
        let [rule, first, last, start, x, y, end] = record.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{record}")
        };
        let [first, last, x, y] = [first, last, x, y].map(|number| number.parse::<i64>().unwrap());
        let spec = RuleSpec::parse(rule, &RuleSources::default()).unwrap();
        let pattern = golly::decode(start).translated(-5, -4);
        let start = Snapshot {
            pattern,
            rule: spec.rule,
            space: spec.space.unwrap_or_default(),
            generation: (first as u64).into(),
        };
        assert_engines_reach(
            &start,
            (last - first) as u64,
            &golly::decode(end).translated(x, y),
            "as recorded",
        );

        // Golly's range-1 triangles are also what LifeViewer's suffix L means.
        if rule.starts_with("R1,C0,S3-5,B4,NL") {
            let start = Snapshot { rule: "B4/S345L".parse().unwrap(), ..start };
            assert_engines_reach(&start, 3, &golly::decode(end).translated(x, y), "as recorded");
        }
    }
}

/// Whether Golly means by this start what we do. docs/rules.md lists where it does not.
fn golly_agrees(start: &Snapshot, recent: bool) -> bool {
    let (text, (across, down)) = (start.rule.to_string(), start.rule.reach());
    if golly::algorithm(&start.rule) != "Larger than Life" {
        return recent || !start.rule.has_marks() || text == "LifeHistory";
    }
    let wide_enough =
        |(width, height): (u64, u64)| width.min(height) >= 2 * u64::from(across.max(down)).max(4);
    let plain_grid = start.space.size().is_some_and(wide_enough)
        && !start.space.to_string().contains(['K', 'C', 'S', '+', '-']);
    let inverts_by_weight = start.rule.has_live_background() && text.contains(['W', 'G']);
    (plain_grid || start.space == Default::default()) && !inverts_by_weight
}

#[test]
#[ignore = "needs Golly"]
fn untidy_rule_files_match_golly() {
    let mut random = Random::new(1);
    for (_, text) in untidy_files() {
        let start = random.soup(&parse(&text), Default::default(), 20);
        assert_engines_reach(&start, 5, &golly::run(&start, 5), "as Golly reads it");
    }
}

/// Set `SEED` to a number to try other rules.
#[test]
#[ignore = "needs Golly"]
fn random_rules_on_random_grids_match_golly() {
    let seed = env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, recent) = (Random::new(seed), golly::is_recent());
    for family in Family::ALL {
        match family {
            Family::HexagonalExtras | Family::Triangular => continue,
            // Recorded answers stand in for these where Golly is too old to have them.
            Family::Hrot | Family::Custom | Family::Weighted if !recent => continue,
            _ => {}
        }
        let mut compared = 0;
        while compared < 20 {
            let rule = if compared < 4 && family == Family::BirthSurvival {
                Default::default()
            } else {
                random.rule(family)
            };
            let longest = random.pick(&[6, 30, 30, 90]);
            let space = random.space(&rule, 1, longest);
            let mut start = random.soup(&rule, space, 20);
            start.generation += random.between(0, 1);
            if golly_agrees(&start, recent) {
                let generations = random.between(1, if rule.reach().0 > 2 { 3 } else { 9 });
                assert_engines_reach(
                    &start,
                    generations,
                    &golly::run(&start, generations),
                    &format!("seed {seed}"),
                );
                compared += 1;
            }
        }
    }
}
