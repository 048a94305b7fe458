//! Tables of numbers, as R, MATLAB, NumPy and spreadsheets save them: matrices and lists of coordinates.

mod coordinates;
mod fields;
mod headings;
mod matrix;
mod printout;

pub(super) use coordinates::{is_coordinate_header, read_coordinates, write_coordinates};
pub(super) use fields::{is_row, is_sheet_error};
pub(super) use matrix::{read_matrix, write_matrix};
pub(super) use printout::unwrapped;
