//! A search of the birth/survival rules of a lattice for those that have spaceships and oscillators.
//!
//! The first pass sorts rules into classes by a few [`Measures`] of soups on a torus. The second runs soups of
//! the most promising rules on the plane, and ranks them by the spaceships and oscillators that appear.

mod first_pass;
mod measures;
mod prefilter;
mod second_pass;

use std::cmp::Reverse;

pub use measures::{Class, Measures};
pub(crate) use second_pass::SecondPass;

use lifelab_engines::Options;
use lifelab_jobs::{JobError, run_in_order};
use lifelab_model::{Lattice, Monitor, pattern::Fill, rule::CountedRule};

use super::Object;

/// Enough that the rules which do not explode still fill the lanes of the first pass.
const RULES_PER_JOB: u64 = 1024;

/// About what a job of either pass takes.
const JOB_BYTES: u64 = 3 << 20;

/// What to search.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Exploration {
    /// The shape of a cell.
    pub lattice: Lattice,
    /// How many rules to draw. With at least as many as there are, all are taken.
    pub sample: u64,
    /// Decides the sample and the soups. Every rule gets the same soups.
    pub seed: u64,
    /// How many soups of each rule the second pass runs on the plane.
    pub soups: u64,
    /// How many smaller ones the prefilter tries, for rare spaceships.
    pub sifted: u64,
}

/// A rule that has been measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The rule.
    pub rule: CountedRule,
    /// What the first pass found.
    pub measures: Measures,
    /// The spaceships and oscillators that the second pass found, commonest first, if it looked.
    pub finds: Option<Vec<Object>>,
}

impl Candidate {
    /// Whether the second pass may take it. Beside the complex rules, that is those which do not explode and
    /// could have spaceships that the first pass misses.
    pub fn is_promising(&self) -> bool {
        match self.measures.class() {
            Class::Complex => true,
            Class::Exploding => false,
            _ => can_travel(self.rule),
        }
    }

    /// Whether it belongs in the ranking: it is complex, or has a spaceship all the same.
    pub fn is_ranked(&self) -> bool {
        self.measures.class() == Class::Complex || self.spaceships().next().is_some()
    }

    /// The spaceships that were found.
    pub fn spaceships(&self) -> impl Iterator<Item = &Object> {
        self.finds.iter().flatten().filter(|object| object.moves())
    }

    /// The oscillators that were found.
    pub fn oscillators(&self) -> impl Iterator<Item = &Object> {
        self.finds.iter().flatten().filter(|object| !object.moves())
    }
}

/// Whether a cell can be born beyond a straight edge. If not, no pattern ever leaves its outline.
fn can_travel(rule: CountedRule) -> bool {
    let neighbours_across_an_edge = match rule.lattice {
        Lattice::Square => 3,
        Lattice::Hexagonal => 2,
        Lattice::Triangular => 5,
    };
    rule.birth.trailing_zeros() <= neighbours_across_an_edge
}

/// Sorts rules, best first: by kinds of spaceship, then complex ones before others, then by periods of
/// oscillator, by mobility and by spread.
pub fn rank(candidates: &mut [Candidate]) {
    candidates.sort_by_cached_key(|candidate| {
        let mut periods: Vec<u64> = candidate.oscillators().map(|object| object.period).collect();
        periods.sort_unstable();
        periods.dedup();
        // Floats that are not negative are in the order of their bits.
        let Candidate { rule, measures, .. } = candidate;
        let (mobility, spread) = (measures.mobility.map(f64::to_bits), measures.spread.to_bits());
        let (ships, is_complex) = (candidate.spaceships().count(), measures.class() == Class::Complex);
        (Reverse((ships, is_complex, periods.len(), mobility, spread)), rule.birth, rule.survival)
    });
}

impl Exploration {
    /// The number of rules without B0 that a lattice has.
    pub fn rules_of(lattice: Lattice) -> u64 {
        2 << (2 * CountedRule::neighbours(lattice))
    }

    /// The number of rules in the first pass.
    pub fn rules(&self) -> u64 {
        self.sample.min(Self::rules_of(self.lattice))
    }

    /// The first pass. The rules go to `deliver` some at a time and in a fixed order, and `monitor` is told their number.
    pub fn first_pass<E: From<JobError> + Send>(
        &self,
        options: Options,
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(Vec<Candidate>) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let mut done = 0;
        let prepare = |job: u64, measures: Vec<Measures>| {
            let candidate = |(rule, measures)| Candidate { rule, measures, finds: None };
            self.rules_of_job(job).into_iter().zip(measures).map(candidate).collect()
        };
        run_in_order(self, &options, monitor, prepare, |_, candidates: Vec<_>| {
            done += candidates.len();
            monitor.report(&done.into(), Some(&self.rules().into()));
            deliver(candidates)
        })
    }

    /// The second pass, which gives each candidate in turn its finds. `monitor` is told the number of rules.
    pub fn second_pass(
        &self,
        candidates: &mut [Candidate],
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<(), JobError> {
        let rules = candidates.iter().map(|Candidate { rule, .. }| (rule.birth, rule.survival)).collect();
        let deliver = |job: u64, finds: Vec<_>| {
            let finds = finds.into_iter().map(|(object, pattern)| Object { pattern, ..object });
            candidates[job as usize].finds = Some(finds.collect());
            monitor.report(&(job + 1).into(), Some(&candidates.len().into()));
            Ok(())
        };
        run_in_order(&SecondPass { exploration: *self, rules }, &options, monitor, |_, finds| finds, deliver)
    }

    fn rules_of_job(&self, job: u64) -> Vec<CountedRule> {
        (job * RULES_PER_JOB..self.rules().min((job + 1) * RULES_PER_JOB))
            .map(|index| self.rule(index))
            .collect()
    }

    /// A sweep counts through the rules. A sample shuffles them first, so a larger one holds a smaller.
    fn rule(&self, index: u64) -> CountedRule {
        let (all, counts) = (Self::rules_of(self.lattice), CountedRule::neighbours(self.lattice) + 1);
        let shuffle = |number: u64, round: u64| {
            let key = Fill::derived_seed(self.seed, [round]);
            let number = number.wrapping_add(key >> 25).wrapping_mul(key | 1) % all;
            number ^ number >> counts
        };
        let number = if self.sample < all { (0..4).fold(index, shuffle) } else { index };
        let (birth, survival) = ((number >> counts << 1) as u16, (number % (1 << counts)) as u16);
        CountedRule { lattice: self.lattice, birth, survival }
    }
}
