//! Many small finite worlds side by side, each run until it is proved to repeat.
//!
//! A [`Stack`] holds a world in each bit of a vector, so a generation of 512 worlds costs a few gates a cell,
//! and so does comparing them all with an earlier state. Nothing is hashed.
//!
//! The worlds run in *stretches* of generations, each longer than the last. A stretch compares every generation with
//! its first, so the first match is the least period. The worlds that have matched are then taken out, and the rest
//! are packed into the lanes again. Lastly each cycle's beginning is found by stepping two copies of an earlier
//! state, a period apart, until they agree.

use lifelab_kernel::{
    Isa, Program,
    dense::{Stack, Worlds},
};
use lifelab_model::{Cancelled, Monitor, Rule, Space, pattern::set_bits};

/// How a world ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The first generation of its cycle and the least period, if that is proved within the limit.
    pub cycle: Option<(u64, u64)>,
    /// The population at that generation, or else at the limit.
    pub population: u64,
    /// How many cells change in the step from there.
    pub changes: u64,
}

/// Worlds are plain ones, as [`Stack`] describes them, one after another.
pub struct Lanes<'a> {
    runner: Stack,
    follower: Stack,
    kept: Stack,
    /// Whether only the first plane counts toward a population.
    is_one_plane: bool,
    monitor: &'a dyn Monitor,
}

/// Some worlds at one generation.
struct Cohort {
    generation: u64,
    /// Each one's place among all worlds, and in the cohort before this one.
    members: Vec<(usize, usize)>,
    cells: Vec<u64>,
}

/// A world whose period is known, and whose cycle begins between two generations.
struct Cycle {
    world: usize,
    period: u64,
    from: u64,
    to: u64,
    /// Where its cells at `from` are kept.
    offset: usize,
}

impl<'a> Lanes<'a> {
    /// Beyond this many cells a stack outgrows the cache, and a world alone fills the vectors anyway.
    const MOST_CELLS: u64 = 1 << 14;

    const FIRST_STRETCH: u64 = 48;

    /// Lanes for this rule and space, if they suit: a small finite grid, and a bit-plane rule without B0 or
    /// chance. A border is left out of the worlds.
    pub fn new(rule: &Rule, space: &Space, isa: Isa, monitor: &'a dyn Monitor) -> Option<Self> {
        let runner = Self::stack(rule, space, isa)?;
        let is_one_plane = rule.has_marks() || rule.states() == 2;
        Some(Self { follower: runner.clone(), kept: runner.clone(), runner, is_one_plane, monitor })
    }

    /// Whether [`Self::new`] gives lanes.
    pub fn suit(rule: &Rule, space: &Space) -> bool {
        space.size().is_some_and(|(width, height)| width.saturating_mul(height) <= Self::MOST_CELLS)
            && !rule.has_live_background()
            && rule.chance().is_none()
            && matches!(rule.program(), Program::Bits(_))
    }

    /// An empty stack, for those who only step.
    pub fn stack(rule: &Rule, space: &Space, isa: Isa) -> Option<Stack> {
        let (rule, space) = (rule.on(space), space.interior());
        let (width, height) = space.size().filter(|_| Self::suit(&rule, &space))?;
        let Program::Bits(program) = rule.program() else { return None };
        Some(Stack::new(&program, isa, width as usize, height as usize, &|x, y| space.source(x, y)))
    }

    /// The number of words in one packed grid.
    #[inline]
    pub fn world_words(&self) -> usize {
        self.runner.world_words()
    }

    /// The live cells of one packed grid.
    #[inline]
    pub fn population(&self, world: &[u64]) -> u64 {
        let plane = self.runner.plane_words();
        if self.is_one_plane {
            return world[..plane].iter().map(|word| u64::from(word.count_ones())).sum();
        }
        let occupied = |word: usize| world[word..].iter().step_by(plane).fold(0, |any, digits| any | digits);
        (0..plane).map(|word| u64::from(occupied(word).count_ones())).sum()
    }

    /// Each world's verdict. As with a watch, a cycle counts if it closes by `limit`, or if no cell is left then.
    pub fn settle(&mut self, starts: &[u64], limit: u64) -> Result<Vec<Verdict>, Cancelled> {
        let (length, capacity) = (self.world_words(), self.runner.capacity());
        let mut verdicts = vec![Verdict::default(); starts.len() / length];
        let (mut cycles, mut origins) = (Vec::new(), Vec::new());
        let members = (0..verdicts.len()).map(|world| (world, world)).collect();
        let mut cohort = Cohort { generation: 0, members, cells: starts.to_vec() };
        let mut earlier = Cohort { generation: 0, members: Vec::new(), cells: Vec::new() };
        let mut ends = vec![0; capacity * length];
        while !cohort.members.is_empty() {
            let now = cohort.generation;
            // A cycle that closes by the limit holds the state there, and is no longer than the limit.
            let stretch = match limit - now {
                0 => limit.max(1),
                left => left.min((now / 2).max(Self::FIRST_STRETCH)),
            };
            let mut next = Cohort { generation: now + stretch, members: Vec::new(), cells: Vec::new() };
            for first in (0..cohort.members.len()).step_by(capacity) {
                let worlds: Vec<_> = cohort.cells[first * length..].chunks(length).take(capacity).collect();
                let periods = self.periods(&worlds, stretch)?;
                self.runner.read(&mut ends[..worlds.len() * length]);
                if now == limit {
                    self.runner.write(&worlds);
                    let lasts = self.measure(worlds.len());
                    cohort.members[first..]
                        .iter()
                        .zip(lasts)
                        .for_each(|(&(world, _), last)| verdicts[world] = last);
                }
                for (lane, &period) in
                    periods.iter().enumerate().filter(|&(_, &period)| period > 0 || now < limit)
                {
                    let (world, place) = cohort.members[first + lane];
                    if period == 0 {
                        next.members.push((world, first + lane));
                        next.cells.extend_from_slice(&ends[lane * length..][..length]);
                    } else {
                        // The stretch before would have seen this period, had the cycle begun by its start.
                        let (from, cells) = match period <= now - earlier.generation {
                            true => (earlier.generation, &earlier.cells[place * length..]),
                            false => (0, &starts[world * length..]),
                        };
                        cycles.push(Cycle { world, period, from, to: now, offset: origins.len() });
                        origins.extend_from_slice(&cells[..length]);
                    }
                }
            }
            earlier = std::mem::replace(&mut cohort, next);
        }

        cycles.sort_unstable_by_key(|cycle| cycle.period + 2 * (cycle.to - cycle.from));
        for cycles in cycles.rchunks(capacity) {
            let worlds: Vec<_> = cycles.iter().map(|cycle| &origins[cycle.offset..][..length]).collect();
            let beginnings = self.beginnings(&worlds, cycles)?;
            self.runner.copy(&self.kept, &ALL);
            for ((cycle, since), last) in cycles.iter().zip(beginnings).zip(self.measure(worlds.len())) {
                verdicts[cycle.world] = Verdict { cycle: Some((since, cycle.period)), ..last };
            }
        }
        self.censor(starts, limit, &mut verdicts)?;
        Ok(verdicts)
    }

    /// What each world is like after exactly so many steps. No cycle is looked for.
    pub fn run(&mut self, starts: &[&[u64]], steps: u64) -> Result<Vec<Verdict>, Cancelled> {
        let mut verdicts = Vec::with_capacity(starts.len());
        for starts in starts.chunks(self.runner.capacity()) {
            self.runner.write(starts);
            (0..steps).try_for_each(|_| self.step())?;
            verdicts.extend(self.measure(starts.len()));
        }
        Ok(verdicts)
    }

    /// The populations of the runner's first worlds, and the changes in the step that it then takes.
    fn measure(&mut self, worlds: usize) -> Vec<Verdict> {
        let length = self.world_words();
        let (mut before, mut changed) = (vec![0; worlds * length], vec![0; worlds * length]);
        self.runner.read(&mut before);
        self.runner.advance(1, false);
        self.runner.read(&mut changed);
        changed.iter_mut().zip(&before).for_each(|(after, before)| *after ^= before);
        let verdict = |(cells, changed)| Verdict {
            cycle: None,
            population: self.population(cells),
            changes: self.population(changed),
        };
        before.chunks(length).zip(changed.chunks(length)).map(verdict).collect()
    }

    /// Each world's population at every generation from 0 to its own end.
    pub fn series(&mut self, starts: &[u64], ends: &[u64]) -> Result<Vec<Vec<u64>>, Cancelled> {
        let (length, capacity) = (self.world_words(), self.runner.capacity());
        let mut all = vec![Vec::new(); ends.len()];
        for ((starts, ends), series) in
            starts.chunks(capacity * length).zip(ends.chunks(capacity)).zip(all.chunks_mut(capacity))
        {
            self.runner.write(&starts.chunks(length).collect::<Vec<_>>());
            let mut cells = starts.to_vec();
            for generation in 0..=ends.iter().copied().max().unwrap_or(0) {
                self.runner.read(&mut cells);
                for ((world, &end), series) in cells.chunks(length).zip(ends).zip(&mut *series) {
                    if generation <= end {
                        series.push(self.population(world));
                    }
                }
                self.step()?;
            }
        }
        Ok(all)
    }

    fn step(&mut self) -> Result<(), Cancelled> {
        self.runner.advance(1, false);
        self.monitor.check()
    }

    /// After how many steps each world is first back as it is now, or 0 if not within `stretch`. The runner
    /// is left with those others at the end of it.
    fn periods(&mut self, worlds: &[&[u64]], stretch: u64) -> Result<Vec<u64>, Cancelled> {
        let (mut periods, mut open) = (vec![0; worlds.len()], first_worlds(worlds.len()));
        self.runner.write(worlds);
        self.kept.copy(&self.runner, &ALL);
        for steps in 1..=stretch {
            self.step()?;
            members(close(&mut open, &self.runner.differences(&self.kept)), |lane| periods[lane] = steps);
            if open == NONE {
                break;
            }
        }
        Ok(periods)
    }

    /// The generation at which each cycle begins, with the states there left in `kept`.
    fn beginnings(&mut self, worlds: &[&[u64]], cycles: &[Cycle]) -> Result<Vec<u64>, Cancelled> {
        self.runner.write(worlds);
        self.follower.copy(&self.runner, &ALL);
        let mut by_period: Vec<_> =
            cycles.iter().enumerate().map(|(lane, cycle)| (cycle.period, lane)).collect();
        by_period.sort_unstable();
        let mut steps = 0;
        for alike in by_period.chunk_by(|first, second| first.0 == second.0) {
            let mut lanes = NONE;
            alike.iter().for_each(|(_, lane)| lanes[lane / 64] |= 1 << (lane % 64));
            (steps..alike[0].0).try_for_each(|_| self.step())?;
            steps = alike[0].0;
            self.kept.copy(&self.runner, &lanes);
        }
        self.runner.copy(&self.kept, &ALL);

        let mut beginnings: Vec<u64> = cycles.iter().map(|cycle| cycle.from).collect();
        let (mut steps, mut open) = (0, first_worlds(worlds.len()));
        while open != NONE {
            let agreed = close(&mut open, &self.runner.differences(&self.follower));
            if agreed != NONE {
                self.kept.copy(&self.runner, &agreed);
                members(agreed, |lane| beginnings[lane] += steps);
            }
            self.follower.advance(1, false);
            self.step()?;
            steps += 1;
        }
        Ok(beginnings)
    }

    /// Takes back the cycles that close only after the limit, and finds those worlds' populations there.
    fn censor(&mut self, starts: &[u64], limit: u64, verdicts: &mut [Verdict]) -> Result<(), Cancelled> {
        let length = self.world_words();
        let is_late = |verdict: &Verdict| {
            let has_died = |period| period == 1 && verdict.population == 0;
            verdict.cycle.is_some_and(|(since, period)| since + period > limit && !has_died(period))
        };
        let (late, starts): (Vec<_>, Vec<_>) =
            verdicts.iter_mut().zip(starts.chunks(length)).filter(|(verdict, _)| is_late(verdict)).unzip();
        late.into_iter().zip(self.run(&starts, limit)?).for_each(|(verdict, last)| *verdict = last);
        Ok(())
    }
}

const NONE: Worlds = [0; _];
const ALL: Worlds = [u64::MAX; _];

fn first_worlds(count: usize) -> Worlds {
    std::array::from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32))
}

/// Takes out of `open`, and returns, the worlds that are not among `differing`.
fn close(open: &mut Worlds, differing: &Worlds) -> Worlds {
    let closed = std::array::from_fn(|word| open[word] & !differing[word]);
    *open = std::array::from_fn(|word| open[word] & differing[word]);
    closed
}

fn members(worlds: Worlds, mut visit: impl FnMut(usize)) {
    for (word, bits) in worlds.into_iter().enumerate() {
        set_bits(bits).for_each(|bit| visit(64 * word + bit));
    }
}
