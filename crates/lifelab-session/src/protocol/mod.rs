//! The commands and events that pass between an interface and its session.

mod command;
mod event;
mod pace;
mod wire;

pub use command::{Command, Export, Ink, Notes, Reading, RuleChoice, Setting, Source, Target, View};
pub use event::{
    Ending, Event, Exported, Floating, Frame, OtherAnswer, Purpose, Question, Receipt, Remnant, RuleQuestion,
    Status, Subject, Task, Timeline, Verdict,
};
pub use pace::Pace;
pub use wire::{Message, WireError};
