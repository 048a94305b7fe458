//! The quadtree is held to plain sets of cells.

use std::collections::BTreeMap;

use lifelab_core::{Pattern, Point, Rect};

use crate::random_rules::Random;

/// Cells by row and column.
fn scattered(random: &mut Random) -> BTreeMap<(i64, i64), u8> {
    let spread = random.pick(&[3, 70, 300, 1 << 40]);
    let cell = |_| {
        let [y, x] = [(); 2].map(|()| random.between(0, 2 * spread) as i64 - spread as i64);
        ((y, x), random.pick(&[1, 1, 2, 5, 255]))
    };
    (0..40).map(cell).collect()
}

fn pattern_of(cells: &BTreeMap<(i64, i64), u8>, dx: i64, dy: i64) -> Pattern {
    Pattern::from_cells(cells.iter().map(|(&(y, x), &state)| (x + dx, y + dy, state)))
}

#[test]
fn a_pattern_is_its_cells_however_it_is_cut() {
    let mut random = Random::new(21);
    for _ in 0..100 {
        let cells = scattered(&mut random);
        let [dx, dy] = [(); 2].map(|()| random.between(0, 400) as i64 - 200);
        let pattern = pattern_of(&cells, dx, dy).translated(-dx, -dy);
        let listed: Vec<_> = cells.iter().map(|(&(y, x), &state)| (x, y, state)).collect();
        assert_eq!(pattern.cells(&Point::default()).unwrap(), listed);
        assert_eq!(pattern, pattern_of(&cells, 0, 0));
        assert_eq!(pattern.population(), cells.len().into());
        assert_eq!(pattern.highest_state(), *cells.values().max().unwrap());

        let (xs, ys) = (listed.iter().map(|cell| cell.0), listed.iter().map(|cell| cell.1));
        let (left, top) = (xs.clone().min().unwrap(), ys.clone().min().unwrap());
        let (width, height) = (xs.max().unwrap().abs_diff(left) + 1, ys.max().unwrap().abs_diff(top) + 1);
        assert_eq!(pattern.bounding_box(), Some(Rect::new(Point::new(left, top), width, height)));

        let (x, y, state) = random.pick(&listed);
        assert_eq!(pattern.state(&Point::new(x, y)), state);
        let mut changed = cells.clone();
        changed.insert((y, x), state ^ 8);
        assert_ne!(pattern, pattern_of(&changed, 0, 0));
    }
}

#[test]
fn inverting_fills_the_gaps_of_an_area_of_any_size() {
    let pattern = Pattern::from_cells([(0, 0, 1), (64, 3, 1), (-3, -2, 1)]);
    for (width, height) in [(68u64, 6u64), (200, 129), (1 << 50, 999)] {
        let area = Rect::new(Point::new(-3, -2), width, height);
        let inverse = pattern.inverted(&area);
        assert_eq!(inverse.population(), (width * height - 3).into());
        assert_eq!(inverse.bounding_box().as_ref(), Some(&area));
        assert_eq!(inverse.inverted(&area), pattern);
    }
}
