//! Run-length encoding, with Golly's positions, generations and states.

mod header;
mod runs;
mod write;

pub(super) use header::Header;
pub(super) use runs::{Dialect, Runs};

use lifelab_model::{Pattern, Point};

use super::{
    Problem,
    codec::{Codec, Part, Reader},
    find::Found,
    parser::{Parser, Placement},
    text::{Fault, after, lines, number, pair, quoted, trimmed},
};

pub(super) const CODEC: Codec = Codec {
    name: "RLE",
    endings: &["rle"],
    read: Reader::Layout(read),
    write: Some(|document, output, _| write::write(document, output)),
    holds: &[Part::Notes, Part::RuleFile, Part::States, Part::Marks, Part::Generation, Part::Orientation],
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
    let counted = data.contains(|character: char| character.is_ascii_digit());
    if data.chars().all(is_two_state_symbol) {
        ended || data.contains('$') || (counted && data.contains(['b', 'o']))
    } else {
        data.chars().all(is_symbol) && (data.contains('$') || (ended && (counted || data.len() == 1)))
    }
}

fn read<'a>(found: &Found<'a>, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let (header, data) =
        if found.headed { Header::split(found.body) } else { (Header::default(), found.body) };
    let mut corners = Corners::default();
    for comment in lines(found.lead).map(trimmed).filter(|line| !line.is_empty()) {
        match comment.strip_prefix('#') {
            Some(comment) => corners.read_comment(comment, parser)?,
            None => parser.comment(comment),
        }
    }
    if let Some(key) = header.unknown {
        return Err(Fault::malformed(
            key,
            format!("an RLE header has the keys x, y and rule, but not {}", quoted(key)),
        ));
    }
    let side = |side: Option<&str>| side.map_or(Ok(0), |side| number::<u64>(side, "a size"));
    let size = (side(header.width)?, side(header.height)?);
    parser.set_rule(header.rule.unwrap_or_default());
    header.generation.into_iter().for_each(|generation| parser.set_generation(generation));

    let mut runs = Runs::new(Dialect::Rle, size, parser);
    let mut rest = data;
    let ended = loop {
        rest = runs.feed(rest, parser)?;
        let Some(comment) = rest.strip_prefix('#') else { break !rest.is_empty() };
        let comment = super::text::first_line(comment);
        corners.read_comment(comment, parser)?;
        rest = &rest[1 + comment.len()..];
    };
    let end = if ended { rest } else { &found.body[found.body.trim_end().len()..] };
    let (pattern, (width, height)) = runs.finish(end, parser)?;
    if !ended {
        if width < size.0 || height < size.1 {
            let (x, y) = size;
            let reason = format!(
                "it ends without a !, after {width}×{height} of the {x}×{y} cells in its header; get the whole file, or add the ! if this is all"
            );
            return Err(Fault::at(end, Problem::CutShort(reason)));
        }
        parser.warn(end, "the pattern ends without a !, so its end may be missing");
    }
    for line in lines(found.tail.trim()).map(trimmed) {
        match line.strip_prefix('#') {
            // The notes between two patterns may be about the second.
            comment if found.has_others => {
                parser.remark(comment.map_or(line, |comment| comment.strip_prefix("C ").unwrap_or(comment)))
            }
            Some(comment) => parser.hash_line(comment, &[]),
            None => parser.comment(line),
        }
    }
    let Corners { position, suggested } = corners;
    parser.placement = Placement::Boxed { position, suggested, size: found.headed.then_some(size) };
    Ok(pattern)
}

/// What the comments say about the top-left corner.
#[derive(Default)]
struct Corners {
    position: Option<Point>,
    suggested: Option<Point>,
}

impl Corners {
    /// Reads what follows a `#`.
    fn read_comment<'a>(&mut self, comment: &'a str, parser: &mut Parser<'a>) -> Result<(), Fault> {
        let point = |text| {
            pair(text).and_then(|(x, y)| Ok(Point { x: number(x, "a column")?, y: number(y, "a row")? }))
        };
        if let Some(keys) = after(comment, "CXRLE") {
            let mut position = None;
            parser.extended_keys(keys, |_, value| position = Some(value));
            self.position = position.map(point).transpose()?.or(self.position.take());
            return Ok(());
        }
        match comment.split_at_checked(1).filter(|(_, rest)| rest.starts_with([' ', '\t'])) {
            Some(("P" | "R", corner)) if point(corner).is_ok() => self.suggested = point(corner).ok(),
            Some(("R" | "r", rule)) => parser.set_rule(rule),
            _ => parser.hash_line(comment, &['r']),
        }
        Ok(())
    }
}
