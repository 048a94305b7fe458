//! Ctrl-C, SIGTERM and SIGHUP. Each asks the work to stop. When that is saved, the process dies of the signal, so
//! that a shell's loop stops too.

#[cfg(unix)]
pub mod signals;

use std::{
    fmt::Display,
    io::{self, IsTerminal},
    process::ExitCode,
    sync::{Arc, LazyLock, Once, atomic::AtomicBool},
    thread,
    time::Duration,
};

use crate::terminal;

/// Saving, or replaying a run for its pictures, may go on for longer than this after Ctrl-C.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// The flag that asks work to stop. Signals set it only once [`flag`] or [`defer`] has been called.
pub static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The flag that asks work to stop. Until the first call there is nothing to save, and a signal ends the process at
/// once. From then on it only sets the flag, unless it is repeated.
pub fn flag() -> &'static AtomicBool {
    defer();
    #[cfg(unix)]
    {
        static LISTENING: Once = Once::new();
        LISTENING.call_once(|| warn_unless(signals::listen()));
    }
    &REQUESTED
}

/// From now on a signal waits for the work. It is for work of a moment, since it does not start the thread that lets a
/// second Ctrl-C end the process.
pub fn defer() {
    static CATCHING: Once = Once::new();
    CATCHING.call_once(|| {
        #[cfg(unix)]
        warn_unless(signals::catch());
        #[cfg(not(unix))]
        warn_unless(ctrlc::set_handler(|| {
            match REQUESTED.swap(true, std::sync::atomic::Ordering::Relaxed) {
                true => std::process::exit(crate::failure::INTERRUPTED.into()),
                false => on_first_signal(),
            }
        }));
    });
}

fn warn_unless(caught: Result<(), impl Display>) {
    if let Err(error) = caught {
        terminal::warn(format!("Ctrl-C will end this run without saving it: {error}"));
    }
}

/// Completed by the first signal.
static SIGNALLED: Once = Once::new();

/// Blocks until a signal asks the work to stop.
#[cfg(feature = "app")]
pub fn wait() {
    flag();
    SIGNALLED.wait();
}

/// Ends the process by the signal that has come, if one has, and otherwise returns `status`.
pub fn end(status: ExitCode) -> ExitCode {
    #[cfg(unix)]
    signals::received().inspect(|&signal| signals::die_of(signal));
    status
}

/// Wakes whoever waits for a signal, and explains the delay if stopping takes long.
fn on_first_signal() {
    SIGNALLED.call_once(|| {});
    if io::stderr().is_terminal() {
        let _ = thread::Builder::new().spawn(|| {
            thread::sleep(GRACE_PERIOD);
            terminal::remark(
                "note",
                "still stopping; press Ctrl-C again to quit at once and lose any unsaved results",
            );
        });
    }
}
