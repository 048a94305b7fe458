//! The still lifes, oscillators and spaceships that a pattern consists of.

use hashbrown::HashMap;
use lifelab_formats::format::{Symmetry, apgcode};
use lifelab_model::{Pattern, Rule, Snapshot, Space, space::Topology};
use num_bigint::BigUint;

use super::parts::{Cell, LONGEST_PERIOD, Limits, Orbit, Parts, Physics, Trials, pattern_of, split, unroll};

/// A still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Object {
    /// Its canonical apgcode. One that is too large for that is `ov_s`, `ov_p` or `ov_q` and a number.
    pub apgcode: String,
    /// The generations that it takes to recur.
    pub period: u64,
    /// How far right the first of its kind moves in a period.
    pub dx: i64,
    /// How far down the first of its kind moves in a period.
    pub dy: i64,
    /// The cells of the first of its kind, near (0, 0), as they are at an even generation.
    pub pattern: Pattern,
    /// How many of them there are.
    pub count: u64,
}

impl Object {
    /// Whether it is a spaceship.
    pub fn moves(&self) -> bool {
        (self.dx, self.dy) != (0, 0)
    }
}

/// What a pattern consists of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Separation {
    /// The objects that recur alone, commonest first.
    pub objects: Vec<Object>,
    /// The number of cells that are in none of them.
    pub other_cells: u64,
    /// Whether it is proved that the objects are all that there is, and that they never disturb each other.
    /// From [`separate`] on a finite grid, that only holds for its cells laid out on the plane.
    pub is_whole: bool,
    /// Whether no object was looked for, because that would take too much time or memory.
    pub is_skipped: bool,
}

impl Separation {
    /// Counts some more objects of one kind.
    pub(super) fn add(&mut self, object: Object) {
        match self.objects.iter_mut().find(|known| known.apgcode == object.apgcode) {
            Some(known) => known.count += object.count,
            None => self.objects.push(object),
        }
        sort_commonest_first(&mut self.objects);
    }
}

fn sort_commonest_first(objects: &mut [Object]) {
    objects.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
}

/// Finds the objects in a pattern that recur alone on the plane, with periods up to 16,384. Those that lie
/// close together are told apart as apgsearch does it, and the seams of a grid are no obstacle. Unless the result
/// [is whole](Separation::is_whole), the other cells may disturb them later.
///
/// `work` bounds the search. One unit is one cell followed for one generation, and takes about 0.1 µs. Common
/// ash needs six for each of its cells; what does not recur may use up all that there is.
///
/// ```
/// use lifelab_engines::{Options, World};
/// use lifelab_analysis::separate;
/// use lifelab_formats::library;
///
/// let mut world = World::new(library::find("r-pentomino").unwrap().document().snapshot, Options::default())?;
/// world.step(1103)?;
/// let ash = separate(&world.snapshot(), 10_000);
/// assert!(ash.is_whole);
/// assert_eq!((ash.objects[1].apgcode.as_str(), ash.objects[1].count), ("xq4_153", 6));
/// # Ok::<(), lifelab_engines::WorldError>(())
/// ```
pub fn separate(snapshot: &Snapshot, work: u64) -> Separation {
    match parts_of(snapshot, LONGEST_PERIOD, work, Limits::NONE) {
        Some(parts) => Catalogue::new(&snapshot.rule).separation(&parts),
        None => unknown(snapshot.pattern.population()),
    }
}

pub(super) fn unknown(population: BigUint) -> Separation {
    Separation {
        other_cells: population.try_into().unwrap_or(u64::MAX),
        is_skipped: true,
        ..Separation::default()
    }
}

/// The parts with periods up to `longest`. `None` if there are too many cells to list, or they lie too far apart.
pub(super) fn parts_of(snapshot: &Snapshot, longest: i64, work: u64, limits: Limits) -> Option<Parts> {
    let physics = Physics::of(snapshot);
    let population = u64::try_from(snapshot.pattern.population()).ok().filter(|&cells| cells <= work / 2)?;
    let origin = limits.check_room(population).ok().and_then(|()| Physics::origin(snapshot))?;
    let cells = physics.cells(&snapshot.pattern, &origin)?;
    let find = |cells, work| Parts::find(physics.clone(), cells, longest, &mut limits.work(work));
    if snapshot.space == Space::PLANE || snapshot.space.topology() == Topology::Dead {
        return Some(find(cells, work));
    }
    // The pieces of some oscillators lie far apart, but following long gaps is slow.
    let steps: i64 = physics.gap().iter().sum();
    let find = |steps| find(unroll(&snapshot.space, &cells, steps), work / 2);
    let near = find(steps);
    let far = (!near.rest.is_empty() && steps <= 8 && cells.len() <= 1 << 14).then(|| find(3 * steps));
    Some(far.filter(|far| far.rest.len() < near.rest.len()).unwrap_or(near))
}

/// The objects of one rule that have been met, by number, so that each shape is only worked out once.
pub(super) struct Catalogue<'a> {
    rule: Rule,
    limits: Limits<'a>,
    symmetries: Vec<Symmetry>,
    /// Their counts are 0.
    pub objects: Vec<Object>,
    numbers: HashMap<String, usize>,
    /// The objects in each part, by its cells at an even generation.
    contents: HashMap<Vec<Cell>, Vec<usize>>,
    trials: Trials,
}

impl<'a> Catalogue<'a> {
    pub fn new(rule: &Rule) -> Self {
        Self::within(rule, Limits::NONE)
    }

    /// Once the caller has asked to stop, it gives no more true answers.
    pub fn within(rule: &Rule, limits: Limits<'a>) -> Self {
        let symmetries = apgcode::symmetries(rule);
        Self {
            rule: rule.clone(),
            limits,
            symmetries,
            objects: Vec::new(),
            numbers: HashMap::new(),
            contents: HashMap::new(),
            trials: Trials::default(),
        }
    }

    pub fn separation(&mut self, parts: &Parts) -> Separation {
        let (mut counts, limits) = (Vec::new(), self.limits);
        for orbit in parts.orbits.iter().take_while(|_| !limits.is_cancelled()) {
            for &number in self.contents(&parts.physics, orbit) {
                counts.resize(counts.len().max(number + 1), 0);
                counts[number] += 1;
            }
        }
        let counted = self.objects.iter().zip(counts).filter(|&(_, count)| count > 0);
        let mut objects: Vec<_> = counted.map(|(object, count)| Object { count, ..object.clone() }).collect();
        sort_commonest_first(&mut objects);
        let other_cells = parts.rest.iter().filter(|cell| parts.physics.counts(cell)).count() as u64;
        Separation { objects, other_cells, is_whole: parts.is_whole, is_skipped: false }
    }

    /// The numbers of the objects in a part.
    pub fn contents(&mut self, physics: &Physics, part: &Orbit) -> &[usize] {
        let part = standard(physics, part);
        let shape: Vec<_> = part.cells(0).collect();
        if !self.contents.contains_key(&shape) {
            let physics = Physics { rule: self.rule.clone(), starts_odd: false };
            let numbers = match split(&physics, &part, &mut self.trials, self.limits) {
                Some(pieces) => {
                    pieces.iter().flat_map(|piece| self.contents(&physics, piece).to_vec()).collect()
                }
                None if shape.iter().any(|cell| physics.counts(cell)) => vec![self.number(&physics, &part)],
                None => Vec::new(),
            };
            self.contents.insert(shape.clone(), numbers);
        }
        &self.contents[&shape]
    }

    fn number(&mut self, physics: &Physics, orbit: &Orbit) -> usize {
        let object = self.describe(physics, orbit);
        *self.numbers.entry_ref(&object.apgcode).or_insert_with(|| {
            self.objects.push(object.clone());
            self.objects.len() - 1
        })
    }

    /// An orbit as one object, without splitting it.
    pub fn describe(&self, physics: &Physics, orbit: &Orbit) -> Object {
        let orbit = standard(physics, orbit);
        let (period, [dx, dy]) = (orbit.period(), orbit.displacement());
        let prefix = match period {
            _ if orbit.moves() => format!("q{period}"),
            1 => format!("s{}", orbit.cells(0).filter(|cell| physics.counts(cell)).count()),
            _ => format!("p{period}"),
        };
        let phases = (0..period).step_by(physics.beat()).take_while(|_| !self.limits.is_cancelled());
        let phases = phases.map(|time| pattern_of(orbit.cells(time)));
        let apgcode = apgcode::least_body(phases, &self.rule, &self.symmetries)
            .map_or_else(|| format!("ov_{prefix}"), |body| format!("x{prefix}_{body}"));
        Object { apgcode, period: period as u64, dx, dy, pattern: pattern_of(orbit.cells(0)), count: 0 }
    }
}

/// An orbit moved to (0, 0), as near as triangles allow, and so that time 0 is an even generation.
fn standard(physics: &Physics, orbit: &Orbit) -> Orbit {
    let time = i64::from(physics.starts_odd && physics.beat() == 2);
    let [[left, _], [top, _]] = orbit.bounds(time).0;
    orbit.placed([i64::from(!physics.allows([left, top])) - left, -top], -time)
}

/// The orbit of a whole pattern on the plane that has this period.
pub(super) fn orbit_of(snapshot: &Snapshot, period: u64, limits: Limits) -> Option<Orbit> {
    let (physics, origin) = (Physics::of(snapshot), Physics::origin(snapshot)?);
    Orbit::within(
        &physics,
        &physics.cells(&snapshot.pattern, &origin)?,
        period as usize,
        &mut limits.work(u64::MAX),
    )
}
