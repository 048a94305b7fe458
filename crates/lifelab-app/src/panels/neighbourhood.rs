//! A neighbourhood, drawn in its own lattice, whose cells are clicked in and out.

use egui::{CursorIcon, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};
use lifelab_core::{
    Lattice, Point, Rule, Space,
    render::{Camera, Tiling},
};

use crate::{
    canvas::Projection,
    theme::{ACCENT, HOVERED, PANEL, RAISED, TEXT},
};

/// Returns the offset of the cell that was clicked.
pub fn show(ui: &mut Ui, rule: &Rule) -> Option<(i64, i64)> {
    let neighbours = rule.neighbours();
    let (across, down) = neighbours.reach();
    let range = across.max(down).max(2);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::hover());
    let projection = Projection { rect, pixels_per_point: 1.0 };
    let mut camera = Camera::new(rect.width() as u32, rect.height() as u32, Tiling::of(rule, &Space::PLANE));
    let side = (2 * range + 1) as u64;
    camera.fit(&lifelab_core::Rect::new(Point::new(-range, -range), side, side));

    let mut clicked = None;
    for (dx, dy) in (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy))) {
        let (cell, is_counted) = (Point::new(dx, dy), neighbours.weight(dx, dy) != 0);
        if rule.lattice() == Lattice::Hexagonal && (dx - dy).abs() > range && !is_counted {
            continue;
        }
        let corners: Vec<_> =
            camera.outline(&cell).into_iter().map(|pixel| projection.point(pixel)).collect();
        let mut fill = if is_counted { ACCENT } else { RAISED };
        if (dx, dy) == (0, 0) {
            fill = TEXT;
        } else {
            // The boxes of triangles overlap, so each answers only near its middle.
            let share = if corners.len() == 3 { 0.5 } else { 0.9 };
            let size = Rect::from_points(&corners).size() * share;
            let target = Rect::from_center_size(projection.point(camera.position(&cell)), size);
            let response = ui.interact(target, ui.make_persistent_id((dx, dy)), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(Role::CheckBox, true, is_counted, format!("Neighbour {dx}, {dy}"))
            });
            if response.hovered() || response.has_focus() {
                fill = if is_counted { ACCENT.lerp_to_gamma(TEXT, 0.4) } else { HOVERED };
            }
            if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                clicked = Some((dx, dy));
            }
        }
        ui.painter().add(Shape::convex_polygon(corners, fill, Stroke::new(2.0, PANEL)));
    }
    clicked
}
