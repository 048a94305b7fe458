//! What can go wrong with a file, and where.

use std::{fmt, io};

use lifelab_model::rule::RuleError;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Limit, Syntax, limits::MAX_PERIOD, syntax::FORMATS};

/// `text` with each character that could steer a terminal replaced by a visible one.
pub fn harmless(text: &str) -> String {
    let visible = |character: char| match character {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// A position in a text, with its surroundings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// The line, or the part of it around the column, made [`harmless`].
    pub excerpt: String,
    /// How many characters of the excerpt come before the position.
    pub caret: usize,
}

/// A file that cannot be read. It prints as `line 2, column 5: ...`, then the offending text and a caret.
#[derive(Debug)]
pub struct ReadError {
    /// The cause.
    pub problem: Problem,
    /// Where it lies, if it lies in one place.
    pub place: Option<Box<Place>>,
}

/// The cause of a [`ReadError`].
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the gzip data is damaged or cut short ({0}); download or copy the file again")]
    Gzip(io::Error),
    #[error("found no pattern: {0}")]
    NoPattern(&'static str),
    #[error("found no pattern: this text is not RLE or any other format that lifelab reads ({})", FORMATS.iter().skip(1).map(|(_, codec)| codec.name).collect::<Vec<_>>().join(", "))]
    Unrecognised,
    #[error("found no pattern: this is a rule file")]
    RuleFile,
    #[error("found no pattern: this PNG was drawn to be looked at, and its pixels are not cells")]
    Rendering,
    #[error("the file holds {count} patterns:{}", listing(*count, first))]
    Several { count: usize, first: Vec<Listed> },
    #[error("there is no pattern {pick} to pick; choose from 1 to {count}:{}", listing(*count, first))]
    Pick { pick: usize, count: usize, first: Vec<Listed> },
    #[error("{}", harmless(&.0.to_string()))]
    Rule(Box<RuleError>),
    #[error(
        "a cell is in state {state}, but the rule {rule} only has states 0 to {}{}", states - 1,
if *is_matrix { "; if this is a list of coordinates, put the header x,y or row,col above it" } else { "" }
    )]
    State {
        state: u8,
        rule: String,
        states: u16,
        is_matrix: bool,
        /// The highest state in the file.
        highest: u8,
        /// Whether the file names a rule of its own.
        names_rule: bool,
    },
    #[error("this is a list of pairs, and it does not say whether each pair is x,y or row,col")]
    BarePairs,
    #[error("the apgcode has a state that the rule {0} lacks")]
    ApgcodeState(String),
    #[error("lifelab cannot read the rules of the MCell family {0}")]
    MCellFamily(String),
    #[error("each row of this table seems to hold a whole {}board, not one row of a board", .0.map_or(String::new(), |(width, height)| format!("{width}×{height} ")))]
    FlattenedBoards(Option<(u64, u64)>),
    #[error("the picture has no live cells, because all that is drawn on its transparent background is {}, which is read as dead", if *is_inverted { "black" } else { "white" })]
    CutOut { is_inverted: bool },
    #[error("only a PNG or PBM picture can be inverted")]
    NotInvertible,
    #[error("only a matrix or picture under a hexagonal rule can have staggered rows")]
    NotStaggered,
    #[error("this LifeViewer script places cells with {0}, and lifelab does not run scripts")]
    Script(&'static str),
    #[error("the pattern is cut short: {0}")]
    CutShort(String),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error("{0}")]
    Malformed(String),
}

impl Problem {
    /// What the user could say that would let the file be read.
    pub fn choice(&self) -> Option<Choice> {
        match self {
            Self::Several { .. } | Self::Pick { .. } => Some(Choice::Pattern),
            Self::BarePairs => Some(Choice::PairOrder),
            Self::State { .. }
            | Self::Rule(_)
            | Self::RuleFile
            | Self::ApgcodeState(_)
            | Self::MCellFamily(_) => Some(Choice::Rule),
            Self::FlattenedBoards(_) => Some(Choice::OneGrid),
            Self::Script(_) => Some(Choice::IgnoreScripts),
            Self::CutOut { .. } | Self::NotInvertible => Some(Choice::Invert),
            Self::NotStaggered => Some(Choice::Stagger),
            _ => None,
        }
    }
}

/// Something that a file leaves open, and that one of the [`ReadOptions`](super::ReadOptions) settles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// Which of several patterns is meant: `pick`.
    Pattern,
    /// Which number of a pair is the row: `pairs`.
    PairOrder,
    /// How a list numbers the cells of a grid: `count_from`.
    CountFrom,
    /// Which rule is meant: `rule`.
    Rule,
    /// Whether black or white pixels are the live cells: `invert`.
    Invert,
    /// Whether rows of hexagons are staggered: `stagger`.
    Stagger,
    /// Whether a table is one grid: `one_grid`.
    OneGrid,
    /// Whether to open the cells without running a script: `ignore_scripts`.
    IgnoreScripts,
}

/// One of several patterns in a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// Its format.
    pub syntax: Syntax,
    /// Its name or else its opening, made [`harmless`].
    pub title: String,
}

impl Listed {
    /// What to do if these patterns were meant as one.
    pub fn hint(patterns: &[Self]) -> Option<&'static str> {
        let are_matrices =
            patterns.len() > 1 && patterns.iter().all(|listed| listed.syntax == Syntax::Matrix);
        are_matrices.then_some("if they are one matrix with blank lines in it, delete those")
    }
}

fn listing(count: usize, first: &[Listed]) -> String {
    let entry = |(number, Listed { line, syntax, title }): (usize, &Listed)| {
        format!("\n  {number}: line {line}, {syntax}: {title}")
    };
    let rest = (count > first.len()).then(|| format!("\n  and {} more", count - first.len()));
    let hint = Listed::hint(first).map(|hint| format!("\n{hint}"));
    (1..).zip(first).map(entry).chain(rest).chain(hint).collect()
}

impl<P: Into<Problem>> From<P> for ReadError {
    fn from(problem: P) -> Self {
        Self { problem: problem.into(), place: None }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = &self.place else { return self.problem.fmt(formatter) };
        let Place { line, column, excerpt, caret } = &**place;
        write!(formatter, "line {line}, column {column}: {}\n    {excerpt}\n    {:caret$}^", self.problem, "")
    }
}

impl std::error::Error for ReadError {}

/// Something readable but suspicious.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// What was found, and how it was read.
    pub message: String,
    /// What the user could say to have it read another way.
    pub choice: Option<Choice>,
}

impl From<String> for Warning {
    fn from(message: String) -> Self {
        Self { line: None, message, choice: None }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
        formatter.write_str(&self.message)
    }
}

/// A pattern that cannot be written.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the pattern is too large for the {0} format; save it as .mc, which keeps repeated parts once")]
    TooLarge(Syntax),
    #[error("the pattern lies too far from (0, 0) for the {0} format")]
    TooFar(Syntax),
    #[error("the {0} format can be read but not written; save as .rle")]
    ReadOnly(Syntax),
    #[error(
        "an apgcode names a still life, oscillator or spaceship, but this pattern does not return to its first shape within {MAX_PERIOD} generations; save as .rle"
    )]
    NotPeriodic,
    #[error(transparent)]
    World(Box<dyn std::error::Error + Send + Sync>),
}
