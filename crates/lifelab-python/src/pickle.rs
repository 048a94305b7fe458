//! A world as plain values. The Python half adds the version of this layout.

use lifelab_core::{
    Point, Snapshot, Space,
    format::{self, Document, ReadOptions, Syntax, WriteError},
    rule::{RuleSources, RuleSpec},
};
use pyo3::prelude::*;

use crate::{errors, values::Integer};

/// The rule string with its grid, the text of the rule's file, the generation, the x and y of the bounding box,
/// and the cells as RLE or macrocell. Those formats may move a pattern, which is why its place is kept apart.
pub type State = (String, Option<String>, Integer, Integer, Integer, String);

/// Beyond this many blocks, a pattern may well be one that only a macrocell can hold.
const MOST_RLE_BLOCKS: u64 = 1 << 18;

fn first_cell(snapshot: &Snapshot) -> Point {
    snapshot.pattern.bounding_box().map(|bounds| bounds.corner).unwrap_or_default()
}

pub fn state(document: Document) -> PyResult<State> {
    let Snapshot { pattern, rule, generation, .. } = &document.snapshot;
    let Point { x, y } = first_cell(&document.snapshot);
    let (text, file, generation) =
        (document.snapshot.rule_string(), rule.file_text().map(str::to_owned), generation.clone());
    let bare =
        Snapshot { rule: rule.clone(), space: Space::PLANE, ..Snapshot::new(pattern.translated(-&x, -&y)) };
    let (is_small, bare) =
        (pattern.block_count() <= MOST_RLE_BLOCKS, Document { snapshot: bare, ..document });
    let write = |syntax: Syntax| {
        let mut cells = Vec::new();
        format::write(&bare, syntax.into(), &mut cells).map(|_| cells)
    };
    let cells = match write(if is_small { Syntax::Rle } else { Syntax::Macrocell }) {
        Err(WriteError::TooLarge(Syntax::Rle)) => write(Syntax::Macrocell),
        written => written,
    };
    let cells = String::from_utf8(cells.map_err(errors::value)?).map_err(errors::value)?;
    Ok((text, file, generation.into(), Integer(x), Integer(y), cells))
}

pub fn restore(
    (rule, file, Integer(generation), Integer(x), Integer(y), cells): State,
) -> PyResult<Document> {
    let sources = RuleSources { embedded: file, ..RuleSources::default() };
    let RuleSpec { rule, space, .. } = RuleSpec::parse(&rule, &sources).map_err(errors::raise)?;
    let options = ReadOptions { rule: Some(rule.clone()), ignore_scripts: true, ..ReadOptions::default() };
    let document = format::read(cells.as_bytes(), &options).map_err(errors::value)?;
    let first = first_cell(&document.snapshot);
    let pattern = document.snapshot.pattern.translated(x - first.x, y - first.y);
    let (space, generation) = (space.unwrap_or_default(), generation.try_into().map_err(errors::value)?);
    Ok(Document { snapshot: Snapshot { pattern, rule, space, generation }, ..document })
}
