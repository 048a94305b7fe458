//! The objects in a world that is proved to repeat. Each must recur alone, and do the same among the rest.

use lifelab_engines::World;
use lifelab_jobs::drive;
use lifelab_model::{Pattern, Snapshot, Space};

use super::{
    Object, Separation,
    divisors::{divisors, largest_prime_factor},
    objects::{Catalogue, parts_of},
    parts::{
        Automaton, Cell, LONGEST_PERIOD, Limits, Parts, Recurrence, Work, clusters, pattern_of, unroll,
        world_of,
    },
};

/// Following more cells than this would take gigabytes.
const MOST_CELLS: u64 = 1 << 20;
const MOST_WORK: u64 = 1 << 23;

/// A world's objects, and whether some of them never come within reach of the others. `None` if the cells are too many
/// or too far apart.
pub(super) fn remains(world: &World, whole: Recurrence, limits: &Limits) -> Option<(Separation, bool)> {
    limits.make_room(u64::try_from(world.population()).ok().filter(|&cells| cells <= MOST_CELLS)?)?;
    // An object is defined by what it does alone on the plane, where a rule for one row means something else.
    let snapshot = Some(without_marks(world)).filter(|snapshot| !snapshot.rule.is_one_dimensional())?;
    let rule = snapshot.rule.clone();
    // The true cells of a flashing grid may have an odd period, but the stored ones cannot.
    let turns = if whole.period.is_multiple_of(world.rule().time_period()) { 1 } else { 2 };
    let displacement = whole.displacement.map(|by| by * turns as i64);
    let whole = Recurrence { period: whole.period * turns, displacement };
    let cycle = Cycle::new(&snapshot, whole, limits)?;
    let parts = if snapshot.space != Space::PLANE {
        cycle.on_grid(snapshot)?
    } else if let Some(parts) = Some(cycle.on_plane()?).filter(|parts| parts.is_whole) {
        parts
    } else if let Some(clusters) = distant_clusters(world, whole, limits) {
        return Some((by_cluster(&snapshot, clusters, whole, limits)?, true));
    } else {
        return Some((Separation::of(vec![cycle.as_one_object()?]), false));
    };
    Some((Catalogue::new(&rule, limits).separation(&parts), parts.orbits.len() > 1))
}

/// The clusters of a world on the plane, if several are proved to stay far apart. It may be too large for [`remains`].
pub(super) fn distant_clusters(world: &World, whole: Recurrence, limits: &Limits) -> Option<Vec<Pattern>> {
    clusters(&without_marks(world), whole, &mut limits.work(MOST_WORK)).filter(|all| all.len() > 1)
}

/// The world without what plays no part in its objects: marks, chance and a border.
fn without_marks(world: &World) -> Snapshot {
    let Snapshot { pattern, rule, space, generation } = world.snapshot();
    Snapshot {
        pattern: rule.without_marks(&pattern),
        rule: rule.without_chance(),
        space: space.interior(),
        generation,
    }
}

/// The objects of a world that is too large to follow cell by cell. Its smallest clusters are split for as long as
/// the work lasts, and each of the others is one object.
fn by_cluster(
    world: &Snapshot,
    mut all: Vec<Pattern>,
    whole: Recurrence,
    limits: &Limits,
) -> Option<Separation> {
    all.sort_by_key(Pattern::population);
    let (mut work_left, mut orbits, mut unsplit) = (MOST_WORK, Vec::new(), Vec::new());
    for pattern in all {
        let cluster = Snapshot { pattern, ..world.clone() };
        let cycle = Cycle::new(&cluster, own_recurrence(&cluster, whole, limits)?, limits)?;
        if cycle.whole.period == 1 || cycle.size() <= work_left {
            work_left = work_left.saturating_sub(cycle.size());
            orbits.extend(cycle.on_plane()?.orbits);
        } else {
            unsplit.push(cycle.as_one_object()?);
        }
    }
    let parts = Parts { automaton: Automaton::of(world), orbits, rest: Vec::new(), is_whole: true };
    Some(Separation::of([Catalogue::new(&world.rule, limits).separation(&parts).objects, unsplit].concat()))
}

/// The least period of a cluster and its displacement, given those of the whole world.
fn own_recurrence(cluster: &Snapshot, whole: Recurrence, limits: &Limits) -> Option<Recurrence> {
    let Snapshot { rule, pattern: first, .. } = cluster;
    let mut world = world_of(cluster.clone())?;
    let mut periods =
        divisors(whole.period).into_iter().rev().filter(|period| period.is_multiple_of(rule.time_period()));
    periods.find_map(|period| {
        let target = &cluster.generation + period;
        drive(limits.monitor, |budget| world.advance(&target, budget)).ok()?;
        let displacement @ [dx, dy] = whole.displacement.map(|by| by / (whole.period / period) as i64);
        (rule.allows_shift(dx, dy) && rule.without_marks(&world.pattern()) == first.translated(dx, dy))
            .then_some(Recurrence { period, displacement })
    })
}

/// Cells that recur as a whole.
struct Cycle<'a> {
    automaton: Automaton,
    cells: Vec<Cell>,
    whole: Recurrence,
    limits: &'a Limits<'a>,
}

impl<'a> Cycle<'a> {
    /// `None` if the cells are too many or too far apart to list.
    fn new(snapshot: &Snapshot, whole: Recurrence, limits: &'a Limits) -> Option<Self> {
        // These include walls and a B0 rule's stored cells, which are not in a world's population.
        let stored = u64::try_from(snapshot.pattern.population()).ok()?;
        (stored <= 4 * MOST_CELLS).then(|| limits.make_room(stored))??;
        let automaton = Automaton::of(snapshot);
        let cells = automaton.cells(&snapshot.pattern, &Automaton::origin(snapshot)?)?;
        Some(Self { automaton, cells, whole, limits })
    }

    /// About the work of following every cell for a period.
    fn size(&self) -> u64 {
        ((self.cells.len() + Work::STEP) as u64).saturating_mul(self.whole.period)
    }

    fn on_plane(&self) -> Option<Parts> {
        let (size, first_round) = (self.size(), 8 * self.cells.len() as u64);
        // A search is far quicker where most parts have short periods, but it may fail.
        let work = &mut self.limits.work(match size / 4 {
            // Each prime factor of the whole's period divides that of some part.
            _ if size > MOST_WORK && largest_prime_factor(self.whole.period) > LONGEST_PERIOD as u64 => 0,
            _ if size > MOST_WORK => MOST_WORK,
            quarter if quarter < first_round => 0,
            quarter => quarter,
        });
        let parts = Parts::find(self.automaton.clone(), self.cells.clone(), self.whole.period as i64, work);
        Some(parts).filter(|parts| parts.is_whole || size > MOST_WORK).or_else(|| self.followed(&self.cells))
    }

    /// What recurs when the cells are laid out on the plane, and does the same on their grid.
    fn on_grid(&self, snapshot: Snapshot) -> Option<Parts> {
        let population = self.cells.len() as u64;
        let units = self.size().saturating_add(4 * population + 64).saturating_mul(8);
        let units = units.min((1 << 21) + 64 * population).min(MOST_WORK);
        let parts = parts_of(&snapshot, self.whole.period as i64, units, self.limits)?;
        let unrolled = || unroll(&snapshot.space, &self.cells, self.automaton.gap().iter().sum());
        let followed = (!parts.is_whole && self.size() <= units).then(|| self.followed(&unrolled()));
        let mut parts = followed.flatten().unwrap_or(parts);
        parts.check_on_grid(snapshot, self.whole, &mut self.limits.work(MOST_WORK)).map(|()| parts)
    }

    /// This follows every cell for a period, and so needs no guess at which of them belong together.
    fn followed(&self, cells: &[Cell]) -> Option<Parts> {
        // Other phases may have more cells than this one.
        let mut work = self.limits.work(self.size().saturating_mul(8).max(1 << 20));
        let whole = self.automaton.orbit(cells, self.whole.period as usize, &mut work)?;
        let orbits = self.automaton.independent_parts(&whole, &mut work)?;
        Some(Parts { automaton: self.automaton.clone(), orbits, rest: Vec::new(), is_whole: true })
    }

    /// What cannot be split is one object, which is too large to look for its apgcode.
    fn as_one_object(&self) -> Option<Object> {
        let Recurrence { period, displacement: [dx, dy] } = self.whole;
        let is_odd = self.automaton.starts_odd && self.automaton.time_period() == 2;
        let even = if is_odd { self.automaton.future(&self.cells, 0).next()? } else { self.cells.clone() };
        let apgcode = format!("ov_{}{period}", if [dx, dy] == [0; 2] { 'p' } else { 'q' });
        Some(Object { apgcode, period, dx, dy, pattern: pattern_of(even), count: 1 })
    }
}
