//! Why a world cannot be made, or cannot go on.

use lifelab_model::{
    Point, Rect, Rule, Space,
    pattern::{FillError, TooWide},
    rule::RuleError,
};
use thiserror::Error;

use crate::{EngineKind, gpu::CardError};

/// A world that cannot be made, or cannot go on.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum WorldError {
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Fill(#[from] FillError),
    #[error(transparent)]
    TooWide(#[from] TooWide),
    #[error("the pattern has a cell in state {state}, but the rule {rule} only has states 0 to {}", rule.states() - 1)]
    State { state: u8, rule: Rule },
    #[error("the pattern, {}×{} cells at ({}, {}), does not lie within the grid {space}", bounds.width, bounds.height, bounds.corner.x, bounds.corner.y)]
    OffGrid { bounds: Box<Rect>, space: Space },
    #[error("the cell ({}, {}) does not lie within the grid {space}", cell.x, cell.y)]
    CellOffGrid { cell: Box<Point>, space: Space },
    #[error("on an infinite plane a run must take fewer than 2^1000 generations, which is about 1e301")]
    TooLong,
    #[error("the {engine} engine {reason}")]
    UnsuitableEngine { engine: EngineKind, reason: &'static str },
    #[error("the gpu engine cannot run: {0}")]
    Gpu(CardError),
    #[error("the cells need at least {} of memory, and the limit is {}", in_units(*needed, u64::div_ceil), in_units(*limit, std::ops::Div::div))]
    Memory { needed: u64, limit: u64 },
}

impl From<crate::memory::OutOfMemory> for WorldError {
    fn from(crate::memory::OutOfMemory { needed, limit }: crate::memory::OutOfMemory) -> Self {
        Self::Memory { needed, limit }
    }
}

fn in_units(bytes: u64, divide: fn(u64, u64) -> u64) -> String {
    if bytes < 10 << 20 {
        format!("{} KiB", divide(bytes, 1 << 10))
    } else {
        format!("{} MiB", divide(bytes, 1 << 20))
    }
}
