use lifelab_kernel::Isa;
use lifelab_model::Space;
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use super::*;
use crate::Options;

const GLIDER: &[(i64, i64)] = &[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const SHIP: &[(i64, i64)] = &[(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];

/// Two uneven streams along one of the four axes, this far apart. The second flies back, and starts `lead` further on.
fn streams(random: &mut SplitMix64, axis: u64, length: i64, gap: i64, lead: i64) -> Pattern {
    let (shape, slope) = if axis < 2 { (GLIDER, 1) } else { (SHIP, 0) };
    let mut cells = Vec::new();
    for (sign, lane, start) in [(1, 0, 0), (-1, gap, lead)] {
        let mut along = start;
        while along < start + length {
            let placed = shape.iter().map(|&(x, y)| (along + sign * x, slope * along + lane + sign * y));
            cells.extend(placed.map(|(x, y)| [(x, y, 1), (x, -y, 1), (x, y, 1), (y, x, 1)][axis as usize]));
            along += 20 + (random.next_u64() % 40) as i64;
        }
    }
    Pattern::from_cells(cells)
}

fn engine(rule: &str, pattern: &Pattern, options: Options) -> HashLife {
    let setup = Setup::new(rule.parse().unwrap(), Space::PLANE, options, 1);
    HashLife::new(&setup, pattern, setup.memory).unwrap()
}

/// The budget is small, so that jumps stop and go on.
fn step(engine: &mut HashLife, generations: u64) {
    let mut left = BigUint::from(generations);
    while left != BigUint::ZERO {
        left -= engine.advance(&left, 0, &mut Budget::nanoseconds(200_000)).ok().unwrap();
    }
}

#[test]
fn streams_that_pass_graze_or_crash_give_the_cells_of_plain_hashlife() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for case in 0..200 {
        let (gap, offset) = (case as i64 / 4 - 5, [(); 2].map(|()| random.next_u32() % 999));
        let pattern = streams(random, case % 4, 400, gap, 450).translated(offset[0], offset[1]);
        let mut pick = |choices: usize| random.next_u32() as usize % choices;
        let options = Options {
            threads: Some([1, 1, 3][pick(3)]),
            memory: [Some(400 << 10), None][pick(2)],
            isa: Some(Isa::available()[pick(Isa::available().len())]),
            ..Options::default()
        };
        let rule = ["B3/S23", "B3/S234c", "B36/S23", "B38/S238"][pick(4)];
        let mut engines = [options, Options::default()].map(|options| engine(rule, &pattern, options));
        engines[0].start_streams();
        assert!(engines[0].streams.is_some());
        for generations in [64, 3, 512, 1 + pick(700) as u64] {
            for engine in &mut engines {
                step(engine, generations);
                (0..3).filter(|_| generations == 3).for_each(|x| engine.set(&Point::new(x, 9), 1).unwrap());
            }
            assert!(engines[0].pattern() == engines[1].pattern(), "case {case}, after {generations} more");
        }
    }
}

#[test]
fn streamlife_starts_for_streams_that_pass_and_saves_most_nodes() {
    for axis in 0..4 {
        let pattern = streams(&mut SplitMix64::seed_from_u64(2), axis, 40_000, 150, 0).translated(20, 20);
        let mut engine = engine("B3/S23", &pattern, Options { threads: Some(1), ..Options::default() });
        step(&mut engine, 1 << 17);
        // Plain HashLife makes about 880,000 nodes for the gliders.
        let nodes = engine.store.nodes.len();
        assert!(engine.store.nodes.has_notes() && nodes < 150_000, "{nodes} on axis {axis}");
        assert_eq!(engine.population(), pattern.population());
    }
}

#[test]
fn a_jump_with_streams_goes_on_through_many_collections() {
    let pattern = streams(&mut SplitMix64::seed_from_u64(4), 0, 30_000, 150, 0);
    let options = Options { threads: Some(1), memory: Some(1 << 20), ..Options::default() };
    let mut engines = [options, Options::default()].map(|options| engine("B3/S23", &pattern, options));
    engines[0].start_streams();
    for engine in &mut engines {
        let (mut left, budget) = (BigUint::from(1u32 << 16), &mut Budget::milliseconds(3000));
        while left != BigUint::ZERO {
            left -= engine.advance(&left, 0, budget).ok().unwrap();
            assert!(!budget.is_spent(), "the jump goes round in circles");
        }
    }
    assert!(engines[0].pattern() == engines[1].pattern());
}

#[test]
fn streamlife_does_not_start_for_a_soup_and_stops_if_it_is_started() {
    let random = &mut SplitMix64::seed_from_u64(3);
    let cells = (0..800 * 800).map(|cell| (cell % 800, cell / 800, (random.next_u32() % 2) as u8));
    let mut engine = engine("B3/S23", &Pattern::from_cells(cells), Options::default());
    step(&mut engine, 512);
    assert!(
        !engine.store.nodes.has_notes() && engine.store.nodes.len() > 20_000,
        "{}",
        engine.store.nodes.len()
    );
    engine.start_streams();
    engine.streams.as_mut().unwrap().credit = 1_000_000;
    step(&mut engine, 512);
    assert!(engine.streams.is_none());
}
