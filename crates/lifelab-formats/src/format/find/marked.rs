//! Finding the patterns that are easy to recognise: by a signature, by an RLE header, or by RLE's `$` and `!`.

use memchr::{memchr2, memchr3, memmem};

use super::{Found, wrappers::in_comment};
use crate::format::{
    Reader, Result, Syntax,
    rle::{Header, is_data, is_symbol, is_two_state_symbol},
    syntax::FORMATS,
    text::{first_line, head, is_among, is_blank, is_indent, is_space, lines, offset, split_while, trimmed},
};

/// The first rule file in `text`, as a body that runs to the next pattern.
pub(super) fn rule_file(text: &str) -> Option<Found<'_>> {
    let section = |text: &str, name: &str| {
        memmem::find_iter(text.as_bytes(), name)
            .find(|&at| starts_line(text, at) || text[..at].ends_with('!'))
    };
    let rule = &text[section(text, "@RULE")?..];
    let rule = &rule[..section(&rule[1..], "@RULE").map_or(rule.len(), |next| next + 1)];
    // The description above the table may quote patterns of its own.
    let table = section(rule, "@T").unwrap_or(0);
    let end = headed(&rule[table..]).map_or(rule.len(), |next| offset(rule, next.lead));
    Some(Found::new(Syntax::Rle, &rule[..end]))
}

/// The first pattern in `text` that has a signature or a header.
pub(super) fn headed(text: &str) -> Option<Found<'_>> {
    let (syntax, start) = next_start(text)?;
    let found = if syntax == Syntax::Rle {
        rle(text, start, offset(text, Header::split(&text[start..]).1))
    } else {
        let rest = &text[start + first_line(&text[start..]).len()..];
        let end = match next_start(rest) {
            Some((Syntax::Rle, next)) => offset(text, comments_above(&rest[..next])),
            Some((_, next)) => offset(text, rest) + next,
            None => text.len(),
        };
        Found::new(syntax, &text[start..end])
    };
    Some(Found { headed: true, ..found })
}

/// The first RLE data in `text` that has no header.
pub(super) fn headerless(text: &str) -> Option<Found<'_>> {
    // Lines of a first row so long that it wraps before its `$`.
    let mut wrapped = None;
    memchr2(b'$', b'!', text.as_bytes())?;
    let is_pattern = |word: &&str| {
        word.contains('$') && word.contains('o') && is_data(word) && word.starts_with(is_two_state_symbol)
    };
    for line in clauses(text) {
        let (data, end) = split_while(line, |character| character != '!');
        let marked = !end.is_empty() || data.contains('$');
        let two_state = data.chars().all(|character| is_two_state_symbol(character) || is_blank(character));
        let unbroken = !data.contains(is_space);
        let many_state = data.chars().all(is_symbol) && data.contains(|next: char| next.is_ascii_uppercase());
        let counted = data.contains(|character: char| character.is_ascii_digit() || character == '$');
        let is_whole = (two_state && (data.contains('o') || wrapped.is_some())) || (many_state && counted);
        let damaged = unbroken && end == "!" && data.contains('$');
        let mut words = line.split(|character| is_space(character) || "\"'`:(=".contains(character));
        let start = match wrapped.unwrap_or(line) {
            _ if !marked => None,
            first if is_whole => Some(first),
            _ if data.is_empty() => None,
            first => words.find(is_pattern).or(damaged.then_some(first)),
        };
        if let Some(start) = start.map(|start| offset(text, start)) {
            return Some(rle(text, start, start));
        }
        let is_symbols = data.contains('$') || many_state || (two_state && data.contains(['b', 'o']));
        wrapped = (unbroken && counted && is_symbols).then(|| wrapped.unwrap_or(line));
    }
    None
}

/// The lines of `text` that are not `#` comments, trimmed, and split after each `!` within them.
fn clauses(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_indent);
        let whole = text.starts_with(['#', '!']).then(|| first_line(text).len());
        let end = memchr3(b'\n', b'\r', b'!', text.as_bytes())
            .map_or(text.len(), |end| end + usize::from(text[end..].starts_with('!')));
        let (clause, rest) = (!text.is_empty()).then(|| text.split_at(whole.unwrap_or(end)))?;
        text = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])).unwrap_or(rest);
        Some(clause.trim_end_matches(is_space))
    })
    .filter(|clause| !clause.starts_with('#'))
}

/// The RLE pattern that starts at `start`. Its data runs from `data` to a `!`, or to the next pattern.
fn rle(text: &str, start: usize, data: usize) -> Found<'_> {
    let mut at = data;
    let end = loop {
        let Some(skipped) = memchr3(b'!', b'#', b'=', &text.as_bytes()[at..]) else { break text.len() };
        at += skipped;
        match (text.as_bytes()[at], start_at(&text[data..], at - data)) {
            (b'!', _) => break at + 1,
            (_, Ok((_, next))) => break data + next,
            (b'#', _) => at += first_line(&text[at..]).len(),
            (_, Err(next)) => at = data + next,
        }
    };
    let lead = comments_above(&text[..start]);
    Found { lead, outer: &text[offset(text, lead)..end], ..Found::new(Syntax::Rle, &text[start..end]) }
}

/// The `#` lines at the end of `text`. Other lines among them are comments that were wrapped.
fn comments_above(text: &str) -> &str {
    let (mut first, mut prose) = (None, false);
    for line in lines(text) {
        match trimmed(line).bytes().next() {
            Some(b'#') => first = first.or(Some(line)),
            Some(_) => prose = true,
            None if prose => (first, prose) = (None, false),
            None => {}
        }
    }
    &text[first.map_or(text.len(), |line| offset(text, line))..]
}

/// The format and offset of the first signature or header in `text`.
fn next_start(text: &str) -> Option<(Syntax, usize)> {
    let mut at = 0;
    loop {
        at += memchr3(b'#', b'=', b'[', &text.as_bytes()[at..])?;
        match start_at(text, at) {
            Ok(start) => return Some(start),
            Err(next) => at = next,
        }
    }
}

/// The start of the pattern whose signature or header has its mark at `at`, or else where to look next.
fn start_at(text: &str, at: usize) -> Result<(Syntax, usize), usize> {
    let rest = &text[at..];
    if rest.starts_with('=') {
        return header_at(text, at).map(|start| (Syntax::Rle, start));
    }
    if !starts_line(text, at) {
        return Err(at + 1);
    }
    let signed =
        FORMATS.iter().find(|(_, codec)| matches!(codec.read, Reader::Signature(test, _) if test(rest)));
    let skipped = if rest.starts_with('#') { first_line(rest).len() } else { 1 };
    signed.map(|&(syntax, _)| (syntax, at)).ok_or(at + skipped)
}

/// The start of the RLE header whose first `=` is at `at`, or else where to look next.
fn header_at(text: &str, at: usize) -> Result<usize, usize> {
    let start = text[..at].trim_end_matches(is_blank).trim_end_matches(char::is_alphanumeric).len();
    let key = text[start..at].trim_end_matches(is_blank);
    if !is_among(key, "x y rule") || in_comment(&text[..start]) {
        return Err(at + 1);
    }
    let (header, rest) = Header::split(&text[start..]);
    let next = head(rest.trim_start_matches(|character| is_space(character) || character == '>'), 200);
    let has_data = is_data(split_while(next, |character| !is_space(character)).0);
    let is_sized = header.width.is_some() && header.height.is_some();
    let ends_line = header.rule.is_some() && first_line(head(rest, 200)).trim().is_empty();
    let sure =
        has_data || (is_sized && (ends_line || starts_line(text, start) || text[..start].ends_with('>')));
    if sure { Ok(start) } else { Err(offset(text, rest).max(at + 1)) }
}

fn starts_line(text: &str, at: usize) -> bool {
    matches!(text[..at].trim_end_matches(is_indent).bytes().next_back(), None | Some(b'\n' | b'\r'))
}
