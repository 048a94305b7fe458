//! Splitting a row into fields, and reading a field. Each field stays a slice of the text, so that an error
//! can point at it.

use lifelab_model::Pattern;

use crate::format::{
    Line, Result, classify, plaintext,
    text::{after, head, is_among, is_space, lines, quoted, split_while, trimmed},
};

/// What stands between the fields of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// One of these, so that a field can be empty.
    Each(u8),
    /// Any amount of white space.
    Blanks,
    /// Nothing: each digit is a cell.
    Digits,
}

impl Separator {
    /// The separator that makes the most sense of `row`.
    pub fn of(row: &str) -> Self {
        let strays = |separator: &Self| {
            separator.split(row).take(50).filter(|field| Value::of(field) == Value::Text).count()
        };
        Self::delimiters(head(row, 400)).chain([Self::Blanks]).min_by_key(strays).unwrap_or(Self::Blanks)
    }

    /// The delimiters that appear in `row`, the likeliest first.
    pub fn delimiters(row: &str) -> impl Iterator<Item = Self> {
        b";\t,|".iter().filter(|byte| row.as_bytes().contains(byte)).map(|&byte| Self::Each(byte))
    }

    pub fn first(self, row: &str) -> &str {
        self.split(row).next().unwrap_or_default()
    }

    /// The fields of `row`, trimmed but still in their quotes.
    pub fn split(self, row: &str) -> Fields<'_> {
        Fields { rest: Some(row), separator: self }
    }
}

#[derive(Clone)]
pub(super) struct Fields<'a> {
    /// What has not been split yet.
    pub rest: Option<&'a str>,
    pub separator: Separator,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let separator = self.separator;
        let is_gap = |character| match separator {
            Separator::Each(byte) => character != char::from(byte) && is_space(character),
            _ => is_space(character),
        };
        let rest = self.rest.take()?.trim_start_matches(is_gap);
        let in_quotes =
            rest.strip_prefix('"').and_then(|inside| inside.find('"')).map_or(0, |length| length + 2);
        let end = match separator {
            Separator::Each(byte) => {
                let unquoted = &rest.as_bytes()[in_quotes..];
                let end = unquoted.iter().position(|&next| next == byte).map(|end| in_quotes + end);
                self.rest = end.map(|end| &rest[end + 1..]);
                return Some(rest[..end.unwrap_or(rest.len())].trim_end_matches(is_space));
            }
            Separator::Digits => head(rest, 1).len(),
            _ => in_quotes + split_while(&rest[in_quotes..], |character| !is_gap(character)).0.len(),
        };
        self.rest = Some(&rest[end..]);
        (end > 0).then(|| &rest[..end])
    }
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::format) enum Value {
    Empty,
    /// A number, a truth value, or not-a-number for a value that is missing.
    Number(f64),
    /// A cell as plaintext draws it, such as `x` or `.`.
    Mark(u8),
    Text,
}

impl Value {
    #[inline]
    pub fn of(field: &str) -> Self {
        match field.as_bytes() {
            [digit @ b'0'..=b'9'] => Self::Number((digit - b'0').into()),
            _ => Self::parse(field),
        }
    }

    fn parse(field: &str) -> Self {
        let text = bare(field);
        let mut characters = text.chars();
        match (characters.next().map(plaintext::cells), characters.next(), text.parse()) {
            (None, ..) => Self::Empty,
            (.., Ok(number)) => Self::Number(number),
            (Some(Some(&[state])), None, _) => Self::Mark(state),
            _ if text.eq_ignore_ascii_case("true") => Self::Number(1.0),
            _ if text.eq_ignore_ascii_case("false") => Self::Number(0.0),
            _ if is_among(text, "NA N/A null None") || is_spreadsheet_error(text) => Self::Number(f64::NAN),
            _ if text.len() > 40 => Self::Text,
            _ => text.replacen(',', ".", 1).replacen('−', "-", 1).parse().map_or(Self::Text, Self::Number),
        }
    }

    /// The state that `field` gives a cell, unless it is empty.
    pub fn state(field: &str) -> Result<Option<u8>> {
        match Self::of(field) {
            Self::Empty => Ok(None),
            Self::Mark(state) => Ok(Some(state)),
            Self::Number(number) if f64::from(number as u8) == number => Ok(Some(number as u8)),
            _ => bail!(field, "{} is not a cell; a cell is 0, 1, or a state up to 255", quoted(bare(field))),
        }
    }
}

/// The ways in which a matrix writes its cells, which must leave no doubt about which are live.
#[derive(Default)]
pub(in crate::format) struct Marks<'a> {
    /// The first few distinct marks of live cells.
    pub live: Vec<&'a str>,
    dead: Option<&'a str>,
    /// Whether any cell is the number 0, any is a higher number, and any is empty.
    pub has_zeros: bool,
    pub has_numbers: bool,
    has_gaps: bool,
}

impl<'a> Marks<'a> {
    /// As [`Value::state`], and notes how it is written.
    #[inline]
    pub fn state(&mut self, field: &'a str) -> Result<Option<u8>> {
        let state = match field.as_bytes() {
            [digit @ b'0'..=b'9'] => Some(digit - b'0'),
            _ => Value::state(field)?,
        };
        let mark =
            (!field.starts_with(['0', '1'])).then(|| bare(field)).filter(|mark| plaintext::is_mark(mark));
        match (state, mark) {
            (None, _) => self.has_gaps = true,
            (Some(0), None) => self.has_zeros = true,
            (Some(_), None) => self.has_numbers = true,
            (Some(0), mark) => self.dead = self.dead.or(mark),
            (Some(_), Some(mark)) if !self.live.contains(&mark) => self.live.push(mark),
            _ => {}
        }
        Ok(state)
    }

    /// Whether dead cells are written out.
    pub fn shows_dead(&self) -> bool {
        self.has_zeros || self.dead.is_some()
    }

    /// Refuses two marks that both usually mean live, or both dead, where nothing else is in the matrix.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        let differs = |first: &str, mark: &str| !(self.has_gaps && first.eq_ignore_ascii_case(mark));
        match (&self.live[..], self.dead) {
            ([], Some(dead)) if self.has_zeros && pattern.is_empty() => unclear("0", dead),
            _ if self.shows_dead() => Ok(()),
            ([first, ..], _) if self.has_numbers && !self.has_gaps => unclear("1", first),
            ([first, rest @ ..], _) => {
                rest.iter().find(|mark| differs(first, mark)).map_or(Ok(()), |second| unclear(first, second))
            }
            _ => Ok(()),
        }
    }
}

/// The error for a board of two marks, at the second.
pub(in crate::format) fn unclear(first: &str, second: &str) -> Result<()> {
    let advice = "draw dead cells as . and live ones as O";
    bail!(second, "it is unclear which of {first} and {second} is the live cell; {advice}")
}

/// `field` without its quotes, or the punctuation of a program that stands beside it.
pub(super) fn bare(field: &str) -> &str {
    field.trim_matches(|character| matches!(character, '"' | '\'' | '(' | ')' | ';') || is_space(character))
}

/// Whether `text` starts with what a spreadsheet shows for a formula that failed.
pub(in crate::format) fn is_spreadsheet_error(text: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];
    errors.iter().any(|error| text.starts_with(error))
}

/// Whether the start of a line is mostly values. `tabbed` says whether the line ends in a tab.
pub(in crate::format) fn is_row(start: &str, tabbed: bool) -> bool {
    let is_punctuation = |character| matches!(character, ',' | ';' | '\t' | '|' | '"' | '[' | ']');
    let (mut values, mut words) = (0, 0);
    for field in start.split(|character| is_space(character) || is_punctuation(character)).take(40) {
        match Value::of(field) {
            Value::Empty => {}
            Value::Text => words += 1,
            _ => values += 1,
        }
    }
    values > words || (values == words && (tabbed || start.contains(is_punctuation)))
}

/// The lines of a table that are not blank, comments, or Excel's note of the separator.
pub(super) fn rows(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text).filter(|line| match line.as_bytes() {
        [b'0'..=b'9' | b'-', ..] => true,
        _ => !matches!(classify(line), Line::Blank | Line::Comment) && after(bare(line), "sep=").is_none(),
    })
}

/// The comment lines of a table.
pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> + Clone {
    // Most tables have none, and this spares a pass over their lines.
    let text = if memchr::memchr3(b'#', b'!', b'%', text.as_bytes()).is_some() { text } else { "" };
    lines(text).filter(|line| trimmed(line).starts_with(['#', '!', '%']) && classify(line) == Line::Comment)
}
