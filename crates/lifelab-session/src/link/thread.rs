//! The link of the desktop and the terminal.

use std::{
    collections::BTreeSet,
    panic::AssertUnwindSafe,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    thread,
    time::Duration,
};

use crate::{Config, DocumentId, Event, Input, Link, Output, RequestId, Session, task::STACK_BYTES};

/// A session on a thread of its own, which ends when this is dropped.
pub struct ThreadLink {
    inputs: Sender<Input>,
    outputs: Receiver<Output>,
    /// The requests that have no result yet. If the thread panics, they fail.
    pending: BTreeSet<(DocumentId, RequestId)>,
}

impl ThreadLink {
    /// Starts the thread. It calls `wake` whenever there are outputs to receive.
    pub fn spawn(config: Config, wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let ((inputs, inbox), (outbox, outputs)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().name("session".into()).stack_size(STACK_BYTES).spawn(move || {
            let run = AssertUnwindSafe(|| serve(Session::new(config, true), inbox, outbox, &wake));
            if std::panic::catch_unwind(run).is_err() {
                wake();
            }
        })?;
        Ok(Self { inputs, outputs, pending: BTreeSet::new() })
    }
}

fn serve(mut session: Session, inbox: Receiver<Input>, outbox: Sender<Output>, wake: &impl Fn()) {
    let deliver = |outputs: Vec<Output>| {
        if outputs.into_iter().filter_map(|output| outbox.send(output).ok()).count() > 0 {
            wake();
        }
    };
    loop {
        let pause = session.work();
        deliver(session.take_outputs());
        match inbox.recv_timeout(pause.unwrap_or(Duration::MAX)) {
            Ok(first) => [first].into_iter().chain(inbox.try_iter()).for_each(|input| session.handle(input)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        deliver(session.take_outputs());
    }
}

impl Link for ThreadLink {
    fn send(&mut self, input: Input) {
        if let Input::Request(document, request, _) = input {
            self.pending.insert((document, request));
        }
        // If the thread has gone, `receive` reports it.
        let _ = self.inputs.send(input);
    }

    fn receive(&mut self) -> Option<Output> {
        match self.outputs.try_recv() {
            Ok(output) => {
                if let Output(document, Event::Result(request, _)) = output {
                    self.pending.remove(&(document, request));
                }
                Some(output)
            }
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                let (document, request) = self.pending.pop_first()?;
                let error = "lifelab has stopped because of an internal error; start it again".to_owned();
                Some(Output(document, Event::Result(request, Err(error))))
            }
        }
    }
}
