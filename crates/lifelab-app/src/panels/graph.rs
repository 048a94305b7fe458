//! The population over time.

use egui::{Align2, Mesh, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use lifelab_front::wording::grouped;

use crate::theme::{self, ACCENT, GROUND, LINE, MUTED, TEXT};

/// Generations and their populations, in order.
type Samples = [[f64; 2]];

pub fn show(ui: &mut Ui, samples: &Samples) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 170.0), Sense::hover());
    let (painter, font) = (ui.painter(), theme::regular(11.5));
    painter.rect_filled(rect, theme::RADIUS, GROUND);
    let [first, .., last] = samples else {
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Press Play to see a graph",
            theme::regular(13.0),
            MUTED,
        );
        return;
    };
    let (from, to, most) = (amount(first[0]), amount(last[0]), amount(peak(samples)));
    let summary = format!("Population from generation {from} to {to}, at most {most}");
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &summary));

    let plot = rect.shrink2(vec2(10.0, 26.0));
    for y in [plot.top(), plot.center().y, plot.bottom()] {
        painter.hline(plot.x_range(), y, Stroke::new(1.0, LINE));
    }
    paint_area(painter, plot, samples, 0.16);
    let points = points(plot, samples);
    let nearest =
        response.hover_pos().map(|at| points.partition_point(|point| point.x < at.x).min(points.len() - 1));
    if let Some(index) = nearest {
        painter.circle_filled(points[index], 4.0, TEXT);
        let words = format!("{} at generation {}", amount(samples[index][1]), amount(samples[index][0]));
        painter.text(plot.right_top() - vec2(0.0, 5.0), Align2::RIGHT_BOTTOM, words, font.clone(), TEXT);
    }
    // Joins between segments would spike where a population jumps up and down within a pixel.
    painter.extend(
        points.windows(2).map(|pair| Shape::line_segment([pair[0], pair[1]], Stroke::new(1.3, ACCENT))),
    );
    painter.text(plot.left_top() - vec2(0.0, 5.0), Align2::LEFT_BOTTOM, most, font.clone(), MUTED);
    for (at, anchor, text) in [
        (plot.left_bottom(), Align2::LEFT_TOP, from),
        (plot.center_bottom(), Align2::CENTER_TOP, "generation".to_owned()),
        (plot.right_bottom(), Align2::RIGHT_TOP, to),
    ] {
        painter.text(at + vec2(0.0, 5.0), anchor, text, font.clone(), MUTED);
    }
}

/// Shades what lies under the curve.
pub fn paint_area(painter: &Painter, rect: Rect, samples: &Samples, opacity: f32) {
    let mut mesh = Mesh::default();
    for (index, point) in (0..).zip(points(rect, samples)) {
        mesh.colored_vertex(point, ACCENT.gamma_multiply(opacity));
        mesh.colored_vertex(pos2(point.x, rect.bottom()), ACCENT.gamma_multiply(opacity / 2.0));
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(mesh);
}

fn points(rect: Rect, samples: &Samples) -> Vec<Pos2> {
    let [first, .., last] = samples else { return Vec::new() };
    let (length, peak) = (last[0] - first[0], peak(samples));
    let share = |part: f64, whole: f64| if (part / whole).is_finite() { (part / whole) as f32 } else { 0.0 };
    let place = |[generation, population]: &[f64; 2]| {
        rect.lerp_inside(vec2(share(generation - first[0], length), 1.0 - share(*population, peak)))
    };
    samples.iter().map(place).collect()
}

fn peak(samples: &Samples) -> f64 {
    samples.iter().map(|sample| sample[1]).fold(0.0, f64::max)
}

pub fn amount(number: f64) -> String {
    if number < 1e9 { grouped(number.round()) } else { format!("{number:.2e}") }
}
