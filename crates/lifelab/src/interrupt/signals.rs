//! Catching Unix's signals, and dying of them later.

use std::{
    fs, io,
    process::{self, Command},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

pub use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::{flag, iterator::Signals, low_level};

use super::{GRACE_PERIOD, REQUESTED, on_first_signal};

/// `timeout` sends its signal to the process and then to its group. A person needs longer to press Ctrl-C again.
const DUPLICATE_WINDOW: Duration = Duration::from_millis(100);

/// The signal to die of, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The signals that end a process, less those that it was started to ignore, as by `nohup` or a script's `&`.
pub fn heeded() -> &'static [i32] {
    static HEEDED: LazyLock<Vec<i32>> = LazyLock::new(|| {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status
            .lines()
            .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        let is_ignored =
            |signal: i32| mask.map_or_else(|| child_survives(signal), |mask| mask >> (signal - 1) & 1 == 1);
        [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)).collect()
    });
    &HEEDED
}

/// Without `/proc`, safe code can only ask a child, which inherits what is ignored.
fn child_survives(signal: i32) -> bool {
    Command::new("/bin/sh")
        .args(["-c", &format!("kill -{signal} $$")])
        .status()
        .is_ok_and(|status| status.success())
}

/// From now on a signal only asks the work to stop.
pub(super) fn catch() -> io::Result<()> {
    heeded().iter().try_for_each(|&signal| {
        // In this order, so that whoever sees the request also finds its signal.
        flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
        flag::register(signal, REQUESTED.clone()).map(drop)
    })
}

/// From now on Ctrl-C ends the process if it is repeated, as does SIGTERM after a while. SIGHUP never does: both the shell
/// and the terminal send it.
pub(super) fn listen() -> io::Result<()> {
    let mut signals = Signals::new([0; 0])?;
    let handle = signals.handle();
    thread::Builder::new().spawn(move || {
        let mut first = None;
        for signal in signals.forever() {
            let since = first.get_or_insert_with(|| {
                on_first_signal();
                Instant::now()
            });
            if signal == SIGINT && since.elapsed() > DUPLICATE_WINDOW
                || signal == SIGTERM && since.elapsed() > GRACE_PERIOD
            {
                die_of(signal);
            }
        }
    })?;
    heeded().iter().try_for_each(|&signal| handle.add_signal(signal))
}

/// The last signal that has come.
pub fn received() -> Option<i32> {
    Some(RECEIVED.load(Ordering::SeqCst) as i32).filter(|&signal| signal != 0)
}

/// Notes a signal that came in another way, so that the process dies of it in the end.
pub fn record(signal: i32) {
    RECEIVED.store(signal as usize, Ordering::SeqCst);
}

pub(super) fn die_of(signal: i32) {
    // The first process of a container cannot be killed from inside.
    if process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    process::exit(128 + signal);
}
