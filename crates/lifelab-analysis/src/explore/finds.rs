//! The second pass: the spaceships and oscillators that soups leave on the plane.

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicBool, Ordering},
};

use lifelab_engines::{Options, World};
use lifelab_kernel::Isa;
use lifelab_model::{Cancelled, Pattern, Point, Rule, Snapshot, pattern::Fill};

use super::{
    sieve::Sieve,
    survey::{PATCH_SIDE, amount},
};
use crate::{Object, separate};

/// A soup runs for this many legs of this many generations, unless it outgrows this population.
const LEGS: u32 = 8;
const LEG: u64 = 128;
const MOST_CELLS: u32 = 600;

/// For telling the objects of one soup apart: enough for its ash, and for periods up to a few hundred.
const WORK: u64 = 10_000;

/// How many of the sifted soups are run on the plane.
const SUSPECTS: usize = 8;

/// Each kind once, with how often it appeared, commonest first. All are proved to recur alone.
pub(super) fn in_soups(
    rule: &Rule,
    soups: u64,
    sieve: &Sieve,
    stop: &AtomicBool,
) -> Result<Vec<Object>, Cancelled> {
    let draw = |soup: u64| {
        let fill = Fill { amount: amount(soup), seed: Fill::derived_seed(sieve.seed, [0, soup]) };
        fill.pattern(&Point::default(), (PATCH_SIDE, PATCH_SIDE), None).expect("a density always fits")
    };
    let mut finds: Vec<Object> = Vec::new();
    for soup in (0..soups).map(draw).chain(sieve.likeliest(rule, SUSPECTS, stop)?) {
        if stop.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        let objects = ash(rule, soup, sieve.isa).map(|ash| separate(&ash, WORK).objects).unwrap_or_default();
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

fn ash(rule: &Rule, pattern: Pattern, isa: Isa) -> Option<Snapshot> {
    // So few cells need next to no memory, and nothing else can go wrong.
    let options = Options { threads: Some(1), isa: Some(isa), ..Options::default() };
    let start = Snapshot { rule: rule.clone(), ..Snapshot::new(pattern) };
    let mut world = World::new(start, options).expect("a soup can run");
    for _ in 0..LEGS {
        world.step(LEG).expect("a soup can run");
        if world.population() > MOST_CELLS.into() {
            return None;
        }
    }
    Some(world.snapshot())
}
