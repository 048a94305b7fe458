//! From a document to bytes, and what the writers share.

use std::io::{self, Write};

use flate2::{Compression, write::GzEncoder};
use lifelab_model::{Pattern, Point, Rect, Rule, Snapshot, Space, rule::RuleSources};

use super::{
    Document, Format, Loss, Output, Result, Syntax, WriteError,
    apgcode::Namer,
    declaration::noted_rule,
    harmless,
    limits::MAX_BLOCKS,
    loss::losses_with,
    parser::triangle_offset,
    text::{after, lines},
};

/// Writes a pattern, and returns what the format could not hold. A pattern that is too large for the format
/// is refused before any of it is written. The file goes to `sink` piece by piece, and is never held in memory.
pub fn write(
    document: &Document,
    format: Format,
    sink: &mut dyn Write,
    namer: Namer,
) -> Result<Vec<Loss>, WriteError> {
    let Format { syntax, gzip } = format;
    let apgcode = (syntax == Syntax::Apgcode).then(|| namer(&document.snapshot)).transpose()?;
    let write_to = |sink: &mut dyn Write| {
        let mut output = Output::new(sink);
        match &apgcode {
            Some((prefix, body)) => writeln!(output, "{prefix}_{body}")?,
            None => syntax.codec().write.ok_or(WriteError::ReadOnly(syntax))?(document, &mut output)?,
        }
        output.flush().map_err(WriteError::Io)
    };
    if gzip {
        let mut encoder = GzEncoder::new(sink, Compression::default());
        write_to(&mut encoder)?;
        encoder.finish()?.flush()?;
    } else {
        write_to(sink)?;
    }
    Ok(losses_with(document, syntax, apgcode))
}

/// The bounding box of `pattern`. Triangles are padded so that the corner points down, as readers assume.
pub(super) fn tight_box(snapshot: &Snapshot, pattern: &Pattern) -> Rect {
    let bounds = pattern.bounding_box().map(|bounds| padded(bounds, snapshot));
    bounds.unwrap_or_else(|| Rect::new(Point::default(), 0u8, 0u8))
}

/// `area`, grown leftward and upward if need be to start with a triangle that points down.
pub(super) fn padded(area: Rect, Snapshot { rule, space, .. }: &Snapshot) -> Rect {
    let (dx, dy) = triangle_offset(&area.corner, rule, space);
    Rect::new(area.corner.offset(-dx, -dy), area.width + dx as u8, area.height + dy as u8)
}

/// Refuses a pattern whose tree would take too long to write out.
pub(super) fn check_size(pattern: &Pattern, most_cells: u64, syntax: Syntax) -> Result<(), WriteError> {
    let count = pattern.block_count();
    let is_crowded = || count * 4096 > most_cells && pattern.population() > most_cells.into();
    if count > MAX_BLOCKS || is_crowded() { Err(WriteError::TooLarge(syntax)) } else { Ok(()) }
}

/// Whether the rule must be written where it is optional: for any rule but Life on the plane, and where a comment
/// would otherwise be taken for the rule.
pub(super) fn needs_rule(document: &Document) -> bool {
    let Snapshot { rule, space, .. } = &document.snapshot;
    let is_rule = |comment: &String| noted_rule(comment, &RuleSources::default()).is_some();
    *rule != Rule::default() || *space != Space::PLANE || document.comments.iter().any(is_rule)
}

/// Writes the name, the author and the comments, each line behind the prefix for its kind.
pub(super) fn write_notes(document: &Document, prefixes: [&str; 3], output: &mut Output) -> io::Result<()> {
    let kinds = [document.name.as_slice(), document.author.as_slice(), &document.comments];
    for (prefix, notes) in prefixes.into_iter().zip(kinds) {
        for line in notes.iter().flat_map(|note| lines(note).chain(note.is_empty().then_some(""))) {
            // The reader drops one blank. Adding one keeps an indent whole, and keeps `Rule:` a comment.
            let needs_gap = prefix == "!" && (line.starts_with(' ') || after(line, "Rule:").is_some());
            let gap = if needs_gap { " " } else { "" };
            writeln!(output, "{}", format!("{prefix}{gap}{}", harmless(line)).trim_end())?;
        }
    }
    Ok(())
}
