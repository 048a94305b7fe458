//! Running soups to their ends, on one thread.
//!
//! Nearly every soup ends in the [`Settler`]. The rest, which grow or leave something unusual, go on in a [`World`] and get
//! the general proof.

use std::ops::Range;

use lifelab_engines::{EngineKind, Options, World, WorldError, memory};
use lifelab_jobs::JobError;
use lifelab_kernel::Isa;
use lifelab_model::{Monitor, Rule, Snapshot, Space};

use super::{
    Fate,
    settler::{self, RADIUS, Settler},
    soups::Soups,
    tally::Tally,
};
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

/// About what the general proof takes for each live cell.
const PROOF_BYTES_PER_CELL: u64 = 400;

pub struct Searcher {
    automaton: Automaton,
    isa: Isa,
    memory: u64,
    catalogue: Catalogue<'static>,
    settler: Option<Settler>,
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
        let automaton = Automaton { rule: rule.clone(), starts_odd: false };
        Self {
            settler: Settler::new(&automaton, isa),
            automaton,
            isa,
            memory: MEMORY,
            catalogue: Catalogue::new(rule, &NO_LIMITS),
            found: Vec::new(),
            counts: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Adds some soups to the tally, in at most `allowed` bytes. After an error the searcher must not be used again.
    pub fn search(
        &mut self,
        soups: &Soups,
        mut numbers: Range<u64>,
        allowed: Option<u64>,
        monitor: &dyn Monitor,
    ) -> Result<(), JobError> {
        loop {
            monitor.check()?;
            let next = match &mut self.settler {
                Some(settler) => settler.next(soups, &mut numbers, &mut self.catalogue, &mut self.found),
                None => numbers.next().map(|number| (number, Err((soups.list(number), 0)))),
            };
            let Some((number, result)) = next else { return Ok(()) };
            self.add(soups, number, result, allowed)?;
        }
    }

    fn add(
        &mut self,
        soups: &Soups,
        number: u64,
        result: settler::Result,
        allowed: Option<u64>,
    ) -> Result<(), WorldError> {
        let ending = match result {
            Ok(time) => Ok(time),
            Err((cells, time)) => {
                self.found.clear();
                let allowed = allowed.unwrap_or(u64::MAX);
                match self.run_in_world(&cells, time, soups.most_cells(), allowed.min(self.memory)) {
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

    fn run_in_world(
        &mut self,
        cells: &[Cell],
        mut time: u64,
        most_cells: u64,
        cap: u64,
    ) -> Result<Ending, WorldError> {
        const SAMPLE_STRIDE: u64 = 96;
        const MOST_SAMPLES: usize = 64;
        const FEW_CELLS: usize = 4096;
        if cells.len() as u64 > most_cells {
            return Ok(Err(Fate::Exploded));
        }
        let rule = self.automaton.rule.clone();
        // What has spread far on few cells is a replicator or a puffer, and so is regular.
        let is_wide = Bounds::of(cells).0.iter().any(|[first, last]| last - first >= RADIUS);
        let engine =
            if is_wide && cells.len() < FEW_CELLS { EngineKind::HashLife } else { EngineKind::Tiles };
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
                let steps = if self.settler.is_some() { SAMPLE_STRIDE } else { 1 };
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::census::Plan;

    #[test]
    fn a_soup_that_cannot_be_run_has_not_exploded() {
        let rule = "R9,C0,M1,S1..90,B1..90,NM".parse().unwrap();
        let fate = |memory, allowed| {
            let mut searcher = Searcher { memory, ..Searcher::new(&rule, Isa::best()) };
            searcher.search(&Soups::new(&Plan { seed: 1, ..Plan::default() }), 0..1, allowed, &()).ok()?;
            searcher.take_tally().counts.into_keys().next()
        };
        assert_eq!(fate(MEMORY, None).unwrap(), "exploded");
        assert_eq!(fate(100, None).unwrap(), "unsettled");
        assert_eq!(fate(MEMORY, Some(100)), None);
    }
}
