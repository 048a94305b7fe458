//! Ctrl-C.

use std::{
    io::{self, IsTerminal},
    mem, process,
    sync::{
        Arc, LazyLock, Once,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use crate::{failure, terminal};

/// Saving, or taking a run again for its pictures, may go on for longer than this after Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(2);

/// The flag that asks work to stop. Signals set it only once [`flag`] has been called.
pub static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The flag that asks work to stop. From the first call on, one Ctrl-C only sets it; a second ends the process.
pub fn flag() -> &'static AtomicBool {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        // The flag cannot count for this: another rank may have set it, after the same Ctrl-C.
        let mut is_second = false;
        let handled = ctrlc::set_handler(move || {
            if mem::replace(&mut is_second, true) {
                process::exit(failure::INTERRUPTED.into());
            }
            REQUESTED.store(true, Ordering::Relaxed);
            if io::stderr().is_terminal() {
                let _ = thread::Builder::new().spawn(|| {
                    thread::sleep(PATIENCE);
                    terminal::remark(
                        "note",
                        "still stopping; Ctrl-C again ends it now, and what is unsaved is lost",
                    );
                });
            }
        });
        if let Err(error) = handled {
            terminal::warn(format!("Ctrl-C will end this run without saving it: {error}"));
        }
        #[cfg(feature = "mpi")]
        if crate::ranks::cluster().is_some() {
            heed_termination();
        }
    });
    &REQUESTED
}

/// Lets SIGTERM set the flag too. That is how mpirun passes Ctrl-C on, and how Slurm says that time is up.
#[cfg(feature = "mpi")]
pub fn heed_termination() {
    signal_hook::flag::register(signal_hook::consts::SIGTERM, REQUESTED.clone()).expect("it may be caught");
}

/// Whether the flag is set.
pub fn is_requested() -> bool {
    flag().load(Ordering::Relaxed)
}
