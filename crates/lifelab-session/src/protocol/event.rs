//! What a session tells an interface.

use std::io::Write;

use lifelab_core::{
    BigUint, Error, Point, Rect, Rule, Space,
    format::{self, Document, Format},
    render::Camera,
};
use num_traits::{FromPrimitive, ToPrimitive};
use serde::{Deserialize, Serialize};

use super::{Notes, Pace, Question, RequestId};

/// What a document reports. [`Client`](crate::Client) keeps the first four kinds, and passes the rest on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The state of the run, whenever it changes. It comes before the result of a request that changed it.
    Status(Box<Status>),
    /// A new picture. No other comes until [`Input::FrameTaken`](super::Input::FrameTaken).
    Frame(Box<Frame>),
    /// The rule, the grid or the notes have changed.
    Properties(Box<Properties>),
    /// What floats has changed.
    Floating(Option<Floating>),

    /// The one result of a request. An error gives the cause and the remedy. It may show a place in a file on
    /// further lines, with a caret under it, and those need a fixed-width font.
    Result(RequestId, Result<Response, String>),
    /// A run has taken the generations that it was given, in a sentence.
    Stopped(String),
    /// A run cannot go on, for this reason.
    RunFailed(String),
    /// A warning or a hint, to be shown for a while.
    Notice(String),
    /// A copy to store in place of the last, to be opened after a crash. `None` means that there is nothing to keep.
    Recovery(#[serde(with = "serde_bytes")] Option<Vec<u8>>),
}

/// What a [`Command`](super::Command) that did not fail came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Response {
    /// It has been carried out, or the run that it asked for has begun.
    Done,
    /// Its task was stopped before the end.
    Cancelled,
    /// A pattern has been opened. If the file can be read in other ways too, the question offers them.
    Opened(Option<Box<Question>>),
    /// Nothing has been opened or pasted, because this must be answered first.
    Question(Box<Question>),
    /// Text to put on the clipboard.
    Clipboard(String),
    /// How a run has ended, in a sentence, and on further lines its verdict.
    Summary(String),
    Identity(Identity),
    Exported(Exported),
    /// A share link.
    Link {
        /// The part after its `#`.
        fragment: String,
        /// What it opens, as in `this pattern`.
        content: String,
    },
    /// As [`Event::Recovery`].
    Recovery(#[serde(with = "serde_bytes")] Option<Vec<u8>>),
}

/// What a pattern is, as in an [`identify::Report`](lifelab_core::identify::Report).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub text: String,
    pub headline: String,
    pub details: Vec<(String, String)>,
}

/// The state of the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub is_playing: bool,
    pub pace: Pace,
    /// What else is under way, until it ends or is stopped.
    pub activity: Option<Activity>,
    /// Whether the camera follows something.
    pub is_following: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Whether closing or replacing the world would lose what was drawn or typed.
    pub has_unsaved_work: bool,
    /// The generation of an unsaved drawing, or else of the last edit up to the present that left cells.
    pub generation_to_save: BigUint,
    /// The generations of the unsaved drawings that a run or an edit from an earlier generation has cut off the
    /// timeline. They still count as unsaved work.
    pub left_out: Vec<BigUint>,
    /// The generations that can be scrubbed through.
    pub timeline: TimelineSpan,
    /// What the world has been proved to become, once it has got there.
    pub verdict: Option<Verdict>,
}

/// Work that may take a while.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    Jumping,
    SkippingToEnd,
    /// Identifying a pattern, or the ship to follow.
    Identifying,
    /// Making a GIF, of which this share is done.
    Recording(f32),
}

/// The generations that have been visited since the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimelineSpan {
    /// That of the start, which can always be sought.
    pub start: BigUint,
    /// The first from which each can be sought. It is later than the start once edits have been forgotten.
    pub first: BigUint,
    pub last: BigUint,
}

impl TimelineSpan {
    const PARTS: u64 = 1 << 32;

    /// The generation this share of the way along, from 0 to 1.
    pub fn at(&self, share: f64) -> BigUint {
        let parts = BigUint::from_f64(share.clamp(0.0, 1.0) * Self::PARTS as f64).unwrap_or_default();
        &self.first + ((&self.last - &self.first) * parts + Self::PARTS / 2) / Self::PARTS
    }

    /// How far along a generation is, from 0 to 1.
    pub fn share(&self, generation: &BigUint) -> f64 {
        let length = (&self.last - &self.first).max(1u8.into());
        let parts = (generation.clamp(&self.first, &self.last) - &self.first) * Self::PARTS / length;
        parts.to_f64().unwrap_or(0.0) / Self::PARTS as f64
    }
}

/// A proved end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// The banner: `Repeats with period 2 from generation 0.`, and on a second line what is left.
    pub text: String,
    /// Whether all the cells move as one.
    pub is_spaceship: bool,
}

/// A picture, and the figures of the generation that it shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    /// The last request that had been handled when it was drawn.
    pub last_request: RequestId,
    /// How many times the camera has been fitted.
    pub fits: u64,
    /// The camera that it was drawn for, which has its size.
    pub camera: Camera,
    /// Red, green, blue and alpha for each pixel, row by row.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
    pub generation: BigUint,
    pub population: BigUint,
    /// The smallest rectangle around the cells that are not in state 0, with the marks of a History rule.
    pub bounds: Option<Rect>,
    /// The generations a second of late, or 0 in a pause.
    pub speed: f64,
    pub engine: String,
    /// Some thousands of pairs of a generation and its population, in order, over the whole timeline. A line through
    /// them covers the true range, and a pair that is not a number marks a gap.
    pub populations: Vec<[f64; 2]>,
}

/// What is known of the world, beside its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Properties {
    /// The rule, and with it the lattice and the states.
    pub rule: Rule,
    pub space: Space,
    pub notes: Notes,
    /// The seed of a random fill.
    pub seed: Option<u64>,
}

/// A pattern that follows the pointer until it is placed. The interface draws it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Floating {
    /// The rectangle around it, with its middle at (0, 0).
    pub area: Rect,
    /// Its cells as `(x, y, state)`, or none if it has more than 16,384.
    pub cells: Vec<(i64, i64, u8)>,
    /// On triangles, whether its middle belongs on an [odd](Point::is_odd) cell.
    pub parity: Option<bool>,
}

impl Floating {
    /// The cell on which its middle lands when the pointer is on `cell`.
    pub fn anchor(&self, cell: &Point) -> Point {
        cell.offset(u8::from(self.parity.is_some_and(|is_odd| is_odd != cell.is_odd())), 0)
    }
}

/// A file to save.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exported {
    pub contents: Contents,
    /// The unsaved work that it holds, for [`Command::MarkSaved`](super::Command::MarkSaved) once it is written.
    pub revisions: Vec<u64>,
    /// What it leaves out, and who cannot open it, in sentences to show once it has been written.
    pub losses: Vec<String>,
}

/// What a file is to hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Contents {
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A pattern that shares its cells with the session. It is encoded as it is written, which takes little memory.
    Pattern(Box<Document>, Format),
}

impl Contents {
    pub fn write(&self, mut sink: impl Write) -> Result<(), Error> {
        match self {
            Self::Bytes(bytes) => Ok(sink.write_all(bytes)?),
            Self::Pattern(document, format) => Ok(format::write(document, *format, sink).map(drop)?),
        }
    }
}
