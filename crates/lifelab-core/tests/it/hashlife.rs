//! What HashLife and the choice of engine add: long jumps, caps on memory, and stopping halfway.

use lifelab_core::{
    BigInt, BigUint, Budget, EngineKind, Options, Pattern, Point, Progress, Snapshot, Space, World,
    WorldError,
    analysis::{Outcome, Watch},
    library,
};

use crate::{
    engines::{fast_engines, on},
    random_rules::{Family, Random, parse},
};

fn classic(name: &str) -> Snapshot {
    library::find(name).unwrap().document().snapshot
}

fn after(start: &Snapshot, options: Options, generations: &BigUint) -> World {
    let mut world = World::new(start.clone(), options).unwrap();
    world.advance(generations, Budget::UNLIMITED).unwrap();
    world
}

#[test]
fn odd_steps_edits_threads_and_tiny_caps_match_the_tile_engine() {
    let mut random = Random::new(31);
    for case in 0..90 {
        let family = Family::ALL[case / 3 % Family::ALL.len()];
        let rule = if case % 3 == 0 { parse("B3/S23") } else { random.rule(family) };
        let start =
            Snapshot { generation: random.between(0, 1).into(), ..random.soup(&rule, Space::PLANE, 70) };
        if !fast_engines(&start).contains(&EngineKind::HashLife) {
            continue;
        }
        let is_life = case % 3 == 0;
        let memory = is_life.then(|| random.pick(&[300 << 10, 1 << 20, 1 << 30]));
        let options = Options { threads: Some(random.pick(&[1, 2, 4])), memory, ..on(EngineKind::HashLife) };
        let mut worlds = [on(EngineKind::Tiles), options, Options::default()]
            .map(|options| World::new(start.clone(), options).unwrap());
        for _ in 0..4 {
            let steps = random.between(1, if is_life { 1500 } else { 40 });
            let cell = Point::new(random.between(0, 200) as i64 - 70, random.between(0, 200) as i64 - 70);
            let state = random.between(0, u64::from(rule.states()) - 1) as u8;
            for world in &mut worlds {
                world.step(steps).unwrap();
                (0..3).for_each(|dx| world.set_state(&cell.offset(dx, 0), state).unwrap());
            }
            let [expected, found, chosen] =
                worlds.each_ref().map(|world| (world.pattern(), world.population(), world.bounding_box()));
            assert_eq!(found, expected, "{options:?} on {rule}");
            assert_eq!(chosen, expected, "{rule}");
        }
    }
}

#[test]
fn a_gun_is_exact_after_a_googol_generations() {
    let googol = BigUint::from(10u8).pow(100);
    let gun = classic("gosper glider gun");
    // From here on, every 60 generations add two gliders and move the first one 15 cells.
    let early = after(&gun, on(EngineKind::Tiles), &(&googol % 60u8 + 600u32));
    let rounds = (&googol - early.generation()) / 60u8;
    for options in [on(EngineKind::HashLife), Options::default()] {
        let late = after(&gun, options, &googol);
        assert_eq!(late.population(), early.population() + &rounds * 10u8);
        assert_eq!(late.bounding_box().unwrap().width, early.bounding_box().unwrap().width + &rounds * 15u8);
    }
}

#[test]
fn a_run_beyond_the_limit_is_refused_at_once() {
    let mut world = World::new(classic("glider"), Options::default()).unwrap();
    assert_eq!(world.advance(&(BigUint::from(1u8) << 1000), Budget::UNLIMITED), Err(WorldError::TooLong));
    let before = world.pattern();
    world.advance(&(BigUint::from(1u8) << 999), Budget::UNLIMITED).unwrap();
    let distance = BigInt::from(1u8) << 997u32;
    let moved = world.bounding_box().unwrap().corner.x - before.bounding_box().unwrap().corner.x;
    assert_eq!(moved.magnitude(), distance.magnitude());
}

#[test]
fn a_long_jump_can_be_stopped_and_shows_its_progress() {
    let start = Random::new(32).soup(&parse("B3/S23"), Space::PLANE, 300);
    let target = BigUint::from(512u32);
    let mut world =
        World::new(start.clone(), Options { threads: Some(1), ..on(EngineKind::HashLife) }).unwrap();
    let mut under_way = Vec::new();
    while world.advance(&target, Budget::milliseconds(0)).unwrap() == Progress::BudgetSpent {
        if *world.generation() == BigUint::ZERO {
            under_way.push(world.generations_under_way());
            assert_eq!(world.population(), start.pattern.population());
        }
    }
    assert!(
        under_way.len() > 5 && under_way.is_sorted() && under_way[under_way.len() - 1] > 256u32.into(),
        "{under_way:?}"
    );
    assert_eq!(world.pattern(), after(&start, on(EngineKind::Tiles), &target).pattern());
}

#[test]
fn a_pattern_that_cannot_fit_ends_in_its_last_good_state() {
    let start = Random::new(33).soup(&parse("B2/S"), Space::PLANE, 30);
    for engine in [Some(EngineKind::HashLife), None] {
        let mut world =
            World::new(start.clone(), Options { engine, memory: Some(1 << 19), ..Options::default() })
                .unwrap();
        assert!(matches!(world.step(100_000), Err(WorldError::Memory { .. })));
        assert!(*world.generation() > 100u8.into());
        assert_eq!(world.pattern(), after(&start, on(EngineKind::Tiles), world.generation()).pattern());
    }
}

#[test]
fn a_finite_grid_jumps_round_its_cycle() {
    let far = BigUint::from(10u8).pow(18) + 7u8;
    let mut random = Random::new(34);
    for (rule, suffix) in
        [("B3/S23", "T100,100"), ("B3/S23", "K41*,37"), ("B026/S1", "T7,5"), ("B3/S23", "P300,300")]
    {
        let start = random.soup(&parse(rule), suffix.parse().unwrap(), 0);
        let mut watch = Watch::new(start.clone(), on(EngineKind::Dense), 1_000_000u32.into()).unwrap();
        while watch.advance(Budget::UNLIMITED).unwrap() == Progress::BudgetSpent {}
        let (since, period) = match watch.finish().1.unwrap() {
            Outcome::Periodic { since, period } => (since, 2 * period),
            Outcome::Still { since } | Outcome::Extinct { since } => (since, 2),
            other => panic!("{other:?}"),
        };
        let near = &since + (&far - &since) % period;
        let world = after(&start, Options::default(), &far);
        assert_eq!(*world.generation(), far);
        assert_eq!(world.pattern(), after(&start, on(EngineKind::Dense), &near).pattern(), "{suffix}");
    }
}

#[test]
fn the_engine_follows_the_job() {
    let engine_after =
        |start: &Snapshot, generations: u32| after(start, Options::default(), &generations.into()).engine();
    let mut random = Random::new(35);
    assert_eq!(engine_after(&random.soup(&parse("B2/S"), Space::PLANE, 30), 1000), EngineKind::Tiles);
    assert_eq!(engine_after(&classic("gosper glider gun"), 1_000_000), EngineKind::HashLife);

    let space: Space = "T1500,1500".parse().unwrap();
    let spreading = Snapshot { space, ..random.soup(&parse("B2/S"), Space::PLANE, 30) };
    assert_eq!(
        [0, 2000].map(|generations| engine_after(&spreading, generations)),
        [EngineKind::Tiles, EngineKind::Dense]
    );
    let freezing = random.soup(&parse("B5678/S45678"), space, 0);
    assert_eq!(
        [0, 5000].map(|generations| engine_after(&freezing, generations)),
        [EngineKind::Dense, EngineKind::Tiles]
    );
}

#[test]
fn cells_too_far_apart_for_machine_words_still_run() {
    let far = Point::new(BigInt::from(10u8).pow(40), -5);
    let mut world = World::new(classic("block"), Options::default()).unwrap();
    (-1..=1).for_each(|dx| world.set_state(&far.offset(dx, 0), 1).unwrap());
    let mut world = World::new(world.snapshot(), Options::default()).unwrap();
    world.step(101).unwrap();
    assert_eq!(world.population(), 7u8.into());
    assert_eq!([(0, -1), (1, 0)].map(|(dx, dy)| world.state(&far.offset(dx, dy))), [1, 0]);
}

#[test]
fn a_watch_goes_on_to_any_limit() {
    let limit = BigUint::from(10u8).pow(20);
    let gliders = Pattern::from_cells(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (-8, 0), (-9, 1), (-7, 2), (-8, 2), (-9, 2)]
            .map(|(x, y)| (x, y, 1)),
    );
    let watched = |start: Snapshot| {
        let mut watch = Watch::new(start, Options::default(), limit.clone()).unwrap();
        while watch.advance(Budget::milliseconds(50)).unwrap() == Progress::BudgetSpent {}
        watch.finish()
    };
    let (world, outcome) = watched(Snapshot::new(gliders));
    let Some(Outcome::Settled { since, objects, .. }) = outcome else { panic!("{outcome:?}") };
    let objects: Vec<_> = objects.iter().map(|object| (object.apgcode.as_str(), object.count)).collect();
    assert_eq!((since, objects, world.population()), (BigUint::ZERO, vec![("xq4_153", 2)], 10u8.into()));

    // A gun never settles, so only the limit ends its watch.
    let gun = classic("gosper glider gun");
    let (world, outcome) = watched(gun.clone());
    assert_eq!((outcome, world.generation()), (None, &limit));
    assert_eq!(world.population(), after(&gun, on(EngineKind::HashLife), &limit).population());
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_regular_pattern_stays_on_hashlife_through_a_first_jump_that_shows_no_progress() {
    let start = crate::growth::of_golly("Signal-Circuitry/chase-the-glider.rle").document.snapshot;
    let world = after(&start, Options { threads: Some(1), ..Options::default() }, &20_000u32.into());
    assert_eq!(world.engine(), EngineKind::HashLife);
}
