//! Lines and places. Readers pass slices of one text around, so a slice is also its own position.

use std::str::FromStr;

use memchr::memchr2;

use super::{
    Limit, Place, Problem, ReadError, harmless,
    limits::{MAX_COORDINATE, MAX_DIGITS},
};

/// A problem, and the address of the text that has it.
#[derive(Debug)]
pub(super) struct Fault {
    problem: Problem,
    address: Option<usize>,
}

impl Fault {
    pub fn at(place: impl AsRef<[u8]>, problem: impl Into<Problem>) -> Self {
        Self { problem: problem.into(), address: Some(place.as_ref().as_ptr() as usize) }
    }

    pub fn malformed(place: impl AsRef<[u8]>, message: impl Into<String>) -> Self {
        Self::at(place, Problem::Malformed(message.into()))
    }

    /// The first character of `place` does not belong there.
    pub fn stray(place: &str, expected: &str) -> Self {
        Self::malformed(place, format!("{} has no meaning in {expected}", quoted(head(place, 1))))
    }

    /// The error, with its line and column if it lies in `text`.
    pub fn locate(self, text: &str) -> ReadError {
        let at = self.address.and_then(|address| address.checked_sub(text.as_ptr() as usize));
        let at = at.filter(|&at| at <= text.len() && !text.is_empty());
        ReadError {
            problem: self.problem,
            place: at.map(|at| place(text, text.floor_char_boundary(at)).into()),
        }
    }
}

impl<P: Into<Problem>> From<P> for Fault {
    fn from(problem: P) -> Self {
        Self { problem: problem.into(), address: None }
    }
}

fn place(text: &str, at: usize) -> Place {
    let (before, after) = text.split_at(at);
    let before = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
    let shown = &before[before.char_indices().nth_back(47).map_or(0, |(start, _)| start)..];
    Place {
        line: line_number(text, after),
        column: before.chars().count() + 1,
        excerpt: harmless(shown) + &harmless(head(first_line(after), 24)),
        caret: shown.chars().count(),
    }
}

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
    &text[..text.char_indices().nth(characters).map_or(text.len(), |(end, _)| end)]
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
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

/// Whether `word` is one of the `known` words, whatever its case.
pub(super) fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The start of `text` whose characters are all `wanted`, and the rest.
pub(super) fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !wanted(character)).unwrap_or(text.len()))
}

/// Reads a whole number of any type.
pub(super) fn number<N: FromStr>(text: &str, what: &str) -> Result<N, Fault> {
    if text.len() > MAX_DIGITS {
        return Err(Fault::at(text, Limit::Digits));
    }
    let parsed = text.parse().ok().or_else(|| text.replace('−', "-").parse().ok());
    parsed.ok_or_else(|| Fault::malformed(text, format!("expected {what}, but found {}", quoted(text))))
}

/// Reads a column or row.
pub(super) fn coordinate(text: &str) -> Result<i64, Fault> {
    let near = match text.parse::<i64>() {
        Ok(value) => Some(value),
        Err(_) => number::<num_bigint::BigInt>(text, "a whole number")?.try_into().ok(),
    };
    near.filter(|value| value.unsigned_abs() <= MAX_COORDINATE)
        .ok_or_else(|| Fault::at(text, Limit::Coordinate))
}

/// The two words of `text`, which blanks or a comma separate.
pub(super) fn pair(text: &str) -> Result<(&str, &str), Fault> {
    let mut words =
        text.split(|character| is_space(character) || character == ',').filter(|word| !word.is_empty());
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok((x, y)),
        (.., extra) => Err(Fault::malformed(extra.unwrap_or(text), "expected two numbers, x and y")),
    }
}
