//! Every engine, on every instruction set and on one thread and several, is held to the reference.

use lifelab_core::{
    BigUint, Budget, EngineKind, Isa, Options, Pattern, Point, Progress, Rect, Snapshot, Space, World,
    WorldError, pattern::Combine, space::Topology,
};

use crate::random_rules::{Family, Random, parse};

/// The teaching engines, which run only the rules that count neighbours.
pub const METHODS: [EngineKind; 4] =
    [EngineKind::Loop, EngineKind::Shifted, EngineKind::Matrix, EngineKind::Sparse];

pub fn on(engine: EngineKind) -> Options {
    Options { engine: Some(engine), ..Options::default() }
}

/// The fast engines that can run `start`.
pub fn fast_engines(start: &Snapshot) -> Vec<EngineKind> {
    let empty = Snapshot { pattern: Pattern::default(), ..start.clone() };
    let suits = |&engine: &EngineKind| {
        !matches!(World::new(empty.clone(), on(engine)), Err(WorldError::UnsuitableEngine { .. }))
    };
    let is_fast = |engine: &EngineKind| *engine != EngineKind::Reference && !METHODS.contains(engine);
    EngineKind::ALL.into_iter().filter(is_fast).filter(suits).collect()
}

/// The cells after each of `steps`, taken one after another.
pub fn history(start: &Snapshot, options: Options, steps: &[u64]) -> Vec<(Pattern, BigUint)> {
    let mut world = World::new(start.clone(), options).unwrap();
    let step = |&generations: &u64| {
        world.step(generations).unwrap();
        assert_eq!(world.bounding_box().is_some(), world.population() > BigUint::ZERO);
        (world.pattern(), world.population())
    };
    steps.iter().map(step).collect()
}

pub fn assert_all_agree(start: &Snapshot, judge: EngineKind, steps: &[u64], threads: &[usize]) {
    let expected = history(start, Options { threads: Some(1), ..on(judge) }, steps);
    for engine in fast_engines(start) {
        for isa in Isa::available() {
            for &threads in threads {
                let options = Options { isa: Some(isa), threads: Some(threads), ..on(engine) };
                let found = history(start, options, steps);
                assert_eq!(
                    found,
                    expected,
                    "{engine}, {isa}, {threads} threads, {steps:?} of {}",
                    start.rule_string()
                );
            }
        }
    }
}

#[test]
fn a_live_background_is_counted_whichever_edge_is_dead() {
    let (rule, space) = (parse("AntiLife"), "P150,70".parse::<Space>().unwrap());
    let (grid, soup) = (space.area().unwrap(), Random::new(1).soup(&rule, space, 0));
    for (x, y, width, height) in
        [(9, 9, 1, 1), (0, 0, 150, 2), (0, 69, 150, 1), (0, 0, 1, 70), (149, 0, 1, 70), (0, 0, 150, 70)]
    {
        let dead =
            Pattern::default().inverted(&Rect::new(grid.corner.offset(x, y), width as u8, height as u8));
        let start = Snapshot { pattern: soup.pattern.combined(&dead, Combine::Or), ..soup.clone() };
        for engine in [EngineKind::Dense, EngineKind::Tiles, EngineKind::Reference] {
            let world = World::new(start.clone(), on(engine)).unwrap();
            let cells = world.visible_pattern();
            assert_eq!(
                (world.population(), world.bounding_box()),
                (cells.population(), cells.bounding_box())
            );
            assert_eq!(world.bounding_box() == Some(grid.clone()), x == 9);
        }
    }
}

#[test]
fn history_in_a_live_background_has_the_live_cells_of_the_plain_rule() {
    let plain = Random::new(1).soup(&parse("AntiLife"), "T20,20".parse().unwrap(), 0);
    let history = Snapshot { rule: parse("AntiLifeHistory"), ..plain.clone() };
    let [plain, history] = [plain, history].map(|start| {
        let mut world = World::new(start, Options::default()).unwrap();
        world.step(5).unwrap();
        let before = world.pattern();
        world.edit(Pattern::clone).unwrap();
        assert_eq!(world.pattern(), before);
        (world.population(), world.visible_pattern().odd_states())
    });
    assert_eq!(history, plain);
}

#[test]
fn a_wall_in_a_live_background_is_refused_by_every_engine_and_in_an_array() {
    let rule = parse("AntiLifeHistory");
    let (pattern, space) = (Pattern::from_cells([(0, 0, 6), (2, 0, 1)]), "T8,8".parse().unwrap());
    for engine in EngineKind::ALL.map(Some).into_iter().chain([None]) {
        let start = Snapshot { rule: rule.clone(), space, ..Snapshot::new(pattern.clone()) };
        let error = World::new(start, Options { engine, ..Options::default() }).err().unwrap();
        assert!(error.to_string().contains("wall"), "{error}");
    }
    for space in [space, Space::PLANE] {
        let start = Snapshot { rule: rule.clone(), space, ..Snapshot::default() };
        let mut world = World::new(start, Options::default()).unwrap();
        for error in [
            world.set_state(&Default::default(), 6),
            world.edit(|cells| cells.combined(&pattern, Combine::Or)),
        ] {
            assert!(error.unwrap_err().to_string().contains("wall"));
        }
    }
    let mut stepper = lifelab_core::GridStepper::new(rule, space, Options::default()).unwrap();
    let error = stepper.step(&[6; 64], &mut [0; 64], &1u8.into(), &false.into()).unwrap_err();
    assert!(error.to_string().contains("wall"), "{error}");
}

#[test]
fn random_rules_of_every_family_match_the_reference_on_every_topology() {
    let mut random = Random::new(1);
    for family in Family::ALL {
        for case in 0..24 {
            let rule = random.rule(family);
            let longest = if rule.reach().0 > 2 { 20 } else { [4, 20, 70][case % 3] };
            let space = random.space(&rule, 1, longest);
            let mut start = random.soup(&rule, space, 12);
            start.generation = random.between(0, 1).into();
            let steps = if rule.reach().0 > 2 { vec![1, 2] } else { vec![0, 1, random.between(1, 9), 4] };
            assert_all_agree(&start, EngineKind::Reference, &steps, &[1]);
        }
    }
}

/// Sides at which a vector, a pair of columns or a tile is exactly full, and those next to them.
#[test]
fn awkward_sizes_match_the_reference() {
    let mut random = Random::new(2);
    for width in [1, 2, 23, 24, 25, 47, 48, 49, 63, 64, 65, 96, 126, 127, 128, 129, 130, 256, 384] {
        for height in [1, 2, 8, 15, 16, 17, 32, 119, 120, 123] {
            let rule = parse(random.pick(&["B3/S23", "B3/S23", "B2/S34H", "B4/S345L", "345/2/4", "W30"]));
            let (short, long) =
                if random.chance(25) && width < 100 { (height, width) } else { (width, height) };
            let space = loop {
                let topology = random.space(&rule, 3, 9).topology();
                match Space::finite(short, long, topology) {
                    Ok(space) if rule.check_space(&space).is_ok() => break space,
                    _ => {}
                }
            };
            assert_all_agree(&random.soup(&rule, space, 0), EngineKind::Reference, &[1, 4], &[1]);
        }
    }
}

#[test]
fn every_topology_matches_the_reference_where_the_vectors_fit_exactly() {
    let mut random = Random::new(3);
    for suffix in [
        "P128,48",
        "T128,48",
        "T128+7,48",
        "T128,48-9",
        "K128*,48",
        "K128*+1,48",
        "K128,48*",
        "K128,48*+1",
        "C128,48",
        "S128",
    ] {
        for rule in [parse("B3/S23"), random.rule(Family::Map)] {
            assert_all_agree(
                &random.soup(&rule, suffix.parse().unwrap(), 0),
                EngineKind::Reference,
                &[3],
                &[1],
            );
        }
    }
}

/// A grid that is cut into bands and shared between threads. It is mostly empty, so that the reference can
/// afford it, with patches of soup along all of its height and across its edges.
#[test]
fn bands_and_threads_match_the_reference() {
    let mut random = Random::new(4);
    for (rule, topology, (width, height), steps) in [
        ("B3/S23", Topology::Torus, (4096, 2100), [1, 70]),
        ("B36/S23", Topology::Dead, (9001, 1203), [35, 2]),
        ("B4/S45L", Topology::Torus, (3000, 1302), [33, 1]),
        ("LifeHistory", Topology::Torus, (2500, 1001), [1, 34]),
        ("R2,C0,S6-9,B7-8", Topology::Torus, (2000, 1500), [1, 5]),
        ("345/2/4", Topology::Torus, (16, 40_000), [1, 33]),
    ] {
        let (rule, space) = (parse(rule), Space::finite(width, height, topology).unwrap());
        let mut cells = std::collections::HashMap::new();
        for y in 0..height {
            for x in (0..6).filter(|_| random.chance(40)).collect::<Vec<_>>() {
                let state = if random.chance(90) { 1 } else { rule.states() as u8 - 1 };
                cells.insert((((width - 3 + x + y / 40 * 2) % width) as i64, y as i64), state);
            }
        }
        let corner = space.corner();
        let pattern = Pattern::from_cells(cells.into_iter().map(|((x, y), state)| (x, y, state)))
            .translated(corner.x, corner.y);
        let start = Snapshot { pattern, rule, space, ..Snapshot::default() };
        assert_all_agree(&start, EngineKind::Reference, &steps, &[1, 3]);
    }
}

#[test]
fn narrow_grids_match_the_reference_under_every_family() {
    let mut random = Random::new(8);
    for (family, width) in
        Family::ALL.into_iter().flat_map(|family| [2, 16, 34, 64].map(|width| (family, width)))
    {
        let rule = random.rule(family);
        let mut spaces = (0..100).filter_map(|_| {
            Space::finite(width, random.pick(&[128, 130, 256]), random.space(&rule, 3, 9).topology()).ok()
        });
        let space = spaces.find(|space| rule.check_space(space).is_ok()).expect("some edges suit the rule");
        assert_all_agree(&random.soup(&rule, space, 0), EngineKind::Reference, &[1, 4], &[1]);
    }
}

/// Ships leave the tiles as formulas. Here they are chased, cross each other's paths, and have cells set in their way.
#[test]
fn ships_that_escape_the_tiles_give_the_same_cells_as_hashlife() {
    let mut random = Random::new(9);
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let ship = [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];
    let other_rules = ["B36/S23", "B3/S2-i34q", "B38/S238"].into_iter().cycle();
    for (rule, round) in std::iter::repeat("B3/S23").zip(0..60).chain(other_rules.zip(0..60)) {
        let mut cells = std::collections::BTreeSet::new();
        for _ in 0..2 + round % 7 {
            let shape: &[(i64, i64)] = if random.chance(60) { &glider } else { &ship };
            let places = Vec::from_iter(-90..90);
            let (left, top, sign) = (random.pick(&places), random.pick(&places), random.pick(&[1, 1, 1, -1]));
            cells.extend(shape.iter().map(|&(x, y)| (left + x, top + sign * y, 1)));
        }
        // The glider leaves, and then the faster ship catches it.
        if round < 20 {
            cells = glider
                .iter()
                .map(|&(x, y)| (x, y, 1))
                .chain(ship.map(|(x, y)| (x - 200, y + 190 + round, 1)))
                .collect();
        }
        let soup = random.soup(&parse("B3/S23"), Space::PLANE, 16).pattern;
        let pattern = if round % 3 == 2 && round >= 20 { soup } else { Pattern::from_cells(cells) };
        let start = Snapshot { rule: parse(rule), ..Snapshot::new(pattern) };
        let mut worlds = [EngineKind::Tiles, EngineKind::HashLife]
            .map(|engine| World::new(start.clone(), on(engine)).unwrap());
        for generations in [300, 1, 7, 500, 3, 2000, 5000u64] {
            worlds.iter_mut().for_each(|world| world.step(generations).unwrap());
            assert_eq!(worlds[0].pattern(), worlds[1].pattern(), "{rule}, round {round}");
            assert_eq!(worlds[0].population(), worlds[1].population());
            if let Some(bounds) = worlds[0].bounding_box().filter(|_| generations == 3) {
                for (x, y) in [(6, 6), (6, 7), (7, 6), (7, 7)] {
                    worlds
                        .iter_mut()
                        .for_each(|world| world.set_state(&bounds.end().offset(x, y), 1).unwrap());
                }
            }
        }
    }
}

/// A gun's gliders leave the tiles while those behind them stay, and a faster ship then flies into the stream.
#[test]
fn a_stream_that_has_left_the_tiles_can_be_hit() {
    let gun = lifelab_core::library::find("gosper-glider-gun").unwrap().document().snapshot.pattern;
    let ship = [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];
    let mut universe = lifelab_engines::Universe::plane(&parse("B3/S23"), Isa::best()).unwrap();
    gun.cells(&Point::default()).unwrap().into_iter().for_each(|(x, y, _)| universe.add_rows(x, y, &[1]));
    universe.advance_to(6000);
    assert!(universe.flights().len() > 150, "{} of 200 gliders have left", universe.flights().len());
    for delay in 0..20 {
        let mut worlds = [EngineKind::Tiles, EngineKind::HashLife]
            .map(|engine| World::new(Snapshot::new(gun.clone()), on(engine)).unwrap());
        for world in &mut worlds {
            world.step(3000 + delay).unwrap();
            ship.iter().for_each(|&(x, y)| world.set_state(&Point::new(x - 900, y + 400), 1).unwrap());
            world.step(6000u64).unwrap();
        }
        assert_eq!(worlds[0].pattern(), worlds[1].pattern(), "delay {delay}");
        let mut alone = World::new(Snapshot::new(gun.clone()), on(EngineKind::HashLife)).unwrap();
        alone.step(9000 + delay).unwrap();
        assert_ne!(worlds[0].population(), alone.population() + 9u8, "the ship missed at delay {delay}");
    }
}

#[test]
fn a_cell_can_be_set_when_every_ship_has_left_the_tiles() {
    let glider = Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)]);
    let mut world = World::new(Snapshot::new(glider.clone()), on(EngineKind::Tiles)).unwrap();
    world.step(400u64).unwrap();
    world.set_state(&Default::default(), 1).unwrap();
    world.step(400u64).unwrap();
    assert_eq!(world.pattern(), glider.translated(200, 200));
}

/// Only the segments of a tile that are near an edge look across it.
#[test]
fn gliders_meet_wrapped_dead_and_twisted_edges_on_the_tiles() {
    let mut random = Random::new(10);
    for grid in ["T", "P", "K"].repeat(4) {
        let (width, height) = (random.between(90, 200), random.between(115, 260));
        let space = format!("{grid}{width}{},{height}", if grid == "K" { "*" } else { "" }).parse().unwrap();
        let cells = [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().flat_map(|[across, down]| {
            let [left, top] = [(); 2].map(|()| random.between(3, 40) as i64);
            [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (across * (left + x), down * (top + y), 1))
        });
        let start = Snapshot { space, ..Snapshot::new(Pattern::from_cells(cells)) };
        let [tiles, dense] = [EngineKind::Tiles, EngineKind::Dense]
            .map(|engine| history(&start, on(engine), &[401, 800, 1203]));
        assert!(tiles == dense, "{}", start.rule_string());
    }
}

#[test]
fn a_lone_glider_on_the_tiles_is_a_formula() {
    let glider = Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)]);
    let mut world = World::new(Snapshot::new(glider.clone()), on(EngineKind::Tiles)).unwrap();
    world.step(1u64 << 42).unwrap();
    assert_eq!(world.pattern(), glider.translated(1i64 << 40, 1i64 << 40));
}

/// Long enough for tiles to sleep, wake and be dropped, and large enough for them to be shared out.
#[test]
fn long_runs_agree_between_engines_whatever_the_steps() {
    let mut random = Random::new(5);
    for (rule, suffix) in [
        ("B3/S23", "T333,290"),
        ("B3/S23", "P300,171"),
        ("B3/S23", "K200*,170"),
        ("B3/S23", "S190"),
        ("B026/S1", "T170,140"),
        ("/2/3", "T200+3,170"),
    ] {
        let (rule, space): (_, Space) = (parse(rule), suffix.parse().unwrap());
        let start = Snapshot { space, ..random.soup(&rule, Space::PLANE, 60) };
        let steps: Vec<u64> = (0..12).map(|_| random.pick(&[1, 2, 3, 7, 64, 301, 400])).collect();
        assert_all_agree(&start, EngineKind::Dense, &steps, &[1]);
    }
    let start = random.soup(&parse("B3/S23"), "T2800,2700".parse().unwrap(), 0);
    assert_all_agree(&start, EngineKind::Dense, &[65], &[3]);
}

#[test]
fn a_pattern_runs_however_far_from_zero_it_lies() {
    let far = lifelab_core::BigInt::from(10).pow(30);
    for rule in ["B3/S23", "B4/S345L"] {
        let near = Random::new(6).soup(&parse(rule), Space::PLANE, 20);
        let near = Snapshot { pattern: near.pattern.translated(1, 0), ..near };
        let start = Snapshot { pattern: near.pattern.translated(far.clone(), -&far), ..near.clone() };
        let expected =
            history(&near, on(EngineKind::Reference), &[9]).remove(0).0.translated(far.clone(), -&far);
        for engine in fast_engines(&start) {
            assert_eq!(history(&start, on(engine), &[9])[0].0, expected, "{engine}");
        }
    }
}

#[test]
fn a_spent_budget_leaves_a_valid_state_from_which_to_go_on() {
    let start = Random::new(7).soup(&parse("B3/S23"), "T100,90".parse().unwrap(), 0);
    let target = BigUint::from(50u8);
    for engine in fast_engines(&start) {
        let mut world = World::new(start.clone(), on(engine)).unwrap();
        let mut calls = 0;
        while world.advance(&target, Budget::milliseconds(0)).unwrap() == Progress::BudgetSpent {
            calls += 1;
            let steps = u64::try_from(world.generation()).unwrap();
            assert_eq!(world.pattern(), history(&start, on(EngineKind::Dense), &[steps])[0].0, "{engine}");
        }
        assert!(calls > 1, "{engine}");
        assert_eq!(*world.generation(), target);
    }
}

#[test]
fn a_world_that_outgrows_its_memory_stops_in_a_valid_state() {
    let start = Random::new(8).soup(&parse("B2/S"), Space::PLANE, 30);
    let mut world =
        World::new(start.clone(), Options { memory: Some(1 << 20), ..on(EngineKind::Tiles) }).unwrap();
    assert!(matches!(world.step(100_000), Err(WorldError::Memory { .. })));
    let steps = u64::try_from(world.generation()).unwrap();
    assert!(steps > 100);
    assert_eq!(world.pattern(), history(&start, on(EngineKind::Tiles), &[steps])[0].0);
}

#[test]
fn one_glider_on_a_vast_torus_crosses_the_corner() {
    let side = 1_000_000_000_001u64;
    let space = Space::finite(side, side, Topology::Torus).unwrap();
    let glider = Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)]);
    let near_end = (side / 2 - 10) as i64;
    let start = Snapshot { space, ..Snapshot::new(glider.translated(near_end, near_end)) };
    let landed = near_end + 100 - side as i64;
    assert_eq!(history(&start, Options::default(), &[400])[0].0, glider.translated(landed, landed));
}

/// The tile engine keeps lone cells apart until its first step, wherever they are sure to die.
#[test]
fn thinly_scattered_cells_match_the_reference() {
    let mut random = Random::new(9);
    let rules =
        ["B3/S23", "B2/S", "B3/S0", "B1/S", "B2-a/S12", "B1c/S", "B2/S3L", "B0123478/S01234678", "/2/3"];
    for rule in rules.map(parse) {
        let spaces = ["", "T714,650", "P714,650", "K714*,650"].map(|suffix| suffix.parse::<Space>().unwrap());
        for space in spaces.into_iter().filter(|space| rule.check_space(space).is_ok()) {
            let mut cells = std::collections::BTreeSet::new();
            for _ in 0..120 {
                let (x, y) = (random.between(0, 713), random.between(0, 649));
                let partner = ((x + random.between(0, 5)) % 714, (y + random.between(0, 3)) % 650);
                cells.extend([(x, y)].into_iter().chain(random.chance(50).then_some(partner)));
            }
            cells.extend([(712, 300), (0, 300), (300, 649), (300, 1)]);
            let pattern =
                Pattern::from_cells(cells.into_iter().map(|(x, y)| (x as i64 - 357, y as i64 - 325, 1)));
            let start = Snapshot { pattern, rule: rule.clone(), space, ..Snapshot::default() };
            let [tiles, reference] = [EngineKind::Tiles, EngineKind::Reference].map(|engine| {
                let mut edited = World::new(start.clone(), on(engine)).unwrap();
                edited.set_state(&Default::default(), 1).unwrap();
                (history(&start, on(engine), &[0, 1, 2]), edited.pattern())
            });
            assert!(tiles == reference, "{}", start.rule_string());
        }
    }
}
