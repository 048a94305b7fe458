//! The report for people.

use lifelab_core::{BigUint, Rect, Space, World, pattern::Amount, verdict};

use super::{
    Beginning,
    drive::{Ending, Stop},
};
use crate::{
    drawing,
    start_options::Origin,
    wording::{self, counted, field, grouped},
};

/// What is about to run. It is printed first, so that the seed is known however the run ends.
pub fn opening(beginning: &Beginning, world: &World, frame: Option<&Rect>) -> String {
    let mut grid = wording::grid(world.space());
    if let (Origin::Named(_), Some(Rect { width, height, .. }), &Space::PLANE) =
        (&beginning.origin, frame, world.space())
    {
        grid += &format!(" (--edges wrap or --edges dead would keep it in its {width}×{height} frame)");
    }
    let mut start = counted(&beginning.population, "cell");
    start += &match &beginning.origin {
        Origin::Named(name) => format!(" from {name}"),
        Origin::Random(fill) => match fill.amount {
            Amount::Count(_) => format!(" placed at random, seed {}", fill.seed),
            Amount::Density(density) => format!(" from a {density} random fill, seed {}", fill.seed),
        },
    };
    if beginning.generation != BigUint::ZERO {
        start += &format!(", at generation {}", grouped(&beginning.generation));
    }
    [field("Rule", wording::rule(world.rule())), field("Grid", grid), field("Start", start)].concat()
}

/// What became of it.
pub fn closing(beginning: &Beginning, ending: &Ending) -> String {
    let world = &ending.world;
    let (population, bounds) = (world.population(), world.bounding_box());
    let mut text = format!("\n{}\n\n", verdict(beginning, ending, &population));

    let (lattice, space) = (world.rule().lattice(), world.space());
    if let Some(area) = drawing::area(lattice, space, bounds.as_ref()) {
        text += &drawing::draw(&world.visible_pattern(), &area, lattice, space);
        text.push('\n');
    }
    text += &field("Generation", grouped(world.generation()));
    text += &field("Population", grouped(population));
    if let Some(state) = background(world) {
        text += &field("Background", format!("{state}; the cells that differ from it are counted and drawn"));
    }
    if let Some(Rect { corner, width, height }) = bounds {
        text += &field("Bounds", format!("{width}×{height}, top left at ({}, {})", corner.x, corner.y));
    }
    let seconds = ending.step_time.as_secs_f64();
    text + &field("Stepping", format!("{seconds:.3} s on the {} engine", world.engine()))
}

/// The state of the endless background, where a B0 rule can make it other than dead.
pub fn background(world: &World) -> Option<&'static str> {
    let is_alive = world.rule().is_background_alive(world.generation());
    (world.space().size().is_none() && world.rule().has_live_background()).then_some(if is_alive {
        "alive"
    } else {
        "dead"
    })
}

fn verdict(beginning: &Beginning, ending: &Ending, population: &BigUint) -> String {
    let now = ending.world.generation();
    let steps = counted(now - &beginning.generation, "generation");
    let unsettled =
        || verdict::unsettled(&(now - &beginning.generation), ending.growth.as_ref(), ending.world.rule());
    match (&ending.stop, &ending.outcome) {
        (Stop::Interrupted, _) => format!("Interrupted at generation {}.", grouped(now)),
        (Stop::Failed(_), _) => format!("Could not go beyond generation {}.", grouped(now)),
        (_, Some(outcome)) => verdict::sentence(outcome, &ending.world, ending.objects().as_ref()),
        (_, None) if ending.growth.is_some() => unsettled(),
        (Stop::Limit, None) => format!(
            "It was not seen to settle or repeat within the default limit of {steps}; --generations sets another."
        ),
        _ if ending.watched => unsettled(),
        _ if *population == BigUint::ZERO => format!("Ran {steps}, and no cell is left."),
        _ => format!("Ran {steps}."),
    }
}
