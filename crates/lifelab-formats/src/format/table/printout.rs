//! R, MATLAB and Octave print a matrix that is wider than the screen in blocks of columns, one under another.

use std::ops::Range;

use crate::format::text::{head, lines};

/// The line above a block.
struct Heading {
    /// Counted from 1.
    columns: Range<usize>,
    /// Whether each row under it starts with its name, as in R.
    has_row_names: bool,
}

impl Heading {
    /// Reads `[,14] [,15] [,16]`, `V14 V15 V16`, `Columns 14 through 16:` or `Column 14`.
    fn of(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.trim_end().trim_end_matches(':').split_whitespace().collect();
        let in_r = |word: &str| {
            word.strip_prefix("[,").or(word.strip_prefix(['V', 'X']))?.trim_end_matches(']').parse().ok()
        };
        let (first, last, has_row_names): (u32, u32, _) = match words[..] {
            ["Columns", first, "through" | "and", last] => (first.parse().ok()?, last.parse().ok()?, false),
            ["Column", only] => (only.parse().ok()?, only.parse().ok()?, false),
            _ => (in_r(words.first()?)?, in_r(words.last()?)?, true),
        };
        Some(Self { columns: first as usize..last as usize + 1, has_row_names })
    }
}

/// `text` with the blocks of each such printout side by side, and without their headings, if it has any.
/// Every line keeps its number. A block that does not continue the last one is left for the reader to refuse.
pub(in crate::format) fn join_blocks(text: &str) -> Option<String> {
    lines(head(text, 2000)).find_map(Heading::of)?;
    let all: Vec<&str> = lines(text).collect();
    let mut joined: Vec<String> = all.iter().map(|&line| line.to_owned()).collect();
    // The lines of the first block's rows, and the column that comes next.
    let (mut first_block, mut next_column, mut is_wrapped) = (0..0, 0, false);
    for (at, heading) in all.iter().enumerate().filter_map(|(at, line)| Some((at, Heading::of(line)?))) {
        let names = usize::from(heading.has_row_names);
        let is_row = |line: &&&str| line.split_whitespace().count() == names + heading.columns.len();
        let start = at + 1 + all[at + 1..].iter().take_while(|line| line.trim().is_empty()).count();
        let block = all[start..].iter().take_while(|line| is_row(line) && Heading::of(line).is_none());
        let cells = block.map(|line| Vec::from_iter(line.split_whitespace().skip(names)).join(" "));
        let height = cells.clone().count();
        if heading.columns.start == 1 {
            first_block = start..start + height;
            first_block.clone().zip(cells).for_each(|(line, cells)| joined[line] = cells);
        } else if heading.columns.start == next_column && height == first_block.len() {
            first_block.clone().zip(cells).for_each(|(line, cells)| joined[line] += &format!(" {cells}"));
            joined[start..start + height].fill(String::new());
            is_wrapped = true;
        } else {
            return None;
        }
        joined[at].clear();
        next_column = heading.columns.end;
    }
    is_wrapped.then(|| joined.join("\n"))
}
