//! A neighbourhood as a list of cells, and as a picture made of text.

use super::{Offset, RuleError};
use crate::Lattice;

/// The most columns or rows from the centre of a picture to its edge.
const MOST_RANGE: usize = 500;
const MOST_SIDE: usize = 2 * MOST_RANGE + 1;

const NEIGHBOUR_MARKS: &str = "oO*xX#1■⬢▼▲";
const BLANK_MARKS: &str = ".0-_·";
const CENTRE_MARKS: &str = "+@cC▽";

/// A cell that counts toward another's fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbour {
    /// How far to the right it lies.
    pub dx: i64,
    /// How far down it lies.
    pub dy: i64,
    /// What it counts for.
    pub weight: i64,
}

/// The cells around a cell that decide its fate. A triangle's are for one that points down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbours(pub(super) Vec<Neighbour>);

impl Neighbours {
    /// The cells at these offsets, each counted once.
    pub fn unweighted(cells: impl IntoIterator<Item = Offset>) -> Self {
        Self::weighted(cells, |_| 1)
    }

    pub(super) fn weighted(cells: impl IntoIterator<Item = Offset>, weight: impl Fn(Offset) -> i64) -> Self {
        let cells = cells.into_iter().map(|(dx, dy)| Neighbour { dx, dy, weight: weight((dx, dy)) });
        let mut cells: Vec<_> =
            cells.filter(|cell| cell.weight != 0 && (cell.dx, cell.dy) != (0, 0)).collect();
        cells.sort_unstable_by_key(|cell| (cell.dy, cell.dx));
        Self(cells)
    }

    /// Reads a picture with `o` for each neighbour, `.` for other cells and `+` for the cell itself, which may
    /// be left unmarked if it is in the middle. Blanks and commas between the marks are passed over.
    pub fn from_picture(bytes: &[u8]) -> Result<Self, RuleError> {
        read_picture(&encoding_rs::UTF_8.decode(bytes).0).map_err(RuleError::Picture)
    }

    /// The cells in reading order, without the centre.
    pub fn cells(&self) -> &[Neighbour] {
        &self.0
    }

    /// The most columns and the most rows from the centre to a neighbour.
    pub fn reach(&self) -> (i64, i64) {
        let farthest = |offset: fn(&Neighbour) -> i64| self.0.iter().map(offset).max().unwrap_or(0);
        (farthest(|cell| cell.dx.abs()), farthest(|cell| cell.dy.abs()))
    }

    /// What the cell at an offset counts for.
    pub fn weight(&self, dx: i64, dy: i64) -> i64 {
        let found = self.0.binary_search_by_key(&(dy, dx), |cell| (cell.dy, cell.dx));
        found.map_or(0, |index| self.0[index].weight)
    }

    /// Draws the cells in their own shape, or as their weights, around a `+`.
    pub fn picture(&self, lattice: Lattice) -> String {
        let (across, down) = self.reach();
        let is_weighted = self.0.iter().any(|cell| cell.weight != 1);
        let width = self.0.iter().map(|cell| cell.weight.to_string().len()).max().unwrap_or(1);
        let mark = |dx: i64, dy: i64| match (self.weight(dx, dy), lattice) {
            _ if (dx, dy) == (0, 0) => "+".to_owned(),
            (0, _) => "·".to_owned(),
            (weight, _) if is_weighted => weight.to_string(),
            (_, Lattice::Square) => "■".to_owned(),
            (_, Lattice::Hexagonal) => "⬢".to_owned(),
            (_, Lattice::Triangular) => if (dx + dy) % 2 == 0 { "▼" } else { "▲" }.to_owned(),
        };
        let line = |dy: i64| {
            // Hexagons touch the cells to their north-west and south-east, so each row starts half a cell sooner.
            let indent =
                if lattice == Lattice::Hexagonal { (down - dy) as usize * (width + 1) / 2 } else { 0 };
            let marks: Vec<_> = (-across..=across).map(|dx| format!("{:>width$}", mark(dx, dy))).collect();
            format!("{:indent$}{}\n", "", marks.join(" "))
        };
        (-down..=down).map(line).collect()
    }
}

fn read_picture(text: &str) -> Result<Neighbours, String> {
    const MARKS: &str = "use o for a neighbour, . for any other cell and + for the cell itself";
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..).zip(text.trim_end().lines()).filter(|(_, line)| !line.starts_with('!'));
    let lines: Vec<(usize, &str)> = lines.skip_while(|(_, line)| line.trim().is_empty()).collect();
    let is_gap = |mark: char| mark.is_whitespace() || mark == ',' || mark == ';';
    let (mut cells, mut centres, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    for (y, &(number, line)) in (0..).zip(&lines) {
        let fields = line.split(is_gap).filter(|field| !field.is_empty());
        // In a matrix, the point of `1.0` is no cell.
        let is_matrix = fields.clone().nth(1).is_some();
        let is_decimal = |field: &str| {
            matches!((field.get(..2), field.parse()), (Some("0."), Ok(0.0f64)) | (Some("1."), Ok(1.0)))
        };
        let fields = fields.map(|field| if is_matrix && is_decimal(field) { &field[..1] } else { field });
        let marks: Vec<char> = fields.flat_map(str::chars).collect();
        if marks.len().max(lines.len()) > MOST_SIDE {
            return Err(format!(
                "it has over {MOST_SIDE} rows or columns; the range is at most {MOST_RANGE}"
            ));
        }
        for (x, &mark) in (0..).zip(&marks) {
            match mark {
                _ if NEIGHBOUR_MARKS.contains(mark) => cells.push((x, y)),
                _ if CENTRE_MARKS.contains(mark) => centres.push((x, y)),
                _ if BLANK_MARKS.contains(mark) => {}
                _ => return Err(format!("line {number} has {mark:?}; {MARKS}")),
            }
        }
        widths.push(marks.len());
    }
    let (width, height) = (widths.iter().copied().max().unwrap_or(0), lines.len());
    // Short rows are common in plain text, but where there are blanks too, those may stand for cells.
    let has_gaps = lines.iter().any(|(_, line)| line.trim_end().contains(is_gap));
    if has_gaps && widths.iter().any(|&length| length != width) {
        return Err(format!("its rows differ in length, and blanks do not count as cells; {MARKS}"));
    }
    let (x, y) = match centres[..] {
        [centre] => centre,
        [] if cells.is_empty() || width % 2 == 1 && height % 2 == 1 => (width as i64 / 2, height as i64 / 2),
        [] => return Err(format!("{width}×{height} cells have no middle; mark the cell itself with +")),
        _ => return Err(format!("it marks {} cells as the centre; {MARKS}", centres.len())),
    };
    let neighbours = Neighbours::unweighted(cells.into_iter().map(|(column, row)| (column - x, row - y)));
    if neighbours.0.is_empty() { Err(format!("it has no neighbours; {MARKS}")) } else { Ok(neighbours) }
}
