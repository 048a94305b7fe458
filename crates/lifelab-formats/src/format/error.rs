//! What can go wrong with a file, and where.

use std::io;

use lifelab_model::rule::RuleError;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    Limit, Syntax,
    limits::MAX_PERIOD,
    syntax::FORMATS,
    text::{end_of, first_line, head, last_line, line_number, quoted},
};

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// Returns a [`Problem::Malformed`] that points at a slice of the text. The message is written as for `format!`.
macro_rules! bail {
    ($place:expr, $($message:tt)+) => {
        return Err($crate::format::ReadError::at($place, $crate::format::Problem::Malformed(format!($($message)+))))
    };
}

/// `text` with each character that could control a terminal replaced by a visible one.
pub fn harmless(text: &str) -> String {
    let visible = |character: char| match character {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// A position in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// The text around it, made [`harmless`], with a caret on a second line.
    excerpt: String,
}

/// A file that cannot be read. It prints as `line 2, column 5: ...`, then the offending text and a caret.
#[derive(Debug, Error)]
#[error("{}", match place.as_deref() {
    Some(Place { line, column, excerpt }) => format!("line {line}, column {column}: {problem}\n{excerpt}"),
    None => problem.to_string(),
})]
pub struct ReadError {
    /// The cause.
    pub problem: Problem,
    /// Where it lies, if it lies in one place.
    pub place: Option<Box<Place>>,
    /// The address of the faulty text, or 0. `place` is worked out from it once reading has stopped.
    address: usize,
}

impl ReadError {
    pub(super) fn at(place: impl AsRef<[u8]>, problem: impl Into<Problem>) -> Self {
        Self { address: place.as_ref().as_ptr() as usize, ..problem.into().into() }
    }

    /// The first character of `place` does not belong there.
    pub(super) fn stray(place: &str, within: &str) -> Self {
        Self::at(place, Problem::Malformed(format!("{} has no meaning in {within}", quoted(head(place, 1)))))
    }

    /// The file has ended too soon, at the end of `text`.
    pub(super) fn cut_short(text: &str, reason: impl Into<String>) -> Self {
        Self::at(end_of(text), Problem::CutShort(reason.into()))
    }

    /// The error with its line and column, if it lies in `text`.
    pub(super) fn locate(self, text: &str) -> Self {
        let at = self.address.checked_sub(text.as_ptr() as usize);
        let Some(at) = at.filter(|&at| at <= text.len() && !text.is_empty()) else { return self };
        let (before, rest) = text.split_at(text.floor_char_boundary(at));
        let before = last_line(before);
        let shown = &before[before.char_indices().nth_back(47).map_or(0, |(start, _)| start)..];
        let (line, column) = (line_number(text, rest), before.chars().count() + 1);
        let (start, end) = (harmless(shown), harmless(head(first_line(rest), 24)));
        let excerpt = format!("    {start}{end}\n    {}^", " ".repeat(shown.chars().count()));
        Self { place: Some(Place { line, column, excerpt }.into()), ..self }
    }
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
    #[error("found no pattern: lifelab drew this PNG as an illustration, so its pixels are not cells")]
    Rendering,
    #[error("the file holds {count} patterns:{}", listing(*count, first))]
    Several { count: usize, first: Vec<Listed> },
    #[error("there is no pattern {pick} to pick; choose from 1 to {count}:{}", listing(*count, first))]
    Pick { pick: usize, count: usize, first: Vec<Listed> },
    #[error("the file holds a stack of {0} grids")]
    Stack(u64),
    #[error("{}", harmless(&.0.to_string()))]
    Rule(Box<RuleError>),
    /// `highest` is the highest state in the file, and `names_rule` says whether the file has a rule of its own.
    #[error("a cell is in state {state}, but the rule {rule} only has states 0 to {}{}", states - 1,
        if *is_matrix { "; if this is a list of coordinates, put the header x,y or row,col above it" } else { "" })]
    State { state: u8, rule: String, states: u16, is_matrix: bool, highest: u8, names_rule: bool },
    #[error("this is a list of pairs, and it does not say whether each pair is x,y or row,col")]
    BarePairs,
    #[error("the apgcode encodes a cell state that the rule {0} does not have")]
    ApgcodeState(String),
    #[error("lifelab cannot read the rules of the MCell family {0}")]
    MCellFamily(String),
    #[error("each row of this table seems to hold a whole {}board, not one row of a board", .0.map_or(String::new(), |(width, height)| format!("{width}×{height} ")))]
    FlattenedBoards(Option<(u64, u64)>),
    #[error("the picture has no live cells, because it is {} on a transparent background, and both are read as dead", if *is_inverted { "black" } else { "white" })]
    CutOut { is_inverted: bool },
    #[error("only a PNG or PBM picture can be inverted")]
    NotInvertible,
    #[error("only a matrix or picture under a hexagonal rule can have staggered rows")]
    NotStaggered,
    #[error("this LifeViewer script places cells with {0}, and lifelab does not run scripts")]
    Script(String),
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
            Self::Several { .. } | Self::Pick { .. } | Self::Stack(_) => Some(Choice::Pattern),
            Self::BarePairs => Some(Choice::PairOrder),
            Self::Rule(_) | Self::RuleFile | Self::MCellFamily(_) => Some(Choice::Rule),
            Self::State { .. } | Self::ApgcodeState(_) => Some(Choice::Rule),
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
        let are_matrices = patterns.len() > 1 && patterns.iter().all(|each| each.syntax == Syntax::Matrix);
        are_matrices.then_some("if they are parts of one matrix, delete the blank lines between them")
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
        Self { problem: problem.into(), place: None, address: 0 }
    }
}

/// Something readable but suspicious.
#[derive(Clone, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
#[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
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

/// A pattern that cannot be written.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the pattern is too large for the {0} format; save it as .mc, which stores repeated parts once")]
    TooLarge(Syntax),
    #[error("the pattern lies too far from (0, 0) for the {0} format")]
    TooFar(Syntax),
    #[error("the {0} format can be read but not written; save as .rle")]
    ReadOnly(Syntax),
    #[error(
        "only a still life, oscillator or spaceship has an apgcode, and this pattern does not return to its starting shape within {MAX_PERIOD} generations; save as .rle"
    )]
    NotPeriodic,
    #[error(transparent)]
    World(Box<dyn std::error::Error + Send + Sync>),
}
