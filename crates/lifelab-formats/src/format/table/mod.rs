//! Tables of numbers, as R, MATLAB, NumPy and spreadsheets save them: matrices and lists of coordinates.

mod coordinates;
mod fields;
mod flattened;
mod headings;
mod matrix;
pub(super) mod pairs;
mod printout;

pub(super) use coordinates::{
    AXES, ListReader, MAX_COLUMNS, STATES, TIMES, is_coordinate_header, read_coordinates, write_coordinates,
};
pub(super) use fields::{Marks, Value, is_row, is_sheet_error, unclear};
pub(super) use flattened::check_shape;
pub(super) use matrix::{read_matrix, uneven, write_matrix};
pub(super) use printout::unwrapped;
