//! Finding what can only be told by its look: pictures in text, tables of numbers, and apgcodes.

use std::cell::LazyCell;

use super::{Found, add};
use crate::format::{
    Limit, Result, Syntax, apgcode,
    limits::MAX_PATTERNS,
    literal, plaintext,
    script::is_script,
    size::{self, Size},
    table,
    text::{after, first_line, following, head, is_blank, lines, preceding, span, trimmed, words},
};

/// What a line looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Line {
    Blank,
    Comment,
    /// A row of a picture, perhaps with a typing mistake in it.
    Cells,
    /// A row of a table.
    Numbers,
    Prose,
}

/// Judges a line by its start.
pub(in crate::format) fn classify(line: &str) -> Line {
    let content = head(trimmed(line), 120);
    let tabbed = line.ends_with('\t') && (!content.is_empty() || line.ends_with("\t\t"));
    if content.is_empty() {
        return if tabbed { Line::Numbers } else { Line::Blank };
    }
    let (mut cells, mut others, mut spaced, mut has_dead) = (0, 0, false, false);
    for character in content.chars() {
        match plaintext::cells(character) {
            _ if is_blank(character) => spaced = true,
            Some(states) => (cells, has_dead) = (cells + 1, has_dead || states[0] == 0),
            None => others += 1,
        }
    }
    // Where a mark draws the dead cells, blanks can only stand between cells.
    let separated = tabbed || content.contains('\t') || (spaced && has_dead);
    // A `#` also draws a cell, and starts a spreadsheet's errors.
    let is_drawn = others == 0 || (cells > 3 * others && !spaced && content.contains('.'));
    let is_hash_comment = content.starts_with('#') && !is_drawn && !table::is_spreadsheet_error(content);
    if is_hash_comment || content.starts_with(['!', '%']) {
        Line::Comment
    } else if is_script(content) || is_caption(content) || ["\"\"\"", "'''"].contains(&content) {
        Line::Prose
    } else if others == 0 && !separated {
        Line::Cells
    } else if table::is_row(content, tabbed) {
        Line::Numbers
    } else if cells > others || (cells == others && has_dead && !spaced) || opens_with_row(content) {
        Line::Cells
    } else {
        Line::Prose
    }
}

/// Whether a line gives labelled values, as `Generation: 12, Population: 5` does.
fn is_caption(content: &str) -> bool {
    content.starts_with(char::is_alphabetic) && content.matches([':', '=']).nth(1).is_some()
}

/// Whether a line starts with a row of a picture, so that to pass it over as prose would lose cells.
fn opens_with_row(content: &str) -> bool {
    // Python's long strings may open and close beside a row.
    let content = content.split("\"\"\"").filter(|part| !part.is_empty()).last().unwrap_or_default();
    let word = content.split(is_blank).next().unwrap_or_default();
    let is_drawn_with = |live| word.contains(live) && word.chars().all(|mark| mark == live || mark == '.');
    word.len() > 2 && (is_drawn_with('O') || (is_drawn_with('*') && word.contains('.')))
}

/// Adds the unmarked patterns in `gaps` to those that were found by their marks.
pub(super) fn add_patterns<'a>(gaps: &[&'a str], found: &mut Vec<Found<'a>>) -> Result<()> {
    let marked = !found.is_empty();
    let (mut weak, mut any_prose) = (Vec::new(), false);
    for gap in gaps {
        let (mut candidates, mut prose, mut rest) = (Vec::new(), false, *gap);
        // Rows in parentheses under a header are an ordinary list, which may have more than two columns.
        let is_listed =
            lines(gap).take(10).any(|line| line.contains('(') && table::is_coordinate_header(line));
        while let Some(statement) = if is_listed { None } else { literal::first(rest, !marked)? } {
            prose |= plain(preceding(rest, statement[0].outer), &mut candidates)?;
            rest = following(rest, statement[0].outer);
            statement.into_iter().try_for_each(|found| add(&mut candidates, found))?;
        }
        // The lines of an object that holds no cells are no table.
        let is_object = rest.trim_start().starts_with('{') && rest.trim_end().ends_with('}');
        prose |= is_object || plain(rest, &mut candidates)?;
        any_prose |= prose;
        // Beside a marked pattern, a picture or table amid prose only illustrates it.
        if marked && (prose || lines(gap).any(|line| classify(line) == Line::Prose)) {
            continue;
        }
        // So do the tabs that a web page leaves after it.
        candidates.retain(|candidate| !marked || !candidate.body.trim().is_empty());
        for candidate in candidates {
            add(if candidate.is_weak { &mut weak } else { &mut *found }, candidate)?;
        }
    }
    if found.is_empty() {
        let all = gaps.iter().flat_map(|gap| lines(gap)).filter(|line| classify(line) != Line::Comment);
        let all = all.flat_map(|line| words(line, |next| !next.is_ascii_alphanumeric() && next != '_'));
        let mut codes = all.filter(|word| apgcode::is_apgcode(word));
        codes.try_for_each(|code| add(found, Found::new(Syntax::Apgcode, code)))?;
    }
    if found.is_empty() && !any_prose {
        *found = weak;
    }
    Ok(())
}

/// Adds the tables and pictures in `text`, and says whether there is prose around them.
fn plain<'a>(mut text: &'a str, candidates: &mut Vec<Found<'a>>) -> Result<bool, Limit> {
    let mut prose = false;
    for table in tables(text)? {
        prose |= pictures(preceding(text, table.body), candidates)?;
        text = following(text, table.body);
        add(candidates, table)?;
    }
    Ok(pictures(text, candidates)? || prose)
}

/// The tables in `text`. Each is a paragraph, with whatever headings it has.
fn tables(text: &str) -> Result<Vec<Found<'_>>, Limit> {
    // The paragraphs that are mostly numbers, their rows, and how many of them have several.
    let (mut paragraphs, mut all, mut rows, mut tall) = (Vec::new(), None, 0, 0);
    let (mut paragraph, mut numbers, mut cells, mut sizes) = (None, 0, 0, 0);
    let (mut header, mut started) = (None, false);
    // `O O O` is five cells of a picture, but three beside a row such as `. O .`.
    let is_spaced_board =
        LazyCell::new(|| lines(text).any(|line| is_spaced(line) && classify(line) == Line::Numbers));
    for line in lines(text).chain([&text[text.len()..]]) {
        let mut kind = classify(line);
        if kind == Line::Cells && is_spaced(line) && *is_spaced_board {
            kind = Line::Numbers;
        }
        if !started && table::is_coordinate_header(line) {
            (header, kind) = (Some(line), Line::Prose);
        }
        started = started || (kind == Line::Numbers && line.contains(char::is_alphanumeric));
        if kind != Line::Blank {
            paragraph = Some(span(text, paragraph.unwrap_or(line), line));
            // The lines that give a picture's size make no table.
            if kind == Line::Cells && cells == 0 && numbers == sizes {
                numbers = 0;
            }
            if kind == Line::Numbers && numbers == sizes && sizes < size::MAX_LINES {
                sizes +=
                    usize::from(size::numbers(line).is_some_and(|sides| sides.iter().any(|&side| side > 1)));
            }
            numbers += usize::from(kind == Line::Numbers);
            cells += usize::from(kind == Line::Cells);
        } else if let Some(paragraph) = paragraph.take() {
            // Nor do those that stand apart above a board, though they belong to the matrix that follows.
            if numbers > 0 && numbers == sizes && cells == 0 && all.is_none() && is_two_sides(paragraph) {
                all = Some(paragraph);
            } else if numbers >= cells.max(1) {
                if paragraphs.len() <= MAX_PATTERNS {
                    paragraphs.push(paragraph);
                }
                all = Some(span(text, all.unwrap_or(paragraph), paragraph));
                let own_rows = numbers - usize::from(sizes == 1 && is_two_sides(first_line(paragraph)));
                (rows, tall) = (rows + numbers, tall + usize::from(own_rows > 1));
            }
            (numbers, cells, sizes) = (0, 0, 0);
        }
    }
    let candidate = |syntax, body, is_strong: bool| Found { is_weak: !is_strong, ..Found::new(syntax, body) };
    Ok(match (header, all) {
        (Some(header), _) => {
            let last =
                all.filter(|all| all.as_bytes().as_ptr_range().end > header.as_ptr()).unwrap_or(header);
            vec![candidate(Syntax::Coordinates, span(text, header, last), rows > 0)]
        }
        // A row that stands alone is no matrix of its own, only double-spaced.
        (None, Some(all)) if tall <= 1 => vec![candidate(Syntax::Matrix, all, rows > 1)],
        _ if paragraphs.len() > MAX_PATTERNS => return Err(Limit::Patterns),
        _ => paragraphs.into_iter().map(|body| candidate(Syntax::Matrix, body, true)).collect(),
    })
}

/// Whether `paragraph` is two numbers, which are not both rows of a matrix of digits.
fn is_two_sides(paragraph: &str) -> bool {
    Size::above(lines(paragraph)).is_some_and(|size| size.is_two_sides())
        && (paragraph.contains(|digit| matches!(digit, '2'..='9')) || lines(paragraph).count() == 1)
}

/// Whether `line` is several marks with blanks between them.
fn is_spaced(line: &str) -> bool {
    let start = head(trimmed(line), 120);
    start.contains(' ') && start.split_whitespace().all(plaintext::is_mark)
}

/// Adds the pictures in `text`, with their comments, and says whether there is prose around them.
fn pictures<'a>(text: &'a str, candidates: &mut Vec<Found<'a>>) -> Result<bool, Limit> {
    let (mut prose, mut body) = (false, None);
    let is_dotted =
        LazyCell::new(|| lines(text).any(|line| line.contains('.') && classify(line) == Line::Cells));
    let (mut rows, mut live, mut positioned, mut previous) = (0, false, false, Line::Blank);
    for line in lines(text).map(Some).chain([None]) {
        let content = line.map_or("", trimmed);
        // Where dots are the dead cells, a row of dashes is a line that is ruled above or between pictures.
        let is_ruled =
            content.len() > 2 && content.bytes().all(|byte| matches!(byte, b'-' | b'_')) && *is_dotted;
        let kind = line.filter(|_| !is_ruled).map_or(Line::Prose, classify);
        let renames = rows > 0 && after(content, "!Name").is_some();
        let restarts = rows > 0 && previous == Line::Blank && content.starts_with('!');
        if kind == Line::Prose || renames || restarts {
            if let Some(body) = body.take().filter(|_| rows > 0) {
                let syntax = if positioned { Syntax::Life105 } else { Syntax::Plaintext };
                let strong = live && (rows > 1 || trimmed(body).starts_with('!'));
                // The first bytes of an RLE file, `#` or a comment and then `x`, are no picture.
                if strong || positioned || !trimmed(body).starts_with('#') || body.contains('.') {
                    add(candidates, Found { is_weak: !strong, ..Found::new(syntax, body) })?;
                }
            }
            (rows, live, positioned) = (0, false, false);
        }
        match line {
            Some(_) if kind == Line::Prose => prose = true,
            Some(line) if kind != Line::Blank => body = Some(span(text, body.unwrap_or(line), line)),
            _ => {}
        }
        positioned |= content == "#P" || content.starts_with("#P ") || content.starts_with("#R ");
        if matches!(kind, Line::Cells | Line::Numbers) {
            rows += 1;
            live = live || content.chars().any(|character| plaintext::cells(character) == Some(&[1]));
        }
        previous = kind;
    }
    Ok(prose)
}
