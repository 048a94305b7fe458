//! The report for people.

use lifelab_core::{
    BigUint, Rect, Space, World,
    format::Document,
    open::Origin,
    pattern::Amount,
    run::{Report, Stop},
    wording::{self, counted, fields, grouped},
};

use crate::drawing;

/// The advice for a run that reached its limit.
pub const RUN_LONGER: &str = "To run it for longer, give a larger number with --generations.";

/// What is about to run. It is printed first, so that the seed is known however the run ends.
pub fn opening(origin: &Origin, world: &World, Document { frame, .. }: &Document) -> String {
    let mut grid = wording::grid(world.space());
    if let (Origin::Named(_), Some(Rect { width, height, .. }), Space::PLANE) =
        (origin, frame, *world.space())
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
    fields([("Rule", wording::rule(world.rule())), ("Grid", grid), ("Start", start)])
}

/// What became of it.
pub fn closing(report: &Report, world: &World) -> String {
    let is_undecided = report.stopped == Stop::Limit && report.growth.is_none();
    let advice = if is_undecided { format!("\n{RUN_LONGER}") } else { String::new() };
    let bounds = world.bounding_box();
    let drawing = drawing::draw(|| world.visible_pattern(), bounds.as_ref(), world.rule(), world.space());
    let background =
        |state| format!("{state}; the population and the drawing show the cells that differ from it");
    let place = |Rect { corner, width, height }| {
        format!("{width}×{height}, top left at ({}, {})", corner.x, corner.y)
    };
    let facts = fields([
        ("Generation", Some(grouped(world.generation()))),
        ("Population", Some(grouped(&report.population.0))),
        ("Background", report.background.map(background)),
        ("Bounds", bounds.map(place)),
        ("Stepping", Some(format!("{:.3} s on the {} engine", report.step_seconds, report.engine))),
    ]);
    format!("\n{}{advice}\n\n{drawing}{facts}", report.text)
}
