//! The rectangle that data are drawn in, with its grid, numbers and labels.

use super::{
    axis::Scale,
    figure::{Align, Colour, FAINT_INK, Figure, MARGIN, Spot, Style},
};

/// Of a figure, without a legend.
pub(super) const WIDTH: f32 = 800.0;

const GRID: Colour = [0xe4, 0xe4, 0xe4, 0xff];
const NUMBER: Style = Style { size: 13.0, ..Style::LABEL };

/// A longer name beside an axis is shortened.
const LONGEST_NAME: f32 = 220.0;

pub(super) struct Frame {
    pub x: Scale,
    pub y: Scale,
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
}

impl Frame {
    /// Adds an empty frame of this height at the bottom of a figure.
    pub fn add(figure: &mut Figure, height: f32, scales: [Scale; 2], [x_label, y_label]: [&str; 2]) -> Self {
        let [mut x, mut y] = scales;
        let [x_room, y_room] = [&mut x, &mut y].map(|scale| {
            scale.ticks.iter_mut().for_each(|(_, name)| *name = NUMBER.shortened(name, LONGEST_NAME));
            scale.ticks.iter().map(|(_, name)| NUMBER.room(name)).fold(0.0, f32::max)
        });
        // Frames with short numbers line up, one above another.
        let left = (MARGIN + if y_label.is_empty() { 0.0 } else { 22.0 } + y_room.max(52.0) + 8.0).round();
        let top = figure.height.round() + 14.0;
        let frame = Self { x, y, left, right: WIDTH - MARGIN - 10.0, top, bottom: top + height };

        for (value, name) in &frame.y.ticks {
            let level = frame.spot(frame.x.ends[0], *value)[1].round();
            figure.line([[left, level], [frame.right, level]], 1.0, GRID);
            figure.text([left - 8.0, level + 4.5], name, NUMBER.aligned(Align::End));
        }
        let below = frame.bottom + frame.add_numbers_below(figure, x_room);
        figure.line([[left, top], [left, frame.bottom], [frame.right, frame.bottom]], 1.0, FAINT_INK);

        let label = Style::LABEL.aligned(Align::Middle);
        let text = label.shortened(x_label, frame.right - left);
        figure.text([(left + frame.right) / 2.0, below + 22.0], &text, label);
        if !y_label.is_empty() {
            let text = label.shortened(y_label, height + 40.0);
            figure.text([MARGIN + 11.0, top + height / 2.0], &text, Style { is_turned: true, ..label });
        }
        figure.height = below + 32.0;
        frame
    }

    /// Returns the height that they take. Crowded ones are turned, and then thinned out.
    fn add_numbers_below(&self, figure: &mut Figure, room: f32) -> f32 {
        let place = |value: f64| self.spot(value, self.y.ends[0])[0].round();
        let gaps = self.x.ticks.array_windows().map(|[before, after]| place(after.0) - place(before.0));
        let is_turned = gaps.fold(f32::MAX, f32::min) < room + 4.0;
        let most = ((self.right - self.left) / 17.0) as usize;
        for (value, name) in self.x.ticks.iter().step_by(self.x.ticks.len().div_ceil(most).max(1)) {
            let x = place(*value);
            figure.line([[x, self.top], [x, self.bottom]], 1.0, GRID);
            if is_turned {
                let style = Style { is_turned, align: Align::End, ..NUMBER };
                figure.text([x + 4.5, self.bottom + 8.0], name, style);
            } else {
                let x = x.min(figure.width - 2.0 - NUMBER.room(name) / 2.0);
                figure.text([x, self.bottom + 20.0], name, NUMBER.aligned(Align::Middle));
            }
        }
        if is_turned { room + 8.0 } else { 22.0 }
    }

    pub fn spot(&self, x: f64, y: f64) -> Spot {
        [
            self.left + self.x.share(x) * (self.right - self.left),
            self.bottom - self.y.share(y) * (self.bottom - self.top),
        ]
    }
}
