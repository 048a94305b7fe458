//! The options that say how pictures look, how they are framed and how they move.

use clap::Args;
use lifelab_core::{
    draw::{Medium, Request},
    render::Camera,
};

use crate::Failure;

#[derive(Args)]
#[command(next_help_heading = "Pictures", mut_arg("cell_size", |option| option.value_parser(cell_size)))]
pub struct PictureOptions {
    /// Draw lines between the cells, if they are large enough [default: in every look but dots]
    #[arg(long, overrides_with = "no_grid_lines")]
    grid_lines: bool,

    /// Draw no lines between the cells
    #[arg(long)]
    no_grid_lines: bool,

    #[command(flatten)]
    pub request: Request,
}

impl PictureOptions {
    /// What was asked for, which must all apply to the kinds of picture that are `written`.
    pub fn request(&self, written: &[Medium]) -> Result<Request, Failure> {
        let grid_lines = (self.grid_lines || self.no_grid_lines).then_some(self.grid_lines);
        let picture = Request { grid_lines, ..self.request.clone() };
        let is_animated = picture.frame_step.is_some() || picture.frame_rate.is_some() || picture.follow;
        if is_animated && !written.contains(&Medium::Gif) {
            let cause = "--frame-step, --frame-rate and --follow are for a GIF, but none is written";
            return Err(Failure::usage(cause).help("name one, as in `lifelab run --output life.gif`"));
        }
        if written.is_empty() && picture != Request::default() {
            return Err(Failure::usage("options for pictures were given, but no picture is written")
                .help("name one, as in --output life.png or --output life.svg"));
        }
        Ok(picture)
    }
}

fn cell_size(text: &str) -> Result<f64, String> {
    let most = Camera::NEAREST.exp2();
    let pixels = text.trim().parse().ok().filter(|&pixels| pixels > 0.0 && pixels <= most);
    pixels.ok_or(format!("write a number above 0 and at most {most}, as in 8 or 0.25"))
}
