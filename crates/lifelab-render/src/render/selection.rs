//! How the cells of one area move, and how much room they need, when they are run alone.

use lifelab_analysis::{Outcome, Watch};
use lifelab_engines::{Options, World, WorldError};
use lifelab_model::{Budget, Lattice, Point, Progress, Rect, Snapshot, Space};
use num_bigint::{BigInt, BigUint};

use super::animation::Plan;

/// So far right and down in each period.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Velocity {
    /// In generations.
    pub period: u64,
    /// In cells.
    pub displacement: [BigInt; 2],
}

impl Velocity {
    /// How long some cells are watched to see whether they are a spaceship.
    pub const WATCHED_GENERATIONS: u64 = 20_000;

    /// That of the one spaceship in a world with this outcome. It may leave a History trail, or have ash beside it.
    pub fn of(outcome: &Outcome) -> Option<Self> {
        match outcome {
            Outcome::Moving { period, dx, dy, .. } => {
                Some(Self { period: *period, displacement: [dx.clone(), dy.clone()] })
            }
            Outcome::Settled { objects, .. } => {
                let mut ships = objects.iter().filter(|object| object.moves());
                let ship = ships.next().filter(|ship| ship.count == 1 && ships.next().is_none())?;
                Some(Self { period: ship.period, displacement: [ship.dx.into(), ship.dy.into()] })
            }
            _ => None,
        }
    }

    /// How far it goes in so many generations, in whole cells.
    pub(super) fn travel(&self, generations: &BigUint) -> Point {
        let [x, y] =
            self.displacement.each_ref().map(|cells| cells * BigInt::from(generations.clone()) / self.period);
        Point { x, y }
    }
}

/// What the cells of an area do alone.
#[derive(Default)]
pub(super) struct Motion {
    /// That of their spaceship, or else of their middle.
    pub velocity: Option<Velocity>,
    /// Whether they are an oscillator or a spaceship, and nothing else.
    pub recurs: bool,
    /// If they are, the area that holds all their phases, in a view that moves with them.
    pub room: Option<Rect>,
}

/// Finds a [`Motion`] in slices.
pub(super) struct Selection {
    start: Snapshot,
    /// How far right the cells were moved, so that triangles point on the plane as they did on their grid.
    shift: u8,
    options: Options,
    stage: Option<Stage>,
    allowance: Budget,
    pub motion: Motion,
}

enum Stage {
    Watch(Box<Watch>),
    Measure(Box<World>, Plan),
}

impl Selection {
    pub fn new(whole: &Snapshot, area: &Rect, options: Options) -> Result<Self, WorldError> {
        let shift = u8::from(whole.rule.lattice() == Lattice::Triangular && whole.space.corner().is_odd());
        let pattern = whole.pattern.within(area).translated(shift, 0);
        let start = Snapshot { pattern, space: Space::PLANE, ..whole.clone() };
        // The engine of a grid may not run on the plane.
        let options = Options { engine: None, ..options };
        let watch = Watch::new(start.clone(), options, &start.generation + Velocity::WATCHED_GENERATIONS)?;
        let (stage, allowance) = (Some(Stage::Watch(watch.into())), Budget::milliseconds(2000));
        Ok(Self { start, shift, options, stage, allowance, motion: Motion::default() })
    }

    pub fn advance(&mut self, budget: &mut Budget) -> Result<Progress, WorldError> {
        const SLICE: Budget = Budget::milliseconds(2);
        while let Some(stage) = self.stage.take_if(|_| !budget.is_spent()) {
            self.stage = match stage {
                Stage::Watch(mut watch) => {
                    budget.spend(SLICE.left());
                    self.allowance.spend(SLICE.left());
                    match watch.advance(SLICE)? {
                        Progress::BudgetSpent if !self.allowance.is_spent() => Some(Stage::Watch(watch)),
                        _ => self.conclude(*watch)?,
                    }
                }
                Stage::Measure(world, plan) => self.measure(world, plan, budget)?,
            };
        }
        Ok(if self.stage.is_some() { Progress::BudgetSpent } else { Progress::Reached })
    }

    fn conclude(&mut self, watch: Watch) -> Result<Option<Stage>, WorldError> {
        let (end, outcome) = watch.finish();
        let steps = end.generation() - &self.start.generation;
        let drift = drift(self.start.pattern.bounding_box(), end.bounding_box());
        drop(end);
        let period = u64::try_from(&steps).unwrap_or(1).max(1);
        let mean = || Velocity { period, displacement: [drift.x.clone(), drift.y.clone()] };
        self.motion.velocity = Some(outcome.as_ref().and_then(Velocity::of).unwrap_or_else(mean));
        self.motion.recurs = matches!(
            outcome,
            Some(Outcome::Periodic { since, .. } | Outcome::Moving { since, .. }) if since == self.start.generation
        );
        if !self.motion.recurs {
            return Ok(None);
        }
        let world = World::new(self.start.clone(), self.options)?;
        Ok(Some(Stage::Measure(
            world.into(),
            Plan { generations: steps, step: 1u8.into(), last: period, travel: drift },
        )))
    }

    /// Takes in the room of one phase, and goes on to the next.
    fn measure(
        &mut self,
        mut world: Box<World>,
        plan: Plan,
        budget: &mut Budget,
    ) -> Result<Option<Stage>, WorldError> {
        let steps = world.generation() - &self.start.generation;
        let seen = world.bounding_box().map(|area| {
            plan.seen_from_start(
                Rect { corner: area.corner.offset(-i64::from(self.shift), 0), ..area },
                &steps,
            )
        });
        self.motion.room =
            self.motion.room.take().into_iter().chain(seen).reduce(|all, more| all.union(&more));
        budget.spend(5000);
        world.advance_within(&(world.generation() + 1u8), budget)?;
        Ok((steps < plan.generations).then_some(Stage::Measure(world, plan)))
    }
}

/// How far the middle of one area is from that of an earlier one.
pub(super) fn drift(first: Option<Rect>, last: Option<Rect>) -> Point {
    let middle = |area: Rect| area.corner.offset(area.width >> 1u8, area.height >> 1u8);
    let distance = |(first, last): (Point, Point)| Point::new(last.x - first.x, last.y - first.y);
    first.map(middle).zip(last.map(middle)).map(distance).unwrap_or_default()
}
