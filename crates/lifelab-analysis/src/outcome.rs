//! What a world was proved to become.

use lifelab_engines::World;
use lifelab_model::Monitor;
use num_bigint::{BigInt, BigUint};

use super::{
    Growth, Object, Separation,
    parts::{Limits, Recurrence, common_multiple},
    remains::remains,
};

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
    /// The world is the union of these objects, which recur alone and never disturb each other. Either they draw
    /// apart, or they are not all back in phase within the limit of the watch.
    Settled { since: BigUint, objects: Vec<Object> },
    /// A source recurs, and in each of its periods makes objects that never disturb it or each other. `since` is a generation
    /// from which that is proved, and may not be the first. Only a watch that [is asked to](super::Watch::proving_growth) finds this.
    Growing { since: BigUint, growth: Growth },
}

impl Outcome {
    /// The first generation of the final behaviour.
    pub fn since(&self) -> &BigUint {
        match self {
            Self::Extinct { since }
            | Self::Still { since }
            | Self::Periodic { since, .. }
            | Self::Moving { since, .. }
            | Self::Settled { since, .. }
            | Self::Growing { since, .. } => since,
        }
    }

    /// How the world comes back, if it does so as a whole and has cells.
    pub(super) fn recurrence(&self) -> Option<Recurrence> {
        let word = |distance| i64::try_from(distance).unwrap_or(i64::MAX);
        let (period, displacement) = match self {
            Self::Extinct { .. } | Self::Settled { .. } | Self::Growing { .. } => return None,
            Self::Still { .. } => (1, [0; 2]),
            Self::Periodic { period, .. } => (*period, [0; 2]),
            Self::Moving { period, dx, dy, .. } => (*period, [dx, dy].map(word)),
        };
        Some(Recurrence { period, displacement })
    }

    /// The generations after which every part of the world has recurred, if they fit a machine word.
    pub fn common_period(&self) -> Option<u64> {
        match self {
            Self::Settled { objects, .. } => common_multiple(objects.iter().map(|object| object.period)),
            Self::Growing { .. } => None,
            _ => Some(self.recurrence().map_or(1, |whole| whole.period)),
        }
    }

    /// What is left in the world that had this outcome. Each object is proved to recur alone, and to do the same among
    /// the rest. On the plane, what cannot be split is one object. On a grid, whatever leans on an edge or reaches
    /// all the way round is among the other cells.
    ///
    /// This may take seconds, and is `None` if `monitor` cancels it.
    pub fn objects_with(&self, world: &World, monitor: &dyn Monitor) -> Option<Separation> {
        Some(self.contents(world, &Limits::of(world, monitor)).0).filter(|_| !monitor.is_cancelled())
    }

    /// The objects, and whether some are known to keep out of reach of all the others.
    pub(super) fn contents(&self, world: &World, limits: &Limits) -> (Separation, bool) {
        match (self, self.recurrence()) {
            (Self::Settled { objects, .. }, _) => (Separation::of(objects.clone()), true),
            (_, None) => (Separation::of(Vec::new()), false),
            // A search that ran short of memory may have taken several objects for one.
            (_, Some(whole)) => remains(world, whole, limits)
                .filter(|_| limits.shortage().is_none())
                .unwrap_or_else(|| (Separation::skipped(world.population()), false)),
        }
    }
}
