//! Working out which generations an animation shows, and how its view moves.
//!
//! What is in view decides. So the animation of a region ends when the region repeats, or failing that the whole world.

use lifelab_analysis::{Effort, Outcome, Watch};
use lifelab_engines::World;
use lifelab_model::{Budget, Point, Rect, Snapshot, Space};
use num_bigint::BigUint;

use super::{
    Animation, Drawable, RenderError, Velocity,
    animation::Plan,
    frame_step::LONGEST_UNCUT,
    growth::looping,
    probe::{probe, window},
    selection::{drift, motion},
    sliced_run::SlicedRun,
};

/// How long a world is watched for growth if only a region of it is shown.
const GROWTH_LIMIT: u64 = 10_000;

/// The plan, and whether the run is known to end as it began. The animation's region may be widened, and the run
/// of a pattern that grows may start later.
pub(super) async fn plan(
    animation: &mut Animation,
    run: &mut SlicedRun,
) -> Result<(Plan, bool), RenderError> {
    let (start, limit) = (&run.start.clone(), u64::from(Animation::USUAL_LIMIT));
    // The velocity is that of the region's cells, if the view follows them. The period is that of all that is in view,
    // or 1 if it was seen to have none.
    let (velocity, mut period) = follow_region(animation, run).await?;
    let (mut generations, mut is_loop) = (animation.generations.clone(), false);
    if generations.is_none()
        && !velocity.as_ref().is_some_and(Velocity::moves)
        && let Some(window) = animation.picture.region.as_ref().and_then(window)
    {
        let (repeat, _) = probe(run, window, limit, Budget::milliseconds(500)).await?;
        period = Some(repeat.map_or(1, |repeat| repeat.period));
        is_loop = repeat.is_some_and(|repeat| repeat.since == 0);
        generations = repeat.map(|repeat| (repeat.since + repeat.period).into());
    }

    let mut watched = None;
    // A gun gives its proof early, so a region of any other world does not wait long for it.
    if !is_loop && animation.generations.is_none() && (velocity.is_none() || animation.is_selection) {
        let steps = if animation.picture.region.is_some() { GROWTH_LIMIT } else { limit };
        let mut watch =
            Watch::new(start.clone(), run.options, &start.generation + steps)?.proving_growth(Effort::Usual);
        run.drive(|budget| watch.advance(*budget)).await?;
        watched = match watch.finish() {
            (world, Some(Outcome::Growing { growth, .. })) => {
                match looping(animation, run, world, &growth).await? {
                    Some(plan) => return Ok((plan, true)),
                    None => None,
                }
            }
            ending => (steps == limit).then_some(ending),
        };
    }

    let (region, mut follows) = (animation.picture.region.as_ref(), animation.follow);
    let (generations, world) = match generations {
        Some(generations) => {
            let needs_end = follows || animation.picture.style.look.history_depth() > 0;
            (generations, needs_end.then(|| run.new_world()).transpose()?)
        }
        None => {
            let (world, outcome) = match watched {
                Some(ending) => ending,
                None => {
                    let mut watch = Watch::new(start.clone(), run.options, &start.generation + limit)?;
                    run.drive(|budget| watch.advance(*budget)).await?;
                    watch.finish()
                }
            };
            period = outcome.as_ref().and_then(Outcome::common_period).or(period);
            let is_ship =
                matches!(&outcome, Some(Outcome::Moving { since, .. }) if *since == start.generation);
            follows |= is_ship && start.space == Space::PLANE && region.is_none();
            // A world that has settled still moves, even if it settled at once.
            let is_settled = matches!(outcome, Some(Outcome::Settled { .. }));
            let shortest = if is_settled { period.unwrap_or(u64::MAX).min(LONGEST_UNCUT) } else { 0 };
            ((world.generation() - &start.generation).max(shortest.into()), Some(world))
        }
    };

    let (mut travel, mut is_cycle) = (Point::default(), false);
    if let Some(mut world) = world {
        run.go_to(&mut world, &generations, 0).await?;
        travel = match velocity {
            Some(velocity) => velocity.travel(&generations),
            None if follows => drift(start.extent(), world.extent()),
            None => travel,
        };
        is_cycle = looks_as_at_start(start, &world, region, &travel);
    }

    // Frames will be left out, so the step must suit the period.
    let needs_period = period.is_none() && animation.step.is_none() && generations > LONGEST_UNCUT.into();
    if needs_period
        && let Some(area) = region.cloned().or(start.space.area()).or_else(|| start.extent())
        && let Some(window) = window(&area)
    {
        let steps = u64::try_from(&generations).unwrap_or(u64::MAX);
        let (repeat, world) = probe(run, window, steps, Budget::milliseconds(150)).await?;
        // A view that widens with a long run is soon too far off for any phase to show.
        let around = |side: &BigUint| side + 128u8;
        let near = Rect::new(area.corner.offset(-64, -64), around(&area.width), around(&area.height));
        let spreads = world.bounding_box().is_some_and(|now| now.union(&near) != near);
        let is_far = spreads && region.is_none() && !follows && steps > limit;
        period = (!is_far).then(|| repeat.map_or(1, |repeat| repeat.period));
    }
    Ok((Plan::new(animation, generations, travel, period)?, is_cycle))
}

/// Lets a region follow its cells, and a selection grow around them. Returns their velocity if the view follows them,
/// and their period if they are a spaceship.
async fn follow_region(
    animation: &mut Animation,
    run: &SlicedRun,
) -> Result<(Option<Velocity>, Option<u64>), RenderError> {
    let Animation { picture, generations, follow, is_selection, .. } = animation;
    let Some(region) = picture.region.as_mut().filter(|_| *is_selection || *follow) else {
        return Ok((None, None));
    };
    let (velocity, room) = motion(run, region).await?;
    if let Some(room) = room.as_ref().filter(|_| *is_selection) {
        *region = region.union(room);
    }
    let steps = generations.clone().unwrap_or(velocity.period.into());
    let travel = velocity.travel(&steps);
    let end = run.start.pattern.within(region).translated(travel.x, travel.y).bounding_box();
    if room.is_some() && velocity.moves() && end.is_some_and(|end| run.start.space.holds(&end)) {
        (*generations, *follow) = (Some(steps), true);
        return Ok((Some(velocity.clone()), Some(velocity.period)));
    }
    Ok((follow.then_some(velocity), None))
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
