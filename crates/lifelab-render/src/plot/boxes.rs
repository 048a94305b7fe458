//! Box plots.

use lifelab_analysis::batch::Statistics;

use super::{
    axis::Axis,
    chart::colour,
    figure::{FAINT_INK, Figure, INK, regular, with_opacity},
    frame::{Frame, WIDTH},
};

/// Beyond this ratio of the highest value to the lowest, the quicker boxes would shrink to lines.
const WIDEST_LINEAR: f64 = 20.0;

/// Of a larger sample, only so many values are dots, evenly spaced in rank.
const MOST_DOTS: usize = 200;

/// Any more would make a picture too high to open.
const MOST_GROUPS: usize = 200;

/// Samples side by side.
#[derive(Clone, Debug)]
pub struct BoxPlot {
    /// What it shows.
    pub title: String,
    /// A line under the title, for the conditions.
    pub subtitle: String,
    /// What the values are. It turns logarithmic by itself when they differ more than twentyfold.
    pub axis: Axis,
    /// Each sample with its name, from the top down.
    pub groups: Vec<(String, Vec<f64>)>,
}

impl BoxPlot {
    /// Lays it out.
    pub fn figure(&self) -> Figure {
        let groups = &self.groups[..self.groups.len().min(MOST_GROUPS)];
        let values = || groups.iter().flat_map(|(_, values)| values).copied();
        let (lowest, mut axis) = (values().fold(f64::INFINITY, f64::min), self.axis.clone());
        axis.is_logarithmic |= lowest > 0.0 && values().any(|value| value > WIDEST_LINEAR * lowest);
        let label =
            format!("{}{}", axis.label, if axis.is_logarithmic { " (logarithmic scale)" } else { "" });
        let names = Axis::names("", groups.iter().rev().map(|(name, _)| name.clone()).collect());

        let mut figure = Figure::headed(WIDTH, &self.title, &self.subtitle);
        let height = groups.len().max(2) as f32 * if groups.len() > 12 { 30.0 } else { 56.0 };
        let frame = Frame::add(&mut figure, height, [axis.fit(values(), 8), names.fit([], 0)], [&label, ""]);
        for (index, (_, values)) in groups.iter().enumerate() {
            let mut sorted: Vec<f64> = values.iter().copied().filter(|&value| axis.can_show(value)).collect();
            sorted.sort_by(f64::total_cmp);
            if !sorted.is_empty() {
                add_box(&mut figure, &frame, (groups.len() - 1 - index) as f64, index, &sorted);
            }
        }
        let left_out = match self.groups.len() - groups.len() {
            0 => String::new(),
            count => format!(" {count} more are left out."),
        };
        figure.closed(&format!(
            "A box spans the quartiles, with a bar at the median. Whiskers reach the farthest values within 1.5 \
             times the length of the box. Dots are single values.{left_out}"
        ))
    }
}

fn add_box(figure: &mut Figure, frame: &Frame, level: f64, index: usize, sorted: &[f64]) {
    let spot = |value: f64, rise: f64| frame.spot(value, level + rise);
    let [least, lower, median, upper, most] = hinges(sorted);
    let sides = [spot(lower, -0.3), spot(upper, -0.3), spot(upper, 0.3), spot(lower, 0.3), spot(lower, -0.3)];
    figure.polygon(&sides[..4], with_opacity(colour(index), 60));
    let dots = sorted.len().min(MOST_DOTS);
    for dot in 0..dots {
        // Steps of the golden ratio scatter evenly.
        let rise = 0.44 * ((0.5 + dot as f64 * 0.618_034).fract() - 0.5);
        let value = sorted[dot * (sorted.len() - 1) / (dots - 1).max(1)];
        figure.polygon(regular(spot(value, rise), 2.2, 12, 0.0), with_opacity(colour(index), 170));
    }
    figure.line(sides, 1.2, FAINT_INK);
    for (side, end) in [(lower, least), (upper, most)] {
        figure.line([spot(side, 0.0), spot(end, 0.0)], 1.2, FAINT_INK);
        figure.line([spot(end, -0.14), spot(end, 0.14)], 1.2, FAINT_INK);
    }
    figure.line([spot(median, -0.3), spot(median, 0.3)], 2.5, INK);
}

/// The ends of Tukey's whiskers, and between them the quartiles, interpolated as R and NumPy do.
fn hinges(sorted: &[f64]) -> [f64; 5] {
    let [_, lower, median, upper, _] =
        Statistics::of_values(sorted).quantiles.map(|value| value.unwrap_or(0.0));
    let reach = 1.5 * (upper - lower);
    let within = || sorted.iter().copied().filter(|value| (lower - reach..=upper + reach).contains(value));
    [within().fold(lower, f64::min), lower, median, upper, within().fold(upper, f64::max)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn whiskers_stop_short_of_outliers() {
        assert_eq!(super::hinges(&[1.0, 2.0, 3.0, 4.0, 5.0, 40.0]), [1.0, 2.25, 3.5, 4.75, 5.0]);
        assert_eq!(super::hinges(&[7.0]), [7.0; 5]);
    }
}
