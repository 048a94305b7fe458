//! Why a world cannot be made, or cannot go on.

use lifelab_model::{
    Pattern, Point, Rect, Rule, Space,
    pattern::{FillError, TooWide},
    rule::RuleError,
};
use thiserror::Error;

use super::EngineKind;
use crate::runtime::{gpu::GpuError, memory::OutOfMemory};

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
    Gpu(GpuError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// Why an engine took no step.
pub(crate) enum Failure {
    /// It still has its cells.
    Memory(OutOfMemory),
    /// Its device failed. `saved` has the cells of `age` generations ago, from which it can still work out the
    /// present ones.
    Lost { error: WorldError, saved: Box<Pattern>, age: u64 },
}

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Self {
        Self::Memory(error)
    }
}
