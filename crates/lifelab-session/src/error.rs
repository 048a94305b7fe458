//! Why a command was not carried out.

use lifelab_core::{
    WorldError,
    format::{ReadError, TurnError, WriteError},
    pattern::FillError,
    render::RenderError,
    rule::RuleError,
    start::StartError,
};

/// One of the session's own formats, as a message names it.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Stored {
    #[error("link")]
    Link,
    #[error("recovery file")]
    Recovery,
}

/// A cause, and its remedy.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Operation(#[from] lifelab_core::Error),
    #[error(transparent)]
    World(#[from] WorldError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{0}: {1}")]
    File(String, ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Fill(#[from] FillError),
    #[error(transparent)]
    Turn(#[from] TurnError),
    #[error("there is no built-in pattern called \"{0}\"; search the library for it")]
    UnknownName(String),
    #[error("there are no live cells there")]
    NoCells,
    #[error("no spaceship was found there; select one ship, and nothing that it would hit")]
    NoShip,
    #[error("a stroke cannot be that long; zoom in to draw")]
    LongStroke,
    #[error("that area is too large to fill; select less")]
    WideFill,
    #[error("the pattern would lie partly off the grid; place it further in, or make the grid larger")]
    PasteOffGrid,
    #[error("that is too many cells for the clipboard; save them as a macrocell file")]
    LargeCopy,
    #[error("the pattern is too large for a link, which holds {0} characters; save it as a file")]
    LongLink(usize),
    #[error("the {0} is damaged or cut short")]
    Damaged(Stored),
    #[error("the {0} was made by a later version of lifelab; open it with that version")]
    Newer(Stored),
    #[error("{0} was too large to be kept; open it again")]
    NotKept(String),
    #[error("the last random fill was too large to be kept; to make it again, give the seed {0}")]
    FillNotKept(u64),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] std::io::Error),
}

/// The ways out that the library words as the command's options, and what an interface has in their place.
const WAYS_OUT: [(&str, &str); 12] = [
    (", or put \"", ", or open \""),
    ("beside the pattern or in a rules folder", "before the pattern"),
    ("give the right rule with --rule", "name the right rule in its header"),
    ("give its rule with --rule", "the command can open it, given its rule"),
    ("give an equal rule with --rule", "the command can open it, given an equal rule"),
    ("give it with --rule", "save it as a .rule file, and open that"),
    ("give --rule when reading it back", "set it again after opening the file"),
    ("trim it with convert --trim", "save it as .mc"),
    ("raise it with --memory", "the command can allow more"),
    ("add --invert", "invert it in a picture editor"),
    ("with --edges infinite", "by choosing infinite edges"),
    ("with `--format bitmap`", "in the command's bitmap format"),
];

/// A message for someone who has no command line.
pub(crate) fn without_options(message: impl ToString) -> String {
    WAYS_OUT.iter().fold(message.to_string(), |text, (option, deed)| text.replace(option, deed))
}
