//! All that a command writes. Each output is checked before the work, and a failure never harms a file.

mod destination;
mod patterns;
pub mod table;
mod unfinished;

use std::path::{Path, PathBuf};

pub use destination::Destination;
use destination::is_standard;
use lifelab_core::{
    draw::{Medium, PlotStyle},
    files::Target,
    open::place_of,
    plot::Figure,
    save::FileKind,
    wording::name_of,
};
pub use patterns::{PatternFiles, PatternOptions};
use serde::Serialize;
pub use unfinished::Work;

use crate::{Failure, terminal};

/// Keeps a command's outputs off each other and off its inputs, and prints its report where there is room.
#[derive(Default)]
pub struct Outputs {
    is_json: bool,
    /// The files that are read, each by its one name.
    inputs: Vec<PathBuf>,
    /// The file of the start, which only a pattern may replace.
    start: Option<PathBuf>,
    /// The files that are written, or `-`, each with the option that names it.
    claimed: Vec<(PathBuf, &'static str)>,
}

impl Outputs {
    /// For a command that reads these `inputs` and perhaps a `start`. Among them, `-` is standard input.
    pub fn new<'a>(is_json: bool, start: Option<&Path>, inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        let inputs = inputs.into_iter().filter_map(place_of_input).collect();
        let claimed = Vec::from_iter(is_json.then(|| ("-".into(), "--json")));
        Self { is_json, inputs, start: start.and_then(place_of_input), claimed }
    }

    /// The files that `--plot` names.
    pub fn plots(&mut self, paths: &[PathBuf]) -> Result<Plots, Failure> {
        let check = |path: &PathBuf| {
            self.claim("--plot", path, false)?;
            let cause = format!("a plot is a PNG or SVG file, but {} is neither", name_of(path));
            let unknown = Failure::usage(cause).help("give a name such as plot.png or plot.svg");
            let medium = FileKind::from_path(path).ok().and_then(FileKind::picture);
            Ok((medium.filter(|&medium| medium != Medium::Gif).ok_or(unknown)?, Destination::check(path)?))
        };
        paths.iter().map(check).collect::<Result<_, _>>().map(Plots)
    }

    /// Notes the file that `--checkpoint` names, which is read as well as written.
    pub fn checkpoint(&mut self, path: &Option<PathBuf>) -> Result<(), Failure> {
        match path {
            Some(path) if is_standard(path) => Err(Failure::usage("a checkpoint needs a file of its own")),
            Some(path) => self.claim("--checkpoint", path, false),
            None => Ok(()),
        }
    }

    fn claim(&mut self, option: &'static str, path: &Path, is_pattern: bool) -> Result<(), Failure> {
        let place = match Target::locate(path) {
            _ if is_standard(path) => "-".into(),
            Ok(Target::File(place) | Target::Stream(place)) if place != Path::new("/dev/null") => place,
            // What cannot be written is refused when it is opened.
            _ => return Ok(()),
        };
        let name = name_of(path);
        let (cause, help) = match self.claimed.iter().find(|(other, _)| *other == place) {
            Some((_, other)) if is_standard(path) => {
                (format!("{other} and {option} cannot share standard output"), "save one of them to a file")
            }
            Some((_, other)) => {
                (format!("{other} and {option} name the same file, {name}"), "give each output its own name")
            }
            None if self.inputs.contains(&place) || !is_pattern && self.start.as_ref() == Some(&place) => (
                format!("{option} would replace {name}, which is being read"),
                "give the output another name",
            ),
            None => {
                self.claimed.push((place, option));
                return Ok(());
            }
        };
        Err(Failure::usage(cause).help(help))
    }

    /// Whether a pattern or a table goes to standard output, which then has room for nothing else.
    pub fn is_piped(&self) -> bool {
        !self.is_json && self.claimed.iter().any(|(place, _)| is_standard(place))
    }

    /// Prints a part of the report in words, unless JSON was asked for.
    pub fn say(&self, words: impl FnOnce() -> String) -> Result<(), Failure> {
        if self.is_piped() {
            terminal::print_aside(&words());
        } else if !self.is_json {
            terminal::print(&words())?;
        }
        Ok(())
    }

    /// Prints the report as JSON, or else the rest of it in words.
    pub fn report(&self, report: &impl Serialize, words: impl FnOnce() -> String) -> Result<(), Failure> {
        if self.is_json { terminal::print_json(report) } else { self.say(words) }
    }
}

/// The one name of the file that `path` reads, if that is an ordinary file.
fn place_of_input(path: &Path) -> Option<PathBuf> {
    place_of(if path == "-" { Path::new("/dev/stdin") } else { path })
}

/// The files to save a plot to.
pub struct Plots(Vec<(Medium, Destination)>);

impl Plots {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses a style that no plot would have.
    pub fn check_style(&self, style: &PlotStyle) -> Result<(), Failure> {
        let unused = Failure::usage("options for a plot were given, but no plot is written");
        if self.is_empty() && *style != PlotStyle::default() {
            Err(unused.help("name one, as in --plot plot.png"))
        } else {
            Ok(())
        }
    }

    /// Draws the figure, if it is wanted, and saves it wherever it can.
    pub fn save(&self, work: Work, draw: impl FnOnce() -> Figure) -> Result<(), Failure> {
        let Some(figure) = (!self.is_empty()).then(draw) else { return Ok(()) };
        self.0.iter().map(|(format, file)| file.save(work, &format.encode(&figure))).fold(Ok(()), Result::and)
    }
}
