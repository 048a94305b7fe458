//! `lifelab explore`.

mod report;

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Isa, Lattice, Options,
    analysis::explore::{Candidate, Measures},
    explore::Request,
    numbers,
};

use crate::{
    Failure,
    machine_options::{Resources, named},
    output::{Places, table::Table},
    plots::Plots,
    progress::Bar,
    ranks, terminal,
    unfinished::Work,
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
#[command(after_help = EXAMPLES)]
pub struct Explore {
    /// The shape of the cells
    #[arg(long, value_name = "SHAPE", default_value = "square", value_parser = named(Lattice::ALL.to_vec(), Lattice::name))]
    lattice: Lattice,

    /// How many rules to pick at random, or `all`. The default covers all rules for squares and hexagons; triangles have 2^25
    #[arg(long, value_name = "N", default_value_t = Request::default().sample, value_parser = sample)]
    sample: u64,

    /// How many of the most promising rules the second pass takes; 0 skips that pass
    #[arg(long, value_name = "N", default_value_t = Request::default().shortlist, value_parser = numbers::word)]
    shortlist: u64,

    /// How many soups the second pass runs for each rule
    #[arg(long, value_name = "N", default_value_t = Request::default().soups, value_parser = numbers::word)]
    soups: u64,

    /// How many smaller soups it also tries for each rule, to find rare spaceships [default: 1024; 16384 for hexagons]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    sift: Option<u64>,

    /// How many of the best rules to report
    #[arg(long, value_name = "N", default_value_t = Request::default().top, value_parser = numbers::word)]
    top: u64,

    /// The same seed gives the same sample and soups on every machine [default: a random one, which is reported]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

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
    resources: Resources,

    /// The vector instructions to use, of those that this processor has [default: the first]
    #[arg(long, help_heading = "Machine", value_name = "NAME", value_parser = named(Isa::available(), Isa::name))]
    instruction_set: Option<Isa>,
}

impl Explore {
    pub fn claim(&self) -> Result<Options, Failure> {
        Ok(Options { isa: self.instruction_set, cluster: ranks::cluster(), ..self.resources.claim()? })
    }

    pub fn execute(self) -> Result<(), Failure> {
        let Self { lattice, sample, shortlist, soups, sift, top, seed, .. } = self;
        let mut search =
            Request { lattice, sample, shortlist, soups, sift, top, seed }.begin(self.claim()?)?;
        let places = Places::default().writes_json(self.json).writes("--output", &self.output);
        places.writes("--plot", &self.plot).check()?;
        let plots = Plots::check(&self.plot)?;
        let mut table = self.output.as_ref().map(|path| Table::create(path, COLUMNS)).transpose()?;
        let has_standard = table.as_ref().is_some_and(Table::is_standard);
        let say = |text: &str| terminal::print_beside(text, has_standard);
        let bar = Bar::counting("rules measured");
        if !self.json {
            say(&report::opening(&search.exploration))?;
        }
        search.first_pass(&bar, |rule| {
            table.iter_mut().try_for_each(|table| table.write(row(rule).as_bytes()))
        })?;
        drop(bar);
        // An older table is not replaced by one with no rows.
        let saved = table
            .filter(|_| search.measured() > 0)
            .map_or(Ok(()), |table| table.finish(Work::UnlessInterrupted));

        let report = search.finish(&Bar::counting("rules searched"))?;
        let is_blank = report.interrupted && report.ranking.is_empty();
        let plotted =
            if is_blank { Ok(()) } else { plots.save(Work::new(!report.interrupted), || report.figure()) };
        let reported = if self.json { terminal::print_json(&report) } else { say(&report::closing(&report)) };
        saved.and(plotted).and(reported)?;
        if report.interrupted { Err(Failure::interrupted()) } else { Ok(()) }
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
