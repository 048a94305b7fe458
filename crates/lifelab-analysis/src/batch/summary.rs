//! What the runs of one condition add up to.

use hashbrown::HashMap;

use super::{Interval, Run, RunKind, Statistics, statistics};

/// The runs of one condition, in memory that grows only with the number of different values.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    kinds: [u64; RunKind::ALL.len()],
    /// How many finished runs had each value.
    lifespans: HashMap<u64, u64>,
    populations: HashMap<u64, u64>,
    changes: HashMap<u64, u64>,
}

impl Summary {
    /// Takes in one more run.
    pub fn add(&mut self, run: &Run) {
        self.kinds[run.kind as usize] += 1;
        if let Some(lifespan) = run.lifespan {
            *self.lifespans.entry(lifespan).or_default() += 1;
        }
        if run.kind != RunKind::Running {
            *self.populations.entry(run.last_population).or_default() += 1;
            run.changes.into_iter().for_each(|changes| *self.changes.entry(changes).or_default() += 1);
        }
    }

    /// The number of runs, censored ones included.
    pub fn runs(&self) -> u64 {
        self.kinds.iter().sum()
    }

    /// The number of runs that ended in this way.
    pub fn count(&self, kind: RunKind) -> u64 {
        self.kinds[kind as usize]
    }

    /// Wilson's interval for the chance that a run ends in this way by the limit.
    pub fn chance(&self, kind: RunKind) -> Interval {
        statistics::wilson(self.count(kind), self.runs())
    }

    /// The lifespans of all runs. A censored run ranks above every finished one, and what would depend on its
    /// value is left out.
    pub fn lifespan(&self) -> Statistics {
        Statistics::of(self.lifespans.clone(), self.count(RunKind::Running))
    }

    /// The lifespans, the last populations and the changes of the finished runs, in order, each with how many runs had it.
    pub fn distributions(&self) -> [Vec<(u64, u64)>; 3] {
        [&self.lifespans, &self.populations, &self.changes].map(|counts| {
            let mut counts: Vec<_> = counts.clone().into_iter().collect();
            counts.sort_unstable();
            counts
        })
    }

    /// The last populations of the finished runs alone, since a censored run has no final state.
    pub fn final_population(&self) -> Statistics {
        Statistics::of(self.populations.clone(), 0)
    }

    /// The last populations of those runs, and the cells that change in their next steps, as shares of so many cells.
    pub fn density_and_activity(&self, cells: f64) -> [Statistics; 2] {
        let share = |(&value, &runs): (&u64, &u64)| (value as f64 / cells, runs);
        [&self.populations, &self.changes].map(|counts| Statistics::of(counts.iter().map(share), 0))
    }
}
