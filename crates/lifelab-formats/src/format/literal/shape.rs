//! Telling from its first few items whether a group holds cells, and in which form.

use super::syntax::{Item, items};
use crate::format::{
    PairOrder,
    table::{self, Value},
    text::lines,
};

/// How many items are looked at. The reader checks the rest.
const SAMPLE: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// `[0, 1, 0]`, or `[0 1; 1 0]`.
    Flat,
    /// `[[0, 1], [1, 0]]`, which may be a matrix or pairs.
    Rows,
    /// `[".O", "O."]`.
    Strings,
    /// `[{"x": 1, "y": 0}]`.
    Points,
    /// `{"x": [1, 0], "y": [0, 1]}`.
    Columns,
    /// Anything else, though cells may lie deeper.
    Other,
}

impl Shape {
    /// The shape of the items in `inside`. If they are a call's arguments, a single one is not taken for a row.
    pub fn of(inside: &str, is_call: bool) -> Self {
        let sample: Vec<Item> = items(inside).take(SAMPLE).collect();
        let all = |is_so: fn(&Item) -> bool| sample.iter().all(is_so);
        match () {
            () if sample.is_empty() => Self::Other,
            () if axes(&sample).is_some_and(|(x, y, _)| x.inside().is_some() && y.inside().is_some()) => {
                Self::Columns
            }
            () if !all(|item| item.key.is_none()) => Self::Other,
            () if is_strings(&sample) => Self::Strings,
            () if is_cell(&sample[0]) && all(|item| item.inside().is_none()) => Self::Flat,
            () if is_call && sample.len() == 1 => Self::Other,
            () if !all(|item| item.inside().is_some()) => Self::Other,
            () if sample[0].inside().is_some_and(is_point) => Self::Points,
            () if sample[0].inside().is_some_and(is_row) => Self::Rows,
            () => Self::Other,
        }
    }
}

fn is_cell(item: &Item) -> bool {
    let is_mark =
        item.string().is_some_and(|mark| mark.chars().count() <= 1) || ["T", "F"].contains(&item.value);
    item.key.is_none() && (is_mark || !matches!(Value::of(item.text()), Value::Text | Value::Empty))
}

fn is_strings(sample: &[Item]) -> bool {
    let is_long = |item: &Item| item.text().chars().nth(1).is_some();
    let are_drawn = sample.iter().all(|item| item.string().is_some_and(is_drawn));
    are_drawn && sample.len() > 1 && sample.iter().any(is_long)
}

fn is_drawn(row: &str) -> bool {
    let mut marks: Vec<char> = row.chars().take(200).collect();
    marks.sort_unstable();
    marks.dedup();
    marks.iter().all(char::is_ascii_digit) || (marks.len() <= 2 && !marks.contains(&','))
}

/// Whether `inside` is one row of cells. R's heading `[,1]` is none.
pub(super) fn is_row(inside: &str) -> bool {
    let first = items(inside).take(2);
    let is_cells = first.clone().next().is_some() && first.clone().all(|item| is_cell(&item));
    is_cells && !inside.starts_with(',') && !inside.trim_end().trim_end_matches(';').contains(';')
}

pub(super) fn is_point(inside: &str) -> bool {
    let entries: Vec<Item> = items(inside).take(SAMPLE).collect();
    axes(&entries).is_some() && entries.iter().all(|entry| entry.inside().is_none())
}

/// The entries that give x and y.
pub(super) fn axes<'a>(entries: &[Item<'a>]) -> Option<(Item<'a>, Item<'a>, PairOrder)> {
    table::axes(|names| entries.iter().copied().find(|entry| entry.has_key(names)))
}

/// The rows of a flat list, which semicolons or line ends separate, as in MATLAB.
pub(super) fn flat_rows(inside: &str) -> impl Iterator<Item = &str> + Clone {
    let code = lines(inside).map(|line| line.split_once('%').map_or(line, |(code, _)| code));
    code.flat_map(|line| line.split(';')).filter(|row| items(row).next().is_some())
}

/// The sides that the other entries of an object, or the other arguments of a call, give a board.
#[derive(Clone, Copy, Default)]
pub(super) struct Sides {
    pub width: Option<u64>,
    pub height: Option<u64>,
    /// R's `byrow`.
    pub by_rows: bool,
}

impl Sides {
    /// Takes what `entry` says of the sides, and says whether it does. Numbers without keys are those of R's `matrix`.
    pub fn note(&mut self, entry: &Item, callee: &str) -> bool {
        let values = items(entry.inside().unwrap_or(entry.value)).take(3);
        let numbers: Option<Vec<u64>> = values.map(|item| item.text().parse().ok()).collect();
        let is_positional = entry.key.is_none() && callee == "matrix" && entry.inside().is_none();
        match *numbers.unwrap_or_default() {
            [side] if entry.has_key("width w cols columns ncol ncols") => self.width = Some(side),
            [side] if entry.has_key("height h rows nrow nrows") => self.height = Some(side),
            [side] if entry.has_key("size side") => (self.width, self.height) = (Some(side), Some(side)),
            [side] if is_positional && self.height.is_none() => self.height = Some(side),
            [side] if is_positional => self.width = Some(side),
            [rows, columns]
                if entry.has_key("shape dim .Dim") || (rows == columns && entry.has_key("size")) =>
            {
                (self.width, self.height) = (Some(columns), Some(rows));
            }
            _ if is_positional || entry.key.is_some_and(|key| key.len() > 1 && "byrow".starts_with(key)) => {
                self.by_rows = entry.value.starts_with(['T', '1']);
            }
            _ => return false,
        }
        true
    }

    /// The width and height that a flat list of so many cells fills.
    pub fn filled_by(self, cells: u64) -> Option<(u64, u64)> {
        let width = self.width.or_else(|| cells.checked_div(self.height?))?;
        let height = self.height.or_else(|| cells.checked_div(width))?;
        (width.checked_mul(height) == Some(cells)).then_some((width, height))
    }

    pub fn is_given(self) -> bool {
        self.width.or(self.height).is_some()
    }
}
