//! The objects in a world that is proved to repeat. Each must recur alone, and do the same among the rest.

use lifelab_engines::World;
use lifelab_model::{Snapshot, Space};

use super::{
    Object, Separation,
    objects::{Catalogue, parts_of},
    parts::{Cell, Limits, Parts, Physics, Work, pattern_of, unroll},
};

/// Following more cells than this would take gigabytes.
const MOST_CELLS: u64 = 1 << 20;
const MOST_WORK: u64 = 1 << 23;

/// A world's objects, and the number of groups of them that never come within reach of a common cell. `None` if
/// the cells are too many or too far apart.
pub(super) fn remains(
    world: &World,
    period: u64,
    displacement: [i64; 2],
    limits: Limits,
) -> Option<(Separation, usize)> {
    let population = u64::try_from(world.population()).ok().filter(|&cells| cells <= MOST_CELLS)?;
    limits.check_room(population).ok()?;
    let mut snapshot = world.snapshot();
    let physics = Physics::of(&snapshot);
    snapshot.pattern = physics.bare(&snapshot.pattern);
    // Walls, and a B0 rule's stored cells, are not in the population.
    let stored =
        u64::try_from(snapshot.pattern.population()).ok().filter(|&cells| cells <= 4 * MOST_CELLS)?;
    let origin = limits.check_room(stored).ok().and_then(|()| Physics::origin(&snapshot))?;
    let cells = physics.cells(&snapshot.pattern, &origin)?;
    // The true cells of a flashing grid may have an odd period, but the stored ones cannot.
    let turns = if period.is_multiple_of(physics.beat() as u64) { 1 } else { 2 };
    let cycle = Cycle { physics, cells, period: period * turns, limits };
    let parts = if snapshot.space == Space::PLANE {
        match cycle.on_plane()? {
            parts if parts.is_whole => parts,
            _ => return Some((cycle.as_one_object(displacement)?, 1)),
        }
    } else {
        let mut parts = cycle.on_grid(&snapshot)?;
        let (period, displacement) = (cycle.period as i64, displacement.map(|by| by * turns as i64));
        parts.hold_to_grid(snapshot, &origin, (period, displacement), &mut limits.work(MOST_WORK))?;
        parts
    };
    Some((Catalogue::within(world.rule(), limits).separation(&parts), parts.orbits.len()))
}

struct Cycle<'a> {
    physics: Physics,
    cells: Vec<Cell>,
    period: u64,
    limits: Limits<'a>,
}

impl Cycle<'_> {
    /// About the work of following every cell for a period.
    fn size(&self) -> u64 {
        ((self.cells.len() + Work::STEP) as u64).saturating_mul(self.period)
    }

    /// `None` if the cap on memory stood in the way.
    fn on_plane(&self) -> Option<Parts> {
        let (size, first_round) = (self.size(), 8 * self.cells.len() as u64);
        // A search is far quicker where most parts have short periods, but it may fail.
        let units = match size / 4 {
            _ if size > MOST_WORK => MOST_WORK,
            quarter if quarter < first_round => 0,
            quarter => quarter,
        };
        let mut work = self.limits.work(units);
        let parts = Parts::find(self.physics.clone(), self.cells.clone(), self.period as i64, &mut work);
        match parts.is_whole {
            false if size <= MOST_WORK => {
                drop(parts);
                self.followed(&self.cells)
            }
            _ => work.shortage.is_none().then_some(parts),
        }
    }

    /// What recurs when the cells are laid out on the plane.
    fn on_grid(&self, snapshot: &Snapshot) -> Option<Parts> {
        let population = self.cells.len() as u64;
        let units = self.size().saturating_add(4 * population + 64).saturating_mul(8);
        let units = units.min((1 << 21) + 64 * population).min(MOST_WORK);
        let parts = parts_of(snapshot, self.period as i64, units, self.limits)?;
        let unrolled = || unroll(&snapshot.space, &self.cells, self.physics.gap().iter().sum());
        let whole = (!parts.is_whole && self.size() <= units).then(|| self.followed(&unrolled()));
        Some(whole.flatten().unwrap_or(parts))
    }

    fn followed(&self, cells: &[Cell]) -> Option<Parts> {
        // Other phases may have more cells than this one.
        let mut work = self.limits.work(self.size().saturating_mul(8).max(1 << 20));
        Parts::of_cycle(self.physics.clone(), cells, self.period as usize, &mut work)
    }

    /// What cannot be split is one object, which is too large to look for its apgcode.
    fn as_one_object(&self, [dx, dy]: [i64; 2]) -> Option<Separation> {
        let is_odd = self.physics.starts_odd && self.physics.beat() == 2;
        let even = if is_odd { self.physics.future(&self.cells, 0).next()? } else { self.cells.clone() };
        let (period, kind) = (self.period, if [dx, dy] == [0; 2] { 'p' } else { 'q' });
        let apgcode = format!("ov_{kind}{period}");
        let object = Object { apgcode, period, dx, dy, pattern: pattern_of(even), count: 1 };
        Some(Separation { objects: vec![object], is_whole: true, ..Separation::default() })
    }
}
