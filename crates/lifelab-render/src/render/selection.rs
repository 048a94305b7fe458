//! How the cells of one area move, and how much room they need, when they are run alone.

use lifelab_analysis::{Outcome, Watch};
use lifelab_engines::{Options, WorldError};
use lifelab_model::{Budget, Lattice, Point, Progress, Rect, Snapshot, Space};
use num_bigint::{BigInt, BigUint};

use super::{animation::Plan, sliced_run::SlicedRun};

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

    pub(super) fn moves(&self) -> bool {
        self.displacement != [BigInt::ZERO; 2]
    }

    /// How far it goes in so many generations, in whole cells.
    pub(super) fn travel(&self, generations: &BigUint) -> Point {
        let [x, y] =
            self.displacement.each_ref().map(|cells| cells * BigInt::from(generations.clone()) / self.period);
        Point { x, y }
    }
}

/// What the cells of an area do alone: the velocity of their spaceship, or else of their middle. If they are just an
/// oscillator or a spaceship, also the area that holds all their phases, in a view that moves with them.
pub(super) async fn motion(whole: &SlicedRun, area: &Rect) -> Result<(Velocity, Option<Rect>), WorldError> {
    const SLICE: Budget = Budget::milliseconds(2);
    // The cells are moved, so that triangles point on the plane as they did on their grid.
    let Snapshot { pattern, rule, space, generation: first } = &whole.start;
    let shift = i64::from(rule.lattice() == Lattice::Triangular && space.corner().is_odd());
    let pattern = pattern.within(area).translated(shift, 0);
    let start = Snapshot { pattern, space: Space::PLANE, ..whole.start.clone() };
    // The engine of a grid may not run on the plane.
    let run =
        SlicedRun { start, options: Options { engine: None, ..whole.options }, shared: whole.shared.clone() };

    let mut watch = Watch::new(run.start.clone(), run.options, first + Velocity::WATCHED_GENERATIONS)?;
    let (mut allowance, mut progress) = (Budget::milliseconds(2000), Progress::BudgetSpent);
    while progress == Progress::BudgetSpent && !allowance.is_spent() {
        allowance.spend(SLICE.left());
        run.drive(|budget| {
            budget.spend(SLICE.left());
            progress = watch.advance(SLICE)?;
            Ok(Progress::Reached)
        })
        .await?;
    }
    let (end, outcome) = watch.finish();
    let (generations, travel) =
        (end.generation() - first, drift(run.start.pattern.bounding_box(), end.bounding_box()));
    drop(end);
    let period = u64::try_from(&generations).unwrap_or(1).max(1);
    let mean = Velocity { period, displacement: [travel.x.clone(), travel.y.clone()] };
    let velocity = outcome.as_ref().and_then(Velocity::of).unwrap_or(mean);
    if !matches!(outcome, Some(Outcome::Periodic { since, .. } | Outcome::Moving { since, .. }) if since == *first)
    {
        return Ok((velocity, None));
    }
    let plan = Plan { generations, step: 1u8.into(), last: period, travel };
    let room = run.extent(&mut run.new_world()?, &plan, 5000, |world, _| world.bounding_box()).await?;
    Ok((velocity, room.map(|room| Rect { corner: room.corner.offset(-shift, 0), ..room })))
}

/// How far the middle of one area is from that of an earlier one.
pub(super) fn drift(first: Option<Rect>, last: Option<Rect>) -> Point {
    let middle = |area: Rect| area.corner.offset(area.width >> 1u8, area.height >> 1u8);
    let distance = |(first, last): (Point, Point)| Point::new(last.x - first.x, last.y - first.y);
    first.map(middle).zip(last.map(middle)).map(distance).unwrap_or_default()
}
