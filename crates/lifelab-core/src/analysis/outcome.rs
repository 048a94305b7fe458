//! What a world was proved to become.

use num_bigint::{BigInt, BigUint};

use super::{
    Object, Separation,
    objects::{Catalogue, check_room, parts_of, unknown},
};
use crate::World;

/// The final behaviour of a world. `since` is its first generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Outcome {
    /// No cell is left.
    Extinct { since: BigUint },
    /// Nothing changes.
    Still { since: BigUint },
    /// The same cells return every `period` generations, and no sooner.
    Periodic { since: BigUint, period: u64 },
    /// The same cells return every `period` generations, moved right by `dx` and down by `dy`.
    Moving { since: BigUint, period: u64, dx: BigInt, dy: BigInt },
    /// The world is the union of these objects, which recur alone, draw apart and never disturb each other.
    Settled { since: BigUint, objects: Vec<Object> },
}

impl Outcome {
    /// The first generation of the final behaviour.
    pub fn since(&self) -> &BigUint {
        match self {
            Self::Extinct { since }
            | Self::Still { since }
            | Self::Periodic { since, .. }
            | Self::Moving { since, .. }
            | Self::Settled { since, .. } => since,
        }
    }

    /// What is left in the world that had this outcome. On a grid, whatever leans on an edge or reaches all the
    /// way round is among the other cells.
    pub fn objects(&self, world: &World) -> Separation {
        /// Following more cells than this would take gigabytes.
        const MOST_CELLS: u64 = 1 << 20;
        const MOST_WORK: u64 = 1 << 23;
        let period = match self {
            Self::Extinct { .. } => return Separation { is_whole: true, ..Separation::default() },
            Self::Settled { objects, .. } => {
                return Separation { objects: objects.clone(), is_whole: true, ..Separation::default() };
            }
            Self::Still { .. } => 1,
            Self::Periodic { period, .. } | Self::Moving { period, .. } => *period,
        };
        let population = u64::try_from(world.population()).unwrap_or(u64::MAX);
        if population > MOST_CELLS || check_room(world, population).is_err() {
            return Separation { other_cells: population, is_skipped: true, ..Separation::default() };
        }
        let snapshot = world.snapshot();
        let population = u64::try_from(snapshot.pattern.population()).unwrap_or(MOST_WORK).min(MOST_WORK);
        // Enough to follow a small world through its whole period, and the common ash of a large one.
        let work = (8 * (population + 32) * period.clamp(4, 1 << 14)).min((1 << 20) + 64 * population);
        let Some(mut parts) = parts_of(&snapshot, work.min(MOST_WORK)) else { return unknown(&snapshot) };
        // An edge can make something behave as it does not on the plane.
        let cycle = period * parts.physics.beat() as u64;
        for orbit in parts.orbits.extract_if(.., |orbit| !cycle.is_multiple_of(orbit.period() as u64)) {
            parts.rest.extend(orbit.cells(0));
            parts.is_whole = false;
        }
        Catalogue::new(world.rule()).separation(&parts)
    }
}
