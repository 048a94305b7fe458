//! The text around the pattern that is read: its notes, and the prose that is ignored.

use std::ops::Range;

use super::{Found, Line, classify};
use crate::format::{
    Parser, Syntax,
    text::{line_number, lines, offset, preceding},
};

/// A text, split into patterns and gaps.
pub(super) struct Segments<'a, 'b> {
    pub text: &'a str,
    /// The stretches between the marks of code.
    pub regions: &'b [&'a str],
    /// What no marked pattern or rule file covers.
    pub gaps: &'b [&'a str],
    /// The patterns, in order.
    pub found: &'b [Found<'a>],
}

impl<'a> Segments<'a, '_> {
    fn range(&self, part: &str) -> Range<usize> {
        offset(self.text, part)..offset(self.text, part) + part.len()
    }

    /// The region that holds the byte at this offset.
    fn region_at(&self, at: usize) -> Option<Range<usize>> {
        self.regions.iter().map(|region| self.range(region)).find(|region| region.contains(&at))
    }

    /// The parts of the gaps that lie in `range`.
    fn gaps_in(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        let clipped = move |gap: &&str| {
            let gap = self.range(gap);
            self.text.get(gap.start.max(range.start)..gap.end.min(range.end))
        };
        self.gaps.iter().filter_map(clipped).filter(|gap| !gap.is_empty())
    }

    /// Whether the text opens with a whole RLE pattern. As in Golly, all that follows is then its notes.
    pub fn opens_with_rle(&self) -> bool {
        let Found { syntax, body, outer, .. } = self.found[0];
        syntax == Syntax::Rle && body.ends_with('!') && preceding(self.text, outer).trim().is_empty()
    }

    /// The notes after the `!` of an RLE pattern that opens the file, or stands in a block of code.
    pub fn tail(&self, index: usize) -> &'a str {
        let Range { start, end } = self.range(self.found[index].outer);
        let is_alone = |region: Range<usize>| {
            let is_closed = ["[/c", "[/C", "</"].iter().any(|mark| self.text[region.end..].starts_with(mark));
            (region.start > 0 && is_closed) || self.text[region.start..start].trim().is_empty()
        };
        let has_tail = self.found[index].syntax == Syntax::Rle && self.region_at(start).is_some_and(is_alone);
        let next = self.found.get(index + 1).map_or(self.text.len(), |next| self.range(next.outer).start);
        let tail = self.gaps_in(end..next).next().filter(|gap| has_tail && offset(self.text, gap) == end);
        tail.unwrap_or(&self.text[end..end])
    }

    /// Reads the lines around one pattern. Among several, only those above it are its own, though a rule that
    /// stands above the first is that of them all.
    pub fn read_around(&self, index: usize, parser: &mut Parser<'a>) {
        let chosen = &self.found[index];
        let outer = self.range(chosen.outer);
        let before = index.checked_sub(1).map_or(0, |previous| self.range(self.found[previous].outer).end);
        let after = if self.found.len() == 1 { outer.end + self.tail(index).len() } else { self.text.len() };
        let mut has_warned = chosen.headed;
        let around = self.gaps_in(before..outer.start).chain(self.gaps_in(after..self.text.len()));
        for line in around.flat_map(lines) {
            match classify(line) {
                Line::Blank => {}
                Line::Comment => parser.comment_line(line),
                // Without a header, nothing but its look tells the pattern from the text around it.
                _ if !parser.prose(line) && !std::mem::replace(&mut has_warned, true) => {
                    let (syntax, number) = (chosen.syntax, line_number(self.text, chosen.body));
                    let message = format!("this text is ignored, and the {syntax} on line {number} is read");
                    parser.warn(line, message);
                }
                _ => {}
            }
        }
        // A script may hold RLE of its own, which looks like another pattern and so ends the tail.
        if self.found.len() > 1 && chosen.syntax == Syntax::Rle {
            let headed = self.found[index + 1..].iter().find(|found| found.headed);
            let end = headed.map_or(self.text.len(), |next| self.range(next.outer).start);
            let end = self.region_at(outer.start).map_or(end, |region| region.end.min(end));
            lines(&self.text[outer.end..end]).for_each(|line| parser.notes.script.scan(line));
        }
        if index > 0 {
            let first = &self.found[0];
            let opening = self.gaps_in(0..self.range(first.outer).start).flat_map(lines);
            // Plaintext's comments belong to their own pattern alone.
            let is_title =
                |line: &&str| matches!(classify(line), Line::Comment | Line::Prose) && !line.starts_with('!');
            let titles = lines(first.body).take_while(|line| !first.headed && is_title(line));
            for line in opening.chain(titles) {
                parser.prose_rule(line.trim_start_matches(['#', '!', '%']));
            }
        }
    }
}
