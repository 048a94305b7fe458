//! The objects in a world that is proved to repeat. Each must recur alone, and do the same among the rest.

use lifelab_engines::World;
use lifelab_model::{Pattern, Point, Snapshot, Space};

use super::{
    Object, Separation,
    objects::{Catalogue, parts_of},
    parts::{Cell, Limits, Parts, Physics, Work, clusters, future, pattern_of, unroll},
};

/// Following more cells than this would take gigabytes.
const MOST_CELLS: u64 = 1 << 20;
const MOST_WORK: u64 = 1 << 23;

/// A world's objects, and whether some of them never come within reach of the others. `None` if the cells are too many
/// or too far apart.
pub(super) fn remains(
    world: &World,
    period: u64,
    displacement: [i64; 2],
    limits: Limits,
) -> Option<(Separation, bool)> {
    let population = u64::try_from(world.population()).ok().filter(|&cells| cells <= MOST_CELLS)?;
    limits.check_room(population).ok()?;
    let snapshot = bare_snapshot(world);
    // The true cells of a flashing grid may have an odd period, but the stored ones cannot.
    let turns = if period.is_multiple_of(Physics::of(&snapshot).beat() as u64) { 1 } else { 2 };
    let (period, displacement) = (period * turns, displacement.map(|by| by * turns as i64));
    let cycle = Cycle::new(&snapshot, period, displacement, limits)?;
    let parts = if snapshot.space != Space::PLANE {
        cycle.on_grid(snapshot)?
    } else if let Some(parts) = Some(cycle.on_plane()?).filter(|parts| parts.is_whole) {
        parts
    } else {
        let clusters =
            clusters(&snapshot, period, displacement, &mut limits.work(MOST_WORK)).unwrap_or_default();
        if clusters.len() > 1 {
            return Some((by_cluster(&snapshot, clusters, (period, displacement), limits)?, true));
        }
        let objects = vec![cycle.as_one_object()?];
        return Some((Separation { objects, is_whole: true, ..Separation::default() }, false));
    };
    Some((Catalogue::within(world.rule(), limits).separation(&parts), parts.orbits.len() > 1))
}

/// Whether a world on the plane is proved to have clusters that stay far apart. It may be too large for [`remains`].
pub(super) fn has_distant_clusters(
    world: &World,
    period: u64,
    displacement: [i64; 2],
    limits: Limits,
) -> bool {
    clusters(&bare_snapshot(world), period, displacement, &mut limits.work(MOST_WORK))
        .is_some_and(|all| all.len() > 1)
}

fn bare_snapshot(world: &World) -> Snapshot {
    let snapshot = world.snapshot();
    Snapshot { pattern: Physics::of(&snapshot).bare(&snapshot.pattern), ..snapshot }
}

/// The objects of a world that is too large to follow cell by cell. Its smallest clusters are split for as long as
/// the work lasts, and each of the others is one object.
fn by_cluster(
    world: &Snapshot,
    mut clusters: Vec<Pattern>,
    whole: (u64, [i64; 2]),
    limits: Limits,
) -> Option<Separation> {
    clusters.sort_by_key(Pattern::population);
    let mut work_left = MOST_WORK;
    let mut parts =
        Parts { physics: Physics::of(world), orbits: Vec::new(), rest: Vec::new(), is_whole: true };
    let mut unsplit = Vec::new();
    for pattern in clusters {
        let cluster = Snapshot { pattern, ..world.clone() };
        let (period, displacement) = own_period(&cluster, whole, limits)?;
        let cycle = Cycle::new(&cluster, period, displacement, limits)?;
        if period == 1 || cycle.size() <= work_left {
            work_left = work_left.saturating_sub(cycle.size());
            parts.orbits.extend(cycle.on_plane()?.orbits);
        } else {
            unsplit.push(cycle.as_one_object()?);
        }
    }
    let mut separation = Catalogue::within(&world.rule, limits).separation(&parts);
    unsplit.into_iter().for_each(|object| separation.add(object));
    Some(separation)
}

/// The least period of a cluster and its displacement, given those of the whole world.
fn own_period(
    cluster: &Snapshot,
    (period, whole): (u64, [i64; 2]),
    limits: Limits,
) -> Option<(u64, [i64; 2])> {
    let physics = Physics::of(cluster);
    let generations = (1..=period).zip(future(cluster.clone())).take_while(|_| !limits.is_cancelled());
    generations.filter(|(time, _)| period % time == 0 && time % physics.beat() as u64 == 0).find_map(
        |(time, pattern)| {
            let by @ [dx, dy] = whole.map(|distance| distance / (period / time) as i64);
            (physics.allows(by) && physics.bare(&pattern) == cluster.pattern.translated(dx, dy))
                .then_some((time, by))
        },
    )
}

struct Cycle<'a> {
    physics: Physics,
    cells: Vec<Cell>,
    origin: Point,
    period: u64,
    displacement: [i64; 2],
    limits: Limits<'a>,
}

impl<'a> Cycle<'a> {
    /// `None` if the cells are too many or too far apart to list.
    fn new(snapshot: &Snapshot, period: u64, displacement: [i64; 2], limits: Limits<'a>) -> Option<Self> {
        // These include walls and a B0 rule's stored cells, which are not in a world's population.
        let stored =
            u64::try_from(snapshot.pattern.population()).ok().filter(|&cells| cells <= 4 * MOST_CELLS)?;
        let origin = limits.check_room(stored).ok().and_then(|()| Physics::origin(snapshot))?;
        let physics = Physics::of(snapshot);
        let cells = physics.cells(&snapshot.pattern, &origin)?;
        Some(Self { physics, cells, origin, period, displacement, limits })
    }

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

    /// What recurs when the cells are laid out on the plane, and does the same on their grid.
    fn on_grid(&self, snapshot: Snapshot) -> Option<Parts> {
        let population = self.cells.len() as u64;
        let units = self.size().saturating_add(4 * population + 64).saturating_mul(8);
        let units = units.min((1 << 21) + 64 * population).min(MOST_WORK);
        let parts = parts_of(&snapshot, self.period as i64, units, self.limits)?;
        let unrolled = || unroll(&snapshot.space, &self.cells, self.physics.gap().iter().sum());
        let whole = (!parts.is_whole && self.size() <= units).then(|| self.followed(&unrolled()));
        let (mut parts, cycle) = (whole.flatten().unwrap_or(parts), (self.period as i64, self.displacement));
        parts.hold_to_grid(snapshot, &self.origin, cycle, &mut self.limits.work(MOST_WORK))?;
        Some(parts)
    }

    fn followed(&self, cells: &[Cell]) -> Option<Parts> {
        // Other phases may have more cells than this one.
        let mut work = self.limits.work(self.size().saturating_mul(8).max(1 << 20));
        Parts::of_cycle(self.physics.clone(), cells, self.period as usize, &mut work)
    }

    /// What cannot be split is one object, which is too large to look for its apgcode.
    fn as_one_object(&self) -> Option<Object> {
        let [dx, dy] = self.displacement;
        let is_odd = self.physics.starts_odd && self.physics.beat() == 2;
        let even = if is_odd { self.physics.future(&self.cells, 0).next()? } else { self.cells.clone() };
        let (period, kind) = (self.period, if [dx, dy] == [0; 2] { 'p' } else { 'q' });
        let apgcode = format!("ov_{kind}{period}");
        Some(Object { apgcode, period, dx, dy, pattern: pattern_of(even), count: 1 })
    }
}
