//! Telling a matrix's titles, column names and row names from its cells.

use super::fields::{Separator, Value, bare};

/// What surrounds the cells.
pub(super) struct Headings<'a> {
    /// How many rows come before the first row of cells.
    pub rows: usize,
    /// The last of those, if it names the columns.
    pub header: Option<&'a str>,
    /// Whether the first field of each row is its name.
    pub row_names: bool,
    /// A row or column that is taken for a heading only because it counts up.
    pub counting: Option<&'a str>,
}

impl<'a> Headings<'a> {
    /// Examines `rows`. A number that is at least `states` cannot be a cell.
    pub fn of(rows: impl Iterator<Item = &'a str> + Clone, separator: Separator, states: u16) -> Self {
        let values = |row| separator.split(row).map(Value::of);
        let first_field = |row| separator.first(row);
        let is_empty = |row: &'a str| values(row).all(|value| value == Value::Empty);
        let last = rows.clone().last().unwrap_or_default();
        let width = separator.split(last).count();
        let last_is_named = Value::of(first_field(last)) == Value::Text;

        // A title may be `Generation 5`. A name alone on its row, under the column names, is a dead row's.
        let (mut skipped, mut header) = (0, None);
        for (index, row) in rows.clone().enumerate().filter(|&(_, row)| !is_empty(row)) {
            let texts = values(row).filter(|&value| value == Value::Text).count();
            let (is_named, count) = (values(row).next() == Some(Value::Text), values(row).count());
            let is_title = match separator {
                // A name and several numbers are a row, even if it is longer than the last.
                Separator::Blanks => is_named && count != width && (texts > 1 || count <= 2),
                // Above rows of digits, the digits of `rows=3` are no cells.
                Separator::Digits => is_named && texts > 1,
                Separator::Each(_) => false,
            };
            let is_only_name = is_named && texts == 1 && last_is_named;
            let has_numbers = values(row).any(|value| matches!(value, Value::Number(_)));
            let has_marks = values(row).any(|value| matches!(value, Value::Mark(_)));
            // Dashes under the column names stand for units.
            let is_dashes = separator.split(row).map(bare).all(|field| ["", "-"].contains(&field));
            if is_dashes && header.is_some() && !last.contains('-') {
                skipped = index + 1;
            } else if !is_title
                && (texts == 0 || has_numbers || (is_only_name && (header.is_some() || has_marks)))
            {
                break;
            } else {
                (skipped, header) = (index + 1, (!is_only_name).then_some(row));
            }
        }

        let body = |skipped| rows.clone().skip(skipped).filter(move |&row| !is_empty(row));
        let numbered_rows = |skipped| counts_up(body(skipped).map(|row| Value::of(first_field(row))));
        let beyond_states =
            |last: Option<f64>| last.is_some_and(|last| last >= f64::from(states)) && width >= 3;
        let mut counting = None;
        // pandas numbers its columns.
        if let (Some(row), None, false) = (rows.clone().nth(skipped), header, separator == Separator::Digits)
        {
            let cornered = bare(first_field(row)).is_empty();
            let numbered = counts_up(values(row).skip(cornered.into()));
            let is_full = || body(skipped + 1).flat_map(values).all(|value| value != Value::Empty);
            if cornered && numbered.is_some() && numbered_rows(skipped + 1).is_some() && is_full() {
                return Self { rows: skipped + 1, header, row_names: true, counting };
            } else if beyond_states(numbered) && body(skipped + 1).next().is_some() {
                (skipped, header, counting) = (skipped + 1, Some(row), Some(row));
            }
        }

        // R quotes its row names, and nothing else.
        let is_named = |row| {
            let mut others = separator.split(row).skip(1).filter(|field| !field.is_empty());
            Value::of(first_field(row)) == Value::Text
                || (first_field(row).starts_with('"')
                    && others.next().is_some_and(|field| !field.starts_with('"')))
        };
        let named = body(skipped).take(3).all(is_named)
            && (header.is_some() || body(skipped).nth(1).is_some() || first_field(last).starts_with('"'));
        let cornered = header.is_some_and(|header| {
            values(header).next() == Some(Value::Empty) && values(header).nth(1) != Some(Value::Empty)
        }) && !bare(first_field(last)).is_empty();
        let numbered = numbered_rows(skipped).filter(|_| separator != Separator::Digits);
        let unnamed_column = header.is_some_and(|header| separator.split(header).count() + 1 == width)
            && numbered.is_some_and(|last| last >= 2.0 || body(skipped).count() == 1 && last == 1.0);
        let row_names = named || cornered || unnamed_column || beyond_states(numbered);
        if row_names && !named && header.is_none() {
            counting = body(skipped).next();
        }
        Self { rows: skipped, header, row_names, counting }
    }
}

/// The last of `values`, if they count up from 0 or 1.
fn counts_up(mut values: impl Iterator<Item = Value>) -> Option<f64> {
    let Value::Number(first @ (0.0 | 1.0)) = values.next()? else { return None };
    values.try_fold(first, |last, value| (value == Value::Number(last + 1.0)).then_some(last + 1.0))
}
