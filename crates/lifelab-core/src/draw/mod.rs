//! The `draw` operation: pictures, animations and plots. They replay a run from its start, and keep no frames.

mod plots;
mod space_time;

use std::io::Write;

pub use plots::{LogAxes, PlotStyle, check_plot, plot};
use serde::Serialize;

use crate::{
    BigInt, BigUint, Error, ErrorKind, Monitor, Notice, Options, Point, Progress, Rect, Remedy, Rule,
    Snapshot, Space, numbers,
    plot::Figure,
    render::{Animation, Drawable, GifWriter, Look, Picture, Size, Style},
    request::{named, parsed_by, request},
    run::SLICE,
    serial::Big,
    wording::counted,
};

lifelab_model::named_enum! {
    /// The kind of file that a picture is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum Medium {
        /// A still picture of pixels.
        #[default]
        Png = "png",
        /// A still picture of shapes.
        Svg = "svg",
        /// An animation.
        Gif = "gif",
    }
}

impl Medium {
    /// The contents of a plot's file, which is a PNG unless this is SVG.
    pub fn encode(self, figure: &Figure) -> Vec<u8> {
        if self == Self::Svg { figure.svg().into_bytes() } else { figure.png() }
    }
}

request! {
    /// What to draw, and how. What is left out is chosen to suit the pattern.
    #[derive(PartialEq)]
    pub struct Request {
        /// The kind of file.
        #[serde(deserialize_with = "crate::request::parsed")]
        pub format: Medium,
        /// Whether to plot the population over `generations`, and draw no cells.
        #[serde(default)]
        pub plot: bool,
        /// How that plot is labelled and scaled.
        #[serde(flatten)]
        pub plot_style: PlotStyle,
        /// What that plot calls the pattern.
        #[serde(skip)]
        pub subject: Option<String>,
        /// How many generations an animation or a plot covers.
        #[serde(deserialize_with = "crate::request::parsed")]
        pub generations: Option<BigUint>,
        /// Whether to draw lines between the cells.
        #[serde(default)]
        pub grid_lines: Option<bool>,
        /// The colours and shapes [default: dark]
        #[option(long, value_name = "NAME", ignore_case = true)]
        pub look: Option<Look>,
        /// Write each cell's number of live neighbours on it
        #[option(long)]
        pub counts: bool,
        /// Add a heading, in which {generation}, {population} and {rule} are filled in. Without TEXT, it shows the
        /// generation
        #[option(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = Style::GENERATION_TITLE)]
        pub title: Option<String>,
        /// Leave out the key to the colours, which the looks age and changes have under the picture
        #[option(long)]
        pub no_legend: bool,
        /// The width of the picture in pixels, or its width and height, as in 1920x1080 [default: about 800]
        #[option(long, value_name = "W[xH]")]
        pub pixels: Option<Size>,
        /// The width of a cell in pixels, which may be less than 1
        #[option(long, value_name = "PIXELS", conflicts_with = "pixels")]
        pub cell_size: Option<f64>,
        /// The cells to show: the column and row of the top left, then the width and height. A finite grid has 0,0 at its
        /// centre, so a grid of size 50 starts at -25,-25 [default: all]
        #[option(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
        pub region: Option<Rect>,
        /// The generations from one frame of a GIF to the next [default: 1, or more if there would be over 300 frames]
        #[option(long, value_name = "N")]
        pub frame_step: Option<BigUint>,
        /// The frames a second of a GIF, at most 50 [default: from 4 for a short GIF to 20 for a long one]
        #[option(long, value_name = "RATE", alias = "fps")]
        pub frame_rate: Option<f64>,
        /// Move a GIF's view with the pattern [default: only for a spaceship, if no number of generations is given]
        #[option(long)]
        pub follow: bool,
    }
}

/// What was drawn.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The generations from one frame to the next, in a complete animation.
    pub frame_step: Option<Big<BigUint>>,
    /// If the monitor cancelled an animation or a plot, where it ends.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Request {
    /// Before a run from `start`, refuses a picture that is already known to be impossible.
    pub fn check(&self, start: &Snapshot, options: Options) -> Result<(), Error> {
        let animation = self.animation()?;
        animation.check(&start.space)?;
        let picture = animation.picture;
        self.check_region(&start.rule, &start.space)?;
        if start.rule.is_one_dimensional() && self.format != Medium::Gif {
            return space_time::check(
                start.space.width().unwrap_or(1),
                &self.generations.clone().unwrap_or_default(),
            );
        }
        let is_framed = picture.region.is_some() || start.space.size().is_some();
        if is_framed || matches!(picture.size, Size::Exact(..)) {
            Picture::check_memory(&picture.camera(start)?, self.format == Medium::Gif, options.memory)?;
        }
        if is_framed && picture.style.counts {
            picture.still(start)?;
        }
        Ok(())
    }

    /// Whether a still picture needs an earlier state too: for ages or changes, or for the rows of a space-time picture.
    pub fn shows_past(&self, rule: &Rule) -> bool {
        rule.is_one_dimensional() || self.look.is_some_and(|look| look.history_depth() > 0)
    }

    /// Refuses a region that lies mostly off the grid, as one does that is counted from the wrong place. One that holds
    /// the whole grid only adds a margin.
    fn check_region(&self, rule: &Rule, space: &Space) -> Result<(), Error> {
        let Some(region) = &self.region else { return Ok(()) };
        // The rows of a space-time picture are generations.
        let rows = space.height().filter(|_| !rule.is_one_dimensional());
        let grid = Space::new(space.width(), rows, Default::default())
            .unwrap_or_default()
            .spanned_by(region.clone());
        let cells = |area: &Rect| &area.width * &area.height;
        let shared = region.intersection(&grid).as_ref().map(cells).unwrap_or_default();
        if 2u8 * &shared >= cells(region) || shared == cells(&grid) {
            return Ok(());
        }
        let [x, y] = [space.width(), rows].map(|side| -(side.unwrap_or(0) as i64 / 2));
        let cause = format!("only {}% of the region lies on the grid", 100u8 * shared / cells(region));
        Err(Error::usage(cause, Some(Remedy::MoveRegion(x, y))))
    }

    /// The same in the renderer's terms, for a caller that draws in slices.
    pub fn animation(&self) -> Result<Animation, Error> {
        if self.pixels.is_some() && self.cell_size.is_some() {
            return Err(Error::usage("give either the size of the picture or the size of a cell", None));
        }
        let Self { look, grid_lines, counts, title, region, generations, frame_step: step, follow, .. } =
            self.clone();
        let style =
            Style { look: look.unwrap_or_default(), grid_lines, counts, title, legend: !self.no_legend };
        let size = self.pixels.or(self.cell_size.map(Size::Cell)).unwrap_or_default();
        let picture = Picture { style, size, region };
        Ok(Animation { picture, generations, step, rate: self.frame_rate, follow, is_selection: false })
    }
}

/// Writes a still picture of `start`, or an animation or a plot of a run from it.
pub fn draw(
    start: &Snapshot,
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
    sink: &mut dyn Write,
) -> Result<Report, Error> {
    match (request.plot, request.format, &request.generations) {
        (false, Medium::Gif, _) => {
            request.check_region(&start.rule, &start.space)?;
            animate(GifWriter::new(&request.animation()?, start.clone(), options, sink)?, monitor)
        }
        (false, ..) => still(Vec::new(), start, request, options, monitor, sink).map(|()| Report::default()),
        (true, Medium::Png | Medium::Svg, Some(steps)) => {
            let (figure, notices) = plot(start, steps, request, options, monitor)?;
            sink.write_all(&request.format.encode(&figure))?;
            Ok(Report { frame_step: None, notices })
        }
        (true, ..) => Err(Error::usage("a plot is a PNG or SVG of a given number of generations", None)),
    }
}

/// Writes a PNG or SVG picture of `last`. A look that shows ages or changes replays the run from `history`, which is an
/// earlier state and then the state after each edit. A one-dimensional rule shows every generation since the first of those.
pub fn still(
    history: Vec<Snapshot>,
    last: &dyn Drawable,
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
    sink: &mut dyn Write,
) -> Result<(), Error> {
    request.check_region(last.rule(), last.space())?;
    if let Some(start) = history
        .first()
        .filter(|start| last.rule().is_one_dimensional() && start.generation < *last.generation())
    {
        let (cells, request) = space_time::diagram(start, last, request, options, monitor)?;
        return still(Vec::new(), &cells, &request, options, monitor, sink);
    }
    let mut replay = request.animation()?.picture.replay(history, options, last)?;
    while replay.advance(SLICE)? == Progress::BudgetSpent {
        monitor.check()?;
    }
    let (still, is_svg) = (replay.still(last)?, request.format == Medium::Svg);
    Ok(if is_svg { still.write_svg(sink) } else { still.write_png(sink) }?)
}

fn animate(mut writer: GifWriter<impl Write>, monitor: &dyn Monitor) -> Result<Report, Error> {
    while writer.advance(SLICE)? == Progress::BudgetSpent && !monitor.is_cancelled() {
        monitor.report(&((writer.fraction_done() * 1000.0) as u32).into(), Some(&1000u32.into()));
    }
    let (frame_step, frames) = (writer.step().cloned().map(Big), writer.frames());
    if frame_step.is_none() && frames == 0 {
        return Err(interrupted("interrupted before the first frame"));
    }
    writer.finish()?;
    let cut =
        frame_step.is_none().then(|| format!("the animation ends after {}", counted(frames, "frame")).into());
    Ok(Report { frame_step, notices: Vec::from_iter(cut) })
}

fn interrupted(cause: &str) -> Error {
    Error::new(ErrorKind::Cancelled, cause, None)
}

named!(Medium, "format", Self::ALL, Self::name);

parsed_by!(Size, |text: &str| {
    let most = Picture::MOST_PIXELS;
    let side = |text: &str| {
        let how = |_| format!("write one side or two, each from 1 to {most} pixels, as in 400 or 1920x1080");
        numbers::up_to(most.into(), text).map(|side| side as u32).map_err(how)
    };
    Ok(match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => Self::Exact(side(width)?, side(height)?),
        None => Self::Width(side(text)?),
    })
});

parsed_by!(Rect, |text: &str| {
    const HOW: &str = "write the left column, the top row, the width and the height, as in -20,-10,40,30";
    let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        return Err(HOW.into());
    };
    let position = |text: &str| match text.strip_prefix(['-', '−']) {
        Some(digits) => numbers::whole(digits).map(|distance| -BigInt::from(distance)),
        None => numbers::whole(text).map(BigInt::from),
    };
    let side = |text: &str| {
        let side = numbers::whole(text).ok().filter(|side| *side != BigUint::ZERO);
        side.ok_or("the width and the height of a region must be at least 1")
    };
    Ok(Self::new(Point::new(position(x)?, position(y)?), side(width)?, side(height)?))
});
