//! The link of the desktop and the terminal.

use std::{
    panic::AssertUnwindSafe,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::Duration,
};

use crate::{Command, Config, Event, Link, Session};

/// A session on a thread of its own, which ends when this is dropped.
pub struct ThreadLink {
    commands: Sender<Command>,
    events: Receiver<Event>,
}

impl ThreadLink {
    /// Starts the thread. It calls `wake` whenever there are events to receive.
    pub fn spawn(config: Config, wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let ((commands, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let deliver = move |events: Vec<Event>| {
            if events.into_iter().filter_map(|event| outbox.send(event).ok()).count() > 0 {
                wake();
            }
        };
        let serve = move || {
            let serve =
                AssertUnwindSafe(|| Self::serve(Session::new(config).with_threads(), &inbox, &deliver));
            if std::panic::catch_unwind(serve).is_err() {
                deliver(vec![Event::Failed("lifelab has met a fault of its own; start it again".to_owned())]);
            }
        };
        std::thread::Builder::new()
            .name("session".into())
            .stack_size(crate::errand::STACK_BYTES)
            .spawn(serve)?;
        Ok(Self { commands, events })
    }

    fn serve(mut session: Session, inbox: &Receiver<Command>, deliver: &impl Fn(Vec<Event>)) {
        loop {
            let pause = session.work();
            deliver(session.take_events());
            match inbox.recv_timeout(pause.unwrap_or(Duration::MAX)) {
                Ok(first) => {
                    [first].into_iter().chain(inbox.try_iter()).for_each(|command| session.handle(command))
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            deliver(session.take_events());
        }
    }
}

impl Link for ThreadLink {
    fn send(&mut self, command: Command) {
        // The thread only ends first by a panic, which has been reported.
        let _ = self.commands.send(command);
    }

    fn receive(&mut self) -> Option<Event> {
        self.events.try_recv().ok()
    }
}
