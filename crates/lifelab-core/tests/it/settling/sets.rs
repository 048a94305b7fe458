//! Sets of oscillators, whose periods have a long common multiple.

use std::collections::BTreeMap;

use lifelab_core::{
    BigUint, Budget, EngineKind, Options, Snapshot,
    analysis::{Kind, Outcome},
    library,
};

use super::{at, counts, named, settling, together};
use crate::{
    engines::on,
    identify::identify,
    random_rules::Random,
    verdicts::{after, glider, watch},
};

#[test]
fn oscillators_beside_an_escaping_glider_have_settled_from_the_start() {
    let start = named(include_str!("oscillators-and-glider.rle"));
    for steps in [0, 100, 1000, 100_000] {
        let (since, objects) = settling(&start, Options::default(), steps).unwrap();
        let periods: Vec<_> = objects.iter().map(|object| (object.period, object.count)).collect();
        assert_eq!((since, periods), (0, vec![(14, 1), (46, 1), (4, 1)]), "{steps}");
    }
}

#[test]
fn any_set_of_the_library_s_oscillators_is_told_apart() {
    let oscillators: Vec<_> = (library::entries().iter())
        .filter(|entry| entry.kind == "oscillator" && entry.document().snapshot.rule == Default::default())
        .map(|entry| entry.name)
        .collect();
    let mut random = Random::new(15);
    for case in 0..24 {
        let (mut patterns, mut expected) = (vec![glider().translated(900, 900)], BTreeMap::new());
        expected.insert("xq4_153".to_owned(), 1);
        for place in 0..2 + case % 6 {
            let one = Snapshot::new(at(random.pick(&oscillators), 0, 100 * place));
            *expected.entry(identify(&one, 1000).whole.unwrap().apgcode).or_default() += 1;
            patterns.push(after(&one, random.between(0, 45)).pattern);
        }
        let (since, objects) = settling(&together(&patterns), Options::default(), 100_000).unwrap();
        let found: BTreeMap<_, _> =
            objects.into_iter().map(|object| (object.apgcode, object.count)).collect();
        assert_eq!((since, found), (0, expected), "{case}");
    }
}

#[test]
fn oscillators_that_are_not_back_in_phase_by_the_limit_are_separate_objects() {
    let (start, period) = (named(include_str!("five-oscillators.rle")), 212_520);
    let found = identify(&start, 100_000);
    assert_eq!((found.kind, found.since), (Kind::SeparateObjects, Some(BigUint::ZERO)));
    let objects = found.contents.unwrap().objects;
    assert_eq!(counts(&objects).into_values().collect::<Vec<_>>(), [1; 5]);

    assert_eq!(settling(&start, Options::default(), period - 1), Some((0, objects.clone())));
    let found = identify(&start, period);
    assert_eq!((found.kind, found.period), (Kind::SeparateObjects, Some(period)));
    assert_eq!(counts(&found.contents.unwrap().objects), counts(&objects));

    let history = Snapshot { rule: "LifeHistory".parse().unwrap(), ..start };
    assert_eq!(counts(&settling(&history, Options::default(), 100_000).unwrap().1), counts(&objects));
}

#[test]
fn the_state_after_a_common_period_is_the_one_that_stepping_gives() {
    let start = named(include_str!("five-oscillators.rle"));
    let (outcome, end) = watch(&start, on(EngineKind::Tiles), 1 << 40, Budget::UNLIMITED);
    assert_eq!(outcome, Some(Outcome::Periodic { since: BigUint::ZERO, period: 212_520 }));
    assert_eq!(end, after(&start, 212_520));
}

#[test]
fn a_gun_whose_gliders_are_eaten_settles_beside_a_glider_that_escapes() {
    let gun = named(include_str!("gun-and-far-eater.rle")).pattern;
    let start = together(&[gun, at("lwss", -100, 0)]);
    let (since, objects) = settling(&start, Options::default(), 100_000).unwrap();
    let periods: Vec<_> = objects.iter().map(|object| (object.period, object.count)).collect();
    assert_eq!((since, periods), (251, vec![(30, 1), (4, 1)]));
}

#[test]
fn a_repeat_that_closes_at_a_distant_limit_is_found() {
    // The glider is eaten after some millions of generations. The twin bees' period of 46 is in no stride.
    for distance in [500_000, 4_000_000] {
        let eaten = |distance| {
            let eater = named("2o$obo$2bo$2b2o!").pattern.translated(distance, distance);
            together(&[glider(), eater, at("twin-bees-shuttle", 100, -100)])
        };
        let near = watch(&eaten(10), Options::default(), 1000, Budget::UNLIMITED).0.unwrap();
        assert!(matches!(near, Outcome::Periodic { period: 46, .. }), "{near:?}");
        let since = u64::try_from(near.since()).unwrap() + 4 * (distance as u64 - 10);
        let found = |steps| watch(&eaten(distance), on(EngineKind::HashLife), steps, Budget::UNLIMITED).0;
        assert_eq!(found(since + 45), None);
        assert_eq!(found(since + 46), Some(Outcome::Periodic { since: since.into(), period: 46 }));
    }
}
