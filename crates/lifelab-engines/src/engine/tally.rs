//! The population and bounding box of a running engine, without making a pattern of it.

use lifelab_kernel::Isa;
use lifelab_model::{
    Pattern, Point, Rect,
    pattern::{count_cells, occupied},
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::flat::FlatEngine;
use crate::runtime::gpu::Statistics;

/// The cells to count.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Counted {
    Occupied,
    OddStates,
    /// The empty cells of an area, which are the live ones while a B0 rule's background is alive.
    Empty(Rect),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub population: BigUint,
    pub bounds: Option<Rect>,
}

impl Tally {
    pub fn of_pattern(pattern: &Pattern, counted: &Counted) -> Self {
        let cells = match counted {
            Counted::Occupied => pattern,
            Counted::OddStates => &pattern.odd_states(),
            Counted::Empty(area) => &pattern.inverted(area),
        };
        Self { population: cells.population(), bounds: cells.bounding_box() }
    }

    pub(super) fn by_scan(engine: &impl FlatEngine, origin: &Point, counted: &Counted) -> Self {
        match counted {
            Counted::Empty(area) => scan_empty(engine, origin, area)
                .unwrap_or_else(|| Self::of_pattern(&engine.pattern(origin), counted)),
            _ => Self::new(scan(engine, matches!(counted, Counted::OddStates)), origin),
        }
    }

    pub fn new(Statistics { population, extent: [across, down], .. }: Statistics, origin: &Point) -> Self {
        let (width, height) = (across.end.abs_diff(across.start), down.end.abs_diff(down.start));
        let bounds =
            (population > 0).then(|| Rect::new(origin.offset(across.start, down.start), width, height));
        Self { population: population.into(), bounds }
    }
}

fn scan(engine: &impl FlatEngine, odd_only: bool) -> Statistics {
    let (isa, mut population) = (Isa::best(), 0u64);
    let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
    engine.scan(&mut |x, y, planes| {
        let rows = occupied(if odd_only { &planes[..1] } else { planes });
        let Some(first) = rows.iter().position(|&row| row != 0) else { return };
        let last = rows.iter().rposition(|&row| row != 0).unwrap_or(first);
        let columns = rows.iter().fold(0, |any, row| any | row);
        population += u64::from(count_cells(isa, &rows));
        left = left.min(x + i64::from(columns.trailing_zeros()));
        right = right.max(x + i64::from(columns.ilog2()));
        (top, bottom) = (top.min(y + first as i64), bottom.max(y + last as i64));
    });
    Statistics { population, extent: [left..right + 1, top..bottom + 1], ..Statistics::default() }
}

/// The empty cells of an area that holds all the others. It is `None` unless some lie on each of the area's four
/// edges, which makes the area their bounding box.
fn scan_empty(engine: &impl FlatEngine, origin: &Point, area: &Rect) -> Option<Tally> {
    let ((left, top), (width, height)) = area.corner.relative_to(origin).zip(area.size())?;
    let (isa, mut population, mut empty) = (Isa::best(), 0u64, [[width; 2], [height; 2]]);
    engine.scan(&mut |x, y, planes| {
        let rows = occupied(planes);
        population += u64::from(count_cells(isa, &rows));
        for (end, (row, column)) in
            [(top, left), (top + height as i64 - 1, left + width as i64 - 1)].into_iter().enumerate()
        {
            if (y..y + 64).contains(&row) {
                empty[0][end] -= u64::from(rows[(row - y) as usize].count_ones());
            }
            if (x..x + 64).contains(&column) {
                empty[1][end] -= rows.iter().map(|row| row >> (column - x) & 1).sum::<u64>();
            }
        }
    });
    let tally = Tally { population: &area.width * &area.height - population, bounds: Some(area.clone()) };
    (!empty.as_flattened().contains(&0)).then_some(tally)
}
