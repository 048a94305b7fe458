//! `lifelab explore`.

mod report;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Error,
    analysis::explore::{Candidate, Measures},
    explore::Request,
    numbers,
};

use crate::{
    Failure,
    machine_options::ProcessorOptions,
    output::{Outputs, Work},
    progress::Bar,
};

const COLUMNS: &str = "rule,class,spread,density,activity,mobility";

const EXAMPLES: &str = "\
Examples:
  lifelab explore                               all 131,072 rules for square cells
  lifelab explore --lattice hexagonal --plot best.png
  lifelab explore --lattice triangular --sample 20,000 --seed 1 --output rules.csv

A first pass classifies every rule of the sample by what it does with a few soups, which are patches of random cells.
A second pass looks for spaceships and oscillators in the most promising rules.
Ctrl-C stops a search, and ranks and saves the rules so far.";

/// Search the birth/survival rules for those with spaceships and oscillators
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("sample", |option| option.value_parser(sample)))]
pub struct Explore {
    #[command(flatten)]
    request: Request,

    /// Save a CSV row for each rule, with its class and measures; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw a gallery of the best rules, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub processor: ProcessorOptions,
}

impl Explore {
    pub fn execute(self) -> Result<(), Failure> {
        let mut search = self.request.begin(self.processor.claim()?)?;
        let mut outputs = Outputs::new(self.json, None, []);
        let (mut table, plots) = (outputs.table("--output", &self.output)?, outputs.plots(&self.plot)?);
        table.begin(COLUMNS)?;
        let bar = Bar::counting("rules measured");
        outputs.say(|| report::opening(&search.exploration))?;
        search.first_pass(&bar, |rule| if table.is_open() { table.write(row(rule)) } else { Ok(()) })?;
        drop(bar);
        // An older table is not replaced by one with no rows.
        let saved = if search.measured() == 0 { Ok(()) } else { table.finish(Work::UnlessInterrupted) };

        let report = search.finish(&Bar::counting("rules searched"))?;
        let (work, is_blank) =
            (Work::new(!report.interrupted), report.interrupted && report.ranking.is_empty());
        let plotted = if is_blank { Ok(()) } else { plots.save(work, || report.figure()) };
        saved.and(plotted).and(outputs.report(&report, || report::closing(&report)))?;
        if report.interrupted { Err(Error::Cancelled.into()) } else { Ok(()) }
    }
}

fn row(Candidate { rule, measures, .. }: &Candidate) -> String {
    let Measures { spread, density, activity, mobility } = *measures;
    let shares = [Some(spread), density, activity, mobility]
        .map(|share| share.map_or(String::new(), |share| format!("{share:.6}")));
    format!("{},{},{}\n", rule.rule(), measures.class().name(), shares.join(","))
}

fn sample(text: &str) -> Result<u64, String> {
    if text == "all" { Ok(u64::MAX) } else { numbers::word(text) }
}
