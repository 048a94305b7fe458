//! Telling one grid from a table in which each row is a whole board, as data sets for machine learning have them.
//!
//! Without a header, the cells are the evidence. Life's cells lie in clumps. In one grid, a cell's lower neighbours are
//! in the next row of the table. In a flattened board, they are in the same row, one board's width further on. Random
//! fills have no clumps, so there the shape decides: a thin table is refused, and any other is one grid.

use std::iter::zip;

use lifelab_model::{Pattern, Point, Rule, rule::Parity};

use super::fields::{Separator, bare};
use crate::format::{
    Parser, Problem, ReadError, Result,
    text::{is_among, is_digit, words},
};

/// What the columns of such a table are named after.
const CELLS: &str = "cell cells start stop end pixel px state";
/// What the column that tells its boards apart is called.
const BOARDS: &str = "id board generation gen step time t delta sample run iteration frame seed";

/// About how many cells are examined, from the top of a table.
const SAMPLE: usize = 1 << 15;
/// The longest row that may be a board.
const MAX_BOARD: u64 = 1 << 20;

fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|&side| side >= 3 && side * side == cells)
}

/// Refuses a table with so many rows whose column names number the cells of a board.
pub(super) fn check_header(header: &str, separator: Separator, rows: impl FnOnce() -> usize) -> Result<()> {
    let names = separator.split(header).map(bare).filter(|name| !name.is_empty());
    let numbered = names.clone().filter(|name| name.contains(is_digit));
    let (count, first) = (numbered.clone().count(), numbered.clone().next().unwrap_or_default());
    let has_both_indices = numbered.clone().all(|name| words(name, |next| !is_digit(next)).count() == 2);
    let signs = u8::from(square_side(count).is_some())
        + u8::from(is_among(first.trim_end_matches(|end: char| !end.is_alphabetic()), CELLS))
        + u8::from(names.take(3).any(|name| is_among(name, BOARDS)));
    if (count >= 4 && has_both_indices) || (count >= 9 && signs >= 2 && rows() != count) {
        return Err(ReadError::at(header, Problem::FlattenedBoards(None)));
    }
    Ok(())
}

/// Refuses the matrix that has just been read, if its cells show a board in each row. Programs often store a board as
/// one flat list, so a single row of a square length is refused too, unless it `is_csv`, as lifelab writes grids.
pub(in crate::format) fn check_cells(
    top: &str,
    pattern: &Pattern,
    is_csv: bool,
    parser: &Parser,
) -> Result<()> {
    let is_settled = parser.options.one_grid || parser.options.stagger.is_some();
    let Some(size @ (width, height)) = parser.frame.filter(|_| !is_settled) else { return Ok(()) };
    let rule = parser.rule_so_far();
    let flat = square_side(width as usize).filter(|_| height == 1 && !is_csv && !is_linear(&rule));
    let copy_top = |states: &mut [u8]| pattern.copy_states(&Point::default(), width as usize, states);
    let board = flat.map(|side| (side as u64, side as u64)).or_else(|| board_size(size, &rule, copy_top));
    board.map_or(Ok(()), |_| Err(ReadError::at(top, Problem::FlattenedBoards(board))))
}

/// Whether the rule is one-dimensional, so that a table is a row of cells and its history.
fn is_linear(rule: &Rule) -> bool {
    rule.neighbours().cells().windows(2).all(|pair| pair[0].dy == pair[1].dy)
}

/// The width and height of the board in each row of a table of this size, or `None` if the table is one grid.
/// `copy_top` fills its argument with the table's first rows.
pub(super) fn board_size(size: (u64, u64), rule: &Rule, copy_top: impl Fn(&mut [u8])) -> Option<(u64, u64)> {
    let (width, height) = (9..=MAX_BOARD).contains(&size.0).then_some((size.0 as usize, size.1 as usize))?;
    let mut cells = vec![0; width * height.min((SAMPLE / width).max(3))];
    copy_top(&mut cells);
    let sample = Sample { live: cells.iter().filter(|&&state| state != 0).count() as f64, cells, width };
    let is_run = |&columns: &usize| sample.is_run(columns, &Rule::default()) || sample.is_run(columns, rule);
    let run = (3..=width / 3).filter(|&columns| width.is_multiple_of(columns)).find(is_run);
    let is_thin = |side| height * 8 <= width || (side > 4 && height < side);
    let is_boards = |&side: &usize| sample.is_boards(side) || (is_thin(side) && !sample.is_one_grid(side));
    let columns = run.or_else(|| square_side(width).filter(is_boards))?;
    (!is_linear(rule)).then_some((columns as u64, (width / columns) as u64))
}

/// The offsets of a cell's three lower neighbours.
const BELOW: [(isize, usize); 3] = [(-1, 1), (0, 1), (1, 1)];

/// The first rows of a table, one after another.
struct Sample {
    cells: Vec<u8>,
    width: usize,
    /// How many of the cells are live.
    live: f64,
}

impl Sample {
    /// Whether the rows, folded into boards with this many columns, are successive generations under `rule`.
    fn is_run(&self, columns: usize, rule: &Rule) -> bool {
        let (across, down) = (columns as i64, (self.width / columns) as i64);
        let follows = |at: usize, wraps: bool| {
            let (board, cell) = (&self.cells[(at / self.width - 1) * self.width..], (at % self.width) as i64);
            let state_at = |dx, dy| {
                let (x, y) = (cell % across + dx, cell / across + dy);
                let is_seen = wraps || ((0..across).contains(&x) && (0..down).contains(&y));
                let state = board[(y.rem_euclid(down) * across + x.rem_euclid(across)) as usize];
                if is_seen && u16::from(state) < rule.states() { state } else { 0 }
            };
            rule.next_state(&state_at, Parity::default()) == self.cells[at]
        };
        let later = self.width..self.cells.len();
        let live = later.clone().filter(|&at| self.cells[at] != 0);
        // So few cells could follow by chance.
        let is_enough = later.len() >= 16 && live.clone().nth(2).is_some();
        // In one grid the first few live cells already disagree, so they are tried first.
        let is_run = |wraps| live.clone().chain(later.clone()).all(|at| follows(at, wraps));
        rule.reach() == (1, 1) && is_enough && (is_run(false) || is_run(true))
    }

    /// Whether the cells make more sense as one grid than as square boards of this side.
    fn is_one_grid(&self, side: usize) -> bool {
        let rows = Vec::from_iter(self.cells.chunks(self.width));
        let as_grid = |offsets: &[_]| self.clumping(self.width, rows.len(), offsets);
        let (beside, down) = (as_grid(&[(1, 0)]), as_grid(&BELOW).max(as_grid(&[(0, 1)]) - 1.0));
        let folded = self.clumping(side, side, &BELOW);
        let is_uniform = self.live <= 1.0 || self.live == self.cells.len() as f64;
        // A short pattern that is saved without margins has a live cell in its first and last columns.
        let is_tight = side < 5 && [0, self.width - 1].iter().all(|&x| rows.iter().any(|row| row[x] != 0));
        let has_margins = is_empty(rows[0]) && is_empty(rows[rows.len() - 1]);
        let has_gap = rows.iter().any(|row| is_empty(row)) && folded < 1.0;
        let is_clumped = down >= folded.max(1.0) && down + beside >= 3.5;
        is_uniform || is_tight || has_margins || has_gap || is_clumped
    }

    /// Whether the cells clump as square boards of this side do. The thresholds come from simulated soups.
    fn is_boards(&self, side: usize) -> bool {
        let rows = self.cells.chunks(self.width);
        // Margins and much empty space are marks of one grid.
        let empty = Vec::from_iter(rows.clone().map(is_empty));
        let has_margins = empty[0] && empty[empty.len() - 1];
        if side < 4 || has_margins || empty.iter().filter(|&&is_empty| is_empty).count() * 2 >= rows.len() {
            return false;
        }
        let (clumping, half) = (|offsets: &[_]| self.clumping(side, side, offsets), side as isize / 2);
        let down = clumping(&[(0, 1)]);
        // One generation into a dense soup, only cells that share a side clump. A second test needs a higher score.
        let folded = clumping(&BELOW).max(down - 1.0);
        // A large table has evidence to spare, so more is asked of it.
        let is_clumped = folded >= (0.65 * (self.cells.len() as f64).ln()).clamp(4.0, 6.0)
            // In one grid, lines and repeated parts clump along one diagonal, or half a board or three rows away.
            && down > 0.3 * folded
            && clumping(&[(half, 0), (half, 1), (-half, 1)]) < 0.6 * folded
            && clumping(&[(-3, 3), (0, 3), (3, 3)]) < 0.6 * folded
            && self.clumping(self.width, rows.len(), &BELOW) < 0.6 * folded;
        let is_objects = || self.cells.len() >= 75 && rows.clone().all(|row| is_one_object(row, side));
        is_clumped || (folded >= 2.0 && is_objects())
    }

    /// The join count statistic, if the cells are boards of this size: by how many standard deviations there are more
    /// pairs of live cells at these offsets than chance would give.
    fn clumping(&self, columns: usize, rows: usize, offsets: &[(isize, usize)]) -> f64 {
        // How many pairs each cell of a board is in. Cells at the edges are in fewer, which adds to the variance.
        let (mut degrees, mut joins) = (vec![0.0; columns * rows], 0);
        for &(dx, dy) in offsets {
            let length = columns - dx.unsigned_abs();
            for y in dy..rows {
                let (from, to) =
                    ((y - dy) * columns + (-dx).max(0) as usize, y * columns + dx.max(0) as usize);
                (from..from + length).chain(to..to + length).for_each(|at| degrees[at] += 1.0);
                for board in self.cells.chunks(degrees.len()) {
                    let pairs = zip(&board[from..][..length], &board[to..]);
                    joins += pairs.filter(|&(&one, &other)| one.min(other) != 0).count();
                }
            }
        }
        let (all, mean) = (self.cells.len() as f64, degrees.iter().sum::<f64>() / degrees.len() as f64);
        let (pairs, density) = (all * mean / 2.0, self.live / all);
        let spread = degrees.iter().map(|degree| (degree - mean).powi(2)).sum::<f64>() / degrees.len() as f64;
        let expected = pairs * density * (self.live - 1.0) / (all - 1.0);
        let variance = density.powi(2) * (1.0 - density) * (pairs * (1.0 - density) + density * all * spread);
        (joins as f64 - expected) / variance.max(1.0).sqrt()
    }
}

fn is_empty(row: &[u8]) -> bool {
    row.iter().all(|&state| state == 0)
}

/// Whether a square board holds one small object: a few live cells that all hang together.
fn is_one_object(board: &[u8], side: usize) -> bool {
    let mut apart = Vec::from_iter((0..board.len()).filter(|&at| board[at] != 0));
    let is_small = (3..=200.min(board.len() / 4)).contains(&apart.len());
    let mut reached = Vec::from_iter(apart.pop().filter(|_| is_small));
    while let Some((x, y)) = reached.pop().map(|at| (at % side, at / side)) {
        reached.extend(apart.extract_if(.., |at| x.abs_diff(*at % side).max(y.abs_diff(*at / side)) <= 1));
    }
    is_small && apart.is_empty()
}
