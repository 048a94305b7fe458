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

    /// The start that an answer is for: the only one, or else the one whose name is in the answer's path. The name of
    /// the file counts before those of its folders, and a longer name before a shorter.
    pub fn entry_for(&self, answer: &Path) -> Option<&Entry> {
        if let [only] = &self.starts[..] {
            return Some(only);
        }
        answer.with_extension("").iter().rev().find_map(|part| {
            let words = format!("-{}-", slug(&part.to_string_lossy()));
            let mut found = Vec::from_iter(
                self.starts.iter().filter(|entry| words.contains(&format!("-{}-", slug(&entry.name)))),
            );
            let longest = found.iter().map(|entry| slug(&entry.name)).max_by_key(String::len)?;
            found.retain(|entry| {
                slug(&entry.name) == longest
                    || !format!("-{longest}-").contains(&format!("-{}-", slug(&entry.name)))
            });
            Some((found.len() == 1).then(|| found[0]))
        })?
    }
}

/// A name as part of a file's: its words and numbers in lower case, joined by hyphens.
pub(super) fn slug(name: &str) -> String {
    let symbols: Vec<char> = name.to_lowercase().chars().collect();
    let words = symbols
        .split(|symbol| !symbol.is_alphanumeric())
        .flat_map(|word| word.chunk_by(|one, next| one.is_numeric() == next.is_numeric()));
    Vec::from_iter(words.map(String::from_iter)).join("-")
}
