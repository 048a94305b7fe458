//! What a world was proved to become.

use lifelab_engines::World;
use lifelab_model::Monitor;
use num_bigint::{BigInt, BigUint};
use num_integer::gcd;

use super::{Object, Separation, objects::unknown, parts::Limits, remains::remains};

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

    /// The generations after which every part of the world has recurred, if they fit a machine word.
    pub fn common_period(&self) -> Option<u64> {
        match self {
            Self::Extinct { .. } | Self::Still { .. } => Some(1),
            Self::Periodic { period, .. } | Self::Moving { period, .. } => Some(*period),
            Self::Settled { objects, .. } => objects.iter().try_fold(1, |common: u64, object| {
                (common / gcd(common, object.period)).checked_mul(object.period)
            }),
        }
    }

    /// What is left in the world that had this outcome. Each object is proved to recur alone, and to do the same among
    /// the rest. On the plane, what cannot be split is one object. On a grid, whatever leans on an edge or reaches
    /// all the way round is among the other cells.
    pub fn objects(&self, world: &World) -> Separation {
        self.contents(world, Limits::of(world, &())).0
    }

    /// As [`Self::objects`], which may take seconds, unless `monitor` cancels it.
    pub fn objects_with(&self, world: &World, monitor: &dyn Monitor) -> Option<Separation> {
        let limits = Limits::of(world, monitor);
        Some(self.contents(world, limits).0).filter(|_| !limits.is_cancelled())
    }

    /// The objects, and whether some are known to keep out of reach of all the others.
    pub(super) fn contents(&self, world: &World, limits: Limits) -> (Separation, bool) {
        let whole = |objects: &[Object]| Separation {
            objects: objects.to_vec(),
            is_whole: true,
            ..Separation::default()
        };
        let word = |distance| i64::try_from(distance).unwrap_or(i64::MAX);
        let (period, displacement) = match self {
            Self::Extinct { .. } => return (whole(&[]), false),
            Self::Settled { objects, .. } => return (whole(objects), true),
            Self::Still { .. } => (1, [0; 2]),
            Self::Periodic { period, .. } => (*period, [0; 2]),
            Self::Moving { period, dx, dy, .. } => (*period, [dx, dy].map(word)),
        };
        remains(world, period, displacement, limits).unwrap_or_else(|| (unknown(world.population()), false))
    }
}
