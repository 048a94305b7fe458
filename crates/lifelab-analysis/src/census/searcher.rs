//! Running one soup after another to its end, on one thread.
//!
//! Nearly every soup ends in the [`Field`]. The rest, which outgrow it or leave an oscillator that keeps it
//! awake, go on in a [`World`] and get the general proof.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use lifelab_engines::{EngineKind, Options, World};
use lifelab_kernel::Isa;
use lifelab_model::{Rule, Snapshot, Space};

use super::{Fate, ash::Ash, field::Field, ships::Ships, soups::Soups, tally::Tally};
use crate::{
    growth::grows_steadily,
    objects::{Catalogue, parts_of},
    parts::{Cell, LONGEST_PERIOD, Limits, Physics, pattern_of},
};

/// The generations after which a soup counts as unsettled.
pub const LIMIT: u64 = 100_000;

/// The cap on one soup. It is fixed, so that no option changes a census.
pub const MEMORY: u64 = 1 << 30;

/// A soup has exploded once it has this many cells more than its box holds.
const EXPLOSION: u64 = 20_000;

/// In the field a soup may have this many tiles awake and this many ships in flight, for this many generations.
const MOST_AWAKE: usize = 128;
const MOST_SHIPS: usize = 256;
const FIELD_LIMIT: i64 = 1 << 16;

/// A soup in this many tiles is not yet worth counting.
const FEW_TILES: usize = 36;

/// The tiles that stay awake are hashed this often, which is a multiple of most periods.
const HASH_STRIDE: i64 = 240;

pub struct Searcher {
    physics: Physics,
    isa: Isa,
    memory: u64,
    catalogue: Catalogue<'static>,
    field: Option<Field>,
    ships: Ships,
    ash: Ash,
    hasher: DefaultHashBuilder,
    hashes: Vec<u64>,
    /// The numbers of the present soup's objects.
    found: Vec<usize>,
    /// The count and first soup of each object, by its number, and all the rest.
    counts: Vec<(u64, u64)>,
    tally: Tally,
}

impl Searcher {
    pub fn new(rule: &Rule, isa: Isa) -> Self {
        Self {
            physics: Physics { rule: rule.clone(), starts_odd: false },
            isa,
            memory: MEMORY,
            catalogue: Catalogue::new(rule),
            field: Field::new(rule, isa),
            ships: Ships::new(),
            ash: Ash::new(),
            hasher: DefaultHashBuilder::default(),
            hashes: Vec::new(),
            found: Vec::new(),
            counts: Vec::new(),
            tally: Tally::default(),
        }
    }

    pub fn search(&mut self, soups: &Soups, number: u64) {
        let ending = self.run_in_field(soups, number).or_else(|(cells, time)| {
            self.found.clear();
            self.run_in_world(&cells, time, most_cells(soups))
        });
        match ending {
            Ok(time) => self.tally.note_time(time, number),
            Err(fate) => return self.tally.add(fate.name(), 1, number),
        }
        self.counts.resize(self.catalogue.objects.len(), (0, u64::MAX));
        for object in self.found.drain(..) {
            let (count, first) = &mut self.counts[object];
            (*count, *first) = (*count + 1, number.min(*first));
        }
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
    fn run_in_field(&mut self, soups: &Soups, number: u64) -> Result<u64, (Vec<Cell>, u64)> {
        let Self { physics, catalogue, ships, hashes, .. } = self;
        let Some(field) = &mut self.field else {
            return Err((soups.cells(number).map(|[x, y]| Cell { x, y, state: 1 }).collect(), 0));
        };
        ships.reset(field);
        hashes.clear();
        field.plant(soups, number);
        let gap = physics.gap();
        while !field.is_full {
            field.step();
            ships.put_back(field, gap);
            if field.time % Ships::STRIDE != 0 {
                continue;
            }
            if field.awake().is_empty() && ships.have_left(field, gap) {
                if self.ash.count(field, physics, catalogue, &mut self.found).is_none() {
                    break;
                }
                self.found.extend(ships.objects());
                return Ok(field.time as u64);
            }
            ships.take_out(field, physics, catalogue);
            if field.awake().len() > MOST_AWAKE || ships.count() > MOST_SHIPS || field.time >= FIELD_LIMIT {
                break;
            }
            if field.time % HASH_STRIDE == 0 && !field.awake().is_empty() {
                let hash = |&tile: &u32| self.hasher.hash_one((tile, field.tile(tile)));
                let hash = field.awake().iter().map(hash).fold(0, u64::wrapping_add);
                let population =
                    || field.used.iter().map(|&tile| u64::from(field.population(tile))).sum::<u64>();
                if hashes.contains(&hash) || field.used.len() > FEW_TILES && population() > most_cells(soups)
                {
                    break;
                }
                hashes.push(hash);
            }
        }
        Err((field.cells().chain(ships.cells(field.time)).collect(), field.time as u64))
    }

    /// The generation by which it had settled, or why it has not.
    fn run_in_world(&mut self, cells: &[Cell], mut time: u64, most_cells: u64) -> Result<u64, Fate> {
        const SAMPLE_STRIDE: u64 = 96;
        const MOST_SAMPLES: usize = 64;
        if cells.len() as u64 > most_cells {
            return Err(Fate::Exploded);
        }
        let rule = self.physics.rule.clone();
        let mut state =
            Snapshot { pattern: pattern_of(cells), rule, space: Space::PLANE, generation: time.into() };
        let options = Options {
            engine: Some(EngineKind::Tiles),
            threads: Some(1),
            memory: Some(self.memory),
            isa: Some(self.isa),
            ..Options::default()
        };
        let (mut population, mut may_have_settled, mut stage) = (cells.len() as u64, true, 0);
        loop {
            let work = 8 * population + (8192 << stage);
            if let Some(parts) = may_have_settled
                .then(|| parts_of(&state, LONGEST_PERIOD, work, Limits::NONE))
                .flatten()
                .filter(|parts| parts.is_whole)
            {
                parts
                    .orbits
                    .iter()
                    .for_each(|orbit| self.found.extend(self.catalogue.contents(&parts.physics, orbit)));
                return Ok(time);
            }
            if time >= LIMIT {
                return Err(Fate::Unsettled);
            }
            // A few cells far apart can fill the memory under a wide rule. That proves nothing about the soup.
            let mut world = World::new(state, options).map_err(|_| Fate::Unsettled)?;
            let mut samples = Vec::new();
            while samples.len() < MOST_SAMPLES.min(4 << stage) && time < LIMIT {
                // Wide rules can explode within one stride.
                let steps = if self.field.is_some() { SAMPLE_STRIDE } else { 1 };
                for _ in 0..SAMPLE_STRIDE / steps {
                    world.step(steps).map_err(|_| Fate::Unsettled)?;
                    population = world
                        .population()
                        .try_into()
                        .ok()
                        .filter(|&cells| cells <= most_cells)
                        .ok_or(Fate::Exploded)?;
                }
                samples.push(population as i64);
                time += SAMPLE_STRIDE;
            }
            if samples.len() == MOST_SAMPLES && grows_steadily(&samples) {
                return Err(Fate::Growing);
            }
            (state, stage) = (world.snapshot(), (stage + 1).min(7));
            // A proof that fails is dear. It needs a population that repeats, except for a last, modest try.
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

    #[test]
    fn a_soup_that_cannot_be_run_has_not_exploded() {
        let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| Cell { x, y, state: 1 });
        let fate = |memory, most_cells| {
            let mut searcher = Searcher { memory, ..Searcher::new(&Rule::default(), Isa::best()) };
            searcher.run_in_world(&r_pentomino, 0, most_cells).err()
        };
        assert_eq!(fate(MEMORY, 1000), None);
        assert_eq!(fate(MEMORY, 100), Some(Fate::Exploded));
        assert_eq!(fate(100, 1000), Some(Fate::Unsettled));
    }
}
