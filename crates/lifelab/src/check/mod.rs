//! `lifelab check`.

mod exercises;
mod report;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Error, Space, World,
    check::{self, COLUMNS, Request},
    program,
    wording::{self, counted, field, fields},
};

use crate::{
    Failure, interrupt,
    machine_options::MachineOptions,
    output::{Outputs, Work},
    run,
    start_options::StartOptions,
    terminal,
};

/// The wrong cells of more answers than these are listed, but not drawn.
const MOST_DRAWN: usize = 5;

const EXAMPLES: &str = "\
Examples:
  lifelab check start.csv mine.csv --edges wrap
  lifelab check start.csv handed-in/ --edges dead --generations 10 --output marks.csv
  lifelab check --program \"python3 life.py\" --edges wrap
  lifelab check start.csv counts.csv --edges wrap --answer counts
  lifelab check --exercises homework --size 20 --edges wrap --generations 3 --students names.txt
  lifelab check homework handed-in/ --output marks.csv

The exit status is 0 only if every answer is right.";

/// Check your own Life program or its output, and say what it does wrong
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "lifelab check [OPTIONS] START ANSWER...\n       lifelab check [OPTIONS] [START] --program COMMAND\n       lifelab check [OPTIONS] --exercises FOLDER"
)]
#[command(mut_arg("start", |start| start.index(1).help("What the program began with: a file, a folder of exercises, - for standard input, or a name from `lifelab library`")))]
#[command(mut_arg("answers", |answers| answers.help_heading("Start").display_order(1000)))]
#[command(mut_arg("random", |random| random.help("The live cells of each exercise: exactly COUNT cells, or each cell with this chance [default: 35pct]")))]
#[command(mut_arg("folder", |folder| folder.conflicts_with_all(["start", "answers", "output", "json", "programs"])))]
pub struct Check {
    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    run: program::Request,

    /// Save a row for each answer as CSV; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the marks as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten, next_help_heading = "Exercises")]
    exercises: check::exercises::Request,

    /// A file with a name on each line. Each student gets a start of their own
    #[arg(long, value_name = "FILE", requires = "folder", conflicts_with = "starts")]
    students: Option<PathBuf>,

    #[command(flatten)]
    start: StartOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Check {
    pub fn execute(self) -> Result<(), Failure> {
        let options = self.machine.claim()?;
        let request = Request { start: self.start.request()?, run: self.run, ..self.request };
        if self.exercises.folder.is_some() {
            return exercises::write(self.exercises, self.students.as_deref(), &request, options);
        }
        let (marking, notices) = request.begin(0, options)?;
        terminal::notify(notices);
        let inputs = marking.files.iter().map(|path| &**path).chain(self.start.rule.files());
        let mut outputs = Outputs::new(self.json, self.start.start.as_deref(), inputs);
        let mut table = outputs.table("--output", &self.output)?;
        let (start, files) = (&marking.start.document, marking.count());
        let may_lack_edges =
            start.snapshot.space == Space::PLANE && start.frame.is_some() && request.start.edges.is_none();
        let setting = fields([
            ("Rule", wording::rule(&start.snapshot.rule)),
            ("Grid", wording::grid(&start.snapshot.space)),
        ]);
        let opening =
            run::opening(&marking.start.origin, &World::new(start.snapshot.clone(), options)?, start);
        table.begin(COLUMNS)?;
        let opening =
            if self.start.start.as_deref().is_some_and(|start| !start.is_dir()) { opening } else { setting };
        outputs.say(|| opening + &field("Answers", report::task(&marking.task)))?;
        // A program runs in a group of its own, which only this process can pass Ctrl-C on to.
        if !request.run.programs.is_empty() {
            interrupt::flag();
        }

        let mut said = Ok(());
        let report = marking.finish(&[], &**interrupt::REQUESTED, |answer| {
            if table.is_open() {
                // Until now there was nothing to save, and a signal ended the process at once.
                interrupt::flag();
                table.write(report::row(answer))?;
            }
            terminal::notify(answer.notices.clone());
            if said.is_ok() {
                said = outputs.say(|| answer.in_words(files <= MOST_DRAWN, crate::remedies::advice));
            }
            Ok::<_, Failure>(())
        })?;
        let marked = report.answers.len();
        table.finish(Work::new(marked == files)).and(said)?;
        if marked < files {
            terminal::warn(format!("interrupted after {marked} of {}", counted(files, "answer")));
            return Err(Error::Cancelled.into());
        }

        outputs.report(&report, || report::closing(&report))?;
        let failed = report.answers.iter().filter(|answer| !answer.passes).count();
        let failure = Failure::new(format!("{failed} of {} did not pass", counted(files, "answer")));
        let help =
            "they were marked on the infinite plane; if the grid has edges, add --edges wrap or --edges dead";
        match failed {
            0 => Ok(()),
            _ if may_lack_edges => Err(failure.help(help)),
            _ => Err(failure),
        }
    }
}
