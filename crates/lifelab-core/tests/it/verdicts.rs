//! The watch, which looks rarely and replays, is held to one that remembers every state.

use std::collections::HashMap;

use lifelab_core::{
    BigInt, BigUint, Budget, EngineKind, Lattice, Options, Pattern, Progress, Snapshot, Space, World,
    analysis::{Outcome, Watch},
    space::Topology,
};

use crate::{
    engines::{fast_engines, on},
    random_rules::{Family, Random, parse},
};

pub fn watch(start: &Snapshot, options: Options, steps: u64, budget: Budget) -> (Option<Outcome>, Snapshot) {
    let mut watch = Watch::new(start.clone(), options, &start.generation + steps).unwrap();
    while watch.advance(budget).unwrap() == Progress::BudgetSpent {}
    let (world, outcome) = watch.finish();
    (outcome, world.snapshot())
}

fn remember_everything(start: &Snapshot, steps: u64) -> (Option<Outcome>, Snapshot) {
    let (space, rule) = (start.space, &start.rule);
    let mut world = World::new(start.clone(), Options::default()).unwrap();
    let mut seen = HashMap::new();
    let is_closed = space.size().is_some() && space.topology() != Topology::Dead;
    let has_parity = rule.background_flashes() && !is_closed;
    // One step more than the limit shows whether a world that has just died stays dead.
    for step in 0..=steps + 1 {
        let (pattern, now) = (world.visible_pattern(), world.generation().clone());
        let mut anchor = pattern.bounding_box().map(|bounds| bounds.corner).unwrap_or_default();
        anchor.x *= u8::from(space.width().is_none());
        anchor.y *= u8::from(space.height().is_none());
        let turned = rule.lattice() == Lattice::Triangular && anchor.is_odd();
        let key = (pattern.cells(&anchor).unwrap(), turned, has_parity && now.bit(0));
        if let Some((since, then)) = seen.insert(key, (now.clone(), anchor.clone())) {
            let period = u64::try_from(now - &since).unwrap();
            let (dx, dy) = (anchor.x - then.x, anchor.y - then.y);
            let (outcome, end) = match period {
                _ if (&dx, &dy) != (&BigInt::ZERO, &BigInt::ZERO) => {
                    (Outcome::Moving { since, period, dx, dy }, step)
                }
                1 if world.population() == BigUint::ZERO => (Outcome::Extinct { since }, step - 1),
                1 => (Outcome::Still { since }, step),
                _ => (Outcome::Periodic { since, period }, step),
            };
            if end <= steps {
                return (Some(outcome), after(start, end));
            }
        }
        world.step(1).unwrap();
    }
    (None, after(start, steps))
}

pub fn after(start: &Snapshot, steps: u64) -> Snapshot {
    let mut world = World::new(start.clone(), Options::default()).unwrap();
    world.step(steps).unwrap();
    world.snapshot()
}

pub fn glider() -> Pattern {
    Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)])
}

#[test]
fn random_small_worlds_get_the_same_verdict_on_every_engine() {
    let mut random = Random::new(11);
    let mut proved = 0;
    for case in 0..300 {
        let family = random.pick(&[
            Family::BirthSurvival,
            Family::BirthOnZero,
            Family::Triangular,
            Family::Generations,
            Family::History,
            Family::Table,
        ]);
        let rule = if case % 2 == 0 { parse("B3/S23") } else { random.rule(family) };
        let space = random.space(&rule, 1, 9);
        let mut start = random.soup(&rule, space, 4);
        start.generation = random.between(0, 3).into();
        let steps = if space.size().is_some() {
            random.pick(&[0, 1, 5, 13, 50, 200, 700])
        } else {
            random.between(0, 30)
        };
        let mut expected = remember_everything(&start, steps);
        // A world that settles never repeats. The tests of settling hold that verdict to account.
        let found = watch(&start, Options::default(), steps, Budget::UNLIMITED);
        if expected.0.is_none() && matches!(found.0, Some(Outcome::Settled { .. })) {
            expected = found;
        }
        proved += usize::from(expected.0.is_some());
        let reference = (case % 10 == 0).then_some(EngineKind::Reference);
        for engine in fast_engines(&start).into_iter().chain(reference) {
            let budget = random.pick(&[Budget::UNLIMITED, Budget::milliseconds(0)]);
            assert_eq!(
                watch(&start, on(engine), steps, budget),
                expected,
                "{engine}, {steps} steps of {start:?}"
            );
        }
    }
    assert!(proved > 100);
}

#[test]
fn a_long_cycle_is_found_exactly_when_it_closes_within_the_limit() {
    let start = Snapshot { space: "T101,103".parse().unwrap(), ..Snapshot::new(glider()) };
    let period = 4 * 101 * 103;
    for engine in fast_engines(&start) {
        let found = |steps| watch(&start, on(engine), steps, Budget::UNLIMITED).0;
        assert_eq!(found(period - 1), None);
        for steps in [period, 1_000_000] {
            assert_eq!(found(steps), Some(Outcome::Periodic { since: BigUint::ZERO, period }), "{engine}");
        }
    }
}

#[test]
fn a_short_run_of_a_large_world_misses_no_period() {
    for (name, period) in [("pentadecathlon", 15), ("queen-bee-shuttle", 30)] {
        let one = lifelab_core::library::find(name).unwrap().document().snapshot.pattern;
        let one = one.cells(&Default::default()).unwrap();
        let copy = |place: i64| {
            one.iter().map(move |&(x, y, state)| (x + place % 20 * 40, y + place / 20 * 40, state))
        };
        let start = Snapshot::new(Pattern::from_cells((0..400).flat_map(copy)));
        assert!(start.pattern.population() > 4096u32.into());
        let found = |steps| watch(&start, Options::default(), steps, Budget::UNLIMITED).0;
        assert_eq!(found(period - 1), None);
        for steps in [period, period + 1, 100, 700] {
            assert_eq!(
                found(steps),
                Some(Outcome::Periodic { since: BigUint::ZERO, period }),
                "{name} {steps}"
            );
        }
    }
}

#[test]
fn a_late_verdict_is_located_from_checkpoints() {
    // A glider flies into a corner of the grid, and leaves a block there.
    let start = Snapshot { space: "P6001,6001".parse().unwrap(), ..Snapshot::new(glider()) };
    let expected = remember_everything(&start, 20_000);
    assert!(matches!(&expected.0, Some(Outcome::Still { since }) if *since > 11_000u32.into()));
    assert_eq!(watch(&start, Options::default(), 20_000, Budget::milliseconds(1)), expected);
}

#[test]
fn a_steady_population_in_a_steady_box_is_no_repeat() {
    let block = |x: i64, y: i64| [(x, y, 1), (x + 1, y, 1), (x, y + 1, 1), (x + 1, y + 1, 1)];
    let cells = glider()
        .cells(&Default::default())
        .unwrap()
        .into_iter()
        .chain(block(-10, 900))
        .chain(block(900, -10));
    let start = Snapshot { space: Space::PLANE, ..Snapshot::new(Pattern::from_cells(cells)) };
    let outcome = watch(&start, Options::default(), 3000, Budget::UNLIMITED).0;
    assert!(matches!(outcome, Some(Outcome::Settled { .. })));
}
