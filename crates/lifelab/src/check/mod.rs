//! `lifelab check`.

mod exercises;
mod report;
mod table;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Space, World,
    check::{COLUMNS, Request},
    format::Format,
    numbers,
    wording::{counted, field},
};

use crate::{
    Failure, interrupt,
    machine_options::MachineOptions,
    output::{Places, table::Table},
    run,
    start_options::StartOptions,
    terminal,
    unfinished::Work,
};

const EXAMPLES: &str = "\
Examples:
  lifelab check start.csv mine.csv --edges wrap
  lifelab check start.csv handed-in/ --edges dead --generations 10 --output marks.csv
  lifelab check --exercises homework --size 20 --edges wrap --generations 3 --seed 1

The exit status is 0 only if every answer is right.";

/// Check the output of your own Life program, and name the mistake if it is wrong
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "lifelab check [OPTIONS] START ANSWER...\n       lifelab check [OPTIONS] --exercises FOLDER"
)]
#[command(mut_arg("start", |start| start.index(1).help("What the program began with: a file, - for standard input, or a name from `lifelab library`")))]
#[command(mut_arg("random", |random| random.help("The live cells of each exercise: exactly COUNT cells, or each cell with this chance [default: 35%]")))]
pub struct Check {
    /// How many generations the program ran
    #[arg(short, long, value_name = "N", default_value_t = Request::default().generations, value_parser = numbers::word)]
    generations: u64,

    /// Save a row for each answer as CSV; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the marks as one JSON object
    #[arg(long)]
    json: bool,

    /// Instead of marking, write a random start into this folder, with its right answer and the answer of each usual mistake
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

    /// The format of the files: csv, txt, rle or pbm [default: csv]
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

    /// The program's results: files in any format, folders of them, or - for standard input
    #[arg(index = 2, value_name = "ANSWER", help_heading = "Start")]
    answers: Vec<PathBuf>,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Check {
    pub fn execute(self) -> Result<(), Failure> {
        let options = self.machine.claim()?;
        if let Some(folder) = &self.exercises {
            return exercises::write(folder, &self, options);
        }
        let request =
            Request { start: self.start.request()?, generations: self.generations, answers: self.answers };
        let (marking, notices) = request.begin(options)?;
        terminal::notify(notices);
        let (start, files) = (&marking.start.document, marking.files.len());
        let places = Places::default().reads_start(&self.start).reads(&marking.files);
        places.writes_json(self.json).writes("--output", &self.output).check()?;
        let mut table = self.output.as_deref().map(|path| Table::create(path, COLUMNS)).transpose()?;
        let is_taken = table.as_ref().is_some_and(Table::is_standard);
        let say = |text: &str| if self.json { Ok(()) } else { terminal::print_beside(text, is_taken) };
        let may_lack_edges =
            start.snapshot.space == Space::PLANE && start.frame.is_some() && self.start.edges.is_none();
        let opening = run::opening(
            &marking.start.origin,
            &World::new(start.snapshot.clone(), options)?,
            start.frame.as_ref(),
        );
        say(&(opening + &field("Answers", format!("after {}\n", counted(self.generations, "generation")))))?;

        let mut said = Ok(());
        let report = marking.finish(&**interrupt::REQUESTED, |answer| {
            if let Some(table) = &mut table {
                // Until now there was nothing to save, and a signal ended the process at once.
                interrupt::flag();
                table.write(table::row(answer).as_bytes())?;
            }
            terminal::notify(answer.notices.clone());
            if said.is_ok() {
                said = say(&report::answer(answer));
            }
            Ok::<_, Failure>(())
        })?;
        let marked = report.answers.len();
        table.map_or(Ok(()), |table| table.finish(Work::new(marked == files))).and(said)?;
        if marked < files {
            terminal::warn(format!("interrupted after {marked} of {}", counted(files, "answer")));
            return Err(Failure::interrupted());
        }

        if self.json { terminal::print_json(&report) } else { say(&report::closing(&report)) }?;
        let failed = report.answers.iter().filter(|answer| !answer.passes).count();
        let failure = Failure::new(format!("{failed} of {} did not pass", counted(files, "answer")));
        match failed {
            0 => Ok(()),
            _ if may_lack_edges => Err(failure.help(
                "they were marked on the infinite plane; if the grid has edges, add --edges wrap or --edges dead",
            )),
            _ => Err(failure),
        }
    }
}
