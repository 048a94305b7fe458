//! Series of points, joined by lines.

use super::{
    axis::{Axis, Unit, grouped},
    figure::{Colour, Figure, MARGIN, PAPER, Spot, Style, regular, with_opacity},
    frame::{Frame, WIDTH},
    svg::pieces,
};
use crate::render::rgb;

/// Okabe and Ito's, but for the yellow, which is too faint on white.
const COLOURS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0x333333, 0xcc79a7, 0xe69f00, 0x56b4e9];

/// The radius, sides and turn of each mark. There is one fewer than of colours, so that pairs do not repeat.
const SHAPES: [(f32, u8, f32); 6] =
    [(4.0, 20, 0.0), (5.0, 4, 0.125), (5.5, 3, 0.0), (5.0, 4, 0.0), (5.5, 3, 0.5), (5.5, 3, 0.25)];

/// More series than these cannot be told apart, so they are drawn alike and not named.
const MOST_NAMED: usize = 14;

/// Marks on more points than these would hide the line.
const MOST_MARKED: usize = 60;

/// One quantity against another.
#[derive(Clone, Debug)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// A line under the title, for the conditions.
    pub subtitle: String,
    /// The axis across.
    pub x: Axis,
    /// The axis upward. Unless it is logarithmic, it takes in zero.
    pub y: Axis,
    /// The curves.
    pub series: Vec<Series>,
    /// Small print at the bottom, such as what the spreads are.
    pub note: String,
}

/// One curve of a [`Chart`].
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Its name in the legend, unless that is empty.
    pub name: String,
    /// Its points, in the order in which they are joined. One that is not a number leaves a gap.
    pub data: Vec<Datum>,
}

/// One point of a [`Series`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datum {
    /// How far across it lies.
    pub x: f64,
    /// How far up it lies.
    pub y: f64,
    /// A range about `y`, such as the quartiles.
    pub spread: Option<[f64; 2]>,
    /// Whether to draw its mark hollow, as for a value that is only a bound.
    pub is_hollow: bool,
}

impl Datum {
    /// A plain point.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, spread: None, is_hollow: false }
    }
}

impl Chart {
    /// Lays it out.
    pub fn figure(&self) -> Figure {
        self.above(None)
    }

    /// Lays it out over any `lower` chart of the same series, which has no headings, legend or note of its own.
    pub fn above(&self, lower: Option<&Self>) -> Figure {
        let legend = self.legend().map(|(_, name)| Style::LABEL.room(&name) + 42.0).fold(0.0, f32::max);
        let mut figure = Figure::headed(WIDTH + legend.ceil(), &self.title, &self.subtitle);
        let frame = self.add_to(&mut figure, if lower.is_some() { 260.0 } else { 380.0 });
        if let Some(lower) = lower {
            lower.add_to(&mut figure, 260.0);
        }
        for (row, (index, name)) in self.legend().enumerate() {
            let [x, y] = [WIDTH - MARGIN + 6.0, frame.top + 8.0 + 20.0 * row as f32];
            figure.line([[x, y], [x + 28.0, y]], 2.0, colour(index));
            add_mark(&mut figure, [x + 14.0, y], index, false);
            figure.text([x + 36.0, y + 5.0], &name, Style::LABEL);
        }
        figure.closed(&match self.series.len() {
            ..=MOST_NAMED => self.note.clone(),
            count => format!("{} The {} curves are too many to name.", self.note, grouped(count)),
        })
    }

    fn legend(&self) -> impl Iterator<Item = (usize, String)> {
        let names = self.series.iter().map(|series| Style::LABEL.shortened(&series.name, 300.0));
        names.take_while(|_| self.series.len() <= MOST_NAMED).enumerate().filter(|(_, name)| !name.is_empty())
    }

    /// Adds the frame and the series at the bottom of a figure.
    fn add_to(&self, figure: &mut Figure, height: f32) -> Frame {
        let data = || self.series.iter().flat_map(|series| &series.data);
        let levels = data().flat_map(|datum| datum.spread.into_iter().flatten().chain([datum.y]));
        let scales = [self.x.fit(data().map(|datum| datum.x), 8), self.y.fit(levels.chain([0.0]), 7)];
        let frame = Frame::add(figure, height, scales, [&self.x.label, &self.y.label]);
        if self.series.len() > MOST_NAMED {
            for data in self.series.iter().flat_map(|series| self.stretches(series)) {
                let path: Vec<_> = data.iter().map(|datum| frame.spot(datum.x, datum.y)).collect();
                let colour = with_opacity(colour(0), 110);
                match path[..] {
                    [only] => figure.polygon(regular(only, 2.0, 8, 0.0), colour),
                    _ => figure.line(path, 1.0, colour),
                }
            }
            return frame;
        }
        // Every spread lies behind every line.
        for draw in [Self::add_spread, Self::add_curve] {
            for (index, series) in self.series.iter().enumerate() {
                self.stretches(series).for_each(|data| draw(self, figure, &frame, index, data));
            }
        }
        frame
    }

    /// The parts of a series between its gaps.
    fn stretches<'a>(&self, series: &'a Series) -> impl Iterator<Item = &'a [Datum]> {
        series.data.split(|datum| !self.x.can_show(datum.x) || !self.y.can_show(datum.y))
    }

    fn is_joined(&self) -> bool {
        !matches!(self.x.unit, Unit::Names(_))
    }

    /// Along an axis of names the series stand side by side, so that none hides another.
    fn spot(&self, frame: &Frame, index: usize, x: f64, y: f64) -> Spot {
        let shift = 0.6 * ((index as f64 + 0.5) / self.series.len() as f64 - 0.5);
        frame.spot(if self.is_joined() { x } else { x + shift }, y)
    }

    fn add_spread(&self, figure: &mut Figure, frame: &Frame, index: usize, data: &[Datum]) {
        for data in data.split(|datum| datum.spread.is_none_or(|ends| ends.iter().any(|end| end.is_nan()))) {
            let ends = |datum: &Datum| Some(datum.spread?.map(|y| self.spot(frame, index, datum.x, y)));
            let bars: Vec<[Spot; 2]> = data.iter().filter_map(ends).collect();
            if self.is_joined() && bars.len() > 1 && self.series.len() <= 4 {
                for bars in pieces(&bars) {
                    let band = bars.iter().map(|bar| bar[0]).chain(bars.iter().rev().map(|bar| bar[1]));
                    figure.polygon(band.collect::<Vec<_>>(), with_opacity(colour(index), 38));
                }
            } else {
                bars.into_iter().for_each(|bar| figure.line(bar, 1.5, with_opacity(colour(index), 150)));
            }
        }
    }

    fn add_curve(&self, figure: &mut Figure, frame: &Frame, index: usize, data: &[Datum]) {
        let path: Vec<Spot> = data.iter().map(|datum| self.spot(frame, index, datum.x, datum.y)).collect();
        if self.is_joined() {
            figure.line(path.clone(), if data.len() > 300 { 1.2 } else { 2.0 }, colour(index));
        }
        let is_staircase = data.array_windows().any(|[before, after]| before.x == after.x);
        let is_marked = self.series[index].data.len() <= MOST_MARKED && !is_staircase;
        // A stretch that is too short to show as a line is a dot.
        let is_near = |[x, y]: &Spot| (x - path[0][0]).hypot(y - path[0][1]) < 2.0;
        if !is_marked && !path.is_empty() && path.iter().all(is_near) {
            figure.polygon(regular(path[0], 1.7, 12, 0.0), colour(index));
        }
        for (datum, spot) in data.iter().zip(path) {
            if is_marked || datum.is_hollow || !self.is_joined() {
                add_mark(figure, spot, index, datum.is_hollow);
            }
        }
    }
}

pub(super) fn colour(index: usize) -> Colour {
    rgb(COLOURS[index % COLOURS.len()])
}

fn add_mark(figure: &mut Figure, spot: Spot, index: usize, is_hollow: bool) {
    let (radius, sides, turn) = SHAPES[index % SHAPES.len()];
    figure.polygon(regular(spot, radius + if is_hollow { 1.0 } else { 0.0 }, sides, turn), colour(index));
    if is_hollow {
        figure.polygon(regular(spot, 0.7 * radius, sides, turn), PAPER);
    }
}
