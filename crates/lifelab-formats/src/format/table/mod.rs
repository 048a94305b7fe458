//! Tables of numbers, as R, MATLAB, NumPy and spreadsheets save them: matrices and lists of coordinates.

mod coordinates;
mod fields;
mod flattened;
mod headings;
mod matrix;
pub(super) mod pairs;
mod printout;

pub(super) use coordinates::{
    COORDINATES, Columns, ListReader, MAX_COLUMNS, STATES, axes, is_coordinate_header,
};
pub(super) use fields::{Marks, Value, is_row, is_spreadsheet_error, unclear};
pub(super) use flattened::check_cells;
pub(super) use matrix::{MATRIX, uneven};
pub(super) use printout::join_blocks;
