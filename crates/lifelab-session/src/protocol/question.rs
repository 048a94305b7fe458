//! Questions about a file that can be read in more than one way.

use lifelab_core::format::{CountFrom, PairOrder};
use serde::{Deserialize, Serialize};

use super::{Command, Setting, Source};

/// Asks which way a file or a text is to be read. The session keeps nothing of it, so it may go unanswered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    /// The question, in a few words.
    pub title: String,
    /// Why it is asked.
    pub text: String,
    pub choices: Vec<Choice>,
    /// What may be typed in place of those.
    pub other: Option<OtherAnswer>,
    pub load: Load,
}

impl Question {
    /// The command that tries again with an answer.
    pub fn answer(mut self, reading: Reading) -> Command {
        self.load.readings.push(reading);
        Command::Load(self.load.into())
    }
}

/// A source to open or to paste, with the answers that have been given about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Load {
    pub source: Source,
    /// The rule and the grid that are asked for.
    pub setting: Setting,
    /// Whether it is pasted into the world, rather than opened in its place.
    pub is_paste: bool,
    /// The answers so far.
    pub readings: Vec<Reading>,
}

/// A likely answer to a [`Question`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub reading: Reading,
    /// What it would open, where the choice is between patterns.
    pub preview: Option<Preview>,
}

/// Enough of a pattern to tell it from others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    /// Its size, population and rule.
    pub summary: String,
    /// A picture of [`Self::SIZE`]: red, green, blue and alpha for each pixel, row by row.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
}

impl Preview {
    /// The width and height of the picture.
    pub const SIZE: [u32; 2] = [144, 96];
}

/// A typed answer to a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OtherAnswer {
    /// The number of a pattern, up to this.
    Number(usize),
    /// A rule with at least so many states.
    Rule(u16),
}

/// An answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// Only this one of its patterns, counted from 1.
    Pattern(usize),
    /// As a list of pairs in this order.
    Pairs(PairOrder),
    /// As a list that numbers the cells of its grid in this way.
    CountFrom(CountFrom),
    /// As one grid, though it looks like a table of several.
    OneGrid,
    /// Without running the script in its comments.
    IgnoreScripts,
    /// With the live and the dead pixels of a picture exchanged.
    Invert,
    /// Under this rule, given as in a [`Setting`].
    Rule(String),
    /// The world takes the rule of the pasted pattern.
    AdoptRule,
    /// The world keeps its rule, though the pasted pattern has another.
    KeepRule,
}
