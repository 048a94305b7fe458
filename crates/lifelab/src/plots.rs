//! `--plot`, which means the same in every command: save a plot of the result, as PNG or SVG.

use std::{
    io,
    path::{Path, PathBuf},
};

use lifelab_core::plot::{Figure, PlotFormat};
use lifelab_front::files::{self, Target};

use crate::{Failure, terminal};

/// Files to save a plot to, each of which could be written when it was checked.
pub struct Plots(Vec<(PathBuf, PlotFormat)>);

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
            Target::check(path).map_err(|error| cannot_write(path, error))?;
            Ok((path.clone(), format))
        };
        paths.iter().map(check).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses to share a file with the option of this name.
    pub fn keep_clear_of<'a>(
        &self,
        option: &str,
        paths: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<(), Failure> {
        let place = |path: &Path| match Target::check(path) {
            Ok(Target::File(path)) => {
                Some((path.parent()?.canonicalize().ok()?, path.file_name()?.to_owned()))
            }
            _ => None,
        };
        let is_taken = |path: &PathBuf| {
            self.0.iter().filter_map(|(own, _)| place(own)).any(|own| Some(own) == place(path))
        };
        match paths.into_iter().any(is_taken) {
            true => {
                Err(Failure::usage(format!("--plot and {option} name the same file"))
                    .help("give each its own"))
            }
            false => Ok(()),
        }
    }

    /// Draws the figure, if it is wanted, and saves it wherever it can.
    pub fn save(&self, draw: impl FnOnce() -> Figure) -> Result<(), Failure> {
        if self.is_empty() {
            return Ok(());
        }
        let figure = draw();
        let save = |(path, format): &(PathBuf, _)| {
            files::replace(path, &figure.encode(*format)).map_err(|error| cannot_write(path, error))
        };
        self.0.iter().map(save).fold(Ok(()), Result::and)
    }
}

fn cannot_write(path: &Path, cause: io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {cause}", terminal::name_of(path)))
}
