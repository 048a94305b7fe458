//! HashLife's look at its past, held to what stepping one generation at a time shows.

use lifelab_core::{
    Budget, EngineKind, Options, Pattern, Rule, Snapshot, World,
    analysis::Outcome,
    library,
    run::{Request, Run},
};
use lifelab_engines::Repeat;

fn on(engine: EngineKind, start: &Snapshot) -> World {
    World::new(start.clone(), Options { engine: Some(engine), ..Options::default() }).unwrap()
}

fn shape(world: &World) -> Pattern {
    let corner = world.bounding_box().map(|bounds| bounds.corner).unwrap_or_default();
    world.pattern().translated(-corner.x, -corner.y)
}

/// In the smallest slices, so that every pause is taken.
fn look_back(world: &mut World) -> Repeat {
    std::iter::repeat_with(|| world.look_back(0, &mut Budget::nanoseconds(0)).unwrap())
        .flatten()
        .next()
        .unwrap()
}

#[test]
fn no_repeat_is_overlooked() {
    let mut seed = 7u64;
    let mut draw = |below: u64| {
        seed = seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (seed >> 33) % below
    };
    let (mut exact, mut refuted) = (0, 0);
    for text in [
        "B3/S23",
        "B36/S125",
        "B35/S23/C4",
        "B2/S34H",
        "B4/S456L",
        "B013568/S01",
        "R2,C0,S5-9,B7-8,NM",
        "WireWorld",
        "LifeHistory",
    ] {
        let rule: Rule = text.parse().unwrap();
        for _ in 0..25 {
            let states = u64::from(rule.states()).min(4) - 1;
            let pattern = Pattern::from_cells(Vec::from_iter(
                (0..24).map(|_| (draw(7) as i64, draw(7) as i64, 1 + draw(states) as u8)),
            ));
            let (start, length) =
                (Snapshot { pattern, rule: rule.clone(), ..Snapshot::default() }, 1 + draw(150));
            let (mut judge, mut world) = (on(EngineKind::Tiles, &start), on(EngineKind::HashLife, &start));
            let past = Vec::from_iter((0..length).map(|_| (shape(&judge), judge.step(1).unwrap()).0));
            let age = (1..=length)
                .find(|&age| age % rule.time_period() == 0 && past[(length - age) as usize] == shape(&judge));
            world.step(length).unwrap();
            match (look_back(&mut world), age) {
                (Repeat::Likely(found), Some(age)) if found <= age => exact += usize::from(found == age),
                (Repeat::Never, None) => refuted += 1,
                (Repeat::Likely(_), None) => {}
                (found, _) => panic!("{text} after {length}: {found:?}, but it repeats after {age:?}"),
            }
        }
    }
    assert!(exact > 90 && refuted > 40, "{exact} found and {refuted} refuted");
}

#[test]
fn the_period_of_each_ship_and_oscillator_in_the_library_is_found() {
    for entry in library::entries().iter().filter(|entry| entry.growth.is_none()) {
        let (start, Some(period)) = (entry.document().snapshot, entry.period) else { continue };
        let Ok(mut world) =
            World::new(start, Options { engine: Some(EngineKind::HashLife), ..Options::default() })
        else {
            continue;
        };
        world.step(period + 1000).unwrap();
        assert!(matches!(look_back(&mut world), Repeat::Likely(found) if found <= period), "{}", entry.name);
    }
}

#[test]
fn going_back_restores_the_cells() {
    let start = library::find("acorn").unwrap().document().snapshot;
    let (mut world, mut judge) = (on(EngineKind::HashLife, &start), on(EngineKind::Tiles, &start));
    world.step(3000).unwrap();
    assert!(!world.go_back(3001) && world.go_back(100));
    judge.step(world.generation().try_into().unwrap()).unwrap();
    assert!(*world.generation() <= 2900u32.into() && world.pattern() == judge.pattern());
}

#[test]
fn a_ship_among_many_oscillators_does_not_cost_a_verdict() {
    let cells = |name: &str| {
        library::find(name).unwrap().document().snapshot.pattern.cells(&Default::default()).unwrap()
    };
    let placed = |name: &str, left: i64, top: i64| {
        cells(name).into_iter().map(move |(x, y, state)| (left + x, top + y, state))
    };
    let field = (0..900).flat_map(|index| {
        placed(["pulsar", "pentadecathlon"][index as usize % 2], index % 30 * 30, index / 30 * 30)
    });
    let pattern = Pattern::from_cells(
        field.chain(placed("loafer", 500_000, 3000)).chain(placed("glider", 1_000_000, 100_000)),
    );
    let request = Request { generations: Some(70_001u32.into()), until_settled: true };
    let options = Options { engine: Some(EngineKind::HashLife), ..Options::default() };
    let outcome = Run::new(Snapshot::new(pattern), &request, options).unwrap().finish(&()).outcome;
    assert!(matches!(outcome, Some(Outcome::Settled { .. })), "{outcome:?}");
}
