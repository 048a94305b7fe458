//! Settling on the plane, and the objects that are left.

mod remains;
mod sets;

use std::collections::BTreeMap;

use lifelab_core::{
    Budget, EngineKind, Options, Pattern, Point, Snapshot, Space, World,
    analysis::{Object, Outcome, separate},
    format, library,
    pattern::{Amount, Fill, Orientation},
};

use crate::{
    engines::{fast_engines, on},
    verdicts::{after, glider, watch},
};

pub fn named(name: &str) -> Snapshot {
    library::find(name)
        .map_or_else(|| format::read(name.as_bytes(), &Default::default()).unwrap(), |entry| entry.document())
        .snapshot
}

pub fn together(patterns: &[Pattern]) -> Snapshot {
    Snapshot::new(Pattern::from_cells(
        patterns.iter().flat_map(|pattern| pattern.cells(&Point::default()).unwrap()),
    ))
}

/// A pattern of the library with its top left corner there.
pub fn at(name: &str, x: i64, y: i64) -> Pattern {
    let pattern = named(name).pattern;
    let corner = pattern.bounding_box().unwrap().corner;
    pattern.translated(x - corner.x, y - corner.y)
}

pub fn counts(objects: &[Object]) -> BTreeMap<&str, u64> {
    objects.iter().map(|object| (object.apgcode.as_str(), object.count)).collect()
}

fn settling(start: &Snapshot, options: Options, steps: u64) -> Option<(u64, Vec<Object>)> {
    let (Some(Outcome::Settled { since, objects }), end) =
        watch(start, options, steps, Budget::milliseconds(1))
    else {
        return None;
    };
    assert_eq!(end.generation, since);
    Some((since.try_into().unwrap(), objects))
}

#[test]
fn the_r_pentomino_settles_alike_on_every_engine_and_at_any_limit() {
    let start = named("r-pentomino");
    let ash = [
        ("xs4_33", 8),
        ("xq4_153", 6),
        ("xs6_696", 4),
        ("xp2_7", 4),
        ("xs5_253", 1),
        ("xs7_2596", 1),
        ("xs6_356", 1),
    ];
    for engine in fast_engines(&start) {
        for steps in [1103, 1104, 1500, 100_000] {
            let (since, objects) = settling(&start, on(engine), steps).unwrap();
            assert_eq!((since, counts(&objects)), (1103, ash.into()), "{engine}, {steps}");
        }
        assert_eq!(settling(&start, on(engine), 1102), None);
    }
    let history = Snapshot { rule: "LifeHistory".parse().unwrap(), ..start };
    let (since, objects) = settling(&history, Options::default(), 5000).unwrap();
    assert_eq!((since, counts(&objects)), (1103, ash.into()));
}

#[test]
fn famous_methuselahs_settle_when_they_are_known_to() {
    for (name, lifespan, gliders) in [("acorn", 5206, 13), ("rabbits", 17_331, 40), ("lidka", 29_055, 28)] {
        let (since, objects) = settling(&named(name), on(EngineKind::Tiles), 100_000).unwrap();
        assert_eq!((since, counts(&objects)["xq4_153"]), (lifespan, gliders), "{name}");
    }
}

#[test]
fn a_glider_on_course_to_hit_something_has_not_settled() {
    let oncoming = glider().oriented(Orientation { mirror_x: true, ..Orientation::default() });
    for far in [2000, 1 << 40] {
        let targets =
            [at("block", far, far), oncoming.translated(2 * far, 0), at("pulsar", far - 6, far - 6)];
        for target in targets {
            let verdict = |target| {
                settling(&together(&[glider(), at("tub", -50, 0), target]), Options::default(), 4000)
            };
            assert_eq!(verdict(target.translated(0, 40)).unwrap().0, 0);
            assert_eq!(verdict(target), None);
        }
    }
}

#[test]
fn a_glider_that_grazes_a_block_settles_after_the_last_spark() {
    let mut grazes = 0;
    for (target, lane) in ["block", "blinker", "beehive", "boat"]
        .into_iter()
        .flat_map(|name| (-9..9).map(move |lane| (name, lane)))
    {
        let start = together(&[glider(), at(target, 20 + lane, 20)]);
        if let Some((since, _)) = settling(&start, Options::default(), 3000) {
            assert_is_first_settled_generation(&start, since);
            grazes += u32::from(since > 0);
        }
    }
    assert!(grazes > 0);
}

/// Judges by another method: far in the future the objects are well apart, so each can be taken back in time.
fn assert_is_first_settled_generation(start: &Snapshot, since: u64) {
    const LAP: u64 = 120;
    let cells = |time| after(start, time).pattern.cells(&Point::default()).unwrap();
    let is_settled = |time: u64| {
        let [now, far, farther] = [time, time + 100 * LAP, time + 101 * LAP].map(cells);
        let is_ash = |cell: &&(i64, i64, u8)| farther.contains(cell);
        let back = |&(x, y, state): &(i64, i64, u8)| {
            // So far out, the place of a ship shows its direction.
            let way = |at: i64| if at.abs() > 1500 { at.signum() } else { 0 };
            let distance = 100 * LAP as i64 / if way(x) * way(y) == 0 { 2 } else { 4 };
            (x - way(x) * distance, y - way(y) * distance, state)
        };
        let earlier = far.iter().map(|cell| if is_ash(&cell) { *cell } else { back(cell) });
        far.len() == now.len() && Pattern::from_cells(earlier) == Pattern::from_cells(now)
    };
    assert!(
        (since..since + 4).all(is_settled) && (since == 0 || !is_settled(since - 1)),
        "{since}: {start:?}"
    );
}

#[test]
fn verdicts_on_random_soups_hold_far_beyond_them() {
    let mut settled = 0;
    for seed in 0..40 {
        let soup =
            Fill { amount: Amount::Count(128), seed }.pattern(&Point::default(), (16, 16), None).unwrap();
        let start = Snapshot::new(soup);
        let (outcome, end) = watch(&start, Options::default(), 100_000, Budget::UNLIMITED);
        let outcome = outcome.unwrap();
        let left = outcome.objects_with(&World::new(end, Options::default()).unwrap(), &()).unwrap();
        let later = separate(&after(&start, 30_000), 1 << 20);
        assert!(left.is_whole && later.is_whole);
        assert_eq!(counts(&left.objects), counts(&later.objects), "{seed}");
        if let Outcome::Settled { since, .. } = outcome {
            assert_is_first_settled_generation(&start, since.try_into().unwrap());
            settled += 1;
        }
    }
    assert!(settled > 10);
}

#[test]
fn objects_that_sit_close_together_are_told_apart_and_others_kept_whole() {
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    let cases = [
        (together(&[at("block", 0, 0), at("block", 3, 0)]), ("xs4_33", 2)),
        (after(&named("3o$bo!"), 20), ("xp2_7", 4)),
        (together(&[glider(), glider().translated(5, 0)]), ("xq4_153", 2)),
        (together(&[at("lwss", 0, 0), at("lwss", 0, 6)]), ("xq4_6frc", 2)),
        (named("2o2b$2o2b2$4o$o2bo!"), ("xs10_32qr", 1)),
        (named("pulsar"), (pulsar, 1)),
        (named("pentadecathlon"), ("xp15_4r4z4r4", 1)),
        (named("beacon"), ("xp2_318c", 1)),
        (named("xp30_w33z8kqrqk8zzzx33"), ("xp30_w33z8kqrqk8zzzx33", 1)),
    ];
    for (start, expected) in cases {
        for phase in 0..15 {
            let found = separate(&after(&start, phase), 1 << 20);
            assert_eq!((found.is_whole, counts(&found.objects)), (true, [expected].into()), "{phase}");
        }
    }
}

#[test]
fn what_recurs_is_found_beside_what_does_not() {
    let found =
        separate(&together(&[named("r-pentomino").pattern, at("glider", 200, 0), at("toad", 0, 90)]), 10_000);
    assert_eq!((found.is_whole, found.other_cells), (false, 5));
    assert_eq!(counts(&found.objects), [("xq4_153", 1), ("xp2_7e", 1)].into());
}

#[test]
fn objects_are_found_across_every_seam() {
    for grid in ["T40,40", "T40+7,40", "K40*,40", "K40,40*", "C40,40", "S40"] {
        let space: Space = grid.parse().unwrap();
        // A ship is flown over the seam, so that the engine does the folding.
        let west = named("lwss").pattern;
        for ship in [west.oriented(Orientation { transpose: true, ..Orientation::default() }), west] {
            let start = Snapshot { space, ..Snapshot::new(ship.translated(3, 5)) };
            for time in 0..70 {
                let found = separate(&after(&start, time), 10_000);
                assert_eq!(counts(&found.objects), [("xq4_6frc", 1)].into(), "{grid}, {time}");
            }
        }
    }
}

#[test]
fn what_only_the_edges_keep_alive_is_no_object() {
    let ring = Snapshot {
        space: "T3,9".parse().unwrap(),
        ..Snapshot::new(Pattern::from_cells((-1..2).map(|x| (x, 0, 1))))
    };
    let (outcome, end) = watch(&ring, Options::default(), 100, Budget::UNLIMITED);
    let left = outcome.unwrap().objects_with(&World::new(end, Options::default()).unwrap(), &()).unwrap();
    assert!(left.objects.is_empty() && left.other_cells > 0, "{left:?}");
}
