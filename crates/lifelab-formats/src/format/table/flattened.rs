//! Telling one grid from a table in which each row is a whole board, as data sets for machine learning have them.
//!
//! Without a header, the cells are the evidence. Life's cells lie in clumps. In one grid, a cell's upper neighbours
//! are a row back in the table. In a flattened board, they are only the board's side back, in the same row.

use lifelab_model::{Pattern, Point, Rule, rule::Parity};

use super::fields::{Separator, bare};
use crate::format::{
    Problem,
    parser::Parser,
    text::{Fault, is_among},
};

/// What the columns of such a table are named after.
const CELLS: [&str; 8] = ["cell", "cells", "start", "stop", "end", "pixel", "px", "state"];
/// What the column that tells its boards apart is called.
const BOARDS: [&str; 13] = [
    "id",
    "board",
    "generation",
    "gen",
    "step",
    "time",
    "t",
    "delta",
    "sample",
    "run",
    "iteration",
    "frame",
    "seed",
];

/// About how many cells are examined, from the top of a table.
const SAMPLE: u64 = 1 << 15;
/// The longest row that may be a board.
const MAX_BOARD: u64 = 1 << 20;

fn square_side(cells: u64) -> Option<u64> {
    Some(cells.isqrt()).filter(|&side| side >= 3 && side * side == cells)
}

/// Refuses a table with so many rows whose column names number the cells of a board.
pub(super) fn check_header(
    header: &str,
    separator: Separator,
    rows: impl FnOnce() -> usize,
) -> Result<(), Fault> {
    let names = separator.split(header).map(bare).filter(|name| !name.is_empty());
    let indices = |name: &str| {
        name.split(|next: char| !next.is_ascii_digit()).filter(|digits| !digits.is_empty()).count()
    };

    let numbered = names.clone().filter(|name| indices(name) > 0);
    let count = numbered.clone().count();
    let has_both_indices = count >= 4 && numbered.clone().all(|name| indices(name) == 2);
    let signs = [
        square_side(count as u64).is_some(),
        numbered
            .take(1)
            .any(|name| is_among(name.trim_end_matches(|end: char| !end.is_alphabetic()), &CELLS)),
        names.take(3).any(|name| is_among(name, &BOARDS)),
    ];
    if has_both_indices || (count >= 9 && signs.iter().filter(|&&sign| sign).count() >= 2 && rows() != count)
    {
        return Err(Fault::at(header, Problem::FlattenedBoards(None)));
    }
    Ok(())
}

/// Refuses the matrix that has just been read, if its cells suggest a board in each row.
pub(in crate::format) fn check_cells(
    first_row: &str,
    pattern: &Pattern,
    parser: &Parser,
) -> Result<(), Fault> {
    let Some(size) = parser.frame.filter(|_| !parser.options.one_grid && parser.stagger.is_none()) else {
        return Ok(());
    };
    let rule = parser.rule_so_far();
    let board =
        board_size(size, &rule, |states| pattern.copy_states(&Point::default(), size.0 as usize, states));
    // A one-dimensional rule starts from a single row.
    let is_linear = || rule.neighbours().cells().windows(2).all(|pair| pair[0].dy == pair[1].dy);
    if board.is_none() || is_linear() {
        Ok(())
    } else {
        Err(Fault::at(first_row, Problem::FlattenedBoards(board)))
    }
}

/// The width and height of the board that each row of a table of this size seems to hold, or `None` if the table is
/// one grid. `copy_top` fills its argument with the table's first rows.
pub(super) fn board_size(
    (width, height): (u64, u64),
    rule: &Rule,
    copy_top: impl FnOnce(&mut [u8]),
) -> Option<(u64, u64)> {
    (9..=MAX_BOARD).contains(&width).then_some(())?;
    let mut cells = vec![0; (width * height.min((SAMPLE / width).max(3))) as usize];
    copy_top(&mut cells);
    let sample = Sample { cells, width: width as usize };
    let mut sizes = (3..=width / 3).filter(|side| width % side == 0).map(|side| (side, width / side));
    let stepped =
        sizes.find(|size| [&Rule::default(), rule].iter().any(|rule| sample.is_run(size.0 as usize, rule)));
    stepped.or_else(|| {
        let side = square_side(width)?;
        // A thin table must show that it is one grid, and any other that it is not.
        let is_thin = height * 8 <= width || (side > 4 && height < side);
        let is_boards =
            if is_thin { !sample.is_one_grid(side as usize) } else { sample.is_boards(side as usize) };
        is_boards.then_some((side, side))
    })
}

/// The first rows of a table, one after another.
struct Sample {
    cells: Vec<u8>,
    width: usize,
}

impl Sample {
    /// Whether the rows, folded into boards with this many columns, are successive generations under `rule`.
    fn is_run(&self, columns: usize, rule: &Rule) -> bool {
        let rows = || self.cells.chunks(self.width);
        let (across, down) = (columns as i64, (self.width / columns) as i64);
        let follows = |now: &[u8], next: &[u8], at: usize, wraps: bool| {
            let state_at = |dx, dy| {
                let (x, y) = (at as i64 % across + dx, at as i64 / across + dy);
                let is_seen = wraps || ((0..across).contains(&x) && (0..down).contains(&y));
                let state = now[(y.rem_euclid(down) * across + x.rem_euclid(across)) as usize];
                if is_seen && u16::from(state) < rule.states() { state } else { 0 }
            };
            rule.next_state(&state_at, Parity::default()) == next[at]
        };
        let is_run = |wraps| {
            // In one grid the first few live cells already disagree, so they are tried first.
            [true, false].into_iter().all(|is_live| {
                rows().zip(rows().skip(1)).all(|(now, next)| {
                    (0..self.width)
                        .filter(|&at| (next[at] != 0) == is_live)
                        .all(|at| follows(now, next, at, wraps))
                })
            })
        };
        rule.reach() == (1, 1)
            && rows().nth(1).is_some_and(|row| !is_empty(row))
            && (is_run(false) || is_run(true))
    }

    /// Whether the cells make more sense as one grid than as square boards of this side.
    fn is_one_grid(&self, side: usize) -> bool {
        let (rows, live) = (
            Vec::from_iter(self.cells.chunks(self.width)),
            self.cells.iter().filter(|&&state| state != 0).count(),
        );
        let (beside, above, folded) =
            (self.clumping([1]), self.clumping_across(self.width), self.clumping_across(side));
        // A short pattern that is saved without margins has a live cell in its first and last columns.
        let is_tight = side < 5 && [0, self.width - 1].iter().all(|&x| rows.iter().any(|row| row[x] != 0));
        let has_margins = is_empty(rows[0]) && is_empty(rows[rows.len() - 1]);
        // The thresholds were tuned on simulated soups, as thin grids and as sets of boards.
        live <= 1
            || live == self.cells.len()
            || is_tight
            || has_margins
            || (rows.iter().any(|row| is_empty(row)) && folded < 1.0)
            || (above >= 1.0
                && above + beside >= 3.5
                && folded < f64::max(0.5 * above, 0.8 * above.min(beside)))
    }

    /// Whether the cells clump as square boards of this side, and in no other way. Lines and stripes of one grid
    /// would clump at three times the side too.
    fn is_boards(&self, side: usize) -> bool {
        !self.cells.chunks(self.width).any(is_empty) && {
            let folded = self.clumping_across(side);
            folded >= 6.0
                && [self.width, 3 * side].into_iter().all(|row| self.clumping_across(row) < folded / 2.0)
        }
    }

    /// How much cells clump with the three above them, if a row has this length.
    fn clumping_across(&self, row: usize) -> f64 {
        self.clumping([row - 1, row, row + 1])
    }

    /// By how many standard deviations live cells lie at these distances more often than by chance.
    fn clumping<const N: usize>(&self, distances: [usize; N]) -> f64 {
        let pairs = |distance: usize| self.cells.iter().zip(&self.cells[distance.min(self.cells.len())..]);
        let live = |distance| pairs(distance).filter(|&(&one, &other)| one.min(other) != 0).count() as f64;
        let density = live(0) / self.cells.len() as f64;
        let (found, all) = (
            distances.map(live).iter().sum::<f64>(),
            distances.map(|at| pairs(at).len() as f64).iter().sum::<f64>(),
        );
        (found - all * density * density) / (density * (1.0 - density) * all.max(1.0).sqrt())
    }
}

fn is_empty(row: &[u8]) -> bool {
    row.iter().all(|&state| state == 0)
}
