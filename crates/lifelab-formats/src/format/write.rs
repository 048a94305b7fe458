//! From a document to bytes, and what the writers share.

use std::io::{self, Write};

use flate2::{Compression, write::GzEncoder};
use lifelab_model::{
    Lattice, Pattern, Point, Rect, Rule, Snapshot, Space, pattern::Placed, rule::RuleSources,
};

use super::{
    Document, Format, Loss, Syntax, WriteError,
    apgcode::Namer,
    declaration::noted_rule,
    draft::parity_offset,
    harmless, life,
    limits::MAX_BLOCKS,
    losses, macrocell,
    output::Output,
    picture, plaintext, rle, table,
    text::{after, lines},
};

/// Writes a pattern, and returns what the format could not hold. A pattern that is too large for the format
/// is refused before any of it is written.
pub fn write(
    document: &Document,
    format: Format,
    mut sink: impl Write,
    namer: Namer,
) -> Result<Vec<Loss>, WriteError> {
    if format.gzip {
        let mut packer = GzEncoder::new(sink, Compression::default());
        write_plain(document, format.syntax, &mut packer, namer)?;
        packer.finish()?.flush()?;
    } else {
        write_plain(document, format.syntax, &mut sink, namer)?;
    }
    Ok(losses(document, format.syntax, namer))
}

/// What is to be said of a file that holds the whole pattern, and that Golly still cannot open.
pub fn caveat(document: &Document, syntax: Syntax) -> Option<String> {
    // Golly reads macrocell only into its hashing algorithms, which do not run these rules.
    let rule = &document.snapshot.rule;

    let kind = match () {
        () if syntax != Syntax::Macrocell || rule.file_text().is_some() => return None,
        () if rule.to_string().starts_with('R') => "a Larger than Life rule",
        () if rule.background_flashes() => "a B0 rule whose background flashes",
        () => return None,
    };
    Some(format!("Golly cannot open a macrocell file under {kind}; save as .rle to open it there"))
}

fn write_plain(
    document: &Document,
    syntax: Syntax,
    sink: &mut dyn Write,
    namer: Namer,
) -> Result<(), WriteError> {
    let output = &mut Output::new(sink);
    match syntax {
        Syntax::Rle => rle::write(document, output),
        Syntax::Plaintext => plaintext::write(document, output),
        Syntax::Life105 => life::write_blocks(document, output),
        Syntax::Life106 => life::write_cells(document, output),
        Syntax::Macrocell => macrocell::write(document, output),
        Syntax::MCell => Err(WriteError::ReadOnly(syntax)),
        Syntax::Apgcode => {
            namer(&document.snapshot).and_then(|(prefix, body)| Ok(writeln!(output, "{prefix}_{body}")?))
        }
        Syntax::Matrix => table::write_matrix(document, output),
        Syntax::Coordinates => table::write_coordinates(&document.snapshot, output),
        Syntax::Png => picture::write_png(document, output),
        Syntax::Pbm => picture::write_pbm(document, output),
    }?;
    Ok(output.flush()?)
}

/// The cells that a format with two states shows as live.
pub(super) fn two_states(Snapshot { pattern, rule, .. }: &Snapshot) -> Pattern {
    match rule.states() {
        _ if rule.has_marks() => pattern.odd_states(),
        2 => pattern.clone(),
        _ => pattern.map_states(|_| 1),
    }
}

/// The bounding box of `pattern`. Triangles are padded so that the corner points down, as readers assume.
pub(super) fn tight_box(snapshot: &Snapshot, pattern: &Pattern) -> Rect {
    pattern
        .bounding_box()
        .map_or_else(|| Rect::new(Point::default(), 0u8, 0u8), |bounds| padded(bounds, snapshot))
}

/// `area`, grown leftward and upward if need be to start with a triangle that points down.
pub(super) fn padded(area: Rect, Snapshot { rule, space, .. }: &Snapshot) -> Rect {
    let (dx, dy) =
        if rule.lattice() == Lattice::Triangular { parity_offset(&area.corner, space) } else { (0, 0) };
    Rect::new(area.corner.offset(-dx, -dy), area.width + dx as u8, area.height + dy as u8)
}

/// The blocks of `pattern` row by row, and where the corner of block (0, 0) lies as seen from `origin`.
/// They are cut as the tree has them, which costs nothing.
pub(super) fn blocks(
    pattern: &Pattern,
    origin: &Point,
    most_cells: u64,
    syntax: Syntax,
) -> Result<(Vec<Placed>, (i64, i64)), WriteError> {
    let count = pattern.block_count();
    if count > MAX_BLOCKS || (count * 4096 > most_cells && pattern.population() > most_cells.into()) {
        return Err(WriteError::TooLarge(syntax));
    }
    let tree = pattern.tree().0;
    let [dx, dy] = [&tree.x - &origin.x, &tree.y - &origin.y]
        .map(|offset| i64::try_from(offset & num_bigint::BigInt::from(63)).unwrap_or(0));
    let blocks = pattern.blocks(&origin.offset(dx, dy)).map_err(|_| WriteError::TooLarge(syntax))?;
    Ok((blocks, (dx, dy)))
}

/// Whether a format whose rule is optional must name it: for any rule but Life on the plane, and where a comment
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
            // A blank keeps a comment from being read as plaintext's own line for the rule.
            let gap = if prefix == "!" && after(line, "Rule:").is_some() { " " } else { "" };
            writeln!(output, "{}", format!("{prefix}{gap}{}", harmless(line)).trim_end())?;
        }
    }
    Ok(())
}
