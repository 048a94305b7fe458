//! The open documents.

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use web_time::Instant;

use crate::{
    Command, DocumentId, Input, Output,
    config::{Config, Shared},
    document::Document,
};

/// Any number of documents. It does nothing unless it is called.
///
/// Its owner repeats three things: [`Self::handle`] each input that has come, [`Self::work`] once, and pass on
/// [`Self::take_outputs`]. The owner then sleeps for as long as `work` said, or until the next input.
pub struct Session {
    shared: Rc<Shared>,
    documents: BTreeMap<DocumentId, Document>,
    outputs: Vec<Output>,
}

impl Session {
    /// A session with no documents. If it `has_threads`, background tasks run on threads of their own.
    pub fn new(config: Config, has_threads: bool) -> Self {
        let start = Instant::now();
        Self::with_clock(config, has_threads, move || start.elapsed())
    }

    /// The same, with a clock that gives the time since any fixed moment.
    pub fn with_clock(config: Config, has_threads: bool, clock: impl Fn() -> Duration + 'static) -> Self {
        let shared = Shared { config, clock: Box::new(clock), has_threads, rule_files: Default::default() };
        Self { shared: Rc::new(shared), documents: BTreeMap::new(), outputs: Vec::new() }
    }

    /// Carries out a request, or starts to. The first request for a document creates it, as an empty plane under Life.
    pub fn handle(&mut self, input: Input) {
        match input {
            Input::FrameTaken(id) => self.documents.get_mut(&id).into_iter().for_each(Document::allow_frame),
            Input::Request(id, request, command) => {
                let is_last = matches!(command, Command::Close);
                let document = self.documents.entry(id).or_insert_with(|| Document::new(self.shared.clone()));
                document.handle(request, command);
                if is_last {
                    self.outputs.extend(document.take_events().into_iter().map(|event| Output(id, event)));
                    self.documents.remove(&id);
                }
            }
        }
    }

    /// Works for about a hundredth of a second on each busy document. Returns how soon to call again, or `None` if
    /// there is nothing to do until the next input.
    pub fn work(&mut self) -> Option<Duration> {
        self.documents.values_mut().filter_map(Document::work).min()
    }

    /// The events since the last call.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        for (&id, document) in &mut self.documents {
            self.outputs.extend(document.take_events().into_iter().map(|event| Output(id, event)));
        }
        std::mem::take(&mut self.outputs)
    }
}
