//! Lists of pairs that have no header, and how they are told from a matrix with two columns.

use lifelab_model::Pattern;

use super::{
    coordinates::{ListReader, whole},
    fields::rows,
};
use crate::format::{
    Choice, PairOrder, Problem,
    find::{Line, classify},
    parser::Parser,
    size,
    text::{Fault, is_space, trimmed},
};

/// How many pairs are searched for a repeat.
const SAMPLE: usize = 100;

/// The two whole numbers of a row that has no other field, but perhaps for the name that R gives it.
fn pair(row: &str) -> Option<[&str; 2]> {
    let row = row.trim_matches(' ');
    if row.len() > 200
        || row.starts_with([',', ';', '\t'])
        || [",,", ";;", "\t\t"].iter().any(|gap| row.contains(gap))
    {
        return None;
    }
    let fields =
        row.split(|next| is_space(next) || ",;|()[]\"".contains(next)).filter(|field| !field.is_empty());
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
pub(super) fn read_table<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Option<Pattern>, Fault> {
    let is_title = |row: &&str| {
        pair(row).is_none()
            && size::numbers(row).is_none()
            && (classify(row) == Line::Prose || row.contains(char::is_alphabetic) || row.contains("[,"))
    };
    let body = rows(text).skip_while(is_title);
    let is_lone = |row: &str| size::numbers(row).is_some_and(|numbers| numbers.len() == 1);
    let above = (1..)
        .zip(body.clone().take(size::MAX_LINES))
        .filter(|(_, row)| is_lone(row))
        .last()
        .map_or(0, |(count, _)| count);
    let listed = body.clone().skip(above);
    if listed.clone().next().is_none() || !listed.clone().all(|row| pair(row).is_some()) {
        return Ok(None);
    }
    let pairs = listed.clone().filter_map(pair);
    if !are_pairs(pairs.clone(), parser) {
        return Ok(None);
    }
    rows(text).take_while(is_title).for_each(|title| parser.note_unread(title));
    let count = listed.count() as u64;
    for line in body.take(above).filter(|line| size::numbers(line) != Some(vec![count])) {
        parser.warn(
            trimmed(line),
            format!("this line is ignored, since it is not the number of pairs, which is {count}"),
        );
        parser.note_unread(line);
    }
    read(pairs, parser).map(Some)
}

/// Whether two columns of whole numbers are coordinates, rather than the states of a matrix.
pub(in crate::format) fn are_pairs<'a>(
    pairs: impl Iterator<Item = [&'a str; 2]> + Clone,
    parser: &mut Parser<'a>,
) -> bool {
    let states = i64::from(parser.rule_so_far().states());
    let numbers = pairs.clone().map(|pair| pair.map(|field| whole(field).unwrap_or_default()));
    let lie_below = |limit| numbers.clone().flatten().all(|number| (0..limit).contains(&number));
    let sample: Vec<[i64; 2]> = numbers.clone().take(SAMPLE).collect();
    let repeats = (1..sample.len()).any(|index| sample[..index].contains(&sample[index]));
    if parser.options.pairs.is_some() {
        return true;
    } else if !lie_below(states) {
        // A narrow matrix of a rule with a few more states repeats its rows.
        return !(repeats && lie_below(4));
    }
    if let Some([first, _]) = pairs.clone().next().filter(|_| !repeats && sample.len() > 2) {
        let message = "this is read as a matrix with two columns, though it could be a list of pairs";
        parser.offer(first, message, Choice::PairOrder);
    }
    false
}

/// The cells at these pairs, in the order that the user or a title gives.
pub(in crate::format) fn read<'a>(
    pairs: impl Iterator<Item = [&'a str; 2]> + Clone,
    parser: &mut Parser<'a>,
) -> Result<Pattern, Fault> {
    let first = pairs.clone().next().unwrap_or_default();
    let order = parser.pair_order().ok_or_else(|| Fault::at(first[0], Problem::BarePairs))?;
    let beyond = |pair: [&str; 2]| {
        (0..2).all(|axis| whole(first[axis]).unwrap_or_default() > whole(pair[axis]).unwrap_or_default() + 2)
    };
    if pairs.clone().nth(2).is_some() && pairs.clone().skip(1).all(beyond) {
        parser.warn(first[0], "the first pair is read as a cell; if it is the size of the board, delete it");
    }
    let mut list = ListReader::new(parser);
    for [one, other] in pairs {
        let (x, y) = if order == PairOrder::Xy { (one, other) } else { (other, one) };
        list.add(x, y, None, parser)?;
    }
    Ok(list.finish(order, parser))
}
