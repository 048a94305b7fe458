//! What a list of coordinates may leave unsaid: which number is the row, and where counting starts.

use lifelab_model::{Point, Rect, Space};
use serde::{Deserialize, Serialize};

lifelab_model::named_enum! {
    /// What the two numbers of a pair are.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub enum PairOrder {
        /// The column, then the row.
        #[default]
        Xy = "x,y",
        /// The row, then the column.
        RowColumn = "row,col",
    }
}

lifelab_model::named_enum! {
    /// How a list numbers the cells of a finite grid.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub enum CountFrom {
        /// The top-left cell is (0, 0), as in Python and C.
        Zero = "0",
        /// The top-left cell is (1, 1), as in R and MATLAB.
        One = "1",
        /// The middle cell is (0, 0), as in Golly and in the lists that are written here.
        Centre = "centre",
    }
}

impl CountFrom {
    /// Where a list's (0, 0) lies on a grid with this top-left corner.
    pub fn origin(self, corner: &Point) -> Point {
        match self {
            Self::Zero => corner.clone(),
            Self::One => corner.offset(-1, -1),
            Self::Centre => Point::default(),
        }
    }
}

/// What is needed to place a list of coordinates on a finite grid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellList {
    /// Whether the list speaks of x and y, or of rows and columns.
    pub order: PairOrder,
    /// The box around every listed cell, dead ones included.
    pub extent: Rect,
    /// The width and height of the board, if the file gives them.
    pub size: Option<(u64, u64)>,
    /// How it counts, if the user has said.
    pub count_from: Option<CountFrom>,
}

impl CellList {
    /// The ways of counting that put the whole list on the grid.
    pub fn fitting(&self, space: &Space) -> Vec<CountFrom> {
        let fits = |way: &CountFrom| {
            let Point { x, y } = way.origin(&space.corner());
            let placed = Rect { corner: self.extent.corner.offset(x, y), ..self.extent.clone() };
            self.count_from.is_none_or(|asked| asked == *way) && space.holds(&placed)
        };
        let mut ways: Vec<CountFrom> = CountFrom::ALL.into_iter().filter(fits).collect();
        // Rows and columns count from the middle only if nothing else explains them.
        if self.order == PairOrder::RowColumn && ways.len() > 1 {
            ways.retain(|&way| way != CountFrom::Centre);
        }
        ways
    }
}
