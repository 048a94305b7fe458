//! `--plot`, which means the same in every command: save a plot of the result, as PNG or SVG.

use std::path::PathBuf;

use lifelab_core::plot::{Figure, PlotFormat};

use crate::{Failure, output::Destination, terminal, unfinished::Work};

/// Files to save a plot to, each of which could be written when it was checked.
pub struct Plots(Vec<(Destination, PlotFormat)>);

impl Plots {
    pub fn check(paths: &[PathBuf]) -> Result<Self, Failure> {
        let check = |path: &PathBuf| {
            let format = PlotFormat::from_path(path).ok_or_else(|| {
                Failure::usage(format!(
                    "a plot is a PNG or SVG file, but {} is neither",
                    terminal::name_of(path)
                ))
                .help("give a name such as plot.png or plot.svg")
            })?;
            Ok((Destination::check(path)?, format))
        };
        paths.iter().map(check).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Draws the figure, if it is wanted, and saves it wherever it can.
    pub fn save(&self, work: Work, draw: impl FnOnce() -> Figure) -> Result<(), Failure> {
        if self.is_empty() {
            return Ok(());
        }
        let figure = draw();
        self.0
            .iter()
            .map(|(place, format)| place.save(work, &figure.encode(*format)))
            .fold(Ok(()), Result::and)
    }
}
