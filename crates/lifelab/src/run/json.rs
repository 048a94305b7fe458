//! The report for programs.

use lifelab_core::{Rect, WorldError, objects, start::Edges, verdict, wording::integer};
use serde_json::{Value, json};

use super::{
    Beginning,
    drive::{Ending, Stop},
    report::background,
};
use crate::{machine_options::opened_gpu, start_options::Origin};

pub fn report(beginning: &Beginning, ending: &Ending) -> Value {
    let world = &ending.world;
    let space = world.space();
    let left = ending.objects();
    json!({
        "rule": format!("{}{space}", world.rule()),
        "grid": {"width": space.width(), "height": space.height(), "edges": Edges::of(space).name()},
        "start": {"generation": integer(&beginning.generation), "population": integer(&beginning.population)},
        "seed": match beginning.origin {
            Origin::Random(fill) => Some(fill.seed),
            Origin::Named(_) => None,
        },
        "generation": integer(world.generation()),
        "population": integer(world.population()),
        "bounding_box": world.bounding_box().map(rectangle),
        "background": background(world),
        "stopped": match ending.stop {
            Stop::Generations => "generations",
            Stop::Settled => "settled",
            Stop::Limit | Stop::Failed(WorldError::TooWide(_)) => "limit",
            Stop::Interrupted => "interrupted",
            Stop::Failed(WorldError::Gpu(_)) => "gpu",
            Stop::Failed(_) => "memory",
        },
        "outcome": verdict::json(ending.outcome.as_ref()),
        "objects": left.as_ref().map(|left| objects::counts(&left.objects)),
        "other_cells": left.map(|left| left.other_cells),
        "growth": ending.growth.as_ref().map(objects::growth_json),
        "engine": world.engine().name(),
        "gpu": opened_gpu(),
        "step_seconds": ending.step_time.as_secs_f64(),
    })
}

fn rectangle(Rect { corner, width, height }: Rect) -> Value {
    json!({"x": integer(corner.x), "y": integer(corner.y), "width": integer(width), "height": integer(height)})
}
