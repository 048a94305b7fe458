//! The usual mistakes in a first Life program.

use std::fmt;

/// One way for a program to go wrong. It prints as the end of the sentence "The program ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the table below says what each is")]
pub enum Mistake {
    WrappedEdges,
    DeadEdges,
    NoEdges,
    WrapsLeftRightOnly,
    WrapsTopBottomOnly,
    WrapsBackwardOnly,
    RowsRunOn,
    RepeatedEdges,
    FrozenBorder,
    ClearedBorder,
    InPlaceByRows,
    InPlaceByColumns,
    CountsItself,
    OneShort,
    OneOver,
    Unchanged,
    Transposed,
    UpsideDown,
    Mirrored,
    Inverted,
    KeepsPadding,
    Moved,
}

/// Where in a program a mistake lies. A program makes at most one mistake in each part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Edges,
    Step,
    Length,
    Saving,
}

#[rustfmt::skip]
const TABLE: [(Mistake, Part, &str, &str); 22] = [
    (Mistake::WrappedEdges, Part::Edges, "wrapped-edges", "has edges that wrap round"),
    (Mistake::DeadEdges, Part::Edges, "dead-edges", "has dead edges"),
    (Mistake::NoEdges, Part::Edges, "no-edges", "lets cells live beyond the edges, and saves only those within"),
    (Mistake::WrapsLeftRightOnly, Part::Edges, "wraps-left-right-only", "wraps the left and right edges only"),
    (Mistake::WrapsTopBottomOnly, Part::Edges, "wraps-top-bottom-only", "wraps the top and bottom edges only"),
    (Mistake::WrapsBackwardOnly, Part::Edges, "wraps-backward-only", "wraps at the top and left edges only, as an index of -1 does in Python"),
    (Mistake::RowsRunOn, Part::Edges, "rows-run-on", "joins the end of each row to the start of the next, as a flattened grid does"),
    (Mistake::RepeatedEdges, Part::Edges, "repeated-edges", "treats the cells beyond an edge as copies of the cells on that edge"),
    (Mistake::FrozenBorder, Part::Edges, "frozen-border", "never updates the cells along the edges"),
    (Mistake::ClearedBorder, Part::Edges, "cleared-border", "leaves the cells along the edges dead"),
    (Mistake::InPlaceByRows, Part::Step, "in-place-by-rows", "updates the grid in place, row by row, so that later cells see new states"),
    (Mistake::InPlaceByColumns, Part::Step, "in-place-by-columns", "updates the grid in place, column by column, so that later cells see new states"),
    (Mistake::CountsItself, Part::Step, "counts-itself", "counts the cell itself among its neighbours"),
    (Mistake::OneShort, Part::Length, "one-generation-short", "takes one generation too few"),
    (Mistake::OneOver, Part::Length, "one-generation-over", "takes one generation too many"),
    (Mistake::Unchanged, Part::Length, "unchanged", "saves the start unchanged"),
    (Mistake::Transposed, Part::Saving, "transposed", "saves the grid transposed, with rows for columns"),
    (Mistake::UpsideDown, Part::Saving, "upside-down", "saves the grid upside down"),
    (Mistake::Mirrored, Part::Saving, "mirrored", "saves the grid with left and right exchanged"),
    (Mistake::Inverted, Part::Saving, "inverted", "saves live cells as dead, and dead ones as live"),
    (Mistake::KeepsPadding, Part::Saving, "keeps-padding", "saves a ring of padding around the grid"),
    (Mistake::Moved, Part::Saving, "moved", "saves the right shape in the wrong place"),
];

impl Mistake {
    /// Every mistake, the commoner ones of each part first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().map(|entry| entry.0)
    }

    /// Its name in tables and file names.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub(super) fn part(self) -> Part {
        TABLE[self as usize].1
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(TABLE[*self as usize].3)
    }
}
