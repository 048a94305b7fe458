//! Finding the boards and lists of cells that are written in brackets.

use memchr::memchr3;

use super::{
    shape::{Shape, Sides, flat_rows, is_point, is_row},
    syntax::{Item, group, items, skip_filler},
};
use crate::format::{
    Found, Limit, ReadError, Result, Syntax,
    find::in_comment,
    limits::MAX_PATTERNS,
    script::is_script,
    text::{first_line, following, head, is_digit, is_space, last_line, lines, offset, span},
};

/// How deep in objects and calls cells are looked for.
const MAX_DEPTH: usize = 8;
/// The brackets that may be left open. Each costs a search to the end of the text.
const MAX_UNCLOSED: usize = 16;

/// The keys under which a list is of cells, even if it is empty or could be a narrow matrix.
pub(super) const LISTS: &str =
    "points alive live coords coordinates positions live_cells alive_cells liveCells";
/// The keys of lists of numbers that are never cells.
const SIZES: &str = "size shape dim .Dim";
const COUNTS: &str = "birth born survive survival b s";

/// The patterns in the first statement of `text` that has any. With `is_strict`, an unclosed bracket is an error.
pub(in crate::format) fn first(text: &str, is_strict: bool) -> Result<Option<Vec<Found<'_>>>> {
    let (mut at, mut unclosed) = (0, 0);
    while let Some(skipped) = memchr3(b'[', b'{', b'(', &text.as_bytes()[at..]) {
        at += skipped;
        let start =
            text[..at].trim_end_matches(|last: char| last.is_alphanumeric() || "._!".contains(last)).len();
        let start = if text[start..].starts_with(char::is_alphabetic) { start } else { at };
        // What precedes the callee on its line, unless that is long.
        let prefix = last_line(&text[text.ceil_char_boundary(start.saturating_sub(200))..start]);
        let opens_line = prefix.trim_end().is_empty() || prefix.trim_end().ends_with(['=', '-', ':']);
        if in_comment(&text[..at]) || prefix.contains("//") || is_script(first_line(head(&text[at..], 40))) {
            at += first_line(&text[at..]).len();
            continue;
        }
        let Some(value) = group(&text[at..]) else {
            let is_data =
                text[at + 1..].trim_start().starts_with(|next| is_digit(next) || "[{(\"".contains(next));
            if is_strict && opens_line && is_data {
                let reason = format!("a {} is never closed; copy the whole list", &text[at..=at]);
                return Err(ReadError::cut_short(text, reason));
            } else if unclosed == MAX_UNCLOSED {
                break;
            }
            (at, unclosed) = (at + 1, unclosed + 1);
            continue;
        };
        let item = Item { key: None, callee: &text[start..at], value };
        let (root, bodies, is_strong) = match siblings(&text[start..], item) {
            (root, count @ 2..) => (root, vec![root], count > 2 || root.contains(['\n', '\r'])),
            (root, _) => {
                let mut bodies = Vec::new();
                descend(item, Sides::default(), 0, &mut bodies)?;
                let is_strong = bodies.iter().any(|body| items(body).nth(1).is_some())
                    || (!bodies.is_empty() && value.contains(':'));
                if bodies.is_empty() && !value.starts_with('(') {
                    bodies.extend(item.inside().filter(|inside| is_row(inside)));
                }
                (root, bodies, is_strong)
            }
        };
        at = offset(text, root) + root.len();
        let suffix = head(&text[at..], 200).split(is_space).next().unwrap_or_default();
        let ends_line = first_line(head(&text[at + suffix.len()..], 200)).trim().is_empty();
        if !bodies.is_empty() && (is_strong || (opens_line && ends_line)) {
            let (outer, is_weak) = (span(text, prefix, suffix), !is_strong);
            let found = |body| Found {
                lead: root,
                outer,
                is_literal: true,
                is_weak,
                ..Found::new(syntax(body), body)
            };
            return Ok(Some(bodies.into_iter().map(found).collect()));
        }
    }
    Ok(None)
}

fn syntax(body: &str) -> Syntax {
    match Shape::of(body, false) {
        Shape::Points | Shape::Columns | Shape::Other => Syntax::Coordinates,
        _ => Syntax::Matrix,
    }
}

/// The rows or points that follow each other from the start of `text` with no brackets around them all, and how
/// many there are. The first is `first`.
fn siblings<'a>(text: &'a str, first: Item<'a>) -> (&'a str, usize) {
    let opening = span(text, first.callee, &first.value[..1]);
    let (mut root, mut count, mut is_double_spaced) = (span(text, first.callee, first.value), 1, false);
    let is_member = |value: &str| {
        let inside = &value[1..value.len() - 1];
        is_point(inside) || (is_row(inside) && flat_rows(inside).nth(1).is_none())
    };
    while count > 1 || is_member(first.value) {
        let rest = skip_filler(&text[root.len()..]);
        let Some(next) = rest.strip_prefix(opening).and_then(|_| group(&rest[opening.len() - 1..])) else {
            break;
        };
        // A blank line separates two boards, unless every row has one.
        let is_blank_line = |line: &str| line.trim().is_empty() && following(text, line).len() > rest.len();
        let is_apart = lines(&text[root.len()..offset(text, rest)]).skip(1).any(is_blank_line);
        is_double_spaced |= is_apart && count == 1;
        if is_apart && !is_double_spaced {
            break;
        }
        (root, count) = (span(text, root, next), count + 1);
    }
    (root, count)
}

/// Adds the insides of the groups in `item` that hold cells. `sides` are those that stand beside it.
fn descend<'a>(item: Item<'a>, sides: Sides, depth: usize, bodies: &mut Vec<&'a str>) -> Result<(), Limit> {
    let Some(inside) = item.inside().filter(|_| depth < MAX_DEPTH && !item.has_key(SIZES)) else {
        return Ok(());
    };
    let is_call = item.value.starts_with('(');
    let holds_cells = match Shape::of(inside, is_call) {
        Shape::Flat if item.has_key(COUNTS) => false,
        Shape::Flat if sides.is_given() => items(inside).nth(3).is_some(),
        Shape::Flat => {
            let mut rows = flat_rows(inside);
            let is_wide = rows.next().is_some_and(|row| inside.contains(';') || items(row).nth(1).is_some());
            !is_call && is_wide && rows.next().is_some()
        }
        Shape::Other if inside.trim().is_empty() => item.has_key(LISTS) || item.has_key("cells"),
        Shape::Other => {
            let mut sides = Sides::default();
            items(inside).for_each(|entry| _ = sides.note(&entry, item.callee));
            return items(inside).try_for_each(|entry| descend(entry, sides, depth + 1, bodies));
        }
        _ => true,
    };
    bodies.extend(holds_cells.then_some(inside));
    if bodies.len() > MAX_PATTERNS { Err(Limit::Patterns) } else { Ok(()) }
}
