//! Taking a run again to learn its population over time, at a bounded cost.
//!
//! Every generation is counted for as long as that is affordable. Where the way is long, a [`Watch`] looks for a
//! cycle, since one turn of that gives all later generations. Whatever is left is sampled, with gaps between.
//! Costs are modelled and not timed, so the same run gives the same plot.

use lifelab_analysis::Watch;
use lifelab_engines::{EngineKind, Options, World, WorldError};
use lifelab_model::{Budget, Progress, Snapshot};
use num_bigint::BigUint;

use super::trace::{COLUMNS, Span, Trace, float};

/// A run that cannot be counted has from half as many to this many samples, which can be seen apart.
const SAMPLES: u8 = 128;

/// The longest cycle whose populations are kept.
const LONGEST_CYCLE: u64 = 1 << 18;

/// A watch goes no further than this many generations.
const LONGEST_WATCH: u64 = 1 << 24;

/// Fills a [`Trace`] with the populations of a run, in slices.
///
/// ```
/// use lifelab_model::{Budget, Progress};
/// use lifelab_engines::Options;
/// use lifelab_formats::library;
/// use lifelab_render::plot::Recorder;
///
/// let diehard = library::find("diehard").unwrap().document().snapshot;
/// let mut recorder = Recorder::new(diehard, Options::default(), Budget::milliseconds(1000));
/// while recorder.advance(&2_000_000u32.into(), Budget::milliseconds(50))? == Progress::BudgetSpent {}
/// assert!(recorder.take_trace().points().iter().any(|&[_, population]| population == 40.0));
/// # Ok::<(), lifelab_engines::WorldError>(())
/// ```
#[derive(Default)]
pub struct Recorder {
    /// Whether early generations are to be told apart as a logarithmic axis would.
    pub is_logarithmic: bool,
    first: BigUint,
    options: Options,
    stage: Stage,
    trace: Trace,
    /// The first step whose population has not been dealt with.
    next: BigUint,
    /// What counting every generation may cost, and has cost, in the nanoseconds of a [`Budget`].
    allowance: f64,
    counting: f64,
    spent: u64,
    /// What counting a generation costs, what stepping one does, and the step at which to estimate those again.
    count_cost: u64,
    step_cost: f64,
    next_estimate: BigUint,
    /// A cycle is looked for when the whole count would cost this much.
    next_watch: f64,
    cycle: Option<Cycle>,
    is_sampling: bool,
}

/// Only one world exists at a time, so the cap on memory holds.
#[derive(Default)]
enum Stage {
    Resume(Box<Snapshot>),
    Count(Box<World>),
    /// The state that the watch began in, and the work that it may still do.
    Watch(Box<Watch>, Box<Snapshot>, Budget),
    /// The cycle is known, or there was an error.
    #[default]
    Done,
}

/// The populations that recur for ever, from some step on.
struct Cycle {
    since: BigUint,
    period: usize,
    /// As many as have been counted.
    populations: Vec<f64>,
}

impl Recorder {
    /// Prepares to run from `start`. Counting every generation takes about `allowance` at most, and so does looking
    /// for a cycle. Samples cost what the run itself does.
    pub fn new(start: Snapshot, options: Options, allowance: Budget) -> Self {
        Self {
            first: start.generation.clone(),
            options,
            trace: Trace::new(start.generation.clone()),
            stage: Stage::Resume(start.into()),
            allowance: allowance.left() as f64,
            next_watch: 2e7,
            ..Self::default()
        }
    }

    /// Goes on until it has covered so many steps, which is [`Progress::Reached`], or the budget is spent. It may
    /// then be asked for more. After an error it records nothing further.
    pub fn advance(&mut self, steps: &BigUint, mut budget: Budget) -> Result<Progress, WorldError> {
        while self.next <= *steps && !budget.is_spent() {
            let spent = budget.spent();
            self.stage = match std::mem::replace(&mut self.stage, Stage::Done) {
                Stage::Resume(state) => Stage::Count(World::new(*state, self.options)?.into()),
                Stage::Count(world) => self.count(world, steps, &mut budget)?,
                Stage::Watch(watch, state, allowance) => self.watch(watch, state, allowance, &mut budget),
                Stage::Done => {
                    self.repeat(steps, &mut budget);
                    continue;
                }
            };
            self.spent += budget.spent() - spent;
        }
        Ok(if self.next > *steps { Progress::Reached } else { Progress::BudgetSpent })
    }

    /// What has been recorded since the last call.
    pub fn take_trace(&mut self) -> Trace {
        std::mem::replace(&mut self.trace, Trace::new(self.first.clone()))
    }

    /// The steps that it has covered.
    pub fn steps(&self) -> BigUint {
        (&self.next).max(&1u8.into()) - 1u8
    }

    /// Whether it has done all that it can for about its allowance, so that only costly samples are left.
    pub fn is_exhausted(&self) -> bool {
        self.spent as f64 > 3.0 * self.allowance
    }

    /// Goes toward the next generation to be counted, and counts it on arrival.
    fn count(
        &mut self,
        mut world: Box<World>,
        steps: &BigUint,
        budget: &mut Budget,
    ) -> Result<Stage, WorldError> {
        if self.next >= self.next_estimate {
            (self.count_cost, self.next_estimate) =
                (count_cost(&world), &self.next + (&self.next >> 2u8) + 64u8);
        }
        let rate = self.count_cost as f64 + self.step_cost;
        let cost_until = |end: &BigUint| (float(end) - float(&self.next)).max(0.0) * rate;
        let whole_cost = (self.counting + cost_until(steps)).min(f64::MAX);
        if self.cycle.is_none() && !self.is_sampling && whole_cost > self.next_watch {
            return Ok(self.start_watch(world, steps, whole_cost));
        }
        let goal = self.cycle.as_ref().map_or(steps, |cycle| steps.min(&cycle.since)).clone();
        let is_in_cycle = self.cycle.as_ref().is_some_and(|cycle| cycle.since <= self.next);
        // Beyond a short opening, counting is only worth it while it can cover a visible part of the way.
        let (left, is_opening) = (self.allowance - self.counting, self.counting < self.allowance / 32.0);
        self.is_sampling |= !is_opening && left < cost_until(&goal) / 64.0 + rate;
        let is_sample = self.is_sampling && !is_in_cycle;
        let stride = || BigUint::from(1u8) << self.part(&self.next, steps, SAMPLES.into()).bits();
        let step = match is_sample {
            true => ((&self.next + stride() - 1u8) / stride() * stride()).min(goal),
            false => self.next.clone(),
        };

        let spent = budget.spent();
        let progress = world.advance_within(&(&self.first + &step), budget)?;
        if !is_sample {
            let work = (budget.spent() - spent) as f64;
            (self.counting, self.step_cost) =
                (self.counting + work, self.step_cost + (work - self.step_cost) / 16.0);
        }
        if progress == Progress::BudgetSpent {
            return Ok(Stage::Count(world));
        }
        let population = float(&world.population());
        budget.spend(self.count_cost);
        self.counting += self.count_cost as f64;
        self.trace.add([float(&step), population]);
        self.next = &step + 1u8;
        if let Some(cycle) = self.cycle.as_mut().filter(|cycle| cycle.since <= step) {
            cycle.populations.push(population);
            if cycle.populations.len() == cycle.period {
                return Ok(Stage::Done);
            }
        }
        Ok(Stage::Count(world))
    }

    /// About how many generations one of so many equal `parts` of the axis takes, from a `step` on.
    fn part(&self, step: &BigUint, steps: &BigUint, parts: u32) -> BigUint {
        if self.is_logarithmic { step * steps.bits() / (2 * parts) } else { steps / parts }
    }

    /// A watch may take a quarter of what counting would. Each is given four times as long as the last.
    fn start_watch(&mut self, world: Box<World>, steps: &BigUint, whole_cost: f64) -> Stage {
        let most = self.allowance / 2.0;
        self.next_watch = if whole_cost / 4.0 < most { 4.0 * whole_cost } else { f64::INFINITY };
        if world.reserve_copy().is_err() {
            return Stage::Count(world);
        }
        let state = Box::new(world.into_snapshot());
        let limit = &state.generation + steps.min(&LONGEST_WATCH.into());
        match Watch::new((*state).clone(), self.options, limit) {
            Ok(watch) => {
                Stage::Watch(watch.into(), state, Budget::nanoseconds(most.min(whole_cost / 4.0) as u64))
            }
            Err(_) => Stage::Resume(state),
        }
    }

    /// A watch that runs short of memory only leaves the cycle unknown.
    fn watch(
        &mut self,
        mut watch: Box<Watch>,
        state: Box<Snapshot>,
        mut allowance: Budget,
        budget: &mut Budget,
    ) -> Stage {
        const SLICE: Budget = Budget::milliseconds(2);
        let progress = watch.advance(SLICE);
        budget.spend(SLICE.left());
        allowance.spend(SLICE.left());
        if progress == Ok(Progress::BudgetSpent) && !allowance.is_spent() {
            return Stage::Watch(watch, state, allowance);
        }
        let (world, outcome) = watch.finish();
        // Where the background alternates, the objects' periods need not be the population's.
        let time_period = world.rule().time_period();
        let cycle = outcome.and_then(|outcome| {
            let period = outcome
                .common_period()?
                .checked_mul(time_period)
                .filter(|&period| period <= LONGEST_CYCLE)?;
            let since = (outcome.since() - &self.first).max(self.next.clone());
            let is_affordable = period.saturating_mul(count_cost(&world)) as f64 <= self.allowance;
            self.next_watch = f64::INFINITY;
            is_affordable.then(|| Cycle { since, period: period as usize, populations: Vec::new() })
        });
        self.cycle = cycle;
        Stage::Resume(state)
    }

    /// Records one column of the plot from the cycle.
    fn repeat(&mut self, steps: &BigUint, budget: &mut Budget) {
        let first = std::mem::replace(&mut self.next, steps + 1u8);
        let is_whole = |cycle: &&Cycle| cycle.populations.len() == cycle.period;
        let Some(Cycle { since, period, populations }) = self.cycle.as_ref().filter(is_whole) else { return };
        let last = (&first + self.part(&first, steps, 2 * COLUMNS)).min(steps.clone());
        let phase = |step: &BigUint| usize::try_from((step - since) % period).unwrap_or_default();
        let length = usize::try_from(&last - &first + 1u8).unwrap_or(usize::MAX).min(*period);
        let (before, after) = populations.split_at(phase(&first));
        let start = float(&first);
        let counts = after.iter().chain(before).take(length);
        let samples = || counts.clone().zip(0..).map(|(&count, at)| [start + f64::from(at), count]);
        let extreme = |sign: f64| {
            samples().reduce(|best, next| if sign * next[1] > sign * best[1] { next } else { best })
        };
        if let Some((lowest, highest)) = extreme(-1.0).zip(extreme(1.0)) {
            let [first, last] = [&first, &last].map(|step| [float(step), populations[phase(step)]]);
            self.trace.insert(Span { first, last, lowest, highest });
        }
        budget.spend(1000 + 4 * length as u64);
        self.next = last + 1u8;
    }
}

/// Roughly the nanoseconds that it takes to count a world's cells.
fn count_cost(world: &World) -> u64 {
    const BLOCK_NANOSECONDS: u64 = 250;
    let blocks = match (world.engine(), world.space().size()) {
        (EngineKind::HashLife, _) => {
            let pattern = world.pattern();
            4 * (pattern.distinct_block_count() + 4 * u64::from(pattern.tree().1))
        }
        (EngineKind::Tiles, _) | (_, None) => world.pattern().block_count().saturating_mul(2),
        (_, Some((width, height))) => width.div_ceil(64).saturating_mul(height.div_ceil(64)),
    };
    blocks.saturating_add(4).saturating_mul(BLOCK_NANOSECONDS)
}
