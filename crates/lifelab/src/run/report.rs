//! The report for people.

use lifelab_core::{
    BigUint, Rect, Space, World,
    open::Origin,
    pattern::Amount,
    run::{Report, Stop},
};

use crate::{
    drawing,
    wording::{self, counted, field, grouped},
};

/// The advice for a run that reached its limit.
pub const RUN_LONGER: &str = "To run it for longer, give a larger number with --generations.";

/// What is about to run. It is printed first, so that the seed is known however the run ends.
pub fn opening(origin: &Origin, world: &World, frame: Option<&Rect>) -> String {
    let mut grid = wording::grid(world.space());
    if let (Origin::Named(_), Some(Rect { width, height, .. }), &Space::PLANE) =
        (origin, frame, world.space())
    {
        grid +=
            &format!(" (add --edges wrap or --edges dead to use a {width}×{height} grid, as in the file)");
    }
    let mut start = counted(world.population(), "cell");
    start += &match origin {
        Origin::Named(name) => format!(" from {name}"),
        Origin::Unnamed => String::new(),
        Origin::Random(fill) => match fill.amount {
            Amount::Count(_) => format!(" placed at random, seed {}", fill.seed),
            Amount::Density(density) => format!(" from a {density} random fill, seed {}", fill.seed),
        },
    };
    if *world.generation() != BigUint::ZERO {
        start += &format!(", at generation {}", grouped(world.generation()));
    }
    [field("Rule", wording::rule(world.rule())), field("Grid", grid), field("Start", start)].concat()
}

/// What became of it.
pub fn closing(report: &Report, world: &World) -> String {
    let is_undecided = report.stopped == Stop::Limit && report.growth.is_none();
    let advice = if is_undecided { format!("\n{RUN_LONGER}") } else { String::new() };
    let mut text = format!("\n{}{advice}\n\n", report.text);
    let bounds = world.bounding_box();
    let (lattice, space) = (world.rule().lattice(), world.space());
    if let Some(area) = drawing::area(lattice, space, bounds.as_ref()) {
        text += &drawing::draw(&world.visible_pattern(), &area, lattice, space);
        text.push('\n');
    }
    text += &field("Generation", grouped(world.generation()));
    text += &field("Population", grouped(&report.population.0));
    if let Some(state) = report.background {
        text += &field(
            "Background",
            format!("{state}; the population and the drawing show the cells that differ from it"),
        );
    }
    if let Some(Rect { corner, width, height }) = bounds {
        text += &field("Bounds", format!("{width}×{height}, top left at ({}, {})", corner.x, corner.y));
    }
    text + &field("Stepping", format!("{:.3} s on the {} engine", report.step_seconds, report.engine))
}
