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

use lifelab_core::{
    Error,
    format::{Document, harmless},
};

use crate::{storage::Stored, wording::error};

const NAME: &str = "lifelab recovery ";
const FORMAT: Stored = Stored { name: "recovery file", latest: 3 };

/// What a copy holds.
#[derive(Default)]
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
        let header = Header::split(bytes).map(|(header, _)| header).unwrap_or_default();
        Self {
            name: header.name(),
            cells: header.number("cells"),
            is_unsaved: header.field("unsaved") != Some(""),
        }
    }
}

/// The lines before the files.
#[derive(Default)]
struct Header<'a>(&'a str);

impl<'a> Header<'a> {
    fn split(bytes: &'a [u8]) -> Result<(Self, &'a [u8]), Error> {
        let cut = |bytes: &'a [u8], end: &[u8]| {
            let at = bytes.windows(end.len()).position(|window| window == end)?;
            Some((str::from_utf8(&bytes[..at]).ok()?, &bytes[at + end.len()..]))
        };
        let (version, rest) =
            bytes.strip_prefix(NAME.as_bytes()).and_then(|rest| cut(rest, b"\n")).ok_or_else(damaged)?;
        if FORMAT.version(version)? == 1 {
            return Ok((Self("unsaved 0 1 notes"), rest));
        }
        let (lines, files) = cut(rest, b"\n\n").ok_or_else(damaged)?;
        Ok((Self(lines), files))
    }

    fn field(&self, name: &str) -> Option<&'a str> {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))
    }

    fn name(&self) -> Option<String> {
        self.field("name").map(|name| harmless(name).chars().take(80).collect())
    }

    fn number(&self, name: &str) -> Option<u64> {
        self.field(name)?.parse().ok()
    }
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
        let (header, mut files) = Header::split(bytes)?;
        let unsaved = header.field("unsaved").ok_or_else(damaged)?;
        let is_unsaved = |part: &str| unsaved.split(' ').any(|word| word == part);
        let (name, seed, mut states) = (header.name(), header.number("seed"), Vec::new());
        while !files.is_empty() {
            let (length, rest) = files.split_first_chunk().ok_or_else(damaged)?;
            let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| damaged())?;
            let file;
            (file, files) = rest.split_at_checked(length).ok_or_else(damaged)?;
            states.push((FORMAT.read(file, None)?, is_unsaved(&states.len().to_string())));
        }
        let left_out = header.number("left-out").unwrap_or(0) as usize;
        match (states.len() <= left_out, unsaved, seed) {
            (false, ..) => Ok(Self { name, seed, states, left_out, has_unsaved_notes: is_unsaved("notes") }),
            (true, "", Some(seed)) => Err(error(format!(
                "the last random fill was too large to be kept; to make it again, give the seed {seed}"
            ))),
            (true, "", None) => Err(error(format!(
                "{} was too large to be kept; open it again",
                name.as_deref().unwrap_or("the last pattern")
            ))),
            (true, ..) => Err(damaged()),
        }
    }
}
