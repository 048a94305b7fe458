//! The usual mistakes in a first Life program.

/// Where in a program a mistake lies. A program makes at most one mistake in each part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Reading,
    Edges,
    Step,
    Length,
    Saving,
    /// It stands for many mistakes, which are told apart by [inference](super::inference).
    Inferred,
}

macro_rules! mistakes {
    ($($mistake:ident = $part:ident, $name:literal, $description:literal;)*) => {
        /// One way for a program to go wrong. It prints as the end of the sentence "The program ...".
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, thiserror::Error)]
        pub enum Mistake { $(#[doc = $description] #[error($description)] #[serde(rename = $name)] $mistake,)* }

        const TABLE: &[(Mistake, Part, &str)] = &[$((Mistake::$mistake, Part::$part, $name)),*];
    };
}

mistakes! {
    WrappedEdges = Edges, "wrapped-edges", "has edges that wrap round";
    DeadEdges = Edges, "dead-edges", "has dead edges";
    NoEdges = Edges, "no-edges", "lets cells live beyond the edges, and saves only those within";
    WrapsLeftRightOnly = Edges, "wraps-left-right-only", "wraps the left and right edges only";
    WrapsTopBottomOnly = Edges, "wraps-top-bottom-only", "wraps the top and bottom edges only";
    WrapsBackwardOnly = Edges, "wraps-backward-only", "wraps at the top and left edges only, as an index of -1 does in Python";
    RowsRunOn = Edges, "rows-run-on", "joins the end of each row to the start of the next, as a flattened grid does";
    RepeatedEdges = Edges, "repeated-edges", "treats the cells beyond an edge as copies of the cells on that edge";
    FrozenBorder = Edges, "frozen-border", "never updates the cells along the edges";
    ClearedBorder = Edges, "cleared-border", "leaves the cells along the edges dead";
    EmptySlice = Edges, "empty-slice", "finds no neighbours in the first row and the first column, as a slice that starts at -1 does in Python";
    InPlaceByRows = Step, "in-place-by-rows", "updates the grid in place, row by row, so that later cells see new states";
    InPlaceByColumns = Step, "in-place-by-columns", "updates the grid in place, column by column, so that later cells see new states";
    CountsItself = Step, "counts-itself", "counts the cell itself among its neighbours";
    OneShort = Length, "one-generation-short", "takes one generation too few";
    OneOver = Length, "one-generation-over", "takes one generation too many";
    Unchanged = Length, "unchanged", "saves the start unchanged";
    Transposed = Saving, "transposed", "saves the grid transposed, with rows for columns";
    UpsideDown = Saving, "upside-down", "saves the grid upside down";
    Mirrored = Saving, "mirrored", "saves the grid with left and right exchanged";
    Inverted = Saving, "inverted", "saves live cells as dead, and dead ones as live";
    KeepsPadding = Saving, "keeps-padding", "saves a ring of padding around the grid";
    Moved = Saving, "moved", "saves the right shape in the wrong place";
    DropsFirstRow = Reading, "drops-first-row", "takes the first row of the start for a header, as read.csv does without header = FALSE";
    DropsFirstColumn = Reading, "drops-first-column", "takes the first column of the start for the names of the rows";
    OtherEdges = Inferred, "other-edges", "treats the edges in another way";
    OtherNeighbours = Inferred, "other-neighbours", "counts other cells as neighbours";
    OtherRule = Inferred, "other-rule", "does something else with some counts";
}

impl Mistake {
    /// Every mistake that gives one answer from the whole start, the commoner ones of each part first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().filter(|entry| !matches!(entry.1, Part::Reading | Part::Inferred)).map(|entry| entry.0)
    }

    /// Its name in tables and file names.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub(super) fn part(self) -> Part {
        TABLE[self as usize].1
    }
}
