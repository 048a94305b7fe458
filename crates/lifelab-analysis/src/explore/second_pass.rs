//! The second pass: the spaceships and oscillators that soups leave on the plane.

use std::cmp::Reverse;

use lifelab_engines::{Options, World, WorldError};
use lifelab_jobs::JobError;
use lifelab_model::{Monitor, Pattern, Point, Rule, Snapshot, pattern::Fill};

use super::{
    first_pass::{PATCH_SIDE, amount},
    prefilter::Prefilter,
};
use crate::{Object, separate};

/// A soup runs for this many stages of this many generations, unless it outgrows this population.
const STAGES: u32 = 8;
const STAGE: u64 = 128;
const MOST_CELLS: u32 = 600;

/// For telling the objects of one soup apart: enough for its ash, and for periods up to a few hundred.
const WORK: u64 = 10_000;

/// How many of the prefilter's soups are run on the plane.
const CHOSEN: usize = 8;

/// Each kind once, with how often it appeared, commonest first. All are proved to recur alone.
pub(super) fn find_objects(
    rule: &Rule,
    soups: u64,
    prefilter: &Prefilter,
    memory: Option<u64>,
    monitor: &dyn Monitor,
) -> Result<Vec<Object>, JobError<WorldError>> {
    let options = Options { threads: Some(1), isa: Some(prefilter.isa), memory, ..Options::default() };
    let draw = |soup: u64| {
        let fill = Fill { amount: amount(soup), seed: Fill::derived_seed(prefilter.seed, [0, soup]) };
        fill.pattern(&Point::default(), (PATCH_SIDE, PATCH_SIDE), None).expect("a density always fits")
    };
    let mut finds: Vec<Object> = Vec::new();
    for soup in (0..soups).map(draw).chain(prefilter.likeliest(rule, CHOSEN, monitor)?) {
        monitor.check()?;
        let ash = ash(rule, soup, options).map_err(JobError::Failed)?;
        let objects = ash.map(|ash| separate(&ash, WORK).objects).unwrap_or_default();
        for object in objects.into_iter().filter(|object| object.period > 1 || object.moves()) {
            match finds.iter_mut().find(|known| known.apgcode == object.apgcode) {
                Some(known) => known.count += object.count,
                None => finds.push(object),
            }
        }
    }
    finds.sort_by_key(|object| Reverse(object.count));
    Ok(finds)
}

fn ash(rule: &Rule, pattern: Pattern, options: Options) -> Result<Option<Snapshot>, WorldError> {
    let start = Snapshot { rule: rule.clone(), ..Snapshot::new(pattern) };
    let mut world = World::new(start, options)?;
    for _ in 0..STAGES {
        world.step(STAGE)?;
        if world.population() > MOST_CELLS.into() {
            return Ok(None);
        }
    }
    Ok(Some(world.snapshot()))
}
