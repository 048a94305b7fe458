//! Proving a repeat by comparing two states cell for cell.

use lifelab_engines::World;
use lifelab_model::{Pattern, Rect, space::Topology};
use num_bigint::{BigInt, BigUint};

use crate::Outcome;

/// The outcome, if the world repeats the state that it had a period `before`.
pub fn repeat(world: &World, before: &Pattern, since: BigUint, period: u64) -> Option<Outcome> {
    repeat_in(world, before, since, period, Pattern::clone)
}

/// As [`repeat`], for only that part of each state which `part` gives.
pub fn repeat_in(
    world: &World,
    before: &Pattern,
    since: BigUint,
    period: u64,
    part: impl Fn(&Pattern) -> Pattern,
) -> Option<Outcome> {
    let after = match flashing_grid(world).filter(|_| period % 2 == 1) {
        Some(grid) => world.pattern().inverted(&grid),
        None => world.pattern(),
    };
    let (dx, dy) = displacement(world, &part(before), &part(&after))?;
    Some(match period {
        _ if dx != BigInt::ZERO || dy != BigInt::ZERO => Outcome::Moving { since, period, dx, dy },
        1 if is_extinct(world) => Outcome::Extinct { since },
        1 => Outcome::Still { since },
        _ => Outcome::Periodic { since, period },
    })
}

pub fn is_extinct(world: &World) -> bool {
    world.population() == BigUint::ZERO
}

/// The whole grid, if its background alternates and no edge shows that: the true cells then have no parity.
pub fn flashing_grid(world: &World) -> Option<Rect> {
    world
        .space()
        .area()
        .filter(|_| world.rule().background_flashes() && world.space().topology() != Topology::Dead)
}

/// How far `before` must move to be `after`, if it can be moved there in this world.
pub fn displacement(world: &World, before: &Pattern, after: &Pattern) -> Option<(BigInt, BigInt)> {
    let [from, to] =
        [before, after].map(|pattern| pattern.bounding_box().map(|bounds| bounds.corner).unwrap_or_default());
    let along = |side: Option<u64>, distance: BigInt| if side.is_none() { distance } else { BigInt::ZERO };
    let (dx, dy) =
        (along(world.space().width(), &to.x - &from.x), along(world.space().height(), &to.y - &from.y));
    let keeps_triangles = world.rule().allows_shift(dx.bit(0).into(), dy.bit(0).into());
    (keeps_triangles && before.translated(dx.clone(), dy.clone()) == *after).then_some((dx, dy))
}
