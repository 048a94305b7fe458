//! What an exercise folder records, so that its answers can be marked with no options.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};

use super::Request;
use crate::{
    Error, ErrorKind, Rule, Space,
    analysis::marking::Layout,
    open::Source,
    rule::{Detail, RuleSpec},
    start::Edges,
    wording::name_of,
};

/// The name of the record's file.
pub const FILE: &str = "exercise.json";

pub(super) const VERSION: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub version: u64,
    pub rule: Rule,
    /// It is there for people to read. The grid says the same, and more.
    pub edges: Edges,
    pub grid: Space,
    pub generations: u64,
    pub answer: Option<Detail>,
    pub hexagons: Option<Layout>,
    pub starts: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// A student's name, or a number.
    pub name: String,
    pub file: String,
    pub seed: u64,
}

impl Record {
    /// The record of the folder that is the start, or that lists the start among its files.
    pub fn of(start: &Source) -> Result<Option<Self>, Error> {
        let Source::Path(start) = start else { return Ok(None) };
        let path = if start.is_dir() { start.join(FILE) } else { start.with_file_name(FILE) };
        let Some(text) = path.is_file().then(|| fs::read(&path)).transpose()? else { return Ok(None) };
        let unreadable = |cause: String| {
            Error::new(ErrorKind::Input, format!("cannot read {}: {cause}", name_of(&path)), None)
        };
        let value: serde_json::Value = serde_json::from_str(&crate::format::decode(&text))
            .map_err(|error| unreadable(error.to_string()))?;
        match value["version"].as_u64() {
            // Another program's file has the same name.
            _ if value.get("starts").is_none() => return Ok(None),
            Some(version) if version > VERSION => {
                return Err(unreadable("a later release of lifelab made it".into()));
            }
            _ => {}
        }
        let record: Self = serde_json::from_value(value)
            .map_err(|error| unreadable(crate::format::harmless(&error.to_string())))?;
        if record.starts.is_empty()
            || record
                .starts
                .iter()
                .any(|entry| Path::new(&entry.file).file_name() != Some(entry.file.as_ref()))
        {
            return Err(unreadable(
                "it must list at least one start, and only files of its own folder".into(),
            ));
        }
        let is_listed = start.is_dir()
            || record.starts.iter().any(|entry| start.file_name() == Some(entry.file.as_ref()));
        Ok(is_listed.then_some(record))
    }

    /// Fills in what `request` leaves out.
    pub fn complete(&self, request: &mut Request) {
        request.generations.get_or_insert(self.generations);
        (request.answer, request.hexagons) =
            (request.answer.or(self.answer), request.hexagons.or(self.hexagons));
        let start = &mut request.start;
        let is_grid_open = start.size.is_none() && start.edges.is_none();
        match start.rule.spec() {
            Ok(None) => {
                let space = is_grid_open.then_some(self.grid);
                start.rule.parsed = Some(RuleSpec { rule: self.rule.clone(), space, warning: None });
            }
            Ok(Some(spec)) if is_grid_open => {
                start.rule.parsed = Some(RuleSpec { space: spec.space.or(Some(self.grid)), ..spec })
            }
            _ => {}
        }
    }

    /// The start that an answer is for: the only one, or else the one that the answer's path names. The name of the
    /// file counts before those of its folders.
    pub fn entry_for(&self, answer: &Path) -> Option<&Entry> {
        if let [only] = &self.starts[..] {
            return Some(only);
        }
        answer.with_extension("").iter().rev().enumerate().find_map(|(depth, part)| {
            let part = part.to_string_lossy();
            let (numbers, words) = (numbers_in(&part, depth == 0), words(&part));
            let is_named = |entry: &&Entry| match entry.name.parse() {
                Ok(number) if number <= self.starts.len() as u64 => numbers.contains(&number),
                _ => has_name(&words, &entry.name),
            };
            // A file that names Ann Lee names Ann too.
            let found = Vec::from_iter(self.starts.iter().filter(is_named));
            let covers =
                |entry: &&&Entry| found.iter().all(|other| has_name(&self::words(&entry.name), &other.name));
            let widest = Vec::from_iter(found.iter().filter(covers));
            (!found.is_empty()).then(|| (widest.len() == 1).then(|| *widest[0]))
        })?
    }
}

/// The words and numbers of a name, in lower case and without accents.
fn words(name: &str) -> Vec<String> {
    // A browser has no folders, and the table of spellings would be a twentieth of the site.
    #[cfg(not(target_family = "wasm"))]
    let name = deunicode::deunicode(name);
    let plain = name.to_lowercase();
    let parts = plain.as_bytes().split(|symbol| !symbol.is_ascii_alphanumeric());
    let words =
        parts.flat_map(|part| part.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()));
    words.map(|word| String::from_utf8_lossy(word).into_owned()).collect()
}

/// A name as part of a file's.
pub(super) fn slug(name: &str) -> String {
    words(name).join("-")
}

/// Whether `text` has the words of a name in any order, or all of them run together.
fn has_name(text: &[String], name: &str) -> bool {
    let name = words(name);
    let joined = |first: usize| [&name[first..], &name[..first]].concat().concat();
    name.iter().all(|word| text.contains(word)) || (0..name.len()).any(|first| text.contains(&joined(first)))
}

/// The numbers in part of a path that may be those of starts. The 2 in `week2` or `hw2` is not.
fn numbers_in(part: &str, is_file: bool) -> Vec<u64> {
    let words = words(part);
    let labelled = words.windows(2).filter(|pair| ["start", "answer", "mistakes"].contains(&&*pair[0]));
    let labelled = Vec::from_iter(labelled.filter_map(|pair| pair[1].parse().ok()));
    let loose =
        part.split(|symbol: char| is_file && !symbol.is_alphanumeric()).filter_map(|word| word.parse().ok());
    if labelled.is_empty() { loose.collect() } else { labelled }
}
