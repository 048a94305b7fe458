//! The apgcode of a whole pattern, whose period is found by running a copy on the plane.

use lifelab_engines::{Options, World, WorldError};
use lifelab_formats::format::{
    MAX_PERIOD, Syntax, WriteError,
    apgcode::{canonical_body, is_small},
};
use lifelab_model::{Pattern, Snapshot, Space};

use crate::watch::displacement;

/// The prefix and the body of an object's apgcode.
pub fn apgcode_of(snapshot: &Snapshot) -> Result<(String, String), WriteError> {
    let rule = &snapshot.rule;
    let failed = |error: WorldError| WriteError::World(Box::new(error));
    if !is_small(&snapshot.pattern, rule) {
        return Err(WriteError::TooLarge(Syntax::Apgcode));
    }
    let start = snapshot.space.corner();
    let live = |pattern: Pattern| rule.counted_cells(&pattern);
    let pattern = live(snapshot.pattern.translated(-start.x, -start.y));
    let mut world =
        World::new(Snapshot { pattern, space: Space::PLANE, ..snapshot.clone() }, Options::default())
            .map_err(failed)?;
    // Where the background flashes, only even generations count.
    let stride = rule.time_period();
    world.step(u64::from(snapshot.generation.bit(0)) % stride).map_err(failed)?;

    let first = live(world.pattern());
    let mut phases = vec![first.clone()];
    let (period, moved) = loop {
        world.step(stride).map_err(failed)?;
        let (phase, period) = (live(world.pattern()), phases.len() as u64 * stride);
        if let Some(displacement) = displacement(&world, &first, &phase) {
            break (period, displacement != Default::default());
        } else if period >= MAX_PERIOD || !is_small(&phase, rule) {
            return Err(WriteError::NotPeriodic);
        }
        phases.push(phase);
    };
    let body = canonical_body(&phases, rule).ok_or(WriteError::TooLarge(Syntax::Apgcode))?;
    let prefix = match (moved, period) {
        (true, _) => format!("xq{period}"),
        (false, 1) => format!("xs{}", first.population()),
        (false, _) => format!("xp{period}"),
    };
    Ok((prefix, body))
}
