//! The methods of the classroom are held to the reference.

use lifelab_core::{Budget, EngineKind, Options, Point, Snapshot, Space, World, WorldError, analysis::Watch};

use crate::{
    engines::{METHODS, history, on},
    random_rules::{Family, Random, parse},
};

/// Compares each method that takes `start` with the reference, and returns how many did.
fn compare(start: &Snapshot, steps: &[u64]) -> usize {
    let mut expected = None;
    let agrees = |&method: &EngineKind| {
        if let Err(WorldError::UnsuitableEngine { .. }) = World::new(start.clone(), on(method)) {
            return false;
        }
        let expected = expected.get_or_insert_with(|| history(start, on(EngineKind::Reference), steps));
        assert_eq!(history(start, on(method), steps), *expected, "{method}, {}", start.rule_string());
        true
    };
    METHODS.into_iter().filter(agrees).count()
}

#[test]
fn every_rule_that_counts_runs_on_every_topology_and_any_other_is_right_or_refused() {
    use Family::*;
    let mut random = Random::new(21);
    for family in Family::ALL {
        let mut runs = 0;
        for case in 0..40 {
            let rule = random.rule(family);
            let space = random.space(&rule, 1, [3, 12][case % 2]);
            let mut start = random.soup(&rule, space, 7);
            start.generation = random.between(0, 1).into();
            let taken = compare(&start, if rule.reach().0 > 2 { &[1] } else { &[0, 1, 3] });
            if matches!(family, BirthSurvival | BirthOnZero | LargerThanLife | Hrot | Custom) {
                assert_eq!(taken, if space.size().is_some() { 4 } else { 1 }, "{}", start.rule_string());
            }
            runs += taken;
        }
        assert!(runs > 20 || !matches!(family, Triangular | Generations | Weighted), "{family:?}");
    }
}

#[test]
fn lopsided_neighbourhoods_cross_every_kind_of_edge() {
    let mut random = Random::new(22);
    for rule in ["B3/S23", "B2/S34H", "B1/S12HT", "R1,C0,S1,B1-2,N@c1", "B026/S1", "345/2/4"] {
        for suffix in ["T67,5", "T6+2,5", "T6,5-1", "K6*,5", "K6*+1,5", "K5,6*+1", "C6,5", "S5", "S2", "C1,4"]
        {
            for _ in 0..4 {
                assert_eq!(compare(&random.soup(&parse(rule), suffix.parse().unwrap(), 0), &[1, 2]), 4);
            }
        }
    }
}

#[test]
fn verdicts_and_edits_are_those_of_the_reference() {
    let mut random = Random::new(23);
    for suffix in ["T8,8", "P9,7", "T5,4", "K7*,6"] {
        let start = random.soup(&parse("B3/S23"), suffix.parse().unwrap(), 0);
        let result = |engine: EngineKind| {
            let mut watch = Watch::new(start.clone(), on(engine), 2000u32.into()).unwrap();
            watch.advance(Budget::UNLIMITED).unwrap();
            let (mut world, outcome) = watch.finish();
            (-1..=1).for_each(|x| world.set_state(&Point::new(x, 0), 1).unwrap());
            world.step(1).unwrap();
            (outcome.expect("so small a grid repeats soon"), world.snapshot())
        };
        let expected = result(EngineKind::Reference);
        METHODS.into_iter().for_each(|method| assert_eq!(result(method), expected, "{method}"));
    }
}

#[test]
fn memory_is_capped_before_a_grid_is_made_and_while_live_cells_multiply() {
    let capped = |method| Options { memory: Some(1 << 20), ..on(method) };
    let large = Snapshot { space: "T2000,2000".parse().unwrap(), ..Snapshot::default() };
    for method in [EngineKind::Loop, EngineKind::Shifted, EngineKind::Matrix] {
        assert!(matches!(World::new(large.clone(), capped(method)), Err(WorldError::Memory { .. })));
    }
    let start = Random::new(24).soup(&parse("B2/S"), Space::PLANE, 20);
    let mut world = World::new(start.clone(), capped(EngineKind::Sparse)).unwrap();
    assert!(matches!(world.step(1000), Err(WorldError::Memory { .. })));
    let steps = u64::try_from(world.generation()).unwrap();
    assert_eq!(world.pattern(), history(&start, on(EngineKind::Tiles), &[steps])[0].0);
}
