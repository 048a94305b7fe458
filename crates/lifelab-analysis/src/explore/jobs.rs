//! The two passes as jobs.

use std::sync::OnceLock;

use lifelab_engines::{Options, WorldError};
use lifelab_jobs::{JobError, Jobs};
use lifelab_kernel::Isa;
use lifelab_model::{Monitor, rule::CountedRule};
use serde::{Deserialize, Serialize};

use super::{Exploration, Measures, can_travel, first_pass::Soups, prefilter::Prefilter, second_pass};
use crate::Object;

/// Enough that the rules which do not explode still fill the lanes.
const RULES_PER_JOB: u64 = 1024;

/// About what a job of either pass takes.
const JOB_BYTES: u64 = 3 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct FirstPass {
    exploration: Exploration,
    #[serde(skip)]
    soups: OnceLock<Soups>,
}

impl FirstPass {
    pub(super) fn new(exploration: Exploration) -> Self {
        Self { exploration, soups: OnceLock::new() }
    }

    pub(super) fn rules_of(&self, job: u64) -> Vec<CountedRule> {
        let indices = job * RULES_PER_JOB..self.exploration.rules().min((job + 1) * RULES_PER_JOB);
        indices.map(|index| self.exploration.rule(index)).collect()
    }
}

impl Jobs for FirstPass {
    const NAME: &str = "explore 1";
    type Output = Vec<Measures>;
    type Error = WorldError;

    fn count(&self) -> u64 {
        self.exploration.rules().div_ceil(RULES_PER_JOB)
    }

    fn least_memory(&self) -> u64 {
        JOB_BYTES
    }

    fn run(
        &self,
        job: u64,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self::Output, JobError<WorldError>> {
        let Exploration { lattice, seed, .. } = self.exploration;
        let soups =
            self.soups.get_or_init(|| Soups::new(lattice, seed, options.isa.unwrap_or_else(Isa::best)));
        Ok(soups.measure(&self.rules_of(job), monitor)?)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SecondPass {
    pub(super) exploration: Exploration,
    /// The counts for birth and for survival of each rule, which is one job.
    pub(super) rules: Vec<(u16, u16)>,
}

impl Jobs for SecondPass {
    const NAME: &str = "explore 2";
    type Output = Vec<Object>;
    type Error = WorldError;

    fn count(&self) -> u64 {
        self.rules.len() as u64
    }

    fn least_memory(&self) -> u64 {
        JOB_BYTES
    }

    fn run(
        &self,
        job: u64,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self::Output, JobError<WorldError>> {
        let Exploration { lattice, seed, soups, sifted, .. } = self.exploration;
        let (birth, survival) = self.rules[job as usize];
        let (rule, isa) = (CountedRule { lattice, birth, survival }, options.isa.unwrap_or_else(Isa::best));
        let prefilter = Prefilter { seed, soups: if can_travel(rule) { sifted } else { 0 }, isa };
        second_pass::find_objects(&rule.rule(), soups, &prefilter, options.memory, monitor)
    }
}
