//! Several processes, called ranks, that work on one task and exchange messages.
//!
//! Rank 0 is the *leader*. It alone reads files, picks seeds and reports, and it calls the library just as a lone
//! process does, with [`Options::cluster`](crate::Options::cluster) set. The other ranks are *followers*, which
//! [serve](Cluster::serve) the leader's orders. An order holds all that a follower needs. A census, a batch or a search
//! of rules is cut into numbered jobs, which threads and ranks take from one queue. A dense grid is cut into bands.
//!
//! If the leader fails, it still calls [`Cluster::dismiss`]. If a follower fails, it tells the leader. So no rank
//! waits for one that has given up.

use std::{
    collections::VecDeque,
    fmt,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use thiserror::Error;

/// The rank that leads.
pub const LEADER: usize = 0;

/// The longest sleep between two checks for messages. Checking without a pause would take a core from the work.
pub const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Carries messages between ranks. Those from one rank to another arrive in the order in which they were sent.
pub trait Link: Send {
    /// Sends a message. If it has to wait for the receiver, it calls `meanwhile` again and again.
    fn send(&self, to: usize, message: &[u8], meanwhile: &mut dyn FnMut());

    /// A message that has arrived, with its sender.
    fn try_receive(&self) -> Option<(usize, Vec<u8>)>;
}

/// What the leader tells a follower to do.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Numbered jobs of some kind, and all that is needed to make them.
    Jobs {
        /// The name of the kind.
        kind: String,
        /// Its encoded description.
        spec: Vec<u8>,
    },
    /// An encoded request for the band of the grid that has this number.
    Band(u64, Vec<u8>),
    /// There is no more work.
    Dismiss,
}

/// The ranks do not all run the same release.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("rank {rank} runs lifelab {VERSION}, but rank 0 runs lifelab {leader}")]
pub struct Mismatch {
    rank: usize,
    leader: String,
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One rank's place among several. It does one task at a time.
pub struct Cluster {
    pub(crate) rank: usize,
    ranks: usize,
    mailbox: Mutex<Mailbox>,
    interrupt: &'static AtomicBool,
}

struct Mailbox {
    link: Box<dyn Link>,
    /// Messages that have arrived and not been asked for yet, with their senders.
    unread: VecDeque<(usize, Vec<u8>)>,
    has_sent_interrupt: bool,
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "rank {} of {}", self.rank, self.ranks)
    }
}

impl Cluster {
    /// Joins as one of the ranks numbered from 0. Once `interrupt` is set on any of them, it is soon set on rank 0.
    pub fn join(
        link: Box<dyn Link>,
        rank: usize,
        ranks: usize,
        interrupt: &'static AtomicBool,
    ) -> Result<Self, Mismatch> {
        let mailbox = Mutex::new(Mailbox { link, unread: VecDeque::new(), has_sent_interrupt: false });
        let cluster = Self { rank, ranks, mailbox, interrupt };
        if cluster.is_leader() {
            cluster.broadcast(&VERSION);
            return Ok(cluster);
        }
        let leader: String = cluster.receive(LEADER);
        if leader == VERSION { Ok(cluster) } else { Err(Mismatch { rank, leader }) }
    }

    /// Whether this is rank 0.
    pub fn is_leader(&self) -> bool {
        self.rank == LEADER
    }

    /// How many ranks there are.
    pub fn ranks(&self) -> usize {
        self.ranks
    }

    /// Tells the followers that there is no more work. The leader must do this last, however its work has ended.
    pub fn dismiss(&self) {
        self.broadcast(&Order::Dismiss);
    }

    /// Sends a message to one rank.
    pub fn send(&self, to: usize, message: &impl Serialize) {
        self.send_bytes(to, &encode(message));
    }

    /// Sends a message from the leader to every follower.
    pub fn broadcast(&self, message: &impl Serialize) {
        let bytes = encode(message);
        (1..self.ranks).for_each(|follower| self.send_bytes(follower, &bytes));
    }

    /// Takes in messages while it waits, so that ranks which write to each other at once do not block each other.
    pub(crate) fn send_bytes(&self, to: usize, message: &[u8]) {
        let (Mailbox { link, unread, .. }, since) = (&mut *self.mailbox(), Instant::now());
        link.send(to, message, &mut || {
            self.collect(&**link, unread);
            pause(since);
        });
    }

    /// Waits for the next message of one rank.
    pub fn receive<T: DeserializeOwned>(&self, from: usize) -> T {
        decode(&self.receive_bytes(from))
    }

    pub(crate) fn receive_bytes(&self, from: usize) -> Vec<u8> {
        let since = Instant::now();
        loop {
            match self.poll(|sender| sender == from) {
                Some((_, message)) => return message,
                None => pause(since),
            }
        }
    }

    /// The next message of any rank, if one has come.
    pub fn try_receive<T: DeserializeOwned>(&self) -> Option<(usize, T)> {
        self.poll(|_| true).map(|(sender, message)| (sender, decode(&message)))
    }

    fn poll(&self, is_wanted: impl Fn(usize) -> bool) -> Option<(usize, Vec<u8>)> {
        let Mailbox { link, unread, has_sent_interrupt } = &mut *self.mailbox();
        if !self.is_leader() && !*has_sent_interrupt && self.interrupt.load(Ordering::Relaxed) {
            *has_sent_interrupt = true;
            link.send(LEADER, &[], &mut || self.collect(&**link, unread));
        }
        self.collect(&**link, unread);
        unread.remove(unread.iter().position(|&(sender, _)| is_wanted(sender))?)
    }

    /// An empty message says that a follower has been interrupted.
    fn collect(&self, link: &dyn Link, unread: &mut VecDeque<(usize, Vec<u8>)>) {
        while let Some((sender, message)) = link.try_receive() {
            match message.is_empty() {
                true => self.interrupt.store(true, Ordering::Relaxed),
                false => unread.push_back((sender, message)),
            }
        }
    }

    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().expect("no thread has panicked")
    }
}

/// Sleeps for a small share of the time waited so far, so that a short wait stays short and a long one is cheap.
fn pause(since: Instant) {
    match since.elapsed() {
        waited if waited < POLL_INTERVAL => thread::yield_now(),
        waited => thread::sleep(POLL_INTERVAL.min(waited / 32)),
    }
}

/// A message as bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every message can be encoded")
}

/// The message that another rank encoded.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("every rank runs the same build of lifelab")
}
