//! How a caller cancels a long call and follows its progress.

use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;

/// Watches over a long call, which may use it from any of its threads.
///
/// An [`AtomicBool`] cancels the call once it is set, and `()` never does.
pub trait Monitor: Sync {
    /// Whether the call should return soon, with what it has so far. It is asked often, so it must be quick.
    fn is_cancelled(&self) -> bool;

    /// Hears how many generations or jobs are done, and their total if that is known.
    fn report(&self, _done: &BigUint, _total: Option<&BigUint>) {}

    /// [`Self::is_cancelled`], for use with `?`.
    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// A [`Monitor`] cancelled the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Monitor for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

impl Monitor for () {
    fn is_cancelled(&self) -> bool {
        false
    }
}
