//! Tables in which each row is a whole board, as data sets for machine learning have them.

use lifelab_model::Pattern;

use super::fields::{Separator, bare};
use crate::format::{draft::Draft, text::Fault};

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
    let is = |word: &str, known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    let numbered = names.clone().filter(|name| indices(name) > 0);
    let count = numbered.clone().count();
    let has_both_indices = count >= 4 && numbered.clone().all(|name| indices(name) == 2);
    let signs = [
        square_side(count as u64).is_some(),
        numbered.take(1).any(|name| is(name.trim_end_matches(|end: char| !end.is_alphabetic()), &CELLS)),
        names.take(3).any(|name| is(name, &BOARDS)),
    ];
    if has_both_indices || (count >= 9 && signs.iter().filter(|&&sign| sign).count() >= 2 && rows() != count)
    {
        let message = "each row of this table seems to hold a whole board; save one board with a line for each of its rows, or delete this header if the table is one board";
        return Err(Fault::malformed(header, message));
    }
    Ok(())
}

/// Refuses or queries a matrix so thin that each row could be a square board. One that `is_bare`, as those that
/// are written here are, must be thinner to be refused.
pub(in crate::format) fn check_shape<'a>(
    first_row: &'a str,
    pattern: &Pattern,
    is_bare: bool,
    draft: &mut Draft<'a>,
) -> Result<(), Fault> {
    let Some((width, height)) = draft.frame else { return Ok(()) };
    let is_thin = |side: u64| if side > 3 { height < side || height * 8 <= width } else { height == 1 };
    let Some(side) = square_side(width).filter(|&side| is_thin(side)) else { return Ok(()) };
    // Wolfram's rules start from a single row, and a pattern that is saved without margins has any width.
    if draft.rule_so_far().to_string().starts_with('W') {
        return Ok(());
    }
    let has_margins = pattern.bounding_box().is_some_and(|bounds| bounds.width < width.into());
    let doubt = format!("each row has {width} cells, so it may be a whole {side}×{side} board");
    let is_refused = match side {
        ..5 => has_margins && (height == 1 || (!is_bare && height * 2 <= side)),
        _ => height * 2 <= side || (!is_bare && height * 8 <= width),
    };
    if is_refused {
        let way_out = format!(
            "give each row of the board its own line, or put the line \"{height} {width}\" above a matrix that is meant as it is"
        );
        return Err(Fault::malformed(first_row, format!("{doubt}; {way_out}")));
    } else if has_margins || height * 8 <= width {
        draft.warn(first_row, format!("{doubt}, but the table is read as one board"));
    }
    Ok(())
}
