//! The `check` operation: marking somebody's own Life program or its answers, and saying what it does wrong.

mod drawing;
pub mod exercises;
mod files;
mod record;
mod report;

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

pub use files::COLUMNS;
use record::Record;
pub use report::{Answer, Report};

use crate::{
    Error, Monitor, Notice, Options, Rect, Remedy, Space, WithNotices,
    analysis::marking::{Exam, Layout, Task},
    format::{self, Document, ReadError, ReadOptions, Stagger},
    memory,
    open::{self, Reading, Source, Start, Ways},
    program::{self, Program},
    request::{named, request},
    rule::{Detail, RuleSpec},
    rules::refuse_chance,
    wording::{counted, input_name},
};

/// A program is given several grids of the start's size, each of which is then followed cell by cell.
const MOST_PROGRAM_CELLS: u64 = 1 << 22;

named!(Layout, "hexagons", Self::ALL, Self::name);

request! {
    /// A start, and the programs or the answers to mark. For a start of an exercise folder, the defaults are the folder's.
    pub struct Request {
        /// What the programs began with.
        #[serde(flatten)]
        pub start: open::Request,
        /// The program's results: files in any format, folders of them, or - for standard input
        #[option(index = 2, value_name = "ANSWER")]
        pub answers: Vec<PathBuf>,
        /// Answers that are in memory, each as its name and what its file would hold.
        #[serde(skip)]
        pub contents: Vec<(String, Vec<u8>)>,
        /// The programs to run.
        #[serde(flatten)]
        pub run: program::Request,
        /// How many generations the program ran [default: 1]
        #[option(short, long, value_name = "N")]
        pub generations: Option<u64>,
        /// What the answer is, if it is not the next grid: each cell's number of live neighbours, or a 1 for each cell
        /// that is born, dies or survives
        #[option(long, value_name = "MATRIX")]
        pub answer: Option<Detail>,
        /// How a matrix on a finite grid stands for hexagons: by the diagonal along which cells touch, or by the rows or
        /// columns that are shifted [default: any of these]
        #[option(long, value_name = "LAYOUT")]
        pub hexagons: Option<Layout>,
    }
}

/// Marks the programs and the answers.
pub fn check(
    request: &Request,
    functions: &[&dyn Program],
    options: Options,
    monitor: &dyn Monitor,
) -> WithNotices<Report> {
    let (marking, mut notices) = request.begin(functions.len(), options)?;
    let report = marking.finish(functions, monitor, |_| Ok::<_, Error>(()))?;
    notices.extend(report.answers.iter().flat_map(|answer| answer.notices.clone()));
    Ok((report, notices))
}

/// Answers that are ready to be marked.
pub struct Marking {
    /// The start, or the first of an exercise folder.
    pub start: Start,
    /// The files to mark, in order.
    pub files: Vec<PathBuf>,
    /// What the answers hold.
    pub task: Task,
    /// With the defaults of its exercise folder.
    request: Request,
    /// The exercise folder, if each answer is for one of its starts.
    exercise: Option<(PathBuf, Record)>,
    ways: Ways,
    options: Options,
}

impl Request {
    fn task(&self) -> Task {
        Task { generations: self.generations.unwrap_or(1), detail: self.answer, layout: self.hexagons }
    }

    /// The layout that the staggering of rows asks for.
    fn stagger(&self) -> Option<Layout> {
        self.start
            .reading
            .stagger
            .map(|rows| if rows == Stagger::Odd { Layout::OddRows } else { Layout::EvenRows })
    }

    /// Finds the answers' files, and opens the start. The caller has so many `functions` to mark as well.
    pub fn begin(&self, functions: usize, options: Options) -> WithNotices<Marking> {
        let (mut request, record) = (self.clone(), Record::of(&self.start.source)?);
        record.iter().for_each(|record| record.complete(&mut request));
        let exercise = self.start.source.path().filter(|path| path.is_dir()).map(Path::to_owned).zip(record);
        if let Some((folder, record)) = &exercise {
            request.start.source = Source::Path(folder.join(&record.starts[0].file));
        }
        if exercise.as_ref().is_some_and(|(_, record)| record.starts.len() > 1) && !self.contents.is_empty() {
            return Err(Error::usage(
                "the folder has several starts, so name the file of the one that was used",
                None,
            ));
        }
        let has_programs = functions > 0 || !self.run.programs.is_empty();
        let has_answers = !self.answers.is_empty() || !self.contents.is_empty();
        if matches!(self.start.source, Source::Random) && has_answers || !has_answers && !has_programs {
            let cause =
                "name the starting pattern and then at least one file with an answer, or name a program";
            return Err(Error::usage(cause, None));
        }
        let (files, mut notices) = files::gather(&self.answers, &request.start.source)?;
        // On a finite grid, staggered rows stay a rectangle.
        if request.start.overrides()?.has_finite_edges() {
            (request.hexagons, request.start.reading.keeps_rows) =
                (request.hexagons.or(self.stagger()), true);
            request.start.reading.stagger = None;
        }
        if let Source::Random = request.start.source {
            let row = Space::finite(32, 1, Default::default()).expect("it is a grid");
            let is_for_a_row =
                |spec: &RuleSpec| spec.space.is_none() && spec.rule.on(&row).is_one_dimensional();
            if request.start.overrides()?.rule.as_ref().is_some_and(is_for_a_row) {
                request.start.size = request.start.size.or(row.size());
            }
            request.start.seed.get_or_insert(1);
            request.start.random.get_or_insert(crate::pattern::Amount::Count(0));
        }
        let (mut start, mut ways) = open::each_way(&request.start, options)?;
        notices.append(&mut start.notices);
        let task = request.task();
        refuse_chance(&start.document.snapshot.rule, "marking")?;
        let is_infinite = start.document.snapshot.space.size().is_none();
        task.check(&start.document.snapshot)
            .map_err(|cause| Error::usage(cause, is_infinite.then_some(Remedy::OtherGrid)))?;
        if has_programs {
            ways.iter_mut().try_for_each(|(_, start)| frame_for_programs(start, task.generations))?;
        }
        notices.extend(
            exercise.as_ref().filter(|_| has_answers).and_then(|(_, record)| unanswered(record, &files)),
        );
        Ok((Marking { start, files, task, request, exercise, ways, options }, notices))
    }
}

/// Sees that a start has a grid or a frame that a program can be given.
fn frame_for_programs(
    Document { snapshot, frame, .. }: &mut Document,
    generations: u64,
) -> Result<(), Error> {
    if snapshot.space == Space::PLANE {
        // There must be room for random starts of some size, and for all that they reach.
        let own = frame
            .take()
            .or_else(|| snapshot.pattern.bounding_box())
            .unwrap_or_else(|| Rect::new(Default::default(), 1u8, 1u8));
        let Rect { corner, width, height } = own.union(&Rect::new(own.corner.clone(), 12u8, 12u8));
        let margin = generations.min(MOST_PROGRAM_CELLS) * u64::from(snapshot.rule.reach().0) + 1;
        *frame = Some(Rect::new(
            corner.offset(-(margin as i64), -(margin as i64)),
            width + 2 * margin,
            height + 2 * margin,
        ));
    }
    let area = snapshot.space.area().or(frame.clone().filter(|_| snapshot.space == Space::PLANE));
    if area.is_some_and(|area| area.width * area.height <= MOST_PROGRAM_CELLS.into()) {
        return Ok(());
    }
    Err(Error::usage("a program is marked on a grid of at most 2048×2048 cells", Some(Remedy::OtherGrid)))
}

/// A notice of the starts for which no file was handed in.
fn unanswered(record: &Record, files: &[PathBuf]) -> Option<Notice> {
    let answered: std::collections::HashSet<_> =
        files.iter().filter_map(|path| Some(&record.entry_for(path)?.file)).collect();
    let missing = Vec::from_iter(
        record
            .starts
            .iter()
            .filter(|entry| !answered.contains(&entry.file))
            .map(|entry| format::harmless(&entry.name)),
    );
    (!missing.is_empty()).then(|| {
        format!("no answer was found for {}: {}", counted(missing.len(), "start"), missing.join(", ")).into()
    })
}

impl Marking {
    /// How many marks there will be, without the caller's functions.
    pub fn count(&self) -> usize {
        self.request.run.programs.len() + self.request.contents.len() + self.files.len()
    }

    /// Works out the right answer, and marks each program and each file. `deliver` sees each mark as soon as it is known.
    /// After a cancellation, the report has fewer answers than there are files.
    pub fn finish<E: From<Error>>(
        self,
        functions: &[&dyn Program],
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(&Answer) -> Result<(), E>,
    ) -> Result<Report, E> {
        let (total, mut answers) = (self.count() + functions.len(), Vec::new());
        let Self { start, files, task, request, exercise, ways, options } = self;
        let (space, rule) = (start.document.snapshot.space, start.document.snapshot.rule_string());
        let mut add = |answer: Answer| {
            deliver(&answer)?;
            answers.push(answer);
            monitor.report(&answers.len().into(), Some(&total.into()));
            Ok::<_, E>(())
        };
        let mut exam = Exam::of_each_way(ways, task, options, monitor).map_err(Error::from)?;
        let reading = Reading { pick: None, ..request.start.reading }.added_to(exam.read_options());
        let reading = || ReadOptions { memory: memory::available(options.memory), ..reading.clone() };

        let commands = request.run.commands(&start.document, monitor)?;
        let is_asked_for =
            !matches!(request.start.source, Source::Random) || !start.document.snapshot.pattern.is_empty();
        for program in functions.iter().copied().chain(commands.iter().map(|command| command as &dyn Program))
        {
            let trial = exam.try_program(program, &reading(), start.origin.seed().unwrap_or(1), is_asked_for);
            add(Answer::tried(program, &trial.map_err(Error::from)?, &space, &task))?;
        }
        let marked = |exam: &mut Exam, name, document: Result<Document, ReadError>| match document {
            Ok(document) => Answer::marked(name, &exam.mark(&document), &document.warnings, &space, &task),
            Err(error) => Answer::unreadable(name, &error.into()),
        };
        for (name, contents) in &request.contents {
            add(marked(&mut exam, name.clone(), format::read(&contents[..], &reading())))?;
        }
        let mut opened = exercise.as_ref().map(|(_, record)| &record.starts[0].file);
        for path in files.iter().take_while(|_| !monitor.is_cancelled()) {
            let name = input_name(path);
            if let Some((folder, record)) = &exercise {
                let Some(entry) = record.entry_for(path) else {
                    add(Answer::unmatched(name))?;
                    continue;
                };
                if opened.replace(&entry.file) != Some(&entry.file) {
                    let own = open::Request {
                        source: Source::Path(folder.join(&entry.file)),
                        ..request.start.clone()
                    };
                    exam = Exam::of_each_way(open::each_way(&own, options)?.1, task, options, monitor)
                        .map_err(Error::from)?;
                }
            }
            // Only a file can be an answer: a missing one must not be taken for the built-in pattern of its name.
            let document = match path == "-" {
                true => format::read(io::stdin().lock(), &reading()),
                false => File::open(path).map_err(Into::into).and_then(|file| format::read(file, &reading())),
            };
            let start =
                opened.filter(|_| exercise.as_ref().is_some_and(|(_, record)| record.starts.len() > 1));
            add(marked(&mut exam, name, document).against(start))?;
        }
        // A program is run on starts that leave no such gaps.
        let blind_spots =
            if files.is_empty() && request.contents.is_empty() { Vec::new() } else { exam.blind_spots() };
        let has_untried_mistakes = exam.has_untried_mistakes();
        Ok(Report {
            rule,
            generations: task.generations,
            answer: task.detail,
            answers,
            blind_spots,
            has_untried_mistakes,
        })
    }
}
