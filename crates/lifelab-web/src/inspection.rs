//! What is on the canvas, for the tests and the benchmark, which cannot read pixels.

use eframe::egui::accesskit::TreeUpdate;
use lifelab_session::Client;
use serde_json::{Value, json};

pub fn describe(client: &Client, tree: &TreeUpdate) -> Value {
    // Controls come before plain text that has the same words.
    let (controls, texts): (Vec<_>, _) = tree.nodes.iter().partition(|(_, node)| node.label().is_some());
    let controls = controls.into_iter().chain(texts).filter_map(|(_, node)| {
        let (label, bounds) = (node.label().or(node.value())?, node.bounds()?);
        let (x, y) = ((bounds.x0 + bounds.x1) / 2.0, (bounds.y0 + bounds.y1) / 2.0);
        Some(json!({ "label": label, "x": x, "y": y }))
    });
    let (status, frame) = (client.status(), client.frame());
    json!({
        "controls": controls.collect::<Vec<_>>(),
        "isAnswered": client.is_answered(),
        "isPlaying": status.is_playing,
        "hasUnsavedWork": status.has_unsaved_work,
        "rule": format!("{}{}", client.properties().rule, client.properties().space),
        "seed": client.properties().seed.map(|seed| seed.to_string()),
        "pace": status.pace.to_string(),
        "zoom": client.view.camera.zoom,
        "showsCounts": client.view.style.counts,
        "frames": client.frame_count(),
        "generation": frame.map(|frame| frame.generation.to_string()),
        "population": frame.map(|frame| frame.population.to_string()),
        "engine": frame.map(|frame| &frame.engine),
    })
}
