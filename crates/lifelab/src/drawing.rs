//! Small patterns as text.

use lifelab_core::{Lattice, Pattern, Rect, Rule, Space};

/// The most columns and rows of text that a drawing takes.
const MAX_COLUMNS: u64 = 100;
const MAX_ROWS: u64 = 50;

/// The cells to show: the whole grid if that is small enough, or else the bounds of the pattern if they are.
fn area(lattice: Lattice, space: &Space, bounds: Option<&Rect>) -> Option<Rect> {
    let is_small = |area: &Rect| {
        area.size().is_some_and(|(width, height)| {
            let columns = match lattice {
                Lattice::Square => width.saturating_mul(2),
                Lattice::Hexagonal => width.saturating_mul(2).saturating_add(height),
                Lattice::Triangular => width,
            };
            columns <= MAX_COLUMNS && height <= MAX_ROWS
        })
    };
    bounds.and_then(|bounds| space.area().into_iter().chain([bounds.clone()]).find(is_small))
}

/// Draws the `cells` within `bounds` and then a blank line, if they are few enough. State 1 takes the shape of a cell;
/// higher states are digits, then letters.
pub fn draw(cells: impl FnOnce() -> Pattern, bounds: Option<&Rect>, rule: &Rule, space: &Space) -> String {
    let Some(area) = area(rule.lattice(), space, bounds) else { return String::new() };
    let (pattern, lattice) = (cells(), rule.lattice());
    let (width, height) = area.size().unwrap_or_default();
    let mut text = String::new();
    for y in 0..height {
        // Hexagons touch the cells to their north-west and south-east, so each row starts half a cell sooner.
        let indent = if lattice == Lattice::Hexagonal { height - 1 - y } else { 0 };
        let mut line = " ".repeat(indent as usize);
        for x in 0..width {
            let at = area.corner.offset(x, y);
            line.push(match (pattern.state(&at), lattice) {
                (0, _) => '·',
                (1, Lattice::Square) => '■',
                (1, Lattice::Hexagonal) => '⬢',
                (1, Lattice::Triangular) if at.is_odd() == space.corner().is_odd() => '▼',
                (1, Lattice::Triangular) => '▲',
                (state, _) => char::from_digit(state.into(), 36).unwrap_or('+'),
            });
            if lattice != Lattice::Triangular {
                line.push(' ');
            }
        }
        text += line.trim_end();
        text.push('\n');
    }
    text + "\n"
}
