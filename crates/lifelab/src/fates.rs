//! `lifelab convert --show`: the next step as a matrix to check by eye.

use lifelab_core::{
    format::Document,
    memory,
    rule::{CellFate, Detail, Fates},
    rules::refuse_chance,
};

use crate::{Failure, terminal};

pub fn print(detail: Detail, document: &Document) -> Result<(), Failure> {
    let Document { snapshot, frame, .. } = document;
    if detail != Detail::Counts {
        refuse_chance(&snapshot.rule, "a mask")?;
    }
    let size = snapshot.space.area().or(frame.clone()).or_else(|| snapshot.pattern.bounding_box());
    let cells = size.and_then(|area| area.size()).and_then(|(width, height)| width.checked_mul(height));
    // `Fates` refuses a larger area itself, with a message that more memory would not change.
    memory::reserve(cells.filter(|&cells| cells <= 1 << 22).unwrap_or(0) * size_of::<CellFate>() as u64)?;
    let Fates { area, rows } = Fates::new(&document.snapshot, document.frame.as_ref())?;
    if document.snapshot.space.size().is_none() && document.frame.is_none() {
        terminal::remark("top-left cell", format!("({}, {})", area.corner.x, area.corner.y));
    }
    let entry = |fate: &CellFate| fate.detail(detail);
    let width = rows.iter().flatten().map(|fate| entry(fate).to_string().len()).max().unwrap_or(0);
    let line = |row: &Vec<CellFate>| {
        row.iter().map(|fate| format!("{:width$}", entry(fate))).collect::<Vec<_>>().join(" ") + "\n"
    };
    rows.iter().try_for_each(|row| terminal::print(&line(row)))
}
