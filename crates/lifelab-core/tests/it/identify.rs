//! Identification, and through it the library's claims.

use lifelab_core::{
    Budget, Options, Progress, Snapshot,
    analysis::{Identity, Kind, Measures, Watch},
    library,
};

use crate::{
    settling::{at, counts, named, together},
    verdicts::after,
};

pub fn identify(start: &Snapshot, steps: u64) -> Identity {
    let mut watch = Watch::new(start.clone(), Options::default(), &start.generation + steps).unwrap();
    while watch.advance(Budget::UNLIMITED).unwrap() == Progress::BudgetSpent {}
    let growth = watch.growth();
    let (world, outcome) = watch.finish();
    Identity::new(&world, outcome, growth)
}

fn measures(name: &str) -> Measures {
    identify(&named(name), 1000).measures.unwrap()
}

#[test]
fn what_recurs_in_the_library_is_what_it_claims_in_every_phase() {
    for entry in library::entries().iter().filter(|entry| entry.period.is_some() && entry.growth.is_none()) {
        let mut codes = Vec::new();
        for phase in 0..entry.period.unwrap().min(5) {
            let start = after(&entry.document().snapshot, phase);
            let found = identify(&start, 1000);
            assert_eq!(
                (found.kind.name(), found.period, found.displacement, found.name(&start)),
                (entry.kind, entry.period, Some(entry.displacement.unwrap_or_default()), Some(entry.name)),
            );
            assert!(found.contents.unwrap().is_whole, "{} in phase {phase}", entry.name);
            codes.push(found.whole.unwrap().apgcode);
        }
        assert!(codes.iter().all(|code| *code == codes[0]), "{codes:?}");
    }
}

#[test]
fn the_library_s_guns_and_puffers_are_what_they_claim() {
    for entry in library::entries().iter().filter(|entry| entry.growth.is_some()) {
        let start = entry.document().snapshot;
        let found = identify(&start, 1 << 16);
        assert_eq!(
            (found.name(&start), found.kind.name(), found.period, found.displacement),
            (Some(entry.name), entry.kind, entry.period, Some(entry.displacement.unwrap_or_default())),
        );
        // The library counts at one phase, and a beacon in the debris has one cell more there than on average.
        let cells = found.growth.as_ref().unwrap().cells.unwrap();
        assert!((cells - entry.growth.unwrap() as f64).abs() <= cells / 500.0, "{}: {cells}", entry.name);
        if entry.kind == "gun" {
            assert_eq!(counts(&found.growth.unwrap().products), [("xq4_153", 0)].into());
        }
    }
    assert_eq!(identify(&named("max"), 4000).kind, Kind::QuadraticGrowth);
}

#[test]
fn the_library_s_methuselahs_last_as_long_as_they_claim() {
    for entry in library::entries().iter().filter(|entry| entry.lifespan.is_some()) {
        let start = entry.document().snapshot;
        let found = identify(&start, 100_000);
        assert_eq!((found.name(&start), found.since), (Some(entry.name), entry.lifespan.map(Into::into)));
    }
}

#[test]
fn a_gun_whose_stream_is_later_disturbed_is_not_called_steady() {
    let found = identify(&together(&[at("gosper-glider-gun", 0, 0), at("pulsar", 310, 296)]), 1500);
    assert_eq!(found.kind, Kind::Unknown);
}

#[test]
fn known_figures_are_met() {
    let figures = |name| {
        let Measures { population, heat, volatility, symmetry, rules } = measures(name);
        format!("{population:?} {heat:.1} {volatility:.2?} {symmetry} {}", rules.unwrap().join(" "))
    };
    assert_eq!(figures("block"), "[4, 4] 0.0 Some(0.00) D8 B/S3 B345678/S012345678");
    assert_eq!(figures("blinker"), "[3, 3] 4.0 Some(0.80) D4+ B3/S2 B345678/S02345678");
    assert_eq!(figures("glider"), "[5, 5] 4.0 None C1 B3/S23 B3678/S0235678");
    assert!(figures("pulsar").starts_with("[48, 72] 42.7 Some(0.73) D8 "));
    assert!(figures("pentadecathlon").starts_with("[12, 40] 22.4 Some(1.00) D4+ "));
    let symmetries = ["boat", "ship", "snake", "eater", "dart"].map(|name| measures(name).symmetry);
    assert_eq!(symmetries, ["D2x", "D4x", "C2", "C1", "D2+"]);
}

#[test]
fn everything_runs_the_same_at_both_ends_of_its_range_of_rules() {
    let mut ranges = 0;
    for entry in library::entries().iter().filter(|entry| entry.period.is_some() && entry.growth.is_none()) {
        let start = entry.document().snapshot;
        for rule in measures(entry.name).rules.into_iter().flatten() {
            let other = Snapshot { rule: rule.parse().unwrap(), ..start.clone() };
            for time in [1, entry.period.unwrap()] {
                assert_eq!(
                    after(&other, time).pattern,
                    after(&start, time).pattern,
                    "{} in {rule}",
                    entry.name
                );
            }
            ranges += 1;
        }
    }
    assert!(ranges > 100);
}

#[test]
fn objects_are_one_if_they_touch_the_same_cells_and_otherwise_several() {
    let blocks = |gap: i64| identify(&together(&[at("block", 0, 0), at("block", 2 + gap, 0)]), 100);
    assert_eq!((blocks(1).kind, blocks(1).whole.unwrap().apgcode.as_str()), (Kind::StillLife, "xs8_rr"));
    assert_eq!(blocks(2).kind, Kind::SeparateObjects);
    assert_eq!(counts(&blocks(1).contents.unwrap().objects), [("xs4_33", 2)].into());
}
