//! Keeping a command's outputs off each other, and off its inputs.

use std::path::{Path, PathBuf};

use lifelab_core::{files::Target, open::place_of};

use super::{Outputs, destination::is_standard};
use crate::{Failure, rule_options::RuleOptions, start_options::StartOptions, terminal};

/// All that a command will read and write.
#[derive(Default)]
pub struct Places {
    read: Vec<Use>,
    /// With the option that names each.
    written: Vec<(&'static str, Use)>,
}

struct Use {
    /// As it was typed.
    path: PathBuf,
    /// The same for every name of one file, and `-` for standard output.
    place: PathBuf,
    /// Whether it is a pattern. Only that may replace another.
    is_pattern: bool,
}

impl Places {
    /// Adds files to be read, of which `-` is standard input.
    pub fn reads(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        paths.into_iter().fold(self, |places, path| places.read(path.as_ref(), false))
    }

    pub fn reads_rule(self, rule: &RuleOptions) -> Self {
        self.reads(rule.files())
    }

    pub fn reads_start(self, start: &StartOptions) -> Self {
        let places = self.reads_rule(&start.rule);
        start.start.iter().fold(places, |places, path| places.read(path, true))
    }

    /// Adds what an option writes.
    pub fn writes(self, option: &'static str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        paths.into_iter().fold(self, |places, path| places.write(option, path.as_ref(), false))
    }

    pub fn writes_outputs(self, outputs: &Outputs) -> Self {
        outputs.paths().fold(self, |places, (path, is_pattern)| places.write("--output", path, is_pattern))
    }

    /// Adds standard output, if `--json` is given.
    pub fn writes_json(self, is_given: bool) -> Self {
        self.writes("--json", is_given.then_some("-"))
    }

    /// Refuses the first clash.
    pub fn check(self) -> Result<(), Failure> {
        for (index, (option, output)) in self.written.iter().enumerate() {
            let name = terminal::name_of(&output.path);
            if let Some((other, _)) =
                self.written[..index].iter().find(|(_, other)| other.place == output.place)
            {
                return Err(match is_standard(&output.place) {
                    true => Failure::usage(format!("{other} and {option} cannot share standard output"))
                        .help("save one of them to a file"),
                    false => Failure::usage(format!("{other} and {option} name the same file, {name}"))
                        .help("give each output its own name"),
                });
            }
            let is_lost =
                |input: &Use| input.place == output.place && !(input.is_pattern && output.is_pattern);
            if self.read.iter().any(is_lost) {
                return Err(Failure::usage(format!("{option} would replace {name}, which is being read"))
                    .help("give the output another name"));
            }
        }
        Ok(())
    }

    fn read(mut self, path: &Path, is_pattern: bool) -> Self {
        self.read.extend(place_of_input(path).map(|place| Use { path: path.to_owned(), place, is_pattern }));
        self
    }

    fn write(mut self, option: &'static str, path: &Path, is_pattern: bool) -> Self {
        let place = match Target::locate(path) {
            _ if is_standard(path) => "-".into(),
            Ok(Target::File(place) | Target::Stream(place)) if place != Path::new("/dev/null") => place,
            // What cannot be written is refused when it is opened.
            _ => return self,
        };
        self.written.push((option, Use { path: path.to_owned(), place, is_pattern }));
        self
    }
}

/// The one name of the file that `path` reads, if that is an ordinary file.
pub(super) fn place_of_input(path: &Path) -> Option<PathBuf> {
    place_of(if path == Path::new("-") { Path::new("/dev/stdin") } else { path })
}
