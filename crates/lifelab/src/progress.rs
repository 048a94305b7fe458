//! The monitor of long work: Ctrl-C cancels it, and a bar shows its progress if standard error is a terminal.

use std::{
    io::{self, IsTerminal},
    sync::atomic::AtomicBool,
    thread,
    time::Duration,
};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use lifelab_core::{BigUint, Monitor, wording::grouped};

use crate::interrupt;

/// Work that is over sooner than this shows no bar.
const DELAY: Duration = Duration::from_secs(1);

/// Generations may not fit the bar's counter, so it counts millionths of the way.
const STEPS: u64 = 1_000_000;

/// Makes the text beside the bar from what is done, the total and the time left.
type Caption = dyn Fn(&BigUint, &BigUint, Duration) -> String + Sync;

/// A progress bar, which clears itself when it is dropped.
pub struct Bar {
    /// `None` if there is no terminal to show it in.
    bar: Option<ProgressBar>,
    caption: Box<Caption>,
    stop: Option<&'static AtomicBool>,
}

impl Bar {
    /// For work that counts things of this name, each of which takes about as long.
    pub fn counting(things: &'static str) -> Self {
        Self::new(move |done, total, left| {
            let (done, total, left) = (grouped(done), grouped(total), HumanDuration(left));
            format!("{done} of {total} {things}, {left:#} left (Ctrl-C stops and reports)")
        })
    }

    /// For a run.
    pub fn stepping() -> Self {
        Self::new(|done, _, _| format!("{} generations (Ctrl-C stops and reports)", grouped(done)))
    }

    /// For work that only has a label. Unless it `is_stoppable`, it goes on after the first Ctrl-C.
    pub fn labelled(label: String, is_stoppable: bool) -> Self {
        let mut bar = Self::new(move |_, _, _| label.clone());
        bar.stop.take_if(|_| !is_stoppable);
        bar
    }

    fn new(caption: impl Fn(&BigUint, &BigUint, Duration) -> String + Sync + 'static) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {wide_msg}");
            let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
                .with_style(style.expect("the template is valid"));
            let weak = bar.downgrade();
            // If no thread can be started, the work goes on without a bar.
            let _ = thread::Builder::new().spawn(move || {
                thread::sleep(DELAY);
                if let Some(bar) = weak.upgrade() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(DELAY / 4);
                }
            });
            bar
        });
        Self { bar, caption: Box::new(caption), stop: Some(interrupt::flag()) }
    }

    /// Hides the bar while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        if let Some(bar) = &self.bar { bar.suspend(print) } else { print() }
    }
}

impl Monitor for Bar {
    fn is_cancelled(&self) -> bool {
        self.stop.is_some_and(Monitor::is_cancelled)
    }

    fn report(&self, done: &BigUint, total: Option<&BigUint>) {
        if let Some((bar, total)) = self.bar.as_ref().zip(total.filter(|total| total.bits() > 0)) {
            bar.set_position((done * STEPS / total).try_into().unwrap_or(STEPS));
            bar.set_message((self.caption)(done, total, bar.eta()));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
