//! The population over time.

use egui::{
    Align, Align2, Mesh, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use lifelab_core::wording::grouped;

use crate::theme::{self, ACCENT, GROUND, LINE, MUTED, TEXT};

/// Generations and their populations, in order. A pair that is not a number marks a gap.
type Samples = [[f64; 2]];

/// Dots keep this many points apart, so that they are not taken for a line.
const DOT_SPACING: f32 = 5.0;

pub fn show(ui: &mut Ui, samples: &Samples) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 170.0), Sense::hover());
    let (painter, font) = (ui.painter(), theme::regular(11.5));
    painter.rect_filled(rect, theme::RADIUS, GROUND);
    let [first, .., last] = samples else {
        let hint = "Press Play to see a graph";
        painter.text(rect.center(), Align2::CENTER_CENTER, hint, theme::regular(13.0), MUTED);
        return;
    };
    let (from, to, most) = (amount(first[0]), amount(last[0]), amount(peak(samples)));
    let has_gaps = samples.iter().any(|sample| sample[0].is_nan());
    let caveat = if has_gaps { " where it was measured" } else { "" };
    let summary = format!("Population from generation {from} to {to}, at most {most}{caveat}");
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &summary));

    let plot = rect.shrink2(vec2(10.0, 26.0));
    for y in [plot.top(), plot.center().y, plot.bottom()] {
        painter.hline(plot.x_range(), y, Stroke::new(1.0, LINE));
    }
    let (points, dots) = paint_area(painter, plot, samples);
    // Joins between segments would spike where a population jumps up and down within a pixel.
    // A level run is one segment, since many tiny ones look dotted.
    let levels = points.chunk_by(|one, next| one.y == next.y);
    let corners: Vec<Pos2> = levels.flat_map(|level| [level[0], level[level.len() - 1]]).collect();
    let segments =
        corners.array_windows().filter(|[from, to]| from.is_finite() && to.is_finite() && from != to);
    painter.extend(segments.map(|&ends| Shape::line_segment(ends, Stroke::new(1.3, ACCENT))));
    painter.extend(dots.iter().map(|&dot| Shape::circle_filled(dot, 1.4, ACCENT)));
    let nearest = response.hover_pos().and_then(|at| {
        let distance = |index: &usize| ((points[*index] - at) * vec2(8.0, 1.0)).length_sq();
        let known = (0..points.len()).filter(|&index| points[index].is_finite());
        known.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    });
    let label = |at: Pos2, anchor: Align2, text: &str, colour| {
        let gap = if anchor.y() == Align::Max { -5.0 } else { 5.0 };
        painter.text(at + vec2(0.0, gap), anchor, text, font.clone(), colour);
    };
    let is_wide_gap = |[before, gap, after]: &[Pos2; 3]| !gap.is_finite() && after.x - before.x > 1.5;
    if let Some(index) = nearest {
        painter.circle_filled(points[index], 4.0, TEXT);
        let [generation, population] = samples[index].map(amount);
        let words = format!("{population} at generation {generation}");
        label(plot.right_top(), Align2::RIGHT_BOTTOM, &words, TEXT);
    } else if points.array_windows().any(is_wide_gap) || dots.len() > 2 {
        label(plot.right_top(), Align2::RIGHT_BOTTOM, "measured only at the dots", MUTED);
    }
    label(plot.left_top(), Align2::LEFT_BOTTOM, &most, MUTED);
    label(plot.left_bottom(), Align2::LEFT_TOP, &from, MUTED);
    label(plot.center_bottom(), Align2::CENTER_TOP, "generation", MUTED);
    label(plot.right_bottom(), Align2::RIGHT_TOP, &to, MUTED);
}

/// Shades what lies under the curve, and under each dot. Returns the points of the curve, and the dots.
pub fn paint_area(painter: &Painter, rect: Rect, samples: &Samples) -> (Vec<Pos2>, Vec<Pos2>) {
    const OPACITY: f32 = 0.16;
    let (points, mut mesh) = (points(rect, samples), Mesh::default());
    let dots = dots(&points);
    let stems: Vec<_> = dots.iter().map(|&dot| [dot - vec2(0.75, 0.0), dot + vec2(0.75, 0.0)]).collect();
    for stretch in stretches(&points).chain(stems.iter().map(|stem| &stem[..])) {
        for (index, &point) in stretch.iter().enumerate() {
            let top = mesh.vertices.len() as u32;
            mesh.colored_vertex(point, ACCENT.gamma_multiply(OPACITY));
            mesh.colored_vertex(pos2(point.x, rect.bottom()), ACCENT.gamma_multiply(OPACITY / 2.0));
            if index > 0 {
                mesh.add_triangle(top - 2, top - 1, top);
                mesh.add_triangle(top - 1, top, top + 1);
            }
        }
    }
    painter.add(mesh);
    (points, dots)
}

/// The parts of the curve between its gaps.
fn stretches(points: &[Pos2]) -> impl Iterator<Item = &[Pos2]> {
    points.split(|point| !point.is_finite()).filter(|stretch| !stretch.is_empty())
}

/// The stretches that are too short to show as lines.
fn dots(points: &[Pos2]) -> Vec<Pos2> {
    let is_short = |stretch: &&[Pos2]| stretch.iter().all(|point| point.distance(stretch[0]) < 1.5);
    let mut dots: Vec<Pos2> = stretches(points).filter(is_short).map(|stretch| stretch[0]).collect();
    dots.dedup_by(|later, kept| later.distance(*kept) < DOT_SPACING);
    dots
}

fn points(rect: Rect, samples: &Samples) -> Vec<Pos2> {
    let [first, .., last] = samples else { return Vec::new() };
    let (length, peak) = (last[0] - first[0], peak(samples));
    let share = |part: f64, whole: f64| if (part / whole).is_finite() { (part / whole) as f32 } else { 0.0 };
    let place = |&[generation, population]: &[f64; 2]| match generation.is_nan() {
        true => pos2(f32::NAN, f32::NAN),
        false => rect.lerp_inside(vec2(share(generation - first[0], length), 1.0 - share(population, peak))),
    };
    samples.iter().map(place).collect()
}

fn peak(samples: &Samples) -> f64 {
    samples.iter().map(|sample| sample[1]).fold(0.0, f64::max)
}

pub fn amount(number: f64) -> String {
    if number < 1e9 { grouped(number.round()) } else { format!("{number:.2e}") }
}
