//! The copy of a world that is kept against a crash or a reload.
//!
//! It starts with the line `lifelab recovery N`, where N is its version, and ends with pattern files that may be
//! gzipped. Each follows its length in eight bytes, lowest first. They are states of one world, in order of generation.
//!
//! In version 1 all of that is unsaved work. Later versions put these lines, and then a blank one, before the files:
//!
//! | Line | Says |
//! |---|---|
//! | `unsaved 0 2 notes` | which of the files, and whether the notes, are unsaved work |
//! | `name …`, `cells …` | what to show in a list, without reading the files |
//! | `seed …` | the seed of a random fill |
//! | `left-out 2` | from version 3: that so many of the last files are drawings that were cut off the timeline |

use std::collections::HashMap;

use lifelab_core::{
    Error,
    format::{Document, harmless},
};

use crate::{storage::Stored, wording::error};

const NAME: &str = "lifelab recovery ";
const FORMAT: Stored = Stored { name: "recovery file", latest: 3 };

/// What a copy holds.
pub(crate) struct Recovery {
    pub name: Option<String>,
    pub seed: Option<u64>,
    /// Each with whether it is unsaved. There are none if the world was too large to keep.
    pub states: Vec<(Document, bool)>,
    /// How many of the last states are drawings that were cut off the timeline.
    pub left_out: usize,
    pub has_unsaved_notes: bool,
}

/// What is in a copy that [`Event::Recovery`](crate::Event::Recovery) gave, as far as its first lines tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecoverySummary {
    /// The pattern's name.
    pub name: Option<String>,
    /// Its population.
    pub cells: Option<u64>,
    /// Whether it may hold unsaved work, as one that cannot be read may.
    pub is_unsaved: bool,
}

impl RecoverySummary {
    /// Reads only the first lines, so it is quick.
    pub fn of(bytes: &[u8]) -> Self {
        let (header, _) = split(bytes).unwrap_or_default();
        let name = header.get("name").map(|name| harmless(name).chars().take(80).collect());
        let cells = header.get("cells").and_then(|cells| cells.parse().ok());
        Self { name, cells, is_unsaved: header.get("unsaved") != Some(&"") }
    }
}

/// The lines before the files, by their first words, and the files.
fn split<'a>(bytes: &'a [u8]) -> Result<(HashMap<&'a str, &'a str>, &'a [u8]), Error> {
    let cut = |bytes: &'a [u8], end: &[u8]| {
        let at = bytes.windows(end.len()).position(|window| window == end).ok_or_else(damaged)?;
        Ok::<_, Error>((str::from_utf8(&bytes[..at]).map_err(|_| damaged())?, &bytes[at + end.len()..]))
    };
    let (version, rest) = cut(bytes.strip_prefix(NAME.as_bytes()).ok_or_else(damaged)?, b"\n")?;
    let is_first_version = FORMAT.version(version)? == 1;
    let (lines, files) = if is_first_version { ("unsaved 0 1 notes", rest) } else { cut(rest, b"\n\n")? };
    Ok((lines.lines().filter_map(|line| line.split_once(' ')).collect(), files))
}

fn damaged() -> Error {
    FORMAT.damaged()
}

impl Recovery {
    /// The files are expected to take about `capacity` bytes.
    pub fn to_bytes(&self, gzip: bool, capacity: usize) -> Result<Vec<u8>, Error> {
        let unsaved = (0..).zip(&self.states).filter(|(_, (_, is_unsaved))| *is_unsaved);
        let unsaved = unsaved.map(|(index, _): (usize, _)| index.to_string());
        let unsaved = Vec::from_iter(unsaved.chain(self.has_unsaved_notes.then(|| "notes".to_owned())));
        let shown = self.states.iter().find(|(_, is_unsaved)| *is_unsaved).or(self.states.last());
        let fields = [
            ("unsaved", Some(unsaved.join(" "))),
            ("name", self.name.as_deref().map(harmless)),
            ("cells", shown.map(|(document, _)| document.snapshot.pattern.population().to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("left-out", (self.left_out > 0).then(|| self.left_out.to_string())),
        ];
        let lines = fields.into_iter().filter_map(|(name, value)| Some(format!("{name} {}\n", value?)));
        let mut bytes = format!("{NAME}{}\n{}\n", FORMAT.latest, String::from_iter(lines)).into_bytes();
        bytes.reserve(capacity);
        for (document, _) in &self.states {
            bytes.extend([0; 8]);
            let start = bytes.len();
            Stored::write(document, gzip, &mut bytes)?;
            let length = (bytes.len() - start) as u64;
            bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// The result has at least one state that is not left out.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (header, mut files) = split(bytes)?;
        let unsaved = *header.get("unsaved").ok_or_else(damaged)?;
        let is_unsaved = |part: &str| unsaved.split(' ').any(|word| word == part);
        let number = |field| header.get(field).and_then(|text| text.parse::<u64>().ok());
        let (name, seed, mut states) = (RecoverySummary::of(bytes).name, number("seed"), Vec::new());
        while !files.is_empty() {
            let (length, rest) = files.split_first_chunk().ok_or_else(damaged)?;
            let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| damaged())?;
            let file;
            (file, files) = rest.split_at_checked(length).ok_or_else(damaged)?;
            states.push((FORMAT.read(file, None)?, is_unsaved(&states.len().to_string())));
        }
        let left_out = number("left-out").unwrap_or(0) as usize;
        if states.len() > left_out {
            return Ok(Self { name, seed, states, left_out, has_unsaved_notes: is_unsaved("notes") });
        }
        let (what, advice) = match seed {
            _ if !unsaved.is_empty() => return Err(damaged()),
            Some(seed) => ("the last random fill", format!("to make it again, give the seed {seed}")),
            None => (name.as_deref().unwrap_or("the last pattern"), "open it again".to_owned()),
        };
        Err(error(format!("{what} was too large to be kept; {advice}")))
    }
}
