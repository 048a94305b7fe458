//! Working out which generations an animation shows, and how its view moves.
//!
//! What is in view decides. So a region is timed by what is seen in it, and only failing that by the whole world.

use lifelab_analysis::{Outcome, Watch};
use lifelab_engines::{Options, World};
use lifelab_model::{Budget, Point, Progress, Rect, Snapshot, Space};
use num_bigint::BigUint;

use super::{
    Animation, RenderError, Subject, Velocity,
    animation::Plan,
    frame_step::LONGEST_UNCUT,
    probe::{Probe, Repeat},
    selection::{Motion, Selection, drift},
};

pub(super) struct Timing {
    /// Its generations are filled in once they are known.
    animation: Animation,
    start: Snapshot,
    options: Options,
    is_selection: bool,
    stage: Option<Stage>,
    /// That of the cells in the region, if the view follows them.
    velocity: Option<Velocity>,
    /// Of all that is in view, or 1 if it was seen to have none.
    period: Option<u64>,
    travel: Point,
    is_cycle: bool,
}

pub(super) struct Timed {
    pub plan: Plan,
    /// Whether the run is known to end as it began.
    pub is_cycle: bool,
    pub region: Option<Rect>,
}

/// They come in this order, and each is left out unless it is needed.
enum Stage {
    /// Runs the region's cells alone, to see how they move.
    Isolate(Box<Selection>),
    /// Looks for the generation at which the region repeats.
    WatchRegion(Box<Probe>),
    /// Looks for the generation at which the world settles.
    WatchWorld(Box<Watch>),
    /// Goes to the end, to see where the cells are and whether they are as at the start.
    Finish(Box<World>),
    /// Looks for a period that the step must suit.
    FindPeriod(Box<Probe>, Rect),
}

impl Timing {
    pub fn new(
        mut animation: Animation,
        start: Snapshot,
        options: Options,
        is_selection: bool,
    ) -> Result<Self, RenderError> {
        // On a grid, a selection is followed only as far as it can be.
        animation.follow &= !is_selection || start.space == Space::PLANE;
        animation.check(&start.space)?;
        let (stage, velocity, period, travel, is_cycle) = Default::default();
        let mut timing =
            Self { animation, start, options, is_selection, stage, velocity, period, travel, is_cycle };
        timing.stage = match timing.region().filter(|_| is_selection || timing.animation.follow) {
            Some(region) => Some(Stage::Isolate(Selection::new(&timing.start, region, options)?.into())),
            None => timing.watch_region()?,
        };
        Ok(timing)
    }

    /// Goes on until the budget is spent, or the plan is known.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<Option<Timed>, RenderError> {
        if let Some(stage) = self.stage.take() {
            self.stage = self.next_stage(stage, budget)?;
            return Ok(None);
        }
        let plan = Plan::new(&self.animation, self.generations(), self.travel.clone(), self.period)?;
        Ok(Some(Timed { plan, is_cycle: self.is_cycle, region: self.region().cloned() }))
    }

    fn region(&self) -> Option<&Rect> {
        self.animation.picture.region.as_ref()
    }

    fn generations(&self) -> BigUint {
        self.animation.generations.clone().unwrap_or_default()
    }

    fn restart(&self) -> Result<World, RenderError> {
        Ok(World::new(self.start.clone(), self.options)?)
    }

    fn next_stage(&mut self, mut stage: Stage, budget: &mut Budget) -> Result<Option<Stage>, RenderError> {
        let progress = match &mut stage {
            Stage::Isolate(selection) => selection.advance(budget)?,
            Stage::WatchRegion(probe) | Stage::FindPeriod(probe, _) => probe.advance(budget)?,
            Stage::WatchWorld(watch) => watch.advance(*budget)?,
            Stage::Finish(world) => {
                world.advance_within(&(&self.start.generation + self.generations()), budget)?
            }
        };
        if progress == Progress::BudgetSpent {
            budget.spend(budget.left());
            return Ok(Some(stage));
        }
        match stage {
            Stage::Isolate(selection) => {
                self.adopt(selection.motion);
                self.watch_region()
            }
            Stage::WatchRegion(probe) => {
                let repeat = probe.repeat();
                drop(probe);
                self.period = Some(repeat.map_or(1, |repeat| repeat.period));
                self.animation.generations = repeat.map(|Repeat { since, period }| (since + period).into());
                self.watch_world()
            }
            Stage::WatchWorld(watch) => {
                let (end, outcome) = watch.finish();
                self.period = outcome.as_ref().and_then(Outcome::common_period).or(self.period);
                let steps = end.generation() - &self.start.generation;
                // A world that has settled still moves, even if it settled at once.
                let shortest = self.period.map_or(LONGEST_UNCUT, |period| period.min(LONGEST_UNCUT));
                if matches!(outcome, Some(Outcome::Settled { .. })) && steps < shortest.into() {
                    self.animation.generations = Some(shortest.into());
                    return Ok(Some(Stage::Finish(end.into())));
                }
                self.animation.generations = Some(steps);
                let is_ship =
                    matches!(outcome, Some(Outcome::Moving { since, .. }) if since == self.start.generation);
                self.animation.follow |=
                    is_ship && self.start.space == Space::PLANE && self.region().is_none();
                self.learn_ending(end)
            }
            Stage::Finish(world) => self.learn_ending(*world),
            Stage::FindPeriod(probe, area) => {
                // A view that widens with a long run is soon too far off for any phase to show.
                let around = |side: &BigUint| side + 128u8;
                let near = Rect::new(area.corner.offset(-64, -64), around(&area.width), around(&area.height));
                let spreads = probe.world().bounding_box().is_some_and(|now| now.union(&near) != near);
                let is_far = spreads && self.region().is_none() && !self.animation.follow;
                let period = probe.repeat().map_or(1, |repeat| repeat.period);
                self.period =
                    Some(period).filter(|_| !is_far || self.generations() <= Animation::USUAL_LIMIT.into());
                Ok(None)
            }
        }
    }

    /// Lets the region follow its cells, and a selection grow around them.
    fn adopt(&mut self, Motion { velocity, recurs, room }: Motion) {
        let Some(mut region) = self.region().cloned() else { return };
        if let Some(room) = room.filter(|_| self.is_selection) {
            region = region.union(&room);
        }
        let ship =
            velocity.clone().filter(|ship| recurs && ship.travel(&ship.period.into()) != Point::default());
        let stays_on_grid = |ship: &Velocity| {
            let travel = ship.travel(&self.animation.generations.clone().unwrap_or(ship.period.into()));
            let cells = self.start.pattern.within(&region).translated(travel.x, travel.y);
            cells.bounding_box().is_some_and(|end| self.start.space.holds(&end))
        };
        if let Some(ship) = ship.filter(stays_on_grid) {
            self.animation.generations.get_or_insert(ship.period.into());
            (self.animation.follow, self.period) = (true, Some(ship.period));
        }
        self.velocity = velocity.filter(|_| self.animation.follow);
        self.animation.picture.region = Some(region);
    }

    fn watch_region(&mut self) -> Result<Option<Stage>, RenderError> {
        let is_open = self.animation.generations.is_none();
        let stands = |velocity: &Velocity| velocity.travel(&velocity.period.into()) == Point::default();
        let Some(window) =
            self.region().and_then(Probe::window).filter(|_| is_open && self.velocity.iter().all(stands))
        else {
            return self.watch_world();
        };
        let probe =
            Probe::new(self.restart()?, window, Animation::USUAL_LIMIT.into(), Budget::milliseconds(500));
        Ok(Some(Stage::WatchRegion(probe.into())))
    }

    fn watch_world(&mut self) -> Result<Option<Stage>, RenderError> {
        if self.animation.generations.is_none() {
            let limit = &self.start.generation + Animation::USUAL_LIMIT;
            return Ok(Some(Stage::WatchWorld(Watch::new(self.start.clone(), self.options, limit)?.into())));
        }
        if self.animation.follow || self.animation.picture.style.look.memory() > 0 {
            return Ok(Some(Stage::Finish(self.restart()?.into())));
        }
        self.find_period()
    }

    fn learn_ending(&mut self, end: World) -> Result<Option<Stage>, RenderError> {
        self.travel = match &self.velocity {
            Some(velocity) => velocity.travel(&self.generations()),
            None if self.animation.follow => drift(self.start.extent(), end.extent()),
            None => Point::default(),
        };
        self.is_cycle = looks_as_at_start(&self.start, &end, self.region(), &self.travel);
        drop(end);
        self.find_period()
    }

    fn find_period(&self) -> Result<Option<Stage>, RenderError> {
        let is_needed = self.period.is_none()
            && self.animation.step.is_none()
            && self.generations() > LONGEST_UNCUT.into();
        let in_view = || self.region().cloned().or(self.start.space.area()).or_else(|| self.start.extent());
        let Some((window, area)) =
            is_needed.then(in_view).flatten().and_then(|area| Some((Probe::window(&area)?, area)))
        else {
            return Ok(None);
        };
        let generations = u64::try_from(self.generations()).unwrap_or(u64::MAX);
        let probe = Probe::new(self.restart()?, window, generations, Budget::milliseconds(150));
        Ok(Some(Stage::FindPeriod(probe.into(), area)))
    }
}

/// Whether a later world looks the same as the start, in a region or else everywhere, from a view that has moved.
pub(super) fn looks_as_at_start(
    start: &Snapshot,
    world: &World,
    region: Option<&Rect>,
    travel: &Point,
) -> bool {
    if *world.generation() == start.generation || region.is_none() && world.population() != start.population()
    {
        return false;
    }
    let first = start.visible_pattern();
    let last = world.visible_pattern().translated(-&travel.x, -&travel.y);
    match region.map(|region| (first.within(region), last.within(region))) {
        // Much may have passed through a region that is empty at both ends.
        Some((seen, seen_last)) if !seen.is_empty() => seen == seen_last,
        _ => first == last,
    }
}
