//! What a format says about itself: its names, how it is recognised, read and written, and what it holds.

use lifelab_model::Pattern;

use super::{Document, Found, Output, Parser, Result, WriteError};

pub(super) struct Codec {
    /// The format's name in a sentence.
    pub name: &'static str,
    /// The file name endings and other words that select it for writing, the usual one first.
    pub endings: &'static [&'static str],
    pub read: Reader,
    pub write: Option<Writer>,
    /// What it holds besides the live cells. The rest is reported as a [`Loss`](super::Loss).
    pub holds: &'static [Part],
    /// Whether this document's cells would be read back at another position.
    pub moves: fn(&Document) -> bool,
}

type Writer = fn(&Document, &mut Output) -> Result<(), WriteError>;
type ReadText = for<'a> fn(&Found<'a>, &mut Parser<'a>) -> Result<Pattern>;

/// How a format is recognised, and the function that then reads it.
pub(super) enum Reader {
    /// By a signature that starts a line with `#` or `[`. The test is given the text from there on.
    Signature(fn(&str) -> bool, ReadText),
    /// By the look of its lines, which `find` compares with those of the other such formats.
    Layout(ReadText),
    /// By the first bytes of the file. The test returns the part of the file that is text, where errors have a
    /// line and a column.
    File(fn(&[u8]) -> Option<&str>, for<'a> fn(&'a [u8], &mut Parser<'a>) -> Result<Pattern>),
}

/// A part of a document that some formats cannot hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The rule string with its grid, the name, the author and the comments.
    Notes,
    /// The text of a rule file.
    RuleFile,
    /// The states above 1, under most rules.
    States,
    /// The states above 1, under a History rule.
    Marks,
    Generation,
}
