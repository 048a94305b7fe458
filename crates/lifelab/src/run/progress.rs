//! The progress bar of a long run, on standard error if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressFinish, ProgressStyle};
use lifelab_core::{BigUint, World};

use crate::wording::grouped;

/// A run that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);

/// Generations may not fit the bar's counter, so it counts millionths of the way.
const STEPS: u64 = 1_000_000;

#[derive(Default)]
pub struct ProgressBar {
    first: BigUint,
    last: BigUint,
    bar: Option<indicatif::ProgressBar>,
}

impl ProgressBar {
    /// A bar for a run from the generation `first` to a later one. It clears itself when it is dropped.
    pub fn new(first: BigUint, last: BigUint) -> Self {
        Self { first, last, bar: None }
    }

    pub fn show(&mut self, world: &World, elapsed: Duration) {
        if elapsed < PATIENCE || self.last <= self.first {
            return;
        }
        let generation = world.generation();
        let done =
            (generation + world.generations_under_way() - &self.first) * STEPS / (&self.last - &self.first);
        let share = u64::try_from(done).unwrap_or(STEPS) as f64 / STEPS as f64;
        self.show_share(
            share,
            || format!("generation {} (Ctrl-C stops and reports)", grouped(generation)),
            elapsed,
        );
    }

    /// Shows that this share of some other work is done.
    pub fn show_share(&mut self, share: f64, message: impl FnOnce() -> String, elapsed: Duration) {
        if elapsed < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {wide_msg}");
            indicatif::ProgressBar::new(STEPS)
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position((share * STEPS as f64) as u64);
        bar.set_message(message());
    }
}
