//! Lists of pairs that have no header, and how they are told from a matrix with two columns.

use lifelab_model::Pattern;

use super::{
    coordinates::{Columns, ListReader, whole},
    fields::rows,
};
use crate::format::{
    Choice, Line, Parser, Problem, ReadError, Result, classify, size,
    text::{is_space, trimmed, words},
};

/// How many pairs are searched for a repeat.
const SAMPLE: usize = 100;

/// The two whole numbers of a row that has no other field, but perhaps for the name that R gives it.
fn pair(row: &str) -> Option<[&str; 2]> {
    let row = row.trim_matches(' ');
    let has_gap =
        || row.starts_with([',', ';', '\t']) || [",,", ";;", "\t\t"].iter().any(|gap| row.contains(gap));
    if row.len() > 200 || has_gap() {
        return None;
    }
    let fields = words(row, |next| is_space(next) || ",;|()[]\"".contains(next));
    let is_named =
        (row.starts_with('"') && !row.ends_with('"')) || (row.starts_with('[') && row.contains(",]"));
    of(fields.skip(is_named.into()))
}

/// The `fields`, if they are two whole numbers.
pub(in crate::format) fn of<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<[&'a str; 2]> {
    let pair = [fields.next()?, fields.next()?];
    (fields.next().is_none() && pair.iter().all(|field| whole(field).is_ok())).then_some(pair)
}

/// The cells of the table in `text`, if it is a list of pairs. A count or a size may stand above them.
pub(super) fn read_table<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Option<Pattern>> {
    let is_title = |row: &&str| {
        pair(row).is_none()
            && size::numbers(row).is_none()
            && (classify(row) == Line::Prose || row.contains(char::is_alphabetic) || row.contains("[,"))
    };
    let body = rows(text).skip_while(is_title);
    let is_lone = |row: &str| size::numbers(row).is_some_and(|numbers| numbers.len() == 1);
    let top = Vec::from_iter(body.clone().take(size::MAX_LINES));
    let above = top.iter().rposition(|row| is_lone(row)).map_or(0, |last| last + 1);
    let listed = body.skip(above);
    if listed.clone().next().is_none() || !listed.clone().all(|row| pair(row).is_some()) {
        return Ok(None);
    }
    let Some(pattern) = read(listed.clone().filter_map(pair), false, parser)? else { return Ok(None) };
    rows(text).take_while(is_title).for_each(|title| parser.note_unread(title));
    let count = listed.count() as u64;
    for line in top[..above].iter().filter(|line| size::numbers(line) != Some(vec![count])) {
        parser.warn(trimmed(line), format!("this line is ignored, since the number of pairs is {count}"));
        parser.note_unread(line);
    }
    Ok(Some(pattern))
}

/// The cells at these pairs, in the order that the user or a title gives. Unless it `is_list` for certain, two
/// columns that look like the states of a matrix give `None`.
pub(in crate::format) fn read<'a>(
    pairs: impl Iterator<Item = [&'a str; 2]> + Clone,
    is_list: bool,
    parser: &mut Parser<'a>,
) -> Result<Option<Pattern>> {
    let [first, _] = pairs.clone().next().unwrap_or_default();
    let numbers = pairs.clone().map(|pair| pair.map(|field| whole(field).unwrap_or_default()));
    let sample: Vec<[i64; 2]> = numbers.clone().take(SAMPLE).collect();
    if !is_list && parser.options.pairs.is_none() {
        let lie_below = |limit| numbers.clone().flatten().all(|number| (0..limit).contains(&number));
        let repeats = (1..sample.len()).any(|index| sample[..index].contains(&sample[index]));
        // A narrow matrix of a rule with a few more states repeats its rows.
        if lie_below(parser.rule_so_far().states().into()) || (repeats && lie_below(4)) {
            if !repeats && sample.len() > 2 {
                let message = "this is read as a matrix with two columns, though it could be a list of pairs";
                parser.offer(first, message, Choice::PairOrder);
            }
            return Ok(None);
        }
    }
    let order = parser.options.pairs.or(parser.notes.order);
    let Some(order) = order else { return Err(ReadError::at(first, Problem::BarePairs)) };
    // The first pair may be a size if the others fit within it, counting from 0 or from 1.
    let is_within =
        |cell: [i64; 2], from| (0..2).all(|at| cell[at] >= from && cell[at] - from < sample[0][at]);
    if !is_list
        && sample.len() > 2
        && (0..2).any(|from| numbers.clone().skip(1).all(|cell| is_within(cell, from)))
    {
        bail!(first, "this could be the board's size or a cell; delete a size, or move a cell to the end");
    }
    let mut list = ListReader::new(Columns::pair(order));
    pairs.into_iter().try_for_each(|pair| list.add(|index| pair[index], parser))?;
    list.finish(parser).map(Some)
}
