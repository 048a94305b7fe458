//! Narrowing down the generation at which a cycle begins.

/// One replay that looks for the first generation whose fingerprint is back a period later.
pub struct Search {
    pub period: u64,
    /// The generations that are tried, in order. The last is known to recur.
    trials: Vec<u64>,
    /// The fingerprints of as many trials as have been passed.
    pub fingerprints: Vec<u64>,
    /// How many trials have failed.
    failed: usize,
    /// No generation before this one recurs.
    pub floor: u64,
}

impl Search {
    /// A replay with at most so many trials, from `from` to `to`.
    pub fn new(period: u64, floor: u64, from: u64, to: u64, most_trials: u64) -> Self {
        let step = (to - from).div_ceil(most_trials).next_power_of_two();
        let trials = (0..(to - from).div_ceil(step)).map(|trial| from + trial * step).chain([to]).collect();
        Self { period, trials, fingerprints: Vec::new(), failed: 0, floor }
    }

    pub fn wanted(&self) -> u64 {
        let recurrence = self.trials[self.failed] + self.period;
        self.trials.get(self.fingerprints.len()).map_or(recurrence, |&trial| trial.min(recurrence))
    }

    /// Takes in a fingerprint, and returns the first trial that recurs once that is known.
    pub fn observe(&mut self, now: u64, fingerprint: u64) -> Option<u64> {
        if self.trials.get(self.fingerprints.len()) == Some(&now) {
            self.fingerprints.push(fingerprint);
        }
        let trial = self.trials[self.failed];
        if now == trial + self.period {
            if fingerprint == self.fingerprints[self.failed] || self.failed + 1 == self.trials.len() {
                return Some(trial);
            }
            (self.failed, self.floor) = (self.failed + 1, trial + 1);
            if self.failed + 1 == self.trials.len() {
                return self.trials.last().copied();
            }
        }
        None
    }
}
