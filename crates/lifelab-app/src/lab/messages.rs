//! What the window is telling or asking the user.

use lifelab_session::{Identity, Question};

use super::{Lab, Leaving};

const MAX_NOTICES: usize = 4;

#[derive(Default)]
pub struct Messages {
    pub dialog: Option<Dialog>,
    /// Shown above any dialog, which stays as it was.
    pub error: Option<String>,
    /// Short messages, each with the time at which it disappears.
    pub notices: Vec<(String, f64)>,
}

pub enum Dialog {
    Random,
    /// With what the user was about to do.
    Save(FileKind, Option<Leaving>),
    GoTo,
    /// The list of unsaved drawings.
    Drawings,
    /// A question with a button for each answer.
    Confirm(Prompt, String, OnAnswer),
    Question(Box<Question>),
    Identity(Identity),
    /// Its state is in [`Lab::experiments`], and lasts while it is closed.
    Experiments,
    Help,
}

/// The title of a question, and its answers.
pub type Prompt = (&'static str, &'static [&'static str]);

/// It is given the index of the answer, or nothing if the dialog was dismissed.
pub type OnAnswer = Box<dyn FnOnce(&mut Lab, Option<usize>)>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FileKind {
    #[default]
    Pattern,
    Picture,
    Animation,
}

impl Lab {
    pub fn ask(&mut self, dialog: Dialog) {
        self.messages.dialog = Some(dialog);
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        let (text, notices) = (text.into(), &mut self.messages.notices);
        let seconds = 2.5 + text.len().min(300) as f64 / 20.0;
        notices.retain(|(shown, _)| *shown != text);
        notices.push((text, self.ctx.time() + seconds));
        notices.drain(..notices.len().saturating_sub(MAX_NOTICES));
    }

    /// Whether a dialog waits for an answer.
    pub fn is_asking(&self) -> bool {
        self.messages.dialog.is_some() || self.messages.error.is_some()
    }
}
