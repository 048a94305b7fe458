//! Long work, done without the interpreter's lock and ended by Ctrl-C.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use lifelab_core::{Budget, Progress};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::guarded;

const MILLISECONDS_BETWEEN_LOOKS: u64 = 30;

/// As much as a main thread has. Walks of a pattern's tree recurse for each of up to 2,000 levels.
const STACK_BYTES: usize = 8 << 20;

/// Does work that cannot be stopped, while other Python threads run.
pub fn unlocked<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work))
}

/// Calls `advance` until it has reached its goal, or a signal's handler raises.
pub fn in_slices(
    py: Python<'_>,
    mut advance: impl FnMut(Budget) -> PyResult<Progress> + Send,
) -> PyResult<()> {
    while unlocked(py, || advance(Budget::milliseconds(MILLISECONDS_BETWEEN_LOOKS)))? == Progress::BudgetSpent
    {
        py.check_signals()?;
    }
    Ok(())
}

/// Does work that heeds a flag, on a pool of its own.
///
/// Rayon's global pool is never started, since a process that was forked afterwards would wait on it for ever.
pub fn on_threads<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
    until_signal(py, move |stop| pool.install(|| guarded(|| work(stop))))
}

/// Does work on another thread, and sets its flag if a signal's handler raises. Signals are only seen by the thread
/// that called. The work's result is then dropped for the handler's error.
pub fn until_signal<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let (stop, (sender, receiver)) = (&AtomicBool::new(false), mpsc::channel());
    let receiver = Mutex::new(receiver);
    let wait = || {
        let receiver = receiver.lock().expect("only this thread locks it");
        receiver.recv_timeout(Duration::from_millis(MILLISECONDS_BETWEEN_LOOKS))
    };
    thread::scope(|scope| {
        let job = move || sender.send(guarded(|| work(stop)));
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job)?;
        let mut raised = None;
        loop {
            match py.detach(wait) {
                Ok(result) => return raised.map_or(result, Err),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("a thread was lost"));
                }
                Err(RecvTimeoutError::Timeout) if raised.is_some() => {}
                Err(RecvTimeoutError::Timeout) => {
                    raised = py.check_signals().err();
                    stop.fetch_or(raised.is_some(), Ordering::Relaxed);
                }
            }
        }
    })
}
