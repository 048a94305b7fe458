//! The two passes as jobs.

use std::{convert::Infallible, sync::atomic::AtomicBool};

use lifelab_engines::Options;
use lifelab_jobs::{Halt, Jobs};
use lifelab_kernel::Isa;
use lifelab_model::{Pattern, Point, rule::CountedRule};
use serde::{Deserialize, Serialize};

use super::{Exploration, Measures, can_travel, finds, sieve::Sieve, survey::Soups};
use crate::Object;

/// Enough that the rules which do not explode still fill the lanes.
const RULES_PER_JOB: u64 = 1024;

pub(crate) struct FirstPass {
    exploration: Exploration,
    soups: Soups,
}

impl Exploration {
    pub(crate) fn first_pass(self, options: Options) -> FirstPass {
        FirstPass {
            exploration: self,
            soups: Soups::new(self.lattice, self.seed, options.isa.unwrap_or_else(Isa::best)),
        }
    }
}

impl FirstPass {
    pub(super) fn rules_of(&self, job: u64) -> Vec<CountedRule> {
        let indices = job * RULES_PER_JOB..self.exploration.rules().min((job + 1) * RULES_PER_JOB);
        indices.map(|index| self.exploration.rule(index)).collect()
    }
}

impl Jobs for FirstPass {
    const NAME: &str = "explore 1";
    type Spec = Exploration;
    type Yield = Vec<Measures>;
    type Error = Infallible;

    fn count(&self) -> u64 {
        self.exploration.rules().div_ceil(RULES_PER_JOB)
    }

    fn work(&self, job: u64, stop: &AtomicBool) -> Result<Self::Yield, Halt<Infallible>> {
        Ok(self.soups.measure(&self.rules_of(job), stop)?)
    }

    fn from_spec(spec: Exploration, options: Options) -> Self {
        spec.first_pass(options)
    }

    fn spec(&self) -> Exploration {
        self.exploration
    }
}

/// What decides the second pass.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Brief {
    pub(super) exploration: Exploration,
    /// The counts for birth and for survival of each rule, which is one job.
    pub(super) rules: Vec<(u16, u16)>,
}

impl Brief {
    pub fn jobs(self, options: Options) -> SecondPass {
        SecondPass { brief: self, isa: options.isa.unwrap_or_else(Isa::best) }
    }
}

pub(crate) struct SecondPass {
    brief: Brief,
    isa: Isa,
}

impl Jobs for SecondPass {
    const NAME: &str = "explore 2";
    type Spec = Brief;
    type Yield = Vec<Find>;
    type Error = Infallible;

    fn count(&self) -> u64 {
        self.brief.rules.len() as u64
    }

    fn work(&self, job: u64, stop: &AtomicBool) -> Result<Self::Yield, Halt<Infallible>> {
        let Exploration { lattice, seed, soups, sifted, .. } = self.brief.exploration;
        let (birth, survival) = self.brief.rules[job as usize];
        let rule = CountedRule { lattice, birth, survival };
        let sieve = Sieve { seed, soups: if can_travel(rule) { sifted } else { 0 }, isa: self.isa };
        Ok(finds::in_soups(&rule.rule(), soups, &sieve, stop)?.into_iter().map(Find::of).collect())
    }

    fn from_spec(spec: Brief, options: Options) -> Self {
        spec.jobs(options)
    }

    fn spec(&self) -> Brief {
        self.brief.clone()
    }
}

/// An [`Object`] that can go in a letter.
#[derive(Serialize, Deserialize)]
pub(crate) struct Find {
    apgcode: String,
    period: u64,
    dx: i64,
    dy: i64,
    cells: Vec<(i64, i64, u8)>,
    count: u64,
}

impl Find {
    fn of(Object { apgcode, period, dx, dy, pattern, count }: Object) -> Self {
        let cells = pattern.cells(&Point::default()).expect("an object lies near the origin");
        Self { apgcode, period, dx, dy, cells, count }
    }

    pub(super) fn object(self) -> Object {
        let Self { apgcode, period, dx, dy, cells, count } = self;
        Object { apgcode, period, dx, dy, pattern: Pattern::from_cells(cells), count }
    }
}
