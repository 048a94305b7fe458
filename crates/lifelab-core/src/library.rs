//! The built-in patterns, as front ends describe them.

pub use lifelab_formats::library::*;
use serde_json::{Value, json};

/// `did you mean acorn? `, or nothing if no pattern has a name like this.
pub fn guess(name: &str) -> String {
    nearest(name).map(|entry| format!("did you mean {}? ", entry.name)).unwrap_or_default()
}

/// All that is known of a pattern, without its cells.
pub fn json(entry: &Entry) -> Value {
    let snapshot = entry.document().snapshot;
    let (width, height) = snapshot.pattern.bounding_box().and_then(|bounds| bounds.size()).unzip();
    let (dx, dy) = entry.displacement.unzip();
    json!({
        "name": entry.name,
        "aliases": entry.aliases,
        "kind": entry.kind,
        "description": entry.description,
        "discoverer": entry.discoverer,
        "year": entry.year,
        "rule": snapshot.rule_string(),
        "population": u64::try_from(snapshot.pattern.population()).ok(),
        "width": width,
        "height": height,
        "period": entry.period,
        "dx": dx,
        "dy": dy,
        "growth": entry.growth,
        "lifespan": entry.lifespan,
        "final_population": entry.final_population,
    })
}
