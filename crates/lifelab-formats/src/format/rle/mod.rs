//! Run-length encoding, with Golly's positions, generations and states.

mod header;
mod runs;
mod write;

pub(super) use header::Header;
pub(super) use runs::{Dialect, Runs};
pub(super) use write::write;

use lifelab_model::{Pattern, Point};

use super::{
    Problem,
    draft::{Draft, Placement},
    find::Found,
    text::{Fault, after, lines, number, pair, quoted, trimmed},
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

pub(super) fn read<'a>(found: &Found<'a>, draft: &mut Draft<'a>) -> Result<Pattern, Fault> {
    let (header, data) =
        if found.headed { Header::split(found.body) } else { (Header::default(), found.body) };
    let mut corners = Corners::default();
    for comment in lines(found.lead).map(trimmed).filter(|line| !line.is_empty()) {
        match comment.strip_prefix('#') {
            Some(comment) => corners.read_comment(comment, draft)?,
            None => draft.comment(comment),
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
    draft.set_rule(header.rule.unwrap_or_default());
    header.generation.into_iter().for_each(|generation| draft.set_generation(generation));

    let mut runs = Runs::new(Dialect::Rle, size, draft);
    let mut rest = data;
    let ended = loop {
        rest = runs.feed(rest, draft)?;
        let Some(comment) = rest.strip_prefix('#') else { break !rest.is_empty() };
        let comment = super::text::first_line(comment);
        corners.read_comment(comment, draft)?;
        rest = &rest[1 + comment.len()..];
    };
    let end = if ended { rest } else { &found.body[found.body.trim_end().len()..] };
    let (pattern, (width, height)) = runs.finish(end, draft)?;
    if !ended {
        if width < size.0 || height < size.1 {
            let (x, y) = size;
            let reason = format!(
                "it ends without a !, after {width}×{height} of the {x}×{y} cells in its header; get the whole file, or add the ! if this is all"
            );
            return Err(Fault::at(end, Problem::CutShort(reason)));
        }
        draft.warn(end, "the pattern ends without a !, so its end may be missing");
    }
    for line in lines(found.tail.trim()).map(trimmed) {
        match line.strip_prefix('#') {
            // The notes between two patterns may be about the second.
            comment if found.has_others => {
                draft.remark(comment.map_or(line, |comment| comment.strip_prefix("C ").unwrap_or(comment)))
            }
            Some(comment) => draft.hash_line(comment, &[]),
            None => draft.comment(line),
        }
    }
    let Corners { position, suggested } = corners;
    draft.placement = Placement::Boxed { position, suggested, size: found.headed.then_some(size) };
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
    fn read_comment<'a>(&mut self, comment: &'a str, draft: &mut Draft<'a>) -> Result<(), Fault> {
        let point = |text| {
            pair(text).and_then(|(x, y)| Ok(Point { x: number(x, "a column")?, y: number(y, "a row")? }))
        };
        if let Some(keys) = after(comment, "CXRLE") {
            let mut position = None;
            draft.extended_keys(keys, |_, value| position = Some(value));
            self.position = position.map(point).transpose()?.or(self.position.take());
            return Ok(());
        }
        match comment.split_at_checked(1).filter(|(_, rest)| rest.starts_with([' ', '\t'])) {
            Some(("P" | "R", corner)) if point(corner).is_ok() => self.suggested = point(corner).ok(),
            Some(("R" | "r", rule)) => draft.set_rule(rule),
            _ => draft.hash_line(comment, &['r']),
        }
        Ok(())
    }
}
