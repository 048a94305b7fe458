//! The `check` operation: marking the answers of somebody's own Life program, and naming its mistake.

pub mod exercises;
mod files;
mod report;

use std::{fs::File, io, path::PathBuf};

pub use files::COLUMNS;
pub use report::{Answer, Report};

use crate::{
    Error, Monitor, Options, WithNotices,
    analysis::marking::Exam,
    format::{self, ReadOptions},
    memory,
    open::{self, Reading, Start, Ways},
    request::request,
    wording::input_name,
};

request! {
    /// A start, and the answers that programs have made from it.
    pub struct Request {
        /// What the programs began with.
        #[serde(flatten)]
        pub start: open::Request,
        /// The program's results: files in any format, folders of them, or - for standard input
        #[option(index = 2, value_name = "ANSWER")]
        pub answers: Vec<PathBuf>,
        /// How many generations the program ran
        #[option(short, long, value_name = "N")]
        pub generations: u64 = "1",
    }
}

/// Marks the answers.
pub fn check(request: &Request, options: Options, monitor: &dyn Monitor) -> WithNotices<Report> {
    let (marking, mut notices) = request.begin(options)?;
    let report = marking.finish(monitor, |_| Ok::<_, Error>(()))?;
    notices.extend(report.answers.iter().flat_map(|answer| answer.notices.clone()));
    Ok((report, notices))
}

/// Answers that are ready to be marked.
pub struct Marking {
    /// The start.
    pub start: Start,
    /// The files to mark, in order.
    pub files: Vec<PathBuf>,
    ways: Ways,
    reading: Reading,
    generations: u64,
    options: Options,
}

impl Request {
    /// Finds the answers' files, and opens the start.
    pub fn begin(&self, options: Options) -> WithNotices<Marking> {
        let (files, mut notices) = files::gather(&self.answers, &self.start.source)?;
        let (mut start, ways) = open::each_way(&self.start, options)?;
        notices.append(&mut start.notices);
        let reading = Reading { pick: None, ..self.start.reading };
        Ok((Marking { start, files, ways, reading, generations: self.generations, options }, notices))
    }
}

impl Marking {
    /// Works out the right answer, and marks each file. `deliver` sees each mark as soon as it is known. After a
    /// cancellation, the report has fewer answers than there are files.
    pub fn finish<E: From<Error>>(
        self,
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(&Answer) -> Result<(), E>,
    ) -> Result<Report, E> {
        let Self { start, files, ways, reading, generations, options } = self;
        let (space, rule) = (start.document.snapshot.space, start.document.snapshot.rule_string());
        let mut exam = Exam::of_each_way(ways, generations, options, monitor).map_err(Error::from)?;
        let mut answers = Vec::new();
        for path in files.iter().take_while(|_| !monitor.is_cancelled()) {
            let memory = memory::available(options.memory);
            let (name, reading) =
                (input_name(path), ReadOptions { memory, ..reading.added_to(exam.read_options()) });
            // Only a file can be an answer: a missing one must not be taken for the built-in pattern of its name.
            let document = match path == "-" {
                true => format::read(io::stdin().lock(), &reading),
                false => File::open(path).map_err(Into::into).and_then(|file| format::read(file, &reading)),
            };
            let answer = match document {
                Ok(document) => Answer::marked(name, &exam.mark(&document), &document.warnings, &space),
                Err(error) => Answer::unreadable(name, &error.into()),
            };
            deliver(&answer)?;
            answers.push(answer);
            monitor.report(&answers.len().into(), Some(&files.len().into()));
        }
        let has_untried_mistakes = exam.has_untried_mistakes();
        Ok(Report { rule, generations, answers, blind_spots: exam.blind_spots(), has_untried_mistakes })
    }
}
