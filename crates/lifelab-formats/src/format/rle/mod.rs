//! Run-length encoding, with Golly's positions, generations and states.

mod decoder;
mod header;
mod write;

pub(super) use decoder::{Decoder, Dialect};
pub(super) use header::Header;

use lifelab_model::{Pattern, Point};

use super::{
    Codec, Found, Parser, Part, Placement, ReadError, Reader, Result,
    parser::RleBox,
    text::{after, end_of, first_line, is_digit, lines, number, pair, quoted, trimmed},
};

pub(super) const CODEC: Codec = Codec {
    name: "RLE",
    endings: &["rle"],
    read: Reader::Layout(read),
    write: Some(write::write),
    holds: &[Part::Notes, Part::RuleFile, Part::States, Part::Marks, Part::Generation],
    moves: |_| false,
};

/// Whether a character may appear in two-state data before its `!`.
pub(super) fn is_two_state_symbol(character: char) -> bool {
    matches!(character, '0'..='9' | 'b' | 'o' | '$')
}

/// Whether a character may appear in any data before its `!`.
pub(super) fn is_symbol(character: char) -> bool {
    is_two_state_symbol(character) || matches!(character, '.' | 'A'..='X' | 'p'..='y')
}

/// Whether a word is RLE data, rather than prose or part of a rule.
pub(super) fn is_data(word: &str) -> bool {
    let (data, ended) = word.split_once('!').map_or((word, false), |(data, _)| (data, true));
    let counted = data.contains(is_digit);
    if data.chars().all(is_two_state_symbol) {
        ended || data.contains('$') || (counted && data.contains(['b', 'o']))
    } else {
        data.chars().all(is_symbol) && (data.contains('$') || (ended && (counted || data.len() == 1)))
    }
}

fn read<'a>(found: &Found<'a>, parser: &mut Parser<'a>) -> Result<Pattern> {
    let (header, data) =
        if found.headed { Header::split(found.body) } else { (Header::default(), found.body) };
    let mut area = RleBox::default();
    for comment in lines(found.lead).map(trimmed).filter(|line| !line.is_empty()) {
        match comment.strip_prefix('#') {
            Some(comment) => read_comment(comment, &mut area, parser)?,
            None => parser.comment(comment),
        }
    }
    if let Some(key) = header.unknown {
        bail!(key, "an RLE header may have the keys x, y and rule, but not {}", quoted(key));
    }
    let side = |side: Option<&str>| side.map_or(Ok(0), |side| number::<u64>(side, "a size"));
    let size = (side(header.width)?, side(header.height)?);
    parser.set_rule(header.rule.unwrap_or_default());
    header.generation.into_iter().for_each(|generation| parser.set_generation(generation));

    let (mut decoder, mut rest) = (Decoder::new(Dialect::Rle, size), data);
    let ended = loop {
        rest = decoder.feed(rest, parser)?;
        let Some(comment) = rest.strip_prefix('#') else { break !rest.is_empty() };
        let comment = first_line(comment);
        read_comment(comment, &mut area, parser)?;
        rest = &rest[1 + comment.len()..];
    };
    let end = if ended { rest } else { end_of(found.body) };
    let (pattern, (width, height)) = decoder.finish(end, parser)?;
    if !ended && (width < size.0 || height < size.1) {
        let sizes = format!("{width}×{height} of the {}×{} cells in its header", size.0, size.1);
        let reason =
            format!("it ends without a !, after {sizes}; get the whole file, or add the ! if this is all");
        return Err(ReadError::cut_short(found.body, reason));
    } else if !ended {
        parser.warn(end, "the pattern ends without a !, so its end may be missing");
    }
    for line in lines(found.tail.trim()).map(trimmed) {
        match line.strip_prefix('#') {
            // The notes between two patterns may be about the second.
            comment if found.has_others => parser
                .keep_comment(comment.map_or(line, |comment| comment.strip_prefix("C ").unwrap_or(comment))),
            Some(comment) => parser.hash_line(comment, &[]),
            None => parser.comment(line),
        }
    }
    parser.document.lacks_position = area.position.is_none() && area.suggested.is_none();
    parser.placement = Placement::Boxed(RleBox { size: found.headed.then_some(size), ..area });
    Ok(pattern)
}

/// Reads what follows a `#`, which may give the corner of the `area`.
fn read_comment<'a>(comment: &'a str, area: &mut RleBox, parser: &mut Parser<'a>) -> Result<()> {
    let point =
        |text| pair(text).and_then(|(x, y)| Ok(Point { x: number(x, "a column")?, y: number(y, "a row")? }));
    if let Some(keys) = after(comment, "CXRLE") {
        area.position = parser.extended_keys(keys).map(point).transpose()?.or(area.position.take());
        return Ok(());
    }
    match comment.split_at_checked(1).filter(|(_, rest)| rest.starts_with([' ', '\t'])) {
        Some(("P" | "R", corner)) if point(corner).is_ok() => area.suggested = point(corner).ok(),
        Some(("R" | "r", rule)) => parser.set_rule(rule),
        _ => parser.hash_line(comment, &['r']),
    }
    Ok(())
}
