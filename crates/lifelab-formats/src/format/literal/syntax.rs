//! The brackets, strings and keys that JSON shares with Python, R, MATLAB, Java, C and Mathematica.
//!
//! Nothing is built: each level is split when it is needed, so a large matrix takes no memory beside its text.

use crate::format::text::{first_line, following, head, is_among, is_blank, is_digit, is_space, split_while};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];

/// One element of a list, entry of an object, or argument of a call.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    /// The key, without its quotes.
    pub key: Option<&'a str>,
    /// The name before the brackets, as in `np.array(...)`.
    pub callee: &'a str,
    /// A word, a string in its quotes, or a group in its brackets.
    pub value: &'a str,
}

impl<'a> Item<'a> {
    /// What is between its brackets, if it is a group.
    pub fn inside(&self) -> Option<&'a str> {
        self.value.strip_prefix(OPENERS)?.strip_suffix(CLOSERS)
    }

    /// What is between its quotes, if it is a string.
    pub fn string(&self) -> Option<&'a str> {
        unquoted(self.value)
    }

    /// Its value without quotes, or without the `L` of R's whole numbers.
    pub fn text(&self) -> &'a str {
        let number = || self.value.strip_suffix('L').filter(|rest| rest.ends_with(is_digit));
        self.string().or_else(number).unwrap_or(self.value)
    }

    pub fn has_key(&self, known: &str) -> bool {
        self.key.is_some_and(|key| is_among(key, known))
    }
}

fn unquoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

/// The string that `text` opens with, if it ends on its line.
fn string(text: &str) -> Option<&str> {
    let quote = text.bytes().next().filter(|byte| matches!(byte, b'"' | b'\''))?;
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let ends = matches!(byte, b'\n' | b'\r') || (byte == quote && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    match end.filter(|end| text.as_bytes()[end + 1] == quote) {
        Some(end) => Some(&text[..end + 2]),
        // Otherwise each escaped quote on the line would start the search again.
        None => Some(first_line(text)).filter(|line| line.contains('\\')),
    }
}

/// The comment that `text` opens with, if it does.
fn comment(text: &str) -> Option<&str> {
    match text.as_bytes() {
        [b'/', b'*', ..] => Some(text.find("*/").map_or(text, |end| &text[..end + 2])),
        [b'/', b'/', ..] | [b'%', ..] => Some(first_line(text)),
        // A `#` may also draw a cell, in a row that ends on its line.
        [b'#', ..] => {
            let near = first_line(head(&text[1..], 200));
            let is_closed = near.find(CLOSERS).is_some_and(|end| !near[..end].contains(OPENERS));
            let is_cell = (near.starts_with(',') || is_closed || near.len() + 1 == text.len())
                && !near.trim_start().starts_with(char::is_alphabetic);
            (!is_cell).then(|| first_line(text))
        }
        _ => None,
    }
}

/// The group that `text` opens with, brackets included, unless it is never closed.
pub(super) fn group(text: &str) -> Option<&str> {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0usize, 0);
    loop {
        let mut skipped = None;
        match *bytes.get(at)? {
            b'[' | b'{' | b'(' => depth += 1,
            b']' | b'}' | b')' if depth == 1 => return Some(&text[..=at]),
            b']' | b'}' | b')' => depth -= 1,
            // An apostrophe after a word or a bracket opens no string.
            b'\'' if bytes[at - 1].is_ascii_alphanumeric() || b"])".contains(&bytes[at - 1]) => {}
            b'"' | b'\'' => skipped = string(&text[at..]),
            b'#' | b'%' | b'/' => skipped = comment(&text[at..]),
            _ => {}
        }
        at += skipped.map_or(1, str::len);
    }
}

/// `text` after any separators, comments, and dashes of YAML's lists.
pub(super) fn skip_filler(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|next| is_space(next) || matches!(next, ',' | ';'));
        let skipped = match text.as_bytes() {
            [b'-', b' ', b'[' | b'{', ..] => Some("- "),
            [b'#' | b'%' | b'/', ..] => comment(text),
            _ => None,
        };
        let Some(skipped) = skipped else { return text };
        text = &text[skipped.len()..];
    }
}

/// The callee and the value that `text` opens with.
fn token(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("new ").map_or(text, str::trim_start);
    let ends_word = |next| {
        is_space(next) || matches!(next, ',' | ';' | ':' | '=' | '"' | '[' | ']' | '{' | '}' | '(' | ')')
    };
    let (word, rest) = split_while(text, |next| !ends_word(next));
    // Java has `int[][] {`, and Rust has `Point {`.
    let braced = rest.trim_start_matches("[]").trim_start_matches(is_blank);
    let is_name = word.starts_with(char::is_alphabetic);
    let rest = if is_name && braced.starts_with('{') { braced } else { rest };
    Some(match string(text) {
        Some(string) => (&text[..0], string),
        None if (is_name || word.is_empty()) && rest.starts_with(OPENERS) => {
            (word, group(rest).unwrap_or(rest))
        }
        None if word.is_empty() => (word, Some(head(text, 1)).filter(|first| !first.is_empty())?),
        None => (&text[..0], word),
    })
}

/// The items in what is between two brackets.
pub(super) fn items(mut text: &str) -> impl Iterator<Item = Item<'_>> + Clone {
    std::iter::from_fn(move || {
        let (callee, value) = token(skip_filler(text))?;
        let signed = following(text, value).trim_start_matches(is_blank).strip_prefix([':', '=']);
        let entry = signed.and_then(|rest| token(skip_filler(rest.strip_prefix('>').unwrap_or(rest))));
        let key = entry.map(|_| unquoted(value).unwrap_or(value));
        let (callee, value) = entry.unwrap_or((callee, value));
        text = following(text, value);
        Some(Item { key, callee, value })
    })
}
