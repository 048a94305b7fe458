//! Boards whose marks mean something else in other files, such as `0` among dots or `#` among commas.
//!
//! No single line of such a board shows what it is. So the whole text is examined, and redrawn with `.` and `O`.

use super::{
    Line, classify,
    plaintext::cells,
    size,
    text::{is_space, lines, offset, trimmed},
};

/// The lines of prose after which a text is taken to hold no such board.
const MAX_PROSE: usize = 200;

/// Letters for dead and live cells.
const LETTERS: [(char, char); 5] = [('f', 't'), ('n', 'y'), ('d', 'a'), ('d', 'l'), ('b', 'o')];

/// Which of a board's only two marks is the live one, if that is clear.
pub(super) fn live_of([one, other]: [char; 2]) -> Option<char> {
    let fits = |&(dead, live): &(char, char)| match (cells(dead), cells(live)) {
        (_, Some([0, ..])) => false,
        (Some([0]), _) => !live.is_control() && !"23456789b!$?%=()[]{}<>".contains(live),
        (_, known) if dead == '0' => known.is_some() || matches!(live, '1' | '+'),
        _ => LETTERS.contains(&(dead.to_ascii_lowercase(), live.to_ascii_lowercase())),
    };
    [(one, other), (other, one)].into_iter().find(fits).map(|(_, live)| live)
}

/// A line of one or two kinds of mark.
#[derive(Default)]
struct Row<'a> {
    line: &'a str,
    marks: Vec<char>,
    /// Whether two marks touch.
    has_run: bool,
    /// Whether blanks stand between marks, and whether commas or the like do.
    is_spaced: bool,
    is_delimited: bool,
}

impl<'a> Row<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut row = Self { line, ..Self::default() };
        let mut follows_mark = false;
        for character in trimmed(line).chars() {
            let is_delimiter = matches!(character, ',' | ';' | '\t' | '|' | '"' | '\'');
            let is_mark = !is_delimiter && !is_space(character);
            row.is_delimited |= is_delimiter;
            row.is_spaced |= !is_delimiter && !is_mark;
            row.has_run |= is_mark && follows_mark;
            follows_mark = is_mark;
            if is_mark && !row.marks.contains(&character) {
                row.marks.push(character);
                row.marks.get(2).is_none().then_some(())?;
            }
        }
        let is_words = row.has_run && (row.is_delimited || (row.is_spaced && row.marks.len() == 2));
        (!is_words).then_some(row)
    }

    fn indent(&self) -> usize {
        offset(self.line, trimmed(self.line))
    }
}

/// `text` with its board drawn in `.` and `O`, if it is drawn in marks that would be misread. Every character
/// keeps its line and column.
pub(super) fn normalise(text: &str) -> Option<String> {
    let (marks, rows) = board(text)?;
    let live = match marks[..] {
        [one, other] => live_of([one, other]).filter(|&live| is_drawn_with(live, &marks, &rows))?,
        [only] => Some(only).filter(|&only| is_drawn_on_blanks(only, &rows))?,
        _ => return None,
    };
    let redraw = |character| match character {
        _ if character == live => 'O',
        _ if marks.contains(&character) && cells(character) != Some(&[0]) => '.',
        _ => character,
    };
    let (mut copy, mut at) = (String::with_capacity(text.len()), 0);
    for Row { line, .. } in rows {
        copy.push_str(&text[at..offset(text, line)]);
        copy.extend(line.chars().map(redraw));
        at = offset(text, line) + line.len();
    }
    Some(copy + &text[at..])
}

/// The marks and the rows of the board in `text`, unless there are more than two marks or they are the usual ones.
fn board(text: &str) -> Option<(Vec<char>, Vec<Row<'_>>)> {
    /// Each row is remembered, and nobody types so many.
    const MAX_ROWS: usize = 1 << 16;
    let (mut marks, mut rows, mut others) = (Vec::new(), Vec::new(), 0);
    let mut filled =
        lines(text).filter(|line| !trimmed(line).is_empty() && !line.starts_with(['!', '%', '`'])).peekable();
    while let Some(line) = filled.next() {
        let is_ruled_with = |mark| line.len() > 2 && trimmed(line).bytes().all(|byte| byte == mark);
        let is_above_dots = filled.peek().is_some_and(|next| next.contains('.'));
        if is_ruled_with(b'=') || (is_ruled_with(b'-') && is_above_dots) {
            continue;
        }
        // A row of ones is also a number.
        let is_side = |number: &u64| match number {
            11 => filled.peek().is_some_and(|next| next.len() >= 11),
            _ => number.to_string().contains(|digit| digit != '1'),
        };
        let is_size =
            rows.is_empty() && size::numbers(line).is_some_and(|numbers| numbers.iter().any(is_side));
        match Row::of(line).filter(|_| !is_size) {
            Some(row) => {
                marks.extend(row.marks.iter().filter(|mark| !marks.contains(*mark)).collect::<Vec<_>>());
                if marks.len() > 2 || is_usual(&marks, &row) || rows.len() == MAX_ROWS {
                    return None;
                }
                rows.push(row);
            }
            None if others == MAX_PROSE => return None,
            None if !is_size && matches!(classify(line), Line::Cells | Line::Numbers) => return None,
            None => others += 1,
        }
    }
    Some((marks, rows))
}

/// Whether the readers understand these marks as they are. A `#` before a comma or a digit starts a comment.
fn is_usual(marks: &[char], row: &Row) -> bool {
    let &[one, other] = marks else { return false };
    let is_drawn = cells(one).is_some() && cells(other).is_some() && (row.has_run || !marks.contains(&'#'));
    // A letter O among zeros may be a typing mistake.
    is_drawn || (marks.contains(&'0') && marks.iter().any(|mark| matches!(mark, '1' | 'O' | 'o')))
}

/// Whether `rows` are a board of two marks, rather than a title or a ruled line beside something else.
fn is_drawn_with(live: char, marks: &[char], rows: &[Row]) -> bool {
    let is_mixed = rows.iter().any(|row| row.marks.len() == 2);
    let is_even =
        rows.iter().all(|row| (row.line.len(), row.has_run) == (rows[0].line.len(), rows[0].has_run));
    let is_likely =
        live == '+' || (live == '#' && is_even) || (marks.contains(&'.') && matches!(live, '0' | '1' | '#'));
    // One column that repeats a number such as 1.000 also has two marks.
    let is_zeros = |digits: &str| digits.bytes().all(|byte| byte == b'0');
    let is_number =
        matches!(trimmed(rows[0].line).split_once('.'), Some(("0" | "1", rest)) if is_zeros(rest));
    let is_column = is_number && rows.iter().all(|row| row.line == rows[0].line);
    (is_mixed || is_likely) && !is_column && (rows.len() > 1 || is_likely)
}

/// Whether `rows` are a board of one mark, whose dead cells are blanks or empty fields.
fn is_drawn_on_blanks(mark: char, rows: &[Row]) -> bool {
    let has_gaps = rows.iter().any(|row| (row.has_run && row.is_spaced) || row.indent() != rows[0].indent());
    match mark {
        '+' => rows.len() > 1,
        '#' => rows.iter().any(|row| row.is_delimited),
        '0' | '1' => rows.len() > 1 && has_gaps && rows.iter().any(|row| row.has_run),
        _ => false,
    }
}
