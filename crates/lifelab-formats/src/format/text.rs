//! Lines and places. Readers pass slices of one text around, so a slice is also its own position.

use std::str::FromStr;

use memchr::memchr2;

use super::{
    Limit, ReadError, Result, harmless,
    limits::{MAX_COORDINATE, MAX_DIGITS},
};

/// The line of `text` on which its slice `part` starts, counted from 1.
pub(super) fn line_number(text: &str, part: &str) -> usize {
    let at = offset(text, part);
    let ended = |line: &&str| offset(text, line) + line.len() < at;
    lines(text).take_while(ended).count() + 1
}

/// Where the slice `part` starts in `text`.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// The slice of `text` from the start of `first` to the end of `last`.
pub(super) fn span<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    &text[offset(text, first)..offset(text, last) + last.len()]
}

/// What precedes the slice `part` in `text`.
pub(super) fn preceding<'a>(text: &'a str, part: &str) -> &'a str {
    &text[..offset(text, part)]
}

/// What follows the slice `part` in `text`.
pub(super) fn following<'a>(text: &'a str, part: &str) -> &'a str {
    &text[offset(text, part) + part.len()..]
}

/// The empty slice after the last visible character of `text`.
pub(super) fn end_of(text: &str) -> &str {
    &text[text.trim_end().len()..]
}

/// `text` after its last line end.
pub(super) fn last_line(text: &str) -> &str {
    &text[text.rfind(['\n', '\r']).map_or(0, |end| end + 1)..]
}

/// `text` up to its first line end.
pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// The lines of `text`, which end in LF, CR LF, CR, or the CR CR LF that a second conversion leaves.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line = (!text.is_empty()).then(|| first_line(text))?;
        let ending = match text.as_bytes()[line.len()..] {
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        text = &text[line.len() + ending..];
        Some(line)
    })
}

/// The first `characters` characters of `text`.
pub(super) fn head(text: &str, characters: usize) -> &str {
    let ascii = text.get(..characters.min(text.len())).filter(|start| start.is_ascii());
    ascii.unwrap_or_else(|| &text[..text.char_indices().nth(characters).map_or(text.len(), |(end, _)| end)])
}

/// The start of `text` in quotes, fit for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", harmless(head(text, 30)))
}

/// White space, and the invisible marks that pasting and joining files leave behind.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{ad}' | '\x1a')
}

/// White space within a line.
pub(super) fn is_blank(character: char) -> bool {
    is_space(character) && !matches!(character, '\n' | '\r')
}

/// What may precede the content of a line: blanks, and the marks of quoted mail.
pub(super) fn is_indent(character: char) -> bool {
    is_blank(character) || character == '>'
}

/// The content of a line.
pub(super) fn trimmed(line: &str) -> &str {
    line.trim_start_matches(is_indent).trim_end_matches(is_space)
}

/// What follows `prefix`, whatever its case.
pub(super) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Whether `word`, whatever its case, is one of the `known` words, which spaces separate.
pub(super) fn is_among(word: &str, known: &str) -> bool {
    known.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// The parts of `text` between separators, without the empty ones.
pub(super) fn words(
    text: &str,
    is_separator: impl Fn(char) -> bool + Clone,
) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// The start of `text` whose characters are all `wanted`, and the rest.
pub(super) fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !wanted(character)).unwrap_or(text.len()))
}

/// Reads a whole number of any type.
pub(super) fn number<N: FromStr>(text: &str, what: &str) -> Result<N> {
    if text.len() > MAX_DIGITS {
        return Err(ReadError::at(text, Limit::Digits));
    }
    match text.parse().or_else(|_| text.replace('−', "-").parse()) {
        Ok(number) => Ok(number),
        Err(_) => bail!(text, "expected {what}, but found {}", quoted(text)),
    }
}

/// `number` as a state, which the text at `place` gives.
#[inline]
pub(super) fn state(number: u32, place: &str) -> Result<u8> {
    u8::try_from(number).or_else(|_| bail!(place, "this state is above 255, the highest possible"))
}

/// Reads a column or row.
pub(super) fn coordinate(text: &str) -> Result<i64> {
    let near = match text.parse::<i64>() {
        Ok(value) => Some(value),
        Err(_) => number::<num_bigint::BigInt>(text, "a whole number")?.try_into().ok(),
    };
    let near = near.filter(|value| value.unsigned_abs() <= MAX_COORDINATE);
    near.ok_or_else(|| ReadError::at(text, Limit::Coordinate))
}

/// The two words of `text`, which blanks or a comma separate.
pub(super) fn pair(text: &str) -> Result<(&str, &str)> {
    let mut parts = words(text, |next| is_space(next) || next == ',');
    match (parts.next(), parts.next(), parts.next()) {
        (Some(x), Some(y), None) => Ok((x, y)),
        (.., extra) => bail!(extra.unwrap_or(text), "expected two numbers, x and y"),
    }
}
