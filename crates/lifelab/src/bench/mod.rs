//! `lifelab bench`.

mod engines;
mod json;
mod report;

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Args;
use engines::Choice;
use lifelab_core::{
    BigUint, Monitor, Options, Snapshot, WorldError,
    analysis::timing::{Contestant, Race, RaceError, Size, Starts, TableOptions, Timings, Unit},
    batch::lists::{self, List},
    pattern::{Amount, Fill},
    start::Edges,
};

use crate::{
    Failure, interrupt,
    machine_options::{Resources, named},
    numbers,
    output::{Places, table::Table},
    plots::Plots,
    progress::Bar,
    read_options::ReadOptions,
    rule_options::RuleOptions,
    start_options::StartOptions,
    terminal,
    unfinished::Work,
    wording::field,
};

const MOST_REPLICATES: u64 = 1_000_000;

/// As many as `--timings` reads back.
const MOST_SIZES: usize = 1000;

const COLUMNS: &str = "engine,width,height,replicate,seed,generations,repeats,setup_seconds,seconds";

const EXAMPLES: &str = "\
Examples:
  lifelab bench                                 200 cells on a 30×30 torus, 10 generations, 40 times
  lifelab bench --engines loop,shifted --plot boxes.png --output times.csv
  lifelab bench --size 16,32,64,128,256 --plot growth.png
  lifelab bench acorn --generations 5000 --engines tiles,hashlife
  lifelab bench --timings mine.csv              the same report for times that you measured";

/// Time engines against each other, or compare timings that were made elsewhere
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// The engines, as in loop,shifted,dense; dense:words also names an instruction set. Speed-ups are over the
    /// first [default: loop,shifted,matrix,sparse,dense; on the plane sparse,tiles,hashlife]
    #[arg(long, alias = "engine", value_name = "NAMES", value_delimiter = ',', value_parser = Choice::parse)]
    engines: Vec<Choice>,

    /// The steps in each run
    #[arg(short, long, value_name = "N", default_value = "10", value_parser = numbers::whole)]
    generations: BigUint,

    /// The timed runs of each engine at each size
    #[arg(short = 'n', long, alias = "runs", value_name = "N", default_value = "40", value_parser = numbers::word)]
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

    /// Compare the times in these CSV files, and run nothing; - is standard input
    #[arg(long, help_heading = "Timings made elsewhere", value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["engines", "generations", "replicates", "output", "start", "random", "seed", "size", "edges", "RuleOptions"])]
    timings: Vec<PathBuf>,

    /// The unit of times that name none [default: s]
    #[arg(long, help_heading = "Timings made elsewhere", value_name = "UNIT", requires = "timings")]
    #[arg(value_parser = named(Unit::ALL.to_vec(), Unit::symbol))]
    unit: Option<Unit>,

    /// The heading of the one column that holds the times
    #[arg(long, help_heading = "Timings made elsewhere", value_name = "NAME", requires = "timings")]
    column: Option<String>,

    /// A pattern file, - for standard input, a name from `lifelab library`, or an apgcode [default: random fills]
    #[arg(help_heading = "Start", value_name = "START")]
    start: Option<PathBuf>,

    /// Fill the grid at random: with exactly COUNT cells, or each cell with a chance such as 30% [default: 2 cells in 9]
    #[arg(long, help_heading = "Start", value_name = "COUNT|P%", value_parser = numbers::amount)]
    random: Option<Amount>,

    /// The seed of the first replicate; each of the others takes the next [default: drawn, and reported]
    #[arg(long, help_heading = "Start", value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// The size of the grid, or several, as in 16,32,64 or 100..500:100 [default: the file's; 30 for random fills]
    #[arg(long, alias = "sizes", help_heading = "Start", value_name = "LIST", value_parser = lists::sizes)]
    size: Vec<List<(u64, u64)>>,

    /// What lies beyond the edges. With `infinite`, --size only sizes the random fill
    #[arg(long, help_heading = "Start", value_name = "KIND", value_parser = named(Edges::ALL.to_vec(), Edges::name))]
    edges: Option<Edges>,

    #[command(flatten, next_help_heading = "Start")]
    read: ReadOptions,

    #[command(flatten)]
    rule: RuleOptions,

    #[command(flatten)]
    resources: Resources,
}

/// The replicates of one size.
struct Job {
    starts: Starts,
    /// Of the grid, or of a random fill on the plane.
    size: Option<(u64, u64)>,
    /// The first start without its cells.
    setting: Snapshot,
}

/// What there is to report.
#[derive(Default)]
struct Results {
    timings: Timings,
    /// For a race, the times of setting each run up.
    setups: Timings,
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
        if self.timings.is_empty() { self.race(&plots) } else { self.compare_files(&plots) }
    }

    fn compare_files(&self, plots: &Plots) -> Result<(), Failure> {
        let options = TableOptions { unit: self.unit, column: self.column.clone() };
        let (mut tables, mut opening) = (Vec::new(), String::new());
        for path in &self.timings {
            let name = terminal::input_name(path);
            // Files of one name in different folders are called by their paths.
            let is_unique =
                self.timings.iter().filter(|other| other.file_stem() == path.file_stem()).count() == 1;
            let short = path
                .file_stem()
                .filter(|_| is_unique)
                .map_or(name.clone(), |stem| terminal::name_of(stem.as_ref()));
            let read = match path == Path::new("-") {
                true => Timings::read(io::stdin().lock(), &name, &options),
                false => File::open(path)
                    .map_err(Into::into)
                    .and_then(|file| Timings::read(file, &short, &options)),
            };
            let (timings, notes) = read.map_err(|error| Failure::new(format!("{name}: {error}")))?;
            notes.iter().for_each(|note| terminal::remark("note", format!("{name}: {note}")));
            if tables.iter().any(|(other, _)| *other == short) {
                return Err(Failure::usage(format!("{name} is given twice")).help("name each file once"));
            }
            opening += &field("Timings", &name);
            tables.push((short, timings));
        }
        let results = Results { timings: Timings::joined(&tables), ..Results::default() };
        let names: Vec<&str> = tables.iter().map(|(name, _)| &**name).collect();
        let saved = plots.save(Work::UnlessInterrupted, || results.timings.figure(&names.join(", ")));
        match self.json {
            true => terminal::print_json(&json::report(&results, None)),
            false => terminal::print(&(opening + &report::closing(&results))),
        }
        .and(saved)
    }

    fn race(self, plots: &Plots) -> Result<(), Failure> {
        let Self { generations, replicates, json, start, random, seed, edges, rule, read, .. } = self;
        if generations == BigUint::ZERO || !(1..=MOST_REPLICATES).contains(&replicates) {
            return Err(Failure::usage(
                "a benchmark needs at least 1 generation, and from 1 to 1,000,000 replicates",
            ));
        }
        let mut table = self.output.as_deref().map(|path| Table::create(path, COLUMNS)).transpose()?;
        let is_taken = table.as_ref().is_some_and(Table::is_standard);
        let options = self.resources.claim()?;
        let mut start = StartOptions { start, random, seed, size: None, edges, rule, read };
        let jobs = jobs(&mut start, self.size, options)?;
        let contestants = engines::contestants(&self.engines, &jobs, options)?;
        interrupt::flag();
        if !json {
            terminal::print_beside(&report::opening(&start, &jobs, &generations, replicates), is_taken)?;
        }

        let mut results = Results::default();
        "cells".clone_into(&mut results.timings.size_name);
        let runs =
            Runs { contestants: &contestants, generations: &generations, replicates, memory: options.memory };
        let (bar, done, total) =
            (Bar::counting("replicates"), std::cell::Cell::new(0u64), replicates * jobs.len() as u64);
        let count = || {
            done.set(done.get() + 1);
            bar.report(&done.get().into(), Some(&total.into()));
        };
        let ended = jobs.iter().try_for_each(|job| runs.time(job, &mut results, table.as_mut(), count));
        drop(bar);
        if results.timings.cases.is_empty() {
            return ended;
        }
        let subtitle = report::subtitle(&jobs, &generations);
        let work = Work::new(ended.is_ok());
        let saved = table
            .map_or(Ok(()), |table| table.finish(work))
            .and(plots.save(work, || results.timings.figure(&subtitle)));
        let reported = match json {
            true => terminal::print_json(&json::report(&results, Some((&jobs, &generations)))),
            false => terminal::print_beside(&report::closing(&results), is_taken),
        };
        saved.and(reported).and(ended)
    }
}

fn jobs(
    start: &mut StartOptions,
    sizes: Vec<List<(u64, u64)>>,
    options: Options,
) -> Result<Vec<Job>, Failure> {
    let mut sizes: Vec<_> = sizes.into_iter().flat_map(|List(sizes)| sizes).map(Some).collect();
    sizes.resize(sizes.len().max(1), None);
    sizes.sort_by_key(|size| size.map(|(width, height)| (u128::from(width) * u128::from(height), width)));
    sizes.dedup();
    if sizes.len() > MOST_SIZES {
        return Err(Failure::usage("a benchmark has at most 1,000 sizes").help("take larger steps"));
    }
    if sizes.len() > 1 && start.start.as_deref() == Some(Path::new("-")) {
        return Err(
            Failure::usage("standard input can be read for one size only").help("save the start to a file")
        );
    }
    if start.start.is_none() {
        start.seed = Some(lifelab_core::open::seed(start.seed)?);
    }
    let job = |size: Option<(u64, u64)>| {
        start.size = size;
        if let Some(path) = &start.start {
            let snapshot =
                start.load(options).map_err(|failure| suggest_timings(path, failure))?.document.snapshot;
            let setting = Snapshot { pattern: Default::default(), ..snapshot.clone() };
            return Ok(Job { size: setting.space.size(), setting, starts: Starts::Same(snapshot) });
        }
        let mut overrides = start.request()?.overrides()?;
        terminal::notify(overrides.rule.as_ref().and_then(|spec| spec.warning));
        let named = overrides.rule.as_ref().and_then(|spec| spec.space).unwrap_or_default();
        let side = |named: Option<u64>| named.unwrap_or(Starts::USUAL_SIDE);
        let size = *overrides.size.get_or_insert((side(named.width()), side(named.height())));
        let fill = Fill {
            amount: start.random.unwrap_or(Starts::usual_amount(size)),
            seed: start.seed.unwrap_or_default(),
        };
        let starts = Starts::Random(overrides, fill);
        let setting = Snapshot { pattern: Default::default(), ..starts.get(0, options.memory)? };
        Ok(Job { starts, size: Some(size), setting })
    };
    // The largest is the likeliest to be refused.
    let mut jobs = sizes.into_iter().rev().map(job).collect::<Result<Vec<_>, Failure>>()?;
    jobs.reverse();
    Ok(jobs)
}

/// A table of times in START's place is an easy slip.
fn suggest_timings(path: &Path, failure: Failure) -> Failure {
    let is_table =
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) && path.is_file();
    if is_table { failure.help("if this is a table of times, put --timings before it") } else { failure }
}

/// What is the same at every size.
struct Runs<'a> {
    contestants: &'a [Contestant],
    generations: &'a BigUint,
    replicates: u64,
    memory: Option<u64>,
}

impl Runs<'_> {
    fn time(
        &self,
        job: &Job,
        results: &mut Results,
        mut table: Option<&mut Table>,
        count: impl Fn(),
    ) -> Result<(), Failure> {
        let began = Instant::now();
        let clock = || began.elapsed();
        let mut race = Race::new(self.contestants, self.generations, &clock, interrupt::flag());
        let size = job.size.map(|(width, height)| Size::of_grid(width, height));
        let sides = job.size.map_or(",".to_owned(), |(width, height)| format!("{width},{height}"));
        for replicate in 0..self.replicates {
            let seed = job.starts.seed(replicate).map_or_else(String::new, |seed| seed.to_string());
            let start = job.starts.get(replicate, self.memory)?;
            let laps = race.heat(&start).map_err(|error| match error {
                RaceError::Stopped => Failure::interrupted(),
                RaceError::World { error: WorldError::Memory { .. }, .. } => {
                    Failure::new(error).help(engines::MORE_MEMORY)
                }
                RaceError::World { error, .. } => error.into(),
                RaceError::Disagreement { .. } => {
                    *results = Results::default();
                    Failure::new(error)
                        .help("this is a fault in lifelab; please report it, with the command and its seed")
                }
            })?;
            for (Contestant { name, .. }, lap) in self.contestants.iter().zip(laps) {
                results.timings.record(size.as_ref(), name, lap.seconds);
                results.setups.record(size.as_ref(), name, lap.setup_seconds);
                if let Some(table) = &mut table {
                    let (number, generations) = (replicate + 1, self.generations);
                    let times = format!("{},{},{}", lap.repeats, lap.setup_seconds, lap.seconds);
                    table.write(
                        format!("{name},{sides},{number},{seed},{generations},{times}\n").as_bytes(),
                    )?;
                }
            }
            count();
        }
        Ok(())
    }
}
