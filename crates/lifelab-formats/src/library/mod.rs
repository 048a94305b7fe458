//! The built-in patterns, which `patterns.txt` lists.

mod record;

use std::sync::LazyLock;

use crate::format::{self, Document, ReadOptions};

/// A built-in pattern, and what is known about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its name, in lower case with hyphens.
    pub name: &'static str,
    /// Other names that find it.
    pub aliases: Vec<&'static str>,
    /// What it is, such as `still life`, `oscillator`, `spaceship`, `gun`, `puffer` or `methuselah`.
    pub kind: &'static str,
    /// A sentence or two about it.
    pub description: &'static str,
    /// Who found it.
    pub discoverer: Option<&'static str>,
    /// When it was found.
    pub year: Option<u16>,
    /// The generations that it takes to repeat.
    pub period: Option<u64>,
    /// How far right and down it moves in a period.
    pub displacement: Option<(i64, i64)>,
    /// The cells that a gun or a puffer gains in a period, once it is in its stride.
    pub growth: Option<u64>,
    /// The generation from which only ash and escaping spaceships are left.
    pub lifespan: Option<u64>,
    /// The population at that generation.
    pub final_population: Option<u64>,
    rle: &'static str,
}

impl Entry {
    /// Its cells and rule, with its name and credit.
    pub fn document(&self) -> Document {
        let document = format::read(self.rle.as_bytes(), &ReadOptions::default());
        Document {
            name: Some(self.name.to_owned()),
            author: self.credit(),
            comments: vec![self.description.to_owned()],
            ..document.expect("a test reads every built-in pattern")
        }
    }

    /// Who found it and when, as far as that is known.
    pub fn credit(&self) -> Option<String> {
        let discoverer = self.discoverer?;
        Some(self.year.map_or_else(|| discoverer.to_owned(), |year| format!("{discoverer}, {year}")))
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        [&self.name].into_iter().chain(&self.aliases).map(|name| key(name))
    }
}

/// Every built-in pattern.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| record::parse_all(include_str!("patterns.txt")));
    &ENTRIES
}

/// The pattern of this name or alias, whatever its case, spaces and punctuation.
///
/// ```
/// assert_eq!(lifelab_formats::library::find("Kok's Galaxy").unwrap().period, Some(8));
/// ```
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = key(name);
    entries().iter().find(|entry| entry.keys().any(|key| key == wanted))
}

/// The pattern that a name which [`find`] does not know was most likely meant for.
pub fn nearest(name: &str) -> Option<&'static Entry> {
    let wanted = key(name);
    let length = wanted.chars().count();
    let most_typos = length.div_ceil(4).min(3);
    let distance = |key: String| {
        let typos = (length.abs_diff(key.len()) <= most_typos).then(|| strsim::osa_distance(&wanted, &key));
        let shortened = (length >= 3 && key.starts_with(&wanted)).then_some(most_typos);
        typos.filter(|&typos| typos <= most_typos).or(shortened)
    };
    let scored = entries().iter().filter_map(|entry| Some((entry.keys().filter_map(distance).min()?, entry)));
    scored.min_by_key(|&(distance, _)| distance).map(|(_, entry)| entry)
}

/// The patterns that have every word of `query` in their names, kind, credit or description.
pub fn search(query: &str) -> Vec<&'static Entry> {
    let matches = |entry: &&Entry| {
        let about = [entry.kind, entry.description, &entry.credit().unwrap_or_default()].map(key);
        let texts: Vec<String> = entry.keys().chain(about).collect();
        query.split_whitespace().map(key).all(|word| {
            let singular = word.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(&word);
            texts.iter().any(|text| text.contains(singular))
        })
    };
    entries().iter().filter(matches).collect()
}

/// A name without what people spell in many ways. Dots and slashes stay, since they mark a file's name.
fn key(name: &str) -> String {
    name.chars().filter(|character| !" -_'’".contains(*character)).flat_map(char::to_lowercase).collect()
}
