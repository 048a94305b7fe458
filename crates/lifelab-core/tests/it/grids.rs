//! Grids of bytes, by every route through `GridStepper` and on every instruction set, are held to a world.

use lifelab_core::{
    EngineKind, GridError, GridStepper, Isa, Options, Pattern, Point, Rule, Snapshot, Space, Viewport, World,
    space::Topology,
};

use crate::{
    engines::on,
    random_rules::{Family, Random, parse},
};

fn random_states(random: &mut Random, rule: &Rule, cells: usize) -> Vec<u8> {
    let highest = u64::from(rule.states() - 1);
    (0..cells).map(|_| if random.chance(50) { random.between(1, highest) as u8 } else { 0 }).collect()
}

/// Cell by cell in and out, so that it shares no packing with what it judges.
fn in_world(rule: &Rule, space: Space, grid: &[u8], generations: u64, judge: EngineKind) -> Vec<u8> {
    let (width, corner) = (space.width().unwrap() as usize, space.corner());
    let invert = u8::from(rule.is_background_alive(&0u8.into()));
    let cells =
        grid.iter().enumerate().map(|(at, state)| ((at % width) as i64, (at / width) as i64, state ^ invert));
    let pattern = Pattern::from_cells(cells).translated(corner.x.clone(), corner.y.clone());
    let mut world =
        World::new(Snapshot { rule: rule.clone(), space, ..Snapshot::new(pattern) }, on(judge)).unwrap();
    world.step(generations).unwrap();
    world.draw(&Viewport { corner, width, height: grid.len() / width, zoom: 0 })
}

fn assert_agrees(
    random: &mut Random,
    rule: &Rule,
    space: Space,
    grids: usize,
    steps: &[u64],
    judge: EngineKind,
) {
    let cells = space.size().map(|(width, height)| width * height).unwrap() as usize;
    let new = |isa| {
        GridStepper::new(rule.clone(), space, Options { isa: Some(isa), ..Options::default() }).unwrap()
    };
    let mut steppers: Vec<_> = Isa::available().into_iter().map(|isa| (isa, new(isa))).collect();
    for &generations in steps {
        let from = random_states(random, rule, grids * cells);
        let expected: Vec<u8> =
            from.chunks(cells).flat_map(|grid| in_world(rule, space, grid, generations, judge)).collect();
        for (isa, stepper) in &mut steppers {
            let mut to = vec![0xff; from.len()];
            stepper.step(&from, &mut to, &generations.into(), &false.into()).unwrap();
            assert!(to == expected, "{isa}, {grids} grids, {generations} generations of {rule}{space}");
        }
    }
}

#[test]
fn every_family_and_topology_matches_the_reference_with_one_stepper_reused() {
    let mut random = Random::new(91);
    for family in Family::ALL {
        for case in 0..12 {
            let rule = random.rule(family);
            let space = random.space(&rule, 1, if rule.reach().0 > 2 { 8 } else { 20 });
            if space.size().is_some() {
                // The last two are too many to take singly.
                let steps = [1, 3, 0, 2, 1, 30, 31];
                let steps = &steps[..if rule.reach().0 > 2 { 5 } else { 7 }];
                assert_agrees(&mut random, &rule, space, 1 + case % 2, steps, EngineKind::Reference);
            }
        }
    }
}

#[test]
fn single_steps_are_right_where_words_and_strips_end() {
    let mut random = Random::new(92);
    for width in [1, 2, 30, 62, 63, 64, 65, 126, 127, 128, 500, 4100] {
        for height in [1, 2, 5, 16384 / width.max(64) + 1, 32768 / width.max(128) + 8] {
            for topology in [Topology::Torus, Topology::Dead] {
                let rule =
                    parse(random.pick(&["B3/S23", "B36/S125", "B2/S34H", "B2/S13V", "B2-a/S12", "W30"]));
                let space = Space::finite(width, height, topology).unwrap();
                assert_agrees(&mut random, &rule, space, 2, &[1], EngineKind::Dense);
            }
        }
    }
}

#[test]
fn stacks_and_long_jobs_match_a_world() {
    let mut random = Random::new(93);
    for (rule, topology) in
        [("B3/S23", Topology::Torus), ("345/2/4", Topology::CrossSurface), ("B4/S456L", Topology::Dead)]
    {
        let space = Space::finite(7, 5, topology).unwrap();
        assert_agrees(&mut random, &parse(rule), space, 520, &[5], EngineKind::Dense);
    }
    for rule in ["B3/S23", "B03/S23", "B0123478/S34678", "/2/3"] {
        let space = Space::finite(70, 9, Topology::Torus).unwrap();
        let from = random_states(&mut random, &parse(rule), 630);
        let mut stepper = GridStepper::new(parse(rule), space, on(EngineKind::Tiles)).unwrap();
        let mut to = vec![0xff; 630];
        stepper.step(&from, &mut to, &7u8.into(), &false.into()).unwrap();
        assert_eq!(to, in_world(&parse(rule), space, &from, 7, EngineKind::Reference), "{rule}");
    }
}

#[test]
fn a_stray_state_is_located_and_a_stop_is_heeded() {
    let space = Space::finite(70, 3, Topology::Torus).unwrap();
    for isa in Isa::available() {
        let options = Options { isa: Some(isa), ..Options::default() };
        let mut stepper = GridStepper::new(Rule::default(), space, options).unwrap();
        let mut step = |from: &[u8], generations: u8, stop: bool| {
            stepper.step(from, &mut [0; 420], &generations.into(), &stop.into())
        };
        for (index, state) in (0..420).zip([2, 3, 128, 255].into_iter().cycle()) {
            let mut from = [1; 420];
            from[index] = state;
            assert_eq!(
                [1, 2].map(|steps| step(&from, steps, false)),
                [0; 2].map(|_| Err(GridError::State { index }))
            );
        }
        assert_eq!(step(&[0; 420], 2, true), Err(GridError::Stopped));
    }
}

#[test]
fn states_go_to_a_pattern_and_any_window_comes_back() {
    let (mut random, corner) = (Random::new(94), Point::new(-70, 3));
    let states = random_states(&mut random, &parse("/2/200"), 150 * 70);
    let pattern = Pattern::from_states(&corner, 150, &states);
    let cells = (0..).zip(&states).map(|(at, &state)| (at % 150 - 70, at / 150 + 3, state));
    assert_eq!(pattern, Pattern::from_cells(cells));
    let (window, mut copy) = (Point::new(-3, 60), vec![0xff; 100 * 130]);
    pattern.copy_states(&window, 100, &mut copy);
    assert!((0..).zip(copy).all(|(at, state)| state == pattern.state(&window.offset(at % 100, at / 100))));
}
