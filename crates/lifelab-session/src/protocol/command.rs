//! What an interface asks of a session.

use std::path::{Path, PathBuf};

use lifelab_core::{
    BigUint, Point, Rect,
    format::{Document, Format, Turn, harmless},
    open,
    pattern::Fill,
    render::{Camera, Style},
    start::Edges,
};
use serde::{Deserialize, Serialize};

#[cfg(doc)]
use super::{Event, Response, Status};
use super::{Load, Pace};

/// What a document is asked to do. One that fails changes nothing. The result is [`Response::Done`], unless another
/// is named here.
///
/// An area of `None` is the whole world. The interface owns the selection, and names it in each command.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// Replaces the world, for [`Response::Opened`] or [`Response::Question`]. The new world is centred, fitted and
    /// paused. This can be undone, but the interface should ask first if there is unsaved work.
    Open(Source, Setting),
    /// Opens or pastes again, with the answer to a [`Question`](super::Question).
    Load(Box<Load>),
    /// Opens what [`Event::Recovery`] gave, for [`Response::Opened`]. Its unsaved work is still unsaved. This cannot
    /// be undone.
    Recover(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Ends the document, and cancels its tasks.
    Close,
    /// Keeps the text of a `.rule` file, from `@RULE` on, for the patterns in any document that name it.
    RememberRuleFile(String),
    /// Changes the rule or the grid and keeps the cells, or is refused if they do not fit. Cells in states that
    /// the new rule lacks become state 1, and a notice counts them.
    Change(Setting),

    /// Runs at the pace that was last set.
    Play,
    /// Stops a run or a jump where it is. If the world stands still, it cancels any other [`Activity`](super::Activity).
    Stop,
    /// Sets the pace, at once even in a run.
    Pace(Pace),
    /// Makes each run stop after this many generations, or never. A pause does not end a run. The count starts again
    /// after such a stop, after going to another generation, and when the length changes.
    RunLength(Option<BigUint>),
    /// Goes this many generations forward at full speed, and pauses there.
    Step(BigUint),
    /// Goes this many generations back, or to the start of the timeline, and pauses there.
    StepBack(BigUint),
    /// Goes to a generation on the [`TimelineSpan`](super::TimelineSpan), and pauses there.
    Seek(BigUint),
    /// Goes at once to the drawing of [`Status::generation_to_save`], and brings it back if it was left out.
    SeekDrawing,
    /// Goes back to the cells that were opened or drawn at the start, under the rule and on the grid that were last
    /// chosen, and pauses there. Drawing in an empty world makes a fresh start, which comes first.
    Reset,
    /// Ends the run where it is, and sums it up in [`Response::Summary`].
    Finish,
    /// Runs at full speed until the world is proved to have settled, and pauses there.
    SkipToEnd,

    /// Says what the frames are to show, knowing of so many [`fits`](super::Frame::fits). [`Client`](crate::Client)
    /// sends it.
    View(View, u64),
    /// Moves the camera to show an area.
    Fit(Option<Rect>),
    /// Keeps the camera on something that moves, or lets go of it. Meanwhile a view may zoom, but not pan.
    Follow(Option<Target>),

    /// Starts a stroke. A run waits until it ends, and it is undone as a whole.
    PenDown(Point, Ink),
    /// Draws an unbroken line of cells from the last point of the stroke. What is off the grid is left out.
    PenTo(Point),
    PenUp,
    /// Empties an area.
    Clear(Option<Rect>),
    /// Empties all but an area.
    ClearOutside(Rect),
    /// Replaces the cells of an area with random ones. What is off the grid is left out.
    Fill(Rect, Fill),
    /// Gives the cells as RLE, in [`Response::Clipboard`].
    Copy(Option<Rect>),
    /// Copies, then clears.
    Cut(Option<Rect>),
    /// Gives RLE in `[code]` tags, with the name and comments, in [`Response::Clipboard`].
    CopyForForum(Option<Rect>),
    /// Makes a pattern [`Floating`](super::Floating): the clipboard's text, or a stamp from the library. An
    /// empty world adopts its rule. Any other gives a [`Response::Question`] if the rules differ.
    Paste(Source),
    /// Makes the cells of an area float. They leave their place when they are put down, so this moves them. A
    /// run or another edit before that leaves them where they were.
    Lift(Rect),
    /// Rotates or flips what floats. Squares turn by 90°, hexagons by 60° and triangles by 180°.
    TurnPaste(Turn),
    /// Puts down what floats, with its middle at a cell. A stamp stays afloat for another use.
    Place {
        at: Point,
        stays_afloat: bool,
    },
    /// Drops what floats.
    CancelPaste,
    /// Takes back an edit, a run, a change of setting or an opening. First it drops what floats, if that has not
    /// been put down yet.
    Undo,
    /// Brings back what was undone.
    Redo,
    /// Goes to the latest of the drawings in [`Status::left_out`], and puts it back on the timeline.
    RestoreLeftOut,
    /// Gives up the latest of those drawings, which then no longer counts as unsaved work.
    DiscardLeftOut,
    /// Sets what saved files and forum posts say of the pattern.
    Describe(Notes),

    /// Runs an area alone on the plane, or the world on its grid, and says what it is in [`Response::Identity`].
    Identify(Option<Rect>),
    /// Makes a file, for [`Response::Exported`].
    Export(Export, Option<Rect>),
    /// Says that the file with these [`revisions`](super::Exported::revisions) has been written.
    MarkSaved(Vec<u64>),
    /// Makes a [`Response::Link`]. If all cells have died, the link holds them as they were drawn or opened.
    Share,
    /// Gives a recovery copy at once, in [`Response::Recovery`]. Otherwise one follows shortly after each edit.
    SaveRecovery,
    /// From now on, makes recovery copies of a world that has no unsaved work too.
    AutosaveAnyWorld,
}

impl Command {
    /// Whether it may change the cells, the rule, the grid or the notes, other than by running or opening.
    pub fn is_edit(&self) -> bool {
        use Command::*;
        matches!(self, PenDown(..) | PenTo(_) | Clear(_) | ClearOutside(_) | Fill(..) | Cut(_) | Place { .. })
            || matches!(self, Undo | Redo | RestoreLeftOut | Change(_) | Describe(_))
    }

    /// Whether it needs a copy of the world's cells, and may be refused for want of memory.
    pub(crate) fn copies_cells(&self) -> bool {
        use Command::*;
        matches!(self, PenDown(..) | Clear(Some(_)) | ClearOutside(_) | Fill(..) | Cut(_) | Place { .. })
            || matches!(self, Change(_) | Copy(_) | CopyForForum(_) | Lift(_) | Identify(_) | Share)
            || matches!(self, Follow(Some(Target::ShipIn(_))))
    }

    /// Whether it sets the world running, or takes it to another generation.
    pub fn is_run(&self) -> bool {
        use Command::*;
        matches!(self, Play | Step(_) | StepBack(_) | Seek(_) | SeekDrawing | Reset | SkipToEnd)
    }
}

/// Where cells come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    /// No cells: the plane under Life, unless the [`Setting`] says otherwise.
    Empty,
    /// A random fill of the [`Setting`]'s size, which is a 12×12 torus unless that says otherwise.
    Random(Fill),
    /// A name in the library, or an apgcode.
    Library(String),
    /// A pattern in any text format, whatever surrounds it.
    Text(String),
    /// A file, which is never in memory as a whole. A `.rule` file that it names is looked for beside it.
    Path(PathBuf),
    /// The content of a file.
    File {
        path: PathBuf,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// What [`Response::Link`] gave, with or without the address and `#` before it.
    Link(String),
    /// A pattern that is already in memory, with the seed of its fill if it is random.
    Loaded(Box<Document>, Option<u64>),
    /// A request with its own rule, grid and ways of reading. It cannot be sent to a Web Worker.
    #[serde(skip)]
    Request(Box<open::Request>),
}

impl Source {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) | Self::File { path, .. } => Some(path),
            Self::Request(request) => request.source.path(),
            _ => None,
        }
    }

    /// The name of a file without its endings.
    pub(crate) fn file_stem(&self) -> Option<String> {
        let name = harmless(&self.path()?.file_name()?.to_string_lossy());
        Some(Path::new(name.strip_suffix(".gz").unwrap_or(&name)).file_stem()?.to_string_lossy().into_owned())
    }

    /// The length in bytes of a file or a text.
    pub(crate) fn file_length(&self) -> Option<u64> {
        match self {
            Self::File { bytes, .. } => Some(bytes.len() as u64),
            Self::Text(text) => Some(text.len() as u64),
            _ => Some(self.path()?.metadata().ok()?.len()),
        }
    }
}

/// A rule and a grid, as the command's `--rule`, `--size` and `--edges` give them. What is `None` stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setting {
    /// A rule string or name, with or without a grid suffix, or the text of a `.rule` file. It sets the lattice.
    pub rule: Option<String>,
    pub size: Option<(u64, u64)>,
    pub edges: Option<Edges>,
}

impl Setting {
    /// One that asks only for a rule.
    pub fn rule(text: impl Into<String>) -> Self {
        Self { rule: Some(text.into()), ..Self::default() }
    }
}

/// What frames show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The part of the world, and the size of the picture.
    pub camera: Camera,
    /// The look, the grid lines and the neighbour counts.
    pub style: Style,
}

/// What the camera follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    /// The middle of all the cells. The camera draws back if they outgrow the picture.
    Everything,
    /// The spaceship in an area, whatever else is in the world.
    ShipIn(Rect),
}

/// What a stroke draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    /// This state, unless the first cell is in it already: then the stroke erases.
    Toggle(u8),
    /// This state. State 0 erases.
    State(u8),
}

/// What is said about a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Other comments, a line each.
    pub comments: Vec<String>,
}

impl From<&Document> for Notes {
    fn from(Document { name, author, comments, .. }: &Document) -> Self {
        Self { name: name.clone(), author: author.clone(), comments: comments.clone() }
    }
}

/// A kind of file to make. Pictures are in the look of the [`View`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Pattern(Format),
    Png,
    /// An animation, from the present generation on. The world stays where it is. Of an area, it is timed by
    /// what is seen there, and follows a spaceship.
    Gif {
        /// How many generations it covers; `None` runs until the pattern settles, and loops a cycle.
        generations: Option<BigUint>,
        /// The generations from each picture to the next; `None` chooses.
        step: Option<BigUint>,
        /// The pictures a second; `None` chooses.
        rate: Option<f64>,
        /// Whether the picture follows a spaceship.
        follow: bool,
    },
}

impl Export {
    /// A name for the file that is safe in any folder, whatever the pattern is called.
    pub fn file_name(&self, name: &str) -> String {
        let words = name.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
        let stem: String =
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(60).collect();
        let stem = if stem.is_empty() { "pattern" } else { &stem };
        match self {
            Self::Pattern(Format { syntax, gzip }) => {
                let ending = Format::names().find(|name| name.parse() == Ok(Format::from(*syntax)));
                format!("{stem}.{}{}", ending.unwrap_or("txt"), if *gzip { ".gz" } else { "" })
            }
            Self::Png => format!("{stem}.png"),
            Self::Gif { .. } => format!("{stem}.gif"),
        }
    }
}
