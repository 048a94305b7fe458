//! The still lifes, oscillators and spaceships that a pattern consists of.

use std::cmp::Reverse;

use hashbrown::HashMap;
use lifelab_formats::format::{Symmetry, apgcode};
use lifelab_model::{Pattern, Rule, Snapshot, Space, space::Topology};
use num_bigint::BigUint;

use super::parts::{
    Automaton, Cell, LONGEST_PERIOD, Limits, NO_LIMITS, Orbit, Parts, Trials, pattern_of, split, unroll,
};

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
    /// The cells of the first of its kind, near (0, 0), as they are at an even generation. Reports leave them out.
    #[serde(skip)]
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
    /// That of a world which is just these objects. Those of one kind are counted together.
    pub(super) fn of(mut objects: Vec<Object>) -> Self {
        objects.sort_by(|a, b| a.apgcode.cmp(&b.apgcode));
        objects.dedup_by(|later, first| {
            (later.apgcode == first.apgcode).then(|| first.count += later.count).is_some()
        });
        objects.sort_by_key(|object| Reverse(object.count));
        Self { objects, is_whole: true, ..Self::default() }
    }

    pub(super) fn skipped(population: BigUint) -> Self {
        Self { other_cells: population.try_into().unwrap_or(u64::MAX), is_skipped: true, ..Self::default() }
    }
}

/// Finds the objects in a pattern that recur alone on the plane, with periods up to 16,384. Those that lie
/// close together are told apart as apgsearch does it, and the seams of a grid are no obstacle. Unless the result
/// [is whole](Separation::is_whole), the other cells may disturb them later.
///
/// `work` bounds the search. One unit is one cell followed for one generation, and takes up to 0.1 µs. Common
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
    let snapshot = &Snapshot { space: snapshot.space.interior(), ..snapshot.clone() };
    match parts_of(snapshot, LONGEST_PERIOD, work, &NO_LIMITS) {
        Some(parts) => Catalogue::new(&snapshot.rule, &NO_LIMITS).separation(&parts),
        None => Separation::skipped(snapshot.pattern.population()),
    }
}

/// The parts with periods up to `longest`. `None` if there are too many cells to list, or they lie too far apart.
pub(super) fn parts_of(snapshot: &Snapshot, longest: i64, work: u64, limits: &Limits) -> Option<Parts> {
    let automaton = Automaton::of(snapshot);
    let population = u64::try_from(snapshot.pattern.population()).ok().filter(|&cells| cells <= work / 2)?;
    let origin = limits.make_room(population).and_then(|()| Automaton::origin(snapshot))?;
    let cells = automaton.cells(&snapshot.pattern, &origin)?;
    let find = |cells, work| Parts::find(automaton.clone(), cells, longest, &mut limits.work(work));
    if snapshot.space == Space::PLANE || snapshot.space.topology() == Topology::Dead {
        return Some(find(cells, work));
    }
    // The pieces of some oscillators lie far apart, but following long gaps is slow.
    let steps: i64 = automaton.gap().iter().sum();
    let find = |steps| find(unroll(&snapshot.space, &cells, steps), work / 2);
    let near = find(steps);
    let far = (!near.rest.is_empty() && steps <= 8 && cells.len() <= 1 << 14).then(|| find(3 * steps));
    Some(far.filter(|far| far.rest.len() < near.rest.len()).unwrap_or(near))
}

/// The objects of one rule that have been met, by number, so that each shape is only worked out once.
pub(super) struct Catalogue<'a> {
    rule: Rule,
    limits: &'a Limits<'a>,
    symmetries: Vec<Symmetry>,
    /// Their counts are 0.
    pub objects: Vec<Object>,
    numbers: HashMap<String, usize>,
    /// The objects in each part, by its cells at an even generation.
    contents: HashMap<Vec<Cell>, Vec<usize>>,
    trials: Trials,
}

impl<'a> Catalogue<'a> {
    /// Once the caller has asked to stop, it gives no more true answers.
    pub fn new(rule: &Rule, limits: &'a Limits) -> Self {
        let (objects, numbers, contents, trials) = Default::default();
        let (symmetries, rule) = (apgcode::symmetries(rule), rule.clone());
        Self { rule, limits, symmetries, objects, numbers, contents, trials }
    }

    pub fn separation(&mut self, parts: &Parts) -> Separation {
        let (mut counts, limits) = (Vec::new(), self.limits);
        for orbit in parts.orbits.iter().take_while(|_| !limits.is_cancelled()) {
            for &number in self.contents(&parts.automaton, orbit) {
                counts.resize(counts.len().max(number + 1), 0);
                counts[number] += 1;
            }
        }
        let counted = self.objects.iter().zip(counts).filter(|&(_, count)| count > 0);
        let objects = counted.map(|(object, count)| Object { count, ..object.clone() }).collect();
        let other_cells = parts.rest.iter().filter(|cell| parts.automaton.counts(cell)).count() as u64;
        Separation { other_cells, is_whole: parts.is_whole, ..Separation::of(objects) }
    }

    /// The numbers of the objects in a part.
    pub fn contents(&mut self, automaton: &Automaton, part: &Orbit) -> &[usize] {
        let part = standard(automaton, part);
        let shape: Vec<_> = part.cells(0).collect();
        if !self.contents.contains_key(&shape) {
            let automaton = Automaton { rule: self.rule.clone(), starts_odd: false };
            let numbers = match split(&automaton, &part, &mut self.trials, self.limits) {
                Some(pieces) => {
                    pieces.iter().flat_map(|piece| self.contents(&automaton, piece).to_vec()).collect()
                }
                None if shape.iter().any(|cell| automaton.counts(cell)) => {
                    let object = self.describe(&automaton, &part);
                    let number = *self.numbers.entry_ref(&object.apgcode).or_insert(self.objects.len());
                    self.objects.extend((number == self.objects.len()).then_some(object));
                    vec![number]
                }
                None => Vec::new(),
            };
            self.contents.insert(shape.clone(), numbers);
        }
        &self.contents[&shape]
    }

    /// An orbit as one object, without splitting it.
    pub fn describe(&self, automaton: &Automaton, orbit: &Orbit) -> Object {
        let orbit = standard(automaton, orbit);
        let (period, [dx, dy]) = (orbit.period(), orbit.displacement());
        let prefix = match period {
            _ if orbit.moves() => format!("q{period}"),
            1 => format!("s{}", orbit.cells(0).filter(|cell| automaton.counts(cell)).count()),
            _ => format!("p{period}"),
        };
        let phases = (0..period).step_by(automaton.time_period()).take_while(|_| !self.limits.is_cancelled());
        let phases = phases.map(|time| pattern_of(orbit.cells(time)));
        let apgcode = apgcode::least_body(phases, &self.rule, &self.symmetries)
            .map_or_else(|| format!("ov_{prefix}"), |body| format!("x{prefix}_{body}"));
        Object { apgcode, period: period as u64, dx, dy, pattern: pattern_of(orbit.cells(0)), count: 0 }
    }
}

/// An orbit moved to (0, 0), as near as triangles allow, and so that time 0 is an even generation.
fn standard(automaton: &Automaton, orbit: &Orbit) -> Orbit {
    let time = i64::from(automaton.starts_odd && automaton.time_period() == 2);
    let [[left, _], [top, _]] = orbit.bounds(time).0;
    orbit.placed([i64::from(!automaton.allows([left, top])) - left, -top], -time)
}

/// The orbit of a whole pattern on the plane that has this period.
pub(super) fn orbit_of(snapshot: &Snapshot, period: u64, limits: &Limits) -> Option<Orbit> {
    // More than any object that is measured or has an apgcode takes. It stops a pattern that explodes instead.
    const MOST_WORK: u64 = 1 << 26;
    let automaton = Automaton::of(snapshot);
    let cells = automaton.cells(&snapshot.pattern, &Automaton::origin(snapshot)?)?;
    automaton.orbit(&cells, period as usize, &mut limits.work(MOST_WORK))
}
