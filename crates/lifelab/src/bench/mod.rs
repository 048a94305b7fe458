//! `lifelab bench`.

mod report;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    BigUint, Error,
    analysis::timing::{Measurement, Unit},
    bench::{EngineChoice, Request, Results, tables},
    lists::{self, List},
    numbers,
    pattern::Amount,
    serial::Parse,
    start::Edges,
    wording::field,
};

use crate::{
    Failure,
    machine_options::{Resources, named},
    output::{Places, table::Table},
    plots::Plots,
    progress::Bar,
    read_options::ReadOptions,
    remedies::advice,
    rule_options::RuleOptions,
    start_options::StartOptions,
    terminal,
    unfinished::Work,
};

const COLUMNS: &str = "engine,width,height,replicate,seed,generations,repeats,setup_seconds,seconds";

const EXAMPLES: &str = "\
Examples:
  lifelab bench                                 200 cells on a 30×30 torus, 10 generations, 40 times
  lifelab bench --engines loop,shifted --plot boxes.png --output times.csv
  lifelab bench --size 16,32,64,128,256 --plot growth.png
  lifelab bench acorn --generations 5000 --engines tiles,hashlife
  lifelab bench --timings mine.csv              the same report for times that you measured";

/// Compare the speeds of engines, or compare times that you measured yourself
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// The engines, as in loop,shifted,dense. A name such as dense:words also chooses an instruction set. Speed-ups
    /// are relative to the first engine [default: loop,shifted,matrix,sparse,dense; on the plane sparse,tiles,hashlife]
    #[arg(long, alias = "engine", value_name = "NAMES", value_delimiter = ',', value_parser = EngineChoice::parse)]
    engines: Vec<EngineChoice>,

    /// The generations in each run
    #[arg(short, long, value_name = "N", default_value_t = Request::default().generations, value_parser = numbers::whole)]
    generations: BigUint,

    /// How many times to time each engine at each size
    #[arg(short = 'n', long, alias = "runs", value_name = "N", default_value_t = Request::default().replicates, value_parser = numbers::word)]
    replicates: u64,

    /// Save the time of every run as CSV; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Save box plots or, for several sizes, a log-log plot, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    /// Compare the times in these CSV files, instead of timing engines; - is standard input
    #[arg(long, help_heading = "Your own timings", value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["engines", "generations", "replicates", "output", "start", "random", "seed", "size", "edges", "RuleOptions"])]
    timings: Vec<PathBuf>,

    /// The unit of the times, if the file does not give one [default: s]
    #[arg(long, help_heading = "Your own timings", value_name = "UNIT", requires = "timings")]
    #[arg(value_parser = named(Unit::ALL.to_vec(), Unit::symbol))]
    unit: Option<Unit>,

    /// The heading of the one column that holds the times
    #[arg(long, help_heading = "Your own timings", value_name = "NAME", requires = "timings")]
    column: Option<String>,

    /// A pattern file, - for standard input, a name from `lifelab library`, or an apgcode [default: random fills]
    #[arg(help_heading = "Start", value_name = "START")]
    start: Option<PathBuf>,

    /// Fill the grid at random: with exactly COUNT cells, or each cell with a chance such as 30% [default: 2 cells in 9]
    #[arg(long, help_heading = "Start", value_name = "COUNT|P%", value_parser = numbers::amount)]
    random: Option<Amount>,

    /// The seed of the first random fill. Each later fill uses the next number [default: a random one, which is reported]
    #[arg(long, help_heading = "Start", value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// The size of the grid, or several, as in 16,32,64 or 100..500:100 [default: the file's; 30 for random fills]
    #[arg(long, alias = "sizes", help_heading = "Start", value_name = "LIST", value_parser = lists::sizes)]
    size: Vec<List<(u64, u64)>>,

    /// What lies beyond the edges. With `infinite`, --size is the size of the random fill
    #[arg(long, help_heading = "Start", value_name = "KIND", value_parser = named(Edges::ALL.to_vec(), Edges::name))]
    edges: Option<Edges>,

    #[command(flatten, next_help_heading = "Start")]
    read: ReadOptions,

    #[command(flatten)]
    rule: RuleOptions,

    #[command(flatten)]
    resources: Resources,
}

impl Bench {
    pub fn execute(self) -> Result<(), Failure> {
        let plots = Plots::check(&self.plot)?;
        let places = Places::default().reads(self.start.iter().chain(&self.timings)).reads_rule(&self.rule);
        places
            .writes_json(self.json)
            .writes("--output", &self.output)
            .writes("--plot", &self.plot)
            .check()?;
        if self.timings.is_empty() { self.time_engines(&plots) } else { self.compare_tables(&plots) }
    }

    fn compare_tables(self, plots: &Plots) -> Result<(), Failure> {
        self.resources.claim()?;
        let opening: String =
            self.timings.iter().map(|path| field("Timings", terminal::input_name(path))).collect();
        let request = tables::Request { timings: self.timings, unit: self.unit, column: self.column };
        let (results, notices) = tables::compare(&request)?;
        notices.iter().for_each(|notice| terminal::remark("note", notice.worded(advice)));
        let saved = plots.save(Work::UnlessInterrupted, || results.figure());
        print(&results, self.json, |text| terminal::print(&(opening + text))).and(saved)
    }

    fn time_engines(self, plots: &Plots) -> Result<(), Failure> {
        let Self { engines, generations, replicates, json, start, random, seed, edges, rule, read, .. } =
            self;
        let is_csv = start
            .as_ref()
            .is_some_and(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")));
        let start = StartOptions { start, random, seed, size: None, edges, rule, read }.request()?;
        let request = Request { start, sizes: self.size, engines, generations, replicates };
        let (benchmark, notices) = request.begin(self.resources.claim()?).map_err(|error| match error {
            Error::Read { .. } | Error::Start(_) if is_csv => {
                Failure::from(error).help("if this is a table of times, put --timings before it")
            }
            _ => error.into(),
        })?;
        terminal::notify(notices);
        let mut table = self.output.as_deref().map(|path| Table::create(path, COLUMNS)).transpose()?;
        let is_taken = table.as_ref().is_some_and(Table::is_standard);
        let bar = Bar::counting("replicates");
        if !json {
            terminal::print_beside(&report::opening(&request, &benchmark), is_taken)?;
        }

        let (results, ended) = benchmark.finish(&bar, |workload, replicate, name, measurement| {
            let Some(table) = &mut table else { return Ok(()) };
            let Measurement { seconds, setup_seconds, repeats } = measurement;
            let sides = workload.size.map_or(",".to_owned(), |(width, height)| format!("{width},{height}"));
            let seed = workload.starts.seed(replicate).map_or_else(String::new, |seed| seed.to_string());
            let (number, generations) = (replicate + 1, &request.generations);
            table.write(
                format!("{name},{sides},{number},{seed},{generations},{repeats},{setup_seconds},{seconds}\n")
                    .as_bytes(),
            )
        });
        drop(bar);
        if results.timings.cases.is_empty() {
            return ended;
        }
        let work = Work::new(ended.is_ok());
        let saved =
            table.map_or(Ok(()), |table| table.finish(work)).and(plots.save(work, || results.figure()));
        saved.and(print(&results, json, |text| terminal::print_beside(text, is_taken))).and(ended)
    }
}

fn print(
    results: &Results,
    json: bool,
    say: impl FnOnce(&str) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if json { terminal::print_json(&results.report()) } else { say(&report::closing(results)) }
}
