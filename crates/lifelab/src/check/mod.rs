//! `lifelab check`.

mod exercises;
mod report;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Error, Space, World,
    check::{COLUMNS, Request},
    format::Format,
    numbers,
    wording::{counted, field},
};

use crate::{
    Failure, interrupt,
    machine_options::MachineOptions,
    output::{Outputs, Work},
    run,
    start_options::StartOptions,
    terminal,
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
#[command(mut_arg("answers", |answers| answers.help_heading("Start").display_order(1000)))]
#[command(mut_arg("random", |random| random.help("The live cells of each exercise: exactly COUNT cells, or each cell with this chance [default: 35%]")))]
pub struct Check {
    #[command(flatten)]
    request: Request,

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
    #[arg(long, help_heading = "Exercises", value_name = "N", requires = "exercises")]
    #[arg(conflicts_with = "start", value_parser = |text: &str| numbers::up_to(10_000, text))]
    starts: Option<u64>,

    /// The format of the files: csv, txt, rle or pbm [default: csv]
    #[arg(long, help_heading = "Exercises", value_name = "NAME")]
    #[arg(requires = "exercises", conflicts_with = "start")]
    format: Option<Format>,

    #[command(flatten)]
    start: StartOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Check {
    pub fn execute(self) -> Result<(), Failure> {
        let options = self.machine.claim()?;
        let request = Request { start: self.start.request()?, ..self.request };
        if let Some(folder) = &self.exercises {
            let (exercises, notices) = request.exercises(self.format, options)?;
            terminal::notify(notices);
            return exercises::write(folder, self.starts.unwrap_or(1), exercises);
        }
        let (marking, notices) = request.begin(options)?;
        terminal::notify(notices);
        let inputs = marking.files.iter().map(|path| &**path).chain(self.start.rule.files());
        let mut outputs = Outputs::new(self.json, self.start.start.as_deref(), inputs);
        let mut table = outputs.table("--output", &self.output)?;
        let (start, files) = (&marking.start.document, marking.files.len());
        let may_lack_edges =
            start.snapshot.space == Space::PLANE && start.frame.is_some() && request.start.edges.is_none();
        let opening =
            run::opening(&marking.start.origin, &World::new(start.snapshot.clone(), options)?, start);
        table.begin(COLUMNS)?;
        let steps = format!("after {}\n", counted(request.generations, "generation"));
        outputs.say(|| opening + &field("Answers", steps))?;

        let mut said = Ok(());
        let report = marking.finish(&**interrupt::REQUESTED, |answer| {
            if table.is_open() {
                // Until now there was nothing to save, and a signal ended the process at once.
                interrupt::flag();
                table.write(report::row(answer))?;
            }
            terminal::notify(answer.notices.clone());
            if said.is_ok() {
                said = outputs.say(|| report::answer(answer));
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
