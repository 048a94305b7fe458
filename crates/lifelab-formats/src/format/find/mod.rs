//! Finding the patterns in a text, which may be a clean file, several files joined, or a forum post.
//!
//! The text is split in passes, from the surest marks to the weakest. Each pass sees only the gaps that the
//! earlier ones left, so no line can belong to two patterns.

mod marked;
mod surroundings;
mod unmarked;
mod wrappers;

pub(super) use unmarked::{Line, classify};
pub(super) use wrappers::{in_comment, unsupported};

use self::surroundings::Segments;
use super::{
    Choice, Limit, Listed, Parser, Problem, Result, Syntax, harmless,
    limits::MAX_PATTERNS,
    text::{after, following, head, line_number, lines, preceding, span, split_while, trimmed},
};

/// A pattern's part of the text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Found<'a> {
    pub syntax: Syntax,
    /// The comments above an RLE pattern, or the outermost brackets around a literal.
    pub lead: &'a str,
    /// The pattern itself.
    pub body: &'a str,
    /// The free text after an RLE pattern that opens the file or a block of code.
    pub tail: &'a str,
    /// All of the text that belongs to it, but for the tail.
    pub outer: &'a str,
    /// Whether it has a header or signature.
    pub headed: bool,
    /// Whether it is written in brackets.
    pub is_literal: bool,
    /// Whether it could also be a stray line of prose, such as `...`, `1986` or `[1]`.
    pub is_weak: bool,
    /// Whether the text holds other patterns.
    pub has_others: bool,
}

impl<'a> Found<'a> {
    pub fn new(syntax: Syntax, body: &'a str) -> Self {
        Self { syntax, lead: &body[..0], body, outer: body, ..Self::default() }
    }
}

/// Finds the one pattern in `text`, or the one that is picked, and the rule file that came with it.
pub(super) fn pattern<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Found<'a>> {
    let regions = wrappers::regions(text)?;
    let (mut rules, mut found) = (Vec::new(), Vec::new());
    let gaps = extract(regions.clone(), &mut rules, marked::rule_file)?;
    let gaps = extract(gaps, &mut found, marked::headed)?;
    let gaps = extract(gaps, &mut found, marked::headerless)?;
    unmarked::add_patterns(&gaps, &mut found)?;
    found.sort_by_key(|found| found.body.as_ptr());
    let segments = Segments { text, regions: &regions, gaps: &gaps, found: &found };

    let count = found.len();
    let index = match (parser.options.pick, count) {
        (_, 0) if !rules.is_empty() => return Err(Problem::RuleFile.into()),
        (_, 0) => return Err(wrappers::nothing_in(text)),
        (None, 1) => 0,
        (None, _) if segments.opens_with_rle() => {
            let message = format!("this file holds {count} patterns, and only the first is read");
            parser.offer(found[1].body, message, Choice::Pattern);
            0
        }
        (None, _) => return Err(Problem::Several { count, first: list(text, &found) }.into()),
        (Some(pick), _) if (1..=count).contains(&pick) => pick - 1,
        (Some(pick), _) => return Err(Problem::Pick { pick, count, first: list(text, &found) }.into()),
    };
    let mut chosen = Found { tail: segments.tail(index), has_others: count > 1, ..found[index] };
    if chosen.has_others {
        parser.document.patterns = list(text, &found);
    }
    let next = rules.iter().position(|rule| rule.body.as_ptr() > chosen.body.as_ptr());
    parser.embedded = next.or(rules.len().checked_sub(1)).map(|own| rules.remove(own).body);
    rules.iter().for_each(|unused| parser.note_unread(unused.body));
    // Catagolue's addresses end in the code and the rule, as in `xs4_33/b36s23`.
    let rest = following(text, chosen.body);
    if let Some(rest) = rest.strip_prefix('/').filter(|_| chosen.syntax == Syntax::Apgcode) {
        let rule = split_while(rest, |next| next.is_ascii_alphanumeric() || next == '-').0;
        parser.set_rule(rule);
        chosen.outer = span(text, chosen.body, rule);
    }
    found[index] = chosen;
    Segments { text, regions: &regions, gaps: &gaps, found: &found }.read_around(index, parser);
    Ok(chosen)
}

/// Whether `text` holds a pattern or a rule file with a signature, a header or RLE data.
pub(super) fn has_marked(text: &str) -> bool {
    [marked::rule_file, marked::headed, marked::headerless].iter().any(|first| first(text).is_some())
}

/// Takes everything that `first` finds out of `gaps`, and returns what is left.
fn extract<'a>(
    gaps: Vec<&'a str>,
    found: &mut Vec<Found<'a>>,
    first: fn(&'a str) -> Option<Found<'a>>,
) -> Result<Vec<&'a str>, Limit> {
    let mut left = Vec::new();
    for mut gap in gaps {
        while let Some(next) = first(gap) {
            left.push(preceding(gap, next.lead));
            gap = following(gap, next.body);
            add(found, next)?;
        }
        left.push(gap);
    }
    Ok(left)
}

fn add<T>(found: &mut Vec<T>, next: T) -> Result<(), Limit> {
    found.push(next);
    if found.len() > MAX_PATTERNS { Err(Limit::Patterns) } else { Ok(()) }
}

fn list(text: &str, found: &[Found]) -> Vec<Listed> {
    let listed = |found: &Found| {
        let mut opening = lines(found.lead).chain(lines(found.body).take(3)).map(trimmed);
        let labels = ["#N ", "!Name:", "#D Name:"];
        let name = opening.find_map(|line| labels.iter().find_map(|label| after(line, label)));
        let title = name.or(lines(found.body.trim_start()).next()).unwrap_or_default().trim();
        Listed { line: line_number(text, found.body), syntax: found.syntax, title: harmless(head(title, 60)) }
    };
    found.iter().take(50).map(listed).collect()
}
