//! The options that say how pictures look, how they are framed and how they move.

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use lifelab_core::{
    BigUint, Rect,
    draw::Request,
    render::{Camera, Look, Size, Style},
    serial::Parse,
};

use crate::{Failure, numbers};

/// The options of every picture.
#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureOptions {
    /// The colours and shapes [default: dark]
    #[arg(long, value_name = "NAME", value_parser = looks(), ignore_case = true)]
    look: Option<Look>,

    /// Draw lines between the cells, if they are large enough [default: in every look but dots]
    #[arg(long, overrides_with = "no_grid_lines")]
    grid_lines: bool,

    /// Draw no lines between the cells
    #[arg(long)]
    no_grid_lines: bool,

    /// Write each cell's number of live neighbours on it
    #[arg(long)]
    counts: bool,

    /// Add a heading, in which {generation}, {population} and {rule} are filled in. Without TEXT, it shows the
    /// generation
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = Style::GENERATION_TITLE)]
    title: Option<String>,

    /// The width of the picture in pixels, or its width and height, as in 1920x1080 [default: about 800]
    #[arg(long, value_name = "W[xH]", value_parser = Size::parse)]
    pixels: Option<Size>,

    /// The width of a cell in pixels, which may be less than 1
    #[arg(long, value_name = "PIXELS", value_parser = cell_size, conflicts_with = "pixels")]
    cell_size: Option<f64>,

    /// The cells to show: the column and row of the top left, then the width and height [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = Rect::parse, allow_hyphen_values = true)]
    region: Option<Rect>,
}

impl PictureOptions {
    /// What was asked for, which must be nothing unless there is a picture to write.
    pub fn request(&self, is_written: bool) -> Result<Request, Failure> {
        let Self { look, counts, pixels, cell_size, .. } = *self;
        let grid_lines = (self.grid_lines || self.no_grid_lines).then_some(self.grid_lines);
        let (title, region) = (self.title.clone(), self.region.clone());
        let picture =
            Request { look, grid_lines, counts, title, pixels, cell_size, region, ..Request::default() };
        if !is_written && picture != Request::default() {
            return Err(Failure::usage("options for pictures were given, but no picture is written")
                .help("name one, as in --output life.png or --output life.svg"));
        }
        Ok(picture)
    }
}

/// The further options of a GIF.
#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct AnimationOptions {
    /// The generations from one frame of a GIF to the next [default: 1, or more if there would be over 300 frames]
    #[arg(long, value_name = "N", value_parser = numbers::whole)]
    frame_step: Option<BigUint>,

    /// The frames a second of a GIF, at most 50 [default: from 4 for a short GIF to 20 for a long one]
    #[arg(long, value_name = "RATE", alias = "fps")]
    frame_rate: Option<f64>,

    /// Move a GIF's view with the pattern [default: a spaceship is followed, unless --generations is given]
    #[arg(long)]
    follow: bool,
}

impl AnimationOptions {
    /// `picture` with these options, of which there must be none unless there is a GIF to write.
    pub fn added_to(&self, picture: Request, is_written: bool) -> Result<Request, Failure> {
        let (frame_step, frame_rate, follow) = (self.frame_step.clone(), self.frame_rate, self.follow);
        if !is_written && (frame_step.is_some() || frame_rate.is_some() || follow) {
            return Err(Failure::usage(
                "--frame-step, --frame-rate and --follow are for a GIF, but none is written",
            )
            .help("name one, as in --output life.gif"));
        }
        Ok(Request { frame_step, frame_rate, follow, ..picture })
    }
}

pub fn looks() -> impl TypedValueParser<Value = Look> {
    let looks = Look::ALL.map(|look| PossibleValue::new(look.name()).help(look.description()));
    PossibleValuesParser::new(looks).try_map(|name| name.parse::<Look>())
}

fn cell_size(text: &str) -> Result<f64, String> {
    let most = Camera::NEAREST.exp2();
    let pixels = text.trim().parse().ok().filter(|&pixels| pixels > 0.0 && pixels <= most);
    pixels.ok_or(format!("write a number above 0 and at most {most}, as in 8 or 0.25"))
}
