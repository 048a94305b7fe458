//! The link of tests.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use crate::{Command, Config, Event, Link, Message, Session};

/// A session for tests, in which time passes only by [`Self::wait`] and work takes none. Clones share it.
///
/// Each message goes through its bytes, as it does on its way to a Web Worker.
#[derive(Clone)]
pub struct ManualLink {
    session: Arc<Mutex<Session>>,
    events: Arc<Mutex<VecDeque<Event>>>,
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

fn carried<M: Message>(message: &M) -> M {
    message.to_bytes().and_then(|bytes| M::from_bytes(&bytes)).expect("a message survives its own encoding")
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("the session has not panicked")
}
