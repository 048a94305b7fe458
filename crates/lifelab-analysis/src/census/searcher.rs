//! Running one soup after another to its end, on one thread.
//!
//! Nearly every soup ends in one [`Universe`], as ash that repeats and ships that have left it. The rest, which grow or
//! leave something unusual, go on in a [`World`] and get the general proof.

use hashbrown::{DefaultHashBuilder, HashMap};
use lifelab_engines::{EngineKind, Options, Universe, World, WorldError, memory};
use lifelab_kernel::{Isa, SingleWindow};
use lifelab_model::{Rule, Snapshot, Space};

use super::{Fate, ash::Ash, soups::Soups, tally::Tally};
use crate::{
    growth::grows_steadily,
    objects::{Catalogue, parts_of},
    parts::{Automaton, Bounds, Cell, LONGEST_PERIOD, NO_LIMITS, Parts, pattern_of},
};

/// The generations after which a soup counts as unsettled.
pub const LIMIT: u64 = 100_000;

/// A soup that needs more memory than this counts as unsettled. It is fixed, so that no option changes a census: a soup
/// that outgrows a lower cap is an error.
pub const MEMORY: u64 = 1 << 30;

/// A soup has exploded once it has this many cells more than its box holds.
const EXPLOSION: u64 = 20_000;

/// In the field a soup may have this many tiles awake and this many ships in flight, for this many generations.
const MOST_AWAKE: usize = 64;
const MOST_SHIPS: usize = 256;
const FIELD_LIMIT: i64 = 1 << 16;

/// A soup also leaves the field in the first generation, among multiples of six, in which it has a cell this far from its
/// centre. Its population is sampled from then on, and a replicator's fate depends on those samples. So changing either
/// number would change a census.
const FIELD_RADIUS: i64 = 800;
const BORDER_STRIDE: i64 = 6;

/// About what the general proof takes for each live cell.
const PROOF_BYTES_PER_CELL: u64 = 400;

/// A soup in this many tiles is not yet worth counting.
const FEW_TILES: usize = 36;

/// The activity is hashed this often, which is a multiple of most periods.
const HASH_STRIDE: i64 = 48;

pub struct Searcher {
    automaton: Automaton,
    isa: Isa,
    memory: u64,
    catalogue: Catalogue<'static>,
    universe: Option<Universe>,
    window: Option<SingleWindow>,
    /// The numbers of the objects in each shape of ship.
    ships: HashMap<usize, Vec<usize>>,
    ash: Ash,
    hasher: DefaultHashBuilder,
    /// The activity at each look so far, and its time.
    hashes: Vec<(u64, i64)>,
    /// The numbers of the present soup's objects.
    found: Vec<usize>,
    /// The count and first soup of each object, by its number, and all the rest.
    counts: Vec<(u64, u64)>,
    tally: Tally,
}

/// The generation by which a soup had settled, or why it has not.
type Ending = Result<u64, Fate>;

impl Searcher {
    /// About what a searcher takes before its caches have grown.
    pub const BYTES: u64 = 4 << 20;

    pub fn new(rule: &Rule, isa: Isa) -> Self {
        Self {
            automaton: Automaton { rule: rule.clone(), starts_odd: false },
            isa,
            memory: MEMORY,
            catalogue: Catalogue::new(rule, &NO_LIMITS),
            universe: Universe::plane(rule, isa),
            window: SingleWindow::new(&rule.program(), isa),
            ships: HashMap::new(),
            ash: Ash::new(),
            hasher: DefaultHashBuilder::default(),
            hashes: Vec::new(),
            found: Vec::new(),
            counts: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Adds a soup to the tally, in at most `allowed` bytes. After an error the searcher must not be used again.
    pub fn search(&mut self, soups: &Soups, number: u64, allowed: Option<u64>) -> Result<(), WorldError> {
        let ending = match self.run_in_universe(soups, number) {
            Ok(time) => Ok(time),
            Err((cells, time)) => {
                self.found.clear();
                let allowed = allowed.unwrap_or(u64::MAX);
                match self.run_in_world(&cells, time, most_cells(soups), allowed.min(self.memory)) {
                    Err(error @ WorldError::Memory(memory::OutOfMemory { limit, .. }))
                        if allowed <= self.memory || limit > self.memory =>
                    {
                        return Err(error);
                    }
                    // A few cells far apart can fill the memory under a wide rule. That proves nothing about the soup.
                    ending => ending.unwrap_or(Err(Fate::Unsettled)),
                }
            }
        };
        match ending {
            Ok(time) => self.tally.note_time(time, number),
            Err(fate) => self.tally.add(fate.name(), 1, number),
        }
        self.counts.resize(self.catalogue.objects.len(), (0, u64::MAX));
        for object in self.found.drain(..) {
            let (count, first) = &mut self.counts[object];
            (*count, *first) = (*count + 1, number.min(*first));
        }
        Ok(())
    }

    /// What has been found since the last call.
    pub fn take_tally(&mut self) -> Tally {
        for (object, (count, first)) in self.catalogue.objects.iter().zip(self.counts.drain(..)) {
            if count > 0 {
                self.tally.add(&object.apgcode, count, first);
            }
        }
        std::mem::take(&mut self.tally)
    }

    /// The generation by which it had settled, or else its cells and their generation.
    fn run_in_universe(&mut self, soups: &Soups, number: u64) -> Result<u64, (Vec<Cell>, u64)> {
        let Self { automaton, catalogue, ships, hashes, ash, found, .. } = self;
        let from_start = || (soups.cells(number).map(|[x, y]| Cell { x, y, state: 1 }).collect(), 0);
        let universe = self.universe.as_mut().ok_or_else(from_start)?;
        let corner = soups.load(number, universe, self.window);
        let centre = [0, 1].map(|axis| corner[axis] - ((-soups.size[axis]).div_euclid(2) & !1));
        let (reach, mut inside_until) = (automaton.reach().into_iter().fold(1, i64::max), 0);
        let start = universe.time();
        hashes.clear();
        while universe.time() < FIELD_LIMIT {
            let now = universe.time();
            if now + HASH_STRIDE > inside_until {
                let bounds = universe.field_bounds().0;
                let room =
                    |axis: usize| (bounds[axis][0] - centre[axis]).min(centre[axis] - 1 - bounds[axis][1]);
                let room = FIELD_RADIUS + room(0).min(room(1)).min(0);
                if room < 0 && now % BORDER_STRIDE == 0 {
                    break;
                }
                inside_until = now + room / reach;
            }
            let stride = if now + HASH_STRIDE > inside_until { BORDER_STRIDE } else { HASH_STRIDE };
            universe.advance_to((now / stride + 1) * stride);
            let (time, (tiles, awake)) = (universe.time(), universe.tile_counts());
            let hash = universe.activity_hash(&self.hasher);
            let earlier = || Some(hashes.iter().rfind(|(earlier, _)| *earlier == hash)?.1);
            if let Some(settled) = universe.is_asleep().then_some(time).or_else(earlier) {
                let longest = (time - settled).max(HASH_STRIDE);
                ash.copy(universe, longest.min(Ash::LONGEST_PERIOD)).ok_or_else(from_start)?;
                if ash.count(universe.tile_size()[0], automaton, catalogue, found).is_none() {
                    break;
                }
                for flight in universe.flights() {
                    let contents = || catalogue.contents(automaton, &flight.orbit).to_vec();
                    found.extend(&*ships.entry(flight.shape).or_insert_with(contents));
                }
                // Falling asleep takes two rounds, unless there are no cells. That must not make a soup seem to live longer.
                let had_settled = self.window.is_some() && settled <= start + 8;
                return Ok(if had_settled { start } else { settled } as u64);
            }
            let has_exploded = || tiles > FEW_TILES && universe.field_population() > most_cells(soups);
            if awake > MOST_AWAKE || universe.flights().len() > MOST_SHIPS || has_exploded() {
                break;
            }
            hashes.push((hash, time));
        }
        let mut cells = universe.cells();
        cells.sort_unstable();
        Err((cells, universe.time() as u64))
    }

    fn run_in_world(
        &mut self,
        cells: &[Cell],
        mut time: u64,
        most_cells: u64,
        cap: u64,
    ) -> Result<Ending, WorldError> {
        const SAMPLE_STRIDE: u64 = 96;
        const MOST_SAMPLES: usize = 64;
        const FEW_CELLS: usize = 6000;
        if cells.len() as u64 > most_cells {
            return Ok(Err(Fate::Exploded));
        }
        let rule = self.automaton.rule.clone();
        // What has spread far and slowly in both directions, on few cells, is a replicator or the like. It is regular, and
        // runs long. Chaos, and a puffer's thin trail, are faster on the tiles.
        let is_wide = Bounds::of(cells).0.iter().all(|[first, last]| last - first >= FIELD_RADIUS / 2);
        let is_regular = is_wide && time > 4 * FIELD_RADIUS as u64 && cells.len() < FEW_CELLS;
        let engine = if is_regular { EngineKind::HashLife } else { EngineKind::Tiles };
        let state =
            Snapshot { pattern: pattern_of(cells), rule, space: Space::PLANE, generation: time.into() };
        let options = Options {
            engine: Some(engine),
            threads: Some(1),
            memory: Some(cap),
            isa: Some(self.isa),
            ..Options::default()
        };
        let (mut population, mut may_have_settled, mut stage) = (cells.len() as u64, true, 0);
        let mut world = World::new(state, options)?;
        loop {
            if may_have_settled {
                memory::reserve(PROOF_BYTES_PER_CELL * population)?;
                let parts =
                    parts_of(&world.snapshot(), LONGEST_PERIOD, 8 * population + (8192 << stage), &NO_LIMITS);
                if let Some(Parts { automaton, orbits, is_whole: true, .. }) = parts {
                    orbits
                        .iter()
                        .for_each(|orbit| self.found.extend(self.catalogue.contents(&automaton, orbit)));
                    return Ok(Ok(time));
                }
            }
            if time >= LIMIT {
                return Ok(Err(Fate::Unsettled));
            }
            let mut samples = Vec::new();
            while samples.len() < MOST_SAMPLES.min(4 << stage) && time < LIMIT {
                // Wide rules can explode within one stride.
                let steps = if self.universe.is_some() { SAMPLE_STRIDE } else { 1 };
                for _ in 0..SAMPLE_STRIDE / steps {
                    world.step(steps)?;
                    population = world.population().try_into().unwrap_or(u64::MAX);
                    if population > most_cells {
                        return Ok(Err(Fate::Exploded));
                    }
                }
                samples.push(population as i64);
                time += SAMPLE_STRIDE;
            }
            if samples.len() == MOST_SAMPLES && grows_steadily(&samples) {
                return Ok(Err(Fate::Growing));
            }
            stage = (stage + 1).min(7);
            // A proof that fails is costly. It needs a population that repeats, except for a last, modest try.
            may_have_settled =
                (1..=samples.len() / 2).any(|lag| samples[lag..] == samples[..samples.len() - lag]);
            if time >= LIMIT && !may_have_settled {
                (may_have_settled, stage) = (true, 2);
            }
        }
    }
}

fn most_cells(soups: &Soups) -> u64 {
    EXPLOSION + (soups.size[0] * soups.size[1]) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::census::Plan;

    #[test]
    fn a_soup_that_cannot_be_run_has_not_exploded() {
        let rule = "R9,C0,M1,S1..90,B1..90,NM".parse().unwrap();
        let fate = |memory, allowed| {
            let mut searcher = Searcher { memory, ..Searcher::new(&rule, Isa::best()) };
            searcher.search(&Soups::new(&Plan { seed: 1, ..Plan::default() }), 0, allowed).ok()?;
            searcher.take_tally().counts.into_keys().next()
        };
        assert_eq!(fate(MEMORY, None).unwrap(), "exploded");
        assert_eq!(fate(100, None).unwrap(), "unsettled");
        assert_eq!(fate(MEMORY, Some(100)), None);
    }
}
