//! Why a picture could not be made.

use std::io;

use lifelab_engines::{WorldError, memory::OutOfMemory};
use thiserror::Error;

use super::{Animation, Picture};

/// A picture that could not be made.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RenderError {
    #[error(
        "a picture of {width:.0}×{height:.0} pixels cannot be made: each side must be from 1 to {} pixels; \
         choose another size, or a smaller region",
        Picture::MOST_PIXELS
    )]
    Size { width: f64, height: f64 },
    #[error("a picture of {width}×{height} pixels is too large: {cause}")]
    Memory { width: u32, height: u32, cause: OutOfMemory },
    #[error(
        "the cells are too small to hold their neighbour counts; choose a smaller region or larger cells"
    )]
    CountsDoNotFit,
    #[error("this rule has too many neighbours to count for so many cells; choose a smaller region")]
    TooManyCounts,
    #[error("a GIF shows from 0.01 to 50 frames a second, not {0}")]
    Rate(f64),
    #[error(
        "a GIF has at most {} frames; show fewer generations, or take a longer step",
        Animation::MOST_FRAMES
    )]
    TooManyFrames,
    #[error("the step from one frame to the next must be at least 1 generation")]
    ZeroStep,
    #[error("a pattern can be followed only on the infinite plane; a finite grid is shown whole")]
    FollowOnGrid,
    #[error("a GIF needs at least one frame")]
    NoFrames,
    #[error(transparent)]
    World(#[from] WorldError),
    #[error(transparent)]
    Io(#[from] io::Error),
}
