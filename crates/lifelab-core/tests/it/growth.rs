//! The verdict `growing`, and what is reported of growth that is not proved.

use lifelab_core::{
    EngineKind, Options, Pattern, Snapshot, World,
    analysis::{Kind, Outcome},
    identify, library,
    open::{self, Start},
    pattern::Combine,
    run::{Ending, Request, Run},
};

fn named(name: &str) -> Snapshot {
    library::find(name).unwrap().document().snapshot
}

pub fn of_golly(path: &str) -> Start {
    let source = open::Source::Path(format!("/usr/share/golly/Patterns/Life/{path}").into());
    open::open(&open::Request { source, ..Default::default() }, Options::default()).unwrap()
}

fn ending(start: &Snapshot, limit: u64, engine: Option<EngineKind>) -> Ending {
    let request = Request { generations: Some(limit.into()), until_settled: true };
    Run::new(start.clone(), &request, Options { engine, ..Options::default() }).unwrap().finish(&())
}

fn with(start: &Snapshot, more: &Pattern) -> Snapshot {
    Snapshot { pattern: start.pattern.combined(more, Combine::Or), ..start.clone() }
}

fn population_at(start: &Snapshot, generation: u64) -> u64 {
    let mut world = World::new(start.clone(), Options::default()).unwrap();
    world.step(generation).unwrap();
    world.population().try_into().unwrap()
}

#[test]
fn a_gun_is_proved_to_grow_on_every_engine() {
    for engine in [None, Some(EngineKind::Tiles), Some(EngineKind::HashLife)] {
        let end = ending(&named("gosper-glider-gun"), 100_000, engine);
        let report = end.report(None, &());
        assert_eq!(
            report.text,
            "Grows for ever, as proved from generation 0. It is a gun of period 30 that gains 5 cells a period and emits gliders."
        );
        assert_eq!(
            (report.outcome.kind, report.outcome.period, end.steps()),
            ("growing", Some(30), 30u8.into())
        );
    }
}

#[test]
fn nothing_is_proved_of_a_gun_whose_gliders_will_hit_something() {
    let (gun, block) = (named("gosper-glider-gun"), named("block").pattern);
    let mut later = World::new(gun.clone(), Options::default()).unwrap();
    later.step(4000).unwrap();
    let head = later.bounding_box().unwrap().end();
    let kinds = (-16..16).map(|lane| {
        let start = with(&gun, &block.translated(head.x.clone() + lane, head.y.clone()));
        let is_proved = matches!(ending(&start, 3000, None).outcome, Some(Outcome::Growing { .. }));
        let is_untouched = population_at(&start, 6000) == population_at(&gun, 6000) + 4;
        assert!(is_untouched || !is_proved, "lane {lane}");
        is_proved
    });
    assert!((18..26).contains(&kinds.filter(|&is_proved| is_proved).count()));
}

#[test]
fn streams_that_will_cross_are_not_proved_and_streams_that_part_are() {
    let gun = named("gosper-glider-gun");
    let cells = gun.pattern.cells(&Default::default()).unwrap();
    let mirrored = Pattern::from_cells(cells.into_iter().map(|(x, y, state)| (-x, y, state)));
    let is_proved =
        |dx: i64, dy: i64| ending(&with(&gun, &mirrored.translated(dx, dy)), 3000, None).outcome.is_some();
    // Gliders that are 30 generations apart leave no gap to cross in.
    assert!((0..30).all(|lower| !is_proved(2000, lower) && is_proved(-100, lower)));
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_field_of_blocks_far_from_a_rake_does_not_multiply_its_period() {
    let places = (0..70 * 70).map(|index| (-3000 - index % 70 * 8, 20_000 + index / 70 * 8));
    let field = Pattern::from_cells(
        places.flat_map(|(x, y)| [(x, y, 1), (x + 1, y, 1), (x, y + 1, 1), (x + 1, y + 1, 1)]),
    );
    let end = ending(&with(&of_golly("Rakes/spider-rake.rle").document.snapshot, &field), 100_000, None);
    assert_eq!((end.outcome.is_some(), end.growth.unwrap().period), (true, 360));
}

#[test]
fn a_wall_on_a_guns_lane_ends_its_growth() {
    let gun = Snapshot { rule: "LifeHistory".parse().unwrap(), ..named("gosper-glider-gun") };
    let corner = gun.pattern.bounding_box().unwrap().corner;
    let wall = Pattern::from_cells((508..520).map(|x| (x, 500, 6))).translated(corner.x, corner.y);
    let outcome = ending(&with(&gun, &wall), 100_000, None).outcome;
    assert_eq!(outcome, Some(Outcome::Periodic { since: 1985u32.into(), period: 30 }));
}

#[test]
fn a_gap_in_a_guns_stream_does_not_multiply_its_period() {
    let gun = named("gosper-glider-gun");
    let corner = gun.pattern.bounding_box().unwrap().corner;
    for (x, y) in [(118, 100), (314, 300), (514, 500)] {
        let block = Pattern::from_cells([(0, 0, 1), (1, 0, 1), (0, 1, 1), (1, 1, 1)])
            .translated(&corner.x + x, &corner.y + y);
        assert_eq!(ending(&with(&gun, &block), 100_000, None).growth.unwrap().period, 30, "{x}, {y}");
    }
}

/// Every proof is checked against the population far beyond what it has seen.
#[test]
fn proofs_of_the_growing_patterns_in_the_library_hold() {
    let mut kinds = Vec::new();
    for entry in library::entries().iter().filter(|entry| entry.growth.is_some()) {
        let start = entry.document().snapshot;
        if let Some(Outcome::Growing { since, growth }) = ending(&start, 100_000, None).outcome {
            let (first, laps) = (u64::try_from(since).unwrap() + 480 * growth.period, 480 * 100);
            let gain = population_at(&start, first + laps * growth.period) - population_at(&start, first);
            assert_eq!(gain as f64, (laps as f64 * growth.cells.unwrap()).round(), "{}", entry.name);
            kinds.push(growth.kind());
        }
    }
    assert!([Kind::Gun, Kind::Puffer].iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
}

fn identified(snapshot: Snapshot) -> identify::Report {
    let start = Start { document: snapshot.into(), ..Start::default() };
    identify::identify(&start, &identify::Request::default(), Options::default(), &()).unwrap()
}

#[test]
fn a_replicator_is_named_and_its_growth_is_measured() {
    let report = identified(Snapshot { rule: "B1357/S1357".parse().unwrap(), ..named("glider") });
    assert_eq!(report.kind, "replicator");
    let expected =
        "after 4 generations it is 8 copies of itself. It has spread from 3×3 to 200,003×200,003 cells.";
    assert!(report.headline.contains(expected), "{}", report.headline);
}

#[test]
fn a_cell_that_grows_into_a_blot_is_no_replicator() {
    for rule in ["W30", "W110", "B1/S012345678"] {
        let snapshot =
            Snapshot { rule: rule.parse().unwrap(), ..Snapshot::new(Pattern::from_cells([(0, 0, 1)])) };
        let request = identify::Request { generations: Some(300u32.into()), period: None };
        let start = Start { document: snapshot.into(), ..Start::default() };
        assert_ne!(
            identify::identify(&start, &request, Options::default(), &()).unwrap().kind,
            "replicator",
            "{rule}"
        );
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn growth_without_a_law_is_told_by_its_source_or_by_a_longer_run() {
    for (path, kind) in [
        ("Puffers/line-puffer-superstable.rle", "puffer"),
        ("Breeders/one-cell-thick-quadratic-growth-2596x1.rle", "quadratic growth"),
        ("../HashLife/jagged.mc", "rake"),
        ("Miscellaneous/sawtooth6b.rle", "unknown"),
    ] {
        let report = identified(of_golly(path).document.snapshot);
        assert_eq!((report.kind, report.period), (kind, None), "{path}");
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn gollys_growing_patterns_are_what_their_comments_say() {
    for (path, kind, period, is_proved) in [
        ("Guns/2c5-spaceship-gun-p416.rle", "gun", 416, true),
        ("Guns/vacuum-cleaner.rle", "gun", 138, true),
        ("Rakes/c2-Cordership-rake.rle", "rake", 240, true),
        ("Rakes/spider-rake.rle", "rake", 360, true),
        ("Puffers/puffer-2c5.rle", "puffer", 10_150, true),
        ("Puffers/pi-fuse-puffer.rle", "puffer", 90, false),
        ("Puffers/zigzag-wickstretcher.rle", "wickstretcher", 60, false),
        ("Breeders/breeder.lif", "quadratic growth", 960, false),
    ] {
        let start = of_golly(path);
        let report =
            identify::identify(&start, &identify::Request::default(), Options::default(), &()).unwrap();
        assert_eq!(
            (report.kind, report.period, report.since.is_some()),
            (kind, Some(period), is_proved),
            "{path}"
        );
    }
}
