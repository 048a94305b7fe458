//! Combining and cutting patterns, and editing a world with them.

use std::collections::BTreeMap;

use lifelab_core::{BigInt, Options, Pattern, Point, Rect, Snapshot, World, pattern::Combine};

type Cells = BTreeMap<(i64, i64), u8>;

/// Cells in states 1 to 5, scattered over several blocks.
fn scattered(seed: i64) -> Cells {
    let cell = |n: i64| ((n * n * 31 + seed * 17) % 150 - 20 * seed, (n * 57 + n * n / 7) % 90 - 9 * seed);
    (0..4000).map(|n| (cell(n), ((n + seed) % 5 + 1) as u8)).collect()
}

fn pattern(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().map(|(&(x, y), &state)| (x + 13, y - 5, state))).translated(-13, 5)
}

#[test]
fn combinations_agree_with_a_cell_at_a_time() {
    for (first, second) in [(1, 2), (3, 1), (1, 9), (2, 2)].map(|(a, b)| (scattered(a), scattered(b))) {
        for how in [Combine::Or, Combine::And, Combine::Xor, Combine::Without] {
            let state = |at| match (how, first.get(at), second.get(at)) {
                (Combine::Or, first, second) => second.or(first),
                (Combine::And, first, second) => second.and(first),
                (Combine::Xor, first, second) => first.xor(second),
                (Combine::Without, first, second) => first.filter(|_| second.is_none()),
            };
            let expected =
                first.keys().chain(second.keys()).filter_map(|at| Some((*at, *state(at)?))).collect();
            let second = Pattern::from_cells(second.iter().map(|(&(x, y), &state)| (x, y, state)));
            assert_eq!(pattern(&first).combined(&second, how), pattern(&expected), "{how:?}");
        }
    }
}

#[test]
fn a_rectangle_parts_the_cells() {
    let cells = scattered(1);
    for (x, y, width, height) in [(-7, 3, 100, 64), (0, 0, 1, 70), (-500, -500, 1000, 1000), (5, 5, 0, 9)] {
        let is_inside = |at: &(i64, i64)| (x..x + width).contains(&at.0) && (y..y + height).contains(&at.1);
        let (inside, outside): (Cells, Cells) = cells.iter().partition(|(at, _)| is_inside(at));
        let area = Rect::new(Point::new(x, y), width as u64, height as u64);
        assert_eq!(pattern(&cells).within(&area), pattern(&inside));
        assert_eq!(pattern(&cells).outside(&area), pattern(&outside));
    }
}

#[test]
fn huge_patterns_stay_shared() {
    let side = 1u64 << 50;
    let full = Pattern::default().inverted(&Rect::new(Point::default(), side, side));
    let holed = full.outside(&Rect::new(Point::new(3, 5), side - 10, side - 10));
    assert_eq!(BigInt::from(holed.population()), BigInt::from(side).pow(2) - BigInt::from(side - 10).pow(2));
    assert_eq!(full.combined(&full.translated(1, 0), Combine::Xor).population(), (2 * side).into());
}

#[test]
fn a_paste_lands_on_the_visible_cells_or_changes_nothing() {
    for rule in ["B3/S23", "B0123478/S01234678"] {
        let space = "T8,8".parse().unwrap();
        let start = Snapshot { rule: rule.parse().unwrap(), space, ..Snapshot::default() };
        let mut world = World::new(start, Options::default()).unwrap();
        let cell = Pattern::from_cells([(1, 2, 1)]);
        world.edit(|_| Pattern::default()).unwrap();
        world.edit(|cells| cells.combined(&cell, Combine::Or)).unwrap();
        assert!(world.edit(|cells| cells.combined(&cell.translated(20, 0), Combine::Or)).is_err());
        assert!(world.edit(|cells| cells.combined(&Pattern::from_cells([(0, 0, 2)]), Combine::Or)).is_err());
        assert_eq!(world.visible_pattern(), cell, "{rule}");
    }
}
