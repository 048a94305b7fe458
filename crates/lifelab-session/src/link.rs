//! The ways in which an interface reaches its session.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use crate::{Command, Config, Event, Session};

/// Carries commands to a session and events back, each in order and without waiting.
pub trait Link {
    /// Sends a command.
    fn send(&mut self, command: Command);

    /// The next event, if one has come.
    fn receive(&mut self) -> Option<Event>;
}

/// A session on a thread of its own, which ends when this is dropped.
#[cfg(not(target_family = "wasm"))]
pub struct ThreadLink {
    commands: std::sync::mpsc::Sender<Command>,
    events: std::sync::mpsc::Receiver<Event>,
}

#[cfg(not(target_family = "wasm"))]
impl ThreadLink {
    /// Starts the thread. It calls `wake` whenever there are events to receive.
    pub fn spawn(config: Config, wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        use std::sync::mpsc::{RecvTimeoutError, channel};

        let ((commands, inbox), (outbox, events)) = (channel(), channel());
        let serve = move || {
            let mut session = Session::new(config).with_threads();
            loop {
                let deliver = |session: &mut Session| {
                    if session.take_events().into_iter().filter_map(|event| outbox.send(event).ok()).count()
                        > 0
                    {
                        wake();
                    }
                };
                let pause = session.work();
                deliver(&mut session);
                match inbox.recv_timeout(pause.unwrap_or(Duration::MAX)) {
                    Ok(first) => [first]
                        .into_iter()
                        .chain(inbox.try_iter())
                        .for_each(|command| session.handle(command)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                deliver(&mut session);
            }
        };
        std::thread::Builder::new()
            .name("session".into())
            .stack_size(crate::errand::STACK_BYTES)
            .spawn(serve)?;
        Ok(Self { commands, events })
    }
}

#[cfg(not(target_family = "wasm"))]
impl Link for ThreadLink {
    fn send(&mut self, command: Command) {
        // The thread only ends first by a panic, which has been reported.
        let _ = self.commands.send(command);
    }

    fn receive(&mut self) -> Option<Event> {
        self.events.try_recv().ok()
    }
}

/// A session for tests, in which time passes only by [`Self::wait`] and work takes none. Clones share it.
///
/// Each message goes through its bytes, as it does on its way to a Web Worker.
#[derive(Clone)]
pub struct ManualLink {
    session: Arc<Mutex<Session>>,
    events: Arc<Mutex<std::collections::VecDeque<Event>>>,
    now: Arc<Mutex<Duration>>,
}

impl ManualLink {
    /// Work that never ends is left after this many slices.
    const MOST_SLICES: usize = 400;

    /// A session at time zero.
    pub fn new(config: Config) -> Self {
        let now = Arc::new(Mutex::new(Duration::ZERO));
        let clock = now.clone();
        let session = Session::with_clock(config, move || *locked(&clock));
        Self { session: Arc::new(session.into()), events: Arc::default(), now }
    }

    /// Lets time pass, with all the work that falls due in it. Returns how soon more is due, if any is.
    pub fn wait(&self, time: Duration) -> Option<Duration> {
        let mut session = locked(&self.session);
        let end = *locked(&self.now) + time;
        loop {
            let mut pauses = (0..Self::MOST_SLICES).map(|_| session.work());
            let pause = pauses.find(|&pause| pause != Some(Duration::ZERO)).unwrap_or(Some(Duration::ZERO));
            locked(&self.events).extend(session.take_events().iter().map(carried));
            let mut now = locked(&self.now);
            match pause {
                Some(pause) if !pause.is_zero() && *now + pause <= end => *now += pause,
                _ => {
                    let skipped = end - std::mem::replace(&mut *now, end);
                    return pause.map(|pause| pause.saturating_sub(skipped));
                }
            }
        }
    }
}

impl Link for ManualLink {
    fn send(&mut self, command: Command) {
        locked(&self.session).handle(carried(&command));
        self.wait(Duration::ZERO);
    }

    fn receive(&mut self) -> Option<Event> {
        locked(&self.events).pop_front()
    }
}

fn carried<M: crate::Message>(message: &M) -> M {
    message.to_bytes().and_then(|bytes| M::from_bytes(&bytes)).expect("a message survives its own encoding")
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().expect("the session has not panicked")
}
