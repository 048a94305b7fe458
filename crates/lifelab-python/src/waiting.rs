//! Long work, done without the interpreter's lock and ended by Ctrl-C.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use pyo3::prelude::*;

use crate::errors::guarded;

/// How often long work looks for a signal.
pub const MILLISECONDS_BETWEEN_LOOKS: u64 = 30;

/// As much as a main thread has. Walks of a pattern's tree recurse for each of up to 2,000 levels.
const STACK_BYTES: usize = 8 << 20;

/// Does work that cannot be stopped, while other Python threads run.
pub fn unlocked<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work))
}

/// Does work on another thread, and sets its flag if a signal's handler raises. Signals are only seen by the thread
/// that called. The work's result is then dropped for the handler's error.
pub fn until_signal<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let (stop, is_done, caller) = (AtomicBool::new(false), AtomicBool::new(false), thread::current());
    let job = || {
        let result = guarded(|| work(&stop));
        is_done.store(true, Ordering::Relaxed);
        caller.unpark();
        result
    };
    thread::scope(|scope| {
        let (worker, mut signal) =
            (thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job)?, Ok(()));
        while !is_done.load(Ordering::Relaxed) {
            py.detach(|| thread::park_timeout(Duration::from_millis(MILLISECONDS_BETWEEN_LOOKS)));
            signal = signal.and_then(|()| py.check_signals());
            stop.store(signal.is_err(), Ordering::Relaxed);
        }
        signal.and(worker.join().expect("its panics are caught"))
    })
}
