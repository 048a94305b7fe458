//! The options that say how pictures look, how they are framed and how they move.

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use lifelab_core::{
    BigInt, BigUint, Point, Rect, Snapshot,
    render::{Animation, Camera, Look, Picture, RenderError, Size, Style},
};

use crate::{Failure, numbers, run};

/// What anything that shows cells may choose.
#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct StyleOptions {
    /// The colours and shapes [default: dark]
    #[arg(long, value_name = "NAME", value_parser = looks(), ignore_case = true)]
    look: Option<Look>,

    /// Draw lines between the cells, if they are large enough [default: in every look but dots]
    #[arg(long, overrides_with = "no_grid_lines")]
    grid_lines: bool,

    /// Draw no lines between the cells
    #[arg(long)]
    no_grid_lines: bool,

    /// Write each cell's count of neighbours on it
    #[arg(long)]
    counts: bool,

    /// Add a heading, in which {generation}, {population} and {rule} are filled in. Alone, it gives the generation
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = Style::GENERATION_TITLE)]
    title: Option<String>,
}

impl StyleOptions {
    pub fn style(&self) -> Style {
        Style {
            look: self.look.unwrap_or_default(),
            grid_lines: (self.grid_lines || self.no_grid_lines).then_some(self.grid_lines),
            counts: self.counts,
            title: self.title.clone(),
        }
    }
}

/// What a picture in a file may choose.
#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureOptions {
    #[command(flatten)]
    style: StyleOptions,

    /// The width of a picture, or its width and height, as in 1920x1080 [default: about 800]
    #[arg(long, value_name = "W[xH]", value_parser = pixels)]
    pixels: Option<Size>,

    /// The pixels across a cell, which may be less than 1
    #[arg(long, value_name = "PIXELS", value_parser = cell_size, conflicts_with = "pixels")]
    cell_size: Option<f64>,

    /// The cells to show: the column and row of the top left, then the width and height [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true)]
    region: Option<Rect>,
}

impl PictureOptions {
    /// What was asked for, which must be nothing unless there is a picture to write.
    pub fn picture(&self, is_written: bool) -> Result<Picture, Failure> {
        let size = self.pixels.or(self.cell_size.map(Size::Cell)).unwrap_or_default();
        let picture = Picture { style: self.style.style(), size, region: self.region.clone() };
        if !is_written && (picture != Picture::default() || self.style.look.is_some()) {
            return Err(Failure::usage("options for pictures were given, but no picture is written")
                .help("name one, as in --output life.png or --output life.svg"));
        }
        Ok(picture)
    }
}

/// What a GIF may choose besides.
#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct AnimationOptions {
    /// The generations from one frame of a GIF to the next [default: 1, or enough to keep to 300 frames]
    #[arg(long, value_name = "N", value_parser = numbers::whole)]
    frame_step: Option<BigUint>,

    /// The frames a second, at most 50 [default: from 4 to 20, by their number]
    #[arg(long, value_name = "RATE", alias = "fps")]
    frame_rate: Option<f64>,

    /// Move the view with the pattern [default: for a spaceship, unless --generations is given]
    #[arg(long)]
    follow: bool,
}

impl AnimationOptions {
    /// What was asked for, which must be nothing unless there is a GIF to write.
    pub fn animation(&self, picture: Picture, is_written: bool) -> Result<Animation, Failure> {
        let (step, rate, follow) = (self.frame_step.clone(), self.frame_rate, self.follow);
        if !is_written && (step.is_some() || rate.is_some() || follow) {
            return Err(Failure::usage(
                "--frame-step, --frame-rate and --follow are for a GIF, but none is written",
            )
            .help("name one, as in --output life.gif"));
        }
        Ok(Animation { picture, generations: None, step, rate, follow })
    }
}

/// Refuses, before any step is taken, a picture whose frame is already known and will not do.
pub fn check(picture: &Picture, start: &Snapshot, memory: Option<u64>) -> Result<(), Failure> {
    if picture.region.is_some() || start.space.size().is_some() || matches!(picture.size, Size::Exact(..)) {
        picture.camera(start).and_then(|camera| Picture::check_memory(&camera, memory)).map_err(explain)?;
    }
    if picture.style.counts && (picture.region.is_some() || start.space.size().is_some()) {
        picture.still(start).map_err(explain)?;
    }
    Ok(())
}

pub fn explain(error: RenderError) -> Failure {
    let options = match error {
        RenderError::World(error) => return run::explain(error),
        RenderError::Memory { .. } => {
            return Failure::new(error).help("ask for fewer --pixels, or allow more with --memory");
        }
        RenderError::Size { .. } | RenderError::CountsDoNotFit | RenderError::TooManyCounts => {
            "see --pixels, --cell-size and --region"
        }
        RenderError::Rate(_) => "change --frame-rate",
        RenderError::TooManyFrames | RenderError::ZeroStep => "change --frame-step, or leave it out",
        RenderError::FollowOnGrid => "leave out --follow, or add --edges infinite",
        _ => return error.into(),
    };
    Failure::usage(error).help(options)
}

pub fn looks() -> impl TypedValueParser<Value = Look> {
    let looks = Look::ALL.map(|look| PossibleValue::new(look.name()).help(look.description()));
    PossibleValuesParser::new(looks).try_map(|name| name.parse::<Look>())
}

fn pixels(text: &str) -> Result<Size, String> {
    let side = |text: &str| {
        let side = numbers::word(text).ok().filter(|side| (1..=Picture::MOST_PIXELS.into()).contains(side));
        side.map(|side| side as u32).ok_or(format!(
            "write one side or two, each from 1 to {}, as in 400 or 1920x1080",
            Picture::MOST_PIXELS
        ))
    };
    Ok(match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => Size::Exact(side(width)?, side(height)?),
        None => Size::Width(side(text)?),
    })
}

fn cell_size(text: &str) -> Result<f64, String> {
    let most = Camera::NEAREST.exp2();
    let pixels = text.trim().parse().ok().filter(|&pixels| pixels > 0.0 && pixels <= most);
    pixels.ok_or(format!("write a number above 0 and at most {most}, as in 8 or 0.25"))
}

fn region(text: &str) -> Result<Rect, String> {
    const HOW: &str = "write the left column, the top row, the width and the height, as in -20,-10,40,30";
    let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        return Err(HOW.into());
    };
    let position = |text: &str| match text.strip_prefix(['-', '−']) {
        Some(digits) => numbers::whole(digits).map(|distance| -BigInt::from(distance)),
        None => numbers::whole(text).map(BigInt::from),
    };
    let side = |text: &str| numbers::whole(text).ok().filter(|side| *side != BigUint::ZERO).ok_or(HOW);
    Ok(Rect::new(Point::new(position(x)?, position(y)?), side(width)?, side(height)?))
}
