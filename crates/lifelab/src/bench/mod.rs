//! `lifelab bench`.

mod report;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Error,
    analysis::timing::Measurement,
    bench::{Request, tables, text},
    csv::text_field,
    machine, program,
    wording::{field, input_name},
};

use crate::{
    Failure,
    machine_options::claim,
    output::{Outputs, Work, table::is_csv},
    progress::Bar,
    remedies::advice,
    start_options::StartOptions,
    terminal,
};

const COLUMNS: &str = "engine,width,height,replicate,seed,generations,repeats,setup_seconds,seconds";

/// The options that mean nothing for times that were measured elsewhere.
const ENGINE_OPTIONS: [&str; 10] = [
    "engines",
    "programs",
    "generations",
    "replicates",
    "output",
    "start",
    "random",
    "seed",
    "sizes",
    "edges",
];
const RULE_OPTIONS: [&str; 6] = ["rule", "lattice", "birth", "survive", "neighbourhood", "rule_folders"];

const EXAMPLES: &str = "\
Examples:
  lifelab bench                                 200 cells on a 30×30 torus, 10 generations, 40 times
  lifelab bench --engines loop,shifted --plot boxes.png --output times.csv
  lifelab bench --size 16,32,64,128,256 --plot growth.png
  lifelab bench acorn --generations 5000 --engines tiles,hashlife
  lifelab bench --program \"python3 loop.py\" --program \"python3 shifts.py\" --size 100
  lifelab bench --timings mine.csv              the same report for times that you measured";

/// Compare the speeds of engines and of your own programs, or compare times that you measured yourself
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("start", |start| start.help("A pattern file, - for standard input, a name from `lifelab library`, or an apgcode [default: random fills]")))]
#[command(mut_arg("random", |random| random.help("Fill the grid at random, with exactly COUNT live cells or with a density such as 30pct [default: 2 cells in 9]")))]
#[command(mut_arg("seed", |seed| seed.help("The seed of the first random fill. Each later fill uses the next number [default: a new seed, which is printed]")))]
#[command(mut_arg("timings", |timings| timings.conflicts_with_all(ENGINE_OPTIONS).conflicts_with_all(RULE_OPTIONS)))]
pub struct Bench {
    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    run: program::Request,

    /// Save the time of every run as CSV; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Save box plots or, for several sizes, a log-log plot, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten, next_help_heading = "Your own timings")]
    tables: tables::Request,

    #[command(flatten)]
    start: StartOptions<()>,

    #[command(flatten, next_help_heading = "Machine")]
    resources: machine::Request,
}

impl Bench {
    pub fn execute(self) -> Result<(), Failure> {
        let inputs = self.tables.timings.iter().map(|path| &**path).chain(self.start.rule.files());
        let mut outputs = Outputs::new(self.json, self.start.start.as_deref(), inputs);
        let (mut table, plots) = (outputs.table("--output", &self.output)?, outputs.plots(&self.plot)?);
        let options = claim(&self.resources)?;
        if !self.tables.timings.is_empty() {
            let (results, notices) = tables::compare(&self.tables)?;
            notices.iter().for_each(|notice| terminal::remark("note", notice.worded(advice)));
            let saved = plots.save(Work::UnlessInterrupted, || results.figure());
            let opening: String =
                self.tables.timings.iter().map(|path| field("Timings", input_name(path))).collect();
            return outputs.report(&results, || opening + &text::closing(&results)).and(saved);
        }

        let request = Request { start: self.start.request_without_size()?, run: self.run, ..self.request };
        let (mut benchmark, notices) = request.begin(0, options).map_err(|error| match error {
            Error::Read { .. } | Error::Start(_) if self.start.start.as_deref().is_some_and(is_csv) => {
                Failure::from(error).help("if this is a table of times, put --timings before it")
            }
            _ => error.into(),
        })?;
        terminal::notify(notices);
        table.begin(COLUMNS)?;
        let bar = Bar::counting("replicates");
        outputs.say(|| report::opening(&request, &benchmark))?;
        let steps = benchmark.generations.clone();
        let ended = benchmark.run(&[], &bar, |workload, replicate, name, measurement| {
            let Measurement { seconds, setup_seconds, repeats } = measurement;
            let sides = workload.size.map_or(",".to_owned(), |(width, height)| format!("{width},{height}"));
            let seed = workload.starts.seed(replicate).map_or_else(String::new, |seed| seed.to_string());
            let (name, number) = (text_field(name), replicate + 1);
            table.write(format!(
                "{name},{sides},{number},{seed},{steps},{repeats},{setup_seconds},{seconds}\n"
            ))
        });
        drop(bar);
        let results = benchmark.results;
        if results.timings.cases.is_empty() {
            return ended;
        }
        let work = Work::new(ended.is_ok());
        let saved = table.finish(work).and(plots.save(work, || results.figure()));
        saved.and(outputs.report(&results, || text::closing(&results))).and(ended)
    }
}
