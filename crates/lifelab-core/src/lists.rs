//! Lists and ranges, such as `10,20,50` and `10%..90%:10%`.

use crate::{
    numbers,
    pattern::{Amount, Density},
    request::parsed_by,
};

/// A longer range is surely a typing mistake.
const MOST_STEPS: usize = 100_000;

/// The values of one option.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<T>);

impl<T: Clone> List<T> {
    /// The values of several lists, one after another.
    pub fn joined(lists: &[Self]) -> Vec<T> {
        lists.iter().flat_map(|list| list.0.clone()).collect()
    }
}

parsed_by!(List<(u64, u64)>, sizes);
parsed_by!(List<Amount>, amounts);

/// Sizes, and ranges of the sides of squares.
fn sizes(text: &str) -> Result<List<(u64, u64)>, String> {
    const HOW: &str = "a range has only square sizes, as in 10..50:10; list other sizes, as in 20x10,40x20";
    let side = |text: &str| match numbers::size(text)? {
        (width, height) if width == height => Ok(u128::from(width)),
        _ => Err(HOW.to_owned()),
    };
    list(text, numbers::size, |range| {
        Ok(steps(range, side)?.map(|side| (side as u64, side as u64)).collect())
    })
}

/// Counts or densities, but not both: `10,20,30%` may mean either.
fn amounts(text: &str) -> Result<List<Amount>, String> {
    if text.contains('%') {
        return densities(text);
    }
    let count = |text: &str| numbers::amount(text).and(numbers::word(text)).map(u128::from);
    list(text, numbers::amount, |range| {
        Ok(steps(range, count)?.map(|count| Amount::Count(count as u64)).collect())
    })
}

/// Densities, each with its percent sign.
pub fn densities(text: &str) -> Result<List<Amount>, String> {
    let density = |text: &str| match numbers::amount(text)? {
        Amount::Density(density) => Ok(density),
        Amount::Count(_) => {
            Err("give every density its percent sign, as in 10%,20% or 10%..90%:10%".to_owned())
        }
    };
    let range = |range: [&str; 3]| {
        let all = steps(range, |text| density(text).map(Density::units))?;
        Ok(all.filter_map(Density::from_units).map(Amount::Density).collect())
    };
    list(text, |text| density(text).map(Amount::Density), range)
}

fn list<T>(
    text: &str,
    one: impl Fn(&str) -> Result<T, String>,
    range: impl Fn([&str; 3]) -> Result<Vec<T>, String>,
) -> Result<List<T>, String> {
    let mut values = Vec::new();
    for item in text.split(',').map(str::trim) {
        if item.starts_with('0') && item.as_bytes().get(1).is_some_and(u8::is_ascii_digit) {
            return Err("commas separate the values of a list here, so write a thousand as 1000".to_owned());
        }
        match item.split_once("..").map(|(first, rest)| (first, rest.split_once(':'))) {
            Some((first, Some((last, step)))) => values.extend(range([first, last, step])?),
            None if !item.contains(':') => values.push(one(item)?),
            _ => return Err("write a range as FIRST..LAST:STEP, as in 10..50:10 or 10%..90%:10%".to_owned()),
        }
    }
    Ok(List(values))
}

/// The first value, and every step from it up to the last.
fn steps(
    [first, last, step]: [&str; 3],
    parse: impl Fn(&str) -> Result<u128, String>,
) -> Result<impl Iterator<Item = u128>, String> {
    let (first, last, step) = (parse(first)?, parse(last)?, parse(step)?);
    if last < first || step == 0 {
        return Err("a range goes upward, in steps above zero, as in 10..50:10".to_owned());
    }
    let count = (last - first) / step + 1;
    if count > MOST_STEPS as u128 {
        return Err(format!("a range can have at most {MOST_STEPS} values; take larger steps"));
    }
    Ok((0..count).map(move |index| first + index * step))
}
