//! The marks on top of the picture: the selection, a floating paste, the cell under the pointer, and the scale.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Shape, Stroke, vec2};
use lifelab_core::{
    Rect,
    render::{Camera, Theme},
};
use lifelab_session::Floating;

use super::Projection;
use crate::{
    action::Tool,
    lab::Lab,
    theme::{self, MARK},
    widgets::figure,
};

pub fn paint(painter: &Painter, lab: &Lab, projection: Projection, colours: &Theme, pointer: Option<Pos2>) {
    let camera = lab.doc.camera();
    let cell = pointer.map(|point| projection.cell(camera, point));
    if let Some(area) = &lab.doc.selection {
        paint_area(painter, camera, projection, area, 0.18);
    }
    match (lab.doc.client.floating(), &cell) {
        (Some(floating), _) => paint_floating(painter, lab, projection, colours, floating),
        (None, Some(cell)) if lab.window.tool != Tool::Pan && camera.scale() >= 5.0 => {
            let corners = camera.outline(cell).into_iter().map(|pixel| projection.point(pixel)).collect();
            painter.add(Shape::convex_polygon(corners, MARK.gamma_multiply(0.2), Stroke::new(1.5, MARK)));
        }
        _ => {}
    }

    let (ground, text) = (theme::colour(colours.ground), theme::colour(colours.text));
    let tag = |at: Pos2, anchor: Align2, words: String, size: f32| {
        let width = projection.rect.width() - 40.0;
        let galley = painter.layout(words, theme::regular(size), text.gamma_multiply(0.7), width);
        let rect = anchor.anchor_size(at, galley.size());
        painter.rect_filled(rect.expand2(vec2(size, size / 2.0) * 0.6), 6, ground.gamma_multiply(0.85));
        painter.galley(rect.min, galley, text);
    };
    if let Some(cell) = cell {
        let words = format!("x {}   y {}   ·   {}", figure(cell.x, 12), figure(cell.y, 12), scale(camera));
        tag(projection.rect.right_top() + vec2(-12.0, 8.0), Align2::RIGHT_TOP, words, 11.5);
    }
    let (client, frame) = (&lab.doc.client, lab.doc.client.frame().filter(|_| lab.doc.has_world));
    let is_blank = frame.is_some_and(|frame| frame.bounds.is_none() && frame.generation.bits() == 0);
    if is_blank && client.floating().is_none() && !client.status().has_unsaved_work {
        let words = "Draw some cells, then press Play".to_owned();
        tag(projection.rect.center_top() + vec2(0.0, 56.0), Align2::CENTER_TOP, words, 17.0);
    }
}

fn scale(camera: &Camera) -> String {
    match camera.zoom {
        0.0.. => format!("{} pixels per cell", (camera.scale() * 10.0).round() / 10.0),
        -10.0.. => format!("{} cells per pixel", (10.0 / camera.scale()).round() / 10.0),
        zoom => format!("2^{:.0} cells per pixel", -zoom),
    }
}

fn paint_area(painter: &Painter, camera: &Camera, projection: Projection, area: &Rect, opacity: f32) {
    // Far corners are brought in to just beyond the picture, where floating point can hold them.
    let wider = Camera { width: 3 * camera.width, height: 3 * camera.height, ..camera.clone() };
    let Some(area) = area.intersection(&wider.visible()) else { return };
    let corners = camera.outline_of(&area).map(|pixel| projection.point(pixel)).to_vec();
    painter.add(Shape::convex_polygon(corners, MARK.gamma_multiply(opacity), Stroke::new(1.5, MARK)));
}

fn paint_floating(painter: &Painter, lab: &Lab, projection: Projection, colours: &Theme, paste: &Floating) {
    let (camera, anchor) = (lab.doc.camera(), paste.anchor(&lab.doc.float_at));
    let corner = anchor.offset(paste.area.corner.x.clone(), paste.area.corner.y.clone());
    paint_area(painter, camera, projection, &Rect { corner, ..paste.area.clone() }, 0.1);

    // Every lattice repeats after two cells, so two outlines and two steps place them all.
    let place = |dx: i64, dy: i64| projection.point(camera.position(&anchor.offset(dx, dy)));
    let (across, down) = ((place(2, 0) - place(0, 0)) / 2.0, (place(0, 2) - place(0, 0)) / 2.0);
    let outlines = [0, 1].map(|dx| camera.outline(&anchor.offset(dx, 0)));
    let mut mesh = Mesh::default();
    for &(x, y, state) in &paste.cells {
        let parity = (x + y).rem_euclid(2);
        let shift = across * (x - parity) as f32 + down * y as f32;
        let own = colours.states.get(usize::from(state)).filter(|_| state != 1);
        let colour: Color32 = own.map_or(MARK, |&colour| theme::colour(colour)).gamma_multiply(0.85);
        let (first, outline) = (mesh.vertices.len() as u32, &outlines[parity as usize]);
        outline.iter().for_each(|&pixel| mesh.colored_vertex(projection.point(pixel) + shift, colour));
        (first + 2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(first, last - 1, last));
    }
    painter.add(mesh);
}
