//! What can be wrong with a rule.

use std::path::PathBuf;

use thiserror::Error;

use super::Alias;
use crate::{Space, space::SpaceError};

/// A rule that cannot be read, or cannot run in a space.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RuleError {
    #[error("unknown rule {}; {}", quoted(name), way_out(name, *suggestion))]
    Unknown { name: String, suggestion: Option<&'static str> },
    #[error(
        "the rule name {} is ambiguous: {}; write the rule that you mean in its place",
        quoted(name),
        listed(meanings)
    )]
    Ambiguous { name: String, meanings: Vec<Alias> },
    #[error(
        "{:?} is {}'s name for the rule {}, which lifelab cannot run", alias.name, alias.program, alias.rule
    )]
    Unsupported { alias: Alias },
    #[error(
        "a wall (state 6) cannot be used under the rule {rule}, whose background is alive, because it is unclear \
         whether the wall should kill that background; remove the walls, or use a rule without B0"
    )]
    WallInLiveBackground { rule: String },
    #[error("the rule {} is not valid: {reason}", quoted(text))]
    Invalid { text: String, reason: String },
    #[error("the rule file for {} cannot be used: {}{reason}", quoted(name), line.map_or(String::new(), |line| format!("line {line}: ")))]
    File { name: String, line: Option<usize>, reason: String },
    #[error("the rule file {path:?} cannot be read: {reason}")]
    Unreadable { path: PathBuf, reason: String },
    #[error(
        "triangles alternate up and down, so they cannot wrap round an odd side, as the grid {grid} has; \
         make both sides even, or use dead edges"
    )]
    OddTriangularSide { grid: Space },
    #[error(
        "triangles alternate up and down, so they cannot meet across an odd shift, as the grid {grid} has; \
         make the shift even"
    )]
    OddTriangularShift { grid: Space },
    #[error(
        "a triangular rule cannot run on the grid {grid}; use the plane, dead edges, or a torus with even \
         sides and an even shift"
    )]
    TwistedTriangles { grid: Space },
    #[error(
        "a rule that reaches beyond the adjacent cells cannot run on the grid {grid}; use the plane, dead \
         edges, a tube or a torus without a shift"
    )]
    TwistedRange { grid: Space },
    #[error(
        "the Wolfram rule {rule} has an odd number, so it brings empty space to life, and runs only on a finite grid \
         that is one cell high"
    )]
    OddWolfram { rule: String },
    #[error(
        "noise flips a cell between dead and alive, so it needs a rule with two states, and {rule} has more"
    )]
    NoiseWithStates { rule: String },
    #[error(
        "chance would scatter live cells over all of an infinite grid, so the grid needs a width and a height"
    )]
    InfiniteChance,
    #[error("a rule that brings empty space to life (B0) cannot run inside a border of dead cells")]
    LiveBorder,
    #[error("the picture of the neighbourhood cannot be read: {0}")]
    Picture(String),
    #[error("no rule can be made: {0}")]
    Recipe(String),
    #[error(transparent)]
    Space(#[from] SpaceError),
}

/// A user's text, shortened, and safe to print on a terminal.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

fn listed(meanings: &[Alias]) -> String {
    let meaning = |Alias { name, rule, program }: &Alias| format!("in {program}, {name:?} means {rule}");
    meanings.iter().map(meaning).collect::<Vec<_>>().join(", and ")
}

fn way_out(name: &str, suggestion: Option<&str>) -> String {
    let file = quoted(&format!("{name}.rule"));
    let general = format!("a rule as in B3/S23, or put {file} beside the pattern or in a rules folder");
    match suggestion {
        Some(suggestion) => format!("did you mean {suggestion:?}? If not, write {general}"),
        None => format!("write {general}"),
    }
}
