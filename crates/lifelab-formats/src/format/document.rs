//! What a file holds, and how it is to be read.

use lifelab_model::{Rect, Rule, Snapshot, rule::RuleSources};
use serde::{Deserialize, Serialize};

use super::{CellList, CountFrom, Listed, PairOrder, Syntax, Warning};

/// A pattern with everything that a file says about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// The cells, rule, grid and generation.
    pub snapshot: Snapshot,
    /// The format that it was read from.
    pub syntax: Option<Syntax>,
    /// Whether the file named a rule. If not, the rule is Life or [`ReadOptions::rule`].
    pub names_rule: bool,
    /// Whether the file named a grid. If so, the cells lie where Golly would put them on it.
    pub names_grid: bool,
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Other comments, a line each.
    pub comments: Vec<String>,
    /// The rows and columns of a matrix, picture or plaintext board, dead margins included. Such a file shows
    /// the true cells, even under a B0 rule.
    pub frame: Option<Rect>,
    /// Whether the rows are of uneven length, so that the frame counts only on a grid of exactly its size.
    pub is_ragged: bool,
    /// Whether the file gives a shape but no position, as plaintext, apgcodes and RLE without `#CXRLE` do.
    pub lacks_position: bool,
    /// The box that an RLE header describes, where the cells were put when they were read.
    pub header_box: Option<Rect>,
    /// For a list of coordinates, what is needed to place it on a finite grid. Placing it clears this.
    pub list: Option<CellList>,
    /// The first 50 patterns in the file, this one included, if it holds several.
    pub patterns: Vec<Listed>,
    /// The first line of the file with something that this document does not hold, such as prose or headings.
    pub unread_line: Option<usize>,
    /// What was readable but suspicious.
    pub warnings: Vec<Warning>,
}

impl From<Snapshot> for Document {
    fn from(snapshot: Snapshot) -> Self {
        Self { snapshot, ..Self::default() }
    }
}

/// What the user says about a file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Where to look for a `.rule` file that the pattern names: its own folder first.
    pub rule_sources: RuleSources,
    /// The rule to use in place of the file's, which then need not be known. The file's grid is kept.
    /// A History pattern keeps only its live cells under any other kind of rule.
    pub rule: Option<Rule>,
    /// Whether `rule` is only a default for its lattice, which a file's own rule on that lattice overrides.
    pub rule_is_default: bool,
    /// Which pattern to take from text that holds several, counted from 1.
    pub pick: Option<usize>,
    /// The most bytes that reading may take; `None` leaves only the fixed limits.
    pub memory: Option<u64>,
    /// Which rows of a matrix or picture of hexagons are drawn half a cell to the right.
    pub stagger: Option<Stagger>,
    /// Whether staggered rows keep their columns, and so their frame. Otherwise they are slanted, as lifelab stores hexagons.
    pub keeps_rows: bool,
    /// Whether a picture's white pixels are the live cells, rather than its black ones.
    pub invert: bool,
    /// The order of a list of pairs that has no header. With this, two columns of numbers are never a matrix.
    pub pairs: Option<PairOrder>,
    /// How a list of coordinates numbers the cells of a finite grid.
    pub count_from: Option<CountFrom>,
    /// Whether to open the cells of a file whose LifeViewer script places more cells. The script is kept as a
    /// comment, and is not run.
    pub ignore_scripts: bool,
    /// Whether a table is one grid, even if each of its rows looks like a whole board.
    pub one_grid: bool,
}

/// The rows of a hexagonal matrix that are drawn half a cell to the right. The top row is row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stagger {
    /// The second row, the fourth, and so on.
    Odd,
    /// The first row, the third, and so on.
    Even,
}
