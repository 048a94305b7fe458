//! Making the animation of a gun, a rake or a puffer loop without a seam.
//!
//! The world never repeats, but a view that keeps up with the source does, once the products have reached its edges.
//! So the animation starts there, and lasts one period.

use lifelab_analysis::Growth;
use lifelab_engines::{World, WorldError};
use lifelab_model::{Point, Rect};
use num_bigint::BigUint;

use super::{Animation, Drawable, RenderError, animation::Plan, sliced_run::SlicedRun};

/// The view is given up if it has not repeated after so many periods.
const MOST_PERIODS: u64 = 2000;

/// The plan of the loop, for a `world` that is proved to grow. The run's start is moved to that of the loop, and the
/// animation gets a region unless it has one.
pub(super) async fn looping(
    animation: &mut Animation,
    run: &mut SlicedRun,
    mut world: World,
    growth: &Growth,
) -> Result<Option<Plan>, RenderError> {
    let ((dx, dy), period) = (growth.source.unwrap_or_default(), growth.period);
    let (region, travel) = (&mut animation.picture.region, Point::new(dx, dy));
    // A region stays where the user put it.
    let is_left_behind = region.is_some() && (dx, dy) != (0, 0);
    let Some(mut view) = region.clone().or_else(|| world.extent().map(with_room)).filter(|_| !is_left_behind)
    else {
        return Ok(None);
    };
    for _ in 0..MOST_PERIODS {
        let before = world.snapshot();
        advance(run, &mut world, period).await?;
        let seen = shown(&view);
        if world.pattern().translated(-dx, -dy).within(&seen) == before.pattern.within(&seen) {
            // Products may be about to enter a region that is still empty.
            if before.pattern.within(&view).is_empty() {
                continue;
            }
            (*region, run.start) = (Some(view), before);
            return Plan::new(animation, period.into(), travel, Some(period)).map(Some);
        }
        view.corner = view.corner.offset(dx, dy);
    }
    Ok(None)
}

async fn advance(run: &SlicedRun, world: &mut World, steps: u64) -> Result<(), WorldError> {
    run.go_to(world, &(world.generation() + steps - &run.start.generation), 100_000).await
}

/// `area` with room in which to see the products leave.
fn with_room(area: Rect) -> Rect {
    widened(&area, &(area.width.clone().max(area.height.clone()) / 8u8 + 8u8))
}

/// All that a picture of `view` may show, and what is about to enter it. Hexagons lean, so they show more at the sides.
fn shown(view: &Rect) -> Rect {
    widened(view, &(view.width.clone().max(view.height.clone()) / 2u8 + 2u8))
}

fn widened(area: &Rect, margin: &BigUint) -> Rect {
    let back = -num_bigint::BigInt::from(margin.clone());
    Rect::new(area.corner.offset(back.clone(), back), &area.width + 2u8 * margin, &area.height + 2u8 * margin)
}
