//! Somebody's own Life program, as marking and timing see it.

use std::time::Duration;

use lifelab_formats::format::{Document, ReadOptions};
use lifelab_model::Cancelled;

/// Something that is given a start, and gives back an answer.
pub trait Program {
    /// What reports call it.
    fn name(&self) -> String;

    /// Whether it is told how many generations to take. If not, it is taken to know.
    fn takes_generations(&self) -> bool;

    /// Runs it for so many generations from `start`, which has a frame. `reading` says how to read a file that it saves.
    fn run(
        &self,
        start: &Document,
        generations: u64,
        reading: &ReadOptions,
    ) -> Result<Result<Output, Fault>, Cancelled>;
}

/// What a program gave.
#[derive(Clone, Debug)]
pub struct Output {
    /// Its answer.
    pub answer: Document,
    /// How long it took.
    pub time: Duration,
}

/// Why a program gave no answer. Each kind holds a sentence, which may be followed by lines that the program printed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It could not be started, or ended with an error.
    #[error("{0}")]
    Crashed(String),
    /// It passed the limit on time or on output.
    #[error("{0}")]
    Stopped(String),
    /// What it gave is no grid.
    #[error("{0}")]
    Unreadable(String),
}

impl Fault {
    /// Its name as a verdict.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Crashed(_) => "crashed",
            Self::Stopped(_) => "stopped",
            Self::Unreadable(_) => "unreadable",
        }
    }
}
