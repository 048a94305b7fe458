//! `lifelab batch`.

mod series;

use std::{path::PathBuf, sync::atomic::Ordering};

use clap::Args;
use lifelab_core::{
    Error, Options,
    analysis::batch::RunKind,
    batch::{Report, Request, rows, text},
    draw::PlotStyle,
    lists::{self, List},
    pattern::Amount,
    wording::counted,
};
use series::Series;

use crate::{
    Failure, interrupt,
    machine_options::MachineOptions,
    output::{Outputs, Work},
    progress::Bar,
    ranks, terminal,
};

const EXAMPLES: &str = "\
Examples:
  lifelab batch                                 100 runs of 50 random cells on a 12×12 torus
  lifelab batch --size 50 --density 10pct..90pct:10pct --replicates 40 --seed 1 --output runs.csv
  lifelab batch --size 10,20,30 --density 30pct --rule Life --rule HighLife --series population.csv
  lifelab batch --size 20..200:20 --density 35pct --plot sizes.png --checkpoint sizes.batch
  lifelab batch --size 100 --density 50pct --update-chance 80pct..98pct:2pct -g 5000 --exact -n 10 --plot chance.png

A list is written with commas, and a range as FIRST..LAST:STEP.
Each combination of rule, chance, edges, size and fill is a condition, and gets the same number of runs.
Ctrl-C stops a batch, and reports and saves the runs so far.";

/// Run many random fills until each dies out or repeats, and summarise the results
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Batch {
    #[command(flatten)]
    request: Request,

    /// The chances that a cell starts alive, as in 20pct,35pct or 10pct..90pct:10pct
    #[arg(long, value_name = "LIST", value_parser = lists::densities, display_order = 2)]
    density: Vec<List<Amount>>,

    /// Save a CSV row for each run; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Save a CSV row with each run's population at each generation, until the longest run has ended
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,

    /// Plot lifespan and final density against the setting that varies, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    #[command(flatten)]
    style: PlotStyle,

    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub machine: MachineOptions,
}

impl Batch {
    pub fn execute(mut self) -> Result<(), Failure> {
        let options = Options { cluster: ranks::cluster(), ..self.machine.claim()? };
        let mut outputs = Outputs::new(self.json, None, []);
        let mut table = outputs.table("--output", &self.output)?;
        let mut series = outputs.table("--series", &self.series)?;
        let plots = outputs.plots(&self.plot)?;
        plots.check_style(&self.style)?;
        outputs.checkpoint(&self.request.checkpoint)?;
        self.request.amounts.extend(self.density);
        let (sweep, notices) = Request { series: self.series.is_some(), ..self.request }.begin(options)?;
        terminal::notify(notices);
        let ([run_columns, series_columns], shared) = rows::shared_fields(&sweep.parameters);
        table.begin(&run_columns)?;
        series.begin(&series_columns)?;
        let bar = Bar::counting("runs");
        outputs.say(|| text::opening(&sweep.batch))?;

        let (limit, total, has_rows) = (sweep.batch.limit, sweep.batch.runs(), table.is_open());
        let conditions = sweep.parameters.clone();
        let (mut series, mut made, mut is_read) = (Series::new(series, &shared, limit), 0, true);
        let prepare = |index: usize, runs: &[_]| {
            has_rows.then(|| rows::run_rows(&shared[index], &conditions[index], limit, runs))
        };
        let result = sweep.finish(&bar, prepare, |index, runs, text| {
            let written = table.write(text.unwrap_or_default()).and(series.add(index, runs));
            made += runs.len() as u64;
            is_read = table.is_open() || series.table.is_open();
            if outputs.is_piped() && !is_read {
                interrupt::flag().store(true, Ordering::Relaxed);
            }
            written
        });
        drop(bar);

        let work = Work::new(made == total);
        let saved = if made == 0 { Ok(()) } else { table.finish(work).and(series.finish(work)) };
        if result.is_err() && is_read && saved.is_ok() && (1..total).contains(&made) {
            terminal::warn(format!("only the first {made} runs were saved"));
        }
        let report = result?;
        let saved =
            if made == 0 { saved } else { saved.and(plots.save(work, || report.styled_figure(&self.style))) };
        if outputs.is_piped() && !is_read {
            return saved;
        }
        saved.and(outputs.report(&report, || closing(&report, has_rows)))?;
        if report.interrupted { Err(Error::Cancelled.into()) } else { Ok(()) }
    }
}

fn closing(report: &Report, has_rows: bool) -> String {
    let mut text = text::tables(report);
    if report.count(RunKind::Running) > 0 {
        text += "Raise --generations to follow these runs further, or add --exact to measure every run at that generation.\n";
    }
    if report.interrupted {
        text += &format!("\nInterrupted after {}.\n", counted(report.runs(), "run"));
    } else if !has_rows {
        text += &format!("\nAdd --seed {} --output runs.csv to save a row for each run.\n", report.seed);
    }
    text
}
