//! Asynchronous updates and noise.

use lifelab_core::{EngineKind, Options, Pattern, Snapshot, Space, World, rule::Chance};

use crate::{
    engines::{assert_all_agree, history, on},
    random_rules::{Family, Random, parse},
};

#[test]
fn every_family_matches_the_reference_on_every_topology() {
    let (mut random, mut compared) = (Random::new(1), 0);
    for family in Family::ALL {
        for case in 0..8 {
            let rule = random.rule(family);
            let space =
                random.space(&rule, 1, if rule.reach().0 > 2 { 12 } else { [4, 20, 70, 140][case % 4] });
            let noise =
                if rule.states() == 2 && space.size().is_some() { random.pick(&["0%", "3%"]) } else { "0%" };
            let update = random.pick(&["50%", "91%", "7.3%"]).parse().unwrap();
            let mut start = random.soup(&rule, space, 12);
            start.rule = rule
                .with_chance(Chance { update, noise: noise.parse().unwrap(), seed: case as u64 })
                .unwrap();
            start.generation = random.between(0, 3).into();
            if start.rule.check_space(&space).is_ok() {
                assert_all_agree(&start, EngineKind::Reference, &[1, 2], &[1]);
                let automatic = history(&start, Options::default(), &[3]);
                assert_eq!(
                    automatic,
                    history(&start, on(EngineKind::Reference), &[3]),
                    "{}",
                    start.rule_string()
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 6 * Family::ALL.len(), "{compared}");
}

#[test]
fn threads_and_pauses_change_nothing() {
    for grid in ["T1500,1300", "P1100,2000"] {
        let start = Random::new(2).soup(&parse("B3/S23~update90%~noise0.1%~seed3"), grid.parse().unwrap(), 0);
        let last = |threads, steps: &[u64]| {
            history(&start, Options { threads: Some(threads), ..Options::default() }, steps).pop()
        };
        assert!(last(1, &[40]) == last(3, &[40]) && last(1, &[40]) == last(2, &[1, 30, 9]), "{grid}");
    }
}

/// Users write seeds down.
#[test]
fn a_seed_always_gives_the_same_cells() {
    let population = |rule: &str, space: Space| {
        let row = Pattern::from_cells((-20..20).map(|x| (x, 0, 1)));
        let mut world =
            World::new(Snapshot { rule: parse(rule), space, ..Snapshot::new(row) }, Options::default())
                .unwrap();
        world.step(50).unwrap();
        u64::try_from(world.population()).unwrap()
    };
    let torus = "T200,100".parse().unwrap();
    let found = [
        population("B3/S23~update70%~seed1", Space::PLANE),
        population("B3/S23~update70%~seed1", torus),
        population("B3/S23~noise5%~seed2", torus),
    ];
    assert_eq!(found, [150, 88, 6380]);
}
