//! `lifelab batch`.

mod report;
mod rows;
mod series;

use std::{path::PathBuf, sync::atomic::Ordering};

use clap::Args;
use lifelab_core::{
    Monitor, Options,
    analysis::batch::{Batch, BatchError, CHECKPOINT, Condition},
    batch::{
        Parameters, Sweep, SweepError, figure, json,
        lists::{self, List},
        positive,
    },
    journal::{Journal, JournalError, Problem},
    pattern::Amount,
    rule::RuleSources,
    rules,
    start::Edges,
};
use rows::Rows;
use series::Series;

use crate::{
    Failure, interrupt,
    machine_options::{MachineOptions, named},
    numbers,
    output::{self, Places, table::Table},
    plots::Plots,
    progress::Bar,
    ranks, rule_options, run, terminal,
    unfinished::Work,
};

const EXAMPLES: &str = "\
Examples:
  lifelab batch                                 100 runs of 50 random cells on a 12×12 torus
  lifelab batch --size 50 --density 10%..90%:10% --replicates 40 --seed 1 --output runs.csv
  lifelab batch --size 10,20,30 --density 30% --rule Life --rule HighLife --series population.csv
  lifelab batch --size 20..200:20 --density 35% --plot sizes.png --checkpoint sizes.batch

A list is written with commas, and a range as FIRST..LAST:STEP. Every rule is run at every size and amount.
Ctrl-C stops a batch cleanly: the runs so far are still reported and saved.";

/// Run many random fills to their end, and tabulate and summarise them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct BatchCommand {
    /// The grids, as in 50, 20x10,40x20 or 10..50:10 [default: 12]
    #[arg(long, value_name = "LIST", value_parser = lists::sizes)]
    size: Vec<List<(u64, u64)>>,

    /// The exact numbers of live cells, as in 25,50, or densities, as in 30% [default: 50]
    #[arg(long, value_name = "LIST", value_parser = lists::amounts)]
    random: Vec<List<Amount>>,

    /// The chances that a cell starts alive, as in 20%,35% or 10%..90%:10%
    #[arg(long, value_name = "LIST", value_parser = lists::densities)]
    density: Vec<List<Amount>>,

    /// A rule, or all between two, as in B3/S23..B368/S238. May be repeated [default: Life]
    #[arg(long, value_name = "RULE")]
    rule: Vec<String>,

    /// A folder of Golly's .rule files; may be repeated
    #[arg(long, value_name = "FOLDER", value_parser = rule_options::folder)]
    rules_folder: Vec<PathBuf>,

    /// What lies beyond the edges. With `infinite`, --size only sizes the fill [default: wrap]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = named(Edges::ALL.to_vec(), Edges::name))]
    edges: Vec<Edges>,

    /// How many runs to make under each condition
    #[arg(short = 'n', long, alias = "runs", value_name = "N", default_value = "100", value_parser = positive)]
    replicates: u64,

    /// Repeat a batch: each run's seed is derived from this one [default: the checkpoint's, or drawn]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// The generation at which a run that has not ended is censored
    #[arg(short, long, alias = "limit", value_name = "N", default_value_t = run::DEFAULT_LIMIT.into())]
    #[arg(value_parser = positive)]
    generations: u64,

    /// Save a CSV row for each run; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Save a CSV row with each run's population at each generation, until the longest run has ended
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,

    /// Plot lifespan and final density against what is swept, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Keep the runs in this file as they are made, and go on from the file if it exists
    #[arg(long, value_name = "FILE", value_parser = output::checkpoint())]
    checkpoint: Option<PathBuf>,

    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub machine: MachineOptions,
}

/// Why a batch ended before its last run.
enum Cut {
    Run(BatchError),
    Writing(Failure),
}

impl From<BatchError> for Cut {
    fn from(error: BatchError) -> Self {
        Self::Run(error)
    }
}

impl BatchCommand {
    pub fn execute(self) -> Result<(), Failure> {
        let options = Options { cluster: ranks::cluster(), ..self.machine.claim()? };
        let (conditions, parameters): (Vec<_>, Vec<_>) = self.conditions()?.into_iter().unzip();
        let rows: Vec<_> = parameters.iter().map(Rows::of).collect();
        let places = Places::default().writes_json(self.json).writes("--output", &self.output);
        places
            .writes("--series", &self.series)
            .writes("--plot", &self.plot)
            .writes("--checkpoint", &self.checkpoint)
            .check()?;
        let [mut runs_table, series_table] = self.tables()?;
        let plots = Plots::check(&self.plot)?;
        let has_standard = [&runs_table, &series_table].into_iter().flatten().any(Table::is_standard);
        let say = |text: &str| terminal::print_beside(text, has_standard);
        let mut checkpoint = self
            .checkpoint
            .as_deref()
            .map(|path| Journal::open(path, &CHECKPOINT))
            .transpose()
            .map_err(explain)?;
        let batch = Batch {
            conditions,
            replicates: self.replicates,
            seed: lifelab_core::open::seed(self.seed.or_else(|| checkpoint.as_ref()?.number("seed")))?,
            limit: self.generations,
            series: self.series.is_some(),
        };
        checkpoint.iter_mut().try_for_each(|saved| batch.claim(saved)).map_err(explain)?;
        let stop = interrupt::flag();
        if !self.json {
            say(&report::opening(&batch))?;
        }

        let mut series = series_table.map(|table| Series::new(table, &rows, batch.limit));
        let are_unread = |runs: &Option<Table>, series: &Option<Series<'_>>| {
            runs.iter().chain(series.iter().map(|series| &series.table)).all(Table::is_unread)
        };
        let total = batch.replicates.saturating_mul(parameters.len() as u64);
        let (mut made, mut is_unread) = (0, false);
        let result = {
            let bar = Bar::counting("runs");
            let prepare = |index: usize, runs: &[_]| {
                if self.output.is_some() { rows[index].run_rows(batch.limit, runs) } else { Vec::new() }
            };
            let deliver = |index: usize, runs: &[_], text: Vec<u8>| {
                let listed = runs_table.iter_mut().try_for_each(|table| table.write(&text));
                let recorded = series.iter_mut().try_for_each(|series| series.add(index, runs));
                made += runs.len() as u64;
                bar.report(&made.into(), Some(&total.into()));
                listed.and(recorded).map_err(Cut::Writing)?;
                if has_standard && are_unread(&runs_table, &series) {
                    is_unread = true;
                    stop.store(true, Ordering::Relaxed);
                }
                Ok(())
            };
            batch.run_with(options, checkpoint.as_mut(), stop, prepare, deliver)
        };

        let (work, has_tables) = (Work::new(made == total), !are_unread(&runs_table, &series));
        let save = || {
            runs_table
                .map_or(Ok(()), |table| table.finish(work))
                .and(series.map_or(Ok(()), |series| series.finish(work)))
        };
        let summaries = match result {
            Ok(summaries) => summaries,
            Err(cut) => {
                if made > 0 && has_tables && save().is_ok() && made < total {
                    terminal::warn(format!("only the first {made} runs were saved"));
                }
                return Err(match cut {
                    Cut::Writing(failure) => failure,
                    Cut::Run(BatchError::Checkpoint(error)) => explain(error),
                    Cut::Run(BatchError::Start(error)) => error.into(),
                    Cut::Run(BatchError::World(error)) => error.into(),
                });
            }
        };
        let saved = match made {
            0 => Ok(()),
            _ => save().and(plots.save(work, || figure(&batch, &parameters, &summaries))),
        };
        if is_unread {
            return saved;
        }
        let reported = match self.json {
            true => terminal::print_json(&json(&batch, &parameters, &summaries)),
            false => say(&report::closing(&batch, &parameters, &summaries, self.output.is_some())),
        };
        saved.and(reported)?;
        if made < total { Err(Failure::interrupted()) } else { Ok(()) }
    }

    fn tables(&self) -> Result<[Option<Table>; 2], Failure> {
        let create = |path: &Option<PathBuf>, columns| path.as_ref().map(|path| Table::create(path, columns));
        Ok([
            create(&self.output, rows::RUN_COLUMNS).transpose()?,
            create(&self.series, rows::SERIES_COLUMNS).transpose()?,
        ])
    }

    fn conditions(&self) -> Result<Vec<(Condition, Parameters)>, Failure> {
        let sources = RuleSources { folders: self.rules_folder.clone(), embedded: None };
        let rules: Result<Vec<_>, _> = self.rule.iter().map(|text| rules::list(text, &sources)).collect();
        let sweep = Sweep {
            rules: rules?.concat(),
            edges: self.edges.clone(),
            sizes: self.size.iter().flat_map(|list| list.0.clone()).collect(),
            amounts: self.random.iter().chain(&self.density).flat_map(|list| list.0.clone()).collect(),
        };
        sweep.rules.iter().filter_map(|spec| spec.warning).for_each(terminal::warn);
        sweep.conditions().map_err(|error| match error {
            SweepError::TooMany => Failure::usage(error)
                .help("take larger steps, or split it into several batches with the same --seed"),
            SweepError::Start(error) => error.into(),
        })
    }
}

pub fn explain(error: JournalError) -> Failure {
    match error.problem {
        Problem::OtherSettings { .. } => {
            Failure::usage(error).help("give the options that it was made with, or name another file")
        }
        Problem::Io(_) => Failure::new(error),
        Problem::InUse(_) => Failure::new(error).help("wait until it has ended, or name another file"),
        _ => Failure::new(error).help("name another file; this one is left as it is"),
    }
}
