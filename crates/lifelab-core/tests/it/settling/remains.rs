//! The objects of a world that repeats, and the products of one that grows.

use std::{fs, sync::atomic::AtomicBool};

use lifelab_core::{
    Budget, EngineKind, Options, Pattern, Point, Progress, Snapshot, Space, World,
    analysis::{Identity, Kind, Object, Outcome, Separation, Watch},
    pattern::{Amount, Combine, Fill},
};

use super::{at, counts, named, together};
use crate::{
    identify::identify,
    verdicts::{after, glider, watch},
};

fn ending(start: &Snapshot, options: Options) -> (Outcome, World) {
    let (outcome, end) = watch(start, options, 100_000, Budget::UNLIMITED);
    (outcome.unwrap(), World::new(end, options).unwrap())
}

fn remains(start: &Snapshot) -> Separation {
    let (outcome, world) = ending(start, Options::default());
    outcome.objects_with(&world, &()).unwrap()
}

fn periods(separation: &Separation) -> Vec<(u64, u64)> {
    separation.objects.iter().map(|object| (object.period, object.count)).collect()
}

fn gun_and_eater() -> Pattern {
    named(include_str!("gun-and-far-eater.rle")).pattern
}

fn on(grid: &str, patterns: &[Pattern]) -> Snapshot {
    Snapshot { space: grid.parse().unwrap(), ..together(patterns) }
}

#[test]
fn a_gun_with_its_eater_is_one_object_in_every_phase() {
    let alone = identify(&Snapshot::new(gun_and_eater()), 1000);
    assert_eq!((alone.kind, alone.period), (Kind::Oscillator, Some(30)));
    let code = alone.whole.unwrap().apgcode;
    for space in [Space::PLANE, "T300,300".parse().unwrap(), "P300,300".parse().unwrap()] {
        for phase in (0..30).step_by(7) {
            let start = Snapshot { space, ..together(&[gun_and_eater(), at("block", -20, 0)]) };
            let left = remains(&after(&start, 300 + phase));
            assert_eq!(counts(&left.objects), [(code.as_str(), 1), ("xs4_33", 1)].into(), "{space} {phase}");
            assert_eq!((left.other_cells, left.is_whole), (0, true));
        }
    }
}

#[test]
fn distant_clusters_are_listed_beside_an_oscillator_whose_period_is_too_long_to_search() {
    // A glider bounces between two pentadecathlons. Each 15 cells between them add 120 to the period.
    let mirror = |x, y| at("2bo4bo$2ob4ob2o$2bo4bo!", x, y);
    for (laps, blocks) in [(140, 144), (1300, 1)] {
        let period = 180 + 120 * laps as u64;
        let mut all = vec![
            mirror(-20, -7),
            at("obo$b2o$bo!", 3, 4),
            mirror(20 + 15 * laps, 12 + 15 * laps),
            at("blinker", 300, 0),
        ];
        all.extend((0..blocks).map(|n| at("block", 5 * (n % 12) - 320, 5 * (n / 12))));
        let start = together(&all);
        assert_eq!(after(&start, period).pattern, start.pattern);
        let world = World::new(start, Options::default()).unwrap();
        let left = Outcome::Periodic { since: 0u8.into(), period }.objects_with(&world, &()).unwrap();
        let mut found = periods(&left);
        found.sort_unstable();
        assert_eq!((found, left.is_whole), (vec![(1, blocks as u64), (2, 1), (period, 1)], true));
    }
}

#[test]
fn a_fleet_is_separate_objects_even_with_no_memory_to_list_them() {
    let row = |y| together(&(0..2000).map(|n| glider().translated(10 * n, y)).collect::<Vec<_>>()).pattern;
    for memory in [None, Some(12 << 20)] {
        let options = Options { memory, ..Options::default() };
        let (outcome, world) = ending(&together(&[row(0), row(300)]), options);
        let found = Identity::new(&world, Some(outcome), None);
        assert_eq!(
            (found.kind, found.contents.unwrap().is_skipped),
            (Kind::SeparateObjects, memory.is_some())
        );
    }
}

#[test]
fn the_pieces_of_what_cannot_be_laid_out_on_the_plane_are_no_objects() {
    // The gliders cross a seam before they reach the eater, so each recurs alone, but none lasts.
    let (gun, eater) =
        (named("gosper-glider-gun").pattern, gun_and_eater().cells(&Point::default()).unwrap());
    let stream = Pattern::from_cells(eater.iter().copied().filter(|&(_, y, _)| y < 50));
    assert_eq!(stream.population(), gun.population());
    let eater = Pattern::from_cells(eater.into_iter().filter(|&(_, y, _)| y > 50));
    let start = on(
        "T300,120",
        &[stream.translated(-100, -50), eater.translated(-100 + 150, -50 + 150 - 120), at("tub", -140, 40)],
    );
    let left = remains(&start);
    let listed: Vec<_> =
        counts(&left.objects).into_iter().filter(|(code, _)| !code.contains("p30")).collect();
    assert_eq!(listed, [("xs4_252", 1)]);
    assert!(!left.is_skipped);
}

#[test]
fn what_leans_on_a_dead_edge_is_among_the_other_cells() {
    let inside = remains(&on("P30,30", &[at("pentadecathlon", -5, -1)]));
    assert_eq!((periods(&inside), inside.other_cells), (vec![(15, 1)], 0));
    // Against the edge, this still life would give birth on the plane.
    let leaning = named("2ob2o$o3bo$b3o!").pattern;
    let left = remains(&on("P30,30", &[leaning.translated(0, 12), at("block", -10, 0)]));
    assert_eq!(counts(&left.objects), [("xs4_33", 1)].into());
    assert!(left.other_cells > 0 && !left.is_whole);
}

#[test]
fn a_glider_on_any_closed_grid_is_a_glider() {
    for grid in
        ["T40,40", "T101,103", "T40+7,40", "K40*,40", "K40,40*", "K40*+1,40", "C40,40", "S40", "T0,30"]
    {
        let left = remains(&on(grid, &[glider().translated(9, -3)]));
        assert_eq!((counts(&left.objects), left.other_cells), ([("xq4_153", 1)].into(), 0), "{grid}");
    }
    let left = remains(&on("T40,40", &[glider(), at("blinker", 15, -5), at("block", -20, 0)]));
    assert_eq!(counts(&left.objects), [("xq4_153", 1), ("xp2_7", 1), ("xs4_33", 1)].into());
}

#[test]
fn trails_that_fill_a_grid_hide_no_object() {
    let trail = Pattern::from_cells((0..1600).map(|n| (n % 40 - 20, n / 40 - 20, 2)));
    let mut start = on("T40,40", &[]);
    (start.rule, start.pattern) =
        ("LifeHistory".parse().unwrap(), trail.combined(&at("block", 0, 0), Combine::Or));
    assert_eq!(counts(&remains(&start).objects), [("xs4_33", 1)].into());
}

#[test]
fn the_objects_of_small_grids_account_for_their_cells() {
    let (mut objects, mut others) = (0, 0);
    for (seed, grid) in
        (0..120).zip(["T12,12", "P12,12", "K12*,12", "C12,12", "S12", "T12+3,12"].iter().cycle())
    {
        let space: Space = grid.parse().unwrap();
        let soup = Fill { amount: Amount::Count(50), seed }.pattern(&space.corner(), (12, 12), None).unwrap();
        let (outcome, world) = ending(&Snapshot { space, ..Snapshot::new(soup) }, Options::default());
        let left = outcome.objects_with(&world, &()).unwrap();
        let cells = left.objects.iter().map(|object| object.pattern.population() * object.count);
        // Only the first of each kind keeps its cells, and a beacon has two populations.
        if left
            .objects
            .iter()
            .all(|object| object.count == 1 || object.period == 1 || object.apgcode == "xp2_7")
        {
            assert_eq!(cells.sum::<lifelab_core::BigUint>() + left.other_cells, world.population(), "{seed}");
        }
        objects += left.objects.len();
        others += left.other_cells;
    }
    assert!(objects > 60 && others > 0, "{objects} {others}");
}

#[test]
fn the_work_after_a_run_can_be_stopped() {
    let (go, stop) = (AtomicBool::new(false), AtomicBool::new(true));
    let (outcome, world) = ending(&Snapshot::new(gun_and_eater()), Options::default());
    assert!(outcome.objects_with(&world, &go).is_some_and(|left| left.is_whole));
    assert_eq!(outcome.objects_with(&world, &stop), None);
    assert!(Identity::new_with(&world, Some(outcome), None, &stop).is_err());

    let mut watch = Watch::new(named("gosper-glider-gun"), Options::default(), 2000u32.into()).unwrap();
    while watch.advance(Budget::UNLIMITED).unwrap() == Progress::BudgetSpent {}
    assert!(watch.growth_with(&go).is_some() && watch.growth_with(&stop).is_none());

    let mut watch = Watch::new(named("r-pentomino"), Options::default(), 100_000u32.into()).unwrap();
    assert_eq!(watch.advance_with(Budget::UNLIMITED, &stop), Ok(Progress::BudgetSpent));
}

fn from_golly(path: &str) -> Snapshot {
    named(&fs::read_to_string(format!("/usr/share/golly/Patterns/Life/{path}.rle")).unwrap())
}

#[test]
#[ignore = "needs Golly's patterns"]
fn large_spaceships_are_one_object_within_a_small_cap() {
    for (name, period) in [("Corder-lineship", 96), ("Cordership-boat-burner", 576)] {
        let start = from_golly(&format!("Spaceships/{name}"));
        let (outcome, world) = ending(&start, Options { memory: Some(16 << 20), ..Options::default() });
        let left = outcome.objects_with(&world, &()).unwrap();
        assert_eq!((periods(&left), left.other_cells), (vec![(period, 1)], 0), "{name}");
        let world = World::new(world.snapshot(), Options { memory: Some(4 << 20), ..Options::default() });
        assert!(outcome.objects_with(&world.unwrap(), &()).unwrap().is_skipped, "{name}");
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_rake_of_corderships_leaves_no_blocks() {
    let found = identify(&from_golly("Rakes/c2-Cordership-rake"), 20_000);
    let products = found.growth.unwrap().products;
    assert_eq!(products.iter().map(|ship| (ship.period, ship.dx.abs())).collect::<Vec<_>>(), [(96, 8)]);
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_wick_that_lengthens_is_a_product_though_it_burns() {
    let found = identify(&from_golly("Puffers/pi-fuse-puffer"), 20_000);
    assert_eq!(counts(&found.growth.unwrap().products), [("xs4_33", 0)].into());
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_proof_on_the_off_chance_does_not_end_a_run_for_memory() {
    let capped = Options { memory: Some(16 << 20), ..Options::default() };
    assert_eq!(watch(&from_golly("Rakes/c4-sideways-rake"), capped, 40_000, Budget::UNLIMITED).0, None);
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_cordership_that_passes_a_long_row_of_blocks_has_settled_on_hashlife_too() {
    let fleet = remains(&from_golly("Spaceships/corderships")).objects;
    let ships = fleet.into_iter().filter(|object| object.period == 96);
    let Object { pattern: ship, dx, dy, .. } = ships.min_by_key(|ship| ship.pattern.population()).unwrap();
    let corners =
        (0..4500).map(|block| [150 * dx.signum() + 4 * dx.signum() * block, 4 * dy.signum() * block]);
    let row = corners.flat_map(|[x, y]| [0, 1, 2, 3].map(|cell| (x + cell % 2, y + cell / 2, 1)));
    let start = together(&[ship, Pattern::from_cells(row)]);
    for limit in [30_000, 50_001] {
        let options = Options { engine: Some(EngineKind::HashLife), ..Options::default() };
        let outcome = watch(&start, options, limit, Budget::UNLIMITED).0;
        assert!(matches!(outcome, Some(Outcome::Settled { .. })), "{limit}");
    }
}
