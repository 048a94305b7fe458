//! Why an operation failed.

use std::{fmt::Display, io};

use self::ErrorKind::{Input, Memory, System, Usage};
use crate::{
    Cancelled, Notice, Remedy, ShiftError, WorldError,
    analysis::{JobError, census::PlanError},
    format::{Choice, Limit, Problem, ReadError, TurnError, UnknownFormat, WriteError},
    journal::{self, JournalError},
    memory::OutOfMemory,
    pattern::FillError,
    render::RenderError,
    rule::{RuleError, TooManyCells},
    start::StartError,
};

/// The error of every operation. Its message states the cause, and [`Self::remedy`] says what would help.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("{}{error}", name.as_ref().map_or(String::new(), |name| format!("{name}: ")))]
    Read { name: Option<String>, error: ReadError },
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the work was interrupted")]
    Cancelled,
    #[error("{cause}")]
    Other { cause: String, kind: ErrorKind, remedy: Option<Remedy> },
}

/// What work gives if it succeeds, with its warnings.
pub type WithNotices<T> = Result<(T, Vec<Notice>), Error>;

/// The class of an [`Error`], from which a front end chooses an exit status or an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request has a malformed value, or parts that contradict each other.
    Usage,
    /// The request makes sense, but its pattern or file does not suit it.
    Input,
    /// The work needs more memory than the cap allows.
    Memory,
    /// The operating system reported an error.
    System(io::ErrorKind),
    /// The monitor cancelled the work.
    Cancelled,
}

impl Error {
    /// An error that needs no variant of its own.
    pub fn new(kind: ErrorKind, cause: impl Display, remedy: Option<Remedy>) -> Self {
        Self::Other { cause: cause.to_string(), kind, remedy }
    }

    /// A request that makes no sense.
    pub fn usage(cause: impl Display, remedy: Option<Remedy>) -> Self {
        Self::new(Usage, cause, remedy)
    }

    /// The same error, with words such as `cannot write a.rle` before its cause.
    pub fn context(self, context: impl Display) -> Self {
        Self::new(self.kind(), format!("{context}: {self}"), self.remedy())
    }

    /// Its class.
    pub fn kind(&self) -> ErrorKind {
        self.classify().0
    }

    /// What the user could change in the request, if that would help.
    pub fn remedy(&self) -> Option<Remedy> {
        self.classify().1
    }

    fn classify(&self) -> Class {
        match self {
            Self::Read { error, .. } => match &error.problem {
                Problem::Io(cause) => (System(cause.kind()), None),
                Problem::Limit(Limit::Memory(_)) => (Memory, Some(Remedy::MoreMemory)),
                Problem::Rendering => (Input, Some(Remedy::WriteBitmap)),
                problem => (Input, problem.choice().map(Remedy::Choose)),
            },
            Self::Start(error) => classify_start(error),
            Self::Io(cause) => (System(cause.kind()), None),
            Self::Cancelled => (ErrorKind::Cancelled, None),
            &Self::Other { kind, remedy, .. } => (kind, remedy),
        }
    }
}

type Class = (ErrorKind, Option<Remedy>);

fn classify_start(error: &StartError) -> Class {
    use StartError::*;
    let (kind, remedy) = match error {
        SizeContradictsRule { .. } | EdgesContradictRule { .. } => (Usage, Remedy::DropRuleSuffix),
        SizeOfInfinity => (Usage, Remedy::DropSize),
        SizeMissing(_) => (Usage, Remedy::GiveSize),
        Space(_) | Rule(_) => (Usage, Remedy::OtherGrid),
        Fill(FillError::TooMany { .. }) => (Usage, Remedy::FewerCells),
        Fill(FillError::Memory { .. }) => (Memory, Remedy::SmallerFill),
        TooLarge { .. } | OffGrid { .. } | Flipped { .. } => (Input, Remedy::LargerGrid),
        OnBorder { .. } => (Input, Remedy::OtherGrid),
        ListOffGrid { .. } => (Input, Remedy::LargerGridOrOtherCounting),
        UnclearCounting => (Input, Remedy::Choose(Choice::CountFrom)),
        State { .. } => (Input, Remedy::MoreStates),
    };
    (kind, Some(remedy))
}

fn classify_world(error: &WorldError) -> Class {
    match error {
        WorldError::Fill(error) => classify_start(&error.clone().into()),
        WorldError::UnsuitableEngine { .. } => (Usage, Some(Remedy::AutomaticEngine)),
        WorldError::Gpu(_) => (Input, Some(Remedy::AutomaticEngine)),
        WorldError::TooLong => (Usage, Some(Remedy::FewerGenerations)),
        WorldError::Memory { .. } => (Memory, Some(Remedy::MoreMemory)),
        _ => (Input, None),
    }
}

fn classify_render(error: &RenderError) -> Class {
    use RenderError::{CountsDoNotFit, FollowOnGrid, Rate, Size, TooManyCounts, TooManyFrames, ZeroStep};
    match error {
        RenderError::World(error) => classify_world(error),
        RenderError::Io(cause) => (System(cause.kind()), None),
        RenderError::Memory { .. } => (Memory, Some(Remedy::SmallerPicture)),
        Size { .. } | CountsDoNotFit | TooManyCounts => (Usage, Some(Remedy::OtherFraming)),
        Rate(_) => (Usage, Some(Remedy::OtherFrameRate)),
        TooManyFrames | ZeroStep => (Usage, Some(Remedy::OtherFrameStep)),
        FollowOnGrid => (Usage, Some(Remedy::DropFollow)),
        _ => (Input, None),
    }
}

/// Converts each of these errors by a function.
macro_rules! converted {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Error {
            fn from(error: $type) -> Self {
                let convert: fn($type) -> Self = $convert;
                convert(error)
            }
        }
    )*};
}

/// Converts each of these errors, by its message and the class that a function gives it.
macro_rules! classified {
    ($($type:ty => $classify:expr,)*) => {
        converted! {$($type => |error| {
            let classify: fn(&$type) -> Class = $classify;
            let (kind, remedy) = classify(&error);
            Self::new(kind, error, remedy)
        },)*}
    };
}

classified! {
    WorldError => classify_world,
    RenderError => classify_render,
    ShiftError => |_| (Input, None),
    TooManyCells => |_| (Input, None),
    UnknownFormat => |_| (Usage, None),
    PlanError => |_| (Usage, None),
    RuleError => |error| match error {
        RuleError::File { .. } => (Input, None),
        RuleError::Unreadable { .. } => (System(io::ErrorKind::Other), None),
        RuleError::Unknown { .. } => (Usage, Some(Remedy::FindRule)),
        _ => (Usage, None),
    },
    TurnError => |error| match error {
        TurnError::Grid(_) => (Input, Some(Remedy::UsePlane)),
        TurnError::Angle { .. } => (Usage, None),
        _ => (Input, None),
    },
    WriteError => |error| match error {
        WriteError::Io(cause) => (System(cause.kind()), None),
        WriteError::TooFar(_) => (Input, Some(Remedy::Trim)),
        _ => (Input, None),
    },
    JournalError => |error| match &error.problem {
        journal::Problem::Io(cause) => (System(cause.kind()), None),
        journal::Problem::OtherSettings { .. } => (Usage, Some(Remedy::SameSettings)),
        journal::Problem::InUse(_) => (Input, Some(Remedy::WaitForCheckpoint)),
        _ => (Input, Some(Remedy::OtherCheckpoint)),
    },
}

converted! {
    ReadError => |error| Self::Read { name: None, error },
    FillError => |error| Self::Start(error.into()),
    OutOfMemory => |error| WorldError::from(error).into(),
    Cancelled => |_| Self::Cancelled,
    JobError => |error| match error {
        JobError::Cancelled => Self::Cancelled,
        JobError::Start(error) => error.into(),
        JobError::World(error) => error.into(),
        JobError::Checkpoint(error) => error.into(),
    },
}
