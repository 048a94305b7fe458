//! The second pass: the spaceships and oscillators that soups leave on the plane.

use std::cmp::Reverse;

use lifelab_engines::{Options, World};
use lifelab_jobs::{JobError, Jobs};
use lifelab_kernel::Isa;
use lifelab_model::{Monitor, Pattern, Point, Snapshot, pattern::Fill, rule::CountedRule};

use super::{
    Exploration, JOB_BYTES, can_travel,
    first_pass::{PATCH_SIDE, amount},
    prefilter::likeliest,
};
use crate::{Object, separate};

/// A soup runs for this many stages of this many generations, unless it outgrows this population.
const STAGES: u32 = 8;
const STAGE: u64 = 128;
const MOST_CELLS: u32 = 600;

/// For telling the objects of one soup apart: enough for its ash, and for periods up to a few hundred.
const WORK: u64 = 10_000;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SecondPass {
    pub(super) exploration: Exploration,
    /// The counts for birth and for survival of each rule, which is one job.
    pub(super) rules: Vec<(u16, u16)>,
}

impl Jobs for SecondPass {
    const NAME: &str = "explore 2";
    /// Each kind once, with how often it appeared, commonest first. All are proved to recur alone. The cells are
    /// repeated because serde skips an object's own.
    type Output = Vec<(Object, Pattern)>;

    fn count(&self) -> u64 {
        self.rules.len() as u64
    }

    fn least_memory(&self) -> u64 {
        JOB_BYTES
    }

    fn run(&self, job: u64, options: Options, monitor: &dyn Monitor) -> Result<Self::Output, JobError> {
        let ((birth, survival), Exploration { lattice, seed, soups, sifted, .. }) =
            (self.rules[job as usize], self.exploration);
        let counts = CountedRule { lattice, birth, survival };
        let (rule, isa) = (counts.rule(), options.isa.unwrap_or_else(Isa::best));
        let options =
            Options { threads: Some(1), isa: Some(isa), memory: options.memory, ..Options::default() };
        let draw = |soup: u64| {
            let fill = Fill { amount: amount(soup), seed: Fill::derived_seed(seed, [0, soup]) };
            fill.pattern(&Point::default(), (PATCH_SIDE, PATCH_SIDE), None).expect("a density always fits")
        };
        let picked = likeliest(&rule, if can_travel(counts) { sifted } else { 0 }, seed, isa, monitor)?;
        let mut finds: Vec<Object> = Vec::new();
        'soups: for soup in (0..soups).map(draw).chain(picked) {
            monitor.check()?;
            let mut world = World::new(Snapshot { rule: rule.clone(), ..Snapshot::new(soup) }, options)?;
            for _ in 0..STAGES {
                world.step(STAGE)?;
                if world.population() > MOST_CELLS.into() {
                    continue 'soups;
                }
            }
            let objects = separate(&world.snapshot(), WORK).objects;
            for object in objects.into_iter().filter(|object| object.period > 1 || object.moves()) {
                match finds.iter_mut().find(|known| known.apgcode == object.apgcode) {
                    Some(known) => known.count += object.count,
                    None => finds.push(object),
                }
            }
        }
        finds.sort_by_key(|object| Reverse(object.count));
        Ok(finds.into_iter().map(|object| (object.clone(), object.pattern)).collect())
    }
}
