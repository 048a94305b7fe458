//! The link of tests.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    time::Duration,
};

use crate::{Config, Input, Link, Message, Output, Session};

/// A session for tests, in which time passes only by [`Self::wait`] and work takes none. Clones share it.
///
/// Each message goes through its bytes, as it does on its way to a Web Worker.
#[derive(Clone)]
pub struct ManualLink {
    session: Rc<RefCell<Session>>,
    outputs: Rc<RefCell<VecDeque<Output>>>,
    now: Rc<Cell<Duration>>,
}

impl ManualLink {
    /// Work that never ends is left after this many slices.
    const MAX_SLICES: usize = 400;

    /// A session at time zero.
    pub fn new(config: Config) -> Self {
        let now = Rc::<Cell<Duration>>::default();
        let clock = now.clone();
        let session = Session::with_clock(config, false, move || clock.get());
        Self { session: Rc::new(session.into()), outputs: Rc::default(), now }
    }

    /// Lets time pass, with all the work that falls due in it. Returns how soon more is due, if any is.
    pub fn wait(&self, time: Duration) -> Option<Duration> {
        let (mut session, end) = (self.session.borrow_mut(), self.now.get() + time);
        loop {
            let mut pauses = (0..Self::MAX_SLICES).map(|_| session.work());
            let pause = pauses.find(|&pause| pause != Some(Duration::ZERO)).unwrap_or(Some(Duration::ZERO));
            self.outputs.borrow_mut().extend(session.take_outputs().into_iter().map(round_trip));
            match pause {
                Some(pause) if !pause.is_zero() && self.now.get() + pause <= end => {
                    self.now.update(|now| now + pause)
                }
                _ => {
                    let skipped = end - self.now.replace(end);
                    return pause.map(|pause| pause.saturating_sub(skipped));
                }
            }
        }
    }
}

impl Link for ManualLink {
    fn send(&mut self, input: Input) {
        self.session.borrow_mut().handle(round_trip(input));
        self.wait(Duration::ZERO);
    }

    fn receive(&mut self) -> Option<Output> {
        self.outputs.borrow_mut().pop_front()
    }
}

fn round_trip<M: Message>(message: M) -> M {
    let bytes = message.to_bytes();
    drop(message);
    bytes.and_then(|bytes| M::from_bytes(&bytes)).expect("a message survives its own encoding")
}
