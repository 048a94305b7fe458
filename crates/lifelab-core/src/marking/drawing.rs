//! The wrong cells of an answer, drawn in text beside the cells that they came from.

use crate::{
    analysis::marking::{ComparedCell, Differences, Task},
    rule::Detail,
};

/// The panels side by side under their titles, or nothing if there is no excerpt.
pub(super) fn drawing(Differences { excerpt, excerpt_corner, .. }: &Differences, task: &Task) -> String {
    let Some(columns) = excerpt.first().map(Vec::len) else { return String::new() };
    let digit = |number: i32| {
        u32::try_from(number).ok().and_then(|number| char::from_digit(number, 36)).unwrap_or('+')
    };
    let state =
        |state: u8| ['·', '■'].get(usize::from(state)).copied().unwrap_or_else(|| digit(state.into()));
    let value =
        |value: u8| if task.detail == Some(Detail::Counts) { digit(value.into()) } else { state(value) };
    let before = if task.generations == 1 {
        "start".to_owned()
    } else {
        format!("generation {}", task.generations - 1)
    };
    type Symbol<'a> = &'a dyn Fn(&ComparedCell) -> char;
    let panels: [(String, Symbol); 3] = [
        (before, &|cell| state(cell.before)),
        ("your answer".into(), &|cell| value(cell.found)),
        ("wrong cells".into(), &|cell| {
            if cell.found == cell.expected { '·' } else { cell.count.map_or('×', digit) }
        }),
    ];
    let width = panels.iter().map(|(title, _)| title.len()).fold(2 * columns - 1, usize::max);
    let line = |parts: [String; 3]| {
        parts.map(|part| format!("{part:width$}")).join("   ").trim_end().to_owned() + "\n"
    };
    let row =
        |cells: &Vec<ComparedCell>| {
            line(panels.each_ref().map(|(_, symbol)| {
                Vec::from_iter(cells.iter().map(|cell| symbol(cell).to_string())).join(" ")
            }))
        };
    let place = match excerpt_corner {
        [row, column] if *row == 1.into() && *column == 1.into() => String::new(),
        [row, column] => format!(" The drawing starts at row {row}, column {column}."),
    };
    let has_border = excerpt.iter().flatten().any(|cell| cell.found != cell.expected && cell.count.is_none());
    let border = if has_border { " A × is in the border, where every entry must be 0." } else { "" };
    let rows: String = excerpt.iter().map(row).collect();
    let titles = line(panels.each_ref().map(|(title, _)| title.clone()));
    format!("{titles}{rows}Each wrong cell is drawn as its true number of live neighbours.{border}{place}")
}
