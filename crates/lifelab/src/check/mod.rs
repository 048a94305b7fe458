//! `lifelab check`.

mod exercises;
mod report;
mod rows;

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use clap::Args;
use lifelab_core::{
    Notice, Space, World,
    analysis::marking::{Exam, Mark},
    files::resolve,
    format::{self, Format, ReadOptions, Warning},
    open,
};

use crate::{
    Failure, interrupt,
    machine_options::MachineOptions,
    numbers,
    output::{Places, table::Table},
    read_options::explained,
    run,
    start_options::StartOptions,
    terminal,
    unfinished::Work,
    wording::{counted, field},
};

const EXAMPLES: &str = "\
Examples:
  lifelab check start.csv mine.csv --edges wrap
  lifelab check start.csv handed-in/ --edges dead --generations 10 --output marks.csv
  lifelab check --exercises homework --size 20 --edges wrap --generations 3 --seed 1

The exit status is 0 only if every answer is right.";

/// Mark the answers of your own Life program, and name its mistake
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "lifelab check [OPTIONS] START ANSWER...\n       lifelab check [OPTIONS] --exercises FOLDER"
)]
#[command(mut_arg("start", |start| start.index(1).help("What the program began with: a file, - for standard input, or a name from `lifelab library`")))]
#[command(mut_arg("random", |random| random.help("The cells of each exercise: exactly COUNT, or each with a chance [default: 35%]")))]
pub struct Check {
    /// The steps from the start to the answers
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::word)]
    generations: u64,

    /// Save a row for each answer as CSV; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the marks as one JSON object
    #[arg(long)]
    json: bool,

    /// Mark nothing, but write a random start, its answer and the answer of each usual mistake into this folder
    #[arg(long, help_heading = "Exercises", value_name = "FOLDER", conflicts_with_all = ["start", "answers", "output", "json"])]
    exercises: Option<PathBuf>,

    /// How many different starts to write [default: 1]
    #[arg(
        long,
        help_heading = "Exercises",
        value_name = "N",
        requires = "exercises",
        conflicts_with = "start",
        value_parser = |text: &str| numbers::up_to(10_000, text)
    )]
    starts: Option<u64>,

    /// The format to write them in [default: csv]
    #[arg(
        long,
        help_heading = "Exercises",
        value_name = "NAME",
        requires = "exercises",
        conflicts_with = "start"
    )]
    format: Option<Format>,

    #[command(flatten)]
    start: StartOptions,

    /// What the program made of it: files in any format, folders of them, or - for standard input
    #[arg(index = 2, value_name = "ANSWER", help_heading = "Start")]
    answers: Vec<PathBuf>,

    #[command(flatten)]
    machine: MachineOptions,
}

/// One answer, and what is to be said of it.
struct Paper {
    name: String,
    /// The mark, or why the file could not be read.
    mark: Result<Mark, String>,
    warnings: Vec<Warning>,
}

impl Paper {
    fn passes(&self) -> bool {
        self.mark.as_ref().is_ok_and(|mark| mark.verdict.passes())
    }
}

impl Check {
    pub fn execute(self) -> Result<(), Failure> {
        let options = self.machine.claim()?;
        if let Some(folder) = &self.exercises {
            return exercises::write(folder, &self, options);
        }
        let Some(start_path) = self.start.start.as_deref().filter(|_| !self.answers.is_empty()) else {
            return Err(Failure::usage("name the start, and then at least one answer").help(
                "as in `lifelab check start.csv mine.csv --edges wrap`; --exercises FOLDER writes a start",
            ));
        };
        let answers = self.answer_files(start_path)?;
        let places = Places::default().reads_start(&self.start).reads(&answers);
        places.writes_json(self.json).writes("--output", &self.output).check()?;
        let mut table = self.output.as_deref().map(|path| Table::create(path, rows::COLUMNS)).transpose()?;
        let is_taken = table.as_ref().is_some_and(Table::is_standard);

        let (open::Start { origin, notices, .. }, starts) = open::each_way(&self.start.request()?, options)?;
        terminal::notify(notices);
        let document = &starts[0].1;
        let (space, rule) = (document.snapshot.space, document.snapshot.rule_string());
        let has_loose_frame = space == Space::PLANE && document.frame.is_some() && self.start.edges.is_none();
        let opening = {
            let world = World::new(document.snapshot.clone(), options)?;
            run::opening(&origin, &world, document.frame.as_ref())
        };
        let say = |text: &str| if self.json { Ok(()) } else { terminal::print_beside(text, is_taken) };
        say(&(opening + &field("Answers", format!("after {}\n", counted(self.generations, "generation")))))?;

        let mut exam = Exam::of_each_way(starts, self.generations, options)?;
        let reading = ReadOptions {
            memory: options.memory,
            pick: None,
            ..self.start.read.reading().added_to(exam.read_options())
        };
        let (mut papers, mut said) = (Vec::new(), Ok(()));
        for path in &answers {
            // Until an answer is marked there is nothing to save, and a signal ends the process at once.
            if table.is_some() && !papers.is_empty() && interrupt::is_requested() {
                break;
            }
            let paper = mark(&mut exam, path, &reading);
            terminal::notify(paper.warnings.iter().map(|warning| Notice::from(warning).about(&paper.name)));
            said = said.and(say(&report::paper(&paper, &space)));
            if let Some(table) = &mut table {
                table.write(rows::csv(&paper, &space).as_bytes())?;
            }
            papers.push(paper);
        }
        let is_finished = papers.len() == answers.len();
        table.map_or(Ok(()), |table| table.finish(Work::new(is_finished))).and(said)?;
        if !is_finished {
            terminal::warn(format!(
                "interrupted after {} of {}",
                papers.len(),
                counted(answers.len(), "answer")
            ));
            return Err(Failure::interrupted());
        }

        let failed = papers.iter().filter(|paper| !paper.passes()).count();
        let (is_incomplete, blind_spots) = (exam.has_untried_mistakes(), exam.blind_spots());
        say(&report::closing(&papers, &blind_spots, is_incomplete))?;
        if self.json {
            terminal::print_json(&rows::json(&rule, self.generations, &papers, &blind_spots, &space))?;
        }
        let failure = Failure::new(format!("{failed} of {} did not pass", counted(papers.len(), "answer")));
        match failed {
            0 => Ok(()),
            _ if has_loose_frame => Err(failure.help(
                "they were marked on the infinite plane; if the grid has edges, add --edges wrap or --edges dead",
            )),
            _ => Err(failure),
        }
    }

    /// The files to mark. Among several, the start itself and the marks of an earlier run are passed over.
    fn answer_files(&self, start: &Path) -> Result<Vec<PathBuf>, Failure> {
        if self
            .answers
            .iter()
            .map(|path| &**path)
            .chain([start])
            .filter(|&path| path == Path::new("-"))
            .count()
            > 1
        {
            return Err(
                Failure::usage("standard input can be read only once").help("save the others to files")
            );
        }
        let mut files = Vec::new();
        for path in &self.answers {
            let before = files.len();
            gather(path, &mut files)
                .map_err(|error| Failure::new(format!("cannot read {}: {error}", terminal::name_of(path))))?;
            if files.len() == before {
                return Err(Failure::new(format!("the folder {} has no files", terminal::name_of(path))));
            }
        }
        let start = resolve(start).ok();
        let what_else = |path: &Path| match () {
            () if start.is_some() && resolve(path).ok() == start => Some("the start"),
            () => holds_marks(path).then_some("a table of marks"),
        };
        if files.iter().any(|path| what_else(path).is_none()) {
            let skip = |path: &Path, what| {
                terminal::remark("note", format!("{} is {what}, not an answer", terminal::name_of(path)))
            };
            files.retain(|path| what_else(path).inspect(|&what| skip(path, what)).is_none());
        }
        Ok(files)
    }
}

/// Adds `path`, or every file under it that is not hidden, in order.
fn gather(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        // Nobody may ever write to a pipe that lies in a folder.
        if entry.path().metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            terminal::remark("note", format!("{} is not an ordinary file", terminal::name_of(&entry.path())));
            continue;
        }
        // A link to a folder may lead in a circle. It is marked as unreadable, as is a folder that will not open.
        if !entry.file_type()?.is_dir() || gather(&entry.path(), files).is_err() {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn holds_marks(path: &Path) -> bool {
    let mut opening = [0; rows::COLUMNS.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut opening)).is_ok()
        && opening == rows::COLUMNS.as_bytes()
}

/// Only a file can be an answer: a missing one must not be taken for the built-in pattern of its name.
fn mark(exam: &mut Exam, path: &Path, options: &ReadOptions) -> Paper {
    let name = terminal::input_name(path);
    let document = match path == Path::new("-") {
        true => format::read(io::stdin().lock(), options),
        false => File::open(path).map_err(Into::into).and_then(|file| format::read(file, options)),
    };
    match document {
        Ok(document) => Paper { name, mark: Ok(exam.mark(&document)), warnings: document.warnings },
        Err(error) => Paper { name, mark: Err(explained(error)), warnings: Vec::new() },
    }
}
