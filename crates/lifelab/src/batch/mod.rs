//! `lifelab batch`.

mod report;
mod rows;
mod series;

use std::{path::PathBuf, sync::atomic::Ordering};

use clap::Args;
use lifelab_core::{
    Options,
    batch::Request,
    lists::{self, List},
    numbers,
    pattern::Amount,
    start::Edges,
};

use crate::{
    Failure, interrupt,
    machine_options::{MachineOptions, named},
    output::{self, Places, table::Table},
    plots::Plots,
    progress::Bar,
    ranks, rule_options, terminal,
    unfinished::Work,
};
use rows::Rows;
use series::Series;

const EXAMPLES: &str = "\
Examples:
  lifelab batch                                 100 runs of 50 random cells on a 12×12 torus
  lifelab batch --size 50 --density 10%..90%:10% --replicates 40 --seed 1 --output runs.csv
  lifelab batch --size 10,20,30 --density 30% --rule Life --rule HighLife --series population.csv
  lifelab batch --size 20..200:20 --density 35% --plot sizes.png --checkpoint sizes.batch

A list is written with commas, and a range as FIRST..LAST:STEP. Every combination of rule, edges, size
and fill is a condition, and gets the same number of runs.
Ctrl-C stops a batch, and reports and saves the runs so far.";

/// Run many random fills until each dies out or repeats, and summarise the results
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct BatchCommand {
    /// The sizes of the grid, as in 50, 20x10,40x20 or 10..50:10 [default: 12]
    #[arg(long, value_name = "LIST", value_parser = lists::sizes)]
    size: Vec<List<(u64, u64)>>,

    /// The exact numbers of live cells, as in 25,50, or densities, as in 30% [default: 50]
    #[arg(long, value_name = "LIST", value_parser = lists::amounts)]
    random: Vec<List<Amount>>,

    /// The chances that a cell starts alive, as in 20%,35% or 10%..90%:10%
    #[arg(long, value_name = "LIST", value_parser = lists::densities)]
    density: Vec<List<Amount>>,

    /// A rule, a list of rules, or a range such as B3/S23..B368/S238. May be repeated [default: Life]
    #[arg(long, value_name = "RULE")]
    rule: Vec<String>,

    /// A folder of Golly's .rule files; may be repeated
    #[arg(long, value_name = "FOLDER", value_parser = rule_options::folder)]
    rules_folder: Vec<PathBuf>,

    /// What lies beyond the edges. With `infinite`, --size is the size of the random fill [default: wrap]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = named(Edges::ALL.to_vec(), Edges::name))]
    edges: Vec<Edges>,

    /// How many runs to make under each condition
    #[arg(short = 'n', long, alias = "runs", value_name = "N", default_value_t = Request::default().replicates, value_parser = numbers::word)]
    replicates: u64,

    /// The same seed gives the same runs on every machine [default: the checkpoint's seed, or a random one]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// Stop a run that has not ended by this generation. It counts as censored: its lifespan is unknown
    #[arg(short, long, alias = "limit", value_name = "N", default_value_t = Request::default().limit)]
    #[arg(value_parser = numbers::word)]
    generations: u64,

    /// Save a CSV row for each run; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Save a CSV row with each run's population at each generation, until the longest run has ended
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,

    /// Plot lifespan and final density against the setting that varies, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Save the runs in this file as they are made, and resume from the file if it exists
    #[arg(long, value_name = "FILE", value_parser = output::checkpoint())]
    checkpoint: Option<PathBuf>,

    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub machine: MachineOptions,
}

impl BatchCommand {
    fn request(&self) -> Request {
        Request {
            rules: self.rule.clone(),
            rule_folders: self.rules_folder.clone(),
            edges: self.edges.clone(),
            sizes: self.size.clone(),
            amounts: [&*self.random, &self.density].concat(),
            replicates: self.replicates,
            limit: self.generations,
            seed: self.seed,
            series: self.series.is_some(),
            checkpoint: self.checkpoint.clone(),
        }
    }

    pub fn execute(self) -> Result<(), Failure> {
        let options = Options { cluster: ranks::cluster(), ..self.machine.claim()? };
        let places = Places::default().writes_json(self.json).writes("--output", &self.output);
        let places = places.writes("--series", &self.series).writes("--plot", &self.plot);
        places.writes("--checkpoint", &self.checkpoint).check()?;
        let plots = Plots::check(&self.plot)?;
        let (sweep, notices) = self.request().begin(options)?;
        terminal::notify(notices);
        let (limit, total) = (sweep.batch.limit, sweep.batch.runs());
        let rows: Vec<_> = sweep.parameters.iter().map(Rows::of).collect();
        let create = |path: &Option<PathBuf>, columns| {
            path.as_ref().map(|path| Table::create(path, columns)).transpose()
        };
        let (mut table, series) =
            (create(&self.output, rows::RUN_COLUMNS)?, create(&self.series, rows::SERIES_COLUMNS)?);
        let has_standard = [&table, &series].into_iter().flatten().any(Table::is_standard);
        let say = |text: &str| terminal::print_beside(text, has_standard);
        let bar = Bar::counting("runs");
        if !self.json {
            say(&report::opening(&sweep.batch))?;
        }

        let mut series = series.map(|table| Series::new(table, &rows, limit));
        let (mut made, mut is_read) = (0, true);
        let prepare = |index: usize, runs: &[_]| {
            if self.output.is_some() { rows[index].run_rows(limit, runs) } else { Vec::new() }
        };
        let result = sweep.finish(&bar, prepare, |index, runs, text| {
            let listed = table.iter_mut().try_for_each(|table| table.write(&text));
            let recorded = series.iter_mut().try_for_each(|series| series.add(index, runs));
            made += runs.len() as u64;
            is_read = !table.iter().chain(series.iter().map(|series| &series.table)).all(Table::is_unread);
            if has_standard && !is_read {
                interrupt::flag().store(true, Ordering::Relaxed);
            }
            listed.and(recorded)
        });
        drop(bar);

        let work = Work::new(made == total);
        let save = || {
            table
                .map_or(Ok(()), |table| table.finish(work))
                .and(series.map_or(Ok(()), |series| series.finish(work)))
        };
        let report = match result {
            Ok(report) => report,
            Err(failure) => {
                if made > 0 && is_read && save().is_ok() && made < total {
                    terminal::warn(format!("only the first {made} runs were saved"));
                }
                return Err(failure);
            }
        };
        let saved = if made == 0 { Ok(()) } else { save().and(plots.save(work, || report.figure())) };
        if has_standard && !is_read {
            return saved;
        }
        let reported = if self.json {
            terminal::print_json(&report)
        } else {
            say(&report::closing(&report, self.output.is_some()))
        };
        saved.and(reported)?;
        if report.interrupted { Err(Failure::interrupted()) } else { Ok(()) }
    }
}
