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
parsed_by!(List<Density>, |text| percentages(text, numbers::chance));

/// Sizes, and ranges of the sides of squares.
fn sizes(text: &str) -> Result<List<(u64, u64)>, String> {
    const HOW: &str = "a range has only square sizes, as in 10..50:10; list other sizes, as in 20x10,40x20";
    let side = |text: &str| match numbers::size(text)? {
        (width, height) if width == height => Ok(u128::from(width)),
        _ => Err(HOW.to_owned()),
    };
    list(text, numbers::size, side, |side| (side as u64, side as u64))
}

/// Counts or densities, but not both: `10,20,30%` may mean either.
fn amounts(text: &str) -> Result<List<Amount>, String> {
    if Density::has_sign(text) {
        return densities(text);
    }
    let count = |text: &str| numbers::amount(text).and(numbers::word(text)).map(u128::from);
    list(text, numbers::amount, count, |count| Amount::Count(count as u64))
}

/// Densities, each with its percent sign.
pub fn densities(text: &str) -> Result<List<Amount>, String> {
    let density = |text: &str| match numbers::amount(text)? {
        Amount::Density(density) => Ok(density),
        Amount::Count(_) => {
            Err("give every density its percent sign, as in 10pct,20pct or 10pct..90pct:10pct".to_owned())
        }
    };
    Ok(List(percentages(text, density)?.0.into_iter().map(Amount::Density).collect()))
}

fn percentages(text: &str, one: fn(&str) -> Result<Density, String>) -> Result<List<Density>, String> {
    let of_units = |units| Density::from_units(units).expect("it is between two densities");
    list(text, one, |text| one(text).map(Density::units), of_units)
}

/// `one` reads a single value. The parts of a range are read as a `number`, and each step is made a `value`.
fn list<T>(
    text: &str,
    one: impl Fn(&str) -> Result<T, String>,
    number: impl Fn(&str) -> Result<u128, String>,
    value: impl Fn(u128) -> T,
) -> Result<List<T>, String> {
    let mut values = Vec::new();
    for item in text.split(',').map(str::trim) {
        if item.starts_with('0') && item.as_bytes().get(1).is_some_and(u8::is_ascii_digit) {
            return Err("commas separate the values of a list here, so write a thousand as 1000".to_owned());
        }
        match item.split_once("..").map(|(first, rest)| (first, rest.split_once(':'))) {
            Some((first, Some((last, step)))) => {
                values.extend(steps(number(first)?, number(last)?, number(step)?)?.map(&value));
            }
            None if !item.contains(':') => values.push(one(item)?),
            _ => {
                return Err(
                    "write a range as FIRST..LAST:STEP, as in 10..50:10 or 10pct..90pct:10pct".to_owned()
                );
            }
        }
    }
    Ok(List(values))
}

/// The first value, and every step from it up to the last.
fn steps(first: u128, last: u128, step: u128) -> Result<impl Iterator<Item = u128>, String> {
    if last < first || step == 0 {
        return Err("a range goes upward, in steps above zero, as in 10..50:10".to_owned());
    }
    let count = (last - first) / step + 1;
    if count > MOST_STEPS as u128 {
        return Err(format!("a range can have at most {MOST_STEPS} values; take larger steps"));
    }
    Ok((0..count).map(move |index| first + index * step))
}
