//! The cells in which an answer differs from the right one.

use lifelab_analysis::difference;
use lifelab_model::{
    Pattern, Point, Rect,
    pattern::{BLOCK_SIDE, set_bits},
};
use num_bigint::{BigInt, BigUint};

use super::{
    answer::{Reading, moved},
    results::Results,
    simulation::{Board, Counter, Edges, Seen},
};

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
    /// The rows of the board, or of the part of it around the first wrong cell. There are none if the answer has no
    /// position, or if its rule does not count neighbours.
    pub excerpt: Vec<Vec<ComparedCell>>,
    /// The row and the column at which the excerpt starts.
    pub excerpt_corner: [BigInt; 2],
}

/// A cell before the last step and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComparedCell {
    /// Its right state before the step.
    pub before: u8,
    /// Its right count of neighbours then.
    pub count: Option<i32>,
    /// What the answer has.
    pub found: u8,
    /// What it should have.
    pub expected: u8,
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
    /// Its right state and its right count of neighbours before the last step, if those are known.
    pub before: Option<(u8, i32)>,
}

impl Differences {
    /// Those of the reading that comes nearest to `right`, of which `true_cells` gives the cells to name.
    pub(super) fn least(
        readings: &[Reading],
        right: &Pattern,
        true_cells: impl Fn(Pattern) -> Pattern,
        results: &Results,
    ) -> Option<Self> {
        let compared = readings.iter().flat_map(|reading| places(reading, right)).map(|cells| {
            let wrong = difference(&cells, right);
            (wrong.population(), wrong, cells)
        });
        let (count, wrong, cells) = compared.min_by(|one, other| one.0.cmp(&other.0))?;
        let (cells, right) = (true_cells(cells), true_cells(right.clone()));
        let (home, first) = (results.home(), first_cells(&wrong));
        let is_placed = readings.iter().any(|reading| reading.is_placed) && results.task.generations > 0;
        let board = results.own_matrix().filter(|_| is_placed);
        let counting = board.as_ref().zip(results.counting.as_ref()).map(|(board, rule)| {
            (
                board,
                Counter::new(board, rule.neighbours(0, 0), Edges::of(None, &board.space)),
                board.states(&results.before),
            )
        });
        let before = |cell: &Point| {
            let (board, counter, states) = counting.as_ref()?;
            let at = cell
                .relative_to(&board.area.corner)
                .filter(|(x, y)| (0..board.width).contains(x) && (0..board.height).contains(y))?;
            let Seen::Count(count) = counter.see(at, |other| states[board.index(other)]) else { return None };
            Some((states[board.index(at)], count))
        };
        let shown = board.as_ref().zip(first.first()).and_then(|(board, cell)| excerpt_area(board, cell));
        let (corner, [columns, rows]) = shown.filter(|_| counting.is_some()).unwrap_or_default();
        let compare = |cell: Point| {
            let (before, count) = before(&cell).map_or((0, None), |(state, count)| (state, Some(count)));
            ComparedCell { before, count, found: cells.state(&cell), expected: right.state(&cell) }
        };
        let excerpt =
            (0..rows).map(|y| (0..columns).map(|x| compare(corner.offset(x, y))).collect()).collect();
        let excerpt_corner = [&corner.y - &home.y + 1, &corner.x - &home.x + 1];
        let describe = |cell: Point| WrongCell {
            before: before(&cell),
            found: cells.state(&cell),
            expected: right.state(&cell),
            row: cell.y - &home.y + 1,
            column: cell.x - &home.x + 1,
        };
        Some(Self { count, first: first.into_iter().map(describe).collect(), excerpt, excerpt_corner })
    }
}

/// The top-left cell and the size of what is shown of a board: all of it, or as much as fits around `cell`.
fn excerpt_area(board: &Board, cell: &Point) -> Option<(Point, [i64; 2])> {
    const MOST_SIDE: i64 = 14;
    let (x, y) = cell.relative_to(&board.area.corner)?;
    let start = |at: i64, side: i64| (at - MOST_SIDE / 2).clamp(0, (side - MOST_SIDE).max(0));
    Some((
        board.area.corner.offset(start(x, board.width), start(y, board.height)),
        [board.width, board.height].map(|side| side.min(MOST_SIDE)),
    ))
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
