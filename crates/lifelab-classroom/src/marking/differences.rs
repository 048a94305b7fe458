//! The cells in which an answer differs from the right one.

use lifelab_analysis::difference;
use lifelab_model::{
    Pattern, Point, Rect,
    pattern::{BLOCK_SIDE, set_bits},
};
use num_bigint::{BigInt, BigUint};

use super::answer::{Reading, moved};

/// How many wrong cells are named.
const NAMED: usize = 5;

/// Finding them lists the blocks that have any, of which a tree may stand for far too many.
const MOST_BLOCKS: u64 = 1 << 20;

/// Where an answer is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Differences {
    /// The number of wrong cells.
    pub count: BigUint,
    /// The first few, in reading order.
    pub first: Vec<WrongCell>,
}

/// A cell in the wrong state. Rows and columns count from 1, at the top left of the grid or else of the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongCell {
    /// Its row.
    pub row: BigInt,
    /// Its column.
    pub column: BigInt,
    /// Its state in the answer.
    pub found: u8,
    /// Its right state.
    pub expected: u8,
}

impl Differences {
    /// Those of the reading that comes nearest to `right`, of which `true_cells` gives the cells to name.
    pub(super) fn least(
        readings: &[Reading],
        right: &Pattern,
        true_cells: impl Fn(Pattern) -> Pattern,
        home: &Point,
    ) -> Option<Self> {
        let compared = readings.iter().flat_map(|reading| places(reading, right)).map(|cells| {
            let wrong = difference(&cells, right);
            (wrong.population(), wrong, cells)
        });
        let (count, wrong, cells) = compared.min_by(|one, other| one.0.cmp(&other.0))?;
        let (cells, right) = (true_cells(cells), true_cells(right.clone()));
        let describe = |cell: Point| WrongCell {
            found: cells.state(&cell),
            expected: right.state(&cell),
            row: cell.y - &home.y + 1,
            column: cell.x - &home.x + 1,
        };
        Some(Self { count, first: first_cells(&wrong).into_iter().map(describe).collect() })
    }
}

/// Where a reading's cells may lie. A shape is tried in each corner of the right one's box.
fn places(reading: &Reading, right: &Pattern) -> Vec<Pattern> {
    let corners = |area: Rect| {
        let (start, end) = (area.corner.clone(), area.end());
        [Point::new(start.x.clone(), end.y.clone()), Point::new(end.x.clone(), start.y.clone()), start, end]
    };
    match reading.cells.bounding_box().zip(right.bounding_box()) {
        Some((own, other)) if !reading.is_placed => corners(own)
            .iter()
            .zip(&corners(other))
            .map(|(from, to)| moved(&reading.cells, from, to))
            .collect(),
        _ => vec![reading.cells.clone()],
    }
}

fn first_cells(cells: &Pattern) -> Vec<Point> {
    let Some(Rect { corner, .. }) = cells.bounding_box().filter(|_| cells.block_count() <= MOST_BLOCKS)
    else {
        return Vec::new();
    };
    let blocks = cells.blocks(&corner).unwrap_or_default();
    let rows = blocks
        .chunk_by(|one, other| one.row == other.row)
        .flat_map(|band| (0..BLOCK_SIDE).map(move |y| (band, y)));
    let positions = rows.flat_map(|(band, y)| {
        band.iter().flat_map(move |placed| {
            set_bits(placed.block.occupied(y))
                .map(move |x| (placed.column * 64 + x as i64, placed.row * 64 + y as i64))
        })
    });
    positions.take(NAMED).map(|(x, y)| corner.offset(x, y)).collect()
}
