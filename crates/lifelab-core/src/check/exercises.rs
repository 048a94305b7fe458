//! Exercises to hand out: random starts, each with its right answer and the answer of each usual mistake.

use std::{io::Write, path::PathBuf};

use crate::{
    Error, Monitor, Notice, Options, Remedy, Snapshot, WithNotices,
    analysis::marking::Exercise,
    format::{self, Document, Format, Syntax, WriteError},
    numbers, open,
    pattern::Fill,
    start::Overrides,
};

/// About the density at which the most cells change.
const DEFAULT_DENSITY: &str = "35%";

/// An endless supply of different exercises.
pub struct Exercises {
    /// The ending of their files' names.
    pub ending: &'static str,
    /// Their rule and grid.
    pub overrides: Overrides,
    /// The steps from each start to its answer.
    pub generations: u64,
    /// The fill from whose seed the next search starts.
    fill: Fill,
    format: Format,
    options: Options,
}

impl super::Request {
    /// Prepares exercises from random starts, in place of marking answers. The default format is CSV.
    pub fn exercises(&self, format: Option<Format>, options: Options) -> WithNotices<Exercises> {
        let (format, overrides) = (format.unwrap_or(Syntax::Matrix.into()), self.start.overrides()?);
        let has_more_states = overrides.rule.as_ref().is_some_and(|spec| spec.rule.states() > 2);
        let refuse = |cause| Err(Error::usage(cause, None));
        let ending = match (format.syntax, format.gzip) {
            (Syntax::Matrix, false) => "csv",
            (Syntax::Rle, false) => "rle",
            _ if has_more_states => {
                return refuse("an exercise with more than two states is saved as csv or rle");
            }
            (Syntax::Plaintext, false) => "txt",
            (Syntax::Pbm, false) => "pbm",
            _ => return refuse("an exercise is saved as csv, txt, rle or pbm, which keep its whole grid"),
        };
        let amount = self.start.random.unwrap_or(numbers::amount(DEFAULT_DENSITY).expect("it is a density"));
        let fill = Fill { amount, seed: open::seed(self.start.seed)? };
        let notices = overrides.rule.iter().filter_map(|spec| spec.warning).map(Notice::from).collect();
        Ok((Exercises { ending, overrides, fill, generations: self.generations, format, options }, notices))
    }
}

impl Exercises {
    /// Makes the next exercise.
    pub fn make(&mut self, monitor: &dyn Monitor) -> Result<Exercise, Error> {
        let exercise = Exercise::find(&self.overrides, self.fill, self.generations, self.options, monitor)?;
        let cause = "an exercise needs a grid with a finite width and height";
        let exercise = exercise.ok_or_else(|| Error::usage(cause, Some(Remedy::OtherGrid)))?;
        self.fill.seed = exercise.seed.wrapping_add(1);
        Ok(exercise)
    }

    /// The files of the exercise with this number: the path of each within the folder, and its pattern.
    pub fn files<'a>(&self, number: u64, exercise: &'a Exercise) -> Vec<(PathBuf, &'a Document)> {
        let own =
            [(format!("start-{number}"), &exercise.start), (format!("answer-{number}"), &exercise.answer)];
        let wrong = exercise.wrong_answers.iter();
        let wrong = wrong.map(|(mistake, answer)| (format!("mistakes-{number}/{}", mistake.name()), answer));
        let path = |name| format!("{name}.{}", self.ending).into();
        own.into_iter().chain(wrong).map(|(name, cells)| (path(name), cells)).collect()
    }

    /// Writes one of those files.
    pub fn write(&self, document: &Document, sink: impl Write) -> Result<(), Error> {
        let written = match self.format.syntax {
            // A student's program expects the rows alone, without the line that names the grid.
            Syntax::Plaintext => format::write(&rows_alone(&document.snapshot), self.format, sink),
            _ => format::write(document, self.format, sink),
        };
        let too_large = format!("so large a grid cannot be saved as {}", self.ending);
        written.map(drop).map_err(|error| match error {
            WriteError::Io(error) => error.into(),
            _ => Error::usage(too_large, Some(Remedy::OtherGrid)),
        })
    }
}

/// The true cells of a finite grid, in a frame of its size and with no rule or grid to name.
fn rows_alone(Snapshot { pattern, rule, space, generation }: &Snapshot) -> Document {
    let grid = rule.inverted_grid(space, generation);
    let cells = grid.map_or_else(|| pattern.clone(), |grid| pattern.inverted(&grid));
    Document { frame: space.area(), ..Snapshot::new(cells).into() }
}
